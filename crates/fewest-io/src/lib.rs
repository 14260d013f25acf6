//! The files that fewest reads and writes.
//!
//! [`Raster`] reads a map of any format and turns it into a [`fewest::Grid`]. [`Cases`] streams the two
//! judge formats. [`Shapes`] reads vector files. [`FieldFile`], [`PathFile`] and [`Features`] write results.

mod costs;
mod error;
mod files;
mod formats;
mod geo;
mod id;
mod info;
mod judge;
mod legend;
mod message;
mod numbers;
mod places;
mod raster;
mod records;
mod scenario;
#[doc(hidden)]
pub mod scene;
mod shapes;
mod sheet;
mod stated;
mod text;
mod writers;

pub use error::Error;
pub use files::reading::{Disk, Resolver};
pub use formats::MapFormat;
pub use geo::georeference::Georeference;
pub use id::Id;
pub use info::MapInfo;
pub use judge::{Cases, LiftCase, RescueCase};
pub use legend::{Legend, Wall};
pub use places::Naming;
pub use raster::{Raster, ReadOptions};
pub use scenario::ScenarioQuery;
pub use shapes::Shapes;
pub use writers::features::Features;
pub use writers::{FieldFile, Layer, PathFile};

// For this project's front ends alone, as `scene` is. These may change in any release.
#[doc(hidden)]
pub use {
    files::clean_up_on_signals,
    files::reading::{read_stream, read_whole},
    files::writing::{check_writable, write_whole},
    message::harmless,
    records::Records,
    shapes::split_layer,
    text::{push_number, show_number},
    writers::{print_csv, tables::write_costs},
};
