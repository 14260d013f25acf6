//! Errors, notes and hints, and how each front end spells the options in them.

pub(crate) mod explain;

use std::io::Write;

pub use fewest_io::{Error, Level, Notice, Reporter};
use fewest_io::{Hint, Message, Setting};

/// How a front end writes an option in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `snap_within=2`
    Python,
    /// `snapWithin: 2`
    JavaScript,
    /// `snap_within = 2`
    C,
}

impl Spelling {
    /// The text of a message. It displays by itself with the command's flags.
    pub fn text(self, message: &Message) -> String {
        message.spelled(|hint| self.hint(hint))
    }

    /// The name of an option, from that in Python.
    pub fn name(self, option: &str) -> String {
        if self != Self::JavaScript {
            return option.into();
        }
        let mut words = option.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
    }

    fn hint(self, Hint { option, value }: &Hint) -> String {
        let name = match *option {
            "from" => return "a start".into(),
            "to" => return "a goal".into(),
            option => self.name(option),
        };
        let [on, nothing, open, close, quote] = match self {
            Self::Python => ["True", "None", "(", ")", "'"],
            Self::JavaScript => ["true", "null", "[", "]", "\""],
            Self::C => ["true", "\"none\"", "{", "}", "\""],
        };
        let value = match value {
            Setting::Any => String::new(),
            Setting::On => on.into(),
            Setting::Nothing => nothing.into(),
            Setting::Numbers(numbers) if numbers.len() == 1 => numbers[0].clone(),
            Setting::Numbers(numbers) => [open, &numbers.join(", "), close].concat(),
            Setting::Text(text) => [quote, text, quote].concat(),
        };
        match self {
            Self::Python => format!("{name}={value}"),
            _ if value.is_empty() => format!("`{name}`"),
            Self::JavaScript => format!("`{name}: {value}`"),
            Self::C => format!("`{name} = {value}`"),
        }
    }
}

/// The reporter of a program that gives none.
pub(crate) fn to_standard_error(Notice { level, message }: Notice) {
    let _ = writeln!(std::io::stderr(), "fewest: {}: {message}", level.name());
}

pub(crate) fn note(words: impl std::fmt::Display) -> Notice {
    Level::Note.notice(Message::new(words))
}

/// The refusal of an option that cannot change the answer of this call.
pub(crate) fn has_no_use(option: &'static str, kind_of_call: &str) -> Error {
    Message::option(option).then(format_args!(" cannot apply to {kind_of_call}")).refusal()
}
