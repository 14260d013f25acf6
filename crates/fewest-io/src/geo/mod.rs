//! Where maps lie in the world: transforms, reference systems and units.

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
mod wkt;
