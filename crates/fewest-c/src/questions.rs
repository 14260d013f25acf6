//! What a map is asked.

use std::mem::MaybeUninit;

use fewest_scene::{Place, Search};

use crate::boundary::{Buffer, array, emptied, need, read};
use crate::cell::Cell;
use crate::field::Field;
use crate::map::Map;
use crate::options::Options;
use crate::path::Path;
use crate::status::{Outcome, Status, guard};

/// The header's `FEWEST_UNLISTED`, which `cbindgen.toml` defines.
const UNLISTED: usize = usize::MAX;

/// # Safety
/// As for [`array`].
unsafe fn ends(map: &Map, cells: *const Cell, count: usize, name: &str) -> Outcome<Place> {
    if cells.is_null() && count == UNLISTED {
        return Ok(Place::Unlisted);
    }
    // SAFETY: the caller's promise.
    map.stacking().places(unsafe { array(cells, count, name) }?)
}

/// Starts and goals that go in pairs.
///
/// # Safety
/// As for [`array`].
pub(crate) unsafe fn pairs(map: &Map, [starts, goals]: [*const Cell; 2], count: usize) -> Outcome<(Place, Place)> {
    // SAFETY: the caller's promise.
    let (starts, goals) = unsafe { (array(starts, count, "starts")?, array(goals, count, "goals")?) };
    Ok((map.stacking().places(starts)?, map.stacking().places(goals)?))
}

#[inline]
pub(crate) fn ask<T>(
    map: &Map,
    options: Option<&Options>,
    question: impl FnOnce(Search) -> Result<T, fewest_scene::Error>,
) -> Outcome<T> {
    let options = Options::or_none(options);
    let layered;
    let checked = if map.stacking().is_flat() {
        options.checked()?
    } else {
        layered = Box::new(options.checked_for(map.stacking())?);
        &layered
    };
    let progress = options.progress()?;
    options
        .sink(map.sink)
        .collect(|report| Ok(question(read(&map.scene)?.with(checked).reporting(report).watched(progress))?))
}

/// A best path; NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_path(
    map: Option<&Map>,
    start: Cell,
    goal: Cell,
    options: Option<&Options>,
    path: Option<&mut MaybeUninit<Option<Box<Path>>>>,
) -> Status {
    guard(|| {
        let path = emptied(path, "path")?;
        let map = need(map, "map")?;
        let (start, goal) = (map.stacking().place(start)?, map.stacking().place(goal)?);
        *path = ask(map, options, |search| search.path(start, goal))?.map(|route| Path::boxed(route, map.stacking()));
        Ok(())
    })
}

/// The cost of a best path, which is quicker to find than the path; INFINITY if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_distance(
    map: Option<&Map>,
    start: Cell,
    goal: Cell,
    options: Option<&Options>,
    distance: Option<&mut MaybeUninit<f64>>,
) -> Status {
    guard(|| {
        let (map, distance) = (need(map, "map")?, need(distance, "distance")?);
        let (start, goal) = (map.stacking().place(start)?, map.stacking().place(goal)?);
        distance.write(ask(map, options, |search| search.distance(start, goal))?.unwrap_or(f64::INFINITY));
        Ok(())
    })
}

/// A best path from any start to any goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_path_any(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    path: Option<&mut MaybeUninit<Option<Box<Path>>>>,
) -> Status {
    guard(|| {
        let path = emptied(path, "path")?;
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals) =
            unsafe { (ends(map, starts, start_count, "starts")?, ends(map, goals, goal_count, "goals")?) };
        *path = ask(map, options, |search| search.path(starts, goals))?.map(|route| Path::boxed(route, map.stacking()));
        Ok(())
    })
}

/// The distance of every cell from its nearest source, or with the option "inward", to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_field(
    map: Option<&Map>,
    sources: *const Cell,
    count: usize,
    options: Option<&Options>,
    field: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    guard(|| {
        let field = emptied(field, "field")?;
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let sources = unsafe { ends(map, sources, count, "sources") }?;
        *field = Some(Field::boxed(ask(map, options, |search| search.field(sources))?));
        Ok(())
    })
}

/// The cells within the option "limit" of a source, nearest first, and their distances, in time for those alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_in_range(
    map: Option<&Map>,
    sources: *const Cell,
    source_count: usize,
    options: Option<&Options>,
    cells: *mut Cell,
    distances: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (sources, cells, distances) = unsafe {
            (
                ends(map, sources, source_count, "sources")?,
                Buffer::new(cells, capacity, "cells")?,
                Buffer::new(distances, capacity, "distances")?,
            )
        };
        let within = ask(map, options, |search| search.in_range(sources))?;
        cells.list(within.iter().map(|&(cell, _)| map.stacking().to_c(cell)), count)?;
        distances.fill(within.iter().map(|&(_, distance)| distance));
        Ok(())
    })
}

/// For every cell, row by row, the cost of the best path from a start to a goal by way of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_corridor(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    costs: *mut f64,
    count: usize,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals, costs) = unsafe {
            (
                ends(map, starts, start_count, "starts")?,
                ends(map, goals, goal_count, "goals")?,
                Buffer::new(costs, count, "costs")?,
            )
        };
        costs.of_exactly(map.shape.cells())?.fill(ask(map, options, |search| search.corridor(starts, goals))?.costs);
        Ok(())
    })
}

/// The cost from each start to the goal at the same place in its list. A batch takes all cores, or "threads".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_distances(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    distances: *mut f64,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let ((starts, goals), distances) =
            unsafe { (pairs(map, [starts, goals], count)?, Buffer::new(distances, count, "distances")?) };
        distances.fill(ask(map, options, |search| search.distances(starts, goals))?);
        Ok(())
    })
}

/// A best path from each start to the goal at the same place in its list, or NULL.
/// Each is yours to free. If the call fails, none is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_paths(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    paths: *mut Option<Box<Path>>,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let ((starts, goals), paths) =
            unsafe { (pairs(map, [starts, goals], count)?, Buffer::new(paths, count, "paths")?) };
        let routes = ask(map, options, |search| search.paths(starts, goals))?;
        paths.fill(routes.into_iter().map(|route| route.map(|route| Path::boxed(route, map.stacking()))));
        Ok(())
    })
}

/// For each start, a row of its costs to every goal. `count` is their product.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_matrix(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    costs: *mut f64,
    count: usize,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals, costs) = unsafe {
            (
                array(starts, start_count, "starts")?,
                array(goals, goal_count, "goals")?,
                Buffer::new(costs, count, "costs")?,
            )
        };
        let costs = costs.of_exactly(start_count.saturating_mul(goal_count))?;
        let (starts, goals) = (map.stacking().places(starts)?, map.stacking().places(goals)?);
        costs.fill(ask(map, options, |search| search.matrix(starts, goals))?.into_costs());
        Ok(())
    })
}

/// Whether the straight line between two cells' centres enters no wall and crosses no fence.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_sees(map: Option<&Map>, a: Cell, b: Cell, sees: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        need(sees, "sees")?.write(read(&map.scene)?.map().sees(map.stacking().cell(a)?, map.stacking().cell(b)?)?);
        Ok(())
    })
}

/// Whether one cell sees each of many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_sees_many(
    map: Option<&Map>,
    from: Cell,
    cells: *const Cell,
    count: usize,
    sees: *mut bool,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        let scene = read(&map.scene)?;
        // SAFETY: the rule for pointers.
        let (cells, sees) = unsafe { (array(cells, count, "cells")?, Buffer::new(sees, count, "sees")?) };
        sees.fill(scene.sees(&map.stacking().place(from)?, &map.stacking().places(cells)?, &mut drop)?);
        Ok(())
    })
}
