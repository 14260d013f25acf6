//! The labels of a field in which every step adds to the distance. A cell's is then simply the least of those that
//! are a tight step before it.

use std::ops::Range;

use super::{NONE, Solved};
use crate::base::memory::{self, Allocated};
use crate::base::sorting::sort_by_numbers;
use crate::base::vectors::vectorized;
use crate::kernels::tiles::tight::{Reading, Readout, read_tight_steps};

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
        let Readout { numbers: mut labels, has_level_steps } =
            read_tight_steps(self.terrain, reading, self.ends.way, self.distances, |_, steps| pending(steps))?;
        if has_level_steps {
            return Ok(None);
        }
        for (label, source) in self.sources.iter().enumerate().rev() {
            if self.distance(source.at) == source.cost {
                labels[self.terrain.layout().unpadded(source.at)] = label as i32;
            }
        }
        let mut heirs =
            Heirs { labels: &mut labels, offsets: self.offset_table(self.ends.way.reversed()), waiting: Vec::new() };
        let exits = Exits::new(self);
        for block in self.blocks_by_distance()? {
            match heirs.sole_heritage(block, &exits)? {
                Some(label) => heirs.fill(block, label),
                None => heirs.settle_each(block, self.distances)?,
            }
        }
        Ok(Some(labels))
    }

    fn blocks_by_distance(&self) -> Allocated<Vec<Block>> {
        let (rows, cols) = (self.terrain.shape().rows(), self.terrain.shape().cols());
        let block = move |top: usize, left: usize| Block {
            first: top * cols + left,
            height: BLOCK.min(rows - top),
            width: BLOCK.min(cols - left),
            stride: cols,
        };
        let band = |top: usize| (0..cols).step_by(BLOCK).map(move |left| block(top, left));
        let blocks = (0..rows).step_by(BLOCK).flat_map(band);
        let middle = |block: &Block| self.distances[block.cell(block.height / 2, block.width / 2)];
        let mut blocks = memory::collect(blocks)?;
        sort_by_numbers(&mut blocks, |block| [middle(block).to_bits(), 0]).map(|()| blocks)
    }
}

#[derive(Clone, Copy)]
struct Block {
    first: usize,
    height: usize,
    width: usize,
    stride: usize,
}

impl Block {
    #[inline(always)]
    fn cell(self, row: usize, col: usize) -> usize {
        self.first + row * self.stride + col
    }

    #[inline(always)]
    fn row(self, row: usize) -> Range<usize> {
        self.cell(row, 0)..self.cell(row, self.width)
    }
}

/// The steps back that leave a block: for its top, bottom, left and right, from the outermost cells and the next.
struct Exits([[u16; 2]; 4]);

impl Exits {
    fn new(solved: &Solved) -> Self {
        let sign = solved.ends.way.reversed().sign() as i32;
        let past = |axis: usize, toward: i32, depth: i32| {
            let steps = solved.terrain.steps().iter().enumerate();
            steps.fold(0, |set, (number, step)| set | u16::from(step.delta[axis] * sign * toward > depth) << number)
        };
        Self([(1, -1), (1, 1), (2, -1), (2, 1)].map(|(axis, toward)| [0, 1].map(|depth| past(axis, toward, depth))))
    }
}

/// The least and the greatest of some labels.
#[derive(Clone, Copy)]
struct Span {
    least: u32,
    greatest: i32,
}

impl Span {
    const EMPTY: Self = Self { least: u32::MAX, greatest: NONE };

    /// What is no label is negative, and so changes neither.
    #[inline(always)]
    fn including(self, label: i32) -> Self {
        Self { least: self.least.min(label as u32), greatest: self.greatest.max(label) }
    }

    #[inline(always)]
    fn is_mixed(self) -> bool {
        self.greatest != NONE && self.least != self.greatest as u32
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
    /// A block's pending cells inherit from its labelled ones, or from outside. This is their label if all those have
    /// the same, as they do away from where two sources' cells meet.
    fn sole_heritage(&mut self, block: Block, exits: &Exits) -> Allocated<Option<i32>> {
        let Block { height, width, stride, .. } = block;
        let mut span = Span::EMPTY;
        for depth in 0..2 {
            let (row, col) = (depth.min(height - 1), depth.min(width - 1));
            let sides = [
                (block.cell(row, 0), width, 1),
                (block.cell(height - 1 - row, 0), width, 1),
                (block.cell(0, col), height, stride),
                (block.cell(0, width - 1 - col), height, stride),
            ];
            for ((first, len, pitch), exits) in sides.into_iter().zip(exits.0).filter(|(_, exits)| exits[depth] != 0) {
                for cell in (first..).step_by(pitch).take(len) {
                    span = self.with_those_before(span, cell, exits[depth])?;
                }
                if span.is_mixed() {
                    return Ok(None);
                }
            }
        }
        let labels = &*self.labels;
        vectorized!(_ => for row in 0..height {
            span = labels[block.row(row)].iter().fold(span, |span, &label| span.including(label));
        });
        Ok((!span.is_mixed()).then_some(span.greatest))
    }

    /// Takes in the labels that a pending cell inherits by some of the steps.
    #[inline(always)]
    fn with_those_before(&mut self, mut span: Span, cell: usize, among: u16) -> Allocated<Span> {
        let mut steps = steps_of(self.labels[cell].min(NONE)) & among;
        while steps != 0 {
            let before = cell.wrapping_add_signed(self.offsets[steps.trailing_zeros() as usize]);
            self.settle(before)?;
            span = span.including(self.labels[before]);
            steps &= steps - 1;
        }
        Ok(span)
    }

    fn fill(&mut self, block: Block, label: i32) {
        vectorized!(_ => for row in 0..block.height {
            for slot in &mut self.labels[block.row(row)] {
                *slot = if *slot < NONE { label } else { *slot };
            }
        });
    }

    /// Settles a block's cells, from the nearest corner on.
    fn settle_each(&mut self, block: Block, distances: &[f64]) -> Allocated<()> {
        let Block { first, height, width, .. } = block;
        let goes_up = distances[first] > distances[block.cell(height - 1, 0)];
        let goes_left = distances[first] > distances[block.cell(0, width - 1)];
        for row in (0..height).map(|row| if goes_up { height - 1 - row } else { row }) {
            for col in (0..width).map(|col| if goes_left { width - 1 - col } else { col }) {
                self.settle(block.cell(row, col))?;
            }
        }
        Ok(())
    }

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
