//! A scene as plain data, to pass to another process that runs the same release.

use fewest::internal::memory;
use fewest::{Cell, Globe, Grid, Shape};
use serde::{Deserialize, Serialize};

use super::spec::{Elevation, Frame, MapSpec};
use super::stored_edges::StoredEdges;
use super::{Files, Scene};
use crate::error::{Error, Result};
use crate::formats::Format;
use crate::formats::maze::Fences;
use crate::geo::system::System;
use crate::raster::Letters;
use crate::shapes::burning::doubles;
use crate::stated::Scaling;
use crate::{Georeference, MapInfo};

/// All of a scene at one moment. What is as large as the map is kept apart, so that it need not be encoded.
pub struct Snapshot {
    /// All else.
    pub facts: String,
    /// With the map's edits.
    pub costs: ExactCosts,
    /// In row-major order, as the next is too.
    pub heights: Option<Vec<f64>>,
    /// A code for each cell of a map of letters.
    pub letters: Option<Vec<u8>>,
    /// As in a file.
    pub index: Option<Vec<u8>>,
}

/// In row-major order.
pub enum ExactCosts {
    /// Walls are infinite.
    Doubles(Vec<f64>),
    /// For integers that a double would round. Walls are the greatest.
    Longs(Vec<u64>),
}

#[derive(Serialize, Deserialize)]
struct Facts {
    name: String,
    format: Format,
    layers: Option<usize>,
    rows: usize,
    cols: usize,
    /// As bits, since it may be NaN.
    no_data: Option<u64>,
    scaling: Scaling,
    value_unit: Option<String>,
    placing: Option<Placing>,
    /// As row-major indexes.
    starts: Vec<usize>,
    goals: Vec<usize>,
    named: Vec<(String, usize)>,
    other_letters: Vec<char>,
    moves: String,
    corners: String,
    model: String,
    spacing: Vec<f64>,
    globe: Option<[f64; 5]>,
    size: usize,
    radius: f64,
    clearance: (f64, f64),
    world: bool,
    edges: StoredEdges,
    frame: Frame,
    metres_a_unit: f64,
}

#[derive(Serialize, Deserialize)]
struct Placing {
    transform: [f64; 6],
    spacing: [f64; 2],
    system: System,
}

fn cells(shape: Shape) -> impl Iterator<Item = Cell> {
    (0..shape.cells()).map(move |index| shape.cell(index))
}

impl ExactCosts {
    fn of(grid: &Grid) -> Result<Self> {
        let long =
            |cell| grid.cost(cell).map_or(Some(u64::MAX), |_| grid.whole_cost(cell).filter(|&cost| cost < u64::MAX));
        let would_round = |cell| grid.whole_cost(cell) >= Some(1 << f64::MANTISSA_DIGITS);
        if cells(grid.shape()).any(would_round) && cells(grid.shape()).all(|cell| long(cell).is_some()) {
            return Ok(Self::Longs(memory::collect(cells(grid.shape()).map(|cell| long(cell).unwrap_or(u64::MAX)))?));
        }
        doubles(grid).map(Self::Doubles)
    }
}

impl Scene {
    /// The costs as they are now, in row-major order, and infinite for walls.
    pub fn costs(&self) -> Result<Vec<f64>> {
        doubles(&self.map.try_grid()?)
    }

    /// Takes it whole.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let Self { map, info, frame, metres_a_unit, files: _ } = self;
        // Taken apart, so that a new fact does not compile until it is kept.
        let MapInfo {
            name,
            format,
            shape,
            no_data,
            scaling,
            value_unit,
            georeference,
            starts,
            goals,
            named,
            letters,
            moves: _,
            fences: _,
            warnings: _,
        } = info;
        let indexes = |cells: &[Cell]| cells.iter().filter_map(|&cell| shape.index(cell)).collect();
        let placing = |world: &Georeference| Placing {
            transform: world.transform(),
            spacing: world.spacing,
            system: world.system.clone(),
        };
        let facts = Facts {
            name: name.clone(),
            format: *format,
            layers: shape.layers(),
            rows: shape.rows(),
            cols: shape.cols(),
            no_data: no_data.map(f64::to_bits),
            scaling: *scaling,
            value_unit: value_unit.clone(),
            named: named.iter().filter_map(|(name, cell)| Some((name.clone(), shape.index(*cell)?))).collect(),
            frame: *frame,
            metres_a_unit: *metres_a_unit,
            placing: georeference.as_ref().map(placing),
            starts: indexes(starts),
            goals: indexes(goals),
            other_letters: letters.as_ref().map_or(Vec::new(), |letters| letters.others.clone()),
            moves: map.moves().to_string(),
            corners: map.corners().to_string(),
            model: map.model().to_string(),
            spacing: map.spacing().into(),
            globe: map.globe().map(Globe::numbers),
            size: map.size(),
            radius: map.radius(),
            clearance: map.clearance(),
            world: map.world_units(),
            edges: StoredEdges::of(map)?,
        };
        Ok(Snapshot {
            facts: serde_json::to_string(&facts).map_err(Error::invalid)?,
            costs: ExactCosts::of(&map.try_grid()?)?,
            heights: map.elevation()?,
            letters: letters.as_ref().map(|letters| memory::copy(&letters.codes)).transpose()?,
            index: map.try_index_bytes()?,
        })
    }

    /// The scene that a snapshot was taken of.
    pub fn restore(snapshot: Snapshot, files: Files) -> Result<Self> {
        let Snapshot { facts, costs, heights, letters, index } = snapshot;
        let facts: Facts =
            serde_json::from_str(&facts).map_err(|_| Error::invalid("this map was stored by another release"))?;
        let shape: Shape = match facts.layers {
            Some(layers) => (layers, facts.rows, facts.cols).into(),
            None => (facts.rows, facts.cols).into(),
        };
        let grid = match costs {
            ExactCosts::Doubles(costs) => Grid::new(shape, &costs)?,
            ExactCosts::Longs(costs) => Grid::with_wall(shape, &costs, u64::MAX)?,
        };
        let cells = |indexes: Vec<usize>| indexes.into_iter().map(|index| shape.cell(index)).collect();
        let georeference = |Placing { transform, spacing, system }| {
            let mut world = Georeference::of_any_cells(shape, transform, system)?;
            world.spacing = spacing;
            Ok::<_, Error>(world)
        };
        let info = MapInfo {
            name: facts.name,
            format: facts.format,
            shape,
            no_data: facts.no_data.map(f64::from_bits),
            georeference: facts.placing.map(georeference).transpose()?,
            scaling: facts.scaling,
            value_unit: facts.value_unit,
            named: facts.named.into_iter().map(|(name, index)| (name, shape.cell(index))).collect(),
            moves: None,
            fences: Fences::default(),
            warnings: Vec::new(),
            starts: cells(facts.starts),
            goals: cells(facts.goals),
            letters: letters.map(|codes| Letters { codes, others: facts.other_letters }),
        };
        let spec = MapSpec {
            moves: Some(facts.moves.parse()?),
            corners: Some(facts.corners.parse()?),
            model: Some(facts.model.parse()?),
            spacing: Some(facts.spacing),
            globe: facts.globe.map(Globe::of_numbers),
            elevation: heights.map(Elevation::Heights),
            size: Some(facts.size),
            radius: Some(facts.radius),
            clearance: Some(facts.clearance),
            world: facts.world,
            ..facts.edges.into_spec(shape)?
        };
        // Its warnings were told when it was first read.
        let built = Self::build(grid, info, None, spec, files, &mut drop)?;
        let mut scene = Self { frame: facts.frame, metres_a_unit: facts.metres_a_unit, ..built };
        if let Some(index) = index {
            scene.map.load_index(&index)?;
        }
        Ok(scene)
    }
}
