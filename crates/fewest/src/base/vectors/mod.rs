//! The choice of vector instructions, made once at run time, and the vectors that tiles are swept in.

#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "narrow.rs")]
#[cfg_attr(not(all(target_arch = "wasm32", target_feature = "simd128")), path = "wide.rs")]
mod lanes;

use std::sync::LazyLock;

use fearless_simd::Level;
pub(crate) use lanes::{Doubles, WIDTH, Words, greater, has_any_bit, kept_where_less, lesser, unless_infinite};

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
