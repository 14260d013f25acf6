//! From a raster's values to costs and markers, by the format's meanings and the user's legend.

mod edits;
mod letters;
mod numbers;

use fewest::internal::memory;
use fewest::{Cell, Grid};

use crate::error::message::{Message, Setting};
use crate::error::{Error, Result};
use crate::raster::Values;
use crate::raster::formats::Format;
use crate::raster::legend::{Meaning, Purpose};
use crate::text::numbers::with_numbers;
use crate::{MapInfo, Raster, Wall};
pub(crate) use edits::Vocabulary;

/// What a raster's values come to.
struct Priced {
    grid: Grid,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    warnings: Vec<Message>,
}

impl Raster {
    /// The cost of every cell, and all else that the file says.
    pub fn split(mut self) -> Result<(Grid, MapInfo)> {
        self.check_options_apply().map_err(|error| error.in_file(&self.info.name))?;
        let priced = match &self.values {
            Values::Letters(letters) => self.price_letters(letters),
            Values::Classes { codes, meanings } => self.price_codes(codes, meanings),
            Values::Numbers(numbers) => with_numbers!(numbers, values => self.price_numbers(values)),
        };
        let Priced { grid, starts, goals, warnings } = priced.map_err(|error| error.in_file(&self.info.name))?;
        self.info.warnings.extend(warnings);
        self.info.vocabulary = Vocabulary::of(&self);

        let letters = if let Values::Letters(letters) = self.values { Some(letters) } else { None };
        if starts.is_empty() && goals.is_empty() {
            // Those that the reader found, as at the two openings of a maze.
            return Ok((grid, MapInfo { letters, ..self.info }));
        }
        Ok((grid, MapInfo { starts, goals, letters, ..self.info }))
    }

    fn check_options_apply(&self) -> Result<()> {
        let format = self.info.format;
        let has_classes = matches!(self.values, Values::Classes { .. });
        let reader_applies_legend = matches!(format, Format::Picture | Format::Ros | Format::Tiled | Format::Ldtk);
        let names_a_wall = match self.options.wall {
            // False is 0, and a wall already.
            Some(Wall::Value(0.0)) if has_classes && !reader_applies_legend => false,
            wall => matches!(wall, Some(Wall::Value(_))),
        };
        let refuse = |option, instead: &str| {
            Err(Message::option(option).then(format_args!(" cannot apply to this map{instead}")).refusal())
        };
        if self.options.legend.purpose == Purpose::Speeds
            && (self.is_bare || !matches!(self.values, Values::Numbers(_)))
        {
            refuse("speeds", ", whose cells are no numbers of classes")
        } else if names_a_wall && format != Format::Picture && (has_classes || format == Format::MovingAi) {
            refuse("wall", ", whose cells are no numbers; name its walls in a legend")
        } else if !self.options.legend.is_empty() && has_classes && !reader_applies_legend {
            refuse("legend", ", whose cells are true and false")
        } else if self.options.legend.other.is_some()
            && format != Format::Ldtk
            && !matches!(self.values, Values::Numbers(_))
        {
            refuse(
                "legend",
                " with the key other, which is for numbers; letters, colours and tiles keep their meanings",
            )
        } else if self.options.unknown_is_free && format != Format::Ros {
            refuse("unknown", ", which is no ROS map")
        } else {
            Ok(())
        }
    }

    fn price_codes<T: Copy + Into<usize>>(&self, codes: &[T], meanings: &[Meaning]) -> Result<Priced> {
        let costs: Vec<f64> = meanings.iter().map(|meaning| meaning.cost()).collect();
        let is_byte = |&cost: &f64| cost.is_infinite() || (cost.fract() == 0.0 && cost < Grid::WALL_BYTE.into());
        let grid = if costs.iter().all(is_byte) {
            let bytes: Vec<u8> = costs.iter().map(|&cost| cost as u8).collect();
            Grid::from_bytes(self.shape(), memory::collect(codes.iter().map(|&code| bytes[code.into()]))?)?
        } else {
            Grid::new(self.shape(), &memory::collect(codes.iter().map(|&code| costs[code.into()]))?)?
        };
        let marked = |marker| {
            let codes = if meanings.contains(&marker) { codes } else { &[] };
            self.info.cells_where(codes, |code| meanings[code.into()] == marker)
        };
        Ok(Priced { grid, starts: marked(Meaning::Start)?, goals: marked(Meaning::Goal)?, warnings: Vec::new() })
    }

    fn refuse_zero(&self, index: usize, is_binary: bool) -> Error {
        let cell = self.shape().cell(index);
        self.locate(cell, ambiguous_zero(cell, is_binary))
    }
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

/// The refusal of a 0 that has been given no meaning. In a map of 0 and 1 alone, 0 is most often the floor.
pub fn ambiguous_zero(cell: Cell, is_binary: bool) -> Error {
    let cause = Message::new(format_args!("cell {cell} holds 0, which could be a wall or free of charge: give "))
        .hint("wall", Setting::Numbers(vec!["0".into()]))
        .then(" or ")
        .hint("wall", Setting::Nothing);
    if !is_binary {
        return cause.refusal();
    }
    cause.then("; or if 0 is the floor and 1 a wall, ").hint("legend", Setting::Text("0=1,1=wall".into())).refusal()
}
