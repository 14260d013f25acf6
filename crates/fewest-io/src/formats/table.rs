//! Tables of numbers: CSV, TSV, or columns between spaces.

use fewest::Shape;
use fewest::internal::memory;

use super::{Format, letters};
use crate::Raster;
use crate::error::{Result, fail};
use crate::message::Message;
use crate::message::quoted;
use crate::numbers::{EXACT_BELOW, Number, Numbers};
use crate::raster::{RowPositions, Values};
use crate::sheet::{self, Row, SPACES};
use crate::text::trim;

/// A field's cost, infinite for the words that mean a wall or a missing value.
fn cost(field: &str, delimiter: u8) -> Option<f64> {
    let missing =
        || ["", "#", "wall", "na", "n/a", "#n/a", "null"].iter().any(|word| trim(field).eq_ignore_ascii_case(word));
    match sheet::plain_number(field, delimiter).parse::<f64>() {
        // A number too large for a double is not the word "inf".
        Ok(cost) if cost.is_infinite() && field.contains(|letter: char| letter.is_ascii_digit()) => {
            Some(f64::MAX.copysign(cost))
        }
        Ok(cost) => Some(cost),
        Err(_) => missing().then_some(f64::INFINITY),
    }
}

fn numbers_in(row: &Row, delimiter: u8) -> usize {
    row.fields.iter().filter(|field| sheet::plain_number(field, delimiter).parse::<f64>().is_ok()).count()
}

fn is_data(row: &Row, delimiter: u8) -> bool {
    row.fields.iter().all(|field| cost(field, delimiter).is_some())
}

pub(super) fn recognises(text: &str, extension: &str) -> bool {
    let delimiter = sheet::delimiter(text);
    let rows = || sheet::rows(text, delimiter).take(50).flatten().skip(letters::header(text).map_or(0, |_| 1));
    let tabular = |row: &Row| row.filled() > 1 && numbers_in(row, delimiter) > 0;
    match delimiter {
        _ if ["csv", "tsv"].contains(&extension) => true,
        // Digits with spaces as free cells among them make a map of letters, whose rows split unevenly.
        SPACES => 2 * rows().filter(|row| tabular(row) && is_data(row, delimiter)).count() > rows().count(),
        _ => rows().any(|row| tabular(&row)),
    }
}

/// How wide a row is, with and without the empty fields at its end.
#[derive(Clone, Copy)]
struct Extent {
    fields: usize,
    filled: usize,
}

/// Where the numbers stand in a text. Rows are read as they are needed, and never all kept.
struct Table<'a> {
    text: &'a str,
    delimiter: u8,
    titles: Titles,
    shape: Shape,
}

#[derive(Clone, Copy, Default)]
struct Titles {
    /// How many rows stand above the numbers.
    rows: usize,
    /// How many columns of row names stand before them.
    cols: usize,
    last_line: Option<usize>,
}

pub(super) fn read(text: &str) -> Result<Raster> {
    let table = Table::measure(text)?;
    let mut costs = memory::with_capacity(table.shape.cells())?;
    let mut starts = memory::with_capacity(table.shape.rows())?;
    let mut first_line_with_gap = None;
    for row in table.rows() {
        let row = row?;
        starts.push(row.position(0));
        for (col, field) in table.fields(&row) {
            costs.push(table.cost(field).map_err(|error| error.at(row.position(col)))?);
            first_line_with_gap = first_line_with_gap.or(trim(field).is_empty().then_some(row.line));
        }
    }
    let (numbers, gap) =
        table.exact_integers(&costs)?.map_or((Numbers::Doubles(costs), None), |(all, gap)| (all, Some(gap)));
    let positions = RowPositions { starts, pitch: 0 };
    let mut raster = Raster { positions, gap, ..Raster::new(Format::Table, table.shape, Values::Numbers(numbers)) };
    let warnings = [
        table.titles.last_line.map(|line| format!("line {line} was taken as the last title line")),
        first_line_with_gap.map(|line| format!("empty cells, the first on line {line}, were taken as walls")),
    ];
    raster.info.warnings = warnings.into_iter().flatten().map(Message::new).collect();
    Ok(raster)
}

impl<'a> Table<'a> {
    /// Finds the shape, and refuses uneven rows before any memory is taken for it.
    fn measure(text: &'a str) -> Result<Self> {
        let delimiter = sheet::delimiter(text);
        let mut extents = Vec::new();
        for row in sheet::rows(text, delimiter) {
            let row = row?;
            memory::push(&mut extents, Extent { fields: row.fields.len(), filled: row.filled() })?;
        }
        let titles = find_titles(text, delimiter, &extents);
        let extents = &extents[titles.rows..];
        let Some(first) = extents.first() else { fail!("the file holds no row of numbers") };
        let end = extents.iter().map(|extent| extent.filled).max().unwrap_or(0).min(first.fields);
        let table = Self { text, delimiter, titles, shape: (extents.len(), end.saturating_sub(titles.cols)).into() };

        if let Some(uneven) = extents.iter().position(|extent| extent.fields < end || extent.filled > end)
            && let Some(row) = table.rows().nth(uneven).transpose()?
        {
            let position = row.position(row.fields.len().min(end));
            let len = row.filled().saturating_sub(titles.cols);
            fail!(at position, "the first row has {} columns, but this one has {len}", table.shape.cols());
        }
        table.shape.check()?;
        Ok(table)
    }

    fn rows(&self) -> impl Iterator<Item = Result<Row>> + use<'a> {
        sheet::rows(self.text, self.delimiter).skip(self.titles.rows)
    }

    /// Those that are cells, each with its place in the row.
    fn fields<'r>(&self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> + use<'r> {
        row.fields.iter().enumerate().skip(self.titles.cols).take(self.shape.cols())
    }

    fn cost(&self, field: &str) -> Result<f64> {
        let Some(cost) = cost(field, self.delimiter) else { fail!("{} is not a number", quoted(field)) };
        if self.delimiter == b'\t' && could_be_thousands(field) {
            fail!("the comma in {} could mark decimals or thousands; save with points or semicolons", quoted(field));
        }
        Ok(cost)
    }

    /// If all costs are integers and a double rounds some: them all, and the one that stands for walls among them.
    fn exact_integers(&self, costs: &[f64]) -> Result<Option<(Numbers, f64)>> {
        let numbers = || costs.iter().filter(|cost| !is_wall(**cost));
        if numbers().all(|&cost| cost < EXACT_BELOW) || numbers().any(|cost| cost.fract() != 0.0) {
            return Ok(None);
        }
        Ok(if numbers().any(|&cost| cost < 0.0) {
            self.integers(costs, i64::MIN)?.map(|all| (Numbers::Longs(all), i64::MIN as f64))
        } else {
            self.integers(costs, u64::MAX)?.map(|all| (Numbers::Unsigned(all), u64::MAX as f64))
        })
    }

    /// `None` if one does not fit the type.
    fn integers<T: Number>(&self, costs: &[f64], gap: T) -> Result<Option<Vec<T>>> {
        let mut integers = memory::with_capacity(costs.len())?;
        for (row, costs) in self.rows().zip(costs.chunks(self.shape.cols())) {
            let row = row?;
            for ((_, field), &cost) in self.fields(&row).zip(costs) {
                let written = sheet::plain_number(field, self.delimiter);
                let digits = written.split_once('.').filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
                match digits.map_or(&*written, |(whole, _)| whole).parse().ok().or(T::from_f64(cost)) {
                    _ if is_wall(cost) => integers.push(gap),
                    Some(integer) if integer != gap => integers.push(integer),
                    _ => return Ok(None),
                }
            }
        }
        Ok(Some(integers))
    }
}

fn is_wall(cost: f64) -> bool {
    cost.is_nan() || cost == f64::INFINITY
}

fn could_be_thousands(field: &str) -> bool {
    trim(field)
        .split_once(',')
        .is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3)
}

fn find_titles(text: &str, delimiter: u8, extents: &[Extent]) -> Titles {
    let cols = extents.last().map_or(0, |extent| extent.filled);
    let states_shape =
        letters::header(text).is_some_and(|(_, shape)| cols != 2 && shape == (extents.len() - 1, cols).into());
    let header = usize::from(states_shape);
    let rows = || sheet::rows(text, delimiter).skip(header).flatten();

    // A full row that is partly numbers is a row with a typing error, and no title.
    let is_title = |row: &Row| {
        let numbers = numbers_in(row, delimiter);
        !is_data(row, delimiter) && (numbers == 0 || (2 * numbers < row.filled() && row.filled() != cols))
    };
    let numbers_the_columns = |row: &Row| {
        let counts_from_0 = row.fields.iter().skip(1).zip(0..).all(|(field, index)| field.parse() == Ok(index));
        extents.len() > header + 1 && row.filled() > 1 && row.fields[0].is_empty() && counts_from_0
    };
    let last_title = rows().enumerate().next().filter(|(_, row)| numbers_the_columns(row));
    match last_title.or_else(|| rows().take_while(is_title).enumerate().last()) {
        None => Titles { rows: header, ..Titles::default() },
        Some((index, row)) => {
            // R and pandas leave the corner empty above a column of row names.
            let has_row_names = row.fields[0].is_empty() && row.filled() == cols;
            Titles { rows: header + index + 1, cols: has_row_names.into(), last_line: Some(row.line) }
        }
    }
}
