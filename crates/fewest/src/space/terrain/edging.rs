//! Giving a terrain its edges, changing them, and listing them.

use super::{SearchDirection, Terrain};
use crate::base::cell::Cell;
use crate::base::costs::MAX_COST;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Block;
use crate::base::sorting::{joined, sort_by_numbers};
use crate::space::direction::Direction;
use crate::space::edges::{Edges, ExtraMove, Shortcut};
use crate::space::layout::At;
use crate::space::steps::reach;
use crate::space::wrap::Surface;

/// The edges that a map is built with.
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeLists {
    pub fences: Vec<[Cell; 2]>,
    pub costs: Vec<([Cell; 2], f64)>,
    pub portals: Vec<([Cell; 2], f64)>,
    pub arrows: Vec<(Cell, Direction)>,
}

/// A change to the edge between two cells.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EdgeEdit {
    /// `None` restores what it would be without.
    Cost([Cell; 2], Option<f64>),
    Fence([Cell; 2], bool),
    /// `None` removes the portal.
    Portal([Cell; 2], Option<f64>),
}

impl EdgeEdit {
    pub fn ends(self) -> [Cell; 2] {
        let (Self::Cost(ends, _) | Self::Fence(ends, _) | Self::Portal(ends, _)) = self;
        ends
    }
}

pub(crate) fn check_fence(surface: Surface, [a, b]: [Cell; 2]) -> Result<()> {
    surface.shape.locate(a)?;
    surface.shape.locate(b)?;
    require!(
        surface.sides_between(a, b).next().is_some(),
        "a fence stands between two cells that share a side, and {a} and {b} do not"
    );
    Ok(())
}

fn portal_cost(cost: f64) -> Result<f64> {
    require!((0.0..=MAX_COST).contains(&cost), "the cost of a portal must be from 0 to 1e290, not {cost}");
    Ok(cost.abs())
}

impl Terrain {
    /// The fences have been checked.
    pub fn lay_edges(&mut self, lists: &EdgeLists) -> Result<()> {
        let EdgeLists { fences, costs, portals, arrows } = lists;
        let has_any = fences.len() + costs.len() + portals.len() + arrows.len() > 0;
        if !self.surface.is_wrapped() && !has_any {
            return Ok(());
        }
        if !self.properties.is_smooth || has_any {
            self.check_takes_edges()?;
        }
        self.join_sides()?;
        self.set_fences(fences, true)?;
        for &(cell, direction) in arrows {
            let at = self.layout.locate(cell)?;
            self.edges_mut()?.set_arrow(at, direction);
            (0..self.steps.len()).for_each(|number| self.review(cell, number));
        }
        for &(ends, cost) in costs {
            self.edit_edge(self.checked(EdgeEdit::Cost(ends, Some(cost)))?)?;
        }
        for &([from, to], cost) in portals {
            let portal =
                Shortcut { from: self.layout.locate(from)?, to: self.layout.locate(to)?, cost: portal_cost(cost)? };
            if from != to {
                self.edges_mut()?.add_portal(portal)?;
                self.note_pace(portal)?;
            }
        }
        self.classify();
        Ok(())
    }

    fn check_takes_edges(&self) -> Result<()> {
        require!(
            !self.properties.is_any_angle,
            "moves any takes no fences, edges, portals, arrows or wrapping, since it has no steps; moves 16 does"
        );
        require!(
            !self.properties.is_smooth,
            "moves smooth takes no fences, edges, portals or arrows, since it has no steps; moves 16 does"
        );
        Ok(())
    }

    /// The edit as [`edit_edge`](Self::edit_edge) takes it.
    pub fn checked(&self, edit: EdgeEdit) -> Result<EdgeEdit> {
        self.check_takes_edges()?;
        let [from, to] = edit.ends();
        self.layout.locate(from)?;
        self.layout.locate(to)?;
        let cost = match edit {
            EdgeEdit::Fence(ends, _) => return check_fence(self.surface, ends).map(|()| edit),
            EdgeEdit::Portal(ends, cost) => return Ok(EdgeEdit::Portal(ends, cost.map(portal_cost).transpose()?)),
            EdgeEdit::Cost(_, cost) => cost,
        };
        require!(
            self.steps.iter().any(|step| self.end_of(from, step) == Some(to)),
            "no step of moves {} leads from {from} to {to}; a portal may join any two cells",
            self.movement.moves
        );
        let cost = cost.map(|cost| if cost.is_nan() { f64::INFINITY } else { cost });
        if let Some(cost) = cost.filter(|&cost| cost != f64::INFINITY) {
            require!(
                (0.0..=MAX_COST).contains(&cost),
                "the step from {from} to {to} must cost from 0 to 1e290, not {cost}"
            );
        }
        Ok(EdgeEdit::Cost([from, to], cost.map(f64::abs)))
    }

    /// Whether an edit would change anything.
    pub fn is_changed_by(&self, edit: EdgeEdit) -> bool {
        let edges = self.edges.as_ref();
        match edit {
            EdgeEdit::Cost([from, to], cost) => {
                edges.and_then(|edges| edges.own_cost(self.layout.at(from), self.layout.at(to))) != cost
            }
            EdgeEdit::Portal([from, to], cost) => {
                let links = self.all_links(self.layout.at(from), SearchDirection::Outward).iter();
                let portals = links.filter(|link| link.step.is_none() && link.at == self.layout.at(to));
                from != to && !portals.map(|link| link.cost).eq(cost)
            }
            EdgeEdit::Fence([a, b], stands) => self.surface.sides_between(a, b).any(|(owner, side)| {
                edges.is_some_and(|edges| edges.fences(self.layout.at(owner)) >> side & 1 == 1) != stands
            }),
        }
    }

    /// Changes an edge. On an error, no step has changed.
    pub fn edit_edge(&mut self, edit: EdgeEdit) -> Allocated<()> {
        match edit {
            EdgeEdit::Cost(ends, cost) => self.set_own_cost(ends, cost)?,
            EdgeEdit::Fence(ends, stands) => self.set_fences(&[ends], stands)?,
            EdgeEdit::Portal(ends, cost) => {
                let [from, to] = ends.map(|cell| self.layout.at(cell));
                cost.into_iter().try_for_each(|cost| self.note_pace(Shortcut { from, to, cost }))?;
                self.edges_mut()?.set_portal(from, to, cost)?;
            }
        }
        self.has_new_edges = true;
        Ok(())
    }

    /// Closes every move out of a cell, or opens them again. No edge may be edited while any cell is closed so.
    pub fn set_no_exit(&mut self, at: At, has_no_exit: bool) -> Allocated<()> {
        self.edges_mut()?.set_no_exit(at, has_no_exit);
        (0..self.steps.len()).for_each(|number| self.review(self.layout.cell(at), number));
        self.has_new_edges = true;
        Ok(())
    }

    /// A fence then needs no more memory.
    pub fn make_room_for_edges(&mut self) -> Allocated<()> {
        self.edges_mut().map(drop)
    }

    fn edges_mut(&mut self) -> Allocated<&mut Edges> {
        if self.edges.is_none() {
            self.edges = Some(Box::new(Edges::new(&self.layout, &self.movement, &self.steps)?));
        }
        Ok(self.edges.as_mut().expect("it was just made"))
    }

    fn note_pace(&mut self, shortcut: Shortcut) -> Allocated<()> {
        let pace = shortcut.pace(&self.stacked, self.least_spacing());
        let edges = self.edges_mut()?;
        edges.least_pace = edges.least_pace.min(pace);
        Ok(())
    }

    /// Makes sure of a link for a step. It is closed until the step is reviewed.
    fn link_step(&mut self, from: Cell, to: Cell, number: usize) -> Allocated<()> {
        let [from, at] = [from, to].map(|cell| self.layout.at(cell));
        if self.all_links(from, SearchDirection::Outward).iter().all(|link| link.step != Some(number)) {
            self.edges_mut()?.add_link(from, ExtraMove { at, cost: f64::INFINITY, step: Some(number) })?;
        }
        Ok(())
    }

    /// Gives each step round a side that wraps its link.
    fn join_sides(&mut self) -> Allocated<()> {
        let Surface { shape, wraps, .. } = self.surface;
        let depth = self.steps.iter().map(|step| reach(step.delta)).max().unwrap_or(1) as i64;
        let whole = Block { low: [0; 3], high: shape.sides().map(|side| side as i64) };
        for axis in (0..3).filter(|&axis| wraps[axis]) {
            let [mut first, mut last] = [whole; 2];
            first.high[axis] = depth;
            last.low[axis] = whole.high[axis] - depth;
            for from in shape.cells_in(first).chain(shape.cells_in(last)) {
                for number in 0..self.steps.len() {
                    let step = &self.steps[number];
                    if let Some(to) = self.end_of(from, step).filter(|_| self.wraps(from, step)) {
                        self.link_step(from, to, number)?;
                        self.review(from, number);
                    }
                }
            }
        }
        Ok(())
    }

    fn set_fences(&mut self, fences: &[[Cell; 2]], stand: bool) -> Allocated<()> {
        let Self { surface, layout, .. } = *self;
        let sides = || fences.iter().flat_map(|&[a, b]| surface.sides_between(a, b));
        let edges = self.edges_mut()?;
        sides().for_each(|(owner, side)| edges.set_fence(layout.at(owner), side, stand));
        let across = [0, 1, 2].map(|side| edges.routes.across(side));
        for (owner, side) in sides() {
            for &(number, back) in &across[side] {
                if let Some(from) = surface.beyond(owner, back) {
                    self.review(from, number);
                }
            }
        }
        Ok(())
    }

    fn set_own_cost(&mut self, [from, to]: [Cell; 2], cost: Option<f64>) -> Allocated<()> {
        let [from_at, to_at] = [from, to].map(|cell| self.layout.at(cell));
        let toll = cost.filter(|cost| cost.is_finite());
        let joining = self.steps.iter().filter(|step| self.end_of(from, step) == Some(to));
        let numbers: Vec<usize> = joining.map(|step| step.number).collect();
        if let Some(cost) = toll {
            numbers.iter().try_for_each(|&number| self.link_step(from, to, number))?;
            self.note_pace(Shortcut { from: from_at, to: to_at, cost })?;
        }
        self.edges_mut()?.set_own_cost(from_at, to_at, cost)?;
        for number in numbers {
            let needs_no_link = toll.is_none() && !self.wraps(from, &self.steps[number]);
            if let Some(edges) = self.edges.as_mut().filter(|_| needs_no_link) {
                edges.remove_link(from_at, to_at, Some(number));
            }
            self.review(from, number);
        }
        Ok(())
    }

    /// Each once, in row-major order.
    pub fn fences(&self) -> impl Iterator<Item = [Cell; 2]> {
        let Self { surface, layout, .. } = *self;
        let edges = self.edges.as_ref().filter(|edges| edges.has_fences());
        let owners = edges.into_iter().flat_map(move |edges| layout.cells().filter(|&at| edges.fences(at) != 0));
        owners.map(move |at| layout.cell(at)).flat_map(move |cell| {
            let is_shifted = surface.cell_shape.shifts(cell.axes());
            let own = surface.cell_shape.neighbours(is_shifted).filter(move |&delta| {
                surface.cell_shape.side(delta, is_shifted).owner == [0; 3] && self.is_fenced(cell, delta)
            });
            own.filter_map(move |delta| Some([cell, surface.beyond(cell, delta)?]))
        })
    }

    /// The one-way cells, in row-major order.
    pub fn arrows(&self) -> impl Iterator<Item = (Cell, Direction)> {
        let layout = self.layout;
        self.edges.iter().flat_map(move |edges| {
            layout.cells().filter_map(move |at| edges.arrow(at).map(|arrow| (layout.cell(at), arrow)))
        })
    }

    /// The edges as they are now, in an order that does not depend on how they came to be.
    pub fn edge_lists(&self) -> Allocated<EdgeLists> {
        let Some(edges) = &self.edges else { return Ok(EdgeLists::default()) };
        let by_cells =
            |shortcut: &Shortcut| ([shortcut.from, shortcut.to].map(|at| self.layout.cell(at)), shortcut.cost);
        let mut portals = memory::copy(edges.portals())?;
        sort_by_numbers(&mut portals, |portal| [joined(portal.from, portal.to), portal.cost.to_bits()])?;
        let portals = memory::collect(portals.iter().map(by_cells))?;
        Ok(EdgeLists {
            fences: memory::collect(self.fences())?,
            costs: memory::collect(edges.own_costs()?.iter().map(by_cells))?,
            portals,
            arrows: memory::collect(self.arrows())?,
        })
    }
}
