//! Exact, very fast shortest paths on grids and jump boards.
//!
//! Describe the space with a [`Grid`] of costs and a [`Map`] of it, then ask for a [`Path`] or a whole
//! [`Field`]. The engine picks the algorithm, and the answer is always optimal.
//!
//! ```
//! use fewest::{Grid, Map, Moves, Query};
//!
//! const W: f64 = f64::INFINITY;
//! let costs = [
//!     1.0, 1.0, 1.0, 1.0,
//!     1.0,  W,   W,  1.0,
//!     1.0, 9.0, 1.0, 1.0,
//! ];
//! let map = Map::builder(Grid::new((3, 4), &costs)?).moves(Moves::Eight).build()?;
//! if let Some(path) = map.path((2, 0), (2, 2))? {
//!     assert_eq!((path.cost(), path.cells().len()), (8.0, 9));
//! }
//!
//! let mut searcher = map.searcher(); // keeps its memory between queries
//! let reach = searcher.field(&Query::from_any([(0, 0), (2, 3)]).limit(2.0))?;
//! assert_eq!(reach.label((0, 3))?, Some(1));
//! # Ok::<(), fewest::Error>(())
//! ```

mod agents;
mod api;
mod base;
mod index;
mod kernels;
mod plan;
mod queues;
mod space;
mod states;
mod views;

pub use api::best_paths::BestPaths;
pub use api::builder::MapBuilder;
pub use api::dispatcher::Dispatcher;
pub use api::field::Field;
pub use api::fleet::{Agents, Fleet};
pub use api::lift::Lift;
pub use api::map::Map;
pub use api::network::Link;
pub use api::path::Path;
pub use api::puzzle::{MoveCost, Puzzle, Solution};
pub use api::query::Query;
pub use api::searcher::Searcher;
pub use api::workspace::Workspace;
pub use api::zone::{Run, Zone};
pub use base::cell::Cell;
pub use base::error::{Error, ErrorKind};
pub use base::shape::Shape;
pub use plan::explanation::Explanation;
pub use space::direction::Direction;
pub use space::distortion::Distortion;
pub use space::globe::Globe;
pub use space::grid::{CellCost, Grid};
pub use space::moves::{Corners, Model, Moves};
pub use space::slopes::Slope;
pub use space::stagger::Stagger;
pub use space::travel_mode::TravelMode;
pub use space::wrap::Wrap;
pub use states::rules::Rules;

/// For this project's other crates, its tests and its benchmarks. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::agents::lacam::NoPlan;
    pub use crate::api::batch::count_pairs;
    pub use crate::api::lending::{Checksums, FieldView};
    pub use crate::base::vectors::LEVEL;
    pub use crate::space::cell_shape::CellShape;

    /// Allocations that fail with an error.
    pub mod memory {
        pub use crate::base::memory::{
            Allocated, NoMemory, collect, copy, filled, grow, push, reserve, with_capacity, zeros,
        };
    }

    /// The kernels of the two judge problems at their usual size, which their readers feed directly.
    pub mod small {
        pub use crate::base::vectors::has_byte_shuffles;
        pub use crate::kernels::jump_sets::{MOST_PLACES, fewest_short_jumps};
        pub use crate::plan::run::cost_in_rows;
        pub use crate::space::terrain::properties::fits_bit_rows;
        pub use crate::views::bit_rows::{BitRow, Bits};
    }

    /// Work on several threads.
    pub mod threads {
        pub use crate::base::threads::{try_each, worth_starting};
    }

    /// The names of the methods that `Query::force` takes.
    pub fn methods() -> impl Iterator<Item = &'static str> {
        crate::plan::method::METHODS.iter().map(|(name, _)| *name)
    }
}
