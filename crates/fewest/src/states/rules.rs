//! The rules under which a step's cost depends on what came before, such as the heading or the keys held.

use std::ops::{Bound, RangeBounds};

use super::poses::last_heading;
use crate::base::cell::Cell;
use crate::base::costs::MAX_COST;
use crate::base::error::{Error, Result, require};
use crate::kernels::graph::dial::MOST_REACHED;
use crate::space::cell_shape::CellShape;
use crate::space::terrain::Terrain;

/// Turn costs, doors, stops and more, for [`Query::rules`](crate::Query::rules). They all combine.
///
/// Each rule multiplies the states of the map, but a search takes time and memory only for those that it reaches.
///
/// ```
/// use fewest::{Direction, Grid, Map, Query, Rules};
/// let map = Map::builder(Grid::new((1, 5), &[1; 5])?).build()?;
/// let cost = |rules| map.searcher().distance(&Query::from_any([(0, 1)]).to_any([(0, 4)]).rules(rules));
/// assert_eq!(cost(Rules::new().turn(10.0).facing(Direction::North))?, Some(13.0));
/// assert_eq!(cost(Rules::new().facing(270).max_turn(90.0))?, None);
/// assert_eq!(cost(Rules::new().door([(0, 3)], [(0, 0)]))?, Some(5.0));
/// assert_eq!(cost(Rules::new().collect([(0, 0)]))?, Some(5.0));
/// assert_eq!(cost(Rules::new().run(1..=2).fewest_turns())?, None);
/// assert_eq!(cost(Rules::new().via([(0, 3), (0, 2)]))?, Some(5.0));
/// assert_eq!(cost(Rules::new().via([(0, 3), (0, 2)]).any_order())?, Some(3.0));
/// assert_eq!(cost(Rules::new().jump())?, Some(3.0));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Rules {
    pub(super) turn: Option<f64>,
    /// The heading at the start. It and the next two are in degrees.
    pub(super) facing: Option<f64>,
    pub(super) arrive: Option<f64>,
    pub(super) max_turn: Option<f64>,
    pub(crate) fewest_turns: bool,
    pub(super) run: Option<Run>,
    pub(super) doors: Vec<Door>,
    collect: Vec<Cell>,
    via: Vec<Cell>,
    any_order: bool,
    pub(super) breaks: usize,
    pub(super) jump: bool,
}

/// How many steps a straight run may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub least: usize,
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Door {
    pub cells: Vec<Cell>,
    /// Any of these opens it.
    pub keys: Vec<Cell>,
}

fn cells(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Vec<Cell> {
    cells.into_iter().map(Into::into).collect()
}

impl Rules {
    /// The most states that a search may reach. Each takes 8 to 16 bytes. Where the rules make more states than this,
    /// the search may have to hash them: it then takes about 50 bytes for each, and may reach 50 million.
    pub const MAX_STATES: u64 = MOST_REACHED as u64;

    /// The most stops that [`any_order`](Self::any_order) takes.
    pub const MAX_UNORDERED_STOPS: usize = 20;

    /// No rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cost of each 90° of turning: 45° is half of it, and reversing is twice.
    pub fn turn(self, cost: f64) -> Self {
        Self { turn: Some(cost), ..self }
    }

    /// The heading at the start: a [`Direction`](crate::Direction), or degrees clockwise from up. Without one, the first
    /// step is no turn.
    pub fn facing(self, heading: impl Into<f64>) -> Self {
        Self { facing: Some(heading.into()), ..self }
    }

    /// The heading of the last step, which must be that of one of the map's moves to within a degree.
    pub fn arrive(self, heading: impl Into<f64>) -> Self {
        Self { arrive: Some(heading.into()), ..self }
    }

    /// No turn is sharper than so many degrees, the first included.
    pub fn max_turn(self, degrees: f64) -> Self {
        Self { max_turn: Some(degrees), ..self }
    }

    /// Of the cheapest paths, take one that changes its heading the fewest times.
    pub fn fewest_turns(self) -> Self {
        Self { fewest_turns: true, ..self }
    }

    /// How many steps each straight run has, the last one too.
    /// Reversing would defeat this, so it is then allowed only if a [`turn`](Self::turn) cost is given.
    pub fn run(self, steps: impl RangeBounds<usize>) -> Self {
        let least = match steps.start_bound() {
            Bound::Included(&steps) => steps.max(1),
            Bound::Excluded(steps) => steps.saturating_add(1),
            Bound::Unbounded => 1,
        };
        let most = match steps.end_bound() {
            Bound::Included(&steps) => steps,
            Bound::Excluded(steps) => steps.saturating_sub(1),
            Bound::Unbounded => usize::MAX,
        };
        Self { run: Some(Run { least, most }), ..self }
    }

    /// Adds door cells, which are like walls until one of the key cells has been visited.
    pub fn door(
        mut self,
        doors: impl IntoIterator<Item = impl Into<Cell>>,
        keys: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Self {
        self.doors.push(Door { cells: cells(doors), keys: cells(keys) });
        self
    }

    /// Visit all of these cells, in the best order. A query with no goals then ends at the last of them.
    pub fn collect(mut self, wanted: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.collect.extend(cells(wanted));
        self
    }

    /// Stop at these cells, in this order. A query with no goals then ends at the last of them.
    pub fn via(mut self, stops: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.via.extend(cells(stops));
        self
    }

    /// Takes those stops in the best order, which [`Path::order`](crate::Path::order) tells.
    pub fn any_order(self) -> Self {
        Self { any_order: true, ..self }
    }

    /// Step into a wall up to this many times, as into a cell of cost 1. Doors do not break.
    pub fn break_walls(self, count: usize) -> Self {
        Self { breaks: count, ..self }
    }

    /// A cell's number is not its cost, but the length of every move out of it. Each costs 1, and leaps over walls.
    pub fn jump(self) -> Self {
        Self { jump: true, ..self }
    }

    /// Whether a heading may forbid a step, or the end of a path.
    pub(super) fn limits_turns(&self) -> bool {
        self.run.is_some() || self.arrive.is_some() || self.max_turn.is_some()
    }

    /// The cells to visit in any order.
    pub(super) fn wanted(&self) -> impl Iterator<Item = Cell> {
        self.collect.iter().chain(self.via.iter().filter(|_| self.any_order)).copied()
    }

    /// The cells to visit in turn.
    pub(crate) fn stops_in_order(&self) -> &[Cell] {
        if self.any_order { &[] } else { &self.via }
    }

    /// Whether a path has somewhere to go without a goal.
    pub(crate) fn has_stops(&self) -> bool {
        !self.collect.is_empty() || !self.via.is_empty()
    }

    /// The stops, by their places in their list, as a path through some cells makes them.
    pub(crate) fn order_along(&self, cells: &[Cell]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.via.len()).collect();
        if self.any_order {
            order.sort_by_cached_key(|&stop| cells.iter().position(|&cell| cell == self.via[stop]));
        }
        order
    }

    pub(crate) fn check(&self, terrain: &Terrain) -> Result<()> {
        require!(
            !terrain.properties().has_lines(),
            "moves {} takes no rules or stops, and its best paths are not counted",
            terrain.movement().moves
        );
        if let Some(cost) = self.turn {
            require!((0.0..=MAX_COST).contains(&cost), "the cost of a turn must be from 0 to 1e290, not {cost}");
        }
        for heading in self.facing.iter().chain(&self.arrive) {
            require!(heading.is_finite(), "a heading must be a finite number of degrees, not {heading}");
        }
        last_heading(terrain, self)?;
        if let Some(degrees) = self.max_turn {
            require!(
                (0.0..=180.0).contains(&degrees),
                "the sharpest turn must be from 0 to 180 degrees, not {degrees}"
            );
        }
        require!(
            self.run.is_none_or(|run| run.least <= run.most),
            "a run's greatest length must be 1 or more, and not below its least"
        );
        require!(!self.jump || terrain.range().integer, "the numbers of a jump grid must be whole");
        require!(
            !self.jump || terrain.surface().cell_shape == CellShape::Boxes,
            "a jump grid takes any moves but hex and staggered ones"
        );
        if self.any_order && self.via.len() > Self::MAX_UNORDERED_STOPS {
            return Err(Error::TooManyStates(format!(
                "{} stops are past the limit of {} whose best order is found; give them in an order, split them into \
                 groups, or hand the matrix of their costs to a route solver",
                self.via.len(),
                Self::MAX_UNORDERED_STOPS
            )));
        }
        let of_doors = self.doors.iter().flat_map(|door| door.keys.iter().chain(&door.cells));
        let mut named = self.collect.iter().chain(&self.via).chain(of_doors);
        named.try_for_each(|&cell| terrain.end(cell).map(drop))
    }
}
