//! The forms of a sweep, and the choice among them.
//!
//! Each form is compiled as a function of its own, so that its loop keeps its registers.

use fearless_simd::{Simd, prelude::*};

use super::lengths::{ByCell, ByRow, Even};
use super::prices::{ByLine, CostModel, Fenced, Fused, Prices, Steps, SweepStep, WindowTerrain};
use super::smooth::ground::even_lengths;
use super::smooth::offer::Eikonal;
use super::sweep::{CONE, Relaxation, SweepDirection, sweep};
use super::visit::SweepContext;
use super::window::{Lines, Patch, Plane, SIDE, VECTORS};
use crate::base::IS_SPECIALIZED;
use crate::base::vectors::Doubles;
use crate::space::globe::Geodesics;
use crate::space::moves::Corners;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Sweepable;

const BOTH: u8 = Corners::Both as u8;
const ONE: u8 = Corners::One as u8;
const NEVER: u8 = Corners::Never as u8;

/// How a search's sweeps come by the costs of steps.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// Step costs are computed within the sweep.
    Fused,
    /// Step costs are computed a line ahead, which suits any steps: on slopes, and with 16 moves.
    ByLine,
    /// The sweep solves the Eikonal equation.
    Eikonal,
}

impl Form {
    pub fn of(terrain: &Terrain, steps: Sweepable) -> Self {
        if steps.is_smooth() {
            Self::Eikonal
        } else if terrain.slopes().is_some() || steps.links_a_sweep() == CONE.len() {
            Self::ByLine
        } else {
            Self::Fused
        }
    }
}

/// One sweep over a window.
pub(super) struct Pass<'a, S> {
    pub simd: S,
    pub context: &'a SweepContext<'a>,
    pub distances: &'a mut Plane,
    pub direction: SweepDirection,
    /// The lines that have changed since the last sweep in this direction.
    pub fresh: u32,
}

impl<'a, S: Simd> Pass<'a, S> {
    /// Whether fences and the globe have fused forms. They are most of the copies, which SSE2 is too rare to repay.
    const FUSES_ALL: bool = IS_SPECIALIZED && !(cfg!(target_arch = "x86_64") && S::f64s::LEN == 2);

    /// Returns the cells that it improved.
    #[inline(always)]
    pub fn run(self, window_terrain: &mut WindowTerrain, corners: Corners) -> Patch {
        let has_fused_form = match (self.context.step_costs.geodesics.is_some(), window_terrain.has_closed_steps) {
            (false, false) => true,
            (true, true) => false,
            // Only the usual model on a raster repays a form for lengths that vary along rows.
            _ => {
                Self::FUSES_ALL
                    && (window_terrain.lengths.is_empty() || self.context.step_costs.cost_model == CostModel::Both)
            }
        };
        match (self.context.form, self.context.cone, corners) {
            (Form::Eikonal, ..) => self.eikonal(window_terrain),
            (Form::Fused, 1, _) if has_fused_form => self.fused::<1, BOTH>(window_terrain),
            (Form::Fused, _, Corners::Both) if has_fused_form => self.fused::<3, BOTH>(window_terrain),
            (Form::Fused, _, Corners::One) if has_fused_form => self.fused::<3, ONE>(window_terrain),
            (Form::Fused, _, Corners::Never) if has_fused_form => self.fused::<3, NEVER>(window_terrain),
            (_, 1, _) => self.by_line::<1>(window_terrain),
            (_, 3, _) => self.by_line::<3>(window_terrain),
            _ => self.by_line::<5>(window_terrain),
        }
    }

    #[inline(always)]
    fn by_line<const LINKS: usize>(self, window_terrain: &mut WindowTerrain) -> Patch {
        let (simd, links, step_costs) = (self.simd, self.links(), self.context.step_costs);
        self.sweep::<LINKS, _>(
            #[inline(always)]
            || ByLine { window_terrain, links, step_costs, prices: [[Doubles::splat(simd, 0.0); VECTORS]; LINKS] },
        )
    }

    #[inline(always)]
    fn eikonal(self, window_terrain: &WindowTerrain) -> Patch {
        let Self { simd, context, direction, .. } = self;
        let ground = &window_terrain.ground;
        let (costs, lattice) = (window_terrain.costs.of(direction.lines), &ground.lattices[direction.lines as usize]);
        let (is_backward, least_fall) = (direction.is_backward, context.least_fall);
        if context.step_costs.geodesics.is_some() {
            self.relax::<3, _>(
                #[inline(always)]
                || {
                    let lengths = ByRow::new(simd, direction.lines, ground.lengths_by_row(direction));
                    Eikonal::<_, true> { costs, lattice, lengths, is_backward, least_fall }
                },
            )
        } else {
            let lengths = Even(even_lengths(context.terrain, direction.lines));
            self.relax::<3, _>(
                #[inline(always)]
                || Eikonal::<_, false> { costs, lattice, lengths, is_backward, least_fall },
            )
        }
    }

    #[inline(always)]
    fn fused<const LINKS: usize, const CORNERS: u8>(self, window_terrain: &WindowTerrain) -> Patch {
        match self.context.step_costs.cost_model {
            CostModel::Target => self.fused_as::<LINKS, { CostModel::Target as u8 }, CORNERS>(window_terrain),
            CostModel::Source => self.fused_as::<LINKS, { CostModel::Source as u8 }, CORNERS>(window_terrain),
            CostModel::Both => self.fused_as::<LINKS, { CostModel::Both as u8 }, CORNERS>(window_terrain),
        }
    }

    #[inline(always)]
    fn fused_as<const LINKS: usize, const MODEL: u8, const CORNERS: u8>(self, window_terrain: &WindowTerrain) -> Patch {
        let costs = window_terrain.costs.of(self.direction.lines);
        let (lengths, links) = (self.lengths(), self.links());
        let open = || Fused::<_, MODEL, CORNERS> { costs, lengths: lengths.on_plane() };
        if Self::FUSES_ALL {
            if MODEL == CostModel::Both as u8 && !window_terrain.lengths.is_empty() {
                return self.sweep::<LINKS, _>(
                    #[inline(always)]
                    || Fused::<_, MODEL, CORNERS> {
                        costs,
                        lengths: ByCell { window_terrain, links, of_line: [&[0.0; SIDE]; 3] },
                    },
                );
            } else if let Some(globe) = self.context.step_costs.geodesics {
                return self.sweep::<LINKS, _>(
                    #[inline(always)]
                    || Fused::<_, MODEL, CORNERS> { costs, lengths: lengths.on_globe::<LINKS>(globe, window_terrain) },
                );
            } else if window_terrain.has_closed_steps {
                let closed = window_terrain.closed.of(self.direction.lines);
                return self.sweep::<LINKS, _>(
                    #[inline(always)]
                    || Fenced { open: open(), closed, links },
                );
            }
        }
        self.sweep::<LINKS, _>(open)
    }

    /// The prices are made within the sweep's own function, where they stay in registers.
    #[inline(always)]
    fn sweep<const LINKS: usize, P: Prices<S>>(self, prices: impl FnOnce() -> P) -> Patch {
        self.relax::<LINKS, _>(
            #[inline(always)]
            || Steps(prices()),
        )
    }

    #[inline(always)]
    fn relax<const LINKS: usize, R: Relaxation<S>>(self, relaxation: impl FnOnce() -> R) -> Patch {
        let Self { simd, distances, direction, fresh, .. } = self;
        simd.vectorize(
            #[inline(always)]
            || sweep::<S, LINKS>(simd, distances, &mut relaxation(), direction, fresh),
        )
    }

    #[inline(always)]
    fn links(&self) -> &'a [SweepStep; CONE.len()] {
        &self.context.links[self.direction.index()]
    }

    #[inline(always)]
    fn lengths(&self) -> LinkLengths<'a, S> {
        let share = if self.context.step_costs.cost_model == CostModel::Both { 0.5 } else { 1.0 };
        LinkLengths { simd: self.simd, links: self.links(), lines: self.direction.lines, share }
    }
}

/// What the lengths of a sweep's first three links are made from.
#[derive(Clone, Copy)]
struct LinkLengths<'a, S> {
    simd: S,
    links: &'a [SweepStep; CONE.len()],
    lines: Lines,
    /// A half if both ends of a step pay for it.
    share: f64,
}

impl<S: Simd> LinkLengths<'_, S> {
    #[inline(always)]
    fn on_plane(self) -> Even<2> {
        Even([self.links[0].length * self.share, self.links[1].length * self.share])
    }

    #[inline(always)]
    fn on_globe<const LINKS: usize>(self, geodesics: &Geodesics, window_terrain: &WindowTerrain) -> ByRow<S, LINKS> {
        let mut of_rows = [[0.0; SIDE]; LINKS];
        for (link, of_rows) in self.links.iter().zip(&mut of_rows) {
            for (slot, length) in of_rows.iter_mut().zip(link.lengths(geodesics, window_terrain)) {
                *slot = length * self.share;
            }
        }
        ByRow::new(self.simd, self.lines, of_rows)
    }
}
