//! From the caller's array to checked, packed costs.

use std::fmt;

use super::layout::Layout;
use crate::base::IS_SPECIALIZED;
use crate::base::cell::Cell;
use crate::base::costs::{Costs, MAX_COST, Range, Stored, with_costs};
use crate::base::error::{Error, Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;
use crate::base::vectors::vectorized;

/// What [`Source::byte`] gives for a cost that no byte holds.
const NO_BYTE: u32 = 256;
const WALL_BYTE: u32 = u8::WALL as u32;

/// A type that cell costs can be given in: `bool`, any integer up to 64 bits, `f32` or `f64`.
///
/// `false`, NaN and positive infinity are walls, and `true` costs 1.
pub trait CellCost: Source {}

/// The private side of [`CellCost`]. Its methods have no branches, so that loops over them vectorize.
pub trait Source: Copy + PartialEq {
    /// The cost as a stored byte, or `NO_BYTE`.
    fn byte(self) -> u32;
    /// The cost, infinite for a wall.
    fn double(self) -> f64;
    /// Stores costs that passed the checks but do not fit bytes.
    fn store(values: &[Self], wall: Option<Self>, room: usize, greatest: f64) -> Allocated<Costs>;
}

#[inline(always)]
fn convert<T: Source, S: Stored>(
    values: &[T],
    wall: Option<T>,
    room: usize,
    cast: impl Fn(T) -> S,
) -> Allocated<Vec<S>> {
    let mut stored = memory::with_capacity(room)?;
    vectorized!(_ => stored.extend(values.iter().map(|&value| if Some(value) == wall { S::WALL } else { cast(value) })));
    Ok(stored)
}

macro_rules! integer_costs {
    ($($type:ty)*) => {$(
        impl CellCost for $type {}
        impl Source for $type {
            #[inline(always)]
            fn byte(self) -> u32 {
                if (self as u64) < 255 { self as u32 } else { NO_BYTE }
            }
            #[inline(always)]
            fn double(self) -> f64 {
                self as f64
            }
            fn store(values: &[Self], wall: Option<Self>, room: usize, greatest: f64) -> Allocated<Costs> {
                if greatest <= (1u64 << f32::MANTISSA_DIGITS) as f64 {
                    convert(values, wall, room, |value| value as f32).map(Costs::Singles)
                } else if greatest < (1u64 << f64::MANTISSA_DIGITS) as f64 {
                    convert(values, wall, room, |value| value as f64).map(Costs::Doubles)
                } else {
                    convert(values, wall, room, |value| value as u64).map(Costs::Longs)
                }
            }
        }
    )*};
}
integer_costs!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! float_costs {
    ($($type:ident $variant:ident)*) => {$(
        impl CellCost for $type {}
        impl Source for $type {
            #[inline(always)]
            fn byte(self) -> u32 {
                // Adding 2^(digits - 1) leaves the nearest integer in the low bits. `as u8` would not vectorize.
                let shift = (1u64 << ($type::MANTISSA_DIGITS - 1)) as $type;
                let exact = (self + shift - shift == self) & (0.0..255.0).contains(&self);
                let other: $type = if self < $type::INFINITY { NO_BYTE as $type } else { WALL_BYTE as $type };
                (if exact { self } else { other } + shift).to_bits() as u32 & (NO_BYTE | WALL_BYTE)
            }
            #[inline(always)]
            fn double(self) -> f64 {
                if self.is_nan() { f64::INFINITY } else { self.into() }
            }
            fn store(values: &[Self], wall: Option<Self>, room: usize, _: f64) -> Allocated<Costs> {
                // `abs` turns -0 into 0, so that the bits of a cost order as the cost does.
                let cast = |value: Self| if value.is_nan() { $type::WALL } else { value.abs() };
                convert(values, wall, room, cast).map(Costs::$variant)
            }
        }
    )*};
}
float_costs!(f32 Singles f64 Doubles);

impl CellCost for bool {}
impl Source for bool {
    #[inline(always)]
    fn byte(self) -> u32 {
        if self { 1 } else { WALL_BYTE }
    }
    fn double(self) -> f64 {
        (self.byte() as u8).cost()
    }
    fn store(values: &[Self], wall: Option<Self>, room: usize, _: f64) -> Allocated<Costs> {
        convert(values, wall, room, |value| value.byte() as u8).map(Costs::Bytes)
    }
}

/// The cost of every cell, checked and packed. [`Map::builder`](crate::Map::builder) adds the moves.
///
/// A cell is a wall or costs from 0 to 1e290. Integers from 0 to 254 take one byte a cell, whatever
/// type they come in.
///
/// ```
/// use fewest::{Cell, Grid};
/// let grid = Grid::new((2, 2), &[1.0, f64::NAN, 0.5, 0.0])?;
/// assert_eq!(grid.cost(Cell::new(1, 0)), Some(0.5));
/// assert_eq!(grid.cost(Cell::new(0, 1)), None);
///
/// let grid = Grid::with_wall((1, 3), &[4, 0, 9], 0)?;
/// assert_eq!((grid.least_cost(), grid.whole_cost((0, 2))), (4.0, Some(9)));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    pub(super) shape: Shape,
    pub(super) costs: Costs,
    pub(super) range: Range,
}

impl Grid {
    /// The value that is a wall in [`from_bytes`](Self::from_bytes).
    pub const WALL_BYTE: u8 = u8::WALL;

    /// Copies costs given in row-major order.
    pub fn new<T: CellCost>(shape: impl Into<Shape>, costs: &[T]) -> Result<Self> {
        Self::pack(shape.into(), costs, None)
    }

    /// Like [`new`](Self::new), and cells equal to `wall` are walls too.
    pub fn with_wall<T: CellCost>(shape: impl Into<Shape>, costs: &[T], wall: T) -> Result<Self> {
        Self::pack(shape.into(), costs, Some(wall))
    }

    /// Takes costs from 0 to 254, or [`WALL_BYTE`](Self::WALL_BYTE), without a copy.
    pub fn from_bytes(shape: impl Into<Shape>, costs: Vec<u8>) -> Result<Self> {
        let shape = checked(shape.into(), costs.len())?;
        // The wall is the largest byte, and wraps to the smallest when 1 is added.
        let extremes = |(least, above): (u8, u8), &byte: &u8| (least.min(byte), above.max(byte.wrapping_add(1)));
        let (least, above) = vectorized!(_ => costs.iter().fold((u8::WALL, 0), extremes));
        let range = Range::new(least.cost(), f64::from(above) - 1.0, true);
        Ok(Self { shape, costs: Costs::Bytes(costs), range })
    }

    /// The size of the grid.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// A cell's cost; `None` for a wall or off the grid.
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<f64> {
        Some(self.costs.get(self.shape.index(cell.into())?)).filter(|cost| cost.is_finite())
    }

    /// The cost that all free cells have, if they have one.
    pub fn single_cost(&self) -> Option<f64> {
        self.range.single()
    }

    /// A cell's cost if it is an integer, which is exact here even past 2^53.
    pub fn whole_cost(&self, cell: impl Into<Cell>) -> Option<u64> {
        let cell = cell.into();
        let cost = self.cost(cell).filter(|cost| cost.fract() == 0.0 && *cost <= u64::MAX as f64)?;
        Some(if let Costs::Longs(longs) = &self.costs { longs[self.shape.index(cell)?] } else { cost as u64 })
    }

    /// The cost of the cheapest free cell; 1 if there is none.
    pub fn least_cost(&self) -> f64 {
        self.range.least
    }

    /// All costs in row-major order, and infinite for walls.
    pub fn into_costs(self) -> Result<Vec<f64>> {
        Ok(if let Costs::Doubles(costs) = self.costs { costs } else { self.costs.to_doubles()? })
    }

    /// Makes walls of the cells at these indexes.
    pub(super) fn wall_up(&mut self, indexes: impl Iterator<Item = usize>) {
        indexes.for_each(|index| self.costs.set(index, f64::INFINITY));
        self.range = range_of(&self.costs);
    }

    fn pack<T: CellCost>(shape: Shape, values: &[T], wall: Option<T>) -> Result<Self> {
        checked(shape, values.len())?;
        // Room for the usual border, so that the map can spread its rows in place.
        let room = Layout::usual_len(shape);
        if let Some(bytes) = as_bytes(values, wall, room)? {
            return Self::from_bytes(shape, bytes);
        }
        let cost = |value: T| if Some(value) == wall { f64::INFINITY } else { value.double() };
        let Extremes { least, greatest, integers } = vectorized!(_ => survey(values, cost));
        if least < 0.0 || greatest > MAX_COST {
            let bad = |cost: f64| cost < 0.0 || (cost > MAX_COST && cost.is_finite());
            let index = values.iter().position(|&value| bad(cost(value))).unwrap_or(0);
            return Err(Error::BadCost { cell: shape.cell(index), cost: cost(values[index]) });
        }
        let mut costs = T::store(values, wall, room, greatest)?;
        if !IS_SPECIALIZED {
            require!(!matches!(costs, Costs::Longs(_)), "this build takes integer costs below 2^53");
            if let Costs::Singles(singles) = &costs {
                costs = Costs::Doubles(convert(singles, None, room, f64::from)?);
            }
        }
        if let Costs::Longs(longs) = &costs {
            let clash = (0..values.len()).find(|&index| longs[index] == u64::WALL && Some(values[index]) != wall);
            if let Some(index) = clash {
                let cell = shape.cell(index);
                return Err(Error::Invalid(format!(
                    "cell {cell} has cost 2^64 - 1, but an integer cost must be smaller"
                )));
            }
        }
        Ok(Self { shape, costs, range: Range::new(least.abs(), greatest, integers) })
    }
}

fn checked(shape: Shape, values: usize) -> Result<Shape> {
    require!(shape.check()?.cells() == values, "a map of {shape} cells cannot be made of {values} values");
    Ok(shape)
}

/// `None` if some cost is no byte.
fn as_bytes<T: CellCost>(values: &[T], wall: Option<T>, room: usize) -> Allocated<Option<Vec<u8>>> {
    // In pieces, so that an array of fractions is given up on early.
    const PIECE: usize = 4096;
    let mut bytes = memory::with_capacity(room)?;
    for piece in values.chunks(PIECE) {
        let start = bytes.len();
        bytes.resize(start + piece.len(), 0);
        let all = match wall {
            None => vectorized!(_ => narrow(piece, &mut bytes[start..], T::byte)),
            Some(wall) => {
                let byte = |value: T| if value == wall { WALL_BYTE } else { value.byte() };
                vectorized!(_ => narrow(piece, &mut bytes[start..], byte))
            }
        };
        if all >= NO_BYTE {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}

/// Stores the low byte of each number, and returns all of them ORed.
#[inline(always)]
fn narrow<T: Copy>(values: &[T], bytes: &mut [u8], number: impl Fn(T) -> u32) -> u32 {
    let mut all = 0;
    for (byte, &value) in bytes.iter_mut().zip(values) {
        *byte = number(value) as u8;
        all |= number(value);
    }
    all
}

/// The exact range of stored costs.
pub(super) fn range_of(costs: &Costs) -> Range {
    let found = with_costs!(costs, cells => vectorized!(_ => survey(cells, Stored::cost)));
    Range::new(found.least, found.greatest, found.integers)
}

struct Extremes {
    least: f64,
    /// The greatest of the finite costs.
    greatest: f64,
    integers: bool,
}

#[inline(always)]
fn survey<T: Copy>(values: &[T], cost: impl Fn(T) -> f64) -> Extremes {
    // Non-negative doubles order as their bits do, and integer comparisons vectorize.
    let infinite = f64::INFINITY.to_bits() as i64;
    let mut least = infinite;
    let mut greatest = 0;
    let mut integers = true;
    for &value in values {
        let cost = cost(value) + 0.0;
        let bits = cost.to_bits() as i64;
        least = least.min(bits);
        greatest = greatest.max(if bits == infinite { 0 } else { bits });
        integers &= cost.floor() == cost;
    }
    Extremes { least: f64::from_bits(least as u64), greatest: f64::from_bits(greatest as u64), integers }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid").field("shape", &self.shape).finish_non_exhaustive()
    }
}
