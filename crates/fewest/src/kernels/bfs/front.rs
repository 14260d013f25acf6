//! The cells that are settled in one round, and the step to the next.

use bytemuck::Zeroable;

use super::Board;
use crate::base::memory::{self, Allocated};
use crate::space::layout::At;
use crate::views::bit_tiles::{BitTiles, Spot};

const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

/// The cells of one tile, as bits.
#[derive(Clone, Copy, Default, Zeroable)]
pub(super) struct Marks {
    pub seen: u64,
    /// The cells that the front is about to reach. Empty between rounds.
    pub arriving: u64,
    goals: u64,
}

/// A tile with cells in the front.
#[derive(Clone, Copy, Default)]
pub(super) struct Live {
    pub tile: u32,
    pub front: u64,
    /// The expensive cells that join the front in the next round.
    pub held: u64,
}

/// A list of tiles that is written past its end.
#[derive(Default)]
pub(super) struct TileList {
    pub room: Vec<u32>,
    pub len: usize,
}

impl TileList {
    #[inline(always)]
    pub fn take(&mut self) -> impl Iterator<Item = usize> {
        self.room[..std::mem::take(&mut self.len)].iter().map(|&tile| tile as usize)
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Allocated<()> {
        memory::make_room(&mut self.room, self.len + more + 1)
    }

    fn push(&mut self, tile: usize) -> Allocated<()> {
        self.reserve(1)?;
        self.room[self.len] = tile as u32;
        self.len += 1;
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Front {
    pub marks: Vec<Marks>,
    /// The first `len` are in use.
    live: Vec<Live>,
    len: usize,
    next: Vec<u32>,
    /// The tiles with marks to clear.
    touched: TileList,
}

impl Front {
    pub fn begin(&mut self, board: Board, starts: impl Iterator<Item = At>, goals: &[At]) -> Allocated<()> {
        for tile in self.touched.take() {
            self.marks[tile] = Marks::default();
        }
        memory::ensure_zeros(&mut self.marks, board.tiles.tiles.len())?;
        for Spot { tile, bit } in starts.map(|at| board.spot(at)) {
            if self.marks[tile].seen == 0 {
                self.touched.push(tile)?;
            }
            self.marks[tile].seen |= bit;
        }
        self.len = self.touched.len;
        memory::make_room(&mut self.live, self.len)?;
        for (live, &tile) in self.live.iter_mut().zip(&self.touched.room[..self.len]) {
            *live = Live { tile, front: self.marks[tile as usize].seen, held: 0 };
        }
        for Spot { tile, bit } in goals.iter().map(|&at| board.spot(at)) {
            if self.marks[tile].goals == 0 {
                self.touched.push(tile)?;
            }
            self.marks[tile].goals |= bit;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn live(&self) -> &[Live] {
        &self.live[..self.len]
    }

    /// Notes the held cells as arriving, which ends the search.
    pub fn mark_held(&mut self) {
        for live in &self.live[..self.len] {
            self.marks[live.tile as usize].arriving = live.held;
        }
    }

    /// The first goal in row-major order that is in the front.
    pub fn first_goal(&self, board: Board) -> Option<At> {
        let first_in = |live: &Live| {
            let goals = live.front & self.marks[live.tile as usize].goals;
            (goals != 0).then(|| board.layout.at(board.tiles.cell(live.tile as usize, goals)))
        };
        self.live().iter().filter_map(first_in).min()
    }

    /// Goes on by one round, and tells whether a goal is now in the front.
    #[inline(always)]
    pub fn advance(&mut self, tiles: &BitTiles) -> Allocated<bool> {
        memory::make_room(&mut self.next, 5 * self.len + 8)?;
        self.len = self.spread(tiles);
        memory::make_room(&mut self.live, self.len)?;
        self.touched.reserve(self.len)?;
        Ok(self.settle(tiles))
    }

    /// Moves the front one step into `arriving`, lists the tiles that it reaches in `next`, and returns their number.
    #[inline(always)]
    fn spread(&mut self, tiles: &BitTiles) -> usize {
        let stride = tiles.stride;
        let tiles = &tiles.tiles[..];
        let marks = &mut self.marks[..tiles.len()];
        let next = &mut self.next[..];
        let mut len = 0;
        for &Live { tile, front, held } in &self.live[..self.len] {
            let tile = tile as usize;
            // The one check that covers all five tiles.
            assert!(stride > 0 && stride < 1 << 30 && tile >= stride && tile + stride < tiles.len());
            let next = &mut next[len..len + 8];
            let mut added = 0;
            let mut reach = |tile: usize, cells: u64, already_seen: u64| {
                let marks = &mut marks[tile];
                let before = marks.arriving;
                let arriving = cells & tiles[tile].free & !marks.seen | already_seen;
                marks.arriving = before | arriving;
                next[added] = tile as u32;
                added += usize::from((before == 0) & (arriving != 0));
            };
            reach(tile + stride, front >> 56, 0);
            reach(tile - stride, front << 56, 0);
            reach(tile + 1, (front & EAST_EDGE) >> 7, 0);
            reach(tile - 1, (front & WEST_EDGE) << 7, 0);
            reach(tile, (front & !EAST_EDGE) << 1 | (front & !WEST_EDGE) >> 1 | front << 8 | front >> 8, held);
            len += added;
        }
        len
    }

    /// Turns what arrived into the new front, and tells whether a goal is in it.
    #[inline(always)]
    fn settle(&mut self, tiles: &BitTiles) -> bool {
        let marks = &mut self.marks[..tiles.tiles.len()];
        let touched = &mut self.touched.room[..];
        let mut touched_len = self.touched.len;
        let mut goals = 0;
        for (live, &tile) in self.live.iter_mut().zip(&self.next[..self.len]) {
            let marks = &mut marks[tile as usize];
            let Marks { seen, arriving, .. } = *marks;
            marks.seen = seen | arriving;
            marks.arriving = 0;
            // A expensive cell that was seen before has served its round.
            let held = arriving & tiles.tiles[tile as usize].expensive & !seen;
            *live = Live { tile, front: arriving ^ held, held };
            goals |= live.front & marks.goals;
            touched[touched_len] = tile;
            touched_len += usize::from(seen == 0);
        }
        self.touched.len = touched_len;
        goals != 0
    }
}
