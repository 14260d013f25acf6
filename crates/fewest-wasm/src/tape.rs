//! Values as `js/src/tape.ts` writes them: a tag and its numbers, with all text in a list apart.
//!
//! No code of the user's, such as a getter, can then run or throw in the middle of a call.

use fewest::internal::memory;
use fewest_scene::{Options, Place, Value};
use wasm_bindgen::prelude::*;

use crate::notices::Outcome;

const SWITCH: u8 = 1;
const NUMBER: u8 = 2;
const TEXT: u8 = 3;
const NUMBERS: u8 = 4;
const LIST: u8 = 5;
const RECORD: u8 = 6;

/// The arguments of one call.
#[wasm_bindgen]
pub struct Tape {
    numbers: std::vec::IntoIter<f64>,
    texts: std::vec::IntoIter<String>,
}

#[wasm_bindgen]
impl Tape {
    #[wasm_bindgen(constructor)]
    pub fn new(numbers: Vec<f64>, texts: Vec<String>) -> Self {
        Self { numbers: numbers.into_iter(), texts: texts.into_iter() }
    }
}

impl Tape {
    fn number(&mut self) -> f64 {
        self.numbers.next().unwrap_or_default()
    }

    fn text(&mut self) -> String {
        self.texts.next().unwrap_or_default()
    }

    fn counted<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let count = self.number() as usize;
        let mut items = memory::with_capacity(count)?;
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn value(&mut self) -> Outcome<Value> {
        Ok(match self.number() as u8 {
            SWITCH => Value::Switch(self.number() != 0.0),
            NUMBER => Value::Number(self.number()),
            TEXT => Value::Text(self.text()),
            NUMBERS => Value::Numbers(self.counted(|tape| Ok(tape.number()))?.into()),
            LIST => Value::List(self.counted(Self::value)?),
            RECORD => Value::Record(self.counted(|tape| Ok((tape.text(), tape.value()?)))?),
            _ => Value::Nothing,
        })
    }

    pub fn place(&mut self) -> Outcome<Place> {
        Ok(self.value()?.to_place()?)
    }

    pub fn options(&mut self) -> Outcome<Options> {
        let mut options = Options::new();
        if let Value::Record(given) = self.value()? {
            given.iter().try_for_each(|(name, value)| options.set(name, value))?;
        }
        Ok(options)
    }
}
