//! Exact shortest paths from a file or an array, with all that the `fewest` command does.
//!
//! A [`Scene`] is a map with what its file said. It takes [`Options`] by the names of the command's flags, and any
//! [`Place`] as a start or a goal. The command and the packages for Python, JavaScript and C are thin layers over it.
//!
//! ```
//! use fewest_scene::{Options, Scene};
//!
//! let scene = Scene::open("../../examples/maze.txt", &Options::new().moves(8)?)?;
//! assert_eq!(scene.path((0, 0), (0, 2))?.map(|route| route.cost()), Some(2.0));
//! assert!(scene.with(&Options::new().limit(1)?).path((0, 0), (0, 2))?.is_none());
//! # Ok::<(), fewest_scene::Error>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

mod ask;
mod diagnostics;
mod load;
mod options;
mod places;

pub use ask::edit::Edit;
pub use ask::field::{FieldPart, SceneField};
pub use ask::population::Population;
pub use ask::results::{Corridor, Matrix, Network};
pub use ask::scene::Scene;
pub use ask::search::{Progress, Search};
pub use ask::writer::Writer;
pub use diagnostics::{Error, Level, Notice, Reporter, Spelling};
pub use fewest::{Cell, Dispatcher, Fleet};
pub use fewest_io::{Disk, Features, FieldFile, FleetFile, Id, PathFile};
pub use load::{Files, Source};
pub use options::Options;
pub use options::place::{Frame, Place};
pub use options::value::Value;
pub use places::numbering::Route;

/// For this project's front ends. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::ask::chunked::{ChunkedMap, ChunkedSources, Chunks};
    pub use crate::ask::chunked_layers::{Classes, People, price_chunk};
    pub use crate::ask::population::costs_of_table;
    pub use crate::load::snapshot::{ExactCosts, Snapshot};
    pub use crate::options::table::DECLARATIONS;
    pub use crate::options::types::{Elevation, Kind};
    pub use crate::options::{Call, Declaration};
}
