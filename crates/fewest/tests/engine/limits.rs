//! A limit is inclusive, by one comparison that every question shares.

use fewest::{Cell, Map, Moves, Query, Rules};

use crate::methods::every_way;
use crate::oracle::{WALL, World};
use crate::worlds::*;

/// Whether each kind of question, asked in every way, gets to the goal.
fn verdicts(map: &Map, query: &Query, [start, goal]: [Cell; 2], has_rules: bool) -> Vec<(String, bool)> {
    let mut searcher = map.searcher();
    let index = map.shape().index(goal).unwrap();
    let mut all = Vec::new();
    let mut add = |question: &str, ways: Vec<(&str, bool)>| {
        all.extend(ways.into_iter().map(|(method, found)| (format!("{question} by {method}"), found)));
    };
    add("path", every_way(query, |query| Ok(searcher.path(query)?.is_some())));
    add("distance", every_way(query, |query| Ok(searcher.distance(query)?.is_some())));
    add("field", every_way(query, |query| Ok(searcher.field(query)?.distance(goal).is_some())));
    add("range", every_way(query, |query| Ok(searcher.in_range(query)?.iter().any(|&(cell, _)| cell == goal))));
    add("count", every_way(query, |query| Ok(searcher.best_paths(query)?.is_some())));
    let forms: &[_] = if has_rules { &["pairs", "rows"] } else { &["pairs", "rows", "columns"] };
    add(
        "matrix",
        forms
            .iter()
            .map(|form| (*form, map.matrix(&query.clone().force(form).unwrap()).unwrap()[0].is_some()))
            .collect(),
    );
    if !has_rules {
        let corridor = searcher.corridor(query).unwrap();
        add(
            "corridor",
            vec![
                ("its goal", corridor[index] < WALL),
                ("its start", corridor[map.shape().index(start).unwrap()] < WALL),
            ],
        );
    }
    all
}

fn check(map: &Map, ends: [Cell; 2], rules: Rules, seed: u64) {
    let has_rules = rules != Rules::new();
    let query = Query::from_any([ends[0]]).to_any([ends[1]]).rules(rules);
    let Some(path) = map.searcher().path(&query).unwrap() else { return };
    for (way, found) in verdicts(map, &query.clone().limit(path.cost()), ends, has_rules) {
        assert!(found, "seed {seed}: {way} loses a path that costs the limit");
    }
    if path.cost() > 0.0 {
        for (way, found) in verdicts(map, &query.limit(path.cost() * (1.0 - 1e-9)), ends, has_rules) {
            assert!(!found, "seed {seed}: {way} keeps a path that costs more than the limit");
        }
    }
}

#[test]
fn a_diagonals_own_cost_keeps_it_in_every_question() {
    let mut map = World { moves: Moves::Eight, ..World::new((8, 8), vec![1.0; 64]) }.map();
    let ends = [Cell::new(0, 0), Cell::new(7, 7)];
    check(&map, ends, Rules::new(), 0);
    map.prepare().unwrap();
    check(&map, ends, Rules::new(), 0);
}

#[test]
fn any_paths_own_cost_keeps_it_in_every_question() {
    for_seeds(400, |seed, rng| {
        let world = any_world(rng);
        let mut map = world.map();
        if rng.bool() {
            map.prepare().unwrap();
        }
        let free = world.free_cells();
        let rules = pick(rng, &[Rules::new(), Rules::new(), Rules::new(), Rules::new().turn(0.1)]);
        check(&map, [pick(rng, &free), pick(rng, &free)], rules, seed);
    });
}

#[test]
fn sums_of_integers_get_no_slack() {
    let map = World::new((1, 3), vec![1.0, 1e12, 1.0]).map();
    let ends = [Cell::new(0, 0), Cell::new(0, 2)];
    for (way, found) in verdicts(&map, &Query::from_any([ends[0]]).to_any([ends[1]]).limit(1e12), ends, false) {
        assert!(!found, "{way}");
    }
}
