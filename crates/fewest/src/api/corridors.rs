//! The mosaic of the corridors of a network's links.

use std::sync::Mutex;

use super::batch::Batch;
use super::map::Map;
use super::network::Link;
use super::query::{Options, Query};
use super::searcher::Searcher;
use super::zone::{Zone, cells_of};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::threads::lock;
use crate::base::tolerance::{Limit, Sums};
use crate::kernels::Ends;
use crate::kernels::spanning::Bridge;

impl Map {
    /// For each cell, in row-major order, the least over some links of: the cost of the best path between the link's
    /// zones by way of that cell, less the link's own cost. It is infinite beyond the query's [slack](Query::slack).
    ///
    /// ```
    /// use fewest::{Cell, Grid, Map, Query};
    /// let map = Map::builder(Grid::new((1, 5), &[1; 5])?).build()?;
    /// let zones = [vec![Cell::new(0, 0)], vec![Cell::new(0, 2)]];
    /// let links = map.neighbour_links(&zones, &Query::default())?;
    /// assert_eq!(map.corridors(&zones, &links, &Query::default().slack(2.0))?, [0.0, 0.0, 0.0, 2.0, f64::INFINITY]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn corridors(&self, zones: &[impl Zone], links: &[Link], query: &Query) -> Result<Vec<f64>> {
        let slack = query.options.slack()?;
        let options = Options { slack: None, ..query.options.for_part() };
        let limit = options.limit()?;
        let limit_of = |cost: f64| (cost + slack).min(limit);
        let bridges = links.iter().map(|link| Bridge { from: link.from, to: link.to, cost: link.path.cost() });
        let can_turn = self.terrain.properties().is_symmetric && options.overlay.is_none();
        let stars = stars(memory::collect(bridges)?, zones.len(), can_turn)?;
        let mosaic = Mutex::new(memory::filled(self.shape().cells(), f64::INFINITY)?);
        let lower = |first: usize, sums: &[f64], cost: f64| {
            let limit = Limit::new(limit_of(cost), Sums::Rounded);
            for (least, &sum) in lock(&mosaic)[first..].iter_mut().zip(sums) {
                *least = least.min((limit.clip(sum) - cost).max(0.0));
            }
        };
        let add_star = |searcher: &mut Searcher, star: usize| {
            let star = &stars[star];
            let options = Options { limit: Some(limit_of(star[0].cost)), ..options.clone() };
            searcher.ask(&cells_of([&zones[star[0].from]])?, &options, |question| {
                let near = question.sweep_near_starts()?;
                for &Bridge { to, cost, .. } in star {
                    let goals = cells_of([&zones[to]])?;
                    if let Some(form) = near {
                        let seeds = question.seeds_at(&goals)?;
                        let ends = Ends { limit: Limit::new(limit_of(cost), Sums::Rounded), ..Ends::outward(&seeds) };
                        question.runner.corridor_by_tiles(form, ends, &|first, sums| lower(first, sums, cost))?;
                    } else {
                        // A smooth path's cost is not quite that of its fields.
                        let sums = question.corridor(&goals)?;
                        lower(0, &sums, sums.iter().copied().fold(f64::MAX, f64::min));
                    }
                }
                Ok(())
            })
        };
        Batch::new(self, &query.with_ends(Vec::new(), Vec::new()))?.each(stars.len(), add_star)?;
        Ok(std::mem::take(&mut lock(&mosaic)))
    }
}

/// Groups links by the zone that they leave, each group with its dearest link first, so that one field serves a group.
/// Links that cost the same both ways are turned to join a zone whose field must reach that far anyway.
fn stars(mut bridges: Vec<Bridge>, zones: usize, can_turn: bool) -> Allocated<Vec<Vec<Bridge>>> {
    bridges.sort_unstable_by(|a, b| b.cost.total_cmp(&a.cost));
    let mut stars = memory::filled(zones, Vec::new())?;
    for Bridge { mut from, mut to, cost } in bridges {
        if can_turn && stars[to].len() > stars[from].len() {
            (from, to) = (to, from);
        }
        memory::push(&mut stars[from], Bridge { from, to, cost })?;
    }
    stars.retain(|star| !star.is_empty());
    Ok(stars)
}
