//! The strips or tiles of one band (TIFF 6.0, and Technical Note 3 for the predictor of floats).
//!
//! The `tiff` crate reads the tags alone. Its own decoding refuses palettes and sparse blocks, inverts
//! "white is zero", and fails on some LZW tiles at the edge that GDAL writes.

use fewest::Shape;
use fewest::internal::{memory, threads};
use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::codecs::{Codec, MOST_RATIO};
use super::{Tiff, damaged, number};
use crate::error::{Result, fail};
use crate::numbers::{Number, size};

const YCBCR: usize = 6;
const SEPARATE_PLANES: usize = 2;

/// The samples of a pixel.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    /// The one that is read, from 0.
    pub chosen: usize,
    pub count: usize,
    pub bits: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Each sample is the difference from the one before.
    Samples,
    /// Each byte is, and a row holds all the highest bytes first.
    Bytes,
}

pub(super) struct Blocks<'a> {
    shape: Shape,
    /// The rows and columns of a whole block.
    tall: usize,
    wide: usize,
    /// Each block as it is stored; empty if it is sparse.
    stored: Vec<&'a [u8]>,
    /// Those that a block holds.
    samples: Samples,
    codec: Codec,
    predictor: Predictor,
    is_little_endian: bool,
    threads: Option<usize>,
}

impl<'a> Blocks<'a> {
    pub fn new(
        tiff: &mut Tiff,
        shape: Shape,
        samples: Samples,
        file: &'a [u8],
        threads: Option<usize>,
    ) -> Result<Self> {
        let codec = Codec::numbered(number(tiff, Tag::Compression, 1)?)?;
        let predictor = number(tiff, Tag::Predictor, 1)?;
        let has_reversed_bits = number(tiff, Tag::FillOrder, 1)? != 1;
        if number(tiff, Tag::PhotometricInterpretation, 1)? == YCBCR
            || has_reversed_bits
            || (predictor > 1 && samples.bits < 8)
        {
            fail!("YCbCr, reversed bits and predicted samples of under 8 bits are not supported");
        }
        let predictor = match predictor {
            2 if codec.takes_predictor() => Predictor::Samples,
            3 if codec.takes_predictor() => Predictor::Bytes,
            _ => Predictor::None,
        };
        let (width, height) = tiff.chunk_dimensions();
        let tall = size(height).clamp(1, shape.rows());
        let wide = size(width).max(1);
        let count = shape.rows().div_ceil(tall) * shape.cols().div_ceil(wide);
        let (first, samples) = match number(tiff, Tag::PlanarConfiguration, 1)? {
            SEPARATE_PLANES => (samples.chosen.saturating_mul(count), Samples { chosen: 0, count: 1, ..samples }),
            _ => (0, samples),
        };
        let stored = stored_blocks(tiff, file, first, count)?;
        let this =
            Self { shape, tall, wide, stored, samples, codec, predictor, is_little_endian: file[0] == b'I', threads };
        let is_short =
            |(index, block): (usize, &&[u8])| !block.is_empty() && this.unpacked_len(index) / MOST_RATIO > block.len();
        if this.stored.iter().enumerate().any(is_short) {
            fail!("the header promises {shape} cells, but the file is too short for them");
        }
        Ok(this)
    }

    /// The row and the column of a block's first cell.
    fn corner(&self, index: usize) -> (usize, usize) {
        let across = self.shape.cols().div_ceil(self.wide);
        (index / across * self.tall, index % across * self.wide)
    }

    fn row_len(&self) -> usize {
        self.wide.saturating_mul(self.samples.count).saturating_mul(self.samples.bits).div_ceil(8)
    }

    /// Without the rows below the map.
    fn unpacked_len(&self, index: usize) -> usize {
        let (top, _) = self.corner(index);
        self.row_len().saturating_mul(self.tall.min(self.shape.rows() - top))
    }

    /// `value` makes a number of a sample's bits.
    pub fn read<T: Number>(&self, no_data: Option<f64>, value: impl Fn(u64) -> T + Sync) -> Result<Vec<T>> {
        let mut values = memory::zeros(self.shape.cells())?;
        let missing = no_data.and_then(T::from_f64).unwrap_or(T::zeroed());
        let across = self.shape.cols().div_ceil(self.wide);
        let bands = values.chunks_mut(self.tall * self.shape.cols()).enumerate();
        let threads = threads::worth_starting(self.threads, self.shape.cells());
        threads::try_each(
            threads,
            bands,
            || Ok(()),
            |(), (band, rows)| {
                (band * across..(band + 1) * across).try_for_each(|index| self.read_block(index, rows, missing, &value))
            },
        )?;
        Ok(values)
    }

    /// `rows` are the map's from the block's top on.
    fn read_block<T: Copy>(&self, index: usize, rows: &mut [T], missing: T, value: impl Fn(u64) -> T) -> Result<()> {
        let cols = self.shape.cols();
        let (top, left) = self.corner(index);
        let right = left.saturating_add(self.wide).min(cols);
        let lines = rows.chunks_mut(cols).map(|row| &mut row[left..right]);
        if self.stored[index].is_empty() {
            lines.for_each(|line| line.fill(missing));
            return Ok(());
        }
        let Some(bytes) = self.codec.unpack(self.stored[index], self.unpacked_len(index))? else {
            fail!("the TIFF is damaged: the block at cell {top},{left} cannot be unpacked")
        };
        for (line, row) in lines.zip(bytes.chunks(self.row_len())) {
            match self.samples.bits {
                8 => self.read_row::<1, T>(row, line, &value),
                16 => self.read_row::<2, T>(row, line, &value),
                32 => self.read_row::<4, T>(row, line, &value),
                64 => self.read_row::<8, T>(row, line, &value),
                bits => read_packed_row(row, bits, line, &value),
            }
        }
        Ok(())
    }

    fn read_row<const BYTES: usize, T>(&self, row: &[u8], line: &mut [T], value: impl Fn(u64) -> T) {
        let Samples { chosen, count, .. } = self.samples;
        let append = |word: u64, byte: u8| word << 8 | u64::from(byte);
        if self.predictor == Predictor::Bytes {
            let mut row = row.to_vec();
            (count..row.len()).for_each(|index| row[index] = row[index].wrapping_add(row[index - count]));
            let plane = row.len() / BYTES;
            for (col, cell) in line.iter_mut().enumerate() {
                *cell = value((0..BYTES).map(|byte| row[byte * plane + col * count + chosen]).fold(0, append));
            }
            return;
        }
        if self.predictor == Predictor::None && count == 1 && self.is_little_endian {
            // The usual row, in a loop that becomes a copy.
            for (cell, bytes) in line.iter_mut().zip(row.as_chunks::<BYTES>().0) {
                let mut word = [0; 8];
                word[..BYTES].copy_from_slice(bytes);
                *cell = value(u64::from_le_bytes(word));
            }
            return;
        }
        // A mask, so that the loop has no branch.
        let carried = if self.predictor == Predictor::Samples { u64::MAX } else { 0 };
        let sample_bits = u64::MAX >> (64 - 8 * BYTES);
        let mut before = 0u64;
        for (cell, bytes) in line.iter_mut().zip(row.as_chunks::<BYTES>().0[chosen..].iter().step_by(count)) {
            let bytes = bytes.iter().copied();
            let word = if self.is_little_endian { bytes.rev().fold(0, append) } else { bytes.fold(0, append) };
            before = (before & carried).wrapping_add(word) & sample_bits;
            *cell = value(before);
        }
    }
}

fn stored_blocks<'a>(tiff: &mut Tiff, file: &'a [u8], first: usize, count: usize) -> Result<Vec<&'a [u8]>> {
    let (offsets, lengths) = match tiff.get_chunk_type() {
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
    };
    let offsets = tiff.get_tag_u64_vec(offsets).map_err(damaged)?;
    let lengths = tiff.get_tag_u64_vec(lengths).map_err(damaged)?;
    let wanted = offsets.into_iter().zip(lengths).skip(first).take(count);
    let blocks = memory::collect(wanted.map_while(|(offset, len)| file.get(size(offset)..)?.get(..size(len))))?;
    if blocks.len() < count {
        fail!("the TIFF is damaged or cut off: some of its blocks are missing");
    }
    Ok(blocks)
}

/// Samples of less than a byte, with the highest bit first.
fn read_packed_row<T>(row: &[u8], bits: usize, line: &mut [T], value: impl Fn(u64) -> T) {
    let bit = |place: usize| u64::from(row[place / 8] >> (7 - place % 8) & 1);
    for (col, cell) in line.iter_mut().enumerate() {
        *cell = value((col * bits..(col + 1) * bits).fold(0, |word, place| 2 * word + bit(place)));
    }
}
