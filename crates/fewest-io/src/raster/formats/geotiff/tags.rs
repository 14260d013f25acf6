//! What a GeoTIFF's tags say of its place in the world (OGC GeoTIFF 1.1), and GDAL's tags of its numbers.

use tiff::tags::{Tag, Type, ValueBuffer};

use super::Tiff;
use crate::error::Result;
use crate::error::message::Message;
use crate::geo::georeference::fitted_transform;
use crate::geo::keys::GeoKeys;
use crate::geo::system::System;
use crate::raster::formats::sidecars::{real, stored};
use crate::raster::formats::xml;
use crate::raster::metadata::Metadata;
use crate::text;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const RATIONAL_POLYNOMIALS: Tag = Tag::Unknown(50844);

/// The bytes of a text tag, which the `tiff` crate refuses unless it is UTF-8.
fn bytes_of(tiff: &mut Tiff, tag: Tag) -> Vec<u8> {
    let mut buffer = ValueBuffer::empty(Type::ASCII);
    let is_there = tiff.image_ifd().find_tag_buf(tag, &mut buffer).is_ok_and(|entry| entry.is_some());
    let bytes = if is_there { buffer.as_bytes() } else { &[] };
    bytes.iter().copied().take_while(|&byte| byte != 0).collect()
}

/// `band` counts from 0.
pub(super) fn stated(tiff: &mut Tiff, band: usize, warnings: &mut Vec<Message>) -> Result<Metadata> {
    let mut metadata = metadata(&text::decode(&bytes_of(tiff, GDAL_METADATA)), band)
        .map_err(|error| error.about("its GDAL metadata"))?;
    let no_data = bytes_of(tiff, Tag::GdalNodata);
    if !no_data.trim_ascii().is_empty() {
        metadata.no_data.push(stored(&text::decode(&no_data)).map_err(|error| error.about("its NoData"))?);
    }
    Ok(metadata.or(place(tiff, warnings)))
}

fn metadata(text: &str, band: usize) -> Result<Metadata> {
    if !text.contains("role=") {
        return Ok(Metadata::default());
    }
    let document = xml::parse(text)?;
    let item = |role| {
        let mut items = document.descendants().filter(|item| item.attribute("sample") == Some(&band.to_string()));
        items.find(|item| item.attribute("role") == Some(role))?.text()
    };
    Ok(Metadata {
        scale: item("scale").map(real).transpose()?,
        offset: item("offset").map(real).transpose()?,
        unit: item("unittype").map(String::from),
        ..Metadata::default()
    })
}

fn place(tiff: &mut Tiff, warnings: &mut Vec<Message>) -> Metadata {
    let mut doubles = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let scale = doubles(Tag::ModelPixelScaleTag);
    let tie = doubles(Tag::ModelTiepointTag);
    let matrix = doubles(Tag::ModelTransformationTag);
    let to_ascii = |byte: u8| if byte.is_ascii() { char::from(byte) } else { '?' };
    let mut keys = GeoKeys {
        doubles: doubles(Tag::GeoDoubleParamsTag),
        directory: tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        text: bytes_of(tiff, Tag::GeoAsciiParamsTag).into_iter().map(to_ascii).collect(),
    };
    let mut metadata = Metadata::default();
    match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) if dx != 0.0 && dy != 0.0 => {
            if dy < 0.0 {
                warnings.push(Message::new("its cells have a negative height; as in GDAL, north is still at the top"));
            }
            metadata.transform = Some([x - col * dx, dx, 0.0, y + row * dy.abs(), 0.0, -dy.abs()]);
        }
        (_, _, &[x_col, x_row, _, x, y_col, y_row, _, y, ..]) => {
            metadata.transform = Some([x, x_col, x_row, y, y_col, y_row])
        }
        (&[dx, dy, ..], [], _) if dx != 0.0 && dy != 0.0 => {
            metadata.transform = Some([0.0, dx, 0.0, 0.0, 0.0, -dy.abs()])
        }
        _ => {
            let points: Vec<_> = tie.as_chunks().0.iter().map(|&[col, row, _, x, y, _]| [col, row, x, y]).collect();
            metadata.transform = fitted_transform(&points);
            metadata.has_control_points = !tie.is_empty() || tiff.get_tag(RATIONAL_POLYNOMIALS).is_ok();
        }
    }
    if let (&[_, _, dz], &[_, _, stored, _, _, height]) = (&scale[..], &tie[..])
        && dz != 0.0
        && keys.name_heights()
    {
        metadata.scale = Some(dz);
        metadata.offset = Some(height - stored * dz);
    }
    if keys.take_pixel_is_point()
        && let Some([x, x_col, x_row, y, y_col, y_row]) = &mut metadata.transform
    {
        *x -= (*x_col + *x_row) / 2.0;
        *y -= (*y_col + *y_row) / 2.0;
    }
    Metadata { system: (!keys.directory.is_empty()).then(|| System::of_keys(keys)), ..metadata }
}
