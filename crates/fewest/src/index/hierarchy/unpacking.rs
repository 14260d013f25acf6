//! How each link of a hierarchy is turned into cells.
//!
//! Profile: finding the halves of a shortcut, and the way along a link between subgoals, took as long as the climbs.
//! So both are worked out beforehand, and a short link, shortcut or not, holds its very steps.

use super::{NO_MIDDLE, Parts, UpwardArc};
use crate::base::memory::{self, Allocated};
use crate::kernels::jump_points::Floor;
use crate::space::layout::At;
use crate::views::jump_tables::Along;

const BITS_A_STEP: u32 = 3;
const MOST_STEPS: u32 = u64::BITS / BITS_A_STEP;

/// The way from the node that has the link to the other.
#[derive(Clone, Copy)]
enum Route {
    /// The first step is in the lowest bits.
    Steps { codes: u64, count: u32 },
    /// The canonical way over open ground between two cells.
    Open { ends: [At; 2], along: Along },
    /// The links from the node that it passes over to its two ends.
    Halves([u32; 2]),
}

/// A link, and whether it is followed from the node that has it.
pub(super) type Leg = (u32, bool);

pub(super) struct Unpacking {
    routes: Vec<Route>,
    /// The offset of each step, by a step's code. The code of its reverse is 7 less that.
    offsets: [At; 8],
}

impl Unpacking {
    /// The links have been measured, so each shortcut has its halves, and they come before it.
    pub fn new(parts: &Parts, floor: Floor) -> Allocated<Self> {
        let offsets = [0, 1, 2, 3, 5, 6, 7, 8].map(|near| floor.layout.offset([0, near / 3 - 1, near % 3 - 1]) as At);
        let mut routes: Vec<Route> = memory::with_capacity(parts.links.len())?;
        let mut cells = Vec::new();
        for node in 0..parts.cells.len() as u32 {
            for &UpwardArc { to, middle, .. } in parts.up(node as usize) {
                if middle != NO_MIDDLE {
                    let halves = [node, to].map(|end| parts.link(middle, end).expect("it has been measured") as u32);
                    routes.push(joined(halves.map(|half| routes[half as usize])).unwrap_or(Route::Halves(halves)));
                    continue;
                }
                let ends @ [from, to] = [node, to].map(|node| parts.cells[node as usize]);
                let along = if floor.is_clear(from, to) { Along::Forward } else { Along::Backward };
                cells.clear();
                cells.push(from);
                floor.extend(&mut cells, to, along)?;
                let code = |pair: &[At]| offsets.iter().position(|&offset| pair[0].wrapping_add(offset) == pair[1]);
                let count = cells.len() as u32 - 1;
                let codes = || {
                    cells.windows(2).rev().try_fold(0, |codes, pair| Some(codes << BITS_A_STEP | code(pair)? as u64))
                };
                let codes = (count <= MOST_STEPS).then(codes).flatten();
                routes.push(codes.map_or(Route::Open { ends, along }, |codes| Route::Steps { codes, count }));
            }
        }
        Ok(Self { routes, offsets })
    }

    /// Extends a trail along a link. `pending` is empty.
    #[inline]
    pub fn extend(&self, floor: Floor, leg: Leg, pending: &mut Vec<Leg>, trail: &mut Vec<At>) -> Allocated<()> {
        let mut next = Some(leg);
        while let Some((link, is_forward)) = next {
            match self.routes[link as usize] {
                Route::Halves(halves) => {
                    memory::push(pending, (halves[usize::from(is_forward)], true))?;
                    next = Some((halves[usize::from(!is_forward)], false));
                    continue;
                }
                Route::Open { ends, along } => {
                    let along = if (along == Along::Forward) == is_forward { Along::Forward } else { Along::Backward };
                    floor.extend(trail, ends[usize::from(is_forward)], along)?;
                }
                Route::Steps { codes, count } => {
                    let codes = std::hint::select_unpredictable(is_forward, codes, reversed(codes, count));
                    // All the steps that there is room for, since a loop of any length would be mispredicted.
                    let mut at = trail[trail.len() - 1];
                    let cells: [At; MOST_STEPS as usize] = std::array::from_fn(|step| {
                        at = at.wrapping_add(self.offsets[(codes >> (BITS_A_STEP * step as u32) & 7) as usize]);
                        at
                    });
                    memory::reserve(trail, cells.len())?;
                    trail.extend_from_slice(&cells);
                    trail.truncate(trail.len() - (MOST_STEPS - count) as usize);
                }
            }
            next = pending.pop();
        }
        Ok(())
    }
}

/// The steps of the way back. There is at least one.
#[inline]
fn reversed(codes: u64, count: u32) -> u64 {
    const LOWEST_OF_EACH: u64 = 0o111_111_111_111_111_111_111;
    let mirrored = (!codes).reverse_bits() >> (u64::BITS - BITS_A_STEP * count);
    mirrored & LOWEST_OF_EACH << 1 | (mirrored & LOWEST_OF_EACH) << 2 | mirrored >> 2 & LOWEST_OF_EACH
}

/// Back along one link and then along another, if those steps fit.
fn joined(halves: [Route; 2]) -> Option<Route> {
    let [Route::Steps { codes: back, count: first }, Route::Steps { codes: on, count: second }] = halves else {
        return None;
    };
    let count = first + second;
    (count <= MOST_STEPS).then(|| Route::Steps { codes: reversed(back, first) | on << (BITS_A_STEP * first), count })
}
