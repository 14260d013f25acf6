//! What an edit gives its cells.

use std::borrow::Cow;

use fewest_io::MapInfo;
use fewest_io::internal::Result;

/// One number or letter for all the cells of an edit, or one for each.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Edit<'a> {
    /// Costs, but the map's own `wall` number is a wall. A number that its legend makes a wall is refused.
    Numbers(&'a [f64]),
    /// Plain costs, in which only infinity is a wall.
    Costs(&'a [f64]),
    /// Numbers as in the map's data, which go through its `wall` and its legend.
    Values(&'a [f64]),
    /// Letters as in the map's text.
    Letters(&'a str),
}

impl<'a> Edit<'a> {
    /// An edit, from the name that the user gave it under: `cost`, `value`, or none. Any letters stand in place of the
    /// numbers.
    #[doc(hidden)]
    pub fn named(name: &str, numbers: &'a [f64], letters: &'a str) -> Self {
        match name {
            "value" if !letters.is_empty() => Self::Letters(letters),
            "value" => Self::Values(numbers),
            "cost" => Self::Costs(numbers),
            _ => Self::Numbers(numbers),
        }
    }

    pub(super) fn costs(self, info: &MapInfo) -> Result<Cow<'a, [f64]>> {
        Ok(match self {
            Self::Numbers(numbers) => info.costs_of_bare(numbers)?,
            Self::Costs(costs) => costs.into(),
            Self::Values(numbers) => info.costs_of_numbers(numbers)?.into(),
            Self::Letters(letters) => info.costs_of_letters(letters)?.into(),
        })
    }
}
