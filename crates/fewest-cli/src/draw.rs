//! Draws a map as text, with a path on it.

use std::io::{self, IsTerminal, Write};

use fewest::{Cell, Map};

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

/// Draws each cell's `letter`, but `*` on `marked` cells. A letter that names something, as an end's or a key's does, stays.
pub fn draw(
    out: &mut impl Write,
    map: &Map,
    marked: &[Cell],
    ends: [Cell; 2],
    letter: impl Fn(Cell) -> char,
    colour: bool,
) -> io::Result<()> {
    let shape = map.shape();
    let mut marked = marked.to_vec();
    marked.sort_unstable();
    marked.dedup();
    let mut marked = marked.into_iter().peekable();
    let mut line = String::new();
    for cell in (0..shape.cells()).map(|index| shape.cell(index)) {
        let own = Some(letter(cell)).filter(|letter| !letter.is_control()).unwrap_or('?');
        let end_letter = |fallback: char| if own.is_alphabetic() && own != 'x' { own } else { fallback };
        let (shown, style) = match marked.next_if_eq(&cell) {
            _ if cell == ends[0] => (end_letter('S'), "1;32"),
            _ if cell == ends[1] => (end_letter('G'), "1;31"),
            Some(_) => (end_letter('*'), "1;33"),
            None => (own, if map.cost(cell).is_none() { "2" } else { "" }),
        };
        if colour && !style.is_empty() {
            line.extend(["\x1b[", style, "m", shown.encode_utf8(&mut [0; 4]), "\x1b[0m"]);
        } else {
            line.push(shown);
        }
        if cell.col() + 1 == shape.cols() {
            let between_layers = cell.row() == 0 && cell.layer().is_some_and(|layer| layer > 0);
            writeln!(out, "{}{line}", if between_layers { "\n" } else { "" })?;
            line.clear();
        }
    }
    Ok(())
}
