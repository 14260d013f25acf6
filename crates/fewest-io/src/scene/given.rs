//! What a user gave for an option, in a front end that knows options only by their names.

use std::path::PathBuf;
use std::str::FromStr;

use fewest::Direction;
use fewest::internal::memory;

use super::spec::{Frame, Pairs, Place};
use crate::error::{Error, Result};
use crate::message::{Message, Setting, quoted};
use crate::{Resolver, show_number};

/// Much as JSON has them.
#[derive(Clone, Debug)]
pub enum Value {
    /// The word for nothing, which for most options is as if they were not given.
    Nothing,
    /// On or off.
    Switch(bool),
    /// Any double.
    Number(f64),
    /// A name, letters, or the name of a file.
    Text(String),
    /// An array of numbers. As places, it has the numbers of one cell after those of another.
    Numbers(Vec<f64>),
    /// Of any values.
    List(Vec<Value>),
    /// Values by their names.
    Record(Vec<(String, Value)>),
}

/// What is needed to make sense of values.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// How many numbers name one of the map's cells.
    pub axes: usize,
    /// Has the tables that options name.
    pub files: &'a dyn Resolver,
}

/// A value, or a part of one, and the option that it is for.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub(super) option: &'static str,
    pub(super) value: &'a Value,
    pub(super) context: Context<'a>,
}

impl Context<'_> {
    /// The places of a call's own argument.
    pub fn places(self, value: &Value) -> Result<Vec<Place>> {
        Given { option: "", value, context: self }.places()
    }
}

impl Value {
    fn describe(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Switch(is_on) => is_on.to_string(),
            Self::Number(number) => show_number(*number),
            Self::Text(text) => quoted(text),
            Self::Numbers(numbers) => format!("an array of {}", numbers.len()),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Record(_) => "an object".into(),
        }
    }

    fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }
}

impl<'a> Given<'a> {
    pub(super) fn part(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    pub(super) fn refuse<T>(self, wanted: &str) -> Result<T> {
        let subject = match self.option {
            "" => Message::new("a place"),
            option => Message::default().hint(option, Setting::Any),
        };
        Err(subject.then(format_args!(" must be {wanted}, not {}", self.value.describe())).refusal())
    }

    pub(super) fn switch(self) -> Result<bool> {
        if let Value::Switch(is_on) = *self.value { Ok(is_on) } else { self.refuse("true or false") }
    }

    pub(super) fn number(self) -> Result<f64> {
        self.value.number().map_or_else(|| self.refuse("a number"), Ok)
    }

    pub(super) fn count(self) -> Result<usize> {
        match self.value.number() {
            Some(number) if number >= 0.0 && number.trunc() == number => Ok(number as usize),
            _ => self.refuse("a whole number from 0"),
        }
    }

    pub(super) fn text(self) -> Result<String> {
        match self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) => Ok(show_number(*number)),
            _ => self.refuse("text"),
        }
    }

    pub(super) fn parsed<T: FromStr<Err: Into<Error>>>(self) -> Result<T> {
        self.text()?.parse().map_err(Into::into)
    }

    pub(super) fn file(self) -> Result<PathBuf> {
        if let Value::Text(name) = self.value { Ok(name.into()) } else { self.refuse("the name of a file") }
    }

    /// A value that is no list is a list of one.
    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let items = if let Value::List(items) = self.value { &items[..] } else { std::slice::from_ref(self.value) };
        items.iter().map(move |item| self.part(item))
    }

    /// Rows are laid end to end.
    pub(super) fn numbers(self) -> Result<Vec<f64>> {
        match self.value {
            Value::Numbers(numbers) => Ok(memory::copy(numbers)?),
            Value::List(_) => self.items().try_fold(Vec::new(), |mut all, item| {
                let numbers = item.numbers()?;
                memory::reserve(&mut all, numbers.len())?;
                all.extend(numbers);
                Ok(all)
            }),
            _ => Ok(vec![self.number()?]),
        }
    }

    pub(super) fn two_numbers(self) -> Result<(f64, f64)> {
        if let [first, second] = self.numbers()?[..] { Ok((first, second)) } else { self.refuse("two numbers") }
    }

    pub(super) fn rows_of_two(self) -> Result<Vec<(f64, f64)>> {
        match (self.value, self.numbers()?.as_chunks::<2>()) {
            (Value::List(_), _) => self.items().map(Self::two_numbers).collect(),
            (_, (rows, [])) => Ok(rows.iter().map(|&row| row.into()).collect()),
            _ => self.refuse("rows of two numbers"),
        }
    }

    /// The keys and values of a record, or the items of a list that are two each.
    pub(super) fn entries(self) -> Result<Vec<[Value; 2]>> {
        let entry = |item: Self| match item.value {
            Value::List(two) if two.len() == 2 => Ok([two[0].clone(), two[1].clone()]),
            _ => item.refuse("a list of pairs, or an object"),
        };
        match self.value {
            Value::Record(fields) => {
                Ok(fields.iter().map(|(key, value)| [Value::Text(key.clone()), value.clone()]).collect())
            }
            _ => self.items().map(entry).collect(),
        }
    }

    pub(super) fn places(self) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        self.add_places(Frame::Usual, &mut places).map(|()| places)
    }

    fn add_places(self, frame: Frame, places: &mut Vec<Place>) -> Result<()> {
        let each = if frame == Frame::World { 2 } else { self.context.axes };
        let place = match self.value {
            Value::Text(letters) => Place::Letters(letters.clone()),
            Value::Numbers(numbers) if numbers.len().is_multiple_of(each) => {
                Place::Numbers { numbers: memory::copy(numbers)?, each, frame }
            }
            Value::List(items) if matches!(items.first(), Some(Value::Number(_))) => {
                Place::one(self.items().map(Self::number).collect::<Result<_>>()?, frame)
            }
            Value::List(_) => return self.items().try_for_each(|item| item.add_places(frame, places)),
            Value::Record(fields) => match &fields[..] {
                [(key, cells)] if key == "cells" => return self.part(cells).add_places(Frame::Cells, places),
                [(key, points)] if key == "xy" => return self.part(points).add_places(Frame::World, places),
                [(key, name)] if key == "file" => Place::File(self.part(name).file()?),
                _ => return self.refuse("a row and a column, or a list of those"),
            },
            _ => return self.refuse("a row and a column, or a list of those"),
        };
        Ok(memory::push(places, place)?)
    }

    pub(super) fn pairs(self) -> Result<Vec<Pairs>> {
        let pairs = |item: Self| {
            let (from, to, costs) = match item.value {
                Value::Text(_) => return item.file().map(Pairs::File),
                Value::List(parts) if parts.len() == 2 => (&parts[0], &parts[1], Vec::new()),
                Value::List(parts) if parts.len() == 3 => (&parts[0], &parts[1], self.part(&parts[2]).numbers()?),
                _ => return item.refuse("a list of two places each, and perhaps a cost"),
            };
            Ok(Pairs::Places { from: self.part(from).places()?, to: self.part(to).places()?, costs })
        };
        self.items().map(pairs).collect()
    }

    pub(super) fn arrows(self) -> Result<Vec<(Direction, Vec<Place>)>> {
        let arrow = |[direction, cells]: &[Value; 2]| {
            Ok((Given { value: direction, ..self }.parsed()?, Given { value: cells, ..self }.places()?))
        };
        self.entries()?.iter().map(arrow).collect()
    }
}
