//! A map's own costs under an agent with a size, from which those that the agent sees around edits are worked out
//! again.
//!
//! Edits that lie close share a window, so that a scan of many points inflates each cell about once.

use super::cell_shape::CellShape;
use super::footprint::{Footprint, Patch, with_extra};
use super::grid::Grid;
use super::layout::At;
use super::terrain::Terrain;
use super::wrap::Surface;
use crate::base::cell::{Axes, Cell};
use crate::base::costs::{Costs, Stored, with_costs};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::shape::{Block, Shape};

/// Inflating a cell of a window takes about as long as stamping this many.
const CELLS_STAMPED_FOR_ONE_INFLATED: usize = 40;
/// A larger window is split even if that takes more work, so that the edit can be stopped in good time.
const MOST_CELLS_AT_ONCE: usize = 1 << 22;

/// A distance between floors so great that no wall bears on another floor.
const FAR_BETWEEN_FLOORS: f64 = 1e100;

/// A cell, by its row-major index, and its new cost.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub index: usize,
    pub cost: f64,
}

pub(crate) struct BaseCosts {
    footprint: Footprint,
    spacing: [f64; 3],
    surface: Surface,
    /// How many cells along each axis a wall bears on.
    reach: Axes,
    costs: Vec<f64>,
    /// The fences, as a [`Patch`] has them.
    fences: Vec<u8>,
}

/// A stretch of one row, as it lies in a window and on the map.
struct Stretch {
    in_window: usize,
    first: Cell,
    len: usize,
}

impl BaseCosts {
    /// Turns a grid into what a body sees of it, and returns what it was, unless the body is a point.
    pub fn under(
        footprint: Footprint,
        grid: &mut Grid,
        surface: Surface,
        spacing: [f64; 3],
        fences: &[[Cell; 2]],
    ) -> Result<Option<Self>> {
        footprint.check()?;
        if footprint.is_point() {
            return Ok(None);
        }
        require!(!matches!(grid.costs, Costs::Longs(_)), "an agent with a size takes integer costs below 2^53");
        let sides = grid.shape.sides();
        require!(
            (0..3).all(|axis| !surface.wraps[axis] || footprint.size <= sides[axis]),
            "an agent of size {} would overlap itself on this map, which wraps",
            footprint.size
        );
        let mut spacing = if footprint.in_world_units { spacing } else { [1.0; 3] };
        let mut reach = std::array::from_fn(|axis| {
            let cells = ((footprint.radius + footprint.clearance.distance) / spacing[axis]).min(sides[axis] as f64);
            cells as i64 + footprint.size as i64
        });
        if surface.has_floors {
            (spacing[0], reach[0]) = (FAR_BETWEEN_FLOORS, 0);
        }
        let mut ground =
            Self { footprint, spacing, surface, reach, costs: grid.costs.to_doubles()?, fences: Vec::new() };
        fences.iter().try_for_each(|&ends| ground.set_fence(ends, true))?;

        let whole = Block { low: [0; 3], high: sides.map(|side| side as i64) };
        let window = ground.around(whole);
        let mut seen = ground.inflated(window, &[])?;
        if surface.is_wrapped() {
            let mut len = 0;
            for Stretch { in_window, len: cells, .. } in ground.stretches(whole, window) {
                seen.copy_within(in_window..in_window + cells, len);
                len += cells;
            }
            seen.truncate(len);
        }
        *grid = Grid::new(grid.shape, &seen)?;
        Ok(Some(ground))
    }

    fn shape(&self) -> Shape {
        self.surface.shape
    }

    pub fn grid(&self) -> Result<Grid> {
        Grid::new(self.shape(), &self.costs)
    }

    fn index(&self, cell: Cell) -> usize {
        self.shape().index(cell).expect("the cells of a window are on the map")
    }

    pub fn cost(&self, index: usize) -> f64 {
        self.costs[index]
    }

    /// Whether a cell is on the map, and no wall of its own.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.shape().index(cell).is_some_and(|index| self.costs[index].is_finite())
    }

    pub fn apply(&mut self, edits: &[Edit]) {
        edits.iter().for_each(|edit| self.costs[edit.index] = edit.cost);
    }

    pub fn set_fence(&mut self, [a, b]: [Cell; 2], stands: bool) -> Result<()> {
        require!(
            self.surface.cell_shape == CellShape::Boxes,
            "an agent with a size takes fences only between square cells"
        );
        memory::ensure_zeros(&mut self.fences, self.costs.len())?;
        for (owner, axis) in self.surface.sides_between(a, b) {
            let index = self.index(owner);
            self.fences[index] = self.fences[index] & !(1 << axis) | u8::from(stands) << axis;
        }
        Ok(())
    }

    /// The cells of a terrain that would change, and to what, after some edits. Those are sorted, and each of another
    /// cell. A cell may come twice.
    pub fn preview(&self, terrain: &Terrain, edits: &[Edit], progress: &mut Progress) -> Result<Vec<(At, f64)>> {
        let mut cells = memory::collect(edits.iter().map(|edit| self.shape().cell(edit.index)))?;
        let mut blocks = Vec::new();
        if !cells.is_empty() {
            self.group(&mut cells, &mut blocks)?;
        }
        let mut stamp = Vec::new();
        let mut changes = Vec::new();
        for block in blocks {
            let affected = self.around(block);
            let window = self.around(affected);
            progress.tick(window.cells())?;
            match self.new_walls_to_stamp(window, edits)? {
                Some(walls) => {
                    let extras = self.stamped(affected, &walls, &mut stamp)?;
                    self.compare(terrain, [affected; 2], &mut changes, |place, index, now| {
                        let with_new_walls = with_extra(self.costs[index], extras[place]);
                        if with_new_walls > now { with_new_walls } else { now }
                    })?;
                }
                None => {
                    let seen = self.inflated(window, edits)?;
                    self.compare(terrain, [affected, window], &mut changes, |place, _, _| seen[place])?;
                }
            }
        }
        Ok(changes)
    }

    /// A block, with all that its cells bear on, or that bears on them. It reaches past a side only where that wraps.
    fn around(&self, block: Block) -> Block {
        let wide = block.widened(self.reach);
        let mut around = wide.clipped(self.shape());
        for axis in (0..3).filter(|&axis| self.surface.wraps[axis]) {
            around.low[axis] = wide.low[axis];
            around.high[axis] = wide.high[axis];
        }
        around
    }

    /// Lists boxes that hold some cells, and returns the size of their windows. A box is halved where that saves work.
    fn group(&self, cells: &mut [Cell], blocks: &mut Vec<Block>) -> Allocated<usize> {
        let block = cells.iter().map(|cell| cell.axes()).fold(Block::at(cells[0].axes()), Block::including);
        let work = self.around(self.around(block)).cells();
        let axis = (0..3).max_by_key(|&axis| block.sides()[axis]).unwrap_or(0);
        let is_small = block.sides()[axis] as i64 <= self.reach[axis];
        let is_vast = work > MOST_CELLS_AT_ONCE && block.sides()[axis] as i64 > 16 * self.reach[axis];
        let is_full = 4 * cells.len() > block.cells();
        if !is_small && (is_vast || !is_full) {
            let middle = (block.low[axis] + block.high[axis]) / 2;
            let mut before = 0;
            for index in 0..cells.len() {
                if cells[index].axes()[axis] < middle {
                    cells.swap(before, index);
                    before += 1;
                }
            }
            let listed = blocks.len();
            let (first, second) = cells.split_at_mut(before);
            let of_halves = self.group(first, blocks)?.saturating_add(self.group(second, blocks)?);
            if of_halves < work || is_vast {
                return Ok(of_halves.min(work));
            }
            blocks.truncate(listed);
        }
        memory::push(blocks, block).map(|()| work)
    }

    /// The stretches of a block that lies within a window.
    fn stretches(&self, block: Block, window: Block) -> impl Iterator<Item = Stretch> {
        let Block { low, high } = block;
        let [_, rows, cols] = window.sides();
        let lines = (low[0]..high[0]).flat_map(move |layer| (low[1]..high[1]).map(move |row| (layer, row)));
        lines.flat_map(move |(layer, row)| {
            let line = (layer - window.low[0]) as usize * rows + (row - window.low[1]) as usize;
            let mut col = low[2];
            std::iter::from_fn(move || {
                let first = self.surface.cell([layer, row, col]).filter(|_| col < high[2])?;
                let len = (self.shape().cols() - first.col()).min((high[2] - col) as usize);
                let in_window = line * cols + (col - window.low[2]) as usize;
                col += len as i64;
                Some(Stretch { in_window, first, len })
            })
        })
    }

    /// The edits in a window, each with its place there.
    fn edits_in(&self, window: Block, edits: &[Edit]) -> impl Iterator<Item = (usize, Edit)> {
        self.stretches(window, window).flat_map(move |Stretch { in_window, first, len }| {
            let first = self.index(first);
            let onward = edits[edits.partition_point(|edit| edit.index < first)..].iter();
            onward
                .take_while(move |edit| edit.index < first + len)
                .map(move |&edit| (in_window + edit.index - first, edit))
        })
    }

    fn copy_of<T: Copy>(&self, window: Block, values: &[T]) -> Allocated<Vec<T>> {
        let mut copy = memory::with_capacity(window.cells())?;
        self.stretches(window, window)
            .for_each(|stretch| copy.extend(&values[self.index(stretch.first)..][..stretch.len]));
        Ok(copy)
    }

    fn inflated(&self, window: Block, edits: &[Edit]) -> Allocated<Vec<f64>> {
        let mut patch = Patch {
            sides: window.sides(),
            is_volume: self.shape().layers().is_some() && !self.surface.has_floors,
            spacing: self.spacing,
            costs: self.copy_of(window, &self.costs)?,
            fences: if self.fences.is_empty() { Vec::new() } else { self.copy_of(window, &self.fences)? },
        };
        self.edits_in(window, edits).for_each(|(place, edit)| patch.costs[place] = edit.cost);
        self.footprint.inflate(&mut patch)?;
        Ok(patch.costs)
    }

    /// How far a stamp reaches along each axis. It needs to go no farther than the map.
    fn stamp_block(&self) -> Block {
        let reach = std::array::from_fn(|axis| self.reach[axis].min(self.shape().sides()[axis] as i64 - 1));
        Block::at([0; 3]).widened(reach)
    }

    /// A new wall only adds to what a round agent sees. So if a window's edits are a few of those, they are stamped on.
    fn new_walls_to_stamp(&self, window: Block, edits: &[Edit]) -> Allocated<Option<Vec<Axes>>> {
        let most = window.cells().saturating_mul(CELLS_STAMPED_FOR_ONE_INFLATED) / self.stamp_block().cells();
        let [_, rows, cols] = window.sides();
        let mut walls = Vec::new();
        for (place, edit) in self.edits_in(window, edits) {
            let is_new_wall = edit.cost.is_infinite() && self.costs[edit.index].is_finite();
            if self.footprint.size > 1 || !is_new_wall || walls.len() >= most {
                return Ok(None);
            }
            let within = [place / cols / rows, place / cols % rows, place % cols];
            memory::push(&mut walls, std::array::from_fn(|axis| window.low[axis] + within[axis] as i64))?;
        }
        Ok(Some(walls))
    }

    /// The most that any of some walls adds to each cell of a block. `stamp` keeps what one wall adds around it.
    fn stamped(&self, block: Block, walls: &[Axes], stamp: &mut Vec<f64>) -> Allocated<Vec<f64>> {
        let shape = self.stamp_block();
        if stamp.is_empty() {
            let Block { low, high } = shape;
            let square = |axis: usize, gap: i64| self.spacing[axis].powi(2) * (gap as f64).powi(2);
            let along = |axis: usize, before: f64| (low[axis]..high[axis]).map(move |gap| before + square(axis, gap));
            let squares = along(0, 0.0).flat_map(|sum| along(1, sum)).flat_map(|sum| along(2, sum));
            *stamp = memory::collect(squares.map(|square| self.footprint.extra_at(square.sqrt())))?;
        }
        let place = |within: Block, axes: Axes| {
            (0..3).fold(0, |place, axis| place * within.sides()[axis] + (axes[axis] - within.low[axis]) as usize)
        };
        let mut extras = memory::filled(block.cells(), 0.0)?;
        for &wall in walls {
            let covered = shape.moved(wall);
            let span = |axis: usize| covered.low[axis].max(block.low[axis])..covered.high[axis].min(block.high[axis]);
            let cols = span(2);
            if cols.is_empty() {
                continue;
            }
            for (layer, row) in span(0).flat_map(|layer| span(1).map(move |row| (layer, row))) {
                let first = [layer, row, cols.start];
                let line = &mut extras[place(block, first)..][..(cols.end - cols.start) as usize];
                for (extra, &added) in line.iter_mut().zip(&stamp[place(covered, first)..]) {
                    *extra = if added > *extra { added } else { *extra };
                }
            }
        }
        Ok(extras)
    }

    /// Lists the cells of a block that change. `after` gives a cost from a cell's place in the window, its row-major
    /// index, and its cost now.
    fn compare(
        &self,
        terrain: &Terrain,
        [block, window]: [Block; 2],
        changes: &mut Vec<(At, f64)>,
        after: impl Fn(usize, usize, f64) -> f64,
    ) -> Allocated<()> {
        for Stretch { in_window, first, len } in self.stretches(block, window) {
            let index = self.index(first);
            let at = terrain.layout().at(first);
            memory::reserve(changes, len)?;
            with_costs!(terrain.costs(), costs => for (step, now) in costs[at as usize..][..len].iter().enumerate() {
                let cost = after(in_window + step, index + step, now.cost());
                if cost != now.cost() {
                    changes.push((at + step as At, cost));
                }
            });
        }
        Ok(())
    }
}
