//! Stopping a call from another thread, or when its time is up.

use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::boundary::{emptied, need};
use crate::status::{Status, guard, invalid};

const NEVER: u64 = u64::MAX;

/// Cancels the calls whose options have it. They return FEWEST_STOPPED within a few milliseconds, and change nothing.
#[derive(Clone)]
pub struct Canceller {
    made: Instant,
    /// The deadline, in nanoseconds since then.
    deadline: Arc<AtomicU64>,
}

impl Canceller {
    pub(crate) fn verdict(&self) -> ControlFlow<()> {
        let is_due = self.made.elapsed().as_nanos() >= self.deadline.load(Relaxed).into();
        if is_due { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Makes a canceller that is not yet cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_canceller_new(canceller: Option<&mut MaybeUninit<Option<Box<Canceller>>>>) -> Status {
    guard(|| {
        let made = Canceller { made: Instant::now(), deadline: Arc::new(NEVER.into()) };
        *emptied(canceller, "canceller")? = Some(Box::new(made));
        Ok(())
    })
}

/// Cancels in so many seconds, in place of what was said before: 0 is now, and INFINITY lets calls run again.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_canceller_cancel_in(canceller: Option<&Canceller>, seconds: f64) -> Status {
    guard(|| {
        let Canceller { made, deadline } = need(canceller, "canceller")?;
        if seconds.is_nan() || seconds < 0.0 {
            return Err(invalid(format_args!("`seconds` must be 0 or more, not {seconds}")));
        }
        let wait = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        deadline.store(made.elapsed().saturating_add(wait).as_nanos().try_into().unwrap_or(NEVER), Relaxed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_canceller_free(canceller: Option<Box<Canceller>>) {
    drop(canceller);
}
