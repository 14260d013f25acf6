//! The titles above a table's numbers, and the row names before them.

use std::str::FromStr;

use super::{Extent, cost, is_data, letters, numbers_in};
use crate::error::message::quoted;
use crate::error::{Error, Result, refuse};
use crate::text::table::{self, Row};
use crate::text::trim;

/// Which edges of a CSV map are titles: `row`, `column`, `both` or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Titles {
    row: bool,
    column: bool,
}

impl FromStr for Titles {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "row" | "column" | "both" | "none" => {
                Ok(Self { row: ["row", "both"].contains(&name), column: ["column", "both"].contains(&name) })
            }
            _ => refuse!("titles are row, column, both or none, not {}", quoted(name)),
        }
    }
}

impl From<Titles> for Margins {
    fn from(Titles { row, column }: Titles) -> Self {
        Self { rows: row.into(), cols: column.into(), last_line: None }
    }
}

/// The rows and the columns of a table that are no cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Margins {
    /// How many rows stand above the numbers.
    pub rows: usize,
    /// How many columns of row names stand before them.
    pub cols: usize,
    pub last_line: Option<usize>,
}

pub(super) fn find_titles(text: &str, delimiter: u8, extents: &[Extent]) -> Margins {
    let cols = extents.last().map_or(0, |extent| extent.filled);
    let states_shape =
        letters::header(text).is_some_and(|(_, shape)| cols != 2 && shape == (extents.len() - 1, cols).into());
    let header = usize::from(states_shape);
    let rows = || table::rows(text, delimiter).skip(header).flatten();

    // A full row that is partly numbers is a row with a typing error, and no title.
    let is_title = |row: &Row| {
        let numbers = numbers_in(row, delimiter);
        !is_data(row, delimiter) && (numbers == 0 || (2 * numbers < row.filled() && row.filled() != cols))
    };
    let text_titles = rows().take_while(is_title).count();
    let numbers_the_columns = |row: &Row| {
        let rows_below = extents.len() - header - text_titles - 1;
        let titles = || row.fields.iter().take(row.filled()).skip(1).map(String::from);
        let names = || rows().skip(text_titles + 1).map(|row| row.fields[0].to_owned());
        // A slice of a frame keeps its numbers, so they may begin anywhere.
        let is_slice = || row.filled() > 2 && rows_below > 1 && rise_evenly(titles()) && rise_evenly(names());
        let has_empty_corner = rows_below > 0 && row.filled() > 1 && row.fields[0].is_empty();
        has_empty_corner && (titles().zip(0..).all(|(field, index)| field.parse() == Ok(index)) || is_slice())
    };
    let last_title = rows().enumerate().nth(text_titles).filter(|(_, row)| numbers_the_columns(row));
    let Some((index, row)) = last_title.or_else(|| rows().take_while(is_title).enumerate().last()) else {
        return Margins { rows: header, ..Margins::default() };
    };
    // Above a column of row names, pandas leaves the corner empty, and R's write.table leaves it out.
    let corner_is_empty = row.fields[0].is_empty() && row.filled() == cols;
    let is_name = |(row, number): (Row, usize)| {
        trim(&row.fields[0]).parse() == Ok(number) || cost(&row.fields[0], delimiter).is_none()
    };
    let is_quoted = text.lines().nth(row.line).is_some_and(|line| trim(line).starts_with('"'));
    let corner_is_left_out = row.filled() + 1 == cols && {
        let has_two_rows = extents.len() > header + index + 2;
        is_quoted || (has_two_rows && rows().skip(index + 1).zip(1..).all(is_name))
    };
    Margins {
        rows: header + index + 1,
        cols: (corner_is_empty || corner_is_left_out).into(),
        last_line: Some(row.line),
    }
}

/// Whether some fields are numbers that rise or fall by one step, as an index or coordinates do.
fn rise_evenly(fields: impl Iterator<Item = String>) -> bool {
    let Some(numbers) = fields.map(|field| trim(&field).parse().ok()).collect::<Option<Vec<f64>>>() else {
        return false;
    };
    let [first, second, ..] = numbers[..] else { return false };
    let step = second - first;
    step != 0.0 && numbers.windows(2).all(|pair| ((pair[1] - pair[0]) / step - 1.0).abs() < 1e-6)
}
