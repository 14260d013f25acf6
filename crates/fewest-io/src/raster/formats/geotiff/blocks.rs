//! The strips or tiles of one band (TIFF 6.0, and Technical Note 3 for the predictor of floats).
//!
//! The `tiff` crate reads the tags alone. Its own decoding refuses palettes and sparse blocks, inverts
//! "white is zero", and fails on some LZW tiles at the edge that GDAL writes.

use std::ops::Range;

use fewest::Shape;
use fewest::internal::{memory, threads};
use tiff::decoder::ChunkType;
use tiff::tags::Tag;

use super::codecs::{BlockSize, Codec};
use super::{Input, Tiff, damaged, number};
use crate::error::{Error, Result, fail};
use crate::geo::warp::Part;
use crate::text::numbers::{Number, Stored, size};

const YCBCR: usize = 6;
const SEPARATE_PLANES: usize = 2;
/// A block may unpack to this, or to what a map's own cells could need, but never to more than the last.
const BYTES_OF_ANY_BLOCK: usize = 256 << 20;
const MOST_BYTES_A_CELL: usize = 64;
const MOST_BYTES_OF_A_BLOCK: u64 = 8 << 30;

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
    /// The cells that are read.
    part: Part,
    file: Input<'a>,
    /// The rows and columns of a whole block.
    tall: usize,
    wide: usize,
    /// A tile's rows, with those below a low map.
    stored_rows: usize,
    /// Where each block lies in the file; empty if it is sparse.
    stored: Vec<Range<u64>>,
    /// The samples that a block holds.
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
        part: Part,
        samples: Samples,
        file: Input<'a>,
        threads: Option<usize>,
    ) -> Result<Self> {
        let codec = Codec::of(tiff)?;
        let predictor = number(tiff, Tag::Predictor, 1)?;
        let has_reversed_bits = number(tiff, Tag::FillOrder, 1)? != 1;
        if number(tiff, Tag::PhotometricInterpretation, 1)? == YCBCR
            || has_reversed_bits
            || (predictor > 1 && ![8, 16, 32, 64].contains(&samples.bits))
        {
            fail!("YCbCr, reversed bits and predicted samples of odd sizes are not supported");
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
        let stored = stored_blocks(tiff, file.len(), first, count)?;
        let stored_rows = if tiff.get_chunk_type() == ChunkType::Tile { size(height).max(tall) } else { tall };
        let is_little_endian = file.bytes(0..1)?[0] == b'I';
        let this = Self {
            shape,
            part,
            file,
            tall,
            wide,
            stored_rows,
            stored,
            samples,
            codec,
            predictor,
            is_little_endian,
            threads,
        };
        this.check_sizes().map(|()| this)
    }

    fn check_sizes(&self) -> Result<()> {
        let is_short = |(index, block): (usize, &Range<u64>)| {
            !block.is_empty() && self.size_of(index).len() / self.codec.most_ratio() > size(block.end - block.start)
        };
        if self.stored.iter().enumerate().any(is_short) {
            fail!("the header promises {} cells, but the file is too short for them", self.shape);
        }
        let len = self.size_of(0).row_len().saturating_mul(self.stored_rows);
        let most = self
            .part
            .shape()
            .cells()
            .saturating_mul(MOST_BYTES_A_CELL)
            .clamp(BYTES_OF_ANY_BLOCK, size(MOST_BYTES_OF_A_BLOCK));
        if len > most {
            return Err(Error::too_large(format_args!(
                "a block of {len} bytes is past the limit of {most} for this map"
            )));
        }
        Ok(())
    }

    /// The row and the column of a block's first cell.
    fn corner(&self, index: usize) -> (usize, usize) {
        let across = self.shape.cols().div_ceil(self.wide);
        (index / across * self.tall, index % across * self.wide)
    }

    fn size_of(&self, index: usize) -> BlockSize {
        let (top, _) = self.corner(index);
        let Samples { count, bits, .. } = self.samples;
        let rows = self.tall.min(self.shape.rows() - top);
        BlockSize { rows, stored_rows: self.stored_rows, cols: self.wide, count, bits }
    }

    /// `value` makes a number of a sample's bits.
    pub fn read<T: Number>(&self, no_data: Option<Stored>, value: impl Fn(u64) -> T + Sync) -> Result<Vec<T>> {
        let Part { rows, cols } = &self.part;
        let mut values = memory::zeros(self.part.shape().cells())?;
        let missing = no_data.and_then(T::from_stored).unwrap_or(T::zeroed());
        let across = self.shape.cols().div_ceil(self.wide);
        let mut rest = &mut values[..];
        let bands = (rows.start / self.tall..rows.end.div_ceil(self.tall)).map_while(|band| {
            let tall = rows.end.min((band + 1) * self.tall) - rows.start.max(band * self.tall);
            Some((band, rest.split_off_mut(..tall * cols.len())?))
        });
        let threads = threads::worth_starting(self.threads, self.part.shape().cells());
        threads::try_each(
            threads,
            bands,
            || Ok(()),
            |(), (band, rows)| {
                let mut blocks = cols.start / self.wide..cols.end.div_ceil(self.wide);
                blocks.try_for_each(|block| self.read_block(band * across + block, rows, missing, &value))
            },
        )?;
        Ok(values)
    }

    /// `rows` are those of the part that the block has cells in.
    fn read_block<T: Copy>(&self, index: usize, rows: &mut [T], missing: T, value: impl Fn(u64) -> T) -> Result<()> {
        let cols = &self.part.cols;
        let (top, left) = self.corner(index);
        let right = left.saturating_add(self.wide).min(cols.end);
        let lines =
            rows.chunks_mut(cols.len()).map(|row| &mut row[left.saturating_sub(cols.start)..right - cols.start]);
        if self.stored[index].is_empty() {
            lines.for_each(|line| line.fill(missing));
            return Ok(());
        }
        let (size, stored) = (self.size_of(index), self.file.bytes(self.stored[index].clone())?);
        let Some(bytes) = self.codec.unpack(&stored, size)? else {
            fail!("the TIFF is damaged: the block at cell {top},{left} cannot be unpacked")
        };
        // A row is decoded from its start, even if the part begins later.
        let mut from_start = memory::filled(if left < cols.start { right - left } else { 0 }, missing)?;
        for (line, row) in lines.zip(bytes.chunks(size.row_len()).skip(self.part.rows.start.saturating_sub(top))) {
            if from_start.is_empty() {
                self.read_any_row(row, line, &value);
            } else {
                self.read_any_row(row, &mut from_start, &value);
                line.copy_from_slice(&from_start[cols.start - left..]);
            }
        }
        Ok(())
    }

    fn read_any_row<T>(&self, row: &[u8], line: &mut [T], value: &impl Fn(u64) -> T) {
        match self.samples.bits {
            8 => self.read_row::<1, T>(row, line, value),
            16 => self.read_row::<2, T>(row, line, value),
            32 => self.read_row::<4, T>(row, line, value),
            64 => self.read_row::<8, T>(row, line, value),
            // GDAL packs these highest bit first, and libtiff then turns them round for a big-endian file.
            24 if !self.is_little_endian => {
                read_packed_row(row, self.samples, line, |word| value(word.swap_bytes() >> 40))
            }
            _ => read_packed_row(row, self.samples, line, value),
        }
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
        let projected = if self.predictor == Predictor::Samples { u64::MAX } else { 0 };
        let sample_bits = u64::MAX >> (64 - 8 * BYTES);
        let mut before = 0u64;
        for (cell, bytes) in line.iter_mut().zip(row.as_chunks::<BYTES>().0[chosen..].iter().step_by(count)) {
            let bytes = bytes.iter().copied();
            let word = if self.is_little_endian { bytes.rev().fold(0, append) } else { bytes.fold(0, append) };
            before = (before & projected).wrapping_add(word) & sample_bits;
            *cell = value(before);
        }
    }
}

fn stored_blocks(tiff: &mut Tiff, file_len: u64, first: usize, count: usize) -> Result<Vec<Range<u64>>> {
    let (offsets, lengths) = match tiff.get_chunk_type() {
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
    };
    let offsets = tiff.get_tag_u64_vec(offsets).map_err(damaged)?;
    let lengths = tiff.get_tag_u64_vec(lengths).map_err(damaged)?;
    let wanted = offsets.into_iter().zip(lengths).skip(first).take(count);
    let blocks = memory::collect(
        wanted.map_while(|(offset, len)| Some(offset..offset.checked_add(len).filter(|&end| end <= file_len)?)),
    )?;
    if blocks.len() < count {
        fail!("the TIFF is damaged or cut off: some of its blocks are missing");
    }
    Ok(blocks)
}

/// Samples of odd sizes, with the highest bit first.
fn read_packed_row<T>(row: &[u8], samples: Samples, line: &mut [T], value: impl Fn(u64) -> T) {
    let bit = |place: usize| u64::from(row[place / 8] >> (7 - place % 8) & 1);
    for (col, cell) in line.iter_mut().enumerate() {
        let first = (col * samples.count + samples.chosen) * samples.bits;
        *cell = value((first..first + samples.bits).fold(0, |word, place| 2 * word + bit(place)));
    }
}
