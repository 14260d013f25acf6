//! What in a table could be read in two ways.

use super::Table;
use crate::error::message::{Message, quoted};
use crate::error::{Position, Result, fail};
use crate::text::table::{self, Row};
use crate::text::trim;

/// Fewer cells than this count up from 0 by chance.
const LEAST_COUNT: usize = 3;
const MARKS: [char; 2] = ['.', ','];

#[derive(Default)]
pub(super) struct Ambiguities {
    first_line_with_gap: Option<usize>,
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
        if trim(field).is_empty() {
            self.first_line_with_gap.get_or_insert(row.line);
        }
        for (index, mark) in
            MARKS.into_iter().enumerate().filter(|&(_, mark)| delimiter != b',' && field.contains(mark))
        {
            self.has_mark[index] = true;
            if self.could_be_thousands[index].is_none() && could_be_thousands(field, mark) {
                self.could_be_thousands[index] = Some((row.position(col), trim(field).into()));
            }
        }
    }

    /// Says which way each was taken, or refuses the table if no way is the likelier.
    pub fn into_warnings(self, table: &Table, costs: &[f64], starts: &[Position]) -> Result<Vec<Message>> {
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
        let first_line = starts[0].line;
        let cols = table.shape.cols();
        let is_bare = table.titles.rows == 0;
        let warnings = [
            table.titles.last_line.map(|line| {
                let names = if table.titles.cols > 0 { ", and the first column as row names" } else { "" };
                format!("line {line} was taken as the last title line{names}")
            }),
            self.first_line_with_gap.map(|line| format!("empty cells, the first on line {line}, were taken as walls")),
            line_of_separators(table, starts).map(|line| {
                format!("line {line} holds only separators, and was dropped; if it is a row of walls, write # in it")
            }),
            (is_bare && counts_from_0(costs[..cols].iter()) && starts.len() > 1).then(|| {
                format!(
                    "line {first_line} was taken as a row of costs; if it numbers the columns, save with header=False"
                )
            }),
            (table.titles.cols == 0 && cols > 1 && counts_from_0(costs.iter().step_by(cols)))
                .then(|| "the first column was taken as costs; if it numbers the rows, save with index=False".into()),
            (is_bare && costs[..cols] == [starts.len() as f64 - 1.0, 2.0] && starts.len() > 2)
                .then(|| format!("line {first_line} was taken as a row of costs; if it is the map's size, remove it")),
        ];
        Ok(warnings.into_iter().flatten().map(Message::new).collect())
    }
}

fn counts_from_0<'a>(numbers: impl ExactSizeIterator<Item = &'a f64>) -> bool {
    numbers.len() >= LEAST_COUNT && numbers.enumerate().all(|(index, &number)| number == index as f64)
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
