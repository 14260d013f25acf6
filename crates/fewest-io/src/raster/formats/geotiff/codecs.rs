//! The ways in which a TIFF's blocks are packed.

use std::borrow::Cow;
use std::io::Read;

use fewest::internal::memory::{self, Allocated};

use tiff::tags::Tag;

use super::{Tiff, lerc, number};
use crate::error::{Result, fail};

const LERC_PARAMETERS: Tag = Tag::Unknown(50674);
/// LZMA's most expensive preset takes 65 MiB.
const MOST_KIB_FOR_LZMA: u32 = 256 << 10;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Plain,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
    Lzma,
    Lerc { outer: usize },
}

/// What a block is to hold once it is unpacked.
#[derive(Clone, Copy)]
pub(super) struct BlockSize {
    /// The block's rows that are on the map, and the rows that it may hold.
    pub rows: usize,
    pub stored_rows: usize,
    pub cols: usize,
    /// The samples of a pixel, and the bits of each.
    pub count: usize,
    pub bits: usize,
}

impl BlockSize {
    pub fn row_len(self) -> usize {
        self.cols.saturating_mul(self.count).saturating_mul(self.bits).div_ceil(8)
    }

    pub fn len(self) -> usize {
        self.row_len().saturating_mul(self.rows)
    }
}

impl Codec {
    pub fn of(tiff: &mut Tiff) -> Result<Self> {
        let name = match number(tiff, Tag::Compression, 1)? {
            1 => return Ok(Self::Plain),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            34925 => return Ok(Self::Lzma),
            50000 => return Ok(Self::Zstd),
            34887 => {
                let version_and_outer = tiff.get_tag_u32_vec(LERC_PARAMETERS).unwrap_or_default();
                return Ok(Self::Lerc { outer: version_and_outer.get(1).map_or(0, |&outer| outer as usize) });
            }
            2..=4 => "CCITT".into(),
            6 | 7 => "JPEG".into(),
            50001 => "WebP".into(),
            code => format!("number {code}"),
        };
        fail!("the compression {name} is not supported; convert it, as with gdal_translate -co COMPRESS=DEFLATE")
    }

    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstd | Self::Lzma)
    }

    /// The most bytes that one packed byte unpacks into.
    pub fn most_ratio(self) -> usize {
        match self {
            Self::Plain | Self::Lzw | Self::Deflate | Self::PackBits => 1 << 12,
            Self::Zstd | Self::Lzma => 1 << 16,
            Self::Lerc { .. } => usize::MAX,
        }
    }

    /// `None` if the block is damaged.
    pub fn unpack(self, stored: &[u8], size: BlockSize) -> Allocated<Option<Cow<'_, [u8]>>> {
        let unpack: fn(&[u8], &mut [u8]) -> Option<()> = match self {
            Self::Plain => return Ok(stored.get(..size.len()).map(Cow::Borrowed)),
            Self::Lerc { outer } => return Ok(lerc::unpack(stored, outer, size)?.map(Cow::Owned)),
            Self::Lzw => unpack_lzw,
            Self::PackBits => unpack_runs,
            Self::Deflate => |stored, bytes| flate2::read::ZlibDecoder::new(stored).read_exact(bytes).ok(),
            Self::Zstd => |stored, bytes| ruzstd::decoding::StreamingDecoder::new(stored).ok()?.read_exact(bytes).ok(),
            Self::Lzma => |stored, bytes| {
                lzma_rust2::XzReader::new_mem_limit(stored, false, MOST_KIB_FOR_LZMA).read_exact(bytes).ok()
            },
        };
        let mut bytes = memory::zeros(size.len())?;
        Ok(unpack(stored, &mut bytes).map(|()| bytes.into()))
    }
}

fn unpack_lzw(mut stored: &[u8], mut bytes: &mut [u8]) -> Option<()> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    while !bytes.is_empty() {
        let step = decoder.decode_bytes(stored, bytes);
        if !matches!(step.status, Ok(weezl::LzwStatus::Ok)) && step.consumed_out == 0 {
            return None;
        }
        stored = &stored[step.consumed_in..];
        bytes = &mut bytes[step.consumed_out..];
    }
    Some(())
}

/// PackBits: a count, and then one byte to repeat if the count is negative, or else bytes to copy.
fn unpack_runs(mut stored: &[u8], mut bytes: &mut [u8]) -> Option<()> {
    const NOTHING: i8 = i8::MIN;
    while !bytes.is_empty() {
        let count = *stored.split_off_first()? as i8;
        if count == NOTHING {
            continue;
        }
        let len = (usize::from(count.unsigned_abs()) + 1).min(bytes.len());
        let run = bytes.split_off_mut(..len)?;
        if count < 0 {
            run.fill(*stored.split_off_first()?);
        } else {
            run.copy_from_slice(stored.split_off(..len)?);
        }
    }
    Some(())
}
