//! The same as `wide.rs` in WebAssembly's vectors of two, since its compilers run out of registers on wider ones.
//!
//! Each function is an instruction or two. The usual `min` takes eight to handle NaN and -0, and a selection three.

use std::arch::wasm32::{f64x2_eq, f64x2_lt, f64x2_pmax, f64x2_pmin, f64x2_splat, v128_and, v128_any_true, v128_or};

use fearless_simd::{Simd, prelude::*};
pub(crate) use fearless_simd::{f64x2 as Doubles, u64x2 as Words};

pub(crate) const WIDTH: usize = 2;

/// This is `b` only if that is less than `a`, so never a `b` that is NaN.
#[inline(always)]
pub(crate) fn lesser<S: Simd>(a: Doubles<S>, b: Doubles<S>) -> Doubles<S> {
    Doubles::simd_from(a.simd, f64x2_pmin(a.into(), b.into()))
}

#[inline(always)]
pub(crate) fn greater<S: Simd>(a: Doubles<S>, b: Doubles<S>) -> Doubles<S> {
    Doubles::simd_from(a.simd, f64x2_pmax(a.into(), b.into()))
}

/// A comparison that holds gives all ones, which are NaN.
#[inline(always)]
pub(crate) fn unless_infinite<S: Simd>(price: Doubles<S>, cost: Doubles<S>) -> Doubles<S> {
    Doubles::simd_from(price.simd, v128_or(price.into(), f64x2_eq(cost.into(), f64x2_splat(f64::INFINITY))))
}

#[inline(always)]
pub(crate) fn kept_where_less<S: Simd>(bits: Words<S>, a: Doubles<S>, b: Doubles<S>) -> Words<S> {
    Words::simd_from(a.simd, v128_and(bits.into(), f64x2_lt(a.into(), b.into())))
}

#[inline(always)]
pub(crate) fn has_any_bit<S: Simd>(bits: Words<S>) -> bool {
    v128_any_true(bits.into())
}
