//! The one place that picks a kernel, and the running of what it picked.
//!
//! [`plan`] is pure. It first asks which kernels are [eligible](method::Method::kernel), that is, exact for the
//! request, and then takes the one that is fastest for its kind.

pub(crate) mod explanation;
pub(crate) mod fields;
pub(crate) mod head_starts;
pub(crate) mod matrix;
pub(crate) mod method;
pub(crate) mod request;
pub(crate) mod run;
pub(crate) mod zones;

use crate::base::error::{Error, Result, require};
use crate::space::terrain::SearchDirection;
use crate::space::terrain::properties::{FewEdges, IntegerSteps, Properties, Uniform};
use method::{Kernel, Method};
use request::{Output, Request, Scatter, States, Stops};

/// With more pairs of ends than this, one search beats the hierarchy's check of each pair.
const MOST_PAIRS: usize = 256;
/// Past this many cells, a query for a cost without a path takes the kernel that needs the least memory.
const LARGE_MAP_CELLS: usize = 1 << 22;
/// Up to this many cells, a plain search ends sooner than a survey of the map or its jump tables would.
const SMALL_MAP_CELLS: usize = 4096;
/// With a weak heuristic, A* falls back after expanding one cell in this many. Dijkstra's algorithm is three times as
/// fast a cell, but takes time for the whole map.
const CELLS_PER_ASTAR_EXPANSION: usize = 64;
/// With landmarks, A* falls back after expanding each cell this many times.
const MOST_EXPANSIONS_A_CELL: usize = 2;
/// On a narrower map, most of a tile would be empty.
const NARROWEST_TILED: usize = 16;
/// Up to this many steps, A* is faster than sweeping the few tiles around the ends.
const SHORT_PATH_STEPS: u64 = 12;
/// A* settles about this many cells in the time of a search of a few tiles.
const BUDGET_BEFORE_TILES: usize = 512;
/// The fewest cells that A* may expand before it falls back.
const LEAST_BUDGET: usize = 64;
/// With one closed step to so many cells of a map's side, about a third of the long paths meet one.
const SIDE_CELLS_PER_RESTRICTION: usize = 2;
/// The search from one place takes this many times as long as that of the cells for one set of keys.
const PLACE_SEARCH_SLOWDOWN: usize = 4;

/// With a weak heuristic, A* falls back to bricks after expanding one cell in this many.
const CELLS_PER_EXPANSION_BEFORE_BRICKS: usize = 1024;
/// In a thinner volume, most of a brick would be empty.
const THINNEST_IN_BRICKS: usize = 8;
/// On a narrower map, most of a tile of integers would be empty.
const NARROWEST_IN_INTEGER_TILES: usize = 48;
/// Up to this many steps, Dial's algorithm is faster than sweeping the tiles of integers around the start.
const SHORT_DIAL_STEPS: u64 = 24;

/// The rows that a search by rows may take before one by tiles takes over. It is about the time of that one.
fn rows_budget(is_maze: bool) -> usize {
    if is_maze { 8_000 } else { 150_000 }
}

/// All that will be done to answer a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// A fast kernel that ignores the edges. It most often answers; if not, `first` runs.
    pub first_attempt: Option<Choice>,
    pub first: Choice,
    pub fallback: Option<Fallback>,
    /// If a cost reaches 2^53, it is searched again in 128-bit integers.
    pub exact: Option<IntegerSteps>,
}

impl Plan {
    fn budget(&self) -> Option<usize> {
        self.fallback.map(|fallback| fallback.budget)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub method: Method,
    pub kernel: Kernel,
    pub reason: &'static str,
}

/// The kernel that starts over once the first has expanded `budget` cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fallback {
    pub budget: usize,
    pub to: Choice,
}

pub(crate) fn plan(properties: &Properties, request: &Request) -> Result<Plan> {
    refuse(properties, request)?;
    let planner = Planner { properties, request };
    let is_point_query = matches!(request.output, Output::Cost | Output::Path) && request.states.is_none();
    let exact = properties.integer.filter(|_| is_point_query && request.has_integer_starts);
    let mut first_attempt =
        planner.eligible(Method::AroundEdges, "the map has few edges").filter(|_| has_few_edges(properties));
    if let Some(method) = request.force {
        let forced = planner.eligible(method, "it was forced");
        let forced = forced.ok_or_else(|| Error::Invalid(format!("{method} is not eligible for this question")))?;
        if method != Method::AroundEdges {
            return Ok(Plan { first_attempt: None, first: forced, fallback: None, exact });
        }
        first_attempt = Some(forced);
    }
    let first = match request.output {
        _ if request.states.is_some() => planner.over_states(),
        _ if properties.is_smooth => {
            planner.eligible(Method::Eikonal, "travel is smooth, and so the answer is approximate")
        }
        Output::Cost | Output::Path => planner.to_nearest_goal(),
        Output::Field | Output::Reach => planner.whole_map(),
        Output::InRange | Output::EachGoal | Output::Ties => planner.sweep(),
    };
    let first = first.expect("what is not refused has a kernel that takes any steps");
    Ok(Plan { first_attempt, first, fallback: planner.fallback(first.method), exact })
}

/// Whether most paths meet no closed step, so that a kernel which ignores the edges is worth a try.
fn has_few_edges(properties: &Properties) -> bool {
    let has_few = |edges: FewEdges| edges.restrictions() <= properties.narrowest / SIDE_CELLS_PER_RESTRICTION;
    properties.cells > SMALL_MAP_CELLS && properties.few_edges.is_some_and(has_few)
}

/// The token of uniform costs, with or without the edges, if the map gets a hierarchy as its index.
fn suits_hierarchy(properties: &Properties, bare: &Properties) -> Option<Uniform> {
    properties.uniform.or(bare.uniform.filter(|_| has_few_edges(properties)))
}

/// Whether a question that may be local, and ran out of memory, is planned again as a search over states.
/// Hashed states take memory for the cells that are touched, and none for the others.
pub(crate) fn can_retry_in_less_memory(properties: &Properties, force: Option<Method>) -> bool {
    !properties.has_lines() && force.is_none()
}

/// Refuses the questions that no kernel answers.
fn refuse(properties: &Properties, request: &Request) -> Result<()> {
    if request.states.is_some() {
        require!(
            request.way == SearchDirection::Outward,
            "under rules, a field goes out from its sources: there are no inward, flow or corridor fields"
        );
    } else if properties.is_any_angle {
        require!(
            matches!(request.output, Output::Cost | Output::Path | Output::Reach),
            "moves any gives paths, not fields; moves 16 comes within 3% of its lengths"
        );
    }
    Ok(())
}

struct Planner<'a> {
    properties: &'a Properties,
    request: &'a Request<'a>,
}

impl Planner<'_> {
    /// The choice of a method, if it is exact for the request.
    #[inline]
    fn eligible(&self, method: Method, reason: &'static str) -> Option<Choice> {
        method.kernel(self.properties, self.request).map(|kernel| Choice { method, kernel, reason })
    }

    fn to_nearest_goal(&self) -> Option<Choice> {
        self.eligible(Method::AnyAngle, "paths go at any angle")
            .or_else(|| self.by_index())
            .or_else(|| self.by_jump_points())
            .or_else(|| self.by_integer_costs())
            .or_else(|| self.by_tiles().filter(|_| !self.is_short_search()))
            .or_else(|| self.eligible(Method::AStar, "steps differ in cost, and a goal gives a heuristic"))
    }

    fn by_tiles(&self) -> Option<Choice> {
        let tiles = self
            .eligible(Method::TilesWithLandmarks, "the map is prepared, and has room to sweep")
            .filter(|_| !self.request.has_blunt_landmarks)
            .or_else(|| self.eligible(Method::Tiles, "steps differ in cost, and there is room to sweep"))?;
        (self.properties.narrowest >= NARROWEST_TILED && !self.request.survey.is_winding()).then_some(tiles)
    }

    fn is_short_search(&self) -> bool {
        self.properties.cells <= BUDGET_BEFORE_TILES || self.ends_lie_within(SHORT_PATH_STEPS)
    }

    fn ends_lie_within(&self, steps: u64) -> bool {
        self.request.first_pair.is_some_and(|pair| self.request.survey.steps_between(pair) <= steps)
    }

    fn by_index(&self) -> Option<Choice> {
        let has_few_pairs = self.request.starts.saturating_mul(self.request.goals) <= MOST_PAIRS;
        let hierarchy = self.eligible(Method::Hierarchy, "the map is prepared, and all its cells cost the same");
        hierarchy.filter(|_| has_few_pairs && self.request.head_start.is_none()).or_else(|| {
            let landmarks = self
                .eligible(Method::Landmarks, "the map is prepared")
                .filter(|_| !self.request.has_blunt_landmarks && self.properties.uniform.is_none())?;
            Some(self.by_tiles().filter(|_| !self.is_short_search()).unwrap_or(landmarks))
        })
    }

    fn by_jump_points(&self) -> Option<Choice> {
        let Self { properties, request } = *self;
        let jumps = self.eligible(Method::JumpPoints, "all cells cost the same, so a path turns only at corners")?;
        let is_only_fast_kernel = Method::Bfs.kernel(properties, request).is_none();
        // Every kernel gives the same cost, so a map's first query for a cost skips building the jump tables.
        let repays_tables = properties.cells > SMALL_MAP_CELLS && (request.output == Output::Path || request.is_warm);
        (is_only_fast_kernel || (repays_tables && request.survey.has_few_corners())).then_some(jumps)
    }

    fn by_integer_costs(&self) -> Option<Choice> {
        let has_room = self.request.output == Output::Path || self.properties.cells <= LARGE_MAP_CELLS;
        // In a maze a heuristic gains nothing, and a bidirectional search gains much.
        let meets_sooner = || {
            self.request.output == Output::Cost
                && self.properties.cells > SMALL_MAP_CELLS
                && self.request.survey.is_mostly_corridors()
        };
        self.eligible(Method::Hadlock, "there is one start and one goal, and 4 moves of one cost")
            .filter(|_| !meets_sooner())
            .or_else(|| self.eligible(Method::RowBfs, "a cost alone is wanted, and a row of cells fits a vector"))
            .or_else(|| self.eligible(Method::BidirectionalBfs, "a cost alone is wanted, and 4 moves cost 1 or 2"))
            .filter(|_| has_room)
            .or_else(|| self.eligible(Method::Bfs, "4 moves cost 1 or 2, so 64 cells can take a step at once"))
            .or_else(|| self.across_patches().filter(|_| !self.is_short_search()))
            .or_else(|| self.by_integer_tiles().filter(|_| !self.ends_lie_within(SHORT_DIAL_STEPS)))
            .or_else(|| self.eligible(Method::Dial, "moves through sides cost small integers"))
    }

    fn by_integer_tiles(&self) -> Option<Choice> {
        let tiles = self.eligible(Method::IntegerTiles, "4 moves cost small integers, and there is room to sweep")?;
        (self.properties.narrowest >= NARROWEST_IN_INTEGER_TILES && !self.request.survey.is_winding()).then_some(tiles)
    }

    fn by_bricks(&self) -> Option<Choice> {
        let bricks = self.eligible(Method::Bricks, "the volume has room to sweep")?;
        (self.properties.narrowest >= THINNEST_IN_BRICKS && self.request.survey.is_open_volume()).then_some(bricks)
    }

    /// Where few sweeps settle a tile, they beat even Dial's algorithm.
    fn across_patches(&self) -> Option<Choice> {
        let is_large = self.properties.cells > SMALL_MAP_CELLS;
        is_large.then(|| self.by_tiles()).flatten().filter(|_| self.request.survey.is_patchy())
    }

    fn whole_map(&self) -> Option<Choice> {
        let dial = self.eligible(Method::Dial, "moves through sides cost small integers");
        let bfs = self.eligible(Method::Bfs, "4 moves cost 1 or 2, so 64 cells can take a step at once");
        // In a corridor a tile of bits has one cell to settle at a time.
        self.by_integer_tiles()
            .or_else(|| bfs.filter(|_| dial.is_none() || !self.request.survey.is_mostly_corridors()))
            .or(dial)
            .or_else(|| self.by_tiles())
            .or_else(|| self.by_bricks())
            .or_else(|| self.eligible(Method::Dijkstra, "every cell is wanted, and steps differ in cost"))
    }

    fn sweep(&self) -> Option<Choice> {
        let field = self.whole_map()?;
        let lies_far_apart = |scatter: Scatter| scatter.of_all > self.budget_before(field.method);
        if !self.request.has_limit && self.request.scatter.is_some_and(lies_far_apart) {
            return Some(field);
        }
        self.eligible(Method::AStar, "the answer may lie close by")
    }

    /// The cells that A* may expand before a whole field takes over: a quarter of the field's time.
    fn budget_before(&self, field: Method) -> usize {
        (self.request.survey.free_cells() * field.pace() / Method::AStar.pace() / 4.0) as usize + LEAST_BUDGET
    }

    fn over_states(&self) -> Option<Choice> {
        if self.request.is_short_of_memory {
            return self.eligible(Method::SparseGraphAStar, "there is no memory for anything as large as the map");
        }
        let pickups = self.request.states.and_then(|states| states.pickups);
        let has_few_places = |pickups: Stops| {
            pickups.moves_freely || (PLACE_SEARCH_SLOWDOWN * pickups.cells) >> pickups.sets.min(31) == 0
        };
        self.eligible(Method::Legs, "stops come in an order")
            .or_else(|| {
                self.eligible(Method::Places, "few places matter").filter(|_| pickups.is_some_and(has_few_places))
            })
            .or_else(|| self.eligible(Method::GraphDial, "rules make states, whose moves cost integers"))
            .or_else(|| self.eligible(Method::GraphAStar, "the answer needs the distance of each state"))
            .or_else(|| self.eligible(Method::SparseGraphAStar, "rules make too many states to number"))
    }

    /// A straight distance steers badly among walls and costs, and a field takes far less time a cell than poses do.
    fn steered_by_field(&self, first: Method, states: States) -> Option<Fallback> {
        let request = self.request;
        let is_point_query = matches!(request.output, Output::Cost | Output::Path) && request.goals > 0;
        if !is_point_query || !states.turns_on_the_map || request.is_short_of_memory {
            return None;
        }
        let mut to = self.eligible(first, "the search spread, so a field from the goals steers it")?;
        let (Kernel::GraphDial { has_heuristic } | Kernel::GraphAStar { has_heuristic, .. }) = &mut to.kernel else {
            return None;
        };
        *has_heuristic = true;
        Some(Fallback { budget: self.budget_before(Method::Tiles) / 2, to })
    }

    fn fallback(&self, first: Method) -> Option<Fallback> {
        const SPREADS: &str = "the search spread over much of the map";
        let Self { properties, request } = *self;
        if let Some(effort) = request.head_start
            && let Some(to) = self.eligible(Method::Hierarchy, "the map is prepared, and the way was not plain")
        {
            return Some(Fallback { budget: (effort / first.pace()) as usize, to });
        }
        if let Some(states) = request.states {
            return self.steered_by_field(first, states);
        }
        if first == Method::RowBfs {
            let is_maze = properties.cells > SMALL_MAP_CELLS && request.survey.is_mostly_corridors();
            return Some(Fallback {
                budget: rows_budget(is_maze),
                to: self.eligible(Method::BidirectionalBfs, "the way winds")?,
            });
        }
        if !matches!(first, Method::AStar | Method::Landmarks) {
            return None;
        }
        if !matches!(request.output, Output::Cost | Output::Path) {
            let field = Choice { reason: SPREADS, ..self.whole_map()? };
            return Some(Fallback { budget: self.budget_before(field.method), to: field });
        }
        if let Some(tiles) = self.by_tiles() {
            let to = Choice { reason: "the goal did not lie close by", ..tiles };
            return Some(Fallback { budget: BUDGET_BEFORE_TILES, to });
        }
        if let Some(bricks) = self.by_bricks().filter(|_| first == Method::AStar && request.survey.heuristic_is_weak())
        {
            let budget = properties.cells / CELLS_PER_EXPANSION_BEFORE_BRICKS + LEAST_BUDGET;
            return Some(Fallback { budget, to: Choice { reason: SPREADS, ..bricks } });
        }
        let budget = match first {
            // Where costs span many orders, rounded landmarks could have cells reopened without end.
            Method::Landmarks => MOST_EXPANSIONS_A_CELL * properties.cells,
            _ if request.survey.heuristic_is_weak() => properties.cells / CELLS_PER_ASTAR_EXPANSION,
            _ => return None,
        };
        Some(Fallback { budget: budget + LEAST_BUDGET, to: self.eligible(Method::Dijkstra, SPREADS)? })
    }
}
