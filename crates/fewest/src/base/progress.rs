//! Counting a search's work, and letting the caller stop it.

use std::ops::ControlFlow;

use super::error::{Error, Result};

pub(crate) type Callback = dyn Fn(u64) -> ControlFlow<()> + Send + Sync;

/// The work between two calls: a few milliseconds.
const INTERVAL: u64 = 1 << 17;

/// Counts work in cells, and now and then asks the caller whether to go on.
pub(crate) struct Progress<'a> {
    callback: Option<&'a Callback>,
    done: u64,
    next_call: u64,
    /// The search is stopped once more than this is done.
    allowed: u64,
}

impl<'a> Progress<'a> {
    pub fn new(callback: Option<&'a Callback>) -> Self {
        Self { callback, done: 0, next_call: INTERVAL, allowed: u64::MAX }
    }

    pub fn done(&self) -> u64 {
        self.done
    }

    /// Stops the search after this many more cells.
    pub fn allow(&mut self, cells: u64) {
        self.allowed = self.done.saturating_add(cells);
        self.next_call = self.next_call.min(self.allowed.saturating_add(1));
    }

    /// Makes a search; `None` if it was given up for taking more than so many cells.
    #[inline(always)]
    pub fn with_budget<T>(
        &mut self,
        cells: Option<usize>,
        search: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let Self { done, allowed, next_call, .. } = *self;
        let budget = cells.map(|cells| cells as u64).filter(|&cells| cells < allowed.saturating_sub(done));
        if let Some(cells) = budget {
            self.allow(cells);
        }
        let outcome = search(self);
        let gave_up = self.is_spent() && self.done <= allowed;
        if budget.is_some() {
            self.allowed = allowed;
            self.next_call = next_call;
        }
        if gave_up { Ok(None) } else { outcome.map(Some) }
    }

    pub fn is_spent(&self) -> bool {
        self.done > self.allowed
    }

    #[inline(always)]
    pub fn tick(&mut self, cells: usize) -> Result<()> {
        self.done += cells as u64;
        if self.done < self.next_call { Ok(()) } else { self.call() }
    }

    #[cold]
    fn call(&mut self) -> Result<()> {
        if self.is_spent() {
            return Err(Error::Stopped);
        }
        self.next_call = (self.done + INTERVAL).min(self.allowed.saturating_add(1));
        Self::report(self.callback, self.done)
    }

    pub fn report(callback: Option<&Callback>, done: u64) -> Result<()> {
        match callback.map(|callback| callback(done)) {
            Some(ControlFlow::Break(())) => Err(Error::Stopped),
            _ => Ok(()),
        }
    }
}
