//! The cells within some length of a goal, by a map's own moves over open ground: no wall, fence or cost counts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::heuristic::Metric;
use super::layout::At;
use super::terrain::Terrain;
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::shape::Block;
use crate::base::sorting::sort_by_numbers;
use crate::base::tolerance::{Limit, Sums};

/// Takes a cell, and the index of a goal that it is near.
type Visit<'a> = &'a mut dyn FnMut(Cell, usize) -> Result<()>;

/// The free cells within a length of any goal, sorted, each with the index of such a goal. With `sees`, a cell must also
/// pass that test with its goal.
pub(crate) fn free_cells_within(
    terrain: &Terrain,
    goals: &[Cell],
    length: f64,
    sees: Option<&dyn Fn(Cell, Cell) -> bool>,
    progress: &mut Progress,
) -> Result<Vec<(At, u32)>> {
    let limit = Limit::new(length, Sums::Rounded);
    let mut found = Vec::new();
    let mut keep = |cell: Cell, goal: usize| {
        let at = terrain.layout().at(cell);
        if found.len() > 2 * terrain.shape().cells() {
            keep_first_goals(&mut found)?;
        }
        if terrain.is_free(at) && sees.is_none_or(|sees| sees(cell, goals[goal])) {
            memory::push(&mut found, (at, goal as u32))?;
        }
        progress.tick(1)
    };
    let numbered = || goals.iter().copied().enumerate();
    let box_cells = goals.first().map_or(0, |&goal| box_around(terrain, goal, limit).cells());
    let overlap_widely = box_cells.saturating_mul(goals.len()) / 16 > terrain.shape().cells();
    match Metric::exact(terrain) {
        Some(metric) if sees.is_some() || !overlap_widely || terrain.properties().has_lines() => {
            numbered().try_for_each(|goal| visit_box(terrain, metric, goal, limit, &mut keep))?;
        }
        _ if sees.is_some() => numbered().try_for_each(|goal| spread(terrain, &[goal], limit, &mut keep))?,
        _ => spread(terrain, &memory::collect(numbered())?, limit, &mut keep)?,
    }
    keep_first_goals(&mut found)?;
    Ok(found)
}

fn keep_first_goals(found: &mut Vec<(At, u32)>) -> Allocated<()> {
    sort_by_numbers(found, |&(at, goal)| [at.into(), goal.into()])?;
    found.dedup_by_key(|(at, _)| *at);
    Ok(())
}

/// The box around a goal. It holds each cell once, and reaches past a side only where that wraps.
fn box_around(terrain: &Terrain, goal: Cell, limit: Limit) -> Block {
    let (surface, spacing) = (terrain.surface(), terrain.least_spacing());
    let mut block = Block::at(goal.axes());
    for (axis, side) in
        surface.shape.sides().map(|side| side as i64).into_iter().enumerate().skip(surface.has_floors.into())
    {
        let reach = ((limit.reach() / spacing[axis]) as i64).min(side);
        let [low, high] = [block.low[axis] - reach, block.high[axis] + reach];
        let fitted = if surface.wraps[axis] { [low, high.min(low + side)] } else { [low.max(0), high.min(side)] };
        [block.low[axis], block.high[axis]] = fitted;
    }
    block
}

/// Visits the cells within the range, for moves whose lengths have a closed form.
fn visit_box(
    terrain: &Terrain,
    metric: Metric,
    (index, goal): (usize, Cell),
    limit: Limit,
    visit: Visit,
) -> Result<()> {
    let (Block { low, high }, surface) = (box_around(terrain, goal, limit), terrain.surface());
    for layer in low[0]..high[0] {
        for row in low[1]..high[1] {
            for cell in (low[2]..high[2]).filter_map(|col| surface.cell([layer, row, col])) {
                if limit.admits(metric.across(surface.gap(cell, goal).map(i64::abs))) {
                    visit(cell, index)?;
                }
            }
        }
    }
    Ok(())
}

/// For any moves: Dijkstra's algorithm, back from the goals.
fn spread(terrain: &Terrain, goals: &[(usize, Cell)], limit: Limit, visit: Visit) -> Result<()> {
    let layout = terrain.layout();
    let mut lengths: FxHashMap<At, f64> = FxHashMap::default();
    let mut open = BinaryHeap::new();
    let mut offer = |open: &mut BinaryHeap<_>, at: At, length: f64, goal: usize| -> Allocated<()> {
        memory::reserve_entry(&mut lengths)?;
        let known = lengths.entry(at).or_insert(f64::INFINITY);
        if length < *known {
            *known = length;
            memory::push_to_heap(open, Reverse((length.to_bits(), goal, at)))?;
        }
        Ok(())
    };
    goals.iter().try_for_each(|&(index, goal)| offer(&mut open, layout.at(goal), 0.0, index))?;
    while let Some(Reverse((bits, goal, at))) = open.pop() {
        let cell = layout.cell(at);
        visit(cell, goal)?;
        for step in terrain.steps() {
            let before = terrain.surface().beyond(cell, step.delta.map(|axis| -axis));
            let Some(before) = before.filter(|&before| terrain.end_of(before, step) == Some(cell)) else { continue };
            let length = f64::from_bits(bits) + terrain.length(layout.at(before), step);
            if limit.admits(length) {
                offer(&mut open, layout.at(before), length, goal)?;
            }
        }
    }
    Ok(())
}
