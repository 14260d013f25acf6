//! Keeping only the features whose column holds some value, as in `FILE|where=COLUMN=VALUE`.

use std::collections::BTreeSet;

use crate::Id;
use crate::error::message::{MOST_LISTED, listed, quoted};
use crate::error::{Result, refuse};
use crate::text::trim;

/// A reader takes one column at a time. So a file is read once to try each condition, and once more for its shapes.
#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    /// For each feature, whether a condition has left it out.
    is_left_out: Vec<bool>,
    /// The condition that this reading tries.
    trial: Option<Trial>,
}

#[derive(Clone, Debug, Default)]
struct Trial {
    value: String,
    has_match: bool,
    /// The first few.
    others: BTreeSet<Id>,
}

impl Selection {
    /// Begins to try `COLUMN=VALUE`, and returns the column.
    pub fn begin<'a>(&mut self, condition: &'a str) -> Result<&'a str> {
        let Some((column, value)) = condition.split_once('=') else {
            refuse!("write |where=COLUMN=VALUE, not |where={}", quoted(condition))
        };
        self.trial = Some(Trial { value: trim(value).into(), ..Trial::default() });
        Ok(trim(column))
    }

    pub fn is_trying(&self) -> bool {
        self.trial.is_some()
    }

    pub fn leaves_out(&self, feature: usize) -> bool {
        self.is_left_out.get(feature) == Some(&true)
    }

    /// Takes in what a feature holds in the column, and tells whether its shape is to be kept.
    pub fn keeps(&mut self, feature: usize, held: Option<&Id>) -> bool {
        let was_left_out = self.leaves_out(feature);
        let Some(Trial { value, has_match, others }) = self.trial.as_mut().filter(|_| !was_left_out) else {
            return !was_left_out;
        };
        let is_match = held.map_or(value.is_empty(), |id| {
            id.to_string() == *value || (matches!(id, Id::Number(_)) && Id::of_digits(value).as_ref() == Some(id))
        });
        *has_match |= is_match;
        others.extend(held.filter(|_| others.len() <= MOST_LISTED).cloned());
        self.is_left_out.resize(self.is_left_out.len().max(feature + 1), true);
        self.is_left_out[feature] = !is_match;
        false
    }

    /// Refuses a condition that no feature meets, since that is most often a slip.
    pub fn end(&mut self, column: &str) -> Result<()> {
        match self.trial.take().filter(|trial| !trial.has_match) {
            Some(Trial { others, .. }) if others.is_empty() => {
                refuse!("no feature has a value in a column {}", quoted(column))
            }
            Some(Trial { value, others, .. }) => {
                refuse!(
                    "no feature has {} in the column {}, which holds {}",
                    quoted(&value),
                    quoted(column),
                    listed(others)
                )
            }
            None => Ok(()),
        }
    }
}
