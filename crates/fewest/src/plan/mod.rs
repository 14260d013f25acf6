//! The one place that picks a kernel, and the running of what it picked.
//!
//! [`plan`] is pure. It first asks which kernels are [eligible](method::Method::kernel), that is, exact for the
//! request, and then takes the one that is fastest for its kind.

pub(crate) mod explanation;
pub(crate) mod head_starts;
pub(crate) mod matrix;
pub(crate) mod method;
pub(crate) mod request;
pub(crate) mod run;

use crate::base::error::{Error, Result, require};
use crate::base::threads;
use crate::kernels::tiles::tight::Reading;
use crate::space::terrain::Way;
use crate::space::terrain::traits::{FewEdges, Traits, Uniform, WholeSteps};
use method::{Kernel, Method};
use request::{Errands, Request, Scatter, Want};

/// With more pairs of ends than this, one search beats the hierarchy's check of each pair.
const MOST_PAIRS: usize = 256;
/// Past this many cells, a cost alone is worth finding in the least memory.
const MOST_CELLS_WITH_ROOM: usize = 1 << 22;
/// Up to this many cells, going from cell to cell is done before the map is surveyed, or its tables set up.
const MOST_CELLS_UNSURVEYED: usize = 4096;
/// Under a weak bound, A* gives way after one cell in this many. Dijkstra's algorithm is three times as fast a cell,
/// but takes time for the whole map.
const CELLS_TO_ONE_STEERED: usize = 64;
/// On a narrower map, most of a tile would be empty.
const NARROWEST_TILED: usize = 16;
/// Up to this many steps, A* is done before the few tiles around the ends are.
const MOST_STEPS_UNTILED: u64 = 12;
/// A* settles about this many cells in the time of a search of a few tiles.
const PATIENCE_BEFORE_TILES: usize = 512;
/// A* is never given up on sooner.
const LEAST_PATIENCE: usize = 64;
/// With one closed step to so many cells of a map's side, about a third of the long paths meet one.
const SIDE_TO_ONE_RESTRICTION: usize = 2;
/// Each place takes a search of the cells, as each set of keys does otherwise, but at this many times the pace.
const SLOWNESS_OF_PLACES: usize = 4;
/// A repair settles cells about this many times as slowly as a new field does.
const SLOWNESS_OF_REPAIR: usize = 16;

/// All that will be done to answer a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// What is tried before all else, and most often answers.
    pub hope: Option<Choice>,
    pub first: Choice,
    pub handover: Option<Handover>,
    /// If a cost reaches 2^53, it is sought again in 128-bit integers.
    pub exact: Option<WholeSteps>,
}

impl Plan {
    fn patience(&self) -> Option<usize> {
        self.handover.map(|handover| handover.patience)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub method: Method,
    pub kernel: Kernel,
    pub reason: &'static str,
}

/// The kernel that begins anew if the first has counted more than so many cells of progress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handover {
    pub patience: usize,
    pub to: Choice,
}

pub(crate) fn plan(traits: &Traits, request: &Request) -> Result<Plan> {
    refuse(traits, request)?;
    let planner = Planner { traits, request };
    let is_point_query = matches!(request.want, Want::Cost | Want::Path) && request.states.is_none();
    let exact = traits.whole.filter(|_| is_point_query && request.has_whole_starts);
    let mut hope = planner.offer(Method::AroundEdges, "the map has few edges").filter(|_| has_few_edges(traits));
    if let Some(method) = request.force {
        let forced = planner.offer(method, "it was forced");
        let forced = forced.ok_or_else(|| Error::Invalid(format!("{method} is not eligible for this question")))?;
        if method != Method::AroundEdges {
            return Ok(Plan { hope: None, first: forced, handover: None, exact });
        }
        hope = Some(forced);
    }
    let first = match request.want {
        _ if request.states.is_some() => planner.over_states(),
        _ if traits.is_smooth => planner.offer(Method::Eikonal, "travel is smooth, and so the answer is approximate"),
        Want::Cost | Want::Path => planner.to_nearest_goal(),
        Want::Field | Want::Reach => planner.whole_map(),
        Want::InRange | Want::EachGoal | Want::Ties => planner.sweep(),
    };
    let first = first.expect("what is not refused has a kernel that takes any steps");
    Ok(Plan { hope, first, handover: planner.handover(first.method), exact })
}

/// Whether most paths miss all that closes a step, so that the kernels of a map with no edges are worth a try.
fn has_few_edges(traits: &Traits) -> bool {
    let has_few = |edges: FewEdges| edges.restrictions() <= traits.narrowest / SIDE_TO_ONE_RESTRICTION;
    traits.cells > MOST_CELLS_UNSURVEYED && traits.few_edges.is_some_and(has_few)
}

/// The form of a map, with or without its edges, that gets a hierarchy as its index.
fn suits_hierarchy(traits: &Traits, bare: &Traits) -> Option<Uniform> {
    traits.uniform.or(bare.uniform.filter(|_| has_few_edges(traits)))
}

/// Whether a question that may be local, and ran out of memory, is planned again as a search over states.
/// Hashed states take memory for the cells that are touched, and none for the others.
pub(crate) fn can_do_with_less(traits: &Traits, force: Option<Method>) -> bool {
    !traits.has_lines() && force.is_none()
}

/// Whether the labels and the flow of a whole field are read by tiles.
pub(crate) fn reading(traits: &Traits, threads: Option<usize>) -> Option<Reading> {
    let form = traits.sweepable.filter(|form| !form.is_smooth() && traits.narrowest >= NARROWEST_TILED)?;
    Some(Reading { form, threads: threads::worth_starting(threads, traits.cells) })
}

/// How many cells a repair may settle before a new field is the faster way.
pub(crate) fn patience_of_repair(traits: &Traits) -> usize {
    traits.cells / SLOWNESS_OF_REPAIR + 4 * LEAST_PATIENCE
}

/// The questions that no kernel answers.
fn refuse(traits: &Traits, request: &Request) -> Result<()> {
    if request.states.is_some() {
        require!(
            request.way == Way::Outward,
            "under rules, a field goes out from its sources: there are no inward, flow or corridor fields, \
             but portals and one-way cells that belong to the map have them"
        );
    } else if traits.is_any_angle {
        require!(
            matches!(request.want, Want::Cost | Want::Path | Want::Reach),
            "moves any gives paths, not fields; moves 16 comes within 3% of its lengths"
        );
    }
    Ok(())
}

struct Planner<'a> {
    traits: &'a Traits,
    request: &'a Request<'a>,
}

impl Planner<'_> {
    /// A method, if it is eligible.
    #[inline]
    fn offer(&self, method: Method, reason: &'static str) -> Option<Choice> {
        method.kernel(self.traits, self.request).map(|kernel| Choice { method, kernel, reason })
    }

    fn to_nearest_goal(&self) -> Option<Choice> {
        self.offer(Method::AnyAngle, "paths go at any angle")
            .or_else(|| self.by_index())
            .or_else(|| self.by_jumps())
            .or_else(|| self.by_counting())
            .or_else(|| self.by_tiles().filter(|_| !self.may_end_soon()))
            .or_else(|| self.offer(Method::AStar, "steps differ in cost, and there is a goal to steer for"))
    }

    fn by_tiles(&self) -> Option<Choice> {
        let tiles = self
            .offer(Method::TilesWithLandmarks, "the map is prepared, and has room to sweep")
            .or_else(|| self.offer(Method::Tiles, "steps differ in cost, and there is room to sweep"))?;
        (self.traits.narrowest >= NARROWEST_TILED && !self.request.survey.is_winding()).then_some(tiles)
    }

    fn may_end_soon(&self) -> bool {
        let Self { traits, request } = *self;
        traits.cells <= PATIENCE_BEFORE_TILES
            || request.first_pair.is_some_and(|pair| request.survey.steps_between(pair) <= MOST_STEPS_UNTILED)
    }

    fn by_index(&self) -> Option<Choice> {
        let has_few_pairs = self.request.starts.saturating_mul(self.request.goals) <= MOST_PAIRS;
        let hierarchy = self.offer(Method::Hierarchy, "the map is prepared, and all its cells cost the same");
        hierarchy.filter(|_| has_few_pairs && self.request.head_start.is_none()).or_else(|| {
            let landmarks = self.offer(Method::Landmarks, "the map is prepared")?;
            Some(self.by_tiles().filter(|_| !self.may_end_soon()).unwrap_or(landmarks))
        })
    }

    fn by_jumps(&self) -> Option<Choice> {
        let Self { traits, request } = *self;
        let jumps = self.offer(Method::JumpPoints, "all cells cost the same, so a path turns only at corners")?;
        let has_no_rival = Method::Bfs.kernel(traits, request).is_none();
        // A cost alone is the same from any kernel, so a map that is asked just once keeps to the leaner one.
        let repays_tables = traits.cells > MOST_CELLS_UNSURVEYED && (request.want == Want::Path || request.is_warm);
        (has_no_rival || (repays_tables && request.survey.has_few_corners())).then_some(jumps)
    }

    fn by_counting(&self) -> Option<Choice> {
        let has_room = self.request.want == Want::Path || self.traits.cells <= MOST_CELLS_WITH_ROOM;
        // In a maze, to head for the goal gains nothing, and to come from both ends gains much.
        let meets_sooner = || {
            self.request.want == Want::Cost
                && self.traits.cells > MOST_CELLS_UNSURVEYED
                && self.request.survey.is_mostly_corridors()
        };
        self.offer(Method::Hadlock, "there is one start and one goal, and 4 moves of one cost")
            .filter(|_| !meets_sooner())
            .or_else(|| self.offer(Method::BidirectionalBfs, "a cost alone is wanted, and 4 moves cost 1 or 2"))
            .filter(|_| has_room)
            .or_else(|| self.offer(Method::Bfs, "4 moves cost 1 or 2, so 64 cells can take a step at once"))
            .or_else(|| self.across_patches().filter(|_| !self.may_end_soon()))
            .or_else(|| self.offer(Method::Dial, "moves through sides cost small integers"))
    }

    /// Where few sweeps settle a tile, they beat even Dial's algorithm.
    fn across_patches(&self) -> Option<Choice> {
        let is_large = self.traits.cells > MOST_CELLS_UNSURVEYED;
        is_large.then(|| self.by_tiles()).flatten().filter(|_| self.request.survey.is_patchy())
    }

    fn whole_map(&self) -> Option<Choice> {
        let dial = self.offer(Method::Dial, "moves through sides cost small integers");
        let bfs = self.offer(Method::Bfs, "4 moves cost 1 or 2, so 64 cells can take a step at once");
        // In a corridor a tile has one cell to settle at a time.
        bfs.filter(|_| dial.is_none() || !self.request.survey.is_mostly_corridors())
            .or_else(|| self.across_patches())
            .or(dial)
            .or_else(|| self.by_tiles())
            .or_else(|| self.offer(Method::Dijkstra, "every cell is wanted, and steps differ in cost"))
    }

    fn sweep(&self) -> Option<Choice> {
        let field = self.whole_map()?;
        let lies_far_apart = |scatter: Scatter| scatter.of_all > self.patience_before(field.method);
        if !self.request.has_limit && self.request.scatter.is_some_and(lies_far_apart) {
            return Some(field);
        }
        self.offer(Method::AStar, "the answer may lie close by")
    }

    /// A quarter of a field's time may be lost on the chance that it is not needed.
    fn patience_before(&self, field: Method) -> usize {
        (self.request.survey.free_cells() * field.pace() / Method::AStar.pace() / 4.0) as usize + LEAST_PATIENCE
    }

    fn over_states(&self) -> Option<Choice> {
        if self.request.is_short_of_memory {
            return self.offer(Method::SparseGraphAStar, "there is no memory for anything as large as the map");
        }
        let errands = self.request.states.and_then(|states| states.errands);
        let has_few_places = |errands: Errands| {
            errands.moves_freely || (SLOWNESS_OF_PLACES * errands.cells) >> errands.sets.min(31) == 0
        };
        self.offer(Method::Legs, "stops come in an order")
            .or_else(|| self.offer(Method::Places, "few places matter").filter(|_| errands.is_some_and(has_few_places)))
            .or_else(|| self.offer(Method::GraphDial, "rules make states, whose moves cost integers"))
            .or_else(|| self.offer(Method::GraphAStar, "the answer needs the distance of each state"))
            .or_else(|| self.offer(Method::SparseGraphAStar, "rules make too many states to number"))
    }

    fn handover(&self, first: Method) -> Option<Handover> {
        const SPREADS: &str = "the search spread over much of the map";
        let Self { traits, request } = *self;
        if let Some(effort) = request.head_start
            && let Some(to) = self.offer(Method::Hierarchy, "the map is prepared, and the way was not plain")
        {
            return Some(Handover { patience: (effort / first.pace()) as usize, to });
        }
        if !matches!(first, Method::AStar | Method::Landmarks) {
            return None;
        }
        if !matches!(request.want, Want::Cost | Want::Path) {
            let field = Choice { reason: SPREADS, ..self.whole_map()? };
            return Some(Handover { patience: self.patience_before(field.method), to: field });
        }
        if let Some(tiles) = self.by_tiles() {
            let to = Choice { reason: "the goal did not lie close by", ..tiles };
            return Some(Handover { patience: PATIENCE_BEFORE_TILES, to });
        }
        (first == Method::AStar && request.survey.bound_is_weak()).then_some(Handover {
            patience: traits.cells / CELLS_TO_ONE_STEERED + LEAST_PATIENCE,
            to: self.offer(Method::Dijkstra, SPREADS)?,
        })
    }
}
