//! Progress bars, shown on a terminal once the work has taken a moment.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(300);

/// Clears itself when dropped.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(total: usize, of: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}% of {human_len} {msg}, {elapsed}")
            .expect("a valid template");
        let bar =
            ProgressBar::new(total as u64).with_style(style).with_message(of).with_finish(ProgressFinish::AndClear);
        Self(bar)
    }

    /// For work of unknown size.
    pub fn spinner(doing: &'static str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {msg}, {elapsed}").expect("a valid template");
        Self(ProgressBar::new_spinner().with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear))
    }

    /// A callback for the engine, which keeps the bar until it is dropped.
    pub fn callback(self) -> impl Fn(u64) -> ControlFlow<()> + Send + Sync {
        move |done| {
            if done > self.0.position() && self.0.elapsed() > PATIENCE {
                self.0.set_position(done);
            }
            ControlFlow::Continue(())
        }
    }
}
