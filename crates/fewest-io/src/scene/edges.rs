//! From an [`EdgesSpec`] to the edges of a map.

use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, Grid, Map, MapBuilder, Moves};

use super::locating::Locator;
use super::spec::{ARROWS, EdgesSpec, Pairs, Place};
use super::{Level, Scene, Tell};
use crate::error::{Error, Result, refuse};
use crate::files::need_readers;
use crate::message::{Message, counted};
use crate::{Records, text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Fence,
    Edge,
    Portal,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Fence => "a fence",
            Self::Edge => "an edge",
            Self::Portal => "a portal",
        }
    }
}

/// Takes each pair and its cost. An error gets the pair's file and line.
type VisitPair<'a> = &'a mut dyn FnMut(Cell, Cell, f64) -> Result<()>;

impl Locator<'_> {
    pub(super) fn pairs(self, all: &[Pairs], kind: Kind, tell: Tell) -> Result<Vec<(Cell, Cell, f64)>> {
        let mut found = Vec::new();
        self.visit_pairs(all, kind, tell, &mut |from, to, cost| Ok(memory::push(&mut found, (from, to, cost))?))?;
        Ok(found)
    }

    fn visit_pairs(self, all: &[Pairs], kind: Kind, tell: Tell, visit: VisitPair) -> Result<()> {
        all.iter().try_for_each(|pairs| match pairs {
            Pairs::Places { from, to, costs } => {
                self.visit_places([from, to], costs, kind, tell, visit).map_err(|error| error.about(kind.noun()))
            }
            Pairs::File(path) => self.visit_rows(path, kind, tell, visit),
            Pairs::Known(pairs) => pairs.iter().try_for_each(|&(from, to, cost)| visit(from, to, cost)),
        })
    }

    fn visit_places(
        self,
        [from, to]: [&[Place]; 2],
        costs: &[f64],
        kind: Kind,
        tell: Tell,
        visit: VisitPair,
    ) -> Result<()> {
        let from = self.cells(from, tell)?;
        let to = self.cells(to, tell)?;
        if from.len() != to.len() {
            refuse!("one end is {}, but the other is {}", counted(from.len(), "cell"), to.len());
        } else if costs.is_empty() && kind == Kind::Edge {
            refuse!("it needs a cost, or wall");
        } else if costs.len() > 1 && costs.len() != from.len() {
            refuse!("there are {} costs for {}", costs.len(), counted(from.len(), "pair"));
        }
        let costs = costs.iter().copied().cycle().chain(std::iter::repeat(0.0));
        from.into_iter().zip(to).zip(costs).try_for_each(|((from, to), cost)| visit(from, to, cost))
    }

    fn visit_rows(self, path: &Path, kind: Kind, tell: Tell, visit: VisitPair) -> Result<()> {
        need_readers!();
        let bytes = self.reader.resolver.read(path)?;
        let columns = self.reader.columns_of_pairs(&text::decode(&bytes));
        let (records, costs) = Records::parse_priced(path, &bytes, columns.titles)?;
        match (kind, &costs) {
            (Kind::Edge, None) => return Err(Error::new("there is no column cost").in_file(path.display())),
            (Kind::Fence, Some(_)) => {
                tell(Level::Warning.about(path.display(), Message::new("its costs have no effect on fences")));
            }
            _ => {}
        }
        if records.is_empty() {
            tell(Level::Warning.about(path.display(), Message::new("this file has no rows")));
        }
        let mut costs = costs.into_iter().flatten();
        let mut first = None;
        self.reader.visit_records(path, &records, columns, tell, &mut |spot| match first.take() {
            Some(from) => visit(from, spot.cell, costs.next().unwrap_or(0.0)),
            None => {
                first = Some(spot.cell);
                Ok(())
            }
        })
    }

    /// Gives a map its edges.
    pub(super) fn lay(self, spec: &EdgesSpec, mut builder: MapBuilder, tell: Tell) -> Result<MapBuilder> {
        let EdgesSpec { fences, costs, portals, one_way, arrows, wrap } = spec;
        for (a, b, _) in self.pairs(fences, Kind::Fence, tell)? {
            builder = builder.fence(a, b);
        }
        for (from, to, cost) in self.pairs(costs, Kind::Edge, tell)? {
            builder = builder.edge(from, to, cost);
        }
        for (from, to, cost) in self.pairs(portals, Kind::Portal, tell)? {
            builder = builder.portal(from, to, cost);
        }
        for (direction, places) in one_way {
            builder = builder.one_way(self.cells(places, tell)?, *direction);
        }
        for (arrow, direction) in ARROWS.into_iter().filter(|_| *arrows) {
            builder = builder.one_way(self.lettered(&arrow.to_string())?, direction);
        }
        if let Some(wrap) = *wrap {
            let info = self.reader.info;
            for [a, b] in info.fences.round_the_sides(wrap, info.shape)? {
                builder = builder.fence(a, b);
            }
            builder = builder.wrap(wrap);
        }
        Ok(builder)
    }

    /// For a map that could not be built: tries each pair on a bare one, so that the error names its row.
    pub(super) fn find_bad_pair(self, spec: &EdgesSpec, moves: Moves) -> Result<()> {
        let shape = self.reader.info.shape;
        if [&spec.fences, &spec.costs, &spec.portals].iter().all(|pairs| pairs.is_empty()) || moves == Moves::Any {
            return Ok(());
        }
        let bare = Map::builder(Grid::from_bytes(shape, memory::filled(shape.cells(), 1)?)?).moves(moves);
        let Ok(mut bare) = spec.wrap.into_iter().fold(bare, MapBuilder::wrap).build() else { return Ok(()) };
        self.visit_pairs(&spec.fences, Kind::Fence, &mut drop, &mut |a, b, _| Ok(bare.set_fence(a, b, true)?))?;
        self.visit_pairs(&spec.costs, Kind::Edge, &mut drop, &mut |a, b, cost| Ok(bare.set_edge(a, b, Some(cost))?))?;
        self.visit_pairs(&spec.portals, Kind::Portal, &mut drop, &mut |from, to, cost| {
            if !(0.0..f64::INFINITY).contains(&cost) {
                refuse!("its cost must be a number from 0, not {cost}");
            }
            Ok(bare.sees(from, to).map(drop)?)
        })
    }
}

impl Scene {
    /// An edit may shut a portal, but one that is shut from the start is a mistake.
    pub(super) fn check_portals(&self, portals: &[Pairs]) -> Result<()> {
        let is_new = |pairs: &Pairs| !matches!(pairs, Pairs::Known(_));
        let is_shut = |(from, to, _)| self.map.cost(from).is_none() || self.map.cost(to).is_none();
        if !portals.iter().any(is_new) || !self.map.portals().any(is_shut) {
            return Ok(());
        }
        self.locator(self.frame).visit_pairs(portals, Kind::Portal, &mut drop, &mut |from, to, _| {
            Ok(self.usable(from).and(self.usable(to)).map(drop)?)
        })
    }
}
