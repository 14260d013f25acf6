//! The way down a smooth field, which from each cell leads between two of its neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::base::memory::{self, Allocated};
use crate::kernels::solved::NONE;
use crate::kernels::{Ends, Seed};
use crate::space::layout::{At, shifted};
use crate::space::moves::Corners;
use crate::space::steps::Step;
use crate::space::terrain::Terrain;

/// The steps are four straight ones, and then the diagonal that follows each.
const STRAIGHT_STEPS: usize = 4;

pub(crate) struct Slope<'a, D> {
    pub terrain: &'a Terrain,
    pub ends: Ends<'a>,
    /// Gives the distance of a free cell.
    pub distance: D,
}

/// A step downhill towards two cells, which both lie lower than the one that it leaves.
#[derive(Clone, Copy)]
struct Descent {
    near: At,
    /// Equal to `near` if the way is a step.
    far: At,
    /// How far it leans to `far`, from 0 to 1.
    lean: f64,
    /// The offset from `near` to `far`, in rows and columns.
    aside: [f64; 2],
}

impl Descent {
    fn step(to: At) -> Self {
        Self { near: to, far: to, lean: 0.0, aside: [0.0; 2] }
    }
}

/// A label, and how sure it is. Where the cells of two sources meet, that places the border within a cell.
#[derive(Clone, Copy)]
struct Claim {
    label: i32,
    strength: f32,
}

impl<D: Fn(At) -> f64> Slope<'_, D> {
    fn is_source(&self, at: At) -> bool {
        self.ends.start_cost(at).is_some_and(|cost| cost <= (self.distance)(at))
    }

    /// For each step, the free cell that a line can go on to. It may graze the corner of a wall.
    pub fn neighbours(&self, at: At) -> [Option<At>; 2 * STRAIGHT_STEPS] {
        let (terrain, layout) = (self.terrain, self.terrain.layout());
        let mut around = std::array::from_fn(|number| {
            let step = &terrain.steps()[number];
            let to = match terrain.surface().is_wrapped() {
                true => layout.at(terrain.surface().beyond(layout.cell(at), step.delta)?),
                false => shifted(at, step.offset),
            };
            terrain.is_free(to).then_some(to)
        });
        for straight in (0..STRAIGHT_STEPS).filter(|_| terrain.movement().corners != Corners::Both) {
            if around[straight].or(around[(straight + 1) % STRAIGHT_STEPS]).is_none() {
                around[STRAIGHT_STEPS + straight] = None;
            }
        }
        around
    }

    /// The next cell of a flow. It cuts the corner of a wall only where the corner rule allows that, or where no other
    /// neighbour is lower.
    pub fn next_cell(&self, at: At) -> Option<At> {
        let all = self.neighbours(at);
        let mut allowed = all;
        for straight in (0..STRAIGHT_STEPS).filter(|_| self.terrain.movement().corners == Corners::Never) {
            if all[straight].and(all[(straight + 1) % STRAIGHT_STEPS]).is_none() {
                allowed[STRAIGHT_STEPS + straight] = None;
            }
        }
        let Descent { near, far, lean, .. } =
            self.descent_among(at, allowed).or_else(|| self.descent_among(at, all))?;
        Some(if lean > 0.5 { far } else { near })
    }

    /// `None` if no neighbour is lower.
    fn descent(&self, at: At) -> Option<Descent> {
        self.descent_among(at, self.neighbours(at))
    }

    fn descent_among(&self, at: At, neighbours: [Option<At>; 2 * STRAIGHT_STEPS]) -> Option<Descent> {
        let terrain = self.terrain;
        let here = (self.distance)(at);
        let steps = terrain.steps();
        let lower = neighbours.map(|to| to.map(|to| (to, (self.distance)(to))).filter(|&(_, there)| there < here));
        let mut best = None;
        let mut least = f64::INFINITY;
        let mut offer = |cost: f64, descent: Descent| {
            if cost < least {
                least = cost;
                best = Some(descent);
            }
        };
        for (step, (to, there)) in steps.iter().zip(lower).filter_map(|(step, lower)| Some((step, lower?))) {
            offer(there + terrain.length(at, step) * terrain.cost(at).midpoint(terrain.cost(to)), Descent::step(to));
        }
        for straight in 0..STRAIGHT_STEPS {
            let previous = (straight + STRAIGHT_STEPS - 1) % STRAIGHT_STEPS;
            for diagonal in [STRAIGHT_STEPS + straight, STRAIGHT_STEPS + previous] {
                if let (Some((near, higher)), Some((far, lowest))) = (lower[straight], lower[diagonal])
                    && lowest < higher
                    && let Some((cost, descent)) =
                        self.between([at, near, far], &steps[straight], &steps[diagonal], higher - lowest)
                {
                    offer(higher + cost, descent);
                }
            }
        }
        best
    }

    /// The best way between two steps, of which the diagonal ends lower by `drop`, and what it adds to the distance at
    /// the end of the straight one. `None` if it would lean past the diagonal.
    #[inline]
    fn between(&self, [at, near, far]: [At; 3], straight: &Step, diagonal: &Step, drop: f64) -> Option<(f64, Descent)> {
        let terrain = self.terrain;
        let ahead = terrain.length(at, straight);
        let across = (terrain.length(at, diagonal).powi(2) - ahead * ahead).sqrt();
        let ground = (terrain.cost(at) + terrain.cost(near)) / 2.0;
        let fall = drop / across;
        let root = (ground * ground - fall * fall).sqrt();
        let lean = fall * ahead / (across * root);
        (lean < 1.0).then(|| {
            let cost = ahead * (root + (terrain.cost(far) - terrain.cost(near)) / 2.0 * lean * ground / root);
            let aside = [1, 2].map(|axis| f64::from(diagonal.delta[axis] - straight.delta[axis]));
            (cost, Descent { near, far, lean, aside })
        })
    }

    /// Steps from a cell back to a source that keep within a cell of the true way. `None` if the search ended before
    /// all of that was settled.
    pub fn trail(&self, mut at: At) -> Allocated<Option<Vec<At>>> {
        let mut trail = vec![at];
        // From the cell's centre to the true way.
        let mut drift = [0.0; 2];
        while !self.is_source(at) {
            let Some(Descent { near, far, lean, aside }) = self.descent(at) else {
                let Some(exit) = self.escape(at, &mut trail)? else { return Ok(None) };
                at = exit;
                continue;
            };
            let goes_far = drift[0] * aside[0] + drift[1] * aside[1] + lean > 0.5;
            drift = [0, 1].map(|axis| (drift[axis] + aside[axis] * (lean - f64::from(goes_far))).clamp(-1.0, 1.0));
            at = if goes_far { far } else { near };
            memory::push(&mut trail, at)?;
        }
        Ok(Some(trail))
    }

    /// Walks from a cell with no lower neighbour, over the lowest cells to one that is lower, or that is as low and
    /// leads on. Such cells lie where steps add nothing, or where the way to them only skirts the cells before.
    pub fn escape(&self, start: At, trail: &mut Vec<At>) -> Allocated<Option<At>> {
        let level = (self.distance)(start);
        let mut before = FxHashMap::from_iter([(start, start)]);
        let mut queue = BinaryHeap::from([Reverse((level.to_bits(), 0, start))]);
        while let Some(Reverse((height, _, at))) = queue.pop() {
            let height = f64::from_bits(height);
            if height < level || (height == level && (self.is_source(at) || self.descent(at).is_some())) {
                let back = std::iter::successors(Some(at), |at| Some(before[at])).take_while(|&at| at != start);
                memory::collect(back)?.into_iter().rev().try_for_each(|at| memory::push(trail, at))?;
                return Ok(Some(at));
            }
            for next in self.neighbours(at).into_iter().flatten() {
                let height = (self.distance)(next);
                if height.is_finite() && !before.contains_key(&next) {
                    memory::reserve_entry(&mut before)?;
                    before.insert(next, at);
                    memory::push_to_heap(&mut queue, Reverse((height.to_bits(), before.len(), next)))?;
                }
            }
        }
        Ok(None)
    }

    /// Each cell takes the label of the two that it descends between, or of the one with the stronger claim.
    pub fn labels(&self, sources: &[Seed]) -> Allocated<Vec<i32>> {
        let layout = self.terrain.layout();
        let mut claims = memory::filled(layout.len, Claim { label: NONE, strength: 1.0 })?;
        for (label, source) in
            sources.iter().enumerate().rev().filter(|(_, source)| source.cost <= (self.distance)(source.at))
        {
            claims[source.at as usize].label = label as i32;
        }
        let mut waiting = Vec::new();
        for first in layout.cells().filter(|&at| (self.distance)(at).is_finite()) {
            waiting.push((first, None));
            while let Some((at, known)) = waiting.pop() {
                if claims[at as usize].label != NONE {
                    continue;
                }
                let mut level = Vec::new();
                let descent = match known.or_else(|| self.descent(at)) {
                    Some(descent) => descent,
                    None => Descent::step(self.escape(at, &mut level)?.expect("a whole field leads to its sources")),
                };
                let [near, far] = [descent.near, descent.far].map(|at| claims[at as usize]);
                if near.label == NONE || far.label == NONE {
                    memory::reserve(&mut waiting, 3)?;
                    waiting.extend([(at, Some(descent)), (descent.near, None), (descent.far, None)]);
                } else {
                    claims[at as usize] = near.mixed_with(far, descent.lean as f32);
                    self.claim_level(at, &mut claims)?;
                }
            }
        }
        memory::collect(layout.cells().map(|at| claims[at as usize].label))
    }

    /// A level is claimed at once, so that it is not crossed from each of its cells.
    fn claim_level(&self, first: At, claims: &mut [Claim]) -> Allocated<()> {
        let level = (self.distance)(first);
        let adds_nothing = |at: At| level + self.terrain.cost(at) * self.terrain.steps()[0].length / 2.0 == level;
        let mut open = Vec::from_iter(adds_nothing(first).then_some(first));
        while let Some(at) = open.pop() {
            for next in self.neighbours(at).into_iter().flatten() {
                if claims[next as usize].label == NONE && (self.distance)(next) == level && adds_nothing(next) {
                    claims[next as usize] = claims[first as usize];
                    memory::push(&mut open, next)?;
                }
            }
        }
        Ok(())
    }
}

impl Claim {
    fn mixed_with(self, other: Self, share: f32) -> Self {
        let [own, others] = [self.strength * (1.0 - share), other.strength * share];
        match self.label == other.label {
            true => Self { strength: own + others, ..self },
            false if own >= others => Self { strength: own - others, ..self },
            false => Self { strength: others - own, ..other },
        }
    }
}
