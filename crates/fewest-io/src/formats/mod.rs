//! One module for each format of map, and the choice among them.

mod esri;
mod geotiff;
mod letters;
mod movingai;
mod npy;
mod picture;
mod ros;
mod rows;
mod table;
mod tiled;

use std::path::Path;

use fewest::{Corners, ErrorKind, Model, Moves};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, fail};
use crate::message::{Message, Setting};
use crate::{Raster, ReadOptions, Resolver, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Format {
    Letters,
    MovingAi,
    Table,
    Npy,
    Picture,
    Esri,
    GeoTiff,
    Ros,
    Tiled,
    TiledHexagons,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Letters => "plain text",
            Self::MovingAi => "Moving AI",
            Self::Table => "CSV",
            Self::Npy => "NumPy",
            Self::Picture => "picture",
            Self::Esri => "ESRI ASCII",
            Self::GeoTiff => "GeoTIFF",
            Self::Ros => "ROS",
            Self::Tiled | Self::TiledHexagons => "Tiled",
        }
    }

    pub fn defaults(self) -> (Moves, Corners, Model) {
        match self {
            Self::MovingAi | Self::Ros => (Moves::Eight, Corners::Never, Model::Enter),
            Self::Esri | Self::GeoTiff => (Moves::Eight, Corners::Both, Model::Mean),
            Self::TiledHexagons => (Moves::Hex, Corners::Never, Model::Enter),
            _ => (Moves::Four, Corners::Never, Model::Enter),
        }
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Files that people may well try, by their first bytes.
const UNSUPPORTED: [(&[u8], &str); 6] = [
    (b"\xFF\xD8\xFF", "JPEG"),
    (b"GIF8", "GIF"),
    (b"PK\x03\x04", "ZIP (.npz, .xlsx)"),
    (b"\x1F\x8B", "gzip"),
    (b"\x89HDF", "HDF5"),
    (b"CDF\x01", "NetCDF"),
];

pub(crate) fn read(path: &Path, bytes: &[u8], options: &ReadOptions, resolver: &dyn Resolver) -> Result<Raster> {
    if let Some((_, name)) = UNSUPPORTED.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        fail!("{name} files are not supported; convert or unpack it first");
    }
    let raster = match bytes {
        _ if geotiff::recognises(bytes) => geotiff::read(bytes, options),
        _ if picture::recognises(bytes) => picture::read(bytes, options),
        _ if npy::recognises(bytes) => npy::read(bytes),
        _ => read_text(path, &text::decode(bytes), options, resolver),
    }?;
    let format = raster.info.format;
    for (given, option, owner) in [
        (options.band.is_some_and(|band| band != 1), "band", Format::GeoTiff),
        (!options.layers.is_empty(), "layer", Format::Tiled),
    ] {
        if given && format.name() != owner.name() {
            let mismatch = format!(" is for {} files, and this one is {}", owner.name(), format.name());
            return Err(
                Error::from(Message::default().hint(option, Setting::Any).then(mismatch)).of_kind(ErrorKind::Invalid)
            );
        }
    }
    Ok(raster)
}

fn read_text(path: &Path, text: &str, options: &ReadOptions, resolver: &dyn Resolver) -> Result<Raster> {
    match text {
        _ if text::trim(text).is_empty() => fail!("the file is empty"),
        _ if text.contains('\0') => fail!("this is not text, nor any other format that fewest reads"),
        _ if movingai::recognises(text) => movingai::read(text),
        _ if esri::recognises(text) => esri::read(path, text, resolver),
        _ if tiled::recognises(text) => tiled::read(path, text, options, resolver),
        _ if ros::recognises(text) => ros::read(path, text, options, resolver),
        _ if table::recognises(text, &extension(path)) => table::read(text),
        _ => letters::read(text),
    }
}
