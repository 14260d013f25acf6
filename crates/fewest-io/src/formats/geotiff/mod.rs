//! GeoTIFF: one band of the first image, block by block.

mod blocks;
mod codecs;
mod keys;

use std::io::Cursor;

use fewest::Shape;
use npyz::half::f16;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::Format;
use crate::error::{Error, Result, fail, refuse};
use crate::message::{Message, Setting};
use crate::numbers::{Numbers, size};
use crate::raster::Values;
use crate::{Raster, ReadOptions};
use blocks::{Blocks, Samples};

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// The formats of samples.
const UNSIGNED: usize = 1;
const SIGNED: usize = 2;
const FLOAT: usize = 3;
const COMPLEX_INTEGER: usize = 5;
const COMPLEX_FLOAT: usize = 6;

/// The kinds of later image.
const FULL_IMAGE: usize = 0;
const PAGE: usize = 2;
const MASK: usize = 4;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

fn damaged(error: tiff::TiffError) -> Error {
    match error {
        tiff::TiffError::UnsupportedError(feature) => Error::new(format_args!("this TIFF is not supported: {feature}")),
        _ => Error::new(format_args!("the TIFF is damaged or cut off: {error}")),
    }
}

/// The first number of a tag.
fn number(tiff: &mut Tiff, tag: Tag, default: usize) -> Result<usize> {
    let value =
        tiff.find_tag(tag).and_then(|value| value.map(|value| value.into_u64_vec()).transpose()).map_err(damaged)?;
    Ok(value.and_then(|numbers| numbers.first().copied()).map_or(default, size))
}

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (width, height) = tiff.dimensions().map_err(damaged)?;
    let shape = Shape::from((height as usize, width as usize)).check()?;
    let bands = number(&mut tiff, Tag::SamplesPerPixel, 1)?;
    let band = match options.band {
        None if bands > 1 => {
            let cause = Message::new(format_args!("the raster has {bands} bands; choose one with "));
            return Err(cause.hint("band", Setting::Any).into());
        }
        Some(band) if !(1..=bands).contains(&band) => {
            refuse!("there is no band {band}; the raster has {bands}, counted from 1")
        }
        band => band.unwrap_or(1) - 1,
    };
    if number(&mut tiff, Tag::Orientation, 1)? != 1 {
        fail!("only TIFFs whose first row is at the top are supported");
    }
    let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let kind = number(&mut tiff, Tag::SampleFormat, UNSIGNED)?;
    let bits = number(&mut tiff, Tag::BitsPerSample, 1)?;
    let blocks = Blocks::new(&mut tiff, shape, Samples { chosen: band, count: bands, bits }, bytes, options.threads)?;
    let mut numbers = match (kind, bits) {
        (UNSIGNED, 8) => Numbers::Bytes(blocks.read(no_data, |word| word as u8)?),
        (UNSIGNED, 1..8) if bands == 1 => Numbers::Bytes(blocks.read(no_data, |word| word as u8)?),
        (UNSIGNED, 16) | (SIGNED, 32) => Numbers::Integers(blocks.read(no_data, |word| word as i32)?),
        (SIGNED, 8) => Numbers::Integers(blocks.read(no_data, |word| (word as i8).into())?),
        (SIGNED, 16) => Numbers::Integers(blocks.read(no_data, |word| (word as i16).into())?),
        (UNSIGNED, 32) | (SIGNED, 64) => Numbers::Longs(blocks.read(no_data, |word| word as i64)?),
        (UNSIGNED, 64) => Numbers::Unsigned(blocks.read(no_data, |word| word)?),
        (FLOAT, 16) => Numbers::Singles(blocks.read(no_data, |word| f16::from_bits(word as u16).into())?),
        (FLOAT, 32) => Numbers::Singles(blocks.read(no_data, |word| f32::from_bits(word as u32))?),
        (FLOAT, 64) => Numbers::Doubles(blocks.read(no_data, f64::from_bits)?),
        (COMPLEX_INTEGER | COMPLEX_FLOAT, _) => fail!("complex samples are not supported"),
        _ => {
            fail!("samples of {bits} bits in format {kind} are not supported; convert them, as with gdal_translate -ot")
        }
    };
    // The extreme single is often declared with too few digits to be itself.
    if let (Numbers::Singles(values), Some(declared)) = (&mut numbers, no_data.filter(|value| value.abs() > 3.4028e38))
    {
        values
            .iter_mut()
            .filter(|value| **value == f32::MAX.copysign(declared as f32))
            .for_each(|value| *value = f32::NAN);
    }
    let mut raster = Raster::new(Format::GeoTiff, shape, Values::Numbers(numbers));
    raster.info.no_data = no_data;
    raster.info.georeference = keys::georeference(&mut tiff, shape)?;
    raster.info.warnings = unused_features(&mut tiff, raster.info.georeference.is_some());
    Ok(raster)
}

fn unused_features(tiff: &mut Tiff, is_placed: bool) -> Vec<Message> {
    let mut warnings = Vec::new();
    if tiff.get_tag_ascii_string(GDAL_METADATA).is_ok_and(|metadata| metadata.contains("role=\"scale\"")) {
        warnings.push("its scale and offset were not applied; gdal_translate -unscale does that");
    }
    if !is_placed && tiff.get_tag(Tag::ModelTiepointTag).is_ok() {
        warnings.push("its ground control points were not used, so cells have size 1; gdalwarp applies them");
    }
    if tiff.more_images() && tiff.next_image().is_ok() {
        match number(tiff, Tag::NewSubfileType, 0).unwrap_or(0) {
            MASK.. => warnings.push("its mask was not applied; only NoData makes walls"),
            FULL_IMAGE | PAGE => warnings.push("only its first image was read"),
            _ => {}
        }
    }
    warnings.into_iter().map(Message::new).collect()
}
