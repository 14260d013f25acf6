//! What agents with goals of their own want: the cell nearest to the goal, unless two must first change places.
//!
//! In a corridor, an agent would push another ahead of it for ever. By the swap rule it backs out instead, and pulls the
//! other along to where they can pass (Okumura, 2023). Among equal cells, one that is pushed steps out of its pusher's way.

use fastrand::Rng;

use super::distances::Distances;
use super::pibt::{Board, Pibt, Preferences, Turn};
use super::roadmap::Roadmap;
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};

pub(super) struct ToGoals<'a> {
    pub roadmap: &'a Roadmap,
    pub distances: &'a mut Distances,
    pub goals: &'a [Node],
    pub rng: &'a mut Rng,
    /// Whether an agent makes way for one behind it that does not push it. LaCAM does so. With no search to fall back
    /// on, the agent with the highest priority could be making way for ever.
    pub yields_unasked: bool,
    /// Choices, each below its key.
    pub keyed: Vec<u64>,
}

/// What lies beyond a cell, for an agent that has come from another.
enum Beyond {
    DeadEnd,
    Corridor(Node),
    Junction,
}

impl ToGoals<'_> {
    /// Decides all agents that are not yet decided, in an order. It returns `false` if one has nowhere to be.
    pub fn step(&mut self, pibt: &mut Pibt, order: &[Agent]) -> Allocated<bool> {
        for &agent in order {
            if !pibt.board.is_decided(agent) && !self.decide(pibt, agent)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Decides an agent that no other has pushed, and all that it pushes. It returns `false` if it has nowhere to be.
    pub fn decide(&mut self, pibt: &mut Pibt, agent: Agent) -> Allocated<bool> {
        let (board, goal) = (&mut pibt.board, self.goals[agent as usize]);
        if board.now[agent as usize] == goal && !board.is_claimed(goal) {
            board.claim(agent, goal);
            return Ok(true);
        }
        pibt.decide(agent, self)
    }

    fn beyond(&self, board: &Board, before: Node, here: Node) -> Beyond {
        let is_settled = |node: Node| board.agent_at(node).is_some_and(|agent| self.goals[agent as usize] == node);
        let is_way_on = |&next: &Node| next != before && !(self.roadmap.is_dead_end(next) && is_settled(next));
        let mut ways = self.roadmap.successors(here).filter(is_way_on);
        match (ways.next(), ways.next()) {
            (None, _) => Beyond::DeadEnd,
            (Some(next), None) => Beyond::Corridor(next),
            _ => Beyond::Junction,
        }
    }

    /// Whether pushing an agent along would leave it with no way past its pusher.
    fn must_swap(
        &mut self,
        board: &Board,
        [pusher, pushed]: [Agent; 2],
        [mut back, mut front]: [Node; 2],
    ) -> Allocated<bool> {
        // Two that are bound for one goal would give way to each other for ever, so the one ahead goes first.
        let goal = self.goals[pusher as usize];
        if self.goals[pushed as usize] == goal && board.now[pushed as usize] != goal {
            return Ok(false);
        }
        self.distances.reach(self.roadmap, pusher, back)?;
        while self.distances.leads_nearer(pusher, back, front) {
            match self.beyond(board, back, front) {
                Beyond::Junction => return Ok(false),
                Beyond::DeadEnd => break,
                Beyond::Corridor(next) => [back, front] = [front, next],
            }
        }
        self.distances.reach(self.roadmap, pushed, front)?;
        let pusher_stays_in_the_way = back == goal || self.distances.leads_nearer(pusher, back, front);
        Ok(pusher_stays_in_the_way && self.distances.leads_nearer(pushed, front, back))
    }

    /// Whether backing away from a cell leads to a junction.
    fn can_back_out(&self, board: &Board, here: Node, away_from: Node) -> bool {
        let [mut before, mut at] = [away_from, here];
        while at != away_from {
            match self.beyond(board, before, at) {
                Beyond::Junction => return true,
                Beyond::DeadEnd => break,
                Beyond::Corridor(next) => [before, at] = [at, next],
            }
        }
        false
    }

    /// The agent that one should change places with, before it goes on to a narrow cell.
    #[inline(never)]
    fn partner(&mut self, board: &Board, agent: Agent, pusher: Option<Agent>, best: Node) -> Allocated<Option<Agent>> {
        let here = board.now[agent as usize];
        let ahead = board.agent_at(best).filter(|&other| !board.is_decided(other)).map(|other| [agent, other]);
        // One behind it may want to go farther in.
        let yields_unasked = self.yields_unasked;
        let behind = self.roadmap.successors(here).filter(|&node| node != best).filter_map(|node| board.agent_at(node));
        let behind = behind.filter(|&other| yields_unasked || Some(other) == pusher);
        for pair in ahead.into_iter().chain(behind.map(|other| [other, agent])) {
            if self.must_swap(board, pair, [here, best])? {
                return Ok(pair.into_iter().find(|&other| other != agent && self.can_back_out(board, here, best)));
            }
        }
        Ok(None)
    }
}

impl Preferences for ToGoals<'_> {
    #[inline(always)]
    fn rank(
        &mut self,
        Turn { agent, pusher, .. }: Turn,
        board: &Board,
        choices: &mut Vec<Node>,
    ) -> Allocated<Option<Agent>> {
        let (roadmap, here) = (self.roadmap, board.now[agent as usize]);
        let own = self.distances.reach(roadmap, agent, here)?;
        let mut random = self.rng.u64(..);
        self.keyed.clear();
        memory::push(&mut self.keyed, key(1, false, false, 0, here))?;
        for next in roadmap.successors(here) {
            let detour = match (own, self.distances.reach(roadmap, agent, next)?) {
                (Some(own), Some(bits)) => self.distances.detour(own, bits),
                // From there its goal would be out of reach.
                (Some(_), None) => continue,
                (None, _) => 2,
            };
            let hinders = pusher.is_some_and(|pusher| self.distances.leads_nearer(pusher, here, next));
            random = random.rotate_right(7);
            memory::push(&mut self.keyed, key(detour, hinders, board.agent_at(next).is_some(), random as u8, next))?;
        }
        self.keyed.sort_unstable();
        let first = choices.len();
        memory::reserve(choices, self.keyed.len())?;
        choices.extend(self.keyed.iter().map(|&key| key as Node));
        let best = choices[first];
        if best == here || !roadmap.is_narrow(best) || !roadmap.is_two_way {
            return Ok(None);
        }
        let partner = self.partner(board, agent, pusher, best)?;
        if partner.is_some() {
            choices[first..].reverse();
        }
        Ok(partner)
    }

    #[inline(always)]
    fn crossed(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        self.roadmap.crossed(from, to)
    }
}

#[inline(always)]
fn key(detour: u32, hinders: bool, is_occupied: bool, random: u8, node: Node) -> u64 {
    let rank = detour.min(1 << 20) << 10 | u32::from(hinders) << 9 | u32::from(is_occupied) << 8 | u32::from(random);
    u64::from(rank) << 32 | u64::from(node)
}

/// Puts agents in their order for the next step. Those that go last, as one at its goal does, take the order of
/// `usual`. The others keep theirs, so those that have been away from their goals the longest go first.
pub(super) fn reorder(before: &[Agent], usual: &[Agent], goes_last: impl Fn(Agent) -> bool, order: &mut [Agent]) {
    let away = before.iter().filter(|&&agent| !goes_last(agent));
    let agents = away.chain(usual.iter().filter(|&&agent| goes_last(agent)));
    order.iter_mut().zip(agents).for_each(|(slot, &agent)| *slot = agent);
}
