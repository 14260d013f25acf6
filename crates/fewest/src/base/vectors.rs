//! The choice of vector instructions, made once at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The best that this processor has, or what every processor of its kind has if `FEWEST_PORTABLE` is set.
pub static LEVEL: LazyLock<Level> =
    LazyLock::new(|| if std::env::var_os("FEWEST_PORTABLE").is_some() { Level::baseline() } else { Level::new() });

/// Compiles `$body` for each instruction set and runs the chosen one. What it calls must be `#[inline(always)]`.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(*$crate::base::vectors::LEVEL, $simd => $body)
    };
}
pub(crate) use vectorized;
