//! The rescue: `N M`, then N rows of M cells.

use fewest_io::internal::{Meaning, Result, WALL, fail, refuse, size};
use fewest_io::{Error, Legend, Message, Setting};
use std::ops::RangeInclusive;

use fearless_simd::{Simd, dispatch, prelude::*, u8x64};
use fewest::internal::LEVEL;
use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, Grid, Map, Query, Shape};

use crate::Cases;
use crate::scanner::Scanner;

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

impl RescueCase {
    /// The prison as a map, and the query from any friend to any prisoner.
    pub fn into_search(self) -> std::result::Result<(Map, Query), fewest::Error> {
        Ok((Map::builder(self.grid).build()?, Query::between(self.friends, self.prisoners)))
    }
}

#[derive(Default)]
struct Prison {
    costs: Vec<u8>,
    friends: Vec<Cell>,
    prisoners: Vec<Cell>,
}

/// Another judge's letters, and then the usual ones. The first that matches holds.
pub(super) struct OtherLetters(Vec<(RangeInclusive<char>, Meaning)>);

impl OtherLetters {
    pub fn of(legend: &Legend) -> Result<Self> {
        let usual = [
            ('.', Meaning::Cost(1.0)),
            ('x', Meaning::Cost(2.0)),
            ('#', WALL),
            ('r', Meaning::Start),
            ('a', Meaning::Goal),
        ];
        let own = legend.letter_meanings()?;
        let is_byte = |cost: f64| cost.is_infinite() || (cost.fract() == 0.0 && cost < Grid::WALL_BYTE.into());
        if let Some((_, meaning)) = own.iter().find(|(_, meaning)| !is_byte(meaning.cost())) {
            refuse!("a move in a rescue takes a whole time below {}, not {}", Grid::WALL_BYTE, meaning.cost());
        } else if own.iter().any(|(letters, _)| letters.contains(&' ')) {
            refuse!("in a rescue, spaces only set cells apart");
        }
        Ok(Self(own.into_iter().chain(usual.map(|(letter, meaning)| (letter..=letter, meaning))).collect()))
    }

    fn meaning(&self, letter: char) -> Option<Meaning> {
        self.0.iter().find(|(letters, _)| letters.contains(&letter)).map(|&(_, meaning)| meaning)
    }
}

pub(super) fn read(cases: &mut Cases) -> Result<Option<RescueCase>> {
    let case = cases.case;
    if !cases.scanner.find_case()? {
        return Ok(None);
    }
    let rows = cases.peek_number(|| "the number of rows".into())?;
    cases.scanner.skip_word();
    let cols = cases.peek_number(|| "the number of columns".into())?;
    if (rows, cols) == (0, 0) {
        // Many judges end their input so.
        cases.scanner.skip_word();
        if cases.scanner.at_hand().iter().all(|&byte| byte.is_ascii_whitespace() || byte == b'`') {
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
    match &cases.letters {
        None => dispatch!(*LEVEL, simd => prison.read_rows(simd, scanner, shape, case))?,
        Some(letters) => prison.read_other_letters(letters, scanner, shape, case)?,
    }
    Ok(Some(RescueCase {
        grid: Grid::from_bytes(shape, prison.costs)?,
        friends: prison.friends,
        prisoners: prison.prisoners,
    }))
}

impl Prison {
    #[inline(always)]
    fn read_rows<S: Simd>(&mut self, simd: S, scanner: &mut Scanner, shape: Shape, case: u64) -> Result<()> {
        for row in 0..shape.rows() {
            find_row(scanner, shape, row, case)?;
            let mut col = 0;
            while col < shape.cols() {
                let wanted = (shape.cols() - col).min(64);
                let taken = self.take_cells(simd, scanner, Cell::new(row, col), wanted)?;
                col += taken;
                if taken < wanted && !matches!(scanner.skip_space(false)?, Some('.' | '#' | 'x' | 'r' | 'a')) {
                    return refuse_cell(scanner, shape, Cell::new(row, col), case);
                }
            }
            end_row(scanner, shape, case)?;
        }
        Ok(())
    }

    fn read_other_letters(
        &mut self,
        letters: &OtherLetters,
        scanner: &mut Scanner,
        shape: Shape,
        case: u64,
    ) -> Result<()> {
        for row in 0..shape.rows() {
            find_row(scanner, shape, row, case)?;
            for cell in (0..shape.cols()).map(|col| Cell::new(row, col)) {
                let letter = scanner.skip_space(false)?.filter(|letter| !letter.is_control());
                let Some((letter, meaning)) = letter.zip(letter.and_then(|letter| letters.meaning(letter))) else {
                    return refuse_cell(scanner, shape, cell, case);
                };
                scanner.advance(letter.len_utf8());
                memory::push(&mut self.costs, meaning.cost() as u8)?;
                match meaning {
                    Meaning::Start => memory::push(&mut self.friends, cell)?,
                    Meaning::Goal => memory::push(&mut self.prisoners, cell)?,
                    Meaning::Cost(_) => {}
                }
            }
            end_row(scanner, shape, case)?;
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

#[inline(always)]
fn find_row(scanner: &mut Scanner, shape: Shape, row: usize, case: u64) -> Result<()> {
    if scanner.skip_space(true)?.is_none() {
        fail!(at scanner.position(), "case {case} has {} rows, but the input ends after {row}", shape.rows());
    }
    Ok(())
}

#[inline(always)]
fn end_row(scanner: &mut Scanner, shape: Shape, case: u64) -> Result<()> {
    if !matches!(scanner.skip_space(false)?, None | Some('\n' | '\r')) {
        fail!(at scanner.position(), "case {case} has {} columns, but this row goes on", shape.cols());
    }
    Ok(())
}

/// Says why what comes next is not this cell.
#[cold]
fn refuse_cell(scanner: &mut Scanner, shape: Shape, cell: Cell, case: u64) -> Result<()> {
    let cause = match scanner.skip_space(false)? {
        None | Some('\n' | '\r') => {
            Message::new(format_args!("has {} columns, but this row ends after {}", shape.cols(), cell.col()))
        }
        Some('0'..='9') if cell.col() == 0 => {
            Message::new(format_args!("has {} rows, but a number comes after {}", shape.rows(), cell.row()))
        }
        Some(letter) => {
            Message::new(format_args!("has the unknown letter '{letter}'; a cell is one of . # x r a, or give "))
                .hint("legend", Setting::Text(format!("{letter}=1")))
        }
    };
    Err(Error::from(cause.after(format_args!("case {case} "))).at(scanner.position()))
}

#[cold]
#[inline(never)]
fn cut_short(known: u64, len: usize) -> usize {
    (known.trailing_ones() as usize).min(len)
}
