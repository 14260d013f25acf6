//! The choice of vector instructions, made once at run time.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, f64x8, prelude::*};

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

/// Of numbers that are neither NaN nor -0. WebAssembly's usual `min` and `max` take eight instructions to heed those.
macro_rules! extreme {
    ($name:ident, $usual:ident, $plain:ident) => {
        #[inline(always)]
        pub(crate) fn $name<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            {
                use std::arch::wasm32::{self, v128};
                let [of_a, of_b]: [[v128; 4]; 2] = bytemuck::cast([*a.as_array(), *b.as_array()]);
                let pair = |index: usize| wasm32::$plain(of_a[index], of_b[index]);
                f64x8::from_slice(a.simd, bytemuck::cast_slice(&[pair(0), pair(1), pair(2), pair(3)]))
            }
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            a.$usual(b)
        }
    };
}
extreme!(lesser, min, f64x2_pmin);
extreme!(greater, max, f64x2_pmax);
