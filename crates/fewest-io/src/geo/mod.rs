//! Where maps lie in the world: transforms, reference systems and units.

pub(crate) mod alignment;
mod arcinfo;
mod distortion;
pub(crate) mod georeference;
mod globe;
pub(crate) mod keys;
mod keys_as_wkt;
pub(crate) mod projection;
pub(crate) mod system;
pub(crate) mod units;
mod wkt;
