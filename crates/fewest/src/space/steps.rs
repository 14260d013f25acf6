//! The table of steps that a choice of moves, corners and spacing comes to.

use super::cell_shape::CellShape;
use super::layout::Layout;
use super::moves::{Corners, Moves};
use super::stagger::Stagger;
use super::terrain::Movement;
use crate::base::error::{Result, require};
use crate::base::shape::Shape;

/// Layers, rows and columns.
pub(crate) type Delta = [i32; 3];

const LONGEST_OFFSET: u32 = 64;
const MOST_OFFSETS: usize = 1024;

/// North, east, south, west. These and the diagonals are in the order of [`Heading`](super::heading::Heading).
const STRAIGHT: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
/// Diagonal `i` lies between straight steps `i` and `i + 1`.
const DIAGONAL: [(i32, i32); 4] = [(-1, 1), (1, 1), (1, -1), (-1, -1)];
const LONG: [(i32, i32); 8] = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)];

/// What a step needs besides a free cell at each end. Offsets are from the cell that it leaves.
#[derive(Clone, Debug)]
pub(crate) enum Needs {
    Nothing,
    BothFree([isize; 2]),
    EitherFree([isize; 2]),
    /// Both crossed cells are free, and count in the mean.
    Crossing([isize; 2]),
    /// All the cells of one of these ways are free.
    SomeWay(Vec<Vec<isize>>),
    /// The line that it leaves is shifted, or is not.
    Line {
        stagger: Stagger,
        is_shifted: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// The step's index among the terrain's steps.
    pub number: usize,
    pub delta: Delta,
    pub offset: isize,
    /// The step's length. On a globe it is the least that the step has.
    pub length: f64,
    pub needs: Needs,
}

/// The steps' directions. Straight ones come first, so that ties go to them.
pub(crate) fn deltas(&Movement { ref moves, has_floors, .. }: &Movement, shape: Shape) -> Result<Vec<Delta>> {
    let flat =
        |groups: &[&[(i32, i32)]]| groups.iter().copied().flatten().map(|&(rows, cols)| [0, rows, cols]).collect();
    let solid = |most_axes: usize| {
        let cube = || (0..27).map(|index| [index / 9 - 1, index / 3 % 3 - 1, index % 3 - 1]);
        (1..=most_axes).flat_map(|axes| cube().filter(move |&delta| axes_moved(delta) == axes)).collect()
    };
    let for_volumes = matches!(moves, Moves::Six | Moves::Eighteen | Moves::TwentySix);
    if has_floors {
        require!(shape.layers().is_some(), "floors are the layers of a volume, and this map is flat");
        require!(!for_volumes, "moves {moves} go between layers, but only portals join floors; give flat moves");
        require!(
            !matches!(moves, Moves::Any | Moves::Smooth),
            "moves {moves} takes no portals to join floors; moves 16 does"
        );
    } else {
        require!(
            for_volumes || shape.layers().is_none(),
            "a volume takes moves 6, 18 or 26; moves {moves} needs floors"
        );
    }
    require!(!for_volumes || shape.layers().is_some(), "moves {moves} are for volumes, and this map is flat");
    Ok(match moves {
        // Lines at any angle connect just what these do.
        Moves::Four | Moves::Any => flat(&[&STRAIGHT]),
        Moves::Eight | Moves::Smooth | Moves::King | Moves::Hex | Moves::Hexagons(_) => flat(&[&STRAIGHT, &DIAGONAL]),
        Moves::Sixteen => flat(&[&STRAIGHT, &DIAGONAL, &LONG]),
        Moves::Knight => flat(&[&LONG]),
        Moves::Staggered(stagger) => {
            let mut deltas: Vec<Delta> = flat(&[&STRAIGHT, &DIAGONAL]);
            // Diamonds in one line touch only at their tips.
            deltas.retain(|delta| delta[stagger.axes().0] != 0);
            deltas
        }
        Moves::Offsets(offsets) => {
            require!((1..=MOST_OFFSETS).contains(&offsets.len()), "a list of moves holds 1 to {MOST_OFFSETS} offsets");
            let mut distinct = Vec::new();
            for &(rows, cols) in offsets {
                require!(
                    (1..=LONGEST_OFFSET).contains(&rows.unsigned_abs().max(cols.unsigned_abs())),
                    "the move {rows},{cols} must go 1 to {LONGEST_OFFSET} cells along its longer axis"
                );
                if !distinct.contains(&(rows, cols)) {
                    distinct.push((rows, cols));
                }
            }
            flat(&[&distinct])
        }
        Moves::Six => solid(1),
        Moves::Eighteen => solid(2),
        Moves::TwentySix => solid(3),
    })
}

/// On cells that are not square, that is the longer side that a step goes along.
pub(super) fn has_length_of_one(moves: &Moves) -> bool {
    matches!(moves, Moves::King | Moves::Knight | Moves::Hex | Moves::Hexagons(_) | Moves::Staggered(_))
}

pub(super) fn axes_moved(delta: Delta) -> usize {
    delta.iter().filter(|&&axis| axis != 0).count()
}

pub(crate) fn reach(delta: Delta) -> usize {
    delta.iter().fold(0, |longest, axis| longest.max(axis.unsigned_abs() as usize))
}

/// The two cells that a long step of the sixteen crosses, in order.
pub(super) fn crossed_by(delta: Delta) -> [Delta; 2] {
    [delta.map(|axis| axis / 2), delta.map(i32::signum)]
}

impl Step {
    pub fn new(number: usize, delta: Delta, movement: &Movement, layout: &Layout) -> Self {
        let &Movement { ref moves, corners, spacing, .. } = movement;
        let length = match has_length_of_one(moves) {
            true => (0..3).filter(|&axis| delta[axis] != 0).map(|axis| spacing[axis]).fold(0.0, f64::max),
            false => (0..3).map(|axis| (f64::from(delta[axis]) * spacing[axis]).powi(2)).sum::<f64>().sqrt(),
        };
        let needs = match (moves, CellShape::of(moves).stagger()) {
            _ if axes_moved(delta) == 1 => Needs::Nothing,
            (_, Some(stagger)) => Needs::Line { stagger, is_shifted: delta[stagger.axes().1] > 0 },
            (Moves::Sixteen, _) if reach(delta) == 2 => {
                Needs::Crossing(crossed_by(delta).map(|cell| layout.offset(cell)))
            }
            _ if reach(delta) > 1 => Needs::Nothing,
            _ => corner_needs(delta, corners, layout),
        };
        Self { number, delta, offset: layout.offset(delta), length, needs }
    }
}

fn corner_needs(delta: Delta, corners: Corners, layout: &Layout) -> Needs {
    let along = |axis: usize| layout.offset(std::array::from_fn(|other| if other == axis { delta[axis] } else { 0 }));
    let parts = [0, 1, 2].map(along);
    let sides = match parts {
        [0, a, b] | [a, 0, b] | [a, b, 0] => Some([a, b]),
        _ => None,
    };
    let [a, b, c] = parts;
    match (corners, sides) {
        (Corners::Both, _) => Needs::Nothing,
        (Corners::Never, Some(sides)) => Needs::BothFree(sides),
        (Corners::One, Some(sides)) => Needs::EitherFree(sides),
        (Corners::Never, None) => Needs::SomeWay(vec![vec![a, b, c, a + b, a + c, b + c]]),
        (Corners::One, None) => Needs::SomeWay(
            [(a, b), (a, c), (b, a), (b, c), (c, a), (c, b)].map(|(first, then)| vec![first, first + then]).into(),
        ),
    }
}
