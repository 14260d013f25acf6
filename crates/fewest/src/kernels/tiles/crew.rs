//! One field on several threads. Each takes the next tile that no other is visiting.
//!
//! A window may be loaded just before a neighbour improves its rim. But that neighbour then makes an offer, which
//! brings another visit, so the order of things changes the work alone.

use std::sync::{Condvar, Mutex, PoisonError};

use super::Visits;
use super::agenda::{Agenda, Task};
use super::guide::Unguided;
use super::tiling::{Band, Sheet};
use super::visit::Window;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::threads::{lock, with_helpers};

struct Crew<'a, 'b> {
    visits: &'a Visits<'a>,
    bands: &'a [Mutex<Band<'b>>],
    board: Mutex<Board<'a>>,
    news: Condvar,
}

/// What the threads share besides the distances.
struct Board<'a> {
    agenda: &'a mut Agenda,
    /// The cells that the lead has not yet counted as progress.
    uncounted: usize,
    idle: usize,
    has_ended: bool,
    failure: Option<Error>,
}

/// Ends the search for all when one thread leaves it, be that by a panic in the caller's callback.
struct Leaving<'c, 'a, 'b>(&'c Crew<'a, 'b>);

impl Drop for Leaving<'_, '_, '_> {
    fn drop(&mut self) {
        lock(&self.0.board).has_ended = true;
        self.0.news.notify_all();
    }
}

/// The calling thread leads: it alone reports progress.
pub(super) fn run(
    visits: &Visits,
    agenda: &mut Agenda,
    all: Band,
    window: &mut Window,
    threads: usize,
    progress: &mut Progress,
) -> Result<()> {
    let tiling = &visits.course.tiling;
    let bands = all.distances.chunks_mut(tiling.band_len()).zip(all.is_written.chunks_mut(tiling.across));
    let bands = memory::collect(bands.map(|(distances, is_written)| Mutex::new(Band { distances, is_written })))?;
    let board = Mutex::new(Board { agenda, uncounted: 0, idle: 0, has_ended: false, failure: None });
    let crew = Crew { visits, bands: &bands, board, news: Condvar::new() };
    let help = || {
        // One that has no memory leaves the work to the others.
        if let Ok(window) = Window::fit(&mut Vec::new(), &visits.course) {
            crew.work(window, None);
        }
    };
    with_helpers(threads, help, || crew.work(window, Some(progress)));
    lock(&crew.board).failure.take().map_or(Ok(()), Err)
}

impl Crew<'_, '_> {
    fn work(&self, window: &mut Window, progress: Option<&mut Progress>) {
        let _leaving = Leaving(self);
        if let Err(error) = self.take_turns(window, progress) {
            lock(&self.board).failure.get_or_insert(error);
        }
    }

    fn take_turns(&self, window: &mut Window, mut progress: Option<&mut Progress>) -> Result<()> {
        let mut arrivals = Vec::new();
        let mut board = lock(&self.board);
        while !board.has_ended {
            let Some(task @ Task { tile, .. }) = board.agenda.take(f64::INFINITY) else {
                if board.agenda.busy == 0 {
                    break;
                }
                board.idle += 1;
                board = self.news.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.idle -= 1;
                continue;
            };
            board.uncounted += self.visits.cells_done_by(&task);
            let done = if progress.is_some() { std::mem::take(&mut board.uncounted) } else { 0 };
            if board.idle > 0 && board.agenda.has_more() {
                self.news.notify_one();
            }
            drop(board);

            let mut sheet = Sheet::Shared(self.bands);
            let offers = self.visits.make(window, &mut sheet, &task, &Unguided);
            self.visits.follow_links(window, &mut sheet, tile, &Unguided, &mut arrivals)?;
            if let Some(progress) = &mut progress {
                progress.tick(done)?;
            }
            board = lock(&self.board);
            board.agenda.finish(tile, offers)?;
            board.agenda.deliver(&mut arrivals)?;
        }
        Ok(())
    }
}
