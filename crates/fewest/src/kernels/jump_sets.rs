//! Breadth-first search on a short line of places that each jump a fixed length either way.
//!
//! A set of places is one vector, in which place `p` is bit `p / 32` of byte `p % 32`. Each round looks up both
//! landings of every place at once, in the set of those that reach the goal, and so has no branch a place.
//!
//! Profile: on 200 places a round takes about 25 cycles, and working out the landings as long as four rounds.

use fearless_simd::{Simd, prelude::*, u8x32};

use crate::base::vectors::vectorized;

/// The last bit of each byte is left for landings off the board.
pub const MOST_PLACES: usize = LANES * VECTORS;
const LANES: usize = 32;
const VECTORS: usize = 7;

/// The fewest jumps from one of so many places to another. The jumps after the last place may be anything.
pub fn fewest_short_jumps(jumps: &[u8; MOST_PLACES], places: u8, start: u8, goal: u8) -> Option<u8> {
    if start == goal { Some(0) } else { vectorized!(simd => search(simd, jumps, places, [start, goal])) }
}

/// Where each of 32 places lies in a set.
#[derive(Clone, Copy)]
struct Members<S: Simd> {
    bytes: u8x32<S>,
    bits: u8x32<S>,
}

impl<S: Simd> Members<S> {
    #[inline(always)]
    fn of(places: u8x32<S>) -> Self {
        let powers = u8x32::from_fn(places.simd, |lane| 1 << (lane % 8));
        Self { bytes: places & 31, bits: powers.swizzle_dyn_within_blocks(places >> 5) }
    }

    /// Not 0 for those that are in a set.
    #[inline(always)]
    fn look_up(self, set: u8x32<S>) -> u8x32<S> {
        set.swizzle_dyn(self.bytes) & self.bits
    }
}

#[inline(always)]
fn search<S: Simd>(simd: S, jumps: &[u8; MOST_PLACES], count: u8, [start, goal]: [u8; 2]) -> Option<u8> {
    let (none, off_board) = (u8x32::splat(simd, 0), u8x32::splat(simd, u8::MAX));
    let lanes = u8x32::from_fn(simd, |lane| lane as u8);
    let mut landings = [[Members { bytes: none, bits: none }; 2]; VECTORS];
    for (index, landings) in landings.iter_mut().enumerate() {
        let places = lanes + (index * LANES) as u8;
        let jumps = places.simd_lt(count).select(u8x32::from_slice(simd, &jumps[index * LANES..][..LANES]), off_board);
        let down = jumps.simd_le(places).select(places - jumps, off_board);
        *landings = [Members::of(places.saturating_add(jumps)), Members::of(down)];
    }
    let start = lanes.simd_eq(start % 32).select(u8x32::splat(simd, 1 << (start / 32)), none);
    let mut reaching = lanes.simd_eq(goal % 32).select(u8x32::splat(simd, 1 << (goal / 32)), none);
    let mut rounds = 0;
    loop {
        let mut more = reaching;
        for (index, [up, down]) in landings.iter().enumerate() {
            let found = up.look_up(reaching) | down.look_up(reaching);
            more |= found.simd_eq(0).select(none, u8x32::splat(simd, 1 << index));
        }
        rounds += 1;
        let arrived = (more & start).simd_eq(0).to_bitmask() as u32;
        let unchanged = more.simd_eq(reaching).to_bitmask() as u32;
        if (arrived != u32::MAX) | (unchanged == u32::MAX) {
            return (arrived != u32::MAX).then_some(rounds);
        }
        reaching = more;
    }
}
