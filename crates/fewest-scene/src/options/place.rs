//! The one type of a place, from the edge of each front end to the cells that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest::Cell;
use fewest_io::internal::Marks;
use serde::{Deserialize, Serialize};

/// What the numbers of a place are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frame {
    /// Whichever of the others the option `world` says.
    Usual,
    /// Rows and columns.
    Cells,
    /// `x,y` in the map's own units.
    World,
}

/// Any number of cells, as the user names them.
///
/// A pair of integers is a cell, a pair of floats follows the option `world`, a `&str` is letters or an object's name,
/// and a [`Path`] is a file of places. A list of those is a place too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Place {
    /// None is listed. A start or a goal is then that of the options, or else what the map marks.
    #[default]
    Unlisted,
    /// One cell.
    Cell(Cell),
    /// Many cells.
    Cells(Arc<Vec<Cell>>),
    /// One cell, or one point.
    Pair([f64; 2], Frame),
    /// Cells or points, one after another.
    Numbers {
        /// The coordinates of all the places, in turn.
        numbers: Arc<Vec<f64>>,
        /// How many make one; `None` for as many as a cell of the map has, or two for a point.
        each: Option<usize>,
        /// What they are measured in.
        frame: Frame,
    },
    /// All cells that hold one of these letters; on a level that has no letters, the objects of this name.
    Letters(String),
    /// The objects of a level that have this name.
    Name(String),
    /// A table of points, a vector file, or a raster.
    File(PathBuf),
    /// GeoJSON, or a table of places, that comes from no file.
    Text(Arc<str>),
    /// The cells that an array marks.
    #[doc(hidden)]
    Marks(Arc<Marks>),
    /// Several places, in order.
    Many(Vec<Place>),
}

impl Place {
    /// A point in the map's own units, whatever the option `world` says.
    pub fn xy(x: f64, y: f64) -> Self {
        Self::Pair([x, y], Frame::World)
    }

    /// One cell or point, from its numbers.
    pub fn of_numbers(numbers: &[f64], frame: Frame) -> Self {
        match *numbers {
            [first, second] => Self::Pair([first, second], frame),
            _ => Self::Numbers { numbers: Arc::new(numbers.into()), each: Some(numbers.len()), frame },
        }
    }

    #[inline]
    pub(crate) fn is_listed(&self) -> bool {
        !matches!(self, Self::Unlisted)
    }

    /// The places in its lists, however deep, or else itself.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        if let Self::Many(places) = self { places.iter().flat_map(Self::parts).collect() } else { vec![self] }
    }
}

macro_rules! from {
    ($($type:ty: |$value:pat_param| $place:expr;)*) => {$(
        impl From<$type> for Place {
            #[inline]
            fn from($value: $type) -> Self {
                $place
            }
        }
    )*};
}

from! {
    Cell: |cell| Self::Cell(cell);
    (usize, usize): |cell| Self::Cell(cell.into());
    (f64, f64): |pair| Self::Pair(pair.into(), Frame::Usual);
    &str: |letters| Self::Letters(letters.into());
    &Path: |file| Self::File(file.into());
    PathBuf: |file| Self::File(file);
}

impl<T: Into<Place>> From<Vec<T>> for Place {
    fn from(places: Vec<T>) -> Self {
        Self::Many(places.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Place>, const N: usize> From<[T; N]> for Place {
    fn from(places: [T; N]) -> Self {
        Vec::from(places).into()
    }
}
