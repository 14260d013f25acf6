//! All that a plan depends on, besides the terrain's traits.

use super::method::Method;
use crate::space::layout::At;
use crate::space::terrain::Way;
use crate::views::survey::Survey;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Want {
    /// To the nearest goal.
    Cost,
    Path,
    /// The distance of every cell.
    Field,
    /// A field of which only counts whether each distance is finite.
    Reach,
    /// The cells within the limit.
    InRange,
    /// The cost of every goal.
    EachGoal,
    /// The distance of every state on any best path.
    Ties,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IndexKind {
    Hierarchy,
    Landmarks,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub want: Want,
    pub way: Way,
    pub starts: usize,
    pub goals: usize,
    /// The first start and the first goal.
    pub first_pair: Option<[At; 2]>,
    /// Starting costs nothing, or at least an integer.
    pub has_free_starts: bool,
    pub has_whole_starts: bool,
    pub has_limit: bool,
    pub goals_cost_alike: bool,
    /// Where each goal is wanted.
    pub scatter: Option<Scatter>,
    pub index: Option<IndexKind>,
    /// The effort that a plain search may take before the hierarchy does, where that is likely to be done sooner.
    pub head_start: Option<f64>,
    /// The map has been searched before, and so may well be again.
    pub is_warm: bool,
    pub survey: Survey<'a>,
    /// If the search is over the states that rules make.
    pub states: Option<States>,
    /// The first plan ran out of memory.
    pub is_short_of_memory: bool,
    pub force: Option<Method>,
}

/// The cells in the least box around the goals, and in that around the starts too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scatter {
    pub of_goals: usize,
    pub of_all: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct States {
    pub count: u64,
    pub has_whole_moves: bool,
    pub bound: StateBound,
    /// If the walker is no more than its cell, but for those.
    pub errands: Option<Errands>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Errands {
    /// How many sets of keys and cells to collect there are, and how many cells they and their doors are in.
    pub sets: usize,
    pub cells: usize,
    pub stops_in_order: usize,
    /// No door, arrow or portal of the rules bears on the way.
    pub moves_freely: bool,
}

/// What there is to steer by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StateBound {
    None,
    /// An integer, if all moves are.
    InSteps,
    AsTheCrowFlies,
}
