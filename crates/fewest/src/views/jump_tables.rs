//! What can be seen from each cell of a map of one cost: its free neighbours, and the next wall or turn ahead.

use super::rays::Rays;
use crate::base::cell::Cell;
use crate::base::costs::{Stored, with_costs};
use crate::base::memory::{self, Allocated};
use crate::base::vectors::vectorized;
use crate::space::compass::{Compass, Leg};
use crate::space::heading::{Heading, Headings};
use crate::space::layout::{At, Layout, shifted};
use crate::space::terrain::Terrain;
use crate::space::turns::Turns;

pub(crate) struct JumpTables {
    turns: &'static Turns,
    /// For each cell, the headings in which its neighbours are free. Bare bytes, which vectorize.
    around: Vec<u8>,
    /// Marked where a turn is forced.
    pub rays: Rays,
    offsets: [isize; 8],
}

/// Which end of a canonical way a trail has come to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Along {
    /// The start, so that the sweep comes first.
    Forward,
    Backward,
}

impl JumpTables {
    pub(super) fn new(terrain: &Terrain, turns: &'static Turns) -> Allocated<Self> {
        let layout = terrain.stacked();
        let offsets = Heading::ALL.map(Heading::delta).map(|[rows, cols]| layout.offset([0, rows as i32, cols as i32]));
        let mut around = memory::filled(layout.len, 0)?;
        with_costs!(terrain.costs(), costs => vectorized!(_ => find_free_neighbours(layout, costs, offsets, &mut around)));
        let rays = marked_rays(terrain, &around, |free| turns.forcing(free))?;
        Ok(Self { turns, around, rays, offsets })
    }

    /// Other rays over the same cells, in which a free cell is marked for the headings that `marks` makes of its
    /// free neighbours.
    pub fn rays_marked(&self, terrain: &Terrain, marks: impl Fn(Headings) -> Headings) -> Allocated<Rays> {
        marked_rays(terrain, &self.around, marks)
    }

    /// Takes in that a cell has become a wall, or free.
    pub(super) fn update(&mut self, terrain: &Terrain, cell: Cell) {
        let layout = terrain.stacked();
        for at in layout.shape.neighbourhood(cell).map(|near| layout.at(near)) {
            let free =
                Headings::of(Heading::ALL.into_iter().filter(|&heading| terrain.is_free(self.ahead(at, heading, 1))));
            self.around[at as usize] = free.0;
            self.rays.set_cell(layout.place(at), terrain.is_free(at), self.turns.forcing(free));
        }
    }

    #[inline(always)]
    pub fn free_around(&self, at: At) -> Headings {
        Headings(self.around[at as usize])
    }

    #[inline(always)]
    pub fn may_step(&self, at: At, heading: Heading) -> bool {
        self.turns.legal(self.free_around(at)).contains(heading)
    }

    /// The headings of arrival after which a turn is forced at a cell.
    #[inline(always)]
    pub fn forcing(&self, at: At) -> Headings {
        self.turns.forcing(self.free_around(at))
    }

    #[inline(always)]
    pub fn ahead(&self, at: At, heading: Heading, steps: usize) -> At {
        shifted(at, self.offsets[heading.index()].wrapping_mul(steps as isize))
    }

    /// Whether the canonical way over open ground between two free cells meets no wall.
    pub fn is_clear(&self, layout: &Layout, compass: &Compass, from: At, to: At) -> bool {
        let mut at = from;
        for Leg { heading, steps } in compass.legs(layout.place(from), layout.place(to)) {
            for _ in 0..steps {
                if !self.may_step(at, heading) {
                    return false;
                }
                at = self.ahead(at, heading, 1);
            }
        }
        true
    }

    /// Extends a trail to a cell, along the canonical way between the two.
    pub fn extend(
        &self,
        layout: &Layout,
        compass: &Compass,
        trail: &mut Vec<At>,
        to: At,
        along: Along,
    ) -> Allocated<()> {
        let mut at = trail[trail.len() - 1];
        let mut legs = compass.legs(layout.place(at), layout.place(to));
        if along == Along::Backward {
            legs.reverse();
        }
        for Leg { heading, steps } in legs {
            let steps = steps as usize;
            memory::reserve(trail, steps)?;
            trail.extend((0..steps).map(|step| self.ahead(at, heading, step + 1)));
            at = self.ahead(at, heading, steps);
        }
        Ok(())
    }
}

#[inline(always)]
fn find_free_neighbours<C: Stored>(layout: &Layout, costs: &[C], offsets: [isize; 8], around: &mut [u8]) {
    // Small enough to stay in the cache for all eight passes.
    const PIECE: usize = 4096;
    for (index, piece) in around[layout.first..layout.len - layout.first].chunks_mut(PIECE).enumerate() {
        for (heading, &offset) in offsets.iter().enumerate() {
            let neighbours = &costs[(layout.first + index * PIECE).wrapping_add_signed(offset)..];
            for (around, &cost) in piece.iter_mut().zip(neighbours) {
                *around |= if cost.is_wall() { 0 } else { 1 << heading };
            }
        }
    }
}

fn marked_rays(terrain: &Terrain, around: &[u8], marks: impl Fn(Headings) -> Headings) -> Allocated<Rays> {
    let layout = terrain.stacked();
    let mut rays = Rays::new(layout.shape)?;
    for (row, start) in layout.row_starts().enumerate() {
        for (col, free) in around[start..start + layout.shape.cols()].iter().copied().map(Headings).enumerate() {
            // No ray gets to a cell among walls, and none ends on open ground.
            let is_free = || terrain.is_free((start + col) as At);
            if !free.is_empty() && (free != Headings::ALL || !is_free()) {
                rays.set_cell([row as i64, col as i64], is_free(), marks(free));
            }
        }
    }
    Ok(rays)
}
