//! A map's costs and steps: the one definition of what a step costs.

pub(crate) mod edging;
mod fingerprint;
mod passage;
pub(crate) mod properties;
mod range;

use std::sync::Arc;

use super::cell_shape::CellShape;
use super::distortion::Distortion;
use super::edges::Edges;
use super::globe::{Geodesics, Globe};
use super::grid::{Grid, range_of};
use super::layout::{At, Layout, Place, shifted};
use super::moves::{Corners, Model, Moves};
use super::slopes::{Heights, Slopes, UNPAID};
use super::stagger::Stagger;
use super::steps::{self, Delta, Needs, Step};
use super::travel_mode::TravelMode;
use super::wrap::{Surface, Wrap};
use crate::base::cell::Cell;
use crate::base::costs::{Costs, Range, Stored, with_costs};
use crate::base::error::{Error, Result, require};
use crate::base::memory::Allocated;
use crate::base::shape::Shape;
use properties::Properties;
use range::LiveRange;

/// A step may cost up to this, and any path still has a finite cost.
const DEAREST_STEP: f64 = 1e295;

/// The options that turn cells into steps.
#[derive(Clone, Debug)]
pub(crate) struct Movement {
    pub moves: Moves,
    pub corners: Corners,
    pub model: Model,
    /// The size of a cell across layers, rows and columns.
    pub spacing: [f64; 3],
    pub wrap: Option<Wrap>,
    /// The layers are flat maps, which no step joins.
    pub has_floors: bool,
    /// The globe, if any. With one, the spacing concerns an agent's size alone.
    pub globe: Option<Globe>,
    pub distortion: Option<Distortion>,
}

impl Movement {
    /// The size on the ground that stands for every cell. A map whose cells differ by more than 3% from it is refused.
    pub fn one_cell_size(&self, shape: Shape) -> Result<[f64; 3]> {
        let last = (shape.rows() - 1) as f64;
        let (sizes, is_sheared): (Vec<[f64; 2]>, bool) =
            match (self.globe, self.distortion.as_ref().map(Distortion::mesh)) {
                (Some(globe), _) => ([0.0, last / 2.0, last].map(|row| globe.spacing_at(row)).into(), false),
                (None, Some((_, metrics))) => (
                    metrics.iter().map(|&[tall, _, wide]| [tall.sqrt(), wide.sqrt()]).collect(),
                    metrics.iter().any(|&[tall, dot, wide]| dot.abs() > 0.06 * (tall * wide).sqrt()),
                ),
                (None, None) => return Ok(self.spacing),
            };
        let middle @ [tall, wide] = sizes[sizes.len() / 2];
        require!(
            !is_sheared && sizes.iter().all(|size| (0..2).all(|axis| (size[axis] / middle[axis] - 1.0).abs() <= 0.03)),
            "a radius or a clearance in metres needs cells of nearly one size on the ground; give it in cells, or reproject the map"
        );
        Ok([tall, tall, wide])
    }

    pub fn surface(&self, shape: Shape) -> Result<Surface> {
        Ok(Surface { has_floors: self.has_floors, ..Surface::new(shape, CellShape::of(&self.moves), self.wrap)? })
    }
}

pub(crate) struct Terrain {
    layout: Layout,
    stacked: Layout,
    costs: Costs,
    range: LiveRange,
    movement: Movement,
    steps: Vec<Step>,
    geodesics: Option<Arc<Geodesics>>,
    slopes: Option<Slopes>,
    surface: Surface,
    edges: Option<Box<Edges>>,
    /// Since the properties were worked out.
    has_new_edges: bool,
    properties: Properties,
    /// The properties that the terrain would have without its edges.
    bare_properties: Properties,
}

/// The other end of a step, and what the step costs: infinity if it may not be taken.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub at: At,
    pub cost: f64,
}

/// Which way steps are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchDirection {
    /// Steps are followed from the cell that they leave.
    Outward,
    /// Steps are followed from the cell that they enter.
    Inward,
}

/// Whether a search took the terrain as it is, or as it would be without its edges.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EdgeHandling {
    Edges,
    CellsAlone,
}

impl SearchDirection {
    pub fn reversed(self) -> Self {
        match self {
            Self::Outward => Self::Inward,
            Self::Inward => Self::Outward,
        }
    }

    /// 1 or -1: what a step's offset is multiplied by.
    #[inline(always)]
    pub fn sign(self) -> isize {
        match self {
            Self::Outward => 1,
            Self::Inward => -1,
        }
    }
}

impl Terrain {
    pub fn new(grid: Grid, mut movement: Movement, heights: Option<Heights>) -> Result<Self> {
        movement.globe.iter().try_for_each(|globe| globe.check(&grid, &movement.moves))?;
        let wraps = movement.wrap.is_some();
        movement.distortion.iter().try_for_each(|mesh| mesh.check(grid.shape(), &movement.moves, wraps))?;
        let Grid { shape, mut costs, range } = grid;
        match movement.moves {
            Moves::Smooth => {
                require!(
                    heights.is_none(),
                    "moves smooth takes no elevation, since its costs have no direction; moves 16 does"
                );
                movement.model = Model::Mean;
            }
            Moves::Four if shape.layers().is_some() && !movement.has_floors => movement.moves = Moves::Six,
            Moves::Hexagons(Stagger::OddRows) => movement.moves = Moves::Hex,
            _ => {}
        }
        let deltas = steps::deltas(&movement, shape)?;
        let layout = Layout::new(shape, deltas.iter().copied().map(steps::reach).max().unwrap_or(1))?;
        let (steps, geodesics) = steps_of(deltas, &movement, &layout)?;
        with_costs!(&mut costs, cells => layout.pad(cells, Stored::WALL))?;
        let slopes = heights.map(|heights| heights.pad(&layout)).transpose()?;

        let mut terrain = Self {
            layout,
            stacked: if movement.has_floors { layout.stacked() } else { layout },
            costs,
            range: LiveRange::new(range),
            surface: movement.surface(shape)?,
            movement,
            steps,
            geodesics,
            slopes,
            edges: None,
            has_new_edges: false,
            properties: Properties::default(),
            bare_properties: Properties::default(),
        };
        require!(
            terrain.sums_stay_finite(terrain.range().greatest),
            "cell costs times the spacing are so large that their sums could overflow"
        );
        terrain.classify();
        Ok(terrain)
    }

    /// A copy with other moves, which go no farther than the next cell. It keeps the edges that those moves have.
    pub fn with_moves(&self, moves: Moves) -> Result<Self> {
        // Both join the same cells, and only these have lengths on the ground.
        let moves = if moves == Moves::King && self.geodesics.is_some() { Moves::Eight } else { moves };
        let movement = Movement { moves, ..self.movement.clone() };
        let (steps, geodesics) = steps_of(steps::deltas(&movement, self.shape())?, &movement, &self.layout)?;
        let surface = movement.surface(self.shape())?;
        let mut other = Self { movement, steps, geodesics, surface, edges: None, ..self.try_clone()? };
        other.classify();
        let mut edges = self.edge_lists()?;
        edges.fences.iter().try_for_each(|&ends| edging::check_fence(surface, ends))?;
        edges.costs.retain(|&([from, to], _)| other.steps.iter().any(|step| other.end_of(from, step) == Some(to)));
        other.lay_edges(&edges)?;
        Ok(other)
    }

    fn classify(&mut self) {
        self.bare_properties = Properties::of(self);
        self.properties = self.bare_properties.with_edges(self);
        self.has_new_edges = false;
    }

    pub fn try_clone(&self) -> Allocated<Self> {
        Ok(Self {
            costs: self.costs.try_clone()?,
            slopes: self.slopes.as_ref().map(Slopes::try_clone).transpose()?,
            edges: self.edges.as_deref().map(Edges::try_clone).transpose()?.map(Box::new),
            range: self.range.clone(),
            movement: self.movement.clone(),
            steps: self.steps.clone(),
            geodesics: self.geodesics.clone(),
            ..*self
        })
    }

    /// For an edit: copies the terrain if others share it.
    pub fn unshare(shared: &mut Arc<Self>) -> Allocated<&mut Self> {
        if Arc::get_mut(shared).is_none() {
            *shared = Arc::new(shared.try_clone()?);
        }
        Ok(Arc::get_mut(shared).expect("a new terrain is not shared"))
    }

    /// The costs without their border.
    pub fn to_grid(&self) -> Allocated<Grid> {
        let mut costs = self.costs.try_clone()?;
        with_costs!(&mut costs, cells => self.layout.unpad(cells));
        Ok(Grid { shape: self.shape(), range: range_of(&costs), costs })
    }

    #[inline(always)]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The layout that the flat kernels and the heuristics work in. It is the usual one, except that floors lie one below
    /// another on a plane, with rows of walls between them. A cell has the same index in both.
    #[inline(always)]
    pub fn stacked(&self) -> &Layout {
        &self.stacked
    }

    /// Turns row-major values of the [stacked](Self::stacked) layout into those of the map, in place.
    pub fn unstack(&self, values: &mut Vec<f64>) {
        let Some(layers) = self.shape().layers().filter(|_| self.movement.has_floors) else { return };
        let floor = self.shape().cells() / layers;
        let pitch = self.layout.plane / self.layout.stride * self.shape().cols();
        (1..layers).for_each(|layer| values.copy_within(layer * pitch..layer * pitch + floor, layer * floor));
        values.truncate(self.shape().cells());
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.layout.shape
    }

    #[inline(always)]
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    pub fn range(&self) -> Range {
        self.range.now()
    }

    #[inline(always)]
    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    #[inline(always)]
    pub fn geodesics(&self) -> Option<&Geodesics> {
        self.geodesics.as_deref()
    }

    /// The length of a step from a cell.
    #[inline(always)]
    pub fn length(&self, from: At, step: &Step) -> f64 {
        self.geodesics.as_ref().map_or(step.length, |geodesics| geodesics.length(from, step))
    }

    pub fn longest_step(&self) -> f64 {
        let on_a_plane = || self.steps.iter().map(|step| step.length).fold(0.0, f64::max);
        self.geodesics.as_ref().map_or_else(on_a_plane, |geodesics| geodesics.longest)
    }

    /// The size of the cells on the ground at a row, which need not be a whole one.
    #[inline]
    pub fn spacing_at(&self, row: f64) -> [f64; 3] {
        let Some([tall, wide]) = self.geodesics().map(|geodesics| geodesics.spacing_at(row)) else {
            return self.movement.spacing;
        };
        [tall, tall, wide]
    }

    /// No cell is smaller on the ground.
    pub fn least_spacing(&self) -> [f64; 3] {
        self.geodesics()
            .map_or(self.movement.spacing, |&Geodesics { least_spacing: [tall, wide], .. }| [tall, tall, wide])
    }

    pub fn slopes(&self) -> Option<&Slopes> {
        self.slopes.as_ref()
    }

    #[inline(always)]
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    #[inline(always)]
    pub fn bare_properties(&self) -> &Properties {
        &self.bare_properties
    }

    #[inline(always)]
    pub fn surface(&self) -> Surface {
        self.surface
    }

    #[inline(always)]
    pub fn edges(&self) -> Option<&Edges> {
        self.edges.as_deref()
    }

    /// Refuses a map that lines at any angle cannot be priced on, as it may be after edits.
    #[inline]
    pub fn check_any_angle(&self) -> Result<()> {
        if self.properties.is_any_angle && self.properties.open_plane.is_none() {
            require!(self.slopes.is_none(), "moves any takes no elevation");
            let Range { least, greatest, .. } = range_of(&self.costs);
            return Err(Error::Invalid(format!(
                "moves any is for maps of one cost, but this one has {least} to {greatest}"
            )));
        }
        Ok(())
    }

    pub fn sums_stay_finite(&self, cost: f64) -> bool {
        cost * self.longest_step() < DEAREST_STEP
    }

    /// Whether a cell has no height, and so stays a wall whatever it is set to.
    pub fn is_void(&self, at: At) -> bool {
        self.slopes.as_ref().is_some_and(|slopes| slopes.is_void(at))
    }

    #[inline(always)]
    pub fn cost(&self, at: At) -> f64 {
        self.costs.get(at as usize)
    }

    #[inline(always)]
    pub fn is_free(&self, at: At) -> bool {
        self.cost(at) < f64::INFINITY
    }

    /// The cost at a place on a flat map, or infinity off it.
    #[inline]
    pub fn cost_on_map(&self, place: Place) -> f64 {
        self.layout.at_place(place).map_or(f64::INFINITY, |at| self.cost(at))
    }

    /// Whether the corner before a cell is closed, for lying between two walls that touch there alone.
    pub fn is_pinched(&self, [row, col]: Place) -> bool {
        let [first, across, down, last] = [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(|[down, right]| {
            self.surface.cell([0, row + down, col + right]).is_some_and(|cell| self.is_free(self.layout.at(cell)))
        });
        self.movement.corners != Corners::Both && first == last && across == down && first != across
    }

    /// The index of a cell that a path may start or end on.
    #[inline]
    pub fn end(&self, cell: Cell) -> Result<At> {
        let at = self.layout.locate(cell)?;
        if self.is_free(at) { Ok(at) } else { Err(Error::OnWall(cell)) }
    }

    /// The cost of a usual step from a free cell; infinite if it may not be taken.
    #[inline]
    pub fn step_cost(&self, from: At, step: &Step) -> f64 {
        self.hop(from, step, SearchDirection::Outward).cost
    }

    /// Follows a usual step from a free cell.
    #[inline]
    pub fn hop(&self, at: At, step: &Step, way: SearchDirection) -> Hop {
        self.hop_with(EdgeHandling::Edges, at, step, way)
    }

    #[inline]
    pub fn hop_with(&self, edge_handling: EdgeHandling, at: At, step: &Step, way: SearchDirection) -> Hop {
        let other = shifted(at, way.sign() * step.offset);
        let from = if way == SearchDirection::Outward { at } else { other };
        let cost = with_costs!(&self.costs, cells => {
            let cost = |at: At| cells[at as usize].cost();
            let is_open = (way == SearchDirection::Outward || !cells[from as usize].is_wall())
                && self.cells_allow(from, step, cost)
                && (edge_handling == EdgeHandling::CellsAlone || !self.is_closed(from, step));
            if is_open { self.price(from, step, cost) } else { f64::INFINITY }
        });
        Hop { at: other, cost }
    }

    /// Follows every step and every link that can be taken.
    #[inline]
    pub fn hops(&self, at: At, way: SearchDirection) -> impl Iterator<Item = Hop> {
        let steps = self.steps.iter().map(move |step| self.hop(at, step, way));
        steps.filter(|hop| hop.cost.is_finite()).chain(self.links(at, way))
    }

    /// A number for the way that a step goes on the ground, which is the same all along a straight line. Where lines
    /// are shifted, that takes different steps in turn. `at` is the cell that it is followed from.
    #[inline]
    pub fn course(&self, at: At, step: &Step, way: SearchDirection) -> isize {
        let Some(stagger) = self.surface.cell_shape.stagger().filter(|stagger| step.delta[stagger.axes().0] != 0)
        else {
            return 2 * step.offset;
        };
        let half_cell = if stagger.axes().1 == 2 { 1 } else { self.layout.stride as isize };
        let leaves_shifted_line = stagger.shifts(self.layout.cell(at).axes()) == (way == SearchDirection::Outward);
        2 * step.offset + if leaves_shifted_line { -half_cell } else { half_cell }
    }

    /// The step from a cell that keeps to a course.
    pub fn step_along(&self, course: isize, at: At, way: SearchDirection) -> Option<&Step> {
        self.steps.iter().find(|step| self.course(at, step, way) == course)
    }

    /// What a step costs if it is allowed. Kernels that inline this must round exactly as it does.
    #[inline(always)]
    pub fn price(&self, from: At, step: &Step, cost: impl Fn(At) -> f64) -> f64 {
        let passed = || match step.needs {
            Needs::Crossing(offsets) => offsets.map(|offset| shifted(from, offset)),
            _ => [from; 2],
        };
        self.price_between([from, shifted(from, step.offset)], passed, step, cost)
    }

    /// `passed` gives the cells that a long step crosses.
    #[inline(always)]
    fn price_between(
        &self,
        [from, to]: [At; 2],
        passed: impl Fn() -> [At; 2],
        step: &Step,
        cost: impl Fn(At) -> f64,
    ) -> f64 {
        let length = self.length(from, step);
        // A mean's divisor goes with the length, where a kernel can take it out of its loop.
        let flat_cost = match (self.movement.model, &step.needs) {
            (Model::Enter, _) => length * cost(to),
            (Model::Mean, Needs::Crossing(_)) => {
                let [a, b] = passed();
                (length * 0.25) * ((cost(from) + cost(to)) + (cost(a) + cost(b)))
            }
            (Model::Mean, _) => (length * 0.5) * (cost(from) + cost(to)),
        };
        let Some(slopes) = &self.slopes else { return flat_cost };
        let paid = || {
            let of = |at: At| (cost(at), slopes.modes()[at as usize]);
            match (self.movement.model, &step.needs) {
                (Model::Enter, _) => [of(to), UNPAID, UNPAID, UNPAID],
                (Model::Mean, Needs::Crossing(_)) => [from, to, passed()[0], passed()[1]].map(of),
                (Model::Mean, _) => [of(from), of(to), UNPAID, UNPAID],
            }
        };
        slopes.times(flat_cost, slopes.factor(slopes.rise(from, to), length, paid))
    }

    #[inline(always)]
    pub fn allows(&self, from: At, step: &Step, cost: impl Fn(At) -> f64) -> bool {
        self.cells_allow(from, step, cost) && !self.is_closed(from, step)
    }

    #[inline(always)]
    fn cells_allow(&self, from: At, step: &Step, cost: impl Fn(At) -> f64) -> bool {
        let free = |offset: isize| cost(shifted(from, offset)) < f64::INFINITY;
        match &step.needs {
            Needs::Nothing => true,
            Needs::BothFree([a, b]) | Needs::Crossing([a, b]) => free(*a) & free(*b),
            Needs::EitherFree([a, b]) => free(*a) | free(*b),
            Needs::SomeWay(ways) => ways.iter().any(|way| way.iter().all(|&offset| free(offset))),
            Needs::Line { stagger, is_shifted } => stagger.shifts(self.layout.cell(from).axes()) == *is_shifted,
        }
    }

    /// Widens the storage if it cannot hold a cost. This is the one part of an edit that can fail.
    pub fn make_room_for(&mut self, cost: f64) -> Allocated<()> {
        if !self.costs.can_hold(cost) {
            self.costs = Costs::Doubles(self.costs.to_doubles()?);
            self.classify();
        }
        Ok(())
    }

    /// Changes a cell to a cost that there is room for. [`finish_edits`](Self::finish_edits) must follow.
    #[inline]
    pub fn change(&mut self, at: At, cost: f64) {
        let before = self.cost(at);
        self.costs.set(at as usize, cost);
        self.note_change(at, before);
    }

    /// Changes the mode of a cell, on a map that has modes. [`finish_edits`](Self::finish_edits) must follow.
    pub fn change_mode(&mut self, at: At, mode: TravelMode) {
        self.slopes.iter_mut().for_each(|slopes| slopes.set_mode(at, mode));
        self.has_new_edges = true;
        if self.edges.is_some() {
            self.review_around(at);
        }
    }

    /// Sets a cell to what it costs in another terrain of the same map.
    pub fn copy_cell(&mut self, other: &Self, at: At) {
        let before = self.cost(at);
        self.costs.copy_cell(&other.costs, at as usize);
        self.note_change(at, before);
    }

    #[inline]
    fn note_change(&mut self, at: At, before: f64) {
        let cost = self.cost(at);
        self.range.replace(before, cost);
        if self.edges.is_some() && (self.surface.is_wrapped() || before.is_finite() != cost.is_finite()) {
            self.review_around(at);
        }
    }

    /// Brings the range and the properties up to date, and tells whether the range changed.
    pub fn finish_edits(&mut self) -> bool {
        let changed = self.range.settle(&self.costs, &self.layout);
        if changed || self.has_new_edges {
            self.classify();
        }
        changed
    }
}

fn steps_of(deltas: Vec<Delta>, movement: &Movement, layout: &Layout) -> Result<(Vec<Step>, Option<Arc<Geodesics>>)> {
    let mut steps = Vec::from_iter(
        deltas.into_iter().enumerate().map(|(number, delta)| Step::new(number, delta, movement, layout)),
    );
    let geodesics = match (movement.globe, &movement.distortion) {
        (Some(globe), _) => Some(Geodesics::on_globe(globe, layout, &movement.moves, &mut steps)?),
        (None, Some(distortion)) => Some(Geodesics::in_projection(distortion, layout, &movement.moves, &mut steps)?),
        (None, None) => None,
    };
    Ok((steps, geodesics.map(Arc::new)))
}
