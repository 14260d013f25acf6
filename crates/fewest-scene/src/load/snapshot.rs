//! A map as plain data, to pass to another process that runs the same release.

use fewest::internal::memory;
use fewest::{Cell, Distortion, Globe, Grid, Map, MapBuilder, Shape, Slope, TravelMode};
use fewest_io::internal::{Result, Speeds};
use fewest_io::{Error, MapInfo};
use serde::{Deserialize, Serialize};

use super::edges::ARROWS;
use super::{Files, LoadedMap, with};

/// All of a scene at one moment. What is as large as the map is kept apart, so that it need not be encoded.
pub struct Snapshot {
    /// All that is not as large as the map, as JSON.
    pub settings: String,
    /// The costs, with the map's edits.
    pub costs: ExactCosts,
    /// The heights, in row-major order.
    pub heights: Option<Vec<f64>>,
    /// The code of each cell's mode of travel.
    pub modes: Option<Vec<u8>>,
    /// A code for each cell of a map of letters.
    pub letters: Option<Vec<u8>>,
    /// The bytes of its index file.
    pub index: Option<Vec<u8>>,
}

/// A map's costs, in row-major order.
pub enum ExactCosts {
    /// Walls are infinite.
    Doubles(Vec<f64>),
    /// For integers that a double would round. Walls are the greatest.
    Longs(Vec<u64>),
}

fn cells(shape: Shape) -> impl Iterator<Item = Cell> {
    (0..shape.cells()).map(move |index| shape.cell(index))
}

impl ExactCosts {
    fn of(grid: Grid) -> Result<Self> {
        let long =
            |cell| grid.cost(cell).map_or(Some(u64::MAX), |_| grid.whole_cost(cell).filter(|&cost| cost < u64::MAX));
        let would_round = |cell| grid.whole_cost(cell) >= Some(1 << f64::MANTISSA_DIGITS);
        if cells(grid.shape()).any(would_round) && cells(grid.shape()).all(|cell| long(cell).is_some()) {
            return Ok(Self::Longs(memory::collect(cells(grid.shape()).map(|cell| long(cell).unwrap_or(u64::MAX)))?));
        }
        Ok(Self::Doubles(grid.into_costs()?))
    }
}

/// Two row-major indexes and a cost. The cost is kept as bits, since JSON has no infinity.
type StoredEdge = (usize, usize, u64);

#[derive(Serialize, Deserialize)]
struct Settings {
    info: String,
    layers: Option<usize>,
    rows: usize,
    cols: usize,
    moves: String,
    corners: String,
    model: String,
    spacing: Vec<f64>,
    globe: Option<[f64; 5]>,
    /// The columns of the mesh, and its nodes.
    distortion: Option<(usize, Vec<[f64; 3]>)>,
    size: usize,
    radius: f64,
    clearance: (f64, f64),
    world_units: bool,
    slope: Option<String>,
    slope_table: Option<Vec<(f64, f64)>>,
    /// The greatest climb, drop and slope, as bits.
    limits: [Option<u64>; 3],
    fences: Vec<StoredEdge>,
    edges: Vec<StoredEdge>,
    portals: Vec<StoredEdge>,
    /// The cells of each of the four arrows.
    one_way: [Vec<usize>; 4],
    wrap: Option<String>,
    has_floors: bool,
    has_world_places: bool,
    metres_a_unit: f64,
    speeds: Option<Speeds>,
}

impl LoadedMap {
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.snapshot_with(|_| {})
    }

    /// A copy of the map without some of the options that close steps.
    pub fn map_without(&self, options: &[&str]) -> Result<Map> {
        let lift = |settings: &mut Settings| {
            for &option in options {
                match option {
                    "max_climb" => settings.limits[0] = None,
                    "max_drop" => settings.limits[1] = None,
                    "max_slope" => settings.limits[2] = None,
                    "slope" => (settings.slope, settings.slope_table) = (Some(Slope::None.to_string()), None),
                    "size" => settings.size = 1,
                    _ => settings.radius = 0.0,
                }
            }
        };
        Ok(Self::restore(Snapshot { index: None, ..self.snapshot_with(lift)? }, self.files.clone())?.map)
    }

    fn snapshot_with(&self, change: impl FnOnce(&mut Settings)) -> Result<Snapshot> {
        let &Self { ref map, ref info, has_world_places, metres_a_unit, ref speeds, files: _ } = self;
        let shape = map.shape();
        let index = |cell| shape.index(cell).unwrap_or(0);
        let stored = |(from, to, cost): (Cell, Cell, f64)| (index(from), index(to), cost.to_bits());
        let pointing =
            |(_, wanted)| map.one_way().filter(|&(_, way)| way == wanted).map(|(cell, _)| index(cell)).collect();
        let (info, letters) = info.store()?;
        let mut settings = Settings {
            info,
            layers: shape.layers(),
            rows: shape.rows(),
            cols: shape.cols(),
            moves: map.moves().to_string(),
            corners: map.corners().to_string(),
            model: map.model().to_string(),
            spacing: map.spacing().into(),
            globe: map.globe().map(Globe::numbers),
            distortion: map.distortion().map(Distortion::mesh).map(|(cols, nodes)| (cols, nodes.into())),
            size: map.size(),
            radius: map.radius(),
            clearance: map.clearance(),
            world_units: map.world_units(),
            slope: map.slope().map(Slope::to_string),
            slope_table: if let Some(Slope::Table(rows)) = map.slope() { Some(rows.clone()) } else { None },
            limits: [map.max_climb(), map.max_drop(), map.max_slope()].map(|most| most.map(f64::to_bits)),
            fences: memory::collect(map.fences().map(|(a, b)| stored((a, b, 0.0))))?,
            edges: memory::collect(map.edges()?.into_iter().map(stored))?,
            portals: memory::collect(map.portals().map(stored))?,
            one_way: ARROWS.map(pointing),
            wrap: map.wrap().map(|wrap| wrap.to_string()),
            has_floors: map.has_floors(),
            has_world_places,
            metres_a_unit,
            speeds: speeds.clone(),
        };
        change(&mut settings);
        let settings = serde_json::to_string(&settings).map_err(Error::invalid)?;
        Ok(Snapshot {
            settings,
            costs: ExactCosts::of(map.grid()?)?,
            heights: map.elevation()?,
            modes: map.travel_modes()?.map(|modes| modes.into_iter().map(|mode| mode as u8).collect()),
            letters,
            index: map.index_bytes()?,
        })
    }

    pub fn restore(
        Snapshot { settings, costs, heights, modes, letters, index }: Snapshot,
        files: Files,
    ) -> Result<Self> {
        let settings: Settings =
            serde_json::from_str(&settings).map_err(|_| Error::invalid("this map was stored by another release"))?;
        let shape: Shape = match settings.layers {
            Some(layers) => (layers, settings.rows, settings.cols).into(),
            None => (settings.rows, settings.cols).into(),
        };
        let grid = match costs {
            ExactCosts::Doubles(costs) => Grid::new(shape, &costs)?,
            ExactCosts::Longs(costs) => Grid::with_wall(shape, &costs, u64::MAX)?,
        };
        let builder = settings.with_edges(settings.with_steps(Map::builder(grid))?, shape)?;
        let builder = settings.with_slopes(with(builder, heights, MapBuilder::elevation))?;
        let modes = modes.map(|codes| Vec::from_iter(codes.into_iter().map(TravelMode::of_code)));
        let mut map = with(builder, modes, MapBuilder::travel_modes).build()?;
        index.iter().try_for_each(|index| map.load_index(index))?;
        let Settings { info, has_world_places, metres_a_unit, speeds, .. } = settings;
        Ok(Self { map, info: MapInfo::restore(shape, &info, letters)?, has_world_places, metres_a_unit, speeds, files })
    }
}

impl Settings {
    fn with_steps(&self, builder: MapBuilder) -> Result<MapBuilder> {
        let builder = builder.moves(self.moves.parse()?).corners(self.corners.parse()?).model(self.model.parse()?);
        let builder = with(builder.spacing(self.spacing.clone()), self.globe.map(Globe::of_numbers), MapBuilder::globe);
        let distortion = self.distortion.clone().map(|(cols, nodes)| Distortion::new(cols, nodes)).transpose()?;
        let builder = with(builder, distortion, MapBuilder::distortion)
            .size(self.size)
            .radius(self.radius)
            .clearance(self.clearance.0, self.clearance.1);
        let builder = if self.has_floors { builder.floors() } else { builder };
        Ok(if self.world_units { builder.world_units() } else { builder })
    }

    fn with_edges(&self, mut builder: MapBuilder, shape: Shape) -> Result<MapBuilder> {
        let cell = |index| shape.cell(index);
        builder = self.fences.iter().fold(builder, |builder, &(a, b, _)| builder.fence(cell(a), cell(b)));
        builder = self
            .edges
            .iter()
            .fold(builder, |builder, &(a, b, cost)| builder.edge(cell(a), cell(b), f64::from_bits(cost)));
        builder = self
            .portals
            .iter()
            .fold(builder, |builder, &(a, b, cost)| builder.portal(cell(a), cell(b), f64::from_bits(cost)));
        for ((_, direction), indexes) in ARROWS.into_iter().zip(&self.one_way) {
            builder = builder.one_way(indexes.iter().copied().map(cell), direction);
        }
        Ok(with(builder, self.wrap.as_deref().map(str::parse).transpose()?, MapBuilder::wrap))
    }

    fn with_slopes(&self, builder: MapBuilder) -> Result<MapBuilder> {
        let slope = match self.slope_table.clone() {
            Some(rows) => Some(Slope::Table(rows)),
            None => self.slope.as_deref().map(str::parse).transpose()?,
        };
        let [climb, drop, percent] = self.limits.map(|most| most.map(f64::from_bits));
        let builder = with(with(builder, slope, MapBuilder::slope), climb, MapBuilder::max_climb);
        Ok(with(with(builder, drop, MapBuilder::max_drop), percent, MapBuilder::max_slope))
    }
}
