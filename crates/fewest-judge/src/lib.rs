//! The two judge problems, the lift and the rescue, read as a stream of cases.

mod lift;
mod rescue;
mod scanner;
mod small_lifts;
mod small_rescue;

use std::io::Read;

use fewest_io::Legend;
use fewest_io::internal::{Result, fail, quoted};
pub use lift::LiftCase;
pub use rescue::RescueCase;
use scanner::Scanner;
pub use small_lifts::SmallLifts;
pub use small_rescue::SmallRescue;

/// Reads cases one at a time. Memory follows the case at hand, not the input.
///
/// ```
/// use fewest_judge::Cases;
/// let mut cases = Cases::new("lift.txt", &b"5 1 5\n3 3 1 2 5\n0\n"[..], None)?;
/// let case = cases.next_lift()?.unwrap();
/// assert_eq!((case.jumps.len(), case.start, case.goal), (5, 1, 5));
/// assert!(cases.next_lift()?.is_none());
///
/// let case = Cases::new("rescue.txt", &b"1 3\nrxa\n"[..], None)?.next_rescue()?.unwrap();
/// assert_eq!(case.grid.cost((0, 1)), Some(2.0));
/// # Ok::<(), fewest_io::Error>(())
/// ```
pub struct Cases<'a> {
    name: String,
    scanner: Scanner<'a>,
    /// The number of the case being read, from 1.
    case: u64,
    warning: Option<String>,
    letters: Option<rescue::OtherLetters>,
}

impl<'a> Cases<'a> {
    /// `name` is for errors. The input's `size` in bytes, if known, lets a false header fail early.
    pub fn new(name: &str, input: impl Read + Send + 'a, size: Option<u64>) -> Result<Self> {
        let scanner = Scanner::new(input, size).map_err(|error| error.in_file(name))?;
        Ok(Self { name: name.into(), scanner, case: 0, warning: None, letters: None })
    }

    /// Reads the rescue's cases with another judge's letters too. Their costs are whole numbers below 255.
    pub fn with_legend(self, legend: &Legend) -> Result<Self> {
        let letters = (*legend != Legend::default()).then(|| rescue::OtherLetters::of(legend)).transpose()?;
        Ok(Self { letters, ..self })
    }

    /// The next case of the lift problem; `None` at a lone 0 or the end of the input.
    pub fn next_lift(&mut self) -> Result<Option<LiftCase>> {
        self.case += 1;
        lift::read(self).map_err(|error| error.in_file(&self.name))
    }

    /// The next case of the rescue problem; `None` at the end of the input.
    pub fn next_rescue(&mut self) -> Result<Option<RescueCase>> {
        self.case += 1;
        rescue::read(self).map_err(|error| error.in_file(&self.name))
    }

    /// The next cases of the lift problem, as far as they are at hand, of the usual size and in plain layout. They are
    /// read and solved several times as fast. `None` leaves the next case to [`next_lift`](Self::next_lift).
    pub fn next_small_lifts(&mut self) -> Result<Option<SmallLifts>> {
        small_lifts::read(self).map_err(|error| error.in_file(&self.name))
    }

    /// The next case of the rescue problem, if it is of the usual size and in plain layout. It is read and solved
    /// several times as fast. `None` leaves it to [`next_rescue`](Self::next_rescue).
    pub fn next_small_rescue(&mut self) -> Result<Option<SmallRescue>> {
        small_rescue::read(self).map_err(|error| error.in_file(&self.name))
    }

    /// Whether asking for another case may wait for input, as it does while a person types.
    pub fn may_wait(&self) -> bool {
        self.scanner.at_hand().iter().all(u8::is_ascii_whitespace)
    }

    /// Says so if cases seem to follow the 0 that ended the input.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The next number, saturated, with the scanner left at its start so that errors point to it.
    fn peek_number(&mut self, what: impl Fn() -> String) -> Result<u64> {
        let case = self.case;
        let word = self.scanner.word()?;
        if let Some(number) = parse_number(word) {
            return Ok(number);
        }
        let word = String::from_utf8_lossy(word).into_owned();
        let place = self.scanner.position();
        let what = what();
        match word.strip_prefix(['-', '−']).and_then(|digits| parse_number(digits.as_bytes())) {
            _ if word.is_empty() => fail!(at place, "case {case} is cut off: the input ends before {what}"),
            Some(_) => fail!(at place, "case {case}: {what} is {word}, but it cannot be negative"),
            None => fail!(at place, "case {case}: {what} must be a whole number, not {}", quoted(&word)),
        }
    }

    /// Refuses a case that needs more bytes than are left. A small one is read instead, for a more exact error.
    fn check_room(&self, needed: u64, promise: impl Fn() -> String) -> Result<()> {
        match self.scanner.bytes_left() {
            Some(left) if needed > left && left > 1 << 20 => {
                fail!(at self.scanner.position(), "case {} promises {}, but only {left} bytes are left", self.case, promise())
            }
            _ => Ok(()),
        }
    }
}

fn parse_number(word: &[u8]) -> Option<u64> {
    let digits = word.strip_prefix(b"+").unwrap_or(word);
    let add = |sum: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    if digits.is_empty() { None } else { digits.iter().try_fold(0, add) }
}
