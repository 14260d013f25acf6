//! Kernels over any graph of numbered states, such as a map under rules, or a lift.

pub(crate) mod astar;
pub(crate) mod dial;

use crate::base::costs::Spread;
use crate::base::error::Error;

pub(crate) type State = u64;

/// A state to start in, and the cost of starting there.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub state: State,
    pub cost: f64,
}

pub(crate) trait Graph {
    /// Every state is below this.
    fn state_count(&self) -> u64;

    /// No state has more moves.
    fn most_moves(&self) -> usize;

    fn move_costs(&self) -> Spread;

    /// Hardly any move costs more. Only speed depends on it.
    fn greatest_move_cost(&self) -> f64;

    fn is_goal(&self, state: State) -> bool;

    /// Reports each move out of a state: where to, and its cost, which is infinite if it may not be taken.
    fn moves(&self, state: State, report: impl FnMut(State, f64));

    /// A lower bound on the cost from a state to a goal. No move lowers it by more than the move costs.
    fn remaining(&self, _: State) -> f64 {
        0.0
    }

    /// Whether a state at some distance is on no best way onward, given the distances of the others so far.
    fn is_outdone(&self, _: State, _distance: f64, _distance_of: impl Fn(State) -> f64) -> bool {
        false
    }

    /// The families of states, if states come in families whose members can stand in for each other.
    fn families(&self) -> Option<Families> {
        None
    }

    /// What to tell the user when a search has reached more states than it may.
    fn too_many_states(&self, most: u64) -> Error {
        Error::TooManyStates(format!("the search reached the limit of {most:e} states"))
    }
}

/// State `s` is of family `s / size`. Any member can make any move of another, for at most `handicap` more.
#[derive(Clone, Copy)]
pub(crate) struct Families {
    pub size: u32,
    pub handicap: f64,
}

/// After a search that reached this many states, its memory is given back. To take it again costs little beside
/// another such search.
const WORTH_KEEPING: usize = 1 << 22;
