//! A path as a line of positions, and as CSV.

use std::io::{self, Write};

use fewest::{Path, Shape};

use crate::MapInfo;

type Point = [f64; 2];

/// The rows and columns that a path goes through on a flat map: its bends, if it has any.
pub(super) fn positions(path: &Path) -> Vec<Point> {
    path.points()
        .map_or_else(|| path.cells().iter().map(|cell| [cell.row() as f64, cell.col() as f64]).collect(), <[_]>::to_vec)
}

/// The rows and columns that a path goes through, counting on past each side that it wraps around.
pub(super) fn unbroken(path: &Path, shape: Shape) -> Vec<Point> {
    let mut points = positions(path);
    let sides = [shape.rows(), shape.cols()].map(|side| side as f64);
    let mut shift = [0.0; 2];
    for number in (1..points.len()).filter(|_| path.points().is_none()) {
        for axis in 0..2 {
            let gap = points[number][axis] + shift[axis] - points[number - 1][axis];
            if 2.0 * gap.abs() > sides[axis] && path.wraps().binary_search(&(number - 1)).is_ok() {
                shift[axis] -= sides[axis].copysign(gap);
            }
            points[number][axis] += shift[axis];
        }
    }
    points
}

/// An unbroken line, cut at the sides of the map, with each part on the map.
pub(super) fn on_the_map(line: &[Point], shape: Shape) -> Vec<Vec<Point>> {
    let by_rows = cut(line, 0, -0.5, shape.rows() as f64);
    by_rows.iter().flat_map(|part| cut(part, 1, -0.5, shape.cols() as f64)).collect()
}

/// Cuts a line wherever one axis passes `first` and a multiple of `period`, and brings each part to the first period.
/// A part has at least two points.
pub(super) fn cut(line: &[Point], axis: usize, first: f64, period: f64) -> Vec<Vec<Point>> {
    let turn_of = |place: f64| ((place - first) / period).floor();
    let mut parts: Vec<(f64, Vec<Point>)> = Vec::new();
    let legs = line.windows(2).map(|leg| (leg[0], leg[1]));
    for (mut from, to) in legs.chain((line.len() == 1).then_some((line[0], line[0]))) {
        loop {
            let turn = turn_of(from[axis]) + f64::from(to[axis] > from[axis]);
            let is_on_side = first + turn * period == from[axis];
            let side = first + (turn - f64::from(is_on_side && to[axis] < from[axis])) * period;
            let share = (side - from[axis]) / (to[axis] - from[axis]);
            let mut end = to;
            if share > 0.0 && share < 1.0 {
                end[1 - axis] = from[1 - axis] + (to[1 - axis] - from[1 - axis]) * share;
                end[axis] = side;
            }
            let turn = turn_of(from[axis].midpoint(end[axis]));
            match parts.last_mut() {
                Some((last, part)) if *last == turn || from[axis] == end[axis] => part.push(end),
                _ => parts.push((turn, vec![from, end])),
            }
            if end == to {
                break;
            }
            from = end;
        }
    }
    for (turn, part) in &mut parts {
        part.iter_mut().for_each(|point| point[axis] -= *turn * period);
    }
    parts.into_iter().map(|(_, part)| part).collect()
}

pub(super) fn write_csv(out: &mut impl Write, path: &Path, info: &MapInfo) -> io::Result<()> {
    let layer = info.shape.layers().map_or("", |_| "layer,");
    let world = info.georeference();
    writeln!(out, "{layer}row,col{}", world.map_or("", |_| ",x,y"))?;
    if layer.is_empty() {
        positions(path).into_iter().try_for_each(|[row, col]| match world.map(|world| world.point_at([row, col])) {
            Some([x, y]) => writeln!(out, "{row},{col},{x},{y}"),
            None => writeln!(out, "{row},{col}"),
        })
    } else {
        path.cells().iter().try_for_each(|cell| writeln!(out, "{cell}"))
    }
}
