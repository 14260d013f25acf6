//! Any-angle paths: A* from corner to corner, along lines of sight.
//!
//! Exact because a shortest path is a taut string: it bends at corners of walls alone, and only around them.
//! A corner's lines are found when a search first gets there, and the map keeps them.
//! Oh and Leong, "Edge N-level sparse visibility graphs", 2017, for the taut lines.
//!
//! Looking around from an end takes as long as many corners do. So the ends wait in the queue too, each under
//! a bound on any path through it, and most of a great number are never looked from.

mod polyline;

use std::ops::Range;

use super::Ends;
use crate::base::costs::Spread;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::queues::buckets::{Buckets, Entry};
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::OpenPlane;
use crate::views::sight::{Corner, Line, Point, Quadrant, Sight};
pub(crate) use polyline::Polyline;

/// The most boxes. With more, a bound costs more than it saves.
const MOST_BOXES: usize = 16;
/// How many cells of progress a look around from an end counts as, and a corner.
const CELLS_AN_END: usize = 256;
const CELLS_A_CORNER: usize = 16;

/// What an entry of the queue is, by its tag.
const CORNER: u32 = 0;
const START: u32 = 1;
const GOAL: u32 = 2;

/// Where a line comes from.
#[derive(Clone, Copy)]
enum Via {
    Start(Point),
    Corner(Corner),
}

#[derive(Clone, Copy)]
struct Node {
    /// The line that leads here: the corner that it comes from, unless that is a start, and its extent.
    from: Option<Corner>,
    delta: [i32; 2],
    /// The nearest goal in sight that has been looked from, by its number, and how far it is.
    goal: u32,
    to_goal: f64,
    is_expanded: bool,
}

const UNSEEN: Node = Node { from: None, delta: [0; 2], goal: 0, to_goal: f64::INFINITY, is_expanded: false };

/// A start or a goal.
#[derive(Clone, Copy)]
struct End {
    point: Point,
    run: u32,
    cost: f64,
}

#[derive(Default)]
pub(crate) struct AnyAngle {
    nodes: Vec<Node>,
    /// Apart from the nodes, since most lines only look one up.
    distances: Vec<f64>,
    touched: Vec<Corner>,
    queue: Buckets,
    batch: Vec<Entry>,
    lines: Vec<Line>,
    /// The last path.
    pub polyline: Polyline,
}

impl AnyAngle {
    pub fn search(
        &mut self,
        terrain: &Terrain,
        sight: &Sight,
        plane: OpenPlane,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        let end = |at: At, cost: f64| {
            let point = terrain.layout().place(at).map(|axis| 2 * axis + 1);
            End { point, run: sight.run_at(point), cost }
        };
        let mut starts = memory::collect(ends.starts.iter().map(|seed| end(seed.at, seed.cost)))?;
        let mut goals = memory::collect(ends.goal_cells().map(|at| end(at, 0.0)))?;
        keep_connected(sight, &mut goals, &starts)?;
        keep_connected(sight, &mut starts, &goals)?;
        if goals.is_empty() {
            return Ok(None);
        }
        goals.sort_unstable_by_key(|goal| (goal.run, goal.point));
        self.reset(sight)?;
        let [_, tall, wide] = terrain.movement().spacing;
        let ruler = Ruler { tall, wide, cost_of_half_cell: plane.cost() / 2.0 };
        let search = Search {
            kept: self,
            sight,
            ruler,
            goal_boxes: Boxes::around(&goals),
            starts: &starts,
            goals: &goals,
            horizon: ends.limit.reach().next_up(),
            best: None,
        };
        search.run(progress)
    }

    fn reset(&mut self, sight: &Sight) -> Allocated<()> {
        for corner in self.touched.drain(..) {
            self.nodes[corner.index()] = UNSEEN;
            self.distances[corner.index()] = f64::INFINITY;
        }
        memory::grow(&mut self.nodes, sight.corners(), UNSEEN)?;
        memory::grow(&mut self.distances, sight.corners(), f64::INFINITY)
    }
}

/// Drops the ends that no path joins to any of the others.
fn keep_connected(sight: &Sight, ends: &mut Vec<End>, others: &[End]) -> Allocated<()> {
    let mut regions = memory::collect(others.iter().map(|end| sight.region(end.run)))?;
    regions.sort_unstable();
    regions.dedup();
    ends.retain(|end| regions.binary_search(&sight.region(end.run)).is_ok());
    Ok(())
}

/// Prices lines, whose coordinates are doubled.
#[derive(Clone, Copy)]
struct Ruler {
    tall: f64,
    wide: f64,
    cost_of_half_cell: f64,
}

impl Ruler {
    #[inline(always)]
    fn cost(self, [down, across]: Point) -> f64 {
        ((down as f64 * self.tall).powi(2) + (across as f64 * self.wide).powi(2)).sqrt() * self.cost_of_half_cell
    }

    #[inline(always)]
    fn line(self, line: Line) -> f64 {
        self.cost(line.delta.map(i64::from))
    }
}

/// A few boxes that hold some ends: for each, its range along either axis, both ends included.
struct Boxes(Vec<[Range<i64>; 2]>);

impl Boxes {
    fn around(ends: &[End]) -> Self {
        let span = |group: &[End], axis: usize| {
            let places = || group.iter().map(|end| end.point[axis]);
            places().min().unwrap_or(0)..places().max().unwrap_or(0)
        };
        Self(ends.chunks(ends.len().div_ceil(MOST_BOXES)).map(|group| [span(group, 0), span(group, 1)]).collect())
    }

    /// No end is nearer.
    #[inline(always)]
    fn cost_from(&self, point: Point, ruler: Ruler) -> f64 {
        let gap = |span: &Range<i64>, place: i64| (span.start - place).max(place - span.end).max(0);
        let costs = self.0.iter().map(|[rows, cols]| ruler.cost([gap(rows, point[0]), gap(cols, point[1])]));
        costs.fold(f64::INFINITY, f64::min)
    }
}

/// The last line of a path.
#[derive(Clone, Copy)]
struct Finish {
    via: Via,
    goal: Point,
}

struct Search<'a> {
    kept: &'a mut AnyAngle,
    sight: &'a Sight,
    ruler: Ruler,
    starts: &'a [End],
    /// The goals, in the order of their runs.
    goals: &'a [End],
    goal_boxes: Boxes,
    /// Only what costs less is of interest. Once there is a best path, its cost.
    horizon: f64,
    best: Option<Finish>,
}

impl Search<'_> {
    fn run(mut self, progress: &mut Progress) -> Result<Option<f64>> {
        self.queue_ends()?;
        while !self.kept.queue.is_past(self.horizon) && self.kept.queue.next_batch(&mut self.kept.batch)? {
            for index in 0..self.kept.batch.len() {
                let entry = self.kept.batch[index];
                let has_path_as_cheap = self.best.is_some() && entry.key() >= self.horizon;
                match entry.tag {
                    CORNER => self.expand(Corner(entry.item))?,
                    _ if has_path_as_cheap => continue,
                    START => self.look_from_start(self.starts[entry.item as usize])?,
                    _ => self.look_from_goal(entry.item)?,
                }
                progress.tick(if entry.tag == CORNER { CELLS_A_CORNER } else { CELLS_AN_END })?;
            }
        }
        let Some(finish) = self.best else { return Ok(None) };
        self.kept.polyline = self.polyline(finish)?;
        Ok(Some(self.horizon))
    }

    fn queue_ends(&mut self) -> Allocated<()> {
        let Self { ruler, starts, goals, .. } = *self;
        let queue = &mut self.kept.queue;
        queue.reset(Spread { low: ruler.cost([1, 1]) / 4.0, high: ruler.cost([64, 64]) })?;
        for (start, number) in starts.iter().zip(0..) {
            let key = start.cost + self.goal_boxes.cost_from(start.point, ruler);
            queue.push(Entry { tag: START, ..Entry::new(key, number) })?;
        }
        let start_boxes = Boxes::around(starts);
        let cheapest_start = starts.iter().map(|start| start.cost).fold(f64::INFINITY, f64::min);
        for (goal, number) in goals.iter().zip(0..) {
            let key = cheapest_start + start_boxes.cost_from(goal.point, ruler);
            queue.push(Entry { tag: GOAL, ..Entry::new(key, number) })?;
        }
        Ok(())
    }

    fn look_from_start(&mut self, start: End) -> Allocated<()> {
        let Self { sight, goals, ruler, .. } = *self;
        let mut lines = std::mem::take(&mut self.kept.lines);
        lines.clear();
        sight.look_around(start.point, &mut lines, |glimpse| {
            let from_this_run = &goals[goals.partition_point(|goal| goal.run < glimpse.run)..];
            for goal in from_this_run.iter().take_while(|goal| goal.run == glimpse.run) {
                if glimpse.shows(goal.point) {
                    let cost = start.cost + ruler.cost([0, 1].map(|axis| goal.point[axis] - start.point[axis]));
                    self.finish(cost, Via::Start(start.point), goal.point);
                }
            }
        })?;
        lines.iter().try_for_each(|&line| self.offer(None, start.cost, line))?;
        self.kept.lines = lines;
        Ok(())
    }

    fn look_from_goal(&mut self, goal: u32) -> Allocated<()> {
        let point = self.goals[goal as usize].point;
        let mut lines = std::mem::take(&mut self.kept.lines);
        lines.clear();
        self.sight.look_around(point, &mut lines, |_| {})?;
        for &line in &lines {
            let to_goal = self.ruler.line(line);
            let node = &mut self.kept.nodes[line.to.index()];
            if to_goal < node.to_goal {
                memory::push(&mut self.kept.touched, line.to)?;
                *node = Node { goal, to_goal, ..*node };
                // The corner may have been expanded already.
                self.finish(self.kept.distances[line.to.index()] + to_goal, Via::Corner(line.to), point);
            }
        }
        self.kept.lines = lines;
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, corner: Corner) -> Allocated<()> {
        let node = self.kept.nodes[corner.index()];
        if node.is_expanded {
            return Ok(());
        }
        self.kept.nodes[corner.index()].is_expanded = true;
        let distance = self.kept.distances[corner.index()];
        self.finish(distance + node.to_goal, Via::Corner(corner), self.goals[node.goal as usize].point);

        let [down, across] = node.delta.map(i64::from);
        let wall = corner.wall();
        // Its sign tells to which side of the line that came here a direction lies.
        let bend = |to: Point| down * to[1] - across * to[0];
        let toward_wall = bend(wall).signum();
        let quadrant = if down * wall[0] - across * wall[1] < 0 { Quadrant::Beyond } else { Quadrant::Own };
        for &line in self.sight.lines(corner, quadrant)? {
            if bend(line.delta.map(i64::from)) * toward_wall >= 0 {
                self.offer(Some(corner), distance, line)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, from: Option<Corner>, distance: f64, line: Line) -> Allocated<()> {
        let through = distance + self.ruler.line(line);
        if through >= self.kept.distances[line.to.index()] {
            return Ok(());
        }
        memory::push(&mut self.kept.touched, line.to)?;
        let node = &mut self.kept.nodes[line.to.index()];
        *node = Node { from, delta: line.delta, is_expanded: false, ..*node };
        self.kept.distances[line.to.index()] = through;
        let remaining = self.goal_boxes.cost_from(self.sight.point(line.to), self.ruler);
        self.kept.queue.push(Entry { tag: CORNER, ..Entry::new(through + remaining, line.to.0) })
    }

    #[inline(always)]
    fn finish(&mut self, cost: f64, via: Via, goal: Point) {
        if cost < self.horizon {
            self.horizon = cost;
            self.best = Some(Finish { via, goal });
        }
    }

    fn polyline(&self, Finish { mut via, goal }: Finish) -> Allocated<Polyline> {
        let mut points = vec![goal];
        let start = loop {
            let corner = match via {
                Via::Start(start) => break start,
                Via::Corner(corner) => corner,
            };
            let point = self.sight.point(corner);
            let node = self.kept.nodes[corner.index()];
            memory::push(&mut points, point)?;
            via = match node.from {
                Some(corner) => Via::Corner(corner),
                None => Via::Start([0, 1].map(|axis| point[axis] - i64::from(node.delta[axis]))),
            };
        };
        if start != goal {
            memory::push(&mut points, start)?;
        }
        Ok(Polyline { points })
    }
}
