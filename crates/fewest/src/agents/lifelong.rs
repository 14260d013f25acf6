//! Agents whose goals keep changing: one step of PIBT after another.

use fastrand::Rng;

use super::distances::Distances;
use super::pibt::Pibt;
use super::roadmap::Roadmap;
use super::to_goals::{ToGoals, reorder};
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};

pub(crate) struct Lifelong {
    pub roadmap: Roadmap,
    pub nodes: Vec<Node>,
    pub goals: Vec<Node>,
    distances: Distances,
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
        }
        Ok(())
    }

    /// Takes the roadmap of the same map after edits.
    pub fn set_roadmap(&mut self, roadmap: Roadmap) -> Allocated<()> {
        if roadmap != self.roadmap {
            self.distances = Distances::new(&roadmap, &self.goals)?;
            self.roadmap = roadmap;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Allocated<()> {
        let Self { roadmap, nodes, goals, distances, pibt, rng, order, spare_order } = self;
        pibt.begin(roadmap.nodes(), nodes)?;
        ToGoals { roadmap, distances, goals, rng, keyed: Vec::new() }.step(pibt, order)?;
        nodes.copy_from_slice(&pibt.board.next);
        reorder(order, order, |agent| nodes[agent as usize] == goals[agent as usize], spare_order);
        std::mem::swap(order, spare_order);
        Ok(())
    }
}
