//! What the numbers and letters of an edit mean, in the terms that the map was read in.

use std::borrow::Cow;

use fewest::internal::memory;
use serde::{Deserialize, Serialize};

use crate::error::message::{Message, Setting, quoted};
use crate::error::{Result, refuse};
use crate::raster::formats::Format;
use crate::raster::legend::lookup::number_span;
use crate::raster::legend::{Other, WALL};
use crate::raster::{Letters, Values};
use crate::text::numbers::{Numbers, Stored};
use crate::text::show_number;
use crate::{Legend, MapInfo, Raster, ReadOptions, Wall};

/// The wall and the legend that a map was read with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// `False` is the number 0.
    wall: Option<f64>,
    legend: Vec<(String, String)>,
    /// Whether the map's numbers were heights, colours or tiles, which an edit cannot give.
    is_opaque: bool,
}

fn number_of(wall: Option<Wall>) -> Option<f64> {
    if let Some(Wall::Value(number)) = wall { Some(number).filter(|number| number.is_finite()) } else { None }
}

impl Vocabulary {
    pub fn of(raster: &Raster) -> Self {
        let has_classes = matches!(raster.values, Values::Classes { .. });
        let is_bools =
            has_classes && !matches!(raster.info.format, Format::Picture | Format::Ros | Format::Tiled | Format::Ldtk);
        let wall = number_of(raster.options.wall).or(is_bools.then_some(0.0));
        Self {
            wall,
            legend: raster.options.legend.pairs().collect(),
            is_opaque: raster.is_bare || (has_classes && !is_bools),
        }
    }

    fn legend(&self) -> Result<Legend> {
        let mut legend = Legend::default();
        self.legend.iter().try_for_each(|(key, value)| legend.add(key, value)).map(|()| legend)
    }
}

#[doc(hidden)]
impl MapInfo {
    /// Sets the number that marks walls, for costs that were packed without a raster.
    pub fn with_wall(self, wall: Option<Wall>) -> Self {
        Self { vocabulary: Vocabulary { wall: number_of(wall), ..self.vocabulary }, ..self }
    }

    /// The costs that bare numbers stand for: themselves, but for the map's wall. Any other that is a wall in the map's
    /// data could mean either, and is refused.
    pub fn costs_of_bare<'a>(&self, numbers: &'a [f64]) -> Result<Cow<'a, [f64]>> {
        let is_special = |&number: &f64| [self.vocabulary.wall, self.no_data].contains(&Some(number));
        if self.vocabulary.legend.is_empty() && !numbers.iter().any(is_special) {
            return Ok(numbers.into());
        }
        let legend = self.vocabulary.legend()?;
        let spans: Vec<_> = legend
            .entries
            .iter()
            .rev()
            .filter_map(|(key, meaning)| Some((number_span(key)?.map(Stored::to_f64), *meaning)))
            .collect();
        let is_wall_in_data = |number: f64| {
            let named =
                spans.iter().find(|([low, high], _)| (low..=high).contains(&&number)).map(|&(_, meaning)| meaning);
            named.or((self.no_data == Some(number)).then_some(WALL)).or(legend.other.and_then(Other::meaning))
                == Some(WALL)
        };
        let mut costs = memory::copy(numbers)?;
        for cost in costs.iter_mut().filter(|cost| cost.is_finite()) {
            if self.vocabulary.wall == Some(*cost) {
                *cost = f64::INFINITY;
            } else if is_wall_in_data(*cost) {
                let number = show_number(*cost);
                let cause =
                    Message::new(format_args!("{number} is a wall in this map's data, and could be a cost too: give "));
                let given = || Setting::Numbers(vec![number.clone()]);
                return Err(cause.hint("value", given()).then(" or ").hint("cost", given()).refusal());
            }
        }
        Ok(costs.into())
    }

    /// The costs that numbers have in the map's own data.
    pub fn costs_of_numbers(&self, numbers: &[f64]) -> Result<Vec<f64>> {
        if self.has_letters() {
            return self
                .costs_of_letters(&numbers.iter().map(|&number| show_number(number)).collect::<String>())
                .and_then(|costs| {
                    if costs.len() == numbers.len() {
                        Ok(costs)
                    } else {
                        refuse!("this map is made of letters, so a value is one letter or digit")
                    }
                });
        }
        self.costs_of(numbers.len(), Values::Numbers(Numbers::Doubles(memory::copy(numbers)?)))
    }

    /// The costs that letters have in the map's own data.
    pub fn costs_of_letters(&self, text: &str) -> Result<Vec<f64>> {
        if !self.has_letters() {
            refuse!("this map is not made of letters, so {} is no value of it", quoted(text));
        }
        let mut letters = Letters::default();
        letters.codes =
            text.chars().map(|letter| letters.code_for(letter)).collect::<Option<_>>().ok_or_else(Letters::too_many)?;
        self.costs_of(letters.codes.len(), Values::Letters(letters))
    }

    /// Reads the values as one row of the map.
    fn costs_of(&self, count: usize, values: Values) -> Result<Vec<f64>> {
        if self.vocabulary.is_opaque {
            return Err(Message::option("value")
                .then(" is for maps whose numbers or letters are costs; give ")
                .hint("cost", Setting::Any)
                .refusal());
        } else if count == 0 {
            return Ok(Vec::new());
        }
        let mut row = Raster::new(self.format, (1, count).into(), values);
        let wall = Some(self.vocabulary.wall.map_or(Wall::None, Wall::Value));
        row.options = ReadOptions { legend: self.vocabulary.legend()?, wall, ..ReadOptions::default() };
        row.missing = self.no_data.map(Stored::Real).into_iter().collect();
        row.info.scaling = self.scaling;
        let (grid, _) = row.split().map_err(|error| error.of_kind(fewest::ErrorKind::Invalid))?;
        Ok(memory::collect((0..count).map(|col| grid.cost((0, col)).unwrap_or(f64::INFINITY)))?)
    }
}
