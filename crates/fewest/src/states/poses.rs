//! The part of a state that remembers the heading and the length of the run.

use super::rules::{Rules, Run};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Allocated};
use crate::space::cell_shape::{CellShape, Vector};
use crate::space::terrain::Terrain;

/// The pose of a start, which has taken no step.
pub(super) const FIRST_POSE: u32 = 0;
/// The size of a reversal, in quarter turns.
const REVERSAL: f64 = 2.0;

/// A heading that is given this near to that of a move, in quarter turns, is that move's.
const ROUNDING: f64 = 1.0 / 90.0;

/// What one step does to a pose.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub pose: u32,
    /// The cost of the turn; infinite if the step may not be taken.
    pub cost: f64,
    pub is_turn: bool,
}

/// Any pose but the first.
#[derive(Clone, Copy)]
struct Pose {
    heading: usize,
    /// The steps taken along the heading, as far as they are told apart.
    steps: usize,
}

pub(super) struct Poses {
    /// For each parity of the line, each step's heading. Only shifted lines tell the parities apart.
    headings: [Vec<usize>; 2],
    vectors: Vec<Vector>,
    facing: Option<Vector>,
    arrive: Option<Vector>,
    /// The sharpest turn allowed, in quarter turns.
    sharpest: f64,
    turn_cost: f64,
    may_reverse: bool,
    run: Run,
    /// How many lengths of run are told apart; 0 if the heading does not matter.
    lengths: usize,
    /// For each heading, whether the map ends before a run along it could be too long.
    always_fits: Vec<bool>,
}

fn quarter_turns(a: Vector, b: Vector) -> f64 {
    let cross = (0..3).map(|axis| a[axis] * b[(axis + 1) % 3] - a[(axis + 1) % 3] * b[axis]).fold(0.0, f64::hypot);
    let dot = (0..3).map(|axis| a[axis] * b[axis]).sum();
    let degrees = cross.atan2(dot).to_degrees();
    // So that a right angle costs just what was asked.
    let is_integer = (degrees - degrees.round()).abs() < 1e-9;
    (if is_integer { degrees.round() } else { degrees }) / 90.0
}

/// The way that each step goes, as if cells were square.
fn step_vectors(terrain: &Terrain) -> impl Iterator<Item = Vector> {
    let cell_shape = terrain.surface().cell_shape;
    terrain
        .steps()
        .iter()
        .flat_map(move |step| [false, true].map(|is_shifted| cell_shape.vector(step.delta, is_shifted)))
}

/// The way of the move that has a heading, on the ground or else on square cells. The error is the heading's own way.
fn move_with_heading(terrain: &Terrain, degrees: f64) -> std::result::Result<Vector, Vector> {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let [_, tall, wide] = terrain.spacing_at(terrain.shape().rows() as f64 / 2.0);
    let [on_ground, on_squares] = [[0.0, -cosine / tall, sine / wide], [0.0, -cosine, sine]];
    let near = |wanted: Vector| step_vectors(terrain).find(|&vector| quarter_turns(vector, wanted) <= ROUNDING);
    near(on_ground).or_else(|| near(on_squares)).ok_or(on_ground)
}

/// The way that a path's last step must go, if the rules say.
pub(super) fn last_heading(terrain: &Terrain, rules: &Rules) -> Result<Option<Vector>> {
    let refusal = |degrees: f64| {
        let moves = &terrain.movement().moves;
        Error::Invalid(format!("no step of moves {moves} has the heading {degrees}, so no path arrives that way"))
    };
    rules.arrive.map(|degrees| move_with_heading(terrain, degrees).map_err(|_| refusal(degrees))).transpose()
}

impl Poses {
    pub fn new(terrain: &Terrain, rules: &Rules) -> Result<Self> {
        let mut vectors: Vec<Vector> = Vec::new();
        let mut heading_of = |vector: Vector| {
            vectors.iter().position(|&known| quarter_turns(known, vector) == 0.0).unwrap_or_else(|| {
                vectors.push(vector);
                vectors.len() - 1
            })
        };
        let cell_shape = terrain.surface().cell_shape;
        let headings = [false, true].map(|is_shifted| {
            terrain.steps().iter().map(|step| heading_of(cell_shape.vector(step.delta, is_shifted))).collect()
        });

        // As it stands among the headings, so that they can be compared exactly.
        let known =
            |own: Vector| vectors.iter().copied().find(|&known| quarter_turns(known, own) == 0.0).unwrap_or(own);
        let facing = rules.facing.map(|degrees| move_with_heading(terrain, degrees).map_or_else(|own| own, known));
        let arrive = last_heading(terrain, rules)?.map(known);

        let mut run = rules.run.unwrap_or(Run { least: 1, most: usize::MAX });
        let (sides, has_links) = (terrain.shape().sides(), terrain.edges().is_some_and(|edges| edges.has_any_links()));
        let fits_side = |vector: &Vector| (0..3).any(|axis| vector[axis] != 0.0 && run.most >= sides[axis]);
        let always_fits =
            vectors.iter().map(|vector| cell_shape == CellShape::Boxes && !has_links && fits_side(vector)).collect();
        if !has_links && sides.iter().all(|&side| run.most >= side) {
            run.most = usize::MAX;
        }
        let heading_matters = rules.turn.is_some_and(|cost| cost > 0.0) || rules.fewest_turns || rules.limits_turns();
        let lengths = match run.most {
            _ if !heading_matters => 0,
            usize::MAX => run.least,
            most => most,
        };
        Ok(Self {
            headings,
            vectors,
            facing,
            arrive,
            sharpest: rules.max_turn.map_or(REVERSAL, |degrees| degrees / 90.0 + 1e-9),
            turn_cost: rules.turn.unwrap_or(0.0),
            may_reverse: rules.run.is_none() || rules.turn.is_some(),
            run,
            lengths,
            always_fits,
        })
    }

    pub fn count(&self) -> usize {
        self.lengths.saturating_mul(self.vectors.len()).saturating_add(1)
    }

    fn split(&self, pose: u32) -> Option<Pose> {
        let index = (pose as usize).checked_sub(1)?;
        Some(Pose { heading: index / self.lengths, steps: index % self.lengths + 1 })
    }

    #[inline(always)]
    pub fn may_stop(&self, pose: u32) -> bool {
        let ends_run = || self.run.least == 1 || self.split(pose).is_none_or(|pose| pose.steps >= self.run.least);
        let heading = || self.split(pose).map(|pose| self.vectors[pose.heading]).or(self.facing);
        self.arrive.is_none_or(|arrive| heading().is_none_or(|own| own == arrive)) && ends_run()
    }

    /// For each pose, the cost of turning to it from each pose; infinite for the first. Empty if more than the heading
    /// decides what may follow, or if there are too many headings to look at.
    pub fn turns_between(&self) -> Allocated<Vec<f64>> {
        const MOST_HEADINGS: usize = 26;
        let has_runs = self.run.least > 1 || self.run.most < usize::MAX || !self.may_reverse;
        let is_restricted = has_runs || self.arrive.is_some() || self.sharpest < REVERSAL;
        if is_restricted || self.turn_cost == 0.0 || self.vectors.len() > MOST_HEADINGS {
            return Ok(Vec::new());
        }
        let headings = || [None].into_iter().chain(self.vectors.iter().map(Some));
        let cost = |(&from, &to)| quarter_turns(from, to) * self.turn_cost;
        memory::collect(headings().flat_map(|to| headings().map(move |from| from.zip(to).map_or(f64::INFINITY, cost))))
    }

    /// Every turn: by pose, parity of the line, and step.
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let angles_from = |from: Option<Vector>| -> Vec<f64> {
            self.vectors.iter().map(|&to| from.map_or(0.0, |from| quarter_turns(from, to))).collect()
        };
        let mut angles = angles_from(self.facing);
        (0..self.count() as u32).flat_map(move |pose| {
            let before = self.split(pose);
            if let Some(Pose { heading, steps: 1 }) = before {
                angles = angles_from(Some(self.vectors[heading]));
            }
            let turns = self.headings.iter().flatten().map(|&next| self.turn(before, next, angles[next]));
            turns.collect::<Vec<_>>()
        })
    }

    fn turn(&self, before: Option<Pose>, next: usize, angle: f64) -> Turn {
        if self.lengths == 0 {
            return Turn { pose: FIRST_POSE, cost: 0.0, is_turn: false };
        }
        let (is_allowed, steps) = match before {
            None => (self.may_reverse || angle < REVERSAL, 1),
            Some(Pose { heading, steps }) if heading == next => (steps < self.run.most, steps + 1),
            Some(Pose { steps, .. }) => (steps >= self.run.least && (self.may_reverse || angle < REVERSAL), 1),
        };
        Turn {
            pose: (next * self.lengths + steps.min(if self.always_fits[next] { self.run.least } else { self.lengths }))
                as u32,
            cost: if is_allowed && angle <= self.sharpest { angle * self.turn_cost } else { f64::INFINITY },
            is_turn: angle > 0.0,
        }
    }
}
