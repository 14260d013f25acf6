//! The rescue: `N M`, then N rows of M cells.

use fearless_simd::{Simd, dispatch, prelude::*, u8x64};
use fewest::internal::LEVEL;
use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, Grid, Shape};

use super::Cases;
use super::scanner::Scanner;
use crate::error::{Error, Result, fail};
use crate::numbers::size;

/// One case of the rescue problem; see [`Cases`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RescueCase {
    /// Road costs 1, and a guard 2.
    pub grid: Grid,
    /// Every `r`.
    pub friends: Vec<Cell>,
    /// Every `a`.
    pub prisoners: Vec<Cell>,
}

#[derive(Default)]
struct Prison {
    costs: Vec<u8>,
    friends: Vec<Cell>,
    prisoners: Vec<Cell>,
}

pub(super) fn read(cases: &mut Cases) -> Result<Option<RescueCase>> {
    let case = cases.case;
    if cases.scanner.skip_space(true)?.is_none() {
        return Ok(None);
    }
    let rows = cases.peek_number(|| "the number of rows".into())?;
    cases.scanner.skip_word();
    let cols = cases.peek_number(|| "the number of columns".into())?;
    if (rows, cols) == (0, 0) {
        // Many judges end their input so.
        cases.scanner.skip_word();
        if cases.scanner.at_hand().iter().all(u8::is_ascii_whitespace) {
            return Ok(None);
        }
    }
    let [rows, cols] = [rows, cols].map(size);
    let shape = Shape::from((rows, cols)).check();
    let shape =
        shape.map_err(|error| Error::from(error).about(format_args!("case {case}")).at(cases.scanner.position()))?;
    cases.check_room(shape.cells() as u64, || format!("{shape} cells"))?;
    cases.scanner.skip_word();

    let mut prison = Prison::default();
    // A small case gets room for the map's border now. A large one grows as its rows arrive.
    prison.costs.reserve(((rows + 3) * (cols + 1) + 128).min(1 << 20));
    let scanner = &mut cases.scanner;
    dispatch!(*LEVEL, simd => prison.read_rows(simd, scanner, shape, case))?;
    Ok(Some(RescueCase {
        grid: Grid::from_bytes(shape, prison.costs)?,
        friends: prison.friends,
        prisoners: prison.prisoners,
    }))
}

impl Prison {
    #[inline(always)]
    fn read_rows<S: Simd>(&mut self, simd: S, scanner: &mut Scanner, shape: Shape, case: u64) -> Result<()> {
        let (rows, cols) = (shape.rows(), shape.cols());
        for row in 0..rows {
            if scanner.skip_space(true)?.is_none() {
                fail!(at scanner.position(), "case {case} has {rows} rows, but the input ends after {row}");
            }
            let mut col = 0;
            while col < cols {
                let wanted = (cols - col).min(64);
                let taken = self.take_cells(simd, scanner, Cell::new(row, col), wanted)?;
                col += taken;
                if taken == wanted {
                    continue;
                }
                match scanner.skip_space(false)? {
                    Some('.' | '#' | 'x' | 'r' | 'a') => {}
                    None | Some('\n' | '\r') => {
                        fail!(at scanner.position(), "case {case} has {cols} columns, but this row ends after {col}")
                    }
                    Some('0'..='9') if col == 0 => {
                        fail!(at scanner.position(), "case {case} has {rows} rows, but a number comes after {row}")
                    }
                    Some(letter) => {
                        fail!(at scanner.position(), "case {case} has the unknown letter '{letter}'; a cell is one of . # x r a")
                    }
                }
            }
            if !matches!(scanner.skip_space(false)?, None | Some('\n' | '\r')) {
                fail!(at scanner.position(), "case {case} has {cols} columns, but this row goes on");
            }
        }
        Ok(())
    }

    /// Takes up to `wanted` cells, as far as they are at hand and unbroken, and returns how many.
    #[inline(always)]
    fn take_cells<S: Simd>(&mut self, simd: S, scanner: &mut Scanner, first: Cell, wanted: usize) -> Allocated<usize> {
        let (block, len) = scanner.block(simd);
        let walls = block.simd_eq(b'#');
        let guards = block.simd_eq(b'x');
        let people = block.simd_eq(b'r') | block.simd_eq(b'a');
        let known = (walls | guards | people | block.simd_eq(b'.')).to_bitmask();
        let mut taken = wanted;
        // A branch, so that the next block's load need not wait for this one's count.
        if (known.trailing_ones() as usize).min(len) < wanted {
            taken = cut_short(known, len);
        }
        let [road, guard, wall] = [1, 2, Grid::WALL_BYTE].map(|cost| u8x64::splat(simd, cost));
        memory::reserve(&mut self.costs, 64)?;
        self.costs.extend_from_slice(walls.select(wall, guards.select(guard, road)).as_array());
        self.costs.truncate(self.costs.len() - 64 + taken);
        let mut people = people.to_bitmask() & u64::MAX.unbounded_shr(64 - taken as u32);
        while people != 0 {
            let index = people.trailing_zeros() as usize;
            let list = if scanner.at_hand()[index] == b'r' { &mut self.friends } else { &mut self.prisoners };
            memory::push(list, Cell::new(first.row(), first.col() + index))?;
            people &= people - 1;
        }
        scanner.advance(taken);
        Ok(taken)
    }
}

#[cold]
#[inline(never)]
fn cut_short(known: u64, len: usize) -> usize {
    (known.trailing_ones() as usize).min(len)
}
