//! The answers that are more than a number: corridors, matrices and networks.

use std::collections::BTreeSet;
use std::io::{self, Write};

use fewest::internal::memory;
use fewest::{Cell, Link, Map, Query, Run};
use fewest_io::Id;
use fewest_io::internal::{Result, write_costs};

use crate::places::numbering::{Numbering, Numberings, Route};
use crate::places::shape_cells::ShapeCells;

/// For every cell, the cost of the best path by way of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Corridor {
    /// The cost for each cell, in row-major order, and infinite beyond the limit.
    pub costs: Vec<f64>,
    /// The cells of the starts and the goals.
    pub ends: Vec<Cell>,
}

/// The cost from each of some places or zones, its rows, to each of others, its columns.
#[derive(Clone, Debug)]
pub struct Matrix {
    costs: Vec<f64>,
    ids: [Vec<Id>; 2],
    has_zones: bool,
}

impl Matrix {
    pub(super) fn solve(map: &Map, query: &Query, Numberings { starts, goals, .. }: &Numberings) -> Result<Self> {
        let ids = [starts, goals].map(|ends| ends.zones.ids());
        let has_zones = !(starts.zones.is_plain() && goals.zones.is_plain());
        let or_infinite = |cost: Option<f64>| cost.unwrap_or(f64::INFINITY);
        if starts.is_plain() && goals.is_plain() {
            return Ok(Self {
                costs: memory::collect(map.matrix(query)?.into_iter().map(or_infinite))?,
                ids,
                has_zones,
            });
        }
        let (rows, from) = without_empty(starts.group(query.starts())?);
        let (cols, to) = without_empty(goals.group(query.goals())?);
        let found = map.zone_matrix(&from, &to, query)?;
        let width = ids[1].len();
        let mut costs = memory::filled(ids[0].len().saturating_mul(width), f64::INFINITY)?;
        let indexes = rows.iter().flat_map(|row| cols.iter().map(move |col| row * width + col));
        indexes.zip(found).for_each(|(index, cost)| costs[index] = or_infinite(cost));
        Ok(Self { costs, ids, has_zones })
    }

    /// How many rows and columns it has.
    pub fn shape(&self) -> [usize; 2] {
        self.ids.each_ref().map(Vec::len)
    }

    /// The cost from one row to one column; `None` if there is no path, or no such pair.
    pub fn cost(&self, row: usize, col: usize) -> Option<f64> {
        let [rows, cols] = self.shape();
        (row < rows && col < cols).then(|| self.costs[row * cols + col]).filter(|cost| cost.is_finite())
    }

    /// All costs, row by row; infinite where there is no path.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// All costs without a copy, row by row; infinite where there is no path.
    pub fn into_costs(self) -> Vec<f64> {
        self.costs
    }

    /// The ids of its rows, and of its columns. A place that has none is called by its number.
    pub fn ids(&self) -> &[Vec<Id>; 2] {
        &self.ids
    }

    /// Whether any row or column is a zone, or has an id.
    pub fn has_zones(&self) -> bool {
        self.has_zones
    }

    /// Writes the rows `from,to,cost`.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        write_costs(out, &self.ids, &self.costs)
    }
}

/// Links between zones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    /// Each has the ids of its two zones.
    pub links: Vec<Route>,
    /// The cells of all zones.
    pub cells: Vec<Cell>,
    /// If it was asked for: for each cell, the least over the links of the best path by way of it, less that link's cost.
    pub corridors: Option<Corridor>,
}

/// Which zones of a network are linked.
#[derive(Clone, Copy)]
pub(super) enum Linking {
    Tree,
    Neighbours,
    AllPairs,
}

impl Network {
    /// Finds the network. With a slack, it has corridors.
    pub(super) fn solve(
        map: &Map,
        query: &Query,
        starts: &Numbering,
        linking: Linking,
        slack: Option<f64>,
    ) -> Result<Self> {
        let (numbers, zones) = without_empty(starts.group(query.starts())?);
        let links = match linking {
            Linking::Tree => map.network(&zones, query),
            Linking::Neighbours => map.neighbour_links(&zones, query),
            Linking::AllPairs => map.all_links(&zones, query),
        }?;
        let corridors = slack.map(|slack| map.corridors(&zones, &links, &query.clone().slack(slack))).transpose()?;
        let corridors = corridors.map(|costs| Corridor { costs, ends: Vec::new() });
        let ids = starts.zones.ids();
        let route = |Link { from, to, path, .. }| {
            let ends = [numbers[from], numbers[to]];
            let ids = ends.map(|zone| Some(ids[zone].clone()));
            Route {
                order: path.order().into(),
                path,
                is_snapped: false,
                start_index: ends[0],
                goal_index: Some(ends[1]),
                ids,
            }
        };
        let (mut cells, mut unclaimed) = (Vec::new(), ShapeCells::unclaimed(map.shape()));
        for cell in zones.iter().flatten().copied().flat_map(Run::cells) {
            if unclaimed.add(cell, false, 0)? {
                memory::push(&mut cells, cell)?;
            }
        }
        Ok(Self { links: memory::collect(links.into_iter().map(route))?, cells, corridors })
    }

    /// How many groups of zones its links leave apart.
    pub(super) fn groups(&self, starts: &Numbering) -> usize {
        let mut groups: Vec<usize> = (0..starts.zones.len()).collect();
        for link in &self.links {
            let [kept, merged] =
                [link.start_index, link.goal_index.unwrap_or(link.start_index)].map(|zone| groups[zone]);
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
        BTreeSet::from_iter(starts.zones_of_cells().map(|zone| groups[zone])).len()
    }

    /// The cost of all its links.
    pub fn cost(&self) -> f64 {
        self.links.iter().fold(0.0, |sum, link| sum + link.cost())
    }
}

/// The numbers and the cells of the zones of which any cell is left.
fn without_empty(zones: Vec<Vec<Run>>) -> (Vec<usize>, Vec<Vec<Run>>) {
    zones.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty()).unzip()
}
