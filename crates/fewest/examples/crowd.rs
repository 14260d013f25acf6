//! A crowd follows a flow field to the exit while doors open and close: `cargo run --example crowd`.

use std::io::IsTerminal;
use std::time::Duration;

use fewest::{Cell, Error, Grid, Map, Moves, Query};

const HALL: [&str; 9] = [
    "########################################",
    "#oo.o.o.....#.............#............#",
    "#o.oo.o.....1......##.....2............#",
    "#.oo.oo.....#......##.....#....####....#",
    "#oo.o.o.....#......##.....#.......#...E#",
    "#o.ooo......#......##.....#....####....#",
    "#.o.o.o.....2......##.....1............#",
    "#oo.oo......#.............#............#",
    "########################################",
];
/// The two sets of doors take turns, each for this many frames.
const PERIOD: usize = 14;

fn main() -> Result<(), Error> {
    let letters = HALL.concat().into_bytes();
    let cols = HALL[0].len();
    let grid = Grid::new((HALL.len(), cols), &letters.iter().map(|&letter| letter != b'#').collect::<Vec<_>>())?;
    let mut map = Map::builder(grid).moves(Moves::Eight).build()?;
    let cells = || (0..letters.len()).map(|index| (Cell::new(index / cols, index % cols), letters[index]));
    let marked = |wanted: u8| cells().filter(move |&(_, letter)| letter == wanted).map(|(cell, _)| cell);
    let (mut crowd, mut field): (Vec<Cell>, _) =
        (marked(b'o').collect(), map.searcher().field(&Query::from_any(marked(b'E')).inward())?);

    for frame in 0..1000 {
        for (set, letter) in [b'1', b'2'].into_iter().enumerate() {
            // A door waits for whoever is in it.
            for door in marked(letter).filter(|door| !crowd.contains(door)) {
                map.set(door, if frame / PERIOD % 2 == set { 1.0 } else { f64::INFINITY })?;
            }
        }
        field.repair(&map)?;
        for walker in 0..crowd.len() {
            if let Some(next) = field.next_step(crowd[walker])?.filter(|next| !crowd.contains(next)) {
                crowd[walker] = next;
            }
        }
        crowd.retain(|&walker| field.distance(walker) != Some(0.0));

        let show = |(cell, letter): (Cell, u8)| match (letter, map.cost(cell)) {
            _ if crowd.contains(&cell) => 'o',
            (b'#' | b'E', _) => letter.into(),
            (_, None) => '|',
            _ => ' ',
        };
        let picture: Vec<String> = cells().map(show).collect::<Vec<_>>().chunks(cols).map(String::from_iter).collect();
        if std::io::stdout().is_terminal() {
            println!("\x1b[H\x1b[J{}", picture.join("\n"));
            std::thread::sleep(Duration::from_millis(90));
        } else if frame % 40 == 0 {
            println!("{}", picture.join("\n"));
        }
        if crowd.is_empty() {
            println!("Everyone is out after {frame} frames.");
            return Ok(());
        }
    }
    panic!("{} walkers are stuck", crowd.len())
}
