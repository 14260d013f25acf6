//! Takes needless turns out of a trail.
//!
//! A heuristic search leaves most of the equal paths unexplored, so its distances alone cannot keep the heading.
//! Where straight runs go A, B, A, this tries to swap B with one of the As.

use std::ops::Range;

use crate::space::cell_shape::CellShape;
use crate::space::layout::At;
use crate::space::terrain::{EdgeHandling, Hop, SearchDirection, Terrain};

/// A long staircase would take quadratic time, so the cells looked at are limited: to this, and more for each cell.
const BASE_BUDGET: usize = 1 << 20;
const BUDGET_A_CELL: usize = 16;

pub(crate) fn straighten(terrain: &Terrain, edge_handling: EdgeHandling, cells: &mut [At]) {
    let mut budget = BASE_BUDGET.saturating_add(cells.len().saturating_mul(BUDGET_A_CELL));
    let len = cells.len();
    let has_boxes = terrain.surface().cell_shape == CellShape::Boxes;
    let mut trail = Trail { terrain, edge_handling, has_boxes, cells, slack: terrain.properties().sums().step_slack() };
    for end in 3..len {
        let run_goes_on = end + 1 < len && trail.course(end) == trail.course(end - 1);
        if run_goes_on {
            continue;
        }
        let third = trail.run_before(end);
        let second = trail.run_before(third.start);
        let first = trail.run_before(second.start);
        let Some(left) = budget.checked_sub(end - first.start) else { return };
        budget = left;
        let turns_and_turns_back = !first.is_empty() && trail.course(first.start) == trail.course(third.start);
        if turns_and_turns_back && !trail.swap(&second, &third) {
            trail.swap(&first, &second);
        }
    }
}

/// A path's cells, from the goal back. Step `i` leads from cell `i + 1` into cell `i`.
struct Trail<'a> {
    terrain: &'a Terrain,
    edge_handling: EdgeHandling,
    has_boxes: bool,
    cells: &'a mut [At],
    slack: f64,
}

impl Trail<'_> {
    /// A step's course, as [`Terrain::course`] has it.
    #[inline]
    fn course(&self, step: usize) -> isize {
        let [into, from] = [self.cells[step], self.cells[step + 1]];
        let known = if self.has_boxes { None } else { self.terrain.step_between(from, into) };
        known.map_or(2 * (into.wrapping_sub(from) as i32 as isize), |step| {
            self.terrain.course(into, step, SearchDirection::Inward)
        })
    }

    /// The equal steps just before one.
    fn run_before(&self, end: usize) -> Range<usize> {
        let start = (0..end).rev().take_while(|&step| self.course(step) == self.course(end - 1)).last();
        start.unwrap_or(end)..end
    }

    /// The step into a cell that keeps to a course, if it can be taken.
    fn back(&self, into: At, course: isize) -> Option<Hop> {
        let step = self.terrain.step_along(course, into, SearchDirection::Inward)?;
        Some(self.terrain.hop_with(self.edge_handling, into, step, SearchDirection::Inward))
            .filter(|hop| hop.cost.is_finite())
    }

    /// Swaps two runs that meet, unless that costs more, and tells whether it did.
    fn swap(&mut self, first: &Range<usize>, second: &Range<usize>) -> bool {
        let courses = [self.course(second.start), self.course(first.start)];
        let swapped = |step: usize| courses[usize::from(step >= first.start + second.len())];
        let steps = first.start..second.end;

        let mut at = self.cells[first.start];
        let (mut old_cost, mut new_cost) = (0.0, 0.0);
        for step in steps.clone() {
            let may_be_link = self.edge_handling == EdgeHandling::Edges
                && !self.terrain.all_links(self.cells[step], SearchDirection::Inward).is_empty();
            let old = self.back(self.cells[step], self.course(step)).filter(|_| !may_be_link);
            let Some((old, new)) = old.zip(self.back(at, swapped(step))) else { return false };
            old_cost += old.cost;
            new_cost += new.cost;
            at = new.at;
        }
        if new_cost > old_cost * self.slack || at != self.cells[second.end] {
            return false;
        }
        for step in steps {
            self.cells[step + 1] = self.back(self.cells[step], swapped(step)).expect("it was just walked").at;
        }
        true
    }
}
