//! What is searched: cells, their costs, and the steps between them.

pub(crate) mod base_costs;
pub(crate) mod cell_shape;
pub(crate) mod compass;
pub(crate) mod direction;
pub(crate) mod distance_transform;
pub(crate) mod distortion;
pub(crate) mod edges;
pub(crate) mod footprint;
pub(crate) mod globe;
pub(crate) mod grid;
pub(crate) mod heading;
pub(crate) mod heuristic;
pub(crate) mod layout;
pub(crate) mod line_of_sight;
pub(crate) mod moves;
pub(crate) mod slopes;
pub(crate) mod snap;
pub(crate) mod stagger;
pub(crate) mod steps;
pub(crate) mod terrain;
pub(crate) mod travel_mode;
pub(crate) mod turns;
pub(crate) mod vicinity;
pub(crate) mod wrap;
