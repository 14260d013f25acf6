//! The range of a map's costs, kept right under edits in constant time.
//!
//! The least and the greatest cost may be loose, since they are only used as bounds. Two facts decide what a map
//! can be asked, and so are exact: whether all free cells have one cost, and whether all costs are integers.

use crate::base::costs::{Costs, Range, Stored, is_integer, with_costs};
use crate::space::layout::Layout;

/// How many cells are tried for a proof that the costs differ, before all of them are counted.
const SAMPLE: usize = 64;

#[derive(Clone)]
pub(super) struct LiveRange {
    now: Range,
    /// The range before any edit.
    first: Range,
    /// How many costs lie outside that, and a range that holds them too.
    outliers: usize,
    widened: Range,
    /// Taken the first time that a sample proves nothing, and kept up from then on.
    census: Option<Census>,
}

impl LiveRange {
    pub fn new(range: Range) -> Self {
        Self { now: range, first: range, outliers: 0, widened: range, census: None }
    }

    pub fn now(&self) -> Range {
        self.now
    }

    pub fn replace(&mut self, old: f64, new: f64) {
        let is_outlier = |cost: f64| self.first.including(cost) != self.first;
        self.outliers = self.outliers + usize::from(is_outlier(new)) - usize::from(is_outlier(old));
        self.widened = if self.outliers == 0 { self.first } else { self.widened.including(new) };
        if let Some(census) = &mut self.census {
            census.count(old, -1);
            census.count(new, 1);
        }
    }

    /// Works out the range after some edits, and tells whether it changed.
    pub fn settle(&mut self, costs: &Costs, layout: &Layout) -> bool {
        let before = self.now;
        if self.census.is_none() && !sample_confirms(self.widened, costs, layout) {
            self.census = Some(Census::of(costs));
        }
        self.now = self.census.as_ref().map_or(self.widened, |census| census.narrow(self.widened));
        self.now != before
    }
}

/// Whether a few cells show that the map is as mixed as a range says.
fn sample_confirms(range: Range, costs: &Costs, layout: &Layout) -> bool {
    if range.least == range.greatest {
        return true;
    }
    let mut seen: Option<Range> = None;
    layout.sample(SAMPLE).map(|at| costs.get(at as usize)).filter(|cost| cost.is_finite()).any(|cost| {
        let sampled = seen.insert(seen.unwrap_or(Range::new(cost, cost, true)).including(cost));
        sampled.least < sampled.greatest && sampled.integer == range.integer
    })
}

/// Sums over the free cells. `n` numbers are all equal just if `n` × the sum of their squares is the square of their
/// sum. That is applied to each half of a cost's bits, so that nothing overflows.
#[derive(Clone, Default)]
struct Census {
    cells: i64,
    fractions: i64,
    sums: [i128; 2],
    squares: [i128; 2],
}

impl Census {
    fn of(costs: &Costs) -> Self {
        let mut census = Self::default();
        with_costs!(costs, cells => {
            cells.chunk_by(|a, b| a == b).for_each(|run| census.count(run[0].cost(), run.len() as i64));
        });
        census
    }

    fn count(&mut self, cost: f64, times: i64) {
        if cost.is_infinite() {
            return;
        }
        self.cells += times;
        self.fractions += if is_integer(cost) { 0 } else { times };
        let bits = cost.to_bits();
        for (half, value) in [bits >> 32, bits & u64::from(u32::MAX)].map(i128::from).into_iter().enumerate() {
            self.sums[half] += value * i128::from(times);
            self.squares[half] += value * value * i128::from(times);
        }
    }

    fn narrow(&self, bounds: Range) -> Range {
        let cells = i128::from(self.cells);
        if cells == 0 {
            return Range::new(f64::INFINITY, 0.0, true);
        }
        if (0..2).all(|half| cells * self.squares[half] == self.sums[half].pow(2)) {
            let [high, low] = self.sums.map(|sum| (sum / cells) as u64);
            let cost = f64::from_bits(high << 32 | low);
            return Range::new(cost, cost, is_integer(cost));
        }
        Range { integer: self.fractions == 0, ..bounds }
    }
}
