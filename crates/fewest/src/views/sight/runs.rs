//! Finding the runs of a map, and keeping them and their lines right under edits, row by row.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::{CORNERS_A_RUN, Corner, End, Run, Sight};
use crate::base::cell::Cell;
use crate::base::memory::{self, Allocated, NoMemory};
use crate::base::threads::lock;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::regions::Forest;

const ROWS_A_BAND: usize = 8;
/// This many runs may be replaced, and as many more as there are, before all is begun anew.
const LEAST_REPLACED: usize = 4096;

impl Sight {
    pub(in crate::views) fn new(terrain: &Terrain) -> Allocated<Self> {
        let rows = terrain.shape().rows();
        let mut this = Self {
            runs: Vec::new(),
            rows: memory::filled(rows, 0..0)?,
            replaced: 0,
            edited_rows: Vec::new(),
            watchers: Mutex::new(memory::filled(rows.div_ceil(ROWS_A_BAND), FxHashSet::default())?),
            regions: Forest::new(0)?,
            lines: Vec::new(),
        };
        (0..rows).try_for_each(|row| this.find_runs(terrain, row))?;
        (0..rows).for_each(|row| this.find_doorways(row));
        this.regions.flatten();
        this.lines = memory::filled(CORNERS_A_RUN * this.runs.len(), Default::default())?;
        Ok(this)
    }

    pub(in crate::views) fn note_change(&mut self, row: usize) -> Allocated<()> {
        if self.edited_rows.last() == Some(&row) { Ok(()) } else { memory::push(&mut self.edited_rows, row) }
    }

    /// Takes in the rows that have changed. It is of no more use after an error, or if it returns `false`.
    pub(in crate::views) fn update(&mut self, terrain: &Terrain) -> Allocated<bool> {
        let mut edited = std::mem::take(&mut self.edited_rows);
        edited.sort_unstable();
        edited.dedup();
        for &row in &edited {
            self.replaced += self.rows[row].len();
            self.find_runs(terrain, row)?;
            let watchers = &mut self.watchers.get_mut().unwrap_or_else(PoisonError::into_inner)[row / ROWS_A_BAND];
            std::mem::take(watchers).into_iter().for_each(|corner| self.lines[corner.index()] = Default::default());
        }
        for row in edited {
            (row.saturating_sub(1)..self.rows.len().min(row + 2)).for_each(|row| self.find_doorways(row));
        }
        let missing = CORNERS_A_RUN * self.runs.len() - self.lines.len();
        memory::reserve(&mut self.lines, missing)?;
        self.lines.resize(CORNERS_A_RUN * self.runs.len(), Default::default());
        Ok(2 * self.replaced < self.runs.len() + LEAST_REPLACED)
    }

    /// Notes that a corner's lines were found by looking at some rows, and at the doorways to those beside them.
    pub(super) fn watch(&self, corner: Corner, rows: RangeInclusive<usize>) -> Allocated<()> {
        let last = (rows.end() + 1).min(self.rows.len() - 1);
        for watchers in &mut lock(&self.watchers)[rows.start().saturating_sub(1) / ROWS_A_BAND..=last / ROWS_A_BAND] {
            watchers.try_reserve(1).map_err(|_| NoMemory::of::<Corner>(2 * watchers.len()))?;
            watchers.insert(corner);
        }
        Ok(())
    }

    fn find_runs(&mut self, terrain: &Terrain, row: usize) -> Allocated<()> {
        let start = terrain.layout().at(Cell::new(row, 0));
        let first = self.runs.len() as u32;
        let mut left = None;
        // The border ends the last run.
        for col in 0..=terrain.shape().cols() {
            if terrain.is_free(start + col as At) {
                left = left.or(Some(col));
            } else if let Some(left) = left.take() {
                let run = Run { y: 2 * row as i32 + 1, ends: [2 * left as i32, 2 * col as i32], beyond: [0..0, 0..0] };
                memory::push(&mut self.runs, run)?;
                self.regions.add()?;
            }
        }
        self.rows[row] = first..self.runs.len() as u32;
        Ok(())
    }

    fn find_doorways(&mut self, row: usize) {
        for index in self.rows[row].clone() {
            let [left, right] = self.runs[index as usize].ends;
            let beyond = [row.wrapping_sub(1), row + 1].map(|row| {
                let Some(row) = self.rows.get(row) else { return 0..0 };
                let others = &self.runs[row.start as usize..row.end as usize];
                let before = others.partition_point(|run| run.ends[End::Right as usize] <= left);
                let within = others.partition_point(|run| run.ends[End::Left as usize] < right);
                row.start + before as u32..row.start + within as u32
            });
            for above in beyond[0].clone() {
                self.regions.unite(index, above);
            }
            self.runs[index as usize].beyond = beyond;
        }
    }
}
