//! Draws a map as text, with a path on it.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};

use fewest::internal::CellShape;
use fewest::{Cell, Map, Moves, Path};
use fewest_scene::Scene;

const PORTAL: char = 'O';
const TOO_TIGHT: char = ':';

pub fn stdout_takes_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A letter for a cost: `#` a wall, `.` 1, else the digit that it rounds up to, or `+`.
pub fn cost_letter(cost: Option<f64>) -> char {
    match cost {
        None => '#',
        Some(1.0) => '.',
        Some(cost) => char::from_digit(cost.ceil() as u32, 10).unwrap_or('+'),
    }
}

/// The file's own, or else one for its cost.
pub fn letter_of(scene: &Scene, cell: Cell) -> char {
    if scene.map().is_too_tight(cell) {
        return TOO_TIGHT;
    }
    scene.info().letter(cell).unwrap_or_else(|| cost_letter(scene.map().cost(cell)))
}

/// A path's cells, and the two that each long step of 16 moves goes through.
pub fn crossed_cells(path: &Path, map: &Map) -> Vec<Cell> {
    let mut cells = path.cells().to_vec();
    let steps = path.cells().windows(2).enumerate().filter(|(number, _)| path.portals().binary_search(number).is_err());
    for (_, step) in steps.filter(|_| *map.moves() == Moves::Sixteen) {
        let rows = [step[0].row(), step[1].row()];
        let cols = [step[0].col(), step[1].col()];
        if let Some(row) = between(rows, map.shape().rows()) {
            cells.extend(cols.map(|col| Cell::new(row, col)));
        } else if let Some(col) = between(cols, map.shape().cols()) {
            cells.extend(rows.map(|row| Cell::new(row, col)));
        }
    }
    cells.retain(|&cell| map.cost(cell).is_some() || path.cells().contains(&cell));
    cells
}

/// The line that a step of two passes, perhaps round a side.
fn between([a, b]: [usize; 2], side: usize) -> Option<usize> {
    match a.abs_diff(b) {
        2 => Some(a.midpoint(b)),
        gap if gap > 2 && gap + 2 == side => Some((a.max(b) + 1) % side),
        _ => None,
    }
}

/// Draws each cell's `letter`, but `*` on `marked` cells. A letter that names something, as an end's or a key's does,
/// stays.
pub fn draw(
    out: &mut impl Write,
    map: &Map,
    marked: &[Cell],
    ends: [Cell; 2],
    letter: impl Fn(Cell) -> char,
    colour: bool,
) -> io::Result<()> {
    let marked = BTreeSet::from_iter(marked.iter().copied());
    let portals: BTreeSet<Cell> = map.portals().flat_map(|(from, to, _)| [from, to]).collect();
    let push = |line: &mut String, cell: Cell| {
        let own = Some(letter(cell)).filter(|letter| !letter.is_control()).unwrap_or('?');
        let own_or = |fallback: char| if own.is_alphabetic() && own != 'x' { own } else { fallback };
        let (shown, style) = match cell {
            _ if cell == ends[0] => (own_or('S'), "1;32"),
            _ if cell == ends[1] => (own_or('G'), "1;31"),
            _ if marked.contains(&cell) => (own_or('*'), "1;33"),
            _ if portals.contains(&cell) => (own_or(PORTAL), "1;35"),
            _ => (own, if map.cost(cell).is_none() { "2" } else { "" }),
        };
        if colour && !style.is_empty() {
            line.extend(["\x1b[", style, "m", shown.encode_utf8(&mut [0; 4]), "\x1b[0m"]);
        } else {
            line.push(shown);
        }
    };
    let shape = map.shape();
    // Text has no room for the sides of hexagons. A picture shows those.
    let rooms =
        (map.fences().next().is_some() && CellShape::of(map.moves()) == CellShape::Boxes).then(|| Rooms::of(map));
    for first in (0..shape.cells()).step_by(shape.cols()) {
        let row: Vec<Cell> = (first..first + shape.cols()).map(|index| shape.cell(index)).collect();
        if first > 0 && row[0].row() == 0 {
            writeln!(out)?;
        }
        let mut text = String::new();
        match &rooms {
            Some(rooms) => rooms.push_row(&mut text, &row, push),
            None => row.iter().for_each(|&cell| push(&mut text, cell)),
        }
        writeln!(out, "{text}")?;
    }
    Ok(())
}

/// A map with fences, drawn as the mazes that are read.
struct Rooms<'a> {
    map: &'a Map,
    /// The earlier cell first.
    fences: BTreeSet<(Cell, Cell)>,
}

impl<'a> Rooms<'a> {
    fn of(map: &'a Map) -> Self {
        Self { map, fences: map.fences().map(|(a, b)| (a.min(b), a.max(b))).collect() }
    }

    /// Whether a cell is shut off from the next in its row, or with `downward` in its column.
    fn is_closed_after(&self, cell: Cell, downward: bool) -> bool {
        let shape = self.map.shape();
        let index = shape.index(cell).unwrap_or(0);
        let (line, lines, stride) =
            if downward { (cell.row(), shape.rows(), shape.cols()) } else { (cell.col(), shape.cols(), 1) };
        if line + 1 < lines {
            return self.fences.contains(&(cell, shape.cell(index + stride)));
        }
        let other_way = if downward { fewest::Wrap::Cols } else { fewest::Wrap::Rows };
        self.map.wrap().is_none_or(|wrap| wrap == other_way)
            || self.fences.contains(&(shape.cell(index - line * stride), cell))
    }

    fn posts_below(&self, row: impl Iterator<Item = Cell>) -> String {
        row.fold("+".into(), |line: String, cell| line + if self.is_closed_after(cell, true) { "---+" } else { "   +" })
    }

    fn push_row(&self, text: &mut String, row: &[Cell], push: impl Fn(&mut String, Cell)) {
        let shape = self.map.shape();
        if row[0].row() == 0 {
            let last_row = shape.index(row[0]).unwrap_or(0) + (shape.rows() - 1) * shape.cols();
            *text += &self.posts_below((0..shape.cols()).map(|col| shape.cell(last_row + col)));
            text.push('\n');
        }
        let side_after = |cell| if self.is_closed_after(cell, false) { '|' } else { ' ' };
        text.push(side_after(row[row.len() - 1]));
        for &cell in row {
            text.push(' ');
            push(text, cell);
            text.extend([' ', side_after(cell)]);
        }
        text.push('\n');
        *text += &self.posts_below(row.iter().copied());
    }
}
