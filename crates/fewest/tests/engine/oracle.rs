//! The plain, independent model that every kernel is checked against. It shares no code with the engine.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use fewest::{
    Cell, Corners, Direction, Grid, Map, MapBuilder, Model, Moves, Path, Shape, Slope, Stagger, TravelMode, Wrap,
};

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
    pub climbing: Climbing,
    pub edges: Edges,
    /// The first row's latitude, and the degrees of a row and of a column.
    pub globe: Option<[f64; 3]>,
    /// The metric tensors at the corners of a projected map, in row-major order: two on the left, or all four.
    pub corner_metrics: Vec<[f64; 3]>,
}

#[derive(Clone, Debug, Default)]
pub struct Climbing {
    pub slope: Slope,
    /// The most climb, drop and slope.
    pub most: [Option<f64>; 3],
    /// For each cell, in place of `slope`; or none.
    pub modes: Vec<TravelMode>,
}

#[derive(Clone, Debug, Default)]
pub struct Edges {
    /// The lesser point first.
    pub fences: BTreeSet<[Point; 2]>,
    pub costs: BTreeMap<[Point; 2], f64>,
    pub portals: Vec<(Point, Point, f64)>,
    pub arrows: BTreeMap<Point, Direction>,
    pub wrap: Option<Wrap>,
    /// Cells that cannot be left. They belong to a question, so `builder` leaves them out.
    pub no_exit: BTreeSet<Point>,
}

pub fn in_order(a: Point, b: Point) -> [Point; 2] {
    [a.min(b), a.max(b)]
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
        Self {
            shape: shape.into(),
            costs,
            moves,
            corners,
            model,
            spacing: [1.0; 3],
            heights: None,
            climbing: Climbing::default(),
            edges: Edges::default(),
            globe: None,
            corner_metrics: Vec::new(),
        }
    }

    pub fn builder(&self) -> MapBuilder {
        let builder = Map::builder(Grid::new(self.shape, &self.costs).unwrap())
            .moves(self.moves.clone())
            .corners(self.corners)
            .model(self.model)
            .spacing(&self.spacing[usize::from(!self.is_volume())..]);
        let builder = if self.shape.layers().is_some() && !self.is_volume() { builder.floors() } else { builder };
        let builder = self
            .globe
            .map(|[first, row, col]| fewest::Globe::new(first, row, col))
            .into_iter()
            .fold(builder, MapBuilder::globe);
        let mesh = fewest::Distortion::new(self.corner_metrics.len() / 2, self.corner_metrics.clone());
        let builder = mesh.into_iter().fold(builder, MapBuilder::distortion);
        let Edges { fences, costs, portals, arrows, wrap, .. } = &self.edges;
        let cell = |at: Point| self.cell(at);
        let mut builder = wrap.iter().copied().fold(builder, MapBuilder::wrap);
        builder = fences.iter().fold(builder, |builder, &[a, b]| builder.fence(cell(a), cell(b)));
        builder = costs.iter().fold(builder, |builder, (&[a, b], &cost)| builder.edge(cell(a), cell(b), cost));
        builder = portals.iter().fold(builder, |builder, &(a, b, cost)| builder.portal(cell(a), cell(b), cost));
        builder = arrows.iter().fold(builder, |builder, (&at, &arrow)| builder.one_way([cell(at)], arrow));
        let Some(heights) = self.heights.clone() else { return builder };
        let [climb, drop, slope] = self.climbing.most;
        builder = climb.into_iter().fold(builder, MapBuilder::max_climb);
        builder = drop.into_iter().fold(builder, MapBuilder::max_drop);
        builder = slope.into_iter().fold(builder, MapBuilder::max_slope);
        match &self.climbing.modes[..] {
            [] => builder.elevation(heights).slope(self.climbing.slope.clone()),
            modes => builder.elevation(heights).travel_modes(modes),
        }
    }

    /// Layers with flat moves are floors.
    pub fn is_volume(&self) -> bool {
        matches!(self.moves, Moves::Six | Moves::Eighteen | Moves::TwentySix)
    }

    pub fn cell(&self, at: Point) -> Cell {
        self.shape.cell(self.index(at).unwrap())
    }

    /// How many cells on the same one comes again along each axis; 0 for never.
    pub fn periods(&self) -> Point {
        let period =
            |side: usize, own| if [Some(own), Some(Wrap::Both)].contains(&self.edges.wrap) { side as i64 } else { 0 };
        [0, period(self.shape.rows(), Wrap::Rows), period(self.shape.cols(), Wrap::Cols)]
    }

    pub fn wrapped(&self, at: Point) -> Point {
        let periods = self.periods();
        [0, 1, 2].map(|axis| if periods[axis] > 0 { at[axis].rem_euclid(periods[axis]) } else { at[axis] })
    }

    pub fn is_fenced(&self, a: Point, b: Point) -> bool {
        !self.edges.fences.is_empty() && self.edges.fences.contains(&in_order(self.wrapped(a), self.wrapped(b)))
    }

    pub fn map(&self) -> Map {
        self.builder().build().unwrap()
    }

    pub fn index(&self, at: Point) -> Option<usize> {
        let [layer, row, col] = self.wrapped(at);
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
        let open = Self { costs: vec![1.0; 343], heights: None, edges: Edges::default(), ..self.clone() };
        let open =
            Self { shape: if self.shape.layers().is_some() { (7, 7, 7).into() } else { (7, 49).into() }, ..open };
        let middle = [if self.shape.layers().is_some() { 3 } else { 0 }, 3, 3];
        let mut lengths = self.offsets().into_iter().map(|offset| open.step(middle, plus(middle, offset)));
        let has_whole_steps = lengths.all(|length| length == WALL || is_whole(length)) && free().all(is_whole);
        let mut own_costs = self.edges.costs.values().chain(self.edges.portals.iter().map(|portal| &portal.2));
        let keeps_costs = self.heights.is_none() || self.climbing.slope == Slope::None;
        if keeps_costs && pays_on_entry && has_whole_steps && own_costs.all(|&cost| cost == WALL || is_whole(cost)) {
            limit
        } else {
            limit * (1.0 + 1e-10)
        }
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
            _ => within(self.is_volume().into(), 1),
        }
    }

    pub fn has_shifted_lines(&self) -> bool {
        matches!(self.moves, Moves::Hex | Moves::Hexagons(_) | Moves::Staggered(_))
    }

    /// How far down and to the right a cell lies on the ground.
    pub fn centre(&self, [_, row, col]: Point) -> [f64; 2] {
        let half_if_odd = |line: i64| 0.5 * line.rem_euclid(2) as f64;
        let (down, right) = (row as f64, col as f64);
        match self.moves {
            Moves::Hex => [down * 0.75f64.sqrt(), right + half_if_odd(row)],
            Moves::Hexagons(Stagger::OddRows) => [down * 0.75f64.sqrt(), right + half_if_odd(row)],
            Moves::Hexagons(Stagger::EvenRows) => [down * 0.75f64.sqrt(), right + half_if_odd(row + 1)],
            Moves::Hexagons(Stagger::OddCols) => [down + half_if_odd(col), right * 0.75f64.sqrt()],
            Moves::Hexagons(Stagger::EvenCols) => [down + half_if_odd(col + 1), right * 0.75f64.sqrt()],
            Moves::Staggered(Stagger::OddRows) => [down / 2.0, right + half_if_odd(row)],
            Moves::Staggered(Stagger::EvenRows) => [down / 2.0, right + half_if_odd(row + 1)],
            Moves::Staggered(Stagger::OddCols) => [down + half_if_odd(col), right / 2.0],
            Moves::Staggered(Stagger::EvenCols) => [down + half_if_odd(col + 1), right / 2.0],
            _ => [down, right],
        }
    }

    /// Whether the moves have one from a cell to a point, which may lie beyond a side.
    pub fn is_move(&self, from: Point, to: Point) -> bool {
        let delta = minus(to, from);
        let square: i64 = delta.iter().map(|axis| axis * axis).sum();
        let on_the_ground = || [0, 1].map(|axis| self.centre(to)[axis] - self.centre(from)[axis]);
        match &self.moves {
            Moves::Four | Moves::Six => square == 1,
            Moves::Eight | Moves::King | Moves::Eighteen => square == 1 || square == 2,
            Moves::TwentySix => (1..=3).contains(&square),
            Moves::Sixteen => [1, 2, 5].contains(&square),
            Moves::Knight => square == 5,
            Moves::Hex | Moves::Hexagons(_) => (on_the_ground()[0].hypot(on_the_ground()[1]) - 1.0).abs() < 1e-6,
            Moves::Staggered(_) => on_the_ground().map(f64::abs) == [0.5; 2],
            Moves::Offsets(offsets) => offsets.contains(&(delta[1] as i32, delta[2] as i32)),
            other => panic!("the oracle does not know moves {other}"),
        }
    }

    /// Whether no move goes more nearly the way of an arrow than this one.
    pub fn follows(&self, arrow: Direction, from: Point, to: Point) -> bool {
        let cosine = |to: Point| {
            let [down, right] = [0, 1].map(|axis| self.centre(to)[axis] - self.centre(from)[axis]);
            let along = match arrow {
                Direction::North => -down,
                Direction::South => down,
                Direction::East => right,
                _ => -right,
            };
            along / down.hypot(right).hypot((to[0] - from[0]) as f64)
        };
        let others =
            self.offsets().into_iter().map(|offset| plus(from, offset)).filter(|&other| self.is_move(from, other));
        cosine(to) > 1e-6 && others.map(cosine).all(|other| other < cosine(to) + 1e-6)
    }

    pub fn geodesic(&self, [from, to]: [[f64; 3]; 2]) -> f64 {
        use geographiclib_rs::{Geodesic, InverseGeodesic};
        static EARTH: std::sync::LazyLock<Geodesic> = std::sync::LazyLock::new(Geodesic::wgs84);
        let [first, row, col] = self.globe.unwrap();
        EARTH.inverse(first + from[1] * row, 0.0, first + to[1] * row, (to[2] - from[2]) * col)
    }

    /// The mean of a step's lengths at the four corners, each weighed by how near the step's middle is to it.
    fn projected_length(&self, from: Point, to: Point) -> f64 {
        let [_, down, right] = minus(to, from).map(|axis| axis as f64);
        let share = |axis: usize, side: usize| (from[axis] + to[axis]) as f64 / 2.0 / (side - 1).max(1) as f64;
        let (low, far) = (share(1, self.shape.rows()), share(2, self.shape.cols()));
        let weights = [(1.0 - low) * (1.0 - far), (1.0 - low) * far, low * (1.0 - far), low * far];
        let length = |corner: usize| {
            let [tall, dot, wide] = self.corner_metrics[corner * self.corner_metrics.len() / 4];
            (tall * down * down + 2.0 * dot * down * right + wide * right * right).sqrt()
        };
        (0..4).map(|corner| weights[corner] * length(corner)).sum()
    }

    /// The cost of one step, straight from the rules; `WALL` if it is not one.
    pub fn step(&self, from: Point, to: Point) -> f64 {
        let delta = minus(to, from);
        let square: i64 = delta.iter().map(|axis| axis * axis).sum();
        if !self.is_move(from, to) || self.cost(from) == WALL || self.cost(to) == WALL || self.wrapped(to) == from {
            return WALL;
        }
        let own_cost = self.edges.costs.get(&[from, self.wrapped(to)]).copied();
        let is_fenced = |a: Point, b: Point| own_cost.is_none() && self.is_fenced(a, b);
        let mut crossed = vec![from, to];
        let is_blocked = match square {
            _ if self.has_shifted_lines() => is_fenced(from, to),
            1..=3 => !self.turns_corner(from, to, &is_fenced),
            5 if self.moves == Moves::Sixteen => {
                let part = |share: f64| plus(from, delta.map(|axis| (axis as f64 * share).round() as i64));
                crossed = vec![from, part(0.4), part(0.6), to];
                crossed.windows(2).any(|pair| is_fenced(pair[0], pair[1]) || self.cost(pair[1]) == WALL)
            }
            _ => false,
        };
        if is_blocked || self.edges.no_exit.contains(&from) {
            return WALL;
        } else if let Some(cost) = own_cost {
            return cost;
        } else if self.edges.arrows.get(&from).is_some_and(|&arrow| !self.follows(arrow, from, to)) {
            return WALL;
        }
        let mean = crossed.iter().map(|&at| self.cost(at)).sum::<f64>() / crossed.len() as f64;
        let sides = (0..3).filter(|&axis| delta[axis] != 0);
        let length = match self.has_shifted_lines() || matches!(self.moves, Moves::King | Moves::Knight) {
            _ if self.globe.is_some() => self.geodesic([from, to].map(|at| at.map(|axis| axis as f64))),
            _ if !self.corner_metrics.is_empty() => self.projected_length(from, to),
            true => sides.map(|axis| self.spacing[axis]).fold(0.0, f64::max),
            false => sides.map(|axis| delta[axis] as f64 * self.spacing[axis]).fold(0.0, f64::hypot),
        };
        let rise = |heights: &Vec<f64>| heights[self.index(to).unwrap()] - heights[self.index(from).unwrap()];
        match self.heights.as_ref().map_or(1.0, |heights| self.climbing.factor(rise(heights), length)) {
            WALL => WALL,
            _ if !self.climbing.modes.is_empty() => {
                let paid = if self.model == Model::Mean { crossed } else { vec![to] };
                let slope = rise(self.heights.as_ref().unwrap()) / length;
                let pace = |&at: &Point| pace(self.climbing.modes[self.index(at).unwrap()], self.cost(at), slope);
                length * paid.iter().map(pace).sum::<f64>() / paid.len() as f64
            }
            factor => factor * length * if self.model == Model::Mean { mean } else { self.cost(to) },
        }
    }

    /// Whether the ways from one cell to another through faces are clear: all of them, or one, by the rule.
    fn turns_corner(&self, from: Point, to: Point, is_fenced: &dyn Fn(Point, Point) -> bool) -> bool {
        let mut ways = (0..3).filter(|&axis| from[axis] != to[axis]).map(|axis| {
            let mut next = from;
            next[axis] = to[axis];
            let is_passable = self.corners == Corners::Both || self.cost(next) < WALL;
            is_passable && !is_fenced(from, next) && self.turns_corner(next, to, is_fenced)
        });
        if self.corners == Corners::Never { ways.all(|free| free) } else { from == to || ways.any(|free| free) }
    }

    /// The least that a step costs between two cells of the map, and the least that a portal does.
    pub fn step_and_portal(&self, from: Point, to: Point) -> [f64; 2] {
        let ends = self.offsets().into_iter().map(|offset| plus(from, offset)).filter(|&end| self.wrapped(end) == to);
        let portals = self.open_portals().filter(|portal| (portal.0, portal.1) == (from, to));
        [ends.map(|end| self.step(from, end)).fold(WALL, f64::min), portals.map(|portal| portal.2).fold(WALL, f64::min)]
    }

    pub fn move_cost(&self, from: Cell, to: Cell) -> f64 {
        self.step_and_portal(point(from), point(to)).into_iter().fold(WALL, f64::min)
    }

    fn open_portals(&self) -> impl Iterator<Item = (Point, Point, f64)> {
        let can_leave = |at: Point| self.cost(at) < WALL && !self.edges.no_exit.contains(&at);
        self.edges.portals.iter().copied().filter(move |&(from, to, _)| can_leave(from) && self.cost(to) < WALL)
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
                let next = self.wrapped(if inward { minus(at, offset) } else { plus(at, offset) });
                let leaves = if inward { next } else { at };
                let through = distances[index] + self.step(leaves, plus(leaves, offset));
                if through < WALL {
                    open.push(Reverse((through.to_bits(), next)));
                }
            }
            for (from, to, cost) in self.open_portals() {
                let (here, there) = if inward { (to, from) } else { (from, to) };
                open.extend((here == at).then_some(Reverse(((distances[index] + cost).to_bits(), there))));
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
        let mut walked = start;
        for (number, pair) in path.cells().windows(2).enumerate() {
            assert_close(path.costs()[number], walked, ("the cost so far, with seed", seed, number));
            let [step, portal] = self.step_and_portal(point(pair[0]), point(pair[1]));
            assert_close(
                if path.portals().contains(&number) { portal } else { step },
                step.min(portal),
                (seed, number, path),
            );
            walked += step.min(portal);
        }
        assert_close(walked, best, ("the walk, with seed", seed, path));
        assert_eq!(path.costs()[path.cells().len() - 1..], [path.cost()]);
    }
}

impl Climbing {
    fn factor(&self, rise: f64, length: f64) -> f64 {
        let percent = 100.0 * rise / length;
        if [rise, -rise, percent.abs()].into_iter().zip(self.most).any(|(amount, most)| amount > most.unwrap_or(WALL)) {
            return WALL;
        }
        match &self.slope {
            Slope::Tobler => 1.0 / (6000.0 * (-3.5 * (rise / length + 0.05).abs()).exp()),
            Slope::ToblerRelative => (3.5 * ((rise / length + 0.05).abs() - 0.05)).exp(),
            Slope::Naismith => 1.0 / 5000.0 + rise.max(0.0) / 600.0 / length,
            Slope::Table(rows) => {
                rows.windows(2).find(|pair| (pair[0].0..=pair[1].0).contains(&percent)).map_or(WALL, |pair| {
                    let share = (percent - pair[0].0) / (pair[1].0 - pair[0].0);
                    (1.0 - share) * pair[0].1 + share * pair[1].1
                })
            }
            _ => 1.0,
        }
    }
}

/// Minutes a metre on a slope. A rider's speed is found by bisection.
fn pace(mode: TravelMode, flat_pace: f64, slope: f64) -> f64 {
    let power = |speed: f64, angle: f64| {
        speed * (90.0 * 9.81 * (0.012 * angle.cos() + angle.sin()) + 0.5 * 1.225 * 0.45 * speed * speed)
    };
    match mode {
        TravelMode::Walking => flat_pace * (3.5 * ((slope + 0.05).abs() - 0.05)).exp(),
        TravelMode::Bicycling => {
            let flat_speed = 1.0 / (60.0 * flat_pace);
            let (mut low, mut high) = (0.0f64, 2.0 * flat_speed);
            for _ in 0..64 {
                let middle = low.midpoint(high);
                *(if power(middle, slope.atan()) < power(flat_speed, 0.0) { &mut low } else { &mut high }) = middle;
            }
            1.0 / (60.0 * high)
        }
        _ => flat_pace,
    }
}
