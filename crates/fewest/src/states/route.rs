//! A walker and its goals, as a graph.

use super::walker::{BROKEN_WALL, Walker};
use crate::base::costs::{Spread, Stored};
use crate::base::error::Error;
use crate::base::memory::{self, Allocated};
use crate::kernels::graph::{Families, Graph, State};
use crate::space::bound::{Bound, Metric};
use crate::space::layout::At;

pub(crate) struct Route<'a, C> {
    pub walker: &'a Walker<'a>,
    pub costs: &'a [C],
    /// Sorted. With none, a path may end on any cell.
    pub goals: &'a [At],
    pub step_costs: Spread,
    pub guide: Option<&'a Guide>,
}

/// A lower bound on the cost from a cell to a goal, under rules. Turns, doors and the like only add to a path's cost;
/// portals and broken walls may take from it.
pub(crate) struct Guide {
    metric: Metric,
    on_foot: Bound,
    portals: Option<Portals>,
}

struct Portals {
    to_entrance: Bound,
    /// The least cost of any portal and the walk from its exit.
    onward: f64,
}

impl Guide {
    /// `None` if there is nothing to steer by.
    pub fn new(walker: &Walker, goals: &[At]) -> Allocated<Option<Self>> {
        let Walker { terrain, rules, .. } = *walker;
        if goals.is_empty() || rules.jump {
            return Ok(None);
        }
        let layout = terrain.layout();
        let cheapest = terrain.range().least.min(if rules.breaks > 0 { BROKEN_WALL } else { f64::INFINITY });
        let metric = Metric::new(terrain, cheapest);
        let on_foot = Bound::by(metric, layout, goals.iter().copied());

        let mut entrances = memory::collect(rules.portals.iter().map(|portal| layout.at(portal.from)))?;
        entrances.sort_unstable();
        let onward =
            rules.portals.iter().map(|portal| portal.cost.abs() + on_foot.from(portal.to.axes())).reduce(f64::min);
        let portals =
            onward.map(|onward| Portals { to_entrance: Bound::by(metric, layout, entrances.into_iter()), onward });
        Ok(Some(Self { metric, on_foot, portals }))
    }

    /// Whether it is an integer if all moves are.
    pub fn counts_steps(&self) -> bool {
        self.metric.counts_steps()
    }
}

impl<C: Stored> Graph for Route<'_, C> {
    fn state_count(&self) -> u64 {
        self.walker.state_count()
    }

    fn most_moves(&self) -> usize {
        self.walker.most_moves()
    }

    fn move_costs(&self) -> Spread {
        let rules = self.walker.rules;
        let Spread { low, high } = if rules.jump { Spread { low: 1.0, high: 1.0 } } else { self.step_costs };
        Spread { low, high: high + rules.turn.unwrap_or(0.0) }
    }

    fn dearest_move(&self) -> f64 {
        self.walker.terrain.traits().dearest_step + 2.0 * self.walker.rules.turn.unwrap_or(0.0)
    }

    #[inline(always)]
    fn is_goal(&self, state: State) -> bool {
        let parts = self.walker.parts(state);
        (self.goals.is_empty() || self.goals.binary_search(&parts.at).is_ok()) && self.walker.is_finished(parts)
    }

    #[inline(always)]
    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        self.walker.moves(
            self.costs,
            self.walker.parts(state),
            #[inline(always)]
            |next| report(next.to, next.cost),
        );
    }

    #[inline(always)]
    fn remaining(&self, state: State) -> f64 {
        let Some(guide) = self.guide else { return 0.0 };
        let axes = self.walker.terrain.layout().cell(self.walker.parts(state).at).axes();
        let on_foot = guide.on_foot.from(axes);
        guide.portals.as_ref().map_or(on_foot, |portals| on_foot.min(portals.to_entrance.from(axes) + portals.onward))
    }

    /// If turns are the only rule, the poses of one cell differ by at most a reversal.
    fn families(&self) -> Option<Families> {
        self.walker.turn_alone().map(|turn| Families { size: self.walker.size.poses as u32, handicap: 2.0 * turn })
    }

    fn too_many_states(&self, most: u64) -> Error {
        self.walker.size.reached_limit(most)
    }
}
