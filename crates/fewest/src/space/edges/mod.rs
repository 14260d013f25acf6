//! What a map says of single steps: fences, arrows, tolls and portals, and the steps round a side that wraps.
//!
//! Kernels see all of it as two things. Some of a cell's usual steps are *closed*, and some cells have *links*: further
//! moves, each with its own cost. A toll is both. `terrain::passage` works them out, and this module keeps them.

pub(crate) mod routes;

use rustc_hash::FxHashMap;

use super::cell_shape::CellShape;
use super::direction::{Arrows, Direction};
use super::layout::{At, Layout};
use super::steps::Step;
use super::terrain::{Movement, SearchDirection};
use crate::base::costs::is_integer;
use crate::base::memory::{self, Allocated};
use crate::base::sorting::sort_by_numbers;
use routes::StepRoutes;

/// The bits of a cell's marks. The lowest three are the fences on its own sides.
const FENCES: u16 = 0b111;
/// 0, or 1 more than the direction of its arrow.
const ARROW_SHIFT: u32 = 3;
const ARROW: u16 = 0b111 << ARROW_SHIFT;
/// The bits that say that a cell has links, by [`SearchDirection`].
const HAS_LINKS: [u16; 2] = [1 << 6, 1 << 7];
/// Some step out of it was once given a cost.
const HAS_TOLLS: u16 = 1 << 8;
/// Edges may bear on the moves out of it.
const IS_WATCHED: u16 = 1 << 9;
/// No move leaves it.
const HAS_NO_EXIT: u16 = 1 << 10;

/// This many steps have a bit of their own among those that are closed. Any more share them.
pub(crate) const STEPS_WITH_BITS: usize = u16::BITS as usize;

/// A move at a cost that no cell bears on: a portal, or a step with a toll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortcut {
    pub from: At,
    pub to: At,
    pub cost: f64,
}

impl Shortcut {
    /// The shortcut's cost for each unit of the way between its ends along the axes, than which no way over open ground
    /// is longer.
    pub fn pace(self, layout: &Layout, spacing: [f64; 3]) -> f64 {
        let [from, to] = [self.from, self.to].map(|at| layout.cell(at).axes());
        let length: f64 = (0..3).map(|axis| from[axis].abs_diff(to[axis]) as f64 * spacing[axis]).sum();
        if length == 0.0 { f64::INFINITY } else { self.cost / length }
    }
}

/// A further move, as one of its ends has it.
#[derive(Clone, Copy)]
pub(crate) struct ExtraMove {
    /// The other end.
    pub at: At,
    /// The cost; infinite while the move may not be taken. Walls at its ends may not show here.
    pub cost: f64,
    /// The number of the step that it stands for; `None` for a portal.
    pub step: Option<usize>,
}

pub(crate) struct Edges {
    /// The marks and the closed steps are in the padded layout. For each way, a cell's closed steps are those that a
    /// search would reach it by.
    marks: Vec<u16>,
    closed: [Vec<u16>; 2],
    links: [FxHashMap<At, Vec<ExtraMove>>; 2],
    portals: Vec<Shortcut>,
    /// The tolls, by their ends. Those that close a step are apart, so that the others can be listed quickly.
    tolls: FxHashMap<[At; 2], f64>,
    closures: FxHashMap<[At; 2], ()>,
    pub routes: StepRoutes,
    pub arrows: Arrows,
    fence_count: usize,
    arrow_count: usize,
    no_exit_count: usize,
    fractions: usize,
    /// No shortcut has a lower [pace](Shortcut::pace).
    pub least_pace: f64,
}

impl Edges {
    pub fn new(layout: &Layout, movement: &Movement, steps: &[Step]) -> Allocated<Self> {
        Ok(Self {
            marks: memory::lazy_zeros(layout.len)?,
            closed: [memory::lazy_zeros(layout.len)?, memory::lazy_zeros(layout.len)?],
            links: Default::default(),
            portals: Vec::new(),
            tolls: FxHashMap::default(),
            closures: FxHashMap::default(),
            routes: StepRoutes::new(movement, steps),
            arrows: Arrows::new(CellShape::of(&movement.moves), steps),
            fence_count: 0,
            arrow_count: 0,
            no_exit_count: 0,
            fractions: 0,
            least_pace: f64::INFINITY,
        })
    }

    pub fn try_clone(&self) -> Allocated<Self> {
        let [outward, inward] = &self.links;
        Ok(Self {
            marks: memory::copy(&self.marks)?,
            closed: [memory::copy(&self.closed[0])?, memory::copy(&self.closed[1])?],
            links: [
                copy_table(outward, |links| memory::copy(links))?,
                copy_table(inward, |links| memory::copy(links))?,
            ],
            portals: memory::copy(&self.portals)?,
            tolls: copy_table(&self.tolls, |&cost| Ok(cost))?,
            closures: copy_table(&self.closures, |_| Ok(()))?,
            routes: self.routes.clone(),
            arrows: self.arrows.clone(),
            ..*self
        })
    }

    /// How many fences, arrows, cells with no exit, and steps with costs of their own there are.
    pub fn restrictions(&self) -> usize {
        self.fence_count + self.arrow_count + self.no_exit_count + self.tolls.len() + self.closures.len()
    }

    pub fn has_fences(&self) -> bool {
        self.fence_count > 0
    }

    /// Whether they treat both ways between two cells alike.
    pub fn are_two_way(&self) -> bool {
        self.restrictions() == self.fence_count && self.portals.is_empty()
    }

    pub fn are_integers(&self) -> bool {
        self.fractions == 0
    }

    pub fn shortcut_count(&self) -> usize {
        self.portals.len() + self.tolls.len()
    }

    pub fn shortcuts(&self) -> impl Iterator<Item = Shortcut> {
        self.portals.iter().copied().chain(self.tolls.iter().map(|(&[from, to], &cost)| Shortcut { from, to, cost }))
    }

    pub fn portals(&self) -> &[Shortcut] {
        &self.portals
    }

    /// The steps with costs of their own, closed ones too, in the order of their ends.
    pub fn own_costs(&self) -> Allocated<Vec<Shortcut>> {
        let closed = self.closures.keys().map(|ends| (ends, &f64::INFINITY));
        let mut all =
            memory::collect(self.tolls.iter().chain(closed).map(|(&[from, to], &cost)| Shortcut { from, to, cost }))?;
        sort_by_numbers(&mut all, |step| [step.from.into(), step.to.into()])?;
        Ok(all)
    }

    #[inline(always)]
    pub fn is_watched(&self, at: At) -> bool {
        self.marks[at as usize] & IS_WATCHED != 0
    }

    pub fn watch(&mut self, at: At) {
        self.marks[at as usize] |= IS_WATCHED;
    }

    /// The fences on a cell's own sides, as bits by their numbers.
    #[inline(always)]
    pub fn fences(&self, at: At) -> u8 {
        (self.marks[at as usize] & FENCES) as u8
    }

    pub fn set_fence(&mut self, owner: At, side: usize, stands: bool) {
        let marks = &mut self.marks[owner as usize];
        self.fence_count = self.fence_count + usize::from(stands) - usize::from(*marks >> side & 1);
        *marks = *marks & !(1 << side) | u16::from(stands) << side;
    }

    #[inline]
    pub fn arrow(&self, at: At) -> Option<Direction> {
        usize::from((self.marks[at as usize] & ARROW) >> ARROW_SHIFT).checked_sub(1).map(|index| Direction::ALL[index])
    }

    pub fn set_arrow(&mut self, at: At, direction: Direction) {
        self.arrow_count += usize::from(self.arrow(at).is_none());
        let marks = &mut self.marks[at as usize];
        *marks = *marks & !ARROW | (direction as u16 + 1) << ARROW_SHIFT | IS_WATCHED;
    }

    #[inline(always)]
    pub fn has_no_exit(&self, at: At) -> bool {
        self.marks[at as usize] & HAS_NO_EXIT != 0
    }

    pub fn set_no_exit(&mut self, at: At, has_no_exit: bool) {
        self.no_exit_count = self.no_exit_count + usize::from(has_no_exit) - usize::from(self.has_no_exit(at));
        let marks = &mut self.marks[at as usize];
        *marks = if has_no_exit { *marks | HAS_NO_EXIT | IS_WATCHED } else { *marks & !HAS_NO_EXIT };
    }

    /// What the step between two cells was given as its cost.
    #[inline]
    pub fn own_cost(&self, from: At, to: At) -> Option<f64> {
        if self.marks[from as usize] & HAS_TOLLS == 0 {
            return None;
        }
        self.tolls.get(&[from, to]).copied().or(self.closures.get(&[from, to]).map(|()| f64::INFINITY))
    }

    pub fn set_own_cost(&mut self, from: At, to: At, cost: Option<f64>) -> Allocated<()> {
        let ends = [from, to];
        memory::reserve_entry(&mut self.tolls)?;
        memory::reserve_entry(&mut self.closures)?;
        self.marks[from as usize] |= HAS_TOLLS | IS_WATCHED;
        self.closures.remove(&ends);
        self.fractions -= usize::from(self.tolls.remove(&ends).is_some_and(|cost| !is_integer(cost)));
        match cost {
            None => {}
            Some(f64::INFINITY) => _ = self.closures.insert(ends, ()),
            Some(cost) => {
                self.tolls.insert(ends, cost);
                self.fractions += usize::from(!is_integer(cost));
            }
        }
        Ok(())
    }

    pub fn add_portal(&mut self, portal: Shortcut) -> Allocated<()> {
        memory::push(&mut self.portals, portal)?;
        self.fractions += usize::from(!is_integer(portal.cost));
        self.add_link(portal.from, ExtraMove { at: portal.to, cost: portal.cost, step: None })
    }

    /// Gives the portal between two cells a cost, in place of any that were there; `None` removes them.
    pub fn set_portal(&mut self, from: At, to: At, cost: Option<f64>) -> Allocated<()> {
        let is_between = |portal: &Shortcut| (portal.from, portal.to) == (from, to);
        let replaced = self.portals.iter().filter(|portal| is_between(portal)).count();
        // Adding can fail, so it comes first. The replaced ones then come before the new one in every list.
        if let Some(cost) = cost {
            self.add_portal(Shortcut { from, to, cost })?;
        }
        for _ in 0..replaced {
            let place = self.portals.iter().position(is_between).expect("it was counted");
            self.fractions -= usize::from(!is_integer(self.portals.remove(place).cost));
            self.remove_link(from, to, None);
        }
        Ok(())
    }

    /// For every cell, the closed steps by which a search that goes one way would reach it.
    pub fn closed_toward(&self, way: SearchDirection) -> &[u16] {
        &self.closed[way as usize]
    }

    /// With few steps, whether one out of a cell is closed. With many, whether it may be.
    #[inline(always)]
    pub fn may_close(&self, from: At, step: &Step) -> bool {
        self.closed[SearchDirection::Inward as usize][from as usize] >> (step.number % STEPS_WITH_BITS) & 1 == 1
    }

    pub fn set_closed(&mut self, from: At, to: At, step: &Step, is_closed: bool) {
        let bit = step.number % STEPS_WITH_BITS;
        for (closed, at) in self.closed.iter_mut().zip([to, from]) {
            // Pages that stay blank take no memory.
            if (closed[at as usize] >> bit & 1 == 1) != is_closed {
                closed[at as usize] ^= 1 << bit;
            }
        }
    }

    pub fn has_any_links(&self) -> bool {
        !self.links[0].is_empty()
    }

    #[inline(always)]
    pub fn has_links(&self, at: At, way: SearchDirection) -> bool {
        self.marks[at as usize] & HAS_LINKS[way as usize] != 0
    }

    /// Whether any of some cells in a row has links.
    #[inline(always)]
    pub fn any_has_links(&self, first: At, len: usize, way: SearchDirection) -> bool {
        self.marks[first as usize..][..len].iter().fold(0, |all, &marks| all | marks) & HAS_LINKS[way as usize] != 0
    }

    #[inline(always)]
    pub fn links(&self, at: At, way: SearchDirection) -> &[ExtraMove] {
        let is_shut = || way == SearchDirection::Outward && self.has_no_exit(at);
        if self.has_links(at, way) && !is_shut() { &self.links[way as usize][&at] } else { &[] }
    }

    /// The cells that links leave, in no order.
    pub fn linked_cells(&self) -> impl Iterator<Item = At> {
        self.links[SearchDirection::Outward as usize].keys().copied()
    }

    pub fn add_link(&mut self, from: At, link: ExtraMove) -> Allocated<()> {
        let ends = [(from, link), (link.at, ExtraMove { at: from, ..link })];
        for (table, (at, _)) in self.links.iter_mut().zip(ends) {
            memory::reserve_entry(table)?;
            let links = table.entry(at).or_default();
            // Most cells have one.
            if links.is_empty() {
                *links = memory::with_capacity(1)?;
            }
            memory::reserve(links, 1)?;
        }
        for (way, (at, link)) in ends.into_iter().enumerate() {
            self.links[way].entry(at).or_default().push(link);
            self.marks[at as usize] |= HAS_LINKS[way];
        }
        self.watch(from);
        Ok(())
    }

    /// Gives the link that stands for a step its cost, if there is one.
    pub fn price_link(&mut self, from: At, to: At, step: &Step, cost: f64) {
        for (table, [at, other]) in self.links.iter_mut().zip([[from, to], [to, from]]) {
            let mut links = table.get_mut(&at).into_iter().flatten();
            if let Some(link) = links.find(|link| link.at == other && link.step == Some(step.number)) {
                link.cost = cost;
            }
        }
    }

    /// Removes the first link between two cells that stands for a step, or with `None`, for a portal.
    pub fn remove_link(&mut self, from: At, to: At, step: Option<usize>) {
        for (way, [at, other]) in [[from, to], [to, from]].into_iter().enumerate() {
            let Some(links) = self.links[way].get_mut(&at) else { continue };
            if let Some(place) = links.iter().position(|link| link.at == other && link.step == step) {
                links.remove(place);
            }
            if links.is_empty() {
                self.links[way].remove(&at);
                self.marks[at as usize] &= !HAS_LINKS[way];
            }
        }
    }
}

fn copy_table<K: Copy + Eq + std::hash::Hash, V>(
    table: &FxHashMap<K, V>,
    copy: impl Fn(&V) -> Allocated<V>,
) -> Allocated<FxHashMap<K, V>> {
    let mut all = FxHashMap::default();
    all.try_reserve(table.len()).map_err(|_| memory::NoMemory::of::<(K, V)>(table.len()))?;
    for (&key, value) in table {
        all.insert(key, copy(value)?);
    }
    Ok(all)
}
