//! Dijkstra's algorithm in 128-bit integers, for sums that a double would round.
//!
//! It runs after another kernel's integer answer reached 2^53. That is rare, so it is plain:
//! a binary heap and a hash map of the cells touched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Ends;
use crate::base::costs::Costs;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::progress::Progress;
use crate::space::layout::{At, shifted};
use crate::space::terrain::properties::IntegerSteps;
use crate::space::terrain::{SearchDirection, Terrain};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    distance: u128,
    at: At,
    parent: Option<At>,
}

/// The exact cost of a best path. Fills `trail`, if given, with its cells from the goal back.
pub(crate) fn search(
    terrain: &Terrain,
    _: IntegerSteps,
    ends: Ends,
    trail: Option<&mut Vec<At>>,
    progress: &mut Progress,
) -> Result<Option<u128>> {
    let cost = |at: At| match terrain.costs() {
        Costs::Longs(costs) => u128::from(costs[at as usize]),
        _ => terrain.cost(at) as u128,
    };
    let starts =
        ends.starts.iter().map(|seed| Reverse(Open { distance: seed.cost as u128, at: seed.at, parent: None }));
    let mut open = BinaryHeap::from(memory::collect(starts)?);
    let mut parents: FxHashMap<At, Option<At>> = FxHashMap::default();
    while let Some(Reverse(Open { distance, at, parent })) = open.pop()
        && ends.limit.admits_wide(distance)
    {
        if parents.contains_key(&at) {
            continue;
        }
        memory::reserve_entry(&mut parents)?;
        parents.insert(at, parent);
        progress.tick(1)?;
        if ends.is_goal(at) {
            if let Some(trail) = trail {
                *trail = memory::collect(std::iter::successors(Some(at), |at| parents[at]))?;
            }
            return Ok(Some(distance));
        }
        let open_steps = terrain.steps().iter().filter(|step| terrain.step_cost(at, step).is_finite());
        let steps =
            open_steps.map(|step| (shifted(at, step.offset), step.length as u128 * cost(shifted(at, step.offset))));
        let open_links = terrain
            .all_links(at, SearchDirection::Outward)
            .iter()
            .filter(|link| link.cost.is_finite() && terrain.is_free(link.at));
        let links =
            open_links.map(|link| match (link.step, terrain.edges().and_then(|edges| edges.own_cost(at, link.at))) {
                // A step round a side costs what its cell does, which its link may have rounded.
                (Some(number), None) => (link.at, terrain.steps()[number].length as u128 * cost(link.at)),
                _ => (link.at, link.cost as u128),
            });
        for (next, price) in steps.chain(links) {
            if !parents.contains_key(&next) {
                memory::push_to_heap(
                    &mut open,
                    Reverse(Open { distance: distance + price, at: next, parent: Some(at) }),
                )?;
            }
        }
    }
    Ok(None)
}
