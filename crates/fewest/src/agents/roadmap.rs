//! The moves that agents may make, by tiles of 8×8 cells. A tile's cells are the bits of a word, so that 64 of them take
//! a step at once. A node is its tile's number × 64 + its bit.

use rustc_hash::FxHashMap;

use super::Node;
use crate::base::bits::members;
use crate::base::cell::Cell;
use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;
use crate::space::cell_shape::CellShape;
use crate::space::steps::Delta;
use crate::space::terrain::{SearchDirection, Terrain};

/// Each kind of step has a slot. A step's opposite is two slots on, within the same four.
const STRAIGHT: [Delta; 4] = [[0, -1, 0], [0, 0, 1], [0, 1, 0], [0, 0, -1]];
const DIAGONAL: [Delta; 4] = [[0, -1, 1], [0, 1, 1], [0, 1, -1], [0, -1, -1]];
const VERTICAL: [Delta; 4] = [[-1, 0, 0], [0; 3], [1, 0, 0], [0; 3]];

/// Above the slots among a node's exits.
const HAS_LINKS: u16 = 1 << 8;
/// Agents may be unable to pass each other there.
const IS_NARROW: u16 = 1 << 9;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// The bits of a tile that a step takes into one and the same tile.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    slot: usize,
    bits: u64,
    rotation: u32,
    tiles_on: isize,
}

/// The moves in one direction of search.
#[derive(Default, PartialEq)]
struct Moves {
    /// For each tile and slot, the cells that have that step.
    straight: Vec<[u64; 4]>,
    /// The other four slots, and then the cells that have links. Empty if the map has neither.
    others: Vec<[u64; 5]>,
    /// Portals, and steps round a side that wraps.
    links: FxHashMap<Node, Vec<Node>>,
}

#[derive(PartialEq)]
pub(crate) struct Roadmap {
    shape: Shape,
    /// The tiles from one row of tiles to the next, and the rows of tiles in a layer. Both count an empty border.
    stride: usize,
    bands: usize,
    pub tiles: usize,
    pub slots: usize,
    /// For each bit and slot, what the step adds to a node.
    offsets: [[i32; 8]; 64],
    pieces: Vec<Piece>,
    /// For each node, a bit for each slot that it can be left by.
    exits: Vec<u16>,
    moves: [Moves; 2],
    has_crossings: bool,
    /// The other two cells around the corner that a diagonal link passes.
    crossed_by_links: FxHashMap<[Node; 2], [Node; 2]>,
    pub is_two_way: bool,
}

#[inline(always)]
pub(super) fn split(node: Node) -> (usize, u64) {
    ((node >> 6) as usize, 1 << (node & 63))
}

impl Roadmap {
    /// The terrain's steps go to cells that touch, and through at most 8 sides and corners.
    pub fn new(terrain: &Terrain) -> Allocated<Self> {
        let mut this = Self::without_moves(terrain)?;
        let layout = terrain.layout();
        let deltas = slot_deltas(terrain);
        let slot_of = |delta| deltas.iter().position(|&own| own == delta).expect("each step has a slot");
        let slots = Vec::from_iter(terrain.steps().iter().map(|step| slot_of(step.delta)));
        for (at, cell) in layout.cells().map(|at| (at, layout.cell(at))).filter(|&(at, _)| terrain.is_free(at)) {
            let from = this.node(cell);
            for (step, &slot) in terrain.steps().iter().zip(&slots) {
                if terrain.step_cost(at, step).is_finite() {
                    this.add_step(from, slot);
                }
            }
            for hop in terrain.links(at, SearchDirection::Outward) {
                this.add_link(terrain, cell, layout.cell(hop.at))?;
            }
        }
        let [outward, inward] = &mut this.moves;
        outward.links.values_mut().chain(inward.links.values_mut()).for_each(|ends| ends.sort_unstable());
        this.is_two_way = outward == inward;
        this.mark_narrow_cells();
        Ok(this)
    }

    fn without_moves(terrain: &Terrain) -> Allocated<Self> {
        let shape = terrain.shape();
        let (stride, bands) = (shape.cols().div_ceil(8) + 1, shape.rows().div_ceil(8) + 1);
        let tiles = (shape.sides()[0] * bands + 1) * stride + 2;
        let nodes = Node::try_from(64 * tiles as u64).map_err(|_| memory::NoMemory::of::<[u64; 64]>(tiles))?;
        let slots = if terrain.steps().iter().all(|step| STRAIGHT.contains(&step.delta)) { 4 } else { 8 };
        let has_others = slots > 4 || terrain.edges().is_some_and(|edges| edges.has_any_links());
        let moves = || -> Allocated<Moves> {
            let others = memory::lazy_zeros(if has_others { tiles } else { 0 })?;
            Ok(Moves { straight: memory::lazy_zeros(tiles)?, others, links: FxHashMap::default() })
        };
        let deltas = slot_deltas(terrain);
        let offset = |bit: i32, [layers, rows, cols]: Delta| {
            let (row, col) = (bit / 8 + rows, bit % 8 + cols);
            64 * ((layers * bands as i32 + (row >> 3)) * stride as i32 + (col >> 3)) + 8 * (row & 7) + (col & 7) - bit
        };
        let offsets: [[i32; 8]; 64] = std::array::from_fn(|bit| deltas.map(|delta| offset(bit as i32, delta)));
        Ok(Self {
            shape,
            stride,
            bands,
            tiles,
            slots,
            pieces: pieces(&offsets, slots),
            offsets,
            exits: memory::lazy_zeros(nodes as usize)?,
            moves: [moves()?, moves()?],
            has_crossings: terrain.surface().cell_shape == CellShape::Boxes && slots > 4 && deltas[4..] == DIAGONAL,
            crossed_by_links: FxHashMap::default(),
            is_two_way: true,
        })
    }

    fn add_step(&mut self, from: Node, slot: usize) {
        self.exits[from as usize] |= 1 << slot;
        let ends = [(from, slot), (self.beyond(from, slot), slot ^ 2)];
        for (moves, (node, slot)) in self.moves.iter_mut().zip(ends) {
            let (tile, bit) = split(node);
            *(if slot < 4 { &mut moves.straight[tile][slot] } else { &mut moves.others[tile][slot - 4] }) |= bit;
        }
    }

    /// A link that leads where a step could is that step.
    fn add_link(&mut self, terrain: &Terrain, from: Cell, to: Cell) -> Allocated<()> {
        let [a, b] = [from, to].map(|cell| self.node(cell));
        if let Some(slot) = self.slot(a, b) {
            self.add_step(a, slot);
            return Ok(());
        }
        self.exits[a as usize] |= HAS_LINKS;
        for (moves, [node, other]) in self.moves.iter_mut().zip([[a, b], [b, a]]) {
            memory::reserve_entry(&mut moves.links)?;
            let ends = moves.links.entry(node).or_default();
            if !ends.contains(&other) {
                memory::push(ends, other)?;
            }
            moves.others[split(node).0][4] |= split(node).1;
        }
        let surface = terrain.surface();
        let diagonal = DIAGONAL.into_iter().find(|&delta| surface.beyond(from, delta) == Some(to));
        if let Some([_, rows, cols]) = diagonal.filter(|_| self.has_crossings) {
            let crossed =
                [[0, rows, 0], [0, 0, cols]].map(|delta| self.node(surface.beyond(from, delta).unwrap_or(to)));
            memory::reserve_entry(&mut self.crossed_by_links)?;
            self.crossed_by_links.insert([a, b], crossed);
        }
        Ok(())
    }

    fn mark_narrow_cells(&mut self) {
        for node in 0..self.exits.len() as Node {
            let ways_on = self.successors(node).filter(|&next| !self.is_dead_end(next)).count();
            if ways_on < 3 && self.exits[node as usize] != 0 {
                self.exits[node as usize] |= IS_NARROW;
            }
        }
    }

    pub fn nodes(&self) -> usize {
        self.exits.len()
    }

    #[inline]
    pub fn node(&self, cell: Cell) -> Node {
        let band = cell.layer().unwrap_or(0) * self.bands + cell.row() / 8 + 1;
        (64 * (band * self.stride + cell.col() / 8 + 1) + 8 * (cell.row() % 8) + cell.col() % 8) as Node
    }

    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        let (tile, bit) = (node / 64 - 1, node as usize % 64);
        let (band, across) = ((tile / self.stride as Node) as usize - 1, (tile % self.stride as Node) as usize);
        match self.shape.layers() {
            None => Cell::new(8 * band + bit / 8, 8 * across + bit % 8),
            Some(_) => Cell::in_volume(band / self.bands, 8 * (band % self.bands) + bit / 8, 8 * across + bit % 8),
        }
    }

    #[inline(always)]
    fn beyond(&self, node: Node, slot: usize) -> Node {
        node.wrapping_add_signed(self.offsets[node as usize % 64][slot % 8])
    }

    /// The slot of the step between two cells, whether or not it is open; `None` if only a link could join them.
    #[inline]
    pub(super) fn slot(&self, from: Node, to: Node) -> Option<usize> {
        let offset = to.wrapping_sub(from) as i32;
        self.offsets[from as usize % 64][..self.slots].iter().position(|&own| own == offset)
    }

    fn links(&self, node: Node, way: SearchDirection) -> &[Node] {
        self.moves[way as usize].links.get(&node).map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub(super) fn successors(&self, node: Node) -> impl Iterator<Item = Node> {
        let exits = self.exits[node as usize];
        let links = if exits & HAS_LINKS == 0 { &[] } else { self.links(node, SearchDirection::Outward) };
        members(exits as u8).map(move |slot| self.beyond(node, slot)).chain(links.iter().copied())
    }

    #[inline]
    pub(super) fn predecessors(&self, node: Node) -> impl Iterator<Item = Node> {
        let (Moves { straight, others, .. }, (tile, bit)) =
            (&self.moves[SearchDirection::Inward as usize], split(node));
        let others = others.get(tile).unwrap_or(&[0; 5]);
        let has_slot = move |&slot: &usize| (if slot < 4 { straight[tile][slot] } else { others[slot - 4] }) & bit != 0;
        let links = if others[4] & bit == 0 { &[] } else { self.links(node, SearchDirection::Inward) };
        (0..self.slots).filter(has_slot).map(move |slot| self.beyond(node, slot)).chain(links.iter().copied())
    }

    #[inline(always)]
    pub(super) fn is_narrow(&self, node: Node) -> bool {
        self.exits[node as usize] & IS_NARROW != 0
    }

    #[inline(always)]
    pub(super) fn is_dead_end(&self, node: Node) -> bool {
        let exits = self.exits[node as usize];
        (exits as u8).count_ones() == 1 && exits & HAS_LINKS == 0
    }

    /// If a move is a diagonal: the ends of the other diagonal through the same corner.
    #[inline(always)]
    pub(super) fn crossed(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        if !self.has_crossings {
            return None;
        }
        match self.slot(from, to) {
            Some(slot) => (slot >= 4).then(|| [self.beyond(from, slot % 4), self.beyond(from, (slot + 1) % 4)]),
            None => self.crossed_by_links.get(&[from, to]).copied(),
        }
    }

    /// Takes every move from some cells of a tile, and offers where they lead, tile by tile.
    #[inline(always)]
    pub(super) fn spread(
        &self,
        way: SearchDirection,
        step: Spreading<impl Closures>,
        mut offer: impl FnMut(usize, u64),
    ) {
        let Spreading { tile, cells, may_wait, closures } = step;
        let moves = &self.moves[way as usize];
        let open = moves.straight[tile];
        let [north, east, south, west] = std::array::from_fn(|slot| cells & open[slot] & !closures.of_slot(slot));
        let waiting = if may_wait { cells } else { 0 };
        offer(tile, waiting | north >> 8 | south << 8 | (east & !LAST_COLUMN) << 1 | (west & !FIRST_COLUMN) >> 1);
        offer(tile - self.stride, north << 56);
        offer(tile + self.stride, south >> 56);
        offer(tile + 1, (east & LAST_COLUMN) >> 7);
        offer(tile - 1, (west & FIRST_COLUMN) << 7);
        let Some(others) = moves.others.get(tile) else { return };
        for piece in &self.pieces {
            let moving = cells & piece.bits & others[piece.slot - 4] & !closures.of_slot(piece.slot);
            if moving != 0 {
                offer(tile.wrapping_add_signed(piece.tiles_on), moving.rotate_left(piece.rotation));
            }
        }
        for from in members(cells & others[4]).map(|bit| (64 * tile + bit) as Node) {
            for &to in self.links(from, way).iter().filter(|&&to| !closures.of_link(from, to)) {
                offer(split(to).0, split(to).1);
            }
        }
    }
}

/// One tile's part in a step of a breadth-first search.
pub(super) struct Spreading<C> {
    pub tile: usize,
    pub cells: u64,
    pub may_wait: bool,
    pub closures: C,
}

/// The moves out of a tile that may not be taken now. `()` has none.
pub(super) trait Closures {
    /// The cells whose step in a slot is closed.
    fn of_slot(&self, _slot: usize) -> u64 {
        0
    }

    fn of_link(&self, _from: Node, _to: Node) -> bool {
        false
    }
}

impl Closures for () {}

fn slot_deltas(terrain: &Terrain) -> [Delta; 8] {
    let others = if terrain.steps().iter().any(|step| step.delta[0] != 0) { VERTICAL } else { DIAGONAL };
    std::array::from_fn(|slot| if slot < 4 { STRAIGHT[slot] } else { others[slot - 4] })
}

/// For the slots after the straight ones.
fn pieces(offsets: &[[i32; 8]; 64], slots: usize) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for slot in 4..slots {
        for (bit, offset) in (0..).zip(offsets.iter().map(|offsets| offsets[slot])).filter(|&(_, offset)| offset != 0) {
            let tiles_on = ((bit + offset) >> 6) as isize;
            match pieces.iter_mut().find(|piece| (piece.slot, piece.tiles_on) == (slot, tiles_on)) {
                Some(piece) => piece.bits |= 1 << bit,
                None => pieces.push(Piece { slot, bits: 1 << bit, rotation: (offset & 63) as u32, tiles_on }),
            }
        }
    }
    pieces
}
