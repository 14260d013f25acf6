//! Edits, repairs and any-angle paths on the largest published maps.

use fastrand::Rng;
use fewest::{Cell, Moves};

use crate::board::WALL;
use crate::scenarios::{Scenario, path_costs};
use crate::timing::{assert_agree, duration, table, timed, versus};

const EDITS: usize = 101;

/// The medians of our time and of the other's.
fn medians(pairs: impl Iterator<Item = [f64; 2]>) -> String {
    let (mut ours, mut other): (Vec<f64>, Vec<f64>) = pairs.map(Into::into).unzip();
    let [ours, other] = [&mut ours, &mut other].map(|times| *times.select_nth_unstable_by(EDITS / 2, f64::total_cmp).1);
    format!("{} | {}", duration(ours), versus(other, ours))
}

/// A random free cell other than the ends.
fn victim(scenario: &Scenario, rng: &mut Rng, ends: (Cell, Cell)) -> Cell {
    std::iter::repeat_with(|| scenario.board.free_cell(rng)).find(|&cell| cell != ends.0 && cell != ends.1).unwrap()
}

pub fn all(folder: &str, textbook: &str) {
    table(&["work", "map", "fewest", "the other way"]);
    for scenario in Scenario::all(folder).into_iter().filter(|scenario| scenario.board.rows == 1024) {
        let mut map = scenario.builder().build().unwrap();
        let mut rng = Rng::with_seed(1);
        let name = &scenario.name;
        // The files begin with their shortest queries, ten to each four cells of length.
        let asked = scenario.queries[20..40].iter().cycle().take(EDITS);
        let toggles: Vec<_> = asked.map(|&ends| (victim(&scenario, &mut rng, ends), ends)).collect();
        let edited = toggles.iter().map(|&(cell, ends)| {
            let answer = timed(|| map.set(cell, WALL).map(|()| path_costs(&map, &[ends])).unwrap());
            map.set(cell, 1.0).unwrap();
            answer
        });
        // In a row, or each rebuilding would empty the cache for the next edit.
        let toggles = edited.collect::<Vec<_>>().into_iter().zip(&toggles).map(|((ours, cost), &(cell, ends))| {
            map.set(cell, WALL).unwrap();
            let grid = map.grid().unwrap();
            let (other, expected) =
                timed(|| path_costs(&fewest::Map::builder(grid).moves(Moves::Eight).build().unwrap(), &[ends]));
            assert_agree(&cost, &expected);
            map.set(cell, 1.0).unwrap();
            [ours, other]
        });
        println!("| toggle a cell and ask, against a new `Map` | {name} | {} |", medians(toggles));

        let ends = scenario.queries[scenario.queries.len() - 1];
        let mut field = map.field([ends.0]).unwrap();
        let repairs = (0..EDITS).map(|_| {
            let cell = victim(&scenario, &mut rng, ends);
            let (ours, ()) = timed(|| map.set(cell, WALL).and_then(|()| field.repair(&map)).unwrap());
            let (other, anew) = timed(|| map.field([ends.0]).unwrap());
            assert!(field.distances() == anew.distances());
            [ours, other]
        });
        println!("| wall up a free cell and repair, against a new field | {name} | {} |", medians(repairs));

        let (theirs, octile) = scenario.textbook(textbook, usize::MAX);
        let (ours, straight) =
            timed(|| path_costs(&scenario.builder().moves(Moves::Any).build().unwrap(), &scenario.queries));
        assert!(straight.iter().zip(octile).all(|(&straight, octile)| straight <= octile + 1e-6));
        println!(
            "| any-angle, whole scenario, against `textbook` | {name} | {} | {} |",
            duration(ours),
            versus(theirs * straight.len() as f64, ours)
        );
    }
}
