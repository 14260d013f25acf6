//! Connected regions, which prove at once that there is no path between two of them.
//!
//! Steps count as two-way here, so the proof holds for one-way moves too. The converse is never relied on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use crate::base::cell::Cell;
use crate::base::memory::{self, Allocated};
use crate::space::layout::{At, shifted};
use crate::space::terrain::{SearchDirection, Terrain};

/// The label of walls, and of cells that have none yet.
const NO_LABEL: u32 = 0;
/// Labelling a cell takes about as long as searching an eighth of one.
const CELLS_LABELLED_A_SEARCH: u64 = 8;

/// A union-find forest over the labels of cells.
pub(crate) struct Regions {
    labels: Vec<u32>,
    forest: Forest,
}

impl Regions {
    pub fn new(terrain: &Terrain) -> Allocated<Self> {
        let mut regions = Self { labels: memory::lazy_zeros(terrain.layout().len)?, forest: Forest::new(1)? };
        for at in terrain.layout().cells().filter(|&at| terrain.is_free(at)) {
            regions.join_neighbours(terrain, at)?;
        }
        regions.forest.flatten();
        Ok(regions)
    }

    /// Labels a free cell, and joins it to the labelled cells that are one move away.
    fn join_neighbours(&mut self, terrain: &Terrain, at: At) -> Allocated<()> {
        let mut label = self.labels[at as usize];
        for step in terrain.steps() {
            let (before, after) = (shifted(at, -step.offset), shifted(at, step.offset));
            for (other, leaves) in [(before, before), (after, at)] {
                let theirs = self.labels[other as usize];
                let is_change = theirs != NO_LABEL && theirs != label;
                if is_change && terrain.is_free(leaves) && terrain.step_cost(leaves, step).is_finite() {
                    label = if label == NO_LABEL { theirs } else { self.forest.unite(label, theirs) };
                }
            }
        }
        for hop in terrain.links(at, SearchDirection::Outward).chain(terrain.links(at, SearchDirection::Inward)) {
            let theirs = self.labels[hop.at as usize];
            if theirs != NO_LABEL {
                label = if label == NO_LABEL { theirs } else { self.forest.unite(label, theirs) };
            }
        }
        self.labels[at as usize] = if label == NO_LABEL { self.forest.add()? } else { label };
        Ok(())
    }

    fn region(&self, at: At) -> u32 {
        self.forest.root(self.labels[at as usize])
    }

    pub fn count(&self) -> usize {
        self.forest.roots().filter(|&label| label != NO_LABEL).count()
    }
}

/// Sets of numbers that can be joined. A parent is always lower than its child, which lets one pass flatten them.
pub(super) struct Forest {
    parents: Vec<u32>,
}

impl Forest {
    pub fn new(len: usize) -> Allocated<Self> {
        Ok(Self { parents: memory::collect(0..len as u32)? })
    }

    pub fn add(&mut self) -> Allocated<u32> {
        let label = self.parents.len() as u32;
        memory::push(&mut self.parents, label).map(|()| label)
    }

    /// Joins two trees, and returns their root.
    pub fn unite(&mut self, a: u32, b: u32) -> u32 {
        let [a, b] = [a, b].map(|mut label| {
            while self.parents[label as usize] != label {
                let grandparent = self.parents[self.parents[label as usize] as usize];
                self.parents[label as usize] = grandparent;
                label = grandparent;
            }
            label
        });
        self.parents[a.max(b) as usize] = a.min(b);
        a.min(b)
    }

    pub fn flatten(&mut self) {
        for label in 0..self.parents.len() {
            self.parents[label] = self.parents[self.parents[label] as usize];
        }
    }

    pub fn root(&self, mut label: u32) -> u32 {
        while self.parents[label as usize] != label {
            label = self.parents[label as usize];
        }
        label
    }

    fn roots(&self) -> impl Iterator<Item = u32> {
        (0..self.parents.len() as u32).filter(|&label| self.parents[label as usize] == label)
    }
}

/// Regions that are labelled once searches that found no path have cost about as much as labelling does.
/// They only save time, so without the memory for them the map does without.
#[derive(Default)]
pub(crate) struct LazyRegions {
    regions: RwLock<Option<Regions>>,
    /// Spares the lock on maps where every search finds its goal.
    is_labelled: AtomicBool,
    wasted: AtomicU64,
}

impl LazyRegions {
    /// Calls `then` with a test of whether some start may reach a free cell, as far as is known.
    /// `spare` is scratch memory.
    pub fn with_reach<T>(
        &self,
        starts: impl ExactSizeIterator<Item = At>,
        spare: &mut Vec<u32>,
        then: impl FnOnce(&dyn Fn(At) -> bool) -> T,
    ) -> T {
        spare.clear();
        if self.is_labelled.load(Relaxed)
            && let Some(regions) = &*self.regions.read().unwrap_or_else(PoisonError::into_inner)
            && memory::reserve(spare, starts.len()).is_ok()
        {
            spare.extend(starts.map(|start| regions.region(start)));
            spare.sort_unstable();
            return then(&|at| spare.binary_search(&regions.region(at)).is_ok());
        }
        then(&|_| true)
    }

    /// Joins the regions that the steps of a cell connect, or those that pass beside it.
    pub(super) fn note_opening(&mut self, terrain: &Terrain, cell: Cell) {
        let known = self.regions.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(regions) = known else { return };
        let near = terrain.surface().around(cell).map(|near| terrain.layout().at(near));
        if near.filter(|&at| terrain.is_free(at)).try_for_each(|at| regions.join_neighbours(terrain, at)).is_err() {
            *known = None;
        }
    }

    /// Notes a search that ran out of cells after `work` of them.
    pub fn note_failure(&self, terrain: &Terrain, work: u64) {
        // The first failure is only counted: a map that is asked once never repays its labels.
        let before = self.wasted.fetch_add(work.max(1), Relaxed);
        if before > 0 && (before + work) * CELLS_LABELLED_A_SEARCH > terrain.shape().cells() as u64 {
            self.wasted.store(0, Relaxed);
            *self.regions.write().unwrap_or_else(PoisonError::into_inner) = Regions::new(terrain).ok();
            self.is_labelled.store(true, Relaxed);
        }
    }
}
