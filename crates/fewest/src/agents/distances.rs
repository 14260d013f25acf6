//! Each agent's distances to its goal: a breadth-first search back from there, which goes only as far as is asked.
//!
//! Where all moves are two-way, neighbours differ by at most 1, so the lowest two bits of a distance tell which is
//! nearer. An agent then takes half a byte a cell. Otherwise all the bits are kept.

use super::roadmap::{Roadmap, Spreading, split};
use super::wave::Wave;
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};
use crate::space::terrain::SearchDirection;

/// The words of a tile: the cells that have been reached, the least distance among them, and then a plane for each bit.
const REACHED: usize = 0;
const LEAST: usize = 1;
const PLANES: usize = 2;
/// On huge pages all of the tables is soon resident, so larger ones take small pages.
const MOST_WORDS_ON_HUGE_PAGES: usize = 1 << 26;

pub(crate) struct Distances {
    /// The words of the tables, by agent and tile.
    words: Vec<u64>,
    words_a_tile: usize,
    words_an_agent: usize,
    searches: Vec<Search>,
    wave: Wave,
}

#[derive(Default)]
struct Search {
    /// The cells at the greatest distance so far, by tile. Empty once all have been reached.
    front: Vec<(u32, u64)>,
    distance: u32,
}

impl Distances {
    pub fn new(roadmap: &Roadmap, goals: &[Node]) -> Allocated<Self> {
        let planes = if roadmap.is_two_way { 2 } else { roadmap.nodes().ilog2() as usize + 1 };
        let words_an_agent = (PLANES + planes) * roadmap.tiles;
        let len = words_an_agent.saturating_mul(goals.len());
        let mut this = Self {
            words: if len <= MOST_WORDS_ON_HUGE_PAGES { memory::zeros(len) } else { memory::lazy_zeros(len) }?,
            words_a_tile: PLANES + planes,
            words_an_agent,
            searches: memory::collect(goals.iter().map(|_| Search::default()))?,
            wave: Wave::new(roadmap.tiles)?,
        };
        (0..).zip(goals).try_for_each(|(agent, &goal)| this.begin(agent, goal))?;
        Ok(this)
    }

    pub fn set_goal(&mut self, agent: Agent, goal: Node) -> Allocated<()> {
        let own = &mut self.words[agent as usize * self.words_an_agent..][..self.words_an_agent];
        // Pages that were never written stay unused.
        own.chunks_exact_mut(self.words_a_tile).filter(|words| words[REACHED] != 0).for_each(|words| words.fill(0));
        self.begin(agent, goal)
    }

    fn begin(&mut self, agent: Agent, goal: Node) -> Allocated<()> {
        let (tile, bit) = split(goal);
        self.words[agent as usize * self.words_an_agent + tile * self.words_a_tile + REACHED] = bit;
        let search = &mut self.searches[agent as usize];
        search.distance = 0;
        search.front.clear();
        memory::push(&mut search.front, (tile as u32, bit))
    }

    #[inline(always)]
    fn of_tile(&self, agent: Agent, tile: usize) -> &[u64] {
        &self.words[agent as usize * self.words_an_agent + tile * self.words_a_tile..][..self.words_a_tile]
    }

    /// Searches on until a cell is reached, and returns the bits that are kept of its distance; `None` if it has no way.
    #[inline(always)]
    pub(super) fn reach(&mut self, roadmap: &Roadmap, agent: Agent, node: Node) -> Allocated<Option<u32>> {
        match self.known(agent, node) {
            None => self
                .search_until(roadmap, agent, |this| this.known(agent, node).is_some())
                .map(|()| self.known(agent, node)),
            known => Ok(known),
        }
    }

    /// The bits that are kept of a cell's distance, if the search has come so far.
    #[inline(always)]
    pub(super) fn known(&self, agent: Agent, node: Node) -> Option<u32> {
        let (words, bit) = (self.of_tile(agent, split(node).0), node % 64);
        let bit_of = |word: u64| (word >> bit) as u32 & 1;
        let bits = match words[PLANES..] {
            [low, high] => bit_of(low) | bit_of(high) << 1,
            ref planes => planes.iter().rev().fold(0, |bits, &plane| bits << 1 | bit_of(plane)),
        };
        (bit_of(words[REACHED]) == 1).then_some(bits)
    }

    /// What a move adds to the distance, plus 1; from the bits that are kept of its two ends. So 0 leads nearer.
    #[inline(always)]
    pub(super) fn detour(&self, from: u32, to: u32) -> u32 {
        to.wrapping_sub(from).wrapping_add(1) & (u32::MAX >> (32 + PLANES - self.words_a_tile))
    }

    /// The [detour](Self::detour) of an agent's move, if its search has reached both ends.
    #[inline(always)]
    pub(super) fn detour_of(&self, agent: Agent, from: Node, to: Node) -> Option<u32> {
        Some(self.detour(self.known(agent, from)?, self.known(agent, to)?))
    }

    /// Whether a move brings an agent nearer to its goal, given that its search has reached the cell that it leaves.
    #[inline(always)]
    pub(super) fn leads_nearer(&self, agent: Agent, from: Node, to: Node) -> bool {
        self.detour_of(agent, from, to) == Some(0)
    }

    /// The whole distance of a cell, for an agent that has not been asked about any other.
    pub(super) fn of_start(&mut self, roadmap: &Roadmap, agent: Agent, start: Node) -> Allocated<Option<u32>> {
        Ok(self.reach(roadmap, agent, start)?.map(|_| self.searches[agent as usize].distance))
    }

    /// Makes sure that the cells within a distance have been reached.
    pub(super) fn extend_to(&mut self, roadmap: &Roadmap, agent: Agent, distance: u32) -> Allocated<()> {
        self.search_until(roadmap, agent, |this| this.searches[agent as usize].distance >= distance)
    }

    /// Gives a lower bound on the distance of any cell of a tile.
    #[inline(always)]
    pub(super) fn lower_bounds(&self, agent: Agent) -> impl Fn(usize) -> u32 {
        let Search { front, distance } = &self.searches[agent as usize];
        let beyond = if front.is_empty() { u32::MAX / 2 } else { distance + 1 };
        move |tile| match self.of_tile(agent, tile) {
            [0, ..] => beyond,
            words => words[LEAST] as u32,
        }
    }

    #[inline(never)]
    fn search_until(&mut self, roadmap: &Roadmap, agent: Agent, is_done: impl Fn(&Self) -> bool) -> Allocated<()> {
        while !is_done(self) && !self.searches[agent as usize].front.is_empty() {
            self.advance(roadmap, agent)?;
        }
        Ok(())
    }

    fn advance(&mut self, roadmap: &Roadmap, agent: Agent) -> Allocated<()> {
        let Self { words, words_a_tile, words_an_agent, searches, wave } = self;
        let own = &mut words[agent as usize * *words_an_agent..][..*words_an_agent];
        let Search { front, distance } = &mut searches[agent as usize];
        for &(tile, cells) in front.iter() {
            let step = Spreading { tile: tile as usize, cells, may_wait: false, closures: () };
            roadmap.spread(SearchDirection::Inward, step, |tile, cells| wave.offer(tile, cells));
        }
        *distance += 1;
        let offered = wave.drain();
        memory::reserve(front, offered.len())?;
        front.resize(offered.len(), (0, 0));
        let mut len = 0;
        for (tile, cells) in offered {
            let words = &mut own[tile * *words_a_tile..][..*words_a_tile];
            let fresh = cells & !words[REACHED];
            words[LEAST] = if words[REACHED] == 0 { u64::from(*distance) } else { words[LEAST] };
            words[REACHED] |= fresh;
            let where_set = |bit: usize| fresh * u64::from(*distance >> bit & 1);
            match &mut words[PLANES..] {
                [low, high] => [*low, *high] = [*low | where_set(0), *high | where_set(1)],
                planes => planes.iter_mut().enumerate().for_each(|(bit, plane)| *plane |= where_set(bit)),
            }
            front[len] = (tile as u32, fresh);
            len += usize::from(fresh != 0);
        }
        front.truncate(len);
        Ok(())
    }
}
