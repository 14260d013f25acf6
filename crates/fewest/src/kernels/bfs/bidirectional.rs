//! The cost alone, by a front from either end. Together they cover less ground.

use super::front::{Front, Live};
use super::{Bfs, Board, CELLS_A_TILE};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::vectors::vectorized;
use crate::kernels::Ends;

impl Bfs {
    /// The goals must all cost the same.
    pub fn meet(&mut self, board: Board, ends: Ends, progress: &mut Progress) -> Result<Option<f64>> {
        let most_rounds = ends.limit.in_units(board.costs.unit());
        // The front from the goals does not pay for the cell that it starts on.
        let goal = board.spot(ends.goals[0]);
        let last_step = if board.tiles.tiles[goal.tile].expensive & goal.bit == 0 { 1 } else { 2 };

        let mut front = &mut self.front;
        let mut other = &mut self.back_front;
        front.begin(board, ends.start_cells(), &[])?;
        other.begin(board, ends.goal_cells(), &[])?;
        vectorized!(_ => {
            for rounds in 0..=most_rounds {
                if touches(front, other) {
                    let total = if rounds == 0 { 0 } else { rounds - u64::from(paid_twice(front, other)) + last_step };
                    return Ok((total <= most_rounds).then_some(total as f64 * board.costs.unit()));
                }
                if other.live().len() < front.live().len() {
                    std::mem::swap(&mut front, &mut other);
                }
                if front.live().is_empty() {
                    break;
                }
                progress.tick(CELLS_A_TILE * front.live().len())?;
                front.advance(board.tiles)?;
            }
            Ok(None)
        })
    }
}

#[inline(always)]
fn touches(front: &Front, other: &Front) -> bool {
    let shared = |live: &Live| (live.front | live.held) & other.marks[live.tile as usize].seen;
    front.live().iter().fold(0, |any, live| any | shared(live)) != 0
}

/// Whether both fronts have paid for the last round, unless all that they share is expensive cells of which each has
/// paid half.
fn paid_twice(front: &Front, other: &mut Front) -> bool {
    other.mark_held();
    front.live().iter().any(|live| {
        let theirs = other.marks[live.tile as usize];
        let half_paid_by_both = live.held & theirs.arriving;
        (live.front | live.held) & theirs.seen & !half_paid_by_both != 0
    })
}
