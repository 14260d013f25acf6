//! Long work without the GIL, which Ctrl-C still stops.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use fewest_scene::{Progress, Reporter};
use pyo3::prelude::*;

use crate::errors::{OrRaise, show_notices};

/// Taking the GIL may mean waiting for another thread, so signals are looked at only this often.
const INTERVAL: Duration = Duration::from_millis(100);

thread_local! {
    static LAST_LOOK: Cell<Instant> = Cell::new(Instant::now());
    /// What a signal's handler raised, until the stopped search returns.
    static INTERRUPT: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub fn take_interrupt() -> Option<PyErr> {
    INTERRUPT.take()
}

/// The progress callback of a search on the calling thread.
pub fn check_signals(_: u64) -> ControlFlow<()> {
    if LAST_LOOK.get().elapsed() < INTERVAL {
        return ControlFlow::Continue(());
    }
    let raised = Python::attach(|py| py.check_signals()).err();
    LAST_LOOK.set(Instant::now());
    let flow = if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    INTERRUPT.set(raised);
    flow
}

/// [`check_signals`], as a scene takes it.
pub fn signals() -> Option<Progress> {
    Some(Arc::new(check_signals))
}

/// Works without the GIL, and then shows what was told meanwhile.
pub fn detached<T: Send>(py: Python, work: impl FnOnce(Reporter) -> Result<T, fewest_io::Error> + Send) -> PyResult<T> {
    let mut notices = Vec::new();
    let outcome = py.detach(|| work(&mut |notice| notices.push(notice))).or_raise();
    show_notices(py, notices)?;
    outcome
}

/// Runs a batch on another thread, while this one checks for signals.
pub fn on_another_thread<T: Send>(work: impl FnOnce(Progress) -> T + Send) -> Result<T, fewest_io::Error> {
    let stop = Arc::new(AtomicBool::new(false));
    let seen = stop.clone();
    let progress: Progress =
        Arc::new(move |_| if seen.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    let (sender, receiver) = channel();
    std::thread::scope(|scope| {
        let started = std::thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(progress))));
        started.map_err(|error| fewest::Error::Invalid(format!("a thread cannot be started: {error}")))?;
        loop {
            match receiver.recv_timeout(INTERVAL) {
                Ok(answer) if !stop.load(Relaxed) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) if stop.load(Relaxed) => {}
                Err(RecvTimeoutError::Timeout) => stop.store(check_signals(0).is_break(), Relaxed),
                _ => return Err(fewest::Error::Stopped.into()),
            }
        }
    })
}
