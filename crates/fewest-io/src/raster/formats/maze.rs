//! Mazes that are drawn with `+`, `-` and `|`. Each room is a cell, and each stroke between two rooms a fence.
//!
//! ```text
//! +--+--+   A line of posts,
//! |S    |   and a line of rooms. A room may hold a letter.
//! +--+  +
//! ```

use fewest::internal::memory;
use fewest::{Cell, Shape, Wrap};

use super::Format;
use crate::error::message::{Message, Setting};
use crate::error::{Error, Position, Result, fail, refuse};
use crate::raster::{Letters, Values};
use crate::text::{filled_lines, is_space, trim};
use crate::{Legend, Raster};

const STROKES: [char; 3] = ['+', '-', '|'];

/// The thin walls that a file draws.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fences {
    pub between_rooms: Vec<[Cell; 2]>,
    /// The rows that are closed at the left or the right, and the columns that are at the top or the bottom.
    closed_rows: Vec<usize>,
    closed_cols: Vec<usize>,
}

impl Fences {
    /// The outer walls, which part two rooms once the map wraps.
    pub fn round_the_sides(&self, wrap: Wrap, shape: Shape) -> Result<Vec<[Cell; 2]>> {
        let rows = if wrap == Wrap::Rows { &[][..] } else { &self.closed_rows };
        let cols = if wrap == Wrap::Cols { &[][..] } else { &self.closed_cols };
        if (!rows.is_empty() && shape.cols() < 3) || (!cols.is_empty() && shape.rows() < 3) {
            refuse!("a maze with outer walls wraps only if it is 3 rooms across, or more");
        }
        let of_rows = rows.iter().map(|&row| [0, shape.cols() - 1].map(|col| Cell::new(row, col)));
        Ok(of_rows.chain(cols.iter().map(|&col| [0, shape.rows() - 1].map(|row| Cell::new(row, col)))).collect())
    }
}

pub(super) fn recognises(text: &str, legend: &Legend) -> bool {
    let mut lines = filled_lines(text).map(trim);
    let is_framed = lines.next().is_some_and(|top| top.len() > 2 && top.starts_with('+') && top.ends_with('+'));
    let is_named = |stroke: &char| {
        legend.plain.contains(stroke)
            || legend.of_letters().map_or(true, |mut lookup| lookup.find(|range| range.contains(stroke)).is_some())
    };
    is_framed && text.contains(['-', '|']) && lines.any(|line| line.contains('+')) && !STROKES.iter().any(is_named)
}

/// A line without its margin.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    start: Position,
}

impl<'a> Line<'a> {
    /// Reads a line of the maze. One that is whole from side to side may have any margin, as the first of a paste does.
    fn new(text: &'a str, number: usize, margin: usize, width: usize) -> Result<Self> {
        let indent = text.chars().take_while(|&letter| is_space(letter)).count();
        let own = trim(text);
        let is_whole = own.starts_with(['+', '|']) && own.chars().count() == width;
        let margin = if is_whole { indent } else { margin };
        if indent < margin {
            fail!(at Position { line: number, column: indent + 1 }, "this lies to the left of the maze");
        }
        let start = text.char_indices().nth(margin).map_or(text.len(), |(at, _)| at);
        let line = Self {
            text: text[start..].trim_end_matches(is_space),
            start: Position { line: number, column: margin + 1 },
        };
        if line.text.chars().count() > width {
            fail!(at line.start.right(width), "the maze is {width} letters wide, but this line goes on");
        }
        Ok(line)
    }

    fn has_posts(self) -> bool {
        self.text.contains(['+', '-'])
    }

    /// The line's letters, with the spaces that its end has lost.
    fn letters(self, width: usize) -> Result<Vec<char>> {
        let letters = self.text.chars().map(|letter| if is_space(letter) && letter != '\t' { ' ' } else { letter });
        Ok(memory::collect(letters.chain(std::iter::repeat(' ')).take(width))?)
    }
}

/// What stands on one side of a room.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Wall,
    /// A gap in a wall, with the letter that stands in it, or a space.
    Gap(char),
}

struct Maze {
    shape: Shape,
    /// Letters from one post to the next.
    pitch: usize,
    letters: Letters,
    fences: Fences,
    /// The rooms that have a gap in the outer wall.
    openings: Vec<Cell>,
}

pub(super) fn read(text: &str) -> Result<Raster> {
    let width = filled_lines(text).next().map_or(0, |top| trim(top).chars().count());
    let bottom = filled_lines(text).last().unwrap_or_default();
    let margin = bottom.chars().take_while(|&letter| is_space(letter)).count();
    let mut lines = Vec::new();
    for (text, number) in text.lines().zip(1..).filter(|(text, _)| !trim(text).is_empty()) {
        memory::push(&mut lines, Line::new(text, number, margin, width)?)?;
    }
    // A band is a line of posts, and the lines of the rooms below it.
    let bands: Vec<&[Line]> = memory::collect(lines.chunk_by(|_, next| !next.has_posts()))?;
    match (&bands[..], lines.last()) {
        ([top, .., [_]], _) if top[0].has_posts() => {}
        (_, last) => {
            fail!(at last.map_or(Position::START, |line| line.start), "a maze has a line like +--+ at its top and at its bottom")
        }
    }
    let pitch = pitch(&lines, width)?;
    let shape = Shape::from((bands.len() - 1, (width - 1) / pitch)).check()?;
    let letters = Letters { codes: memory::filled(shape.cells(), b' ')?, others: Vec::new() };
    let mut maze = Maze { shape, pitch, letters, fences: Fences::default(), openings: Vec::new() };
    let height = bands.iter().map(|band| band.len()).max().unwrap_or(0);
    for (row, band) in bands.iter().enumerate() {
        // A line of rooms that has no wall at all is blank, and so is not among these.
        if ![1, height].contains(&band.len()) {
            fail!(at band[1].start, "these rooms are not as tall as the others; is a line of + missing?");
        }
        maze.read_posts(band[0], row)?;
        if row < shape.rows() {
            maze.read_rooms(&band[1..], band[0].start, row)?;
        }
    }
    Ok(maze.into_raster())
}

/// The least distance between two columns that have posts. All else must fit that.
fn pitch(lines: &[Line], width: usize) -> Result<usize> {
    let mut has_post = memory::filled(width, false)?;
    for line in lines {
        line.text.chars().zip(&mut has_post).for_each(|(letter, has_post)| *has_post |= letter == '+');
    }
    let columns: Vec<usize> = (0..width).filter(|&column| has_post[column]).collect();
    let pitch = columns.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 1).min().unwrap_or(0);
    if pitch == 0 || !(width - 1).is_multiple_of(pitch) {
        return Err(could_be_cells("the + of a maze are evenly spaced, and these are not").at(lines[0].start));
    }
    for line in lines {
        let is_astray = |&(column, letter): &(usize, char)| "+|".contains(letter) && column % pitch != 0;
        if let Some((column, letter)) = line.text.chars().enumerate().find(is_astray) {
            let cause = format!("this {letter} is not in line with the posts of the maze");
            return Err(could_be_cells(&cause).at(line.start.right(column)));
        }
    }
    Ok(pitch)
}

fn could_be_cells(cause: &str) -> Error {
    let message = Message::new(cause).then("; if each letter is a cell, give ");
    message.hint("legend", Setting::Text("+=wall,-=wall,|=wall".into())).into()
}

/// The one letter among some spaces, however often it comes.
fn sole(letters: &[char]) -> Option<char> {
    let mut filled = letters.iter().copied().filter(|&letter| letter != ' ');
    let first = filled.next().unwrap_or(' ');
    filled.all(|letter| letter == first).then_some(first)
}

impl Maze {
    fn width(&self) -> usize {
        self.shape.cols() * self.pitch + 1
    }

    /// The line above a row of rooms.
    fn read_posts(&mut self, line: Line, row: usize) -> Result<()> {
        let letters = line.letters(self.width())?;
        if let Some(post) = letters.iter().step_by(self.pitch).position(|letter| !" +-|".contains(*letter)) {
            return Err(could_be_cells("a post of a maze holds no letter").at(line.start.right(post * self.pitch)));
        }
        for (col, span) in letters[1..].chunks(self.pitch).enumerate() {
            let position = line.start.right(col * self.pitch + 1);
            let span = &span[..self.pitch - 1];
            let side = match sole(span) {
                Some('-') if span.split(|&letter| letter == ' ').filter(|run| !run.is_empty()).count() == 1 => {
                    Side::Wall
                }
                Some('-') | None => {
                    return Err(could_be_cells("this side of a room is neither whole nor open").at(position));
                }
                Some(letter) => Side::Gap(letter),
            };
            let above = row.checked_sub(1).map(|row| Cell::new(row, col));
            let below = (row < self.shape.rows()).then_some(Cell::new(row, col));
            if side == Side::Wall && (above.is_none() || below.is_none()) {
                self.fences.closed_cols.push(col);
            }
            self.add_side(side, [above, below]).map_err(|error| error.at(position))?;
        }
        Ok(())
    }

    fn read_rooms(&mut self, lines: &[Line], fallback: Position, row: usize) -> Result<()> {
        let cols = self.shape.cols();
        let mut sides = memory::filled(cols + 1, None)?;
        for line in lines {
            for (col, span) in line.letters(self.width())?.chunks(self.pitch).enumerate() {
                let position = line.start.right(col * self.pitch);
                let side = if span[0] == '|' { Side::Wall } else { Side::Gap(span[0]) };
                if sides[col].is_some_and(|(known, _)| (known == Side::Wall) != (side == Side::Wall)) {
                    return Err(could_be_cells("this side of a room is neither whole nor open").at(position));
                } else if side != Side::Gap(' ') || sides[col].is_none() {
                    sides[col] = Some((side, position));
                }
                for (offset, &letter) in span.iter().enumerate().skip(1) {
                    self.put(letter, Cell::new(row, col)).map_err(|error| error.at(position.right(offset)))?;
                }
            }
        }
        for (col, side) in sides.into_iter().enumerate() {
            let (side, position) = side.unwrap_or((Side::Gap(' '), fallback));
            if side == Side::Wall && [0, cols].contains(&col) {
                self.fences.closed_rows.push(row);
            }
            let rooms = [col.checked_sub(1), Some(col).filter(|&col| col < cols)];
            self.add_side(side, rooms.map(|col| Some(Cell::new(row, col?)))).map_err(|error| error.at(position))?;
        }
        Ok(())
    }

    /// A letter in a gap of the outer wall belongs to the room there.
    fn add_side(&mut self, side: Side, rooms: [Option<Cell>; 2]) -> Result<()> {
        match (side, rooms) {
            (Side::Wall, [Some(a), Some(b)]) => Ok(memory::push(&mut self.fences.between_rooms, [a, b])?),
            (Side::Gap(letter), [Some(room), None] | [None, Some(room)]) => {
                self.openings.push(room);
                self.put(letter, room)
            }
            (Side::Wall | Side::Gap(' ' | '.'), _) => Ok(()),
            (Side::Gap(letter), _) => Err(could_be_cells(&format!("{letter:?} stands between two rooms of the maze"))),
        }
    }

    fn put(&mut self, letter: char, room: Cell) -> Result<()> {
        let index = room.row() * self.shape.cols() + room.col();
        let known = self.letters.letter(self.letters.codes[index]).unwrap_or(' ');
        if letter == ' ' || (letter == '.' && known != ' ') {
            return Ok(());
        } else if !" .".contains(known) && (known != letter || letter.is_ascii_digit()) {
            return Err(could_be_cells(&format!(
                "a room of a maze holds one letter, and this has {known:?} and {letter:?}"
            )));
        }
        self.letters.codes[index] = self.letters.code_for(letter).ok_or_else(Letters::too_many)?;
        Ok(())
    }

    fn into_raster(self) -> Raster {
        let mut raster = Raster::new(Format::Maze, self.shape, Values::Letters(self.letters));
        raster.info.fences = self.fences;
        if let [way_in, way_out] = self.openings[..] {
            raster.info.starts = vec![way_in];
            raster.info.goals = vec![way_out];
        }
        raster
    }
}
