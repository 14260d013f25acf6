//! What [`Map::prepare`](crate::Map::prepare) builds, and its file.

pub(crate) mod file;
pub(crate) mod head_starts;
pub(crate) mod hierarchy;
pub(crate) mod landmarks;

use crate::space::layout::At;
use crate::space::terrain::Terrain;
use hierarchy::Hierarchy;
use landmarks::Landmarks;

pub(crate) enum Index {
    Hierarchy(Box<Hierarchy>),
    Landmarks(Landmarks),
}

impl Index {
    /// Takes in that a cell is about to get a cost, and tells whether it is still true after that.
    #[inline]
    pub fn survives(&mut self, terrain: &Terrain, at: At, cost: f64) -> bool {
        match self {
            Self::Hierarchy(_) => false,
            Self::Landmarks(landmarks) => landmarks.survive(terrain, at, cost),
        }
    }
}
