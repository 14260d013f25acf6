//! What is searched: cells, their costs, and the steps between them.

pub(crate) mod body;
pub(crate) mod bound;
pub(crate) mod compass;
pub(crate) mod crow;
pub(crate) mod direction;
pub(crate) mod edges;
pub(crate) mod globe;
pub(crate) mod grid;
pub(crate) mod ground;
pub(crate) mod heading;
pub(crate) mod layout;
pub(crate) mod line_of_sight;
pub(crate) mod moves;
pub(crate) mod paving;
pub(crate) mod slopes;
pub(crate) mod snap;
pub(crate) mod stagger;
pub(crate) mod steps;
pub(crate) mod terrain;
pub(crate) mod turns;
pub(crate) mod wrap;
