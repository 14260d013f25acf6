//! The speed and the mode of travel of each class of land, in place of a legend.

use std::path::Path;

use fewest::TravelMode;
use serde::{Deserialize, Serialize};

use super::lookup::number_span;
use super::{Legend, Meaning, Other, Purpose};
use crate::error::message::quoted;
use crate::error::{Error, Result, refuse};
use crate::text::numbers::Stored;
use crate::text::records::Records;
use crate::text::trim;

const CLASSES: &[&str] = &["class", "value", "code"];
const SPEEDS: &[&str] = &["speed", "speed km/h", "speed kph", "km/h", "kph"];
const MODES: &[&str] = &["mode"];
/// The minutes that a metre takes at 1 km/h.
const MINUTES_A_METRE: f64 = 0.06;

/// Classes are numbers or ranges of them; or words, for the columns of shapes. `other` is every number that is left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Speeds(Vec<Class>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Class {
    name: String,
    /// The speed, in km/h.
    speed: f64,
    mode: u8,
}

impl Class {
    fn is_other(&self) -> bool {
        self.name.eq_ignore_ascii_case("other")
    }

    fn span(&self) -> Option<[f64; 2]> {
        Some(number_span(&self.name)?.map(Stored::to_f64))
    }

    /// Minutes a metre, which is infinite at no speed.
    fn travel(&self) -> (f64, TravelMode) {
        (MINUTES_A_METRE / self.speed, TravelMode::of_code(self.mode))
    }
}

impl Speeds {
    /// Reads the columns `class`, `speed` and perhaps `mode`. `path` names the table in errors.
    pub fn parse_table(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut speeds = Self::default();
        Records::visit_fields(path, bytes, [CLASSES, SPEEDS], MODES, |[class, speed], mode| match speed.parse() {
            Ok(speed) => speeds.add(class, speed, mode),
            Err(_) => refuse!("a speed is a number in km/h, not {}", quoted(speed)),
        })?;
        if speeds.is_empty() {
            return Err(Error::new("the file has titles, but no rows").in_file(path.display()));
        }
        Ok(speeds)
    }

    /// An empty mode is walking.
    pub fn add(&mut self, class: &str, speed: f64, mode: &str) -> Result<()> {
        let mode = match trim(mode).to_lowercase().as_str() {
            "" => TravelMode::Walking,
            mode => mode.parse()?,
        };
        let class = Class { name: trim(class).into(), speed: speed.abs(), mode: mode as u8 };
        let is_same =
            |other: &&Class| other.name == class.name || (class.span().is_some() && other.span() == class.span());
        if class.name.is_empty() {
            refuse!("this speed has no class");
        } else if !(0.0..f64::INFINITY).contains(&speed) {
            refuse!("the speed of class {} must be 0 or more km/h, not {speed}", quoted(&class.name));
        } else if self.0.iter().find(is_same).is_some_and(|other| other.travel() != class.travel()) {
            refuse!("the class {} has another speed or mode already", quoted(&class.name));
        }
        self.0.push(class);
        Ok(())
    }

    /// Whether it has no class.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each class, its speed and its mode, as [`add`](Self::add) takes them.
    pub fn rows(&self) -> impl Iterator<Item = (&str, f64, TravelMode)> {
        self.0.iter().map(|class| (class.name.as_str(), class.speed, class.travel().1))
    }

    /// The minutes a metre of the classes that are numbers.
    pub fn legend(&self) -> Legend {
        let meaning = |class: &Class| Meaning::Cost(class.travel().0);
        let numbered = self.0.iter().filter(|class| class.span().is_some());
        Legend {
            entries: numbered.map(|class| (class.name.clone(), meaning(class))).collect(),
            other: self.0.iter().find(|class| class.is_other()).map(|class| Other::Means(meaning(class))),
            purpose: Purpose::Speeds,
            ..Legend::default()
        }
    }

    /// The minutes a metre and the mode of a class that is a number or a word.
    pub fn travel(&self, name: &str) -> Option<(f64, TravelMode)> {
        let holds = |class: &&Class| match (name.parse::<f64>(), class.span()) {
            (Ok(number), Some([low, high])) => (low..=high).contains(&number),
            _ => class.name == name,
        };
        self.0.iter().rfind(holds).or_else(|| self.0.iter().find(|class| class.is_other())).map(Class::travel)
    }

    /// Tells the mode of any number. It is quick where the same one comes again.
    pub fn modes(&self) -> impl FnMut(f64) -> TravelMode + use<> {
        let spans = Vec::from_iter(self.0.iter().filter_map(|class| Some((class.span()?, class.travel().1))));
        let other = self.travel("other").unwrap_or_default().1;
        let mut last = (f64::NAN, other);
        move |number| {
            if number.to_bits() != last.0.to_bits() {
                let found = spans.iter().rfind(|([low, high], _)| (low..=high).contains(&&number));
                last = (number, found.map_or(other, |&(_, mode)| mode));
            }
            last.1
        }
    }
}
