//! Plain text: a letter a cell, a line a row, and perhaps a first line `ROWS COLS` or `LAYERS ROWS COLS`.
//!
//! A space is a free cell, yet pasted text comes with margins. So a margin that all rows share is dropped,
//! unless the first line says that the map is wider.

use fewest::Shape;

use super::Format;
use super::rows::{Spacing, assemble};
use crate::Raster;
use crate::error::message::Message;
use crate::error::{Error, Result};
use crate::text::{filled_lines, is_space, position_of, trim, words};

/// The line `ROWS COLS`, if the text starts with one and goes on.
pub(super) fn header(text: &str) -> Option<(&str, Shape)> {
    let mut lines = filled_lines(text);
    let line = lines.next()?;
    lines.next()?;
    let sides: Vec<usize> = words(line).take(3).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    if let [rows, cols] = sides[..] { Some((line, (rows, cols).into())) } else { None }
}

/// Whether a first line of sizes counts the letters of the rows, spaces and all.
pub(super) fn fits_its_sizes(text: &str) -> bool {
    let Some((_, shape)) = header(text).or_else(|| three_sizes(text)) else { return false };
    let rows = || rows_under_sizes(text);
    rows().all(|row| width(row) == shape.cols()) && rows().count().checked_mul(shape.cols()) == Some(shape.cells())
}

fn three_sizes(text: &str) -> Option<(&str, Shape)> {
    let line = filled_lines(text).next()?;
    let sides: Vec<usize> = words(line).take(4).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    if let [layers, rows, cols] = sides[..] { Some((line, (layers, rows, cols).into())) } else { None }
}

/// The rows of letters, without the `0 0 0` with which judges end their volumes.
fn rows_under_sizes(text: &str) -> impl Iterator<Item = &str> {
    let body = trim(text).strip_suffix("0 0 0").filter(|rest| rest.trim_end_matches(' ').ends_with('\n'));
    filled_lines(body.filter(|_| three_sizes(text).is_some()).unwrap_or(text)).skip(1).map(trim)
}

/// Unless the three numbers are as wide as the next row, and so may be cells themselves.
fn volume_header(text: &str) -> Option<(&str, Shape)> {
    let (line, shape) = three_sizes(text)?;
    (width(rows_under_sizes(text).next()?) != width(trim(line)) || fits_its_sizes(text)).then_some((line, shape))
}

pub(super) fn read(text: &str) -> Result<Raster> {
    if let Some((line, shape)) = volume_header(text) {
        let shape = shape.check().map_err(|error| Error::from(error).at(position_of(text, line)))?;
        let is_spaced = rows_under_sizes(text).all(|row| shape.cols() > 1 && width(row) == 2 * shape.cols() - 1);
        let spacing = if is_spaced { Spacing::Spaced } else { Spacing::Tight };
        return assemble(text, Format::Letters, rows_under_sizes(text), Some(shape), spacing);
    }
    let body = Body::of(text)?;
    let trimmed = |spacing| assemble(text, Format::Letters, body.filled().map(trim), body.declared, spacing);
    if body.is_spaced_out() {
        return trimmed(Spacing::Spaced);
    }
    if body.has_no_cells_of_space() {
        return trimmed(Spacing::Tight);
    }
    let frame = body.frame();
    if body.differs_in_indentation_alone(frame) {
        return trimmed(Spacing::Tight);
    }
    let frame = body.widened_as_declared(frame);
    let mut raster = assemble(text, Format::Letters, body.rows(frame), body.declared, Spacing::Tight)?;
    if body.margin_could_be_cells(frame) {
        raster.info.warnings.push(Message::new(
            "the spaces beside every row were taken as a margin; a first line 'ROWS COLS' makes them cells",
        ));
    }
    Ok(raster)
}

/// The lines after the header.
struct Body<'a> {
    text: &'a str,
    header_lines: usize,
    declared: Option<Shape>,
}

/// The columns of the text that hold cells.
#[derive(Clone, Copy)]
struct Frame {
    left: usize,
    cols: usize,
    /// The width of the shortest line that holds something, with its spaces.
    shortest_line: usize,
}

impl Frame {
    fn right(self) -> usize {
        self.left + self.cols
    }
}

impl<'a> Body<'a> {
    fn of(text: &'a str) -> Result<Self> {
        let Some((line, shape)) = header(text) else { return Ok(Self { text, header_lines: 0, declared: None }) };
        let position = position_of(text, line);
        let shape = shape.check().map_err(|error| Error::from(error).at(position))?;
        Ok(Self { text, header_lines: position.line, declared: Some(shape) })
    }

    fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.lines().skip(self.header_lines)
    }

    fn filled(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.lines().filter(|line| !trim(line).is_empty())
    }

    fn has_inner_spaces(&self) -> bool {
        self.filled().any(|line| trim(line).contains(is_space))
    }

    /// Whether free cells are drawn as dots or digits, so that spaces are unlikely to be cells too.
    fn floor_has_letters(&self) -> bool {
        self.filled().any(|line| line.contains(|letter: char| letter == '.' || letter.is_ascii_digit()))
    }

    /// Whether every row, once trimmed, is as wide as the header says, or else as the first.
    fn is_even(&self) -> bool {
        let first_width = || self.filled().next().map_or(0, |line| width(trim(line)));
        let expected = self.declared.map_or_else(first_width, Shape::cols);
        self.filled().all(|line| width(trim(line)) == expected)
    }

    /// Whether spaces part the letters, as in `S . # .`
    fn is_spaced_out(&self) -> bool {
        let alternates =
            |line: &str| trim(line).chars().enumerate().all(|(index, letter)| is_space(letter) == (index % 2 == 1));
        let spaces_are_no_cells = || match self.declared {
            Some(shape) => self.filled().all(|line| words(line).count() == shape.cols()),
            None => self.floor_has_letters(),
        };
        self.filled().all(alternates) && self.has_inner_spaces() && spaces_are_no_cells()
    }

    fn has_no_cells_of_space(&self) -> bool {
        let has_no_margins = || self.filled().all(|line| indent(line) == 0 && !line.ends_with(' '));
        !self.has_inner_spaces() && self.floor_has_letters() && (self.is_even() || has_no_margins())
    }

    /// The frame from the first column in which any row has a letter to the last.
    fn frame(&self) -> Frame {
        let left = self.filled().map(indent).min().unwrap_or(0);
        let right = self.filled().map(|line| width(line.trim_end_matches(is_space))).max().unwrap_or(0);
        Frame { left, cols: right - left, shortest_line: self.filled().map(width).min().unwrap_or(0) }
    }

    /// Whether the rows differ only in indentation, as when a paste loses the indentation of its first line.
    fn differs_in_indentation_alone(&self, frame: Frame) -> bool {
        frame.shortest_line < frame.right() && self.is_even()
    }

    fn widened_as_declared(&self, frame: Frame) -> Frame {
        match self.declared.map(Shape::cols) {
            Some(cols) if cols > frame.cols => {
                Frame { left: frame.left.min(frame.shortest_line.saturating_sub(cols)), cols, ..frame }
            }
            _ => frame,
        }
    }

    /// A line of nothing but spaces is a row if it is as long as the others, and the header has room for it.
    fn rows(&self, frame: Frame) -> impl Iterator<Item = &'a str> + use<'a> {
        let rows_are_missing = self.declared.is_none_or(|shape| self.filled().count() < shape.rows());
        let widths_of_a_row = frame.right()..=frame.shortest_line.max(frame.right());
        let is_row =
            move |line: &&str| !trim(line).is_empty() || (rows_are_missing && widths_of_a_row.contains(&width(line)));
        self.lines().filter(is_row).map(move |line| columns(line, frame.left, frame.cols))
    }

    /// Whether a path could have stepped into the margin.
    fn margin_could_be_cells(&self, frame: Frame) -> bool {
        let is_open = |col: usize| self.filled().any(|line| columns(line, col, 1) != "#");
        let opens_left = frame.left > 0 && is_open(frame.left);
        let opens_right = frame.shortest_line > frame.right() && is_open(frame.right() - 1);
        self.declared.is_none() && !self.floor_has_letters() && (opens_left || opens_right)
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|&letter| is_space(letter)).count()
}

/// The letters of a line from `start`, at most `len` of them.
fn columns(line: &str, start: usize, len: usize) -> &str {
    let skip = |text: &str, letters: usize| text.char_indices().nth(letters).map_or(text.len(), |(at, _)| at);
    let rest = &line[skip(line, start)..];
    &rest[..skip(rest, len)]
}
