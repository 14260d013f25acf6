//! A path in the terms of the question as it was put, before any end was snapped or skipped.

use fewest::internal::memory;
use fewest::{Cell, Path};

use super::Question;
use super::ends::{Ends, Fate};
use super::zoning::Zoning;
use crate::Id;
use crate::error::Result;

/// A path, and which of the places that were given it has. A zone counts as one place.
pub struct Route {
    /// The engine's.
    pub path: Path,
    /// Whether it owes one of its ends to snapping.
    pub is_snapped: bool,
    /// The place of its start among those given.
    pub start_index: usize,
    /// The same for its goal, if it ends at one.
    pub goal_index: Option<usize>,
    /// Those of its start and its goal, if they have any.
    pub ids: [Option<Id>; 2],
    /// The place of each stop, as they are made.
    pub order: Vec<usize>,
}

impl From<Path> for Route {
    /// Of a question whose ends were cells, and were used as they were given.
    #[inline]
    fn from(path: Path) -> Self {
        Self {
            start_index: path.start_index(),
            goal_index: path.goal_index(),
            is_snapped: false,
            ids: [None, None],
            order: Vec::new(),
            path,
        }
    }
}

/// How the cells that the engine was given stand to the user's places.
#[derive(Clone, Default)]
pub(super) struct Numbering {
    /// Of each place.
    pub fates: Vec<Fate>,
    pub zoning: Zoning,
    /// The place of each cell; `None` if none was skipped.
    kept: Option<Vec<usize>>,
}

impl Numbering {
    /// And the cells that are left.
    pub fn of(Ends { mut cells, fates, mut zoning, .. }: Ends) -> Result<(Self, Vec<Cell>)> {
        zoning.finish();
        let kept = (0..fates.len()).filter(|&number| fates[number] != Fate::Skipped);
        let kept = fates.contains(&Fate::Skipped).then(|| memory::collect(kept)).transpose()?;
        if let Some(kept) = &kept {
            cells = memory::collect(kept.iter().map(|&place| cells[place]))?;
        }
        Ok((Self { fates, zoning, kept }, cells))
    }

    fn place(&self, index: usize) -> usize {
        self.kept.as_ref().map_or(index, |places| places[index])
    }

    /// Those of the cells.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.kept.as_ref().map_or(self.fates.len(), Vec::len)).map(|index| self.place(index))
    }

    fn zone(&self, index: usize) -> usize {
        self.zoning.zone_of(self.place(index))
    }

    /// For each cell; `None` if that is its own number.
    pub fn labels(&self) -> Result<Option<Vec<i32>>> {
        let is_plain = self.kept.is_none() && self.zoning.is_plain();
        Ok((!is_plain).then(|| memory::collect(self.places().map(self.zoning.labels()))).transpose()?)
    }

    /// The number of each cell's zone.
    pub fn zones(&self) -> impl Iterator<Item = usize> {
        self.places().map(|place| self.zoning.zone_of(place))
    }

    pub fn group(&self, cells: &[Cell]) -> Result<Vec<Vec<Cell>>> {
        let mut cells = cells.iter().copied();
        self.zoning.group(self.fates.iter().map(|&fate| if fate == Fate::Skipped { None } else { cells.next() }))
    }
}

#[derive(Clone, Default)]
pub(super) struct Numberings {
    pub starts: Numbering,
    pub goals: Numbering,
    pub stops: Numbering,
}

impl Numberings {
    /// The paths of an inward field end at its sources.
    pub fn route(&self, path: Path, is_snapped: bool, is_inward: bool) -> Route {
        let (starts, goals) = if is_inward { (&self.goals, &self.starts) } else { (&self.starts, &self.goals) };
        let start_index = starts.zone(path.start_index());
        let goal_index = path.goal_index().map(|index| goals.zone(index));
        Route {
            start_index,
            goal_index,
            ids: [starts.zoning.id(start_index), goal_index.and_then(|zone| goals.zoning.id(zone))]
                .map(|id| id.cloned()),
            order: path.order().iter().map(|&index| self.stops.place(index)).collect(),
            path,
            is_snapped,
        }
    }
}

impl Question {
    /// Of a path that answers it.
    pub fn route(&self, path: Path) -> Route {
        let is_snapped = self.is_snapped(&path);
        self.numberings.route(path, is_snapped, false)
    }

    /// Of the path of one pair, which counts among those that were given. It has one start and one goal.
    pub fn route_of_pair(&self, pair: usize, path: Path) -> Route {
        let Numberings { starts, goals, .. } = &self.numberings;
        let is_snapped = [starts, goals].iter().any(|ends| ends.fates[pair] == Fate::Snapped);
        let ids = [starts, goals].map(|ends| ends.zoning.id(ends.zoning.zone_of(pair)).cloned());
        let goal_index = path.reached().then_some(0);
        Route { start_index: 0, goal_index, ids, ..self.numberings.route(path, is_snapped, false) }
    }
}
