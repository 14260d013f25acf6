//! A path as a line of positions, and as CSV.

use std::io::{self, Write};

use fewest::internal::memory;
use fewest::{Map, Path, Shape};

use crate::MapInfo;
use crate::error::Result;

type Point = [f64; 2];

/// What a path's map adds to its cells.
#[derive(Debug)]
pub struct Course {
    pub(super) is_on_globe: bool,
    /// The offset from the cell that names an agent to its middle, along each axis.
    to_middle: f64,
    /// The length so far, at each position.
    pub(super) lengths: Vec<f64>,
    /// The height at each cell; empty if the map has none.
    heights: Vec<f64>,
}

impl Course {
    pub(super) fn of(path: &Path, map: &Map) -> Result<Self> {
        let cells = if map.slope().is_some() { path.cells() } else { &[] };
        Ok(Self {
            is_on_globe: map.globe().is_some(),
            to_middle: (map.size() - 1) as f64 / 2.0,
            lengths: map.lengths_along(path)?,
            heights: memory::collect(cells.iter().map(|&cell| map.height(cell).unwrap_or(f64::NAN)))?,
        })
    }

    /// For a map that is not in memory, whose cells have some height and width at any row.
    pub fn without_map(path: &Path, shape: Shape, is_on_globe: bool, spacing_at: impl Fn(f64) -> Point) -> Self {
        let leg = |ends: &[Point]| {
            let [tall, wide] = spacing_at(ends[0][0].midpoint(ends[1][0]));
            (tall * (ends[1][0] - ends[0][0])).hypot(wide * (ends[1][1] - ends[0][1]))
        };
        let length = unbroken(path, shape).windows(2).map(leg).fold(0.0, |sum, leg| sum + leg);
        Self { is_on_globe, to_middle: 0.0, lengths: vec![length], heights: Vec::new() }
    }

    pub(super) fn middle(&self, position: Point) -> Point {
        position.map(|axis| axis + self.to_middle)
    }

    /// The grade of the step to a cell, in percent.
    fn grade(&self, cell: usize) -> f64 {
        let since = |values: &[f64]| values[cell] - values[cell.saturating_sub(1)];
        if since(&self.lengths) > 0.0 { 100.0 * since(&self.heights) / since(&self.lengths) } else { 0.0 }
    }
}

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

/// Writes a path as a CSV. On a map with heights, it is a profile too.
pub(super) fn write_csv(out: &mut impl Write, path: &Path, course: &Course, info: &MapInfo) -> io::Result<()> {
    if info.shape.layers().is_some() {
        writeln!(out, "layer,row,col")?;
        return path.cells().iter().try_for_each(|cell| writeln!(out, "{cell}"));
    }
    let world = info.georeference();
    let profile = if course.heights.is_empty() { "" } else { ",distance,height,grade,cost" };
    writeln!(out, "row,col{}{profile}", world.map_or("", |_| ",x,y"))?;
    for (index, [row, col]) in positions(path).into_iter().enumerate() {
        write!(out, "{row},{col}")?;
        if let Some([x, y]) = world.map(|world| world.point_at(course.middle([row, col]))) {
            write!(out, ",{x},{y}")?;
        }
        if let Some(height) = course.heights.get(index) {
            write!(out, ",{},{height},{},{}", course.lengths[index], course.grade(index), path.costs()[index])?;
        }
        writeln!(out)?;
    }
    Ok(())
}
