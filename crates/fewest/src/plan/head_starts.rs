//! Trying out between which ends a map's hierarchy is slower than no index.
//!
//! Trials count cells and not time, so equal maps always get equal plans.

use super::run::{Kernels, Runner, SearchSettings, World};
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::index::Index;
use crate::index::head_starts::HeadStarts;
use crate::kernels::{Ends, Seed};
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::Views;

/// The pairs that are tried for each class of distances, and the most cells that are looked at to find them.
const PAIRS: usize = 48;
const MOST_SAMPLED: usize = 1024;
/// A plain search may take this many times the mean effort of a climb.
const BUDGET_IN_CLIMBS: f64 = 4.0;
/// A climb's count leaves out the table and the unpacking of its path, which take about this much more.
const UNCOUNTED: f64 = 1.3;
/// Where the plain search takes this many times the effort, it will not catch up between ends that lie farther apart.
const HOPELESS: f64 = 3.0;
/// The effort of a search that touches no cell.
const EFFORT_OF_ASKING: f64 = 300.0;

/// Gives a new index its head starts, if it is of the kind that has them.
pub(crate) fn fit(index: &mut Index, terrain: &Terrain, views: &Views) -> Result<()> {
    if !matches!(index, Index::Hierarchy(_)) {
        return Ok(());
    }
    let mut trials = Trials { world: World { terrain, views, index: Some(index) }, kernels: Kernels::default() };
    let fitted = trials.head_starts()?;
    if let Index::Hierarchy(hierarchy) = index {
        hierarchy.head_starts = fitted;
    }
    Ok(())
}

struct Trials<'a> {
    world: World<'a>,
    kernels: Kernels,
}

/// The mean efforts of the two ways to answer.
struct Race {
    climbing: f64,
    with_head_start: f64,
}

impl Trials<'_> {
    fn head_starts(&mut self) -> Result<HeadStarts> {
        let shape = self.world.terrain.stacked().shape;
        let mut head_starts = HeadStarts::default();
        while head_starts.next_steps() < shape.rows().max(shape.cols()) as u64 {
            let race = self.race(&pairs_apart(self.world.terrain, head_starts.next_steps()))?;
            if race.with_head_start > HOPELESS * race.climbing {
                break;
            }
            head_starts.push((race.with_head_start < race.climbing).then_some(BUDGET_IN_CLIMBS * race.climbing));
        }
        Ok(head_starts)
    }

    fn race(&mut self, pairs: &[[At; 2]]) -> Result<Race> {
        let mean = |sum: f64| EFFORT_OF_ASKING + sum / pairs.len().max(1) as f64;
        let mut climbs = Vec::new();
        for &pair in pairs {
            climbs.extend(self.effort(self.world, pair, f64::INFINITY)?.map(|effort| effort * UNCOUNTED));
        }
        let climbing = mean(climbs.iter().sum());
        let budget = BUDGET_IN_CLIMBS * climbing;
        let mut spent = 0.0;
        for (&pair, climb) in pairs.iter().zip(climbs) {
            spent += self.effort(World { index: None, ..self.world }, pair, budget)?.unwrap_or(budget + climb);
        }
        Ok(Race { climbing, with_head_start: mean(spent) })
    }

    /// The effort of finding a path; `None` if that is past the budget.
    fn effort(&mut self, world: World, [start, goal]: [At; 2], budget: f64) -> Result<Option<f64>> {
        let starts = [Seed { at: start, cost: 0.0 }];
        let ends = Ends { goals: &[goal], ..Ends::outward(&starts) };
        let mut runner = Runner::new(world, &mut self.kernels, SearchSettings::default());
        runner.trial(budget, |runner| runner.without_edges(ends, &mut Vec::new()).map(drop))
    }
}

/// Pairs of free cells from all over the map, in all directions.
fn pairs_apart(terrain: &Terrain, steps: u64) -> Vec<[At; 2]> {
    let layout = terrain.stacked();
    let steps = steps as i64;
    let pair = |(turn, start): (usize, At)| {
        // An irrational rate, and another than that of the sample.
        let aside = ((turn as f64 * 0.7549).fract() * (2 * steps + 1) as f64) as i64 - steps;
        let [rows, cols] = [[steps, aside], [aside, steps], [-steps, aside], [aside, -steps]][turn % 4];
        let [row, col] = [layout.cell(start).row() as i64 + rows, layout.cell(start).col() as i64 + cols];
        let goal = layout.locate(Cell::new(row.try_into().ok()?, col.try_into().ok()?)).ok()?;
        (terrain.is_free(start) && terrain.is_free(goal)).then_some([start, goal])
    };
    layout.sample(MOST_SAMPLED).enumerate().filter_map(pair).take(PAIRS).collect()
}
