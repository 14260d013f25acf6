//! The file system: reading a file whole, and writing one whole or not at all.

mod draft;
pub(crate) mod reading;
pub(crate) mod writing;

pub use draft::clean_up_on_signals;
