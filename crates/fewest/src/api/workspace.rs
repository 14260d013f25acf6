//! The memory that searches keep between them, and who holds it.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::overlay::OverlaidMap;
use crate::agents::pibt::Pibt;
use crate::base::error::{Error, Result};
use crate::base::shape::Shape;
use crate::kernels::Seed;
use crate::plan::run::Kernels;
use crate::space::layout::At;

/// Maps up to this size leave their scratch with the thread, so that a stream of small maps shares it.
/// Larger ones keep their own, and free it when they are dropped.
const MOST_CELLS_SHARING: usize = 1 << 21;

thread_local! {
    static SPARE: RefCell<Option<Box<Scratch>>> = const { RefCell::new(None) };
}

/// Memory for searches, which the caller owns. It borrows no map, so it can be kept across edits, and used with
/// maps of any size. Dropping it frees the memory.
///
/// ```
/// use fewest::{Grid, Map, Query, Workspace};
/// let mut map = Map::builder(Grid::new((3, 3), &[1; 9])?).build()?;
/// let mut workspace = Workspace::new();
/// let query = Query::from_any([(0, 0)]).to_any([(0, 2)]);
/// assert_eq!(map.searcher_in(&mut workspace).distance(&query)?, Some(2.0));
/// map.set((0, 1), f64::INFINITY)?;
/// assert_eq!(map.searcher_in(&mut workspace).distance(&query)?, Some(4.0));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Default)]
pub struct Workspace(pub(super) Box<Scratch>);

impl Workspace {
    /// An empty one. It grows to what its searches need.
    pub fn new() -> Self {
        Self::default()
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    pub kernels: Kernels,
    pub lists: Lists,
    pub overlaid_map: Option<OverlaidMap>,
    pub pibt: Pibt,
    /// Still set after a panic in a callback, which may have left a kernel's memory half cleared.
    is_lent: bool,
}

#[derive(Default)]
pub(super) struct Lists {
    pub starts: Vec<Seed>,
    pub goals: Vec<At>,
    pub trail: Vec<At>,
}

impl Scratch {
    /// Lends the memory to some work. After running out of memory, all of it is given back.
    #[inline]
    pub fn lend<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_lent {
            self.clear();
        }
        self.is_lent = true;
        let outcome = work(self);
        self.is_lent = false;
        if matches!(outcome, Err(Error::OutOfMemory { .. })) {
            self.clear();
        }
        outcome
    }

    #[cold]
    fn clear(&mut self) {
        *self = Self::default();
    }
}

/// Scratch memory that waits for the next searcher.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Box<Scratch>>>);

impl Pool {
    pub fn take(&self, shape: Shape) -> Box<Scratch> {
        if shape.cells() <= MOST_CELLS_SHARING {
            take_spare()
        } else {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
        }
    }

    pub fn give_back(&self, shape: Shape, scratch: Box<Scratch>) {
        if shape.cells() <= MOST_CELLS_SHARING {
            leave_spare(scratch);
        } else {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        }
    }
}

/// Lends spare memory, for a search that belongs to no map.
pub(super) fn with_spare<T>(work: impl FnOnce(&mut Scratch) -> Result<T>) -> Result<T> {
    let mut scratch = take_spare();
    let outcome = scratch.lend(work);
    leave_spare(scratch);
    outcome
}

fn take_spare() -> Box<Scratch> {
    SPARE.try_with(RefCell::take).ok().flatten().unwrap_or_default()
}

fn leave_spare(scratch: Box<Scratch>) {
    // A thread that is ending has nowhere to keep it.
    let _ = SPARE.try_with(|spare| spare.replace(Some(scratch)));
}
