//! Words for the user. Where they name an option, that is data, which each front end spells in its own way.

use std::fmt;

pub(crate) const MOST_LISTED: usize = 12;

/// An option, by its name in Python, and what to set it to.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The option.
    pub option: &'static str,
    /// The value to give the option.
    pub value: Setting,
}

/// What a [`Hint`] sets its option to.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// Whatever the user chooses.
    Any,
    /// A switch that is on.
    On,
    /// The word for nothing.
    Nothing,
    /// One number or several, as they are to be shown.
    Numbers(Vec<String>),
    /// Text, which may need quotes.
    Text(String),
}

/// Shows the hint as a flag.
impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.option.replace('_', "-"))?;
        match &self.value {
            Setting::Any | Setting::On => Ok(()),
            Setting::Nothing => write!(f, " none"),
            Setting::Numbers(numbers) => write!(f, " {}", numbers.join(",")),
            Setting::Text(text) => write!(f, " '{text}'"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Segment {
    Words(String),
    Hint(Hint),
}

/// Words with hints among them. It displays with the hints as flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Segment>);

impl Message {
    #[doc(hidden)]
    pub fn new(words: impl fmt::Display) -> Self {
        Self::default().then(words)
    }

    /// Begins with the name of an option.
    #[doc(hidden)]
    pub fn option(option: &'static str) -> Self {
        Self::default().hint(option, Setting::Any)
    }

    #[doc(hidden)]
    pub fn then(mut self, words: impl fmt::Display) -> Self {
        self.0.push(Segment::Words(words.to_string()));
        self
    }

    #[doc(hidden)]
    pub fn hint(mut self, option: &'static str, value: Setting) -> Self {
        self.0.push(Segment::Hint(Hint { option, value }));
        self
    }

    /// This message as an error about what the caller asked for.
    #[doc(hidden)]
    pub fn refusal(self) -> crate::Error {
        crate::Error::from(self).of_kind(fewest::ErrorKind::Invalid)
    }

    #[doc(hidden)]
    pub fn after(mut self, words: impl fmt::Display) -> Self {
        self.0.insert(0, Segment::Words(words.to_string()));
        self
    }

    /// This message as text that is safe to show, with each hint as `spell` has it.
    pub fn spelled(&self, spell: impl Fn(&Hint) -> String) -> String {
        let text = |segment: &Segment| match segment {
            Segment::Words(words) => harmless(words),
            Segment::Hint(hint) => harmless(&spell(hint)),
        };
        self.0.iter().map(text).collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Hint::to_string))
    }
}

/// Text from a file, with nothing in it that a terminal would act on.
pub fn harmless(text: &str) -> String {
    let unsafe_to_show =
        |letter: char| letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|letter| if unsafe_to_show(letter) { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

/// The start of a word from a file, in quotes.
pub fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(40).collect();
    format!("'{shown}{}'", if shown.len() < word.len() { "…" } else { "" })
}

/// The first few of some words, with commas.
pub fn listed(words: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut words = words.into_iter().map(|word| word.to_string());
    let shown = words.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    if words.next().is_some() { shown + " and more" } else { shown }
}

/// A count with its noun, as in "1 cell" and "2 cells".
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// How much a [`Notice`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The answer may not be to the question that was meant.
    Warning,
    /// What an option did.
    Note,
    /// How the answer was found, since that was asked.
    Explanation,
}

/// Something to tell the user that is no part of the result.
#[derive(Clone, Debug)]
pub struct Notice {
    /// How much it matters.
    pub level: Level,
    /// The words.
    pub message: Message,
}

/// Takes notices as they arise, so that those before an error are not lost.
pub type Reporter<'a> = &'a mut dyn FnMut(Notice);

impl Level {
    /// The level's name as JavaScript has it, such as `"note"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Explanation => "explanation",
        }
    }

    #[doc(hidden)]
    pub fn notice(self, message: Message) -> Notice {
        Notice { level: self, message }
    }

    /// A notice that names a file. An array has no name.
    #[doc(hidden)]
    pub fn about(self, file: impl fmt::Display, message: Message) -> Notice {
        let name = file.to_string();
        self.notice(if name.is_empty() { message } else { message.after(format_args!("{name}: ")) })
    }
}
