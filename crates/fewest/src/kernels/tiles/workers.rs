//! One field on several threads. Each takes the next tile that no other is visiting.
//!
//! A window may be loaded just before a neighbour improves its rim. But that neighbour then makes an offer, which
//! brings another visit, so the order of things changes the work alone.

use std::sync::{Condvar, Mutex, PoisonError};

use super::Visits;
use super::heuristic::NoHeuristic;
use super::tile_queue::{Task, TileQueue};
use super::tiling::{Band, DistanceBuffer};
use super::visit::Window;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::threads::{lock, with_helpers};

struct Workers<'a, 'b> {
    visits: &'a Visits<'a>,
    bands: &'a [Mutex<Band<'b>>],
    board: Mutex<Board<'a>>,
    edits: Condvar,
}

/// What the threads share besides the distances.
struct Board<'a> {
    tile_queue: &'a mut TileQueue,
    /// The cells that the lead has not yet counted as progress.
    uncounted: usize,
    idle: usize,
    has_ended: bool,
    failure: Option<Error>,
}

/// Ends the search for all when one thread leaves it, be that by a panic in the caller's callback.
struct Leaving<'c, 'a, 'b>(&'c Workers<'a, 'b>);

impl Drop for Leaving<'_, '_, '_> {
    fn drop(&mut self) {
        lock(&self.0.board).has_ended = true;
        self.0.edits.notify_all();
    }
}

/// The calling thread leads: it alone reports progress.
pub(super) fn run(
    visits: &Visits,
    tile_queue: &mut TileQueue,
    all: Band,
    window: &mut Window,
    threads: usize,
    progress: &mut Progress,
) -> Result<()> {
    let tiling = &visits.context.tiling;
    let bands = all.distances.chunks_mut(tiling.band_len()).zip(all.is_written.chunks_mut(tiling.across));
    let bands = memory::collect(bands.map(|(distances, is_written)| Mutex::new(Band { distances, is_written })))?;
    let board = Mutex::new(Board { tile_queue, uncounted: 0, idle: 0, has_ended: false, failure: None });
    let workers = Workers { visits, bands: &bands, board, edits: Condvar::new() };
    let help = || {
        // One that has no memory leaves the work to the others.
        if let Ok(window) = Window::fit(&mut Vec::new(), &visits.context) {
            workers.work(window, None);
        }
    };
    with_helpers(threads, help, || workers.work(window, Some(progress)));
    lock(&workers.board).failure.take().map_or(Ok(()), Err)
}

impl Workers<'_, '_> {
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
            let Some(task @ Task { tile, .. }) = board.tile_queue.take(f64::INFINITY) else {
                if board.tile_queue.busy == 0 {
                    break;
                }
                board.idle += 1;
                board = self.edits.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.idle -= 1;
                continue;
            };
            board.uncounted += self.visits.cells_done_by(&task);
            let done = if progress.is_some() { std::mem::take(&mut board.uncounted) } else { 0 };
            if board.idle > 0 && board.tile_queue.has_more() {
                self.edits.notify_one();
            }
            drop(board);

            let mut buffer = DistanceBuffer::Shared(self.bands);
            let offers = self.visits.make(window, &mut buffer, &task, &NoHeuristic);
            self.visits.follow_links(window, &mut buffer, tile, &NoHeuristic, &mut arrivals)?;
            if let Some(progress) = &mut progress {
                progress.tick(done)?;
            }
            board = lock(&self.board);
            board.tile_queue.finish(tile, offers)?;
            board.tile_queue.deliver(&mut arrivals)?;
        }
        Ok(())
    }
}
