//! What everything else is built on. It knows nothing of maps.

pub(crate) mod bits;
pub(crate) mod cell;
pub(crate) mod costs;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod progress;
pub(crate) mod shape;
pub(crate) mod sorting;
pub(crate) mod threads;
pub(crate) mod tolerance;
pub(crate) mod vectors;

/// Whether kernels have their further copies, for more types of cost and more forms of step.
pub(crate) const IS_SPECIALIZED: bool = cfg!(feature = "specialized");
