//! The files that GDAL looks for beside a raster: `.aux.xml`, a world file and `.msk`.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::{Format, Source, extension, geotiff, xml};
use crate::Raster;
use crate::error::{Error, Result, fail};
use crate::files::reading::first_present;
use crate::geo::system::System;
use crate::message::{Message, quoted};
use crate::numbers::Stored;
use crate::stated::{Stated, printed_number};
use crate::text::{self, position_of, words};

/// The names that a file with this added to the raster's own may have.
fn with_suffix(path: &Path, suffix: &str) -> [PathBuf; 2] {
    [suffix.into(), suffix.to_uppercase()].map(|suffix: String| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// Those that outrank what a raster says itself.
pub(crate) fn overriding(path: &Path) -> impl Iterator<Item = PathBuf> {
    [".aux.xml", ".msk"].into_iter().flat_map(|suffix| with_suffix(path, suffix))
}

/// For a `.tif`: `.tfw`, `.tifw` and `.wld`.
fn world_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let own = extension(path);
    let ends: String = own.chars().take(1).chain(own.chars().last()).collect();
    let extensions = [ends + "w", own.clone() + "w", "wld".into()];
    let both_cases = extensions.into_iter().flat_map(|extension| [extension.clone(), extension.to_uppercase()]);
    both_cases.filter(move |_| !own.is_empty()).map(|extension| path.with_extension(extension))
}

impl Source<'_> {
    /// The `.aux.xml` outranks the raster, and that the world file.
    pub(super) fn with_sidecars(self, (mut raster, own): (Raster, Stated)) -> Result<Raster> {
        let band = self.options.band.unwrap_or(1);
        let mut stated = own;
        if let Some((file, bytes)) = first_present(self.resolver, with_suffix(self.path, ".aux.xml"))? {
            let mut aux = auxiliary(&text::decode(&bytes), band).map_err(|error| error.in_file(file.display()))?;
            if raster.info.format == Format::Esri {
                aux.transform = None;
                aux.system = aux.system.filter(|_| !stated.system.as_ref().is_some_and(System::is_stated));
            }
            stated = aux.or(stated);
        }
        if stated.transform.is_none()
            && let Some((file, bytes)) = first_present(self.resolver, world_files(self.path))?
        {
            stated.transform = Some(world_file(&text::decode(&bytes)).map_err(|error| error.in_file(file.display()))?);
        }
        if let Some((file, bytes)) = first_present(self.resolver, with_suffix(self.path, ".msk"))? {
            let gaps = geotiff::read_mask(&bytes, raster.shape(), self.options);
            raster.hide(gaps.map_err(|error| error.in_file(file.display()))?);
        }
        if stated.transform.is_none() && stated.system.as_ref().is_some_and(System::is_stated) {
            let warning = "it has a reference system but no transform, so cells have size 1; gdalwarp applies any \
                           ground control points";
            raster.info.warnings.push(Message::new(warning));
        }
        raster.take_stated(stated)?;
        Ok(raster)
    }
}

/// Six lines, of which the last two are the centre of the first cell.
fn world_file(text: &str) -> Result<[f64; 6]> {
    let term = |word| real(word).map_err(|error| error.at(position_of(text, word)));
    match words(text).take(6).map(term).collect::<Result<Vec<_>>>()?[..] {
        [x_col, y_col, x_row, y_row, x, y] => {
            Ok([x - (x_col + x_row) / 2.0, x_col, x_row, y - (y_col + y_row) / 2.0, y_col, y_row])
        }
        ref terms => fail!("a world file has 6 numbers, but this one has {}", terms.len()),
    }
}

pub(super) fn stored(text: &str) -> Result<Stored> {
    printed_number(text).ok_or_else(|| Error::new(format_args!("{} is not a number", quoted(text))))
}

pub(super) fn real(text: &str) -> Result<f64> {
    stored(text).map(Stored::to_f64)
}

fn text_of<'a>(parent: Node<'a, '_>, tag: &str) -> Option<&'a str> {
    parent.children().find(|child| child.has_tag_name(tag))?.text().map(text::trim).filter(|text| !text.is_empty())
}

fn auxiliary(text: &str, band: usize) -> Result<Stated> {
    if text::trim(text).is_empty() {
        return Ok(Stated::default());
    }
    let document = xml::parse(text)?;
    let root = document.root_element();
    let find = |tag| root.descendants().find(|node| node.has_tag_name(tag));
    let of_arcgis = || text_of(find("SpatialReference")?, "WKT");
    let of_control_points = || find("GCPList")?.attribute("Projection");
    let system = text_of(root, "SRS").or_else(of_arcgis).or_else(of_control_points);
    let mut stated = Stated {
        system: system.map(|text| System::named(text).unwrap_or_else(|_| System::of_text(text))),
        ..Stated::default()
    };
    if let Some(terms) = text_of(root, "GeoTransform") {
        let terms: Vec<f64> = terms.split(',').map(real).collect::<Result<_>>()?;
        stated.transform = Some(terms.try_into().map_err(|_| Error::new("GeoTransform must have 6 numbers"))?);
    }
    let is_ours = |node: &Node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some(&band.to_string());
    if let Some(band) = root.children().find(is_ours) {
        stated.no_data = text_of(band, "NoDataValue").map(stored).into_iter().collect::<Result<_>>()?;
        stated.scale = text_of(band, "Scale").map(real).transpose()?;
        stated.offset = text_of(band, "Offset").map(real).transpose()?;
        stated.unit = text_of(band, "UnitType").map(String::from);
    }
    Ok(stated)
}
