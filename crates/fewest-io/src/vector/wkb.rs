//! Well-known binary, as ISO 13249-3 has it. No count in it is trusted with memory.

use super::{Kind, Shapes};
use crate::error::{Error, Result, fail};

const DEEPEST: usize = 16;

const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
/// The three kinds that have several of those, a collection of any, a multi-curve and a multi-surface.
const COLLECTIONS: [u32; 6] = [4, 5, 6, 7, 11, 12];

fn take<const LEN: usize>(bytes: &mut &[u8]) -> Result<[u8; LEN]> {
    let (first, rest) = bytes.split_first_chunk().ok_or_else(|| Error::new("its geometry is cut off"))?;
    *bytes = rest;
    Ok(*first)
}

/// How one geometry's numbers are written.
#[derive(Clone, Copy)]
struct Layout {
    is_little_endian: bool,
    /// Heights and measures, which are ignored.
    more_axes: u32,
}

impl Layout {
    fn count(self, bytes: &mut &[u8]) -> Result<u32> {
        take(bytes).map(if self.is_little_endian { u32::from_le_bytes } else { u32::from_be_bytes })
    }

    fn point(self, bytes: &mut &[u8]) -> Result<[f64; 2]> {
        let mut number =
            || take(bytes).map(if self.is_little_endian { f64::from_le_bytes } else { f64::from_be_bytes });
        let point = [number()?, number()?];
        (0..self.more_axes).try_for_each(|_| number().map(drop))?;
        Ok(point)
    }

    fn line(self, bytes: &mut &[u8]) -> Result<Vec<[f64; 2]>> {
        (0..self.count(bytes)?).map(|_| self.point(bytes)).collect()
    }
}

impl Shapes {
    pub(super) fn add_wkb(&mut self, bytes: &mut &[u8], depth: usize) -> Result<()> {
        let mut layout = Layout { is_little_endian: take(bytes)? == [1], more_axes: 0 };
        let code = layout.count(bytes)?;
        // The thousands are 1 with heights, 2 with measures and 3 with both.
        layout.more_axes = (code / 1000).count_ones();
        match code % 1000 {
            _ if code >= 4000 || depth > DEEPEST => fail!("its geometry is damaged"),
            // An empty point is NaN.
            POINT => self.add_part(Kind::Points, Some(layout.point(bytes)?).filter(|point| !point[0].is_nan())),
            LINE_STRING => self.add_part(Kind::Line, layout.line(bytes)?),
            POLYGON => (0..layout.count(bytes)?).try_for_each(|ring| {
                self.add_part(if ring == 0 { Kind::Shell } else { Kind::Ring }, layout.line(bytes)?)
            }),
            kind if COLLECTIONS.contains(&kind) => {
                (0..layout.count(bytes)?).try_for_each(|_| self.add_wkb(bytes, depth + 1))
            }
            _ => fail!(
                "curves and surfaces are not supported; make lines of them, as with ogr2ogr -nlt CONVERT_TO_LINEAR"
            ),
        }
    }
}
