//! The questions whose ends are zones.

use fewest::internal::memory;
use fewest::{Cell, Link, Map, Query};

use super::{Level, Message, Notice, Question, Route, Scene};
use crate::error::Result;
use crate::{Features, Id};

/// Links between zones, each with the ids of its ends.
pub struct Network(pub Vec<Route>);

impl Question {
    /// Of the zones of its starts, and of its goals. One that has none is called by its number.
    pub fn ids(&self) -> [Vec<Id>; 2] {
        [&self.numberings.starts, &self.numberings.goals].map(|ends| ends.zoning.ids())
    }

    /// Whether each of its ends is one cell, with no id.
    pub fn has_plain_ends(&self) -> bool {
        self.numberings.starts.zoning.is_plain() && self.numberings.goals.zoning.is_plain()
    }

    /// How many rows and columns its matrix has.
    pub fn sides(&self) -> [usize; 2] {
        [&self.numberings.starts, &self.numberings.goals].map(|ends| ends.zoning.len())
    }

    /// The cost from each zone of starts to each of goals; infinite where there is no path. `query` is its own.
    pub fn matrix(&self, map: &Map, query: &Query) -> Result<Vec<f64>> {
        let [rows, cols] = self.sides();
        if [rows, cols] == [self.starts.len(), self.goals.len()] && self.has_plain_ends() {
            return Ok(memory::collect(map.matrix(query)?.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY)))?);
        }
        let from = self.numberings.starts.group(&self.starts)?;
        let to = self.numberings.goals.group(&self.goals)?;
        let [(kept_rows, from), (kept_cols, to)] = [from, to].map(without_empty);
        let found = map.zone_matrix(&from, &to, query)?;
        let mut costs = memory::filled(rows.saturating_mul(cols), f64::INFINITY)?;
        let places = kept_rows.iter().flat_map(|row| kept_cols.iter().map(move |col| row * cols + col));
        places.zip(found).for_each(|(place, cost)| costs[place] = cost.unwrap_or(f64::INFINITY));
        Ok(costs)
    }

    /// The minimum spanning tree of its zones, or a link for all pairs. `query` is its own.
    pub fn network(&self, map: &Map, query: &Query, all_pairs: bool) -> Result<Network> {
        let (numbers, zones) = without_empty(self.numberings.starts.group(&self.starts)?);
        let links = if all_pairs { map.all_links(&zones, query) } else { map.network(&zones, query) }?;
        let [ids, _] = self.ids();
        let route = |Link { from, to, path, .. }| {
            let start_index = numbers[from];
            let goal = numbers[to];
            let ids = [start_index, goal].map(|zone| Some(ids[zone].clone()));
            Route { order: path.order().into(), path, is_snapped: false, start_index, goal_index: Some(goal), ids }
        };
        Ok(Network(links.into_iter().map(route).collect()))
    }

    /// The warning for a network that leaves some of its zones apart.
    pub fn gaps_in(&self, network: &Network) -> Option<Notice> {
        let [zones, _] = self.sides();
        let mut groups: Vec<usize> = (0..zones).collect();
        for route in &network.0 {
            let [kept, merged] = [route.start_index, route.goal_index?].map(|zone| groups[zone]);
            if kept != merged {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            }
        }
        let count =
            std::collections::BTreeSet::from_iter(self.numberings.starts.zones().map(|zone| groups[zone])).len();
        let words = format!("the zones fall into {count} groups that no path joins");
        (count > 1).then(|| Level::Warning.notice(Message::new(words)))
    }
}

/// Those of which any cell is left, and their numbers.
fn without_empty(zones: Vec<Vec<Cell>>) -> (Vec<usize>, Vec<Vec<Cell>>) {
    zones.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty()).unzip()
}

impl Network {
    /// Of all its links.
    pub fn cost(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, route| sum + route.path.cost())
    }
}

impl Scene {
    /// Lines with `cost`, and with `from` and `to` where their ends have ids.
    pub fn lines<'a>(&self, routes: impl IntoIterator<Item = &'a Route>) -> Result<Features> {
        let mut features = Features::new(&self.info)?;
        for Route { path, ids: [from, to], .. } in routes {
            features.add_path(path, &self.map, from.as_ref(), to.as_ref());
        }
        Ok(features)
    }
}
