//! A visit to a tile: its window is loaded, swept until nothing changes, and written back.

use fearless_simd::{Simd, prelude::*};

use super::forms::{Form, Pass};
use super::prefetcher::{Placing, Prefetcher};
use super::prices::{StepCosts, SweepStep, WindowTerrain};
use super::sweep::{CONE, SweepDirection};
use super::tile_queue::Task;
use super::tiling::{DistanceBuffer, Tile, Tiling, copy_doubles};
use super::window::{Lines, Patch, Planes, SIDE, VECTORS, bits_where_less, gathered, members, vector};
use crate::base::memory::{self, Allocated};
use crate::base::vectors::{Words, vectorized};
use crate::kernels::Seed;
use crate::space::moves::Corners;
use crate::space::terrain::properties::Sweepable;
use crate::space::terrain::{SearchDirection, Terrain};

/// The lines of a rim: up to two on either side.
const MOST_RIM: usize = 4;
/// How many rows each sweep prefetches, so that the next tile is there after one sweep each way.
const ROWS_FETCHED_A_SWEEP: usize = SIDE / 4;

/// What is the same for every visit of a search.
pub(super) struct SweepContext<'a> {
    pub terrain: &'a Terrain,
    pub tiling: Tiling,
    pub step_costs: StepCosts<'a>,
    /// For each direction, the first `cone` are its links.
    pub links: [[SweepStep; CONE.len()]; 4],
    pub cone: usize,
    pub form: Form,
    pub is_smooth: bool,
    /// In a smooth field, sides along which the distance falls by no more than this make no offer.
    pub least_fall: f64,
    /// The least distance that is out of reach.
    pub ceiling: f64,
    /// Where the costs and the distances lie.
    placings: [Placing; 2],
}

impl<'a> SweepContext<'a> {
    pub fn new(terrain: &'a Terrain, form: Sweepable, way: SearchDirection, ceiling: f64, distances: &[f64]) -> Self {
        let cone = form.links_a_sweep();
        let link = |direction: SweepDirection, index: usize| {
            let mut links = terrain.steps().iter().map(|step| SweepStep::new(terrain, step, direction.lines, way));
            links.find(|link| link.source == direction.source(index.min(cone - 1))).expect("the moves fill their cone")
        };
        let tiling = Tiling::new(terrain, form);
        Self {
            terrain,
            tiling,
            step_costs: StepCosts::new(terrain, way),
            links: SweepDirection::ALL.map(|direction| std::array::from_fn(|index| link(direction, index))),
            cone,
            form: Form::of(terrain, form),
            is_smooth: form.is_smooth(),
            least_fall: 0.0,
            ceiling,
            placings: [Placing::of_costs(terrain), Placing::of(distances, tiling.layout.shape.cols())],
        }
    }

    /// The lines of a window that are its neighbours'.
    #[inline(always)]
    pub fn rim_lines(&self) -> u32 {
        let one_side = (1 << self.tiling.rim) - 1;
        one_side | u32::reverse_bits(one_side)
    }
}

/// One thread's memory.
pub(super) struct Window {
    window_terrain: WindowTerrain,
    pub distances: Planes,
    /// The distances of the rim before the sweeps, in each orientation.
    rim: [[[f64; SIDE]; MOST_RIM]; 2],
}

impl Window {
    /// Makes sure of one, in a list so that it is never on the stack.
    pub fn fit<'w>(kept: &'w mut Vec<Self>, context: &SweepContext) -> Allocated<&'w mut Self> {
        if kept.is_empty() {
            *kept = memory::with_capacity(1)?;
            kept.push(
                const {
                    Self {
                        window_terrain: WindowTerrain::EMPTY,
                        distances: Planes::INFINITE,
                        rim: [[[0.0; SIDE]; MOST_RIM]; 2],
                    }
                },
            );
        }
        let this = &mut kept[0];
        this.window_terrain.fit(context.terrain)?;
        Ok(this)
    }

    /// `seeds` may be any that hold those of the tile.
    pub fn visit(&mut self, context: &SweepContext, buffer: &mut DistanceBuffer, task: &Task, seeds: &[Seed]) {
        let tiling = &context.tiling;
        let tile = tiling.numbered(task.tile);
        let prefetcher = task.next.map(|next| Prefetcher::of(tiling, tiling.numbered(next))).unwrap_or_default();
        let has_seeds = task.state.has_seeds || !task.arrivals.is_empty();
        vectorized!(simd => {
            buffer.load(simd, tiling, tile, self.distances.of_mut(Lines::Rows), context.ceiling);
            if has_seeds {
                self.seed(tiling, tile, seeds, &task.arrivals);
            }
            self.load(simd, context, tile);
            // A step from the rim inward lies in the sweep from that side, unless it is a long one, or no step.
            let fresh = if has_seeds || context.cone == CONE.len() || context.is_smooth { u32::MAX } else { context.rim_lines() };
            let changed_rows = self.settle(simd, context, fresh, task.direction, prefetcher);
            let rows = if has_seeds { u32::MAX } else { changed_rows };
            buffer.store(simd, tiling, tile, self.distances.of(Lines::Rows), rows, context.ceiling);
        });
    }

    fn seed(&mut self, tiling: &Tiling, tile: Tile, seeds: &[Seed], arrivals: &[Seed]) {
        let rows = self.distances.of_mut(Lines::Rows);
        let frame = tiling.frame(tile);
        let arrived = arrivals.iter().map(|seed| (seed, frame.inside(tiling.layout.place(seed.at))));
        for (seed, [line, lane]) in tiling.within(tile, seeds, |seed| seed.at).chain(arrived) {
            rows.line_mut(line)[lane] = rows.line(line)[lane].min(seed.cost);
        }
    }

    /// All but the distances by rows.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, context: &SweepContext, tile: Tile) {
        let frame = context.tiling.frame(tile);
        self.window_terrain.load(simd, context.terrain, &frame, context.step_costs.way);
        if context.is_smooth {
            let WindowTerrain { ground, costs, has_walls, .. } = &mut self.window_terrain;
            ground.load(simd, context.terrain, &frame, costs.of(Lines::Rows), *has_walls);
        }
        if self.window_terrain.has_closed_steps {
            self.window_terrain.closed.mirror(simd, Lines::Rows, Patch::WHOLE);
        }
        for lengths in &mut self.window_terrain.lengths {
            lengths.mirror(simd, Lines::Rows, Patch::WHOLE);
        }
        self.window_terrain.costs.mirror(simd, Lines::Rows, Patch::WHOLE);
        self.distances.mirror(simd, Lines::Rows, Patch::WHOLE);
        for (lines, rim) in Lines::BOTH.into_iter().zip(&mut self.rim) {
            for (line, before) in members(context.rim_lines()).zip(rim) {
                copy_doubles(simd, before, self.distances.of(lines).line(line), |distances| distances);
            }
        }
    }

    /// Returns the rows that changed.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        context: &SweepContext,
        fresh: u32,
        mut direction: SweepDirection,
        mut prefetcher: Prefetcher,
    ) -> u32 {
        let corners = if self.window_terrain.has_walls { context.terrain.movement().corners } else { Corners::Both };
        let mut fresh = [fresh; SweepDirection::ALL.len()];
        let mut changed_rows = 0;
        while fresh != [0; 4] {
            let mut changed = Patch::default();
            for along in [direction, direction.reversed()] {
                prefetcher.fetch_some(&context.placings, ROWS_FETCHED_A_SWEEP);
                let lines = std::mem::take(&mut fresh[along.index()]);
                let improved = if lines == 0 {
                    Patch::default()
                } else {
                    let distances = self.distances.of_mut(along.lines);
                    Pass { simd, context, distances, direction: along, fresh: lines }
                        .run(&mut self.window_terrain, corners)
                };
                fresh[along.reversed().index()] |= improved.lines;
                changed.add(improved);
            }
            self.distances.mirror(simd, direction.lines, changed);
            let [rows, _] = direction.lines.orient([changed.lines, changed.lanes]);
            changed_rows |= rows;
            direction.lines = direction.lines.other();
            fresh[direction.index()] |= changed.lanes;
            fresh[direction.reversed().index()] |= changed.lanes;
        }
        changed_rows
    }

    /// Reports each line of the rim that the last visit improved, with the lanes that it did, and their distances.
    #[inline(always)]
    pub fn improved_rim<S: Simd>(
        &self,
        simd: S,
        context: &SweepContext,
        mut report: impl FnMut(Lines, usize, u32, &[f64; SIDE]),
    ) {
        for (lines, rim) in Lines::BOTH.into_iter().zip(&self.rim) {
            for (line, before) in members(context.rim_lines()).zip(rim) {
                let now = self.distances.of(lines).line(line);
                let mut bits = Words::splat(simd, 0);
                for index in 0..VECTORS {
                    bits |= bits_where_less(vector(simd, now, index), vector(simd, before, index), index);
                }
                let improved = gathered(bits);
                if improved != 0 {
                    report(lines, line, improved, now);
                }
            }
        }
    }
}
