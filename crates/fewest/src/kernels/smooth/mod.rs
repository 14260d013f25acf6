//! Travel in any direction, over cells of any cost. This alone is approximate.
//!
//! The tile kernel solves the Eikonal equation, from its [`seeds`]. A path
//! follows that field down ([`descent`]), and is then pulled taut and bent ([`polish`]) under the true cost of its
//! [`lines`]. So its cost is exactly that of a way that can be walked, and no more than that of the best 8 moves.

pub(crate) mod descent;
mod draft;
pub(crate) mod lines;
pub(crate) mod polish;
pub(crate) mod seeds;
