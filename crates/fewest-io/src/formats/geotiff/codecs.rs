//! The ways in which a TIFF's blocks are packed.

use std::borrow::Cow;
use std::io::Read;

use fewest::internal::memory::{self, Allocated};

use crate::error::{Result, fail};

/// No codec here unpacks a byte into more.
pub(super) const MOST_RATIO: usize = 4096;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Plain,
    Lzw,
    Deflate,
    PackBits,
}

impl Codec {
    pub fn numbered(code: usize) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::Plain),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            2..=4 => "CCITT".into(),
            6 | 7 => "JPEG".into(),
            34887 => "LERC".into(),
            34925 => "LZMA".into(),
            50000 => "ZSTD".into(),
            50001 => "WebP".into(),
            _ => format!("number {code}"),
        };
        fail!("the compression {name} is not supported; convert it, as with gdal_translate -co COMPRESS=DEFLATE")
    }

    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate)
    }

    /// The first `len` bytes of a block; `None` if it is damaged.
    pub fn unpack(self, stored: &[u8], len: usize) -> Allocated<Option<Cow<'_, [u8]>>> {
        let unpack = match self {
            Self::Plain => return Ok(stored.get(..len).map(Cow::Borrowed)),
            Self::Lzw => unpack_lzw,
            Self::Deflate => {
                |stored: &[u8], bytes: &mut [u8]| flate2::read::ZlibDecoder::new(stored).read_exact(bytes).ok()
            }
            Self::PackBits => unpack_runs,
        };
        let mut bytes = memory::zeros(len)?;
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
