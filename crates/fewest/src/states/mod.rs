//! Rules and lifts, as graphs of numbered states.

pub(crate) mod cell_field;
pub(crate) mod count;
pub(crate) mod features;
pub(crate) mod lift;
pub(crate) mod places;
mod poses;
pub(crate) mod replay;
pub(crate) mod rules;
mod size;
pub(crate) mod state_graph;
pub(crate) mod state_space;
pub(crate) mod ties;
