//! Agents whose goals keep changing: one step of PIBT after another.
//!
//! Priority goes to the agent that has been away from its goal the longest. That alone jams a dead end, where an agent
//! that wants in holds up those that must first come out. So an agent that gets nowhere loses its priority.

use fastrand::Rng;

use super::distances::Distances;
use super::pibt::Pibt;
use super::roadmap::Roadmap;
use super::to_goals::{ToGoals, reorder};
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};

/// The turns without progress after which an agent may lose its priority. With more, dead ends take longer to clear.
const PATIENCE: u32 = 16;

/// How an agent has fared on the way to its goal.
#[derive(Clone, Copy, Default)]
struct Headway {
    /// How much farther from its goal it is than it has been.
    setback: u32,
    /// The greatest setback since it was last nearer than ever.
    worst_setback: u32,
    /// The turns of its own since it was last nearer than ever. One that is always pushed has had no chance, and so
    /// rises to the top.
    wasted_turns: u32,
    has_own_turn: bool,
    goes_last: bool,
}

impl Headway {
    /// Records a step, which added `detour - 1` to the agent's distance.
    fn record(&mut self, detour: u32, is_at_goal: bool, rng: &mut Rng) {
        let (setback, worst_setback, wasted_turns) = match self.setback.saturating_add(detour).checked_sub(1) {
            Some(setback) => {
                (setback, self.worst_setback.max(setback), self.wasted_turns + u32::from(self.has_own_turn))
            }
            None => (0, 0, 0),
        };
        // Backing out of a corridor to let another pass, and coming back, is no waste.
        let is_stuck = wasted_turns.saturating_sub(PATIENCE) / 2 > worst_setback;
        // Chance keeps the agents of a jam from going last together, in the same order.
        *self = if is_at_goal || (is_stuck && rng.u8(..8) == 0) {
            Self { goes_last: true, ..Self::default() }
        } else {
            Self { setback, worst_setback, wasted_turns, ..Self::default() }
        };
    }
}

pub(crate) struct Lifelong {
    pub roadmap: Roadmap,
    pub nodes: Vec<Node>,
    pub goals: Vec<Node>,
    distances: Distances,
    headways: Vec<Headway>,
    pibt: Pibt,
    rng: Rng,
    /// The agents by priority, and memory for their next order.
    order: Vec<Agent>,
    spare_order: Vec<Agent>,
}

impl Lifelong {
    /// No two agents have one start.
    pub fn new(roadmap: Roadmap, starts: Vec<Node>, goals: Vec<Node>) -> Allocated<Self> {
        Ok(Self {
            distances: Distances::new(&roadmap, &goals)?,
            order: memory::collect(0..starts.len() as Agent)?,
            spare_order: memory::lazy_zeros(starts.len())?,
            headways: memory::filled(starts.len(), Headway::default())?,
            roadmap,
            nodes: starts,
            goals,
            pibt: Pibt::default(),
            rng: Rng::with_seed(0),
        })
    }

    pub fn set_goal(&mut self, agent: Agent, goal: Node) -> Allocated<()> {
        if self.goals[agent as usize] != goal {
            self.distances.set_goal(agent, goal)?;
            self.goals[agent as usize] = goal;
            self.headways[agent as usize] = Headway::default();
        }
        Ok(())
    }

    /// Takes the roadmap of the same map after edits.
    pub fn set_roadmap(&mut self, roadmap: Roadmap) -> Allocated<()> {
        if roadmap != self.roadmap {
            self.distances = Distances::new(&roadmap, &self.goals)?;
            self.headways.fill(Headway::default());
            self.roadmap = roadmap;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Allocated<()> {
        let Self { roadmap, nodes, goals, distances, headways, pibt, rng, order, spare_order } = self;
        pibt.begin(roadmap.nodes(), nodes)?;
        let mut to_goals = ToGoals { roadmap, distances, goals, rng, yields_unasked: false, keyed: Vec::new() };
        for &agent in order.iter() {
            if !pibt.board.is_decided(agent) {
                headways[agent as usize].has_own_turn = true;
                to_goals.decide(pibt, agent)?;
            }
        }
        for (agent, (&from, &to)) in (0..).zip(nodes.iter().zip(&pibt.board.next)) {
            let detour = distances.detour_of(agent, from, to).unwrap_or(1);
            headways[agent as usize].record(detour, to == goals[agent as usize], rng);
        }
        nodes.copy_from_slice(&pibt.board.next);
        reorder(order, order, |agent| headways[agent as usize].goes_last, spare_order);
        std::mem::swap(order, spare_order);
        Ok(())
    }
}
