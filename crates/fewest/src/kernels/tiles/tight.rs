//! Which steps lie on best paths, for all the cells of a finished field at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Simd, prelude::*};

use super::prefetcher::{Placing, Prefetcher};
use super::prices::{StepCosts, SweepStep, WindowTerrain};
use super::tiling::{Tile, Tiling};
use super::window::{Lines, Plane, SIDE, VECTORS, WIDTH, vectors};
use crate::base::memory::{self, Allocated};
use crate::base::threads::try_each;
use crate::base::vectors::{Words, vectorized};
use crate::space::terrain::properties::Sweepable;
use crate::space::terrain::{SearchDirection, Terrain};

/// Beside the bits of the steps that descend: that a step from a cell at the same distance is tight.
const HAS_LEVEL: u64 = 1 << 16;

pub(crate) struct Readout {
    pub numbers: Vec<i32>,
    /// Whether some tight step adds nothing to the distance.
    pub has_level_steps: bool,
}

/// How a field is read by tiles.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub form: Sweepable,
    pub threads: usize,
}

struct Reader {
    window_terrain: WindowTerrain,
    distances: Plane,
}

/// A number for each cell, which `read` makes of its row-major index and its *tight* steps: those from nearer cells
/// that account for its whole distance, as bits by their numbers.
pub(crate) fn read_tight_steps(
    terrain: &Terrain,
    reading: Reading,
    way: SearchDirection,
    distances: &[f64],
    read: impl Fn(usize, u16) -> i32 + Sync,
) -> Allocated<Readout> {
    let tiling = Tiling::new(terrain, reading.form);
    let stride = terrain.shape().cols();
    let links: Vec<SweepStep> =
        terrain.steps().iter().map(|step| SweepStep::new(terrain, step, Lines::Rows, way)).collect();
    let step_costs = StepCosts::new(terrain, way);
    let placings = [Placing::of_costs(terrain), Placing::of(distances, stride)];
    let begin = || {
        let mut reader = memory::with_capacity(1)?;
        reader.push(const { Reader { window_terrain: WindowTerrain::EMPTY, distances: Plane::INFINITE } });
        reader[0].window_terrain.fit(terrain).map(|()| reader)
    };
    let mut numbers = memory::zeros(distances.len())?;
    let has_level_steps = AtomicBool::new(false);
    try_each(reading.threads, numbers.chunks_mut(tiling.band_len()).enumerate(), begin, |reader, (band, numbers)| {
        let reader = &mut reader[0];
        let mut all_bits = 0;
        vectorized!(simd => for across in 0..tiling.across {
            let frame = tiling.frame(Tile { band, across });
            reader.window_terrain.load(simd, terrain, &frame, way);
            frame.load_doubles(simd, &mut reader.distances, distances, stride);
            let cols = tiling.cols(across);
            let mut prefetcher = Prefetcher::of(&tiling, Tile { band, across: (across + 1) % tiling.across });
            for (row, numbers) in tiling.rows(band).zip(numbers.chunks_mut(stride)) {
                prefetcher.fetch_some(&placings, 2);
                let tight = reader.line(simd, &links, step_costs, frame.rows.inside(row));
                let first = row * stride + cols.start;
                let tight = &tight[tiling.rim..][..cols.len()];
                for (lane, (number, &bits)) in numbers[cols.clone()].iter_mut().zip(tight).enumerate() {
                    *number = read(first + lane, bits as u16);
                    all_bits |= bits;
                }
            }
        });
        has_level_steps.fetch_or(all_bits & HAS_LEVEL != 0, Relaxed);
        Ok(())
    })?;
    Ok(Readout { numbers, has_level_steps: has_level_steps.into_inner() })
}

impl Reader {
    /// The bits are as wide as the distances, so that both fill a vector alike.
    #[inline(always)]
    fn line<S: Simd>(&mut self, simd: S, links: &[SweepStep], step_costs: StepCosts, line: usize) -> [u64; SIDE] {
        let Self { window_terrain, distances } = self;
        let here = vectors(simd, distances.line(line));
        let none = Words::splat(simd, 0);
        let level = Words::splat(simd, HAS_LEVEL);
        let mut tight = [none; VECTORS];
        // Level ground has a loop of its own, which then stays in registers.
        macro_rules! test_each {
            (|$link:ident| $prices:expr) => {
                for (number, $link) in links.iter().enumerate() {
                    let prices = $prices;
                    let there = vectors(simd, distances.beside(line, $link.source));
                    for index in 0..VECTORS {
                        let bit = there[index].simd_lt(here[index]).select(Words::splat(simd, 1 << number), level);
                        tight[index] |= (there[index] + prices[index]).simd_eq(here[index]).select(bit, none);
                    }
                }
            };
        }
        if step_costs.slopes.is_some() {
            test_each!(|link| step_costs.price_line(simd, window_terrain, distances, link, line));
        } else {
            test_each!(|link| step_costs.price_level_line(simd, window_terrain, link, line));
        }
        let mut each = [0; SIDE];
        for (index, lanes) in each.chunks_mut(WIDTH).enumerate() {
            here[index].simd_lt(f64::INFINITY).select(tight[index], none).store_slice(lanes);
        }
        each
    }
}
