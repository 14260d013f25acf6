//! What a map's letters, numbers, colours or tiles mean.

pub(crate) mod lookup;
pub(crate) mod speeds;
mod table;

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::message::quoted;
use crate::error::{Error, Result, refuse};
use crate::files::{HAS_READERS, Resolver};
use crate::text::numbers::Stored;
use crate::text::trim;

/// What one entry of a legend makes of its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Meaning {
    /// A cost, which is infinite for a wall.
    Cost(f64),
    Start,
    Goal,
}

#[doc(hidden)]
pub const WALL: Meaning = Meaning::Cost(f64::INFINITY);

impl Meaning {
    pub fn cost(self) -> f64 {
        if let Self::Cost(cost) = self { cost } else { 1.0 }
    }

    fn parse(key: &str, value: &str) -> Result<Self> {
        match (trim(value).to_lowercase().as_str(), trim(value).parse()) {
            ("wall", _) => Ok(WALL),
            ("start", _) => Ok(Self::Start),
            ("goal", _) => Ok(Self::Goal),
            (_, Ok(cost)) if cost >= 0.0 => Ok(Self::Cost(cost)),
            _ => refuse!(
                "in the legend, {} must be a cost of 0 or more, wall, start or goal, not {}",
                quoted(key),
                quoted(value)
            ),
        }
    }
}

/// What the key `other` makes of the numbers that a legend leaves out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Other {
    Means(Meaning),
    /// Each number is its own cost.
    Keep,
}

impl Other {
    pub fn meaning(self) -> Option<Meaning> {
        if let Self::Means(meaning) = self { Some(meaning) } else { None }
    }
}

/// Pairs like `x=2,~=5,T=wall`. A value is a cost, `wall`, `start` or `goal`. A key may be a range, as in
/// `a-z` or `10-19`. Later pairs win. The key `other` is every number that is left out, and may be `keep` too.
///
/// ```
/// assert!("x=2, ~=0.5, T=wall, @=start, ,=3".parse::<fewest_io::Legend>().is_ok());
/// assert!("x=-2".parse::<fewest_io::Legend>().is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    pub(crate) entries: Vec<(String, Meaning)>,
    /// Letters that are plain cells unless an entry names them.
    pub(crate) plain: Vec<char>,
    pub(crate) other: Option<Other>,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Map,
    /// The legend has the classes of shapes too, which no cell need hold.
    MapAndShapes,
    /// The legend is a table of speeds, so no number is its own cost. It may have the classes of shapes too.
    Speeds,
}

/// Numbers meanings as they come, for `Values::Classes`.
#[derive(Default)]
pub(crate) struct Classes {
    pub meanings: Vec<Meaning>,
}

impl Classes {
    pub fn code(&mut self, meaning: Meaning) -> Result<u16> {
        let code = self.meanings.iter().position(|&known| known == meaning).unwrap_or_else(|| {
            self.meanings.push(meaning);
            self.meanings.len() - 1
        });
        code.try_into().map_err(|_| Error::too_large("the map is past the limit of 65,536 different costs"))
    }
}

impl Legend {
    pub(crate) fn add(&mut self, key: &str, value: &str) -> Result<()> {
        match key.eq_ignore_ascii_case("other") {
            true if trim(value).eq_ignore_ascii_case("keep") => self.other = Some(Other::Keep),
            true => self.other = Some(Other::Means(Meaning::parse(key, value)?)),
            false => self.entries.push((key.into(), Meaning::parse(key, value)?)),
        }
        Ok(())
    }

    /// Each key and its value, as [`add`](Self::add) takes them.
    #[doc(hidden)]
    pub fn pairs(&self) -> impl Iterator<Item = (String, String)> {
        let word = |meaning| match meaning {
            Meaning::Cost(cost) => cost.to_string(),
            Meaning::Start => "start".into(),
            Meaning::Goal => "goal".into(),
        };
        let other = self.other.map(|other| ("other".into(), other.meaning().map_or("keep".into(), word)));
        self.entries.iter().map(move |(key, meaning)| (key.clone(), word(*meaning))).chain(other)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.other.is_none()
    }

    /// The legend that a text writes out, or else the table in the file of that name.
    pub fn named(text: &str, files: &dyn Resolver) -> Result<Self> {
        if !HAS_READERS {
            return text.parse();
        }
        text.parse().or_else(|error| match files.read(text.as_ref()) {
            Ok(bytes) => Self::parse_table(text, &bytes),
            Err(_) if text.contains('=') => Err(error),
            Err(_) => Err(error.message().then(", and is no file that can be read").refusal()),
        })
    }

    /// The entries of a legend of letters, the last first, since that one wins.
    #[doc(hidden)]
    pub fn letter_meanings(&self) -> Result<Vec<(RangeInclusive<char>, Meaning)>> {
        Ok(self.of_letters()?.into_entries().rev().collect())
    }

    /// Lets it name classes that no cell holds.
    #[doc(hidden)]
    pub fn for_shapes_too(self) -> Self {
        Self { purpose: Purpose::MapAndShapes, ..self }
    }

    /// Whether it gives a cost to some number that a test takes for a class.
    pub(crate) fn prices_any(&self, is_class: impl Fn(f64) -> bool) -> bool {
        self.entries.iter().any(|(name, meaning)| {
            let is_class = Stored::parse(name)
                .map(Stored::to_f64)
                .is_none_or(|number| number != 0.0 && !number.is_nan() && is_class(number));
            is_class && matches!(meaning, Meaning::Cost(cost) if cost.is_finite())
        })
    }

    /// The cost of a class that a shape has. A number that is left out is its own cost, unless others are classes.
    #[doc(hidden)]
    pub fn cost_of(&self, class: &str) -> Option<f64> {
        let number = class.parse::<f64>().ok();
        let holds = |key: &str| match (number, lookup::number_span(key)) {
            (Some(number), Some([low, high])) => (low.to_f64()..=high.to_f64()).contains(&number),
            _ => key == class,
        };
        let named = self.entries.iter().rfind(|(key, _)| holds(key)).map(|&(_, meaning)| meaning);
        let is_own_cost = self.other == Some(Other::Keep) || !self.prices_any(|_| true);
        named.or(self.other.and_then(Other::meaning)).map(Meaning::cost).or(number.filter(|_| is_own_cost))
    }

    /// Makes these letters plain cells of cost 1, unless the legend already names them.
    pub fn with_plain(mut self, letters: impl IntoIterator<Item = char>) -> Self {
        self.plain.extend(letters);
        self
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rest = text;
        let mut legend = Self::default();
        while !trim(rest).is_empty() {
            if !rest.starts_with(" =") || rest.starts_with(" ==") {
                rest = rest.trim_start();
            }
            // The key's first letter may be anything, even a comma or an equals sign.
            let Some((equals, _)) = rest.char_indices().skip(1).find(|&(_, letter)| letter == '=') else {
                refuse!("a legend looks like 'x=2,T=wall', but {} has no '='", quoted(rest));
            };
            let key = if equals == 1 { &rest[..1] } else { trim(&rest[..equals]) };
            let (value, after) = rest[equals + 1..].split_once(',').unwrap_or((&rest[equals + 1..], ""));
            legend.add(key, value)?;
            rest = after;
        }
        Ok(legend)
    }
}

/// Which number is a wall, if any. A map that holds 0 needs this said, since 0 could be a wall or free of charge.
///
/// ```
/// use fewest_io::Wall;
/// assert_eq!(("0".parse::<Wall>()?, "none".parse::<Wall>()?), (Wall::Value(0.0), Wall::None));
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wall {
    /// Every number is a cost.
    None,
    /// Cells with this number are walls.
    Value(f64),
}

impl FromStr for Wall {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match trim(text).parse() {
            Ok(value) => Ok(Self::Value(value)),
            Err(_) if trim(text).eq_ignore_ascii_case("none") => Ok(Self::None),
            Err(_) => refuse!("a wall is a number or 'none', not {}", quoted(text)),
        }
    }
}
