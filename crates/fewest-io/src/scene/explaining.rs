//! Sums up which methods ran, for a user who asked.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use fewest::Explanation;

/// By method and reason.
#[derive(Clone, Default)]
pub(super) struct Log(Arc<Mutex<BTreeMap<(String, String), Tally>>>);

#[derive(Default)]
struct Tally {
    runs: u64,
    cells: u64,
}

impl Log {
    pub fn add(&self, run: &Explanation) {
        let mut tallies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tally = tallies.entry((run.method().into(), run.reason().into())).or_default();
        tally.runs += 1;
        tally.cells += run.cells();
    }

    /// A line for each method that ran since the last call, and one for the time.
    pub fn take_lines(&self, time: Duration) -> Vec<String> {
        let tallies = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let line = |((method, reason), Tally { runs, cells })| {
            let times = if runs > 1 { format!(" {runs} times") } else { String::new() };
            format!("{method}{times}, since {reason}; {cells} cells touched")
        };
        tallies.into_iter().map(line).chain([format!("the search took {:.3} ms", time.as_secs_f64() * 1e3)]).collect()
    }
}
