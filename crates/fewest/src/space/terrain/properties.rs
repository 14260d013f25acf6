//! What is true of a terrain's steps, and so which kernels may search it.
//!
//! A fast kernel does not call [`Terrain::price`], but counts on a certain form of it. So it takes a *token*,
//! which can be made here alone, and only for a form that is named here.

use super::{Movement, Terrain};
use crate::base::costs::Range;
use crate::base::shape::Shape;
use crate::base::tolerance::{EXACT_BELOW, Sums};
use crate::space::moves::{Corners, Model, Moves};
use crate::space::slopes::Slope;
use crate::space::steps::{Needs, Step};

/// The most expensive cell that [`SmallCosts`] allows.
pub(crate) const GREATEST_SMALL_COST: u8 = 63;

/// The most portals and tolls that a heuristic or a search between them takes one by one.
pub(crate) const FEW_SHORTCUTS: usize = 64;

/// The default promises nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Properties {
    pub cells: usize,
    /// Whether it fits rows of bits.
    pub is_small: bool,
    /// The least of its sides.
    pub narrowest: usize,
    /// Every step can be taken back at the same cost.
    pub is_symmetric: bool,
    /// Paths are lines at any angle. The steps then only say which cells are connected.
    pub is_any_angle: bool,
    /// Paths are lines over cells of any cost, which the steps come near.
    pub is_smooth: bool,
    /// No usual step costs less than its length × the cost of its cells × this.
    pub least_pace: f64,
    /// No usual step costs more.
    pub greatest_step_cost: f64,
    /// Steps cost what their cells do, so that a path over open ground costs about its lower bound.
    pub is_level: bool,
    /// If a path's reverse costs the same but for its end cells: the weight of those.
    pub end_weight: Option<f64>,
    pub integer: Option<IntegerSteps>,
    pub uniform: Option<Uniform>,
    pub one_cost: Option<OneCost>,
    pub one_or_two: Option<OneOrTwo>,
    pub small_costs: Option<SmallCosts>,
    pub neighbourly: Option<Neighbourly>,
    pub sweepable: Option<Sweepable>,
    pub solid: Option<Solid>,
    pub unchecked: Option<UncheckedSteps>,
    pub open_plane: Option<OpenPlane>,
    pub few_edges: Option<FewEdges>,
}

/// Every step costs an integer length × the integer cost of the cell entered, or else an integer of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IntegerSteps(());

/// One cost above 0, square cells, and moves to 4 or 8 neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Uniform {
    lattice: Lattice,
    unit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lattice {
    Four,
    Eight(Corners),
    King(Corners),
}

/// Four moves that all cost the same integer, and whose sums are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OneCost {
    unit: f64,
}

/// Four moves that cost an integer, or twice that onto an expensive cell, and whose sums are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OneOrTwo {
    cheap_cell: f64,
    unit: f64,
}

/// Moves through faces that cost an integer length × a byte up to [`GREATEST_SMALL_COST`], and whose sums are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SmallCosts {
    unit: f64,
}

/// Steps go to cells that touch, cost their length × the cell entered or the mean of both ends, and need no more
/// than the corner rule. Edges may add links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Neighbourly(());

/// A flat map with 4, 8, king or 16 moves, whose steps cost their length × the cell entered or the mean of those
/// crossed, perhaps × a factor for their slope, and need no more than the cells that they pass. Edges may
/// close some, and add links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sweepable {
    moves: usize,
    is_smooth: bool,
}

/// A volume without edges, whose steps are [`Neighbourly`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Solid(());

/// Away from edges, steps cost their length × the cell entered, and need nothing of any other cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UncheckedSteps(());

/// Lines at any angle cost their length × one cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OpenPlane {
    cost: f64,
}

/// Without its edges the map would be [`Uniform`] or [`OneOrTwo`], and they close steps or are a few shortcuts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FewEdges {
    restrictions: usize,
}

impl FewEdges {
    /// How many fences, arrows and steps with costs of their own there are.
    pub fn restrictions(self) -> usize {
        self.restrictions
    }
}

impl Uniform {
    pub fn lattice(self) -> Lattice {
        self.lattice
    }

    /// What a straight step costs.
    pub fn unit(self) -> f64 {
        self.unit
    }
}

impl OneCost {
    /// What a step costs.
    pub fn unit(self) -> f64 {
        self.unit
    }
}

impl OneOrTwo {
    pub fn cheap_cell(self) -> f64 {
        self.cheap_cell
    }

    /// What a step onto a cheap cell costs.
    #[inline(always)]
    pub fn unit(self) -> f64 {
        self.unit
    }
}

impl SmallCosts {
    /// What a step onto a cell of cost 1 costs.
    pub fn unit(self) -> f64 {
        self.unit
    }
}

impl Sweepable {
    /// Whether a cell may be reached from between two of its neighbours too.
    pub fn is_smooth(self) -> bool {
        self.is_smooth
    }

    /// These properties, by its steps alone.
    pub fn stepwise(self) -> Self {
        Self { is_smooth: false, ..self }
    }

    /// The most cells that a step goes along an axis.
    pub fn reach(self) -> usize {
        if self.moves == 16 { 2 } else { 1 }
    }

    /// How many steps go mostly one way. A diagonal counts for both of its ways.
    pub fn links_a_sweep(self) -> usize {
        if self.moves == 4 { 1 } else { self.moves / 4 + 1 }
    }
}

impl OpenPlane {
    pub fn cost(self) -> f64 {
        self.cost
    }
}

/// The forms that the price of a step can have.
#[derive(Clone, Copy, PartialEq)]
enum Pricing {
    /// The step's length × the cell entered. The mean comes to this where all cells cost the same.
    Entry,
    /// The step's length × the mean of the cells crossed.
    Mean,
    /// Either of those, with a length that differs from place to place.
    ByPlace,
    /// Any of those, times a factor that differs from step to step.
    Sloped,
    /// There are no steps but lines.
    Lines,
}

/// The kinds of neighbourhood that kernels tell apart.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Moves through sides or faces.
    Faces,
    /// Moves to all cells that touch, or some of them, by the corner rule.
    Neighbours,
    /// Anything else in which each step has its reverse.
    Balanced,
    OneWay,
}

impl Properties {
    /// The terrain's properties, as if it had no edges.
    pub(super) fn of(terrain: &Terrain) -> Self {
        // Taken apart, so that a new field does not compile until it is classified here.
        let Terrain {
            layout,
            stacked,
            costs,
            range,
            movement,
            steps,
            geodesics,
            slopes,
            surface: _,
            edges: _,
            has_new_edges: _,
            properties: _,
            bare_properties: _,
        } = terrain;
        let Movement { moves, corners, model, spacing, wrap: _, has_floors: _, globe: _, distortion: _ } = movement;
        let range = range.now();
        let has_one_cost = range.least == range.greatest;

        let pricing = match (slopes, model) {
            (Some(_), _) => Pricing::Sloped,
            (None, _) if *moves == Moves::Any => Pricing::Lines,
            (None, _) if geodesics.is_some() => Pricing::ByPlace,
            (None, Model::Mean) if !has_one_cost => Pricing::Mean,
            (None, Model::Enter | Model::Mean) => Pricing::Entry,
        };
        let (reach, lattice) = match moves {
            Moves::Four => (Reach::Faces, Some(Lattice::Four)),
            Moves::Six => (Reach::Faces, None),
            Moves::Eight => (Reach::Neighbours, Some(Lattice::Eight(*corners))),
            Moves::King => (Reach::Neighbours, Some(Lattice::King(*corners))),
            Moves::Smooth | Moves::Eighteen | Moves::TwentySix => (Reach::Neighbours, None),
            Moves::Sixteen | Moves::Knight | Moves::Hex | Moves::Hexagons(_) | Moves::Staggered(_) | Moves::Any => {
                (Reach::Balanced, None)
            }
            Moves::Offsets(_) => (Reach::OneWay, None),
        };
        let is_level = matches!(pricing, Pricing::Entry | Pricing::Mean | Pricing::ByPlace | Pricing::Lines);
        let is_reversible = is_level && reach != Reach::OneWay;
        let pays_on_entry = pricing == Pricing::Entry;
        // Heights that only close steps leave the others their cost.
        let keeps_costs = slopes.as_ref().is_some_and(|slopes| slopes.climbing().slope == Slope::None);
        let is_integer = (pays_on_entry || (keeps_costs && (*model == Model::Enter || has_one_cost)))
            && range.integer
            && geodesics.is_none()
            && steps.iter().all(has_integer_length);
        let length = Some(steps[0].length)
            .filter(|&length| geodesics.is_none() && steps.iter().all(|step| step.length == length));
        let longest = terrain.longest_step();

        // The kernels that count in steps need a count times a step to be exact.
        let counted_length = length.filter(|length| {
            is_integer
                && is_level
                && reach == Reach::Faces
                && length * range.greatest * (layout.len as f64) < EXACT_BELOW
        });
        let flat_unit = counted_length.filter(|_| *moves == Moves::Four).map(|length| length * range.least);
        let has_small_bytes = costs.bytes().is_some() && range.greatest <= GREATEST_SMALL_COST.into();
        let square_unit = range.single().map(|cost| cost * spacing[2]).filter(|_| spacing[1] == spacing[2]);

        Self {
            cells: layout.shape.cells(),
            narrowest: layout.shape.rows().min(layout.shape.cols()).min(stacked.shape.layers().unwrap_or(usize::MAX)),
            is_small: fits_bit_rows(layout.shape),
            is_symmetric: is_reversible && (*model == Model::Mean || has_one_cost),
            is_any_angle: *moves == Moves::Any,
            is_smooth: *moves == Moves::Smooth,
            least_pace: slopes.as_ref().map_or(1.0, |slopes| slopes.at_best(1.0)),
            greatest_step_cost: if is_level { longest * range.greatest } else { f64::INFINITY },
            is_level,
            end_weight: match model {
                Model::Mean => is_reversible.then_some(0.0),
                Model::Enter => length.filter(|_| is_reversible),
            },
            integer: is_integer.then_some(IntegerSteps(())),
            uniform: lattice
                .zip(square_unit)
                .filter(|&(_, unit)| pays_on_entry && unit > 0.0)
                .map(|(lattice, unit)| Uniform { lattice, unit }),
            one_cost: flat_unit.filter(|_| range.single().is_some()).map(|unit| OneCost { unit }),
            one_or_two: flat_unit
                .filter(|_| is_one_or_two(range))
                .map(|unit| OneOrTwo { cheap_cell: range.least, unit }),
            small_costs: counted_length.filter(|_| has_small_bytes).map(|unit| SmallCosts { unit }),
            neighbourly: (matches!(pricing, Pricing::Entry | Pricing::Mean)
                && matches!(reach, Reach::Faces | Reach::Neighbours))
            .then_some(Neighbourly(())),
            sweepable: (matches!(pricing, Pricing::Entry | Pricing::Mean | Pricing::ByPlace | Pricing::Sloped)
                && matches!(moves, Moves::Four | Moves::Eight | Moves::King | Moves::Sixteen | Moves::Smooth))
            .then_some(Sweepable { moves: steps.len(), is_smooth: *moves == Moves::Smooth }),
            solid: (matches!(pricing, Pricing::Entry | Pricing::Mean) && stacked.shape.layers().is_some())
                .then_some(Solid(())),
            unchecked: (pays_on_entry && steps.iter().all(|step| matches!(step.needs, Needs::Nothing)))
                .then_some(UncheckedSteps(())),
            open_plane: (pricing == Pricing::Lines && has_one_cost).then_some(OpenPlane { cost: range.least }),
            few_edges: None,
        }
    }

    /// What is left of them with a terrain's edges.
    pub(super) fn with_edges(self, terrain: &Terrain) -> Self {
        let Some(edges) = terrain.edges().filter(|edges| edges.restrictions() > 0 || edges.has_any_links()) else {
            return self;
        };
        let is_quick = self.uniform.is_some() || self.one_or_two.is_some();
        let are_few = edges.shortcut_count() <= FEW_SHORTCUTS && !terrain.surface.is_wrapped();
        Self {
            cells: self.cells,
            narrowest: self.narrowest,
            is_small: self.is_small,
            is_symmetric: self.is_symmetric && edges.are_two_way(),
            is_any_angle: self.is_any_angle,
            is_smooth: self.is_smooth,
            least_pace: self.least_pace,
            greatest_step_cost: self.greatest_step_cost,
            is_level: self.is_level,
            end_weight: self.end_weight.filter(|_| edges.are_two_way()),
            integer: self.integer.filter(|_| edges.are_integers()),
            uniform: None,
            one_cost: None,
            one_or_two: None,
            small_costs: None,
            neighbourly: self.neighbourly.filter(|_| edges.restrictions() == 0),
            sweepable: self.sweepable,
            solid: None,
            unchecked: self.unchecked,
            open_plane: None,
            few_edges: (is_quick && are_few).then_some(FewEdges { restrictions: edges.restrictions() }),
        }
    }

    /// Whether paths are lines, whose costs are no sums of steps.
    pub fn has_lines(&self) -> bool {
        self.is_any_angle || self.is_smooth
    }

    /// What kind of numbers the steps alone add up to.
    pub fn sums(&self) -> Sums {
        Sums::integer_if(self.integer.is_some())
    }
}

fn has_integer_length(step: &Step) -> bool {
    step.length == f64::from(step.length as u32)
}

/// For a range of integers.
fn is_one_or_two(range: Range) -> bool {
    range.single().is_some() || (range.least == 1.0 && range.greatest == 2.0)
}

/// Whether each row of a map fits 7 bits of 32 bytes, and a front of such rows the first-level cache.
pub fn fits_bit_rows(shape: Shape) -> bool {
    shape.layers().is_none() && shape.rows() <= 256 && shape.cols() <= 224
}
