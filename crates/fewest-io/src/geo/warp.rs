//! Where the cells of one grid lie on another, which may be in another reference system.
//!
//! Positions count rows and columns from a grid's first corner. Reprojecting a point is slow, so positions are
//! interpolated over blocks of cells, which are split until that is right to a thousandth of a cell.

use std::ops::Range;

use fewest::Shape;

use super::alignment::Alignment;
use super::projection::{GREATEST_SHIFT, Transformation};
use crate::Georeference;
use crate::error::{Result, fail};

pub(crate) type Position = [f64; 2];

/// Blocks lie at multiples of their side, so a cell's position does not depend on the part that is asked for.
pub(crate) const BLOCK: usize = 128;
const TOLERANCE: f64 = 1e-3;
/// The points along each side of a part that tell which cells of the other grid it needs.
const PROBES: usize = 33;

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The rows, from the top.
    pub rows: Range<usize>,
    /// The columns, from the left.
    pub cols: Range<usize>,
}

impl Part {
    /// All of a flat grid.
    pub fn whole(shape: Shape) -> Self {
        Self { rows: 0..shape.rows(), cols: 0..shape.cols() }
    }

    /// The part's size.
    pub fn shape(&self) -> Shape {
        (self.rows.len(), self.cols.len()).into()
    }

    /// The row-major index of one of its cells.
    #[inline]
    pub(crate) fn index(&self, row: usize, col: usize) -> usize {
        (row - self.rows.start) * self.cols.len() + col - self.cols.start
    }

    /// The index of the cell that holds a position. One on the side between two is in the later.
    #[inline]
    pub(crate) fn index_at(&self, position: Position) -> Option<usize> {
        let [row, col] = position.map(|axis| if axis > -ON_A_SIDE { (axis + ON_A_SIDE) as usize } else { usize::MAX });
        (self.rows.contains(&row) && self.cols.contains(&col)).then(|| self.index(row, col))
    }

    /// Visits each cell that a box covers, with the area that it covers of it.
    #[inline(always)]
    pub(crate) fn overlaps(&self, centre: Position, size: Position, mut visit: impl FnMut(usize, f64)) {
        let cols = overlaps(centre[1], size[1], &self.cols);
        for (row, tall) in overlaps(centre[0], size[0], &self.rows) {
            for (col, wide) in cols.clone() {
                visit(self.index(row, col), tall * wide);
            }
        }
    }
}

/// How near to a cell's side, in cells, counts as on it. Rounding moves a position by less.
const ON_A_SIDE: f64 = 1e-9;

#[inline(always)]
fn overlaps(centre: f64, size: f64, cells: &Range<usize>) -> impl Iterator<Item = (usize, f64)> + Clone {
    let within = |edge: f64| edge.clamp(cells.start as i64 as f64, cells.end as i64 as f64);
    let (low, high) = (within(centre - 0.5 * size), within(centre + 0.5 * size));
    let indexes = (low + ON_A_SIDE) as i64..(high + (1.0 - ON_A_SIDE)) as i64;
    indexes.map(move |index| (index as usize, high.min(index as f64 + 1.0) - low.max(index as f64)))
}

/// Takes positions on one grid to those on another.
pub(crate) enum Warp<'a> {
    Aligned(Alignment),
    Resampled {
        from: &'a Georeference,
        to: &'a Georeference,
        transformation: Option<Box<Transformation>>,
        is_to_map: bool,
    },
}

/// Cells that follow each other in a row, and where they lie on the other grid.
pub(crate) struct Stretch {
    pub row: usize,
    pub cols: Range<usize>,
    /// What a row, and what a column, adds to a position.
    pub a_row: Position,
    pub a_col: Position,
    curve: Parabola,
    left: usize,
    per_col: f64,
}

impl Stretch {
    /// The position of a cell's centre.
    #[inline(always)]
    pub fn centre(&self, col: usize) -> Position {
        self.curve.at(((col - self.left) as i64 as f64 + 0.5) * self.per_col)
    }

    /// The size of a box on the other grid that stands for a cell.
    pub fn cell_size(&self) -> Position {
        [0, 1].map(|axis| self.a_row[axis].hypot(self.a_col[axis]))
    }
}

/// The terms of the curve through three positions, at 0, ½ and 1.
#[derive(Clone, Copy)]
struct Parabola([[f64; 3]; 2]);

impl Parabola {
    fn through([first, middle, last]: [Position; 3]) -> Self {
        Self([0, 1].map(|axis| {
            let (half, whole) = (middle[axis] - first[axis], last[axis] - first[axis]);
            [first[axis], 4.0 * half - whole, 2.0 * whole - 4.0 * half]
        }))
    }

    #[inline(always)]
    fn at(self, share: f64) -> Position {
        self.0.map(|[constant, linear, square]| constant + share * (linear + share * square))
    }
}

impl<'a> Warp<'a> {
    /// The warp from a map to a layer, or the other way. A grid that names no system is in that of the other.
    pub fn resampled(map: &'a Georeference, layer: &'a Georeference, is_to_map: bool) -> Result<Self> {
        let (from, to) = if is_to_map { (layer, map) } else { (map, layer) };
        let names = layer.system_name().zip(map.system_name()).filter(|_| !map.system.is_same_as(&layer.system));
        let Some((theirs, ours)) = names else {
            return Ok(Self::Resampled { from, to, transformation: None, is_to_map });
        };
        let remedy = "put it on the map's grid first, as with gdalwarp";
        match Transformation::between(&layer.system, &map.system, map.point_at(map.middle())) {
            None if map.system.keys == layer.system.keys && map.wkt() == layer.wkt() && theirs == ours => {
                Ok(Self::Resampled { from, to, transformation: None, is_to_map })
            }
            None => fail!("its cells cannot be reprojected from {theirs} to {ours}; {remedy}"),
            Some(found) if found.misses_shift && map.least_cell_in_metres() < GREATEST_SHIFT => {
                fail!(
                    "the shift between the datums of {theirs} and {ours} is not known, and could pass a cell; {remedy}"
                )
            }
            found => Ok(Self::Resampled { from, to, transformation: found.map(Box::new), is_to_map }),
        }
    }

    /// `None` where the other system has no such place.
    pub fn position(&self, [row, col]: Position) -> Option<Position> {
        let (from, to, transformation, is_to_map) = match self {
            Self::Aligned(alignment) => return Some(alignment.position([row, col])),
            Self::Resampled { from, to, transformation, is_to_map } => (from, to, transformation, is_to_map),
        };
        let point = from.corner(row, col);
        let [mut x, y] = match transformation {
            None => point,
            Some(transformation) if *is_to_map => transformation.forward(point)?,
            Some(transformation) => transformation.back(point)?,
        };
        if to.in_degrees() {
            let turn = 360.0 / to.degrees_a_unit();
            x += turn * ((to.point_at(to.middle())[0] - x) / turn).round();
        }
        Some(to.cells_to([x, y]))
    }

    /// The cells of the other grid that those of a part may touch.
    pub fn reach(&self, part: &Part, other: Shape) -> Part {
        let along = |cells: &Range<usize>, probe: usize| {
            cells.start as f64 + (cells.len() * probe) as f64 / (PROBES - 1) as f64
        };
        let probe =
            |index: usize| self.position([along(&part.rows, index / PROBES), along(&part.cols, index % PROBES)]);
        let Some(probes) = (0..PROBES * PROBES).map(probe).collect::<Option<Vec<_>>>() else {
            return Part::whole(other);
        };
        let [rows, cols] = [(0, other.rows()), (1, other.cols())].map(|(axis, side)| {
            // Between two probes, a position strays less than they lie apart.
            let neighbours = probes
                .chunks(PROBES)
                .flat_map(|row| row.iter().zip(&row[1..]))
                .chain(probes.iter().zip(&probes[PROBES..]));
            let gap = neighbours.map(|(a, b)| (a[axis] - b[axis]).abs()).fold(0.0, f64::max);
            let margin = if let Self::Aligned(_) = self { 0.0 } else { gap + 2.0 };
            let values = || probes.iter().map(|probe| probe[axis]);
            let (low, high) = (values().fold(f64::MAX, f64::min) - margin, values().fold(f64::MIN, f64::max) + margin);
            (low as usize).min(side)..(high.ceil() as usize).min(side)
        });
        if rows.is_empty() || cols.is_empty() { Part { rows: 0..0, cols: 0..0 } } else { Part { rows, cols } }
    }

    /// Visits all the cells of a part that have a place on the other grid, block by block.
    pub fn visit(&self, part: &Part, visit: &mut dyn FnMut(&Stretch)) {
        let firsts = |cells: &Range<usize>| (cells.start / BLOCK * BLOCK..cells.end).step_by(BLOCK);
        for top in firsts(&part.rows) {
            firsts(&part.cols).for_each(|left| self.visit_block(part, [top, left], BLOCK, visit));
        }
    }

    fn visit_block(&self, part: &Part, [top, left]: [usize; 2], side: usize, visit: &mut dyn FnMut(&Stretch)) {
        let shared = |first: usize, cells: &Range<usize>| first.max(cells.start)..(first + side).min(cells.end);
        let (rows, cols) = (shared(top, &part.rows), shared(left, &part.cols));
        if rows.is_empty() || cols.is_empty() {
            return;
        }
        let length = side as f64;
        let exact = |down: f64, across: f64| self.position([top as f64 + down * length, left as f64 + across * length]);
        let column =
            |across: f64| Some(Parabola::through([exact(0.0, across)?, exact(0.5, across)?, exact(1.0, across)?]));
        let row_of = |columns: &[Parabola; 3], down: f64| Parabola::through(columns.map(|column| column.at(down)));
        let fits = |columns: &[Parabola; 3]| {
            [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8]].into_iter().all(|[down, across]| {
                let found = row_of(columns, down).at(across);
                exact(down, across).is_some_and(|[row, col]| (row - found[0]).hypot(col - found[1]) < TOLERANCE)
            })
        };
        let columns = (|| Some([column(0.0)?, column(0.5)?, column(1.0)?]))().filter(fits);
        // A cell on the edge of a projection is a point.
        let as_point = || exact(0.5, 0.5).map(|centre| [Parabola::through([centre; 3]); 3]);
        let Some(columns) = columns.or_else(|| (side == 1).then(as_point)?) else {
            let half = side / 2;
            let quarters = [[top, left], [top, left + half], [top + half, left], [top + half, left + half]];
            return quarters
                .into_iter()
                .filter(|_| half > 0)
                .for_each(|first| self.visit_block(part, first, half, visit));
        };
        let a_cell = |curve: Parabola| [0, 1].map(|axis| (curve.at(1.0)[axis] - curve.at(0.0)[axis]) / length);
        let (a_row, a_col) = (a_cell(columns[1]), a_cell(row_of(&columns, 0.5)));
        for row in rows {
            let curve = row_of(&columns, ((row - top) as f64 + 0.5) / length);
            visit(&Stretch { row, cols: cols.clone(), a_row, a_col, curve, left, per_col: 1.0 / length });
        }
    }
}
