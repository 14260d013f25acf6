//! A contraction hierarchy over the subgoal graph: the index of a map of one cost.
//!
//! Both ends join the subgoals in their sight, and search upward. Exact because some best path goes up and
//! then down, or is clear without any subgoal. Harabor, Uras, Stuckey and Koenig, IJCAI 2019.
//! If contraction left a core, A* crosses it between the two climbs.
//!
//! Profile: most of a search would be the heap, and the dense top of the hierarchy. Nodes are numbered by rank,
//! so a search goes through them in order with no heap, and a table holds the lengths within the top.

mod climb;
mod contraction;
mod query;
mod subgoals;
mod table;
mod unpacking;

use rustc_hash::FxHashMap;

use super::file::damaged;
use super::head_starts::HeadStarts;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::kernels::jump_points::Floor;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use contraction::Contraction;
pub(crate) use query::Climbs;
use subgoals::{Origin, Subgoals};
use table::Table;
use unpacking::Unpacking;

/// Longer than any path. Three of these add up without overflow.
const FAR: u64 = 1 << 62;
/// How many links the witness searches may look at, for each cell of the map. It comes to a few microseconds.
const LINKS_A_CELL: u64 = 400;
/// The most nodes in the table of the top.
const MOST_IN_TABLE: usize = 2048;
/// Joining a subgoal to those in its sight counts as this many cells of progress.
const CELLS_A_SUBGOAL: usize = 8;
const NO_MIDDLE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct UpwardArc {
    pub length: u64,
    pub to: u32,
    /// The node that a shortcut passes over.
    pub middle: u32,
}

/// What a file holds of a hierarchy. Nodes are numbered by rank.
pub(super) struct Parts {
    /// Each node's cell.
    pub cells: Vec<At>,
    /// Where each node's upward links begin, and then where the last one's end.
    pub firsts: Vec<u32>,
    pub links: Vec<UpwardArc>,
}

pub(crate) struct Hierarchy {
    parts: Parts,
    subgoals: Subgoals,
    unpacking: Unpacking,
    nodes: FxHashMap<At, u32>,
    /// The lowest node of the top.
    first_of_top: usize,
    top: Top,
    pub head_starts: HeadStarts,
}

enum Top {
    Table(Table),
    /// The top nodes were not contracted, and have links down too.
    Core,
}

/// Where each of some numbers stands among them.
fn places_of(numbers: &[u32]) -> Allocated<FxHashMap<u32, u32>> {
    let mut places = FxHashMap::default();
    for (&number, place) in numbers.iter().zip(0..) {
        memory::reserve_entry(&mut places)?;
        places.insert(number, place);
    }
    Ok(places)
}

impl Parts {
    /// Renumbers a contracted graph by rank.
    fn ranked(graph: &Contraction, cells: &[At], order: &[u32]) -> Allocated<Self> {
        let ranks = places_of(order)?;
        let rank = |node: u32| ranks.get(&node).copied().unwrap_or(NO_MIDDLE);
        let mut firsts = memory::with_capacity(order.len() + 1)?;
        let mut links = Vec::new();
        firsts.push(0);
        for &node in order {
            let start = links.len();
            for link in graph.links(node) {
                memory::push(&mut links, UpwardArc { to: rank(link.to), middle: rank(link.middle), ..*link })?;
            }
            links[start..].sort_unstable_by_key(|link| link.to);
            firsts.push(links.len() as u32);
        }
        Ok(Self { cells: memory::collect(order.iter().map(|&node| cells[node as usize]))?, firsts, links })
    }

    #[inline(always)]
    fn up(&self, node: usize) -> &[UpwardArc] {
        &self.links[self.firsts[node] as usize..self.firsts[node + 1] as usize]
    }

    /// The place of the link between two nodes, which the lower one has.
    fn link(&self, a: u32, b: u32) -> Option<usize> {
        let lower = a.min(b) as usize;
        Some(self.firsts[lower] as usize + self.up(lower).iter().position(|link| link.to == a.max(b))?)
    }

    /// Works out every link's length, from the lowest node up. `None` if some link makes no sense.
    fn measure_links(&mut self, floor: Floor) -> Option<()> {
        for node in 0..self.cells.len() as u32 {
            for index in self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize {
                let UpwardArc { to, middle, .. } = self.links[index];
                let other_end = *self.cells.get(to as usize).filter(|_| to != node)?;
                // A link down is followed as the link up between the same nodes.
                if to < node {
                    self.link(node, to)?;
                }
                let length = match middle {
                    NO_MIDDLE => floor.between(self.cells[node as usize], other_end),
                    _ if middle < node.min(to) => {
                        self.links[self.link(middle, node)?].length + self.links[self.link(middle, to)?].length
                    }
                    _ => return None,
                };
                self.links[index].length = (length < FAR).then_some(length)?;
            }
        }
        Some(())
    }

    /// The lowest node that a link leads down to.
    fn first_of_core(&self) -> Option<usize> {
        let down_from = |node: usize| self.up(node).iter().map(|link| link.to as usize).filter(move |&to| to < node);
        (0..self.cells.len()).flat_map(down_from).min()
    }
}

impl Hierarchy {
    pub fn build(terrain: &Terrain, floor: Floor, progress: &mut Progress) -> Result<Self> {
        let subgoals = Subgoals::new(terrain, floor)?;
        let cells = subgoals::cells(terrain, floor)?;
        let nodes = places_of(&cells)?;
        let mut graph = Contraction::new(cells.len())?;
        for (&at, node) in cells.iter().zip(0..) {
            let mut joined = Ok(());
            subgoals.in_sight(floor, at, Origin::Subgoal, |other, length| {
                joined =
                    joined.and_then(|()| graph.join(node, UpwardArc { length, to: nodes[&other], middle: NO_MIDDLE }));
            });
            joined?;
            progress.tick(CELLS_A_SUBGOAL)?;
        }
        let order = graph.contract(LINKS_A_CELL * terrain.shape().cells() as u64, progress)?;
        Self::assemble(terrain, floor, Parts::ranked(&graph, &cells, &order)?)
    }

    /// Works out all that a file leaves out, and refuses parts that are no hierarchy of this map.
    pub(super) fn assemble(terrain: &Terrain, floor: Floor, mut parts: Parts) -> Result<Self> {
        let nodes = places_of(&parts.cells)?;
        let expected = subgoals::cells(terrain, floor)?;
        let has_the_subgoals = parts.cells.len() == expected.len() && expected.iter().all(|at| nodes.contains_key(at));
        let has_its_links = parts.firsts.is_sorted() && parts.firsts.last() == Some(&(parts.links.len() as u32));
        if !has_the_subgoals || !has_its_links || parts.measure_links(floor).is_none() {
            return Err(damaged());
        }
        let (first_of_top, top) = match parts.first_of_core() {
            Some(first) => (first, Top::Core),
            None => {
                // The table takes at most 8 bytes a free cell.
                let free = terrain.layout().cells().filter(|&at| terrain.is_free(at)).count();
                let first = parts.cells.len().saturating_sub(free.isqrt().min(MOST_IN_TABLE));
                (first, Top::Table(Table::new(&parts, first)?))
            }
        };
        let subgoals = Subgoals::new(terrain, floor)?;
        Ok(Self {
            unpacking: Unpacking::new(&parts, floor)?,
            parts,
            subgoals,
            nodes,
            first_of_top,
            top,
            head_starts: HeadStarts::default(),
        })
    }

    pub(super) fn parts(&self) -> &Parts {
        &self.parts
    }
}
