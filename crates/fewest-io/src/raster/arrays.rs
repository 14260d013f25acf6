//! Costs that come as an array, under the same rules as those of a file.

use fewest::internal::memory;
use fewest::{CellCost, Grid, Shape};

use crate::error::message::{Message, Setting};
use crate::error::{Result, refuse};
use crate::geo::system::System;
use crate::geo::units::Unit;
use crate::raster::Values;
use crate::raster::costs::{ambiguous_zero, with_advice};
use crate::raster::formats::Format;
use crate::raster::legend::{Meaning, WALL};
use crate::raster::metadata::Metadata;
use crate::text::numbers::{Numbers, Stored};
use crate::{Georeference, MapInfo, Raster};

/// Which number of an array is a wall.
#[derive(Clone, Copy, Debug)]
pub enum ArrayWall<T> {
    /// The user did not say, so a 0 among integers could mean two things.
    Unsaid,
    /// No number is.
    None,
    /// This one is.
    Value(T),
}

/// A type that an array of costs may have.
pub trait Element: CellCost {
    /// The value that could be a wall or free of charge.
    const AMBIGUOUS: Option<Self>;
    /// The other value in a map of floor and walls.
    const ONE: Self;

    /// A copy.
    fn raster(shape: Shape, values: &[Self]) -> Result<Raster>;
}

macro_rules! elements {
    ($($type:ty: $variant:ident),* => $ambiguous:expr) => {$(
        impl Element for $type {
            const AMBIGUOUS: Option<Self> = $ambiguous;
            const ONE: Self = 1 as Self;

            fn raster(shape: Shape, values: &[Self]) -> Result<Raster> {
                let numbers = Numbers::$variant(memory::collect(values.iter().map(|&value| value.into()))?);
                Ok(Raster::new(Format::Npy, shape, Values::Numbers(numbers)))
            }
        }
    )*};
}
elements!(u8: Bytes, u16: Integers, u32: Longs, u64: Unsigned, i8: Integers, i16: Integers, i32: Integers, i64: Longs => Some(0));
elements!(f32: Singles, f64: Doubles => None);

impl Element for bool {
    const AMBIGUOUS: Option<Self> = None;
    const ONE: Self = true;

    fn raster(shape: Shape, values: &[Self]) -> Result<Raster> {
        let codes = memory::collect(values.iter().map(|&is_free| is_free.into()))?;
        Ok(Raster::new(Format::Npy, shape, Values::Classes { codes, meanings: vec![WALL, Meaning::Cost(1.0)] }))
    }
}

/// What the user, or an array's attributes, say of it. Each is what a GeoTIFF could say.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct ArrayMetadata {
    pub transform: Option<[f64; 6]>,
    /// An EPSG code or WKT.
    pub crs: Option<String>,
    pub no_data: Vec<Stored>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit: Option<String>,
    /// The unit that its coordinates state.
    pub coordinate_unit: Option<String>,
    /// Whether it takes the default rules of a GeoTIFF.
    pub is_geotiff: bool,
}

impl ArrayMetadata {
    fn checked(&self, shape: Shape) -> Result<Metadata> {
        let Self { mut transform, crs, no_data, scale, offset, unit, coordinate_unit, is_geotiff: _ } = self.clone();
        if transform.is_some() && shape.layers().is_some() {
            return Err(Message::option("transform").then(" is for flat maps").refusal());
        } else if transform.is_none() && crs.is_some() {
            return Err(Message::option("crs").then(" needs ").hint("transform", Setting::Any).refusal());
        }
        let mut system = crs.as_deref().map(System::named).transpose()?;
        if let (Some(stated), Some(terms)) = (coordinate_unit.as_deref().and_then(Unit::named), &mut transform) {
            let system = system.get_or_insert_default();
            let own = system.unit.get_or_insert(stated.clone());
            // Coordinates may be in kilometres where their system has metres. Each kind of foot is called a foot.
            if !system.in_degrees && (stated.size / own.size - 1.0).abs() > 1e-3 {
                *terms = terms.map(|term| term * stated.size / own.size);
            }
        }
        Ok(Metadata { transform, system, no_data, scale, offset, unit, has_control_points: false })
    }

    /// The `MapInfo` for an array whose values are not at hand.
    pub fn info(&self, shape: Shape) -> Result<MapInfo> {
        let Metadata { transform, system, no_data, unit, .. } = self.checked(shape)?;
        let place = |transform| Georeference::new(shape, transform, system.unwrap_or_default());
        let georeference = transform.map(place).transpose().map_err(as_invalid)?;
        let format = if self.is_geotiff { Format::GeoTiff } else { Format::Npy };
        Ok(MapInfo {
            value_unit: unit.filter(|unit| !unit.trim().is_empty()),
            format,
            georeference,
            no_data: no_data.first().map(|value| value.to_f64()),
            ..MapInfo::of_array(shape)
        })
    }
}

fn as_invalid(error: crate::Error) -> crate::Error {
    error.of_kind(fewest::ErrorKind::Invalid)
}

/// A copy of an array in row-major order, to be read as a file's numbers are. A mask hides cells where it is true.
pub fn array_raster<T: Element>(
    shape: Shape,
    values: &[T],
    mask: Option<&[bool]>,
    metadata: &ArrayMetadata,
) -> Result<Raster> {
    let mut raster = T::raster(shape.check()?, values)?;
    if let Some(mask) = mask {
        raster.hide(memory::copy(mask)?);
    }
    raster.apply_metadata(metadata.checked(shape)?).map_err(as_invalid)?;
    if metadata.is_geotiff {
        raster.info.format = Format::GeoTiff;
    }
    Ok(raster)
}

/// A copy of an array that has no metadata, in row-major order.
pub fn plain_raster<T: Element>(shape: Shape, values: &[T]) -> Result<Raster> {
    if values.len() != shape.check()?.cells() {
        refuse!("a map of {shape} cells needs {} costs, not {}", shape.cells(), values.len());
    }
    T::raster(shape, values)
}

/// Checks and packs costs in row-major order.
pub fn array_grid<T: Element>(shape: Shape, values: &[T], wall: ArrayWall<T>) -> Result<Grid> {
    let grid = match wall {
        ArrayWall::Value(wall) => Grid::with_wall(shape, values, wall),
        ArrayWall::Unsaid | ArrayWall::None => Grid::new(shape, values),
    };
    let grid = grid.map_err(with_advice)?;
    if let (ArrayWall::Unsaid, Some(zero)) = (wall, T::AMBIGUOUS)
        && grid.least_cost() == 0.0
        && let Some(index) = values.iter().position(|&value| value == zero)
    {
        return Err(ambiguous_zero(shape.cell(index), values.iter().all(|&value| value == zero || value == T::ONE)));
    }
    Ok(grid)
}
