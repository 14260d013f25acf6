//! The cells that a plan's agents hold at each time, and the moves that they rule out, as bits by tile.

use rustc_hash::FxHashMap;

use super::Node;
use super::roadmap::{Closures, Roadmap, split};
use crate::base::memory::{self, Allocated};

/// A tile gets memory for this many times at once, when an agent first comes to it in one of them.
const SPAN: usize = 32;

pub(super) struct Timetable<'a> {
    roadmap: &'a Roadmap,
    /// No path lasts until this time.
    pub horizon: usize,
    /// For each span of time and tile, the number of its block. Block 0 stays empty.
    blocks: Vec<u32>,
    /// A block has a record for each time: the cells that are held, and for each slot those whose step is ruled out.
    words: Vec<u64>,
    record_len: usize,
    /// The links that may not be taken, by their time and their ends.
    closed_links: FxHashMap<(usize, Node, Node), ()>,
}

/// A tile at one time.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    timetable: &'a Timetable<'a>,
    words: &'a [u64],
    time: usize,
}

impl Record<'_> {
    #[inline(always)]
    pub fn held(self) -> u64 {
        self.words[0]
    }
}

impl Closures for Record<'_> {
    #[inline(always)]
    fn of_slot(&self, slot: usize) -> u64 {
        self.words[1 + slot]
    }

    fn of_link(&self, from: Node, to: Node) -> bool {
        self.timetable.closed_links.contains_key(&(self.time, from, to))
    }
}

impl<'a> Timetable<'a> {
    pub fn new(roadmap: &'a Roadmap, horizon: usize) -> Allocated<Self> {
        let record_len = 1 + roadmap.slots;
        Ok(Self {
            roadmap,
            horizon,
            blocks: memory::lazy_zeros(horizon.div_ceil(SPAN).saturating_mul(roadmap.tiles))?,
            words: memory::lazy_zeros(SPAN * record_len)?,
            record_len,
            closed_links: FxHashMap::default(),
        })
    }

    #[inline(always)]
    pub fn at(&self, tile: usize, time: usize) -> Record<'_> {
        let block = self.blocks[time / SPAN * self.roadmap.tiles + tile] as usize;
        Record {
            timetable: self,
            words: &self.words[(block * SPAN + time % SPAN) * self.record_len..][..self.record_len],
            time,
        }
    }

    #[inline(always)]
    pub fn is_held(&self, node: Node, time: usize) -> bool {
        let (tile, bit) = split(node);
        self.at(tile, time).held() & bit != 0
    }

    /// Whether a move or a wait that begins at a time meets no agent.
    #[inline]
    pub fn admits(&self, from: Node, to: Node, time: usize) -> bool {
        let is_closed = || {
            let (tile, bit) = split(from);
            let record = self.at(tile, time);
            self.roadmap.slot(from, to).map_or_else(|| record.of_link(from, to), |slot| record.of_slot(slot) & bit != 0)
        };
        !self.is_held(to, time + 1) && (from == to || !is_closed())
    }

    /// The time from which no agent comes to a cell.
    pub fn free_from(&self, node: Node) -> usize {
        (0..self.horizon).rfind(|&time| self.is_held(node, time)).map_or(0, |time| time + 1)
    }

    /// Whether a path meets no agent, nor does its own agent once it stays at its end.
    pub fn admits_path(&self, path: &[Node]) -> bool {
        (1..path.len()).all(|time| self.admits(path[time - 1], path[time], time - 1))
            && self.free_from(path[path.len() - 1]) < path.len()
    }

    /// Enters a path, or takes it out again. No two paths of a plan set the same bit.
    pub fn toggle(&mut self, path: &[Node]) -> Allocated<()> {
        for time in 0..self.horizon {
            self.flip(path[time.min(path.len() - 1)], time, 0)?;
        }
        for (time, pair) in path.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            self.flip_move(pair[1], pair[0], time)?;
            if let Some([a, b]) = self.roadmap.crossed(pair[0], pair[1]) {
                self.flip_move(a, b, time)?;
                self.flip_move(b, a, time)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn flip_move(&mut self, from: Node, to: Node, time: usize) -> Allocated<()> {
        if let Some(slot) = self.roadmap.slot(from, to) {
            return self.flip(from, time, 1 + slot);
        } else if self.closed_links.remove(&(time, from, to)).is_none() {
            memory::reserve_entry(&mut self.closed_links)?;
            self.closed_links.insert((time, from, to), ());
        }
        Ok(())
    }

    #[inline(always)]
    fn flip(&mut self, node: Node, time: usize, word: usize) -> Allocated<()> {
        let ((tile, bit), block_len) = (split(node), SPAN * self.record_len);
        let block = &mut self.blocks[time / SPAN * self.roadmap.tiles + tile];
        if *block == 0 {
            memory::reserve(&mut self.words, block_len)?;
            *block = (self.words.len() / block_len) as u32;
            self.words.resize(self.words.len() + block_len, 0);
        }
        self.words[*block as usize * block_len + time % SPAN * self.record_len + word] ^= bit;
        Ok(())
    }
}
