//! The tags and keys that place a GeoTIFF in the world (OGC GeoTIFF 1.1).

use fewest::Shape;
use tiff::tags::Tag;

use super::Tiff;
use crate::Georeference;
use crate::error::Result;
use crate::georeference::{GeoKeys, System};

pub(super) fn georeference(tiff: &mut Tiff, shape: Shape) -> Result<Option<Georeference>> {
    let mut doubles = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let scale = doubles(Tag::ModelPixelScaleTag);
    let tie = doubles(Tag::ModelTiepointTag);
    let matrix = doubles(Tag::ModelTransformationTag);
    let mut transform = match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) => [x - col * dx, dx, 0.0, y + row * dy, 0.0, -dy],
        (_, _, &[x_col, x_row, _, x, y_col, y_row, _, y, ..]) => [x, x_col, x_row, y, y_col, y_row],
        _ => return Ok(None),
    };
    let mut keys = GeoKeys {
        doubles: doubles(Tag::GeoDoubleParamsTag),
        directory: tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        text: tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    if let Some(kind @ &mut GeoKeys::PIXEL_IS_POINT) = value_of(&mut keys, GeoKeys::RASTER_TYPE) {
        // The tie point is a cell's centre. From here on it is the corner, as in all that is written.
        *kind = GeoKeys::PIXEL_IS_AREA;
        transform[0] -= (transform[1] + transform[2]) / 2.0;
        transform[3] -= (transform[4] + transform[5]) / 2.0;
    }
    Georeference::new(shape, transform, system(keys)).map(Some)
}

/// Of a key that holds its value itself.
fn value_of(keys: &mut GeoKeys, id: u16) -> Option<&mut u16> {
    let (entries, _) = keys.directory.as_chunks_mut::<4>();
    entries.iter_mut().skip(1).find(|entry| entry[..2] == [id, 0]).map(|[.., value]| value)
}

fn system(mut keys: GeoKeys) -> System {
    let is_geographic = value_of(&mut keys, GeoKeys::MODEL_TYPE).is_some_and(|model| *model == GeoKeys::GEOGRAPHIC);
    let code = value_of(&mut keys, if is_geographic { GeoKeys::GEOGRAPHIC_CODE } else { GeoKeys::PROJECTED_CODE });
    let epsg = code.copied().filter(|code| (1..GeoKeys::USER_DEFINED).contains(code));
    let wkt = keys.text.split_once(GeoKeys::WKT_MARK).and_then(|(_, rest)| rest.split('|').next()).map(String::from);
    let in_degrees = is_geographic || wkt.as_ref().is_some_and(|wkt| wkt.starts_with("GEOG"));
    System { epsg, wkt, keys, in_degrees }
}
