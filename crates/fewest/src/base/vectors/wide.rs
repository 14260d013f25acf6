//! Vectors of eight. The processor's own may be narrower.

use fearless_simd::{Simd, prelude::*};
pub(crate) use fearless_simd::{f64x8 as Doubles, u64x8 as Words};

pub(crate) const WIDTH: usize = 8;

/// The lesser in each lane. Like [`greater`], it is for numbers that are neither NaN nor -0.
#[inline(always)]
pub(crate) fn lesser<S: Simd>(a: Doubles<S>, b: Doubles<S>) -> Doubles<S> {
    a.min(b)
}

#[inline(always)]
pub(crate) fn greater<S: Simd>(a: Doubles<S>, b: Doubles<S>) -> Doubles<S> {
    a.max(b)
}

/// A price; but where a cost is infinite, one whose sums [`lesser`] never takes as its second number.
#[inline(always)]
pub(crate) fn unless_infinite<S: Simd>(price: Doubles<S>, cost: Doubles<S>) -> Doubles<S> {
    let infinity = Doubles::splat(price.simd, f64::INFINITY);
    cost.simd_eq(infinity).select(infinity, price)
}

/// Some bits in the lanes where `a` is less than `b`, and 0 in the others.
#[inline(always)]
pub(crate) fn kept_where_less<S: Simd>(bits: Words<S>, a: Doubles<S>, b: Doubles<S>) -> Words<S> {
    a.simd_lt(b).select(bits, Words::splat(a.simd, 0))
}

#[inline(always)]
pub(crate) fn has_any_bit<S: Simd>(bits: Words<S>) -> bool {
    bits.simd_eq(0).any_false()
}
