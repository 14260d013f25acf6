//! What is worked out from a terrain for one family of kernels. Each view is built when a search first needs it,
//! and from then on is kept right under edits.

pub(crate) mod bit_rows;
pub(crate) mod bit_tiles;
pub(crate) mod jump_tables;
pub(crate) mod rays;
pub(crate) mod regions;
pub(crate) mod sight;
pub(crate) mod survey;

use std::sync::OnceLock;

use crate::base::cell::Cell;
use crate::base::memory::Allocated;
use crate::space::compass::Compass;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::OneOrTwo;
use bit_rows::BitRows;
use bit_tiles::BitTiles;
use jump_tables::JumpTables;
use regions::LazyRegions;
use sight::Sight;
use survey::{Findings, Survey};

/// The views of one terrain.
#[derive(Default)]
pub(crate) struct Views {
    bit_rows: OnceLock<BitRows>,
    bit_tiles: OnceLock<BitTiles>,
    jump_tables: OnceLock<JumpTables>,
    sight: OnceLock<Sight>,
    findings: Findings,
    pub regions: LazyRegions,
}

/// Threads that ask at the same moment may each build the view; all but one are dropped.
fn get_or_build<T>(slot: &OnceLock<T>, build: impl FnOnce() -> Allocated<T>) -> Allocated<&T> {
    match slot.get() {
        Some(view) => Ok(view),
        None => build().map(|view| slot.get_or_init(|| view)),
    }
}

impl Views {
    pub fn bit_rows(&self, terrain: &Terrain, costs: OneOrTwo) -> Allocated<&BitRows> {
        get_or_build(&self.bit_rows, || BitRows::new(terrain, costs))
    }

    pub fn bit_tiles(&self, terrain: &Terrain, costs: OneOrTwo) -> Allocated<&BitTiles> {
        get_or_build(&self.bit_tiles, || BitTiles::new(terrain, costs))
    }

    pub fn jump_tables(&self, terrain: &Terrain, compass: &Compass) -> Allocated<&JumpTables> {
        get_or_build(&self.jump_tables, || JumpTables::new(terrain, compass.turns))
    }

    pub fn sight(&self, terrain: &Terrain) -> Allocated<&Sight> {
        get_or_build(&self.sight, || Sight::new(terrain))
    }

    /// Whether a search over cells of one or two costs has been made.
    pub fn is_warm(&self) -> bool {
        self.bit_rows.get().is_some() || self.bit_tiles.get().is_some() || self.jump_tables.get().is_some()
    }

    pub fn survey<'a>(&'a self, terrain: &'a Terrain) -> Survey<'a> {
        Survey::new(terrain, &self.findings)
    }

    /// Takes in that a cell, which had the cost `before`, has changed. [`finish_edits`](Self::finish_edits) must
    /// follow.
    #[inline]
    pub fn note_change(&mut self, terrain: &Terrain, at: At, before: f64) {
        if let Some(rows) = self.bit_rows.get_mut() {
            rows.set(terrain.stacked().cell(at), terrain.cost(at));
        }
        if let Some(tiles) = self.bit_tiles.get_mut() {
            tiles.set(terrain.stacked().cell(at), terrain.cost(at));
        }
        if before.is_finite() == terrain.is_free(at) {
            return;
        }
        let cell = terrain.stacked().cell(at);
        if self.sight.get_mut().is_some_and(|sight| sight.note_change(cell.row()).is_err()) {
            self.sight.take();
        }
        if let Some(tables) = self.jump_tables.get_mut() {
            tables.update(terrain, cell);
        }
        // A new wall may split a region. Leaving it whole is safe, and searches that fail soon have it relabelled.
        if terrain.is_free(at) {
            self.regions.note_opening(terrain, terrain.layout().cell(at));
        }
    }

    /// Takes in that the edge between two cells has changed.
    pub fn note_edge(&mut self, terrain: &Terrain, ends: [Cell; 2]) {
        ends.into_iter().for_each(|cell| self.regions.note_opening(terrain, cell));
    }

    /// Brings a terrain's properties up to date after its edits, and the views with them.
    pub fn finish_edits(&mut self, terrain: &mut Terrain) {
        if self.sight.get_mut().is_some_and(|sight| !matches!(sight.update(terrain), Ok(true))) {
            self.sight.take();
        }
        if !terrain.finish_edits() {
            return;
        }
        self.findings.forget_costs();
        let Some(costs) = terrain.bare_properties().one_or_two else { return };
        if self.bit_tiles.get().is_some_and(|tiles| !tiles.is_for(costs)) {
            self.bit_tiles.take();
        }
        if self.bit_rows.get().is_some_and(|rows| !rows.is_for(costs)) {
            self.bit_rows.take();
        }
    }
}
