//! The titles above a table's numbers, and the row names before them.

use super::{Extent, cost, is_data, letters, numbers_in};
use crate::text::table::{self, Row};
use crate::text::trim;

#[derive(Clone, Copy, Default)]
pub(super) struct Titles {
    /// How many rows stand above the numbers.
    pub rows: usize,
    /// How many columns of row names stand before them.
    pub cols: usize,
    pub last_line: Option<usize>,
}

pub(super) fn find_titles(text: &str, delimiter: u8, extents: &[Extent]) -> Titles {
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
    let numbers_the_columns = |row: &Row| {
        let counts_from_0 = row.fields.iter().skip(1).zip(0..).all(|(field, index)| field.parse() == Ok(index));
        extents.len() > header + 1 && row.filled() > 1 && row.fields[0].is_empty() && counts_from_0
    };
    let last_title = rows().enumerate().next().filter(|(_, row)| numbers_the_columns(row));
    let Some((index, row)) = last_title.or_else(|| rows().take_while(is_title).enumerate().last()) else {
        return Titles { rows: header, ..Titles::default() };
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
    Titles { rows: header + index + 1, cols: (corner_is_empty || corner_is_left_out).into(), last_line: Some(row.line) }
}
