//! Where maps lie in the world: transforms, reference systems, units, and how one grid lies on another.

pub(crate) mod alignment;
mod arcinfo;
mod distortion;
pub(crate) mod georeference;
mod globe;
pub(crate) mod keys;
mod keys_as_wkt;
#[cfg_attr(not(feature = "projections"), path = "without_proj.rs")]
mod proj;
pub(crate) mod projection;
pub(crate) mod system;
pub(crate) mod units;
pub(crate) mod warp;
mod wkt;
