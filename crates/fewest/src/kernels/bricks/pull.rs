//! Settling a window: each row pulls from the nine rows that it touches, itself included.
//!
//! Both forms of a pull round as [`Terrain::price`] does.

use fearless_simd::{Simd, f64x4, prelude::*, u64x4};

use super::window::{Frame, LANES, PLANE, RowSets, SIDE, VECTORS, Window, row_at};
use crate::base::bits::members;
use crate::base::vectors::vectorized;
use crate::space::moves::{Corners, Model};
use crate::space::terrain::{SearchDirection, Terrain};

/// A row's vectors, between the one before its first and the one after its last.
type Wide<S> = [f64x4<S>; VECTORS + 2];
type Row<S> = [f64x4<S>; VECTORS];

/// Which cells' costs a step pays.
const TARGET: u8 = 0;
const SOURCE: u8 = 1;
const BOTH: u8 = 2;

/// Returns the rows that changed.
pub(super) fn settle(window: &mut Window, terrain: &Terrain, frame: &Frame, way: SearchDirection) -> RowSets {
    // By the window's axes that a step goes along, as bits with the first axis highest; 0 if there is no such step.
    let mut lengths = [0.0; 8];
    for step in terrain.steps() {
        lengths[frame.axes.iter().fold(0, |axes, &(axis, _)| 2 * axes + usize::from(step.delta[axis] != 0))] =
            step.length;
    }
    let (moves, movement) = (terrain.steps().len(), terrain.movement());
    let corners = if window.has_walls && moves > 6 { movement.corners } else { Corners::Both };
    let free = if corners == Corners::Both { [0; PLANE * PLANE] } else { free_cells(window) };
    let steps = Steps { lengths, corners, free: &free };
    vectorized!(simd => match (movement.model, way, moves, corners) {
        (Model::Enter, SearchDirection::Outward, 6, _) => sweep(simd, window, frame, ByLength::<false>(lengths)),
        (Model::Enter, SearchDirection::Outward, 26, Corners::Both) => sweep(simd, window, frame, ByLength::<true>(lengths)),
        (Model::Enter, SearchDirection::Outward, ..) => by_step::<_, TARGET>(simd, window, frame, steps),
        (Model::Enter, SearchDirection::Inward, ..) => by_step::<_, SOURCE>(simd, window, frame, steps),
        (Model::Mean, ..) => by_step::<_, BOTH>(simd, window, frame, Steps { lengths: lengths.map(|length| length * 0.5), ..steps }),
    })
}

#[inline(always)]
fn by_step<S: Simd, const MODEL: u8>(simd: S, window: &mut Window, frame: &Frame, steps: Steps) -> RowSets {
    match steps.corners {
        Corners::Both => sweep(simd, window, frame, ByStep::<MODEL, false>(steps)),
        _ => sweep(simd, window, frame, ByStep::<MODEL, true>(steps)),
    }
}

/// For each row, a bit for each free cell along it.
fn free_cells(window: &Window) -> [u16; PLANE * PLANE] {
    let is_free = |costs: &[f64; SIDE], place: usize| costs[place % VECTORS * LANES + place / VECTORS] < f64::INFINITY;
    std::array::from_fn(|row| {
        (0..SIDE).fold(0, |free, place| free | u16::from(is_free(&window.costs[row], place)) << place)
    })
}

/// Pulls the rows beside those that changed, forward and backward in turn, until none changes.
#[inline(always)]
fn sweep<S: Simd>(simd: S, window: &mut Window, frame: &Frame, form: impl Pull) -> RowSets {
    simd.vectorize(
        #[inline(always)]
        || {
            let (planes, rows) = (frame.on_map(0), frame.on_map(1));
            let (mut waiting, mut changed) = ([u16::MAX; SIDE + 2], [0; SIDE]);
            for pass in 0.. {
                let mut has_changed = false;
                for count in 0..SIDE {
                    // Most of a front goes forward, so every other pass goes back along the rows alone.
                    let plane = if pass % 4 == 2 { SIDE - 1 - count } else { count };
                    let due = std::mem::take(&mut waiting[plane + 1]) & if planes >> plane & 1 == 1 { rows } else { 0 };
                    let in_order = |rows: u16| if pass % 2 == 1 { rows.reverse_bits() } else { rows };
                    let mut moved = 0;
                    for count in members(in_order(due)) {
                        let row = if pass % 2 == 1 { SIDE - 1 - count } else { count };
                        moved |= u16::from(relax(simd, window, row_at(plane, row), &form)) << row;
                    }
                    waiting[plane..plane + 3].iter_mut().for_each(|rows| *rows |= moved | moved << 1 | moved >> 1);
                    changed[plane] |= moved;
                    has_changed |= moved != 0;
                }
                if !has_changed {
                    break;
                }
            }
            changed
        },
    )
}

#[inline(always)]
fn relax<S: Simd>(simd: S, window: &mut Window, at: usize, form: &impl Pull) -> bool {
    let known = load(simd, &window.distances[at]);
    let least = form.pull(simd, window, at, known);
    let mut differences = u64x4::splat(simd, 0);
    for (index, lanes) in window.distances[at].as_chunks_mut().0.iter_mut().enumerate() {
        differences |= least[index].to_bits() ^ known[index].to_bits();
        least[index].store_array(lanes);
    }
    differences.simd_eq(0).any_false()
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[f64; SIDE]) -> Row<S> {
    let mut vectors = [f64x4::splat(simd, 0.0); VECTORS];
    for (vector, lanes) in vectors.iter_mut().zip(row.as_chunks().0) {
        *vector = f64x4::load_array_ref(simd, lanes);
    }
    vectors
}

#[inline(always)]
fn widen<S: Simd>([first, second, third, fourth]: Row<S>) -> Wide<S> {
    let far = f64x4::splat(first.simd, f64::INFINITY);
    [far.slide::<{ LANES - 1 }>(fourth), first, second, third, fourth, first.slide::<1>(far)]
}

#[inline(always)]
fn least_of<S: Simd>(mut a: Row<S>, b: Row<S>) -> Row<S> {
    for index in 0..VECTORS {
        a[index] = a[index].min(b[index]);
    }
    a
}

trait Pull {
    /// The new distances of a row.
    fn pull<S: Simd>(&self, simd: S, window: &Window, at: usize, known: Row<S>) -> Row<S>;
}

/// Where a step pays for the cell that it enters and needs nothing, only the nearest source at each length counts.
struct ByLength<const HAS_DIAGONALS: bool>([f64; 8]);

impl<const HAS_DIAGONALS: bool> Pull for ByLength<HAS_DIAGONALS> {
    #[inline(always)]
    fn pull<S: Simd>(&self, simd: S, window: &Window, at: usize, known: Row<S>) -> Row<S> {
        let (rows, costs) = (&window.distances, load(simd, &window.costs[at]));
        let mut least = known;
        // `axes` are those of the first two that the sources lie along.
        macro_rules! offer {
            ($axes:literal, $sources:expr) => {
                let sources = widen($sources);
                for index in 0..VECTORS {
                    if $axes != 0 {
                        least[index] = least[index].min(sources[index + 1] + costs[index] * self.0[2 * $axes]);
                    }
                    if $axes == 0 || HAS_DIAGONALS {
                        let nearer = sources[index].min(sources[index + 2]);
                        least[index] = least[index].min(nearer + costs[index] * self.0[2 * $axes + 1]);
                    }
                }
            };
        }
        offer!(0, known);
        offer!(2, least_of(load(simd, &rows[at - PLANE]), load(simd, &rows[at + PLANE])));
        if HAS_DIAGONALS {
            let before = least_of(load(simd, &rows[at - PLANE - 1]), load(simd, &rows[at - PLANE + 1]));
            offer!(3, least_of(before, least_of(load(simd, &rows[at + PLANE - 1]), load(simd, &rows[at + PLANE + 1]))));
        }
        // Last, since one of these rows has only just been written.
        offer!(1, least_of(load(simd, &rows[at - 1]), load(simd, &rows[at + 1])));
        least
    }
}

#[derive(Clone, Copy)]
struct Steps<'a> {
    lengths: [f64; 8],
    corners: Corners,
    free: &'a [u16; PLANE * PLANE],
}

impl Steps<'_> {
    /// The cells of a row that the corner rule lets a step reach, from a source so many planes and rows away: from one
    /// before it along the row, from the one beside it, and from one after it.
    #[inline(always)]
    fn open(&self, at: usize, [planes, rows]: [isize; 2]) -> [u16; 3] {
        let free = |planes: isize, rows: isize| self.free[at.wrapping_add_signed(planes * PLANE as isize + rows)];
        let either = |a: u16, b: u16| if self.corners == Corners::Never { a & b } else { a | b };
        let (own, far) = (free(0, 0), free(planes, rows));
        let (a, b) = (free(planes, 0), free(0, rows));
        let slanting = |shift: fn(u16) -> u16| match (planes != 0, rows != 0) {
            (false, false) => u16::MAX,
            (true, true) => {
                let ways = [(a, far, shift(a)), (b, far, shift(b)), (shift(own), shift(a), shift(b))];
                ways.map(|(first, then, or_then)| first & either(then, or_then)).into_iter().reduce(either).unwrap_or(0)
            }
            _ => either(far, shift(own)),
        };
        [
            slanting(|cells| cells << 1),
            if planes != 0 && rows != 0 { either(a, b) } else { u16::MAX },
            slanting(|cells| cells >> 1),
        ]
    }
}

/// Any steps, one at a time. The constants say which cells they pay for, and whether the corner rule closes any.
struct ByStep<'a, const MODEL: u8, const CLOSES: bool>(Steps<'a>);

impl<const MODEL: u8, const CLOSES: bool> Pull for ByStep<'_, MODEL, CLOSES> {
    #[inline(always)]
    fn pull<S: Simd>(&self, simd: S, window: &Window, at: usize, known: Row<S>) -> Row<S> {
        let lengths = &self.0.lengths;
        let own_costs = load(simd, &window.costs[at]);
        let bits = u64x4::from_fn(simd, |lane| 1 << (lane * VECTORS));
        let mut least = known;
        // The rows beside it come last, since one of them has only just been written.
        for &(apart @ [planes, rows], axes) in &ROWS_AROUND[if lengths[6] == 0.0 { 4 } else { 0 }..] {
            let from = at.wrapping_add_signed(planes * PLANE as isize + rows);
            let (sources, costs) = (widen(load(simd, &window.distances[from])), widen(load(simd, &window.costs[from])));
            let open = if CLOSES { self.0.open(at, apart) } else { [u16::MAX; 3] };
            // Written out, so that the vectors stay in registers.
            macro_rules! offer {
                ($shift:literal, $length:expr) => {
                    let open = u64x4::splat(simd, open[$shift].into());
                    for index in 0..VECTORS {
                        let cost = match MODEL {
                            TARGET => own_costs[index],
                            SOURCE => costs[index + $shift],
                            _ => costs[index + $shift] + own_costs[index],
                        };
                        let mut offer = sources[index + $shift] + cost * $length;
                        if CLOSES {
                            offer = (open & bits << index as u32).simd_eq(0).select(least[index], offer);
                        }
                        least[index] = least[index].min(offer);
                    }
                };
            }
            if axes != 0 {
                offer!(1, lengths[axes]);
            }
            if lengths[axes + 1] != 0.0 {
                offer!(0, lengths[axes + 1]);
                offer!(2, lengths[axes + 1]);
            }
        }
        for index in (0..VECTORS).filter(|_| MODEL == SOURCE) {
            least[index] = own_costs[index].simd_eq(f64::INFINITY).select(known[index], least[index]);
        }
        least
    }
}

/// How many planes and rows away each is, and the axes that it lies along. The first four are for diagonals alone.
const ROWS_AROUND: [([isize; 2], usize); 9] = [
    ([-1, -1], 6),
    ([-1, 1], 6),
    ([1, -1], 6),
    ([1, 1], 6),
    ([-1, 0], 4),
    ([1, 0], 4),
    ([0, 0], 0),
    ([0, 1], 2),
    ([0, -1], 2),
];
