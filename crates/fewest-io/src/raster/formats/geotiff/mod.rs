//! GeoTIFF: one band of the first image, block by block.

mod blocks;
mod codecs;
mod input;
mod lerc;
mod masks;
mod tags;

use std::io::BufReader;

use fewest::Shape;
use npyz::half::f16;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::Format;
use crate::error::message::{Message, Setting};
use crate::error::{Error, Result, fail};
use crate::geo::warp::Part;
use crate::raster::Values;
use crate::raster::metadata::Metadata;
use crate::text::numbers::{Numbers, Stored, size};
use crate::{Raster, ReadOptions};
use blocks::{Blocks, Samples};
use input::Cursor;
pub(super) use input::Input;
pub(super) use masks::read_mask;

type Tiff<'a> = Decoder<BufReader<Cursor<'a>>>;

/// The formats of samples.
const UNSIGNED: usize = 1;
const SIGNED: usize = 2;
const FLOAT: usize = 3;
const COMPLEX_INTEGER: usize = 5;
const COMPLEX_FLOAT: usize = 6;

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

/// A file, at one of its images.
struct Image<'a> {
    tiff: Tiff<'a>,
    file: Input<'a>,
    /// The cells that are read; all, until a part is chosen.
    part: Option<Part>,
    threads: Option<usize>,
}

impl<'a> Image<'a> {
    fn first_of(file: Input<'a>, options: &ReadOptions) -> Result<Self> {
        Ok(Self {
            tiff: Decoder::new(BufReader::new(file.cursor())).map_err(damaged)?,
            file,
            part: None,
            threads: options.threads,
        })
    }

    fn shape(&mut self) -> Result<Shape> {
        let (width, height) = self.tiff.dimensions().map_err(damaged)?;
        Ok((height as usize, width as usize).into())
    }

    /// The part of the raster to read. Only the cells that are read must be within the limits of a map.
    fn part(&mut self) -> Result<Part> {
        let shape = self.shape()?;
        match self.part.clone() {
            Some(part) if part.rows.is_empty() && shape.cells() > 0 => Ok(part),
            Some(part) => Ok(part.shape().check().map(|_| part)?),
            None => Ok(Part::whole(shape.check()?)),
        }
    }

    fn bands(&mut self) -> Result<usize> {
        number(&mut self.tiff, Tag::SamplesPerPixel, 1)
    }

    /// `band` counts from 0. Blocks that are not stored hold `no_data`, or else 0.
    fn numbers(&mut self, band: usize, no_data: Option<Stored>) -> Result<Numbers> {
        let (shape, part) = (self.shape()?, self.part()?);
        let kind = number(&mut self.tiff, Tag::SampleFormat, UNSIGNED)?;
        let bits = number(&mut self.tiff, Tag::BitsPerSample, 1)?;
        let samples = Samples { chosen: band, count: self.bands()?, bits };
        let blocks = Blocks::new(&mut self.tiff, shape, part, samples, self.file, self.threads)?;
        Ok(match (kind, bits) {
            (UNSIGNED, 1..=8) => Numbers::Bytes(blocks.read(no_data, |word| word as u8)?),
            (UNSIGNED, 9..32) | (SIGNED, 32) => Numbers::Integers(blocks.read(no_data, |word| word as i32)?),
            (SIGNED, 8) => Numbers::Integers(blocks.read(no_data, |word| (word as i8).into())?),
            (SIGNED, 16) => Numbers::Integers(blocks.read(no_data, |word| (word as i16).into())?),
            (UNSIGNED, 32) | (SIGNED, 64) => Numbers::Longs(blocks.read(no_data, |word| word as i64)?),
            (UNSIGNED, 64) => Numbers::Unsigned(blocks.read(no_data, |word| word)?),
            (FLOAT, 16) => Numbers::Singles(blocks.read(no_data, |word| f16::from_bits(word as u16).into())?),
            (FLOAT, 32) => Numbers::Singles(blocks.read(no_data, |word| f32::from_bits(word as u32))?),
            (FLOAT, 64) => Numbers::Doubles(blocks.read(no_data, f64::from_bits)?),
            (COMPLEX_INTEGER | COMPLEX_FLOAT, _) => fail!("complex samples are not supported"),
            _ => fail!(
                "samples of {bits} bits in format {kind} are not supported; convert them, as with gdal_translate -ot"
            ),
        })
    }
}

/// Chooses the part to read, from the size of the whole and what its tags say.
pub(super) type Choose<'a> = &'a mut dyn FnMut(Shape, &Metadata) -> Result<Option<Part>>;

/// The metadata is that of the whole raster, though the cells are a part of it.
pub(super) fn read(file: Input, options: &ReadOptions, choose: Choose) -> Result<(Raster, Metadata)> {
    let mut image = Image::first_of(file, options)?;
    let shape = image.shape()?;
    let alpha = image.alpha_band()?;
    let band = chosen_band(options, image.bands()?, alpha)?;
    if number(&mut image.tiff, Tag::Orientation, 1)? != 1 {
        fail!("only TIFFs whose first row is at the top are supported");
    }
    let mut warnings = Vec::new();
    let metadata = tags::stated(&mut image.tiff, band, &mut warnings)?;
    image.part = choose(shape, &metadata)?;
    let numbers = image.numbers(band, metadata.no_data.first().copied())?;
    let mut raster = Raster::new(Format::GeoTiff, image.part()?.shape(), Values::Numbers(numbers));
    raster.info.warnings = warnings;
    if let Some(alpha) = alpha.filter(|&alpha| alpha != band) {
        raster.hide(image.gaps(alpha)?);
    }
    image.apply_later_images(shape, &mut raster)?;
    Ok((raster, metadata))
}

/// The index of the band to read, from 0.
fn chosen_band(options: &ReadOptions, bands: usize, alpha: Option<usize>) -> Result<usize> {
    let option = options.role.band_option();
    match options.band {
        None if bands > 1 + usize::from(alpha.is_some()) => {
            let cause = Message::new(format_args!("the raster has {bands} bands; choose one with "));
            Err(cause.hint(option, Setting::Any).into())
        }
        Some(band) if !(1..=bands).contains(&band) => {
            Err(Error::invalid(format_args!("there is no band {band}; the raster has {bands}, counted from 1")))
        }
        band => Ok(band.unwrap_or(1) - 1),
    }
}
