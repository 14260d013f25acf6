//! What a user gave for an option, before its type is checked.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use fewest::Cell;
use fewest::internal::memory;
use fewest_io::internal::{Result, quoted, show_number};
use fewest_io::{Error, Message};

use super::place::{Frame, Place};
use super::types::Elevation;

/// The value of an option, much as JSON has them. Numbers, text, paths, places, and arrays of those convert to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// The word for nothing, which for all options but `wall` is as if they were not given.
    Nothing,
    /// On or off.
    Switch(bool),
    /// Any double.
    Number(f64),
    /// A name, letters, or the name of a file.
    Text(String),
    /// An array of numbers. As a place, it has the numbers of one cell after those of another.
    Numbers(Arc<Vec<f64>>),
    /// A list of any values.
    List(Vec<Value>),
    /// Values by their names.
    Record(Vec<(String, Value)>),
    /// A place, or the path of any file.
    Place(Place),
    /// Heights that say more of themselves than their numbers.
    #[doc(hidden)]
    Elevation(Elevation),
}

macro_rules! from {
    ($($type:ty: |$value:pat_param| $converted:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $converted
            }
        }
    )*};
}

from! {
    bool: |is_on| Self::Switch(is_on);
    f64: |number| Self::Number(number);
    i32: |number| Self::Number(number.into());
    usize: |number| Self::Number(number as f64);
    &str: |text| Self::Text(text.into());
    String: |text| Self::Text(text);
    &Path: |file| Self::Place(file.into());
    PathBuf: |file| Self::Place(file.into());
    Cell: |cell| Self::Place(cell.into());
    Place: |place| Self::Place(place);
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((first, second): (A, B)) -> Self {
        Self::List(vec![first.into(), second.into()])
    }
}

impl Value {
    /// The place that it names, as an argument of a call.
    pub fn to_place(&self) -> Result<Place> {
        OptionValue { option: "", value: self }.place()
    }

    fn describe(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Switch(is_on) => is_on.to_string(),
            Self::Number(number) => show_number(*number),
            Self::Text(text) => quoted(text),
            Self::Numbers(numbers) => format!("an array of {}", numbers.len()),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Record(_) => "an object".into(),
            Self::Place(Place::File(_)) => "a file".into(),
            Self::Place(_) => "a place".into(),
            Self::Elevation(_) => "a raster".into(),
        }
    }
}

/// A value, or a part of one, and the option that it is for.
#[derive(Clone, Copy)]
pub(super) struct OptionValue<'a> {
    /// The option's name; empty for a call's own argument.
    pub option: &'static str,
    pub value: &'a Value,
}

impl<'a> OptionValue<'a> {
    pub fn part(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// The error for a value that has the right type, but not the right size or range.
    pub fn invalid(self, wanted: &str) -> Error {
        let subject = if self.option.is_empty() { Message::new("a place") } else { Message::option(self.option) };
        subject.then(format_args!(" must be {wanted}, not {}", self.value.describe())).refusal()
    }

    pub fn wrong_type<T>(self, wanted: &str) -> Result<T> {
        Err(self.invalid(wanted).of_type())
    }

    pub fn number(self) -> Result<f64> {
        if let Value::Number(number) = *self.value { Ok(number) } else { self.wrong_type("a number") }
    }

    /// A number, or the word `wall`.
    pub fn cost(self) -> Result<f64> {
        if matches!(self.value, Value::Text(word) if word == "wall") { Ok(f64::INFINITY) } else { self.number() }
    }

    pub fn count(self) -> Result<usize> {
        let number = self.number()?;
        if number >= 0.0 && number.trunc() == number {
            Ok(number as usize)
        } else {
            Err(self.invalid("a whole number from 0"))
        }
    }

    pub fn text(self) -> Result<String> {
        match self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) => Ok(show_number(*number)),
            _ => self.wrong_type("text"),
        }
    }

    pub fn parsed<T: FromStr<Err: Into<Error>>>(self) -> Result<T> {
        self.text()?.parse().map_err(Into::into)
    }

    pub fn file(self) -> Result<PathBuf> {
        match self.value {
            Value::Text(name) => Ok(name.into()),
            Value::Place(Place::File(path)) => Ok(path.clone()),
            _ => self.wrong_type("the name of a file"),
        }
    }

    /// The items of a list. A value that is no list is a list of one.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = if let Value::List(items) = self.value { &items[..] } else { std::slice::from_ref(self.value) };
        items.iter().map(move |item| self.part(item))
    }

    /// All the numbers of an array or of nested lists, with their rows laid end to end.
    pub fn numbers(self) -> Result<Vec<f64>> {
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

    pub fn array<const N: usize>(self) -> Result<[f64; N]> {
        self.numbers()?.try_into().map_err(|_| self.invalid(&format!("{N} numbers")))
    }

    pub fn rows_of_two(self) -> Result<Vec<[f64; 2]>> {
        match (self.value, self.numbers()?.as_chunks()) {
            (Value::List(_), _) => self.items().map(Self::array).collect(),
            (_, (rows, [])) => Ok(rows.into()),
            _ => Err(self.invalid("rows of two numbers")),
        }
    }

    /// Reads the keys and values of a record, or the items of a list that are two each.
    pub fn entries<T>(self, read: impl Fn(OptionValue, OptionValue) -> Result<T>) -> Result<Vec<T>> {
        let of_field = |(key, value): &(String, Value)| {
            read(OptionValue { value: &Value::Text(key.clone()), ..self }, OptionValue { value, ..self })
        };
        let of_item = |item: Self| match item.value {
            Value::List(two) if two.len() == 2 => read(self.part(&two[0]), self.part(&two[1])),
            _ => item.wrong_type("a list of pairs, or an object"),
        };
        match self.value {
            Value::Record(fields) => fields.iter().map(of_field).collect(),
            _ => self.items().map(of_item).collect(),
        }
    }

    pub fn place(self) -> Result<Place> {
        self.place_in(Frame::Usual)
    }

    fn place_in(self, frame: Frame) -> Result<Place> {
        const WANTED: &str = "a row and a column, or a list of those";
        Ok(match self.value {
            Value::Place(place) => place.clone(),
            Value::Text(letters) => Place::Letters(letters.clone()),
            Value::Numbers(numbers) => Place::Numbers { numbers: numbers.clone(), each: None, frame },
            Value::List(items) if matches!(items.first(), Some(Value::Number(_))) => {
                Place::of_numbers(&self.items().map(Self::number).collect::<Result<Vec<_>>>()?, frame)
            }
            Value::List(items) => {
                let mut places = memory::with_capacity(items.len())?;
                for item in self.items() {
                    places.push(item.place_in(frame)?);
                }
                Place::Many(places)
            }
            Value::Record(fields) => match &fields[..] {
                [(key, cells)] if key == "cells" => self.part(cells).place_in(Frame::Cells)?,
                [(key, points)] if key == "xy" => self.part(points).place_in(Frame::World)?,
                [(key, name)] if key == "file" => Place::File(self.part(name).file()?),
                _ => return self.wrong_type(WANTED),
            },
            _ => return self.wrong_type(WANTED),
        })
    }
}
