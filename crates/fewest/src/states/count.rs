//! Counts the best paths, and finds the cells that they visit.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::ties::Ties;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::kernels::graph::{Graph, State};
use crate::space::layout::At;

pub(crate) struct Census {
    pub cost: f64,
    /// The number of best paths, in decimal digits; `None` if paths can go round a loop that costs nothing.
    pub count: Option<String>,
    /// The cells, sorted.
    pub cells: Vec<At>,
}

pub(crate) fn count(ties: &Ties, progress: &mut Progress) -> Result<Census> {
    let graph = Tight::explore(ties, progress)?;
    // How many moves out of each node lead on to a goal. A node that leads to none stays at 0.
    let mut onward = memory::filled(graph.states.len(), 0u32)?;
    let useful = graph.leading_to_goals(&mut onward)?;
    let (counted, total) = graph.count_ways(&mut onward, progress)?;

    let mut cells = memory::collect(useful.iter().map(|&node| ties.state_space.parts(graph.states[node]).at))?;
    cells.sort_unstable();
    cells.dedup();
    Ok(Census { cost: ties.cost, count: (counted == useful.len()).then(|| total.to_string()), cells })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arc {
    to: u32,
    from: u32,
}

/// The tight moves that can be reached from the starts. Nodes are states, numbered as they were found.
#[derive(Default)]
struct Tight {
    states: Vec<State>,
    nodes: FxHashMap<State, u32>,
    /// The first so many nodes are starts.
    starts: usize,
    goals: Vec<usize>,
    /// The arcs, sorted.
    arcs: Vec<Arc>,
}

impl Tight {
    fn explore(ties: &Ties, progress: &mut Progress) -> Result<Self> {
        let mut this = Self::default();
        for start in ties.starts() {
            this.node(start)?;
        }
        this.starts = this.states.len();
        let mut onward = Vec::new();
        let mut from = 0;
        while let Some(&state) = this.states.get(from) {
            if ties.is_goal(state) {
                memory::push(&mut this.goals, from)?;
            } else {
                ties.tight_moves(state, |next| onward.push(next.to));
            }
            for next in onward.drain(..) {
                let to = this.node(next)?;
                memory::push(&mut this.arcs, Arc { to, from: from as u32 })?;
            }
            from += 1;
            progress.tick(1)?;
        }
        this.arcs.sort_unstable();
        this.arcs.dedup();
        Ok(this)
    }

    fn node(&mut self, state: State) -> Allocated<u32> {
        memory::reserve(&mut self.states, 1)?;
        memory::reserve_entry(&mut self.nodes)?;
        Ok(*self.nodes.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() as u32 - 1
        }))
    }

    fn before(&self, node: usize) -> impl Iterator<Item = usize> {
        let first = self.arcs.partition_point(|arc| (arc.to as usize) < node);
        self.arcs[first..].iter().take_while(move |arc| arc.to as usize == node).map(|arc| arc.from as usize)
    }

    /// The nodes from which a goal can be reached. Counts in `onward` the moves by which it can.
    fn leading_to_goals(&self, onward: &mut [u32]) -> Allocated<Vec<usize>> {
        let mut found = memory::copy(&self.goals)?;
        let mut done = 0;
        while let Some(&node) = found.get(done) {
            for before in self.before(node) {
                if onward[before] == 0 {
                    memory::push(&mut found, before)?;
                }
                onward[before] += 1;
            }
            done += 1;
        }
        Ok(found)
    }

    /// Adds up each node's ways to a goal, once all the nodes after it are done; those on a loop never are.
    /// Returns how many nodes were done, and the ways from the starts.
    fn count_ways(&self, onward: &mut [u32], progress: &mut Progress) -> Result<(usize, BigUint)> {
        let mut ways = memory::filled(self.states.len(), BigUint::ZERO)?;
        let mut ready = memory::copy(&self.goals)?;
        ready.iter().for_each(|&goal| ways[goal] = 1u8.into());
        let mut total = BigUint::ZERO;
        let mut done = 0;
        while let Some(&node) = ready.get(done) {
            let count = std::mem::take(&mut ways[node]);
            for before in self.before(node) {
                ways[before] += &count;
                onward[before] -= 1;
                if onward[before] == 0 {
                    memory::push(&mut ready, before)?;
                }
            }
            if node < self.starts {
                total += count;
            }
            done += 1;
            progress.tick(1)?;
        }
        Ok((done, total))
    }
}
