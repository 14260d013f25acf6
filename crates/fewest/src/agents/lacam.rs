//! A first plan, by lazy constraints addition search (LaCAM).
//!
//! It is a depth-first search over configurations, which say where all agents are. PIBT proposes each successor. Every
//! time that the search comes back to a configuration, it fixes the moves of some agents in another way, and of ever
//! more of them. So all successors are tried in the end, and a search that runs out proves that there is no plan.
//! Okumura, 2023.

use fastrand::Rng;
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

use super::distances::Distances;
use super::pibt::Pibt;
use super::roadmap::Roadmap;
use super::to_goals::{ToGoals, reorder};
use super::{Agent, Node};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Allocated, NoMemory};
use crate::base::progress::Progress;
use crate::base::sorting::sort_by_numbers;

/// The default budget is this many moves of single agents, which take a few seconds, and a few times the longest way.
const USUAL_MOVES: usize = 30_000_000;
const USUAL_WAYS: usize = 8;
/// Keeping a configuration takes about as long as moving this many agents.
const OVERHEAD: usize = 10;

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoPlan {
    /// This agent has no way to its goal, even alone.
    Unreachable(usize),
    /// Every configuration that the agents can come to was tried.
    Exhausted,
}

pub(crate) struct Plan {
    /// For each agent, where it is at each time until its last arrival.
    pub paths: Vec<Vec<Node>>,
    /// For each agent, its distance.
    pub least: Vec<u32>,
}

struct Visit {
    parent: usize,
    hash: u64,
    /// How many of its successors have been proposed.
    tried: u64,
}

struct Search<'a> {
    agents: usize,
    to_goals: ToGoals<'a>,
    pibt: Pibt,
    /// The agents with the longest ways come first.
    usual_order: Vec<Agent>,
    visits: Vec<Visit>,
    /// For each visit, the agents' nodes, and the agents by priority.
    configurations: Vec<Node>,
    orders: Vec<Agent>,
    known: HashTable<usize>,
}

/// No two agents have one start, or one goal. `budget` is the most configurations to try.
pub(crate) fn first_plan(
    roadmap: &Roadmap,
    distances: &mut Distances,
    [starts, goals]: [&[Node]; 2],
    budget: Option<usize>,
    progress: &mut Progress,
) -> Result<std::result::Result<Plan, NoPlan>> {
    let mut least = memory::with_capacity(starts.len())?;
    for (agent, &start) in (0..).zip(starts) {
        let Some(distance) = distances.of_start(roadmap, agent, start)? else {
            return Ok(Err(NoPlan::Unreachable(agent as usize)));
        };
        least.push(distance);
        progress.tick(16 * distance as usize)?;
    }
    let longest = least.iter().copied().max().unwrap_or(0) as usize;
    let budget = budget.unwrap_or(USUAL_MOVES / (starts.len() + OVERHEAD) + USUAL_WAYS * longest);
    let mut usual_order = memory::collect(0..starts.len() as Agent)?;
    sort_by_numbers(&mut usual_order, |&agent| [(!least[agent as usize]).into(), 0])?;
    let mut search = Search {
        agents: starts.len(),
        to_goals: ToGoals {
            roadmap,
            distances,
            goals,
            rng: &mut Rng::with_seed(0),
            yields_unasked: true,
            keyed: Vec::new(),
        },
        pibt: Pibt::default(),
        orders: memory::copy(&usual_order)?,
        usual_order,
        visits: Vec::new(),
        configurations: Vec::new(),
        known: HashTable::new(),
    };
    Ok(match search.run(starts, budget, progress)? {
        Some(last) => Ok(Plan { paths: search.paths_to(last)?, least }),
        None => Err(NoPlan::Exhausted),
    })
}

impl Search<'_> {
    /// Returns the visit in which all agents are at their goals.
    fn run(&mut self, starts: &[Node], budget: usize, progress: &mut Progress) -> Result<Option<usize>> {
        self.pibt.begin(self.to_goals.roadmap.nodes(), starts)?;
        self.pibt.board.next.copy_from_slice(starts);
        let mut stack = vec![self.visit(0)?];
        let mut tries = 0;
        while let Some(&visit) = stack.last() {
            if self.configuration(visit) == self.to_goals.goals {
                return Ok(Some(visit));
            } else if tries == budget {
                return Err(Error::OverBudget(budget));
            }
            progress.tick(self.agents + OVERHEAD)?;
            let Some(is_feasible) = self.propose(visit)? else {
                stack.pop();
                continue;
            };
            tries += 1;
            if is_feasible {
                memory::push(&mut stack, self.visit(visit)?)?;
            }
        }
        Ok(None)
    }

    fn configuration(&self, visit: usize) -> &[Node] {
        &self.configurations[visit * self.agents..][..self.agents]
    }

    /// Works out a visit's next successor on the board, and tells whether it is one. `None` once all have been tried.
    ///
    /// The tries count through the moves of no agent, then of the first by priority, then of the first two, and so on.
    fn propose(&mut self, visit: usize) -> Allocated<Option<bool>> {
        let Self { agents, to_goals, pibt, visits, configurations, orders, .. } = self;
        let roadmap = to_goals.roadmap;
        let (now, order) = (&configurations[visit * *agents..][..*agents], &orders[visit * *agents..][..*agents]);
        let moves = |agent: Agent| roadmap.successors(now[agent as usize]).chain([now[agent as usize]]);
        let (mut number, mut fixed, mut combinations) = (visits[visit].tried, 0, 1);
        while number >= combinations {
            let Some(&agent) = order.get(fixed) else { return Ok(None) };
            number -= combinations;
            combinations *= moves(agent).count() as u64;
            fixed += 1;
        }
        visits[visit].tried += 1;
        pibt.begin(roadmap.nodes(), now)?;
        for &agent in order[..fixed].iter().rev() {
            let count = moves(agent).count() as u64;
            // The hash turns the order of the moves, so that no direction is always tried first.
            let choice = (number + (visits[visit].hash >> (agent % 32) & 0xffff)) % count;
            let to = moves(agent).nth(choice as usize).expect("it was counted");
            number /= count;
            if !pibt.board.admits(agent, to, to_goals) || to_goals.distances.reach(roadmap, agent, to)?.is_none() {
                return Ok(Some(false));
            }
            pibt.board.claim(agent, to);
        }
        to_goals.step(pibt, order).map(Some)
    }

    /// The visit of the configuration that the board leads to.
    fn visit(&mut self, parent: usize) -> Allocated<usize> {
        let next = &self.pibt.board.next[..];
        let hash = xxh3_64(bytemuck::cast_slice(next));
        if let Some(&known) = self.known.find(hash, |&visit| self.configuration(visit) == next) {
            return Ok(known);
        }
        let visit = self.visits.len();
        memory::push(&mut self.visits, Visit { parent, hash, tried: 0 })?;
        memory::reserve(&mut self.configurations, self.agents)?;
        self.configurations.extend_from_slice(next);
        if visit > 0 {
            memory::reserve(&mut self.orders, self.agents)?;
            self.orders.resize((visit + 1) * self.agents, 0);
            let (earlier, order) = self.orders.split_at_mut(visit * self.agents);
            let is_at_goal = |agent: Agent| next[agent as usize] == self.to_goals.goals[agent as usize];
            reorder(&earlier[parent * self.agents..][..self.agents], &self.usual_order, is_at_goal, order);
        }
        let hash_of = |&visit: &usize| self.visits[visit].hash;
        self.known.try_reserve(1, hash_of).map_err(|_| NoMemory::of::<usize>(2 * visit))?;
        self.known.insert_unique(hash, visit, hash_of);
        Ok(visit)
    }

    fn paths_to(&self, last: usize) -> Allocated<Vec<Vec<Node>>> {
        let back = std::iter::successors(Some(last), |&visit| (visit > 0).then(|| self.visits[visit].parent));
        let mut firsts = memory::collect(back.map(|visit| visit * self.agents))?;
        firsts.reverse();
        let mut paths = memory::with_capacity(self.agents)?;
        for (agent, &goal) in self.to_goals.goals.iter().enumerate() {
            let node = |&first: &usize| self.configurations[first + agent];
            let arrival = firsts.iter().rposition(|first| node(first) != goal).map_or(0, |time| time + 1);
            paths.push(memory::collect(firsts[..=arrival].iter().map(node))?);
        }
        Ok(paths)
    }
}
