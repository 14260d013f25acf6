//! The labels of a field in which every step adds to the distance. A cell's is then simply the least of those that
//! are a tight step before it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{NONE, Solved};
use crate::base::memory::{self, Allocated};
use crate::kernels::tiles::tight::{Reading, read_tight_steps};

/// Cells are labelled in blocks of this side, nearest first, so that those before a cell mostly have their labels.
const BLOCK: usize = 32;

/// Until a cell has its label, that holds its tight steps, as a number below `NONE`.
#[inline(always)]
fn pending(steps: u16) -> i32 {
    NONE - i32::from(steps)
}

#[inline(always)]
fn steps_of(pending: i32) -> u16 {
    (NONE - pending) as u16
}

impl Solved<'_> {
    /// `None` if some step adds nothing, so that a cell may come before itself.
    pub(super) fn inherited_labels(&self, reading: Reading) -> Allocated<Option<Vec<i32>>> {
        let has_level_steps = AtomicBool::new(false);
        let mut labels = read_tight_steps(self.terrain, reading, self.ends.way, self.distances, |_, tight| {
            if tight.has_level() && !has_level_steps.load(Relaxed) {
                has_level_steps.store(true, Relaxed);
            }
            pending(tight.descending())
        })?;
        if has_level_steps.into_inner() {
            return Ok(None);
        }
        for (label, source) in self.sources.iter().enumerate().rev() {
            if self.distance(source.at) == source.cost {
                labels[self.terrain.layout().unpadded(source.at)] = label as i32;
            }
        }
        let mut heirs =
            Heirs { labels: &mut labels, offsets: self.offset_table(self.ends.way.reversed()), waiting: Vec::new() };
        let (rows, cols) = (self.terrain.shape().rows(), self.terrain.shape().cols());
        for [top, left] in self.blocks_by_distance()? {
            let (height, width) = (BLOCK.min(rows - top), BLOCK.min(cols - left));
            let first = top * cols + left;
            let goes_up = self.distances[first] > self.distances[first + (height - 1) * cols];
            let goes_left = self.distances[first] > self.distances[first + width - 1];
            for row in (0..height).map(|row| if goes_up { height - 1 - row } else { row }) {
                for col in (0..width).map(|col| if goes_left { width - 1 - col } else { col }) {
                    heirs.settle(first + row * cols + col)?;
                }
            }
        }
        Ok(Some(labels))
    }

    /// Their top left corners.
    fn blocks_by_distance(&self) -> Allocated<Vec<[usize; 2]>> {
        let (rows, cols) = (self.terrain.shape().rows(), self.terrain.shape().cols());
        let corners = (0..rows).step_by(BLOCK).flat_map(|top| (0..cols).step_by(BLOCK).map(move |left| [top, left]));
        let middle =
            |[top, left]: [usize; 2]| (top + BLOCK / 2).min(rows - 1) * cols + (left + BLOCK / 2).min(cols - 1);
        let mut blocks = memory::collect(corners.map(|corner| (self.distances[middle(corner)].to_bits(), corner)))?;
        blocks.sort_unstable();
        memory::collect(blocks.into_iter().map(|(_, corner)| corner))
    }
}

struct Heirs<'a> {
    labels: &'a mut [i32],
    /// For each step, from a cell to the one before it.
    offsets: [isize; 17],
    /// The cells that wait for the label of one before them.
    waiting: Vec<usize>,
}

impl Heirs<'_> {
    /// Labels a cell, and first those before it.
    #[inline(always)]
    fn settle(&mut self, mut cell: usize) -> Allocated<()> {
        while self.labels[cell] < NONE {
            // A label that is still pending is below all others.
            let (least, before) = self.least_before(cell);
            if least < NONE {
                memory::push(&mut self.waiting, cell)?;
                cell = before;
            } else {
                self.labels[cell] = least;
                let Some(next) = self.waiting.pop() else { break };
                cell = next;
            }
        }
        Ok(())
    }

    /// The least label a tight step before a cell, and where it is.
    #[inline(always)]
    fn least_before(&self, cell: usize) -> (i32, usize) {
        let at = |step: u32| {
            let before = cell.wrapping_add_signed(self.offsets[step as usize]);
            (self.labels[before], before)
        };
        let lesser = |a: (i32, usize), b: (i32, usize)| std::hint::select_unpredictable(a.0 <= b.0, a, b);
        // Few cells have more than two, so the first and the last are taken with no test of their number.
        let steps = steps_of(self.labels[cell]);
        let mut least = lesser(at(steps.trailing_zeros()), at(steps.ilog2()));
        let mut between = steps & (steps - 1) & !(1 << steps.ilog2());
        while between != 0 {
            least = lesser(least, at(between.trailing_zeros()));
            between &= between - 1;
        }
        least
    }
}
