//! The map as lines of bits, once for each straight heading, so that one load looks 56 cells ahead.

use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;
use crate::space::heading::{Heading, Headings};
use crate::space::layout::Place;

/// The bits that a load of 8 bytes is sure to hold, whichever bit of the first it starts at.
const WINDOW: usize = 56;
/// Loads may run this many bytes past the last line.
const SLACK: usize = 16;

/// The number of a bit. There are four for each cell, which may be more than a `usize` counts.
pub(crate) type Position = u64;

/// The lines of each heading are laid out so that going on is always counting up, with a wall between lines.
pub(crate) struct Rays {
    /// Where a look ahead ends: at a wall, or at a marked cell.
    stops: Vec<u8>,
    marks: Vec<u8>,
    frames: [Frame; 4],
}

/// Where the cells lie among one heading's lines.
#[derive(Clone, Copy)]
struct Frame {
    /// The position of cell 0,0.
    origin: i64,
    per_row: i64,
    per_col: i64,
}

impl Rays {
    /// Open ground.
    pub fn new(shape: Shape) -> Allocated<Self> {
        let (rows, cols) = (shape.rows() as i64, shape.cols() as i64);
        let len = (rows + 1) * (cols + 1) + 1;
        let north = Frame { origin: rows, per_row: -1, per_col: rows + 1 };
        let east = Frame { origin: len + 1, per_row: cols + 1, per_col: 1 };
        let south = Frame { origin: 2 * len + 1, per_row: 1, per_col: rows + 1 };
        let west = Frame { origin: 3 * len + cols, per_row: cols + 1, per_col: -1 };
        let bytes = (4 * len / 8) as usize + SLACK;
        let mut rays = Self {
            stops: memory::lazy_zeros(bytes)?,
            marks: memory::lazy_zeros(bytes)?,
            frames: [north, east, south, west],
        };
        for row in 0..rows {
            rays.set(Heading::EAST, [row, cols], true, false);
            rays.set(Heading::WEST, [row, -1], true, false);
        }
        for col in 0..cols {
            rays.set(Heading::SOUTH, [rows, col], true, false);
            rays.set(Heading::NORTH, [-1, col], true, false);
        }
        Ok(rays)
    }

    #[inline(always)]
    pub fn position(&self, heading: Heading, [row, col]: Place) -> Position {
        let Frame { origin, per_row, per_col } = self.frames[heading.straight_index()];
        (origin + row * per_row + col * per_col) as Position
    }

    /// What a step adds to a position among one heading's lines.
    #[inline(always)]
    pub fn pitch(&self, heading: Heading, step: Heading) -> i64 {
        let Frame { per_row, per_col, .. } = self.frames[heading.straight_index()];
        let [rows, cols] = step.delta();
        rows * per_row + cols * per_col
    }

    /// Makes a cell a wall, or else free and marked for some headings.
    #[inline]
    pub fn set_cell(&mut self, place: Place, is_free: bool, marked_for: Headings) {
        for heading in Heading::STRAIGHT {
            let is_marked = is_free && marked_for.contains(heading);
            self.set(heading, place, !is_free || is_marked, is_marked);
        }
    }

    #[inline]
    fn set(&mut self, heading: Heading, place: Place, is_stop: bool, is_marked: bool) {
        let position = self.position(heading, place);
        let byte = (position / 8) as usize;
        let bit = position % 8;
        for (bits, value) in [(&mut self.stops, is_stop), (&mut self.marks, is_marked)] {
            bits[byte] = bits[byte] & !(1 << bit) | u8::from(value) << bit;
        }
    }

    /// The steps from a position to the next stop; or, if that is past `most`, perhaps just some number past `most`.
    #[inline(always)]
    pub fn run(&self, position: Position, most: usize) -> usize {
        let mut steps = 1;
        loop {
            let at = position + steps as Position;
            let byte = (at / 8) as usize;
            let ahead = u64::from_le_bytes(self.stops[byte..byte + 8].try_into().expect("eight bytes")) >> (at % 8);
            if ahead != 0 {
                return steps + ahead.trailing_zeros() as usize;
            }
            steps += WINDOW;
            if steps > most {
                return steps;
            }
        }
    }

    /// Whether the cell that is some steps on from a position is marked.
    #[inline(always)]
    pub fn is_marked(&self, position: Position, steps: usize) -> bool {
        let at = position + steps as Position;
        self.marks[(at / 8) as usize] >> (at % 8) & 1 == 1
    }
}
