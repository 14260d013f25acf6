//! All of a TIFF that comes before its strips (TIFF 6.0, section 2; and BigTIFF).
//!
//! The `tiff` crate's encoder seeks back to write offsets, which a pipe or a socket cannot do.

use std::collections::BTreeMap;

use tiff::tags::{Tag, Type};

pub(super) enum Value {
    Long(u32),
    Shorts(Vec<u16>),
    Doubles(Vec<f64>),
    Text(String),
    /// Offsets, each as wide as the file's offsets.
    Offsets(Vec<u64>),
}

/// Classic TIFF or BigTIFF, as the bytes of an offset.
#[derive(Clone, Copy, PartialEq)]
enum Width {
    Classic = 4,
    Big = 8,
}

impl Width {
    fn put(self, bytes: &mut Vec<u8>, number: u64) {
        bytes.extend(&number.to_le_bytes()[..self as usize]);
    }
}

struct Encoded {
    kind: Type,
    count: usize,
    bytes: Vec<u8>,
}

impl Value {
    fn encode(&self, width: Width) -> Encoded {
        let (kind, count, bytes) = match self {
            Self::Long(number) => (Type::LONG, 1, number.to_le_bytes().into()),
            Self::Shorts(all) => (Type::SHORT, all.len(), all.iter().flat_map(|one| one.to_le_bytes()).collect()),
            Self::Doubles(all) => (Type::DOUBLE, all.len(), all.iter().flat_map(|one| one.to_le_bytes()).collect()),
            Self::Text(text) => {
                // Byte for byte, since GeoTIFF's keys count them.
                let ascii = text.bytes().map(|byte| if (1..128).contains(&byte) { byte } else { b'?' });
                (Type::ASCII, text.len() + 1, ascii.chain([0]).collect())
            }
            Self::Offsets(all) => {
                let mut bytes = Vec::new();
                all.iter().for_each(|&one| width.put(&mut bytes, one));
                (if width == Width::Big { Type::LONG8 } else { Type::LONG }, all.len(), bytes)
            }
        };
        Encoded { kind, count, bytes }
    }
}

/// The tags of one image, in the order of their numbers.
#[derive(Default)]
pub(super) struct Directory(BTreeMap<u16, Value>);

impl Directory {
    pub fn set(&mut self, tag: Tag, value: Value) {
        self.0.insert(tag.to_u16(), value);
    }

    /// Strips of these lengths must follow it at once.
    pub fn into_header(mut self, strips: &[u64]) -> Vec<u8> {
        self.set(Tag::StripByteCounts, Value::Offsets(strips.into()));
        // The offsets take the same room whatever they are.
        self.set(Tag::StripOffsets, Value::Offsets(strips.into()));
        let classic_len = self.encode(Width::Classic).len() as u64 + strips.iter().sum::<u64>();
        let width = if classic_len <= u32::MAX.into() { Width::Classic } else { Width::Big };
        let mut end = self.encode(width).len() as u64;
        let offsets = strips.iter().map(|len| {
            end += len;
            end - len
        });
        self.set(Tag::StripOffsets, Value::Offsets(offsets.collect()));
        self.encode(width)
    }

    fn encode(&self, width: Width) -> Vec<u8> {
        let word = width as usize;
        let mut bytes = match width {
            Width::Classic => [&b"II\x2A\0"[..], &8u32.to_le_bytes(), &(self.0.len() as u16).to_le_bytes()].concat(),
            Width::Big => {
                [&b"II\x2B\0\x08\0\0\0"[..], &16u64.to_le_bytes(), &(self.0.len() as u64).to_le_bytes()].concat()
            }
        };
        let entry_len = 4 + 2 * word;
        let long_values_at = (bytes.len() + self.0.len() * entry_len + word).next_multiple_of(8);
        let mut long_values = Vec::new();
        for (tag, value) in &self.0 {
            let Encoded { kind, count, bytes: mut value } = value.encode(width);
            bytes.extend(tag.to_le_bytes());
            bytes.extend(kind.to_u16().to_le_bytes());
            width.put(&mut bytes, count as u64);
            if value.len() <= word {
                value.resize(word, 0);
                bytes.extend(value);
            } else {
                width.put(&mut bytes, (long_values_at + long_values.len()) as u64);
                value.resize(value.len().next_multiple_of(8), 0);
                long_values.extend(value);
            }
        }
        // The zeros say that no other image follows.
        bytes.resize(long_values_at, 0);
        bytes.extend(long_values);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_past_4_gib_get_a_big_tiff_with_their_offsets() {
        let mut tags = Directory::default();
        tags.set(Tag::ImageWidth, Value::Long(1 << 31));
        tags.set(Tag::ImageLength, Value::Long(3));
        tags.set(Tag::RowsPerStrip, Value::Long(1));
        tags.set(Tag::PhotometricInterpretation, Value::Shorts(vec![1]));
        let header = tags.into_header(&[1 << 31; 3]);
        let mut tiff = tiff::decoder::Decoder::new(std::io::Cursor::new(&header)).unwrap();
        let expected = [0, 1 << 31, 1 << 32].map(|offset| offset + header.len() as u64);
        assert_eq!(tiff.get_tag_u64_vec(Tag::StripOffsets).unwrap(), expected);
    }
}
