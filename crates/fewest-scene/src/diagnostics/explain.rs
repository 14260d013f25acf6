//! Sums up which methods ran, for a user who asked.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use fewest::{Explanation, Query};
use fewest_io::{Level, Message, Reporter};

/// The runs of each method, by its name and the reason for it.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<BTreeMap<(String, String), Tally>>>);

#[derive(Default)]
struct Tally {
    runs: u64,
    cells: u64,
}

impl Log {
    /// A copy of a query whose runs are added to this log.
    pub fn following(&self, query: &Query) -> Query {
        let log = self.clone();
        query.clone().explain(move |run| log.add(run))
    }

    fn add(&self, run: &Explanation) {
        let mut tallies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tally = tallies.entry((run.method().into(), run.reason().into())).or_default();
        tally.runs += 1;
        tally.cells += run.cells();
    }

    /// Reports a line for each method that ran, and one for the time.
    pub fn report(self, time: Duration, report: Reporter) {
        let tallies = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let line = |((method, reason), Tally { runs, cells })| {
            let times = if runs > 1 { format!(" {runs} times") } else { String::new() };
            format!("{method}{times}, since {reason}; {} touched", fewest_io::internal::counted(cells, "cell"))
        };
        let lines =
            tallies.into_iter().map(line).chain([format!("the search took {:.3} ms", time.as_secs_f64() * 1e3)]);
        lines.for_each(|line| report(Level::Explanation.notice(Message::new(line))));
    }
}
