//! A plan for many agents, and a dispatcher.

use std::mem::MaybeUninit;
use std::sync::RwLock;

use crate::boundary::{Buffer, emptied, need, read, to_edit, write};
use crate::cell::{Cell, Stacking};
use crate::map::Map;
use crate::options::Options;
use crate::questions::{ask, pairs};
use crate::status::{Status, guard};

/// A plan in which no two agents share a cell or swap cells. It never changes.
pub struct Fleet(fewest::Fleet, Stacking);

/// Moves many agents one step at a time, while their goals and the map change.
pub struct Dispatcher(RwLock<fewest::Dispatcher>);

/// The figures of a plan, in steps.
#[repr(C)]
pub struct Summary {
    pub agents: usize,
    /// The time of the last arrival.
    pub makespan: usize,
    /// The sum of the agents' times of arrival.
    pub cost: u64,
    /// No plan costs less.
    pub lower_bound: u64,
    /// Whether it is proved that this one costs least.
    pub optimal: bool,
}

/// A plan that brings each start to the goal at the same place in its list; NULL if it is proved that there is none.
/// A call that is cancelled gives its best plan so far, or FEWEST_STOPPED if it has none yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_fleet(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    fleet: Option<&mut MaybeUninit<Option<Box<Fleet>>>>,
) -> Status {
    guard(|| {
        let fleet = emptied(fleet, "fleet")?;
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals) = unsafe { pairs(map, [starts, goals], count) }?;
        let plan = ask(map, options, |search| search.fleet(starts, goals))?;
        *fleet = plan.map(|plan| Box::new(Fleet(plan, map.stacking())));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_fleet_free(fleet: Option<Box<Fleet>>) {
    drop(fleet);
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_fleet_summary(fleet: Option<&Fleet>, summary: Option<&mut MaybeUninit<Summary>>) -> Status {
    guard(|| {
        let Fleet(plan, _) = need(fleet, "fleet")?;
        need(summary, "summary")?.write(Summary {
            agents: plan.paths().len(),
            makespan: plan.makespan(),
            cost: plan.cost(),
            lower_bound: plan.lower_bound(),
            optimal: plan.is_optimal(),
        });
        Ok(())
    })
}

/// Where each agent is at a time, from 0. After the makespan, all stay on their goals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_fleet_cells_at(
    fleet: Option<&Fleet>,
    time: usize,
    cells: *mut Cell,
    count: usize,
) -> Status {
    guard(|| {
        let Fleet(plan, stacking) = need(fleet, "fleet")?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(cells, count, "cells") }?.of_exactly(plan.paths().len())?;
        buffer.fill(plan.cells_at(time).map(|cell| stacking.to_c(cell)));
        Ok(())
    })
}

/// A dispatcher for agents at these starts, each with the goal at the same place in its list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_dispatcher(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    dispatcher: Option<&mut MaybeUninit<Option<Box<Dispatcher>>>>,
) -> Status {
    guard(|| {
        let dispatcher = emptied(dispatcher, "dispatcher")?;
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals) = unsafe { pairs(map, [starts, goals], count) }?;
        let made = ask(map, options, |search| search.dispatcher(starts, goals))?;
        *dispatcher = Some(Box::new(Dispatcher(made.into())));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_dispatcher_free(dispatcher: Option<Box<Dispatcher>>) {
    drop(dispatcher);
}

/// Moves each agent one step, or lets it wait, on its map as it is now. `cells` gets where they all are then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_dispatcher_step(
    dispatcher: *mut Dispatcher,
    map: Option<&Map>,
    cells: *mut Cell,
    count: usize,
) -> Status {
    // SAFETY: the rule for pointers.
    let dispatcher = unsafe { to_edit(dispatcher) };
    guard(|| {
        let map = need(map, "map")?;
        let scene = read(&map.scene)?;
        let mut dispatcher = write(&need(dispatcher, "dispatcher")?.0)?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(cells, count, "cells") }?.of_exactly(dispatcher.cells().len())?;
        buffer.fill(dispatcher.step(scene.map())?.iter().map(|&cell| map.stacking().to_c(cell)));
        Ok(())
    })
}

/// Gives an agent, by its place in the list of starts, a new goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_dispatcher_set_goal(
    dispatcher: *mut Dispatcher,
    map: Option<&Map>,
    agent: usize,
    goal: Cell,
) -> Status {
    // SAFETY: the rule for pointers.
    let dispatcher = unsafe { to_edit(dispatcher) };
    guard(|| {
        let map = need(map, "map")?;
        let scene = read(&map.scene)?;
        Ok(write(&need(dispatcher, "dispatcher")?.0)?.set_goal(scene.map(), agent, map.stacking().cell(goal)?)?)
    })
}
