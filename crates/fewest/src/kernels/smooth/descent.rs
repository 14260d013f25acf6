//! The way down a smooth field, which from each cell leads between two of its neighbours.

use rustc_hash::FxHashMap;

use crate::base::memory::{self, Allocated};
use crate::kernels::solved::NONE;
use crate::kernels::{Ends, Seed};
use crate::space::layout::{At, shifted};
use crate::space::steps::Step;
use crate::space::terrain::{SearchDirection, Terrain};

/// The steps are four straight ones, and then the diagonal that follows each.
const STRAIGHT_STEPS: usize = 4;

pub(crate) struct Slope<'a, D> {
    pub terrain: &'a Terrain,
    pub ends: Ends<'a>,
    /// Of a free cell.
    pub distance: D,
}

/// A step downhill towards two cells, which both lie lower than the one that it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Descent {
    near: At,
    /// Equal to `near` if the way is a step.
    far: At,
    /// How far it leans to `far`, from 0 to 1.
    lean: f64,
    /// From `near` to `far`, in rows and columns.
    aside: [f64; 2],
    /// Whether the corner rule lets a step go to `far`.
    may_cut: bool,
}

impl Descent {
    fn step(to: At) -> Self {
        Self { near: to, far: to, lean: 0.0, aside: [0.0; 2], may_cut: true }
    }

    pub fn likelier(self) -> At {
        if self.lean > 0.5 && self.may_cut { self.far } else { self.near }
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

    /// The best of the kernel's offers, near enough. `None` if no neighbour is lower.
    pub fn descent(&self, at: At) -> Option<Descent> {
        let terrain = self.terrain;
        let here = (self.distance)(at);
        let steps = terrain.steps();
        let lower =
            |to: At| Some(to).filter(|&to| terrain.is_free(to)).map(&self.distance).filter(|&there| there < here);
        let around: [Option<f64>; 2 * STRAIGHT_STEPS] =
            std::array::from_fn(|number| lower(shifted(at, steps[number].offset)));
        let mut best = None;
        let mut least = f64::INFINITY;
        let mut offer = |cost: f64, descent: Descent| {
            if cost < least {
                least = cost;
                best = Some(descent);
            }
        };
        for (step, there) in steps.iter().zip(around).filter_map(|(step, there)| Some((step, there?))) {
            offer(there + terrain.step_cost(at, step), Descent::step(shifted(at, step.offset)));
        }
        for hop in terrain.links(at, SearchDirection::Outward) {
            offer(lower(hop.at).map_or(f64::INFINITY, |there| there + hop.cost), Descent::step(hop.at));
        }
        for straight in 0..STRAIGHT_STEPS {
            let previous = (straight + STRAIGHT_STEPS - 1) % STRAIGHT_STEPS;
            for diagonal in [STRAIGHT_STEPS + straight, STRAIGHT_STEPS + previous] {
                if let (Some(near), Some(far)) = (around[straight], around[diagonal])
                    && far < near
                    && let Some((cost, descent)) = self.between(at, &steps[straight], &steps[diagonal], near - far)
                {
                    offer(near + cost, descent);
                }
            }
        }
        best
    }

    /// The best way between two steps, of which the diagonal ends lower by `drop`, and what it adds to the distance at
    /// the end of the straight one. `None` if it would lean past the diagonal. The formula is in `tiles::eikonal`.
    #[inline]
    fn between(&self, at: At, straight: &Step, diagonal: &Step, drop: f64) -> Option<(f64, Descent)> {
        let terrain = self.terrain;
        let near = shifted(at, straight.offset);
        let far = shifted(at, diagonal.offset);
        let ahead = terrain.length(at, straight);
        let across = (terrain.length(at, diagonal).powi(2) - ahead * ahead).sqrt();
        let ground = (terrain.cost(at) + terrain.cost(near)) / 2.0;
        let fall = drop / across;
        let root = (ground * ground - fall * fall).sqrt();
        let lean = fall * ahead / (across * root);
        (lean < 1.0).then(|| {
            let cost = ahead * (root + (terrain.cost(far) - terrain.cost(near)) / 2.0 * lean * ground / root);
            let aside = [1, 2].map(|axis| f64::from(diagonal.delta[axis] - straight.delta[axis]));
            (cost, Descent { near, far, lean, aside, may_cut: terrain.step_cost(at, diagonal).is_finite() })
        })
    }

    /// Steps from a cell back to a source that keep within a cell of the true way. `None` if the search ended before
    /// all of that was settled.
    pub fn trail(&self, mut at: At) -> Allocated<Option<Vec<At>>> {
        let mut trail = vec![at];
        // From the cell's centre to the true way.
        let mut drift = [0.0; 2];
        while !self.is_source(at) {
            let Some(Descent { near, far, lean, aside, may_cut }) = self.descent(at) else {
                let Some(exit) = self.cross_level(at, &mut trail)? else { return Ok(None) };
                at = exit;
                continue;
            };
            let owed = drift[0] * aside[0] + drift[1] * aside[1] + lean;
            let goes_far = owed > 0.5 && may_cut;
            drift = [0, 1].map(|axis| (drift[axis] + aside[axis] * (lean - f64::from(goes_far))).clamp(-1.0, 1.0));
            at = if goes_far { far } else { near };
            memory::push(&mut trail, at)?;
        }
        Ok(Some(trail))
    }

    /// Where steps add nothing, breadth first to the nearest cell that is a source or has a way down.
    fn cross_level(&self, start: At, trail: &mut Vec<At>) -> Allocated<Option<At>> {
        let level = (self.distance)(start);
        let mut before = FxHashMap::from_iter([(start, start)]);
        let mut queue = vec![start];
        let mut next = 0;
        while let Some(&at) = queue.get(next) {
            next += 1;
            if self.is_source(at) || self.descent(at).is_some() {
                let back = std::iter::successors(Some(at), |at| Some(before[at])).take_while(|&at| at != start);
                memory::collect(back)?.into_iter().rev().try_for_each(|at| memory::push(trail, at))?;
                return Ok(Some(at));
            }
            for hop in self.terrain.hops(at, SearchDirection::Outward) {
                if (self.distance)(hop.at) == level && !before.contains_key(&hop.at) {
                    memory::reserve_entry(&mut before)?;
                    before.insert(hop.at, at);
                    memory::push(&mut queue, hop.at)?;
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
                    None => {
                        Descent::step(self.cross_level(at, &mut level)?.expect("a whole field leads to its sources"))
                    }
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
            for hop in self.terrain.hops(at, SearchDirection::Outward) {
                if claims[hop.at as usize].label == NONE && (self.distance)(hop.at) == level && adds_nothing(hop.at) {
                    claims[hop.at as usize] = claims[first as usize];
                    memory::push(&mut open, hop.at)?;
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
