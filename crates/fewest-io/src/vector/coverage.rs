//! The cells that lines and polygons cover. Positions count rows and columns from the map's first corner.

use std::ops::Range;

use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, Shape};

pub(super) type Position = [f64; 2];
/// A cell that may be off the map.
type Place = [i64; 2];

/// A list of more than one index in so many gives way to a flag for each.
const INDEXES_PER_LISTED: usize = 16;

/// Indexes below some number. They take memory for those that are added, and never more than a byte for each.
struct Indexes<const TOGGLES: bool> {
    /// The indices that were added, in no order, and perhaps more than once.
    listed: Vec<usize>,
    /// A flag for each index. It is empty until the list has grown long. With `TOGGLES`, adding an index again takes it
    /// away.
    flags: Vec<bool>,
    end: usize,
}

impl<const TOGGLES: bool> Indexes<TOGGLES> {
    fn below(end: usize) -> Self {
        Self { listed: Vec::new(), flags: Vec::new(), end }
    }

    #[inline]
    fn add(&mut self, index: usize) -> Allocated<()> {
        if let Some(flag) = self.flags.get_mut(index) {
            *flag = !(TOGGLES && *flag);
            return Ok(());
        }
        memory::push(&mut self.listed, index)?;
        if self.listed.len() > self.end / INDEXES_PER_LISTED {
            self.flags = memory::filled(self.end, false)?;
            for index in std::mem::take(&mut self.listed) {
                self.flags[index] = !(TOGGLES && self.flags[index]);
            }
        }
        Ok(())
    }

    fn into_sorted(mut self) -> impl Iterator<Item = usize> {
        self.listed.sort_unstable();
        if !TOGGLES {
            self.listed.dedup();
        }
        let flagged = self.flags.into_iter().enumerate().filter(|(_, is_in)| *is_in).map(|(index, _)| index);
        self.listed.into_iter().chain(flagged)
    }
}

/// A set of a map's cells.
pub(super) struct CellSet {
    shape: Shape,
    cells: Indexes<false>,
}

impl CellSet {
    pub fn new(shape: Shape) -> Self {
        Self { shape, cells: Indexes::below(shape.cells()) }
    }

    pub fn add(&mut self, mut run: Range<usize>) -> Allocated<()> {
        run.try_for_each(|index| self.cells.add(index))
    }

    /// The covered cells, sorted, and each once.
    pub fn into_cells(self) -> Allocated<Vec<Cell>> {
        memory::collect(self.cells.into_sorted().map(|index| self.shape.cell(index)))
    }
}

/// Takes the row-major indexes of cells in one row. They come in no order, and perhaps more than once.
pub(super) type TakeRun<'a> = &'a mut dyn FnMut(Range<usize>) -> Allocated<()>;

/// Finds the cells of a map that shapes cover.
pub(super) struct Coverage<'a> {
    pub shape: Shape,
    pub take: TakeRun<'a>,
}

impl Coverage<'_> {
    #[inline]
    fn add(&mut self, [row, col]: Place) -> Allocated<()> {
        if !((0..self.shape.rows() as i64).contains(&row) && (0..self.shape.cols() as i64).contains(&col)) {
            return Ok(());
        }
        let index = row as usize * self.shape.cols() + col as usize;
        (self.take)(index..index + 1)
    }

    /// Each of its cells shares a side with the next, so that no step slips between two.
    pub fn add_line(&mut self, line: &[Position]) -> Allocated<()> {
        let Some(mut last) = line.first().map(|first| first.map(|axis| axis.floor() as i64)) else { return Ok(()) };
        self.add(last)?;
        for leg in line.windows(2) {
            for place in crossed(leg[0], leg[1], self.shape).chain([leg[1].map(|axis| axis.floor() as i64)]) {
                if [0, 1].map(|axis| place[axis].abs_diff(last[axis])) == [1, 1] {
                    self.add([last[0], place[1]])?;
                }
                self.add(place)?;
                last = place;
            }
        }
        Ok(())
    }

    /// The cells that a ring passes through. To run along their sides is not enough.
    pub fn add_outline(&mut self, ring: &[Position]) -> Allocated<()> {
        let is_on_sides =
            |&(from, to): &(Position, Position)| (0..2).any(|axis| from[axis] == to[axis] && from[axis].fract() == 0.0);
        let shape = self.shape;
        sides_of(ring)
            .filter(|side| !is_on_sides(side))
            .flat_map(|(from, to)| crossed(from, to, shape))
            .try_for_each(|place| self.add(place))
    }

    /// The cells whose centres lie within an odd number of some rings.
    pub fn add_inside(&mut self, rings: &[Vec<Position>]) -> Allocated<()> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let first_centre = |from: f64, len: usize| ((from - 0.5).ceil() as usize).min(len);
        // Each side flips every cell to its right. A row has one more place, past its last cell.
        let mut flips = Indexes::<true>::below(rows * (cols + 1));
        for (from, to) in rings.iter().flat_map(|ring| sides_of(ring)) {
            let (upper, lower) = if from[0] < to[0] { (from, to) } else { (to, from) };
            for row in first_centre(upper[0], rows)..first_centre(lower[0], rows) {
                let share = (row as f64 + 0.5 - upper[0]) / (lower[0] - upper[0]);
                flips.add(row * (cols + 1) + first_centre(upper[1] + (lower[1] - upper[1]) * share, cols))?;
            }
        }
        for &[left, right] in memory::collect(flips.into_sorted())?.as_chunks().0 {
            let row = left / (cols + 1);
            if left < right {
                (self.take)(left - row..right - row)?;
            }
        }
        Ok(())
    }
}

/// A ring need not end where it began.
fn sides_of(ring: &[Position]) -> impl Iterator<Item = (Position, Position)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The cells that a straight line passes through in turn, as far as it is near the map.
fn crossed(from: Position, to: Position, shape: Shape) -> impl Iterator<Item = Place> {
    let (from, to) = clipped(from, to, shape).unwrap_or(([-1.0; 2], [-1.0; 2]));
    let gap = [to[0] - from[0], to[1] - from[1]];
    let first = [0, 1].map(|axis| if gap[axis] < 0.0 { from[axis].ceil() - 1.0 } else { from[axis].floor() } as i64);
    std::iter::successors(Some(first), move |&place| {
        // The share of the line at which it leaves the row, or the column.
        let exits = [0, 1].map(|axis| match gap[axis] {
            0.0 => f64::INFINITY,
            gap => (place[axis] as f64 + f64::from(gap > 0.0) - from[axis]) / gap,
        });
        let exit = exits[0].min(exits[1]);
        (exit < 1.0)
            .then(|| [0, 1].map(|axis| place[axis] + if exits[axis] == exit { gap[axis].signum() as i64 } else { 0 }))
    })
}

/// A segment, clipped to the map with a margin of two cells.
fn clipped(from: Position, to: Position, shape: Shape) -> Option<(Position, Position)> {
    let mut ends = [from, to];
    for (axis, side) in [shape.rows(), shape.cols()].into_iter().enumerate() {
        let [from, to] = ends;
        for end in &mut ends {
            let within = end[axis].clamp(-2.0, side as f64 + 2.0);
            if within != end[axis] {
                let share = (within - from[axis]) / (to[axis] - from[axis]);
                if !(0.0..=1.0).contains(&share) {
                    return None;
                }
                end[1 - axis] = from[1 - axis] + (to[1 - axis] - from[1 - axis]) * share;
                end[axis] = within;
            }
        }
    }
    // Rounding of vast numbers may have thrown an end far off again.
    let side = shape.rows().max(shape.cols()) as f64 + 3.0;
    ends.as_flattened().iter().all(|axis| axis.abs() <= side).then_some(ends.into())
}
