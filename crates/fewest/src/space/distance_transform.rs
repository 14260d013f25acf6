//! What is nearest in a straight line.

use super::layout::At;
use super::terrain::Terrain;
use crate::base::cell::Axes;
use crate::base::memory::{self, Allocated};
use crate::base::shape::Block;

pub(crate) fn squared_distance(a: Axes, b: Axes, spacing: [f64; 3]) -> f64 {
    (0..3).map(|axis| ((a[axis] - b[axis]) as f64 * spacing[axis]).powi(2)).sum()
}

/// The size of a cell near some centres. On a globe it is that of the first centre's row.
pub(crate) fn spacing_near(terrain: &Terrain, centres: &[Axes]) -> [f64; 3] {
    terrain.spacing_at(centres.first().map_or(0.0, |centre| centre[1] as f64))
}

/// All the wanted cells that are at the least distance from any of some centres, in row-major order for each
/// centre. None if that cannot be told by looking `most_reach` cells far.
pub(crate) fn nearest(
    terrain: &Terrain,
    centres: &[Axes],
    most_reach: i64,
    is_wanted: impl Fn(At) -> bool,
) -> Allocated<Vec<At>> {
    let shape = terrain.shape();
    let spacing = spacing_near(terrain, centres);
    let finest = spacing.into_iter().fold(f64::INFINITY, f64::min);
    let mut found = Vec::new();
    let mut reach = 1;
    while reach <= most_reach {
        let mut least = f64::INFINITY;
        for &centre in centres {
            for cell in shape.cells_in(Block::at(centre).widened([reach; 3])) {
                let at = terrain.layout().at(cell);
                let square = squared_distance(cell.axes(), centre, spacing);
                if square <= least && is_wanted(at) {
                    if square < least {
                        found.clear();
                    }
                    least = square;
                    memory::push(&mut found, at)?;
                }
            }
        }
        let none_outside_is_as_near = least.sqrt() <= reach as f64 * finest;
        let covers_the_map = shape.sides().iter().all(|&side| reach >= side as i64);
        if none_outside_is_as_near || covers_the_map {
            return Ok(found);
        }
        reach *= 2;
    }
    Ok(Vec::new())
}

/// One parabola of a lower envelope.
#[derive(Clone, Copy)]
struct Parabola {
    place: f64,
    height: f64,
    /// The place from which on this parabola is the lowest.
    from: f64,
}

/// Turns 0 at some cells and infinity elsewhere into each cell's squared distance from the nearest of them.
/// Felzenszwalb and Huttenlocher, "Distance transforms of sampled functions", 2012.
pub(crate) fn squared_distances(values: &mut [f64], sides: [usize; 3], spacing: [f64; 3]) -> Allocated<()> {
    spread_along(0..3, values, sides, spacing)
}

/// The distance transform along some axes, for values that hold the squared distances along the others.
pub(super) fn spread_along(
    axes: impl Iterator<Item = usize>,
    values: &mut [f64],
    sides: [usize; 3],
    spacing: [f64; 3],
) -> Allocated<()> {
    let mut envelope = Vec::new();
    for axis in axes.filter(|&axis| sides[axis] > 1) {
        let len = sides[axis];
        let pitch: usize = sides[axis + 1..].iter().product();
        let scale = spacing[axis].powi(2);
        for line in 0..values.len() / len {
            let first = line / pitch * pitch * len + line % pitch;
            find_envelope(values[first..].iter().step_by(pitch).take(len), scale, &mut envelope)?;
            read_envelope(&envelope, scale, values[first..].iter_mut().step_by(pitch).take(len));
        }
    }
    Ok(())
}

fn find_envelope<'a>(line: impl Iterator<Item = &'a f64>, scale: f64, envelope: &mut Vec<Parabola>) -> Allocated<()> {
    envelope.clear();
    for (index, &height) in line.enumerate().filter(|(_, height)| height.is_finite()) {
        let place = index as f64;
        let mut from = f64::NEG_INFINITY;
        while let Some(last) = envelope.last() {
            from = ((height - last.height) / (scale * (place - last.place)) + place + last.place) / 2.0;
            if from > last.from {
                break;
            }
            envelope.pop();
        }
        memory::push(envelope, Parabola { place, height, from })?;
    }
    Ok(())
}

fn read_envelope<'a>(envelope: &[Parabola], scale: f64, line: impl Iterator<Item = &'a mut f64>) {
    let Some((mut lowest, mut rest)) = envelope.split_first() else { return };
    for (index, value) in line.enumerate() {
        while let [next, later @ ..] = rest
            && next.from < index as f64
        {
            (lowest, rest) = (next, later);
        }
        *value = lowest.height + scale * (index as f64 - lowest.place).powi(2);
    }
}
