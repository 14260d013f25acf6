//! Costs that come as an array, under the same rules as those of a file.

use fewest::{CellCost, Grid, Shape};

use crate::costs::{ambiguous_zero, with_advice};
use crate::error::Result;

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
}

macro_rules! elements {
    ($($type:ty)* => $ambiguous:expr) => {$(
        impl Element for $type {
            const AMBIGUOUS: Option<Self> = $ambiguous;
        }
    )*};
}
elements!(u8 u16 u32 u64 i8 i16 i32 i64 => Some(0));
elements!(bool f32 f64 => None);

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
        return Err(ambiguous_zero(shape.cell(index)));
    }
    Ok(grid)
}
