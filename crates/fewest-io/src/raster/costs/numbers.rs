//! What the numbers of a map cost. Walls and the legend name them as they are stored, before any scale.

use fewest::Grid;
use fewest::internal::memory;
use rustc_hash::FxHashMap;

use super::{Priced, with_advice};
use crate::error::message::{MOST_LISTED, Message, Setting, listed, quoted};
use crate::error::{Error, Result, refuse};
use crate::raster::formats::Format;
use crate::raster::legend::lookup::{Lookup, number_span};
use crate::raster::legend::{Meaning, Other, Purpose, WALL};
use crate::raster::metadata::Scaling;
use crate::text::numbers::{EXACT_BELOW, Number};
use crate::text::show_number;
use crate::{Raster, Wall};

/// Classes are few. Measurements are not, and remembering them all would take more than the map.
const MOST_REMEMBERED: usize = 1 << 16;

/// Tells which numbers do not stand for themselves.
struct Meanings<'a, T> {
    legend: Lookup<'a, Option<[T; 2]>>,
    walls: Vec<T>,
    other: Option<Meaning>,
    /// The meaning of each number so far, by [key](Number::key).
    remembered: FxHashMap<u64, Option<Meaning>>,
    /// Classes come in runs.
    last: Option<(u64, Option<Meaning>)>,
    /// The first few numbers that do.
    left_out: Vec<f64>,
}

impl<T: Number> Meanings<'_, T> {
    #[inline(always)]
    fn of(&mut self, value: T) -> Option<Meaning> {
        match self.last {
            Some((key, meaning)) if key == value.key() => meaning,
            _ => {
                let meaning = self.look_up(value);
                self.last.insert((value.key(), meaning)).1
            }
        }
    }

    fn look_up(&mut self, value: T) -> Option<Meaning> {
        if let Some(&known) = self.remembered.get(&value.key()) {
            return known;
        }
        let number = value.to_f64();
        let holds = |[low, high]: [T; 2]| (low <= value && value <= high) || (low.to_f64().is_nan() && number.is_nan());
        let is_wall = self.walls.contains(&value) || number.is_nan() || number == f64::INFINITY;
        let meaning = self.legend.find(|span| span.is_some_and(holds)).or(is_wall.then_some(WALL)).or(self.other);
        if meaning.is_none() && self.left_out.len() <= MOST_LISTED && !self.left_out.contains(&number) {
            self.left_out.push(number);
        }
        if self.remembered.len() < MOST_REMEMBERED {
            self.remembered.insert(value.key(), meaning);
        }
        meaning
    }
}

impl Raster {
    pub(super) fn price_numbers<T: Number>(&self, values: &[T]) -> Result<Priced> {
        self.check_zeros(values)?;
        let mut meanings = self.meanings()?;
        let are_costs = self.options.legend.is_empty()
            && self.options.legend.purpose != Purpose::Speeds
            && self.gaps.is_none()
            && self.info.scaling == Scaling::NONE
            && !self.is_bare;
        let grid = match meanings.walls[..] {
            [] if are_costs => Grid::new(self.shape(), values),
            [wall] if are_costs => Grid::with_wall(self.shape(), values, wall),
            _ => return self.price_one_by_one(values, &mut meanings),
        };
        let grid = grid.map_err(|error| self.bad_cost(error))?;
        Ok(Priced { grid, starts: Vec::new(), goals: Vec::new(), warnings: Vec::new() })
    }

    fn meanings<T: Number>(&self) -> Result<Meanings<'_, T>> {
        let legend = self.options.legend.lookup(|name| match number_span(name) {
            Some([low, high]) => Ok(T::span(low, high)),
            None => refuse!("this map is made of numbers, but the legend names {}", quoted(name)),
        })?;
        let mut walls: Vec<T> = self.missing.iter().filter_map(|&number| T::from_stored(number)).collect();
        if let Some(Wall::Value(wall)) = self.options.wall {
            walls.extend(T::from_f64(wall));
        }
        walls.retain(|wall| !wall.to_f64().is_nan());
        walls.dedup();
        let other = self.options.legend.other.and_then(Other::meaning);
        Ok(Meanings { legend, walls, other, remembered: FxHashMap::default(), last: None, left_out: Vec::new() })
    }

    /// Refuses zeros that could be walls or costs. In a measured raster 0 is a cost. In a table, or among plain
    /// integers, it often marks walls.
    fn check_zeros<T: Number>(&self, values: &[T]) -> Result<()> {
        let may_mark_walls = match (self.info.format, self.info.georeference()) {
            (Format::Table | Format::Json, _) => true,
            (Format::Npy, Some(world)) => T::IS_INTEGER && !world.system.is_stated(),
            (_, world) => T::IS_INTEGER && world.is_none(),
        };
        let is_said = self.options.wall.is_some() || self.info.no_data.is_some() || self.info.scaling != Scaling::NONE;
        if !may_mark_walls || is_said || self.is_bare || self.meanings()?.of(T::zeroed()).is_some() {
            return Ok(());
        }
        let Some(index) = (0..values.len()).find(|&index| values[index].key() == 0 && !self.is_gap(index)) else {
            return Ok(());
        };
        let mut numbers = values.iter().map(|value| value.to_f64()).filter(|number| number.is_finite());
        Err(self.refuse_zero(index, numbers.all(|number| number == 0.0 || number == 1.0)))
    }

    fn price_one_by_one<T: Number>(&self, values: &[T], meanings: &mut Meanings<T>) -> Result<Priced> {
        let mut meaning_at = |index: usize| {
            if self.is_gap(index) {
                Some(WALL)
            } else {
                meanings.of(values[index]).or(self.is_bare.then_some(Meaning::Cost(1.0)))
            }
        };
        let mut costs = memory::with_capacity(values.len())?;
        let mut starts = Vec::new();
        let mut goals = Vec::new();
        let mut would_round = false;
        for (index, value) in values.iter().enumerate() {
            let meaning = meaning_at(index);
            match meaning {
                Some(Meaning::Start) => memory::push(&mut starts, self.shape().cell(index))?,
                Some(Meaning::Goal) => memory::push(&mut goals, self.shape().cell(index))?,
                Some(Meaning::Cost(_)) => {}
                None => would_round |= T::IS_INTEGER && value.to_f64() >= EXACT_BELOW,
            }
            costs.push(meaning.map_or_else(|| self.info.scaling.apply(value.to_f64()), Meaning::cost));
        }
        let is_whole =
            |&cost: &f64| cost == f64::INFINITY || (cost >= 0.0 && cost.fract() == 0.0 && cost <= u64::MAX as f64);
        let grid = if would_round && self.info.scaling == Scaling::NONE && costs.iter().all(is_whole) {
            let exact = |index: usize| meaning_at(index).map_or(values[index].key(), |meaning| meaning.cost() as u64);
            Grid::with_wall(self.shape(), &memory::collect((0..values.len()).map(exact))?, u64::MAX)
        } else {
            Grid::new(self.shape(), &costs)
        };
        self.check_none_left_out(&mut meanings.left_out)?;
        let grid = grid.map_err(|error| self.bad_cost(error))?;
        let unmatched = meanings.legend.unmatched_warning().filter(|_| self.options.legend.purpose == Purpose::Map);
        Ok(Priced { grid, starts, goals, warnings: unmatched.into_iter().collect() })
    }

    /// A legend that prices some numbers shows them to be classes, and a class's code is seldom its cost.
    fn check_none_left_out(&self, left_out: &mut [f64]) -> Result<()> {
        let legend = &self.options.legend;
        let is_class = |number: f64| self.missing.iter().all(|missing| missing.to_f64() != number);
        let has_classes = legend.purpose == Purpose::Speeds || legend.prices_any(is_class);
        if left_out.is_empty() || self.is_bare || legend.other.is_some() || !has_classes {
            return Ok(());
        }
        left_out.sort_unstable_by(f64::total_cmp);
        let numbers = listed(left_out.iter().copied().map(show_number));
        if legend.purpose == Purpose::Speeds {
            let cause = Message::new(format_args!("there is no speed for {numbers}; add each, or a class other, to "));
            return Err(cause.hint("speeds", Setting::Any).refusal());
        }
        let cause = format!(
            "the legend leaves out {numbers}; name each, or add other=wall, other=COST, or other=keep for their own values, to "
        );
        Err(Message::new(cause).hint("legend", Setting::Any).refusal())
    }

    fn bad_cost(&self, error: fewest::Error) -> Error {
        match error {
            fewest::Error::BadCost { cell, .. } => self.locate(cell, with_advice(error)),
            _ => error.into(),
        }
    }
}
