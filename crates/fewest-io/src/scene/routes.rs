//! A path in the terms of the question as it was put, before any end was snapped or skipped.

use fewest::Path;
use fewest::internal::memory;

use super::Question;
use super::ends::Fate;
use crate::error::Result;

/// A path, and which of the places that were given it has.
pub struct Route {
    /// The engine's.
    pub path: Path,
    /// Whether it owes one of its ends to snapping.
    pub is_snapped: bool,
    /// The place of its start among those given.
    pub start_index: usize,
    /// The same for its goal, if it ends at one.
    pub goal_index: Option<usize>,
    /// The same for each stop, as they are made.
    pub order: Vec<usize>,
}

/// For each place that the engine was given, its number among the user's. `None` if none was skipped.
#[derive(Clone, Default)]
pub(super) struct Numbering(Option<Vec<usize>>);

impl Numbering {
    pub fn of(fates: &[Fate]) -> Result<Self> {
        let kept = (0..fates.len()).filter(|&number| fates[number] != Fate::Skipped);
        Ok(Self(fates.contains(&Fate::Skipped).then(|| memory::collect(kept)).transpose()?))
    }

    fn given(&self, index: usize) -> usize {
        self.0.as_ref().map_or(index, |numbers| numbers[index])
    }
}

#[derive(Clone, Default)]
pub(super) struct Numberings {
    pub starts: Numbering,
    pub goals: Numbering,
    pub stops: Numbering,
}

impl Numberings {
    pub fn route(&self, path: Path, is_snapped: bool) -> Route {
        Route {
            start_index: self.starts.given(path.start_index()),
            goal_index: path.goal_index().map(|index| self.goals.given(index)),
            order: path.order().iter().map(|&index| self.stops.given(index)).collect(),
            path,
            is_snapped,
        }
    }

    /// The paths of an inward field end at its sources.
    pub fn inward(self) -> Self {
        Self { starts: Numbering::default(), goals: self.starts, ..self }
    }
}

impl Question {
    /// Of a path that answers it.
    pub fn route(&self, path: Path) -> Route {
        let is_snapped = self.is_snapped(&path);
        self.numberings.route(path, is_snapped)
    }

    /// Of the path of one pair, which counts among those that were given. It has one start and one goal.
    pub fn route_of_pair(&self, pair: usize, path: Path) -> Route {
        let goal_index = path.reached().then_some(0);
        Route { start_index: 0, goal_index, ..self.numberings.route(path, self.is_pair_snapped(pair)) }
    }
}
