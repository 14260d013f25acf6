//! Walls for one question. They are put up in a copy of the map, which is kept from one question to the next, so that
//! each takes time only for the cells that differ.

use std::sync::Arc;

use super::history::Version;
use super::map::Map;
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::shape::Block;
use crate::base::sorting::sort_by_cell;
use crate::kernels::Seed;
use crate::plan::run::World;
use crate::space::base_costs::Edit;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::Views;

pub(super) struct AvoidedMap {
    pub terrain: Arc<Terrain>,
    views: Views,
    stamp: Version,
    /// The cells that cost more here than on the map, sorted.
    raised: Vec<(At, f64)>,
    /// The cells to avoid as they were given, if no start was exempt; so that a batch applies them once.
    given: Vec<Cell>,
}

impl AvoidedMap {
    /// Makes `kept` the map with some cells as walls, but for those that the agent starts on.
    pub fn of<'a>(kept: &'a mut Option<Self>, map: &Map, avoid: &[Cell], starts: &[Seed]) -> Result<&'a Self> {
        if kept.as_ref().is_some_and(|kept| kept.fits(map, avoid, starts)) {
            return Ok(kept.as_ref().expect("it fits"));
        }
        let (raised, has_exemptions) = raised_by(map, avoid, starts)?;
        // Taken out, so that an error leaves nothing half done. One that a field still shares would be copied anyway.
        let usable = kept.take().filter(|avoided_map| {
            Arc::strong_count(&avoided_map.terrain) == 1 && map.history.since(avoided_map.stamp).is_some()
        });
        let mut avoided_map = match usable {
            Some(avoided_map) => avoided_map,
            None => Self {
                terrain: Arc::new(map.terrain.try_clone()?),
                views: Views::default(),
                stamp: map.history.stamp(),
                raised: Vec::new(),
                given: Vec::new(),
            },
        };
        avoided_map.follow(map, raised)?;
        avoided_map.given = memory::copy(if has_exemptions { &[] } else { avoid })?;
        Ok(kept.insert(avoided_map))
    }

    /// Whether it was made for these very cells on this map as it is now, and none of them bears on a start.
    fn fits(&self, map: &Map, avoid: &[Cell], starts: &[Seed]) -> bool {
        let is_current =
            map.history.since(self.stamp).is_some_and(|edits| edits.cells.is_empty() && edits.edges.is_empty());
        is_current
            && !avoid.is_empty()
            && starts.iter().all(|seed| self.terrain.is_free(seed.at))
            && self.given == avoid
    }

    pub fn world(&self) -> World<'_> {
        World { terrain: &self.terrain, views: &self.views, index: None }
    }

    fn follow(&mut self, map: &Map, raised: Vec<(At, f64)>) -> Allocated<()> {
        let edits = map.history.since(self.stamp).expect("one whose edits are forgotten is made anew");
        let terrain = Terrain::unshare(&mut self.terrain)?;
        let is_raised = |at: At| raised.binary_search_by_key(&at, |&(at, _)| at).is_ok();
        for at in self.raised.iter().map(|&(at, _)| at).chain(edits.cells.iter().copied()).filter(|&at| !is_raised(at))
        {
            let before = terrain.cost(at);
            terrain.make_room_for(map.terrain.cost(at))?;
            terrain.copy_cell(&map.terrain, at);
            self.views.note_change(terrain, at, before);
        }
        for &(at, cost) in &raised {
            let before = terrain.cost(at);
            if before != cost {
                terrain.make_room_for(cost)?;
                terrain.change(at, cost);
                self.views.note_change(terrain, at, before);
            }
        }
        for &edit in edits.edges {
            terrain.edit_edge(edit)?;
            self.views.note_edge(terrain, edit.ends());
        }
        self.views.finish_edits(terrain);
        self.stamp = map.history.stamp();
        self.raised = raised;
        Ok(())
    }
}

/// What the agent would see, where that differs from the map; and whether any cell was exempt for a start.
fn raised_by(map: &Map, avoid: &[Cell], starts: &[Seed]) -> Result<(Vec<(At, f64)>, bool)> {
    let terrain = &*map.terrain;
    let layout = terrain.layout();
    let mut starts = memory::collect(starts.iter().map(|seed| seed.at))?;
    starts.sort_unstable();
    let is_start = |at: At| starts.binary_search(&at).is_ok();
    let is_under_agent = |cell: Cell| {
        let corner = std::array::from_fn(|axis| cell.axes()[axis] + 1 - map.size() as i64);
        let places = Block::at(cell.axes()).including(corner);
        layout.shape.cells_in(places).any(|place| is_start(layout.at(place)))
    };
    let mut walls = memory::with_capacity(avoid.len())?;
    for &cell in avoid {
        let at = layout.locate(cell)?;
        if !is_under_agent(cell) {
            walls.push((at, f64::INFINITY));
        }
    }
    let has_exemptions = walls.len() < avoid.len();
    sort_by_cell(&mut walls);
    walls.dedup();
    let Some(ground) = &map.ground else { return Ok((walls, has_exemptions)) };

    let edits = walls.iter().map(|&(at, cost)| Edit { index: layout.unpadded(at), cost });
    let edits = memory::collect(edits.filter(|edit| ground.cost(edit.index).is_finite()))?;
    let mut raised = ground.preview(terrain, &edits, &mut Progress::new(None))?;
    let count = raised.len();
    raised.retain(|&(at, cost)| cost.is_finite() || !is_start(at));
    let has_exemptions = has_exemptions || raised.len() < count;
    sort_by_cell(&mut raised);
    raised.dedup_by_key(|(at, _)| *at);
    Ok((raised, has_exemptions))
}
