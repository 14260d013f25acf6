//! The files that GDAL looks for beside a raster: `.aux.xml`, a world file and `.msk`.

use std::path::{Path, PathBuf};

use fewest::Shape;
use roxmltree::Node;

use super::{Format, Source, xml};
use crate::Raster;
use crate::error::message::quoted;
use crate::error::{Error, Result, fail};
use crate::files::{extension, first_present, with_feature};
use crate::geo::georeference::fitted_transform;
use crate::geo::system::System;
use crate::geo::warp::Part;
use crate::raster::metadata::{Metadata, printed_number};
use crate::text::numbers::Stored;
use crate::text::{self, position_of, words};

/// The names that a file with this added to the raster's own may have.
fn with_suffix(path: &Path, suffix: &str) -> [PathBuf; 2] {
    [suffix.into(), suffix.to_uppercase()].map(|suffix: String| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// The sidecar files that override what a raster says itself.
pub(crate) fn overriding(path: &Path) -> impl Iterator<Item = PathBuf> {
    [".aux.xml", ".msk", ".ovr"].into_iter().flat_map(|suffix| with_suffix(path, suffix))
}

/// The names that a raster's world file may have. For a `.tif` they end in `.tfw`, `.tifw` and `.wld`.
fn world_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let own = extension(path);
    let ends: String = own.chars().take(1).chain(own.chars().last()).collect();
    let extensions = [ends + "w", own.clone() + "w", "wld".into()];
    let both_cases = extensions.into_iter().flat_map(|extension| [extension.clone(), extension.to_uppercase()]);
    both_cases.filter(move |_| !own.is_empty()).map(|extension| path.with_extension(extension))
}

impl Source<'_> {
    pub(super) fn with_sidecars(self, (mut raster, own): (Raster, Metadata)) -> Result<Raster> {
        let shape = raster.shape();
        self.apply_sidecars(&mut raster, own, shape, None).map(|()| raster)
    }

    /// The raster may be a part of the whole that its files describe.
    pub(super) fn apply_sidecars(
        self,
        raster: &mut Raster,
        own: Metadata,
        whole: Shape,
        part: Option<Part>,
    ) -> Result<()> {
        let metadata = self.metadata_with_sidecars(raster.info.format, own)?;
        if let Some((file, bytes)) = first_present(self.resolver, with_suffix(self.path, ".msk"))? {
            let gaps: Result<_> =
                with_feature!("geotiff", super::geotiff::read_mask(&bytes, whole, part, self.options));
            raster.hide(gaps.map_err(|error| error.in_file(file.display()))?);
        }
        raster.apply_metadata(metadata)
    }

    /// The `.aux.xml` outranks the raster, and that the world file.
    pub(super) fn metadata_with_sidecars(self, format: Format, own: Metadata) -> Result<Metadata> {
        let band = self.options.band.unwrap_or(1);
        let mut metadata = own;
        if let Some((file, bytes)) = first_present(self.resolver, with_suffix(self.path, ".aux.xml"))? {
            let mut aux = auxiliary(&text::decode(&bytes), band).map_err(|error| error.in_file(file.display()))?;
            if format == Format::Esri {
                aux.transform = None;
                aux.system = aux.system.filter(|_| !metadata.system.as_ref().is_some_and(System::is_stated));
            }
            metadata = aux.or(metadata);
        }
        if metadata.transform.is_none()
            && let Some((file, bytes)) = first_present(self.resolver, world_files(self.path))?
        {
            metadata.transform =
                Some(world_file(&text::decode(&bytes)).map_err(|error| error.in_file(file.display()))?);
        }
        Ok(metadata)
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

fn auxiliary(text: &str, band: usize) -> Result<Metadata> {
    if text::trim(text).is_empty() {
        return Ok(Metadata::default());
    }
    let document = xml::parse(text)?;
    let root = document.root_element();
    let find = |tag| root.descendants().find(|node| node.has_tag_name(tag));
    let of_arcgis = || text_of(find("SpatialReference")?, "WKT");
    let of_control_points = || find("GCPList")?.attribute("Projection");
    let system = text_of(root, "SRS").or_else(of_arcgis).or_else(of_control_points);
    let mut metadata = Metadata {
        system: system.map(|text| System::named(text).unwrap_or_else(|_| System::of_text(text))),
        ..Metadata::default()
    };
    if let Some(terms) = text_of(root, "GeoTransform") {
        let terms: Vec<f64> = terms.split(',').map(real).collect::<Result<_>>()?;
        metadata.transform = Some(terms.try_into().map_err(|_| Error::new("GeoTransform must have 6 numbers"))?);
    } else if let Some(list) = find("GCPList") {
        let point = |node: Node| {
            ["Pixel", "Line", "X", "Y"]
                .map(|name| node.attribute(name).and_then(|text| real(text).ok()).unwrap_or(f64::NAN))
        };
        metadata.transform =
            fitted_transform(&list.children().filter(|node| node.has_tag_name("GCP")).map(point).collect::<Vec<_>>());
        metadata.has_control_points = true;
    }
    let is_ours = |node: &Node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some(&band.to_string());
    if let Some(band) = root.children().find(is_ours) {
        metadata.no_data = text_of(band, "NoDataValue").map(stored).into_iter().collect::<Result<_>>()?;
        metadata.scale = text_of(band, "Scale").map(real).transpose()?;
        metadata.offset = text_of(band, "Offset").map(real).transpose()?;
        metadata.unit = text_of(band, "UnitType").map(String::from);
    }
    Ok(metadata)
}
