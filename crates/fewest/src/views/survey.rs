//! What kind of map this is, by a sample of its cells. Only speed, and the choice among equal paths, depend on it.

use std::sync::OnceLock;

use crate::base::costs::Spread;
use crate::space::layout::{At, shifted};
use crate::space::moves::Corners;
use crate::space::steps::Step;
use crate::space::terrain::Terrain;

/// With a smaller share of corners, jump point search beats going from cell to cell with 4 moves.
const FEW_CORNERS: f64 = 0.025;
const MOSTLY: f64 = 0.75;
/// Scattered walls hem in this share of cells when they cover a third of a map, and paths begin to wind.
const MANY_HEMMED_IN: f64 = 0.42;

/// Each is sampled when it is first asked for, since most questions need few of them.
#[derive(Default)]
pub(super) struct Findings {
    has_few_corners: OnceLock<bool>,
    is_mostly_corridors: OnceLock<bool>,
    is_winding: OnceLock<bool>,
    is_open_volume: OnceLock<bool>,
    is_patchy: OnceLock<bool>,
    free_share: OnceLock<f64>,
    cell_costs: OnceLock<CellCosts>,
}

impl Findings {
    pub fn forget_costs(&mut self) {
        self.cell_costs.take();
        self.is_patchy.take();
    }
}

/// What is known of the cells that cost something.
#[derive(Clone, Copy)]
struct CellCosts {
    low: f64,
    median: f64,
    high: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    terrain: &'a Terrain,
    findings: &'a Findings,
}

impl<'a> Survey<'a> {
    pub(super) fn new(terrain: &'a Terrain, findings: &'a Findings) -> Self {
        Self { terrain, findings }
    }

    /// The share of a sample's free cells that pass a test.
    fn share(self, size: usize, test: impl Fn(At) -> bool) -> f64 {
        let mut cells = 0;
        let mut passed = 0;
        for at in self.terrain.layout().sample(size).filter(|&at| self.terrain.is_free(at)) {
            cells += 1;
            passed += u32::from(test(at));
        }
        f64::from(passed) / f64::from(cells)
    }

    /// How many of some steps lead to a free cell, and are not closed by an edge.
    fn open_among(self, steps: &[Step], at: At) -> usize {
        let terrain = self.terrain;
        steps.iter().filter(|step| terrain.is_free(shifted(at, step.offset)) && !terrain.is_closed(at, step)).count()
    }

    /// Whether few free cells are at the corner of a wall.
    pub fn has_few_corners(self) -> bool {
        let stride = self.terrain.layout().stride as At;
        let is_free = |at: At| self.terrain.is_free(at);
        let is_corner = |at: At| is_free(at - 1) && is_free(at - stride) && !is_free(at - stride - 1);
        *self.findings.has_few_corners.get_or_init(|| self.share(2048, is_corner) < FEW_CORNERS)
    }

    /// Whether most free cells leave no choice of where to go on.
    pub fn is_mostly_corridors(self) -> bool {
        let terrain = self.terrain;
        let ways = |at: At| self.open_among(terrain.steps(), at);
        let size = (terrain.shape().cells() / 256).min(256);
        *self.findings.is_mostly_corridors.get_or_init(|| self.share(size, |at| ways(at) <= 2) > MOSTLY)
    }

    /// Whether paths on a plane turn every few cells, each turn taking another sweep of a tile.
    pub fn is_winding(self) -> bool {
        let terrain = self.terrain;
        let open_sides = |at: At| self.open_among(&terrain.steps()[..4], at);
        let slips_past_walls = terrain.steps().len() > 4 && terrain.movement().corners != Corners::Never;
        let most = if slips_past_walls { MOSTLY } else { MANY_HEMMED_IN };
        let size = (terrain.shape().cells() / 32).min(256);
        *self.findings.is_winding.get_or_init(|| self.share(size, |at| open_sides(at) <= 2) > most)
    }

    /// Whether a volume is mostly free, and has few cells that walls hem in.
    pub fn is_open_volume(self) -> bool {
        let terrain = self.terrain;
        let is_hemmed_in = |at: At| self.open_among(&terrain.steps()[..6], at) <= 2;
        // Each wall closes many diagonals, whose checks make a sweep several times as slow.
        let heeds_corners = terrain.steps().len() > 6 && terrain.movement().corners != Corners::Both;
        let least_free = if heeds_corners { 0.88 } else { 0.55 };
        let is_mostly_free = || self.free_cells() > least_free * terrain.shape().cells() as f64;
        *self.findings.is_open_volume.get_or_init(|| is_mostly_free() && self.share(256, is_hemmed_in) < 0.15)
    }

    /// Whether most cells of a plane lie within a patch of one cost, across which paths go straight.
    pub fn is_patchy(self) -> bool {
        let terrain = self.terrain;
        let stride = terrain.layout().stride as At;
        let is_in_patch = |at: At| {
            let cost = terrain.cost(at);
            cost > 0.0 && terrain.cost(at - 1) == cost && terrain.cost(at - stride) == cost
        };
        let size = (terrain.shape().cells() / 32).min(256);
        *self.findings.is_patchy.get_or_init(|| self.share(size, is_in_patch) > MOSTLY)
    }

    /// The most that two cells differ by along any axis.
    pub fn steps_between(self, pair: [At; 2]) -> u64 {
        let [from, to] = pair.map(|at| self.terrain.stacked().cell(at).axes());
        from.into_iter().zip(to).map(|(from, to)| from.abs_diff(to)).fold(0, u64::max)
    }

    /// Roughly how many cells are free.
    pub fn free_cells(self) -> f64 {
        const SIZE: usize = 256;
        let free = || self.terrain.layout().sample(SIZE).filter(|&at| self.terrain.is_free(at)).count();
        self.findings.free_share.get_or_init(|| free().max(1) as f64 / SIZE as f64)
            * self.terrain.shape().cells() as f64
    }

    /// Whether paths cost far more than the way over open ground at the least cost, so that a heuristic gains little.
    pub fn heuristic_is_weak(self) -> bool {
        !self.terrain.properties().is_level
            || 2.0 * self.terrain.range().least <= self.cell_costs().median
            || self.is_mostly_corridors()
    }

    fn cell_costs(self) -> CellCosts {
        let terrain = self.terrain;
        *self.findings.cell_costs.get_or_init(|| {
            let costs =
                terrain.layout().sample((terrain.shape().cells() / 16).clamp(8, 512)).map(|at| terrain.cost(at));
            let mut sample: Vec<f64> = costs.filter(|&cost| cost > 0.0 && cost.is_finite()).collect();
            sample.sort_unstable_by(f64::total_cmp);
            let quantile =
                |in_32: usize| sample.get(sample.len() * in_32 / 32).map_or(terrain.range().greatest, |&cost| cost);
            CellCosts { low: quantile(1), median: quantile(16), high: quantile(28) }
        })
    }

    pub fn step_costs(self) -> Spread {
        let CellCosts { low, high, .. } = self.cell_costs();
        let terrain = self.terrain;
        let middle = terrain.layout().at(terrain.shape().cell(terrain.shape().cells() / 2));
        let lengths =
            || terrain.steps().iter().map(|step| terrain.length(middle, step) * terrain.properties().least_pace);
        Spread { low: low * lengths().fold(f64::INFINITY, f64::min), high: high * lengths().fold(0.0, f64::max) }
    }
}
