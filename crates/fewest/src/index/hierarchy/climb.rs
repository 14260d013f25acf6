//! The upward search from one end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::subgoals::Origin;
use super::{FAR, Hierarchy};
use crate::base::memory::{self, Allocated};
use crate::kernels::jump_points::Floor;
use crate::space::layout::At;

/// Joining an end to the subgoals in its sight counts as this many cells of progress.
const CELLS_TO_JOIN: usize = 8;
/// And so many steps of its sweeps count as one more.
const STEPS_A_CELL: usize = 6;

/// Where a node was reached from.
#[derive(Clone, Copy)]
pub(super) enum Via {
    End(At),
    Node(u32),
}

/// A node of the top that a climb reached.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// A bound on any whole path through it.
    pub estimate: u64,
    /// Counted from the first of the top.
    pub place: usize,
    pub length: u64,
}

/// The best path so far.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub length: u64,
    /// Where its two climbs meet, unless it passes no node, or its cost alone is wanted.
    pub summit: Option<u32>,
}

#[derive(Default)]
pub(super) struct Climb {
    pub lengths: Vec<u64>,
    pub parents: Vec<Via>,
    pub keeps_parents: bool,
    /// One bit for each node that is still to be expanded.
    waiting: Vec<u64>,
    pub reached: Vec<u32>,
    pub entries: Vec<Entry>,
    /// The steps that it took to join the ends to the subgoals in their sight.
    swept: usize,
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Climb {
    /// Climbs up to the top.
    pub fn run(&mut self, hierarchy: &Hierarchy, floor: Floor, ends: impl Iterator<Item = At>) -> Allocated<()> {
        let first_of_top = hierarchy.first_of_top;
        let nodes = hierarchy.parts.cells.len();
        self.reset(nodes)?;
        for end in ends {
            let join = |at: At, length: u64| self.relax(hierarchy.nodes[&at] as usize, length, Via::End(end));
            let swept = hierarchy.subgoals.in_sight(floor, end, Origin::End, join);
            self.swept += swept;
        }
        let mut word = 0;
        while let Some(skipped) = self.waiting[word..nodes.div_ceil(64)].iter().position(|&bits| bits != 0) {
            word += skipped;
            let node = word * 64 + self.waiting[word].trailing_zeros() as usize;
            self.waiting[word] &= self.waiting[word] - 1;
            memory::push(&mut self.reached, node as u32)?;
            if node < first_of_top {
                self.expand(hierarchy, node);
            } else {
                memory::push(
                    &mut self.entries,
                    Entry { estimate: 0, place: node - first_of_top, length: self.lengths[node] },
                )?;
            }
        }
        Ok(())
    }

    /// The climb's work, as cells of progress.
    pub fn cells(&self) -> usize {
        CELLS_TO_JOIN + self.swept / STEPS_A_CELL + self.reached.len()
    }

    fn reset(&mut self, nodes: usize) -> Allocated<()> {
        self.swept = 0;
        self.reached.drain(..).for_each(|node| self.lengths[node as usize] = FAR);
        self.entries.clear();
        memory::grow(&mut self.lengths, nodes, FAR)?;
        memory::grow(&mut self.parents, nodes, Via::Node(0))?;
        memory::grow(&mut self.waiting, nodes.div_ceil(64), 0)
    }

    #[inline(always)]
    fn expand(&mut self, hierarchy: &Hierarchy, node: usize) {
        let length = self.lengths[node];
        let links = hierarchy.parts.up(node);
        let from_above = links.iter().fold(FAR, |least, link| least.min(self.lengths[link.to as usize] + link.length));
        // A node that is nearer from above is on no best path that goes up.
        if from_above >= length {
            links.iter().for_each(|link| self.relax(link.to as usize, length + link.length, Via::Node(node as u32)));
        }
    }

    #[inline(always)]
    fn relax(&mut self, node: usize, length: u64, via: Via) {
        if self.keeps_parents {
            let better = length < self.lengths[node];
            self.parents[node] = std::hint::select_unpredictable(better, via, self.parents[node]);
        }
        self.lengths[node] = self.lengths[node].min(length);
        self.waiting[node / 64] |= 1 << (node % 64);
    }

    /// Orders the entries by their promise. `remaining` bounds the length from a place in the top to the other end.
    pub fn rank_entries(&mut self, remaining: impl Fn(usize) -> u64) {
        self.entries.iter_mut().for_each(|entry| entry.estimate = entry.length + remaining(entry.place));
        self.entries.sort_unstable_by_key(|entry| entry.estimate);
    }

    /// Goes on over the core by A*, to meet the other climb. `remaining` bounds the length from a node to its end.
    pub fn cross_core(
        &mut self,
        hierarchy: &Hierarchy,
        other: &Self,
        remaining: impl Fn(usize) -> u64,
        best: &mut Meeting,
    ) -> Allocated<()> {
        self.open.clear();
        for entry in &self.entries {
            let node = hierarchy.first_of_top + entry.place;
            memory::push_to_heap(&mut self.open, Reverse((entry.length + remaining(node), node as u32)))?;
        }
        while let Some(Reverse((estimate, node))) = self.open.pop()
            && estimate < best.length
        {
            let length = self.lengths[node as usize];
            let is_outdated = estimate > length + remaining(node as usize);
            if is_outdated {
                continue;
            }
            for link in hierarchy.parts.up(node as usize) {
                let to = link.to as usize;
                let through = length + link.length;
                if through >= self.lengths[to] {
                    continue;
                }
                memory::push(&mut self.reached, link.to)?;
                self.lengths[to] = through;
                self.parents[to] = Via::Node(node);
                if through + other.lengths[to] < best.length {
                    *best = Meeting { length: through + other.lengths[to], summit: Some(link.to) };
                }
                let estimate = through + remaining(to);
                if estimate < best.length {
                    memory::push_to_heap(&mut self.open, Reverse((estimate, link.to)))?;
                }
            }
        }
        Ok(())
    }
}
