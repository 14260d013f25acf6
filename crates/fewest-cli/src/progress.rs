//! Progress bars, shown on a terminal once the work has taken a moment.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fewest_scene::{Progress, Scene, Search};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{show_notice, tell};

/// With this variable set, lines like `progress: 40` tell a program that runs the command how far it is.
const AS_LINES: &str = "FEWEST_PROGRESS";
const DELAY: Duration = Duration::from_millis(300);

/// A progress bar, which is cleared when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(total: usize, of: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}% of {human_len} {msg}, {elapsed}")
            .expect("a valid template");
        Self(ProgressBar::new(total as u64).with_style(style).with_message(of))
    }

    /// A spinner, for work of unknown size.
    pub fn spinner(doing: &'static str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {msg}, {elapsed}").expect("a valid template");
        Self(ProgressBar::new_spinner().with_style(style).with_message(doing))
    }

    /// A progress bar, for a search of a map's cells.
    pub fn of_cells(scene: &Scene) -> Self {
        Self::new(scene.map().shape().cells(), "cells")
    }

    pub fn progress(&self) -> Progress {
        let bar = self.0.clone();
        let total = bar.length().filter(|_| std::env::var_os(AS_LINES).is_some());
        let told = AtomicU64::new(0);
        Arc::new(move |done| {
            if let Some(percent) = total.map(|total| (100 * done / total.max(1)).min(100))
                && told.fetch_max(percent, Relaxed) < percent
            {
                tell(format_args!("progress: {percent}"));
            }
            if done >= bar.position() && bar.elapsed() > DELAY && !bar.is_finished() {
                bar.set_position(done);
            }
            ControlFlow::Continue(())
        })
    }

    /// Asks a question of a scene while this bar follows it.
    pub fn ask<T>(self, scene: &Scene, question: impl FnOnce(Search) -> T) -> T {
        let mut report = |notice| self.0.suspend(|| show_notice(notice));
        question(scene.search().reporting(&mut report).watched(Some(self.progress())))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
