//! Changing a map. An edit drops its index, unless the map is weighted and no cell costs less than when it was prepared.

use fewest_scene::{Edit, Scene};

use crate::boundary::{array, need, to_edit, write};
use crate::cell::Cell;
use crate::map::Map;
use crate::options::Options;
use crate::status::{Outcome, Status, guard};

fn edit_pair(
    map: Option<&Map>,
    [a, b]: [Cell; 2],
    edit: impl FnOnce(&mut Scene, fewest::Cell, fewest::Cell) -> Outcome,
) -> Outcome {
    let map = need(map, "map")?;
    edit(&mut *write(&map.scene)?, map.stacking().cell(a)?, map.stacking().cell(b)?)
}

fn set_one(map: Option<&Map>, cell: Cell, edit: Edit) -> Outcome {
    let map = need(map, "map")?;
    Ok(write(&map.scene)?.set(&[map.stacking().cell(cell)?], edit, None)?)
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
        let cells = scene.cells(&map.stacking().places(cells)?, &mut drop)?;
        Ok(scene.set(&cells, Edit::Numbers(costs), options.progress()?)?)
    })
}

/// Gives a cost, as `fewest_map_set` takes it, to the rectangle with these opposite corners, both included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_fill(map: *mut Map, corner: Cell, opposite: Cell, cost: f64) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [corner, opposite], |scene, a, b| Ok(scene.fill(a, b, Edit::Numbers(&[cost]), None)?)))
}

/// Gives one step, one way, a cost in all. INFINITY closes it, and NULL restores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_edge(map: *mut Map, from: Cell, to: Cell, cost: Option<&f64>) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [from, to], |scene, from, to| Ok(scene.map_mut().set_edge(from, to, cost.copied())?)))
}

/// Puts up a thin wall between two cells that share a side, or takes it down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_fence(map: *mut Map, a: Cell, b: Cell, stands: bool) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [a, b], |scene, a, b| Ok(scene.map_mut().set_fence(a, b, stands)?)))
}

/// Adds a portal, which leads one way, or changes its cost. NULL removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_set_portal(map: *mut Map, from: Cell, to: Cell, cost: Option<&f64>) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| edit_pair(map, [from, to], |scene, from, to| Ok(scene.set_portal(from, to, cost.copied())?)))
}
