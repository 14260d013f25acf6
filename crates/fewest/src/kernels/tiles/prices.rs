//! What the steps into a line's cells cost. Both ways of working that out round as [`Terrain::price`] does.
//!
//! A step is named by the shift from the cell that it improves to the one that it improves it from: the *source*.
//! In an inward field an agent goes the other way.
//!
//! [`Fused`] works the usual prices out within the sweep, where that is quicker than reading them.
//! [`StepCosts::price_line`] takes every form, a pass at a time, and so is the place for a new one.

use fearless_simd::{Simd, prelude::*};

use super::lengths::Lengths;
use super::smooth::ground::Ground;
use super::sweep::{CONE, Relaxation, SweepDirection};
use super::tiling::Frame;
use super::window::{Line, Lines, Plane, Planes, SIDE, Shift, VECTORS, WIDTH, members, vector, vectors};
use crate::base::costs::{Costs, Stored, with_costs};
use crate::base::memory::{self, Allocated};
use crate::base::vectors::{Doubles, Words, greater, lesser, unless_infinite};
use crate::space::globe::Geodesics;
use crate::space::moves::{Corners, Model};
use crate::space::slopes::{PaidCells, Slopes, UNPAID};
use crate::space::steps::{Needs, Step};
use crate::space::terrain::{SearchDirection, Terrain};
use crate::space::travel_mode::TravelMode;

const WALL: f64 = f64::INFINITY;

/// Which cells' costs a step pays.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CostModel {
    /// The cell that is improved.
    Target,
    Source,
    Both,
}

/// What a step asks of the two cells that it passes.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Nothing,
    OneFree,
    BothFree,
    /// Both cells are free, and count in the mean.
    Crossing,
}

/// One of the terrain's steps, as it lies in one orientation.
#[derive(Clone, Copy)]
pub(super) struct SweepStep {
    /// The step's index among the terrain's steps.
    number: usize,
    lines: Lines,
    pub source: Shift,
    /// Except on a globe.
    pub length: f64,
    /// The number of rows from the row of the cell that it improves to that which the step leaves.
    rows_to_start: isize,
    /// Where lengths vary along rows: which of the window's planes has the step's, and where in that they lie.
    measured: (usize, Shift),
    passing: Passing,
    passed: [Shift; 2],
}

impl SweepStep {
    pub fn new(terrain: &Terrain, step: &Step, lines: Lines, way: SearchDirection) -> Self {
        let [_, down, right] = step.delta.map(|axis| -way.sign() * axis as isize);
        let in_rows = Shift { lines: down, lanes: right };
        let passing = match step.needs {
            Needs::Nothing => Passing::Nothing,
            Needs::EitherFree(_) => Passing::OneFree,
            Needs::BothFree(_) => Passing::BothFree,
            Needs::Crossing(_) => Passing::Crossing,
            Needs::SomeWay(_) | Needs::Line { .. } => unreachable!("no such step can be swept"),
        };
        let source = if lines == Lines::Rows { in_rows } else { in_rows.transposed() };
        let part = |of_axis: fn(isize) -> isize| Shift { lines: of_axis(source.lines), lanes: of_axis(source.lanes) };
        let passed = match passing {
            Passing::Crossing => [part(|axis| axis / 2), part(isize::signum)],
            _ => [Shift { lanes: 0, ..source }, Shift { lines: 0, ..source }],
        };
        let rows_to_start = if way == SearchDirection::Outward { down } else { 0 };
        let plane =
            measured_steps(terrain).position(|other| [step.delta, step.delta.map(|axis| -axis)].contains(&other.delta));
        let is_at_source = (step.delta > [0; 3]) == (way == SearchDirection::Outward);
        let measured = (plane.expect("each step has its reverse"), if is_at_source { source } else { Shift::NONE });
        Self { number: step.number, lines, source, length: step.length, rows_to_start, measured, passing, passed }
    }

    /// One of its shifts, as it lies in rows and columns.
    #[inline(always)]
    fn by_rows(&self, shift: Shift) -> Shift {
        if self.lines == Lines::Rows { shift } else { shift.transposed() }
    }

    /// The step's lengths on a globe, by the rows of the cells that it improves.
    #[inline(always)]
    pub fn lengths<'a>(&self, geodesics: &'a Geodesics, window_terrain: &WindowTerrain) -> &'a [f64; SIDE] {
        geodesics.lengths_from(window_terrain.first_row + self.rows_to_start, self.number)
    }

    /// The step's lengths, by the cells of a line that it improves, if lengths vary along rows.
    #[inline(always)]
    pub fn lengths_in<'a>(&self, window_terrain: &'a WindowTerrain, line: usize) -> Option<&'a [f64; SIDE]> {
        let (plane, shift) = self.measured;
        Some(window_terrain.lengths.get(plane)?.of(self.lines).beside(line, shift))
    }

    /// The step's bit among a cell's closed steps.
    #[inline(always)]
    fn bit<S: Simd>(&self, simd: S) -> Words<S> {
        Words::splat(simd, 1 << self.number)
    }
}

/// One of each step and its reverse, which are equally long.
fn measured_steps(terrain: &Terrain) -> impl Iterator<Item = &Step> {
    terrain.steps().iter().filter(|step| step.delta > [0; 3])
}

/// All of the terrain that a window shows.
pub(super) struct WindowTerrain {
    pub costs: Planes,
    /// Whether the window has walls. They are looked for only where steps ask anything of the cells that they pass.
    pub has_walls: bool,
    /// The bits of the steps into each cell that edges close. Loaded only if there are any.
    pub closed: Planes,
    pub has_closed_steps: bool,
    /// Loaded only where travel is smooth.
    pub ground: Ground,
    /// The window's first row, on the map.
    first_row: isize,
    /// The lengths of the [`measured_steps`] from each cell. Empty unless they vary along rows.
    pub lengths: Vec<Planes>,
    heights: Plane,
    /// The codes of the travel modes. Loaded only if there are any.
    modes: Plane,
    /// For each step, by rows: what its slope multiplies it by, or NaN until that is first needed.
    /// Empty on level ground.
    steepness: Vec<Plane>,
}

impl WindowTerrain {
    pub const EMPTY: Self = Self {
        costs: Planes::INFINITE,
        has_walls: false,
        closed: Planes::INFINITE,
        has_closed_steps: false,
        ground: Ground::EMPTY,
        first_row: 0,
        lengths: Vec::new(),
        heights: Plane::INFINITE,
        modes: Plane::INFINITE,
        steepness: Vec::new(),
    };

    pub fn fit(&mut self, terrain: &Terrain) -> Allocated<()> {
        let steps = if terrain.slopes().is_some() { terrain.steps().len() } else { 0 };
        self.steepness.truncate(steps);
        let meshes = terrain.geodesics().map_or(0, |geodesics| geodesics.meshes().len()) / 2;
        self.lengths.truncate(meshes);
        if self.lengths.len() < meshes {
            memory::grow(&mut self.lengths, meshes, Planes::INFINITE)?;
        }
        memory::grow(&mut self.steepness, steps, Plane::INFINITE)
    }

    /// By rows alone.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, terrain: &Terrain, frame: &Frame, way: SearchDirection) {
        let layout = terrain.layout();
        self.first_row = frame.rows.origin;
        let plane = self.costs.of_mut(Lines::Rows);
        match terrain.costs() {
            Costs::Doubles(costs) => frame.load_doubles(simd, plane, &costs[layout.first..], layout.stride),
            costs => with_costs!(costs, costs => {
                frame.load(simd, plane, &costs[layout.first..], layout.stride, Stored::cost_in_vectors);
            }),
        }
        let heeds_walls = terrain.steps().iter().any(|step| !matches!(step.needs, Needs::Nothing));
        self.has_walls = heeds_walls && plane.holds_infinity(simd);
        self.has_closed_steps = false;
        if let Some(edges) = terrain.edges().filter(|edges| edges.restrictions() > 0) {
            let closed = &edges.closed_toward(way)[layout.first..];
            let in_row = |row: usize| {
                closed[row * layout.stride..][frame.cols.on_map.clone()].iter().fold(0, |all, &steps| all | steps)
            };
            self.has_closed_steps = frame.rows.on_map.clone().any(|row| in_row(row) != 0);
            if self.has_closed_steps {
                frame.load(simd, self.closed.of_mut(Lines::Rows), closed, layout.stride, |steps| {
                    f64::from_bits(steps.into())
                });
            }
        }
        for (planes, step) in self.lengths.iter_mut().zip(measured_steps(terrain)) {
            let mesh = &terrain.geodesics().expect("it has meshes").meshes()[step.number];
            mesh.of_steps(
                [frame.rows.origin as f64, frame.cols.origin as f64],
                step,
                #[inline(always)]
                |line, lengths| *planes.of_mut(Lines::Rows).line_mut(line) = lengths,
            );
        }
        if let Some(slopes) = terrain.slopes() {
            frame.load_doubles(simd, &mut self.heights, &slopes.heights()[layout.first..], layout.stride);
            if let Some(modes) = slopes.modes().get(layout.first..) {
                frame.load(simd, &mut self.modes, modes, layout.stride, |mode| f64::from(mode as u8));
            }
            for plane in &mut self.steepness {
                plane.fill(simd, f64::NAN);
            }
        }
    }

    /// A slope takes far longer than all else. So it is worked out only for a step that could matter at the best
    /// slope, and then once for all sweeps. The other steps are closed.
    #[inline(always)]
    fn apply_slopes(
        &mut self,
        slopes: &Slopes,
        distances: &Plane,
        link: &SweepStep,
        step_costs: StepCosts,
        line: usize,
        flat: &[f64; SIDE],
    ) -> [f64; SIDE] {
        let mut prices = [WALL; SIDE];
        let here = distances.line(line);
        let there = distances.beside(line, link.source);
        let mut may_matter = 0;
        for lane in 0..SIDE {
            let at_best = there[lane] + slopes.at_best(flat[lane]);
            may_matter |= u32::from((at_best <= here[lane]) & (at_best < WALL)) << lane;
        }
        let source = link.by_rows(link.source);
        let lengths = step_costs.geodesics.map(|geodesics| link.lengths(geodesics, self));
        let by_lane = link.lengths_in(self, line).copied();
        for lane in members(may_matter) {
            let [row, col] = link.lines.orient([line, lane]);
            let mut known = self.steepness[link.number].line(row)[col];
            if known.is_nan() {
                let rise = self.heights.line(row)[col] - self.heights.beside(row, source)[col];
                let length = by_lane
                    .as_ref()
                    .map_or(lengths.map_or(link.length, |lengths| lengths[row]), |lengths| lengths[lane]);
                let rise = if step_costs.way == SearchDirection::Outward { rise } else { -rise };
                known = slopes.factor(rise, length, || self.paid_cells(link, step_costs.cost_model, [row, col]));
                self.steepness[link.number].line_mut(row)[col] = known;
            }
            prices[lane] = slopes.times(flat[lane], known);
        }
        prices
    }

    /// The cells that are paid for the step that improves a cell.
    #[inline(always)]
    fn paid_cells(&self, link: &SweepStep, cost_model: CostModel, [row, col]: [usize; 2]) -> PaidCells {
        let of = |shift: Shift| {
            let [cost, code] =
                [self.costs.of(Lines::Rows), &self.modes].map(|plane| plane.beside(row, link.by_rows(shift))[col]);
            (cost, TravelMode::of_code(code as u8))
        };
        match (cost_model, link.passing) {
            (CostModel::Target, _) => [of(Shift::NONE), UNPAID, UNPAID, UNPAID],
            (CostModel::Source, _) => [of(link.source), UNPAID, UNPAID, UNPAID],
            (CostModel::Both, Passing::Crossing) => [link.source, Shift::NONE, link.passed[0], link.passed[1]].map(of),
            (CostModel::Both, _) => [of(link.source), of(Shift::NONE), UNPAID, UNPAID],
        }
    }
}

/// How the steps of one search are priced.
#[derive(Clone, Copy)]
pub(super) struct StepCosts<'a> {
    pub cost_model: CostModel,
    pub way: SearchDirection,
    pub slopes: Option<&'a Slopes>,
    pub geodesics: Option<&'a Geodesics>,
}

impl<'a> StepCosts<'a> {
    pub fn new(terrain: &'a Terrain, way: SearchDirection) -> Self {
        let cost_model = match (terrain.movement().model, way) {
            (Model::Enter, SearchDirection::Outward) => CostModel::Target,
            (Model::Enter, SearchDirection::Inward) => CostModel::Source,
            (Model::Mean, _) => CostModel::Both,
        };
        Self { cost_model, way, slopes: terrain.slopes(), geodesics: terrain.geodesics() }
    }

    /// Prices a step along one line; infinite where the step may not be taken. Where its source is a wall it may be
    /// anything, since that is not reached.
    #[inline(always)]
    pub fn price_line<S: Simd>(
        self,
        simd: S,
        window_terrain: &mut WindowTerrain,
        distances: &Plane,
        link: &SweepStep,
        line: usize,
    ) -> Line<S> {
        let level = self.price_level_line(simd, window_terrain, link, line);
        let Some(slopes) = self.slopes else { return level };
        let mut each = [0.0; SIDE];
        for index in 0..VECTORS {
            level[index].store_slice(&mut each[index * WIDTH..][..WIDTH]);
        }
        vectors(simd, &window_terrain.apply_slopes(slopes, distances, link, self, line, &each))
    }

    /// The costs of the steps into a line, ignoring slopes.
    #[inline(always)]
    pub fn price_level_line<S: Simd>(
        self,
        simd: S,
        window_terrain: &WindowTerrain,
        link: &SweepStep,
        line: usize,
    ) -> Line<S> {
        let costs = window_terrain.costs.of(link.lines);
        let target = costs.line(line);
        let source = costs.beside(line, link.source);
        let a = costs.beside(line, link.passed[0]);
        let b = costs.beside(line, link.passed[1]);
        let wall = Doubles::splat(simd, WALL);
        let by_row = self.geodesics.map(|geodesics| link.lengths(geodesics, window_terrain));
        let mut prices = match (by_row, link.lengths_in(window_terrain, line)) {
            (None, _) => [Doubles::splat(simd, link.length); VECTORS],
            (Some(lengths), None) if link.lines == Lines::Rows => [Doubles::splat(simd, lengths[line % SIDE]); VECTORS],
            (_, Some(lengths)) | (Some(lengths), None) => vectors(simd, lengths),
        };
        // Each pass gives a price from the vectors of some lines, and from the price so far, which at first is the
        // length.
        macro_rules! pass {
            (|$($line:ident),*; $so_far:pat_param| $price:expr) => {
                for (index, price) in prices.iter_mut().enumerate() {
                    $(let $line = vector(simd, $line, index);)*
                    let $so_far = *price;
                    *price = $price;
                }
            };
        }
        match (self.cost_model, link.passing) {
            (CostModel::Target, _) => pass!(|target; length| target * length),
            (CostModel::Source, _) => {
                pass!(|target, source; length| target.simd_eq(wall).select(wall, source * length))
            }
            (CostModel::Both, Passing::Crossing) => {
                pass!(|target, source, a, b; length| ((source + target) + (a + b)) * (length * 0.25))
            }
            (CostModel::Both, _) => pass!(|target, source; length| (source + target) * (length * 0.5)),
        }
        match link.passing {
            _ if !window_terrain.has_walls => {}
            Passing::Nothing => {}
            Passing::OneFree => pass!(|a, b; price| lesser(a, b).simd_eq(wall).select(wall, price)),
            Passing::BothFree | Passing::Crossing => {
                pass!(|a, b; price| greater(a, b).simd_eq(wall).select(wall, price))
            }
        }
        if window_terrain.has_closed_steps {
            let closed = window_terrain.closed.of(link.lines).line(line);
            pass!(|closed; price| unless_closed(price, closed, link.bit(simd)));
        }
        prices
    }
}

#[inline(always)]
fn unless_closed<S: Simd>(price: Doubles<S>, closed: Doubles<S>, bit: Words<S>) -> Doubles<S> {
    (closed.bitcast::<Words<S>>() & bit).simd_eq(0).select(price, Doubles::splat(price.simd, WALL))
}

/// The prices of a sweep's links, which are in the order of [`CONE`].
pub(super) trait Prices<S: Simd> {
    /// Comes before a line's prices are asked for.
    fn prepare(&mut self, _simd: S, _distances: &Plane, _line: usize) {}

    fn price(&self, simd: S, line: usize, link: usize, source: Shift, index: usize) -> Doubles<S>;
}

impl<S: Simd, P: Prices<S>> Relaxation<S> for Steps<P> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, distances: &Plane, line: usize) {
        self.0.prepare(simd, distances, line);
    }

    #[inline(always)]
    fn relax(
        &self,
        simd: S,
        direction: SweepDirection,
        [line, index]: [usize; 2],
        sources: &[Doubles<S>],
        known: Doubles<S>,
    ) -> Doubles<S> {
        let mut least = known;
        for (link, &source) in sources.iter().enumerate() {
            least = lesser(least, source + self.0.price(simd, line, link, direction.source(link), index));
        }
        least
    }
}

/// Relaxes by steps at some prices.
pub(super) struct Steps<P>(pub P);

/// Level ground, and steps to neighbours. The constants are a [`CostModel`] and [`Corners`].
pub(super) struct Fused<'a, L, const MODEL: u8, const CORNERS: u8> {
    pub costs: &'a Plane,
    /// Halved if both ends pay.
    pub lengths: L,
}

impl<S: Simd, L: Lengths<S>, const MODEL: u8, const CORNERS: u8> Prices<S> for Fused<'_, L, MODEL, CORNERS> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, _: &Plane, line: usize) {
        self.lengths.prepare(simd, line);
    }

    #[inline(always)]
    fn price(&self, simd: S, line: usize, link: usize, source: Shift, index: usize) -> Doubles<S> {
        let cost = |shift: Shift| vector(simd, self.costs.beside(line, shift), index);
        let length = self.lengths.of(simd, link, index);
        let price = if MODEL == CostModel::Target as u8 {
            cost(Shift::NONE) * length
        } else if MODEL == CostModel::Source as u8 {
            unless_infinite(cost(source) * length, cost(Shift::NONE))
        } else {
            (cost(source) + cost(Shift::NONE)) * length
        };
        if source.lanes == 0 || CORNERS == Corners::Both as u8 {
            return price;
        }
        let before = cost(Shift { lanes: 0, ..source });
        let beside = cost(Shift { lines: 0, ..source });
        let deciding = if CORNERS == Corners::Never as u8 { greater(before, beside) } else { lesser(before, beside) };
        unless_infinite(price, deciding)
    }
}

/// Others, of which edges close some.
pub(super) struct Fenced<'a, P> {
    pub open: P,
    pub closed: &'a Plane,
    pub links: &'a [SweepStep; CONE.len()],
}

impl<S: Simd, P: Prices<S>> Prices<S> for Fenced<'_, P> {
    #[inline(always)]
    fn price(&self, simd: S, line: usize, link: usize, source: Shift, index: usize) -> Doubles<S> {
        let price = self.open.price(simd, line, link, source, index);
        unless_closed(price, vector(simd, self.closed.line(line), index), self.links[link].bit(simd))
    }
}

/// Any form, a line at a time.
pub(super) struct ByLine<'a, S: Simd, const LINKS: usize> {
    pub window_terrain: &'a mut WindowTerrain,
    pub links: &'a [SweepStep],
    pub step_costs: StepCosts<'a>,
    /// For each link, those of the last line.
    pub prices: [Line<S>; LINKS],
}

impl<S: Simd, const LINKS: usize> Prices<S> for ByLine<'_, S, LINKS> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, distances: &Plane, line: usize) {
        for (link, prices) in self.links.iter().zip(&mut self.prices) {
            *prices = self.step_costs.price_line(simd, self.window_terrain, distances, link, line);
        }
    }

    #[inline(always)]
    fn price(&self, _: S, _: usize, link: usize, _: Shift, index: usize) -> Doubles<S> {
        self.prices[link][index]
    }
}
