//! The lift: `N A B`, then `K1 … KN`; a lone 0 ends the input.

use fewest::Lift;
use fewest::internal::memory;
use fewest_io::Error;
use fewest_io::internal::{Position, Result, fail, harmless};

use crate::Cases;
use crate::scanner::SPARE;

/// Memory is taken this many floors at a time, as they arrive, and not on the header's word.
const FLOORS_AT_ONCE: usize = 1 << 16;

/// One case of the lift problem; see [`Cases`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiftCase {
    /// Each floor's jump. One too long for the type, which leaves any building, is `u32::MAX`.
    pub jumps: Vec<u32>,
    /// The floor to start on, from 1.
    pub start: usize,
    /// The floor to reach.
    pub goal: usize,
}

pub(super) fn read(cases: &mut Cases) -> Result<Option<LiftCase>> {
    let case = cases.case;
    if !cases.scanner.find_case()? {
        return Ok(None);
    }
    let floors = cases.peek_number(|| "the number of floors".into())?;
    if floors > Lift::MAX_FLOORS as u64 {
        let cause = format!("case {case} has more floors than the limit of {}", Lift::MAX_FLOORS);
        return Err(Error::too_large(cause).at(cases.scanner.position()));
    }
    if floors == 0 {
        return check_closing_zero(cases).map(|()| None);
    }
    cases.check_room(2 * floors, || format!("{floors} floors"))?;
    cases.scanner.skip_word();
    let mut floor = |what: &str| {
        let floor = cases.peek_number(|| what.into())?;
        if !(1..=floors).contains(&floor) {
            let written = String::from_utf8_lossy(cases.scanner.word()?).into_owned();
            fail!(at cases.scanner.position(), "case {case}: {what} is {written}, which is outside 1..{floors}");
        }
        cases.scanner.skip_word();
        Ok(floor as usize)
    };
    let start = floor("the start floor")?;
    let goal = floor("the goal floor")?;
    let floors = floors as usize;
    let mut jumps = Vec::new();
    let mut count = 0;
    while count < floors {
        if count + SPARE >= jumps.len() {
            let len = floors.min(count + FLOORS_AT_ONCE) + SPARE;
            let more = len - jumps.len();
            memory::reserve(&mut jumps, more)?;
            jumps.resize(len, 0);
        }
        count += cases.scanner.plain_numbers(&mut jumps[count..]);
        if count + SPARE < jumps.len() {
            let jump = cases.peek_number(|| format!("the jump of floor {} of {floors}", count + 1))?;
            cases.scanner.skip_word();
            jumps[count] = jump.try_into().unwrap_or(u32::MAX);
            count += 1;
        }
    }
    jumps.truncate(floors);
    Ok(Some(LiftCase { jumps, start, goal }))
}

/// Looks only at text that has already arrived: whoever typed the 0 expects the program to end.
fn check_closing_zero(cases: &mut Cases) -> Result<()> {
    let rest = cases.scanner.at_hand();
    let position @ Position { line, column } = cases.scanner.position();
    let Some(digit) = rest.iter().position(|byte| (b'1'..=b'9').contains(byte)) else { return Ok(()) };
    if !rest[..digit].iter().any(|byte| b"\r\n".contains(byte)) {
        fail!(at position, "case {} has no floors; only a lone 0 ends the input", cases.case);
    }
    cases.warning =
        Some(format!("{}:{line}:{column}: this 0 ends the input, so what follows was not read", harmless(&cases.name)));
    Ok(())
}
