//! What can go wrong. "No path" is an answer, so it is not here.

use super::cell::Cell;
use super::memory::NoMemory;
use super::shape::Shape;

/// Why a map could not be built or a question could not be answered.
///
/// ```
/// use fewest::{Error, Grid};
/// let error = Grid::new((1, 2), &[1, -3]).unwrap_err();
/// assert!(matches!(error, Error::BadCost { .. }));
/// assert_eq!(error.to_string(), "cell 0,1 has cost -3, but a cost must be from 0 to 1e290");
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The map has no cells.
    #[error("the map is empty: its size is {0}")]
    Empty(Shape),
    /// The map is past the limits of [`Shape::check`].
    #[error(
        "a map of {0} cells is past the limit of {cells} cells in all and {side} along a side",
        cells = Shape::MAX_CELLS,
        side = Shape::MAX_SIDE
    )]
    TooLarge(Shape),
    /// A cell's cost is negative, or so large that sums could overflow.
    #[error("cell {cell} has cost {}, but a cost must be from 0 to 1e290", short(*cost))]
    #[non_exhaustive]
    BadCost {
        /// The first such cell.
        cell: Cell,
        /// The cost that was refused.
        cost: f64,
    },
    /// A cell that was named is not on the map.
    #[error("cell {cell} is off the map, whose size is {shape}")]
    #[non_exhaustive]
    OffMap {
        /// The cell.
        cell: Cell,
        /// The size of the map.
        shape: Shape,
    },
    /// A start or a goal is a wall.
    #[error("cell {0} is a wall, so a path cannot start or end there")]
    OnWall(Cell),
    /// A floor that was named is not in the building.
    #[error("floor {floor} is outside 1..{floors}")]
    #[non_exhaustive]
    NoSuchFloor {
        /// The floor.
        floor: usize,
        /// How many floors there are.
        floors: usize,
    },
    /// An argument makes no sense, alone or with the others. The text says which and why.
    #[error("{0}")]
    Invalid(String),
    /// Two of many agents have one cell.
    #[error("agents {} and {} have the same {role}, {cell}", agents[0], agents[1])]
    #[non_exhaustive]
    SharedCell {
        /// Their numbers, from 0.
        agents: [usize; 2],
        /// What the cell is to them, such as `"start"`.
        role: &'static str,
        /// The cell.
        cell: Cell,
    },
    /// Many agents were asked for on a map whose costs differ, without [`ignore_costs`](crate::Agents::ignore_costs).
    #[error("each step of many agents takes one tick, but this map's costs differ")]
    HasCosts,
    /// A [`Puzzle`](crate::Puzzle) or a [`Fleet`](crate::Fleet) needed more states than this. There may still be an answer.
    #[error("the search ran out of its budget of {0} states")]
    OverBudget(usize),
    /// A saved index is cut off, damaged, too new, or of another map. The text says which.
    #[error("{0}")]
    BadIndex(String),
    /// The callback given to [`Query::progress`](crate::Query::progress) ended the search.
    #[error("the search was stopped")]
    Stopped,
    /// [`Rules`](crate::Rules) make more states than can be searched. The text says what to drop.
    #[error("{0}")]
    TooManyStates(String),
    /// The system refused memory. The map, and whatever else was asked, stays usable.
    #[error("out of memory: {} more could not be had", size(*bytes))]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: usize,
    },
}

/// The kinds of failure that a program can tell apart. They are the same in every front end.
///
/// ```
/// use fewest::{ErrorKind, Grid, Map};
/// let map = Map::builder(Grid::new((1, 2), &[true, false])?).build()?;
/// assert_eq!(map.path((0, 0), (0, 1)).unwrap_err().kind(), ErrorKind::OnWall);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A cost or an option makes no sense, alone or with the others.
    Invalid,
    /// A place is not on the map, or a floor not in the building.
    OffMap,
    /// A start or a goal is a wall.
    OnWall,
    /// The input or the search is past a stated limit.
    TooLarge,
    /// The system refused memory.
    OutOfMemory,
    /// An index is cut off, damaged, too new, or of another map.
    BadIndex,
    /// What a file holds cannot be read, or could mean two things.
    BadFile,
    /// The system could not open, read or write a file.
    Io,
    /// The caller ended the search.
    Stopped,
}

impl ErrorKind {
    /// The kind's name as Python and JavaScript have it, such as `"on_wall"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::OffMap => "off_map",
            Self::OnWall => "on_wall",
            Self::TooLarge => "too_large",
            Self::OutOfMemory => "out_of_memory",
            Self::BadIndex => "bad_index",
            Self::BadFile => "bad_file",
            Self::Io => "io",
            Self::Stopped => "stopped",
        }
    }
}

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Empty(_) | Self::BadCost { .. } | Self::Invalid(_) | Self::SharedCell { .. } | Self::HasCosts => {
                ErrorKind::Invalid
            }
            Self::OffMap { .. } | Self::NoSuchFloor { .. } => ErrorKind::OffMap,
            Self::OnWall(_) => ErrorKind::OnWall,
            Self::TooLarge(_) | Self::OverBudget(_) | Self::TooManyStates(_) => ErrorKind::TooLarge,
            Self::OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Self::BadIndex(_) => ErrorKind::BadIndex,
            Self::Stopped => ErrorKind::Stopped,
        }
    }
}

impl From<NoMemory> for Error {
    fn from(refusal: NoMemory) -> Self {
        Self::OutOfMemory { bytes: refusal.bytes }
    }
}

fn size(bytes: usize) -> String {
    if bytes < 1 << 20 { format!("{bytes} bytes") } else { format!("{} MiB", bytes >> 20) }
}

fn short(number: f64) -> String {
    if (1e-6..1e16).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Returns [`Error::Invalid`] with a formatted reason unless the condition holds.
macro_rules! require {
    ($holds:expr, $($reason:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::base::error::Error::Invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use require;
