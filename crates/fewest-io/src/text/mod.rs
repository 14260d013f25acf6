//! Bytes as text, however they were saved; numbers as text; and the one reader of tables.

pub(crate) mod id;
pub(crate) mod numbers;
pub(crate) mod records;
pub(crate) mod table;

use std::borrow::Cow;
use std::io::{Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Position;
use crate::files::HAS_READERS;

/// The detector is slow outside ASCII, and this much tells it enough.
const BYTES_TO_DETECT: usize = 64 << 10;

/// Guesses the encoding from the first bytes. A byte-order mark overrides the guess, in the decoder.
fn encoding(start: &[u8], is_whole: bool) -> &'static Encoding {
    let end = start.len().min(Encoding::ascii_valid_up_to(start) + BYTES_TO_DETECT);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start[..end], is_whole && end == start.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// A stream as UTF-8. Its `start` has been read already.
pub fn decode_stream(start: Vec<u8>, rest: impl Read) -> impl Read {
    let encoding = encoding(&start, false);
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(Cursor::new(start).chain(rest))
}

/// A file's text, without a byte-order mark or a Markdown fence, and with `\n` in every line end.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = if HAS_READERS { encoding(bytes, true).decode(bytes).0 } else { String::from_utf8_lossy(bytes) };
    let lone_return = memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| text.as_bytes().get(at + 1) != Some(&b'\n'));
    let text = if lone_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text };
    unfenced(&text).map_or(text, Cow::Owned)
}

/// How many of a file's first bytes tell what kind it is.
const BYTES_OF_HEAD: usize = 4096;

/// The first of a file's text, from its first letter on.
pub(crate) fn head(bytes: &[u8]) -> String {
    let head = decode(&bytes[..bytes.len().min(BYTES_OF_HEAD)]);
    let after_fence = head.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    trim(after_fence.map_or(&head, |(_, rest)| rest)).into()
}

/// What stands in a fence around the whole text, on the same lines as before.
fn unfenced(text: &str) -> Option<String> {
    let (before, rest) = text.split_at(text.len() - text.trim_start().len());
    let rest = rest.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some([before, &rest[rest.find('\n')?..]].concat())
}

/// White space, and the invisible marks that come with pasted or joined files.
#[inline]
pub fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{200B}' | '\u{1A}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The lines that hold something.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !trim(line).is_empty())
}

/// Where a slice of `text` begins.
pub(crate) fn position_of(text: &str, slice: &str) -> Position {
    let before = &text[..slice.as_ptr().addr() - text.as_ptr().addr()];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let lines_before = memchr::memchr_iter(b'\n', before.as_bytes()).count();
    Position { line: lines_before + 1, column: before[line_start..].chars().count() + 1 }
}

/// Where a slice of `text` ends.
pub(crate) fn position_after(text: &str, slice: &str) -> Position {
    position_of(text, &slice[slice.len()..])
}

/// Appends a number as briefly as reads back exactly: an integer without a point, and `inf`.
///
/// ```
/// let mut text = Vec::new();
/// [13.0, 0.25, f64::INFINITY].map(|number| fewest_io::internal::push_number(&mut text, number));
/// assert_eq!(text, b"130.25inf");
/// ```
pub fn push_number(text: &mut Vec<u8>, number: f64) {
    if number == number as i64 as f64 && number.abs() < 1e18 {
        text.extend_from_slice(itoa::Buffer::new().format(number as i64).as_bytes());
    } else {
        text.extend_from_slice(ryu::Buffer::new().format(number).as_bytes());
    }
}

/// A number as [`push_number`] writes it.
pub fn show_number(number: f64) -> String {
    let mut text = Vec::new();
    push_number(&mut text, number);
    text.into_iter().map(char::from).collect()
}
