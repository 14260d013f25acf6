//! What a search tells of itself.

use std::fmt;

pub(crate) type Listener = dyn Fn(&Explanation) + Send + Sync;

/// One run of a method, as [`Query::explain`](crate::Query::explain) reports it. The words are for people, and may
/// change from release to release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub(super) method: &'static str,
    pub(super) reason: &'static str,
    pub(super) cells: u64,
}

impl Explanation {
    /// Which method ran.
    pub fn method(&self) -> &str {
        self.method
    }

    /// Why it was chosen.
    pub fn reason(&self) -> &str {
        self.reason
    }

    /// Roughly how many cells, or states, it touched.
    pub fn cells(&self) -> u64 {
        self.cells
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.cells == 1 { "cell" } else { "cells" };
        write!(f, "{}, since {}; {} {noun} touched", self.method, self.reason, self.cells)
    }
}
