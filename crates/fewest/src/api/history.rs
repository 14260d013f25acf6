//! The latest edits of a map, for the fields and the copies of it that were made before them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::memory::{self, Allocated};
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::edging::EdgeEdit;

/// A map as it was at some time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Version {
    /// Tells it from all other maps.
    pub map: u64,
    cells: u64,
    edges: u64,
}

pub(super) struct History {
    map: u64,
    cells: Log<At>,
    edges: Log<EdgeEdit>,
}

/// Forgetting is always safe: what is older is then made anew.
struct Log<T> {
    count: u64,
    recent: Vec<T>,
}

impl<T> Log<T> {
    const EMPTY: Self = Self { count: 0, recent: Vec::new() };

    fn since(&self, count: u64) -> Option<&[T]> {
        let len = usize::try_from(self.count - count).ok()?;
        Some(&self.recent[self.recent.len().checked_sub(len)?..])
    }

    #[inline]
    fn record(&mut self, edit: T, most: usize) {
        if self.recent.len() > most {
            self.recent.clear();
        }
        if memory::push(&mut self.recent, edit).is_err() {
            self.recent.clear();
        }
        self.count += 1;
    }
}

/// The edits since some time.
#[derive(Clone, Copy)]
pub(super) struct RecentEdits<'a> {
    /// The edited cells, and the cells at the ends of the edited edges.
    pub cells: &'a [At],
    pub edges: &'a [EdgeEdit],
}

impl RecentEdits<'_> {
    /// Brings a copy of the terrain up to date.
    pub fn replay(self, copy: &mut Terrain, now: &Terrain) -> Allocated<()> {
        self.cells.iter().try_for_each(|&at| copy.make_room_for(now.cost(at)))?;
        self.cells.iter().for_each(|&at| copy.copy_cell(now, at));
        self.edges.iter().try_for_each(|&edit| copy.edit_edge(edit))?;
        copy.finish_edits();
        Ok(())
    }
}

impl History {
    pub fn new() -> Self {
        static MAPS: AtomicU64 = AtomicU64::new(0);
        Self { map: MAPS.fetch_add(1, Relaxed), cells: Log::EMPTY, edges: Log::EMPTY }
    }

    pub fn stamp(&self) -> Version {
        Version { map: self.map, cells: self.cells.count, edges: self.edges.count }
    }

    /// `None` if they are forgotten, or the time is another map's.
    pub fn since(&self, then: Version) -> Option<RecentEdits<'_>> {
        if then.map != self.map {
            return None;
        }
        Some(RecentEdits { cells: self.cells.since(then.cells)?, edges: self.edges.since(then.edges)? })
    }

    /// `most` is how many are worth remembering.
    #[inline]
    pub fn record_cell(&mut self, at: At, most: usize) {
        self.cells.record(at, most);
    }

    pub fn record_edge(&mut self, edit: EdgeEdit, most: usize) {
        self.edges.record(edit, most);
    }

    /// Takes in more edits than are worth remembering.
    pub fn record_many(&mut self) {
        self.cells.count += 1;
        self.cells.recent.clear();
    }
}
