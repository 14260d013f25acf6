//! How the cells that the engine is given stand to the user's places, some of which were skipped or are zones.

use fewest::internal::memory;
use fewest::{Cell, Path, Run};
use fewest_io::Id;
use fewest_io::internal::{Result, refuse};

use super::ends::{Ends, SnapOutcome};
use super::shape_cells::ShapeCells;
use super::zones::Zones;

/// A best path, and which of the places that were given it joins. A zone counts as one place.
#[derive(Clone, Debug)]
pub struct Route {
    /// The engine's path, with its cells, costs, waypoints and headings.
    pub path: Path,
    /// Whether snapping moved its start, its goal or one of its stops.
    pub is_snapped: bool,
    /// The index of its start among those given.
    pub start_index: usize,
    /// The index of its goal among those given; `None` if it ends at none.
    pub goal_index: Option<usize>,
    /// The ids of its start and its goal, if they have any.
    pub ids: [Option<Id>; 2],
    /// The index of each stop among those given, in the order that it makes them.
    pub order: Vec<usize>,
}

impl Route {
    /// What it costs.
    pub fn cost(&self) -> f64 {
        self.path.cost()
    }

    /// The path's cells, from the start to the goal.
    pub fn cells(&self) -> &[Cell] {
        self.path.cells()
    }
}

/// A route for a question whose ends were cells, and were used as they were given.
impl From<Path> for Route {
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

/// The numbering of the ends of one role.
#[derive(Clone, Default)]
pub(crate) struct Numbering {
    /// The outcome for each place; empty if all were used as given.
    outcomes: Vec<SnapOutcome>,
    pub zones: Zones,
    /// The place of each cell; `None` if none was skipped.
    kept: Option<Vec<usize>>,
    /// The cells of shapes that are no places of their own, each run with the place that it belongs to.
    runs: Vec<(usize, Run)>,
}

impl Numbering {
    /// A numbering for so many cells, used as given.
    #[inline]
    pub fn plain(count: usize) -> Self {
        Self { zones: Zones::plain(count), ..Self::default() }
    }

    /// Returns the cells that were not skipped too.
    pub fn of(Ends { mut cells, outcomes, mut zones, shape_cells, .. }: Ends) -> Result<(Self, Vec<Cell>)> {
        zones.finish();
        let kept = (0..outcomes.len()).filter(|&place| outcomes[place] != SnapOutcome::Skipped);
        let kept = outcomes.contains(&SnapOutcome::Skipped).then(|| memory::collect(kept)).transpose()?;
        if let Some(kept) = &kept {
            cells = memory::collect(kept.iter().map(|&place| cells[place]))?;
        }
        let runs = if let ShapeCells::Runs(runs) = shape_cells { runs } else { Vec::new() };
        Ok((Self { outcomes, zones, kept, runs }, cells))
    }

    fn outcome(&self, place: usize) -> SnapOutcome {
        self.outcomes.get(place).copied().unwrap_or(SnapOutcome::AsGiven)
    }

    fn place(&self, index: usize) -> usize {
        self.kept.as_ref().map_or(index, |places| places[index])
    }

    /// The place of each cell.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.kept.as_ref().map_or(self.zones.places(), Vec::len)).map(|index| self.place(index))
    }

    /// The zone of each cell.
    pub fn zones_of_cells(&self) -> impl Iterator<Item = usize> {
        self.places().map(|place| self.zones.zone_of(place))
    }

    /// Whether each cell is a place of its own, with no id, and none was skipped.
    pub fn is_plain(&self) -> bool {
        self.kept.is_none() && self.zones.is_plain()
    }

    /// The label of each cell, as a raster holds it.
    pub fn labels(&self) -> Result<Vec<i32>> {
        Ok(memory::collect(self.places().map(self.zones.labels()))?)
    }

    /// A starting cost for each cell, from one for each place or for each zone.
    pub fn start_costs(&self, given: &[f64]) -> Result<Vec<f64>> {
        Ok(match given.len() {
            0 => Vec::new(),
            count if count == self.zones.places() => memory::collect(self.places().map(|place| given[place]))?,
            count if count == self.zones.len() => memory::collect(self.zones_of_cells().map(|zone| given[zone]))?,
            count => refuse!("there are {} starts, but {count} starting costs", self.zones.len()),
        })
    }

    /// The cells of each zone.
    pub fn group(&self, cells: &[Cell]) -> Result<Vec<Vec<Run>>> {
        let mut zones = memory::filled(self.zones.len(), Vec::new())?;
        let mut runs = self.runs.iter().peekable();
        for (place, &cell) in self.places().zip(cells) {
            let zone = &mut zones[self.zones.zone_of(place)];
            memory::push(zone, cell.into())?;
            while let Some(&(_, run)) = runs.next_if(|(own, _)| *own == place) {
                memory::push(zone, run)?;
            }
        }
        Ok(zones)
    }

    /// An answer for each place, from one for each cell. A place that was skipped has none.
    pub fn spread<T>(&self, answers: Vec<Option<T>>) -> Result<Vec<Option<T>>> {
        if self.kept.is_none() {
            return Ok(answers);
        }
        let mut answers = answers.into_iter();
        Ok(memory::collect(
            self.outcomes.iter().map(|&outcome| if outcome == SnapOutcome::Skipped { None } else { answers.next()? }),
        )?)
    }

    /// Whether some cells are at `end`, and all of those were snapped there. `None` stands for any cell.
    pub fn is_snapped_to(&self, cells: &[Cell], end: Option<Cell>) -> bool {
        let mut there = self.places().zip(cells).filter(|&(_, &cell)| end.is_none_or(|end| cell == end)).peekable();
        there.peek().is_some() && there.all(|(place, _)| self.outcome(place) == SnapOutcome::Snapped)
    }
}

/// The numberings of a question.
#[derive(Clone, Default)]
pub(crate) struct Numberings {
    pub starts: Numbering,
    pub goals: Numbering,
    pub stops: Numbering,
}

impl Numberings {
    /// The route of a path from the starts to the goals; or with `is_inward`, of one that ends at the starts.
    pub fn route(&self, path: Path, is_inward: bool) -> Route {
        let (starts, goals) = if is_inward { (&self.goals, &self.starts) } else { (&self.starts, &self.goals) };
        let start_index = starts.zones.zone_of(starts.place(path.start_index()));
        let goal_index = path.goal_index().map(|index| goals.zones.zone_of(goals.place(index)));
        Route {
            start_index,
            goal_index,
            ids: [starts.zones.id(start_index), goal_index.and_then(|zone| goals.zones.id(zone))].map(|id| id.cloned()),
            order: path.order().iter().map(|&index| self.stops.place(index)).collect(),
            is_snapped: self.stops.outcomes.contains(&SnapOutcome::Snapped),
            path,
        }
    }

    /// The route of one pair of a batch. It has one start and one goal. One end may stand for that of every pair.
    pub fn route_of_pair(&self, pair: usize, path: Path) -> Route {
        let ends = [&self.starts, &self.goals];
        let route = self.route(path, false);
        Route {
            start_index: 0,
            goal_index: route.path.reached().then_some(0),
            ids: ends.map(|ends| ends.zones.id(ends.zones.zone_of(pair % ends.zones.places())).cloned()),
            is_snapped: route.is_snapped
                || ends.iter().any(|ends| ends.outcome(pair % ends.zones.places()) == SnapOutcome::Snapped),
            ..route
        }
    }
}
