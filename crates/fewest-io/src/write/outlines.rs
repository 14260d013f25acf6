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
/// The offsets from a cell's first corner to where its side that is followed in each of those ways begins.
const BEGINNINGS: [[i64; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];

pub(super) struct Polygon {
    pub label: usize,
    /// The exterior ring comes first.
    pub rings: Vec<Ring>,
}

/// Cells of one label that follow each other in a row.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    end: u32,
    label: i32,
    /// An earlier run of the same polygon; or itself, if it is the first.
    parent: u32,
}

/// `label` gives that of a cell by its row-major index. Labels below 0 have no polygons.
pub(super) fn outlines(label: impl Fn(usize) -> i32, shape: Shape) -> Allocated<Vec<Polygon>> {
    let (mut runs, tops) = runs(&label, shape)?;
    let mut polygons = Vec::new();
    // The parent of each run becomes the number of its polygon.
    for index in 0..runs.len() {
        let Run { parent, label, .. } = runs[index];
        if parent as usize == index {
            runs[index].parent = polygons.len() as u32;
            memory::push(&mut polygons, Polygon { label: label as usize, rings: Vec::new() })?;
        } else {
            runs[index].parent = runs[parent as usize].parent;
        }
    }
    let mut is_followed = memory::zeros(shape.cells().div_ceil(64))?;
    for Top { run, place } in tops {
        let border = border_from(place.map(i64::from), &label, shape, &mut is_followed)?;
        let rings = &mut polygons[runs[run as usize].parent as usize].rings;
        for ring in if border.is_empty() { Vec::new() } else { simple_rings(border)? } {
            let place = if twice_the_area(&ring) > 0 { 0 } else { rings.len() };
            memory::reserve(rings, 1)?;
            rings.insert(place, ring);
        }
    }
    Ok(polygons)
}

/// The first cell of a stretch of a run that has another label above it. Every ring has one.
struct Top {
    run: u32,
    place: [u32; 2],
}

/// All runs in row-major order, each joined to those of its label that it touches above.
fn runs(label: &impl Fn(usize) -> i32, shape: Shape) -> Allocated<(Vec<Run>, Vec<Top>)> {
    let (mut runs, mut tops) = (Vec::<Run>::new(), Vec::new());
    let mut labels = memory::zeros::<i32>(shape.cols())?;
    let mut above = 0..0;
    for row in 0..shape.rows() {
        labels.iter_mut().zip(row * shape.cols()..).for_each(|(slot, index)| *slot = label(index));
        let (first_of_row, mut end) = (runs.len(), 0);
        for cells in labels.chunk_by(|a, b| a == b) {
            let run = Run { first: end, end: end + cells.len() as u32, label: cells[0], parent: runs.len() as u32 };
            end = run.end;
            if run.label < 0 {
                continue;
            }
            memory::push(&mut runs, run)?;
            above.start += runs[above.clone()].iter().take_while(|other| other.end <= run.first).count();
            let mut uncovered = run.first;
            for index in above.clone() {
                let other = runs[index];
                if other.first >= run.end {
                    break;
                } else if other.label == run.label {
                    if uncovered < other.first {
                        memory::push(&mut tops, Top { run: run.parent, place: [row as u32, uncovered] })?;
                    }
                    uncovered = other.end;
                    join(&mut runs, [index as u32, run.parent]);
                }
            }
            if uncovered < run.end {
                memory::push(&mut tops, Top { run: run.parent, place: [row as u32, uncovered] })?;
            }
        }
        above = first_of_row..runs.len();
    }
    Ok((runs, tops))
}

fn join(runs: &mut [Run], two: [u32; 2]) {
    let [a, b] = two.map(|mut run| {
        while runs[run as usize].parent != run {
            runs[run as usize].parent = runs[runs[run as usize].parent as usize].parent;
            run = runs[run as usize].parent;
        }
        run
    });
    runs[a.max(b) as usize].parent = a.min(b);
}

/// The corners where a border turns, from a cell's upper side on; none if it has been followed already.
fn border_from(
    mut place: [i64; 2],
    label: &impl Fn(usize) -> i32,
    shape: Shape,
    is_followed: &mut [u64],
) -> Allocated<Ring> {
    let index = |[row, col]: [i64; 2]| {
        ((row as usize) < shape.rows() && (col as usize) < shape.cols())
            .then(|| row as usize * shape.cols() + col as usize)
    };
    let own = index(place).map(label);
    let is_own = |place: [i64; 2]| index(place).map(label) == own;
    let mut corners = Vec::new();
    let mut way = 0;
    loop {
        if let Some(index) = index(place).filter(|_| way == 0) {
            let (word, bit) = (&mut is_followed[index / 64], 1 << (index % 64));
            if std::mem::replace(word, *word | bit) & bit != 0 {
                return Ok(corners);
            }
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
