//! Search over states, against the `pathfinding` crate on the same problems.

use fastrand::Rng;
use fewest::{Cell, Direction, Puzzle, Query, Rules};
use pathfinding::prelude::{astar, dijkstra};

use crate::board::{Board, WALL};
use crate::timing::{duration, race, table, versus};

/// Corridors one cell wide, dug depth first; then one wall in twenty is opened, so that there is a choice of ways.
fn maze(side: usize) -> Board {
    let mut board = Board::new(side, side, |_, _, _| WALL);
    let mut rng = Rng::with_seed(1);
    let mut trail = vec![(1usize, 1usize)];
    while let Some(&(row, col)) = trail.last() {
        board.costs[row * side + col] = 1.0;
        let mut next = [(row.wrapping_sub(2), col), (row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2)];
        rng.shuffle(&mut next);
        match next
            .into_iter()
            .find(|&(row, col)| row < side - 1 && col < side - 1 && board.costs[row * side + col] == WALL)
        {
            Some(to) => {
                board.costs[(row + to.0) / 2 * side + (col + to.1) / 2] = 1.0;
                trail.push(to);
            }
            None => drop(trail.pop()),
        }
    }
    (0..side * side)
        .filter(|index| (index / side + index % side) % 2 == 1 && rng.u8(..20) == 0)
        .for_each(|index| board.costs[index] = 1.0);
    board
}

fn row(name: &str, ours: &mut dyn FnMut() -> Vec<f64>, theirs: &mut dyn FnMut() -> Vec<f64>) {
    let [ours, theirs] = race(11, [ours, theirs]);
    println!("| {name} | {} | {} |", duration(ours), versus(theirs, ours));
}

fn turns() {
    const SIDE: usize = 1024;
    let board = maze(SIDE);
    let start = SIDE + 1;
    let goal = (SIDE - 3) * (SIDE + 1);
    let map = board.builder().build().unwrap();
    let query = Query::from_any([map.shape().cell(start)])
        .to_any([map.shape().cell(goal)])
        .rules(Rules::new().turn(5.0).facing(Direction::East));
    let successors = |&(at, heading): &(u32, u8)| {
        board.neighbours(at as usize).map(move |next| {
            let ahead = [-(SIDE as isize), 1, SIDE as isize, -1]
                .iter()
                .position(|&offset| offset == next as isize - at as isize)
                .unwrap() as u8;
            ((next as u32, ahead), 1 + [0, 5, 10, 5][usize::from((4 + ahead - heading) % 4)])
        })
    };
    let mut theirs = || {
        vec![f64::from(
            dijkstra::<_, u32, _, _, _>(&(start as u32, 1), successors, |state| state.0 as usize == goal).unwrap().1,
        )]
    };
    row(
        "turns of cost 5, across a 1024² maze",
        &mut || vec![map.searcher().path(&query).unwrap().unwrap().cost()],
        &mut theirs,
    );
}

fn keys() {
    const SIDE: usize = 256;
    let mut board = maze(SIDE);
    let mut rng = Rng::with_seed(2);
    let last = SIDE - 3;
    // The goal is at the end of a corridor with the six doors, and the keys are all over the maze.
    for col in last - 13..SIDE {
        board.costs[last * SIDE + col] = if col <= last { 1.0 } else { WALL };
        if col > last - 12 {
            (board.costs[(last - 1) * SIDE + col], board.costs[(last + 1) * SIDE + col]) = (WALL, WALL);
        }
    }
    let mut needs = vec![0u8; SIDE * SIDE];
    let mut grants = vec![0u8; SIDE * SIDE];
    let mut rules = Rules::new();
    for bit in 0..6 {
        let door = (last, last - 1 - bit);
        let key = (2 * rng.usize(..120) + 1, 2 * rng.usize(..120) + 1);
        (needs[door.0 * SIDE + door.1], grants[key.0 * SIDE + key.1]) = (1 << bit, 1 << bit);
        rules = rules.door([door], [key]);
    }
    let map = board.builder().build().unwrap();
    let query = Query::from_any([Cell::new(1, 1)]).to_any([(last, last)]).rules(rules);
    let needs = &needs;
    let grants = &grants;
    let successors = |&(at, held): &(u32, u8)| {
        board
            .neighbours(at as usize)
            .filter(move |&next| needs[next] & !held == 0)
            .map(move |next| ((next as u32, held | grants[next]), 1u32))
    };
    let mut theirs = || {
        vec![f64::from(
            dijkstra(&(SIDE as u32 + 1, 0), successors, |state| state.0 as usize == last * (SIDE + 1)).unwrap().1,
        )]
    };
    row(
        "six keys and doors in a 256² maze",
        &mut || vec![map.searcher().path(&query).unwrap().unwrap().cost()],
        &mut theirs,
    );
}

fn eight_puzzle() {
    type Tiles = [u8; 9];
    const SOLVED: Tiles = [1, 2, 3, 4, 5, 6, 7, 8, 0];
    let apart = |a: usize, b: usize| ((a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3)) as u32;
    let slides = |&tiles: &Tiles| {
        let gap = tiles.iter().position(|&tile| tile == 0).unwrap();
        let others = [
            gap.wrapping_sub(3),
            gap + 3,
            if gap % 3 > 0 { gap - 1 } else { 9 },
            if gap % 3 < 2 { gap + 1 } else { 9 },
        ];
        others.into_iter().filter(|&other| other < 9).map(move |other| {
            let mut next = tiles;
            next.swap(gap, other);
            (next, 1u32)
        })
    };
    let bound = |tiles: &Tiles| {
        (0..9).filter(|&place| tiles[place] > 0).map(|place| apart(place, usize::from(tiles[place]) - 1)).sum::<u32>()
    };
    let mut rng = Rng::with_seed(3);
    let mut shuffled =
        || (0..rng.usize(500..600)).fold(SOLVED, |tiles, _| rng.choice(slides(&tiles).collect::<Vec<_>>()).unwrap().0);
    let starts: Vec<Tiles> = (0..200).map(|_| shuffled()).collect();
    let ours = |start: &Tiles| {
        Puzzle::from_any([*start])
            .lower_bound(bound)
            .solve(slides, |&tiles| tiles == SOLVED)
            .unwrap()
            .unwrap()
            .cost()
            .into()
    };
    let theirs = |start: &Tiles| astar(start, slides, bound, |&tiles| tiles == SOLVED).unwrap().1.into();
    row("200 random 8-puzzles, the same closures", &mut || starts.iter().map(ours).collect(), &mut || {
        starts.iter().map(theirs).collect()
    });
}

pub fn all() {
    table(&["work", "fewest", "`pathfinding` crate"]);
    turns();
    keys();
    eight_puzzle();
}
