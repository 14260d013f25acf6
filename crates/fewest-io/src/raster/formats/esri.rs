//! ESRI ASCII grids: a header of keys in any order and case, then numbers wrapped in any way.

use std::collections::HashMap;
use std::iter::Peekable;

use fewest::Shape;
use fewest::internal::memory;

use super::{Format, Source};
use crate::Raster;
use crate::error::message::quoted;
use crate::error::{Error, Position, Result, fail};
use crate::files::first_present;
use crate::geo::system::System;
use crate::raster::Values;
use crate::raster::metadata::{Metadata, printed_number};
use crate::text::numbers::{Numbers, Stored};
use crate::text::table::{SPACES, plain_number};
use crate::text::{self, position_after, position_of, words};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

fn key(word: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

pub(super) fn recognises(text: &str) -> bool {
    words(text).next().and_then(key).is_some()
        && words(text).take(20).any(|word| key(word) == Some("ncols") || key(word) == Some("nrows"))
}

pub(super) fn read(source: Source, text: &str) -> Result<(Raster, Metadata)> {
    let mut words = words(text).peekable();
    let header = Header::read(text, &mut words)?;
    let shape = Shape::from((header.count("nrows")?, header.count("ncols")?));
    shape.check().map_err(|error| Error::from(error).at(Position::START))?;
    let beside = first_present(source.resolver, ["prj", "PRJ"].map(|extension| source.path.with_extension(extension)))?;
    let projection = beside.map(|(_, bytes)| text::trim(&text::decode(&bytes)).to_owned());
    let metadata = header.stated(shape, projection.filter(|text| !text.is_empty()))?;

    // Each number takes at least a digit and a space.
    let mut values = memory::with_capacity(shape.cells().min(text.len().div_ceil(2)))?;
    for word in words {
        if values.len() == shape.cells() {
            fail!(at position_of(text, word), "the header promises {shape} numbers, but this is one more");
        }
        values.push(if Some(word) == header.word_for_no_data { f64::NAN } else { number(text, word)? });
    }
    if values.len() < shape.cells() {
        fail!(at position_after(text, text), "the header promises {shape} numbers, but the file ends after {}", values.len());
    }
    Ok((Raster::new(Format::Esri, shape, Values::Numbers(Numbers::Doubles(values))), metadata))
}

fn number(text: &str, word: &str) -> Result<f64> {
    let number = word.parse().ok().or_else(|| printed_number(&plain_number(word, SPACES)).map(Stored::to_f64));
    number.ok_or_else(|| Error::new(format_args!("{} is not a number", quoted(word))).at(position_of(text, word)))
}

#[derive(Clone, Copy)]
struct Entry {
    key: &'static str,
    value: f64,
    position: Position,
}

struct Header<'a> {
    entries: HashMap<&'static str, Entry>,
    /// The word that stands for NoData, if NoData is no number, as GRASS's `*` is not.
    word_for_no_data: Option<&'a str>,
    /// Where the numbers begin.
    end: Position,
}

impl<'a> Header<'a> {
    fn read(text: &'a str, words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Result<Self> {
        let mut entries = HashMap::new();
        let mut word_for_no_data = None;
        let is_no_number = |word: &str| word.starts_with(char::is_alphabetic) && printed_number(word).is_none();
        while let Some(word) = words.next_if(|&word| is_no_number(word) && Some(word) != word_for_no_data) {
            let Some(key) = key(word) else {
                fail!(at position_of(text, word), "{} is not a key of an ESRI ASCII header", quoted(word))
            };
            let Some(value) = words.next() else { fail!(at position_after(text, word), "{key} has no value") };
            let position = position_of(text, value);
            let value = if key == "nodata_value" && (value == "*" || is_no_number(value)) {
                word_for_no_data = Some(value);
                f64::NAN
            } else {
                number(text, value)?
            };
            let entry = Entry { key, value, position };
            if entries.insert(key, entry).is_some() {
                fail!(at position_of(text, word), "{key} is given twice");
            }
        }
        let end = words.peek().map_or_else(|| position_after(text, text), |word| position_of(text, word));
        Ok(Self { entries, word_for_no_data, end })
    }

    /// The first of some keys that is there.
    fn get(&self, keys: &[&str]) -> Result<Entry> {
        match keys.iter().find_map(|key| self.entries.get(key)) {
            Some(&entry) => Ok(entry),
            None => fail!(at self.end, "the header has no {}", keys.join(" or ")),
        }
    }

    fn count(&self, key: &str) -> Result<usize> {
        match self.get(&[key])? {
            Entry { value, .. } if value > 0.0 && value.fract() == 0.0 => Ok(value as usize),
            Entry { position, .. } => fail!(at position, "{key} must be a whole number above 0"),
        }
    }

    fn cell_size(&self, own_key: &str) -> Result<f64> {
        match self.get(&["cellsize", own_key])? {
            Entry { value, .. } if value > 0.0 => Ok(value),
            Entry { key, position, .. } => fail!(at position, "{key} must be a number above 0"),
        }
    }

    fn edge(&self, corner: &str, centre: &str, cell_size: f64) -> Result<f64> {
        let Entry { key, value, .. } = self.get(&[corner, centre])?;
        Ok(if key == centre { value - cell_size / 2.0 } else { value })
    }

    fn stated(&self, shape: Shape, projection: Option<String>) -> Result<Metadata> {
        let wide = self.cell_size("dx")?;
        let tall = self.cell_size("dy")?;
        let left = self.edge("xllcorner", "xllcenter", wide)?;
        let bottom = self.edge("yllcorner", "yllcenter", tall)?;
        let top = bottom + shape.rows() as f64 * tall;
        Ok(Metadata {
            transform: Some([left, wide, 0.0, top, 0.0, -tall]),
            system: projection.map(|text| System::of_text(&text)),
            no_data: self.entries.get("nodata_value").map(|entry| Stored::Real(entry.value)).into_iter().collect(),
            ..Metadata::default()
        })
    }
}
