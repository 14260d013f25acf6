//! Changing cells, and keeping every view of the map right at the cost of the change alone.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::map::Map;
use crate::base::cell::Cell;
use crate::base::costs::{Costs, MAX_COST};
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::base::shape::Block;
use crate::plan::patience_of_repair;
use crate::space::layout::At;
use crate::space::terrain::Terrain;

/// A map as it was at some time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    /// Tells it from all other maps.
    pub map: u64,
    edits: u64,
}

/// The latest edits of a map, for the fields that were computed before them.
pub(super) struct History {
    now: Stamp,
    recent: Vec<At>,
}

impl History {
    pub fn new() -> Self {
        static MAPS: AtomicU64 = AtomicU64::new(0);
        Self { now: Stamp { map: MAPS.fetch_add(1, Relaxed), edits: 0 }, recent: Vec::new() }
    }

    pub fn stamp(&self) -> Stamp {
        self.now
    }

    /// The cells edited since an earlier time, if they are remembered.
    pub fn since(&self, then: Stamp) -> Option<&[At]> {
        let count = usize::try_from(self.now.edits - then.edits).ok()?;
        Some(&self.recent[self.recent.len().checked_sub(count)?..])
    }

    /// Forgetting is always safe: an older field is then computed anew.
    fn record(&mut self, at: At, most: usize) {
        if self.recent.len() > most {
            self.recent.clear();
        }
        if memory::push(&mut self.recent, at).is_err() {
            self.recent.clear();
        }
        self.now.edits += 1;
    }
}

impl Map {
    /// Changes a cell's cost; infinity or NaN makes it a wall. Any change drops the index.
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

    /// The same for the rectangle with these opposite corners, both included.
    pub fn fill(&mut self, corner: impl Into<Cell>, opposite: impl Into<Cell>, cost: f64) -> Result<()> {
        let shape = self.shape();
        let (corner, opposite) = (corner.into(), opposite.into());
        shape.locate(corner)?;
        shape.locate(opposite)?;
        let cost = self.checked_cost(corner, cost)?;
        let block = Block::at(corner.axes()).including(opposite.axes());
        let Some(ground) = &self.ground else { return self.change(shape.cells_in(block).map(|cell| (cell, cost))) };

        let seen = ground.preview(block, cost, |cell| can_change(&self.terrain, cell))?;
        self.change(seen.iter().copied())?;
        if let Some(ground) = &mut self.ground {
            shape
                .cells_in(block)
                .filter(|&cell| can_change(&self.terrain, cell))
                .for_each(|cell| ground.set(cell, cost));
        }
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
    fn change(&mut self, changes: impl Iterator<Item = (Cell, f64)> + Clone) -> Result<()> {
        let is_news = |terrain: &Terrain, (cell, cost): (Cell, f64)| {
            can_change(terrain, cell) && !terrain.costs().holds(terrain.layout().at(cell) as usize, cost)
        };
        if !changes.clone().any(|change| is_news(&self.terrain, change)) {
            return Ok(());
        }
        let terrain = Terrain::unshare(&mut self.terrain)?;
        changes.clone().try_for_each(|(_, cost)| terrain.make_room_for(cost))?;

        self.index = None;
        let worth_remembering = patience_of_repair(terrain.traits());
        for (cell, cost) in changes {
            if is_news(terrain, (cell, cost)) {
                let at = terrain.layout().at(cell);
                let before = terrain.cost(at);
                terrain.change(at, cost);
                self.views.note_change(terrain, at, before);
                self.history.record(at, worth_remembering);
            }
        }
        if terrain.finish_edits() {
            self.views.note_new_range(terrain);
        }
        Ok(())
    }
}

/// A cell with no height stays a wall.
fn can_change(terrain: &Terrain, cell: Cell) -> bool {
    !terrain.is_void(terrain.layout().at(cell))
}
