//! Costs and links between zones, each of which is any number of cells.

use super::batch::Batch;
use super::field::Field;
use super::map::Map;
use super::matrix::MOST_PAIRS;
use super::path::Path;
use super::query::{Options, Query};
use super::searcher::Searcher;
use super::zone::{Run, Zone, cells_of, size_of_zone};
use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::kernels::spanning::{Bridge, Catchments, spanning_forest};
use crate::plan::run::{Cost, Runner};
use crate::plan::zones::{TreeForm, ZoneMatrixForm, fields_give_all_links, matrix_form, tree_form};

/// A best path between two zones of a [network](Map::network).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The index of the zone that the link leaves, among the zones given.
    pub from: usize,
    /// The index of the zone that the link reaches, among the zones given.
    pub to: usize,
    /// The path from a cell of one zone to a cell of the other.
    pub path: Path,
}

/// Networks take a query's options, and ignore its own ends.
///
/// ```
/// use fewest::{Cell, Grid, Map, Query};
/// let map = Map::builder(Grid::new((1, 9), &[1; 9])?).build()?;
/// let zones = [vec![Cell::new(0, 0), Cell::new(0, 1)], vec![Cell::new(0, 8)], vec![Cell::new(0, 4)]];
/// assert_eq!(map.zone_matrix(&zones[..1], &zones, &Query::default())?, [Some(0.0), Some(7.0), Some(3.0)]);
/// let tree = map.network(&zones, &Query::default())?;
/// let links = Vec::from_iter(tree.iter().map(|link| (link.from, link.to, link.path.cost())));
/// assert_eq!(links, [(0, 2, 3.0), (1, 2, 4.0)]);
/// assert_eq!(map.all_links(&zones, &Query::default())?.len(), 3);
/// # Ok::<(), fewest::Error>(())
/// ```
impl Map {
    /// The least cost from any cell of each zone to any of each other, in one row for each zone of `from`.
    pub fn zone_matrix(&self, from: &[impl Zone], to: &[impl Zone], query: &Query) -> Result<Vec<Option<f64>>> {
        let (rows, cols) = (from.len(), to.len());
        require!(
            rows.saturating_mul(cols) <= MOST_PAIRS,
            "a matrix of {rows}×{cols} is past the limit of {MOST_PAIRS} pairs"
        );
        let are_cells = from.iter().map(size_of_zone).chain(to.iter().map(size_of_zone)).all(|size| size == 1);
        let form = matrix_form(self.terrain.properties(), query.options.batch_request(), [rows, cols], are_cells);
        if let ZoneMatrixForm::Cells = form {
            return self.matrix(&query.with_ends(cells_of(from)?, cells_of(to)?));
        }
        self.check_zones(to, |cell| query.options.goal(self, cell))?;
        let query = query.with_ends(Vec::new(), Vec::new());
        let batch = Batch::new(self, &query)?;
        let options = query.options.for_part();
        if let ZoneMatrixForm::Pairs = form {
            return batch.each(rows * cols, |searcher, pair| {
                searcher.distance_between(&cells_of([&from[pair / cols]])?, &cells_of([&to[pair % cols]])?, &options)
            });
        }
        if let ZoneMatrixForm::InwardFields = form {
            self.check_zones(from, |cell| self.terrain.end(cell))?;
            let options = Options { inward: true, ..options };
            let columns = batch.each(cols, |searcher, col| {
                let field = searcher.ask(&cells_of([&to[col]])?, &options, |question| question.field())?;
                Ok(memory::collect(from.iter().map(|zone| nearest_in(zone, &field).map(|(_, cost)| cost)))?)
            })?;
            return Ok(memory::collect((0..rows * cols).map(|pair| columns[pair % cols][pair / cols]))?);
        }
        let rows = batch.each(rows, |searcher, row| {
            let field = searcher.ask(&cells_of([&from[row]])?, &options, |question| question.field())?;
            let cost = |zone| nearest_in(zone, &field).map(|(_, cost)| cost);
            Ok(memory::collect(to.iter().map(cost))?)
        })?;
        Ok(memory::collect(rows.into_iter().flatten())?)
    }

    /// The minimum spanning tree of the zones, or a tree for each group that can be joined; in the order of the zones.
    /// Where the two ways between zones differ in cost, a link goes the cheaper.
    ///
    /// If they never differ, as under the `mean` model on level ground, this takes the time of a few fields.
    /// Otherwise it takes a field for each zone.
    pub fn network(&self, zones: &[impl Zone], query: &Query) -> Result<Vec<Link>> {
        let options = &query.options;
        let cells = zones.iter().map(size_of_zone).sum();
        let form = tree_form(self.terrain.properties(), options.batch_request(), cells);
        if let TreeForm::Matrix = form {
            return self.links(zones, &spanning_forest(zones.len(), self.cheaper_ways(zones, query)?)?, query);
        }
        let field = self.field_of_zones(zones, options)?;
        let catchments = catchments_of(zones, &field)?;
        let tree = spanning_forest(zones.len(), catchments.bridges()?)?;
        if let TreeForm::CatchmentsAndSearches = form {
            return self.links(zones, &tree, query);
        }
        let link = |runner: &mut Runner, bridge @ Bridge { from, to, cost }| {
            let mut path = Path::traced(Cost::Double(cost), &catchments.trail(bridge)?, 0.0, runner)?;
            path.start_index =
                zones[from].runs().flat_map(Run::cells).position(|cell| cell == path.start()).unwrap_or(0);
            path.goal_index = zones[to].runs().flat_map(Run::cells).position(|cell| cell == path.goal()).or(Some(0));
            Ok(Link { from, to, path })
        };
        field
            .sources
            .search(&self.terrain, &self.views, |runner| tree.iter().map(|&bridge| link(runner, bridge)).collect())
    }

    /// A link for every two zones whose catchments touch, in the order of the zones. It goes the cheaper way, and may
    /// pass through the catchment of a third.
    pub fn neighbour_links(&self, zones: &[impl Zone], query: &Query) -> Result<Vec<Link>> {
        let options = &query.options;
        require!(options.rules.is_none(), "under rules, a cell's nearest zone depends on how it was reached");
        let field = self.field_of_zones(zones, &Options { limit: None, ..options.clone() })?;
        let mut bridges = catchments_of(zones, &field)?.bridges()?;
        drop(field);
        bridges.sort_unstable_by_key(|bridge| [bridge.from, bridge.to]);
        if self.terrain.properties().is_symmetric && options.overlay.is_none() {
            return self.links(zones, &bridges, query);
        }
        let both_ways = bridges.iter().flat_map(|&forth| [forth, Bridge { from: forth.to, to: forth.from, ..forth }]);
        let mut links = self.links(zones, &memory::collect(both_ways)?, query)?;
        links.dedup_by(|back, forth| {
            let is_reverse = (back.from, back.to) == (forth.to, forth.from);
            if is_reverse && is_cheaper(back.path.cost(), forth.path.cost()) {
                std::mem::swap(back, forth);
            }
            is_reverse
        });
        Ok(links)
    }

    fn field_of_zones(&self, zones: &[impl Zone], options: &Options) -> Result<Field> {
        require!(options.start_costs.is_empty(), "a network takes no starting costs");
        let options = Options { inward: false, ..options.clone() };
        self.searcher().ask(&cells_of(zones)?, &options, |question| question.field())
    }

    /// A link for every two zones that can be joined.
    pub fn all_links(&self, zones: &[impl Zone], query: &Query) -> Result<Vec<Link>> {
        if !fields_give_all_links(self.terrain.properties(), query.options.batch_request()) {
            return self.links(zones, &self.cheaper_ways(zones, query)?, query);
        }
        self.check_zones(zones, |cell| self.terrain.end(cell))?;
        let query = query.with_ends(Vec::new(), Vec::new());
        let options = query.options.for_part();
        let from_each = Batch::new(self, &query)?.each(zones.len().saturating_sub(1), |searcher, from| {
            let field = searcher.ask(&cells_of([&zones[from]])?, &options, |question| question.field())?;
            let mut links = Vec::new();
            for (to, zone) in zones.iter().enumerate().skip(from + 1) {
                let path = nearest_in(zone, &field).map(|(cell, _)| field.path_to(cell)).transpose()?;
                links.extend(path.flatten().map(|path| Link { from, to, path }));
            }
            Ok(links)
        })?;
        Ok(memory::collect(from_each.into_iter().flatten())?)
    }

    fn check_zones<T>(&self, zones: &[impl Zone], check: impl Fn(Cell) -> Result<T>) -> Result<()> {
        zones.iter().flat_map(Zone::runs).flat_map(Run::cells).try_for_each(|cell| check(cell).map(drop))
    }

    fn cheaper_ways(&self, zones: &[impl Zone], query: &Query) -> Result<Vec<Bridge>> {
        require!(!query.options.closest, "a network links zones, not the cells that are closest to them");
        let costs = self.zone_matrix(zones, zones, query)?;
        let way = |from: usize, to: usize| costs[from * zones.len() + to].map(|cost| Bridge { from, to, cost });
        let cheaper = |forth: Bridge, back: Bridge| if is_cheaper(back.cost, forth.cost) { back } else { forth };
        let pairs = (0..zones.len()).flat_map(|from| (from + 1..zones.len()).map(move |to| (from, to)));
        let ways: Allocated<_> =
            memory::collect(pairs.filter_map(|(a, b)| way(a, b).into_iter().chain(way(b, a)).reduce(cheaper)));
        Ok(ways?)
    }

    fn links(&self, zones: &[impl Zone], chosen: &[Bridge], query: &Query) -> Result<Vec<Link>> {
        let query = query.with_ends(Vec::new(), Vec::new());
        let options = query.options.for_part();
        let link = |searcher: &mut Searcher, index: usize| {
            let Bridge { from, to, .. } = chosen[index];
            Ok(searcher
                .path_between(&cells_of([&zones[from]])?, &cells_of([&zones[to]])?, &options)?
                .map(|path| Link { from, to, path }))
        };
        Ok(memory::collect(Batch::new(self, &query)?.each(chosen.len(), link)?.into_iter().flatten())?)
    }
}

/// Ways that differ by rounding alone go from the earlier zone.
fn is_cheaper(back: f64, forth: f64) -> bool {
    back * (1.0 + 1e-12) < forth
}

fn catchments_of<'a>(zones: &[impl Zone], field: &'a Field) -> Allocated<Catchments<'a>> {
    let zone_of = zones.iter().zip(0..).flat_map(|(zone, number)| std::iter::repeat_n(number, size_of_zone(zone)));
    Catchments::of(field.solved(), &memory::collect(zone_of)?)
}

/// The cell of a zone that has the least distance in a field, and that distance. Of equals, the first.
fn nearest_in(zone: &impl Zone, field: &Field) -> Option<(Cell, f64)> {
    let (mut nearest, mut least) = (None, f64::INFINITY);
    for run in zone.runs() {
        let distances = &field.distances()[field.shape().index(run.first)?..][..run.len as usize];
        for (index, &distance) in (0..).zip(distances) {
            if distance < least {
                (nearest, least) = (Some(run.cell(index)), distance);
            }
        }
        if least == 0.0 {
            break;
        }
    }
    nearest.map(|cell| (cell, least))
}
