//! Tables of numbers: CSV, TSV, or columns between spaces.

mod ambiguities;
pub(crate) mod titles;

use fewest::Shape;
use fewest::internal::memory;

use super::{Format, letters};
use crate::Raster;
use crate::error::message::quoted;
use crate::error::{Result, fail};
use crate::raster::{RowPositions, Values};
use crate::text::numbers::{EXACT_BELOW, Number, Numbers, Stored};
use crate::text::table::{self, Row, SPACES};
use crate::text::trim;
use ambiguities::Ambiguities;
use titles::{Margins, Titles, find_titles};

/// A field's cost, infinite for the words that mean a wall or a missing value.
fn cost(field: &str, delimiter: u8) -> Option<f64> {
    let missing =
        || ["", "#", "wall", "na", "n/a", "#n/a", "null"].iter().any(|word| trim(field).eq_ignore_ascii_case(word));
    match table::plain_number(field, delimiter).parse::<f64>() {
        // A number too large for a double is not the word "inf".
        Ok(cost) if cost.is_infinite() && field.contains(|letter: char| letter.is_ascii_digit()) => {
            Some(f64::MAX.copysign(cost))
        }
        Ok(cost) => Some(cost),
        Err(_) => missing().then_some(f64::INFINITY),
    }
}

fn numbers_in(row: &Row, delimiter: u8) -> usize {
    row.fields.iter().filter(|field| table::plain_number(field, delimiter).parse::<f64>().is_ok()).count()
}

fn is_data(row: &Row, delimiter: u8) -> bool {
    row.fields.iter().all(|field| cost(field, delimiter).is_some())
}

pub(super) fn recognises(text: &str) -> bool {
    let delimiter = table::delimiter(text);
    let rows = || table::rows(text, delimiter).take(50).flatten().skip(letters::header(text).map_or(0, |_| 1));
    let tabular = |row: &Row| row.filled() > 1 && numbers_in(row, delimiter) > 0;
    match delimiter {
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
    titles: Margins,
    shape: Shape,
}

pub(super) fn read(text: &str, titles: Option<Titles>) -> Result<Raster> {
    let table = Table::measure(text, titles)?;
    let mut costs = memory::with_capacity(table.shape.cells())?;
    let mut starts = memory::with_capacity(table.shape.rows())?;
    let mut ambiguities = Ambiguities::default();
    for row in table.rows() {
        let row = row?;
        starts.push(row.position(0));
        for (col, field) in table.fields(&row) {
            costs.push(table.cost(field).map_err(|error| error.at(row.position(col)))?);
            ambiguities.look_at(&row, col, table.delimiter);
        }
    }
    if titles.is_none() {
        ambiguities.check_titles(&table, &costs, starts[0])?;
    }
    let warnings = ambiguities.into_warnings(&table, &starts)?;
    let (numbers, missing) =
        table.exact_integers(&costs)?.map_or((Numbers::Doubles(costs), Vec::new()), |(all, gap)| (all, vec![gap]));
    let positions = RowPositions { starts, pitch: 0 };
    let mut raster = Raster { positions, missing, ..Raster::new(Format::Table, table.shape, Values::Numbers(numbers)) };
    raster.info.warnings = warnings;
    Ok(raster)
}

impl<'a> Table<'a> {
    /// Finds the shape, and refuses uneven rows before any memory is taken for it.
    fn measure(text: &'a str, stated: Option<Titles>) -> Result<Self> {
        let delimiter = table::delimiter(text);
        let mut extents = Vec::new();
        for row in table::rows(text, delimiter) {
            let row = row?;
            memory::push(&mut extents, Extent { fields: row.fields.len(), filled: row.filled() })?;
        }
        let titles = stated.map_or_else(|| find_titles(text, delimiter, &extents), Margins::from);
        let extents = extents.get(titles.rows..).unwrap_or_default();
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
        table::rows(self.text, self.delimiter).skip(self.titles.rows)
    }

    /// The fields of a row that are cells, each with its position in the row.
    fn fields<'r>(&self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> + use<'r> {
        row.fields.iter().enumerate().skip(self.titles.cols).take(self.shape.cols())
    }

    fn cost(&self, field: &str) -> Result<f64> {
        let Some(cost) = cost(field, self.delimiter) else { fail!("{} is not a number", quoted(field)) };
        if self.delimiter == b'\t' && ambiguities::could_be_thousands(field, ',') {
            fail!("the comma in {} could mark decimals or thousands; save with points or semicolons", quoted(field));
        }
        Ok(cost)
    }

    /// If all costs are integers and a double rounds some: them all, and the one that stands for walls among them.
    fn exact_integers(&self, costs: &[f64]) -> Result<Option<(Numbers, Stored)>> {
        let numbers = || costs.iter().filter(|cost| !is_wall(**cost));
        if numbers().all(|&cost| cost < EXACT_BELOW) || numbers().any(|cost| cost.fract() != 0.0) {
            return Ok(None);
        }
        Ok(if numbers().any(|&cost| cost < 0.0) {
            self.integers(costs, i64::MIN)?.map(|all| (Numbers::Longs(all), Stored::Integer(i64::MIN.into())))
        } else {
            self.integers(costs, u64::MAX)?.map(|all| (Numbers::Unsigned(all), Stored::Integer(u64::MAX.into())))
        })
    }

    /// `None` if one does not fit the type.
    fn integers<T: Number>(&self, costs: &[f64], gap: T) -> Result<Option<Vec<T>>> {
        let mut integers = memory::with_capacity(costs.len())?;
        for (row, costs) in self.rows().zip(costs.chunks(self.shape.cols())) {
            let row = row?;
            for ((_, field), &cost) in self.fields(&row).zip(costs) {
                let written = table::plain_number(field, self.delimiter);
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
