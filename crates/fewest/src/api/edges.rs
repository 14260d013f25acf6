//! Changing a map's edges, and listing them.

use super::map::Map;
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::progress::Progress;
use crate::plan::fields::repair_budget;
use crate::space::base_costs::Edit;
use crate::space::direction::Direction;
use crate::space::terrain::Terrain;
use crate::space::terrain::edging::EdgeEdit;

impl Map {
    /// Gives one step a cost, as [`MapBuilder::edge`](crate::MapBuilder::edge) does; `None` takes that away again.
    /// It drops the index, and [`Field::repair`](crate::Field::repair) takes it in.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let mut map = Map::builder(Grid::new((2, 2), &[1; 4])?).build()?;
    /// map.set_fence((0, 0), (0, 1), true)?;
    /// assert_eq!(map.distance((0, 0), (0, 1))?, Some(3.0));
    /// map.set_edge((0, 0), (0, 1), Some(2.0))?; // a gate, one way
    /// assert_eq!((map.distance((0, 0), (0, 1))?, map.distance((0, 1), (0, 0))?), (Some(2.0), Some(3.0)));
    /// assert_eq!((map.fences().count(), map.edges()?.len()), (1, 1));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn set_edge(&mut self, from: impl Into<Cell>, to: impl Into<Cell>, cost: Option<f64>) -> Result<()> {
        self.edit_edge(EdgeEdit::Cost([from.into(), to.into()], cost))
    }

    /// Adds a [portal](crate::MapBuilder::portal), or changes its cost; `None` removes it.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let mut map = Map::builder(Grid::new((1, 9), &[1; 9])?).build()?;
    /// map.set_portal((0, 1), (0, 8), Some(0.5))?;
    /// assert_eq!(map.distance((0, 0), (0, 8))?, Some(1.5));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn set_portal(&mut self, from: impl Into<Cell>, to: impl Into<Cell>, cost: Option<f64>) -> Result<()> {
        self.edit_edge(EdgeEdit::Portal([from.into(), to.into()], cost))
    }

    fn edit_edge(&mut self, edit: EdgeEdit) -> Result<()> {
        let edit = self.terrain.checked(edit)?;
        if self.terrain.is_changed_by(edit) { self.change_edge(edit) } else { Ok(()) }
    }

    /// Puts up a [fence](crate::MapBuilder::fence), or takes it down.
    pub fn set_fence(&mut self, a: impl Into<Cell>, b: impl Into<Cell>, stands: bool) -> Result<()> {
        let ends = [a.into(), b.into()];
        let edit = self.terrain.checked(EdgeEdit::Fence(ends, stands))?;
        if !self.terrain.is_changed_by(edit) {
            return Ok(());
        }
        // After this, the edge itself can be changed without fail.
        Terrain::unshare(&mut self.terrain)?.make_room_for_edges()?;
        if let Err(error) = self.fence_ground(ends, stands) {
            self.ground.iter_mut().for_each(|ground| _ = ground.set_fence(ends, !stands));
            return Err(error);
        }
        self.change_edge(edit)
    }

    /// Works out again what an agent with a size sees around a fence.
    fn fence_ground(&mut self, mut ends: [Cell; 2], stands: bool) -> Result<()> {
        let layout = self.terrain.layout();
        let Some(ground) = &mut self.ground else { return Ok(()) };
        ground.set_fence(ends, stands)?;
        ends.sort_unstable();
        let as_they_are =
            ends.map(|cell| layout.unpadded(layout.at(cell))).map(|index| Edit { index, cost: ground.cost(index) });
        self.change_ground(&as_they_are, &mut Progress::new(None))
    }

    fn change_edge(&mut self, edit: EdgeEdit) -> Result<()> {
        let terrain = Terrain::unshare(&mut self.terrain)?;
        terrain.edit_edge(edit)?;
        self.index = None;
        self.views.note_edge(terrain, edit.ends());
        self.views.finish_edits(terrain);
        let worth_remembering = repair_budget(terrain.properties());
        self.history.record_edge(edit, worth_remembering);
        edit.ends().into_iter().for_each(|cell| self.history.record_cell(terrain.layout().at(cell), worth_remembering));
        Ok(())
    }

    /// The cells on either side of each fence.
    pub fn fences(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.terrain.fences().map(Into::into)
    }

    /// The steps that have costs of their own: from, to, and the cost.
    pub fn edges(&self) -> Result<Vec<(Cell, Cell, f64)>> {
        let Some(edges) = self.terrain.edges() else { return Ok(Vec::new()) };
        let cell = |at| self.terrain.layout().cell(at);
        Ok(memory::collect(edges.own_costs()?.into_iter().map(|step| (cell(step.from), cell(step.to), step.cost)))?)
    }

    /// The portals, likewise.
    pub fn portals(&self) -> impl Iterator<Item = (Cell, Cell, f64)> {
        let cell = |at| self.terrain.layout().cell(at);
        let portals = self.terrain.edges().into_iter().flat_map(|edges| edges.portals());
        portals.map(move |portal| (cell(portal.from), cell(portal.to), portal.cost))
    }

    /// The one-way cells.
    pub fn one_way(&self) -> impl Iterator<Item = (Cell, Direction)> {
        self.terrain.arrows()
    }
}
