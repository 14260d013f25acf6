//! Words for the user. Where they name an option, that is data, which each front end spells in its own way.

use std::fmt;

/// An option, by the name of its flag, and what to set it to.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// The option.
    pub option: &'static str,
    /// Its value.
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

/// As a flag.
impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.option)?;
        match &self.value {
            Setting::Any | Setting::On => Ok(()),
            Setting::Nothing => write!(f, " none"),
            Setting::Numbers(numbers) => write!(f, " {}", numbers.join(",")),
            Setting::Text(text) => write!(f, " '{text}'"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(String),
    Hint(Hint),
}

/// Words with hints among them. It displays with the hints as flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<Piece>);

impl Message {
    pub(crate) fn new(words: impl fmt::Display) -> Self {
        Self::default().then(words)
    }

    pub(crate) fn then(mut self, words: impl fmt::Display) -> Self {
        self.0.push(Piece::Words(words.to_string()));
        self
    }

    pub(crate) fn hint(mut self, option: &'static str, value: Setting) -> Self {
        self.0.push(Piece::Hint(Hint { option, value }));
        self
    }

    pub(crate) fn after(mut self, words: impl fmt::Display) -> Self {
        self.0.insert(0, Piece::Words(words.to_string()));
        self
    }

    /// Whether it advises to set an option.
    pub fn hints_at(&self, option: &str) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Hint(hint) if hint.option == option))
    }

    /// As text that is safe to show, with each hint as `spell` has it.
    pub fn spelled(&self, spell: impl Fn(&Hint) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Words(words) => harmless(words),
            Piece::Hint(hint) => harmless(&spell(hint)),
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
pub(crate) fn harmless(text: &str) -> String {
    let unsafe_to_show =
        |letter: char| letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|letter| if unsafe_to_show(letter) { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

/// The start of a word from a file, in quotes.
pub(crate) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(40).collect();
    format!("'{shown}{}'", if shown.len() < word.len() { "…" } else { "" })
}
