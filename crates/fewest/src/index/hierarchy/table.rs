//! The lengths between all the nodes of a hierarchy's top. A node's *place* counts from the lowest of them.

use super::climb::Entry;
use super::{FAR, Parts};
use crate::base::memory::{self, Allocated};

pub(super) struct Table {
    side: usize,
    lengths: Vec<u64>,
}

/// A whole path by way of the top.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub length: u64,
    /// Where the climbs from the start and from the goal enter the top.
    pub places: [usize; 2],
}

impl Table {
    /// Row by row from the highest node down: the way to any higher node begins with an upward link.
    pub fn new(parts: &Parts, first: usize) -> Allocated<Self> {
        let side = parts.cells.len() - first;
        let mut lengths = memory::filled(side * side, FAR)?;
        for row in (0..side).rev() {
            lengths[row * side + row] = 0;
            for link in parts.up(first + row) {
                for col in row + 1..side {
                    let through = link.length + lengths[(link.to as usize - first) * side + col];
                    lengths[row * side + col] = lengths[row * side + col].min(through);
                }
            }
            (row + 1..side).for_each(|col| lengths[col * side + row] = lengths[row * side + col]);
        }
        Ok(Self { side, lengths })
    }

    #[inline(always)]
    pub fn row(&self, place: usize) -> &[u64] {
        &self.lengths[place * self.side..][..self.side]
    }

    /// The shortest, if it is shorter than `best`. The entries are in the order of their estimates.
    pub fn best_crossing(&self, forward: &[Entry], backward: &[Entry], mut best: u64) -> Option<Crossing> {
        let mut best_up = None;
        for up in forward {
            if up.estimate >= best {
                break;
            }
            let promising = &backward[..backward.partition_point(|down| down.estimate < best)];
            let row = self.row(up.place);
            let length = up.length + promising.iter().fold(FAR, |least, down| least.min(row[down.place] + down.length));
            if length < best {
                best = length;
                best_up = Some(up);
            }
        }
        let up = best_up?;
        let down = backward.iter().find(|down| up.length + self.row(up.place)[down.place] + down.length == best)?;
        Some(Crossing { length: best, places: [up.place, down.place] })
    }
}
