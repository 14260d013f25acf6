//! Four moves over small integers: a heap orders tiles of 64², whose rows are relaxed in 16-bit vectors.
//!
//! Exact because a tile is visited again whenever a neighbour improves one of its cells. Distances are kept above a base
//! for each tile, which is the least that was waiting when it was first reached. If some outgrow 16 bits, the search
//! gives up. Memory is 2 bytes a cell of the tiles that are reached.
//!
//! Profile: on noise a tile takes two visits. Writing the doubles of a field is about half of its time.

mod tile;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::Zeroable;

use super::{Ends, Found};
use crate::base::bits::members;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::vectors::vectorized;
use crate::space::layout::{At, Layout};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::SmallCosts;
use tile::{FAR, MOST_ABOVE_BASE, Row, SIDE, Tile, slot};

/// A later visit to a tile counts as this share of the first.
const REVISITS_TO_A_VISIT: usize = 4;

#[derive(Clone, Copy, Zeroable)]
struct State {
    /// The tile's place, from 1, among those that have been reached.
    number: u32,
    base: u64,
    key: u64,
    /// The rows that have changed since its last visit. It waits if there are any.
    dirty: u64,
    /// Whether the least of those changes came from below.
    goes_up: bool,
    was_visited: bool,
}

#[derive(Default)]
pub(crate) struct IntegerTiles {
    states: Vec<State>,
    /// The tiles that have been reached, and their places in `states`.
    tiles: Vec<Tile>,
    reached: Vec<u32>,
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    /// The costs of the tile at hand.
    costs: Vec<Row>,
    across: usize,
}

/// The distances have outgrown 16 bits.
pub(crate) struct Overflow;

type Fitted<T> = std::result::Result<T, Overflow>;

impl IntegerTiles {
    pub fn field(
        &mut self,
        terrain: &Terrain,
        costs: SmallCosts,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Fitted<Vec<f64>>> {
        if let Err(overflow) = self.search(terrain, costs, ends, progress)? {
            return Ok(Err(overflow));
        }
        let shape = terrain.stacked().shape;
        let most = ends.limit.in_units(costs.unit());
        let mut distances = memory::zeros(shape.cells())?;
        vectorized!(simd => for (row, distances) in distances.chunks_mut(shape.cols()).enumerate() {
            for (distances, state) in distances.chunks_mut(SIDE).zip(&self.states[row / SIDE * self.across..]) {
                match state.number.checked_sub(1).filter(|_| state.base <= most) {
                    Some(number) => self.tiles[number as usize].write_row(simd, row % SIDE, [state.base, most], costs.unit(), distances),
                    None => distances.fill(f64::INFINITY),
                }
            }
        });
        Ok(Ok(distances))
    }

    /// Finds the nearest goal, if there are any. [`distance`](Self::distance) works afterwards.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        costs: SmallCosts,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Fitted<Option<Found>>> {
        let (layout, bytes) = (terrain.stacked(), terrain.costs().bytes().expect("small costs are bytes"));
        self.begin(layout, ends)?;
        let mut goals = memory::collect(ends.goal_cells().map(|at| (self.place(layout, at).0 as u32, at)))?;
        goals.sort_unstable();
        let (mut most, mut best) = (ends.limit.in_units(costs.unit()), None);
        while let Some(Reverse((key, index))) = self.heap.pop().filter(|Reverse((key, _))| *key <= most) {
            let state = &mut self.states[index as usize];
            if state.dirty == 0 || state.key != key {
                continue;
            }
            let (dirty, goes_up) = (std::mem::take(&mut state.dirty), state.goes_up);
            let was_visited = std::mem::replace(&mut state.was_visited, true);
            progress.tick(SIDE * SIDE / if was_visited { REVISITS_TO_A_VISIT } else { 1 })?;
            let first = [index as usize / self.across, index as usize % self.across].map(|tiles| tiles * SIDE);
            let tile = &mut self.tiles[state.number as usize - 1];
            let changed = vectorized!(simd => {
                tile::load_costs(simd, layout, bytes, first, &mut self.costs);
                tile.settle(simd, &self.costs, dirty, goes_up)
            });
            let Some(changed) = changed else { return Ok(Err(Overflow)) };
            if !self.pass_on(layout, bytes, (index as usize, first), changed, key)? {
                return Ok(Err(Overflow));
            }
            for &(_, at) in
                goals[goals.partition_point(|goal| goal.0 < index)..].iter().take_while(|goal| goal.0 == index)
            {
                if let Some(units) =
                    self.units(layout, at).filter(|&units| units < most || (units == most && best.is_none()))
                {
                    (most, best) = (units, Some(Found { at, cost: units as f64 * costs.unit() }));
                }
            }
        }
        Ok(Ok(best))
    }

    pub fn distance(&self, layout: &Layout, costs: SmallCosts, at: At) -> f64 {
        self.units(layout, at).map_or(f64::INFINITY, |units| units as f64 * costs.unit())
    }

    fn units(&self, layout: &Layout, at: At) -> Option<u64> {
        let (index, [row, col]) = self.place(layout, at);
        let state = &self.states[index];
        let above_base = self.tiles[state.number.checked_sub(1)? as usize].row(row)[slot(col)];
        (above_base != FAR).then(|| state.base + u64::from(above_base))
    }

    /// A cell's tile, and its row and column in that.
    fn place(&self, layout: &Layout, at: At) -> (usize, [usize; 2]) {
        let [row, col] = layout.place(at).map(|axis| axis as usize);
        (row / SIDE * self.across + col / SIDE, [row % SIDE, col % SIDE])
    }

    fn begin(&mut self, layout: &Layout, ends: Ends) -> Allocated<()> {
        self.reached.drain(..).for_each(|index| self.states[index as usize] = State::zeroed());
        self.across = layout.shape.cols().div_ceil(SIDE);
        let count = layout.shape.rows().div_ceil(SIDE) * self.across;
        memory::ensure_zeros(&mut self.states, count)?;
        memory::grow(&mut self.costs, SIDE, Row::FAR)?;
        self.heap.clear();
        self.tiles.clear();
        if ends.goals.is_empty() && ends.limit.is_none() && self.tiles.capacity() < count {
            self.tiles = memory::with_capacity(count)?;
        }
        for at in ends.start_cells() {
            let (index, [row, col]) = self.place(layout, at);
            let number = self.reach(index, 0)?;
            self.tiles[number].row_mut(row)[slot(col)] = 0;
            self.offer(index, 0, 1 << row, false)?;
        }
        Ok(())
    }

    /// The place of a tile in `tiles`. One that is new gets a base.
    fn reach(&mut self, index: usize, base: u64) -> Allocated<usize> {
        if self.states[index].number == 0 {
            memory::push(&mut self.reached, index as u32)?;
            memory::reserve(&mut self.tiles, 1)?;
            self.tiles.push(Tile::UNREACHED);
            self.states[index] = State { number: self.tiles.len() as u32, base, ..State::zeroed() };
        }
        Ok(self.states[index].number as usize - 1)
    }

    fn offer(&mut self, index: usize, key: u64, rows: u64, goes_up: bool) -> Allocated<()> {
        let state = &mut self.states[index];
        if state.dirty == 0 || key < state.key {
            (state.key, state.goes_up) = (key, goes_up);
            memory::push_to_heap(&mut self.heap, Reverse((key, index as u32)))?;
        }
        state.dirty |= rows;
        Ok(())
    }

    /// Takes the steps out of a tile's rows that have changed. Returns `false` if a distance does not fit.
    fn pass_on(
        &mut self,
        layout: &Layout,
        bytes: &[u8],
        (index, [top, left]): (usize, [usize; 2]),
        changed: u64,
        key: u64,
    ) -> Allocated<bool> {
        const LAST: usize = SIDE - 1;
        let (rows, cols) = (layout.shape.rows(), layout.shape.cols());
        let State { number, base, .. } = self.states[index];
        let whole_row =
            |row: usize| if changed >> row & 1 == 1 { u64::MAX >> (SIDE - (cols - left).min(SIDE)) } else { 0 };
        let in_map = u64::MAX >> (SIDE - (rows - top).min(SIDE));
        // For each side: whether a tile lies beyond it, the step there, and which of its cells to look at.
        let sides = [
            (top > 0, [-1, 0], whole_row(0)),
            (top + SIDE < rows, [1, 0], whole_row(LAST)),
            (left > 0, [0, -1], changed & in_map),
            (left + SIDE < cols, [0, 1], changed & in_map),
        ];
        for (_, [down, right], cells) in sides.into_iter().filter(|&(exists, _, cells)| exists && cells != 0) {
            let beyond = index.wrapping_add_signed(down * self.across as isize + right);
            let numbers = [number as usize - 1, self.reach(beyond, key)?];
            let [ours, theirs] = self.tiles.get_disjoint_mut(numbers).expect("the tiles differ");
            let their_base = self.states[beyond].base;
            let edge = if down + right < 0 { 0 } else { LAST };
            let first =
                (layout.first + top * layout.stride + left).wrapping_add_signed(down * layout.stride as isize + right);
            let (mut dirty, mut least) = (0, i64::from(FAR));
            for along in members(cells) {
                let [[row, col], [to_row, to_col]] =
                    [edge, LAST - edge].map(|edge| if right == 0 { [edge, along] } else { [along, edge] });
                let (from, cost) = (ours.row(row)[slot(col)], bytes[first + row * layout.stride + col]);
                let known = &mut theirs.row_mut(to_row)[slot(to_col)];
                let is_step = (from != FAR) & (cost != u8::MAX);
                let offer = (base + u64::from(from) + u64::from(cost)).wrapping_sub(their_base) as i64;
                if is_step & (offer > MOST_ABOVE_BASE.into()) & (*known == FAR) {
                    return Ok(false);
                }
                let improves = is_step & (offer < i64::from(*known));
                *known = std::hint::select_unpredictable(improves, offer as u16, *known);
                least = least.min(std::hint::select_unpredictable(improves, offer, least));
                dirty |= u64::from(improves) << to_row;
            }
            if dirty != 0 {
                self.offer(
                    beyond,
                    their_base + least as u64,
                    dirty,
                    down < 0 || (down == 0 && self.states[index].goes_up),
                )?;
            }
        }
        Ok(true)
    }
}
