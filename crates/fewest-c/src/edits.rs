//! Changing a map. An edit drops its index, unless the map is weighted and no cell costs less than when it was prepared.

use fewest_scene::Edit;

use crate::boundary::{array, need, to_edit, write};
use crate::cell::{Cell, place_of};
use crate::map::Map;
use crate::options::Options;
use crate::status::{Outcome, Status, guard};

fn edit_pair(
    map: Option<&Map>,
    [a, b]: [Cell; 2],
    edit: impl FnOnce(&mut fewest::Map, fewest::Cell, fewest::Cell) -> Result<(), fewest::Error>,
) -> Outcome {
    let map = need(map, "map")?;
    Ok(edit(write(&map.scene)?.map_mut(), a.checked()?, b.checked()?)?)
}

fn set_one(map: Option<&Map>, cell: Cell, edit: Edit) -> Outcome {
    Ok(write(&need(map, "map")?.scene)?.set(&[cell.checked()?], edit, None)?)
}

/// Gives a cell a cost. INFINITY, or the map's own "wall" number, makes it a wall. A number that the map's legend makes
/// a wall is refused, since it could be meant as a value or as a cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set(map: *mut Map, cell: Cell, cost: f64) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| set_one(map, cell, Edit::Numbers(&[cost])))
}

/// Gives a cell a value as in the map's data, which goes through its "wall" and its "legend".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_value(map: *mut Map, cell: Cell, value: f64) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| set_one(map, cell, Edit::Values(&[value])))
}

/// Gives a cell a plain cost, whatever that number is in the map's data. INFINITY alone makes it a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_cost(map: *mut Map, cell: Cell, cost: f64) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| set_one(map, cell, Edit::Costs(&[cost])))
}

/// Gives cells one cost, or each its own, as `fewest_map_set` takes it. All change or none does. The options are for a canceller.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_many(
    map: *mut Map,
    cells: *const Cell,
    cell_count: usize,
    costs: *const f64,
    cost_count: usize,
    options: Option<&Options>,
) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (cells, costs) = unsafe { (array(cells, cell_count, "cells")?, array(costs, cost_count, "costs")?) };
        let options = Options::or_none(options).unnamed("an edit")?;
        let mut scene = write(&map.scene)?;
        let cells = scene.cells(&place_of(cells)?, &mut drop)?;
        Ok(scene.set(&cells, Edit::Numbers(costs), options.progress()?)?)
    })
}

/// Gives a cost, as `fewest_map_set` takes it, to the rectangle with these opposite corners, both included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_fill(map: *mut Map, corner: Cell, opposite: Cell, cost: f64) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| {
        Ok(write(&need(map, "map")?.scene)?.fill(
            corner.checked()?,
            opposite.checked()?,
            Edit::Numbers(&[cost]),
            None,
        )?)
    })
}

/// Gives one step, one way, a cost in all. INFINITY closes it, and NULL restores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_edge(map: *mut Map, from: Cell, to: Cell, cost: Option<&f64>) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [from, to], |map, from, to| map.set_edge(from, to, cost.copied())))
}

/// Puts up a thin wall between two cells that share a side, or takes it down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_fence(map: *mut Map, a: Cell, b: Cell, stands: bool) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [a, b], |map, a, b| map.set_fence(a, b, stands)))
}

/// Adds a portal, which leads one way, or changes its cost. NULL removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_portal(map: *mut Map, from: Cell, to: Cell, cost: Option<&f64>) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| Ok(write(&need(map, "map")?.scene)?.set_portal(from.checked()?, to.checked()?, cost.copied())?))
}
