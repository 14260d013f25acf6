//! Jump point search: A* that follows canonical paths alone, and stops only where a wall forces a turn.
//!
//! Exact because some best path is canonical (see [`Turns`](crate::space::turns::Turns)), lengths are exact
//! integers, and a node that improves is queued again. Time follows the corners passed; memory is 2 bytes a cell,
//! and 16 for each cell on the pages touched.
//! Harabor and Grastien, "Improving jump point search", 2014; for 4 moves, Baum, 2025.
//!
//! Profile: a heap and a hash table would be most of the time, hence [`Stacks`] and an array. What remains
//! is sweeps, so one that leads away from the goal is put off until the search gets that far.

use bytemuck::Zeroable;

use super::Ends;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::queues::stacks::Stacks;
use crate::space::compass::{Compass, STEP_BITS};
use crate::space::heading::Heading;
use crate::space::heuristic::Boxes;
use crate::space::layout::{At, Layout, Place};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Uniform;
use crate::views::Views;
use crate::views::jump_tables::{Along, JumpTables};
use crate::views::rays::Position;

/// A stack holds lengths that agree in all higher bits: a fifth to a quarter of a step.
const KEY_SHIFT: u32 = STEP_BITS - 2;
/// A sweep looks at its bound after this many steps.
const STRETCH: usize = 8;
/// A sweep is put off once the bound is this many stacks ahead.
const SLACK: u64 = 32;
/// Past this many cells, huge pages would take far more memory than a search touches.
const MOST_CELLS_ON_HUGE_PAGES: usize = 1 << 21;
/// Expanding a node counts as this many cells of progress.
const CELLS_A_NODE: usize = 7;
/// And so many steps of its sweeps count as one more.
const STEPS_A_CELL: usize = 2;

/// A map as this kernel and the hierarchy see it.
#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    pub layout: &'a Layout,
    pub tables: &'a JumpTables,
    pub compass: Compass,
}

impl<'a> Floor<'a> {
    pub fn new(terrain: &'a Terrain, views: &'a Views, uniform: Uniform) -> Allocated<Self> {
        let compass = Compass::new(uniform);
        Ok(Self { layout: terrain.stacked(), tables: views.jump_tables(terrain, &compass)?, compass })
    }

    pub fn is_clear(&self, from: At, to: At) -> bool {
        self.tables.is_clear(self.layout, &self.compass, from, to)
    }

    pub fn extend(&self, trail: &mut Vec<At>, to: At, along: Along) -> Allocated<()> {
        self.tables.extend(self.layout, &self.compass, trail, to, along)
    }

    /// The length of the way over open ground.
    #[inline(always)]
    pub fn between(&self, a: At, b: At) -> u64 {
        self.compass.between(self.layout.place(a), self.layout.place(b))
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Node {
    /// The length from the start. Only a start has 0.
    length: u64,
    parent: At,
    stamp: Stamp,
}

/// Three things in one word, from the low bits up: the heading of arrival, whether the node is expanded, and the number
/// of the search.
#[derive(Clone, Copy, Zeroable)]
struct Stamp(u32);

impl Stamp {
    const EXPANDED: u32 = 1 << 3;
    const SEARCH_SHIFT: u32 = 4;
    const LAST_SEARCH: u32 = u32::MAX >> Self::SEARCH_SHIFT;

    #[inline(always)]
    fn new(search: u32, heading: Heading) -> Self {
        Self(search << Self::SEARCH_SHIFT | heading.index() as u32)
    }

    #[inline(always)]
    fn search(self) -> u32 {
        self.0 >> Self::SEARCH_SHIFT
    }

    #[inline(always)]
    fn heading(self) -> Heading {
        Heading::numbered(self.0 as usize)
    }

    #[inline(always)]
    fn is_expanded(self) -> bool {
        self.0 & Self::EXPANDED != 0
    }
}

#[derive(Default)]
pub(crate) struct JumpPoints {
    nodes: Vec<Node>,
    searches: u32,
    open: Stacks,
    /// The goals' sorted positions in the rays of each heading.
    positions: [Vec<Position>; 4],
}

/// The goal that was found.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub at: At,
    pub length: u64,
}

impl JumpPoints {
    /// The nearest goal, which may be a little past the limit.
    pub fn search(&mut self, floor: Floor, ends: Ends, progress: &mut Progress) -> Result<Option<Arrival>> {
        self.begin(floor.layout.len)?;
        if let (&[start], &[goal]) = (ends.starts, ends.goals)
            && floor.is_clear(start.at, goal)
        {
            progress.tick(1)?;
            return Ok(Some(self.go_straight(floor, start.at, goal)));
        }
        let Self { nodes, searches, open, positions } = self;
        let position = |heading: Heading, goal: At| floor.tables.rays.position(heading, floor.layout.place(goal));
        if let [at] = *ends.goals {
            let positions = Heading::STRAIGHT.map(|heading| position(heading, at));
            let goal = OneGoal { at, place: floor.layout.place(at), positions };
            return Search::new(floor, goal, nodes, *searches, open).run(ends, progress);
        }
        for (heading, positions) in Heading::STRAIGHT.into_iter().zip(&mut *positions) {
            positions.clear();
            memory::reserve(positions, ends.goals.len())?;
            positions.extend(ends.goal_cells().map(|goal| position(heading, goal)));
            positions.sort_unstable();
        }
        let goals = ManyGoals { cells: ends.goals, boxes: Boxes::around(floor.layout, ends.goal_cells()), positions };
        Search::new(floor, goals, nodes, *searches, open).run(ends, progress)
    }

    fn begin(&mut self, cells: usize) -> Allocated<()> {
        if self.searches == Stamp::LAST_SEARCH || self.nodes.len() < cells {
            self.searches = 0;
            self.nodes = Vec::new();
            self.nodes =
                if cells < MOST_CELLS_ON_HUGE_PAGES { memory::zeros(cells)? } else { memory::lazy_zeros(cells)? };
        }
        self.searches += 1;
        Ok(())
    }

    /// Leaves what a search would, where the way over open ground is clear.
    fn go_straight(&mut self, floor: Floor, start: At, goal: At) -> Arrival {
        let length = floor.between(start, goal);
        let node = |length| Node { length, parent: start, stamp: Stamp::new(self.searches, Heading::NORTH) };
        self.nodes[start as usize] = node(0);
        self.nodes[goal as usize] = node(length);
        Arrival { at: goal, length }
    }

    /// Fills `trail` with the cells from the goal that was just found back to its start.
    pub fn trace(&self, floor: Floor, mut at: At, trail: &mut Vec<At>) -> Allocated<()> {
        trail.clear();
        trail.push(at);
        while self.nodes[at as usize].length > 0 {
            at = self.nodes[at as usize].parent;
            floor.extend(trail, at, Along::Backward)?;
        }
        Ok(())
    }
}

trait Goals {
    fn contains(&self, at: At) -> bool;
    /// The steps from a position to the next goal ahead, or else some huge number.
    fn ahead(&self, heading: Heading, position: Position) -> u64;
    fn bound(&self, compass: &Compass, place: Place) -> u64;
}

struct OneGoal {
    at: At,
    place: Place,
    positions: [Position; 4],
}

impl Goals for OneGoal {
    #[inline(always)]
    fn contains(&self, at: At) -> bool {
        at == self.at
    }

    #[inline(always)]
    fn ahead(&self, heading: Heading, position: Position) -> u64 {
        self.positions[heading.straight_index()].wrapping_sub(position)
    }

    #[inline(always)]
    fn bound(&self, compass: &Compass, place: Place) -> u64 {
        compass.between(place, self.place)
    }
}

struct ManyGoals<'a> {
    cells: &'a [At],
    boxes: Boxes,
    positions: &'a [Vec<Position>; 4],
}

impl Goals for ManyGoals<'_> {
    fn contains(&self, at: At) -> bool {
        self.cells.binary_search(&at).is_ok()
    }

    fn ahead(&self, heading: Heading, position: Position) -> u64 {
        let positions = &self.positions[heading.straight_index()];
        positions.get(positions.partition_point(|&goal| goal <= position)).map_or(u64::MAX, |goal| goal - position)
    }

    fn bound(&self, compass: &Compass, [row, col]: Place) -> u64 {
        let spans = self.boxes.gaps([0, row, col]).map(|[_, rows, cols]| compass.span(rows as u64, cols as u64));
        spans.min().unwrap_or(0)
    }
}

/// A cell on the way, and its length from the start.
#[derive(Clone, Copy)]
struct Spot {
    at: At,
    place: Place,
    length: u64,
}

struct Search<'a, G> {
    floor: Floor<'a>,
    goals: G,
    nodes: &'a mut [Node],
    number: u32,
    open: &'a mut Stacks,
    /// The node being expanded.
    parent: At,
    /// Only what is shorter is of interest.
    best: u64,
    found: Option<At>,
    /// The steps of the sweeps from the node being expanded.
    swept: usize,
}

impl<'a, G: Goals> Search<'a, G> {
    fn new(floor: Floor<'a>, goals: G, nodes: &'a mut [Node], number: u32, open: &'a mut Stacks) -> Self {
        Self { floor, goals, nodes, number, open, parent: 0, best: u64::MAX, found: None, swept: 0 }
    }

    fn run(mut self, ends: Ends, progress: &mut Progress) -> Result<Option<Arrival>> {
        let layout = self.floor.layout;
        self.best = self.floor.compass.length_beyond(ends.limit);
        let starts = ends.start_cells().map(|at| Spot { at, place: layout.place(at), length: 0 });
        let least = starts.clone().map(|start| self.estimate(start)).min();
        self.open.reset(least.unwrap_or(0) >> KEY_SHIFT)?;
        for start in starts {
            // A start's heading is never read.
            self.offer(start, Heading::NORTH)?;
        }
        while let Some(at) = self.open.pop()
            && self.open.now << KEY_SHIFT < self.best
        {
            let Node { length, stamp, .. } = self.nodes[at as usize];
            let spot = Spot { at, place: layout.place(at), length };
            if stamp.is_expanded() || self.found.is_some() && self.estimate(spot) >= self.best {
                continue;
            }
            self.nodes[at as usize].stamp = Stamp(stamp.0 | Stamp::EXPANDED);
            self.expand(spot, stamp.heading())?;
            progress.tick(CELLS_A_NODE + std::mem::take(&mut self.swept) / STEPS_A_CELL)?;
        }
        Ok(self.found.map(|at| Arrival { at, length: self.best }))
    }

    #[inline(always)]
    fn expand(&mut self, spot: Spot, arrival: Heading) -> Allocated<()> {
        let Floor { tables, compass: Compass { turns, .. }, .. } = self.floor;
        self.parent = spot.at;
        // No look goes much farther than the whole path, so a short query is quick on any map.
        let reach = (self.open.now >> (STEP_BITS - KEY_SHIFT)) as usize + 1;
        let free = tables.free_around(spot.at);
        let mut onward = if spot.length == 0 { turns.legal(free) } else { turns.onward(arrival, free) };
        while let Some(heading) = onward.pop() {
            match turns.branches(heading) {
                None => self.look(spot, heading, tables.rays.position(heading, spot.place), reach)?,
                Some(branches) => self.sweep(spot, heading, branches, reach)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn estimate(&self, spot: Spot) -> u64 {
        spot.length + self.goals.bound(&self.floor.compass, spot.place)
    }

    #[inline(always)]
    fn ahead(&self, Spot { at, place: [row, col], length }: Spot, heading: Heading, steps: usize) -> Spot {
        let [rows, cols] = heading.delta().map(|axis| axis * steps as i64);
        Spot {
            at: self.floor.tables.ahead(at, heading, steps),
            place: [row + rows, col + cols],
            length: length + self.floor.compass.step(heading) * steps as u64,
        }
    }

    #[inline(always)]
    fn offer(&mut self, spot: Spot, heading: Heading) -> Allocated<()> {
        let estimate = self.estimate(spot);
        let node = &mut self.nodes[spot.at as usize];
        let improves = (node.stamp.search() != self.number) | (spot.length < node.length);
        if improves & (estimate < self.best) {
            *node = Node { length: spot.length, parent: self.parent, stamp: Stamp::new(self.number, heading) };
            if self.goals.contains(spot.at) {
                self.best = spot.length;
                self.found = Some(spot.at);
            } else {
                self.open.push(estimate >> KEY_SHIFT, spot.at)?;
            }
        }
        Ok(())
    }

    /// Goes straight on, and offers the first goal or forced turn.
    #[inline(always)]
    fn look(&mut self, from: Spot, heading: Heading, position: Position, reach: usize) -> Allocated<()> {
        let rays = &self.floor.tables.rays;
        let run = rays.run(position, reach);
        // No goal is at a distance of 0: a goal ends a sweep, and is never expanded.
        let to_goal = self.goals.ahead(heading, position);
        if (to_goal <= run as u64) | (run > reach) | rays.is_marked(position, run) {
            let steps = to_goal.min(run.min(reach) as u64) as usize;
            let straight = Heading::numbered(heading.straight_index());
            self.offer(self.ahead(from, straight, steps), heading)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn sweep(&mut self, mut spot: Spot, heading: Heading, [a, b]: [Heading; 2], reach: usize) -> Allocated<()> {
        let Floor { tables, compass: Compass { turns, .. }, .. } = self.floor;
        let natural = turns.natural(heading);
        let [mut along_a, mut along_b] = [a, b].map(|branch| tables.rays.position(branch, spot.place));
        let [pitch_a, pitch_b] = [a, b].map(|branch| tables.rays.pitch(branch, heading));
        for steps in 1.. {
            self.swept += 1;
            spot = self.ahead(spot, heading, 1);
            along_a = along_a.wrapping_add_signed(pitch_a);
            along_b = along_b.wrapping_add_signed(pitch_b);
            let onward = turns.onward(heading, tables.free_around(spot.at));
            let is_put_off = steps % STRETCH == 0 && self.estimate(spot) >> KEY_SHIFT > self.open.now + SLACK;
            if !onward.is_within(natural) | self.goals.contains(spot.at) | is_put_off {
                return self.offer(spot, heading);
            }
            self.look(spot, a, along_a, reach)?;
            self.look(spot, b, along_b, reach)?;
            if !onward.contains(heading) {
                break;
            }
        }
        Ok(())
    }
}
