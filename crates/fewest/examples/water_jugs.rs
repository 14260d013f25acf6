//! Measures 4 litres with jugs of 3 and 5: `cargo run --example water_jugs`.

use fewest::{Error, Puzzle};

const SMALL: usize = 3;
const LARGE: usize = 5;

fn main() -> Result<(), Error> {
    let pourings = |&(small, large): &(usize, usize)| {
        let into_large = small.min(LARGE - large);
        let into_small = large.min(SMALL - small);
        let poured = [(small - into_large, large + into_large), (small + into_small, large - into_small)];
        [(SMALL, large), (small, LARGE), (0, large), (small, 0), poured[0], poured[1]].map(|jugs| (jugs, 1u32))
    };
    let puzzle =
        Puzzle::from_any([(0, 0)]).dense((SMALL + 1) * (LARGE + 1), |&(small, large)| small * (LARGE + 1) + large);
    let solution = puzzle.solve(pourings, |&(_, large)| large == 4)?.expect("3 and 5 have no common factor");
    println!("{} pourings: {:?}", solution.cost(), solution.states());
    assert_eq!(solution.cost(), 6);
    Ok(())
}
