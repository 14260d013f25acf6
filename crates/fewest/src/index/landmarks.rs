//! Landmarks: the index of a weighted map. The distances from a few far cells bound all others from below.
//!
//! By the triangle inequality, the way from a cell to a goal costs at least the goal's distance from a
//! landmark less the cell's. Goldberg and Harrelson, "A* search meets graph theory", 2005.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::tolerance::EXACT_BELOW;
use crate::kernels::Ends;
use crate::kernels::tiles::heuristic::Sharpened;
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::Terrain;

/// The number of landmarks: as many as fit, with the file's header, in 32 bytes a cell.
pub(super) const COUNT: usize = 7;
/// Covers the rounding to singles and of the arithmetic on them, for distances scaled to at most 1.
const MARGIN: f32 = 4.0 * f32::EPSILON;
/// How many cells are sampled, and from how many free ones of them the largest region is searched for.
const SAMPLE: usize = 256;
const TRIES: usize = 8;

/// One distance for each landmark. The last lane is spare.
type Lanes = [f32; COUNT + 1];

pub(crate) struct Landmarks {
    /// For each cell, its distances over `scale`; NaN where there is no path.
    pub(super) distances: Vec<Lanes>,
    pub(super) scale: f64,
    /// What the cells that have been edited since cost when it was built.
    costs_before: FxHashMap<At, f64>,
}

struct Farthest {
    at: At,
    distance: f64,
}

impl Landmarks {
    pub(super) fn blank(terrain: &Terrain, scale: f64) -> Allocated<Self> {
        Ok(Self {
            distances: memory::filled(terrain.layout().len, [f32::NAN; COUNT + 1])?,
            scale,
            costs_before: FxHashMap::default(),
        })
    }

    /// `field` gives the distances from one cell, in row-major order.
    pub fn build(terrain: &Terrain, mut field: impl FnMut(At) -> Result<Vec<f64>>) -> Result<Self> {
        // Each landmark is the cell that is farthest from those before it.
        let mut nearest = field_in_largest_region(terrain, &mut field)?;
        let radius = farthest(terrain, &nearest).map_or(0.0, |far| far.distance);
        let mut this = Self::blank(terrain, (4.0 * radius).max(1e-200))?;
        for lane in 0..COUNT {
            let Some(landmark) = farthest(terrain, &nearest) else { break };
            let distances = field(landmark.at)?;
            for ((distance, at), nearest) in distances.into_iter().zip(terrain.layout().cells()).zip(&mut nearest) {
                *nearest = if lane == 0 { distance } else { distance.min(*nearest) };
                // Capping all distances alike keeps every difference a bound.
                if distance.is_finite() {
                    this.distances[at as usize][lane] = (distance / this.scale).min(1.0) as f32;
                }
            }
        }
        Ok(this)
    }

    /// Takes in an edit, and tells whether they still hold. They do while no cell costs less than it did when they were
    /// built, since no way is then cheaper.
    pub fn survive(&mut self, terrain: &Terrain, at: At, cost: f64) -> bool {
        // A double may round a larger integer, and so hide a fall.
        let is_no_less =
            |before: f64| cost > before || (cost == before && !(EXACT_BELOW..f64::INFINITY).contains(&cost));
        memory::reserve_entry(&mut self.costs_before).is_ok()
            && is_no_less(*self.costs_before.entry(at).or_insert(terrain.cost(at)))
    }

    /// Whether the map has been edited since they were built.
    pub fn are_of_earlier_map(&self) -> bool {
        !self.costs_before.is_empty()
    }

    /// Whether their distances are rounded by far more than a step costs, as beside soft walls. The bound then jumps
    /// from cell to cell, and guides worse than none.
    pub fn are_blunt(&self, cheap_step: f64) -> bool {
        self.scale * f64::from(f32::EPSILON) > 16.0 * cheap_step
    }

    pub fn heuristic<'a>(
        &'a self,
        terrain: &'a Terrain,
        ends: Ends,
    ) -> Sharpened<'a, Lanes, impl Fn(At) -> f64 + use<'a>> {
        let over_open_ground = DistanceHeuristic::new(terrain, ends.goal_cells(), ends.way);
        Sharpened { over_open_ground, table: &self.distances, by_table: self.bound(terrain, ends.goals) }
    }

    /// A lower bound on the cost from any cell to the nearest of these goals.
    fn bound<'a>(&'a self, terrain: &'a Terrain, goals: &[At]) -> impl Fn(At) -> f64 + use<'a> {
        let mut least = [f32::NAN; COUNT + 1];
        let mut greatest = [f32::NAN; COUNT + 1];
        let mut cheapest_goal = f64::INFINITY;
        for &goal in goals {
            for (lane, distance) in self.distances[goal as usize].into_iter().enumerate() {
                least[lane] = least[lane].min(distance * (1.0 - MARGIN) - f32::MIN_POSITIVE);
                greatest[lane] = greatest[lane].max(distance * (1.0 + MARGIN) + f32::MIN_POSITIVE);
            }
            cheapest_goal = cheapest_goal.min(terrain.cost(goal));
        }
        // Where a path's reverse costs the same but for its end cells, distances to a landmark are known too.
        let end_weight = terrain.properties().end_weight;
        let greatest = if end_weight.is_some() { greatest } else { [f32::NAN; COUNT + 1] };
        let weight = end_weight.unwrap_or(0.0) / self.scale;
        let goal_end = (weight * cheapest_goal).min(1.0) * f64::from(1.0 - MARGIN);
        let start_weight = weight * f64::from(1.0 + MARGIN);
        #[inline(always)]
        move |at| {
            let here = &self.distances[at as usize];
            let ends = (goal_end - start_weight * terrain.cost(at)) as f32;
            let mut gaps = [0.0; COUNT + 1];
            for lane in 0..gaps.len() {
                let ahead = least[lane] - here[lane];
                let behind = here[lane] * (1.0 - MARGIN) - greatest[lane] + ends;
                gaps[lane] = greater(behind, greater(ahead, 0.0));
            }
            // By halves, which the processor can do at once.
            let [a, b, c, d] = [0, 1, 2, 3].map(|lane| greater(gaps[lane], gaps[lane + 4]));
            f64::from(greater(greater(a, c), greater(b, d))) * self.scale
        }
    }
}

/// Ignores a gap that is NaN.
#[inline(always)]
fn greater(gap: f32, most: f32) -> f32 {
    if gap > most { gap } else { most }
}

/// The farthest cell; of equals, the last.
fn farthest(terrain: &Terrain, distances: &[f64]) -> Option<Farthest> {
    let reached = distances.iter().zip(terrain.layout().cells()).filter(|(distance, _)| distance.is_finite());
    reached.map(|(&distance, at)| Farthest { at, distance }).max_by_key(|far| far.distance.to_bits())
}

/// The field of some cell in the largest region that a few tries find. Empty if they find no free cell.
fn field_in_largest_region(terrain: &Terrain, field: &mut impl FnMut(At) -> Result<Vec<f64>>) -> Result<Vec<f64>> {
    let layout = terrain.layout();
    let mut best: Vec<f64> = Vec::new();
    let mut most_reached = 0;
    for at in layout.sample(SAMPLE).filter(|&at| terrain.is_free(at)).take(TRIES) {
        let is_in_best = best.get(layout.unpadded(at)).is_some_and(|distance| distance.is_finite());
        if is_in_best || 2 * most_reached >= layout.shape.cells() {
            continue;
        }
        let distances = field(at)?;
        let reached = distances.iter().filter(|distance| distance.is_finite()).count();
        if reached > most_reached {
            best = distances;
            most_reached = reached;
        }
    }
    Ok(best)
}
