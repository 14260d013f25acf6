//! In which round each cell was settled.
//!
//! A round is first ORed into eight bit planes. For a field, those become 16-bit numbers once a tile and epoch.
//! Writing doubles there and then would be half of the time, so they come in one sweep at the end.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u16x32, u64x8};

use super::Board;
use super::front::{Live, TileList};
use crate::base::memory::{self, Allocated};
use crate::views::bit_tiles::Spot;

/// Seven planes hold the round modulo this. The eighth, whose digit this is, marks the cells that have a round.
const EPOCH: u64 = 128;
/// Rounds before this fit 16 bits, counted from `EPOCH`.
const LATE: u64 = (1 << 16) - EPOCH;

#[derive(Default)]
pub(super) struct Rounds {
    planes: Vec<[u64; 8]>,
    /// The tiles with bits in their planes.
    timed: TileList,
    /// For each tile of a field, its cells' rounds counted from `EPOCH`; 0 where there is none.
    numbers: Vec<[[u16; 32]; 2]>,
}

impl Rounds {
    pub fn reset(&mut self, board: Board) -> Allocated<()> {
        for tile in self.timed.take() {
            self.planes[tile] = [0; 8];
        }
        memory::ensure_zeros(&mut self.planes, board.tiles.tiles.len())
    }

    pub fn reset_for_field(&mut self, board: Board) -> Allocated<()> {
        self.numbers.clear();
        memory::grow(&mut self.numbers, board.tiles.tiles.len(), [[0; 32]; 2])?;
        self.reset(board)
    }

    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, live: &[Live], round: u64) -> Allocated<()> {
        self.timed.reserve(live.len())?;
        let digits = u64x8::splat(simd, round | EPOCH) & u64x8::load_array(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
        let digits = digits.simd_eq(0).select(u64x8::splat(simd, 0), u64x8::splat(simd, u64::MAX));
        let timed = &mut self.timed.room[..];
        let mut len = self.timed.len;
        for &Live { tile, front, .. } in live {
            let planes = &mut self.planes[tile as usize];
            timed[len] = tile;
            len += usize::from((planes[7] == 0) & (front != 0));
            *planes = (u64x8::load_array(simd, *planes) | (digits & front)).to_array();
        }
        self.timed.len = len;
        Ok(())
    }

    /// Whether a cell was settled in a round, if it is known to be close to that.
    #[inline]
    pub fn was_settled_in(&self, Spot { tile, bit }: Spot, round: u64) -> bool {
        let time = self.planes[tile].iter().rev().fold(0, |time, plane| time * 2 + u64::from(plane & bit != 0));
        time >= EPOCH && round.wrapping_sub(time).is_multiple_of(EPOCH)
    }

    /// At the end of an epoch, or of the search, moves the planes toward the field.
    #[inline(always)]
    pub fn pass_on<S: Simd>(
        &mut self,
        simd: S,
        board: Board,
        round: u64,
        is_last: bool,
        field: &mut Vec<f64>,
    ) -> Allocated<()> {
        if !is_last && round % EPOCH != EPOCH - 1 {
            return Ok(());
        }
        let first_round = round - round % EPOCH;
        if round >= LATE {
            self.write_late_epoch(simd, board, first_round, field);
            return Ok(());
        }
        self.number_epoch(simd, first_round);
        if is_last || round == LATE - 1 {
            *field = self.distances(board)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn number_epoch<S: Simd>(&mut self, simd: S, first_round: u64) {
        for tile in self.timed.take() {
            let mut times = u8x64::splat(simd, 0);
            for (digit, plane) in std::mem::take(&mut self.planes[tile]).into_iter().enumerate() {
                times = mask8x64::from_bitmask(simd, plane).select(times | (1u8 << digit), times);
            }
            for (numbers, times) in self.numbers[tile].iter_mut().zip(<[_; 2]>::from(times.widen())) {
                let before = u16x32::load_array(simd, *numbers);
                *numbers = times.simd_eq(0).select(before, times + first_round as u16).to_array();
            }
        }
    }

    #[inline(always)]
    fn distances(&self, board: Board) -> Allocated<Vec<f64>> {
        let shape = board.layout.shape;
        let unit = board.costs.unit();
        let distance = |&number: &u16| {
            if number == 0 { f64::INFINITY } else { f64::from(i32::from(number) - EPOCH as i32) * unit }
        };
        let mut line = memory::filled(shape.cols().div_ceil(8), [0u16; 8])?;
        let mut field = memory::with_capacity(shape.cells())?;
        for row in 0..shape.rows() {
            for (eight, tile) in line.iter_mut().zip(&self.numbers[(row / 8 + 1) * board.tiles.stride..]) {
                *eight = tile.as_flattened().as_chunks().0[row % 8];
            }
            field.extend(line.as_flattened()[..shape.cols()].iter().map(distance));
        }
        Ok(field)
    }

    #[inline(always)]
    fn write_late_epoch<S: Simd>(&mut self, simd: S, board: Board, first_round: u64, field: &mut [f64]) {
        let cols = board.layout.shape.cols();
        let base = (first_round - EPOCH) as f64;
        for tile in self.timed.take() {
            let planes = std::mem::take(&mut self.planes[tile]);
            let corner = board.tiles.cell(tile, 1);
            let digits = u64x8::load_array(simd, planes);
            let mut cells = planes[7];
            while cells != 0 {
                let bit = cells.trailing_zeros() as usize;
                let time = (digits & (1u64 << bit)).simd_ne(0).to_bitmask();
                let index = (corner.row() + bit / 8) * cols + corner.col() + bit % 8;
                field[index] = (base + f64::from(time as u8)) * board.costs.unit();
                cells &= cells - 1;
            }
        }
    }
}
