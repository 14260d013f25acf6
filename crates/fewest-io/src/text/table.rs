//! Delimited text as spreadsheets save it: commas, semicolons, tabs or spaces, and quotes.

use std::borrow::Cow;

use csv::StringRecord;

use crate::error::message::harmless;
use crate::error::{Error, Position, Result};
use crate::text::{filled_lines, trim, words};

/// Stands for any run of white space.
pub(crate) const SPACES: u8 = b' ';

/// The delimiter that the first lines use most steadily. Commas come last, since they may be decimal.
pub(crate) fn delimiter(text: &str) -> u8 {
    if let Some(declared) = declared_delimiter(text) {
        return declared;
    }
    let lines_with = |delimiter: u8| {
        let unquoted = |line: &str| trim(line).split('"').step_by(2).any(|part| part.as_bytes().contains(&delimiter));
        filled_lines(text).take(50).filter(|line| unquoted(line)).count()
    };
    let most = [b',', b'|', b';', b'\t'].into_iter().max_by_key(|&delimiter| lines_with(delimiter));
    most.filter(|&delimiter| 2 * lines_with(delimiter) > lines_with(SPACES) - lines_with(SPACES).min(1))
        .unwrap_or(SPACES)
}

/// Excel's first line `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    if let [b's', b'e', b'p', b'=', delimiter] = text.lines().next()?.trim_matches('"').as_bytes() {
        Some(*delimiter)
    } else {
        None
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub line: usize,
    pub fields: StringRecord,
}

impl Row {
    /// Roughly where a field begins: quotes and runs of spaces before it are not counted.
    pub fn position(&self, field: usize) -> Position {
        let before: usize = self.fields.iter().take(field).map(|field| field.chars().count() + 1).sum();
        Position { line: self.line, column: 1 + before }
    }

    /// The number of fields up to the last that is not empty.
    pub fn filled(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| trim(field).is_empty()).count()
    }
}

/// The rows of a table that are not blank.
pub(crate) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    all_rows(text, delimiter).filter(|row| !row.as_ref().is_ok_and(|row| row.filled() == 0))
}

pub(crate) fn all_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let rows: Box<dyn Iterator<Item = Result<Row>>> = if delimiter == SPACES {
        Box::new(spaced_rows(text).map(Ok))
    } else {
        Box::new(delimited_rows(text, delimiter))
    };
    let declarations = usize::from(declared_delimiter(text).is_some());
    rows.skip(declarations)
}

fn spaced_rows(text: &str) -> impl Iterator<Item = Row> {
    text.lines()
        .zip(1..)
        .map(|(row, line)| Row { line, fields: words(row).map(|word| word.trim_matches('"')).collect() })
}

fn delimited_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut last = StringRecord::new();
    std::iter::from_fn(move || {
        match reader.read_record(&mut last) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(Error::new(error))),
        }
        // Not a clone, which would give every row the room of the longest so far.
        let mut fields = StringRecord::with_capacity(last.as_slice().len(), last.len());
        fields.extend(&last);
        // The reader gives the place where it began to look, which is before any empty lines.
        let began = last.position()?;
        let line_ends = text.as_bytes()[began.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        Some(Ok(Row { line: began.line() as usize + line_ends.filter(|&&byte| byte == b'\n').count(), fields }))
    })
}

/// A number as Rust parses it. Where commas are not the delimiter, one may be the decimal point.
pub(crate) fn plain_number(field: &str, delimiter: u8) -> Cow<'_, str> {
    let field = trim(field);
    let field = if field.is_ascii() { Cow::Borrowed(field) } else { field.replace('−', "-").into() };
    if delimiter != b',' && field.contains(',') { field.replace(',', ".").into() } else { field }
}

/// A field that neither a spreadsheet nor a terminal will act on.
pub(crate) fn inert(field: &str) -> String {
    let is_number = plain_number(field, b';').parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = trim(field).starts_with(['=', '+', '-', '@']) && !is_number;
    let lines: Vec<String> =
        field.split('\n').map(|line| harmless(&line.trim_end_matches('\r').replace('\t', " "))).collect();
    format!("{}{}", if is_formula { "'" } else { "" }, lines.join("\n"))
}

/// Unwrapped, so that a closed pipe is known as one.
pub(crate) fn as_io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}
