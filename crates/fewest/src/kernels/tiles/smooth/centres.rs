//! The distances of cells' centres, read from those of their corners.

use std::hint::select_unpredictable as select;

use fearless_simd::{Simd, prelude::*};

use super::super::prefetcher::{Placing, Prefetcher};
use super::super::prices::WindowTerrain;
use super::super::tiling::{DistanceBuffer, Tile, Tiling};
use super::super::window::{Lines, Plane, SIDE, Shift, VECTORS, bits_where_less, gathered, vector};
use super::LEAST_RADIUS;
use crate::base::costs::lesser;
use crate::base::memory::{self, Allocated};
use crate::base::vectors::{self, Words, vectorized};
use crate::kernels::Seed;
use crate::space::layout::Place;
use crate::space::terrain::{SearchDirection, Terrain};

/// The lanes of a window that are its tile's own.
const CORE: u32 = u32::MAX >> 2 << 1;

/// One cell's distance, given that of the corner at any place.
pub(super) fn of_cell(terrain: &Terrain, [row, col]: Place, corner: impl Fn(Place) -> f64) -> f64 {
    let [_, tall, wide] = terrain.spacing_at(row as f64);
    let (cost, size) = (terrain.cost_on_map([row, col]), Size::new(tall, wide));
    Entry::new(|down, right| corner([row + down as i64, col + right as i64]), cost, size).centre(cost, size)
}

#[derive(Clone, Copy)]
struct Size {
    tall: f64,
    wide: f64,
    diagonal: f64,
}

impl Size {
    #[inline(always)]
    fn new(tall: f64, wide: f64) -> Self {
        Self { tall, wide, diagonal: (tall * tall + wide * wide).sqrt() }
    }
}

/// The ways into a cell: from its nearest corner, and through the side that the front comes from.
///
/// Neither method has a branch, so that a loop over cells vectorizes.
struct Entry {
    from_corner: f64,
    /// The distance of the side's middle, how it falls along the side, and its second difference there.
    middle: f64,
    fall: f64,
    bend: f64,
    /// The cell's size across that side.
    depth: f64,
}

impl Entry {
    /// `corner` takes rows and columns from the cell's first corner.
    #[inline(always)]
    fn new(corner: impl Fn(isize, isize) -> f64, cost: f64, Size { tall, wide, diagonal }: Size) -> Self {
        let [first, across, down, last] = [corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)];
        let from_corner = lesser(lesser(first, across), lesser(down, last)) + cost * (diagonal / 2.0);
        let (is_top, is_left) = (first + across < down + last, first + down < across + last);
        let in_row = |along| select(is_top, corner(0, along), corner(1, along));
        let in_column = |along| select(is_left, corner(along, 0), corner(along, 1));
        // If a side's ends differ by more, the ray to the centre misses it.
        let may_enter = |[near, far]: [f64; 2], size: f64| (near - far).abs() < cost * (size * size / diagonal);
        let (row, column) = ([in_row(0), in_row(1)], [in_column(0), in_column(1)]);
        let row_is_lower = row[0] + row[1] + cost * tall <= column[0] + column[1] + cost * wide;
        let is_by_row = may_enter(row, wide) & (row_is_lower | !may_enter(column, tall));
        let on_side = |along| select(is_by_row, in_row(along), in_column(along));
        let [before, first, second, after] = [on_side(-1), on_side(0), on_side(1), on_side(2)];
        let rise = second - first;
        let bends = [before - first + rise, after - second - rise];
        Self {
            from_corner,
            middle: (first + second) * 0.5,
            fall: rise * select(is_by_row, 1.0 / wide, 1.0 / tall),
            // A kink at one end is no curve.
            bend: lesser((bends[0] + bends[1]) * 0.5, lesser(bends[0], bends[1]) * 2.0),
            depth: select(is_by_row, tall, wide),
        }
    }

    #[inline(always)]
    fn centre(self, cost: f64, Size { tall, wide, diagonal }: Size) -> f64 {
        let Self { from_corner, middle, fall, bend, depth } = self;
        let square = cost * cost - fall * fall;
        let lean = fall * select(depth == tall, tall / wide, wide / tall);
        let room = square - lean * lean;
        // A curved front sags between the side's ends, but by no more than a front from a point does.
        let of_point = square * select(depth == tall, wide * wide, tall * tall);
        let sag = room * lesser(bend * middle, of_point) / (square * middle * 8.0);
        let sag = select((bend > 0.0) & (middle > cost * (diagonal * LEAST_RADIUS)), sag, 0.0);
        let from_side = middle + square.sqrt() * depth * 0.5 - sag;
        select((room > 0.0) & (from_side < from_corner), from_side, from_corner)
    }
}

/// What is the same for every tile that is read.
pub(super) struct Centres<'a> {
    pub terrain: &'a Terrain,
    pub tiling: Tiling,
    pub of_corners: Tiling,
    pub corners: &'a [f64],
    pub seeds: &'a [Seed],
    /// The least distance that is out of reach.
    pub ceiling: f64,
}

struct Reader {
    window_terrain: WindowTerrain,
    corners: Plane,
    centres: Plane,
}

impl Centres<'_> {
    /// Reads some tiles, in order. Returns those in which a step from a neighbour may lower a cell.
    pub fn read(&self, tiles: &mut dyn Iterator<Item = usize>, buffer: &mut DistanceBuffer) -> Allocated<Vec<usize>> {
        const EMPTY: Reader =
            Reader { window_terrain: WindowTerrain::EMPTY, corners: Plane::INFINITE, centres: Plane::INFINITE };
        let mut reader = memory::with_capacity(1)?;
        reader.push(EMPTY);
        let mut unsettled = Vec::new();
        for number in tiles {
            if vectorized!(simd => self.read_tile(simd, &mut reader[0], self.tiling.numbered(number), buffer)) {
                memory::push(&mut unsettled, number)?;
            }
        }
        Ok(unsettled)
    }

    #[inline(always)]
    fn read_tile<S: Simd>(&self, simd: S, reader: &mut Reader, tile: Tile, buffer: &mut DistanceBuffer) -> bool {
        let Self { terrain, ref tiling, ref of_corners, ceiling, .. } = *self;
        let Reader { window_terrain, corners, centres } = reader;
        let frame = tiling.frame(tile);
        let stride = of_corners.layout.stride;
        window_terrain.load(simd, terrain, &frame, SearchDirection::Outward);
        of_corners.frame(tile).load_doubles(simd, corners, self.corners, stride);
        buffer.load(simd, tiling, tile, centres, ceiling);
        let costs = window_terrain.costs.of(Lines::Rows);
        let placings = [Placing::of_costs(terrain), Placing::of(self.corners, stride)];
        let mut prefetcher = Prefetcher::of(tiling, Tile { across: (tile.across + 1) % tiling.across, ..tile });
        for (row, line) in tiling.rows(tile.band).zip(1..) {
            prefetcher.fetch_some(&placings, 2);
            let [_, tall, wide] = terrain.spacing_at(row as f64);
            let (size, costs) = (Size::new(tall, wide), costs.line(line));
            // The last of the tile's cells lacks a corner that lies beyond the window.
            let mut beyond = [0, 1].map(|lines| *corners.beside(line, Shift { lines, lanes: 2 }));
            beyond.iter_mut().for_each(|corners| corners[SIDE - 2] = f64::INFINITY);
            // In two passes, since one would be too long for the processor to overlap its rounds.
            let [mut from_corner, mut middle, mut fall, mut bend, mut depth, mut read] = [[0.0; SIDE]; 6];
            for lane in 0..SIDE {
                let corner = |lines: isize, lanes: isize| match lanes {
                    2 => beyond[lines as usize][lane],
                    _ => corners.beside(line, Shift { lines, lanes })[lane],
                };
                Entry {
                    from_corner: from_corner[lane],
                    middle: middle[lane],
                    fall: fall[lane],
                    bend: bend[lane],
                    depth: depth[lane],
                } = Entry::new(corner, costs[lane], size);
            }
            for lane in 0..SIDE {
                let entry = Entry {
                    from_corner: from_corner[lane],
                    middle: middle[lane],
                    fall: fall[lane],
                    bend: bend[lane],
                    depth: depth[lane],
                };
                read[lane] = lesser(entry.centre(costs[lane], size), ceiling);
            }
            centres.line_mut(line)[1..SIDE - 1].copy_from_slice(&read[1..SIDE - 1]);
        }
        for (seed, [line, lane]) in tiling.within(tile, self.seeds, |seed| seed.at) {
            centres.line_mut(line)[lane] = centres.line(line)[lane].min(seed.cost);
        }
        buffer.store(simd, tiling, tile, centres, u32::MAX, ceiling);
        self.has_cheaper_step(simd, tile, costs, centres)
    }

    /// Looks at each two of the four cells that end in one of the tile's, which have all been read by now.
    #[inline(always)]
    fn has_cheaper_step<S: Simd>(&self, simd: S, tile: Tile, costs: &Plane, centres: &Plane) -> bool {
        let Self { terrain, tiling, .. } = *self;
        let mut found = Words::splat(simd, 0);
        for (row, line) in tiling.rows(tile.band).zip(1..) {
            // The steps begin with those up and right, and the first diagonal is the fifth.
            let first = tiling.layout.at((row, 0).into());
            let [up, aside, diagonal] = [0, 1, 4].map(|step| terrain.length(first, &terrain.steps()[step]) * 0.5);
            for index in 0..VECTORS {
                for (ends, half_length) in [
                    ([[0, 0], [-1, 0]], up),
                    ([[0, 0], [0, -1]], aside),
                    ([[0, 0], [-1, -1]], diagonal),
                    ([[0, -1], [-1, 0]], diagonal),
                ] {
                    let [a, b] = ends.map(|[lines, lanes]| Shift { lines, lanes });
                    let costs = vector(simd, costs.beside(line, a), index) + vector(simd, costs.beside(line, b), index);
                    let [a, b] =
                        [vector(simd, centres.beside(line, a), index), vector(simd, centres.beside(line, b), index)];
                    found |=
                        bits_where_less(vectors::lesser(a, b) + costs * half_length, vectors::greater(a, b), index);
                }
            }
        }
        let is_at_side =
            [tile.band, tile.across].contains(&0) || tile.band + 1 == tiling.bands || tile.across + 1 == tiling.across;
        gathered(found) & CORE != 0 || (is_at_side && terrain.surface().is_wrapped())
    }
}
