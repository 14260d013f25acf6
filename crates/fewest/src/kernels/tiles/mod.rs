//! Tile sweeps: a heap orders tiles of about 30², and each is swept in vectors until nothing changes.
//!
//! Exact because rounded addition is monotone, so any order of relaxing steps ends at the one least fixed point,
//! which is Dijkstra's to the last bit. A tile is visited again whenever a neighbour or a link improves one of its
//! cells. For a path, a tile's key is that distance plus a lower bound, and the search ends when no key could beat the
//! goal. Memory is the field itself, of which a path touches just its tiles.
//! Chacon and Vladimirsky, "Fast two-scale methods for Eikonal equations", 2012.
//!
//! Profile: smooth terrain takes one visit and 6 sweeps a tile, and then waits on memory, hence the prefetch of the
//! next tile. Patches and noise take two visits and 20 sweeps, which are most of their time. Each turn of a corridor
//! takes another sweep, so the plan leaves those to a queue.

mod forms;
pub(crate) mod heuristic;
mod lengths;
mod prefetcher;
mod prices;
pub(crate) mod smooth;
mod sweep;
pub(crate) mod tight;
mod tile_queue;
mod tiling;
mod visit;
mod window;
mod workers;

use std::ops::Range;

use fearless_simd::Simd;

use super::{Ends, Found, Seed};
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::tolerance::BOUND_SLACK;
use crate::base::vectors::vectorized;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Sweepable;
use heuristic::{NoHeuristic, Run, TileHeuristic};
use sweep::SweepDirection;
use tile_queue::{Arrival, Offer, Task, TileQueue};
use tiling::{Band, DistanceBuffer, Frame, Tile, Tiling};
use visit::{SweepContext, Window};
use window::{Lines, SIDE, members};

/// Past this many cells, huge pages would take far more memory than a path touches.
const MOST_CELLS_ON_HUGE_PAGES: usize = 1 << 23;
/// The border that a chunk of a larger map has for the longest step that can be swept, and a row to make it even.
const WIDEST_BORDER: usize = 3;
/// A later visit to a tile counts as this share of the first.
const REVISITS_TO_A_VISIT: usize = 8;

#[derive(Default)]
pub(crate) struct Tiles {
    window: Vec<Window>,
    tile_queue: TileQueue,
    is_written: Vec<bool>,
    /// The distances of the last point query, in row-major order.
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
        let mut distances = memory::zeros(terrain.stacked().shape.cells())?;
        self.solve(&Visits::new(terrain, form, ends, &distances), &mut distances, threads, progress)?;
        Ok(distances)
    }

    fn solve(&mut self, visits: &Visits, distances: &mut [f64], threads: usize, progress: &mut Progress) -> Result<()> {
        let tiling = &visits.context.tiling;
        self.begin(tiling, visits.ends, &NoHeuristic)?;
        let window = Window::fit(&mut self.window, &visits.context)?;
        let all = Band { distances, is_written: &mut self.is_written };
        workers::run(visits, &mut self.tile_queue, all, window, threads, progress)?;

        for (band, distances) in distances.chunks_mut(tiling.band_len()).enumerate() {
            let is_written = &self.is_written[band * tiling.across..][..tiling.across];
            if is_written.contains(&false) {
                for row in distances.chunks_mut(tiling.layout.shape.cols()) {
                    let unreached = row.chunks_mut(tiling.core).zip(is_written).filter(|(_, is_written)| !**is_written);
                    unreached.for_each(|(cells, _)| cells.fill(f64::INFINITY));
                }
            }
        }
        Ok(())
    }

    /// Lowers a whole field of upper bounds, in which only the starts and steps of some tiles are still to be taken.
    fn resume(
        &mut self,
        visits: &Visits,
        tiles: &[usize],
        distances: &mut [f64],
        progress: &mut Progress,
    ) -> Result<()> {
        let tiling = &visits.context.tiling;
        self.begin(tiling, Ends::outward(&[]), &NoHeuristic)?;
        for &tile in tiles {
            let Tile { band, across } = tiling.numbered(tile);
            let first = tiling.rows(band).start * tiling.layout.shape.cols() + tiling.cols(across).start;
            self.reopen(tile, distances[first])?;
        }
        self.lower(visits, distances, progress)
    }

    /// Queues a tile so that all its steps are taken again.
    fn reopen(&mut self, tile: usize, key: f64) -> Result<()> {
        self.tile_queue.state(tile)?.has_seeds = true;
        Ok(self.tile_queue.offer(Offer { tile, key, direction: SweepDirection::default() })?)
    }

    /// Sweeps the queued tiles, over a field in which every distance is already written.
    fn lower(&mut self, visits: &Visits, distances: &mut [f64], progress: &mut Progress) -> Result<()> {
        let window = Window::fit(&mut self.window, &visits.context)?;
        let all = Band { distances, is_written: &mut memory::filled(visits.context.tiling.len(), true)? };
        workers::run(visits, &mut self.tile_queue, all, window, 1, progress)
    }

    /// A field from an earlier one of the same search, which since has gained starts and free cells near the map's sides.
    pub fn field_after(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        mut distances: Vec<f64>,
        progress: &mut Progress,
    ) -> Result<Vec<f64>> {
        let visits = Visits::new(terrain, form, ends, &distances);
        let (tiling, shape) = (&visits.context.tiling, terrain.stacked().shape);
        let is_news = |seed: &Seed| seed.cost < distances[tiling.layout.unpadded(seed.at)];
        let news = memory::collect(ends.starts.iter().copied().filter(is_news))?;
        self.begin(tiling, Ends { starts: &news, ..ends }, &NoHeuristic)?;
        let is_outer =
            |cells: Range<usize>, side: usize| cells.start < WIDEST_BORDER || cells.end + WIDEST_BORDER > side;
        for tile in 0..tiling.len() {
            let Tile { band, across } = tiling.numbered(tile);
            if is_outer(tiling.rows(band), shape.rows()) || is_outer(tiling.cols(across), shape.cols()) {
                self.reopen(tile, f64::MAX)?;
            }
        }
        self.lower(&visits, &mut distances, progress)?;
        Ok(distances)
    }

    /// Finds the nearest goal. [`distances`](Self::distances) works afterwards.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        heuristic: &impl TileHeuristic,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        self.make_room(terrain.stacked().shape.cells())?;
        self.seek(&Visits::new(terrain, form, ends, &self.distances), heuristic, 0.0, progress)
    }

    /// Finds the distances within the limit, in time for their tiles alone.
    pub fn search_everywhere(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<()> {
        self.search(terrain, form, ends, &NoHeuristic, progress).map(drop)
    }

    /// Adds the distances of two searches where both wrote any, and gives `take` each run of cells by its first index.
    pub fn sum_with(&self, other: &Self, terrain: &Terrain, form: Sweepable, take: &dyn Fn(usize, &[f64])) {
        let tiling = Tiling::new(terrain, form);
        for tile in self.tile_queue.listed().filter(|&tile| self.is_written[tile] && other.is_written[tile]) {
            let Tile { band, across } = tiling.numbered(tile);
            let cols = tiling.cols(across);
            for first in tiling.rows(band).map(|row| row * terrain.stacked().shape.cols() + cols.start) {
                let mut sums = [0.0; SIDE];
                let both = self.distances[first..][..cols.len()].iter().zip(&other.distances[first..]);
                sums.iter_mut().zip(both).for_each(|(sum, (ours, theirs))| *sum = ours + theirs);
                take(first, &sums[..cols.len()]);
            }
        }
    }

    /// Goes on until no tile could lead to a goal for up to `margin` more than the nearest costs.
    fn seek(
        &mut self,
        visits: &Visits,
        heuristic: &impl TileHeuristic,
        margin: f64,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        let (tiling, ends) = (&visits.context.tiling, visits.ends);
        self.begin(tiling, ends, heuristic)?;
        let window = Window::fit(&mut self.window, &visits.context)?;
        let mut buffer = DistanceBuffer::Own(Band { distances: &mut self.distances, is_written: &mut self.is_written });

        let mut arrivals = Vec::new();
        let mut best: Option<Found> = None;
        while let Some(task) =
            self.tile_queue.take(best.map_or(ends.limit.for_estimates(), |best| best.cost * BOUND_SLACK + margin))
        {
            progress.tick(visits.cells_done_by(&task))?;
            let offers = visits.make(window, &mut buffer, &task, heuristic);
            self.tile_queue.finish(task.tile, offers)?;
            visits.follow_links(window, &mut buffer, task.tile, heuristic, &mut arrivals)?;
            self.tile_queue.deliver(&mut arrivals)?;
            if task.state.has_goals {
                for (&at, [line, lane]) in tiling.within(tiling.numbered(task.tile), ends.goals, |&at| at) {
                    let cost = window.distances.of(Lines::Rows).line(line)[lane];
                    if cost < best.map_or(visits.context.ceiling, |best| best.cost) {
                        best = Some(Found { at, cost });
                    }
                }
            }
        }
        Ok(best)
    }

    /// The distances that the last search left.
    pub fn distances(&self, terrain: &Terrain, form: Sweepable) -> impl Fn(At) -> f64 + use<'_> {
        let tiling = Tiling::new(terrain, form);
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

    fn begin<H: TileHeuristic>(&mut self, tiling: &Tiling, ends: Ends, heuristic: &H) -> Allocated<()> {
        self.tile_queue.listed().for_each(|tile| self.is_written[tile] = false);
        self.tile_queue.reset(tiling.len())?;
        memory::ensure_zeros(&mut self.is_written, tiling.len())?;
        // In a field, a start adds nothing to the one before it, if that is as cheap and in the same row of its tile.
        let mut covered = Seed { at: 0, cost: 0.0 };
        for &seed in ends.starts.iter().filter(|seed| ends.limit.admits(seed.cost)) {
            if seed.at < covered.at && seed.cost >= covered.cost {
                continue;
            } else if H::IS_NONE {
                let col = tiling.layout.place(seed.at)[1] as usize;
                covered = Seed { at: seed.at + (tiling.cols(col / tiling.core).end - col) as At, ..seed };
            }
            let offer = offer_of(seed, tiling, heuristic);
            self.tile_queue.state(offer.tile)?.has_seeds = true;
            self.tile_queue.offer(offer)?;
        }
        for goal in ends.goal_cells() {
            self.tile_queue.state(tiling.number(tiling.tile_of(goal)))?.has_goals = true;
        }
        Ok(())
    }
}

fn offer_of(Seed { at, cost }: Seed, tiling: &Tiling, heuristic: &impl TileHeuristic) -> Offer {
    let run = Run { first: tiling.layout.cell(at).axes(), first_at: at, axis: 2, pitch: 1 };
    Offer {
        tile: tiling.number(tiling.tile_of(at)),
        key: cost + heuristic.along(run, 1)[0],
        direction: SweepDirection::default(),
    }
}

/// Makes the visits of one search, on any thread.
struct Visits<'a> {
    context: SweepContext<'a>,
    ends: Ends<'a>,
}

impl<'a> Visits<'a> {
    fn new(terrain: &'a Terrain, form: Sweepable, ends: Ends<'a>, distances: &[f64]) -> Self {
        let ceiling = ends.limit.reach().next_up();
        Self { context: SweepContext::new(terrain, form, ends.way, ceiling, distances), ends }
    }

    fn cells_done_by(&self, task: &Task) -> usize {
        self.context.tiling.core.pow(2) / if task.state.was_visited { REVISITS_TO_A_VISIT } else { 1 }
    }

    /// Visits a tile, and returns an offer for each neighbour that has a cell which it improved.
    #[inline(always)]
    fn make<G: TileHeuristic>(
        &self,
        window: &mut Window,
        buffer: &mut DistanceBuffer,
        task: &Task,
        heuristic: &G,
    ) -> impl Iterator<Item = Offer> + use<G> {
        let tiling = self.context.tiling;
        let frame = tiling.frame(tiling.numbered(task.tile));
        if !task.state.was_visited {
            for lines in Lines::BOTH {
                for line in members(self.context.rim_lines()) {
                    heuristic.expect(tiling.run(&frame, lines, line), u32::MAX);
                }
            }
        }
        window.visit(&self.context, buffer, task, if task.state.has_seeds { self.ends.starts } else { &[] });
        let keys = vectorized!(simd => self.keys_around(simd, window, &frame, heuristic));
        let own = task.tile;
        (0..9).filter_map(move |index| {
            let (down, right) = (index / 3, index % 3);
            let key = Some(keys[down][right]).filter(|key| key.is_finite())?;
            let direction = match down {
                1 => SweepDirection { lines: Lines::Columns, is_backward: right == 0 },
                _ => SweepDirection { lines: Lines::Rows, is_backward: down == 0 },
            };
            Some(Offer { tile: own + down * tiling.across + right - tiling.across - 1, key, direction })
        })
    }

    /// Lists the cells beyond a tile that its links improve, just after its visit.
    fn follow_links(
        &self,
        window: &Window,
        buffer: &mut DistanceBuffer,
        tile: usize,
        heuristic: &impl TileHeuristic,
        arrivals: &mut Vec<Arrival>,
    ) -> Allocated<()> {
        let SweepContext { terrain, tiling, ceiling, .. } = &self.context;
        if self.context.is_smooth {
            self.hand_over_rim(window, tile, arrivals)?;
            return self.cross_seams(window, buffer, tile, heuristic, arrivals);
        }
        let Some(edges) = terrain.edges().filter(|edges| edges.has_any_links()) else { return Ok(()) };
        let way = self.context.step_costs.way;
        let tile = tiling.numbered(tile);
        let cols = tiling.cols(tile.across);
        let is_inner =
            |places: Range<usize>, side: usize| places.start >= tiling.rim && places.end + tiling.rim <= side;
        let shape = terrain.stacked().shape;
        // Without portals and tolls, links lie at the map's sides alone.
        if edges.shortcut_count() == 0
            && is_inner(cols.clone(), shape.cols())
            && is_inner(tiling.rows(tile.band), shape.rows())
        {
            return Ok(());
        }
        for (row, line) in tiling.rows(tile.band).zip(tiling.rim..) {
            let first = tiling.layout.at(Cell::new(row, cols.start));
            if !edges.any_has_links(first, cols.len(), way) {
                continue;
            }
            for (at, distance) in
                (first..).zip(&window.distances.of(Lines::Rows).line(line)[tiling.rim..][..cols.len()])
            {
                for hop in terrain.links(at, way) {
                    let seed = Seed { at: hop.at, cost: distance + hop.cost };
                    if seed.cost < *ceiling && seed.cost < buffer.get(tiling, hop.at) {
                        memory::push(arrivals, Arrival { offer: offer_of(seed, tiling, heuristic), seed })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// For the 3×3 tiles around a window, the least key of a cell that it improved.
    #[inline(always)]
    fn keys_around<S: Simd>(
        &self,
        simd: S,
        window: &Window,
        frame: &Frame,
        heuristic: &impl TileHeuristic,
    ) -> [[f64; 3]; 3] {
        let tiling = &self.context.tiling;
        // The lanes in the rim before the tile, beside it, and in the rim after it.
        let first: u32 = (1 << tiling.rim) - 1;
        let parts = [first, !self.context.rim_lines(), first.reverse_bits()];
        let mut keys = [[f64::INFINITY; 3]; 3];
        window.improved_rim(
            simd,
            &self.context,
            #[inline(always)]
            |lines, line, improved, distances| {
                let bounds = heuristic.along(tiling.run(frame, lines, line), improved);
                for (part, lanes) in parts.into_iter().enumerate().filter(|(_, lanes)| lanes & improved != 0) {
                    let [down, right] = lines.orient([if line < tiling.rim { 0 } else { 2 }, part]);
                    keys[down][right] = keys[down][right].min(least_sum(distances, &bounds, lanes & improved));
                }
            },
        );
        keys
    }
}

/// The least sum of distance and bound over some lanes, none of which is negative. Such doubles order as their bits do,
/// and those vectorize.
#[inline(always)]
fn least_sum(distances: &[f64; SIDE], bounds: &[f64; SIDE], lanes: u32) -> f64 {
    let mut least = u64::MAX;
    for lane in 0..SIDE {
        let sum = (distances[lane] + bounds[lane]).to_bits();
        least = least.min(if lanes >> lane & 1 == 1 { sum } else { u64::MAX });
    }
    f64::from_bits(least)
}
