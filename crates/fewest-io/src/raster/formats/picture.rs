//! PNG, BMP and Netpbm pictures. Dark is a wall, and the legend gives colours other meanings.

use std::io::Cursor;
use std::ops::RangeInclusive;

use fewest::Shape;
use fewest::internal::memory;
use image::codecs::pnm::PnmDecoder;
use image::{ColorType, DynamicImage, GenericImageView, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Pixel};

use super::Format;
use crate::error::message::{Message, quoted};
use crate::error::{Error, Result, fail, refuse};
use crate::raster::legend::lookup::integer_span;
use crate::raster::legend::{Classes, Meaning, WALL};
use crate::raster::{Role, Values};
use crate::text::numbers::{Numbers, size};
use crate::{Raster, ReadOptions, Wall};

/// Deflate packs at most about 1,032 bytes into one, and a byte holds at most 8 pixels.
const MOST_PIXELS_A_BYTE: usize = 1100 * 8;
const MOST_BYTES: u64 = 4 << 30;

const COLOURS: [(&str, u32); 10] = [
    ("black", 0x000000),
    ("white", 0xFFFFFF),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("red", 0xFF0000),
    ("green", 0x00FF00),
    ("blue", 0x0000FF),
    ("yellow", 0xFFFF00),
    ("cyan", 0x00FFFF),
    ("magenta", 0xFF00FF),
];

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [b'P', b'1'..=b'6', b'\t'..=b'\r' | b' ', ..] => Some(ImageFormat::Pnm),
        // The zeros of its header's length tell it from a text that begins so.
        [b'B', b'M', ..] if bytes.get(15..18) == Some(&[0; 3]) => Some(ImageFormat::Bmp),
        _ => None,
    }
}

pub(super) fn recognises(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Shape, DynamicImage)> {
    let Some(format) = format_of(bytes) else { fail!("only PNG, BMP, PGM, PBM and PPM pictures are supported") };
    let mut reader = ImageReader::new(Cursor::new(bytes));
    reader.set_format(format);
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    let shape = Shape::from((height as usize, width as usize)).check()?;
    if shape.cells() / MOST_PIXELS_A_BYTE > bytes.len() {
        fail!("the header promises {shape} pixels, but the file is too short for them");
    } else if decoder.total_bytes() > MOST_BYTES {
        return Err(Error::too_large(format_args!(
            "the picture is past the limit of {} GiB unpacked",
            MOST_BYTES >> 30
        )));
    }
    Ok((shape, pixels(decoder)?))
}

fn unreadable(error: image::ImageError) -> Error {
    Error::new(format_args!("the picture is damaged or cut off: {error}"))
}

/// Decodes into our own memory, since the library would abort if it could not have its own.
fn pixels(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    fn read<P: Pixel<Subpixel: bytemuck::Pod>>(decoder: impl ImageDecoder) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let (width, height) = decoder.dimensions();
        let mut samples = memory::zeros(size(decoder.total_bytes()) / size_of::<P::Subpixel>())?;
        decoder.read_image(bytemuck::cast_slice_mut(&mut samples)).map_err(unreadable)?;
        Ok(ImageBuffer::from_raw(width, height, samples).expect("it has a sample for each channel of each pixel"))
    }
    Ok(match decoder.color_type() {
        ColorType::L8 => DynamicImage::ImageLuma8(read(decoder)?),
        ColorType::La8 => DynamicImage::ImageLumaA8(read(decoder)?),
        ColorType::Rgb8 => DynamicImage::ImageRgb8(read(decoder)?),
        ColorType::Rgba8 => DynamicImage::ImageRgba8(read(decoder)?),
        ColorType::L16 => DynamicImage::ImageLuma16(read(decoder)?),
        ColorType::La16 => DynamicImage::ImageLumaA16(read(decoder)?),
        ColorType::Rgb16 => DynamicImage::ImageRgb16(read(decoder)?),
        ColorType::Rgba16 => DynamicImage::ImageRgba16(read(decoder)?),
        other => fail!("pictures of {other:?} samples are not supported"),
    })
}

/// Gives each pixel the meaning of its red, green, blue and opacity, which are 8 bits each.
pub(super) fn classify(picture: &DynamicImage, mut meaning: impl FnMut([u8; 4]) -> Meaning) -> Result<Values> {
    let mut classes = Classes::default();
    let mut codes = memory::with_capacity(picture.width() as usize * picture.height() as usize)?;
    let mut last = None;
    for (_, _, image::Rgba(pixel)) in picture.pixels() {
        let code = match last {
            Some((known, code)) if known == pixel => code,
            _ => classes.code(meaning(pixel))?,
        };
        last = Some((pixel, code));
        codes.push(code);
    }
    Ok(Values::Classes { codes, meanings: classes.meanings })
}

pub(super) fn has_grey(picture: &DynamicImage, grey: u8) -> bool {
    picture.pixels().any(|(_, _, image::Rgba(pixel))| pixel[..3] == [grey; 3])
}

/// The grey of a colour, by the weights of ITU-R BT.601.
pub(super) fn luma([red, green, blue]: [f64; 3]) -> f64 {
    (0.299 * red + 0.587 * green + 0.114 * blue).round()
}

enum Key {
    Colour([u8; 3]),
    Greys(RangeInclusive<u32>),
}

impl Key {
    fn parse(name: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        let hex = name.trim_start_matches('#');
        let named = COLOURS.iter().find(|(known, _)| *known == lower).map(|&(_, value)| value);
        let written = || u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6);
        match (named.or_else(written), integer_span(name)) {
            (Some(value), _) => Ok(Self::Colour([16, 8, 0].map(|shift| (value >> shift) as u8))),
            (None, Some(greys)) if *greys.end() <= u8::MAX.into() => Ok(Self::Greys(greys)),
            _ => {
                refuse!("the legend of a picture names colours like #ff8000, red or the grey 128, not {}", quoted(name))
            }
        }
    }

    fn matches(&self, pixel @ [red, ..]: [u8; 3]) -> bool {
        match self {
            Self::Colour(colour) => *colour == pixel,
            Self::Greys(greys) => pixel == [red; 3] && greys.contains(&red.into()),
        }
    }
}

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    if matches!(options.role, Role::Heights | Role::OwnHeights | Role::Counts) {
        return read_greys(bytes);
    }
    let mut legend = options.legend.lookup(Key::parse)?;
    let wall = match options.wall {
        Some(Wall::Value(grey)) if f64::from(grey as u8) == grey => Some([grey as u8; 3]),
        Some(Wall::Value(_)) => {
            return Err(Message::option("wall").then(" on a picture is a grey from 0 to 255").refusal());
        }
        _ => None,
    };
    let (shape, picture) = decode(bytes)?;
    let values = classify(&picture, |[red, green, blue, opacity]| {
        if opacity < 128 {
            return Meaning::Cost(1.0);
        }
        // By the brightest channel, so that a line drawn in pure red or blue is no wall.
        let usual =
            if red.max(green).max(blue) < 128 || wall == Some([red, green, blue]) { WALL } else { Meaning::Cost(1.0) };
        legend.find(|key| key.matches([red, green, blue])).unwrap_or(usual)
    })?;
    let mut raster = Raster::new(Format::Picture, shape, values);
    raster.info.warnings.extend(legend.unmatched_warning());
    Ok(raster)
}

/// Reads a picture's greys as the file has them, in all their bits. Transparent pixels have none.
fn read_greys(bytes: &[u8]) -> Result<Raster> {
    let (shape, picture) = decode(bytes)?;
    let channels = usize::from(picture.color().channel_count());
    let has_colour = picture.color().has_color();
    let has_alpha = picture.color().has_alpha();
    let deep = picture.as_flat_samples_u16();
    let sample = |index: usize| {
        deep.as_ref().map_or_else(|| picture.as_bytes()[index].into(), |deep| f64::from(deep.samples[index]))
    };
    // The decoder stretches a Netpbm picture to the full range.
    let full = f64::from(if deep.is_some() { u16::MAX } else { u8::MAX.into() });
    let greatest = PnmDecoder::new(bytes).map_or(full, |decoder| decoder.header().maximal_sample().into());

    let mut is_coloured = false;
    let greys = memory::collect((0..shape.cells()).map(|pixel| {
        let colour = [0, 1, 2].map(|channel| sample(pixel * channels + if has_colour { channel } else { 0 }));
        is_coloured |= colour != [colour[0]; 3];
        let is_transparent = has_alpha && sample((pixel + 1) * channels - 1) == 0.0;
        if is_transparent { f32::NAN } else { (colour[0] * greatest / full).round() as f32 }
    }))?;
    if is_coloured {
        refuse!("it has colours, and their brightness is no height; decode it to greys or a GeoTIFF first");
    }
    Ok(Raster::new(Format::Picture, shape, Values::Numbers(Numbers::Singles(greys))))
}
