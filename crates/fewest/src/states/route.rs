//! A walker and its goals, as a graph.

use super::rules::Portal;
use super::walker::{BROKEN_WALL, Walker};
use crate::base::costs::{Spread, Stored};
use crate::base::error::Error;
use crate::base::memory::{self, Allocated};
use crate::kernels::graph::{Families, Graph, State};
use crate::space::bound::Bound;
use crate::space::edges::Shortcut;
use crate::space::layout::At;
use crate::space::terrain::Way;

pub(crate) struct Route<'a, C> {
    pub walker: &'a Walker<'a>,
    pub costs: &'a [C],
    /// Sorted. With none, a path may end on any cell.
    pub goals: &'a [At],
    pub step_costs: Spread,
    pub guide: Option<&'a Bound>,
}

/// A lower bound on the cost from a cell to a goal, under rules; `None` if there is nothing to steer by. Turns, doors
/// and the like only add to a path's cost; portals and broken walls may take from it.
pub(crate) fn guide(walker: &Walker, goals: &[At]) -> Allocated<Option<Bound>> {
    let Walker { terrain, rules, .. } = *walker;
    if goals.is_empty() || rules.jump {
        return Ok(None);
    }
    let cheapest = terrain.range().least.min(if rules.breaks > 0 { BROKEN_WALL } else { f64::INFINITY });
    let at = |cell| terrain.layout().at(cell);
    let shortcut = |portal: &Portal| Shortcut { from: at(portal.from), to: at(portal.to), cost: portal.cost.abs() };
    let portals = memory::collect(rules.portals.iter().map(shortcut))?;
    Ok(Some(Bound::for_walker(terrain, goals.iter().copied(), Way::Outward, cheapest, &portals)))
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
        let axes = || self.walker.terrain.layout().cell(self.walker.parts(state).at).axes();
        self.guide.map_or(0.0, |guide| guide.from(axes()))
    }

    /// If turns are the only rule, the poses of one cell differ by at most a reversal.
    fn families(&self) -> Option<Families> {
        self.walker.turn_alone().map(|turn| Families { size: self.walker.size.poses as u32, handicap: 2.0 * turn })
    }

    fn too_many_states(&self, most: u64) -> Error {
        self.walker.size.reached_limit(most)
    }
}
