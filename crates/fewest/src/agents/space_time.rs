//! The soonest path of one agent among the others: a breadth-first search in space and time, 64 cells at once.
//!
//! It keeps the cells where the agent can be at each time, and drops the tiles from which its goal is too far. Where
//! agents are many, that takes far fewer steps than a search over safe intervals has states.

use fastrand::Rng;

use super::Node;
use super::roadmap::{Roadmap, Spreading, split};
use super::timetable::Timetable;
use super::wave::Wave;
use crate::base::memory::{self, Allocated};
use crate::space::terrain::SearchDirection;

/// The first search allows this much delay, and each later one so many times as much.
const FIRST_SLACK: usize = 2;
const WIDENING: usize = 8;

pub(super) struct Trip<F> {
    pub start: Node,
    pub goal: Node,
    /// The distance, and the latest arrival that is of use.
    pub least: usize,
    pub most: usize,
    /// For a tile, a lower bound on the distance from there.
    pub remaining: F,
}

pub(super) struct SpaceTime<'a> {
    roadmap: &'a Roadmap,
    /// The waves for this time and the next.
    waves: [Wave; 2],
    /// The cells that can be reached, by tile, for one time after another; and where each time's tiles begin.
    reached: Vec<(u32, u64)>,
    firsts: Vec<usize>,
    /// The tiles that have been visited, as a measure of time that is the same on every machine.
    pub work: u64,
}

impl<'a> SpaceTime<'a> {
    pub fn new(roadmap: &'a Roadmap) -> Allocated<Self> {
        let waves = [Wave::new(roadmap.tiles)?, Wave::new(roadmap.tiles)?];
        Ok(Self { roadmap, waves, reached: Vec::new(), firsts: Vec::new(), work: 0 })
    }

    /// Finds one agent's path. Of the soonest, it takes one that waits rather than wanders, and else one at random.
    pub fn path(
        &mut self,
        timetable: &Timetable,
        trip: Trip<impl Fn(usize) -> u32>,
        rng: &mut Rng,
    ) -> Allocated<Option<Vec<Node>>> {
        let soonest = trip.least.max(timetable.free_from(trip.goal));
        let most = trip.most.min(timetable.horizon - 1);
        let mut slack = FIRST_SLACK + 2 * (soonest - trip.least);
        self.work += timetable.horizon as u64 / 2;
        if soonest > most {
            return Ok(None);
        }
        loop {
            let latest = most.min(soonest + slack);
            if self.search(timetable, &trip, [soonest, latest])? {
                return self.trace(timetable, trip.goal, rng).map(Some);
            } else if latest == most {
                return Ok(None);
            }
            slack *= WIDENING;
        }
    }

    /// Whether the goal is reached between two times. The last time that is kept is then that of the arrival.
    fn search(
        &mut self,
        timetable: &Timetable,
        trip: &Trip<impl Fn(usize) -> u32>,
        [soonest, latest]: [usize; 2],
    ) -> Allocated<bool> {
        let Self { roadmap, waves: [now, next], reached, firsts, work } = self;
        let (goal_tile, goal_bit) = split(trip.goal);
        reached.clear();
        firsts.clear();
        // The last search left its next wave.
        now.drain().for_each(drop);
        now.offer(split(trip.start).0, split(trip.start).1);
        for time in 0..=latest {
            let (first, offered) = (reached.len(), now.drain());
            *work += offered.len() as u64;
            memory::push(firsts, first)?;
            memory::reserve(reached, offered.len())?;
            let mut has_arrived = false;
            for (tile, cells) in offered.filter(|&(tile, _)| time + (trip.remaining)(tile) as usize <= latest) {
                let record = timetable.at(tile, time);
                let cells = cells & !record.held();
                if cells != 0 {
                    has_arrived |= (tile == goal_tile) & (cells & goal_bit != 0);
                    reached.push((tile as u32, cells));
                    let step = Spreading { tile, cells, may_wait: true, closures: record };
                    roadmap.spread(SearchDirection::Outward, step, |tile, cells| next.offer(tile, cells));
                }
            }
            std::mem::swap(now, next);
            if has_arrived && time >= soonest {
                return Ok(true);
            } else if reached.len() == first {
                break;
            }
        }
        Ok(false)
    }

    fn trace(&self, timetable: &Timetable, goal: Node, rng: &mut Rng) -> Allocated<Vec<Node>> {
        let mut path = memory::filled(self.firsts.len(), goal)?;
        for time in (0..path.len() - 1).rev() {
            let (reached, to) = (&self.reached[self.firsts[time]..self.firsts[time + 1]], path[time + 1]);
            let cells_of =
                |tile: usize| reached.iter().find(|entry| entry.0 as usize == tile).map_or(0, |entry| entry.1);
            let (own_tile, own_cells) = (split(to).0, cells_of(split(to).0));
            let leads_on = |&from: &Node| {
                let (tile, bit) = split(from);
                (if tile == own_tile { own_cells } else { cells_of(tile) }) & bit != 0
                    && timetable.admits(from, to, time)
            };
            let candidates = self.roadmap.predecessors(to).chain([to]).filter(leads_on);
            let best = candidates.min_by_key(|&from| (from != to, rng.u8(..)));
            path[time] = best.expect("each cell that was reached has one before it");
        }
        Ok(path)
    }
}
