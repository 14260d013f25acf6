//! The files that fewest reads and writes: bytes in and out. The crate `fewest-scene` opens a map with options.
//!
//! [`Raster`] reads a map of any format and turns it into a [`fewest::Grid`]. [`Shapes`] reads vector files.
//! [`FieldFile`], [`PathFile`] and [`Features`] write results.
#![cfg_attr(
    not(feature = "all-formats"),
    allow(dead_code, unused_imports, unused_variables, reason = "formats share helpers")
)]

mod error;
mod files;
mod geo;
mod raster;
mod text;
mod vector;
mod write;

pub use error::Error;
pub use error::message::{Hint, Level, Message, Notice, Reporter, Setting};
pub use files::{Disk, Resolver};
pub use geo::georeference::Georeference;
pub use raster::formats::MapFormat;
pub use raster::formats::table::titles::Titles;
pub use raster::info::MapInfo;
pub use raster::legend::{Legend, Wall};
pub use raster::{Raster, ReadOptions};
pub use text::id::Id;
pub use vector::Shapes;
pub use vector::scenario::ScenarioQuery;
pub use write::features::Features;
pub use write::fleets::FleetFile;
pub use write::paths::PathFile;
pub use write::{FieldFile, Layer};

/// For this project's other crates. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::error::message::{counted, harmless, listed, quoted};
    pub use crate::error::{Position, Result};
    pub use crate::files::{HAS_READERS, read_stream, read_whole, split_marks};
    pub use crate::geo::system::System;
    pub use crate::geo::units::Unit;
    pub use crate::geo::warp::Part;
    pub use crate::raster::Role;
    pub use crate::raster::arrays::{ArrayMetadata, ArrayWall, Element, array_grid, array_raster, plain_raster};
    pub use crate::raster::costs::ambiguous_zero;
    pub use crate::raster::formats::{Format, occupancy_of};
    pub use crate::raster::legend::speeds::Speeds;
    pub use crate::raster::legend::{Meaning, WALL};
    pub use crate::raster::resampling::Excerpt;
    pub use crate::text::numbers::{Stored, size};
    pub use crate::text::records::Records;
    pub use crate::text::{decode, decode_stream, is_space, push_number, show_number};
    pub use crate::vector::burning::{Burner, width_for};
    pub use crate::vector::places::marks::Marks;
    pub use crate::vector::places::{Location, Piece, PlaceReader, Visit, cell_of};
    pub use crate::write::draft::{catch_interrupt, clean_up_on_signals};
    pub use crate::write::features::lost_system;
    pub use crate::write::lines::Course;
    pub use crate::write::print_csv;
    pub use crate::write::sketch::Sketch;
    pub use crate::write::tables::{write_costs, write_population};
    pub use crate::write::whole::{check_writable, write_whole};
    pub use crate::{fail, need_readers, refuse};
}
