//! Runs of lifts of the usual size in plain layout, read 64 bytes at a time into one byte a number.

use fearless_simd::{Simd, dispatch, prelude::*, u8x32, u16x16};
use fewest::internal::LEVEL;
use fewest::internal::memory;
use fewest::internal::small::{MOST_PLACES, fewest_short_jumps, has_byte_shuffles};
use fewest_io::internal::Result;

use crate::Cases;
use crate::scanner::LOOK_BACK;

const BLOCK: usize = 64;
/// A case begins with its floors, its start and its goal.
const HEADER: usize = 3;

/// Some cases of the lift problem that followed each other; see [`Cases::next_small_lifts`].
#[derive(Clone, Debug)]
pub struct SmallLifts {
    /// The numbers of each case in turn, and then enough for any lift's jumps. A number above 254 is 254.
    numbers: Vec<u8>,
    cases: usize,
}

impl SmallLifts {
    /// The fewest presses of each case.
    pub fn presses(&self) -> impl Iterator<Item = Option<u8>> {
        let mut rest = &self.numbers[..];
        (0..self.cases).map(move |_| {
            let (&[floors, start, goal], jumps) = rest.split_first_chunk().expect("a case has a header");
            rest = &jumps[floors.into()..];
            fewest_short_jumps(jumps.first_chunk().expect("there is room after the last"), floors, start - 1, goal - 1)
        })
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.numbers.len()
    }
}

pub(super) fn read(cases: &mut Cases) -> Result<Option<SmallLifts>> {
    if !has_byte_shuffles() || !cases.scanner.find_case()? {
        return Ok(None);
    }
    let text = cases.scanner.with_look_back();
    if !text[LOOK_BACK - 1].is_ascii_whitespace() {
        return Ok(None);
    }
    let mut reader = Reader { text, numbers: Vec::new(), count: 0, blocks: 0, before_block: 0 };
    let (found, (blocks, in_block)) = dispatch!(*LEVEL, simd => reader.read(simd))?;
    if found == 0 {
        return Ok(None);
    }
    let Reader { mut numbers, count, .. } = reader;
    numbers.resize(count + MOST_PLACES, 0);
    let is_end = |at: &usize| text[LOOK_BACK + at - 1].is_ascii_digit() && !text[LOOK_BACK + at].is_ascii_digit();
    let end = ((blocks - 1) * BLOCK..).filter(is_end).nth(in_block - 1).expect("the number ended in this block");
    cases.scanner.advance(end);
    cases.case += found as u64;
    Ok(Some(SmallLifts { numbers, cases: found }))
}

struct Reader<'a> {
    text: &'a [u8],
    numbers: Vec<u8>,
    /// How many numbers and blocks have been read, and how many of those numbers came before the last block.
    count: usize,
    blocks: usize,
    before_block: usize,
}

impl Reader<'_> {
    /// Returns how many whole cases it found, and where the last ends: with which block, and which of its numbers.
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S) -> Result<(usize, (usize, usize))> {
        let (mut cases, mut end, mut next) = (0, (0, 0), 0);
        while self.read_up_to(simd, next + HEADER)? {
            let &[floors, start, goal] = self.numbers[next..].first_chunk().expect("they have been read");
            let is_small =
                usize::from(floors) <= MOST_PLACES && (1..=floors).contains(&start) && (1..=floors).contains(&goal);
            next += HEADER + usize::from(floors);
            if !is_small || !self.read_up_to(simd, next)? {
                break;
            }
            (cases, end) = (cases + 1, (self.blocks, next - self.before_block));
        }
        Ok((cases, end))
    }

    /// Reads blocks until there are so many numbers. Tells whether the text had that many in plain layout.
    #[inline(always)]
    fn read_up_to<S: Simd>(&mut self, simd: S, wanted: usize) -> Result<bool> {
        if self.numbers.len() < wanted + BLOCK {
            // At first just one case, since that may be the only one.
            let room =
                if self.count <= 2 * MOST_PLACES { 4 * MOST_PLACES } else { self.text.len() / 2 + 2 * MOST_PLACES };
            memory::grow(&mut self.numbers, room, 0)?;
        }
        let (mut count, mut blocks, mut before_block) = (self.count, self.blocks, self.before_block);
        while count < wanted {
            let Some(text) = self.text[blocks * BLOCK..].first_chunk() else { return Ok(false) };
            let Some(found) = read_block(simd, text, &mut self.numbers[count..][..BLOCK / 2]) else { return Ok(false) };
            (count, blocks, before_block) = (count + found, blocks + 1, count);
        }
        (self.count, self.blocks, self.before_block) = (count, blocks, before_block);
        Ok(true)
    }
}

/// Writes the numbers that a space in this block ends, and returns how many. `None` if it has anything but spaces and
/// numbers of up to three digits.
#[inline(always)]
fn read_block<S: Simd>(simd: S, text: &[u8; LOOK_BACK + BLOCK], numbers: &mut [u8]) -> Option<usize> {
    let table = |entry: fn(u32) -> u32| u8x32::from_fn(simd, |lane| entry(lane as u32 % 16).min(255) as u8);
    let spaces = table(|low| if matches!(low, 9 | 10 | 13) { low } else { b' '.into() });
    let (tens, hundreds) = (table(|digit| 10 * digit + 1), table(|digit| 100 * digit));
    let zero = u8x32::splat(simd, 0);
    let mut oddities = zero;
    let mut pairs = [u16x16::splat(simd, 0); 2];
    for (half, pairs) in pairs.iter_mut().enumerate() {
        // Each byte, and the three before it, as if they were digits. A space then is 0.
        let [mut bytes, mut digits] = [[zero; LOOK_BACK + 1]; 2];
        for back in 0..=LOOK_BACK {
            bytes[back] = u8x32::from_slice(simd, &text[32 * half + LOOK_BACK - back..][..32]);
            digits[back] = bytes[back].saturating_sub(b'0');
        }
        let is_space = spaces.swizzle_dyn_within_blocks(bytes[0] & 15).simd_eq(bytes[0]);
        // Of digits and spaces, only digits have this bit.
        let in_run = bytes[1] & bytes[2] & bytes[3] & 0x10;
        oddities |= is_space.select(zero, (bytes[0] - b'0').saturating_sub(9) | in_run);
        let third = bytes[2].cast_signed().simd_gt(b' ' as i8).select(digits[3], zero);
        // One more than the number, so that 0 stands for none.
        let number = (digits[1] + tens.swizzle_dyn_within_blocks(digits[2]))
            .saturating_add(hundreds.swizzle_dyn_within_blocks(third));
        let ends: u16x16<S> = (is_space & bytes[1].cast_signed().simd_gt(b' ' as i8)).select(number, zero).bitcast();
        *pairs = ends | ends >> 8;
    }
    if oddities.simd_eq(0).any_false() {
        return None;
    }
    // No two numbers end in one pair of bytes.
    let found = pairs[0].narrow(pairs[1]);
    let is_number = !found.simd_eq(0);
    (found - 1).compress(is_number).store_slice(numbers);
    Some(is_number.to_bitmask().count_ones() as usize)
}
