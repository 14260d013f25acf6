//! How a map is cut into tiles, and how a tile's window is filled from the map and written back.

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::{Simd, prelude::*};

use super::heuristic::Run;
use super::window::{Lines, Plane, SIDE, WIDTH, members};
use crate::base::threads::lock;
use crate::base::vectors::{Doubles, lesser};
use crate::space::layout::{At, Layout, Place};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Sweepable;

/// The side of a tile under moves to neighbours.
const USUAL_CORE: usize = SIDE - 2;

/// A tile's place among the tiles. Its *band* is its row of them.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub band: usize,
    pub across: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    pub layout: Layout,
    /// How many cells of its neighbours a window has on each side.
    pub rim: usize,
    /// The cells along a tile's side.
    pub core: usize,
    pub bands: usize,
    pub across: usize,
}

impl Tiling {
    /// The tiles of the cells, or those of their corners if travel is smooth.
    pub fn new(terrain: &Terrain, form: Sweepable) -> Self {
        let layout = if form.is_smooth() { Layout::of_corners(terrain.stacked().shape) } else { *terrain.stacked() };
        let rim = form.reach();
        let core = SIDE - 2 * rim;
        Self {
            layout,
            rim,
            core,
            bands: layout.shape.rows().div_ceil(core),
            across: layout.shape.cols().div_ceil(core),
        }
    }

    pub fn len(&self) -> usize {
        self.bands * self.across
    }

    #[inline(always)]
    pub fn number(&self, tile: Tile) -> usize {
        tile.band * self.across + tile.across
    }

    #[inline(always)]
    pub fn numbered(&self, number: usize) -> Tile {
        Tile { band: number / self.across, across: number % self.across }
    }

    pub fn tile_of(&self, at: At) -> Tile {
        let [band, across] = self.layout.place(at).map(|axis| axis as usize / self.core);
        Tile { band, across }
    }

    /// The numbers of the tiles within so many of one, along both axes.
    pub fn around(&self, tile: Tile, reach: usize) -> impl Iterator<Item = usize> {
        let near = move |middle: usize, len: usize| middle.saturating_sub(reach)..(middle + reach + 1).min(len);
        near(tile.band, self.bands)
            .flat_map(move |band| near(tile.across, self.across).map(move |across| self.number(Tile { band, across })))
    }

    /// The map's rows that a band has.
    #[inline(always)]
    pub fn rows(&self, band: usize) -> Range<usize> {
        band * self.core..((band + 1) * self.core).min(self.layout.shape.rows())
    }

    #[inline(always)]
    pub fn cols(&self, across: usize) -> Range<usize> {
        across * self.core..((across + 1) * self.core).min(self.layout.shape.cols())
    }

    /// The cells of a band in a row-major slice.
    pub fn band_len(&self) -> usize {
        self.core * self.layout.shape.cols()
    }

    /// Where a tile's window lies on the map.
    #[inline(always)]
    pub fn frame(&self, tile: Tile) -> Frame {
        let shape = self.layout.shape;
        let span = |tile: usize, len: usize| {
            let origin = (tile * self.core) as isize - self.rim as isize;
            Span { origin, on_map: origin.max(0) as usize..((origin + SIDE as isize) as usize).min(len) }
        };
        Frame { rows: span(tile.band, shape.rows()), cols: span(tile.across, shape.cols()) }
    }

    /// Where one of a window's lines lies on the map.
    #[inline(always)]
    pub fn run(&self, frame: &Frame, lines: Lines, line: usize) -> Run {
        let [down, right] = lines.orient([line as isize, 0]);
        let (row, col) = (frame.rows.origin + down, frame.cols.origin + right);
        let first_at = self.layout.first.wrapping_add_signed(row * self.layout.stride as isize + col) as At;
        let (axis, pitch) = if lines == Lines::Rows { (2, 1) } else { (1, self.layout.stride as At) };
        Run { first: [0, row as i64, col as i64], first_at, axis, pitch }
    }

    /// The sorted items that lie in a tile, each with its line and lane in the window.
    pub fn within<'a, T>(
        &self,
        tile: Tile,
        items: &'a [T],
        at: impl Fn(&T) -> At + Copy,
    ) -> impl Iterator<Item = (&'a T, [usize; 2])> {
        let Self { layout, rim, .. } = *self;
        let cols = self.cols(tile.across);
        self.rows(tile.band).zip(rim..).flat_map(move |(row, line)| {
            let first = (layout.first + row * layout.stride + cols.start) as At;
            let end = first + cols.len() as At;
            let onward = items[items.partition_point(|item| at(item) < first)..].iter();
            onward
                .take_while(move |item| at(item) < end)
                .map(move |item| (item, [line, rim + (at(item) - first) as usize]))
        })
    }
}

pub(super) struct Frame {
    pub rows: Span,
    pub cols: Span,
}

/// A window along one axis of the map.
pub(super) struct Span {
    /// Where its first line or lane lies, which may be off the map.
    pub origin: isize,
    pub on_map: Range<usize>,
}

impl Span {
    /// The line or lane of a row or column.
    #[inline(always)]
    pub fn inside(&self, place: usize) -> usize {
        (place as isize - self.origin) as usize
    }

    /// The part of some rows or columns that it shows.
    #[inline(always)]
    fn shown(&self, places: Range<usize>) -> Range<usize> {
        places.start.max(self.on_map.start)..places.end.min(self.on_map.end)
    }
}

impl Frame {
    /// The line and the lane of a cell that it shows.
    pub fn inside(&self, [row, col]: Place) -> [usize; 2] {
        [self.rows.inside(row as usize), self.cols.inside(col as usize)]
    }

    /// Fills a plane from values whose rows are `stride` apart, and with infinity where it is off the map.
    #[inline(always)]
    pub fn load<S: Simd, T: Copy>(
        &self,
        simd: S,
        plane: &mut Plane,
        values: &[T],
        stride: usize,
        number: impl Fn(T) -> f64,
    ) {
        self.load_rows(
            simd,
            plane,
            values,
            stride,
            #[inline(always)]
            |targets, values| convert(targets, values, &number),
        );
    }

    #[inline(always)]
    pub fn load_doubles<S: Simd>(&self, simd: S, plane: &mut Plane, values: &[f64], stride: usize) {
        self.load_rows(
            simd,
            plane,
            values,
            stride,
            #[inline(always)]
            |targets, values| copy_doubles(simd, targets, values, |vector| vector),
        );
    }

    #[inline(always)]
    fn load_rows<S: Simd, T>(
        &self,
        simd: S,
        plane: &mut Plane,
        values: &[T],
        stride: usize,
        copy_row: impl Fn(&mut [f64], &[T]),
    ) {
        if self.rows.on_map.len() < SIDE || self.cols.on_map.len() < SIDE {
            plane.fill(simd, f64::INFINITY);
        }
        self.copy(plane, self.rows.on_map.clone(), self.cols.on_map.clone(), |row| &values[row * stride..], copy_row);
    }

    #[inline(always)]
    fn copy<'a, T: 'a>(
        &self,
        plane: &mut Plane,
        rows: Range<usize>,
        cols: Range<usize>,
        values_of: impl Fn(usize) -> &'a [T],
        copy_row: impl Fn(&mut [f64], &[T]),
    ) {
        let lane = self.cols.inside(cols.start);
        for row in rows {
            copy_row(&mut plane.line_mut(self.rows.inside(row))[lane..][..cols.len()], &values_of(row)[cols.clone()]);
        }
    }
}

/// The usual length is known to the compiler, which then needs no loop.
#[inline(always)]
fn convert<T: Copy>(targets: &mut [f64], values: &[T], number: impl Fn(T) -> f64) {
    if let (Some(targets), Some(&values)) = (targets.first_chunk_mut::<SIDE>(), values.first_chunk::<SIDE>()) {
        for lane in 0..SIDE {
            targets[lane] = number(values[lane]);
        }
    } else {
        targets.iter_mut().zip(values).for_each(|(target, &value)| *target = number(value));
    }
}

/// Copies a line of doubles, in vectors. Where those do not fit a row, the last overlaps the one before.
#[inline(always)]
pub(super) fn copy_doubles<S: Simd>(
    simd: S,
    targets: &mut [f64],
    values: &[f64],
    change: impl Fn(Doubles<S>) -> Doubles<S>,
) {
    macro_rules! exactly {
        ($len:expr) => {{
            let targets = &mut targets[..$len];
            let values = &values[..$len];
            for index in 0..$len.div_ceil(WIDTH) {
                let first = (index * WIDTH).min($len - WIDTH);
                change(Doubles::from_slice(simd, &values[first..first + WIDTH]))
                    .store_slice(&mut targets[first..first + WIDTH]);
            }
        }};
    }
    match targets.len() {
        SIDE => exactly!(SIDE),
        USUAL_CORE => exactly!(USUAL_CORE),
        1 => targets[0] = change(Doubles::splat(simd, values[0]))[0],
        _ => {
            for (index, target) in targets.iter_mut().enumerate() {
                *target = change(Doubles::splat(simd, values[index]))[0];
            }
        }
    }
}

/// The map's distances in row-major order. Those of a tile mean nothing until it has been written.
pub(super) enum DistanceBuffer<'a, 'b> {
    Own(Band<'b>),
    /// A lock is held just while a window is copied.
    Shared(&'a [Mutex<Band<'b>>]),
}

/// One band, or all.
pub(super) struct Band<'a> {
    pub distances: &'a mut [f64],
    pub is_written: &'a mut [bool],
}

impl DistanceBuffer<'_, '_> {
    #[inline(always)]
    fn with_band(&mut self, tiling: &Tiling, band: usize, work: impl FnOnce(&mut [f64], &mut [bool])) {
        let mut guard;
        let (distances, is_written) = match self {
            Self::Own(all) => {
                (&mut all.distances[band * tiling.band_len()..], &mut all.is_written[band * tiling.across..])
            }
            Self::Shared(bands) => {
                guard = lock(&bands[band]);
                let Band { distances, is_written } = &mut *guard;
                (&mut **distances, &mut **is_written)
            }
        };
        work(distances, is_written);
    }

    pub fn get(&mut self, tiling: &Tiling, at: At) -> f64 {
        let tile = tiling.tile_of(at);
        let index = tiling.layout.unpadded(at) - tile.band * tiling.band_len();
        let mut distance = f64::INFINITY;
        self.with_band(tiling, tile.band, |distances, is_written| {
            if is_written[tile.across] {
                distance = distances[index];
            }
        });
        distance
    }

    /// No distance in the plane is above `ceiling`, which thus stands for all that is out of reach.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, tiling: &Tiling, tile: Tile, plane: &mut Plane, ceiling: f64) {
        let frame = tiling.frame(tile);
        let stride = tiling.layout.shape.cols();
        let around = |middle: usize, len: usize| middle.saturating_sub(1)..(middle + 2).min(len);
        plane.fill(simd, ceiling);
        let ceiling = Doubles::splat(simd, ceiling);
        for band in around(tile.band, tiling.bands) {
            let rows = tiling.rows(band);
            self.with_band(
                tiling,
                band,
                #[inline(always)]
                |distances, is_written| {
                    for across in around(tile.across, tiling.across).filter(|&across| is_written[across]) {
                        frame.copy(
                            plane,
                            frame.rows.shown(rows.clone()),
                            frame.cols.shown(tiling.cols(across)),
                            |row| &distances[(row - rows.start) * stride..],
                            #[inline(always)]
                            |targets, values| {
                                copy_doubles(
                                    simd,
                                    targets,
                                    values,
                                    #[inline(always)]
                                    |distances| lesser(distances, ceiling),
                                )
                            },
                        );
                    }
                },
            );
        }
    }

    /// Writes those of a tile's own rows that are among some lines, or all of them the first time.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, tiling: &Tiling, tile: Tile, plane: &Plane, lines: u32, ceiling: f64) {
        let cols = tiling.cols(tile.across);
        let stride = tiling.layout.shape.cols();
        let far = Doubles::splat(simd, f64::INFINITY);
        let own_rows = (1 << tiling.rows(tile.band).len()) - 1;
        self.with_band(
            tiling,
            tile.band,
            #[inline(always)]
            |distances, is_written| {
                let was_written = std::mem::replace(&mut is_written[tile.across], true);
                for row in members(if was_written { lines >> tiling.rim & own_rows } else { own_rows }) {
                    let values = &plane.line(row + tiling.rim)[tiling.rim..][..cols.len()];
                    let targets = &mut distances[row * stride..][cols.clone()];
                    copy_doubles(
                        simd,
                        targets,
                        values,
                        #[inline(always)]
                        |distances| distances.simd_lt(ceiling).select(distances, far),
                    );
                }
            },
        );
    }
}
