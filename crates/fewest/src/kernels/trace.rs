//! Reads a path out of distances, so that kernels need not remember where they came from.
//!
//! A step is *tight* when it accounts for the whole difference in distance between its ends. Any chain
//! of tight steps back to a start is a best path, which leaves the freedom to keep the heading.

use rustc_hash::FxHashMap;

use super::{Ends, Found};
use crate::base::memory::{self, Allocated};
use crate::space::layout::At;
use crate::space::steps::Step;
use crate::space::terrain::Terrain;

/// Fills `trail` with the cells from the goal back to a start.
/// `distance(at, near)` is the distance of a free cell that has a neighbour at distance `near`.
pub(crate) fn trace(
    terrain: &Terrain,
    ends: Ends,
    goal: Found,
    distance: impl Fn(At, f64) -> f64,
    trail: &mut Vec<At>,
) -> Allocated<()> {
    let tracer = Tracer { terrain, ends, distance, slack: terrain.traits().sums().step_slack() };
    let mut here = goal;
    let mut last_step = 0;
    trail.clear();
    trail.push(here.at);
    while !tracer.is_start(here) {
        match tracer.descend(here, last_step) {
            Some((step, lower)) => {
                last_step = step;
                here = lower;
                memory::push(trail, here.at)?;
            }
            None => here.at = tracer.cross_plateau(here, trail)?,
        }
    }
    Ok(())
}

struct Tracer<'a, D> {
    terrain: &'a Terrain,
    ends: Ends<'a>,
    distance: D,
    slack: f64,
}

impl<D: Fn(At, f64) -> f64> Tracer<'_, D> {
    fn is_start(&self, here: Found) -> bool {
        self.ends.start_cost(here.at).is_some_and(|cost| cost <= here.cost)
    }

    /// The cell before this one, if the step from there is tight.
    #[inline(always)]
    fn tight(&self, here: Found, step: &Step) -> Option<Found> {
        let hop = self.terrain.hop(here.at, step, self.ends.way.reversed());
        let before = if hop.cost.is_finite() { (self.distance)(hop.at, here.cost) } else { f64::INFINITY };
        (before <= here.cost && before + hop.cost <= here.cost * self.slack)
            .then_some(Found { at: hop.at, cost: before })
    }

    /// A tight step to a nearer cell, by its number, and that cell. The step `preferred` is tried first.
    #[inline(always)]
    fn descend(&self, here: Found, preferred: usize) -> Option<(usize, Found)> {
        let steps = self.terrain.steps();
        std::iter::once(preferred).chain(0..steps.len()).find_map(|step| {
            self.tight(here, &steps[step]).filter(|before| before.cost < here.cost).map(|before| (step, before))
        })
    }

    /// Goes breadth first over steps that cost nothing, or too little to show in the sum, to a start or a way down.
    /// Extends the trail to that cell, and returns it.
    fn cross_plateau(&self, entry: Found, trail: &mut Vec<At>) -> Allocated<At> {
        let mut found = vec![entry.at];
        let mut leads_to = FxHashMap::from_iter([(entry.at, entry.at)]);
        let mut here = entry;
        for next in 1.. {
            for before in self.terrain.steps().iter().filter_map(|step| self.tight(here, step)) {
                if !leads_to.contains_key(&before.at) {
                    memory::reserve_entry(&mut leads_to)?;
                    leads_to.insert(before.at, here.at);
                    memory::push(&mut found, before.at)?;
                }
            }
            here.at = *found.get(next).expect("every reached cell has a chain of tight steps to a start");
            if self.is_start(here) || self.descend(here, 0).is_some() {
                break;
            }
        }
        let crossing = trail.len();
        let back_to_entry = std::iter::successors(Some(here.at), |at| Some(leads_to[at]));
        back_to_entry.take_while(|&at| at != entry.at).try_for_each(|at| memory::push(trail, at))?;
        trail[crossing..].reverse();
        Ok(here.at)
    }
}
