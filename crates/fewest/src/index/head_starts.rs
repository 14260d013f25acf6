//! How long a search without the hierarchy may go on before the hierarchy takes over.
//!
//! A climb takes much the same time for any pair of ends, so between close ones, and on some maps between all,
//! a plain search is done sooner. No file holds this: it is tried out when an index is built or loaded.

/// The head starts, by the logarithm of the steps between two ends. Each is an effort, as the plan reckons it.
#[derive(Clone, Default)]
pub(crate) struct HeadStarts(Vec<Option<f64>>);

impl HeadStarts {
    /// The steps that stand for the next class of distances to be added: its middle.
    pub fn next_steps(&self) -> u64 {
        (3 << self.0.len()) / 2
    }

    pub fn push(&mut self, effort: Option<f64>) {
        self.0.push(effort);
    }

    /// `None` where the hierarchy is the faster.
    pub fn between(&self, steps: u64) -> Option<f64> {
        *self.0.get(steps.checked_ilog2()? as usize)?
    }
}
