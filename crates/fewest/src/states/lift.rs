//! A lift as a graph. Its states are the floors, from 0.

use crate::base::costs::Spread;
use crate::kernels::graph::{Graph, State};
use crate::kernels::jump_bfs::landings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LiftCosts {
    pub press: f64,
    /// What each floor travelled adds to a press.
    pub floor: f64,
}

impl LiftCosts {
    pub const PRESSES: Self = Self { press: 1.0, floor: 0.0 };

    fn of(self, jump: u32) -> f64 {
        self.press + self.floor * f64::from(jump)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LiftGraph<'a> {
    pub jumps: &'a [u32],
    pub fares: LiftCosts,
    pub goal: Option<u32>,
}

impl Graph for LiftGraph<'_> {
    fn state_count(&self) -> u64 {
        self.jumps.len() as u64
    }

    fn most_moves(&self) -> usize {
        2
    }

    fn move_costs(&self) -> Spread {
        let some_jump = self.jumps[self.jumps.len() / 2].min(self.jumps.len() as u32);
        Spread { low: self.fares.of(1), high: self.fares.of(some_jump) }
    }

    fn greatest_move_cost(&self) -> f64 {
        self.fares.of(self.jumps.len() as u32)
    }

    #[inline(always)]
    fn is_goal(&self, state: State) -> bool {
        self.goal == Some(state as u32)
    }

    #[inline(always)]
    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        let cost = self.fares.of(self.jumps[state as usize]);
        for next in landings(self.jumps, state as u32).into_iter().filter(|&next| next < self.jumps.len()) {
            report(next as State, cost);
        }
    }
}
