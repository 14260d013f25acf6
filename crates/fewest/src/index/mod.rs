//! What [`Map::prepare`](crate::Map::prepare) builds, and its file.

pub(crate) mod file;
pub(crate) mod head_starts;
pub(crate) mod hierarchy;
pub(crate) mod landmarks;

use hierarchy::Hierarchy;
use landmarks::Landmarks;

pub(crate) enum Index {
    Hierarchy(Box<Hierarchy>),
    Landmarks(Landmarks),
}
