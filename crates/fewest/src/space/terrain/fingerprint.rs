//! A hash of all that decides what a step costs, which ties an index to its map. See `docs/index-format.md`.

use xxhash_rust::xxh3::Xxh3;

use super::edging::EdgeLists;
use super::{Movement, Terrain};
use crate::base::cell::Cell;
use crate::base::memory::Allocated;
use crate::space::distortion::Distortion;
use crate::space::globe::Globe;
use crate::space::slopes::{Climbing, Slope};

/// Numbers are hashed this many at a time.
const PIECE: usize = 512;

impl Terrain {
    /// A hash of the terrain, which does not depend on how the costs are stored.
    pub fn fingerprint(&self) -> Allocated<u64> {
        // Taken apart, so that a new field does not compile until it is hashed, or known to follow from the rest.
        let Self {
            layout,
            stacked: _,
            costs,
            movement,
            slopes,
            edges: _,
            range: _,
            steps: _,
            geodesics: _,
            surface: _,
            has_new_edges: _,
            properties: _,
            bare_properties: _,
        } = self;
        // Floors show as flat moves on a map with layers.
        let Movement { moves, corners, model, spacing, wrap, globe, distortion, has_floors: _ } = movement;
        let shape = layout.shape;

        let mut hasher = Xxh3::new();
        for side in [shape.layers().unwrap_or(0), shape.rows(), shape.cols()] {
            hasher.update(&(side as u64).to_le_bytes());
        }
        hash_numbers(&mut hasher, spacing.iter().copied());
        hasher.update(format!("{moves} {corners} {model}").as_bytes());
        for start in layout.row_starts() {
            let row = start..start + shape.cols();
            hash_numbers(&mut hasher, row.clone().map(|at| costs.get(at)));
            if let Some(slopes) = slopes {
                hash_numbers(&mut hasher, slopes.heights()[row.clone()].iter().copied());
                let modes = slopes.modes().get(row).unwrap_or_default();
                hash_numbers(&mut hasher, modes.iter().map(|&mode| f64::from(mode as u8)));
            }
        }
        if let Some(slopes) = slopes {
            hash_climbing(&mut hasher, slopes.climbing());
        }
        if let Some(wrap) = wrap {
            hasher.update(format!("wrap {wrap}").as_bytes());
        }
        hash_rows(&mut hasher, "globe", globe.map(Globe::numbers).into_iter());
        // In singles, since the sines of two machines may differ in their last bits.
        let (_, metrics) = distortion.as_ref().map(Distortion::mesh).unwrap_or_default();
        hash_rows(&mut hasher, "distortion", metrics.iter().map(|metric| metric.map(|term| (term as f32).into())));

        let number = |cell: Cell| layout.unpadded(layout.at(cell)) as f64;
        let priced = |&([from, to], cost): &([Cell; 2], f64)| [number(from), number(to), cost];
        let EdgeLists { fences, costs, portals, arrows } = self.edge_lists()?;
        hash_rows(&mut hasher, "fences", fences.iter().map(|ends| ends.map(number)));
        hash_rows(&mut hasher, "edges", costs.iter().map(priced));
        hash_rows(&mut hasher, "portals", portals.iter().map(priced));
        hash_rows(&mut hasher, "arrows", arrows.iter().map(|&(cell, arrow)| [number(cell), f64::from(arrow as u8)]));
        Ok(hasher.digest())
    }
}

fn hash_climbing(hasher: &mut Xxh3, Climbing { slope, max_climb, max_drop, max_slope }: &Climbing) {
    match slope {
        Slope::Tobler => {}
        Slope::Table(rows) => hash_rows(hasher, "table", rows.iter().map(|&row| <[f64; 2]>::from(row))),
        _ => hasher.update(slope.to_string().as_bytes()),
    }
    for (name, most) in [("max-climb", max_climb), ("max-drop", max_drop), ("max-slope", max_slope)] {
        hash_rows(hasher, name, most.map(|most| [most]).into_iter());
    }
}

/// Nothing at all if there are none, so that a map without them keeps its fingerprint.
fn hash_rows<const LEN: usize>(hasher: &mut Xxh3, name: &str, rows: impl ExactSizeIterator<Item = [f64; LEN]>) {
    if rows.len() > 0 {
        hasher.update(name.as_bytes());
        rows.flatten().for_each(|number| hasher.update(&number.to_le_bytes()));
    }
}

fn hash_numbers(hasher: &mut Xxh3, mut numbers: impl ExactSizeIterator<Item = f64>) {
    let mut piece = [[0; 8]; PIECE];
    while numbers.len() > 0 {
        let len = numbers.len().min(PIECE);
        piece.iter_mut().zip(numbers.by_ref()).for_each(|(bytes, number)| *bytes = number.to_le_bytes());
        hasher.update(piece[..len].as_flattened());
    }
}
