//! Many agents at once, without collisions: multi-agent pathfinding.
//!
//! In each tick an agent moves or waits. No two share a cell, swap cells, or cross on diagonals. One step for all of
//! them is found by [`pibt`], which serves three ends: a whole plan ([`lacam`], then [`lns`]), work that never ends
//! ([`lifelong`]), and a crowd on a flow field ([`crowd`]).

pub(crate) mod crowd;
pub(crate) mod distances;
pub(crate) mod lacam;
pub(crate) mod lifelong;
pub(crate) mod lns;
pub(crate) mod pibt;
pub(crate) mod roadmap;
mod space_time;
mod timetable;
mod to_goals;
mod wave;

/// An agent's number, from 0.
pub(crate) type Agent = u32;
/// A cell, as a [roadmap](roadmap::Roadmap) or the padded layout numbers it.
pub(crate) type Node = u32;
/// The node that stands for no cell. Both numberings begin with a border.
const NOWHERE: Node = 0;
