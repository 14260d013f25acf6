//! A queue for integer keys that grow slowly: a ring of stacks, all in one list.
//!
//! The order within a stack is last in, first out, and a key past the ring counts as its last. So a search
//! may expand a node too early, and must queue it again when it improves.

use crate::base::memory::{self, Allocated};

const RING: usize = 4096;
/// The place in the list that stands for no entry.
const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Entry {
    item: u32,
    under: u32,
}

pub(crate) struct Stacks {
    /// Each stack's top entry.
    tops: Vec<u32>,
    occupied: [u64; RING / 64],
    entries: Vec<Entry>,
    len: usize,
    /// The key of the stack being emptied.
    pub now: u64,
}

impl Default for Stacks {
    fn default() -> Self {
        Self { tops: Vec::new(), occupied: [0; RING / 64], entries: Vec::new(), len: 0, now: 0 }
    }
}

impl Stacks {
    pub fn reset(&mut self, least_key: u64) -> Allocated<()> {
        memory::grow(&mut self.tops, RING, NONE)?;
        while self.len > 0 {
            self.pop();
        }
        self.entries.clear();
        self.entries.push(Entry::default());
        self.now = least_key;
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: u32) -> Allocated<()> {
        let slot = key.max(self.now).min(self.now + RING as u64 - 1) as usize % RING;
        memory::push(&mut self.entries, Entry { item, under: self.tops[slot] })?;
        self.tops[slot] = self.entries.len() as u32 - 1;
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        self.len = self.len.checked_sub(1)?;
        loop {
            let slot = self.now as usize % RING;
            let ahead = self.occupied[slot / 64] >> (slot % 64);
            if ahead != 0 {
                self.now += u64::from(ahead.trailing_zeros());
                break;
            }
            self.now += 64 - slot as u64 % 64;
        }
        let slot = self.now as usize % RING;
        let Entry { item, under } = self.entries[self.tops[slot] as usize];
        self.tops[slot] = under;
        self.occupied[slot / 64] &= !(u64::from(under == NONE) << (slot % 64));
        Some(item)
    }
}
