//! Lists of rows, as programs have them in JSON, JavaScript or Python: of numbers, of letters, or as strings.

use std::fmt;

use fewest::Shape;
use fewest::internal::memory;
use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};

use super::Format;
use super::rows::{Spacing, append};
use crate::Raster;
use crate::error::{Error, Position, Result, fail};
use crate::raster::{Letters, Values};
use crate::text::numbers::{EXACT_BELOW, Numbers, Stored};
use crate::text::{is_space, trim};

const MOST_AXES: usize = 3;

pub(super) fn recognises(text: &str) -> bool {
    trim(text).strip_prefix('[').is_some_and(|rest| trim(rest).starts_with(['[', '"', '\'', '/']))
}

pub(super) fn read(text: &str) -> Result<Raster> {
    let list = text.trim_end_matches(|letter| is_space(letter) || matches!(letter, ';' | ','));
    let located = |cause: Option<Error>, error: json5::Error| {
        let position = error.position().map(|at| Position { line: at.line + 1, column: at.column + 1 });
        cause.unwrap_or_else(|| Error::new(format_args!("bad JSON: {error}"))).at(position.unwrap_or(Position::START))
    };
    let mut cells = Cells::default();
    let outcome = Item { cells: &mut cells, depth: 0 }.deserialize(&mut json5::Deserializer::from_str(list));
    outcome.map_err(|error| located(cells.fault.take(), error))?;
    // Only this call minds what follows the list.
    json5::from_str::<de::IgnoredAny>(list).map_err(|error| located(None, error))?;
    cells.into_raster()
}

/// All that has been read, in row-major order.
#[derive(Default)]
struct Cells {
    /// The length of the lists at each depth.
    sides: [Option<usize>; MOST_AXES],
    /// The depth at which cells stand.
    axes: Option<usize>,
    numbers: Vec<f64>,
    /// The integers that a double would round, by their indexes.
    long: Vec<(usize, i128)>,
    letters: Letters,
    fault: Option<Error>,
}

impl Cells {
    fn end_list(&mut self, depth: usize, len: usize) -> Result<()> {
        let first = *self.sides[depth].get_or_insert(len);
        if len != first {
            fail!("the first list at this depth holds {first}, but this one holds {len}");
        }
        Ok(())
    }

    fn expect_cell_at(&mut self, depth: usize) -> Result<()> {
        if depth > MOST_AXES || *self.axes.get_or_insert(depth) != depth {
            fail!("a map is a list of rows, or a list of those, with every cell at the same depth");
        }
        Ok(())
    }

    fn push_number(&mut self, depth: usize, number: Stored) -> Result<()> {
        self.expect_cell_at(depth)?;
        if let Stored::Integer(whole) = number
            && number.to_f64().abs() >= EXACT_BELOW
        {
            memory::push(&mut self.long, (self.numbers.len(), whole))?;
        }
        Ok(memory::push(&mut self.numbers, number.to_f64())?)
    }

    /// A string is a row. If all hold one letter, they may turn out to be the cells of their lists.
    fn push_row(&mut self, depth: usize, row: &str) -> Result<()> {
        let len = append(&mut self.letters, row, Spacing::Tight)?;
        if depth == MOST_AXES && len == 1 {
            return self.expect_cell_at(depth);
        }
        self.expect_cell_at(depth + 1)?;
        self.end_list(depth, len)
    }

    fn into_raster(self) -> Result<Raster> {
        let has_letters = !self.letters.codes.is_empty();
        let shape: Shape = match self.sides {
            _ if has_letters && !self.numbers.is_empty() => fail!("the cells are partly numbers and partly text"),
            [Some(rows), Some(cols), None] => (rows, cols).into(),
            [Some(rows), Some(cols), Some(1)] if has_letters && self.axes == Some(MOST_AXES) => (rows, cols).into(),
            [Some(layers), Some(rows), Some(cols)] => (layers, rows, cols).into(),
            _ => fail!("a map is a list of rows, and this list holds none"),
        };
        if shape.check()?.cells() != self.numbers.len() + self.letters.codes.len() {
            fail!("the lists do not make {shape} cells");
        }
        if has_letters {
            return Ok(Raster::new(Format::Json, shape, Values::Letters(self.letters)));
        }
        let fits = |&number: &f64| !number.is_finite() || (number.fract() == 0.0 && number.abs() < i64::MAX as f64);
        if self.long.is_empty() || !self.numbers.iter().all(fits) {
            return Ok(Raster::new(Format::Json, shape, Values::Numbers(Numbers::Doubles(self.numbers))));
        }
        let or_gap = |&number: &f64| if number.is_finite() { number as i64 } else { i64::MIN };
        let mut integers = memory::collect(self.numbers.iter().map(or_gap))?;
        self.long.into_iter().for_each(|(index, whole)| integers[index] = whole as i64);
        let raster = Raster::new(Format::Json, shape, Values::Numbers(Numbers::Longs(integers)));
        Ok(Raster { missing: vec![Stored::Integer(i64::MIN.into())], ..raster })
    }
}

/// Reads a list or a cell that stands within so many lists.
struct Item<'a> {
    cells: &'a mut Cells,
    depth: usize,
}

impl Item<'_> {
    /// Keeps our own error, since the parser's would lose its kind.
    fn attempt<E: de::Error>(self, step: impl FnOnce(&mut Cells, usize) -> Result<()>) -> std::result::Result<(), E> {
        step(self.cells, self.depth).map_err(|error| E::custom(self.cells.fault.insert(error)))
    }

    fn number<E: de::Error>(self, number: Stored) -> std::result::Result<(), E> {
        self.attempt(|cells, depth| cells.push_number(depth, number))
    }
}

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Item<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list, a number or a string")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        if self.depth == MOST_AXES {
            return self.attempt(|cells, depth| cells.expect_cell_at(depth + 1));
        }
        let mut len = 0;
        while items.next_element_seed(Item { cells: self.cells, depth: self.depth + 1 })?.is_some() {
            len += 1;
        }
        self.attempt(|cells, depth| cells.end_list(depth, len))
    }

    fn visit_str<E: de::Error>(self, row: &str) -> std::result::Result<(), E> {
        self.attempt(|cells, depth| cells.push_row(depth, row))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<(), E> {
        self.number(Stored::Integer(number.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> std::result::Result<(), E> {
        self.number(Stored::Integer(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> std::result::Result<(), E> {
        self.number(Stored::Real(number))
    }

    /// As in NumPy, false is a wall.
    fn visit_bool<E: de::Error>(self, is_free: bool) -> std::result::Result<(), E> {
        self.visit_f64(if is_free { 1.0 } else { f64::INFINITY })
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.visit_f64(f64::INFINITY)
    }
}
