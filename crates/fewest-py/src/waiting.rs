//! Long work without the GIL, which Ctrl-C still stops.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use fewest::Query;
use fewest_io::scene::Tell;
use pyo3::prelude::*;

use crate::errors::{OrRaise, show_notices};

/// Taking the GIL may mean waiting for another thread, so signals are looked at only this often.
const PATIENCE: Duration = Duration::from_millis(100);

thread_local! {
    static LAST_LOOK: Cell<Instant> = Cell::new(Instant::now());
    /// What a signal's handler raised, until the stopped search returns.
    static INTERRUPT: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub fn take_interrupt() -> Option<PyErr> {
    INTERRUPT.take()
}

/// The progress callback of a search on the calling thread.
pub fn heed_signals(_: u64) -> ControlFlow<()> {
    if LAST_LOOK.get().elapsed() < PATIENCE {
        return ControlFlow::Continue(());
    }
    let raised = Python::attach(|py| py.check_signals()).err();
    LAST_LOOK.set(Instant::now());
    let flow = if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    INTERRUPT.set(raised);
    flow
}

/// Works without the GIL, and then shows what was told meanwhile.
pub fn detached<T: Send>(py: Python, work: impl FnOnce(Tell) -> Result<T, fewest_io::Error> + Send) -> PyResult<T> {
    let mut notices = Vec::new();
    let outcome = py.detach(|| work(&mut |notice| notices.push(notice))).or_raise();
    show_notices(py, notices)?;
    outcome
}

/// Runs a batch on another thread, while this one heeds signals.
pub fn aside<T: Send>(
    query: &Query,
    work: impl FnOnce(&Query) -> Result<T, fewest_io::Error> + Send,
) -> Result<T, fewest_io::Error> {
    let stop = Arc::new(AtomicBool::new(false));
    let seen = stop.clone();
    let query = query
        .clone()
        .progress(move |_| if seen.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    let (sender, receiver) = channel();
    std::thread::scope(|scope| {
        let started = std::thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(&query))));
        started.map_err(|error| fewest::Error::Invalid(format!("a thread cannot be started: {error}")))?;
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(answer) if !stop.load(Relaxed) => return answer,
                Err(RecvTimeoutError::Timeout) if stop.load(Relaxed) => {}
                Err(RecvTimeoutError::Timeout) => stop.store(heed_signals(0).is_break(), Relaxed),
                _ => return Err(fewest::Error::Stopped.into()),
            }
        }
    })
}
