//! From a [`draft`](super::draft) to a line that is nearly the best. Each change is made only if it lowers the true cost.
//!
//! Rounds drop the bends that gain nothing, move each of the others, and try two in its place, and a new one in each
//! long leg.

use super::draft::{Bend, INSET, between, round_walls, through_centres};
use super::lines::{Point, Ruler};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::kernels::itinerary::Itinerary;
use crate::space::layout::At;
use crate::space::terrain::Terrain;

const MOST_ROUNDS: usize = 8;
/// A round that gains less than this share is the last.
const LEAST_GAIN_OF_ROUND: f64 = 2e-5;
/// The least gain that counts, so that rounding alone neither keeps a bend nor moves it.
const SLACK: f64 = 1.0 + 1e-12;
/// The smallest move of a bend, in cells.
const FINEST_MOVE: f64 = 1.0 / 64.0;
/// The shortest leg that is split, in cells.
const SHORTEST_SPLIT: f64 = 3.0;
const MOST_MOVES_OF_A_SIZE: usize = 4;
/// The shares of its legs that a corner may be cut by, in the order of trying.
const CUTS: [f64; 3] = [0.5, 0.1, 0.02];

/// A path's line, from the goal back, as its trail is.
#[derive(Default)]
pub(crate) struct Curve {
    bends: Vec<Bend>,
}

impl Curve {
    pub fn along(terrain: &Terrain, trail: &[At], progress: &mut Progress) -> Result<Self> {
        let ruler = Ruler(terrain);
        let mut this = Self { bends: round_walls(ruler, &through_centres(ruler, trail)?, progress)? };
        this.prune(ruler, progress)?;
        for _ in 0..MOST_ROUNDS {
            let before = this.cost();
            this.relax(ruler, progress)?;
            this.prune(ruler, progress)?;
            this.cut_corners(ruler, progress)?;
            this.split(ruler, progress)?;
            if before - this.cost() <= before * LEAST_GAIN_OF_ROUND {
                break;
            }
        }
        this.prune(ruler, progress)?;
        Ok(this)
    }

    pub fn cost(&self) -> f64 {
        self.bends.iter().map(|bend| bend.cost).sum()
    }

    /// A pass drops no two bends in a row, so legs double in length, and all passes take n log n.
    fn prune(&mut self, ruler: Ruler, progress: &mut Progress) -> Result<()> {
        loop {
            let bends = &mut self.bends;
            let mut kept = 1;
            let mut next = 1;
            while next < bends.len() {
                let mut bend = bends[next];
                if let Some(&after) = bends.get(next + 1) {
                    let most = (bend.cost + after.cost) * SLACK;
                    let cost = ruler.cost(bends[kept - 1].point, after.point, most);
                    if cost <= most {
                        bend = Bend { cost, ..after };
                        next += 1;
                    }
                }
                bends[kept] = bend;
                kept += 1;
                next += 1;
            }
            progress.tick(bends.len())?;
            if kept == bends.len() {
                return Ok(());
            }
            bends.truncate(kept);
        }
    }

    fn relax(&mut self, ruler: Ruler, progress: &mut Progress) -> Result<()> {
        for index in 1..self.bends.len().saturating_sub(1) {
            let [before, bend, after] = self.bends[index - 1..=index + 1] else { unreachable!("these are three") };
            let knee = Knee { ruler, before: before.point, bend, after }.moved();
            self.bends[index..=index + 1].copy_from_slice(&[knee.bend, knee.after]);
            progress.tick(span(before.point, after.point) as usize)?;
        }
        Ok(())
    }

    /// A line that grazes a wall on either side of a bend gets no better by moving it.
    fn cut_corners(&mut self, ruler: Ruler, progress: &mut Progress) -> Result<()> {
        let mut bends = memory::with_capacity(2 * self.bends.len())?;
        bends.push(self.bends[0]);
        for index in 1..self.bends.len() {
            let before = bends[bends.len() - 1].point;
            let bend = self.bends[index];
            let Some(after) = self.bends.get_mut(index + 1) else {
                bends.push(bend);
                break;
            };
            let cut = |share: f64| {
                let [first, second] = [before, after.point].map(|end| inset(between(bend.point, end, share)));
                let legs = [(before, first), (first, second), (second, after.point)];
                let legs = legs.map(|(from, point)| Bend { point, cost: ruler.cost(from, point, f64::MAX) });
                (legs.iter().map(|leg| leg.cost).sum::<f64>() < (bend.cost + after.cost) * (1.0 - LEAST_GAIN_OF_ROUND))
                    .then_some(legs)
            };
            match CUTS.into_iter().find_map(cut) {
                Some([first, second, last]) => {
                    bends.extend([first, second]);
                    *after = last;
                }
                None => bends.push(bend),
            }
            progress.tick(span(before, bend.point) as usize)?;
        }
        self.bends = bends;
        Ok(())
    }

    fn split(&mut self, ruler: Ruler, progress: &mut Progress) -> Result<()> {
        let mut bends = memory::with_capacity(2 * self.bends.len())?;
        bends.push(self.bends[0]);
        for leg in self.bends.windows(2) {
            let before = leg[0].point;
            let after = leg[1];
            let middle = inset(between(before, after.point, 0.5));
            let bend = Bend { point: middle, cost: ruler.cost(before, middle, f64::MAX) };
            let second_half = Bend { cost: ruler.cost(middle, after.point, f64::MAX), ..after };
            let is_long = span(before, after.point) >= SHORTEST_SPLIT;
            match is_long.then(|| Knee { ruler, before, bend, after: second_half }.moved()) {
                Some(knee) if knee.cost() * SLACK < after.cost => bends.extend([knee.bend, knee.after]),
                _ => bends.push(after),
            }
            progress.tick(span(before, after.point) as usize)?;
        }
        self.bends = bends;
        Ok(())
    }

    /// The line's points, from the start on.
    pub fn points(&self) -> Allocated<Vec<Point>> {
        memory::collect(self.bends.iter().rev().map(|bend| bend.point))
    }

    /// Fills `trail` with the cells that it crosses, from the goal back.
    pub fn trace(&self, terrain: &Terrain, trail: &mut Vec<At>) -> Allocated<()> {
        trail.clear();
        self.cells(terrain)?.into_iter().try_for_each(|(at, _)| memory::push(trail, at))
    }

    /// Each with the cost of the line within it.
    fn cells(&self, terrain: &Terrain) -> Allocated<Vec<(At, f64)>> {
        let mut cells: Vec<(At, f64)> = Vec::new();
        let mut from = self.bends[0].point;
        for bend in &self.bends {
            memory::reserve(&mut cells, 2 * span(from, bend.point) as usize + 4)?;
            Ruler(terrain).walk(from, bend.point, |at, cost| {
                match cells.last_mut() {
                    Some((last, so_far)) if *last == at => *so_far += cost,
                    _ => cells.push((at, cost)),
                }
                true
            });
            from = bend.point;
        }
        Ok(cells)
    }

    /// A cell has the cost up to the middle of the line's piece in it.
    pub fn itinerary(&self, terrain: &Terrain, first_cost: f64) -> Allocated<Itinerary> {
        let mut cells = self.cells(terrain)?;
        cells.reverse();
        let mut sum = first_cost;
        let mut costs = memory::collect(cells.iter().map(|&(_, cost)| {
            sum += cost;
            sum - cost / 2.0
        }))?;
        costs[0] = first_cost;
        let wraps = (1..cells.len()).filter(|&next| terrain.step_between(cells[next - 1].0, cells[next].0).is_none());
        Ok(Itinerary { costs, wraps: memory::collect(wraps.map(|next| next - 1))?, ..Itinerary::default() })
    }
}

/// A bend between two points that stay.
#[derive(Clone, Copy)]
struct Knee<'a> {
    ruler: Ruler<'a>,
    before: Point,
    bend: Bend,
    after: Bend,
}

impl Knee<'_> {
    fn cost(&self) -> f64 {
        self.bend.cost + self.after.cost
    }

    /// Returns whether the bend is better there.
    fn try_at(&mut self, point: Point) -> bool {
        let point = inset(point);
        let most = (self.cost() / SLACK).min(f64::MAX);
        let first = self.ruler.cost(self.before, point, most);
        let second = if first < most { self.ruler.cost(point, self.after.point, most - first) } else { f64::INFINITY };
        let is_better = first + second < most;
        if is_better {
            self.bend = Bend { point, cost: first };
            self.after.cost = second;
        }
        is_better
    }

    fn moved(mut self) -> Self {
        self.feel_about();
        self.try_outline_of_cell();
        self
    }

    /// Improves the bend by ever smaller moves: along the axes, as borders between costs run, and along its legs, which
    /// then still clear what they did.
    fn feel_about(&mut self) {
        let shorter_leg = span(self.before, self.bend.point).min(span(self.bend.point, self.after.point));
        let mut size = (shorter_leg / 8.0).clamp(1.0, 8.0);
        while size >= FINEST_MOVE {
            let from = self.bend.point;
            let toward =
                |end: Point| [0, 1].map(|axis| (end[axis] - from[axis]) * size / span(from, end).max(2.0 * size));
            let along_axes = [[size, 0.0], [0.0, size], [-size, 0.0], [0.0, -size]];
            for [down, right] in along_axes.into_iter().chain([self.before, self.after.point].map(toward)) {
                for _ in 0..MOST_MOVES_OF_A_SIZE {
                    let [row, col] = self.bend.point;
                    if !self.try_at([row + down, col + right]) {
                        break;
                    }
                }
            }
            size /= 3.0;
        }
    }

    /// A cell's sides and corners are where a best line bends.
    fn try_outline_of_cell(&mut self) {
        let centre = self.bend.point.map(f64::round);
        for axis in 0..2 {
            let mut point = self.bend.point;
            point[axis] = centre[axis] + (0.5 - INSET).copysign(point[axis] - centre[axis]);
            self.try_at(point);
        }
        for [down, right] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            self.try_at([centre[0] + down * (0.5 - INSET), centre[1] + right * (0.5 - INSET)]);
        }
    }
}

/// The distance between two points in cells, along the longer axis.
fn span(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

fn inset(point: Point) -> Point {
    point.map(|axis| axis.clamp(axis.round() - 0.5 + INSET, axis.round() + 0.5 - INSET))
}
