//! A point query: the clear way, the two climbs, where they meet, and the path's cells.

use super::climb::{Climb, Meeting, Via};
use super::table::{Crossing, Table};
use super::unpacking::Leg;
use super::{FAR, Hierarchy, Top, UpwardArc};
use crate::base::error::Result;
use crate::base::memory::Allocated;
use crate::base::progress::Progress;
use crate::kernels::Ends;
use crate::kernels::jump_points::Floor;
use crate::space::layout::At;
use crate::views::jump_tables::Along;

/// The memory of a query.
#[derive(Default)]
pub(crate) struct Climbs {
    forward: Climb,
    backward: Climb,
    /// The links still to follow while a shortcut is turned into cells.
    unpacking: Vec<Leg>,
}

/// The ways over open ground between the starts and the goals.
struct DirectPaths {
    shortest: u64,
    /// The length of the shortest that meets no wall, or `FAR`; and its ends.
    clear: u64,
    start: At,
    goal: At,
}

impl DirectPaths {
    fn between(floor: Floor, ends: Ends) -> Self {
        let mut this = Self { shortest: FAR, clear: FAR, start: 0, goal: 0 };
        for start in ends.start_cells() {
            for goal in ends.goal_cells() {
                let length = floor.between(start, goal);
                this.shortest = this.shortest.min(length);
                if length < this.clear && floor.is_clear(start, goal) {
                    this = Self { clear: length, start, goal, ..this };
                }
            }
        }
        this
    }
}

impl Hierarchy {
    /// The least length between the ends. Fills `trail`, if given, with the path from the goal back.
    pub fn search(
        &self,
        floor: Floor,
        ends: Ends,
        climbs: &mut Climbs,
        trail: Option<&mut Vec<At>>,
        progress: &mut Progress,
    ) -> Result<Option<u64>> {
        let beelines = DirectPaths::between(floor, ends);
        let mut best = Meeting { length: beelines.clear, summit: None };
        progress.tick(ends.starts.len() * ends.goals.len())?;
        if beelines.shortest < best.length {
            self.climb_and_meet(floor, ends, climbs, trail.is_some(), &mut best)?;
            progress.tick(climbs.forward.cells() + climbs.backward.cells())?;
        }
        if best.length >= FAR {
            return Ok(None);
        }
        let Some(trail) = trail else { return Ok(Some(best.length)) };
        trail.clear();
        if let Some(summit) = best.summit {
            trail.push(self.parts.cells[summit as usize]);
            self.descend(floor, &climbs.backward, summit, &mut climbs.unpacking, trail)?;
            trail.reverse();
            self.descend(floor, &climbs.forward, summit, &mut climbs.unpacking, trail)?;
        } else {
            trail.push(beelines.goal);
            floor.extend(trail, beelines.start, Along::Backward)?;
        }
        Ok(Some(best.length))
    }

    fn climb_and_meet(
        &self,
        floor: Floor,
        ends: Ends,
        climbs: &mut Climbs,
        wants_path: bool,
        best: &mut Meeting,
    ) -> Allocated<()> {
        let Climbs { forward, backward, .. } = climbs;
        let first_of_top = self.first_of_top;
        forward.keeps_parents = wants_path;
        backward.keeps_parents = wants_path;
        forward.run(self, floor, ends.start_cells())?;
        backward.run(self, floor, ends.goal_cells())?;
        for &node in &forward.reached {
            let length = forward.lengths[node as usize] + backward.lengths[node as usize];
            if length < best.length {
                *best = Meeting { length, summit: Some(node) };
            }
        }

        let to_goal = |node: usize| self.bound(floor, node, ends.goal_cells());
        match &self.top {
            Top::Table(table) => {
                forward.rank_entries(|place| to_goal(first_of_top + place));
                backward.rank_entries(|place| self.bound(floor, first_of_top + place, ends.start_cells()));
                if let Some(crossing) = table.best_crossing(&forward.entries, &backward.entries, best.length) {
                    let summit = wants_path.then(|| self.climb_over_top(table, crossing, [forward, backward]));
                    *best = Meeting { length: crossing.length, summit };
                }
                Ok(())
            }
            Top::Core => forward.cross_core(self, backward, to_goal, best),
        }
    }

    /// Leads both climbs on to the summit of a crossing. The lower of the two always has a link up that is on the way.
    fn climb_over_top(&self, table: &Table, crossing: Crossing, climbs: [&mut Climb; 2]) -> u32 {
        let mut places = crossing.places;
        while places[0] != places[1] {
            let lower = usize::from(places[1] < places[0]);
            let node = self.first_of_top + places[lower];
            let lengths = table.row(places[1 - lower]);
            let is_on_the_way = |link: &&UpwardArc| {
                link.length + lengths[link.to as usize - self.first_of_top] == lengths[places[lower]]
            };
            let link = self.parts.up(node).iter().find(is_on_the_way).expect("the table is made of these links");
            climbs[lower].parents[link.to as usize] = Via::Node(node as u32);
            places[lower] = link.to as usize - self.first_of_top;
        }
        (self.first_of_top + places[0]) as u32
    }

    #[inline(always)]
    fn bound(&self, floor: Floor, node: usize, ends: impl Iterator<Item = At>) -> u64 {
        ends.map(|end| floor.between(self.parts.cells[node], end)).min().unwrap_or(0)
    }

    /// Extends a trail from a node down to the end that a climb came from.
    fn descend(
        &self,
        floor: Floor,
        climb: &Climb,
        mut node: u32,
        unpacking: &mut Vec<Leg>,
        trail: &mut Vec<At>,
    ) -> Allocated<()> {
        loop {
            match climb.parents[node as usize] {
                Via::End(end) => return floor.extend(trail, end, Along::Backward),
                Via::Node(parent) => {
                    let link = self.parts.link(node, parent).expect("a climb goes by links");
                    unpacking.clear();
                    self.unpacking.extend(floor, (link as u32, node < parent), unpacking, trail)?;
                    node = parent;
                }
            }
        }
    }
}
