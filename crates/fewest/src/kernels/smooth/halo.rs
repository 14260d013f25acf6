//! True distances around point sources. A front is most curved there, and so a sweep's error is greatest.

use super::lines::Ruler;
use crate::base::memory::{self, Allocated};
use crate::kernels::{Seed, sort_seeds};
use crate::space::layout::At;
use crate::space::terrain::{SearchDirection, Terrain};

/// In cells. The worst error, which is farther out, falls about as 1 over this.
const WIDEST: usize = 16;
/// The halos together may take this many cells, or one in so many of the map's.
const LEAST_ROOM: usize = 1 << 14;
const CELLS_TO_ONE_IN_HALOS: usize = 32;
/// A cell on a straight side of a zone has so many in that zone. There, and within it, the front is not curved.
const NEIGHBOURS_ON_A_SIDE: usize = 5;

/// The starts, and the cells near them at the cost of the straight line. Each of those has a neighbour that costs less.
pub(crate) fn with_halos(terrain: &Terrain, starts: &[Seed]) -> Allocated<Vec<Seed>> {
    let is_start = |at: At| starts.binary_search_by_key(&at, |seed| seed.at).is_ok();
    let room = LEAST_ROOM.max(terrain.shape().cells() / CELLS_TO_ONE_IN_HALOS);
    let starts_beside =
        |seed: &Seed| terrain.hops(seed.at, SearchDirection::Outward).filter(|hop| is_start(hop.at)).count();
    let is_pointed = |seed: &&Seed| starts_beside(seed) < NEIGHBOURS_ON_A_SIDE;
    let pointed: Vec<&Seed> = memory::collect(starts.iter().filter(is_pointed))?;
    let reach = ((room / pointed.len().max(1)).isqrt() / 2).min(WIDEST);
    let mut seeds = memory::copy(starts)?;
    for &source in pointed.into_iter().filter(|_| reach > 1) {
        add_halo(terrain, source, reach as i64, &mut seeds)?;
    }
    sort_seeds(&mut seeds);
    Ok(seeds)
}

fn add_halo(terrain: &Terrain, source: Seed, reach: i64, seeds: &mut Vec<Seed>) -> Allocated<()> {
    let layout = terrain.layout();
    let centre = layout.place(source.at);
    let side = 2 * reach + 1;
    let slot = |[down, right]: [i64; 2]| ((down + reach) * side + right + reach) as usize;
    let mut costs = memory::filled((side * side) as usize, f64::INFINITY)?;
    costs[slot([0, 0])] = source.cost;
    // Each comes after those that lie nearer to the source along either axis.
    let outward = || (0..=reach).chain((1..=reach).map(|cells| -cells));
    for gap in outward().flat_map(|down| outward().map(move |right| [down, right])).skip(1) {
        let place = [0, 1].map(|axis| centre[axis] + gap[axis]);
        let Some(cell) = terrain.surface().cell([0, place[0], place[1]]) else { continue };
        let back = gap.map(|axis| -axis.signum());
        let step = terrain.steps().iter().find(|step| step.delta.map(i64::from) == [0, back[0], back[1]]);
        let line = Ruler(terrain).cost(centre.map(|axis| axis as f64), place.map(|axis| axis as f64), f64::MAX);
        let cost = source.cost + line;
        let at = layout.at(cell);
        let leads_back = |step| {
            let goes_round = || {
                let before =
                    terrain.surface().cell([0, place[0] + back[0], place[1] + back[1]]).map(|cell| layout.at(cell));
                terrain.links(at, SearchDirection::Outward).any(|hop| Some(hop.at) == before)
            };
            (terrain.step_cost(at, step).is_finite() || goes_round())
                && costs[slot([0, 1].map(|axis| gap[axis] + back[axis]))] < cost
        };
        if cost.is_finite() && step.is_some_and(leads_back) {
            costs[slot(gap)] = cost;
            memory::push(seeds, Seed { at, cost })?;
        }
    }
    Ok(())
}
