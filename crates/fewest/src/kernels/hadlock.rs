//! Hadlock's algorithm: depth first toward the goal, with a step away from it only when no other is left.
//!
//! With 4 moves of one cost, a path's length is the Manhattan distance plus two for each step away. Exact
//! because all the cells that `k` such steps reach are found before any that takes more. It needs no set-up.
//! Time follows the cells touched; memory is a byte a cell, and 4 for each one touched.
//! Hadlock, "A shortest path algorithm for grid graphs", 1977.

use bytemuck::Zeroable;

use super::Ends;
use crate::base::costs::{Stored, with_costs};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::space::heading::Heading;
use crate::space::layout::{At, Layout, Place, shifted};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::OneCost;

/// How a cell was entered: one more than the number of the heading.
#[derive(Clone, Copy, PartialEq, Zeroable)]
struct Mark(u8);

impl Mark {
    const UNTOUCHED: Self = Self(0);
    /// One past the headings, where it counts as vertical.
    const START: Self = Self(5);

    #[inline(always)]
    fn entered(heading: Heading) -> Self {
        Self(heading.straight_index() as u8 + 1)
    }

    #[inline(always)]
    fn is_vertical(self) -> bool {
        self.0 % 2 == 1
    }

    fn step(self) -> Option<usize> {
        (self != Self::START).then(|| usize::from(self.0 - 1))
    }
}

/// A cell to go on from, and the rows and columns from it to the goal.
#[derive(Clone, Copy)]
struct Open {
    at: At,
    rows: i32,
    cols: i32,
}

impl Open {
    fn steps_to_goal(&self) -> u64 {
        u64::from(self.rows.unsigned_abs()) + u64::from(self.cols.unsigned_abs())
    }
}

#[derive(Default)]
pub(crate) struct Hadlock {
    marks: Vec<Mark>,
    touched: Vec<At>,
    stack: Vec<Open>,
}

impl Hadlock {
    /// The cost from the first start to the first goal.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        cost: OneCost,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        let layout = terrain.stacked();
        self.touched.drain(..).for_each(|at| self.marks[at as usize] = Mark::UNTOUCHED);
        self.stack.clear();
        memory::ensure_zeros(&mut self.marks, layout.len)?;
        let Self { marks, touched, stack } = self;
        let goal = layout.place(ends.goals[0]);
        let offsets = Heading::STRAIGHT.map(|heading| terrain.steps()[heading.index()].offset);
        let steps = with_costs!(terrain.costs(), costs => {
            let search = Search { layout, costs, offsets, goal, marks, touched, stack };
            search.run(ends.starts[0].at, ends.limit.in_units(cost.unit()), progress)?
        });
        Ok(steps.map(|steps| steps as f64 * cost.unit()))
    }

    /// Fills `trail` with the cells from the goal that was just found back to the start.
    pub fn trace(&self, terrain: &Terrain, goal: At, trail: &mut Vec<At>) -> Allocated<()> {
        let before = |&at: &At| self.marks[at as usize].step().map(|step| shifted(at, -terrain.steps()[step].offset));
        trail.clear();
        std::iter::successors(Some(goal), before).try_for_each(|at| memory::push(trail, at))
    }
}

struct Search<'a, C> {
    layout: &'a Layout,
    costs: &'a [C],
    offsets: [isize; 4],
    goal: Place,
    marks: &'a mut [Mark],
    touched: &'a mut Vec<At>,
    stack: &'a mut Vec<Open>,
}

impl<C: Stored> Search<'_, C> {
    fn run(mut self, start: At, most_steps: u64, progress: &mut Progress) -> Result<Option<u64>> {
        let start = self.open(start);
        self.enter(start, Mark::START)?;
        let mut stepped_away_from = 0;
        for steps in (start.steps_to_goal()..=most_steps).step_by(2) {
            while let Some(open) = self.stack.pop() {
                if open.rows == 0 && open.cols == 0 {
                    return Ok(Some(steps));
                }
                progress.tick(1)?;
                self.step_toward_goal(open)?;
            }
            let level = stepped_away_from..self.touched.len();
            stepped_away_from = level.end;
            for index in level {
                self.step_away(self.touched[index])?;
            }
            let Some(nearest) = (0..self.stack.len()).min_by_key(|&index| self.stack[index].steps_to_goal()) else {
                break;
            };
            let top = self.stack.len() - 1;
            self.stack.swap(nearest, top);
        }
        Ok(None)
    }

    #[inline(always)]
    fn step_toward_goal(&mut self, Open { at, rows, cols }: Open) -> Allocated<()> {
        // The longer gap is closed first, so that there is a choice of steps for as long as can be,
        // but the heading is kept until the other gap is a third longer.
        let [down, across] = if self.marks[at as usize].is_vertical() { [4, 3] } else { [3, 4] };
        let goes_vertically = down * i64::from(rows.abs()) > across * i64::from(cols.abs());
        let vertical = (Heading::vertical(rows.into()), rows, Open { at, rows: rows - rows.signum(), cols });
        let horizontal = (Heading::horizontal(cols.into()), cols, Open { at, rows, cols: cols - cols.signum() });
        let last_is_first_out = if goes_vertically { [horizontal, vertical] } else { [vertical, horizontal] };
        for (heading, gap, after) in last_is_first_out {
            let next = shifted(at, self.offsets[heading.straight_index()]);
            if (gap != 0) & self.is_new(next) {
                self.enter(Open { at: next, ..after }, Mark::entered(heading))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn step_away(&mut self, at: At) -> Allocated<()> {
        for heading in Heading::STRAIGHT {
            let next = shifted(at, self.offsets[heading.straight_index()]);
            if self.is_new(next) {
                self.enter(self.open(next), Mark::entered(heading))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_new(&self, at: At) -> bool {
        (self.marks[at as usize] == Mark::UNTOUCHED) & !self.costs[at as usize].is_wall()
    }

    #[inline(always)]
    fn open(&self, at: At) -> Open {
        let [row, col] = self.layout.place(at);
        Open { at, rows: (self.goal[0] - row) as i32, cols: (self.goal[1] - col) as i32 }
    }

    #[inline(always)]
    fn enter(&mut self, open: Open, mark: Mark) -> Allocated<()> {
        memory::push(self.touched, open.at)?;
        self.marks[open.at as usize] = mark;
        memory::push(self.stack, open)
    }
}
