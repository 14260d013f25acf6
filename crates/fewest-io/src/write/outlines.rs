//! The polygons of the cells that have one label.
//!
//! Cells that share sides make a polygon. Its border is followed with those cells on the right, and cut into a ring
//! wherever it comes to a corner again. So no ring touches itself, and a polygon has just one that runs with the
//! clock, which is its shell.

use fewest::Shape;
use fewest::internal::memory::{self, Allocated};
use rustc_hash::FxHashMap;

/// The rows and columns of corners, without the first again.
pub(super) type Ring = Vec<[u32; 2]>;

/// East, south, west and north: each is a right turn from the one before.
const WAYS: [[i64; 2]; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]];
/// From a cell's first corner to where its side that is followed in each of those ways begins.
const BEGINNINGS: [[i64; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];
const NO_PATCH: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Polygon {
    pub label: usize,
    /// The exterior ring comes first.
    pub rings: Vec<Ring>,
}

/// Labels below 0 have none.
pub(super) fn outlines(labels: &[i32], shape: Shape) -> Allocated<Vec<Polygon>> {
    let (patches, count) = Patches::of(labels, shape)?;
    let mut polygons = memory::filled(count, Polygon::default())?;
    // Every ring has an upper side of some cell.
    let mut is_followed = memory::filled(labels.len(), false)?;
    for index in 0..labels.len() {
        let patch = patches.numbers[index];
        let is_top = || index < shape.cols() || patches.numbers[index - shape.cols()] != patch;
        if patch == NO_PATCH || is_followed[index] || !is_top() {
            continue;
        }
        let Polygon { label, rings } = &mut polygons[patch as usize];
        *label = labels[index] as usize;
        for ring in simple_rings(patches.border_from(index, &mut is_followed)?)? {
            let place = if twice_the_area(&ring) > 0 { 0 } else { rings.len() };
            memory::reserve(rings, 1)?;
            rings.insert(place, ring);
        }
    }
    Ok(polygons)
}

struct Patches {
    shape: Shape,
    numbers: Vec<u32>,
}

impl Patches {
    /// And how many there are.
    fn of(labels: &[i32], shape: Shape) -> Allocated<(Self, usize)> {
        let mut this = Self { shape, numbers: memory::filled(labels.len(), NO_PATCH)? };
        let mut count = 0;
        let mut open = std::collections::VecDeque::new();
        for first in (0..labels.len()).filter(|&index| labels[index] >= 0) {
            if this.numbers[first] != NO_PATCH {
                continue;
            }
            this.numbers[first] = count;
            open.push_back(first);
            while let Some(index) = open.pop_front() {
                let place = this.place(index);
                for way in WAYS {
                    let Some(next) = this.index(plus(place, way)) else { continue };
                    if this.numbers[next] == NO_PATCH && labels[next] == labels[first] {
                        this.numbers[next] = count;
                        open.push_back(next);
                    }
                }
            }
            count += 1;
        }
        Ok((this, count as usize))
    }

    fn place(&self, index: usize) -> [i64; 2] {
        [index / self.shape.cols(), index % self.shape.cols()].map(|axis| axis as i64)
    }

    fn index(&self, [row, col]: [i64; 2]) -> Option<usize> {
        let is_on_map = (row as usize) < self.shape.rows() && (col as usize) < self.shape.cols();
        is_on_map.then(|| row as usize * self.shape.cols() + col as usize)
    }

    /// The corners where it turns, from a cell's upper side on.
    fn border_from(&self, first: usize, is_followed: &mut [bool]) -> Allocated<Ring> {
        let is_own =
            |place: [i64; 2]| self.index(place).is_some_and(|index| self.numbers[index] == self.numbers[first]);
        let mut corners = Vec::new();
        let mut place = self.place(first);
        let mut way = 0;
        loop {
            if let Some(index) = self.index(place).filter(|_| way == 0)
                && std::mem::replace(&mut is_followed[index], true)
            {
                return Ok(corners);
            }
            let ahead = plus(place, WAYS[way]);
            let left = (way + 3) % 4;
            let before = way;
            (place, way) = match (is_own(ahead), plus(ahead, WAYS[left])) {
                (false, _) => (place, (way + 1) % 4),
                (true, beyond) if is_own(beyond) => (beyond, left),
                (true, _) => (ahead, way),
            };
            if way != before {
                memory::push(&mut corners, plus(place, BEGINNINGS[way]).map(|axis| axis as u32))?;
            }
        }
    }
}

fn plus(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

/// Each from its least corner on.
fn simple_rings(border: Ring) -> Allocated<Vec<Ring>> {
    let mut rings = Vec::new();
    let mut open: Ring = memory::with_capacity(border.len())?;
    let mut places = FxHashMap::default();
    for corner in border {
        if let Some(&place) = places.get(&corner) {
            let ring = open.split_off(place);
            ring.iter().for_each(|corner| _ = places.remove(corner));
            memory::push(&mut rings, ring)?;
        }
        places.insert(corner, open.len());
        open.push(corner);
    }
    memory::push(&mut rings, open)?;
    for ring in &mut rings {
        let least = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap_or(0);
        ring.rotate_left(least);
    }
    Ok(rings)
}

/// Above 0 if it runs with the clock, where rows run down.
fn twice_the_area(ring: &Ring) -> i64 {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    sides.map(|(a, b)| i64::from(a[1]) * i64::from(b[0]) - i64::from(b[1]) * i64::from(a[0])).sum()
}
