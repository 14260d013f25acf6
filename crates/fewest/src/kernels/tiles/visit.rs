//! A visit to a tile: its window is loaded, swept until nothing changes, and written back.

use fearless_simd::{Simd, prelude::*};

use super::agenda::Task;
use super::eikonal::Eikonal;
use super::forecast::{Forecast, Placing};
use super::lengths::{ByRow, Even, SLOTS, slots};
use super::prices::{ByLine, Fenced, Fused, Ground, Link, Payer, Tariff};
use super::sweep::{CONE, Direction, sweep};
use super::tiling::{Sheet, Tile, Tiling, copy_doubles};
use super::window::{Lines, Patch, Planes, SIDE, VECTORS, bits_where_less, gathered, members, vector};
use crate::base::IS_COMPACT;
use crate::base::memory::{self, Allocated};
use crate::base::vectors::{Doubles, Words, vectorized};
use crate::kernels::Seed;
use crate::space::moves::Corners;
use crate::space::terrain::traits::Sweepable;
use crate::space::terrain::{Terrain, Way};

/// The lines of a rim: up to two on either side.
const MOST_RIM: usize = 4;
/// So that the next tile is there after one sweep each way.
const ROWS_FETCHED_A_SWEEP: usize = SIDE / 4;

/// What is the same for every visit of a search.
pub(super) struct Course<'a> {
    pub terrain: &'a Terrain,
    pub tiling: Tiling,
    pub tariff: Tariff<'a>,
    /// For each direction, the first `cone` are its links.
    links: [[Link; CONE.len()]; 4],
    cone: usize,
    pub is_smooth: bool,
    /// The least distance that is out of reach.
    pub ceiling: f64,
    /// Those of the costs and the distances.
    placings: [Placing; 2],
}

impl<'a> Course<'a> {
    pub fn new(terrain: &'a Terrain, form: Sweepable, way: Way, ceiling: f64, distances: &[f64]) -> Self {
        let cone = form.links_a_sweep();
        let link = |direction: Direction, index: usize| {
            let mut links = terrain.steps().iter().map(|step| Link::new(step, direction.lines, way));
            links.find(|link| link.source == direction.source(index.min(cone - 1))).expect("the moves fill their cone")
        };
        Self {
            terrain,
            tiling: Tiling::new(*terrain.layout(), form),
            tariff: Tariff::new(terrain, way),
            links: Direction::ALL.map(|direction| std::array::from_fn(|index| link(direction, index))),
            cone,
            is_smooth: form.is_smooth(),
            ceiling,
            placings: [Placing::of_costs(terrain), Placing::of(distances, terrain.shape().cols())],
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
    ground: Ground,
    pub distances: Planes,
    /// The distances of the rim before the sweeps, in each orientation.
    rim: [[[f64; SIDE]; MOST_RIM]; 2],
}

impl Window {
    /// Makes sure of one, in a list so that it is never on the stack.
    pub fn fit<'w>(kept: &'w mut Vec<Self>, course: &Course) -> Allocated<&'w mut Self> {
        if kept.is_empty() {
            *kept = memory::with_capacity(1)?;
            kept.push(const {
                Self { ground: Ground::EMPTY, distances: Planes::INFINITE, rim: [[[0.0; SIDE]; MOST_RIM]; 2] }
            });
        }
        let this = &mut kept[0];
        this.ground.fit(course.terrain)?;
        Ok(this)
    }

    /// `seeds` may be any that hold those of the tile.
    pub fn visit(&mut self, course: &Course, sheet: &mut Sheet, task: &Task, seeds: &[Seed]) {
        let tiling = &course.tiling;
        let tile = tiling.numbered(task.tile);
        let forecast = task.next.map(|next| Forecast::of(tiling, tiling.numbered(next))).unwrap_or_default();
        let has_seeds = !seeds.is_empty() || !task.arrivals.is_empty();
        vectorized!(simd => {
            sheet.load(simd, tiling, tile, self.distances.of_mut(Lines::Rows), course.ceiling);
            if has_seeds {
                self.sow(tiling, tile, seeds, &task.arrivals);
            }
            self.load(simd, course, tile);
            // A step from the rim inward lies in the sweep from that side, unless it is a long one, or no step.
            let fresh = if has_seeds || course.cone == CONE.len() || course.is_smooth { u32::MAX } else { course.rim_lines() };
            let changed_rows = self.settle(simd, course, fresh, task.direction, forecast);
            let rows = if has_seeds { u32::MAX } else { changed_rows };
            sheet.store(simd, tiling, tile, self.distances.of(Lines::Rows), rows, course.ceiling);
        });
    }

    fn sow(&mut self, tiling: &Tiling, tile: Tile, seeds: &[Seed], arrivals: &[Seed]) {
        let rows = self.distances.of_mut(Lines::Rows);
        let frame = tiling.frame(tile);
        let arrived = arrivals.iter().map(|seed| (seed, frame.inside(tiling.layout.place(seed.at))));
        for (seed, [line, lane]) in tiling.within(tile, seeds, |seed| seed.at).chain(arrived) {
            rows.line_mut(line)[lane] = rows.line(line)[lane].min(seed.cost);
        }
    }

    /// All but the distances by rows.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, course: &Course, tile: Tile) {
        self.ground.load(simd, course.terrain, &course.tiling.frame(tile), course.tariff.way);
        if self.ground.has_closed_steps {
            self.ground.closed.mirror(simd, Lines::Rows, Patch::WHOLE);
        }
        self.ground.costs.mirror(simd, Lines::Rows, Patch::WHOLE);
        self.distances.mirror(simd, Lines::Rows, Patch::WHOLE);
        for (lines, rim) in Lines::BOTH.into_iter().zip(&mut self.rim) {
            for (line, before) in members(course.rim_lines()).zip(rim) {
                copy_doubles(simd, before, self.distances.of(lines).line(line), |distances| distances);
            }
        }
    }

    /// Returns the rows that changed.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        course: &Course,
        fresh: u32,
        mut direction: Direction,
        mut forecast: Forecast,
    ) -> u32 {
        let corners = if self.ground.has_walls { course.terrain.movement().corners } else { Corners::Both };
        let mut fresh = [fresh; Direction::ALL.len()];
        let mut changed_rows = 0;
        while fresh != [0; 4] {
            let mut changed = Patch::default();
            for along in [direction, direction.reversed()] {
                forecast.fetch_some(&course.placings, ROWS_FETCHED_A_SWEEP);
                let lines = std::mem::take(&mut fresh[along.index()]);
                let improved =
                    if lines == 0 { Patch::default() } else { self.sweep(simd, course, corners, along, lines) };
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

    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        course: &Course,
        corners: Corners,
        direction: Direction,
        fresh: u32,
    ) -> Patch {
        let links = &course.links[direction.index()];
        let distances = self.distances.of_mut(direction.lines);
        // Each form is a function of its own, so that its loop keeps its registers.
        macro_rules! with {
            ($links:literal, $prices:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || sweep::<S, $links>(simd, distances, &mut $prices, direction, fresh),
                )
            };
        }
        macro_rules! by_line {
            ($links:literal) => {{
                let prices = [[Doubles::splat(simd, 0.0); VECTORS]; $links];
                with!($links, ByLine { ground: &mut self.ground, links, tariff: course.tariff, prices })
            }};
        }
        let Tariff { payer, slopes, geodesics, .. } = course.tariff;
        let has_fused_form = match (geodesics.is_some(), self.ground.has_closed_steps) {
            (false, false) => true,
            (true, true) => false,
            _ => !IS_COMPACT || course.is_smooth,
        };
        let is_unusual = slopes.is_some() || !has_fused_form;
        match course.cone {
            1 if is_unusual => return by_line!(1),
            3 if is_unusual => return by_line!(3),
            5 => return by_line!(5),
            _ => {}
        }
        let ground = &self.ground;
        let costs = ground.costs.of(direction.lines);
        let closed = ground.has_closed_steps.then(|| ground.closed.of(direction.lines));
        let share = if payer == Payer::Both { 0.5 } else { 1.0 };
        let even = || Even(slots([0, 1, 2].map(|link| links[link].length), share, course.is_smooth));
        macro_rules! by_row {
            ($geodesics:expr, $slots:expr) => {
                ByRow::<S, $slots>::new(
                    simd,
                    direction.lines,
                    [0, 1, 2].map(|link| links[link].lengths($geodesics, ground)),
                    share,
                )
            };
        }
        macro_rules! fused {
            ($links:literal, Smooth, $corners:expr) => {
                match geodesics {
                    None => with!($links, Eikonal::<_, { $corners as u8 }>(Fused { costs, lengths: even() })),
                    Some(geodesics) => with!(
                        $links,
                        Eikonal::<_, { $corners as u8 }>(Fused { costs, lengths: by_row!(geodesics, SLOTS) })
                    ),
                }
            };
            ($links:literal, $payer:ident, $corners:expr) => {{
                type Open<'a, L> = Fused<'a, L, { Payer::$payer as u8 }, { $corners as u8 }>;
                match (geodesics, closed) {
                    (None, None) => with!($links, Open { costs, lengths: even() }),
                    _ if IS_COMPACT => unreachable!("these are priced by line"),
                    (None, Some(closed)) => {
                        with!($links, Fenced { open: Open { costs, lengths: even() }, closed, links })
                    }
                    (Some(geodesics), _) => with!($links, Open { costs, lengths: by_row!(geodesics, $links) }),
                }
            }};
            ($form:ident) => {
                match corners {
                    Corners::Both => fused!(3, $form, Corners::Both),
                    Corners::One => fused!(3, $form, Corners::One),
                    Corners::Never => fused!(3, $form, Corners::Never),
                }
            };
        }
        match (payer, course.cone) {
            _ if course.is_smooth => fused!(Smooth),
            (Payer::Target, 1) => fused!(1, Target, Corners::Both),
            (Payer::Source, 1) => fused!(1, Source, Corners::Both),
            (Payer::Both, 1) => fused!(1, Both, Corners::Both),
            (Payer::Target, _) => fused!(Target),
            (Payer::Source, _) => fused!(Source),
            (Payer::Both, _) => fused!(Both),
        }
    }

    /// Reports each line of the rim that the last visit improved, with the lanes that it did, and their distances.
    #[inline(always)]
    pub fn improved_rim<S: Simd>(
        &self,
        simd: S,
        course: &Course,
        mut report: impl FnMut(Lines, usize, u32, &[f64; SIDE]),
    ) {
        for (lines, rim) in Lines::BOTH.into_iter().zip(&self.rim) {
            for (line, before) in members(course.rim_lines()).zip(rim) {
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
