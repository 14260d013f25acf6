//! A map under rules, as numbered states and the moves between them.
//!
//! A state is a *stage* (the keys held, the cells collected, the walls broken and the stops made), a cell, and a pose.

use super::features::{Features, Pickups};
use super::poses::{FIRST_POSE, Poses, Turn};
use super::rules::Rules;
use super::size::Size;
use crate::base::costs::Stored;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::tolerance::BOUND_SLACK;
use crate::kernels::Seed;
use crate::kernels::graph::{Start, State};

use crate::space::edges::ExtraMove;
use crate::space::layout::{At, shifted};
use crate::space::moves::{Corners, Model, Moves};
use crate::space::steps::{Needs, Step};
use crate::space::terrain::{Hop, Movement, SearchDirection, Terrain};

/// No search may reach as many states as it would take to break more walls than this.
const MOST_BREAKS: u64 = 1 << 29;
/// What a step into a wall costs, as if it were a cell.
pub(super) const BROKEN_WALL: f64 = 1.0;

/// A state, taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub(super) stage: u64,
    pub at: At,
    pose: u32,
}

impl Parts {
    /// The state for an agent that has no heading.
    pub(super) fn at(at: At, stage: u64) -> Self {
        Self { stage, at, pose: FIRST_POSE }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Move<To = State> {
    pub to: To,
    /// The cost of the move; infinite if it may not be taken.
    pub cost: f64,
    pub is_turn: bool,
    pub is_portal: bool,
}

/// A step that needs no more than the cells that it passes, and the turn that goes with it.
#[derive(Clone, Copy)]
struct Stride {
    offset: At,
    /// What it adds to the state that has the first pose.
    shift: i64,
    /// The cells that it passes, or else twice the one that it enters.
    passed: [At; 2],
    length: f64,
    turn_cost: f64,
    is_turn: bool,
}

pub(crate) struct StateSpace<'a> {
    pub terrain: &'a Terrain,
    pub(super) rules: &'a Rules,
    pub(super) features: &'a Features,
    pub(super) size: Size,
    poses: Poses,
    /// The turns, by pose, parity of the line, and step.
    turns: Vec<Turn>,
    /// What it costs to turn to each pose from each other. Empty unless a pose is just a heading.
    turns_between_poses: Vec<f64>,
    pub(super) all_collected: u64,
    /// The cells to collect, sorted.
    pub wanted: Vec<At>,
    /// The stops to be made in order.
    pub stops: Vec<At>,

    /// The steps that each pose allows, if steps need no check away from features.
    strides: Option<Vec<Vec<Stride>>>,
}

impl<'a> StateSpace<'a> {
    /// The rules have been checked.
    pub fn new(terrain: &'a Terrain, rules: &'a Rules, features: &'a mut Features) -> Result<Self> {
        let pickups = Pickups::new(terrain, rules)?;
        let poses = Poses::new(terrain, rules)?;
        let breaks = (rules.breaks as u64).min(MOST_BREAKS);
        let stops = memory::collect(rules.stops_in_order().iter().map(|&stop| terrain.layout().at(stop)))?;
        let size = Size {
            cells: terrain.shape().cells(),
            pickups: pickups.count(),
            breaks,
            stops: stops.len() as u64,
            poses: poses.count(),
        };
        size.check(terrain)?;
        features.lay_out(terrain, rules, &pickups)?;

        let turns = memory::collect(poses.turns())?;
        let properties = terrain.properties();
        let are_flat_neighbours = properties.neighbourly.is_some() && terrain.stacked().shape.layers().is_none();
        let steps_are_plain = breaks == 0 && !rules.jump && (properties.unchecked.is_some() || are_flat_neighbours);
        let strides = steps_are_plain.then(|| strides(terrain.steps(), &turns, size.poses)).transpose()?;
        let all_collected = pickups.all_collected();
        let turns_between_poses = poses.turns_between()?;
        Ok(Self {
            terrain,
            rules,
            features,
            size,
            poses,
            turns,
            turns_between_poses,
            all_collected,
            wanted: pickups.wanted,
            stops,
            strides,
        })
    }

    pub fn state_count(&self) -> u64 {
        self.stages_a_stop() * (self.size.stops + 1) * self.terrain.layout().len as u64 * self.size.poses as u64
    }

    /// A stage counts the walls broken above the bits of the pickups, and the stops made above that.
    #[inline(always)]
    fn stages_a_stop(&self) -> u64 {
        (self.size.breaks + 1) << self.size.pickups
    }

    /// Whether it is no more than its cell, but for its keys, what it has collected and its stops.
    pub fn has_only_pickups(&self) -> bool {
        self.size.poses == 1 && self.size.breaks == 0 && !self.rules.jump
    }

    /// Whether it has a heading, and no move that a map without rules lacks.
    pub fn turns_on_the_map(&self) -> bool {
        self.size.poses > 1 && self.size.breaks == 0 && !self.rules.jump
    }

    /// Whether it then moves just as it would with no rules.
    pub fn moves_freely(&self) -> bool {
        self.has_only_pickups() && self.rules.doors.is_empty()
    }

    /// How many sets of keys and cells to collect there are.
    pub fn pickups(&self) -> usize {
        self.size.pickups
    }

    /// How many cells they and their doors are in.
    pub fn cells_of_pickups(&self) -> usize {
        self.features.of_pickups().count()
    }

    pub(super) fn most_moves(&self) -> usize {
        self.terrain.steps().len() + self.terrain.edges().map_or(0, |edges| edges.portals().len())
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
        let stage = self.features.at(seed.at).map_or(0, |feature| self.with_stops_at(seed.at, feature.grants));
        Start { state: self.state(Parts { stage, at: seed.at, pose: FIRST_POSE }), cost: seed.cost }
    }

    /// Whether a path may end in this stage and pose.
    #[inline(always)]
    pub fn is_finished(&self, parts: Parts) -> bool {
        parts.stage & self.all_collected == self.all_collected
            && parts.stage >= self.size.stops * self.stages_a_stop()
            && self.poses.may_stop(parts.pose)
    }

    fn with_stops_at(&self, at: At, stage: u64) -> u64 {
        let next_stops = &self.stops[(stage / self.stages_a_stop()) as usize..];
        stage + self.stages_a_stop() * next_stops.iter().take_while(|&&stop| stop == at).count() as u64
    }

    /// The cell of a state that a path may end in.
    #[inline(always)]
    pub fn ending(&self, state: State) -> Option<At> {
        let parts = self.parts(state);
        (self.is_finished(parts) && self.terrain.is_free(parts.at)).then_some(parts.at)
    }

    /// The cost of a quarter turn, if that is the only rule.
    pub(super) fn turn_alone(&self) -> Option<f64> {
        let is_alone = self.features.is_empty()
            && self.terrain.edges().is_none()
            && !self.rules.limits_turns()
            && self.strides.is_some();
        self.rules.turn.filter(|&cost| is_alone && cost > 0.0)
    }

    /// Whether another heading in the same cell has been reached for so much less that it could turn to this one.
    #[inline(always)]
    pub(super) fn is_outdone(&self, state: State, distance: f64, distance_of: impl Fn(State) -> f64) -> bool {
        let poses = self.size.poses;
        let pose = (state % poses as u64) as usize;
        let Some(turns) = self.turns_between_poses.get(pose * poses..(pose + 1) * poses) else { return false };
        let by_turning = turns.iter().zip(state - pose as u64..).map(|(turn, other)| distance_of(other) + turn);
        by_turning.fold(false, |is_outdone, cost| is_outdone | (cost * BOUND_SLACK < distance))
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
    pub fn has_integer_moves(&self) -> bool {
        let turns_are_integers = self.turns.iter().all(|turn| turn.cost.floor() == turn.cost);
        let jumps_are_integers = self.rules.jump && self.terrain.edges().is_none_or(|edges| edges.are_integers());
        (jumps_are_integers || self.terrain.properties().integer.is_some()) && turns_are_integers
    }

    /// Reports each move out of a state.
    #[inline(always)]
    pub(super) fn moves<C: Stored>(&self, costs: &[C], parts: Parts, mut report: impl FnMut(Move)) {
        match &self.strides {
            Some(strides) if !self.features.any_near(parts.at) && !self.terrain.is_watched(parts.at) => {
                let base = self.state(Parts { pose: FIRST_POSE, ..parts });
                let cell = |offset: At| costs[parts.at.wrapping_add(offset) as usize];
                let is_unchecked = self.terrain.properties().unchecked.is_some();
                let Movement { model, corners, .. } = *self.terrain.movement();
                for stride in &strides[parts.pose as usize] {
                    let mut cost = stride.length * cell(stride.offset).cost();
                    if !is_unchecked {
                        if model == Model::Mean {
                            cost = (stride.length * 0.5) * (cell(0).cost() + cell(stride.offset).cost());
                        }
                        let [a, b] = [cell(stride.passed[0]).is_wall(), cell(stride.passed[1]).is_wall()];
                        let is_blocked = (a & b) | ((a | b) & (corners == Corners::Never));
                        cost = f64::from_bits(cost.to_bits().max(u64::from(is_blocked) * f64::INFINITY.to_bits()));
                    }
                    let cost = cost + stride.turn_cost;
                    report(Move {
                        to: base.wrapping_add_signed(stride.shift),
                        cost,
                        is_turn: stride.is_turn,
                        is_portal: false,
                    });
                }
            }
            _ => self.landings(costs, parts, |Move { to, cost, is_turn, is_portal }| {
                if let Some(to) = self.enter(to) {
                    report(Move { to, cost, is_turn, is_portal });
                }
            }),
        }
    }

    /// Reports where each move would end, if no door were there and nothing were picked up.
    #[inline(always)]
    pub(super) fn landings<C: Stored>(&self, costs: &[C], parts: Parts, mut report: impl FnMut(Move<Parts>)) {
        let terrain = self.terrain;
        let stagger = terrain.surface().cell_shape.stagger();
        let is_shifted = stagger.is_some_and(|stagger| stagger.shifts(terrain.layout().cell(parts.at).axes()));
        let turns = &self.turns[(2 * parts.pose as usize + usize::from(is_shifted)) * terrain.steps().len()..];
        for (step, turn) in terrain.steps().iter().zip(turns) {
            if let Some(Hop { at, cost }) = self.land(costs, parts, step)
                && let Some(stage) = self.stage_on(costs[at as usize], parts.stage)
            {
                let to = Parts { stage, at, pose: turn.pose };
                report(Move { to, cost: cost + turn.cost, is_turn: turn.is_turn, is_portal: false });
            }
        }
        for &ExtraMove { at, cost, .. } in
            terrain.all_links(parts.at, SearchDirection::Outward).iter().filter(|link| link.step.is_none())
        {
            if terrain.is_free(parts.at) && terrain.is_free(at) {
                report(Move { to: Parts { at, ..parts }, cost, is_turn: false, is_portal: true });
            }
        }
    }

    /// The state on entering a cell, unless it is a door that is shut.
    #[inline(always)]
    fn enter(&self, parts: Parts) -> Option<State> {
        match self.features.at(parts.at) {
            None => Some(self.state(parts)),
            Some(door) if door.needs & !parts.stage != 0 => None,
            Some(there) => {
                Some(self.state(Parts { stage: self.with_stops_at(parts.at, parts.stage | there.grants), ..parts }))
            }
        }
    }

    /// The stage on stepping onto a cell, unless that is a wall which may not be broken.
    #[inline(always)]
    fn stage_on(&self, cell: impl Stored, stage: u64) -> Option<u64> {
        if !cell.is_wall() {
            return Some(stage);
        }
        let broken = (stage >> self.size.pickups) % (self.size.breaks + 1);
        (broken < self.size.breaks).then_some(stage + (1 << self.size.pickups))
    }

    /// Where a step ends, which may be a wall of the map.
    fn land<C: Stored>(&self, costs: &[C], Parts { stage, at, .. }: Parts, step: &Step) -> Option<Hop> {
        let terrain = self.terrain;
        let broken = |at: At| if costs[at as usize].is_wall() { BROKEN_WALL } else { costs[at as usize].cost() };
        let is_shut = |at: At| self.features.at(at).is_some_and(|feature| feature.needs & !stage != 0);
        let shut_as_wall = |at: At| if is_shut(at) { f64::INFINITY } else { costs[at as usize].cost() };
        if self.rules.jump {
            return terrain.leap(at, step, broken(at));
        } else if terrain.is_watched(at) {
            return terrain.follow(at, step, |at| shut_as_wall(at).is_finite(), broken);
        }
        let to = shifted(at, step.offset);
        let may_break = || self.size.breaks > 0 && terrain.end_of(terrain.layout().cell(at), step).is_some();
        let may_land = !costs[to as usize].is_wall() || may_break();
        (may_land && terrain.allows(at, step, shut_as_wall))
            .then(|| Hop { at: to, cost: terrain.price(at, step, broken) })
    }
}

fn strides(steps: &[Step], turns: &[Turn], poses: usize) -> Allocated<Vec<Vec<Stride>>> {
    let stride = |(step, turn): (&Step, &Turn)| Stride {
        offset: step.offset as At,
        shift: step.offset as i64 * poses as i64 + i64::from(turn.pose),
        passed: match step.needs {
            Needs::BothFree(offsets) | Needs::EitherFree(offsets) => offsets.map(|offset| offset as At),
            _ => [step.offset as At; 2],
        },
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
