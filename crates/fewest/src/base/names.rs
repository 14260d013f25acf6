//! Enums as the words that options spell them with.

use super::error::{Error, Result};

pub(crate) fn by_name<T: Clone>(what: &str, names: &[(&str, T)], text: &str) -> Result<T> {
    let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, value)| value.clone()).ok_or_else(|| {
        let choices: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
        Error::Invalid(format!("{what} must be one of {}, not {text:?}", choices.join(", ")))
    })
}

pub(crate) fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: &T) -> &'static str {
    names.iter().find(|(_, named)| named == value).map_or("", |(name, _)| name)
}

/// Gives an enum `FromStr` and `Display` from its table of names.
macro_rules! named {
    ($type:ty, $what:literal, $names:expr) => {
        impl std::str::FromStr for $type {
            type Err = $crate::base::error::Error;
            fn from_str(text: &str) -> $crate::base::error::Result<Self> {
                $crate::base::names::by_name($what, $names, text)
            }
        }
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::base::names::name_of($names, self))
            }
        }
    };
}
pub(crate) use named;
