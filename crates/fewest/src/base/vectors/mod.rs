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
///
/// x86-64 gets three copies: AVX-512, AVX2 and SSE2. A fourth, for SSE4.2, would serve only processors from before
/// 2013, and take a quarter of the time of a build.
macro_rules! vectorized {
    (@with $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
    ($simd:pat => $body:expr) => {{
        let level = *$crate::base::vectors::LEVEL;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(avx512), ..) => $crate::base::vectors::vectorized!(@with avx512, $simd => $body),
            (_, Some(avx2), _) => $crate::base::vectors::vectorized!(@with avx2, $simd => $body),
            (.., sse2) => $crate::base::vectors::vectorized!(@with sse2.expect("x86-64 has SSE2"), $simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}
pub(crate) use vectorized;

/// Whether bytes can be looked up in a vector by one instruction. Of the levels that are compiled, SSE2 alone lacks it.
#[inline]
pub fn has_byte_shuffles() -> bool {
    #[cfg(target_arch = "x86_64")]
    return LEVEL.as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    return !LEVEL.is_fallback();
}
