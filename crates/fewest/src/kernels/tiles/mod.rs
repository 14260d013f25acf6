//! Tile sweeps: a heap orders tiles of about 30², and each is swept in vectors until nothing changes.
//!
//! Exact because rounded addition is monotone, so any order of relaxing steps ends at the one least fixed point,
//! which is Dijkstra's to the last bit. A tile is visited again whenever a neighbour improves one of its cells. For a
//! path, a tile's key is that distance plus a lower bound, and the search ends when no key could beat the goal.
//! Memory is the field itself, of which a path touches just its tiles.
//! Chacon and Vladimirsky, "Fast two-scale methods for Eikonal equations", 2012.
//!
//! Profile: see `docs/performance.md` for where the queue kernels win.

mod agenda;
mod crew;
mod prices;
mod sweep;
pub(crate) mod tight;
mod tiling;
mod visit;
mod window;

use super::{Ends, Found, Seed};
use crate::base::cell::Axes;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::tolerance::BOUND_SLACK;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::traits::Sweepable;
use agenda::{Agenda, Offer, Task};
use sweep::Direction;
use tiling::{Band, Sheet, Tiling};
use visit::{Course, Window};
use window::{Lines, SIDE};

/// Past this many cells, huge pages would take far more memory than a path touches.
const MOST_CELLS_ON_HUGE_PAGES: usize = 1 << 23;
/// A later visit to a tile counts as this share of the first.
const REVISITS_TO_A_VISIT: usize = 8;

#[derive(Default)]
pub(crate) struct Tiles {
    window: Vec<Window>,
    agenda: Agenda,
    is_written: Vec<bool>,
    /// Those of the last point query, in row-major order.
    distances: Vec<f64>,
}

impl Tiles {
    pub fn field(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        threads: usize,
        progress: &mut Progress,
    ) -> Result<Vec<f64>> {
        let visits = Visits::new(terrain, form, ends);
        let tiling = &visits.course.tiling;
        let mut distances = memory::zeros(terrain.shape().cells())?;
        self.begin(tiling, ends, |_, _| 0.0)?;
        let window = Window::fit(&mut self.window, &visits.course)?;
        let all = Band { distances: &mut distances, is_written: &mut self.is_written };
        crew::run(&visits, &mut self.agenda, all, window, threads, progress)?;

        for (band, distances) in distances.chunks_mut(tiling.band_len()).enumerate() {
            let is_written = &self.is_written[band * tiling.across..][..tiling.across];
            if is_written.contains(&false) {
                for row in distances.chunks_mut(terrain.shape().cols()) {
                    let unreached = row.chunks_mut(tiling.core).zip(is_written).filter(|(_, is_written)| !**is_written);
                    unreached.for_each(|(cells, _)| cells.fill(f64::INFINITY));
                }
            }
        }
        Ok(distances)
    }

    /// Finds the nearest goal. [`distance`](Self::distance) works afterwards.
    /// `remaining` bounds the cost from a cell, given also as its layer, row and column, to the nearest goal.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        remaining: impl Fn(At, Axes) -> f64,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        let visits = Visits::new(terrain, form, ends);
        let tiling = &visits.course.tiling;
        self.make_room(terrain.shape().cells())?;
        self.begin(tiling, ends, &remaining)?;
        let window = Window::fit(&mut self.window, &visits.course)?;
        let mut sheet = Sheet::Own(Band { distances: &mut self.distances, is_written: &mut self.is_written });

        let mut best: Option<Found> = None;
        while let Some(task) = self.agenda.take(best.map_or(ends.limit.for_estimates(), |best| best.cost * BOUND_SLACK))
        {
            progress.tick(visits.cells_done_by(&task))?;
            let offers = visits.make(window, &mut sheet, &task, &remaining);
            self.agenda.finish(task.tile, offers)?;
            if task.state.has_goals {
                for (&at, [line, lane]) in tiling.within(tiling.numbered(task.tile), ends.goals, |&at| at) {
                    let cost = window.distances.of(Lines::Rows).line(line)[lane];
                    if cost < best.map_or(visits.course.ceiling, |best| best.cost) {
                        best = Some(Found { at, cost });
                    }
                }
            }
        }
        Ok(best)
    }

    /// The distances that the last search left.
    pub fn distances(&self, terrain: &Terrain, form: Sweepable) -> impl Fn(At) -> f64 + use<'_> {
        let tiling = Tiling::new(*terrain.layout(), form);
        move |at| match self.is_written[tiling.number(tiling.tile_of(at))] {
            true => self.distances[tiling.layout.unpadded(at)],
            false => f64::INFINITY,
        }
    }

    fn make_room(&mut self, cells: usize) -> Allocated<()> {
        if self.distances.len() < cells {
            self.distances = Vec::new();
            self.distances =
                if cells <= MOST_CELLS_ON_HUGE_PAGES { memory::zeros(cells)? } else { memory::lazy_zeros(cells)? };
        }
        Ok(())
    }

    fn begin(&mut self, tiling: &Tiling, ends: Ends, remaining: impl Fn(At, Axes) -> f64) -> Allocated<()> {
        self.agenda.listed().for_each(|tile| self.is_written[tile] = false);
        self.agenda.reset(tiling.len())?;
        memory::ensure_zeros(&mut self.is_written, tiling.len())?;
        for &Seed { at, cost } in ends.starts.iter().filter(|seed| ends.limit.admits(seed.cost)) {
            let tile = tiling.number(tiling.tile_of(at));
            let key = cost + remaining(at, tiling.layout.cell(at).axes());
            self.agenda.state(tile)?.has_seeds = true;
            self.agenda.offer(Offer { tile, key, direction: Direction::default() })?;
        }
        for goal in ends.goal_cells() {
            self.agenda.state(tiling.number(tiling.tile_of(goal)))?.has_goals = true;
        }
        Ok(())
    }
}

/// Makes the visits of one search, on any thread.
struct Visits<'a> {
    course: Course<'a>,
    seeds: &'a [Seed],
}

impl<'a> Visits<'a> {
    fn new(terrain: &'a Terrain, form: Sweepable, ends: Ends<'a>) -> Self {
        Self { course: Course::new(terrain, form, ends.way, ends.limit.reach().next_up()), seeds: ends.starts }
    }

    fn cells_done_by(&self, task: &Task) -> usize {
        self.course.tiling.core.pow(2) / if task.state.was_visited { REVISITS_TO_A_VISIT } else { 1 }
    }

    /// Visits a tile, and returns an offer for each neighbour that has a cell which it improved.
    #[inline(always)]
    fn make<R: Fn(At, Axes) -> f64>(
        &self,
        window: &mut Window,
        sheet: &mut Sheet,
        task: &Task,
        remaining: R,
    ) -> impl Iterator<Item = Offer> + use<R> {
        let tiling = self.course.tiling;
        let tile = tiling.numbered(task.tile);
        window.visit(&self.course, sheet, tile, if task.state.has_seeds { self.seeds } else { &[] }, task.direction);

        let frame = tiling.frame(tile);
        // 0 in the rim before the tile, 1 beside it, and 2 in the rim after it.
        let side = |place: usize| usize::from(place >= tiling.rim) + usize::from(place >= SIDE - tiling.rim);
        let mut keys = [[f64::INFINITY; 3]; 3];
        window.improved_rim(&self.course, |[line, lane], distance| {
            let row = frame.rows.origin + line as isize;
            let col = frame.cols.origin + lane as isize;
            let at = (tiling.layout.first + row as usize * tiling.layout.stride + col as usize) as At;
            let key = distance + remaining(at, [0, row as i64, col as i64]);
            let least = &mut keys[side(line)][side(lane)];
            *least = if key < *least { key } else { *least };
        });
        let own = task.tile;
        (0..9).filter_map(move |index| {
            let (down, right) = (index / 3, index % 3);
            let key = Some(keys[down][right]).filter(|key| key.is_finite())?;
            let direction = match down {
                1 => Direction { lines: Lines::Columns, is_backward: right == 0 },
                _ => Direction { lines: Lines::Rows, is_backward: down == 0 },
            };
            Some(Offer { tile: own + down * tiling.across + right - tiling.across - 1, key, direction })
        })
    }
}
