//! The plain, independent model that every kernel is checked against. It shares no code with the engine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest::{Cell, Corners, Grid, Map, MapBuilder, Model, Moves, Path, Shape, Stagger};

pub const WALL: f64 = f64::INFINITY;
pub type Point = [i64; 3];

#[derive(Clone, Debug)]
pub struct World {
    pub shape: Shape,
    pub costs: Vec<f64>,
    pub moves: Moves,
    pub corners: Corners,
    pub model: Model,
    pub spacing: [f64; 3],
    pub heights: Option<Vec<f64>>,
}

pub fn point(cell: Cell) -> Point {
    [cell.layer().unwrap_or(0) as i64, cell.row() as i64, cell.col() as i64]
}

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub fn minus(a: Point, b: Point) -> Point {
    plus(a, b.map(|axis| -axis))
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, context: impl std::fmt::Debug) {
    let close = found == expected || (found - expected).abs() <= 1e-12 * found.abs().min(expected.abs());
    assert!(close, "found {found}, expected {expected}: {context:?}");
}

impl World {
    pub fn new(shape: impl Into<Shape>, costs: Vec<f64>) -> Self {
        let (moves, corners, model) = Default::default();
        Self { shape: shape.into(), costs, moves, corners, model, spacing: [1.0; 3], heights: None }
    }

    pub fn builder(&self) -> MapBuilder {
        let builder = Map::builder(Grid::new(self.shape, &self.costs).unwrap())
            .moves(self.moves.clone())
            .corners(self.corners)
            .model(self.model)
            .spacing(&self.spacing[usize::from(self.shape.layers().is_none())..]);
        self.heights.iter().fold(builder, |builder, heights| builder.elevation(heights.clone()))
    }

    pub fn map(&self) -> Map {
        self.builder().build().unwrap()
    }

    pub fn index(&self, [layer, row, col]: Point) -> Option<usize> {
        let [layers, rows, cols] =
            [self.shape.layers().unwrap_or(1), self.shape.rows(), self.shape.cols()].map(|n| n as i64);
        let inside = (0..layers).contains(&layer) && (0..rows).contains(&row) && (0..cols).contains(&col);
        inside.then(|| ((layer * rows + row) * cols + col) as usize)
    }

    pub fn cost(&self, at: Point) -> f64 {
        self.index(at).map_or(WALL, |index| self.costs[index])
    }

    pub fn free_cells(&self) -> Vec<Cell> {
        (0..self.costs.len()).filter(|&index| self.costs[index] < WALL).map(|index| self.shape.cell(index)).collect()
    }

    /// The greatest cost within a limit: itself where every step is an integer, and else a little more.
    pub fn reach_of(&self, limit: f64) -> f64 {
        let is_whole = |number: f64| number.fract() == 0.0;
        let free = || self.costs.iter().copied().filter(|&cost| cost < WALL);
        let pays_on_entry = self.model == Model::Enter || free().all(|cost| Some(cost) == free().next());
        let open = Self { costs: vec![1.0; 343], heights: None, ..self.clone() };
        let open =
            Self { shape: if self.shape.layers().is_some() { (7, 7, 7).into() } else { (7, 49).into() }, ..open };
        let middle = [if self.shape.layers().is_some() { 3 } else { 0 }, 3, 3];
        let mut lengths = self.offsets().into_iter().map(|offset| open.step(middle, plus(middle, offset)));
        let has_whole_steps = lengths.all(|length| length == WALL || is_whole(length)) && free().all(is_whole);
        if self.heights.is_none() && pays_on_entry && has_whole_steps { limit } else { limit * (1.0 + 1e-10) }
    }

    /// Every offset that might be a move. `step` has the last word.
    pub fn offsets(&self) -> Vec<Point> {
        let within = |deep: i64, wide: i64| {
            let all =
                (-deep..=deep).flat_map(|l| (-wide..=wide).flat_map(move |r| (-wide..=wide).map(move |c| [l, r, c])));
            all.filter(|&offset| offset != [0; 3]).collect()
        };
        match &self.moves {
            Moves::Offsets(offsets) => offsets.iter().map(|&(r, c)| [0, r.into(), c.into()]).collect(),
            Moves::Sixteen | Moves::Knight => within(0, 2),
            _ => within(self.shape.layers().is_some().into(), 1),
        }
    }

    pub fn has_shifted_lines(&self) -> bool {
        matches!(self.moves, Moves::Hex | Moves::Staggered(_))
    }

    /// How far down and to the right a cell lies on the ground.
    pub fn centre(&self, [_, row, col]: Point) -> [f64; 2] {
        let half_if_odd = |line: i64| 0.5 * line.rem_euclid(2) as f64;
        let (down, right) = (row as f64, col as f64);
        match self.moves {
            Moves::Hex => [down * 0.75f64.sqrt(), right + half_if_odd(row)],
            Moves::Staggered(Stagger::OddRows) => [down / 2.0, right + half_if_odd(row)],
            Moves::Staggered(Stagger::EvenRows) => [down / 2.0, right + half_if_odd(row + 1)],
            Moves::Staggered(Stagger::OddCols) => [down + half_if_odd(col), right / 2.0],
            Moves::Staggered(Stagger::EvenCols) => [down + half_if_odd(col + 1), right / 2.0],
            _ => [down, right],
        }
    }

    /// The cost of one move, straight from the rules; `WALL` if it is not one.
    pub fn step(&self, from: Point, to: Point) -> f64 {
        let delta = minus(to, from);
        let square: i64 = delta.iter().map(|axis| axis * axis).sum();
        let is_move = match &self.moves {
            Moves::Four | Moves::Six => square == 1,
            Moves::Eight | Moves::King | Moves::Eighteen => square == 1 || square == 2,
            Moves::TwentySix => (1..=3).contains(&square),
            Moves::Sixteen => [1, 2, 5].contains(&square),
            Moves::Knight => square == 5,
            Moves::Hex => {
                let half_cells_across = (2 * to[2] + to[1].rem_euclid(2) - 2 * from[2] - from[1] % 2).abs();
                [(0, 2), (1, 1)].contains(&(delta[1].abs(), half_cells_across))
            }
            Moves::Staggered(_) => {
                let [from, to] = [from, to].map(|at| self.centre(at));
                (to[0] - from[0]).abs() == 0.5 && (to[1] - from[1]).abs() == 0.5
            }
            Moves::Offsets(offsets) => offsets.contains(&(delta[1] as i32, delta[2] as i32)),
            other => panic!("the oracle does not know moves {other}"),
        };
        if !is_move || self.cost(from) == WALL || self.cost(to) == WALL {
            return WALL;
        }
        if (square == 2 || square == 3) && !self.has_shifted_lines() && !self.turns_corner(from, to) {
            return WALL;
        }
        let mut crossed = vec![from, to];
        if self.moves == Moves::Sixteen && square == 5 {
            let part = |share: f64| plus(from, delta.map(|axis| (axis as f64 * share).round() as i64));
            crossed.extend([part(0.4), part(0.6)]);
        }
        let mean = crossed.iter().map(|&at| self.cost(at)).sum::<f64>() / crossed.len() as f64;
        let sides = (0..3).filter(|&axis| delta[axis] != 0);
        let length = match self.moves {
            Moves::King | Moves::Knight | Moves::Hex | Moves::Staggered(_) => {
                sides.map(|axis| self.spacing[axis]).fold(0.0, f64::max)
            }
            _ => sides.map(|axis| delta[axis] as f64 * self.spacing[axis]).fold(0.0, f64::hypot),
        };
        let hours_a_metre = self.heights.as_ref().map_or(1.0, |heights| {
            let slope = (heights[self.index(to).unwrap()] - heights[self.index(from).unwrap()]) / length;
            1.0 / (6000.0 * (-3.5 * (slope + 0.05).abs()).exp())
        });
        if mean == WALL {
            WALL
        } else {
            hours_a_metre * length * if self.model == Model::Mean { mean } else { self.cost(to) }
        }
    }

    /// Whether the ways from one cell to another through faces are free: all of them, or one, by the rule.
    fn turns_corner(&self, from: Point, to: Point) -> bool {
        let mut ways = (0..3).filter(|&axis| from[axis] != to[axis]).map(|axis| {
            let mut next = from;
            next[axis] = to[axis];
            self.cost(next) < WALL && self.turns_corner(next, to)
        });
        match self.corners {
            Corners::Never => ways.all(|free| free),
            Corners::One => from == to || ways.any(|free| free),
            _ => true,
        }
    }

    /// Dijkstra's algorithm, as in a textbook.
    pub fn distances(&self, starts: &[(Cell, f64)]) -> Vec<f64> {
        self.distances_either_way(starts, false)
    }

    pub fn distances_either_way(&self, starts: &[(Cell, f64)], inward: bool) -> Vec<f64> {
        let offsets = self.offsets();
        let mut distances = vec![WALL; self.costs.len()];
        let mut open: BinaryHeap<_> =
            starts.iter().map(|&(cell, cost)| Reverse((cost.to_bits(), point(cell)))).collect();
        while let Some(Reverse((bits, at))) = open.pop() {
            let index = self.index(at).unwrap();
            if distances[index] < WALL {
                continue;
            }
            distances[index] = f64::from_bits(bits);
            for &offset in &offsets {
                let next = if inward { minus(at, offset) } else { plus(at, offset) };
                let through = distances[index] + if inward { self.step(next, at) } else { self.step(at, next) };
                if through < WALL {
                    open.push(Reverse((through.to_bits(), next)));
                }
            }
        }
        distances
    }

    /// Walks a path, and checks that it is legal, joins the ends, and costs what it says and what is best.
    #[track_caller]
    pub fn check_path(&self, path: Option<&Path>, starts: &[(Cell, f64)], goals: &[Cell], best: f64, seed: u64) {
        assert_close(path.map_or(WALL, Path::cost), best, ("the cost, with seed", seed));
        let Some(path) = path else { return };
        assert!(goals.contains(&path.goal()), "seed {seed}: the path ends at {}", path.goal());
        let start =
            starts.iter().filter(|(cell, _)| *cell == path.start()).fold(WALL, |least, start| least.min(start.1));
        let walked = path.cells().windows(2).fold(start, |sum, pair| sum + self.step(point(pair[0]), point(pair[1])));
        assert_close(walked, best, ("the walk, with seed", seed, path));
    }
}
