//! All that a plan depends on, besides the terrain's properties.

use super::method::Method;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;
use crate::views::survey::Survey;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    /// The cost to the nearest goal.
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
    pub output: Output,
    pub way: SearchDirection,
    pub starts: usize,
    pub goals: usize,
    /// The first start and the first goal.
    pub first_pair: Option<[At; 2]>,
    /// Starting costs nothing, or at least an integer.
    pub has_free_starts: bool,
    pub has_integer_starts: bool,
    pub has_limit: bool,
    pub goals_cost_alike: bool,
    /// Where each goal is wanted.
    pub scatter: Option<Scatter>,
    pub index: Option<IndexKind>,
    /// The landmarks' distances are rounded by far more than a cheap step costs, which makes A* reopen cells.
    pub has_blunt_landmarks: bool,
    /// The effort that a plain search may take before the hierarchy does, where that is likely to be done sooner.
    pub head_start: Option<f64>,
    /// The map has been searched before, and so may well be again.
    pub is_warm: bool,
    pub survey: Survey<'a>,
    /// The states, if the search is over the states that rules make.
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
    pub has_integer_moves: bool,
    pub bound: StateHeuristic,
    /// The rules give it a heading, and only add to the cost of the map's own steps.
    pub turns_on_the_map: bool,
    /// Set if stops and pickups are the only rules.
    pub pickups: Option<Stops>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stops {
    /// How many sets of keys and cells to collect there are, and how many cells they and their doors are in.
    pub sets: usize,
    pub cells: usize,
    pub stops_in_order: usize,
    /// No door bears on the way.
    pub moves_freely: bool,
}

/// The kind of heuristic that a search over states has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StateHeuristic {
    None,
    /// An integer, if all moves are.
    InSteps,
    Euclidean,
}
