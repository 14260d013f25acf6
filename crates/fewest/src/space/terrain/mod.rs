//! A map's costs and steps: the one definition of what a step costs.

mod fingerprint;
mod range;
pub(crate) mod traits;

use std::sync::Arc;

use super::grid::{Grid, range_of};
use super::layout::{At, Layout, shifted};
use super::moves::{Corners, Model, Moves};
use super::slopes::{Heights, Slopes};
use super::steps::{self, Needs, Step};
use crate::base::cell::Cell;
use crate::base::costs::{Costs, Range, Stored, with_costs};
use crate::base::error::{Error, Result, require};
use crate::base::memory::Allocated;
use crate::base::shape::Shape;
use range::LiveRange;
use traits::Traits;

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
}

pub(crate) struct Terrain {
    layout: Layout,
    costs: Costs,
    range: LiveRange,
    movement: Movement,
    steps: Vec<Step>,
    slopes: Option<Slopes>,
    traits: Traits,
}

/// The other end of a step, and what the step costs: infinity if it may not be taken.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub at: At,
    pub cost: f64,
}

/// Which way steps are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    /// From the cell that they leave.
    Outward,
    /// From the cell that they enter.
    Inward,
}

impl Way {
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
        let Grid { shape, mut costs, range } = grid;
        if movement.moves == Moves::Four && shape.layers().is_some() {
            movement.moves = Moves::Six;
        }
        let deltas = steps::deltas(&movement.moves, shape)?;
        let layout = Layout::new(shape, deltas.iter().copied().map(steps::reach).max().unwrap_or(1))?;
        let step = |delta| Step::new(delta, &movement.moves, movement.corners, movement.spacing, &layout);
        let steps = deltas.into_iter().map(step).collect();
        with_costs!(&mut costs, cells => layout.pad(cells, Stored::WALL))?;
        let slopes = heights.map(|heights| heights.pad(&layout)).transpose()?;

        let range = LiveRange::new(range);
        let mut terrain = Self { layout, costs, range, movement, steps, slopes, traits: Traits::default() };
        require!(
            terrain.sums_stay_finite(terrain.range().greatest),
            "cell costs times the spacing are so large that their sums could overflow"
        );
        terrain.traits = Traits::of(&terrain);
        Ok(terrain)
    }

    fn try_clone(&self) -> Allocated<Self> {
        Ok(Self {
            costs: self.costs.try_clone()?,
            slopes: self.slopes.as_ref().map(Slopes::try_clone).transpose()?,
            range: self.range.clone(),
            movement: self.movement.clone(),
            steps: self.steps.clone(),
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

    pub fn slopes(&self) -> Option<&Slopes> {
        self.slopes.as_ref()
    }

    #[inline(always)]
    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    /// Refuses a map that lines at any angle cannot be priced on, as it may be after edits.
    #[inline]
    pub fn check_any_angle(&self) -> Result<()> {
        if self.traits.is_any_angle && self.traits.open_plane.is_none() {
            require!(self.slopes.is_none(), "moves any takes no elevation");
            let Range { least, greatest, .. } = range_of(&self.costs);
            return Err(Error::Invalid(format!(
                "moves any is for maps of one cost, but this one has {least} to {greatest}"
            )));
        }
        Ok(())
    }

    pub fn sums_stay_finite(&self, cost: f64) -> bool {
        self.steps.iter().all(|step| cost * step.length < DEAREST_STEP)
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

    /// The index of a cell that a path may start or end on.
    pub fn end(&self, cell: Cell) -> Result<At> {
        let at = self.layout.locate(cell)?;
        if self.is_free(at) { Ok(at) } else { Err(Error::OnWall(cell)) }
    }

    /// The cost of a step from a free cell; infinite if it may not be taken.
    #[inline]
    pub fn step_cost(&self, from: At, step: &Step) -> f64 {
        with_costs!(&self.costs, cells => {
            let cost = |at: At| cells[at as usize].cost();
            if self.allows(from, step, cost) { self.price(from, step, cost) } else { f64::INFINITY }
        })
    }

    /// Follows a step from a free cell.
    #[inline]
    pub fn hop(&self, at: At, step: &Step, way: Way) -> Hop {
        let other = shifted(at, way.sign() * step.offset);
        let cost = match way {
            Way::Outward => self.step_cost(at, step),
            Way::Inward if self.is_free(other) => self.step_cost(other, step),
            Way::Inward => f64::INFINITY,
        };
        Hop { at: other, cost }
    }

    /// Follows every step that can be taken.
    #[inline]
    pub fn hops(&self, at: At, way: Way) -> impl Iterator<Item = Hop> {
        self.steps.iter().map(move |step| self.hop(at, step, way)).filter(|hop| hop.cost.is_finite())
    }

    /// What a step costs if it is allowed. Kernels that inline this must round exactly as it does.
    #[inline(always)]
    pub fn price(&self, from: At, step: &Step, cost: impl Fn(At) -> f64) -> f64 {
        let to = shifted(from, step.offset);
        // A mean's divisor goes with the length, where a kernel can take it out of its loop.
        let flat_cost = match (self.movement.model, &step.needs) {
            (Model::Enter, _) => step.length * cost(to),
            (Model::Mean, &Needs::Crossing([a, b])) => {
                (step.length * 0.25) * ((cost(from) + cost(to)) + (cost(shifted(from, a)) + cost(shifted(from, b))))
            }
            (Model::Mean, _) => (step.length * 0.5) * (cost(from) + cost(to)),
        };
        match &self.slopes {
            None => flat_cost,
            Some(slopes) => slopes.apply(flat_cost, from, to, step.length),
        }
    }

    #[inline(always)]
    pub fn allows(&self, from: At, step: &Step, cost: impl Fn(At) -> f64) -> bool {
        let free = |offset: isize| cost(shifted(from, offset)) < f64::INFINITY;
        match &step.needs {
            Needs::Nothing => true,
            Needs::BothFree([a, b]) | Needs::Crossing([a, b]) => free(*a) & free(*b),
            Needs::EitherFree([a, b]) => free(*a) | free(*b),
            Needs::SomeWay(ways) => ways.iter().any(|way| way.iter().all(|&offset| free(offset))),
            Needs::Line { stagger, is_shifted } => stagger.shifts(self.layout.cell(from)) == *is_shifted,
        }
    }

    /// Widens the storage if it cannot hold a cost. This is the one part of an edit that can fail.
    pub fn make_room_for(&mut self, cost: f64) -> Allocated<()> {
        if !self.costs.can_hold(cost) {
            self.costs = Costs::Doubles(self.costs.to_doubles()?);
            self.traits = Traits::of(self);
        }
        Ok(())
    }

    /// Changes a cell to a cost that there is room for. [`finish_edits`](Self::finish_edits) must follow.
    pub fn change(&mut self, at: At, cost: f64) {
        self.range.replace(self.cost(at), cost);
        self.costs.set(at as usize, cost);
    }

    /// Brings the range and the traits up to date, and tells whether they changed.
    pub fn finish_edits(&mut self) -> bool {
        let changed = self.range.settle(&self.costs, &self.layout);
        if changed {
            self.traits = Traits::of(self);
        }
        changed
    }
}
