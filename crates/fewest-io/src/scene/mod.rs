//! The policy that all front ends share: loading, defaults, coordinates, snapping, labels and warnings.
//!
//! A front end fills in a [`MapSpec`] and a [`QuerySpec`], and shows the result. This module is for this project's
//! front ends alone, and may change in any release.

mod answers;
mod arrays;
mod editing;
mod explaining;
mod loading;
mod locating;
mod question;
mod snapshot;
mod spec;

use std::sync::Arc;

use fewest::Map;

pub use crate::costs::ambiguous_zero;
pub use crate::message::{Hint, Message, Setting};
use crate::{Error, MapInfo, Resolver};
pub use answers::{FieldPart, SceneField};
pub use arrays::{ArrayWall, Element, array_grid};
pub use question::{Asked, Question};
pub use snapshot::{ExactCosts, Snapshot};
pub use spec::{Door, Elevation, Frame, MapSpec, Place, Portal, QuerySpec, RulesSpec};

/// Where the files that specs name come from.
pub type Files = Arc<dyn Resolver + Send + Sync>;

/// A map, and what its file said.
pub struct Scene {
    /// It may be edited and prepared.
    pub map: Map,
    info: MapInfo,
    /// Whether places are `x,y`, unless they or their question say otherwise.
    world: bool,
    files: Files,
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
pub type Tell<'a> = &'a mut dyn FnMut(Notice);

impl Level {
    fn notice(self, message: Message) -> Notice {
        Notice { level: self, message }
    }
}

/// The warning for an option that is accepted, but does nothing for some kind of call.
pub fn unused_option(option: &'static str, kind_of_call: &str) -> Notice {
    Level::Warning
        .notice(Message::default().hint(option, Setting::Any).then(format_args!(" has no effect on {kind_of_call}")))
}

impl Scene {
    /// What the map's file said.
    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// The name of the map's file; empty for an array.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Names the map in one of the engine's errors.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.name())
    }
}

/// A warning about a map, which names its file if it has one.
fn warning_about(info: &MapInfo, message: Message) -> Notice {
    Level::Warning.notice(if info.name.is_empty() { message } else { message.after(format_args!("{}: ", info.name)) })
}
