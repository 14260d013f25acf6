//! Tables whose rows hold places, such as queries or sources, among other columns.

use std::io::{self, Write};
use std::path::Path;

use fewest::internal::memory;

use crate::Id;
use crate::error::message::{listed, quoted};
use crate::error::{Error, Result, fail};
use crate::files::check_is_known;
use crate::text::table::{self, Row, SPACES};
use crate::text::{self, push_number, trim};

/// Titles stand within so many rows of the top.
const ROWS_OF_HEAD: usize = 50;

/// A CSV file with some columns of numbers that are wanted, and any others.
///
/// ```
/// let text = b"Row;name;Col\n1;=door;2\n";
/// let records = fewest_io::internal::Records::parse("doors.csv", text, &[&["row"], &["col", "column"]])?;
/// assert_eq!(records.read_each(|numbers, _| Ok(numbers[0] + numbers[1]))?, [3.0]);
/// let mut out = Vec::new();
/// records.write_with(&mut out, "cost", &[2.5])?;
/// assert_eq!(out, b"Row;name;Col;cost\n1;'=door;2;2,5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct Records {
    name: String,
    delimiter: u8,
    titles: Option<Row>,
    rows: Vec<Row>,
    columns: Vec<usize>,
}

pub(crate) fn is_title(field: &str, names: &[&str]) -> bool {
    let plain = |name: &str| name.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase();
    names.iter().any(|name| plain(name) == plain(field))
}

impl Records {
    /// Finds each wanted column by one of its names. With no row of titles, they are the only columns.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8], wanted: &[&[&str]]) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        check_is_known(bytes)
            .and_then(|()| Self::read(name.clone(), &text::decode(bytes), wanted, 0))
            .map_err(|error| error.in_file(name))
    }

    /// Reads the wanted columns, and each row's cost if there is a column for that. With no titles, it is the last.
    pub fn parse_priced(path: &Path, bytes: &[u8], wanted: &[&[&str]]) -> Result<(Self, Option<Vec<f64>>)> {
        let read = || {
            check_is_known(bytes)?;
            let records = Self::read(path.display().to_string(), &text::decode(bytes), wanted, 1)?;
            let column = match &records.titles {
                Some(titles) => titles.fields.iter().position(|field| is_title(field, &["cost"])),
                None => records.rows.iter().any(|row| row.filled() > wanted.len()).then_some(wanted.len()),
            };
            let costs =
                column.map(|column| records.rows.iter().map(|row| records.cost(row, column)).collect()).transpose()?;
            Ok((records, costs))
        };
        read().map_err(|error: Error| error.in_file(path.display()))
    }

    /// Visits each row's wanted fields, with numbers as Rust parses them, and that of a column which may be missing.
    /// With no titles, that one is the last.
    pub(crate) fn visit_fields<const WANTED: usize>(
        path: &Path,
        bytes: &[u8],
        wanted: [&[&str]; WANTED],
        optional: &[&str],
        mut visit: impl FnMut([&str; WANTED], &str) -> Result<()>,
    ) -> Result<()> {
        let mut read = || {
            check_is_known(bytes)?;
            let Self { titles, rows, columns, delimiter, .. } =
                Self::read(String::new(), &text::decode(bytes), &wanted, 1)?;
            let last =
                titles.map_or(Some(WANTED), |titles| titles.fields.iter().position(|field| is_title(field, optional)));
            rows.iter().try_for_each(|row| {
                let field = |column: usize| row.fields.get(column).unwrap_or("");
                let fields: [_; WANTED] =
                    std::array::from_fn(|index| table::plain_number(field(columns[index]), delimiter));
                visit(fields.each_ref().map(|field| &**field), last.map_or("", field))
                    .map_err(|error| error.at(row.position(columns[0])))
            })
        };
        read().map_err(|error: Error| error.in_file(path.display()))
    }

    fn cost(&self, row: &Row, column: usize) -> Result<f64> {
        let field = row.fields.get(column).map(trim).unwrap_or_default();
        match table::plain_number(field, self.delimiter).parse::<f64>() {
            _ if field.eq_ignore_ascii_case("wall") => Ok(f64::INFINITY),
            Ok(cost) if cost >= 0.0 => Ok(cost),
            _ => fail!(at row.position(column), "a cost is a number from 0, or wall, not {}", quoted(field)),
        }
    }

    /// Whether a row at the start of a file has a title for each of some columns.
    pub(crate) fn are_titled(text: &str, wanted: &[&[&str]]) -> bool {
        let has_all = |row: Row| wanted.iter().all(|names| row.fields.iter().any(|field| is_title(field, names)));
        table::rows(text, table::delimiter(text)).flatten().take(ROWS_OF_HEAD).any(has_all)
    }

    /// Reads a table, and finds the wanted columns. With no titles, rows may have so many `more` fields.
    fn read(name: String, text: &str, wanted: &[&[&str]], more: usize) -> Result<Self> {
        let delimiter = table::delimiter(text);
        let mut rows = Vec::new();
        for row in table::rows(text, delimiter) {
            memory::push(&mut rows, row?)?;
        }
        let Some(first) = rows.first() else { fail!("the file is empty") };
        let find = |row: &Row, names: &[&str]| row.fields.iter().position(|field| is_title(field, names));
        let Some(index) =
            rows.iter().take(ROWS_OF_HEAD).position(|row| wanted.iter().any(|names| find(row, names).is_some()))
        else {
            if !(wanted.len()..=wanted.len() + more).contains(&first.filled())
                || table::plain_number(&first.fields[0], delimiter).parse::<f64>().is_err()
            {
                let names: Vec<&str> = wanted.iter().filter_map(|names| names.first().copied()).collect();
                fail!(at first.position(0), "expected a row of titles with {}", names.join(","));
            }
            if let Some(row) = rows.iter().find(|row| more > 0 && row.filled() > wanted.len() + more) {
                fail!(at row.position(wanted.len() + more), "this row has {} fields, and no titles to name them", row.filled());
            }
            return Ok(Self { name, delimiter, titles: None, rows, columns: (0..wanted.len()).collect() });
        };
        let titles = rows.drain(..=index).next_back().expect("the row was found");
        let column = |names: &&[&str]| match titles.fields.iter().filter(|field| is_title(field, names)).count() {
            0 => fail!(at titles.position(0), "there is no column {}", names[0]),
            1 => Ok(find(&titles, names).unwrap_or(0)),
            _ => fail!(at titles.position(0), "more than one column could be {}", names[0]),
        };
        let columns = wanted.iter().map(column).collect::<Result<_>>()?;
        // Files that were joined repeat their titles.
        rows.retain(|row| !row.fields.iter().map(trim).eq(titles.fields.iter().map(trim)));
        if let Some(row) = rows.iter().find(|row| row.filled() > titles.fields.len()) {
            fail!(at row.position(titles.fields.len()), "there are {} titles, but this row has {} fields", titles.fields.len(), row.filled());
        }
        Ok(Self { name, delimiter, titles: Some(titles), rows, columns })
    }

    /// What a column holds in each row.
    pub(crate) fn ids(&self, title: &str) -> Result<Vec<Id>> {
        let titles = || self.titles.iter().flat_map(|titles| &titles.fields).map(trim);
        let title = column_named(title, titles()).map_err(|error| error.in_file(&self.name))?;
        let column = titles().position(|each| each == title).unwrap_or(0);
        let id = |row: &Row| {
            let missing =
                || Error::new(format_args!("this row has no {title}")).at(row.position(column)).in_file(&self.name);
            row.fields.get(column).and_then(Id::of_text).ok_or_else(missing)
        };
        self.rows.iter().map(id).collect()
    }

    /// With no titles, wants the two columns from this one on.
    pub(crate) fn with_pair_at(self, first: usize) -> Self {
        Self { columns: vec![first, first + 1], ..self }
    }

    /// With no titles, what the column before the wanted ones holds; empty if there is none.
    pub(crate) fn leading_ids(&self) -> Vec<Id> {
        let rows = if self.titles.is_none() && self.columns[0] > 0 { &self.rows[..] } else { &[] };
        rows.iter().map(|row| Id::of_digits(&row.fields[0])).collect::<Option<_>>().unwrap_or_default()
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Turns each row's wanted numbers, and its line, into something. An error gets the row's place.
    pub fn read_each<T>(&self, mut convert: impl FnMut(&[f64], usize) -> Result<T>) -> Result<Vec<T>> {
        let each = |row: &Row| {
            let number = |&column: &usize| match row.fields.get(column).map(trim).unwrap_or_default() {
                "" => fail!(at row.position(column), "this row has no number in column {}", column + 1),
                field => match table::plain_number(field, self.delimiter).parse::<f64>() {
                    Ok(number) if number.is_finite() => Ok(number),
                    _ => fail!(at row.position(column), "{} is not a number", quoted(field)),
                },
            };
            let numbers: Vec<f64> = self.columns.iter().map(number).collect::<Result<_>>()?;
            convert(&numbers, row.line).map_err(|error| error.at(row.position(self.columns[0])))
        };
        self.rows.iter().map(each).collect::<Result<_>>().map_err(|error| error.in_file(&self.name))
    }

    /// Writes the rows again with one more column. With semicolons, its numbers get decimal commas.
    pub fn write_with(&self, out: &mut impl Write, title: &str, numbers: &[f64]) -> io::Result<()> {
        let delimiter = if self.delimiter == SPACES { b',' } else { self.delimiter };
        let width = self.titles.iter().chain(&self.rows).map(Row::filled).max().unwrap_or(0);
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(out);
        let mut write = |row: &Row, last: &[u8]| {
            (0..width).try_for_each(|index| writer.write_field(table::inert(row.fields.get(index).unwrap_or(""))))?;
            writer.write_record([last])
        };
        let written = self.titles.iter().try_for_each(|titles| write(titles, title.as_bytes())).and_then(|()| {
            self.rows.iter().zip(numbers).try_for_each(|(row, &number)| {
                let mut text = Vec::new();
                push_number(&mut text, number);
                text.iter_mut().filter(|byte| delimiter == b';' && **byte == b'.').for_each(|byte| *byte = b',');
                write(row, &text)
            })
        });
        written.map_err(table::as_io_error)?;
        writer.flush()
    }
}

/// The one of some columns that has a name, in any case.
pub(crate) fn column_named<'a>(wanted: &str, columns: impl Iterator<Item = &'a str> + Clone) -> Result<&'a str> {
    let alike = || columns.clone().find(|column| column.eq_ignore_ascii_case(wanted));
    columns.clone().find(|&column| column == wanted).or_else(alike).ok_or_else(|| {
        let others =
            if columns.clone().next().is_none() { String::new() } else { format!(", but {}", listed(columns.clone())) };
        Error::invalid(format_args!("it has no column {}{others}", quoted(wanted)))
    })
}
