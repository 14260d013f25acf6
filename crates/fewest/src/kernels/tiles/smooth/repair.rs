//! A smooth field after edits.
//!
//! The tiles around the edits are solved anew from their neighbours, and what falls there spreads by itself. What rises
//! does not, so wherever a corner at the edge of those tiles has risen, more are taken in, and all are solved again.

use std::collections::BTreeSet;

use super::super::Tiles;
use super::super::tiling::{Tile, Tiling};
use super::{Smooth, seams};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::space::layout::At;

/// A corner has risen if it is higher by this factor, which is far within the error of the method.
const LEAST_RISE: f64 = 1.0 + 1e-5;

impl Tiles {
    /// No cell may cost 0, or stale corners could hold each other up. Past the budget it returns `false`, with the
    /// corners spoilt and the centres as they were.
    pub fn smooth_repair(
        &mut self,
        smooth: Smooth,
        edited: &[At],
        [centres, corners]: [&mut [f64]; 2],
        budget: usize,
    ) -> Result<bool> {
        let mut progress = Progress::new(None);
        let solve = |progress: &mut Progress| self.solve_around(smooth, edited, corners, progress);
        let Some(changed) = progress.with_budget(Some(budget), solve)? else { return Ok(false) };
        let (of_corners, of_cells) = (smooth.tiling_of_corners(), Tiling::new(smooth.terrain, smooth.form.stepwise()));
        let stale: BTreeSet<usize> =
            changed.into_iter().flat_map(|tile| of_cells.around(of_corners.numbered(tile), 1)).collect();
        self.read_centres(smooth, corners, Some(&memory::collect(stale)?), centres, &mut progress)?;
        Ok(true)
    }

    /// Returns the tiles whose corners may have changed.
    fn solve_around(
        &mut self,
        smooth: Smooth,
        edited: &[At],
        corners: &mut [f64],
        progress: &mut Progress,
    ) -> Result<BTreeSet<usize>> {
        let (terrain, tiling) = (smooth.terrain, smooth.tiling_of_corners());
        let visits = smooth.visits(&[], corners);
        let tile_of = |at: At| tiling.number(tiling.tile_of(at));
        let mut region = BTreeSet::new();
        for [row, col] in edited.iter().map(|&at| terrain.layout().place(at)) {
            let cell_corners = [[row, col], [row, col + 1], [row + 1, col], [row + 1, col + 1]];
            region.extend(cell_corners.into_iter().filter_map(|corner| tiling.layout.at_place(corner)).map(tile_of));
        }
        let mut changed = BTreeSet::new();
        let mut before = Vec::new();
        let mut emptied = BTreeSet::new();
        for reach in (0..).map(|round| 1 << round) {
            // Twice, since a corner of the map may have twins across both seams.
            for _ in 0..2 {
                let twins =
                    region.iter().flat_map(|&tile| seams(terrain, &tiling, tile)).map(|(_, twin)| tile_of(twin));
                region.extend(memory::collect(twins)?);
            }
            let tiles = memory::collect(region.iter().copied())?;
            for &tile in &tiles {
                progress.tick(tiling.core)?;
                empty(&tiling, tiling.numbered(tile), corners, emptied.insert(tile).then_some(&mut before))?;
            }
            self.resume(&visits, &tiles, corners, progress)?;
            changed.extend(self.tile_queue.listed());

            let is_outside = |at: At| !emptied.contains(&tile_of(at));
            let borders_outside = |at: At| {
                let [row, col] = tiling.layout.place(at);
                (0..9)
                    .filter_map(|near| tiling.layout.at_place([row + near / 3 - 1, col + near % 3 - 1]))
                    .any(is_outside)
            };
            let risen =
                before.iter().filter(|&&(at, was)| corners[at as usize] > was * LEAST_RISE && borders_outside(at));
            let risen: BTreeSet<usize> = risen.map(|&(at, _)| tile_of(at)).collect();
            if risen.is_empty() {
                break;
            }
            region.extend(risen.into_iter().flat_map(|tile| tiling.around(tiling.numbered(tile), reach)));
        }
        Ok(changed)
    }
}

/// Makes a tile's corners unreached, and may note what those at its edge were.
fn empty(tiling: &Tiling, tile: Tile, corners: &mut [f64], mut edge: Option<&mut Vec<(At, f64)>>) -> Allocated<()> {
    let (rows, cols) = (tiling.rows(tile.band), tiling.cols(tile.across));
    for row in rows.clone() {
        for col in cols.clone() {
            let at = tiling.layout.at((row, col).into());
            let was = std::mem::replace(&mut corners[at as usize], f64::INFINITY);
            let is_at_edge = [rows.start, rows.end - 1].contains(&row) || [cols.start, cols.end - 1].contains(&col);
            if let Some(edge) = edge.as_mut().filter(|_| is_at_edge) {
                memory::push(edge, (at, was))?;
            }
        }
    }
    Ok(())
}
