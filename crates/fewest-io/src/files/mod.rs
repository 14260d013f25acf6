//! The file system: reading a file whole, and writing one whole or not at all.

mod draft;
pub(crate) mod reading;
pub(crate) mod writing;

pub use draft::clean_up_on_signals;

/// Where this is a constant `false`, the linker drops the readers.
pub(crate) const HAS_READERS: bool = !cfg!(feature = "arrays-only");

/// Stands before each way into the readers. A function would hide from the compiler that nothing after it runs.
macro_rules! need_readers {
    () => {
        if !$crate::files::HAS_READERS {
            $crate::error::refuse!("only a map that was read from a file can use other files");
        }
    };
}
pub(crate) use need_readers;
