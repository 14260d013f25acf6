//! Every option, declared once.
//!
//! A declaration has the option's help, its name and its type; the calls that take it; the form of its value on a
//! command line; and perhaps its default, the options of which it `needs` one, and those that it `excludes`.
//! The command's flags and C's names are read from here. Python's and TypeScript's types, QGIS's parameters and
//! `docs/options.md` are written from here by `tests/generated.rs`.

use std::path::PathBuf;
use std::sync::Arc;

use fewest::{Corners, Globe, Model, Moves, TravelMode, Wrap};
use fewest_io::internal::{HAS_READERS, Result, Unit};
use fewest_io::{MapFormat, Titles, Wall};

use super::place::Place;
use super::types::{
    Arrows, Burn, Crs, Door, Elevation, Heading, LegendText, Limit, OptionType, Pairs, Penalty, Run, Shapes,
    SlopeModel, SpeedTable, Unknown,
};
use super::value::{OptionValue, Value};
use super::{Call, Declaration};

const MAP: u16 = Call::Map.bit();
const CHUNKED: u16 = Call::ChunkedField.bit();
const PATH: u16 = Call::Path.bit();
const BEST_PATHS: u16 = Call::BestPaths.bit();
const FIELD: u16 = Call::Field.bit();
const CORRIDOR: u16 = Call::Corridor.bit();
const NETWORK: u16 = Call::Network.bit();
const BATCHES: u16 = Call::Pairs.bit() | Call::Matrix.bit();
const FLEET: u16 = Call::Fleet.bit();
const AGENTS: u16 = FLEET | Call::Dispatcher.bit();
const TO_GOALS: u16 = PATH | BEST_PATHS | CORRIDOR | BATCHES;
const UNDER_RULES: u16 = PATH | BEST_PATHS | FIELD | BATCHES | NETWORK;
const QUESTIONS: u16 = UNDER_RULES | CORRIDOR;

macro_rules! options {
    ($($group:literal {$(
        $(#[doc = $help:literal])+
        $name:ident: $type:ty, for $calls:expr, as $form:literal
        $(, default $default:literal)? $(, needs $($needs:ident)|+)? $(, excludes $($excludes:ident)|+)?;
    )*})*) => {
        /// The options of a map and of its questions, each by the name of its flag.
        ///
        /// ```
        /// let options = fewest_scene::Options::new().moves(16)?.elevation("dem.tif")?.max_slope(10)?;
        /// assert!(options.snap("no").is_err());
        /// # Ok::<(), fewest_scene::Error>(())
        /// ```
        #[derive(Clone, Debug, Default)]
        pub struct Options {
            $($(pub(crate) $name: $type,)*)*
            /// For a chunk, the part of the globe that it lies on.
            #[doc(hidden)]
            pub globe: Option<Globe>,
            /// For a chunk whose costs come from speeds, the mode of each cell.
            #[doc(hidden)]
            pub travel_modes: Option<Arc<Vec<TravelMode>>>,
            /// A bit for each option that was given, by its place among the declarations.
            pub(super) given: u128,
        }

        #[expect(non_camel_case_types, reason = "they are the options' names")]
        #[derive(Clone, Copy)]
        pub(super) enum Name {
            $($($name,)*)*
        }

        /// All options, in the order of the help.
        pub const DECLARATIONS: &[Declaration] = &[$($(Declaration {
            name: stringify!($name),
            group: $group,
            // A build without readers is a download, and shows no help.
            help: if HAS_READERS { concat!($($help),+).trim_ascii() } else { "" },
            kind: <$type>::KIND,
            form: $form,
            default: concat!($($default)?),
            id: Name::$name,
            calls: $calls,
            needs: 0 $($(| Name::$needs.bit())+)?,
            excludes: 0 $($(| Name::$excludes.bit())+)?,
        },)*)*];

        impl Options {
            $($(
                $(#[doc = $help])+
                pub fn $name(mut self, value: impl Into<Value>) -> Result<Self> {
                    self.set(stringify!($name), &value.into()).map(|()| self)
                }
            )*)*

            /// Returns whether the option now counts as given.
            pub(super) fn store(&mut self, name: Name, value: OptionValue) -> Result<bool> {
                match name {
                    $($(Name::$name => {
                        self.$name = OptionType::read_unless_nothing(value)?;
                        Ok(self.$name.is_given())
                    })*)*
                }
            }
        }
    };
}

impl Name {
    pub const fn bit(self) -> u128 {
        1 << self as u32
    }
}

options! {
    "Ends" {
        /// A start or a source: a cell, an object's name, or a CSV, vector file or raster of them.
        from: Place, for QUESTIONS, as "R,C|FILE", default "the map's r and S";
        /// A goal, in any form that a start may have.
        to: Place, for TO_GOALS, as "R,C|FILE",
            default "the map's a, E and G; in a matrix, the starts";
        /// The cost of starting at each start or zone, in their order.
        start_costs: Vec<f64>, for PATH | BEST_PATHS | FIELD | CORRIDOR | CHUNKED, as "COST,…";
        /// The column of a file of ends that names them. Those with one id are one zone.
        id: Option<String>, for QUESTIONS | CHUNKED, as "COLUMN";
        /// The band of a raster of ends, from 1.
        places_band: Option<usize>, for QUESTIONS, as "N";
        /// Move an end that is on a wall or off the map to the nearest free cell.
        snap: bool, for QUESTIONS | AGENTS | CHUNKED, as "";
        /// Snap, but refuse an end that is farther than D from a free cell. D is in cells, or with `world` a length.
        snap_within: Option<f64>, for QUESTIONS | AGENTS | CHUNKED, as "D";
        /// Drop the ends that are on walls or off the map, or too far from a free cell to be snapped.
        skip_walls: bool, for QUESTIONS | CHUNKED, as "";
        /// Places are X,Y, and an agent's radius is a length, in the map's own units.
        world: Option<bool>, for MAP | QUESTIONS | AGENTS | CHUNKED, as "";
    }
    "The search" {
        /// Whatever costs more is out of reach. For a corridor it may be a share of the best path, like 105%.
        limit: Option<Limit>, for QUESTIONS | CHUNKED, as "COST";
        /// Keep only the cells of a corridor that are on paths which cost at most this much more than the best.
        slack: Option<f64>, for CORRIDOR | NETWORK, as "COST";
        /// Link each two zones whose catchments touch.
        neighbours: bool, for NETWORK, as "";
        /// Walls for this question alone, such as other units. The starts are exempt.
        avoid: Place, for QUESTIONS, as "R,C|FILE";
        /// More cost on some cells, for this question alone. A program may give an array of the map's shape.
        penalty: Vec<Penalty>, for QUESTIONS, as "PLACE:COST", excludes jump;
        /// Cells that can be entered and not left, for this question alone, such as zones of control. The starts are exempt.
        no_exit: Place, for QUESTIONS, as "R,C|FILE";
        /// End at the cheapest cell that is within R of a goal, by the map's own moves over open ground.
        within: Option<f64>, for TO_GOALS, as "R";
        /// The cell that the path ends at must also see its goal.
        in_sight: bool, for TO_GOALS, as "", needs within;
        /// Measure the way from each cell to the sources, and not from them.
        inward: bool, for FIELD | CHUNKED, as "", excludes turn | fewest_turns | run | arrive | max_turn | jump;
        /// If no goal can be reached, go to the reachable cell that is nearest to one.
        closest: bool, for PATH | BATCHES, as "";
        /// An index that `prepare` made for this map.
        index: Option<PathBuf>, for MAP, as "FILE";
        /// Tell which method ran, why, the cells that it touched, and the time.
        explain: bool, for QUESTIONS, as "";
        /// The most threads to use. The answer does not depend on it.
        threads: Option<usize>, for MAP | QUESTIONS | AGENTS | CHUNKED, as "N", default "all cores";
    }
    "What a step costs" {
        /// 4, 8, king, 16, knight, hex, hex-even-rows, hex-odd-cols, hex-even-cols, any, smooth (approximate), or
        /// offsets like '0,1;1,0'; 6, 18 or 26 in a volume. Many agents take 4, king or hexagons.
        moves: Option<Moves>, for MAP | CHUNKED | AGENTS, as "MOVES", default "by format; for many agents, 4";
        /// A volume's layers are flat maps with flat moves, and only portals join them.
        floors: bool, for MAP, as "";
        /// How many of the cells beside a diagonal step may be walls.
        corners: Option<Corners>, for MAP | CHUNKED, as "never|one|both", default "by format";
        /// Whether a step pays for the cell that it enters, or for the mean of those that it crosses.
        model: Option<Model>, for MAP | CHUNKED, as "enter|mean", default "by format";
        /// The size of a cell: one number, or one for each axis.
        spacing: Vec<f64>, for MAP | CHUNKED, as "ROW,COL", default "the file's, or 1";
        /// Measure lengths in the map's own units, and not in metres on the ground.
        planar: bool, for MAP | CHUNKED, as "";
    }
    "Reading the map" {
        /// text, maze, csv, json, npy, picture, geotiff, esri, movingai, ros, tiled or ldtk.
        format: Option<MapFormat>, for MAP, as "NAME", default "by its content";
        /// What letters or values mean, as in 'x=2,a-z=5,T=wall,@=start,$=goal,other=wall'; or a CSV of value,cost.
        legend: Option<LegendText>, for MAP | CHUNKED, as "LEGEND|FILE";
        /// A CSV of class,speed in km/h, and perhaps mode: walking, motorized or bicycling. Costs are then minutes.
        speeds: Option<SpeedTable>, for MAP | CHUNKED, as "TABLE", excludes legend | slope;
        /// Which edges of a CSV map are titles. It is needed where a first row or column counts 0, 1, 2, …
        titles: Option<Titles>, for MAP, as "row|column|both|none", default "by its content";
        /// The number that is a wall, or none. It is needed when integers hold 0.
        wall: Option<Wall>, for MAP | CHUNKED, as "V|none";
        /// The band of a raster, from 1.
        band: Option<usize>, for MAP | CHUNKED, as "N";
        /// The level of an LDtk project.
        level: Option<String>, for MAP, as "NAME";
        /// The layers of a Tiled or LDtk map. The shapes of an object layer that is named are walls.
        layer: Vec<String>, for MAP, as "NAME", default "all";
        /// What the unknown cells of a ROS map are.
        unknown: Option<Unknown>, for MAP, as "wall|free", default "wall";
        /// Where a map that states no place lies in the world, as GDAL's six numbers.
        transform: Option<[f64; 6]>, for MAP | CHUNKED, as "X,DX,0,Y,0,DY";
        /// The reference system of a map that states none: an EPSG code, or WKT.
        crs: Option<Crs>, for MAP | CHUNKED, as "CODE";
    }
    "Laid over the map" {
        /// Lines or polygons that become walls: a GeoJSON, a GeoPackage or a Shapefile.
        barrier: Vec<Shapes>, for MAP | CHUNKED, as "FILE";
        /// Lines or polygons that get a cost, or each the class or the cost in a column. Later files win, and barriers
        /// win over all.
        burn: Vec<Burn>, for MAP | CHUNKED, as "FILE:COST|COLUMN";
        /// A ROS mask whose occupied cells are walls.
        keepout: Option<PathBuf>, for MAP, as "YAML";
        /// A ROS mask of speed limits: half the speed is twice the cost.
        speed_mask: Option<PathBuf>, for MAP, as "YAML";
        /// The percent of full speed is BASE + MULTIPLIER × the mask's occupancy.
        speed_scale: Option<[f64; 2]>, for MAP, as "BASE,MULTIPLIER", default "100,-1", needs speed_mask;
    }
    "Slopes" {
        /// Heights, whose slopes bear on the cost of each step. If they are the map itself, all cells cost 1.
        elevation: Option<Elevation>, for MAP | CHUNKED, as "RASTER";
        /// The band of the raster of heights, from 1.
        elevation_band: Option<usize>, for MAP, as "N", needs elevation;
        /// The unit of the heights: m, ft, us-ft, dm or cm.
        height_unit: Option<Unit>, for MAP | CHUNKED, as "UNIT", default "the raster's, or m", needs elevation;
        /// What slope does to a step's cost: tobler, tobler-relative, naismith, none, or a table of slope,factor.
        slope: Option<SlopeModel>, for MAP | CHUNKED, as "NAME|FILE", default "tobler, if all cells cost 1", needs elevation;
        /// Close each step that rises by more, in the unit of the heights.
        max_climb: Option<f64>, for MAP | CHUNKED, as "H", needs elevation;
        /// Close each step that falls by more, in the unit of the heights.
        max_drop: Option<f64>, for MAP | CHUNKED, as "H", needs elevation;
        /// Close each step that slopes by more, up or down.
        max_slope: Option<f64>, for MAP | CHUNKED, as "PERCENT", needs elevation;
    }
    "An agent with a size" {
        /// A square agent of N×N cells, named by its top left one.
        size: Option<usize>, for MAP, as "N", default "1";
        /// A round agent: cells this near to a wall are closed. R is in cells, or with `world` a length.
        radius: Option<f64>, for MAP, as "R", default "0";
        /// Add COST at the radius, fading to 0 over DISTANCE, to keep paths off walls.
        clearance: Option<[f64; 2]>, for MAP, as "COST,DISTANCE";
    }
    "Edges" {
        /// A thin wall between two cells that share a side; or a CSV of from_row,from_col,to_row,to_col.
        fence: Vec<Pairs>, for MAP, as "R,C:R,C|FILE";
        /// The cost of one step, one way, which `wall` closes; or a CSV of such steps.
        edge: Vec<Pairs>, for MAP, as "R,C:R,C:COST|FILE";
        /// A further move, one way, which costs 0 by default; or a CSV of such moves.
        portal: Vec<Pairs>, for MAP, as "R,C:R,C[:COST]|FILE";
        /// Cells that can be left in one direction alone: those that hold ^ > v <, or in a program, any.
        one_way: Option<Arrows>, for MAP, as "";
        /// The last column, or row, adjoins the first.
        wrap: Option<Wrap>, for MAP, as "cols|rows|both";
    }
    "Rules" {
        /// The cost of each 90° of turning. 45° is half, and reversing is twice.
        turn: Option<f64>, for UNDER_RULES, as "COST";
        /// The heading at the start: a compass word like northeast, or degrees clockwise from up.
        facing: Option<Heading>, for UNDER_RULES, as "HEADING", needs turn | fewest_turns | run | max_turn;
        /// The heading of the last step.
        arrive: Option<Heading>, for UNDER_RULES, as "HEADING";
        /// No turn is sharper, the first included.
        max_turn: Option<f64>, for UNDER_RULES, as "DEGREES";
        /// Of the cheapest paths, take one with the fewest turns.
        fewest_turns: bool, for UNDER_RULES & !BEST_PATHS, as "";
        /// The least and the most steps of every straight run, as in 1..3 or 4.. on a command line.
        run: Option<Run>, for UNDER_RULES, as "MIN..MAX";
        /// Doors and their keys: cells B open once a cell b has been visited.
        door: Vec<Door>, for UNDER_RULES, as "B=b";
        /// Visit every cell with one of these letters, or these places, in the best order.
        collect: Place, for UNDER_RULES, as "LETTERS|R,C|FILE";
        /// Stop at these places on the way, in the order given.
        via: Place, for UNDER_RULES, as "R,C|FILE";
        /// Take up to 20 stops in the best order.
        any_order: bool, for UNDER_RULES, as "", needs via;
        /// Step into a wall up to N times, as into a cell of cost 1.
        break_walls: Option<usize>, for UNDER_RULES, as "N", default "0";
        /// A cell's number is the length of every jump from it, and each jump costs 1.
        jump: bool, for UNDER_RULES, as "";
    }
    "Many agents" {
        /// Let every move take one tick, on a map whose costs differ.
        ignore_costs: bool, for AGENTS, as "";
        /// The rounds of improvement after the first plan; 0 for none.
        effort: Option<usize>, for FLEET, as "N", default "100; with seconds, as many as fit";
        /// The most time for all of it. The plan then depends on the machine.
        seconds: Option<f64>, for FLEET, as "S";
        /// The configurations that the search for a first plan may try.
        budget: Option<usize>, for FLEET, as "N", default "what takes a few seconds";
    }
}
