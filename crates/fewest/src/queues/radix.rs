//! A radix heap: an exact queue for keys that never fall below the last one taken.
//!
//! Equal keys leave last in, first out, which sends A* straight down a run of ties.
//! Ahuja, Mehlhorn, Orlin and Tarjan, "Faster algorithms for the shortest path problem", 1990.

use crate::base::memory::{self, Allocated};

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    item: u32,
}

pub(crate) struct RadixHeap {
    /// The buckets, by the highest bit in which a key differs from `last`.
    buckets: [Vec<Entry>; 65],
    last: u64,
}

impl RadixHeap {
    pub fn new() -> Self {
        Self { buckets: [const { Vec::new() }; 65], last: 0 }
    }

    /// A key below the last one taken counts as equal to it.
    #[inline]
    pub fn push(&mut self, key: u64, item: u32) -> Allocated<()> {
        let key = key.max(self.last);
        let bucket = (u64::BITS - (key ^ self.last).leading_zeros()) as usize;
        memory::push(&mut self.buckets[bucket], Entry { key, item })
    }

    #[inline]
    pub fn pop(&mut self) -> Allocated<Option<u32>> {
        if self.buckets[0].is_empty()
            && let Some(first) = self.buckets.iter().position(|bucket| !bucket.is_empty())
        {
            let mut entries = std::mem::take(&mut self.buckets[first]);
            self.last = entries.iter().map(|entry| entry.key).min().unwrap_or(self.last);
            entries.drain(..).try_for_each(|entry| self.push(entry.key, entry.item))?;
            self.buckets[first] = entries;
        }
        Ok(self.buckets[0].pop().map(|entry| entry.item))
    }
}
