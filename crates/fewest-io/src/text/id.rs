//! What a zone is called.

use std::fmt;

use serde::Serialize;

use crate::text::{show_number, trim};

/// A zone's value in a raster, or in a column of a table or of some [`Shapes`](crate::Shapes).
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Id {
    /// An integer.
    Number(i64),
    /// Anything else.
    Text(String),
}

impl Id {
    /// A number only if it would be written just so: `007` is text. `None` if it is empty.
    pub(crate) fn of_text(text: &str) -> Option<Self> {
        let text = Some(trim(text)).filter(|text| !text.is_empty())?;
        Some(
            text.parse()
                .ok()
                .filter(|number: &i64| number.to_string() == text)
                .map_or_else(|| Self::Text(text.into()), Self::Number),
        )
    }

    /// An id from a column of numbers, with every digit: `7.00` is 7. `None` if it holds no number.
    pub(crate) fn of_digits(text: &str) -> Option<Self> {
        let text = trim(text);
        let digits = if text.contains('.') && !text.contains(['e', 'E']) {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        };
        let as_text = || text.parse::<f64>().ok().map(|_| Self::Text(digits.into()));
        digits.parse().ok().map(Self::Number).or_else(as_text)
    }

    /// An id from text in a known encoding. Bytes that are not valid in it are escaped, so that different ids stay
    /// different.
    pub(crate) fn of_bytes(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Option<Self> {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        Self::of_text(&text.unwrap_or_else(|| bytes.trim_ascii().escape_ascii().to_string().into()))
    }

    pub(crate) fn of_number(number: f64) -> Self {
        if number as i64 as f64 == number { Self::Number(number as i64) } else { Self::Text(show_number(number)) }
    }

    /// The id as a label, if a raster of labels can hold it.
    #[doc(hidden)]
    pub fn label(&self) -> Option<i32> {
        match *self {
            Self::Number(number @ 0..) => number.try_into().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
