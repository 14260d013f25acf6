//! Moving AI's `.map`: `type octile`, `height H`, `width W`, `map`, and then the rows.

use fewest::Shape;

use super::Format;
use super::rows::{Spacing, assemble};
use crate::Raster;
use crate::error::message::quoted;
use crate::error::{Error, Result, fail};
use crate::text::{filled_lines, position_after, position_of, trim, words};

pub(super) fn recognises(text: &str) -> bool {
    words(text).next().is_some_and(|word| word.eq_ignore_ascii_case("type"))
}

pub(super) fn read(text: &str) -> Result<Raster> {
    let mut lines = filled_lines(text).map(trim);
    let mut height = None;
    let mut width = None;
    let last = loop {
        let Some(line) = lines.next() else {
            fail!(at position_after(text, text), "the file ends before the line 'map'")
        };
        let lower = line.to_lowercase();
        let side = |word: &str| {
            let not_a_number =
                |_| Error::new(format_args!("{} must be a whole number", quoted(word))).at(position_of(text, line));
            word.parse::<usize>().map(Some).map_err(not_a_number)
        };
        match words(&lower).take(3).collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["type", other] => {
                fail!(at position_of(text, line), "only maps of type octile are supported, not {}", quoted(other))
            }
            ["height", word] => height = side(word)?,
            ["width", word] => width = side(word)?,
            ["map"] => break line,
            _ => fail!(at position_of(text, line), "expected 'height', 'width' or 'map', not {}", quoted(line)),
        }
    };
    let Some(sides) = height.zip(width) else {
        fail!(at position_of(text, last), "the height and the width must come before 'map'")
    };
    let shape = Shape::from(sides).check().map_err(|error| Error::from(error).at(position_of(text, last)))?;
    assemble(text, Format::MovingAi, lines, Some(shape), Spacing::Tight)
}
