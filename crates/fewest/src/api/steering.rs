//! Steering by a field: toward its sources, or away from them.

use super::field::Field;
use super::lending::FieldView;
use super::workspace::with_spare;
use crate::agents::crowd::Crowd;
use crate::base::cell::Cell;
use crate::base::costs::{MAX_COST, with_costs};
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::base::tolerance::Limit;
use crate::kernels::Seed;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;
use crate::views::Views;

impl Field {
    /// The next cell on a best way from one to its nearest source; `None` at a source, or if there is no way.
    ///
    /// In an [inward](crate::Query::inward) field this looks at the neighbours alone. Otherwise, unless steps
    /// cost the same both ways, the first call works out [`flow`](Self::flow).
    ///
    /// ```
    /// use fewest::{Cell, Grid, Map, Query};
    /// let map = Map::builder(Grid::new((1, 4), &[1; 4])?).build()?;
    /// let field = map.searcher().field(&Query::from_any([(0, 1)]).inward())?;
    /// assert_eq!(field.next_step((0, 3))?, Some(Cell::new(0, 2)));
    /// assert_eq!(field.flow()?, [1, 1, 1, 2]);
    /// assert_eq!(field.flee(1.2)?.next_step((0, 2))?, Some(Cell::new(0, 3)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn next_step(&self, cell: impl Into<Cell>) -> Result<Option<Cell>> {
        let cell = cell.into();
        Ok(Some(self.step_from(cell, self.locate(cell)?)?).filter(|&next| next != cell))
    }

    /// The next cell for each of a crowd. A cell that has no next step stays where it is, and so does a wall.
    ///
    /// ```
    /// use fewest::{Cell, Grid, Map, Query};
    /// let map = Map::builder(Grid::new((1, 4), &[1; 4])?).build()?;
    /// let field = map.searcher().field(&Query::from_any([(0, 1)]).inward())?;
    /// assert_eq!(field.next_steps([(0, 3), (0, 1)])?, [Cell::new(0, 2), Cell::new(0, 1)]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn next_steps(&self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<Vec<Cell>> {
        let mut cells = memory::collect(cells.into_iter().map(Into::into))?;
        // Asked for all at once, so that the cache misses overlap.
        let index = |cell: Cell| self.shape().index(cell).unwrap_or(0);
        for &cell in &cells {
            for row in [index(cell).wrapping_sub(self.shape().cols()), index(cell), index(cell) + self.shape().cols()] {
                memory::prefetch(self.distances.as_ptr().wrapping_add(row).addr());
            }
        }
        let solved = self.solved();
        let looks_around = self.leads_inward() && self.derived.flow.get().is_none();
        with_costs!(self.terrain.costs(), costs => for cell in &mut cells {
            *cell = match looks_around.then(|| solved.downhill_over(costs, *cell)).flatten() {
                Some(next) => next,
                None => self.step_from(*cell, self.terrain.layout().locate(*cell)?)?,
            };
        });
        Ok(cells)
    }

    /// One step for a crowd in which no two units share a cell, swap cells, or cross on diagonals. Units make room for
    /// each other, and come to rest around the sources. Two units on one cell are an error.
    ///
    /// ```
    /// use fewest::{Cell, Grid, Map, Query};
    /// let map = Map::builder(Grid::new((1, 4), &[1; 4])?).build()?;
    /// let field = map.searcher().field(&Query::from_any([(0, 0)]).inward())?;
    /// assert_eq!(field.next_steps_apart([(0, 0), (0, 1), (0, 3)])?, [0, 1, 2].map(|col| Cell::new(0, col)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn next_steps_apart(&self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Result<Vec<Cell>> {
        let (cells, layout) = (memory::collect(cells.into_iter().map(Into::into))?, self.terrain.layout());
        let mut next = self.next_steps(&cells)?;
        let nodes = |cells: &[Cell]| memory::collect(cells.iter().map(|&cell| layout.at(cell)));
        let crowd = Crowd { terrain: &self.terrain, distances: self.distances_inward()?, wanted: &nodes(&next)? };
        with_spare(|scratch| match crowd.step(&nodes(&cells)?, &mut scratch.pibt)? {
            Ok(nodes) => {
                next.iter_mut().zip(nodes).for_each(|(cell, &at)| *cell = layout.cell(at));
                Ok(next)
            }
            Err(pair) => Err(Error::SharedCell {
                agents: pair.map(|unit| unit as usize),
                role: "cell",
                cell: cells[pair[0] as usize],
            }),
        })
    }

    fn distances_inward(&self) -> Result<&[f64]> {
        if self.leads_inward() {
            return Ok(&self.distances);
        } else if let Some(distances) = self.derived.inward.get() {
            return Ok(distances);
        }
        let inward = self.inward_from(memory::copy(&self.sources.given)?, self.sources.limit)?;
        Ok(self.derived.inward.get_or_init(|| inward.distances))
    }

    #[inline]
    fn step_from(&self, cell: Cell, at: At) -> Result<Cell> {
        let layout = self.terrain.layout();
        if self.leads_inward() && self.derived.flow.get().is_none() {
            if self.distance(cell).is_none() {
                return Ok(cell);
            } else if let Some(next) = self.solved().downhill(at) {
                return Ok(layout.cell(next));
            }
        }
        Ok(usize::try_from(self.flow()?[layout.unpadded(at)]).map_or(cell, |index| layout.shape.cell(index)))
    }

    /// Every cell's next step, as an index in row-major order: its own at a source, and -1 if there is no way.
    pub fn flow(&self) -> Result<&[i32]> {
        if let Some(flow) = self.derived.flow.get() {
            return Ok(flow);
        }
        let flow = FieldView::of(self).flow()?;
        Ok(self.derived.flow.get_or_init(|| flow))
    }

    /// A field whose flow leads away from this one's sources, among the cells that it reached.
    ///
    /// An agent heads for the cell where `fear` × the distance from the sources, less the cost of getting there,
    /// is greatest. With a little over 1 it leaves a dead end for a better place; with more it takes longer ways.
    pub fn flee(&self, fear: f64) -> Result<Self> {
        let reached =
            || self.terrain.layout().cells().zip(&self.distances).filter(|(_, distance)| distance.is_finite());
        let farthest = reached().fold(0.0, |farthest, (_, distance)| distance.max(farthest));
        require!(fear > 1.0 && fear * farthest <= MAX_COST, "the fear must be a finite number above 1, not {fear}");
        let refuges = reached().map(|(at, distance)| Seed { at, cost: fear * (farthest - distance) });
        self.inward_from(memory::collect(refuges)?, Limit::NONE)
    }

    pub(super) fn inward_from(&self, seeds: Vec<Seed>, limit: Limit) -> Result<Self> {
        let sources = self.sources.with(seeds, limit, SearchDirection::Inward)?;
        self.sources
            .search(&self.terrain, &Views::default(), |runner| Self::new(self.terrain.clone(), None, sources, runner))
    }

    pub(super) fn leads_inward(&self) -> bool {
        self.sources.rules.is_none()
            && (self.sources.way == SearchDirection::Inward || self.terrain.properties().is_symmetric)
    }
}
