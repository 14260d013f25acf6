//! The oracle of rules: a brute-force search over explicit states. It shares no code with the engine.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use fewest::{Cell, Moves, Path, Rules};

use crate::oracle::*;
use crate::worlds::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    at: Point,
    /// In degrees from east.
    heading: Option<i64>,
    run: usize,
    visited: BTreeSet<Cell>,
    broken: usize,
    stops_made: usize,
}

/// Sums that are this near count as equal. No two different sums of these games' costs are.
pub const TIE: f64 = 1e-9;

struct Move<To = State> {
    to: To,
    cost: f64,
    turns: u32,
}

#[derive(Debug)]
pub struct Game {
    pub world: World,
    turn: Option<f64>,
    /// These three are in degrees. Headings are from east, as in a `State`.
    facing: Option<i64>,
    last_heading: Option<i64>,
    max_turn: Option<i64>,
    pub fewest_turns: bool,
    run: Option<(usize, usize)>,
    doors: Vec<(Cell, [Cell; 2])>,
    collect: Vec<Cell>,
    pub via: Vec<Cell>,
    pub any_order: bool,
    breaks: usize,

    pub jump: bool,
}

fn some<T>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..pick(rng, &[0, 0, 0, 1, 2])).map(|_| make(rng)).collect()
}

fn heading(world: &World, from: Point, to: Point) -> i64 {
    let [here, there] = [from, to].map(|at| world.centre(at));
    (there[0] - here[0]).atan2(there[1] - here[1]).to_degrees().round() as i64
}

impl Game {
    pub fn random(rng: &mut Rng) -> Self {
        let kinds: [fn(&mut Rng) -> f64; 6] = [
            |_| 1.0,
            |rng| rng.u8(1..=2).into(),
            |rng| rng.u8(1..=3).into(),
            |rng| pick(rng, &[0.0, 1.0, 1.0, 2.0]),
            |rng| pick(rng, &[0.1, 0.2, 0.3]),
            |rng| pick(rng, &[0.0, 0.7, 1.5, 1.5]),
        ];
        let kind = pick(rng, &kinds);
        let longest = pick(rng, &[5, 5, 9, 9, 16]);
        let shape: fewest::Shape = (rng.usize(1..=longest), rng.usize(2..=longest)).into();
        let staggered = any_staggered(rng);
        let moves =
            pick(rng, &[Moves::Four, Moves::Four, Moves::Four, Moves::Eight, Moves::King, Moves::Hex, staggered]);
        let world = World { moves, corners: any_corners(rng), ..scatter(rng, shape, kind) };
        let world = if rng.u8(..3) == 0 && shape.rows() > 1 { with_edges(rng, world) } else { world };
        let free = world.free_cells();
        let is_whole = free.iter().all(|&cell| world.cost(point(cell)).fract() == 0.0);
        let game = Self {
            via: some(rng, |rng| pick(rng, &free)),
            any_order: rng.bool(),
            turn: pick(rng, &[None, None, Some(0.0), Some(0.3), Some(3.0), Some(1000.0)]),
            facing: pick(rng, &[None, None, Some(0), Some(90), Some(-45), Some(17)]),
            last_heading: any_step(rng, &world)
                .filter(|&[from, to]| world.is_move(from, to) && rng.u8(..3) == 0)
                .map(|[from, to]| heading(&world, from, to)),
            max_turn: pick(rng, &[None, None, None, None, Some(0), Some(45), Some(90), Some(135)]),
            fewest_turns: rng.u8(..4) == 0,
            run: pick(rng, &[None, None, None, None, Some((1, 2)), Some((2, 3)), Some((2, usize::MAX))]),
            doors: some(rng, |rng| (pick(rng, &free), [pick(rng, &free), pick(rng, &free)])),
            collect: some(rng, |rng| pick(rng, &free)),
            breaks: pick(rng, &[0, 0, 0, 1, 2]),
            jump: !world.has_shifted_lines() && is_whole && rng.u8(..5) == 0,
            world,
        };
        if rng.u8(..3) > 0 {
            return game;
        }
        // Stops and pickups alone have methods of their own.
        let count = |rng: &mut Rng| 0..pick(rng, &[0, 1, 2, 4]);
        let doors = count(rng).map(|_| (pick(rng, &free), [pick(rng, &free); 2])).collect();
        let collect = count(rng).map(|_| pick(rng, &free)).collect();
        let game = Self { last_heading: None, max_turn: None, ..game };
        Self { turn: None, fewest_turns: false, run: None, breaks: 0, jump: false, doors, collect, ..game }
    }

    pub fn rules(&self) -> Rules {
        let mut rules = Rules::new().collect(&self.collect).break_walls(self.breaks);
        rules = if self.any_order { rules.via(&self.via).any_order() } else { rules.via(&self.via) };
        rules = self.turn.into_iter().fold(rules, Rules::turn);
        let from_up = |heading: &i64| (heading + 90) as f64;
        rules = self.facing.iter().map(from_up).fold(rules, Rules::facing);
        rules = self.last_heading.iter().map(from_up).fold(rules, Rules::arrive);
        rules = self.max_turn.iter().fold(rules, |rules, &degrees| rules.max_turn(degrees as f64));
        rules = self.run.iter().fold(rules, |rules, run| rules.run(run.0..=run.1));
        rules = self.doors.iter().fold(rules, |rules, (door, keys)| rules.door([door], keys));
        rules = if self.jump { rules.jump() } else { rules };
        if self.fewest_turns { rules.fewest_turns() } else { rules }
    }

    fn cell(at: Point) -> Cell {
        Cell::new(at[1] as usize, at[2] as usize)
    }

    fn arrive(&self, mut state: State, at: Point) -> State {
        let cell = Self::cell(at);
        while !self.any_order && self.via.get(state.stops_made) == Some(&cell) {
            state.stops_made += 1;
        }
        if self.collect.contains(&cell)
            || (self.any_order && self.via.contains(&cell))
            || self.doors.iter().any(|door| door.1.contains(&cell))
        {
            state.visited.insert(cell);
        }
        State { at, ..state }
    }

    fn start(&self, cell: Cell) -> State {
        self.arrive(State { heading: self.facing, ..State::default() }, point(cell))
    }

    fn may_end(&self, state: &State) -> bool {
        self.collect.iter().all(|cell| state.visited.contains(cell))
            && if self.any_order {
                self.via.iter().all(|cell| state.visited.contains(cell))
            } else {
                state.stops_made == self.via.len()
            }
            && self.last_heading.zip(state.heading).is_none_or(|(wanted, heading)| heading == wanted)
            && (state.run == 0 || state.run >= self.run.map_or(1, |run| run.0))
    }

    fn moves(&self, state: &State) -> Vec<Move> {
        let is_shut = |at: Point| {
            self.doors
                .iter()
                .any(|(door, keys)| point(*door) == at && !keys.iter().any(|key| state.visited.contains(key)))
        };
        let is_free = |at: Point| self.world.cost(at) < WALL;
        let portals = self.world.edges.portals.iter().copied();
        let portals = portals
            .filter(|&(from, to, _)| from == state.at && from != to && !is_shut(to) && is_free(from) && is_free(to));
        let mut moves: Vec<_> =
            portals.map(|(_, to, cost)| Move { to: self.arrive(state.clone(), to), cost, turns: 0 }).collect();
        let or_broken = |cost: f64| if cost == WALL { 1.0 } else { cost };
        for offset in self.world.offsets() {
            let times = if self.jump { or_broken(self.world.cost(state.at)) as i64 } else { 1 };
            let next = plus(state.at, offset);
            let to = self.world.wrapped(plus(state.at, offset.map(|axis| axis * times)));
            let leads_on = to != state.at && self.world.index(to).is_some() && self.world.is_move(state.at, next);
            if !leads_on || is_shut(to) {
                continue;
            }
            let mut seen = self.world.clone();
            for door in self.doors.iter().map(|door| point(door.0)).filter(|&door| is_shut(door)) {
                seen.costs[self.world.index(door).unwrap()] = WALL;
            }
            for end in [state.at, to] {
                seen.costs[self.world.index(end).unwrap()] = or_broken(self.world.cost(end));
            }
            let cost = if self.jump { self.jump_cost(state.at, next, to) } else { seen.step(state.at, next) };
            let heading = heading(&self.world, state.at, next);
            let angle = state.heading.map_or(0, |before| 180 - ((heading - before).abs() - 180).abs());
            let (run, broken) =
                (if angle == 0 { state.run + 1 } else { 1 }, state.broken + usize::from(self.world.cost(to) == WALL));
            let fits_run = self.run.is_none_or(|(least, most)| {
                run <= most
                    && (state.run == 0 || angle == 0 || state.run >= least)
                    && (angle < 180 || self.turn.is_some())
            });
            if cost < WALL && broken <= self.breaks && fits_run && angle <= self.max_turn.unwrap_or(180) {
                let next = State { heading: Some(heading), run: run.min(4), broken, ..state.clone() };
                let cost = cost + self.turn.unwrap_or(0.0) * angle as f64 / 90.0;
                moves.push(Move { to: self.arrive(next, to), cost, turns: (angle > 0).into() });
            }
        }
        moves
    }

    /// `next` is the cell one step that way.
    fn jump_cost(&self, from: Point, next: Point, to: Point) -> f64 {
        let edges = &self.world.edges;
        let follows_arrow = edges.arrows.get(&from).is_none_or(|&arrow| self.world.follows(arrow, from, next));
        edges.costs.get(&[from, to]).copied().unwrap_or(if follows_arrow { 1.0 } else { WALL })
    }

    /// Walks a path, and tells whether it can be read as one of its cost, and if wanted with these turns.
    /// A portal may lead where a step does, so there may be several readings.
    pub fn can_walk(&self, path: &Path, turns: Option<u32>) -> bool {
        let mut walks = vec![Move { to: self.start(path.start()), cost: path.costs()[0], turns: 0 }];
        for &cell in &path.cells()[1..] {
            let onward = |walk: Move| {
                self.moves(&walk.to).into_iter().map(move |next| Move {
                    cost: walk.cost + next.cost,
                    turns: walk.turns + next.turns,
                    ..next
                })
            };
            walks = walks.into_iter().flat_map(onward).filter(|walk| walk.to.at == point(cell)).collect();
            walks.sort_by(|a, b| (&a.to, a.turns).cmp(&(&b.to, b.turns)).then(a.cost.total_cmp(&b.cost)));
            walks.dedup_by(|a, b| (&a.to, a.turns) == (&b.to, b.turns));
        }
        let fits = |walk: &Move| (walk.cost - path.cost()).abs() < TIE && turns.is_none_or(|turns| walk.turns == turns);
        walks.iter().any(|walk| self.may_end(&walk.to) && fits(walk))
    }

    /// Lists every state that can be reached, and relaxes their moves until nothing changes.
    pub fn solve(&self, starts: &[(Cell, f64)]) -> Solved {
        let mut states: Vec<State> = Vec::new();
        let mut numbers = BTreeMap::new();
        let mut number = |state: State, states: &mut Vec<State>| {
            *numbers.entry(state.clone()).or_insert_with(|| {
                states.push(state);
                states.len() - 1
            })
        };
        let starts: Vec<(usize, f64)> =
            starts.iter().map(|&(cell, cost)| (number(self.start(cell), &mut states), cost)).collect();
        let mut moves: Vec<Vec<Move<usize>>> = Vec::new();
        while let Some(state) = states.get(moves.len()).cloned() {
            let numbered = |Move { to, cost, turns }| Move { to: number(to, &mut states), cost, turns };
            moves.push(self.moves(&state).into_iter().map(numbered).collect());
        }
        let costs =
            least_sums(states.len(), &starts, |from| moves[from].iter().map(|next| (next.to, next.cost)).collect());
        let cells = states.iter().map(|state| Self::cell(state.at)).collect();
        Solved { cells, may_end: states.iter().map(|state| self.may_end(state)).collect(), starts, moves, costs }
    }

    /// Whether two different moves may join the same two cells, so that paths can be counted in two ways.
    pub fn has_twin_moves(&self) -> bool {
        let Edges { portals, wrap, .. } = &self.world.edges;
        !portals.is_empty() || wrap.is_some()
    }
}

fn least_sums(len: usize, starts: &[(usize, f64)], moves: impl Fn(usize) -> Vec<(usize, f64)>) -> Vec<f64> {
    let mut sums = vec![WALL; len];
    let mut offers = VecDeque::from_iter(starts.iter().copied());
    while let Some((state, sum)) = offers.pop_front() {
        if sum < sums[state] {
            sums[state] = sum;
            offers.extend(moves(state).into_iter().map(|(next, cost)| (next, sum + cost)));
        }
    }
    sums
}

/// Every state, by its number.
pub struct Solved {
    cells: Vec<Cell>,
    may_end: Vec<bool>,
    starts: Vec<(usize, f64)>,
    moves: Vec<Vec<Move<usize>>>,
    costs: Vec<f64>,
}

/// All the best paths to some goals. A path ends at the first goal that it may end at.
pub struct Ways {
    pub cost: f64,
    pub fewest_turns: u32,
    /// `None` if they are endless.
    pub count: Option<u128>,
    pub cells: BTreeSet<Cell>,
}

impl Solved {
    fn is_goal(&self, state: usize, goals: &[Cell]) -> bool {
        self.may_end[state] && goals.contains(&self.cells[state])
    }

    pub fn cost(&self, goals: &[Cell]) -> f64 {
        (0..self.costs.len())
            .filter(|&state| self.is_goal(state, goals))
            .map(|state| self.costs[state])
            .fold(WALL, f64::min)
    }

    pub fn ways(&self, goals: &[Cell]) -> Ways {
        let len = self.costs.len();
        let cost = self.cost(goals);
        let is_end = |state: usize| self.is_goal(state, goals) && self.costs[state] < cost + TIE;
        let tight = |from: usize| {
            self.moves[from]
                .iter()
                .filter(move |next| !is_end(from) && self.costs[from] + next.cost < self.costs[next.to] + TIE)
        };
        let starts = self.starts.iter().filter(|&&(state, cost)| cost < self.costs[state] + TIE);
        let starts: BTreeSet<usize> = starts.map(|&(state, _)| state).collect();
        let from_zero: Vec<(usize, f64)> = starts.iter().map(|&state| (state, 0.0)).collect();
        let turns = least_sums(len, &from_zero, |from| tight(from).map(|next| (next.to, next.turns.into())).collect());

        let mut before = vec![Vec::new(); len];
        for from in (0..len).filter(|&state| turns[state] < WALL) {
            tight(from).for_each(|next| before[next.to].push((from, 0.0)));
        }
        let ends: Vec<(usize, f64)> =
            (0..len).filter(|&state| is_end(state) && turns[state] < WALL).map(|end| (end, 0.0)).collect();
        let on_a_way = least_sums(len, &ends, |state| before[state].clone());
        let used: Vec<usize> = (0..len).filter(|&state| on_a_way[state] < WALL).collect();

        // The walks of each length in turn. One with more moves than there are states has gone round a loop.
        let mut walks: BTreeMap<usize, u128> = ends.iter().map(|&(end, _)| (end, 1)).collect();
        let mut count = 0u128;
        for _ in 0..used.len() {
            let mut longer = BTreeMap::new();
            for (state, ways) in walks {
                count = count.wrapping_add(if starts.contains(&state) { ways } else { 0 });
                for &(from, _) in &before[state] {
                    let sum: &mut u128 = longer.entry(from).or_default();
                    *sum = sum.wrapping_add(ways);
                }
            }
            walks = longer;
        }
        Ways {
            cost,
            fewest_turns: ends.iter().map(|&(end, _)| turns[end] as u32).min().unwrap_or(0),
            count: walks.is_empty().then_some(count),
            cells: used.iter().map(|&state| self.cells[state]).collect(),
        }
    }
}
