//! Blocks packed with LERC, as libtiff writes them: perhaps packed once more, and with a mask for NaN or for alpha.

use std::borrow::Cow;
use std::io::Read;

use fewest::internal::memory::{self, Allocated};
use lerc::{Image, SampleData};

use super::codecs::BlockSize;

/// What a blob is packed with in its turn.
const DEFLATE: usize = 1;
const ZSTD: usize = 2;
/// A blob is never much longer than its samples.
const HEADROOM: usize = 1 << 16;

/// `None` if it is damaged.
pub(super) fn unpack(stored: &[u8], outer: usize, size: BlockSize) -> Allocated<Option<Vec<u8>>> {
    let whole_len = size.row_len().saturating_mul(size.stored_rows);
    let most = whole_len.saturating_mul(2).saturating_add(HEADROOM);
    // The decoder would abort if it could not have its memory.
    drop(memory::with_capacity::<u8>(most.saturating_mul(2))?);
    let Some(image) = blob(stored, outer, most).and_then(|blob| decode(&blob, size)) else { return Ok(None) };
    let mut bytes = memory::with_capacity(size.len())?;
    macro_rules! interleave {
        ($values:expr, $nothing:expr, $opaque:expr) => {
            for (pixel, band) in
                (0..size.rows * size.cols).flat_map(|pixel| (0..size.count).map(move |band| (pixel, band)))
            {
                let sample = match index_of(&image, pixel, band) {
                    _ if !is_valid(&image, pixel, band) => $nothing,
                    Some(index) => $values.get(index).copied().unwrap_or($nothing),
                    None => $opaque,
                };
                bytes.extend(sample.to_le_bytes());
            }
        };
    }
    match &image.data {
        SampleData::U8(values) => interleave!(values, 0, u8::MAX),
        SampleData::I8(values) => interleave!(values, 0, i8::MAX),
        SampleData::U16(values) => interleave!(values, 0, u16::MAX),
        SampleData::I16(values) => interleave!(values, 0, i16::MAX),
        SampleData::U32(values) => interleave!(values, 0, u32::MAX),
        SampleData::I32(values) => interleave!(values, 0, i32::MAX),
        SampleData::F32(values) => interleave!(values, f32::NAN, f32::MAX),
        SampleData::F64(values) => interleave!(values, f64::NAN, f64::MAX),
    }
    Ok((bytes.len() == size.len()).then_some(bytes))
}

fn blob(stored: &[u8], outer: usize, most: usize) -> Option<Cow<'_, [u8]>> {
    let reader: Box<dyn Read> = match outer {
        DEFLATE => Box::new(flate2::read::ZlibDecoder::new(stored)),
        ZSTD => Box::new(ruzstd::decoding::StreamingDecoder::new(stored).ok()?),
        _ => return Some(stored.into()),
    };
    let mut blob = Vec::new();
    reader.take(most as u64).read_to_end(&mut blob).ok()?;
    Some(blob.into())
}

/// Decodes a block, only once its header agrees with the TIFF's.
fn decode(blob: &[u8], size: BlockSize) -> Option<Image> {
    let info = lerc::decode_info(blob).ok()?;
    let samples = (info.depth as usize).checked_mul(info.bands as usize)?;
    let fits = info.width as usize == size.cols
        && (size.rows..=size.stored_rows).contains(&(info.height as usize))
        && (size.count.max(2) - 1..=size.count).contains(&samples);
    fits.then(|| lerc::decode(blob).ok())?
}

/// `None` for an alpha band, which is held as the mask.
fn index_of(image: &Image, pixel: usize, band: usize) -> Option<usize> {
    let depth = image.depth as usize;
    (band < depth * image.bands as usize).then(|| (band / depth * image.num_pixels() + pixel) * depth + band % depth)
}

fn is_valid(image: &Image, pixel: usize, band: usize) -> bool {
    let mask = image.valid_masks.get(band / image.depth as usize).or(image.valid_masks.first());
    mask.is_none_or(|mask| mask.is_valid(pixel))
}
