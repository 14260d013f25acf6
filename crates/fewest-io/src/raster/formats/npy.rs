//! NumPy's `.npy`: two or three axes of any real type, in either order.

use fewest::Shape;
use fewest::internal::memory;
use npyz::{DType, NpyFile, Order, TypeChar, half::f16};

use super::Format;
use crate::Raster;
use crate::error::{Error, Result, fail};
use crate::raster::Values;
use crate::raster::legend::{Meaning, WALL};
use crate::text::numbers::{Numbers, size};

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

/// The parser would take whatever memory the header claims, and overflow on a huge shape.
fn check_header(bytes: &[u8]) -> Result<()> {
    let width = if bytes.get(6) == Some(&1) { 2 } else { 4 };
    let len = bytes.get(8..8 + width).map(|len| len.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)));
    let Some(header) = len.and_then(|len| bytes[8 + width..].get(..len)) else {
        fail!("the file ends within its header")
    };
    let header = String::from_utf8_lossy(header);
    if header.len() > 10_000 || header.matches(['(', '[', '{']).count() > 2 {
        fail!("arrays of records are not supported");
    }
    let sides = header.split('(').nth(1).unwrap_or("").split(')').next().unwrap_or("").split(',');
    let cells: f64 = sides.filter_map(|side| side.trim().parse::<f64>().ok()).map(|side| side.max(1.0)).product();
    if cells > Shape::MAX_CELLS as f64 {
        return Err(Error::too_large(format_args!(
            "an array of {cells} cells is past the limit of {}",
            Shape::MAX_CELLS
        )));
    }
    Ok(())
}

pub(super) fn read(bytes: &[u8]) -> Result<Raster> {
    check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(|error| Error::new(format_args!("the header cannot be read: {error}")))?;
    let shape = match file.shape().iter().map(|&side| size(side)).collect::<Vec<_>>()[..] {
        [rows, cols] => Shape::from((rows, cols)),
        [layers, rows, cols] => Shape::from((layers, rows, cols)),
        ref sides => fail!("a map has 2 or 3 axes, but this array has {}", sides.len()),
    };
    let DType::Plain(kind) = file.dtype() else { fail!("arrays of records are not supported") };
    if (bytes.len() as u64) < kind.size_field().saturating_mul(shape.check()?.cells() as u64) {
        fail!("the header promises {shape} numbers, but the file is too short for them");
    }
    macro_rules! numbers {
        ($variant:ident, $type:ty) => {
            Values::Numbers(Numbers::$variant(row_major::<$type, _>(file, shape)?))
        };
    }
    let values = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, _) => {
            Values::Classes { codes: row_major::<bool, _>(file, shape)?, meanings: vec![WALL, Meaning::Cost(1.0)] }
        }
        (TypeChar::Uint, 1) => numbers!(Bytes, u8),
        (TypeChar::Uint, 2) => numbers!(Integers, u16),
        (TypeChar::Uint, 4) => numbers!(Longs, u32),
        (TypeChar::Uint, 8) => numbers!(Unsigned, u64),
        (TypeChar::Int, 1) => numbers!(Integers, i8),
        (TypeChar::Int, 2) => numbers!(Integers, i16),
        (TypeChar::Int, 4) => numbers!(Integers, i32),
        (TypeChar::Int, 8) => numbers!(Longs, i64),
        (TypeChar::Float, 2) => numbers!(Singles, f16),
        (TypeChar::Float, 4) => numbers!(Singles, f32),
        (TypeChar::Float, 8) => numbers!(Doubles, f64),
        _ => fail!("arrays of type {kind} are not supported; use a bool, an integer or a float of up to 64 bits"),
    };
    Ok(Raster::new(Format::Npy, shape, values))
}

fn row_major<T: npyz::Deserialize, U: From<T> + bytemuck::Zeroable>(
    file: NpyFile<&[u8]>,
    shape: Shape,
) -> Result<Vec<U>> {
    let layers = shape.layers().unwrap_or(1);
    let rows = shape.rows();
    let cols = shape.cols();
    let order = file.order();
    let mut values = memory::zeros(shape.cells())?;
    for (index, value) in file.data::<T>().map_err(Error::new)?.enumerate() {
        let place = match order {
            Order::C => index,
            Order::Fortran => (index % layers * rows + index / layers % rows) * cols + index / layers / rows,
        };
        values[place] = value
            .map_err(|error| Error::new(format_args!("cell {} cannot be read: {error}", shape.cell(place))))?
            .into();
    }
    Ok(values)
}
