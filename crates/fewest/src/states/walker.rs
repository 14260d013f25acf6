//! A map under rules, as numbered states and the moves between them.
//!
//! A state is a *stage* (the keys held, the cells collected and the walls broken), a cell, and a pose.

use super::features::{Errands, Features};
use super::poses::{FIRST_POSE, Poses, Turn};
use super::rules::Rules;
use super::size::Size;
use crate::base::costs::Stored;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::kernels::Seed;
use crate::kernels::graph::{Start, State};
use crate::space::layout::{At, shifted};
use crate::space::moves::Moves;
use crate::space::steps::Step;
use crate::space::terrain::Terrain;

/// No search may reach as many states as it would take to break more walls than this.
const MOST_BREAKS: u64 = 1 << 29;
/// What a step into a wall costs, as if it were a cell.
pub(super) const BROKEN_WALL: f64 = 1.0;

/// A state, taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    stage: u64,
    pub at: At,
    pose: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub to: State,
    /// Infinite if it may not be taken.
    pub cost: f64,
    pub is_turn: bool,
}

/// A step that needs no check, and the turn that goes with it.
#[derive(Clone, Copy)]
struct Stride {
    offset: At,
    /// What it adds to the state that has the first pose.
    shift: i64,
    length: f64,
    turn_cost: f64,
    is_turn: bool,
}

/// Where a step ends.
struct Landing {
    stage: u64,
    at: At,
    cost: f64,
}

pub(crate) struct Walker<'a> {
    pub terrain: &'a Terrain,
    pub(super) rules: &'a Rules,
    pub(super) features: &'a Features,
    pub(super) size: Size,
    poses: Poses,
    /// By pose, parity of the line, and step.
    turns: Vec<Turn>,
    all_collected: u64,
    /// The steps that each pose allows, if steps need no check away from features.
    strides: Option<Vec<Vec<Stride>>>,
}

impl<'a> Walker<'a> {
    pub fn new(terrain: &'a Terrain, rules: &'a Rules, features: &'a mut Features) -> Result<Self> {
        rules.check(terrain)?;
        let errands = Errands::new(terrain, rules)?;
        let poses = Poses::new(terrain, rules);
        let breaks = (rules.breaks as u64).min(MOST_BREAKS);
        let size = Size { cells: terrain.shape().cells(), errands: errands.count(), breaks, poses: poses.count() };
        size.check(terrain)?;
        features.lay_out(terrain, rules, &errands)?;

        let turns = memory::collect(poses.turns())?;
        let steps_are_plain = breaks == 0 && !rules.jump && terrain.traits().unchecked.is_some();
        let strides = steps_are_plain.then(|| strides(terrain.steps(), &turns, size.poses)).transpose()?;
        Ok(Self { terrain, rules, features, size, poses, turns, all_collected: errands.all_collected(), strides })
    }

    pub fn state_count(&self) -> u64 {
        ((self.size.breaks + 1) << self.size.errands) * self.terrain.layout().len as u64 * self.size.poses as u64
    }

    pub(super) fn most_moves(&self) -> usize {
        self.terrain.steps().len() + self.features.most_portals()
    }

    #[inline(always)]
    fn state(&self, Parts { stage, at, pose }: Parts) -> State {
        (stage * self.terrain.layout().len as u64 + u64::from(at)) * self.size.poses as u64 + u64::from(pose)
    }

    #[inline(always)]
    pub fn parts(&self, state: State) -> Parts {
        let poses = self.size.poses as u64;
        let len = self.terrain.layout().len as u64;
        let placed = state / poses;
        let pose = (state % poses) as u32;
        if placed < len {
            Parts { stage: 0, at: placed as At, pose }
        } else {
            Parts { stage: placed / len, at: (placed % len) as At, pose }
        }
    }

    pub fn start(&self, seed: &Seed) -> Start {
        let stage = self.features.at(seed.at).map_or(0, |feature| feature.grants);
        Start { state: self.state(Parts { stage, at: seed.at, pose: FIRST_POSE }), cost: seed.cost }
    }

    /// Whether a path may end in this stage and pose.
    #[inline(always)]
    pub fn is_finished(&self, parts: Parts) -> bool {
        parts.stage & self.all_collected == self.all_collected && self.poses.may_stop(parts.pose)
    }

    /// The cell of a state that a path may end in.
    #[inline(always)]
    pub fn ending(&self, state: State) -> Option<At> {
        let parts = self.parts(state);
        (self.is_finished(parts) && self.terrain.is_free(parts.at)).then_some(parts.at)
    }

    /// The cost of a quarter turn, if that is the only rule.
    pub(super) fn turn_alone(&self) -> Option<f64> {
        let is_alone = self.features.is_empty() && self.rules.run.is_none() && self.strides.is_some();
        self.rules.turn.filter(|&cost| is_alone && cost > 0.0)
    }

    /// Drops the moves that go straight back where some best path does without them, as when only turns have a cost.
    pub fn skip_backing_up(&mut self) {
        if self.turn_alone().is_some()
            && matches!(self.terrain.movement().moves, Moves::Four | Moves::Six)
            && let Some(strides) = &mut self.strides
        {
            for (step, first_turn) in self.terrain.steps().iter().zip(&self.turns) {
                strides[first_turn.pose as usize].retain(|stride| stride.offset != -step.offset as At);
            }
        }
    }

    /// Whether every move costs an integer.
    pub fn has_whole_moves(&self) -> bool {
        let mut extras =
            self.turns.iter().map(|turn| turn.cost).chain(self.rules.portals.iter().map(|portal| portal.cost));
        (self.rules.jump || self.terrain.traits().whole.is_some()) && extras.all(|cost| cost.floor() == cost)
    }

    /// Reports each move out of a state.
    #[inline(always)]
    pub(super) fn moves<C: Stored>(&self, costs: &[C], parts: Parts, mut report: impl FnMut(Move)) {
        match &self.strides {
            Some(strides) if !self.features.any_near(parts.at) => {
                let base = self.state(Parts { pose: FIRST_POSE, ..parts });
                for stride in &strides[parts.pose as usize] {
                    let cell_cost = costs[parts.at.wrapping_add(stride.offset) as usize].cost();
                    let cost = stride.length * cell_cost + stride.turn_cost;
                    report(Move { to: base.wrapping_add_signed(stride.shift), cost, is_turn: stride.is_turn });
                }
            }
            _ => self.checked_moves(costs, parts, report),
        }
    }

    #[inline(always)]
    fn checked_moves<C: Stored>(&self, costs: &[C], parts: Parts, mut report: impl FnMut(Move)) {
        let terrain = self.terrain;
        let here = self.features.at(parts.at);
        let arrow = here.and_then(|here| here.one_way);
        let stagger = terrain.movement().moves.stagger();
        let parity = usize::from(stagger.is_some_and(|stagger| stagger.shifts(terrain.layout().cell(parts.at))));
        let turns = &self.turns[(2 * parts.pose as usize + parity) * terrain.steps().len()..];
        for (step, turn) in terrain.steps().iter().zip(turns) {
            if arrow.is_none_or(|arrow| arrow.delta() == step.delta.map(i32::signum))
                && let Some(Landing { stage, at, cost }) = self.land(costs, parts, step)
                && let Some(to) = self.enter(Parts { stage, at, pose: turn.pose })
            {
                report(Move { to, cost: cost + turn.cost, is_turn: turn.is_turn });
            }
        }
        for exit in here.iter().flat_map(|here| &here.portals) {
            if let Some(to) = self.enter(Parts { at: exit.at, ..parts }) {
                report(Move { to, cost: exit.cost, is_turn: false });
            }
        }
    }

    /// The state on entering a cell, unless it is a door that is shut.
    #[inline(always)]
    fn enter(&self, parts: Parts) -> Option<State> {
        match self.features.at(parts.at) {
            None => Some(self.state(parts)),
            Some(door) if door.needs & !parts.stage != 0 => None,
            Some(there) => Some(self.state(Parts { stage: parts.stage | there.grants, ..parts })),
        }
    }

    fn land<C: Stored>(&self, costs: &[C], Parts { stage, at, .. }: Parts, step: &Step) -> Option<Landing> {
        let broken = |at: At| if costs[at as usize].is_wall() { BROKEN_WALL } else { costs[at as usize].cost() };
        let is_shut = |at: At| self.features.at(at).is_some_and(|feature| feature.needs & !stage != 0);
        let shut_as_wall = |at: At| if is_shut(at) { f64::INFINITY } else { costs[at as usize].cost() };
        let landing = if self.rules.jump {
            Landing { stage, at: self.ahead(at, step, broken(at))?, cost: 1.0 }
        } else if self.terrain.allows(at, step, shut_as_wall) {
            Landing { stage, at: shifted(at, step.offset), cost: self.terrain.price(at, step, broken) }
        } else {
            return None;
        };
        if !costs[landing.at as usize].is_wall() {
            return Some(landing);
        }
        // The walls broken are counted above the bits of the errands.
        let may_break = stage >> self.size.errands < self.size.breaks;
        let is_on_map = || self.rules.jump || self.ahead(at, step, 1.0).is_some();
        (may_break && is_on_map()).then_some(Landing { stage: stage + (1 << self.size.errands), ..landing })
    }

    /// The cell that is a step on, so many times over, if that is another cell of the map.
    fn ahead(&self, at: At, step: &Step, times: f64) -> Option<At> {
        let from = self.terrain.layout().cell(at).axes();
        let sides = self.terrain.shape().sides();
        let stays = |axis: usize| {
            (0.0..sides[axis] as f64).contains(&(from[axis] as f64 + times * f64::from(step.delta[axis])))
        };
        (times > 0.0 && (0..3).all(stays)).then(|| shifted(at, step.offset * times as isize))
    }
}

fn strides(steps: &[Step], turns: &[Turn], poses: usize) -> Allocated<Vec<Vec<Stride>>> {
    let stride = |(step, turn): (&Step, &Turn)| Stride {
        offset: step.offset as At,
        shift: step.offset as i64 * poses as i64 + i64::from(turn.pose),
        length: step.length,
        turn_cost: turn.cost,
        is_turn: turn.is_turn,
    };
    let mut strides = memory::with_capacity(poses)?;
    for of_pose in turns.chunks(2 * steps.len()) {
        strides.push(memory::collect(steps.iter().zip(of_pose).filter(|(_, turn)| turn.cost.is_finite()).map(stride))?);
    }
    Ok(strides)
}
