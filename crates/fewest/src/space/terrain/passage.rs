//! The one definition of what edges do to a step, and the closed steps and the links that follow from it.

use super::{Hop, SearchDirection, Terrain};
use crate::base::cell::Cell;
use crate::space::edges::routes::Lane;
use crate::space::edges::{Edges, ExtraMove, STEPS_WITH_BITS};
use crate::space::layout::{At, shifted};
use crate::space::moves::Corners;
use crate::space::slopes::UNPAID;
use crate::space::steps::{Delta, Needs, Step, crossed_by};
use crate::space::wrap::plus;

/// What becomes of a step to another cell of the map, whatever the cells at its ends are.
#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Closed,
    /// The step costs what its cells do.
    Open,
    Toll(f64),
}

impl Terrain {
    /// The other cell that a step leads to, perhaps round a side that wraps.
    #[inline]
    pub fn end_of(&self, from: Cell, step: &Step) -> Option<Cell> {
        match step.needs {
            Needs::Line { stagger, is_shifted } if stagger.shifts(from.axes()) != is_shifted => None,
            _ => self.surface.beyond(from, step.delta).filter(|&to| to != from),
        }
    }

    /// A toll stands in for fences, arrows and slopes, but not for walls.
    fn passage(&self, edges: &Edges, [from, to]: [Cell; 2], step: &Step, is_free: impl Fn(At) -> bool) -> Passage {
        let at = self.layout.at(from);
        let own_cost = edges.own_cost(at, self.layout.at(to));
        let is_shifted = self.surface.cell_shape.shifts(from.axes());
        let near = |delta| self.surface.beyond(from, delta).map(|cell| self.layout.at(cell));
        let has_no_walls = |lane: &Lane| lane.cells.iter().all(|&cell| near(cell).is_some_and(&is_free));
        let has_no_fences = |lane: &Lane| {
            own_cost.is_some()
                || lane
                    .sides
                    .iter()
                    .all(|side| near(side.owner).is_none_or(|at| edges.fences(at) >> side.number & 1 == 0))
        };
        let route = edges.routes.of(step, is_shifted);
        let mut lanes = route.lanes.iter();
        let gets_through = match route.corners {
            Corners::Never => lanes.all(|lane| has_no_fences(lane) && has_no_walls(lane)),
            Corners::One => lanes.any(|lane| has_no_fences(lane) && has_no_walls(lane)),
            Corners::Both => lanes.any(has_no_fences),
        };
        match own_cost {
            _ if !gets_through || edges.has_no_exit(at) => Passage::Closed,
            Some(cost) => Passage::Toll(cost),
            None if edges.arrow(at).is_none_or(|arrow| edges.arrows.allow(arrow, step, is_shifted)) => Passage::Open,
            None => Passage::Closed,
        }
    }

    fn price_passage(&self, passage: Passage, [from, to]: [Cell; 2], step: &Step, cost: impl Fn(At) -> f64) -> f64 {
        let passed =
            || crossed_by(step.delta).map(|delta| self.layout.at(self.surface.beyond(from, delta).unwrap_or(to)));
        match passage {
            Passage::Closed => f64::INFINITY,
            Passage::Toll(cost) => cost,
            Passage::Open => self.price_between([from, to].map(|cell| self.layout.at(cell)), passed, step, cost),
        }
    }

    /// Follows a step out of a watched cell, for an agent that has its own idea of which cells are in the way, and of
    /// what each costs.
    pub fn follow(&self, from: At, step: &Step, is_free: impl Fn(At) -> bool, cost: impl Fn(At) -> f64) -> Option<Hop> {
        let from = self.layout.cell(from);
        let ends = [from, self.end_of(from, step)?];
        let cost = self.price_passage(self.passage(self.edges.as_ref()?, ends, step, is_free), ends, step, cost);
        cost.is_finite().then(|| Hop { at: self.layout.at(ends[1]), cost })
    }

    /// A jump of a step so many times over, which costs 1. It clears fences as it does walls, and obeys all else.
    pub fn leap(&self, from: At, step: &Step, times: f64) -> Option<Hop> {
        let cell = self.layout.cell(from);
        let distance = |axis: usize| {
            let side = self.shape().sides()[axis] as f64;
            (if self.surface.wraps[axis] { times % side } else { times.min(side) }) as i64 * i64::from(step.delta[axis])
        };
        let to = self
            .surface
            .cell(std::array::from_fn(|axis| cell.axes()[axis] + distance(axis)))
            .filter(|&to| to != cell && !self.has_no_exit(from))?;
        let at = self.layout.at(to);
        let edges = self.edges.as_ref();
        let follows_arrow =
            || edges.is_none_or(|edges| edges.arrow(from).is_none_or(|arrow| edges.arrows.allow(arrow, step, false)));
        let is_too_steep = || {
            let length = self.length(from, step) * times;
            self.slopes.iter().any(|slopes| slopes.factor(slopes.rise(from, at), length, || [UNPAID; 4]).is_infinite())
        };
        match edges.and_then(|edges| edges.own_cost(from, at)) {
            Some(cost) => cost.is_finite().then_some(Hop { at, cost }),
            None => (follows_arrow() && !is_too_steep()).then_some(Hop { at, cost: 1.0 }),
        }
    }

    /// Whether edges close one of the usual steps out of a cell. A link may stand in for it.
    #[inline(always)]
    pub fn is_closed(&self, from: At, step: &Step) -> bool {
        self.edges.as_ref().is_some_and(|edges| {
            edges.may_close(from, step)
                && (self.steps.len() <= STEPS_WITH_BITS || self.is_surely_closed(edges, from, step))
        })
    }

    #[cold]
    fn is_surely_closed(&self, edges: &Edges, from: At, step: &Step) -> bool {
        let from = self.layout.cell(from);
        self.end_of(from, step)
            .is_none_or(|to| self.passage(edges, [from, to], step, |at| self.is_free(at)) != Passage::Open)
    }

    /// Whether a step between two cells goes round a side of the map.
    pub fn wraps(&self, from: Cell, step: &Step) -> bool {
        let lands = plus(from.axes(), step.delta);
        self.surface.cell(lands).is_some_and(|cell| cell.axes() != lands)
    }

    /// Brings up to date whether a step is closed, and what its link costs.
    pub(super) fn review(&mut self, from: Cell, number: usize) {
        let step = &self.steps[number];
        let (Some(edges), Some(to)) = (&self.edges, self.end_of(from, step)) else { return };
        let [from_at, to_at] = [from, to].map(|cell| self.layout.at(cell));
        let passage = self.passage(edges, [from, to], step, |at| self.is_free(at));
        let is_closed = passage != Passage::Open;
        let has_bit = !self.wraps(from, step) && (is_closed || self.steps.len() <= STEPS_WITH_BITS);
        let price = edges
            .has_links(from_at, SearchDirection::Outward)
            .then(|| self.price_passage(passage, [from, to], step, |at| self.cost(at)));

        let Some(edges) = &mut self.edges else { return };
        edges.watch(from_at);
        if has_bit {
            edges.set_closed(from_at, to_at, step, is_closed);
        }
        if let Some(price) = price {
            edges.price_link(from_at, to_at, step, price);
        }
    }

    /// Brings up to date all the steps that a cell bears on.
    pub(super) fn review_around(&mut self, at: At) {
        let surface = self.surface;
        let cell = self.layout.cell(at);
        for from in surface.around(cell) {
            if self.is_watched(self.layout.at(from)) {
                (0..self.steps.len()).for_each(|number| self.review(from, number));
            }
        }
        for number in 0..self.steps.len() {
            let from = surface.beyond(cell, self.steps[number].delta.map(|axis| -axis));
            if let Some(from) = from.filter(|&from| self.is_watched(self.layout.at(from))) {
                self.review(from, number);
            }
        }
    }

    /// Whether edges may bear on the moves out of a cell.
    #[inline(always)]
    pub fn is_watched(&self, at: At) -> bool {
        self.edges.as_ref().is_some_and(|edges| edges.is_watched(at))
    }

    #[inline(always)]
    pub fn has_no_exit(&self, at: At) -> bool {
        self.edges.as_ref().is_some_and(|edges| edges.has_no_exit(at))
    }

    /// The extra moves of a cell, whether or not they can be taken.
    #[inline(always)]
    pub fn all_links(&self, at: At, way: SearchDirection) -> &[ExtraMove] {
        self.edges.as_ref().map_or(&[], |edges| edges.links(at, way))
    }

    /// Follows every link of a free cell that can be taken.
    #[inline]
    pub fn links(&self, at: At, way: SearchDirection) -> impl Iterator<Item = Hop> {
        let can_be_left = move |at: At| way == SearchDirection::Outward || !self.has_no_exit(at);
        let is_open = move |link: &&ExtraMove| link.cost.is_finite() && self.is_free(link.at) && can_be_left(link.at);
        let open = self.all_links(at, way).iter().filter(is_open);
        open.map(|link| Hop { at: link.at, cost: link.cost })
    }

    /// The usual step from one cell of the map to another, whether or not it can be taken.
    #[inline]
    pub fn step_between(&self, from: At, to: At) -> Option<&Step> {
        self.steps.iter().find(|step| shifted(from, step.offset) == to)
    }

    /// Whether a fence stands on the side that a step to a neighbour crosses.
    pub fn is_fenced(&self, from: Cell, delta: Delta) -> bool {
        let Some(edges) = self.edges.as_ref().filter(|edges| edges.has_fences()) else { return false };
        self.surface.side(from, delta).is_some_and(|(owner, side)| edges.fences(self.layout.at(owner)) >> side & 1 == 1)
    }
}
