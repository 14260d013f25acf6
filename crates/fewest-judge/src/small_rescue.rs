//! A rescue of the usual size in plain layout, whose letters are packed straight into rows of bits.

use fearless_simd::{Simd, dispatch, prelude::*, u8x32};
use fewest::internal::small::{BitRow, Bits, cost_in_rows, fits_bit_rows};
use fewest::internal::{LEVEL, memory};
use fewest::{Cell, Grid, Map, Query, Shape};
use fewest_io::internal::Result;

use crate::Cases;
use crate::scanner::Scanner;

/// A case with more spaces than this between two of its parts is not plain.
const MOST_SPACES: usize = 128;

/// One case of the rescue problem; see [`Cases::next_small_rescue`].
#[derive(Clone)]
pub struct SmallRescue {
    shape: Shape,
    /// The rows of bits, with a row of walls before the first and after the last.
    rows: Vec<BitRow>,
    friends: Vec<Cell>,
    prisoners: Vec<Cell>,
}

impl SmallRescue {
    /// The least time for any friend to reach any prisoner.
    pub fn time(self) -> std::result::Result<Option<u64>, fewest::Error> {
        if let Some(time) = cost_in_rows(&self.rows, &self.friends, &self.prisoners)? {
            return Ok(time);
        }
        let cols = self.shape.cols();
        let mut costs = memory::with_capacity((self.shape.rows() + 3) * (cols + 1) + 256)?;
        for BitRow { free, cheap } in &self.rows[1..=self.shape.rows()] {
            let end = costs.len() + cols;
            for bit in (0..cols.div_ceil(32)).map(|bit| 1 << bit) {
                let cost = |(free, cheap): (&u8, &u8)| {
                    if free & bit == 0 { Grid::WALL_BYTE } else { 1 + u8::from(cheap & bit == 0) }
                };
                costs.extend(free.0.iter().zip(&cheap.0).map(cost));
            }
            costs.truncate(end);
        }
        let map = Map::builder(Grid::from_bytes(self.shape, costs)?).build()?;
        Ok(map.searcher().distance(&Query::between(self.friends, self.prisoners))?.map(|time| time as u64))
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        size_of_val(&self.rows[..])
    }
}

pub(super) fn read(cases: &mut Cases) -> Result<Option<SmallRescue>> {
    if cases.letters.is_some() || !cases.scanner.find_case()? {
        return Ok(None);
    }
    let mut cursor = Cursor { scanner: &mut cases.scanner, at: 0 };
    let Some(rows) = cursor.number()? else { return Ok(None) };
    let Some(shape) = cursor.number()?.map(|cols| Shape::from((rows, cols))).filter(|&shape| fits_bit_rows(shape))
    else {
        return Ok(None);
    };
    let mut case =
        SmallRescue { shape, rows: memory::with_capacity(rows + 2)?, friends: Vec::new(), prisoners: Vec::new() };
    if !dispatch!(*LEVEL, simd => cursor.rows(simd, &mut case))? {
        return Ok(None);
    }
    let end = cursor.at;
    cases.scanner.advance(end);
    cases.case += 1;
    Ok(Some(case))
}

/// A place ahead of the scanner's own, which stays at the start of the case until all of it has proved plain.
struct Cursor<'a, 'b> {
    scanner: &'a mut Scanner<'b>,
    at: usize,
}

impl Cursor<'_, '_> {
    /// Whether so many more bytes are at hand. It waits for none past the end of a line, so that whoever types a short
    /// row is told at once.
    #[inline(always)]
    fn has(&mut self, bytes: usize) -> Result<bool> {
        while self.scanner.at_hand().len() < self.at + bytes {
            if self.scanner.at_hand()[self.at..].iter().any(|byte| b"\r\n".contains(byte)) || !self.scanner.fill()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(if self.has(1)? { Some(self.scanner.at_hand()[self.at]) } else { None })
    }

    /// Skips some bytes that pass a test, and returns the one after them.
    #[inline(always)]
    fn skip(&mut self, test: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        for _ in 0..MOST_SPACES {
            match self.peek()? {
                Some(byte) if test(byte) => self.at += 1,
                other => return Ok(other),
            }
        }
        Ok(None)
    }

    /// One from 1 to 999 that a space follows.
    fn number(&mut self) -> Result<Option<usize>> {
        self.skip(|byte| byte.is_ascii_whitespace())?;
        let first = self.at;
        let is_ended = self.skip(|byte| byte.is_ascii_digit())?.is_some_and(|byte| byte.is_ascii_whitespace());
        let digits = Some(&self.scanner.at_hand()[first..self.at]).filter(|digits| is_ended && digits.len() <= 3);
        let number = digits.map(|digits| digits.iter().fold(0, |sum, digit| 10 * sum + usize::from(digit - b'0')));
        Ok(number.filter(|&number| number > 0))
    }

    /// Tells whether all were plain.
    #[inline(always)]
    fn rows<S: Simd>(&mut self, simd: S, case: &mut SmallRescue) -> Result<bool> {
        let cols = case.shape.cols();
        let mut in_row = Bits::default();
        (0..cols).for_each(|col| in_row.set(col, true));
        let in_row = u8x32::load_array(simd, in_row.0);
        case.rows.push(BitRow::default());
        for row in 0..case.shape.rows() {
            if self.skip(|byte| byte.is_ascii_whitespace())?.is_none() || !self.has(cols)? {
                return Ok(false);
            }
            let letters = &self.scanner.with_slack()[self.at..][..cols.next_multiple_of(32)];
            let [mut walls, mut guards, mut roads] = [u8x32::splat(simd, 0); 3];
            for letters in letters.as_chunks().0.iter().rev() {
                let letters = u8x32::load_array_ref(simd, letters);
                for (bits, letter) in [(&mut walls, b'#'), (&mut guards, b'x'), (&mut roads, b'.')] {
                    *bits = *bits + *bits - letters.simd_eq(letter).to_vector().cast_unsigned();
                }
            }
            let others = in_row & !(walls | guards | roads);
            if others.simd_eq(0).any_false() && !case.add_people(row, &letters[..cols])? {
                return Ok(false);
            }
            let free = in_row & !walls;
            case.rows.push(BitRow { free: Bits(free.to_array()), cheap: Bits((free & !guards).to_array()) });
            self.at += cols;
            if !matches!(self.skip(|byte| matches!(byte, b' ' | b'\t'))?, Some(b'\n' | b'\r')) {
                return Ok(false);
            }
        }
        case.rows.push(BitRow::default());
        Ok(true)
    }
}

impl SmallRescue {
    /// Tells whether the row has only the usual letters.
    #[inline(never)]
    fn add_people(&mut self, row: usize, letters: &[u8]) -> Result<bool> {
        for col in memchr::memchr2_iter(b'r', b'a', letters) {
            memory::push(
                if letters[col] == b'r' { &mut self.friends } else { &mut self.prisoners },
                Cell::new(row, col),
            )?;
        }
        Ok(letters.iter().fold(true, |all, letter| all & matches!(letter, b'.' | b'#' | b'x' | b'r' | b'a')))
    }
}
