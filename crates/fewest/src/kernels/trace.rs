//! Reads a path out of distances, so that kernels need not remember where they came from.
//!
//! A step is *tight* when it accounts for the whole difference in distance between its ends. Any chain
//! of tight steps back to a start is a best path, which leaves the freedom to keep the heading.

use super::{Ends, Found};
use crate::base::memory::{self, Allocated};
use crate::space::cell_shape::CellShape;
use crate::space::layout::{At, shifted};
use crate::space::steps::Step;
use crate::space::terrain::properties::UncheckedSteps;
use crate::space::terrain::{EdgeHandling, Hop, SearchDirection, Terrain};

/// Fills `trail` with the cells from the goal back to a start.
/// `distance(at, tight)` is the distance of a free cell. A kernel whose sums are exact may give infinity for any other
/// than `tight`, which is the one that would make the step at hand tight.
pub(crate) fn trace(
    terrain: &Terrain,
    edge_handling: EdgeHandling,
    ends: Ends,
    goal: Found,
    distance: impl Fn(At, f64) -> f64,
    trail: &mut Vec<At>,
) -> Allocated<()> {
    let is_bare = edge_handling == EdgeHandling::CellsAlone || terrain.edges().is_none();
    let tracer = Tracer {
        terrain,
        edge_handling,
        ends,
        distance,
        slack: terrain.properties().sums().step_slack(),
        unchecked: terrain.properties().unchecked.filter(|_| is_bare && ends.way == SearchDirection::Outward),
        costliest_start: ends.starts.iter().map(|seed| seed.cost).fold(0.0, f64::max),
    };
    let mut here = goal;
    let mut last_step = 0;
    let mut crossed = Vec::new();
    trail.clear();
    trail.push(here.at);
    while !tracer.is_start(here) {
        match tracer.descend(here, last_step) {
            Some((step, lower)) => {
                last_step = tracer.straight_on(step, here.at, lower.at);
                here = lower;
                memory::push(trail, here.at)?;
            }
            None => here.at = tracer.cross_plateau(here, &mut crossed, trail)?,
        }
    }
    Ok(())
}

struct Tracer<'a, D> {
    terrain: &'a Terrain,
    edge_handling: EdgeHandling,
    ends: Ends<'a>,
    distance: D,
    slack: f64,
    unchecked: Option<UncheckedSteps>,
    costliest_start: f64,
}

impl<D: Fn(At, f64) -> f64> Tracer<'_, D> {
    fn is_start(&self, here: Found) -> bool {
        here.cost <= self.costliest_start && self.ends.start_cost(here.at).is_some_and(|cost| cost <= here.cost)
    }

    #[inline(always)]
    fn back(&self, at: At, step: &Step) -> Hop {
        if self.unchecked.is_some() {
            let before = shifted(at, -step.offset);
            let cost = if self.terrain.is_free(before) { step.length * self.terrain.cost(at) } else { f64::INFINITY };
            return Hop { at: before, cost };
        }
        self.terrain.hop_with(self.edge_handling, at, step, self.ends.way.reversed())
    }

    fn links_back(&self, at: At) -> impl Iterator<Item = Hop> {
        self.terrain.links(at, self.ends.way.reversed()).filter(|_| self.edge_handling == EdgeHandling::Edges)
    }

    /// The number of the step that goes on as one did which led from a cell to the next.
    #[inline(always)]
    fn straight_on(&self, number: usize, at: At, next: At) -> usize {
        let terrain = self.terrain;
        if terrain.surface().cell_shape == CellShape::Boxes {
            return number;
        }
        let way = self.ends.way.reversed();
        terrain
            .step_along(terrain.course(at, &terrain.steps()[number], way), next, way)
            .map_or(number, |step| step.number)
    }

    /// The cell before this one, if the step from there is tight.
    #[inline(always)]
    fn tight(&self, here: Found, hop: Hop) -> Option<Found> {
        let before = if hop.cost.is_finite() { (self.distance)(hop.at, here.cost - hop.cost) } else { f64::INFINITY };
        (before <= here.cost && before + hop.cost <= here.cost * self.slack)
            .then_some(Found { at: hop.at, cost: before })
    }

    /// A tight step to a nearer cell, by its number, and that cell. The step `preferred` is tried first.
    #[inline(always)]
    fn descend(&self, here: Found, preferred: usize) -> Option<(usize, Found)> {
        let steps = self.terrain.steps();
        let down = |hop: Hop| self.tight(here, hop).filter(|before| before.cost < here.cost);
        if let Some(before) = down(self.back(here.at, &steps[preferred])) {
            return Some((preferred, before));
        }
        let by_step = (0..steps.len()).find_map(|step| Some((step, down(self.back(here.at, &steps[step]))?)));
        by_step.or_else(|| Some((preferred, self.links_back(here.at).find_map(down)?)))
    }

    /// Goes breadth first over steps that cost nothing, or too little to show in the sum, to a start or a way down.
    /// Extends the trail to that cell, and returns it. `crossed` has a bit for each cell, and is left blank.
    fn cross_plateau(&self, entry: Found, crossed: &mut Vec<u64>, trail: &mut Vec<At>) -> Allocated<At> {
        if crossed.is_empty() {
            *crossed = memory::lazy_zeros(self.terrain.layout().len.div_ceil(64))?;
        }
        let word = |at: At| at as usize / 64;
        let bit = |at: At| 1u64 << (at % 64);
        let mut found = vec![Crossing { at: entry.at, from: 0 }];
        crossed[word(entry.at)] |= bit(entry.at);
        let mut next = 0;
        'search: loop {
            let crossing = found.get(next).expect("every reached cell has a chain of tight steps to a start");
            let here = Found { at: crossing.at, ..entry };
            if self.is_start(here) {
                break;
            }
            let steps = self.terrain.steps().iter().map(|step| self.back(here.at, step));
            for hop @ Hop { at, .. } in steps.chain(self.links_back(here.at)) {
                if crossed[word(at)] & bit(at) == 0
                    && let Some(before) = self.tight(here, hop)
                {
                    if before.cost < here.cost {
                        break 'search;
                    }
                    crossed[word(at)] |= bit(at);
                    memory::push(&mut found, Crossing { at, from: next as u32 })?;
                }
            }
            next += 1;
        }
        found.iter().for_each(|crossing| crossed[word(crossing.at)] = 0);

        let trail_before = trail.len();
        let back_to_entry = std::iter::successors(Some(next), |&index| Some(found[index].from as usize));
        back_to_entry.take_while(|&index| index != 0).try_for_each(|index| memory::push(trail, found[index].at))?;
        trail[trail_before..].reverse();
        Ok(found[next].at)
    }
}

/// A cell of a plateau, and the number of the one that it was found from.
struct Crossing {
    at: At,
    from: u32,
}
