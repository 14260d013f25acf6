//! A tile with a rim of its neighbours' cells, small enough for the first-level cache, in both orientations.

use fearless_simd::{Simd, f64x2, prelude::*};

pub(super) use crate::base::bits::members;
pub(super) use crate::base::vectors::WIDTH;
use crate::base::vectors::{Doubles, Words, greater, kept_where_less};

/// The cells along a window's side. A set of its lines, or of a line's lanes, is the bits of a `u32`.
pub(super) const SIDE: usize = 32;
/// A line is this many vectors.
pub(super) const VECTORS: usize = SIDE / WIDTH;
/// Spare lines before and after a plane, so that a cell's neighbours can be read without a test.
const MARGIN: usize = 3 * SIDE;
const LEN: usize = SIDE * SIDE + 2 * MARGIN;

/// A number for each cell of a window, line by line.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Plane([f64; LEN]);

impl Plane {
    pub const INFINITE: Self = Self([f64::INFINITY; LEN]);

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[f64; SIDE] {
        self.beside(line, Shift::NONE)
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [f64; SIDE] {
        self.0[MARGIN + line % SIDE * SIDE..].first_chunk_mut().expect("within the plane")
    }

    /// For each cell of a line, the number of the cell that is a shift away. Past the window's edge it is some other.
    #[inline(always)]
    pub fn beside(&self, line: usize, shift: Shift) -> &[f64; SIDE] {
        let start = (MARGIN + line % SIDE * SIDE).wrapping_add_signed(shift.lines * SIDE as isize + shift.lanes);
        self.0[start..].first_chunk().expect("within the margin")
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, value: f64) {
        let value = Doubles::splat(simd, value);
        for line in 0..SIDE {
            for lanes in self.line_mut(line).chunks_exact_mut(WIDTH) {
                value.store_slice(lanes);
            }
        }
    }

    #[inline(always)]
    pub fn holds_infinity<S: Simd>(&self, simd: S) -> bool {
        let mut greatest = Doubles::splat(simd, 0.0);
        for line in 0..SIDE {
            let mut of_line = vector(simd, self.line(line), 0);
            for index in 1..VECTORS {
                of_line = greater(of_line, vector(simd, self.line(line), index));
            }
            greatest = greater(greatest, of_line);
        }
        greatest.as_array().contains(&f64::INFINITY)
    }

    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, line: usize, lane: usize) -> f64x2<S> {
        f64x2::from_slice(simd, &self.line(line)[lane..lane + 2])
    }

    /// Copies the cells in some lines and lanes of another plane to their places in the other orientation.
    #[inline(always)]
    pub fn transpose_from<S: Simd>(&mut self, simd: S, other: &Self, Patch { lines, lanes }: Patch) {
        let blocks_in = |set: u32| (0..SIDE).step_by(4).filter(move |first| set >> first & 0b1111 != 0);
        for line in blocks_in(lines) {
            for lane in blocks_in(lanes) {
                // By pairs, since shuffles across the halves of a register are slow.
                for lane in [lane, lane + 2] {
                    let (ab_first, ab_second) =
                        other.pair(simd, line, lane).interleave(other.pair(simd, line + 1, lane));
                    let (cd_first, cd_second) =
                        other.pair(simd, line + 2, lane).interleave(other.pair(simd, line + 3, lane));
                    ab_first.combine(cd_first).store_slice(&mut self.line_mut(lane)[line..line + 4]);
                    ab_second.combine(cd_second).store_slice(&mut self.line_mut(lane + 1)[line..line + 4]);
                }
            }
        }
    }
}

/// One of a line's vectors.
#[inline(always)]
pub(super) fn vector<S: Simd>(simd: S, line: &[f64; SIDE], index: usize) -> Doubles<S> {
    Doubles::from_slice(simd, &line[index * WIDTH..(index + 1) * WIDTH])
}

pub(super) type Line<S> = [Doubles<S>; VECTORS];

#[inline(always)]
pub(super) fn vectors<S: Simd>(simd: S, line: &[f64; SIDE]) -> Line<S> {
    let mut vectors = [Doubles::splat(simd, 0.0); VECTORS];
    for (index, slot) in vectors.iter_mut().enumerate() {
        *slot = vector(simd, line, index);
    }
    vectors
}

/// The bits of a vector's lanes in a set of a line's, for those in which `a` is less than `b`.
#[inline(always)]
pub(super) fn bits_where_less<S: Simd>(a: Doubles<S>, b: Doubles<S>, index: usize) -> Words<S> {
    kept_where_less(lane_bits(a.simd, index), a, b)
}

/// Which of a vector's lanes are in a set of a line's.
#[inline(always)]
pub(super) fn is_among<S: Simd>(simd: S, lanes: u32, index: usize) -> <Words<S> as SimdBase<S>>::Mask {
    (Words::splat(simd, lanes.into()) & lane_bits(simd, index)).simd_eq(lane_bits(simd, index))
}

/// The bit of each of a vector's lanes in a set of a line's.
#[inline(always)]
fn lane_bits<S: Simd>(simd: S, index: usize) -> Words<S> {
    const LANE_BITS: [u64; SIDE] = {
        let mut bits = [0; SIDE];
        let mut lane = 0;
        while lane < SIDE {
            bits[lane] = 1 << lane;
            lane += 1;
        }
        bits
    };
    Words::from_slice(simd, &LANE_BITS[index * WIDTH..][..WIDTH])
}

/// The set of lanes whose bits are spread over a vector.
#[inline(always)]
pub(super) fn gathered<S: Simd>(bits: Words<S>) -> u32 {
    bits.as_array().iter().fold(0, |all, &bits| all | bits) as u32
}

/// The offset from one cell of a window to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shift {
    pub lines: isize,
    pub lanes: isize,
}

impl Shift {
    pub const NONE: Self = Self { lines: 0, lanes: 0 };

    /// This shift in the other orientation.
    pub fn transposed(self) -> Self {
        Self { lines: self.lanes, lanes: self.lines }
    }
}

/// The cells that lie both in some lines and in some lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub lines: u32,
    pub lanes: u32,
}

impl Patch {
    pub const WHOLE: Self = Self { lines: u32::MAX, lanes: u32::MAX };

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.lines |= other.lines;
        self.lanes |= other.lanes;
    }
}

/// What a plane's lines are on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lines {
    #[default]
    Rows = 0,
    Columns = 1,
}

impl Lines {
    pub const BOTH: [Self; 2] = [Self::Rows, Self::Columns];

    #[inline(always)]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// A line and a lane as a row and a column, or the other way round.
    #[inline(always)]
    pub fn orient<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        if self == Self::Rows { [first, second] } else { [second, first] }
    }
}

/// A plane in each orientation.
#[derive(Clone)]
pub(super) struct Planes([Plane; 2]);

impl Planes {
    pub const INFINITE: Self = Self([Plane::INFINITE; 2]);

    #[inline(always)]
    pub fn of(&self, lines: Lines) -> &Plane {
        &self.0[lines as usize]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, lines: Lines) -> &mut Plane {
        &mut self.0[lines as usize]
    }

    /// Brings the other orientation up to date with a patch of this one.
    #[inline(always)]
    pub fn mirror<S: Simd>(&mut self, simd: S, lines: Lines, patch: Patch) {
        let [rows, columns] = &mut self.0;
        let [source, target] = lines.orient([rows, columns]);
        target.transpose_from(simd, source, patch);
    }
}
