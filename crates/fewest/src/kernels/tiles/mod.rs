//! Tile sweeps: a heap orders tiles of about 30², and each is swept in vectors until nothing changes.
//!
//! Exact because rounded addition is monotone, so any order of relaxing steps ends at the one least fixed point,
//! which is Dijkstra's to the last bit. A tile is visited again whenever a neighbour or a link improves one of its cells. For a
//! path, a tile's key is that distance plus a lower bound, and the search ends when no key could beat the goal.
//! Memory is the field itself, of which a path touches just its tiles.
//! Chacon and Vladimirsky, "Fast two-scale methods for Eikonal equations", 2012.
//!
//! Profile: smooth terrain takes one visit and 6 sweeps a tile, and then waits on memory, hence the forecast of the
//! next tile. Patches and noise take two visits and 20 sweeps, which are most of their time. Each turn of a corridor
//! takes another sweep, so the plan leaves those to a queue.

mod agenda;
mod crew;
mod eikonal;
mod forecast;
pub(crate) mod guide;
mod lengths;
mod prices;
mod sweep;
pub(crate) mod tight;
mod tiling;
mod visit;
mod window;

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
use crate::space::terrain::traits::Sweepable;
use agenda::{Agenda, Arrival, Offer, Task};
use guide::{Guide, Run, Unguided};
use sweep::Direction;
use tiling::{Band, Frame, Sheet, Tiling};
use visit::{Course, Window};
use window::{Lines, SIDE, members};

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
        let mut distances = memory::zeros(terrain.shape().cells())?;
        let visits = Visits::new(terrain, form, ends, &distances);
        let tiling = &visits.course.tiling;
        self.begin(tiling, ends, &Unguided)?;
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
    pub fn search(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        guide: &impl Guide,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        self.make_room(terrain.shape().cells())?;
        let visits = Visits::new(terrain, form, ends, &self.distances);
        let tiling = &visits.course.tiling;
        self.begin(tiling, ends, guide)?;
        let window = Window::fit(&mut self.window, &visits.course)?;
        let mut sheet = Sheet::Own(Band { distances: &mut self.distances, is_written: &mut self.is_written });

        let mut arrivals = Vec::new();
        let mut best: Option<Found> = None;
        while let Some(task) = self.agenda.take(best.map_or(ends.limit.for_estimates(), |best| best.cost * BOUND_SLACK))
        {
            progress.tick(visits.cells_done_by(&task))?;
            let offers = visits.make(window, &mut sheet, &task, guide);
            self.agenda.finish(task.tile, offers)?;
            visits.follow_links(window, &mut sheet, task.tile, guide, &mut arrivals)?;
            self.agenda.deliver(&mut arrivals)?;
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

    fn begin(&mut self, tiling: &Tiling, ends: Ends, guide: &impl Guide) -> Allocated<()> {
        self.agenda.listed().for_each(|tile| self.is_written[tile] = false);
        self.agenda.reset(tiling.len())?;
        memory::ensure_zeros(&mut self.is_written, tiling.len())?;
        for &seed in ends.starts.iter().filter(|seed| ends.limit.admits(seed.cost)) {
            let offer = offer_of(seed, tiling, guide);
            self.agenda.state(offer.tile)?.has_seeds = true;
            self.agenda.offer(offer)?;
        }
        for goal in ends.goal_cells() {
            self.agenda.state(tiling.number(tiling.tile_of(goal)))?.has_goals = true;
        }
        Ok(())
    }
}

fn offer_of(Seed { at, cost }: Seed, tiling: &Tiling, guide: &impl Guide) -> Offer {
    let run = Run { first: tiling.layout.cell(at).axes(), first_at: at, axis: 2, pitch: 1 };
    Offer {
        tile: tiling.number(tiling.tile_of(at)),
        key: cost + guide.along(run, 1)[0],
        direction: Direction::default(),
    }
}

/// Makes the visits of one search, on any thread.
struct Visits<'a> {
    course: Course<'a>,
    seeds: &'a [Seed],
}

impl<'a> Visits<'a> {
    fn new(terrain: &'a Terrain, form: Sweepable, ends: Ends<'a>, distances: &[f64]) -> Self {
        let ceiling = ends.limit.reach().next_up();
        Self { course: Course::new(terrain, form, ends.way, ceiling, distances), seeds: ends.starts }
    }

    fn cells_done_by(&self, task: &Task) -> usize {
        self.course.tiling.core.pow(2) / if task.state.was_visited { REVISITS_TO_A_VISIT } else { 1 }
    }

    /// Visits a tile, and returns an offer for each neighbour that has a cell which it improved.
    #[inline(always)]
    fn make<G: Guide>(
        &self,
        window: &mut Window,
        sheet: &mut Sheet,
        task: &Task,
        guide: &G,
    ) -> impl Iterator<Item = Offer> + use<G> {
        let tiling = self.course.tiling;
        let frame = tiling.frame(tiling.numbered(task.tile));
        if !task.state.was_visited {
            for lines in Lines::BOTH {
                members(self.course.rim_lines())
                    .for_each(|line| guide.expect(tiling.run(&frame, lines, line), u32::MAX));
            }
        }
        window.visit(&self.course, sheet, task, if task.state.has_seeds { self.seeds } else { &[] });
        let keys = vectorized!(simd => self.keys_around(simd, window, &frame, guide));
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

    /// A neighbour might not come to the same smooth distances again, so it is handed those of its cells that improved.
    fn hand_over_rim(&self, window: &Window, tile: usize, arrivals: &mut Vec<Arrival>) -> Allocated<()> {
        let tiling = &self.course.tiling;
        let frame = tiling.frame(tiling.numbered(tile));
        let part = |place: usize| usize::from(place > 0) + usize::from(place == SIDE - 1);
        memory::reserve(arrivals, 4 * SIDE)?;
        let hand_over = |lines: Lines, line, improved, distances: &[f64; SIDE]| {
            let run = tiling.run(&frame, lines, line);
            for lane in members(improved) {
                let [down, right] = lines.orient([line, lane]).map(part);
                // Its own offer has been made, with a better key.
                let offer = Offer {
                    tile: tile + down * tiling.across + right - tiling.across - 1,
                    key: f64::MAX,
                    direction: Direction::default(),
                };
                arrivals.push(Arrival { offer, seed: Seed { at: run.at(lane), cost: distances[lane] } });
            }
        };
        vectorized!(simd => window.improved_rim(simd, &self.course, hand_over));
        Ok(())
    }

    /// Lists the cells beyond a tile that its links improve, just after its visit.
    fn follow_links(
        &self,
        window: &Window,
        sheet: &mut Sheet,
        tile: usize,
        guide: &impl Guide,
        arrivals: &mut Vec<Arrival>,
    ) -> Allocated<()> {
        let Course { terrain, tiling, ceiling, .. } = &self.course;
        if self.course.is_smooth {
            self.hand_over_rim(window, tile, arrivals)?;
        }
        let Some(edges) = terrain.edges().filter(|edges| edges.has_any_links()) else { return Ok(()) };
        let way = self.course.tariff.way;
        let tile = tiling.numbered(tile);
        let cols = tiling.cols(tile.across);
        let is_inner =
            |places: Range<usize>, side: usize| places.start >= tiling.rim && places.end + tiling.rim <= side;
        let shape = terrain.shape();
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
                    if seed.cost < *ceiling && seed.cost < sheet.get(tiling, hop.at) {
                        memory::push(arrivals, Arrival { offer: offer_of(seed, tiling, guide), seed })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// For the 3×3 tiles around a window, the least key of a cell that it improved.
    #[inline(always)]
    fn keys_around<S: Simd>(&self, simd: S, window: &Window, frame: &Frame, guide: &impl Guide) -> [[f64; 3]; 3] {
        let tiling = &self.course.tiling;
        // The lanes in the rim before the tile, beside it, and in the rim after it.
        let first: u32 = (1 << tiling.rim) - 1;
        let parts = [first, !self.course.rim_lines(), first.reverse_bits()];
        let mut keys = [[f64::INFINITY; 3]; 3];
        window.improved_rim(
            simd,
            &self.course,
            #[inline(always)]
            |lines, line, improved, distances| {
                let bounds = guide.along(tiling.run(frame, lines, line), improved);
                for (part, lanes) in parts.into_iter().enumerate().filter(|(_, lanes)| lanes & improved != 0) {
                    let [down, right] = lines.orient([if line < tiling.rim { 0 } else { 2 }, part]);
                    keys[down][right] = keys[down][right].min(least_sum(distances, &bounds, lanes & improved));
                }
            },
        );
        keys
    }
}

/// Over some lanes, none of which is negative. Such doubles order as their bits do, and those vectorize.
#[inline(always)]
fn least_sum(distances: &[f64; SIDE], bounds: &[f64; SIDE], lanes: u32) -> f64 {
    let mut least = u64::MAX;
    for lane in 0..SIDE {
        let sum = (distances[lane] + bounds[lane]).to_bits();
        least = least.min(if lanes >> lane & 1 == 1 { sum } else { u64::MAX });
    }
    f64::from_bits(least)
}
