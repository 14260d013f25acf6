//! A window on a stream of text, with vector code for long runs of numbers.
//!
//! Lines and columns are counted only as text leaves the window, or when an error needs them.

use fewest_io::internal::{HAS_READERS, Position, Result, decode_stream, fail, is_space};
use std::io::{self, ErrorKind, Read};

use fearless_simd::{Simd, dispatch, mask8x64, prelude::*, u8x64};
use fewest::internal::LEVEL;

/// Small enough to stay in the cache between the read and the scan.
const WINDOW: usize = 128 << 10;
/// Vector loads may run this far past the text.
const SLACK: usize = 80;
/// Vector loads may begin this far before the text.
pub(super) const LOOK_BACK: usize = 3;
/// The system copies several times as fast to the start of a cache line.
const CACHE_LINE: usize = 64;
/// The most numbers in a block, all of which may be written at once.
pub(super) const SPARE: usize = 32;

/// A place in the text.
#[derive(Clone, Copy)]
struct Mark {
    position: Position,
    /// A line feed that comes next then begins no new line.
    follows_return: bool,
}

pub(super) struct Scanner<'a> {
    input: Box<dyn Read + Send + 'a>,
    window: Vec<u8>,
    /// Where the text in the window begins, where it has been read to, and where it ends.
    start: usize,
    at: usize,
    end: usize,
    ended: bool,
    /// Whether the input goes through a decoder. It need not while it is ASCII.
    is_decoded: bool,
    /// The bytes that have yet to enter the window, if known.
    unread: Option<u64>,
    /// Where the window begins.
    origin: Mark,
    word_len: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(input: impl Read + Send + 'a, size: Option<u64>) -> Result<Self> {
        let mut scanner = Self {
            input: Box::new(input),
            window: vec![b' '; CACHE_LINE + LOOK_BACK + WINDOW + SLACK],
            start: LOOK_BACK,
            at: LOOK_BACK,
            end: LOOK_BACK,
            ended: false,
            is_decoded: false,
            unread: size,
            origin: Mark { position: Position::START, follows_return: false },
            word_len: 0,
        };
        while scanner.at_hand().len() < 2 && scanner.fill()? {}
        if scanner.at_hand().iter().take(2).any(|byte| !(1..0x80).contains(byte)) {
            scanner.decode_from(scanner.at);
        }
        Ok(scanner)
    }

    /// Sends the window's bytes from here on, and all that follow, through a decoder.
    fn decode_from(&mut self, start: usize) {
        let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
        let rest = if self.ended { Box::new(io::empty()) } else { rest };
        let read = self.window[start..self.end].to_vec();
        self.input = match HAS_READERS {
            true => Box::new(decode_stream(read, rest)),
            false => Box::new(io::Cursor::new(read).chain(rest)),
        };
        self.end = start;
        self.ended = false;
        self.is_decoded = true;
        self.unread = None;
    }

    pub fn at_hand(&self) -> &[u8] {
        &self.window[self.at..self.end]
    }

    /// The text at hand, after the [`LOOK_BACK`] bytes that came before it.
    pub fn with_look_back(&self) -> &[u8] {
        &self.window[self.at - LOOK_BACK..self.end]
    }

    /// The text at hand, and then at least a vector of any bytes.
    #[inline(always)]
    pub fn with_slack(&self) -> &[u8] {
        &self.window[self.at..]
    }

    /// The next 64 bytes, and how many of them are text.
    #[inline(always)]
    pub fn block<S: Simd>(&self, simd: S) -> (u8x64<S>, usize) {
        (u8x64::from_slice(simd, &self.window[self.at..self.at + 64]), (self.end - self.at).min(64))
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub fn bytes_left(&self) -> Option<u64> {
        self.unread.map(|unread| unread + (self.end - self.at) as u64)
    }

    pub fn position(&self) -> Position {
        self.count_to_here().position
    }

    fn count_to_here(&self) -> Mark {
        let Mark { position, follows_return } = self.origin;
        let passed = &self.window[self.start..self.at];
        let letters =
            |bytes: &[u8]| if bytes.is_ascii() { bytes.len() } else { String::from_utf8_lossy(bytes).chars().count() };
        let Some(last) = memchr::memrchr2(b'\n', b'\r', passed) else {
            return Mark {
                position: position.right(letters(passed)),
                follows_return: follows_return && passed.is_empty(),
            };
        };
        let feeds = memchr::memchr_iter(b'\n', passed).count() - usize::from(follows_return && passed[0] == b'\n');
        let lone_returns = memchr::memchr_iter(b'\r', passed).filter(|&at| passed.get(at + 1) != Some(&b'\n')).count();
        let position =
            Position { line: position.line + feeds + lone_returns, column: 1 + letters(&passed[last + 1..]) };
        Mark { position, follows_return: passed.ends_with(b"\r") }
    }

    /// Reads more, and tells whether there was any.
    #[inline(never)]
    pub fn fill(&mut self) -> Result<bool> {
        self.origin = self.count_to_here();
        let kept = self.end - self.at;
        let start = LOOK_BACK + (self.window.as_ptr().addr() + LOOK_BACK + kept).wrapping_neg() % CACHE_LINE;
        self.window.copy_within(self.at - LOOK_BACK..self.end, start - LOOK_BACK);
        (self.start, self.at, self.end) = (start, start, start + kept);
        let room = WINDOW - kept;
        let room = if room < CACHE_LINE { room } else { room - room % CACHE_LINE };
        if room == 0 {
            fail!(at self.position(), "this word is more than {WINDOW} letters long");
        }
        while !self.ended {
            match self.input.read(&mut self.window[self.end..][..room]) {
                Ok(0) => self.ended = true,
                Ok(read) => {
                    self.end += read;
                    self.unread = self.unread.and_then(|unread| unread.checked_sub(read as u64));
                    return Ok(true);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(false)
    }

    /// The next letter and its length in bytes.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Option<(char, usize)>> {
        self.peek_past(0)
    }

    #[inline(always)]
    fn peek_past(&mut self, skipped: usize) -> Result<Option<(char, usize)>> {
        match self.window[self.at + skipped] {
            byte @ 0..0x80 if self.at + skipped < self.end => Ok(Some((byte.into(), 1))),
            _ => self.decode_past(skipped),
        }
    }

    #[inline(never)]
    fn decode_past(&mut self, skipped: usize) -> Result<Option<(char, usize)>> {
        let needed = |bytes: &[u8]| bytes.first().map_or(1, |lead| lead.leading_ones().clamp(1, 4) as usize);
        while self.at_hand().len() <= skipped && self.fill()? {}
        if !self.is_decoded && self.at_hand().get(skipped).is_some_and(|byte| !byte.is_ascii()) {
            self.decode_from(self.at + skipped);
        }
        while self.at_hand().len() < skipped + needed(&self.at_hand()[skipped..]) && self.fill()? {}
        let bytes = &self.at_hand()[skipped..];
        let letter = bytes.get(..needed(bytes)).and_then(|bytes| std::str::from_utf8(bytes).ok()?.chars().next());
        Ok(letter.map(|letter| (letter, letter.len_utf8())))
    }

    /// Moves past space, and the lines of a Markdown fence, and tells whether anything follows.
    pub fn find_case(&mut self) -> Result<bool> {
        while self.skip_space(true)? == Some('`') && self.word()?.starts_with(b"```") {
            self.skip_word();
        }
        Ok(self.peek()?.is_some())
    }

    /// Skips space, past line ends or not, and returns the letter that follows.
    #[inline(always)]
    pub fn skip_space(&mut self, past_line_ends: bool) -> Result<Option<char>> {
        loop {
            match self.peek()? {
                Some((letter, len)) if is_space(letter) && (past_line_ends || !matches!(letter, '\n' | '\r')) => {
                    self.advance(len)
                }
                other => return Ok(other.map(|(letter, _)| letter)),
            }
        }
    }

    /// Moves to the next word and returns it; empty at the end of the input.
    pub fn word(&mut self) -> Result<&[u8]> {
        self.skip_space(true)?;
        self.word_len = 0;
        while let Some((_, len)) = self.peek_past(self.word_len)?.filter(|&(letter, _)| !is_space(letter)) {
            self.word_len += len;
        }
        Ok(&self.at_hand()[..self.word_len])
    }

    pub fn skip_word(&mut self) {
        self.at += std::mem::take(&mut self.word_len);
    }

    /// Reads numbers of up to 8 digits, until something else comes or only `SPARE` places of `numbers` are left.
    /// Returns how many.
    pub fn plain_numbers(&mut self, numbers: &mut [u32]) -> usize {
        let wanted = numbers.len() - SPARE;
        dispatch!(*LEVEL, simd => {
            let mut count = 0;
            while count < wanted {
                let (block, len) = self.block(simd);
                let digits = (block - b'0').simd_le(9).to_bitmask();
                let spaces = (block.simd_eq(b' ') | (block - b'\t').simd_le(4)).to_bitmask();
                let pairs = digits & digits >> 1;
                let fives = pairs & pairs >> 2 & digits >> 4;
                let too_long = fives & fives >> 4;
                let plain = ((!(digits | spaces) | too_long).trailing_zeros() as usize).min(len);
                let mut ends = spaces & digits << 1 & u64::MAX.unbounded_shr(64 - plain as u32);
                if ends == 0 {
                    break;
                }
                for _ in wanted - count..ends.count_ones() as usize {
                    ends ^= 1 << ends.ilog2();
                }
                let found = ends.count_ones() as usize;
                let end = ends.ilog2() as usize;
                if fives == 0 {
                    short_numbers(simd, block, digits, ends, &mut numbers[count..count + SPARE]);
                } else {
                    let bytes: &[u8; SLACK] = self.window[self.at..].first_chunk().expect("the window has slack");
                    let mut starts = digits & !(digits << 1);
                    for number in &mut numbers[count..count + found] {
                        let start = starts.trailing_zeros() as usize;
                        let end = ends.trailing_zeros() as usize;
                        *number = eight_digits(u64::from_le_bytes(*bytes[start..].first_chunk().expect("within the slack")), end - start);
                        (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
                    }
                }
                count += found;
                self.advance(end);
            }
            count
        })
    }
}

/// All of a block's numbers of up to 4 digits at once. Each byte is read as if a number ended there, and
/// those where one does are moved to the front.
#[inline(always)]
fn short_numbers<S: Simd>(simd: S, block: u8x64<S>, digits: u64, ends: u64, numbers: &mut [u32]) {
    let mask = |bits: u64| mask8x64::from_bitmask(simd, bits);
    let zero = u8x64::splat(simd, 0);
    let ones = mask(digits).select(block - b'0', zero);
    let pairs = ones + ones.shift_elements_right::<1>(0) * 10;
    let hundreds = mask(digits << 1 & digits << 2).select(pairs.shift_elements_right::<2>(0), zero);
    let low = pairs.compress(mask(ends >> 1));
    let high = hundreds.compress(mask(ends >> 1));
    for ((number, &low), &high) in numbers[..SPARE].iter_mut().zip(low.as_array()).zip(high.as_array()) {
        *number = (u16::from(low) + 100 * u16::from(high)).into();
    }
}

/// The value of a word's first `len` bytes, 1 to 8 digits: neighbours are joined in twos, fours and eights.
#[inline(always)]
fn eight_digits(word: u64, len: usize) -> u32 {
    let ones = word << (64 - 8 * len) & 0x0F0F_0F0F_0F0F_0F0F;
    let twos = ones.wrapping_mul(1 + (10 << 8)) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = twos.wrapping_mul(1 + (100 << 16)) >> 16 & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32
}
