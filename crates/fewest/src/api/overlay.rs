//! Walls, penalties and zones of control for one question. They are laid over a copy of the map, which is kept from one
//! question to the next, so that each takes time only for the cells that differ.

use std::sync::Arc;

use super::history::Version;
use super::map::Map;
use crate::base::cell::Cell;
use crate::base::costs::{Costs, MAX_COST};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::shape::Block;
use crate::base::sorting::sort_by_cell;
use crate::index::Index;
use crate::kernels::Seed;
use crate::plan::run::World;
use crate::space::base_costs::Edit;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::Views;

/// What one question changes of its map.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Overlay {
    pub avoid: Vec<Cell>,
    pub penalties: Vec<(Cell, f64)>,
    pub no_exit: Vec<Cell>,
}

/// A copy of a map with an overlay.
pub(super) struct OverlaidMap {
    pub terrain: Arc<Terrain>,
    views: Views,
    stamp: Version,
    changes: Changes,
    /// The overlay, if no start was exempt from it; so that a batch applies it once.
    applied: Option<Arc<Overlay>>,
}

/// An overlay, as the agent sees it.
#[derive(Default)]
struct Changes {
    /// The cells that cost more than on the map, sorted.
    raised: Vec<(At, f64)>,
    no_exit: Vec<At>,
    has_exemptions: bool,
}

impl OverlaidMap {
    /// The terrain and the world that a question is asked in. `kept` is brought up to date if there is an overlay.
    #[inline]
    pub fn world_of<'a>(
        kept: &'a mut Option<Self>,
        map: &'a Map,
        overlay: Option<&Arc<Overlay>>,
        starts: &[Seed],
    ) -> Result<(&'a Arc<Terrain>, World<'a>)> {
        let Some(overlay) = overlay else { return Ok((&map.terrain, map.world())) };
        let Self { terrain, views, .. } = Self::of(kept, map, overlay, starts)?;
        // An overlay makes no way cheaper, so the landmarks' bounds still hold.
        let index = map.index.as_ref().filter(|index| matches!(index, Index::Landmarks(_)));
        Ok((terrain, World { terrain, views, index }))
    }

    fn of<'a>(kept: &'a mut Option<Self>, map: &Map, overlay: &Arc<Overlay>, starts: &[Seed]) -> Result<&'a Self> {
        if kept.as_ref().is_some_and(|kept| kept.fits(map, overlay, starts)) {
            return Ok(kept.as_ref().expect("it fits"));
        }
        let changes = Changes::of(map, overlay, starts)?;
        // Taken out, so that an error leaves nothing half done. One that a field still shares would be copied anyway.
        let usable =
            kept.take().filter(|kept| Arc::strong_count(&kept.terrain) == 1 && map.history.since(kept.stamp).is_some());
        let mut this = match usable {
            Some(this) => this,
            None => Self {
                terrain: Arc::new(map.terrain.try_clone()?),
                views: Views::default(),
                stamp: map.history.stamp(),
                changes: Changes::default(),
                applied: None,
            },
        };
        this.applied = (!changes.has_exemptions).then(|| overlay.clone());
        this.follow(map, changes)?;
        Ok(kept.insert(this))
    }

    /// Whether it was made for this very overlay on this map as it is now, and no start is exempt from it.
    fn fits(&self, map: &Map, overlay: &Arc<Overlay>, starts: &[Seed]) -> bool {
        self.stamp == map.history.stamp()
            && starts.iter().all(|seed| self.terrain.is_free(seed.at) && !self.terrain.has_no_exit(seed.at))
            && self.applied.as_ref().is_some_and(|applied| Arc::ptr_eq(applied, overlay) || applied == overlay)
    }

    fn follow(&mut self, map: &Map, changes: Changes) -> Allocated<()> {
        let edits = map.history.since(self.stamp).expect("one whose edits are forgotten is made anew");
        let terrain = Terrain::unshare(&mut self.terrain)?;
        for &at in &self.changes.no_exit {
            terrain.set_no_exit(at, false)?;
            self.views.note_edge(terrain, [terrain.layout().cell(at); 2]);
        }
        let is_raised = |at: At| changes.raised.binary_search_by_key(&at, |&(at, _)| at).is_ok();
        let touched = self.changes.raised.iter().map(|&(at, _)| at).chain(edits.cells.iter().copied());
        for at in touched.filter(|&at| !is_raised(at)) {
            let before = terrain.cost(at);
            terrain.make_room_for(map.terrain.cost(at))?;
            terrain.copy_cell(&map.terrain, at);
            self.views.note_change(terrain, at, before);
        }
        for &(at, cost) in &changes.raised {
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
        changes.no_exit.iter().try_for_each(|&at| terrain.set_no_exit(at, true))?;
        self.views.finish_edits(terrain);
        self.stamp = map.history.stamp();
        self.changes = changes;
        Ok(())
    }
}

impl Changes {
    fn of(map: &Map, overlay: &Overlay, starts: &[Seed]) -> Result<Self> {
        let terrain = &*map.terrain;
        let layout = terrain.layout();
        overlay.check(terrain)?;
        let mut starts = memory::collect(starts.iter().map(|seed| seed.at))?;
        starts.sort_unstable();
        let is_start = |at: At| starts.binary_search(&at).is_ok();
        let is_under_agent = |cell: Cell| {
            let reach = map.size() as i64 - 1;
            let [layer, row, col] = cell.axes();
            let corner = [if map.has_floors() { layer } else { layer - reach }, row - reach, col - reach];
            layout.shape.cells_in(Block::at(cell.axes()).including(corner)).any(|place| is_start(layout.at(place)))
        };

        let mut this = Self::default();
        let mut extras = memory::with_capacity(overlay.avoid.len() + overlay.penalties.len())?;
        for (cell, extra) in overlay.extras() {
            let at = layout.locate(cell)?;
            match extra == f64::INFINITY && is_under_agent(cell) {
                true => this.has_exemptions = true,
                false => extras.push((at, extra)),
            }
        }
        for &cell in &overlay.no_exit {
            match layout.locate(cell)? {
                at if is_start(at) => this.has_exemptions = true,
                at => memory::push(&mut this.no_exit, at)?,
            }
        }
        this.raised = raised_by(map, extras)?;
        // A wall beside a start may leave an agent with a size no room there.
        let count = this.raised.len();
        this.raised.retain(|&(at, cost)| cost.is_finite() || !is_start(at));
        this.has_exemptions |= this.raised.len() < count;
        Ok(this)
    }
}

impl Overlay {
    /// What is added to each cell. That is infinite for one to avoid.
    fn extras(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.avoid.iter().map(|&cell| (cell, f64::INFINITY)).chain(self.penalties.iter().copied())
    }

    fn check(&self, terrain: &Terrain) -> Result<()> {
        let (properties, moves) = (terrain.properties(), &terrain.movement().moves);
        require!(
            self.no_exit.is_empty() || !properties.has_lines(),
            "moves {moves} has no steps, and so no cells without an exit; moves 16 does"
        );
        if let Some((cell, extra)) = self.penalties.iter().find(|(_, extra)| extra.is_nan() || *extra < 0.0) {
            require!(false, "the penalty of cell {cell} is {extra}, but it must be 0 or more");
        }
        if self.penalties.iter().any(|(_, extra)| extra.is_finite()) {
            require!(
                !properties.is_any_angle,
                "moves any is for maps of one cost, and takes no penalty; moves 16 does"
            );
            require!(
                !matches!(terrain.costs(), Costs::Longs(_)),
                "a map with integer costs past 2^53 takes no penalty"
            );
        }
        Ok(())
    }
}

/// What the agent would see after some costs are added to cells, where that differs from the map. It is sorted.
fn raised_by(map: &Map, mut extras: Vec<(At, f64)>) -> Result<Vec<(At, f64)>> {
    let terrain = &*map.terrain;
    let layout = terrain.layout();
    sort_by_cell(&mut extras);
    extras.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        first.1 += if is_same { later.1 } else { 0.0 };
        is_same
    });
    let own_cost = |at: At| map.ground.as_ref().map_or(terrain.cost(at), |ground| ground.cost(layout.unpadded(at)));
    extras.retain(|&(at, _)| own_cost(at).is_finite());
    for (at, extra) in &mut extras {
        *extra += own_cost(*at);
        require!(
            extra.is_infinite() || (*extra <= MAX_COST && terrain.sums_stay_finite(*extra)),
            "with its penalty, cell {} would cost more than 1e290",
            layout.cell(*at)
        );
    }
    let Some(ground) = &map.ground else { return Ok(extras) };
    let edits = memory::collect(extras.iter().map(|&(at, cost)| Edit { index: layout.unpadded(at), cost }))?;
    let mut raised = ground.preview(terrain, &edits, &mut Progress::new(None))?;
    sort_by_cell(&mut raised);
    raised.dedup_by_key(|(at, _)| *at);
    Ok(raised)
}
