//! A queue for costs of any size: a ring of unsorted buckets, with a heap at either end.
//!
//! A bucket's entries come out in the order they went in. A search may so expand a cell too early; it
//! then improves and queues it again, so its answer never depends on the width. Entries that fall into
//! the bucket being emptied go through a heap, which means that no cell is expanded more than twice.
//! Entries past the ring wait in another heap. Costs of 0, or that span many orders, thus get a heap's
//! speed, and all others constant time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::costs::Spread;
use crate::base::memory::{self, Allocated};

const RING: usize = 1024;
/// The ring is at least this many high steps long.
const STEPS_IN_RING: f64 = 4.0;
/// All greater keys share the bucket of this number, which fits an `i64` with room to spare.
const LAST_BUCKET: f64 = 4e18;
/// Up to here, a double counts buckets exactly.
const EXACT_BUCKETS: f64 = 1e15;
/// With fewer entries, working out their slots beforehand does not pay.
const MANY: usize = 8;

/// A key as its bits, which order as non-negative doubles do, and what it belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub bits: u64,
    pub item: u32,
    /// A number for the search's own use.
    pub tag: u32,
}

impl Entry {
    #[inline(always)]
    pub fn new(key: f64, item: u32) -> Self {
        Self { bits: key.to_bits(), item, tag: 0 }
    }

    #[inline(always)]
    pub fn key(self) -> f64 {
        f64::from_bits(self.bits)
    }
}

/// A bucket queue, which must be reset before its first use.
#[derive(Default)]
pub(crate) struct Buckets {
    ring: Vec<Vec<Entry>>,
    occupied: [u64; RING / 64],
    near: BinaryHeap<Reverse<Entry>>,
    far: BinaryHeap<Reverse<Entry>>,
    /// The number of the bucket being emptied; -1 before the first.
    now: i64,
    buckets_per_cost: f64,
    /// How much of the ring is in use, less 1. The less, the more of it is in the cache.
    mask: usize,
    len: usize,
    /// In a corridor there is one entry at a time, which then skips the buckets.
    only: Option<Entry>,
}

impl Buckets {
    /// Empties the queue, and fits it to keys that mostly grow by this much a step.
    pub fn reset(&mut self, Spread { low, high }: Spread) -> Allocated<()> {
        memory::grow(&mut self.ring, RING, Vec::new())?;
        for (word, bits) in self.occupied.iter_mut().enumerate() {
            while *bits != 0 {
                self.ring[word * 64 + bits.trailing_zeros() as usize].clear();
                *bits &= *bits - 1;
            }
        }
        self.near.clear();
        self.far.clear();
        self.now = -1;
        self.len = 0;
        self.only = None;
        self.mask = RING - 1;
        self.buckets_per_cost = 1.0 / low.max(high * STEPS_IN_RING / RING as f64).max(1e-300);
        Ok(())
    }

    /// After a reset, says that no key grows by more than this in a step. Only speed depends on it.
    pub fn fit(&mut self, greatest: f64) {
        // Room for the bucket being emptied, and for rounding at either end.
        const SPARE: usize = 3;
        let ahead = (greatest * self.buckets_per_cost).min((RING - SPARE) as f64) as usize;
        self.mask = (ahead + SPARE).next_power_of_two() - 1;
    }

    #[inline(always)]
    fn slot(&self, bucket: i64) -> usize {
        bucket as usize & self.mask & (RING - 1)
    }

    #[inline(always)]
    fn bucket_of(&self, key: f64) -> i64 {
        let bucket = key * self.buckets_per_cost;
        (if bucket < LAST_BUCKET { bucket } else { LAST_BUCKET }) as i64
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Allocated<()> {
        self.push_all(&[entry])
    }

    #[inline(always)]
    pub fn push_all(&mut self, entries: &[Entry]) -> Allocated<()> {
        self.len += entries.len();
        if self.len == 1
            && let [entry] = entries
        {
            self.only = Some(*entry);
            return Ok(());
        }
        if let Some(only) = self.only.take() {
            self.place(only)?;
        }
        for &entry in entries {
            self.place(entry)?;
        }
        Ok(())
    }

    /// Pushes many entries, faster than one by one, and overwrites their tags.
    #[inline(always)]
    pub fn push_many(&mut self, entries: &mut [Entry]) -> Allocated<()> {
        if entries.len() < MANY || self.only.is_some() {
            return self.push_all(entries);
        }
        // With the slots known beforehand, the processor does not guess wrong at which pushes share one.
        let first = (self.now + 1) as f64;
        let end = first + self.mask as f64;
        let mut any_outside = false;
        for entry in entries.iter_mut() {
            let bucket = entry.key() * self.buckets_per_cost;
            any_outside |= !((bucket >= first) & (bucket < end));
            entry.tag = bucket as i64 as u32 & self.mask as u32;
        }
        if any_outside || end > EXACT_BUCKETS {
            return self.push_all(entries);
        }
        self.len += entries.len();
        for &entry in entries.iter() {
            self.put_in_ring(entry.tag as usize % RING, entry)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn put_in_ring(&mut self, slot: usize, entry: Entry) -> Allocated<()> {
        if self.ring[slot].is_empty() {
            self.occupied[slot / 64] |= 1 << (slot % 64);
        }
        memory::push(&mut self.ring[slot], entry)
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) -> Allocated<()> {
        let bucket = self.bucket_of(entry.key());
        if ((bucket - self.now - 1) as u64) < self.mask as u64 {
            self.put_in_ring(self.slot(bucket), entry)
        } else {
            self.push_outside(entry, bucket)
        }
    }

    #[inline(never)]
    fn push_outside(&mut self, entry: Entry, bucket: i64) -> Allocated<()> {
        let heap = if bucket <= self.now { &mut self.near } else { &mut self.far };
        memory::push_to_heap(heap, Reverse(entry))
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether the bucket that `key` falls in has been emptied for good.
    #[inline]
    pub fn is_past(&self, key: f64) -> bool {
        self.near.is_empty() && self.only.is_none() && self.bucket_of(key) <= self.now
    }

    /// Puts the next entries to expand in `batch`, and tells whether there were any.
    #[inline(always)]
    pub fn next_batch(&mut self, batch: &mut Vec<Entry>) -> Allocated<bool> {
        batch.clear();
        if let Some(only) = self.only.take() {
            self.now = self.now.max(self.bucket_of(only.key()) - 1);
            batch.push(only);
        } else if let Some(Reverse(entry)) = self.near.pop() {
            batch.push(entry);
        } else if self.len > 0 {
            self.take_next_bucket(batch)?;
        }
        self.len -= batch.len();
        Ok(!batch.is_empty())
    }

    #[inline(always)]
    fn take_next_bucket(&mut self, batch: &mut Vec<Entry>) -> Allocated<()> {
        let in_ring = self.next_in_ring();
        let beyond = self.far.peek().map_or(i64::MAX, |Reverse(entry)| self.bucket_of(entry.key()));

        self.now = in_ring.min(beyond);
        if in_ring == self.now {
            let slot = self.slot(in_ring);
            self.occupied[slot / 64] &= !(1 << (slot % 64));
            // Copied, not swapped, so that each bucket keeps the room that it needed last time.
            memory::reserve(batch, self.ring[slot].len())?;
            match self.ring[slot][..] {
                [only] => batch.push(only),
                _ => batch.extend_from_slice(&self.ring[slot]),
            }
            self.ring[slot].clear();
        }
        while let Some(&Reverse(entry)) = self.far.peek()
            && self.bucket_of(entry.key()) == self.now
        {
            memory::push(batch, entry)?;
            self.far.pop();
        }
        Ok(())
    }

    #[inline(always)]
    fn next_in_ring(&self) -> i64 {
        let mut bucket = self.now + 1;
        while bucket <= self.now + self.mask as i64 {
            let slot = self.slot(bucket);
            match self.occupied[slot / 64] >> (slot % 64) {
                0 => bucket += (64 - slot % 64).min(self.mask + 1 - slot) as i64,
                bits => return bucket + i64::from(bits.trailing_zeros()),
            }
        }
        i64::MAX
    }
}
