//! The parts of a path.

use std::mem::MaybeUninit;

use fewest_scene::Route;

use crate::boundary::{Buffer, need};
use crate::cell::{Cell, Position, Stacking};
use crate::status::{Status, guard};

/// A best path. It never changes.
pub struct Path {
    route: Route,
    stacking: Stacking,
}

impl Path {
    #[inline]
    pub(crate) fn boxed(route: Route, stacking: Stacking) -> Box<Self> {
        Box::new(Self { route, stacking })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_free(path: Option<Box<Path>>) {
    drop(path);
}

/// What it costs. A sum of integers is exact up to 2^53.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_cost(path: Option<&Path>, cost: Option<&mut MaybeUninit<f64>>) -> Status {
    guard(|| {
        need(cost, "cost")?.write(need(path, "path")?.route.path.cost());
        Ok(())
    })
}

/// The path's cells, from the start to the goal, both included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_cells(
    path: Option<&Path>,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(cells, capacity, "cells") }?;
        let Path { route, stacking } = need(path, "path")?;
        buffer.list(route.path.cells().iter().map(|&cell| stacking.to_c(cell)), count)
    })
}

/// The cost so far at each of the path's cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_costs(
    path: Option<&Path>,
    costs: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(costs, capacity, "costs") }?;
        buffer.list(need(path, "path")?.route.path.costs().iter().copied(), count)
    })
}

/// The ends, and the cells where it turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_waypoints(
    path: Option<&Path>,
    waypoints: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(waypoints, capacity, "waypoints") }?;
        let Path { route, stacking } = need(path, "path")?;
        buffer.list(route.path.waypoints().into_iter().map(|cell| stacking.to_c(cell)), count)
    })
}

/// With the moves "any" or "smooth", the line itself. Smooth paths are approximate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_points(
    path: Option<&Path>,
    points: *mut Position,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(points, capacity, "points") }?;
        buffer.list(
            need(path, "path")?.route.path.points().unwrap_or_default().iter().map(|&[row, col]| Position { row, col }),
            count,
        )
    })
}

/// The way on from each waypoint, or from each point, in degrees clockwise from up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_headings(
    path: Option<&Path>,
    headings: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(headings, capacity, "headings") }?;
        buffer.list(need(path, "path")?.route.path.headings().into_iter(), count)
    })
}

/// The steps that are portals. Step i leads from cell i to the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_portals(
    path: Option<&Path>,
    portals: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(portals, capacity, "portals") }?;
        buffer.list(need(path, "path")?.route.path.portals().iter().copied(), count)
    })
}

/// The steps that break into a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_breaks(
    path: Option<&Path>,
    breaks: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(breaks, capacity, "breaks") }?;
        buffer.list(need(path, "path")?.route.path.breaks().iter().copied(), count)
    })
}

/// The steps that wrap around a side of the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_wraps(
    path: Option<&Path>,
    wraps: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(wraps, capacity, "wraps") }?;
        buffer.list(need(path, "path")?.route.path.wraps().iter().copied(), count)
    })
}

/// The stops of "via" as it makes them, by their places in that list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_path_order(
    path: Option<&Path>,
    order: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(order, capacity, "order") }?;
        buffer.list(need(path, "path")?.route.order.iter().copied(), count)
    })
}

/// Which of the starts it has.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_start_index(path: Option<&Path>, start_index: Option<&mut MaybeUninit<usize>>) -> Status {
    guard(|| {
        need(start_index, "start_index")?.write(need(path, "path")?.route.start_index);
        Ok(())
    })
}

/// Which of the goals; SIZE_MAX if it ends at none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_goal_index(path: Option<&Path>, goal_index: Option<&mut MaybeUninit<usize>>) -> Status {
    guard(|| {
        need(goal_index, "goal_index")?.write(need(path, "path")?.route.goal_index.unwrap_or(usize::MAX));
        Ok(())
    })
}

/// False if it ends at the "closest" cell, short of every goal.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_reached(path: Option<&Path>, reached: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        need(reached, "reached")?.write(need(path, "path")?.route.path.reached());
        Ok(())
    })
}

/// Whether "snap" moved one of its ends.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_path_snapped(path: Option<&Path>, snapped: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        need(snapped, "snapped")?.write(need(path, "path")?.route.is_snapped);
        Ok(())
    })
}
