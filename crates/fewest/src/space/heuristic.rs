//! A lower bound on the cost between a cell and the nearest of some others: the way over open ground, at the
//! least cost, perhaps by way of portals and tolls, or round a side that wraps. Places are those of the
//! [stacked](Terrain::stacked) layout.

use super::edges::Shortcut;
use super::layout::{At, Layout};
use super::moves::Moves;
use super::terrain::properties::FEW_SHORTCUTS;
use super::terrain::{SearchDirection, Terrain};
use crate::base::cell::Axes;
use crate::base::costs::lesser;
use crate::base::shape::Block;

/// More cells than this share boxes, which keeps a bound quick.
const MOST_BOXES: usize = 8;

/// A few boxes that hold a set of cells.
#[derive(Clone, Copy)]
pub(crate) struct Boxes {
    boxes: [Block; MOST_BOXES],
    len: usize,
}

impl Boxes {
    /// Cells that follow each other share a box, so the boxes are tightest if the cells are sorted.
    pub fn around(layout: &Layout, cells: impl ExactSizeIterator<Item = At>) -> Self {
        let mut this = Self { boxes: [Block::at([0; 3]); MOST_BOXES], len: 0 };
        let each = cells.len().div_ceil(MOST_BOXES);
        let mut room = 0;
        for axes in cells.map(|at| layout.cell(at).axes()) {
            if room == 0 {
                this.boxes[this.len] = Block::at(axes);
                this.len += 1;
                room = each;
            }
            this.boxes[this.len - 1] = this.boxes[this.len - 1].including(axes);
            room -= 1;
        }
        this
    }

    /// For each box, how many layers, rows and columns away it is.
    #[inline(always)]
    pub fn gaps(&self, from: Axes) -> impl Iterator<Item = Axes> {
        self.boxes[..self.len].iter().map(move |block| block.gap(from))
    }
}

/// The least cost of crossing a gap.
#[derive(Clone, Copy)]
pub(crate) enum Metric {
    /// The cost of a step along each axis.
    Manhattan([f64; 3]),
    Octile {
        vertical: f64,
        horizontal: f64,
        diagonal: f64,
    },
    /// The least cost of a cell's worth of travel along each axis.
    Euclid([f64; 3]),
}

impl Metric {
    /// The metric for an agent that pays at least `cheapest_cell` for any cell.
    pub fn new(terrain: &Terrain, cheapest_cell: f64) -> Self {
        Self::at_pace(terrain, cheapest_cell * terrain.properties().least_pace)
    }

    /// The length of the shortest way over open ground, for the moves that have a closed form of it.
    pub fn exact(terrain: &Terrain) -> Option<Self> {
        let metric = Self::at_pace(terrain, 1.0);
        match terrain.geodesics() {
            Some(_) => None,
            None if terrain.properties().has_lines() => Some(Self::Euclid(terrain.least_spacing())),
            None => metric.counts_steps().then_some(metric),
        }
    }

    /// The metric for steps that cost `least` times their length.
    fn at_pace(terrain: &Terrain, least: f64) -> Self {
        let spacing = terrain.least_spacing();
        let step = |index: usize| terrain.steps()[index].length * least;
        let octile = || Self::Octile { vertical: step(0), horizontal: step(1), diagonal: step(4) };
        let is_plane = terrain.geodesics().is_none();
        match terrain.movement().moves {
            Moves::Four if !is_plane => {
                Self::Manhattan([0.0, step(0).min(spacing[1] * least), step(1).min(spacing[2] * least)])
            }
            Moves::Four | Moves::Six => Self::Manhattan(spacing.map(|size| size * least)),
            Moves::Eight if is_plane => octile(),
            // Two diagonals can stand in for two straight steps, so only square cells have this simple form.
            Moves::King if is_plane && spacing[1] == spacing[2] => octile(),
            _ => {
                let stretches =
                    terrain.steps().iter().map(|step| step.length / norm(step.delta.map(f64::from), spacing));
                let stretch = stretches.fold(if is_plane { f64::INFINITY } else { 1.0 }, f64::min);
                // A lower cost is still a bound, and keeps its square within the range of a double.
                let least = if least < 1e-100 { 0.0 } else { least.min(1e100) };
                Self::Euclid(spacing.map(|size| size * stretch * least))
            }
        }
    }

    /// Whether it is a sum of steps, and so an integer if they are.
    fn counts_steps(self) -> bool {
        !matches!(self, Self::Euclid(_))
    }

    #[inline(always)]
    pub fn across(self, gap: Axes) -> f64 {
        self.across_doubles(gap.map(|axis| axis as f64))
    }

    #[inline(always)]
    fn across_doubles(self, gap: [f64; 3]) -> f64 {
        let [layers, rows, cols] = gap;
        match self {
            Self::Manhattan(step) => layers * step[0] + rows * step[1] + cols * step[2],
            Self::Octile { vertical, horizontal, diagonal } => {
                let both = lesser(rows, cols);
                both * diagonal + (rows - both) * vertical + (cols - both) * horizontal
            }
            Self::Euclid(scale) => norm(gap, scale),
        }
    }
}

/// A place to head for, and the least cost from there on.
#[derive(Clone, Copy)]
struct Target {
    block: Block,
    onward: f64,
}

pub(crate) struct DistanceHeuristic {
    boxes: Boxes,
    /// The entrances of the shortcuts that may help, and the images of all on a map that wraps.
    targets: Vec<Target>,
    metric: Metric,
    /// The estimate is an integer if all moves are.
    pub counts_steps: bool,
}

impl DistanceHeuristic {
    /// The heuristic for a search that goes one way toward some cells.
    #[inline]
    pub fn new(terrain: &Terrain, cells: impl ExactSizeIterator<Item = At>, way: SearchDirection) -> Self {
        Self::for_walker(terrain, cells, way, terrain.range().least)
    }

    /// The heuristic for an agent that pays at least `cheapest_cell` for any cell.
    #[inline]
    pub fn for_walker(
        terrain: &Terrain,
        cells: impl ExactSizeIterator<Item = At>,
        way: SearchDirection,
        mut cheapest_cell: f64,
    ) -> Self {
        let edges = terrain.edges();
        let are_few = edges.map_or(0, |edges| edges.shortcut_count()) <= FEW_SHORTCUTS;
        if let Some(edges) = edges.filter(|_| !are_few) {
            // All ground is then taken to be as cheap as the best shortcut.
            cheapest_cell = cheapest_cell.min(edges.least_pace / terrain.properties().least_pace);
        }
        if terrain.surface().has_floors && terrain.surface().wraps[1] {
            // Among stacked floors, the two ends of a step round a floor lie far apart.
            cheapest_cell = 0.0;
        }
        let metric = Metric::new(terrain, cheapest_cell);
        let counts_steps = metric.counts_steps() && (are_few || cheapest_cell.fract() == 0.0);
        let mut this =
            Self { boxes: Boxes::around(terrain.stacked(), cells), targets: Vec::new(), metric, counts_steps };
        if let Some(edges) = edges {
            let images = this.boxes.boxes[..this.boxes.len].iter().flat_map(|&block| terrain.surface().images(block));
            this.targets = images.map(|block| Target { block, onward: 0.0 }).collect();
            if are_few {
                this.add_shortcuts(terrain, edges.shortcuts(), way);
            }
        }
        this
    }

    /// Dijkstra's algorithm over the shortcuts, from the nearest to the cells on.
    fn add_shortcuts(&mut self, terrain: &Terrain, shortcuts: impl Iterator<Item = Shortcut>, way: SearchDirection) {
        struct Waiting {
            entrance: Axes,
            exit: Axes,
            cost: f64,
            from_exit: f64,
        }
        let waiting = |Shortcut { from, to, cost }| {
            let ends = if way == SearchDirection::Outward { [from, to] } else { [to, from] };
            let [entrance, exit] = ends.map(|at| terrain.stacked().cell(at).axes());
            Waiting { entrance, exit, cost, from_exit: self.from(exit) }
        };
        let mut left: Vec<Waiting> = shortcuts.map(waiting).collect();
        let onward = |shortcut: &Waiting| shortcut.cost + shortcut.from_exit;
        while let Some(best) = (0..left.len()).min_by_key(|&index| onward(&left[index]).to_bits()) {
            let best = left.swap_remove(best);
            if onward(&best) >= self.from(best.entrance) {
                continue;
            }
            let entrance = Block::at(best.entrance);
            for block in terrain.surface().images(entrance).chain([entrance]) {
                self.targets.push(Target { block, onward: onward(&best) });
                for other in &mut left {
                    other.from_exit =
                        lesser(self.metric.across(block.gap(other.exit)) + onward(&best), other.from_exit);
                }
            }
        }
    }

    /// The lower bound from a place; infinite if there are no cells.
    #[inline(always)]
    pub fn from(&self, axes: Axes) -> f64 {
        let on_foot = self.boxes.gaps(axes).fold(f64::INFINITY, |least, gap| lesser(self.metric.across(gap), least));
        let by_beacons = self.targets.iter().map(|beacon| self.metric.across(beacon.block.gap(axes)) + beacon.onward);
        by_beacons.fold(on_foot, lesser)
    }

    /// The estimates for a cell of a plane and those after it along an axis, in a form that vectorizes.
    #[inline(always)]
    pub fn along_line<const LEN: usize>(&self, first: Axes, axis: usize) -> [f64; LEN] {
        let mut least = [f64::INFINITY; LEN];
        let own = self.boxes.boxes[..self.boxes.len].iter().map(|&block| Target { block, onward: 0.0 });
        for Target { block, onward } in own.chain(self.targets.iter().copied()) {
            let [_, rows, cols] = block.gap(first).map(|gap| gap as f64);
            let [low, high] = [block.low[axis], block.high[axis] - 1].map(|side| (side - first[axis]) as f64);
            let gap_at = |place: f64| {
                let along = 0.0 - lesser(lesser(place - low, high - place), 0.0);
                if axis == 1 { [0.0, along, cols] } else { [0.0, rows, along] }
            };
            // Matched outside the loop, so that each kind has one of its own.
            macro_rules! lower_by {
                ($metric:expr) => {
                    for place in 0..LEN {
                        least[place] =
                            lesser($metric.across_doubles(gap_at(place as i32 as f64)) + onward, least[place]);
                    }
                };
            }
            match self.metric {
                Metric::Manhattan(step) => lower_by!(Metric::Manhattan(step)),
                Metric::Euclid(scale) => lower_by!(Metric::Euclid(scale)),
                octile @ Metric::Octile { .. } => lower_by!(octile),
            }
        }
        least
    }
}

#[inline(always)]
fn norm(gap: [f64; 3], scale: [f64; 3]) -> f64 {
    let [layers, rows, cols] = [gap[0] * scale[0], gap[1] * scale[1], gap[2] * scale[2]];
    (layers * layers + rows * rows + cols * cols).sqrt()
}
