//! Running out of memory is an error, after which the map answers as before. The allocator is this whole program's,
//! so there is just one test.

use std::alloc::System;

use cap::Cap;
use fewest::{Error, ErrorKind, Grid, Lift, Map, MapBuilder, Moves, Puzzle, Query, Rules, Workspace};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const SIDE: usize = 400;
/// Enough for what does not follow the size of the input.
const LEAST_ROOM: usize = 40_000;

type Job = fn(&mut Map, &mut Workspace) -> Result<f64, Error>;

/// Gives a job more and more room until it succeeds, and returns its answer.
fn squeezed(name: &str, mut job: impl FnMut() -> Result<f64, Error>) -> f64 {
    let mut room = LEAST_ROOM;
    loop {
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + room).unwrap();
        let outcome = job();
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        match outcome {
            Ok(answer) => {
                assert!(room > LEAST_ROOM, "{name} never ran out of memory");
                return answer;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{name}"),
        }
        room += room / 2;
    }
}

fn across() -> Query {
    Query::from_any([(0, 0), (0, 9)]).to_any([(SIDE - 1, SIDE - 1)])
}

fn sum(values: &[f64]) -> f64 {
    values.iter().filter(|value| value.is_finite()).sum()
}

fn builder(greatest: usize, unit: f64) -> Result<MapBuilder, Error> {
    let cost =
        |index: usize| if index % 97 == 50 { f64::INFINITY } else { (1 + index * 7 % 11 % greatest) as f64 * unit };
    let costs = fewest::internal::memory::collect((0..SIDE * SIDE).map(cost))?;
    Ok(Map::builder(Grid::new((SIDE, SIDE), &costs)?))
}

#[test]
fn every_call_can_run_out_of_memory_and_be_made_again() {
    let paths: [(&str, Job); 2] = [
        ("path", |map, space| Ok(map.searcher_in(space).path(&across())?.unwrap().cost())),
        ("regions", |map, _| Ok(map.regions()? as f64)),
    ];
    let others: [(&str, Job); 9] = [
        ("field", |map, space| Ok(sum(map.searcher_in(space).field(&across())?.distances()))),
        ("labels", |map, space| Ok(map.searcher_in(space).field(&across())?.labels()?[999].into())),
        ("flow", |map, space| Ok(map.searcher_in(space).field(&across())?.flee(1.5)?.flow()?[999].into())),
        ("corridor", |map, space| Ok(sum(&map.searcher_in(space).corridor(&across())?))),
        ("range", |map, space| Ok(map.searcher_in(space).in_range(&across())?.len() as f64)),
        ("turns", |map, space| Ok(map.searcher_in(space).distance(&across().rules(Rules::new().turn(2.0)))?.unwrap())),
        ("count", |map, space| Ok(map.searcher_in(space).best_paths(&across())?.unwrap().cells().len() as f64)),
        ("index", |map, _| map.prepare().and_then(|()| Ok(map.index_bytes()?.unwrap().len() as f64))),
        ("repair", |map, space| {
            let mut field = map.searcher_in(space).field(&across())?;
            map.fill((5, 0), (9, 300), 0.123)?;
            field.repair(map).map(|()| sum(field.distances()))
        }),
    ];
    let maps = [
        (1, 1.0, Moves::Four),
        (9, 1.0, Moves::Four),
        (1, 1.0, Moves::Eight),
        (9, 0.7, Moves::Eight),
        (1, 1.0, Moves::Any),
    ];
    for (greatest, unit, moves) in maps {
        let build = || builder(greatest, unit)?.moves(moves.clone()).build();
        for (name, job) in paths.iter().chain(others.iter().filter(|_| moves != Moves::Any)) {
            let expected = job(&mut build().unwrap(), &mut Workspace::new()).unwrap();
            let mut map = build().unwrap();
            let mut workspace = Workspace::new();
            let found = squeezed(name, || job(&mut map, &mut workspace));
            // Short of memory, a path is searched for by another method, which adds its steps in another order.
            assert!((found - expected).abs() <= 1e-12 * expected, "{name} on {map:?}: {found}, not {expected}");
        }
    }
    assert_eq!(squeezed("build", || Ok(builder(1, 1.0)?.radius(1.0).size(2).build()?.cost((0, 0)).unwrap())), 1.0);
    let jumps = vec![1; 100_000];
    assert_eq!(squeezed("lift", || Ok(Lift::new(&jumps)?.distance(1, 100_000)?.unwrap())), 99_999.0);
    let count_up = || Puzzle::from_any([0u32]).solve(|&number| [(number + 1, 1.0)], |&number| number == 50_000);
    assert_eq!(squeezed("puzzle", || Ok(count_up()?.unwrap().cost())), 50_000.0);
}
