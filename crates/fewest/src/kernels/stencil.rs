//! Relaxes the steps to the 3×3 or 3×3×3 cells around many cells, a row of three at a time.
//!
//! One loop compares whole rows in vectors and stores no distance, so its cache misses overlap. It lists the few
//! steps that may improve a cell, and a second loop takes those one by one. Both round as [`Terrain::price`] does.

use fearless_simd::{Simd, f64x4, prelude::*};

use crate::base::costs::Stored;
use crate::base::memory::{self, Allocated};
use crate::base::vectors::vectorized;
use crate::queues::buckets::Entry;
use crate::space::layout::{At, shifted};
use crate::space::moves::{Corners, Model};
use crate::space::steps::{Delta, Needs};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Neighbourly;

/// The most entries that can be relaxed at once.
pub(super) const PIECE: usize = 256;
/// Lanes for nine rows, rounded up so that an index needs no check.
const LANES: usize = 64;

/// A step that may improve a cell: the entry that it leaves in the high byte, and its lane in the low one.
#[derive(Clone, Copy, Default)]
struct Candidate(u16);

impl Candidate {
    #[inline(always)]
    fn new(entry: usize, lane: u32) -> Self {
        Self((entry << 8) as u16 | lane as u16)
    }

    #[inline(always)]
    fn entry(self) -> usize {
        usize::from(self.0 >> 8)
    }

    #[inline(always)]
    fn lane(self) -> usize {
        usize::from(self.0) % LANES
    }
}

/// Lists that are written past their ends.
#[derive(Default)]
pub(super) struct Room {
    pub improved: Vec<Entry>,
    candidates: Vec<Candidate>,
}

impl Room {
    pub fn fit(&mut self, steps: usize) -> Allocated<()> {
        memory::make_room(&mut self.improved, PIECE * steps + 1)?;
        memory::make_room(&mut self.candidates, PIECE * steps + 4)
    }
}

/// Lane `4 × row + i` is the step to cell `i` of a row. Each row's fourth lane is unused.
pub(super) struct Stencil {
    offsets: [isize; LANES],
    /// Halved for a mean. NaN where there is no step, so that every comparison fails.
    lengths: [f64; LANES],
    /// The lanes of the cells that a step passes.
    beside: [u64; LANES],
    steps: [usize; LANES],
    /// Whether any step needs the cells beside it.
    heeds_walls: bool,
}

/// The cells that are being relaxed from.
struct Piece<'a, C> {
    terrain: &'a Terrain,
    costs: &'a [C],
    entries: &'a [Entry],
    /// For each entry, the lanes that are walls.
    walls: [u64; PIECE],
}

impl Stencil {
    pub fn new(terrain: &Terrain, _: Neighbourly) -> Self {
        let is_flat = terrain.stacked().shape.layers().is_none();
        let middle_row = if is_flat { 1 } else { 4 };
        let lane = |[layers, rows, cols]: Delta| (4 * (middle_row + 3 * layers + rows) + 1 + cols) as usize;
        let mut this = Self {
            offsets: [0; LANES],
            lengths: [f64::NAN; LANES],
            beside: [0; LANES],
            steps: [0; LANES],
            heeds_walls: terrain.steps().iter().any(|step| !matches!(step.needs, Needs::Nothing)),
        };
        for row in 0..=2 * middle_row {
            let layers = if is_flat { 0 } else { row / 3 - 1 };
            this.offsets[4 * row as usize] = terrain.layout().offset([layers, row % 3 - 1, -1]);
        }
        for (index, step) in terrain.steps().iter().enumerate() {
            let own = lane(step.delta);
            this.offsets[own] = step.offset;
            this.lengths[own] = if terrain.movement().model == Model::Mean { step.length * 0.5 } else { step.length };
            this.steps[own] = index;
            // The step along only some of its axes, which are the bits of `axes`.
            let part = |axes: i32| std::array::from_fn(|axis| step.delta[axis] * (axes >> axis & 1));
            this.beside[own] = (0b001..0b111).fold(0, |lanes, axes| lanes | 1 << lane(part(axes)));
        }
        this
    }

    /// Returns how many entries it wrote to the room's `improved`.
    #[inline(always)]
    pub fn relax<C: Stored>(
        &self,
        terrain: &Terrain,
        costs: &[C],
        entries: &[Entry],
        distances: &mut [f64],
        room: &mut Room,
    ) -> usize {
        macro_rules! relax {
            (rows: $rows:literal, mean: $mean:literal) => {
                vectorized!(simd => {
                    let mut piece = Piece { terrain, costs, entries, walls: [0; PIECE] };
                    let distances = &mut distances[..costs.len()];
                    let len = self.find_candidates::<_, _, $rows, $mean>(simd, &mut piece, distances, &mut room.candidates);
                    self.take::<_, $mean>(&piece, &room.candidates[..len], distances, &mut room.improved)
                })
            };
        }
        match (terrain.stacked().shape.layers(), terrain.movement().model) {
            (None, Model::Enter) => relax!(rows: 3, mean: false),
            (None, Model::Mean) => relax!(rows: 3, mean: true),
            (Some(_), Model::Enter) => relax!(rows: 9, mean: false),
            (Some(_), Model::Mean) => relax!(rows: 9, mean: true),
        }
    }

    #[inline(always)]
    fn find_candidates<S: Simd, C: Stored, const ROWS: usize, const MEAN: bool>(
        &self,
        simd: S,
        piece: &mut Piece<C>,
        distances: &[f64],
        candidates: &mut [Candidate],
    ) -> usize {
        let costs = piece.costs;
        let mut len = 0;
        for (index, (entry, walls)) in piece.entries.iter().zip(&mut piece.walls).enumerate() {
            let here = costs[entry.item as usize].cost();
            let mut better = 0;
            for row in 0..ROWS {
                let start = shifted(entry.item, self.offsets[4 * row]) as usize;
                let cells = &costs[start..start + 4];
                let around =
                    f64x4::load_array(simd, [cells[0].cost(), cells[1].cost(), cells[2].cost(), cells[3].cost()]);
                let friction = if MEAN { around + here } else { around };
                let through = f64x4::from_slice(simd, &self.lengths[4 * row..4 * row + 4]) * friction + entry.key();
                let known = f64x4::from_slice(simd, &distances[start..start + 4]);
                better |= through.simd_lt(known).to_bitmask() << (4 * row);
                if self.heeds_walls {
                    *walls |= around.simd_eq(f64::INFINITY).to_bitmask() << (4 * row);
                }
            }
            // Four at a time whether they are there or not, since their number cannot be predicted.
            loop {
                let count = better.count_ones().min(4) as usize;
                for candidate in &mut candidates[len..len + 4] {
                    *candidate = Candidate::new(index, better.trailing_zeros());
                    better &= better.wrapping_sub(1);
                }
                len += count;
                if better == 0 {
                    break;
                }
            }
        }
        len
    }

    #[inline(always)]
    fn take<C: Stored, const MEAN: bool>(
        &self,
        piece: &Piece<C>,
        candidates: &[Candidate],
        distances: &mut [f64],
        improved: &mut [Entry],
    ) -> usize {
        let Piece { terrain, costs, entries, .. } = *piece;
        let cost = |at: At| costs[at as usize].cost();
        let may_squeeze = terrain.movement().corners == Corners::One;
        let mut len = 0;
        for &candidate in candidates {
            let from = entries[candidate.entry()];
            let lane = candidate.lane();
            let next = shifted(from.item, self.offsets[lane]);
            let friction = if MEAN { cost(from.item) + cost(next) } else { cost(next) };
            let mut through = (from.key() + self.lengths[lane] * friction).to_bits();
            if self.heeds_walls {
                let is_tight = piece.walls[candidate.entry()] & self.beside[lane] != 0;
                let squeezes =
                    may_squeeze && is_tight && terrain.allows(from.item, &terrain.steps()[self.steps[lane]], cost);
                // All ones if the step is closed, which is above every distance.
                through |= u64::from(is_tight & !squeezes).wrapping_neg();
            }
            let known = distances[next as usize].to_bits();
            distances[next as usize] = f64::from_bits(known.min(through));
            improved[len] = Entry { bits: through, item: next, tag: 0 };
            len += usize::from(through < known);
        }
        len
    }
}
