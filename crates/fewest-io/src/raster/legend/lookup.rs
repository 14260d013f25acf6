//! A legend whose keys have been read as one kind of map has them. It keeps track of the entries that match.

use std::ops::RangeInclusive;

use super::{Legend, Meaning};
use crate::error::message::{Message, listed, quoted};
use crate::error::{Result, refuse};
use crate::text::numbers::Stored;
use crate::text::trim;

pub(crate) struct Lookup<'a, K> {
    entries: Vec<Entry<'a, K>>,
}

struct Entry<'a, K> {
    name: &'a str,
    key: K,
    meaning: Meaning,
    has_matched: bool,
}

impl Legend {
    pub(crate) fn lookup<'a, K>(&'a self, read_key: impl Fn(&'a str) -> Result<K>) -> Result<Lookup<'a, K>> {
        let entry = |(name, meaning): &'a (String, Meaning)| {
            Ok(Entry { name, key: read_key(name)?, meaning: *meaning, has_matched: false })
        };
        Ok(Lookup { entries: self.entries.iter().map(entry).collect::<Result<_>>()? })
    }

    pub(crate) fn of_letters(&self) -> Result<Lookup<'_, RangeInclusive<char>>> {
        self.lookup(|name| match name.chars().collect::<Vec<_>>()[..] {
            _ if name == "space" => Ok(' '..=' '),
            [letter] => Ok(letter..=letter),
            [first, '-', last] if first <= last => Ok(first..=last),
            _ => refuse!("this map is made of letters, but the legend names {}", quoted(name)),
        })
    }
}

impl<K> Lookup<'_, K> {
    /// The meaning of the last entry whose key matches.
    pub fn find(&mut self, matches: impl Fn(&K) -> bool) -> Option<Meaning> {
        let mut found = None;
        for entry in self.entries.iter_mut().filter(|entry| matches(&entry.key)) {
            entry.has_matched = true;
            found = Some(entry.meaning);
        }
        found
    }

    pub fn into_entries(self) -> impl DoubleEndedIterator<Item = (K, Meaning)> {
        self.entries.into_iter().map(|entry| (entry.key, entry.meaning))
    }

    pub fn unmatched_warning(&self) -> Option<Message> {
        let mut names = self.entries.iter().filter(|entry| !entry.has_matched).map(|entry| entry.name).peekable();
        names.peek()?;
        Some(Message::new(format_args!("the legend names what no cell holds: {}", listed(names.map(quoted)))))
    }
}

/// The ends of a key that is one number, or a range like `10-19` or `-5--1`.
pub(crate) fn number_span(key: &str) -> Option<[Stored; 2]> {
    let range = |(dash, _)| {
        let ends = [Stored::parse(trim(&key[..dash]))?, Stored::parse(trim(&key[dash + 1..]))?];
        (ends[0].to_f64() <= ends[1].to_f64()).then_some(ends)
    };
    Stored::parse(key).map(|number| [number; 2]).or_else(|| key.match_indices('-').find_map(range))
}

/// The range that a key stands for among ids, greys and other small integers.
pub(crate) fn integer_span(key: &str) -> Option<RangeInclusive<u32>> {
    let [Stored::Integer(first), Stored::Integer(last)] = number_span(key)? else { return None };
    Some(first.try_into().ok()?..=last.try_into().ok()?)
}
