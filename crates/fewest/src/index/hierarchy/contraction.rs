//! Orders a graph's nodes by importance, and adds the shortcuts that let a search only ever go up.
//!
//! A node is taken out of the graph after its neighbours are joined by shortcuts, wherever no *witness*
//! path is as short without it. A witness that is missed costs a needless shortcut, never a wrong answer.
//! On scattered walls the graph grows so dense that going on would take minutes; what is left then is the *core*.
//! Geisberger, Sanders, Schultes and Delling, "Contraction hierarchies", 2008.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::UpwardArc;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;

/// How many nodes a witness search expands when it rates a node, and when it takes one out.
const RATING_EFFORT: usize = 4;
const FULL_EFFORT: usize = 40;
/// A core of this many nodes is quick to contract, however dense it is.
const SMALLEST_CORE: usize = 1024;
/// What a node's rating grows by with each level that lies under it, and with each link that taking it out would
/// add for each one that it takes away.
const LEVEL_WEIGHT: u64 = 64;
const GROWTH_WEIGHT: u64 = 4 * LEVEL_WEIGHT;

/// A node that is still in the graph. The least rated goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    rating: u64,
    node: u32,
    /// The part of the rating that takes a search to work out.
    growth: u64,
}

#[derive(Clone, Copy)]
struct Shortcut {
    from: u32,
    link: UpwardArc,
}

/// One search for witnesses.
struct WitnessSearch {
    from: u32,
    avoided: u32,
    longest: u64,
    /// How many neighbours still need a witness.
    missing: usize,
    /// How many more nodes may be expanded.
    effort: usize,
}

pub(super) struct Contraction {
    /// Each node's arcs, both ways while it is in the graph. Those that it has when it leaves all lead up.
    links: Vec<Vec<UpwardArc>>,
    /// How many levels lie under each node.
    levels: Vec<u64>,
    shortcuts: Vec<Shortcut>,
    lengths: Vec<u64>,
    /// For the neighbours that still need a witness, the length to match; else 0.
    wanted: Vec<u64>,
    touched: Vec<u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
    /// Nodes expanded since progress was last told.
    work: usize,
    links_looked_at: u64,
}

impl Contraction {
    pub fn new(nodes: usize) -> Allocated<Self> {
        Ok(Self {
            links: memory::filled(nodes, Vec::new())?,
            levels: memory::filled(nodes, 0)?,
            shortcuts: Vec::new(),
            lengths: memory::filled(nodes, u64::MAX)?,
            wanted: memory::filled(nodes, 0)?,
            touched: Vec::new(),
            open: BinaryHeap::new(),
            work: 0,
            links_looked_at: 0,
        })
    }

    pub fn links(&self, node: u32) -> &[UpwardArc] {
        &self.links[node as usize]
    }

    /// Adds a link both ways, unless there is one as short.
    pub fn join(&mut self, from: u32, link: UpwardArc) -> Allocated<()> {
        for (from, link) in [(from, link), (link.to, UpwardArc { to: from, ..link })] {
            let links = &mut self.links[from as usize];
            match links.iter_mut().find(|known| known.to == link.to) {
                Some(known) if link.length < known.length => *known = link,
                Some(_) => {}
                None => memory::push(links, link)?,
            }
        }
        Ok(())
    }

    /// Returns the nodes from the least important up. Once it has looked at `budget` links, the rest is the core.
    pub fn contract(&mut self, budget: u64, progress: &mut Progress) -> Result<Vec<u32>> {
        let nodes = self.links.len();
        let mut order = memory::with_capacity(nodes)?;
        let mut queue = BinaryHeap::from(memory::with_capacity(nodes)?);
        (0..nodes as u32).for_each(|node| self.drop_detours(node));
        for node in 0..nodes as u32 {
            let growth = self.growth(node)?;
            queue.push(Reverse(self.rated(node, growth)));
            progress.tick(std::mem::take(&mut self.work))?;
        }
        while (self.links_looked_at < budget || queue.len() < SMALLEST_CORE)
            && let Some(Reverse(Candidate { node, growth, .. })) = queue.pop()
        {
            progress.tick(std::mem::take(&mut self.work))?;
            let next_rating = queue.peek().map_or(u64::MAX, |Reverse(next)| next.rating);
            // Levels change often and cost nothing to look up. Growth is worked out again only for a node about to go.
            let mut candidate = self.rated(node, growth);
            if candidate.rating <= next_rating {
                self.drop_detours(node);
                let growth = self.growth(node)?;
                candidate = self.rated(node, growth);
            }
            if candidate.rating <= next_rating {
                self.take_out(node)?;
                order.push(node);
            } else {
                queue.push(Reverse(candidate));
            }
        }
        let first_of_core = order.len();
        order.extend(queue.into_iter().map(|Reverse(candidate)| candidate.node));
        order[first_of_core..].sort_unstable();
        Ok(order)
    }

    fn rated(&self, node: u32, growth: u64) -> Candidate {
        Candidate { rating: LEVEL_WEIGHT * self.levels[node as usize] + growth, node, growth }
    }

    fn growth(&mut self, node: u32) -> Allocated<u64> {
        self.find_shortcuts(node, RATING_EFFORT)?;
        Ok(GROWTH_WEIGHT * self.shortcuts.len() as u64 / self.links(node).len().max(1) as u64)
    }

    fn take_out(&mut self, node: u32) -> Allocated<()> {
        self.find_shortcuts(node, FULL_EFFORT)?;
        for index in 0..self.links(node).len() {
            let neighbour = self.links(node)[index].to as usize;
            self.links[neighbour].retain(|link| link.to != node);
            self.levels[neighbour] = self.levels[neighbour].max(self.levels[node as usize] + 1);
        }
        (0..self.shortcuts.len())
            .try_for_each(|index| self.join(self.shortcuts[index].from, self.shortcuts[index].link))
    }

    /// Drops a node's links that are no shorter than a way over another of its neighbours.
    fn drop_detours(&mut self, node: u32) {
        let mut links = std::mem::take(&mut self.links[node as usize]);
        links.iter().for_each(|link| self.wanted[link.to as usize] = link.length);
        for first in &links {
            for second in &self.links[first.to as usize] {
                let wanted = &mut self.wanted[second.to as usize];
                *wanted = if first.length + second.length <= *wanted { 0 } else { *wanted };
            }
        }
        links.retain(|link| {
            let needed = std::mem::take(&mut self.wanted[link.to as usize]) > 0;
            if !needed {
                self.links[link.to as usize].retain(|back| back.to != node);
            }
            needed
        });
        self.links[node as usize] = links;
    }

    fn find_shortcuts(&mut self, node: u32, effort: usize) -> Allocated<()> {
        self.shortcuts.clear();
        let mut links = std::mem::take(&mut self.links[node as usize]);
        // The far neighbours go first, so that later searches have short lengths to match.
        links.sort_unstable_by_key(|link| Reverse((link.length, link.to)));
        for (index, first) in links.iter().enumerate() {
            let others = &links[index + 1..];
            let Some(farthest) = others.first() else { break };
            others.iter().for_each(|other| self.wanted[other.to as usize] = first.length + other.length);
            let longest = first.length + farthest.length;
            self.seek_witnesses(WitnessSearch {
                from: first.to,
                avoided: node,
                longest,
                missing: others.len(),
                effort,
            })?;
            for other in others {
                let length = std::mem::take(&mut self.wanted[other.to as usize]);
                if length > 0 {
                    let link = UpwardArc { length, to: other.to, middle: node };
                    memory::push(&mut self.shortcuts, Shortcut { from: first.to, link })?;
                }
            }
        }
        self.links[node as usize] = links;
        Ok(())
    }

    /// Clears `wanted` wherever it finds a path that is short enough.
    fn seek_witnesses(&mut self, inquiry: WitnessSearch) -> Allocated<()> {
        let WitnessSearch { from, avoided, longest, mut missing, mut effort } = inquiry;
        self.open.push(Reverse((0, from)));
        self.touched.extend([from, avoided]);
        self.lengths[from as usize] = 0;
        self.lengths[avoided as usize] = 0;
        while effort > 0
            && missing > 0
            && let Some(Reverse((length, node))) = self.open.pop()
        {
            if length > self.lengths[node as usize] {
                continue;
            }
            effort -= 1;
            self.work += 1;
            self.links_looked_at += self.links[node as usize].len() as u64;
            for link in &self.links[node as usize] {
                let to = link.to as usize;
                let through = length + link.length;
                if through >= self.lengths[to] || through > longest {
                    continue;
                }
                self.lengths[to] = through;
                memory::push(&mut self.touched, link.to)?;
                // A witness seldom goes on from so far out.
                if effort > 0 && through <= longest / 4 * 3 {
                    memory::push_to_heap(&mut self.open, Reverse((through, link.to)))?;
                }
                if through <= self.wanted[to] {
                    self.wanted[to] = 0;
                    missing -= 1;
                }
            }
        }
        self.open.clear();
        self.touched.drain(..).for_each(|node| self.lengths[node as usize] = u64::MAX);
        Ok(())
    }
}
