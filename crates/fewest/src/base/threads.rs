//! Work on several threads. They last for one call, so a process that forks has no pool to lose.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// A browser's module has one. As a constant, this also keeps the code for the others out of the download.
pub(crate) const HAS_THREADS: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Starting a thread takes about as long as a pass over this many cells.
const CELLS_WORTH_A_THREAD: usize = 1 << 17;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// All cores; but a thread of a rayon pool has been given its share of them already.
fn usual_count() -> usize {
    if rayon::current_thread_index().is_some() { 1 } else { cores() }
}

/// How many of the threads allowed repay their start, on so many cells. `None` allows the usual count.
pub fn worth_starting(allowed: Option<usize>, cells: usize) -> usize {
    match cells / CELLS_WORTH_A_THREAD {
        _ if !HAS_THREADS => 1,
        0 | 1 => 1,
        most => allowed.unwrap_or_else(usual_count).clamp(1, most),
    }
}

/// A panic elsewhere reaches the caller when the threads are joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `lead` on this thread, and `help` on each of the others that the system will start.
pub(crate) fn with_helpers<T>(threads: usize, help: impl Fn() + Sync, lead: impl FnOnce() -> T) -> T {
    if threads <= 1 || !HAS_THREADS {
        return lead();
    }
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().spawn_scoped(scope, &help);
        }
        lead()
    })
}

/// Works on each item, with memory from `begin` for each thread. An error is that of the first item that has one.
pub fn try_each<I, M, E: Send>(
    threads: usize,
    items: impl Iterator<Item = I> + Send,
    begin: impl Fn() -> Result<M, E> + Sync,
    work: impl Fn(&mut M, I) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let items = Mutex::new(items.enumerate());
    let failures = Mutex::new(Vec::new());
    let take_turns = || {
        let mut memory = begin().map_err(|error| (0, error))?;
        let next = || lock(&items).next();
        while lock(&failures).is_empty()
            && let Some((place, item)) = next()
        {
            work(&mut memory, item).map_err(|error| (place, error))?;
        }
        Ok(())
    };
    let run = || take_turns().unwrap_or_else(|failure| lock(&failures).push(failure));
    with_helpers(threads, run, run);
    let first = lock(&failures).drain(..).min_by_key(|(place, _)| *place);
    first.map_or(Ok(()), |(_, error)| Err(error))
}
