//! What everything else is built on. It knows nothing of maps.

pub(crate) mod bits;
pub(crate) mod cell;
pub(crate) mod costs;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod progress;
pub(crate) mod shape;
pub(crate) mod threads;
pub(crate) mod tolerance;
pub(crate) mod vectors;

/// Whether a short download is worth some speed and memory.
pub(crate) const IS_COMPACT: bool = cfg!(feature = "compact");
