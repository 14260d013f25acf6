//! Changing cells, and keeping every view of the map right at the cost of the change alone.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::map::Map;
use crate::base::cell::Cell;
use crate::base::costs::{Costs, MAX_COST};
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::shape::Block;
use crate::base::sorting::sort_by_numbers;
use crate::plan::fields::repair_budget;
use crate::space::base_costs::Edit;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::travel_mode::TravelMode;
use crate::views::Views;

/// An edit of more cells than this, and of more than one in so many of the map's, is made in a copy. It can then be
/// stopped at any time.
const LONG_EDIT: usize = 1 << 19;
const CELLS_TO_ONE_IN_PLACE: usize = 32;

impl Map {
    /// Changes a cell's cost; infinity or NaN makes it a wall. The index of a weighted map is kept while no cell costs less
    /// than when it was prepared. Any other change drops the index.
    ///
    /// This takes constant time, with two exceptions that each happen once: the costs are copied if a
    /// [`Field`](crate::Field) still shares them, and are widened if the new one needs a larger type.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let mut map = Map::builder(Grid::new((3, 3), &[1; 9])?).build()?;
    /// let mut field = map.field([(0, 0)])?;
    /// map.fill((0, 1), (1, 1), f64::INFINITY)?;
    /// map.set((2, 1), 5.0)?;
    /// assert_eq!(map.distance((0, 0), (0, 2))?, Some(10.0));
    /// assert_eq!(field.distance((0, 2)), Some(2.0));
    /// field.repair(&map)?;
    /// assert_eq!(field.distance((0, 2)), Some(10.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn set(&mut self, cell: impl Into<Cell>, cost: f64) -> Result<()> {
        let cell = cell.into();
        self.fill(cell, cell, cost)
    }

    /// Sets the cost of every cell in the rectangle with these opposite corners, both included.
    pub fn fill(&mut self, corner: impl Into<Cell>, opposite: impl Into<Cell>, cost: f64) -> Result<()> {
        self.fill_watched([corner.into(), opposite.into()], cost, &mut Progress::new(None))
    }

    /// [`fill`](Self::fill) with a callback like that of [`Query::progress`](crate::Query::progress). An edit that it
    /// stops leaves the map as it was.
    pub fn fill_with_progress(
        &mut self,
        corner: impl Into<Cell>,
        opposite: impl Into<Cell>,
        cost: f64,
        callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.fill_watched([corner.into(), opposite.into()], cost, &mut Progress::new(Some(&callback)))
    }

    /// Gives many cells each its own cost, as one edit: all change or none does, and an agent's size is worked out
    /// once for them all. If a cell comes twice, the later cost holds.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let mut map = Map::builder(Grid::new((1, 6), &[1; 6])?).radius(1.0).build()?;
    /// map.set_many([((0, 0), f64::INFINITY), ((0, 4), 7.0)])?;
    /// assert_eq!((map.cost((0, 1)), map.cost((0, 4))), (None, Some(7.0)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn set_many(&mut self, costs: impl IntoIterator<Item = (impl Into<Cell>, f64)>) -> Result<()> {
        self.set_watched(costs, &mut Progress::new(None))
    }

    /// [`set_many`](Self::set_many) with a callback as for [`fill_with_progress`](Self::fill_with_progress).
    pub fn set_many_with_progress(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Cell>, f64)>,
        callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.set_watched(costs, &mut Progress::new(Some(&callback)))
    }

    /// Changes how cells are crossed, on a map that has [travel modes](crate::MapBuilder::travel_modes). That drops the
    /// index, and a field's repair then takes as long as a new field.
    pub fn set_travel_modes(&mut self, modes: impl Iterator<Item = (Cell, TravelMode)> + Clone) -> Result<()> {
        let layout = *self.terrain.layout();
        let known = self.terrain.slopes().map_or(&[][..], |slopes| slopes.modes());
        require!(!known.is_empty(), "this map has no travel modes");
        modes.clone().try_for_each(|(cell, _)| layout.locate(cell).map(drop))?;
        if modes.clone().all(|(cell, mode)| known[layout.at(cell) as usize] == mode) {
            return Ok(());
        }
        let terrain = Terrain::unshare(&mut self.terrain)?;
        modes.for_each(|(cell, mode)| terrain.change_mode(layout.at(cell), mode));
        terrain.finish_edits();
        (self.views, self.index) = (Views::default(), None);
        self.history.record_many();
        Ok(())
    }

    fn fill_watched(&mut self, [corner, opposite]: [Cell; 2], cost: f64, progress: &mut Progress) -> Result<()> {
        let layout = *self.terrain.layout();
        layout.locate(corner)?;
        layout.locate(opposite)?;
        let cost = self.checked_cost(corner, cost)?;
        let block = Block::at(corner.axes()).including(opposite.axes());
        let cells = layout.shape.cells_in(block);
        if self.ground.is_some() {
            return self.set_watched(cells.map(|cell| (cell, cost)), progress);
        }
        self.change(cells.map(|cell| (layout.at(cell), cost)), block.cells(), progress)
    }

    fn set_watched(
        &mut self,
        costs: impl IntoIterator<Item = (impl Into<Cell>, f64)>,
        progress: &mut Progress,
    ) -> Result<()> {
        let layout = *self.terrain.layout();
        let mut changes = Vec::new();
        for (cell, cost) in costs {
            let cell = cell.into();
            memory::push(&mut changes, (layout.locate(cell)?, self.checked_cost(cell, cost)?))?;
            progress.tick(1)?;
        }
        let Some(ground) = &self.ground else { return self.change(changes.iter().copied(), changes.len(), progress) };

        // A cell with no height stays a wall.
        let later_first = changes.iter().rev().filter(|&&(at, _)| !self.terrain.is_void(at));
        let mut edits = memory::collect(later_first.map(|&(at, cost)| Edit { index: layout.unpadded(at), cost }))?;
        sort_by_numbers(&mut edits, |edit| [edit.index as u64, 0])?;
        edits.dedup_by_key(|edit| edit.index);
        edits.retain(|edit| ground.cost(edit.index) != edit.cost);
        self.change_ground(&edits, progress)
    }

    /// Edits the map's own costs under an agent with a size, and so those that it sees.
    pub(super) fn change_ground(&mut self, edits: &[Edit], progress: &mut Progress) -> Result<()> {
        let Some(ground) = &self.ground else { return Ok(()) };
        let changes = ground.preview(&self.terrain, edits, progress)?;
        self.change(changes.iter().copied(), changes.len(), progress)?;
        self.ground.iter_mut().for_each(|ground| ground.apply(edits));
        Ok(())
    }

    fn checked_cost(&self, cell: Cell, cost: f64) -> Result<f64> {
        if cost.is_nan() || cost == f64::INFINITY {
            return Ok(f64::INFINITY);
        }
        if !(0.0..=MAX_COST).contains(&cost) || !self.terrain.sums_stay_finite(cost) {
            return Err(Error::BadCost { cell, cost });
        }
        let costs = self.terrain.costs();
        require!(
            !matches!(costs, Costs::Longs(_)) || costs.can_hold(cost),
            "a map with integer costs past 2^53 cannot take the cost {cost}"
        );
        Ok(cost.abs())
    }

    /// All that can fail comes first, so an error leaves the map as it was.
    fn change(
        &mut self,
        changes: impl Iterator<Item = (At, f64)> + Clone,
        count: usize,
        progress: &mut Progress,
    ) -> Result<()> {
        if !changes.clone().any(|change| is_change(&self.terrain, change)) {
            return Ok(());
        } else if count > LONG_EDIT.max(self.shape().cells() / CELLS_TO_ONE_IN_PLACE) {
            return self.change_in_copy(changes, progress);
        }
        let terrain = Terrain::unshare(&mut self.terrain)?;
        changes.clone().try_for_each(|(_, cost)| terrain.make_room_for(cost))?;

        let worth_remembering = repair_budget(terrain.properties());
        for (at, cost) in changes {
            if is_change(terrain, (at, cost)) {
                self.index.take_if(|index| !index.survives(terrain, at, cost));
                let before = terrain.cost(at);
                terrain.change(at, cost);
                self.views.note_change(terrain, at, before);
                self.history.record_cell(at, worth_remembering);
            }
        }
        self.views.finish_edits(terrain);
        Ok(())
    }

    fn change_in_copy(&mut self, changes: impl Iterator<Item = (At, f64)>, progress: &mut Progress) -> Result<()> {
        let mut terrain = self.terrain.try_clone()?;
        let mut keeps_index = true;
        for (at, cost) in changes {
            terrain.make_room_for(cost)?;
            if is_change(&terrain, (at, cost)) {
                keeps_index =
                    keeps_index && self.index.as_mut().is_some_and(|index| index.survives(&terrain, at, cost));
                terrain.change(at, cost);
            }
            progress.tick(1)?;
        }
        terrain.finish_edits();
        self.terrain = Arc::new(terrain);
        self.views = Views::default();
        self.index.take_if(|_| !keeps_index);
        self.history.record_many();
        Ok(())
    }
}

/// A cell with no height stays a wall.
#[inline]
fn is_change(terrain: &Terrain, (at, cost): (At, f64)) -> bool {
    !terrain.costs().holds(at as usize, cost) && !terrain.is_void(at)
}
