//! The cost alone on a small map, by a front from either end, each of whose rows is one vector.
//!
//! A front at time `t` is all the free cells that lie beside a cell which has been paid for by then. The fronts first
//! share a cell when their times add up to one or two less than the cost of the cells between the ends: one less if
//! that cell is cheap, or if either front had it a round before. Time is the rounds × the rows that a front spans, so
//! the plan gives a maze to a search by tiles.
//!
//! Profile: a row takes about four cycles a round. Looking for a shared cell would add a third, so that waits until
//! the fronts could have met over open ground.

use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::vectors::vectorized;
use crate::views::bit_rows::{BitRow, Bits};

/// Whether a front has stopped growing is looked at once in so many of its rounds.
const ROUNDS_BETWEEN_LOOKS: u64 = 8;
/// With more pairs of ends, finding the nearest takes longer than it saves.
const MOST_PAIRS: usize = 256;

#[derive(Default)]
pub(crate) struct RowBfs {
    sets: Vec<Bits>,
}

struct Front<'a> {
    now: &'a mut [Bits],
    before: &'a mut [Bits],
    /// The first and the last row that it has cells in.
    span: [usize; 2],
    rounds: u64,
}

impl RowBfs {
    /// The least cost of the cells between a start and a goal, which must differ, where cells cost 1 or 2. The rows have
    /// one of walls before and after them. A row of a round counts as a cell of progress.
    pub fn between(
        &mut self,
        rows: &[BitRow],
        ends: [&[Cell]; 2],
        most: u64,
        progress: &mut Progress,
    ) -> Result<Option<u64>> {
        self.sets.clear();
        memory::grow(&mut self.sets, 4 * rows.len(), Bits::default())?;
        let apart = |a: &Cell, b: &Cell| (a.row().abs_diff(b.row()) + a.col().abs_diff(b.col())) as u64;
        let are_few = ends[0].len().saturating_mul(ends[1].len()) <= MOST_PAIRS;
        let pairs = ends[0].iter().flat_map(|start| ends[1].iter().map(move |goal| apart(start, goal)));
        let least_steps = if are_few { pairs.min().unwrap_or(0) } else { 0 };
        let (forward, backward) = self.sets.split_at_mut(2 * rows.len());
        let [mut front, mut other] =
            [(forward, ends[0]), (backward, ends[1])].map(|(sets, cells)| Front::new(sets, cells));
        if ends.iter().any(|cells| cells.is_empty()) {
            return Ok(None);
        }
        vectorized!(simd => {
            front.advance::<_, true>(simd, rows);
            if ends[1].iter().any(|goal| front.now[goal.row() + 1].has(goal.col())) {
                return Ok(Some(0));
            }
            other.advance::<_, true>(simd, rows);
            for rounds in 0..most {
                if rounds + 3 >= least_steps && front.meets(simd, &other) {
                    return Ok(Some(rounds + 2 - u64::from(front.met_sooner(simd, &other, rows))));
                } else if other.span[1] - other.span[0] < front.span[1] - front.span[0] {
                    std::mem::swap(&mut front, &mut other);
                }
                progress.tick(front.span[1] - front.span[0] + 1)?;
                if !front.rounds.is_multiple_of(ROUNDS_BETWEEN_LOOKS) {
                    front.advance::<_, false>(simd, rows);
                } else if !front.advance::<_, true>(simd, rows) {
                    break;
                }
            }
            Ok(None)
        })
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bits: &Bits) -> u8x32<S> {
    u8x32::load_array_ref(simd, &bits.0)
}

/// Some cells of a row and those beside them, and perhaps some past the last column.
#[inline(always)]
fn widened<S: Simd>(cells: u8x32<S>) -> u8x32<S> {
    let lower: u8x32<S> = (cells.bitcast::<u16x16<S>>() >> 1).bitcast();
    cells | (cells + cells).slide::<31>(cells) | cells.slide::<1>(lower)
}

impl<'a> Front<'a> {
    /// One round before its first, so that its cells count as paid for.
    fn new(sets: &'a mut [Bits], cells: &[Cell]) -> Self {
        let (now, before) = sets.split_at_mut(sets.len() / 2);
        let mut span = [usize::MAX, 0];
        for cell in cells {
            let row = cell.row() + 1;
            now[row].set(cell.col(), true);
            before[row].set(cell.col(), true);
            span = [span[0].min(row), span[1].max(row)];
        }
        Self { now, before, span, rounds: 0 }
    }

    /// With `LOOKS`, tells whether it has grown in this round or the one before.
    #[inline(always)]
    fn advance<S: Simd, const LOOKS: bool>(&mut self, simd: S, rows: &[BitRow]) -> bool {
        let [first, last] = self.span;
        let first = first - usize::from(first > 1 && load(simd, &self.now[first]).simd_eq(0).any_false());
        let last = last + usize::from(last + 2 < rows.len() && load(simd, &self.now[last]).simd_eq(0).any_false());
        let (rows, now, next) = (&rows[first..last + 2], &self.now[first..last + 2], &mut self.before[first..last + 2]);
        let mut above = u8x32::splat(simd, 0);
        let mut paid = load(simd, &now[0]) & load(simd, &rows[0].cheap) | load(simd, &next[0]);
        let mut grown = above;
        for row in 1..rows.len() {
            let below = load(simd, &now[row]) & load(simd, &rows[row].cheap) | load(simd, &next[row]);
            let beside = (widened(paid) | above | below) & load(simd, &rows[row - 1].free);
            if LOOKS {
                grown |= beside ^ load(simd, &next[row - 1]);
            }
            beside.store_array(&mut next[row - 1].0);
            (above, paid) = (paid, below);
        }
        std::mem::swap(&mut self.now, &mut self.before);
        (self.span, self.rounds) = ([first, last], self.rounds + 1);
        grown.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn shared_rows(&self, other: &Self) -> std::ops::Range<usize> {
        let first = self.span[0].max(other.span[0]);
        first..first.max(self.span[1].min(other.span[1]) + 1)
    }

    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, other: &Self) -> bool {
        let rows = self.shared_rows(other);
        let mut shared = u8x32::splat(simd, 0);
        for (ours, theirs) in self.now[rows.clone()].iter().zip(&other.now[rows]) {
            shared |= load(simd, ours) & load(simd, theirs);
        }
        shared.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn met_sooner<S: Simd>(&self, simd: S, other: &Self, rows: &[BitRow]) -> bool {
        let mut found = u8x32::splat(simd, 0);
        for row in self.shared_rows(other) {
            let is_sooner =
                load(simd, &rows[row].cheap) | load(simd, &self.before[row]) | load(simd, &other.before[row]);
            found |= load(simd, &self.now[row]) & load(simd, &other.now[row]) & is_sooner;
        }
        found.simd_eq(0).any_false()
    }
}
