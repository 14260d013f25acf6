//! Maps in a projection that is far from true scale, where a step's length depends on where it is taken.

use std::sync::Arc;

use super::moves::Moves;
use super::steps::{Step, has_length_of_one};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;

/// The size of a map's cells on the ground, at the nodes of a mesh. Lengths between nodes are interpolated.
///
/// ```
/// use fewest::{Distortion, Grid, Map};
/// // Cells that widen from 1 in the first column to 3 in the last.
/// let widening = Distortion::new(2, vec![[1.0, 0.0, 1.0], [1.0, 0.0, 9.0]])?;
/// let row = Map::builder(Grid::new((1, 3), &[1; 3])?).distortion(widening).build()?;
/// assert_eq!(row.distance((0, 0), (0, 2))?, Some(1.5 + 2.5));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Distortion {
    cols: usize,
    metrics: Arc<[[f64; 3]]>,
}

impl Distortion {
    /// A mesh with so many columns, whose nodes lie evenly from the centre of the first cell to that of the last. Each
    /// has its metric tensor, in row-major order: the square of a row's height, the dot product of that height with
    /// a column's width, and the square of that width.
    pub fn new(cols: usize, metrics: Vec<[f64; 3]>) -> Result<Self> {
        require!(
            !metrics.is_empty() && metrics.len().is_multiple_of(cols),
            "a mesh of {cols} columns cannot have {} nodes",
            metrics.len()
        );
        let is_metric = |&[tall, dot, wide]: &[f64; 3]| {
            [tall, wide].iter().all(|square| (1e-60..=1e60).contains(square)) && dot * dot < tall * wide
        };
        require!(metrics.iter().all(is_metric), "each node of a mesh must give its cells an area");
        Ok(Self { cols, metrics: metrics.into() })
    }

    /// The columns of the mesh, and its nodes.
    pub fn mesh(&self) -> (usize, &[[f64; 3]]) {
        (self.cols, &self.metrics)
    }

    /// Whether all cells of a row are the same rectangle.
    pub fn varies_by_row_alone(&self) -> bool {
        self.cols == 1 && self.metrics.iter().all(|&[_, dot, _]| dot == 0.0)
    }

    pub(crate) fn check(&self, shape: Shape, moves: &Moves, wraps: bool) -> Result<()> {
        require!(shape.layers().is_none(), "a projection is for flat maps");
        require!(*moves != Moves::Any, "moves any is for a plane; on the ground, moves smooth goes at any angle");
        require!(
            self.varies_by_row_alone() || (*moves != Moves::Smooth && !wraps),
            "moves smooth and wrapping need a projection whose rows are parallels, and this one's are not; moves 16 does not"
        );
        Ok(())
    }

    /// The length of a step of so many rows and columns, at each node.
    pub(super) fn lengths(&self, shape: Shape, moves: &Moves, [rows, cols]: [i32; 2]) -> Allocated<Mesh> {
        let [down, across] = [rows, cols].map(f64::from);
        let length = |&[tall, dot, wide]: &[f64; 3]| match has_length_of_one(moves) {
            // Such a move is as long as one cell, along the longer of the axes that it takes.
            true => (tall * f64::from(rows != 0)).max(wide * f64::from(cols != 0)).sqrt(),
            false => (tall * down * down + 2.0 * dot * (down * across) + wide * across * across).sqrt(),
        };
        let nodes = [self.metrics.len() / self.cols, self.cols];
        let per_cell = |axis: usize, side: usize| (nodes[axis] - 1) as f64 / (side - 1).max(1) as f64;
        Ok(Mesh {
            values: memory::collect(self.metrics.iter().map(length))?,
            nodes,
            nodes_a_cell: [per_cell(0, shape.rows()), per_cell(1, shape.cols())],
        })
    }
}

/// One step's lengths over a map.
#[derive(Clone)]
pub(crate) struct Mesh {
    values: Vec<f64>,
    nodes: [usize; 2],
    nodes_a_cell: [f64; 2],
}

impl Mesh {
    /// Bilinear between nodes, and constant beyond them.
    pub fn at(&self, [row, col]: [f64; 2]) -> f64 {
        let (rows, down) = self.span(0, row);
        let across = self.span(1, col);
        between(rows.map(|row| self.in_row(row, across)), down)
    }

    /// Reports what [`of_step`](Self::of_step) gives for a square of cells, a row at a time.
    #[inline(always)]
    pub fn of_steps<const SIDE: usize>(
        &self,
        first: [f64; 2],
        step: &Step,
        mut report: impl FnMut(usize, [f64; SIDE]),
    ) {
        let [top, left] = middle(first, step);
        let spans: [_; SIDE] = std::array::from_fn(|col| self.span(1, left + col as f64));
        let (mut nearest_rows, mut values) = ([usize::MAX; 2], [[0.0; SIDE]; 2]);
        for row in 0..SIDE {
            let (rows, down) = self.span(0, top + row as f64);
            if rows != nearest_rows {
                nearest_rows = rows;
                values = rows.map(|row| spans.map(|span| self.in_row(row, span)));
            }
            let mut lengths = [0.0; SIDE];
            for (col, length) in lengths.iter_mut().enumerate() {
                *length = between([values[0][col], values[1][col]], down);
            }
            report(row, lengths);
        }
    }

    /// The nodes on either side of a position along an axis, and how far it lies from the first to the second.
    #[inline(always)]
    fn span(&self, axis: usize, position: f64) -> ([usize; 2], f64) {
        let last = self.nodes[axis] - 1;
        let node = (position * self.nodes_a_cell[axis]).clamp(0.0, f64::from(last as u32));
        let before = node as u32;
        ([before as usize, (before as usize + 1).min(last)], node - f64::from(before))
    }

    #[inline(always)]
    fn in_row(&self, row: usize, (cols, across): ([usize; 2], f64)) -> f64 {
        between(cols.map(|col| self.values[row * self.nodes[1] + col]), across)
    }

    /// A step's length, taken at the middle of a step, so that its reverse has the very same.
    #[inline(never)]
    pub fn of_step(&self, from: [f64; 2], step: &Step) -> f64 {
        self.at(middle(from, step))
    }

    /// Bounds on every value, with room for the rounding of an interpolation.
    pub fn range(&self) -> [f64; 2] {
        let extreme = |pick: fn(f64, f64) -> f64| self.values.iter().copied().reduce(pick).unwrap_or(1.0);
        [extreme(f64::min) * (1.0 - 1e-12), extreme(f64::max) * (1.0 + 1e-12)]
    }
}

fn middle([row, col]: [f64; 2], step: &Step) -> [f64; 2] {
    [row + f64::from(step.delta[1]) / 2.0, col + f64::from(step.delta[2]) / 2.0]
}

#[inline(always)]
fn between([low, high]: [f64; 2], share: f64) -> f64 {
    low + (high - low) * share
}
