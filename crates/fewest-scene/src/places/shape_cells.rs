//! The cells of lines and polygons, which may overlap so much that a list of them all would not fit in memory.

use fewest::internal::memory;
use fewest::{Cell, Run, Shape};
use fewest_io::internal::Result;

/// What becomes of a shape's cells after its first, which always is a place.
pub(crate) enum ShapeCells {
    /// Each is a place too.
    All,
    /// Each is a place unless an earlier shape has it, since a tie would go to that one.
    Unclaimed { shape: Shape, claimed: Vec<u64> },
    /// The cells are kept apart as runs, each with the place of its shape's first cell.
    Runs(Vec<(usize, Run)>),
}

impl ShapeCells {
    pub fn unclaimed(shape: Shape) -> Self {
        Self::Unclaimed { shape, claimed: Vec::new() }
    }

    /// Takes in a free cell of a shape, after so many places. Returns whether it is to be the next place.
    pub fn add(&mut self, cell: Cell, is_first: bool, places: usize) -> Result<bool> {
        match self {
            Self::Unclaimed { shape, claimed } => {
                let index = shape.locate(cell)?;
                memory::grow(claimed, shape.cells().div_ceil(64), 0)?;
                let (word, bit) = (&mut claimed[index / 64], 1 << (index % 64));
                Ok(std::mem::replace(word, *word | bit) & bit == 0 || is_first)
            }
            Self::Runs(runs) if !is_first => {
                match runs.last_mut().filter(|(place, run)| place + 1 == places && run.cell(run.len) == cell) {
                    Some((_, run)) => run.len += 1,
                    None => memory::push(runs, (places - 1, cell.into()))?,
                }
                Ok(false)
            }
            _ => Ok(true),
        }
    }
}
