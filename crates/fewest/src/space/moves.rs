//! The options that say how to get from a cell to the next, and their names as text.

use std::fmt;
use std::str::FromStr;

use super::stagger::Stagger;
use crate::base::error::{Error, Result};
use crate::base::names::{by_name, name_of, named};

/// The steps that can be taken from a cell.
///
/// ```
/// use fewest::Moves;
/// assert_eq!("king".parse(), Ok(Moves::King));
/// assert_eq!("0,1; 1,0".parse(), Ok(Moves::Offsets(vec![(0, 1), (1, 0)])));
/// assert_eq!(Moves::Sixteen.to_string(), "16");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moves {
    /// Up, down, left and right. In a volume it means [`Six`](Self::Six).
    #[default]
    Four,
    /// The four straight moves, and the diagonals, of length √2.
    Eight,
    /// The moves of [`Eight`](Self::Eight), all of length 1.
    King,
    /// The eight, and the long steps of length √5, which cross no wall.
    Sixteen,
    /// A chess knight's leaps, of length 1.
    Knight,
    /// The six neighbours of a hexagon, with odd rows shifted right; all of length 1.
    Hex,
    /// Any angle: the Euclidean shortest path between cell centres, around walls taken as squares.
    /// It does not slip between walls that touch at a corner. For paths on maps of one cost.
    Any,
    /// A list of `(rows, cols)` offsets, each up to 64 either way and of its Euclidean length.
    /// Diagonal neighbours follow the corner rule; longer offsets leap.
    Offsets(Vec<(i32, i32)>),
    /// In a volume: through faces.
    Six,
    /// In a volume: through faces and edges.
    Eighteen,
    /// In a volume: through faces, edges and corners.
    TwentySix,
    /// Through the four sides of a diamond, where every other line of them is shifted; all of length 1.
    Staggered(Stagger),
    /// The six neighbours of a hexagon, in any of the four layouts. With odd rows it means [`Hex`](Self::Hex).
    Hexagons(Stagger),
    /// Any direction, over cells of any cost. **This alone is approximate:** a field solves the Eikonal equation, less
    /// well among walls, and is nowhere above that of [`Eight`](Self::Eight) under [`Model::Mean`]. A path
    /// is a [polyline](crate::Path::points), whose cost is its length in each cell × that cell's cost.
    Smooth,
}

/// How many of the two cells beside a diagonal step may be walls.
///
/// ```
/// assert_eq!("one".parse(), Ok(fewest::Corners::One));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Corners {
    /// None. In a volume, no cell of the box that the step spans is a wall.
    #[default]
    Never,
    /// One. In a volume, some way through faces inside that box is free.
    One,
    /// Both cells may be walls: a path may slip between walls that touch at a corner.
    Both,
}

/// How the costs of cells become the cost of a step.
///
/// ```
/// assert_eq!("mean".parse(), Ok(fewest::Model::Mean));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// The step's length × the cost of the cell entered. The start is free.
    #[default]
    Enter,
    /// The step's length × the mean cost of the cells it crosses, as in GIS tools.
    Mean,
}

const MOVES: &[(&str, Moves)] = &[
    ("4", Moves::Four),
    ("8", Moves::Eight),
    ("king", Moves::King),
    ("16", Moves::Sixteen),
    ("knight", Moves::Knight),
    ("hex", Moves::Hex),
    ("hex-odd-rows", Moves::Hex),
    ("hex-even-rows", Moves::Hexagons(Stagger::EvenRows)),
    ("hex-odd-cols", Moves::Hexagons(Stagger::OddCols)),
    ("hex-even-cols", Moves::Hexagons(Stagger::EvenCols)),
    ("any", Moves::Any),
    ("smooth", Moves::Smooth),
    ("6", Moves::Six),
    ("18", Moves::Eighteen),
    ("26", Moves::TwentySix),
    ("staggered-odd-rows", Moves::Staggered(Stagger::OddRows)),
    ("staggered-even-rows", Moves::Staggered(Stagger::EvenRows)),
    ("staggered-odd-cols", Moves::Staggered(Stagger::OddCols)),
    ("staggered-even-cols", Moves::Staggered(Stagger::EvenCols)),
];
const CORNERS: &[(&str, Corners)] = &[("never", Corners::Never), ("one", Corners::One), ("both", Corners::Both)];
const MODELS: &[(&str, Model)] = &[("enter", Model::Enter), ("mean", Model::Mean)];

named!(Corners, "corners", CORNERS);
named!(Model, "model", MODELS);

impl FromStr for Moves {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains(',') {
            return by_name("moves", MOVES, text);
        }
        let offset = |pair: &str| {
            let (rows, cols) = pair.split_once(',')?;
            Some((rows.parse().ok()?, cols.parse().ok()?))
        };
        let tight = text.replace(", ", ",");
        let offsets: Option<_> = tight.split([';', ' ']).filter(|pair| !pair.is_empty()).map(offset).collect();
        offsets
            .map(Self::Offsets)
            .ok_or_else(|| Error::Invalid(format!("a list of moves looks like '0,1;1,0;-1,2', not {text:?}")))
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offsets = match self {
            Self::Offsets(offsets) => offsets,
            Self::Hexagons(Stagger::OddRows) => return Self::Hex.fmt(f),
            _ => return f.pad(name_of(MOVES, self)),
        };
        let pairs: Vec<String> = offsets.iter().map(|(rows, cols)| format!("{rows},{cols}")).collect();
        f.pad(&pairs.join(";"))
    }
}
