//! The part of a state that remembers the heading and the length of the run.

use super::rules::{Rules, Run};
use crate::base::memory::{self, Allocated};
use crate::space::cell_shape::{CellShape, Vector};
use crate::space::terrain::Terrain;

/// The pose of a start, which has taken no step.
pub(super) const FIRST_POSE: u32 = 0;
/// In quarter turns.
const REVERSAL: f64 = 2.0;

/// What one step does to a pose.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub pose: u32,
    /// Infinite if the step may not be taken.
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

impl Poses {
    pub fn new(terrain: &Terrain, rules: &Rules) -> Self {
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

        let mut run = rules.run.unwrap_or(Run { least: 1, most: usize::MAX });
        let (sides, has_links) = (terrain.shape().sides(), terrain.edges().is_some_and(|edges| edges.has_any_links()));
        let fits_side = |vector: &Vector| (0..3).any(|axis| vector[axis] != 0.0 && run.most >= sides[axis]);
        let always_fits =
            vectors.iter().map(|vector| cell_shape == CellShape::Boxes && !has_links && fits_side(vector)).collect();
        if !has_links && sides.iter().all(|&side| run.most >= side) {
            run.most = usize::MAX;
        }
        let heading_matters = rules.turn.is_some_and(|cost| cost > 0.0) || rules.fewest_turns || rules.run.is_some();
        let lengths = match run.most {
            _ if !heading_matters => 0,
            usize::MAX => run.least,
            most => most,
        };
        Self {
            headings,
            vectors,
            facing: rules.facing.map(|facing| facing.delta().map(f64::from)),
            turn_cost: rules.turn.unwrap_or(0.0),
            may_reverse: rules.run.is_none() || rules.turn.is_some(),
            run,
            lengths,
            always_fits,
        }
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
        self.run.least == 1 || self.split(pose).is_none_or(|pose| pose.steps >= self.run.least)
    }

    /// For each pose, the cost of turning to it from each pose; infinite for the first. Empty if runs count, or if there
    /// are too many headings to look at.
    pub fn turns_between(&self) -> Allocated<Vec<f64>> {
        const MOST_HEADINGS: usize = 26;
        let has_runs = self.run.least > 1 || self.run.most < usize::MAX || !self.may_reverse;
        if has_runs || self.turn_cost == 0.0 || self.vectors.len() > MOST_HEADINGS {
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
            cost: if is_allowed { angle * self.turn_cost } else { f64::INFINITY },
            is_turn: angle > 0.0,
        }
    }
}
