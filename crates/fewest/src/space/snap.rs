//! The free cell that stands in for one where a path cannot start or end.

use rustc_hash::FxHashMap;

use super::base_costs::BaseCosts;
use super::distance_transform;
use super::terrain::Terrain;
use crate::base::cell::Cell;
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Allocated};

/// The free cell nearest to one, which is first moved to the edge if it is off the map. Of equals, the first in
/// row-major order. From floor that only the agent's size closes, the way there passes no wall or fence.
pub(crate) fn snap(terrain: &Terrain, ground: Option<&BaseCosts>, cell: Cell) -> Result<Cell> {
    let shape = terrain.shape();
    let has_the_maps_axes = cell.layer().is_some() == shape.layers().is_some();
    match terrain.end(cell) {
        Ok(_) => return Ok(cell),
        Err(error) if !has_the_maps_axes => return Err(error),
        Err(_) => {}
    }
    let edge = std::array::from_fn(|axis| cell.axes()[axis].min(shape.sides()[axis] as i64 - 1));
    let found = distance_transform::nearest(terrain, &[edge], i64::MAX, |at| terrain.is_free(at))?;
    let nearest = found.first().map(|&at| terrain.layout().cell(at));
    match (nearest, ground.filter(|ground| ground.is_floor(cell))) {
        (Some(nearest), Some(ground)) => over_floor(terrain, ground, cell, nearest)?,
        _ => nearest,
    }
    .ok_or(Error::OnWall(cell))
}

/// `nearest`, if floor leads there with no detour. Else the free cell that is the fewest steps away over floor.
fn over_floor(terrain: &Terrain, ground: &BaseCosts, start: Cell, nearest: Cell) -> Allocated<Option<Cell>> {
    let direct = steps_between(start, nearest);
    let mut steps_to = FxHashMap::from_iter([(start, 0)]);
    let mut queue = vec![start];
    let mut first_free = None;
    let mut next = 0;
    while let Some(&cell) = queue.get(next) {
        next += 1;
        let steps = steps_to[&cell];
        if cell == nearest && steps == direct {
            return Ok(Some(nearest));
        }
        first_free = first_free.or(terrain.end(cell).is_ok().then_some(cell));
        if first_free.is_some() && steps > direct {
            break;
        }
        for neighbour in terrain.surface().around(cell).filter(|&other| steps_between(cell, other) == 1) {
            let delta = std::array::from_fn(|axis| (neighbour.axes()[axis] - cell.axes()[axis]) as i32);
            if ground.is_floor(neighbour) && !terrain.is_fenced(cell, delta) && !steps_to.contains_key(&neighbour) {
                memory::reserve_entry(&mut steps_to)?;
                steps_to.insert(neighbour, steps + 1);
                memory::push(&mut queue, neighbour)?;
            }
        }
    }
    Ok(first_free)
}

/// The steps between two cells, through faces, over open ground.
fn steps_between(a: Cell, b: Cell) -> u64 {
    a.axes().into_iter().zip(b.axes()).map(|(a, b)| a.abs_diff(b)).sum()
}
