//! From a raster's values to costs and markers, by the format's meanings and the user's legend.

use std::collections::HashMap;

use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, ErrorKind, Grid};

use crate::error::{Error, Result, refuse};
use crate::formats::Format;
use crate::legend::{Meaning, WALL};
use crate::message::{Message, Setting, quoted};
use crate::numbers::{EXACT_BELOW, Number, with_numbers};
use crate::raster::{Letters, Values};
use crate::{MapInfo, Raster, Wall};

/// The meanings of numbers, by their [keys](Number::key).
type NumberLegend = HashMap<u64, Meaning>;

impl Raster {
    /// The cost of every cell, and all else that the file says.
    pub fn split(mut self) -> Result<(Grid, MapInfo)> {
        let name_file = |error: Error| error.in_file(&self.info.name);
        let grid = self.grid().map_err(name_file)?;
        let starts = self.marked(Meaning::Start).map_err(name_file)?;
        let goals = self.marked(Meaning::Goal).map_err(name_file)?;
        self.warn_of_unused_options();
        let letters = if let Values::Letters(letters) = self.values { Some(letters) } else { None };
        Ok((grid, MapInfo { starts, goals, letters, ..self.info }))
    }

    fn warn_of_unused_options(&mut self) {
        let format = self.info.format;
        let has_classes = matches!(self.values, Values::Classes { .. });
        let reader_applies_legend =
            matches!(format, Format::Picture | Format::Ros | Format::Tiled | Format::TiledHexagons);
        let names_a_wall = match self.options.wall {
            // False is 0, and a wall already.
            Some(Wall::Value(0.0)) if format == Format::Npy => false,
            wall => matches!(wall, Some(Wall::Value(_))),
        };
        let unused = [
            ("wall", names_a_wall && (has_classes || format == Format::MovingAi)),
            ("legend", !self.options.legend.entries.is_empty() && has_classes && !reader_applies_legend),
            ("unknown", self.options.unknown_is_free && format != Format::Ros),
        ];
        for (option, _) in unused.into_iter().filter(|&(_, is_unused)| is_unused) {
            self.info.warnings.push(Message::default().hint(option, Setting::Any).then(" has no effect on this map"));
        }
    }

    fn grid(&self) -> Result<Grid> {
        match &self.values {
            Values::Letters(letters) => self.grid_of_letters(letters),
            Values::Classes { codes, meanings } => {
                self.grid_of_codes(codes, &meanings.iter().map(|meaning| meaning.cost()).collect::<Vec<_>>())
            }
            Values::Numbers(numbers) => with_numbers!(numbers, values => self.grid_of_numbers(values)),
        }
    }

    fn marked(&self, marker: Meaning) -> Result<Vec<Cell>> {
        match &self.values {
            Values::Letters(letters) => {
                let meanings = self.letter_meanings(letters);
                Ok(self.info.cells_where(&letters.codes, |code| meanings[usize::from(code)] == Some(marker))?)
            }
            Values::Classes { meanings, .. } if !meanings.contains(&marker) => Ok(Vec::new()),
            Values::Classes { codes, meanings } => {
                Ok(self.info.cells_where(codes, |code| meanings[usize::from(code)] == marker)?)
            }
            Values::Numbers(numbers) => with_numbers!(numbers, values => self.marked_numbers(values, marker)),
        }
    }

    fn marked_numbers<T: Number>(&self, values: &[T], marker: Meaning) -> Result<Vec<Cell>> {
        let mut legend = self.number_legend::<T>()?;
        legend.retain(|_, meaning| *meaning == marker);
        let keys: Vec<u64> = legend.into_keys().collect();
        Ok(if keys.is_empty() {
            Vec::new()
        } else {
            self.info.cells_where(values, |value| keys.contains(&value.key()))?
        })
    }

    /// The meaning of each code.
    fn letter_meanings(&self, letters: &Letters) -> [Option<Meaning>; 256] {
        std::array::from_fn(|code| {
            let letter = letters.letter(code as u8)?;
            self.options.legend.of_letter(letter).or_else(|| self.usual_meaning(letter))
        })
    }

    fn usual_meaning(&self, letter: char) -> Option<Meaning> {
        if self.info.format == Format::MovingAi {
            return match letter {
                '.' | 'G' | 'S' => Some(Meaning::Cost(1.0)),
                '@' | 'O' | 'T' | 'W' => Some(WALL),
                _ => None,
            };
        }
        match letter {
            '.' | ' ' => Some(Meaning::Cost(1.0)),
            '#' => Some(WALL),
            'x' => Some(Meaning::Cost(2.0)),
            'r' | 'S' => Some(Meaning::Start),
            'a' | 'E' | 'G' => Some(Meaning::Goal),
            _ => {
                let digit = f64::from(letter.to_digit(10)?);
                Some(if self.options.wall == Some(Wall::Value(digit)) { WALL } else { Meaning::Cost(digit) })
            }
        }
    }

    fn grid_of_letters(&self, letters: &Letters) -> Result<Grid> {
        let legend = &self.options.legend;
        if let Some((key, _)) = legend.entries.iter().find(|(key, _)| key.chars().count() != 1 && key != "space") {
            refuse!("this map is made of letters, but the legend names {}", quoted(key));
        }
        let meanings = self.letter_meanings(letters);
        if let Some(index) = letters.codes.iter().position(|&code| meanings[usize::from(code)].is_none()) {
            let letter = letters.letter(letters.codes[index]).unwrap_or_default();
            let cause = Message::new(format_args!("unknown letter '{letter}'; give it a meaning, as in "))
                .hint("legend", Setting::Text(format!("{letter}=wall")))
                .then(format_args!(" or '{letter}=3'"));
            return Err(self.locate(self.info.shape.cell(index), cause.into()));
        }
        let zero_has_meaning = self.options.wall.is_some() || legend.of_letter('0').is_some();
        if !zero_has_meaning && let Some(index) = memchr::memchr(b'0', &letters.codes) {
            return Err(self.refuse_zero(index));
        }
        self.grid_of_codes(&letters.codes, &meanings.map(|meaning| meaning.map_or(1.0, Meaning::cost)))
    }

    fn grid_of_codes<T: Copy + Into<usize>>(&self, codes: &[T], costs: &[f64]) -> Result<Grid> {
        let is_byte = |&cost: &f64| cost.is_infinite() || (cost.fract() == 0.0 && cost < Grid::WALL_BYTE.into());
        if costs.iter().all(is_byte) {
            let bytes: Vec<u8> = costs.iter().map(|&cost| cost as u8).collect();
            return Ok(Grid::from_bytes(
                self.info.shape,
                memory::collect(codes.iter().map(|&code| bytes[code.into()]))?,
            )?);
        }
        Ok(Grid::new(self.info.shape, &memory::collect(codes.iter().map(|&code| costs[code.into()]))?)?)
    }

    fn number_legend<T: Number>(&self) -> Result<NumberLegend> {
        let mut legend = HashMap::new();
        for (name, meaning) in &self.options.legend.entries {
            let Ok(number) = name.parse() else {
                refuse!("this map is made of numbers, but the legend names {}", quoted(name))
            };
            // A double may round an integer.
            let exact = name.parse::<T>().ok().filter(|_| T::IS_INTEGER);
            legend.extend(exact.or(T::from_f64(number)).map(|value| (value.key(), *meaning)));
        }
        Ok(legend)
    }

    fn grid_of_numbers<T: Number>(&self, values: &[T]) -> Result<Grid> {
        let shape = self.info.shape;
        let mut legend = self.number_legend::<T>()?;
        // In a measured raster 0 is a cost. In a table, or among plain integers, it often marks walls.
        let may_mark_walls = self.info.format == Format::Table || (T::IS_INTEGER && self.info.georeference.is_none());
        let zero_has_meaning = self.options.wall.is_some() || self.info.no_data.is_some() || legend.contains_key(&0);
        if may_mark_walls
            && !zero_has_meaning
            && let Some(index) = values.iter().position(|value| value.key() == 0)
        {
            return Err(self.refuse_zero(index));
        }

        let chosen = if let Some(Wall::Value(wall)) = self.options.wall { Some(wall) } else { None };
        let walls: Vec<T> =
            [chosen, self.info.no_data, self.gap].into_iter().flatten().filter_map(T::from_f64).collect();
        let grid = match walls[..] {
            [] if legend.is_empty() => Grid::new(shape, values),
            [wall] if legend.is_empty() => Grid::with_wall(shape, values, wall),
            _ => {
                for wall in walls {
                    legend.entry(wall.key()).or_insert(WALL);
                }
                let cost = |value: &T| legend.get(&value.key()).map_or(value.to_f64(), |meaning| meaning.cost());
                match exact_costs(values, &legend)? {
                    Some(costs) => Grid::with_wall(shape, &costs, u64::MAX),
                    None => Grid::new(shape, &memory::collect(values.iter().map(cost))?),
                }
            }
        };
        grid.map_err(|error| match error {
            fewest::Error::BadCost { cell, .. } => self.locate(cell, with_advice(error)),
            _ => error.into(),
        })
    }

    fn refuse_zero(&self, index: usize) -> Error {
        let cell = self.info.shape.cell(index);
        self.locate(cell, ambiguous_zero(cell))
    }
}

/// The costs with the greatest integer for walls, if they are all integers and a double would round some.
fn exact_costs<T: Number>(values: &[T], legend: &NumberLegend) -> Allocated<Option<Vec<u64>>> {
    let cost = |value: &T| match legend.get(&value.key()).map(|meaning| meaning.cost()) {
        Some(f64::INFINITY) => Some(u64::MAX),
        Some(cost) => u64::from_f64(cost).filter(|&cost| cost < u64::MAX),
        None => Some(value.key()).filter(|&cost| value.to_f64() >= 0.0 && cost < u64::MAX),
    };
    let is_long = |value: &T| value.to_f64() >= EXACT_BELOW && !legend.contains_key(&value.key());
    if !T::IS_INTEGER || !values.iter().any(is_long) || values.iter().any(|value| cost(value).is_none()) {
        return Ok(None);
    }
    memory::collect(values.iter().map(|value| cost(value).unwrap_or(u64::MAX))).map(Some)
}

/// A negative cost is most often a wall that was not declared.
pub(crate) fn with_advice(error: fewest::Error) -> Error {
    match error {
        fewest::Error::BadCost { cost, .. } if cost < 0.0 => {
            let cause =
                Message::new(format_args!("{error}; if it marks walls, say so with ")).hint("wall", Setting::Any);
            Error::from(cause).of_kind(error.kind())
        }
        _ => error.into(),
    }
}

/// The refusal of a 0 that has been given no meaning.
pub fn ambiguous_zero(cell: Cell) -> Error {
    let cause = Message::new(format_args!("cell {cell} holds 0, which could be a wall or free of charge: give "))
        .hint("wall", Setting::Numbers(vec!["0".into()]))
        .then(" or ")
        .hint("wall", Setting::Nothing);
    Error::from(cause).of_kind(ErrorKind::Invalid)
}
