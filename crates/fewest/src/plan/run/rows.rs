//! The cost alone on a map that is small enough for rows of bits.

use super::{Kernels, World};
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::progress::Progress;
use crate::kernels::Ends;
use crate::kernels::bfs::rows::RowBfs;
use crate::plan::rows_budget;
use crate::space::terrain::properties::OneOrTwo;
use crate::views::bit_rows::BitRow;

impl Kernels {
    /// The goals must all cost the same.
    pub(super) fn meet_in_rows(
        &mut self,
        world: World,
        costs: OneOrTwo,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        let World { terrain, views, .. } = world;
        if ends.start_cells().any(|start| ends.is_goal(start)) {
            return Ok(Some(0.0));
        }
        let cells = &mut self.cells;
        cells.clear();
        memory::reserve(cells, ends.starts.len() + ends.goals.len())?;
        cells.extend(ends.start_cells().chain(ends.goal_cells()).map(|at| terrain.layout().cell(at)));
        let (rows, most) = (&views.bit_rows(terrain, costs)?.rows, ends.limit.in_units(costs.unit()));
        let between = self.row_bfs.between(rows, cells.split_at(ends.starts.len()).into(), most, progress)?;
        let last_step = if terrain.cost(ends.goals[0]) == costs.cheap_cell() { 1 } else { 2 };
        Ok(between
            .map(|units| units + last_step)
            .filter(|&units| units <= most)
            .map(|units| units as f64 * costs.unit()))
    }
}

/// The least cost from a start to a goal that costs 1, on rows that have one of walls before and after them. No cell is
/// both a start and a goal. The outer `None` says that the way winds too much, so that a map would be quicker.
pub fn cost_in_rows(rows: &[BitRow], starts: &[Cell], goals: &[Cell]) -> Result<Option<Option<u64>>> {
    // In a maze, only about half the free cells have a free one below them.
    let shared =
        |pair: &[BitRow]| (0..32).map(|byte| (pair[0].free.0[byte] & pair[1].free.0[byte]).count_ones()).sum::<u32>();
    let sample = || rows[1..rows.len() - 1].windows(2).step_by(37);
    let all: u32 = sample().flatten().map(|row| shared(&[*row; 2])).sum();
    let is_maze = 4 * sample().map(shared).sum::<u32>() < all + all / 8;
    let search = |progress: &mut Progress| RowBfs::default().between(rows, [starts, goals], u64::MAX, progress);
    let between = Progress::new(None).with_budget(Some(rows_budget(is_maze)), search)?;
    Ok(between.map(|between| between.map(|cost| cost + 1)))
}
