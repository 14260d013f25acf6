//! Breadth-first search, 64 cells at a time.
//!
//! The [`Front`] is a list of 8×8 tiles, each one word. Four shifts move it one step, inside the tile and
//! over its edges. An expensive cell is held back for one round before it joins the front.
//!
//! Exact because round `t` settles just the cells at distance `t`: a cell is first touched in the round
//! after its nearest neighbour settles. Time follows the number of (tile, round) pairs; memory is 3 bits a cell,
//! 8 more for a path, and another 16 for a field.
//!
//! Profile: a tile settles only two or three cells a round, so a loop over its bits is mostly mispredicted
//! branches. Hence no step here branches on the data. Lists are appended to by writing and then maybe advancing,
//! and the round's number is ORed into bit planes (see [`Rounds`]).

mod bidirectional;
mod front;
mod rounds;
pub(crate) mod rows;

use fearless_simd::Simd;

use super::{Ends, Found};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::vectors::vectorized;
use crate::space::layout::{At, Layout};
use crate::space::terrain::properties::OneOrTwo;
use crate::views::bit_tiles::{BitTiles, Spot};
use front::Front;
use rounds::Rounds;

/// A live tile counts as this many cells of progress.
const CELLS_A_TILE: usize = 2;

/// A map as this kernel sees it.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a> {
    pub layout: &'a Layout,
    pub tiles: &'a BitTiles,
    pub costs: OneOrTwo,
}

impl Board<'_> {
    #[inline(always)]
    fn spot(&self, at: At) -> Spot {
        self.tiles.spot(self.layout.cell(at))
    }
}

#[derive(Default)]
pub(crate) struct Bfs {
    front: Front,
    /// The goal's front, for a search from both ends.
    back_front: Front,
    rounds: Rounds,
}

impl Bfs {
    /// Finds the nearest goal, in the least memory.
    pub fn cost(&mut self, board: Board, ends: Ends, progress: &mut Progress) -> Result<Option<Found>> {
        vectorized!(simd => self.run::<_, false>(simd, board, ends, None, progress))
    }

    /// Finds the nearest goal. [`is_at`](Self::is_at) works afterwards.
    pub fn search(&mut self, board: Board, ends: Ends, progress: &mut Progress) -> Result<Option<Found>> {
        self.rounds.reset(board)?;
        vectorized!(simd => self.run::<_, true>(simd, board, ends, None, progress))
    }

    pub fn field(&mut self, board: Board, ends: Ends, progress: &mut Progress) -> Result<Vec<f64>> {
        let mut distances = Vec::new();
        self.rounds.reset_for_field(board)?;
        vectorized!(simd => self.run::<_, true>(simd, board, ends, Some(&mut distances), progress))?;
        Ok(distances)
    }

    /// Whether a free cell is at a distance, which is that of a neighbour less a step.
    #[inline]
    pub fn is_at(&self, board: Board, at: At, distance: f64) -> bool {
        distance >= 0.0 && self.rounds.was_settled_in(board.spot(at), (distance / board.costs.unit()) as i64 as u64)
    }

    #[inline(always)]
    fn run<S: Simd, const TIMED: bool>(
        &mut self,
        simd: S,
        board: Board,
        ends: Ends,
        mut field: Option<&mut Vec<f64>>,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        let last_round = ends.limit.in_units(board.costs.unit());
        self.front.begin(board, ends.start_cells(), ends.goals)?;
        let mut may_be_at_goal = true;
        for round in 0.. {
            if TIMED {
                self.rounds.record(simd, self.front.live(), round)?;
            }
            if may_be_at_goal && let Some(at) = self.front.first_goal(board) {
                return Ok(Some(Found { at, cost: round as f64 * board.costs.unit() }));
            }
            let is_last = self.front.live().is_empty() || round == last_round;
            if let Some(field) = &mut field {
                self.rounds.pass_on(simd, board, round, is_last, field)?;
            }
            if is_last {
                break;
            }
            progress.tick(CELLS_A_TILE * self.front.live().len())?;
            may_be_at_goal = self.front.advance(board.tiles)?;
        }
        Ok(None)
    }
}
