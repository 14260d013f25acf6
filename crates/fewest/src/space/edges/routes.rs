//! The ways that a step could take from side to side, which decide whether fences close it.

use crate::space::cell_shape::{CellShape, Side};
use crate::space::moves::Corners;
use crate::space::steps::{Delta, Needs, Step, axes_moved, crossed_by, reach};
use crate::space::terrain::Movement;

/// One way through sides, as seen from the cell that the step leaves.
#[derive(Clone)]
pub(crate) struct Lane {
    /// The cells between the route's ends.
    pub cells: Vec<Delta>,
    pub sides: Vec<Side>,
}

#[derive(Clone)]
pub(crate) struct StepRoute {
    /// None for a leap.
    pub lanes: Vec<Lane>,
    /// How many lanes may be blocked. Even under `Both`, one must be free of fences.
    pub corners: Corners,
}

/// For each step, from a line that is not shifted and from one that is.
#[derive(Clone)]
pub(crate) struct StepRoutes(Vec<[StepRoute; 2]>);

impl StepRoutes {
    pub fn new(movement: &Movement, steps: &[Step]) -> Self {
        Self(
            steps
                .iter()
                .map(|step| [false, true].map(|is_shifted| StepRoute::new(movement, step, is_shifted)))
                .collect(),
        )
    }

    #[inline(always)]
    pub fn of(&self, step: &Step, is_shifted: bool) -> &StepRoute {
        &self.0[step.number][usize::from(is_shifted)]
    }

    /// The steps that may cross a cell's side of some number: each by its own, with the way from that cell to its
    /// start.
    pub fn across(&self, side: usize) -> Vec<(usize, Delta)> {
        let mut steps = Vec::new();
        for (number, routes) in self.0.iter().enumerate() {
            let crossed = routes.iter().flat_map(|route| &route.lanes).flat_map(|lane| &lane.sides);
            steps.extend(
                crossed.filter(|other| other.number == side).map(|side| (number, side.owner.map(|axis| -axis))),
            );
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }
}

impl StepRoute {
    fn new(movement: &Movement, step: &Step, is_shifted: bool) -> Self {
        let cell_shape = CellShape::of(&movement.moves);
        let lane = |cells: Vec<Delta>| Lane::new(cell_shape, is_shifted, cells, step.delta);
        let strict = |lanes| Self { lanes, corners: Corners::Never };
        match step.needs {
            _ if cell_shape.adjoins(step.delta, is_shifted) => strict(vec![lane(Vec::new())]),
            Needs::Crossing(_) => strict(vec![lane(crossed_by(step.delta).into())]),
            _ if cell_shape != CellShape::Boxes || reach(step.delta) > 1 => strict(Vec::new()),
            _ => Self { lanes: ways_round(step.delta).into_iter().map(lane).collect(), corners: movement.corners },
        }
    }
}

impl Lane {
    fn new(cell_shape: CellShape, is_shifted: bool, cells: Vec<Delta>, end: Delta) -> Self {
        let all: Vec<Delta> = [[0; 3]].into_iter().chain(cells.iter().copied()).chain([end]).collect();
        let side = |pair: &[Delta]| {
            let Side { owner, number } =
                cell_shape.side(std::array::from_fn(|axis| pair[1][axis] - pair[0][axis]), is_shifted);
            Side { owner: std::array::from_fn(|axis| pair[0][axis] + owner[axis]), number }
        };
        Self { cells, sides: all.windows(2).map(side).collect() }
    }
}

/// The cells that a diagonal step passes, for each order of going along its axes.
pub(crate) fn ways_round(delta: Delta) -> Vec<Vec<Delta>> {
    if axes_moved(delta) == 1 {
        return vec![Vec::new()];
    }
    let mut ways = Vec::new();
    for last in (0..3).filter(|&axis| delta[axis] != 0) {
        let mut before = delta;
        before[last] = 0;
        ways.extend(ways_round(before).into_iter().map(|way| [way, vec![before]].concat()));
    }
    ways
}
