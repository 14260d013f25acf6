//! Every rule, by every method, against the brute force of [`Game`].

use std::collections::BTreeMap;

use fastrand::Rng;
use fewest::{Cell, Grid, Map, Path, Query, Rules};

use crate::game::{Game, Solved, TIE};
use crate::methods::{assert_ran, every_way, over_states};
use crate::oracle::*;
use crate::worlds::*;

struct Case {
    seed: u64,
    game: Game,
    map: Map,
    starts: Vec<(Cell, f64)>,
    goals: Vec<Cell>,
    limit: f64,
    solved: Solved,
    query: Query,
}

impl Case {
    fn random(seed: u64, rng: &mut Rng) -> Self {
        let game = Game::random(rng);
        let free = game.world.free_cells();
        let head_start = pick(rng, &[0.0, 0.0, 1.0, 0.5]);
        let starts: Vec<(Cell, f64)> =
            (0..pick(rng, &[1, 1, 2, 4])).map(|_| (pick(rng, &free), head_start * f64::from(rng.u8(..4)))).collect();
        let goals: Vec<Cell> = (0..pick(rng, &[1, 1, 2, 10])).map(|_| pick(rng, &free)).collect();
        let solved = game.solve(&starts);
        let limit = match rng.u8(..6) {
            0 => solved.cost(&goals),
            1 => solved.cost(&[pick(rng, &free)]),
            _ => WALL,
        };
        let query = Query::from_any(starts.iter().map(|start| start.0)).start_costs(starts.iter().map(|start| start.1));
        let query = query.to_any(&goals).limit(limit).rules(game.rules());
        Self { seed, map: game.world.map(), game, starts, goals, limit, solved, query }
    }

    fn cost(&self, goals: &[Cell]) -> f64 {
        Some(self.solved.cost(goals)).filter(|&cost| cost < self.limit + TIE).unwrap_or(WALL)
    }

    #[track_caller]
    fn assert_cost(&self, found: Option<f64>, goals: &[Cell], method: &str) {
        assert_close(found.unwrap_or(WALL), self.cost(goals), (self.seed, method, goals, &self.game));
    }

    #[track_caller]
    fn assert_path(&self, path: Option<Path>, goals: &[Cell], turns: Option<u32>, method: &str) {
        self.assert_cost(path.as_ref().map(Path::cost), goals, method);
        let Some(path) = path else { return };
        let start_costs = self.starts.iter().filter(|start| start.0 == path.start()).map(|start| start.1);
        assert_eq!(path.costs()[0], start_costs.fold(WALL, f64::min), "seed {}", self.seed);
        let into_walls = (1..path.cells().len()).filter(|&number| self.map.cost(path.cells()[number]).is_none());
        assert!(path.costs().is_sorted() && into_walls.map(|number| number - 1).eq(path.breaks().iter().copied()));
        let mut onward = path.cells().iter().peekable();
        let mut makes = |stop: Cell| {
            while onward.next_if(|&&cell| cell != stop).is_some() {}
            onward.peek().is_some()
        };
        assert!(
            path.order().len() == self.game.via.len() && path.order().iter().all(|&stop| makes(self.game.via[stop]))
        );
        let is_best = goals.contains(&path.goal()) && self.game.can_walk(&path, turns);
        assert!(is_best, "seed {}, {method}: {path:?} {:?}", self.seed, self.game);
    }

    fn check_fields(&self) {
        let free = self.game.world.free_cells();
        for (method, field) in every_way(&self.query, |query| self.map.searcher().field(query)) {
            free.iter().for_each(|&cell| self.assert_cost(field.distance(cell), &[cell], method));
            let goal = self.goals[0];
            let path = field.path_to(goal).unwrap();
            assert_eq!(path.as_ref().map(Path::start), field.label(goal).unwrap().map(|label| self.starts[label].0));
            let turns =
                (self.game.fewest_turns && self.starts.len() == 1).then(|| self.solved.ways(&[goal]).fewest_turns);
            self.assert_path(path, &[goal], turns, method);
        }
        let within = BTreeMap::from_iter(self.map.searcher().in_range(&self.query).unwrap());
        free.iter().for_each(|&cell| self.assert_cost(within.get(&cell).copied(), &[cell], "in range"));
    }

    fn check_matrix(&self) {
        let [(start, 0.0)] = self.starts[..] else { return };
        let query = Query::from_any([start]).to_any(&self.goals).limit(self.limit).rules(self.game.rules());
        for form in ["pairs", "rows"] {
            let costs = self.map.matrix(&query.clone().force(form).unwrap()).unwrap();
            self.goals.iter().zip(costs).for_each(|(&goal, cost)| self.assert_cost(cost, &[goal], form));
        }
    }

    /// Returns the count of best paths, if that was checked.
    fn check_paths(&self) -> Option<Option<u128>> {
        let ways = self.solved.ways(&self.goals);
        let mut searcher = self.map.searcher();
        for (method, cost) in every_way(&self.query, |query| searcher.distance(query)) {
            self.assert_cost(cost, &self.goals, method);
        }
        for (method, path) in every_way(&self.query, |query| searcher.path(query)) {
            self.assert_path(path, &self.goals, self.game.fewest_turns.then_some(ways.fewest_turns), method);
        }
        if self.game.fewest_turns {
            return None;
        }
        let is_counted = !self.game.has_twin_moves();
        for (method, all) in every_way(&self.query, |query| searcher.best_paths(query)) {
            self.assert_cost(all.as_ref().map(|all| all.cost()), &self.goals, method);
            let all = all?;
            let context = format!("seed {}, {method}, {} {:?}", self.seed, ways.cost, self.game);
            assert_eq!(all.cells(), Vec::from_iter(ways.cells.iter().copied()), "{context}");
            assert!(!is_counted || all.count().map(|count| count.parse().unwrap()) == ways.count, "{all:?} {context}");
        }
        is_counted.then_some(ways.count)
    }
}

#[test]
fn rules_alone_and_together_agree_with_brute_force() {
    let mut counts = Vec::new();
    for_seeds(400, |seed, rng| {
        let case = Case::random(seed, rng);
        case.check_fields();
        case.check_matrix();
        counts.extend(case.check_paths().map(|count| (count, case.game.jump)));
    });
    assert_ran(over_states());
    assert!(counts.iter().filter(|(count, _)| *count > Some(1)).count() > 30);
    assert!(counts.iter().any(|(count, _)| count.is_none()), "no case had a loop that costs nothing");
    assert!(counts.iter().any(|&(count, jumps)| jumps && count > Some(1)));
}

#[test]
fn counts_are_exact_past_128_bits_and_know_when_they_are_endless() {
    let count = |side: usize, cost: u8| {
        let map = Map::builder(Grid::new((side, side), &vec![cost; side * side]).unwrap()).build().unwrap();
        let best =
            map.searcher().best_paths(&Query::from_any([(0, 0)]).to_any([(side - 1, side - 1)])).unwrap().unwrap();
        assert_eq!(best.cells().len(), side * side);
        best.count().map(String::from)
    };
    // 200 choose 100.
    assert_eq!(count(101, 1).unwrap(), "90548514656103281165404177077484163874504589675413336841320");
    assert_eq!(count(3, 0), None);
}

#[test]
fn too_many_states_are_refused_with_what_to_drop() {
    let map = Map::builder(Grid::new((100, 100), &[1; 10_000]).unwrap()).build().unwrap();
    let refusal =
        |rules| map.searcher().path(&Query::from_any([(0, 0)]).to_any([(9, 9)]).rules(rules)).unwrap_err().to_string();
    let message = refusal(Rules::new().turn(1.0).collect((0..70).map(|col| (1, col))));
    assert!(message.contains("5.9e25 states (10000 cells × 2^70 sets") && message.contains("drop keys"), "{message}");
    assert!(refusal(Rules::new().run(1 << 40..)).contains("drop the turn or run rule"));
}
