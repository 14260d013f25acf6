//! The cost from every start to every goal.

use super::batch::Batch;
use super::map::Map;
use super::query::Query;
use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::tolerance::Limit;
use crate::plan::matrix::{Form, FormChoice, Matrix};
use crate::plan::run::Runner;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;

/// The most pairs that a matrix may have.
pub(super) const MOST_PAIRS: usize = 1_000_000_000;

/// The starts, or the goals.
struct Side {
    /// The cells, sorted, and each once.
    cells: Vec<At>,
    /// Where each end, as it was given, stands among those.
    places: Vec<usize>,
}

impl Side {
    fn new(given: &[At]) -> Allocated<Self> {
        let mut cells = memory::copy(given)?;
        cells.sort_unstable();
        cells.dedup();
        let places = memory::collect(given.iter().map(|at| cells.partition_point(|cell| cell < at)))?;
        Ok(Self { cells, places })
    }
}

impl Map {
    /// The cost from every start to every goal, in one row for each start.
    pub fn matrix(&self, query: &Query) -> Result<Vec<Option<f64>>> {
        let rows = query.starts.len();
        let cols = query.goals.len();
        require!(
            rows.saturating_mul(cols) <= MOST_PAIRS,
            "a matrix of {rows}×{cols} is past the limit of {MOST_PAIRS} pairs"
        );
        let batch = Batch::new(self, query)?;
        let starts = Side::new(&batch.starts)?;
        let goals = Side::new(&batch.goals)?;
        let limit = Limit::new(query.options.limit()?, self.terrain.properties().sums());
        let matrix = Matrix { starts: &starts.cells, goals: &goals.cells, limit };
        let options = query.options.for_part();
        let FormChoice { form, first_sweep } = self.searcher().with_scratch(|scratch| {
            let runner = &mut Runner::new(self.world(), &mut scratch.kernels, options.settings());
            matrix.choose_form(runner, options.batch_request())
        })?;
        let cell = |at: At| -> [Cell; 1] { [self.terrain.layout().cell(at)] };
        let Form::Sweeps(way) = form else {
            return batch.each(rows * cols, |searcher, pair| {
                searcher.distance_between(&cell(batch.starts[pair / cols]), &cell(batch.goals[pair % cols]), &options)
            });
        };

        let (origins, _) = matrix.sides(way);
        let sweeps = batch.each(origins.len(), |searcher, index| match &first_sweep {
            Some(costs) if index == 0 => Ok(memory::copy(costs)?),
            _ => searcher.ask(&cell(origins[index]), &options, |question| {
                Matrix { limit: question.limit, ..matrix }.sweep(&mut question.runner, way, index)
            }),
        })?;
        let mut costs = memory::with_capacity(rows * cols)?;
        for &start in &starts.places {
            let row = goals.places.iter().map(|&goal| match way {
                SearchDirection::Outward => sweeps[start][goal],
                SearchDirection::Inward => sweeps[goal][start],
            });
            costs.extend(row.map(|cost| cost.is_finite().then_some(cost)));
        }
        Ok(costs)
    }
}
