//! From rows of letters to a raster, for the formats that are drawn in text.

use std::cmp::Ordering;

use fewest::Shape;
use fewest::internal::memory;

use super::Format;
use crate::Raster;
use crate::error::{Position, Result, fail};
use crate::raster::{Letters, RowPositions, Values};
use crate::text::{is_space, position_after, position_of};

/// How far apart the cells of a row stand, as the columns of text that a cell takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Tight = 1,
    /// A space follows each letter.
    Spaced = 2,
}

/// The rows are slices of `text`, in order.
pub(super) fn assemble<'a>(
    text: &'a str,
    format: Format,
    rows: impl Iterator<Item = &'a str>,
    declared: Option<Shape>,
    spacing: Spacing,
) -> Result<Raster> {
    let pitch = spacing as usize;
    let mut letters = Letters::default();
    let mut starts = Vec::new();
    let mut cursor = Cursor { rest: text, line: 1 };
    let mut width = declared.map(Shape::cols);
    for row in rows {
        let position = cursor.advance_to(row);
        if let Some(shape) = declared.filter(|&shape| starts.len() == all_rows(shape)) {
            fail!(at position, "the map has {} rows, but this is one more", all_rows(shape));
        }
        let len = append(&mut letters, row, spacing).map_err(|error| error.at(position))?;
        let cols = *width.get_or_insert(len);
        match len.cmp(&cols) {
            Ordering::Less => {
                fail!(at position_after(text, row), "the map has {cols} columns, but this row ends after {len}")
            }
            Ordering::Greater => {
                fail!(at position.right(cols * pitch), "the map has {cols} columns, but this row goes on")
            }
            Ordering::Equal => memory::push(&mut starts, position)?,
        }
        Shape::from((starts.len(), cols)).check()?;
    }
    let shape = declared.unwrap_or((starts.len(), width.unwrap_or(0)).into()).check()?;
    if starts.len() < all_rows(shape) {
        fail!(at position_after(text, text), "the map has {} rows, but the file ends after {}", all_rows(shape), starts.len());
    }
    Ok(Raster { positions: RowPositions { starts, pitch }, ..Raster::new(format, shape, Values::Letters(letters)) })
}

/// The number of rows in all layers together.
fn all_rows(shape: Shape) -> usize {
    shape.layers().unwrap_or(1) * shape.rows()
}

/// Counts lines from the last row on, so that the text is gone through once.
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn advance_to(&mut self, row: &'a str) -> Position {
        let from_here = position_of(self.rest, row);
        self.rest = &self.rest[row.as_ptr().addr() - self.rest.as_ptr().addr()..];
        self.line += from_here.line - 1;
        Position { line: self.line, ..from_here }
    }
}

/// Returns how many cells the row has.
pub(super) fn append(letters: &mut Letters, row: &str, spacing: Spacing) -> Result<usize> {
    let before = letters.codes.len();
    memory::reserve(&mut letters.codes, row.len())?;
    if spacing == Spacing::Tight && row.is_ascii() && !row.contains('\t') {
        letters.codes.extend_from_slice(row.as_bytes());
    } else {
        for letter in row.chars().step_by(spacing as usize) {
            // A tab has no known width, so it stays a letter that the legend does not know.
            let letter = if is_space(letter) && letter != '\t' { ' ' } else { letter };
            let code = letters.code_for(letter);
            letters.codes.push(code.ok_or_else(Letters::too_many)?);
        }
    }
    Ok(letters.codes.len() - before)
}
