//! A path on a map with a few edges, by the fast kernels of one that has none.
//!
//! A* goes from shortcut to shortcut, and a leg is searched for only once it may lie on the best path. Legs obey no
//! fence, arrow or toll, so what is found costs no more than the best path. If it meets none of them, it is the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Runner;
use super::points::{Cost, Outcome};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::tolerance::{BOUND_SLACK, Limit, Sums};
use crate::kernels::{Ends, Seed};
use crate::plan::request::{IndexKind, Output, Request};
use crate::plan::{Choice, plan};
use crate::queues::buckets::Entry;
use crate::space::edges::Shortcut;
use crate::space::heuristic::{Boxes, DistanceHeuristic, Metric};
use crate::space::layout::At;
use crate::space::terrain::{SearchDirection, Terrain};

/// After so many legs, one search that obeys the edges is the quicker way.
const MOST_LEGS: usize = 16;

/// The way from the starts, or from a shortcut's exit, to the goals or through another shortcut.
struct Leg {
    /// The leg before it, by its number.
    after: Option<usize>,
    /// The shortcut that it ends with, by its number.
    through: Option<usize>,
    /// Set once the leg has been searched: its cells from its end back, and the cost of all up to its end.
    cells: Vec<At>,
    cost: Option<f64>,
}

/// A shortcut that can be taken.
struct Passage {
    shortcut: Shortcut,
    /// The least cost from its exit to a goal.
    onward: f64,
    is_taken: bool,
}

struct Search<'a> {
    terrain: &'a Terrain,
    ends: Ends<'a>,
    metric: Metric,
    passages: Vec<Passage>,
    legs: Vec<Leg>,
    open: BinaryHeap<Reverse<Entry>>,
    /// No path that costs more is of interest.
    horizon: f64,
}

impl Runner<'_> {
    /// Searches as if there were no edges, for a map of one or two costs, whose kernels never look at edges.
    pub(in crate::plan) fn without_edges(&mut self, ends: Ends, trail: &mut Vec<At>) -> Result<Option<f64>> {
        let request = self.request(Output::Path, ends);
        let index = request.index.filter(|&kind| kind == IndexKind::Hierarchy);
        let plan = plan(self.world.terrain.bare_properties(), &Request { index, force: None, ..request })?;
        Ok(self.run_plan(plan, ends, Some(trail))?.cost().map(Cost::double))
    }

    pub(super) fn around_edges(&mut self, choice: Choice, ends: Ends, trail: Option<&mut Vec<At>>) -> Result<Outcome> {
        self.meter.mention(choice)?;
        let mut search = Search::new(self.world.terrain, ends);
        search.add_legs_after(None);
        let mut searches = 0;
        while let Some(Reverse(entry)) = search.open.pop()
            && entry.key() <= ends.limit.for_estimates()
        {
            let number = entry.item as usize;
            let Leg { through, cost, .. } = search.legs[number];
            match (through, cost) {
                (Some(through), _) if search.passages[through].is_taken => {}
                (Some(through), Some(_)) => {
                    search.passages[through].is_taken = true;
                    search.add_legs_after(Some(number));
                }
                (None, Some(cost)) => return search.finish(number, cost, trail),
                (_, None) if searches == MOST_LEGS => return Ok(Outcome::GaveUp),
                (_, None) => {
                    searches += 1;
                    search.find(number, self)?;
                }
            }
        }
        Ok(Outcome::NoPath)
    }
}

impl<'a> Search<'a> {
    fn new(terrain: &'a Terrain, ends: Ends<'a>) -> Self {
        let is_open = |&Shortcut { from, to, cost }: &Shortcut| {
            terrain.is_free(from)
                && terrain.links(from, SearchDirection::Outward).any(|hop| hop.at == to && hop.cost == cost)
        };
        let mut shortcuts: Vec<Shortcut> =
            terrain.edges().iter().flat_map(|edges| edges.shortcuts()).filter(is_open).collect();
        shortcuts.sort_unstable_by_key(|shortcut| (shortcut.from, shortcut.to, shortcut.cost.to_bits()));
        let to_goals = DistanceHeuristic::new(terrain, ends.goal_cells(), SearchDirection::Outward);
        let passage = |shortcut: Shortcut| Passage {
            shortcut,
            onward: to_goals.from(terrain.stacked().cell(shortcut.to).axes()),
            is_taken: false,
        };
        Self {
            terrain,
            ends,
            metric: Metric::new(terrain, terrain.range().least),
            passages: shortcuts.into_iter().map(passage).collect(),
            legs: Vec::new(),
            open: BinaryHeap::new(),
            horizon: ends.limit.reach(),
        }
    }

    /// Where a leg ends, and at what cost.
    fn end_of(&self, leg: Option<usize>) -> Option<Seed> {
        let Leg { through, cost, .. } = self.legs[leg?];
        Some(Seed { at: self.passages[through?].shortcut.to, cost: cost? })
    }

    /// Queues them by what they would cost over open ground.
    fn add_legs_after(&mut self, after: Option<usize>) {
        let layout = self.terrain.stacked();
        let exit = self.end_of(after).map(|seed| [seed]);
        let starts = exit.as_ref().map_or(self.ends.starts, |exit| exit);
        let on_foot = |to: Boxes| {
            let from = |seed: &Seed| {
                to.gaps(layout.cell(seed.at).axes())
                    .map(|gap| seed.cost + self.metric.across(gap))
                    .fold(f64::INFINITY, f64::min)
            };
            starts.iter().map(from).fold(f64::INFINITY, f64::min)
        };
        let mut keys = vec![(None, on_foot(Boxes::around(layout, self.ends.goal_cells())))];
        for (number, &Passage { shortcut, onward, is_taken }) in self.passages.iter().enumerate() {
            if !is_taken {
                let to_entrance = on_foot(Boxes::around(layout, std::iter::once(shortcut.from)));
                keys.push((Some(number), to_entrance + shortcut.cost + onward));
            }
        }
        for (through, key) in keys {
            self.open.push(Reverse(Entry::new(key, self.legs.len() as u32)));
            self.legs.push(Leg { after, through, cells: Vec::new(), cost: None });
        }
    }

    /// Searches for a leg, and queues it again by its true cost.
    fn find(&mut self, number: usize, runner: &mut Runner) -> Result<()> {
        let Leg { after, through, .. } = self.legs[number];
        let passage = through.map(|through| &self.passages[through]);
        let so_far = self.end_of(after).map_or(0.0, |exit| exit.cost);
        let toll = passage.map_or(0.0, |passage| passage.shortcut.cost);
        let onward = passage.map_or(0.0, |passage| passage.onward);

        let exit = self.end_of(after).map(|exit| [Seed { cost: 0.0, ..exit }]);
        let entrance = passage.map(|passage| [passage.shortcut.from]);
        let ends = Ends {
            starts: exit.as_ref().map_or(self.ends.starts, |exit| exit),
            goals: entrance.as_ref().map_or(self.ends.goals, |entrance| entrance),
            limit: Limit::new((self.horizon * BOUND_SLACK - so_far - toll - onward).max(0.0), Sums::Rounded),
            way: SearchDirection::Outward,
        };
        let leg = &mut self.legs[number];
        leg.cost = runner.without_edges(ends, &mut leg.cells)?.map(|cost| so_far + cost + toll);
        if let Some(cost) = leg.cost {
            self.open.push(Reverse(Entry::new(cost + onward, number as u32)));
            self.horizon = if through.is_none() { self.horizon.min(cost) } else { self.horizon };
        }
        Ok(())
    }

    /// Takes the path that ends with a leg, unless an edge closes any of its steps.
    fn finish(&self, last: usize, cost: f64, trail: Option<&mut Vec<At>>) -> Result<Outcome> {
        let terrain = self.terrain;
        let back = || std::iter::successors(Some(&self.legs[last]), |leg| leg.after.map(|after| &self.legs[after]));
        let is_closed = |pair: &[At]| {
            let from = pair[1];
            let to = pair[0];
            terrain.is_watched(from) && terrain.step_between(from, to).is_none_or(|step| terrain.is_closed(from, step))
        };
        if !self.ends.limit.admits(cost) {
            return Ok(Outcome::NoPath);
        } else if back().any(|leg| leg.cells.windows(2).any(is_closed)) {
            return Ok(Outcome::GaveUp);
        }
        if let Some(trail) = trail {
            *trail = memory::collect(back().flat_map(|leg| &leg.cells).copied())?;
        }
        Ok(Outcome::Found(Cost::Double(cost)))
    }
}
