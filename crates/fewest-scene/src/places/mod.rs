//! From what the user typed to cells: locating, snapping, and zones.

pub(crate) mod ends;
pub(crate) mod ground;
pub(crate) mod locator;
pub(crate) mod numbering;
pub(crate) mod pairs;
pub(crate) mod shape_cells;
pub(crate) mod snapping;
pub(crate) mod zones;
