//! A map's edges as a snapshot holds them. Numbers are kept as bits, since JSON has no infinity.

use fewest::internal::memory;
use fewest::{Cell, Map, Shape, Slope};
use serde::{Deserialize, Serialize};

use super::spec::{ARROWS, EdgesSpec, MapSpec, Pairs, Place};
use crate::error::Result;

/// Two row-major indexes and a cost.
type Stored = (usize, usize, u64);

#[derive(Serialize, Deserialize)]
pub(super) struct StoredEdges {
    fences: Vec<Stored>,
    costs: Vec<Stored>,
    portals: Vec<Stored>,
    /// The cells of each of the four arrows.
    one_way: [Vec<usize>; 4],
    wrap: Option<String>,
    /// Only with heights.
    slope: Option<String>,
    slope_table: Option<Vec<(f64, f64)>>,
    /// The greatest climb, drop and slope.
    limits: [Option<u64>; 3],
}

impl StoredEdges {
    pub fn of(map: &Map) -> Result<Self> {
        let index = |cell| map.shape().index(cell).unwrap_or(0);
        let stored = |(from, to, cost): (Cell, Cell, f64)| (index(from), index(to), cost.to_bits());
        let pointing =
            |(_, wanted)| map.one_way().filter(|&(_, way)| way == wanted).map(|(cell, _)| index(cell)).collect();
        let slope = map.slope();
        Ok(Self {
            fences: memory::collect(map.fences().map(|(a, b)| stored((a, b, 0.0))))?,
            costs: memory::collect(map.edges()?.into_iter().map(stored))?,
            portals: memory::collect(map.portals().map(stored))?,
            one_way: ARROWS.map(pointing),
            wrap: map.wrap().map(|wrap| wrap.to_string()),
            slope: slope.map(Slope::to_string),
            slope_table: if let Some(Slope::Table(rows)) = slope { Some(rows.clone()) } else { None },
            limits: [map.max_climb(), map.max_drop(), map.max_slope()].map(|most| most.map(f64::to_bits)),
        })
    }

    /// A spec that says nothing else.
    pub fn into_spec(self, shape: Shape) -> Result<MapSpec> {
        let known = |stored: Vec<Stored>| {
            let pairs =
                stored.into_iter().map(|(from, to, cost)| (shape.cell(from), shape.cell(to), f64::from_bits(cost)));
            vec![Pairs::Known(pairs.collect())]
        };
        let cells =
            |indexes: Vec<usize>| vec![Place::Cells(indexes.into_iter().map(|index| shape.cell(index)).collect())];
        let edges = EdgesSpec {
            fences: known(self.fences),
            costs: known(self.costs),
            portals: known(self.portals),
            one_way: ARROWS.into_iter().map(|(_, way)| way).zip(self.one_way.map(cells)).collect(),
            arrows: false,
            wrap: self.wrap.map(|name| name.parse()).transpose()?,
        };
        let slope = match self.slope_table {
            Some(rows) => Some(Slope::Table(rows)),
            None => self.slope.map(|name| name.parse()).transpose()?,
        };
        let [max_climb, max_drop, max_slope] = self.limits.map(|most| most.map(f64::from_bits));
        Ok(MapSpec { edges, slope, max_climb, max_drop, max_slope, ..MapSpec::default() })
    }
}
