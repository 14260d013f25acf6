//! The policy that all front ends share: loading, defaults, coordinates, snapping, labels and warnings.
//!
//! A front end fills in a [`MapSpec`] and a [`QuerySpec`], and shows the result. This module is for this project's
//! front ends alone, and may change in any release.

mod answers;
mod arrays;
mod edges;
mod editing;
mod ends;
mod explaining;
mod geography;
mod given;
mod heights;
mod lengths;
mod loading;
mod locating;
mod masks;
mod named;
mod question;
mod routes;
mod rules;
mod snapshot;
mod spec;
mod stored_edges;
mod terms;
mod zones;
mod zoning;

use std::sync::Arc;

use fewest::Map;

pub use crate::costs::ambiguous_zero;
pub use crate::geo::units::HeightUnit;
pub use crate::message::{Hint, Level, Message, Notice, Setting, Tell};
pub use crate::numbers::Stored;
pub use crate::places::marks::Marks;
pub use crate::writers::sketch::Sketch;
use crate::{Error, MapInfo, Resolver};
pub use answers::{FieldPart, SceneField};
pub use arrays::{ArrayFacts, ArrayWall, Element, array_grid, array_numbers, array_raster, plain_raster};
pub use geography::{Geography, Located};
pub use given::{Context, Given, Value};
pub use heights::slope_named;
pub use loading::legend_named;
pub use named::{Named, option_named};
pub use question::{Asked, Question};
pub use routes::Route;
pub use snapshot::{ExactCosts, Snapshot};
pub use spec::{Door, EdgesSpec, Elevation, Frame, Limit, MapSpec, MasksSpec, Pairs, Place, QuerySpec, RulesSpec};
pub use terms::Terms;
pub use zones::Network;
pub(crate) use zoning::Zoning;

/// Where the files that specs name come from.
pub type Files = Arc<dyn Resolver + Send + Sync>;

/// A map, and what its file said.
pub struct Scene {
    /// It may be edited and prepared.
    pub map: Map,
    info: MapInfo,
    /// What places are measured in, unless they or their question say otherwise.
    frame: Frame,
    /// What the file's lengths were multiplied by, so that slopes are in metres.
    metres_a_unit: f64,
    files: Files,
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
