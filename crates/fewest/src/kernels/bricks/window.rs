//! A brick as it is swept: turned to suit the front, in the cache.

use crate::base::costs::{Stored, lesser, with_costs};
use crate::base::memory::{self, Allocated, prefetch};
use crate::base::shape::Shape;
use crate::base::vectors::vectorized;
use crate::space::terrain::Terrain;

pub(super) const SIDE: usize = VECTORS * LANES;
/// A row's cells are dealt out to its vectors in turn, so that most of their neighbours need no shuffle.
pub(super) const VECTORS: usize = 4;
pub(super) const LANES: usize = 4;
/// The rows of a plane, with one that stays unreached on either side.
pub(super) const PLANE: usize = SIDE + 2;
/// More than there are, so that an index is kept in bounds by a mask.
const ROWS: usize = (PLANE * PLANE).next_power_of_two();
const CELLS: usize = ROWS * SIDE;

/// For each plane, a set of its rows.
pub(super) type RowSets = [u16; SIDE];

/// Where a row of a plane lies.
#[inline(always)]
pub(super) fn row_at(plane: usize, row: usize) -> usize {
    (plane % SIDE + 1) * PLANE + row % SIDE + 1
}

#[repr(align(64))]
pub(super) struct Window {
    pub distances: [[f64; SIDE]; ROWS],
    pub costs: [[f64; SIDE]; ROWS],
    /// Whether any of its cells on the map is a wall.
    pub has_walls: bool,
}

/// How a brick lies in a window.
pub(super) struct Frame {
    first: [usize; 3],
    /// The number of the brick's cells on the map, along each of the map's axes.
    sides: [usize; 3],
    strides: [usize; 2],
    /// For each of the window's axes, that of the map, and whether it runs against it.
    pub axes: [(usize, bool); 3],
    /// For each of the map's axes, what each place along it adds to a cell's index in the window.
    offsets: [[u16; SIDE]; 3],
}

impl Frame {
    pub fn new(shape: Shape, first: [usize; 3], slope: [f32; 3]) -> Self {
        let mut order = [0, 1, 2];
        order.sort_unstable_by_key(|&axis| std::cmp::Reverse(slope[axis].abs().to_bits()));
        let axes = order.map(|axis| (axis, slope[axis] < 0.0));
        let mut offsets = [[0; SIDE]; 3];
        for (own, (axis, is_reversed)) in axes.into_iter().enumerate() {
            for (place, offset) in offsets[axis].iter_mut().enumerate() {
                let place = if is_reversed { SIDE - 1 - place } else { place };
                *offset = [(place + 1) * PLANE * SIDE, (place + 1) * SIDE, place % VECTORS * LANES + place / VECTORS]
                    [own] as u16;
            }
        }
        let sides = [0, 1, 2].map(|axis| (shape.sides()[axis] - first[axis]).min(SIDE));
        Self { first, sides, strides: [shape.rows() * shape.cols(), shape.cols()], axes, offsets }
    }

    /// The places on the map along one of the window's axes, as bits.
    pub fn on_map(&self, own: usize) -> u16 {
        let (axis, is_reversed) = self.axes[own];
        let places = u16::MAX >> (SIDE - self.sides[axis]);
        if is_reversed { places.reverse_bits() } else { places }
    }

    /// Where one of the map's rows begins, among cells with such strides.
    #[inline(always)]
    fn start(&self, [plane, row]: [usize; 2], [layer, line]: [usize; 2]) -> usize {
        (self.first[0] + layer) * plane + (self.first[1] + line) * row + self.first[2]
    }

    #[inline(always)]
    fn offset(&self, [layer, line]: [usize; 2]) -> usize {
        usize::from(self.offsets[0][layer % SIDE] + self.offsets[1][line % SIDE])
    }
}

impl Window {
    /// Makes a window in a list, so that it is never on the stack.
    pub fn in_list() -> Allocated<Vec<Self>> {
        let mut list = memory::with_capacity(1)?;
        list.push(
            const {
                Self {
                    distances: [[f64::INFINITY; SIDE]; ROWS],
                    costs: [[f64::INFINITY; SIDE]; ROWS],
                    has_walls: false,
                }
            },
        );
        Ok(list)
    }

    pub fn load(&mut self, terrain: &Terrain, frame: &Frame, distances: &[f64]) {
        if frame.sides != [SIDE; 3] {
            self.distances[..PLANE * PLANE].as_flattened_mut().fill(f64::INFINITY);
            self.costs[..PLANE * PLANE].as_flattened_mut().fill(f64::INFINITY);
        }
        let layout = terrain.layout();
        scatter(frame, frame.strides, distances, &mut self.distances);
        let costs = &mut self.costs;
        self.has_walls = with_costs!(terrain.costs(), cells => scatter(frame, [layout.plane, layout.stride], &cells[layout.first..], costs));
    }

    /// Writes the cells that have improved, which lie in some rows. Returns, for each of the 3×3×3 bricks around, the
    /// least of those that it shares.
    pub fn store(&self, frame: &Frame, changed: &RowSets, distances: &mut [f64]) -> [f64; 27] {
        // The places along each of the map's axes that any changed row has.
        let planes = changed.iter().rev().fold(0, |planes, &rows| planes << 1 | u16::from(rows != 0));
        let mut places = [0; 3];
        for ((axis, is_reversed), own) in
            frame.axes.into_iter().zip([planes, changed.iter().fold(0, |all, rows| all | rows), u16::MAX])
        {
            places[axis] = if is_reversed { own.reverse_bits() } else { own };
        }
        let (cells, len) = (self.distances.as_flattened(), frame.sides[2]);
        let part = |place: usize| usize::from(place > 0) + usize::from(place == SIDE - 1);
        // By the parts of the brick: its first face, its inside and its last face along each axis.
        let mut least = [[[f64::INFINITY; SIDE]; 3]; 3];
        vectorized!(_ => for layer in (0..frame.sides[0]).filter(|layer| places[0] >> layer & 1 == 1) {
            for line in (0..frame.sides[1]).filter(|line| places[1] >> line & 1 == 1) {
                let first = frame.offset([layer, line]);
                let mut row = [0.0; SIDE];
                for (distance, offset) in row.iter_mut().zip(frame.offsets[2]) {
                    *distance = cells[(first + usize::from(offset)) % CELLS];
                }
                let targets = &mut distances[frame.start(frame.strides, [layer, line])..][..len];
                let least = &mut least[part(layer)][part(line)];
                match targets.first_chunk_mut::<SIDE>() {
                    Some(targets) => lower(targets, &row, least),
                    None => lower(targets, &row, least),
                }
            }
        });
        let mut keys = [f64::INFINITY; 27];
        for (rows, least) in least.as_flattened().iter().enumerate() {
            let [layers, lines] = [rows / 3, rows % 3];
            let of_cols = [least[0], least.iter().copied().fold(f64::INFINITY, lesser), least[SIDE - 1]];
            for (layer, line) in [(layers, lines), (1, lines), (layers, 1), (1, 1)] {
                for (key, least) in keys[9 * layer + 3 * line..].iter_mut().zip(of_cols) {
                    *key = lesser(least, *key);
                }
            }
        }
        keys
    }

    /// How distances rise along each of the map's axes, by the brick's corners, with the steepest as 1.
    pub fn slope(&self, frame: &Frame) -> [f32; 3] {
        let corner = |number: usize| {
            let offset = |axis: usize| usize::from(frame.offsets[axis][(number >> axis & 1) * (frame.sides[axis] - 1)]);
            self.distances.as_flattened()[offset(0) + offset(1) + offset(2)]
        };
        let rises = [0, 1, 2].map(|axis| {
            let rises = (0..8)
                .filter(|number| number >> axis & 1 == 0)
                .map(|number| corner(number | 1 << axis) - corner(number));
            rises.filter(|rise| rise.is_finite()).sum::<f64>() / frame.sides[axis] as f64
        });
        let steepest = rises.iter().fold(f64::MIN_POSITIVE, |steepest, rise| steepest.max(rise.abs()));
        rises.map(|rise| (rise / steepest) as f32)
    }
}

/// Copies a brick's cells to their places in a window, and tells whether any is infinite.
#[inline(never)]
fn scatter<C: Stored>(frame: &Frame, strides: [usize; 2], cells: &[C], window: &mut [[f64; SIDE]; ROWS]) -> bool {
    let window = window.as_flattened_mut();
    let (len, mut has_walls) = (frame.sides[2], false);
    for layer in 0..frame.sides[0] {
        for line in 0..frame.sides[1] {
            let row = &cells[frame.start(strides, [layer, line])..][..len];
            let ahead = row.as_ptr().addr() + strides[0] * size_of::<C>();
            (0..size_of::<C>() * SIDE + 63).step_by(64).for_each(|bytes| prefetch(ahead + bytes));
            let first = frame.offset([layer, line]);
            let mut copy = |row: &[C]| {
                has_walls |= row.iter().fold(false, |any, cell| any | cell.is_wall());
                for (cell, offset) in row.iter().zip(frame.offsets[2]) {
                    window[(first + usize::from(offset)) % CELLS] = cell.cost();
                }
            };
            match row.first_chunk::<SIDE>() {
                Some(row) => copy(row),
                None => copy(row),
            }
        }
    }
    has_walls
}

/// Writes a row, and keeps in `least` the lowest that has improved in each column.
#[inline(always)]
fn lower(targets: &mut [f64], row: &[f64; SIDE], least: &mut [f64; SIDE]) {
    for ((target, &distance), least) in targets.iter_mut().zip(row).zip(least) {
        *least = lesser(if distance < *target { distance } else { f64::INFINITY }, *least);
        *target = distance;
    }
}
