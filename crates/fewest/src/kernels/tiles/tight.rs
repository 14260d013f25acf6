//! Which steps lie on best paths, for all the cells of a finished field at once.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::prices::{Ground, Link, Tariff};
use super::tiling::{Tile, Tiling};
use super::window::{Lines, Plane, SIDE, VECTORS, WIDTH, vector};
use crate::base::memory::{self, Allocated};
use crate::base::threads::try_each;
use crate::base::vectors::vectorized;
use crate::space::terrain::traits::Sweepable;
use crate::space::terrain::{Terrain, Way};

/// The steps that account for a cell's whole distance, as bits by their numbers.
#[derive(Clone, Copy)]
pub(crate) struct TightSteps(u32);

impl TightSteps {
    /// Those from cells at the same distance are not listed.
    const HAS_LEVEL: u32 = 1 << 16;

    /// Those whose other end is nearer.
    #[inline(always)]
    pub fn descending(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub fn has_level(self) -> bool {
        self.0 & Self::HAS_LEVEL != 0
    }
}

/// How a field is read by tiles.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub form: Sweepable,
    pub threads: usize,
}

struct Reader {
    ground: Ground,
    distances: Plane,
}

/// A number for each cell, which `read` makes of its row-major index and its tight steps.
pub(crate) fn read_tight_steps(
    terrain: &Terrain,
    reading: Reading,
    way: Way,
    distances: &[f64],
    read: impl Fn(usize, TightSteps) -> i32 + Sync,
) -> Allocated<Vec<i32>> {
    let tiling = Tiling::new(*terrain.layout(), reading.form);
    let stride = terrain.shape().cols();
    let links: Vec<Link> =
        terrain.steps().iter().enumerate().map(|(number, step)| Link::new(number, step, Lines::Rows, way)).collect();
    let tariff = Tariff::new(terrain, way);
    let begin = || {
        let mut reader = memory::with_capacity(1)?;
        reader.push(const { Reader { ground: Ground::EMPTY, distances: Plane::INFINITE } });
        reader[0].ground.fit(terrain).map(|()| reader)
    };
    let mut numbers = memory::zeros(distances.len())?;
    try_each(reading.threads, numbers.chunks_mut(tiling.band_len()).enumerate(), begin, |reader, (band, numbers)| {
        let reader = &mut reader[0];
        vectorized!(simd => for across in 0..tiling.across {
            let frame = tiling.frame(Tile { band, across });
            reader.ground.load(terrain, &frame);
            frame.load(&mut reader.distances, distances, stride, |distance| distance);
            let cols = tiling.cols(across);
            for (row, numbers) in tiling.rows(band).zip(numbers.chunks_mut(stride)) {
                let tight = reader.line(simd, &links, tariff, frame.rows.inside(row));
                let indexes = row * stride + cols.start..;
                for ((number, &bits), index) in numbers[cols.clone()].iter_mut().zip(&tight[tiling.rim..]).zip(indexes) {
                    *number = read(index, TightSteps(bits as u32));
                }
            }
        });
        Ok(())
    })?;
    Ok(numbers)
}

impl Reader {
    /// The bits are as wide as the distances, so that both fill a vector alike.
    #[inline(always)]
    fn line<S: Simd>(&mut self, simd: S, links: &[Link], tariff: Tariff, line: usize) -> [u64; SIDE] {
        let none = u64x8::splat(simd, 0);
        let level = u64x8::splat(simd, TightSteps::HAS_LEVEL.into());
        let here = self.distances.line(line);
        let mut tight = [none; VECTORS];
        for (number, link) in links.iter().enumerate() {
            let prices = tariff.price_line(simd, &mut self.ground, &self.distances, link, line);
            let there = self.distances.beside(line, link.source);
            for index in 0..VECTORS {
                let (here, there) = (vector(simd, here, index), vector(simd, there, index));
                let bit = there.simd_lt(here).select(u64x8::splat(simd, 1 << number), level);
                tight[index] |= (there + prices[index]).simd_eq(here).select(bit, none);
            }
        }
        let mut each = [0; SIDE];
        for (index, lanes) in each.chunks_mut(WIDTH).enumerate() {
            vector(simd, here, index).simd_lt(f64::INFINITY).select(tight[index], none).store_slice(lanes);
        }
        each
    }
}
