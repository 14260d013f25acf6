//! What a user can say about a map and a question, as plain data. `docs/commands.md` says what each option means.
#![expect(missing_docs, reason = "the fields are the options of the same names")]

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use fewest::{Cell, Corners, Direction, Globe, Model, Moves, Slope, Wrap};
use serde::{Deserialize, Serialize};

use super::{HeightUnit, Marks};
use crate::message::quoted;
use crate::{Error, Raster, ReadOptions, Wall};

pub(super) const ARROWS: [(char, Direction); 4] =
    [('^', Direction::North), ('>', Direction::East), ('v', Direction::South), ('<', Direction::West)];

/// What is `None` is as the map's format has it.
#[derive(Clone, Debug, Default)]
pub struct MapSpec {
    pub reading: ReadOptions,
    pub moves: Option<Moves>,
    pub corners: Option<Corners>,
    pub model: Option<Model>,
    pub spacing: Option<Vec<f64>>,
    pub planar: bool,
    /// For a map that has been measured before, or is part of one.
    pub globe: Option<Globe>,
    pub elevation: Option<Elevation>,
    pub elevation_band: Option<usize>,
    pub height_unit: Option<HeightUnit>,
    pub slope: Option<Slope>,
    /// In the unit of the heights, as the next is too.
    pub max_climb: Option<f64>,
    pub max_drop: Option<f64>,
    pub max_slope: Option<f64>,
    pub edges: EdgesSpec,
    pub masks: MasksSpec,
    pub size: Option<usize>,
    pub radius: Option<f64>,
    /// A cost and a distance.
    pub clearance: Option<(f64, f64)>,
    pub world: bool,
    /// With `world`, places are [`Frame::CellsFirst`].
    pub prefers_cells: bool,
    pub index: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct EdgesSpec {
    pub fences: Vec<Pairs>,
    pub costs: Vec<Pairs>,
    pub portals: Vec<Pairs>,
    pub one_way: Vec<(Direction, Vec<Place>)>,
    /// The map's arrows are one-way cells.
    pub arrows: bool,
    pub wrap: Option<Wrap>,
}

/// Any number of pairs of cells, which may have costs.
#[derive(Clone, Debug)]
pub enum Pairs {
    /// Each cell of one with that at the same place in the other. There are no costs, one, or one for each.
    Places { from: Vec<Place>, to: Vec<Place>, costs: Vec<f64> },
    /// A table with the columns of a batch, and perhaps `cost`.
    File(PathBuf),
    /// Those that a map has had already.
    Known(Vec<(Cell, Cell, f64)>),
}

#[derive(Clone, Debug, Default)]
pub struct MasksSpec {
    pub barriers: Vec<Place>,
    pub burns: Vec<(Vec<Place>, f64)>,
    pub keepout: Option<PathBuf>,
    pub speed_mask: Option<PathBuf>,
    /// A base and a multiplier.
    pub speed_scale: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub enum Elevation {
    File(PathBuf),
    /// In row-major order.
    Heights(Vec<f64>),
    Raster(Box<Raster>),
    /// The map's own numbers.
    Own,
}

/// What numbers are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frame {
    /// Whichever of the others the question, or else the map, says.
    Usual,
    Cells,
    World,
    /// Cells where the numbers can be, and else points. Programs from before arrays had coordinates rely on it.
    CellsFirst,
}

/// Any number of cells.
#[derive(Clone, Debug)]
pub enum Place {
    /// So many numbers for each.
    Numbers {
        numbers: Vec<f64>,
        each: usize,
        frame: Frame,
    },
    Cells(Vec<Cell>),
    /// All that hold one of these letters; on a level that has none, the objects of this name.
    Letters(String),
    /// Those of a level's objects.
    Name(String),
    Marks(Arc<Marks>),
    /// A list of points, shapes, or a raster.
    File(PathBuf),
    /// Shapes that come from no file.
    GeoJson(Arc<str>),
}

impl Place {
    pub fn one(numbers: Vec<f64>, frame: Frame) -> Self {
        Self::Numbers { each: numbers.len(), numbers, frame }
    }
}

#[derive(Clone, Debug, Default)]
pub struct QuerySpec {
    /// `None` for those that the map marks.
    pub starts: Option<Vec<Place>>,
    pub goals: Option<Vec<Place>>,
    pub avoid: Vec<Place>,
    pub start_costs: Vec<f64>,
    pub id: Option<String>,
    pub limit: Option<Limit>,
    pub inward: bool,
    pub snap: bool,
    pub snap_within: Option<f64>,
    pub skip_walls: bool,
    pub places_band: Option<usize>,
    pub closest: bool,
    /// `None` for what the map says.
    pub world: Option<bool>,
    pub explain: bool,
    /// `None`, or 0, for all cores.
    pub threads: Option<usize>,
    pub rules: RulesSpec,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Cost(f64),
    /// Of the best path.
    Percent(f64),
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let limit = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(Self::Percent),
            None => text.trim().parse().map(Self::Cost),
        };
        limit.map_err(|_| {
            Error::invalid(format_args!("a limit is a cost, or for a corridor a share like 105%, not {}", quoted(text)))
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct RulesSpec {
    pub turn: Option<f64>,
    pub facing: Option<Direction>,
    pub fewest_turns: bool,
    /// The least and the most steps.
    pub run: Option<(usize, usize)>,
    pub doors: Vec<Door>,
    pub collect: Vec<Place>,
    pub via: Vec<Place>,
    pub any_order: bool,
    pub break_walls: usize,
    pub one_way: Vec<(Direction, Vec<Place>)>,
    pub portals: Vec<Pairs>,
    pub jump: bool,
}

#[derive(Clone, Debug)]
pub struct Door {
    pub cells: Vec<Place>,
    pub keys: Vec<Place>,
}

impl QuerySpec {
    pub fn snaps(&self) -> bool {
        self.snap || self.snap_within.is_some()
    }
}

impl MapSpec {
    /// For a map that is read for one question: the letters that its rules name are plain cells, and on a jump grid
    /// 0 is a number like any other.
    pub fn suiting(mut self, rules: &RulesSpec) -> Self {
        let of_doors = rules.doors.iter().flat_map(|door| door.cells.iter().chain(&door.keys));
        let named = of_doors.chain(&rules.collect).chain(&rules.via).flat_map(|place| match place {
            Place::Letters(letters) => letters.chars(),
            _ => "".chars(),
        });
        let arrows = ARROWS.iter().filter(|_| self.edges.arrows).map(|&(arrow, _)| arrow);
        self.reading.legend = self.reading.legend.with_plain(named.chain(arrows));
        if rules.jump {
            self.reading.wall.get_or_insert(Wall::None);
        }
        self
    }
}
