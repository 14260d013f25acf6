//! A hash of all that decides what a step costs, which ties an index to its map. See `docs/index-format.md`.

use xxhash_rust::xxh3::Xxh3;

use super::{Movement, Terrain};

/// Numbers are hashed this many at a time.
const PIECE: usize = 512;

impl Terrain {
    /// It does not depend on how the costs are stored.
    pub fn fingerprint(&self) -> u64 {
        // Taken apart, so that a new field does not compile until it is hashed, or known to follow from the rest.
        let Self { layout, costs, movement, slopes, range: _, steps: _, traits: _ } = self;
        let Movement { moves, corners, model, spacing } = movement;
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
                hash_numbers(&mut hasher, slopes.heights()[row].iter().copied());
            }
        }
        hasher.digest()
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
