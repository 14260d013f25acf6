//! Takes needless turns out of a trail.
//!
//! A steered search leaves most of the equal paths unexplored, so its distances alone cannot keep the heading.
//! Where straight runs go A, B, A, this tries to swap B with one of the As.

use std::ops::Range;

use crate::space::layout::At;
use crate::space::terrain::{Terrain, Way};

/// A long staircase would take quadratic time, so the cells looked at are limited: to this, and more for each cell.
const BASE_BUDGET: usize = 1 << 20;
const BUDGET_A_CELL: usize = 16;

pub(crate) fn straighten(terrain: &Terrain, cells: &mut [At]) {
    let mut budget = BASE_BUDGET.saturating_add(cells.len().saturating_mul(BUDGET_A_CELL));
    let len = cells.len();
    let mut trail = Trail { terrain, cells, slack: terrain.traits().sums().step_slack() };
    for end in 3..len {
        let run_goes_on = end + 1 < len && trail.stride(end) == trail.stride(end - 1);
        if run_goes_on {
            continue;
        }
        let third = trail.run_before(end);
        let second = trail.run_before(third.start);
        let first = trail.run_before(second.start);
        let Some(left) = budget.checked_sub(end - first.start) else { return };
        budget = left;
        let turns_and_turns_back = !first.is_empty() && trail.stride(first.start) == trail.stride(third.start);
        if turns_and_turns_back && !trail.swap(&second, &third) {
            trail.swap(&first, &second);
        }
    }
}

/// From the goal back. Step `i` leads from cell `i + 1` into cell `i`.
struct Trail<'a> {
    terrain: &'a Terrain,
    cells: &'a mut [At],
    slack: f64,
}

impl Trail<'_> {
    /// The offset of a step.
    fn stride(&self, step: usize) -> At {
        self.cells[step].wrapping_sub(self.cells[step + 1])
    }

    /// The equal steps just before one.
    fn run_before(&self, end: usize) -> Range<usize> {
        let start = (0..end).rev().take_while(|&step| self.stride(step) == self.stride(end - 1)).last();
        start.unwrap_or(end)..end
    }

    fn price(&self, into: At, stride: At) -> f64 {
        let step = self.terrain.steps().iter().find(|step| step.offset as At == stride);
        step.map_or(f64::INFINITY, |step| self.terrain.hop(into, step, Way::Inward).cost)
    }

    /// Swaps two runs that meet, unless that costs more, and tells whether it did.
    fn swap(&mut self, first: &Range<usize>, second: &Range<usize>) -> bool {
        let strides = [self.stride(second.start), self.stride(first.start)];
        let swapped = |step: usize| strides[usize::from(step >= first.start + second.len())];
        let steps = first.start..second.end;

        let mut at = self.cells[first.start];
        let (mut old_cost, mut new_cost) = (0.0, 0.0);
        for step in steps.clone() {
            old_cost += self.price(self.cells[step], self.stride(step));
            new_cost += self.price(at, swapped(step));
            if new_cost == f64::INFINITY {
                return false;
            }
            at = at.wrapping_sub(swapped(step));
        }
        if new_cost > old_cost * self.slack {
            return false;
        }
        steps.for_each(|step| self.cells[step + 1] = self.cells[step].wrapping_sub(swapped(step)));
        true
    }
}
