//! PNG and Netpbm pictures. Dark is a wall, and the legend gives colours other meanings.

use std::collections::HashMap;
use std::io::Cursor;

use fewest::Shape;
use fewest::internal::memory;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader};

use super::Format;
use crate::error::{Error, Result, fail, refuse};
use crate::legend::{Classes, Meaning, WALL};
use crate::message::quoted;
use crate::numbers::size;
use crate::raster::Values;
use crate::{Raster, ReadOptions};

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

pub(super) fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [0x89, b'P', b'N', b'G', ..] | [b'P', b'1'..=b'6', b'\t'..=b'\r' | b' ', ..])
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Shape, DynamicImage)> {
    if !recognises(bytes) {
        fail!("only PNG, PGM, PBM and PPM pictures are supported");
    }
    let unreadable = |error: image::ImageError| Error::new(format_args!("the picture is damaged or cut off: {error}"));
    let mut reader = ImageReader::new(Cursor::new(bytes));
    reader.set_format(if bytes[0] == b'P' { image::ImageFormat::Pnm } else { image::ImageFormat::Png });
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
    // The decoder would abort if it could not have its memory.
    drop(memory::with_capacity::<u8>(size(decoder.total_bytes()))?);
    Ok((shape, DynamicImage::from_decoder(decoder).map_err(unreadable)?))
}

/// Gives each pixel the meaning of its red, green, blue and opacity, which are 8 bits each.
pub(super) fn classify(picture: &DynamicImage, meaning: impl Fn([u8; 4]) -> Meaning) -> Result<Values> {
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

fn colour(name: &str) -> Result<[u8; 3]> {
    let lower = name.to_lowercase();
    let hex = name.trim_start_matches('#');
    let named = COLOURS.iter().find(|(known, _)| *known == lower).map(|&(_, value)| value);
    let written = || u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6);
    let Some(value) = named.or_else(written).or_else(|| name.parse::<u8>().ok().map(|grey| u32::from(grey) * 0x010101))
    else {
        refuse!("the legend of a picture names colours like #ff8000, red or the grey 128, not {}", quoted(name))
    };
    Ok([16, 8, 0].map(|shift| (value >> shift) as u8))
}

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let entries = options.legend.entries.iter().map(|(name, meaning)| Ok((colour(name)?, *meaning)));
    let legend = entries.collect::<Result<HashMap<_, _>>>()?;
    let (shape, picture) = decode(bytes)?;
    let values = classify(&picture, |[red, green, blue, opacity]| match legend.get(&[red, green, blue]) {
        _ if opacity < 128 => Meaning::Cost(1.0),
        Some(&meaning) => meaning,
        // By the brightest channel, so that a line drawn in pure red or blue is no wall.
        None if red.max(green).max(blue) < 128 => WALL,
        None => Meaning::Cost(1.0),
    })?;
    Ok(Raster::new(Format::Picture, shape, values))
}
