//! What in a table could be read in two ways.

use super::Table;
use crate::error::message::{Message, Setting, quoted};
use crate::error::{Position, Result, fail};
use crate::text::table::{self, Row};
use crate::text::trim;

/// Fewer cells than this count up from 0 by chance.
const LEAST_COUNT: usize = 3;
const MARKS: [char; 2] = ['.', ','];

#[derive(Default)]
pub(super) struct Ambiguities {
    first_line_with_gap: Option<usize>,
    has_cells: bool,
    gaps: usize,
    has_empty_corner: bool,
    has_points: bool,
    /// For each of the marks: whether a field has it, and the first in which it could mark thousands.
    has_mark: [bool; 2],
    could_be_thousands: [Option<(Position, String)>; 2],
}

pub(super) fn could_be_thousands(field: &str, mark: char) -> bool {
    trim(field)
        .split_once(mark)
        .is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3)
}

impl Ambiguities {
    pub fn look_at(&mut self, row: &Row, col: usize, delimiter: u8) {
        let field = &row.fields[col];
        self.has_points |= field.contains('.');
        if trim(field).is_empty() {
            self.first_line_with_gap.get_or_insert(row.line);
            self.gaps += 1;
            self.has_empty_corner |= col == 0 && !self.has_cells;
        }
        self.has_cells = true;
        for (index, mark) in
            MARKS.into_iter().enumerate().filter(|&(_, mark)| delimiter != b',' && field.contains(mark))
        {
            self.has_mark[index] = true;
            if self.could_be_thousands[index].is_none() && could_be_thousands(field, mark) {
                self.could_be_thousands[index] = Some((row.position(col), trim(field).into()));
            }
        }
    }

    /// Refuses a first row or column that could be costs or titles.
    pub fn check_titles(&self, table: &Table, costs: &[f64], first: Position) -> Result<()> {
        let (rows, cols) = (table.shape.rows(), table.shape.cols());
        // Beside fractions, even 0 and 1 look like titles.
        let least = if self.has_points { 2 } else { LEAST_COUNT };
        let counts = |numbers: &mut dyn ExactSizeIterator<Item = &f64>| {
            numbers.len() >= least && numbers.zip(0u32..).all(|(&number, index)| number == f64::from(index))
        };
        let is_size = rows > 2 && costs[..cols] == [rows as f64 - 1.0, 2.0];
        let row = table.titles.rows == 0 && rows > 1 && (is_size || counts(&mut costs[..cols].iter()));
        let column = table.titles.cols == 0 && cols > 1 && counts(&mut costs.iter().step_by(cols));
        let (edge, as_titles, as_costs) = match (row, column, table.titles.rows > 0) {
            // Above row names, the corner is the one empty field.
            _ if self.has_empty_corner && self.gaps == 1 && rows > 1 && cols > 1 && table.titles.rows == 0 => {
                ("row and column", "both", "none")
            }
            (false, false, _) => return Ok(()),
            (true, ..) => ("row", "row", "none"),
            (false, true, false) => ("column", "column", "none"),
            (false, true, true) => ("column", "both", "row"),
        };
        let choice = |name: &str| Setting::Text(name.into());
        let cause = Message::new(format_args!("its first {edge} could be titles or costs: give "));
        Err(cause.hint("titles", choice(as_titles)).then(" or ").hint("titles", choice(as_costs)).refusal().at(first))
    }

    /// Says what was dropped and what was taken as walls, or refuses numbers whose marks could mean two things.
    pub fn into_warnings(self, table: &Table, starts: &[Position]) -> Result<Vec<Message>> {
        if let (Some((position, field)), [true, true]) =
            (self.could_be_thousands.iter().flatten().next(), self.has_mark)
        {
            let whole = field.replace(MARKS, "");
            fail!(
                at * position,
                "the table has both points and commas, so {} could be a fraction or {whole}; save it with no marks for thousands",
                quoted(field)
            );
        }
        let warnings = [
            table.titles.last_line.map(|line| {
                let names = if table.titles.cols > 0 { ", and the first column as row names" } else { "" };
                format!("line {line} was taken as the last title line{names}")
            }),
            self.first_line_with_gap.map(|line| format!("empty cells, the first on line {line}, were taken as walls")),
            line_of_separators(table, starts).map(|line| {
                format!("line {line} holds only separators, and was dropped; if it is a row of walls, write # in it")
            }),
        ];
        Ok(warnings.into_iter().flatten().map(Message::new).collect())
    }
}

/// The first that stands where a row of the map could, and would move those below it.
fn line_of_separators(table: &Table, starts: &[Position]) -> Option<usize> {
    let last = starts.last()?.line;
    if last == table.titles.rows + starts.len() {
        return None;
    }
    let first = table.titles.last_line.map_or(1, |line| line + 1);
    let rows = table::all_rows(table.text, table.delimiter).flatten().take_while(|row| row.line < last);
    rows.filter(|row| row.line >= first && row.filled() == 0)
        .find(|row| row.fields.len() >= table.shape.cols().max(2))
        .map(|row| row.line)
}
