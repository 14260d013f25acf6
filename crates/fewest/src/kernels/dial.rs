//! Dial's algorithm: a ring of buckets, one for each distance that is still to come.
//!
//! When all steps are equally long and charge for the cell entered, a cell's distance is that of its first
//! settled neighbour plus its own cost. So each cell is queued once, at its final distance, and nothing
//! is ever compared. Time is linear in the cells reached; memory is 2 bytes a cell.
//! Dial, "Shortest-path forest with topological ordering", 1969.
//!
//! Profile: "is this neighbour new?" is a coin toss for the branch predictor, so one loop gathers the new
//! neighbours without a branch and a second one queues them. Writing doubles all along the front misses the TLB,
//! so a field keeps a cell's cost, and then its distance, in one [`Mark`], and writes the doubles at the end.

use bytemuck::Zeroable;

use super::{Ends, Found};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::vectors::vectorized;
use crate::space::layout::{At, shifted};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::{GREATEST_SMALL_COST, SmallCosts};

/// The distances to come are the bits of one word.
const BUCKETS: usize = GREATEST_SMALL_COST as usize + 1;
/// Cells expanded in one go. Each has at most 6 neighbours, which must fit `FRESH`.
const PIECE: usize = 128;
const FRESH: usize = 1024;
/// A mark holds a distance modulo this.
const CYCLE: u64 = 1 << 14;
/// Once more than one cell in this many is touched, clearing all marks is quicker than listing them.
const FEW_TOUCHED: usize = 32;

/// What is known of a cell.
///
/// ```text
/// 0 0 g 0 0 0 0 0 c c c c c c c c   untouched: whether it is a goal; in a field, its cost
/// 1 0 g 0 0 0 0 0 c c c c c c c c   queued, or a wall beside a settled cell
/// 1 1 d d d d d d d d d d d d d d   settled, at this distance modulo CYCLE
/// ```
#[derive(Clone, Copy, Zeroable)]
struct Mark(u16);

impl Mark {
    const BLANK: Self = Self(0);
    const GOAL: Self = Self(1 << 13);
    const TOUCHED: u16 = 1 << 15;
    const SETTLED: u16 = 1 << 14;

    #[inline(always)]
    fn settled_at(distance: u64) -> Self {
        Self(Self::TOUCHED | Self::SETTLED | (distance % CYCLE) as u16)
    }

    #[inline(always)]
    fn touched(self) -> Self {
        Self(self.0 | Self::TOUCHED)
    }

    #[inline(always)]
    fn is_untouched(self) -> bool {
        self.0 < Self::TOUCHED
    }

    /// Whether a cell of a field is free, and not yet reached.
    #[inline(always)]
    fn is_untouched_and_free(self) -> bool {
        self.0 <= GREATEST_SMALL_COST.into()
    }

    /// Whether a cell that is not settled is a goal.
    #[inline(always)]
    fn is_goal(self) -> bool {
        self.0 & Self::GOAL.0 != 0
    }

    /// The cost of a cell of a field that is not settled.
    #[inline(always)]
    fn cost(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    fn distance(self) -> Option<u16> {
        (self.0 & Self::SETTLED != 0).then_some(self.0 % CYCLE as u16)
    }
}

/// A neighbour, and its mark before it was touched.
#[derive(Clone, Copy)]
struct Fresh {
    at: At,
    mark: Mark,
}

pub(crate) struct Dial {
    marks: Vec<Mark>,
    buckets: [Vec<At>; BUCKETS],
    fresh: Vec<Fresh>,
    /// The cells with marks to clear, unless `clear_all` is set.
    touched: Vec<At>,
    /// How many marks to clear after a search that touched too many to list.
    clear_all: usize,
}

impl Default for Dial {
    fn default() -> Self {
        Self {
            marks: Vec::new(),
            buckets: [const { Vec::new() }; BUCKETS],
            fresh: Vec::new(),
            touched: Vec::new(),
            clear_all: 0,
        }
    }
}

fn byte_costs(terrain: &Terrain) -> &[u8] {
    terrain.costs().bytes().expect("small costs are bytes")
}

impl Dial {
    /// Finds the nearest goal. [`is_at`](Self::is_at) works afterwards.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        costs: SmallCosts,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        self.marks[..std::mem::take(&mut self.clear_all)].fill(Mark::BLANK);
        for at in self.touched.drain(..) {
            self.marks[at as usize] = Mark::BLANK;
        }
        memory::ensure_zeros(&mut self.marks, terrain.layout().len)?;
        memory::reserve(&mut self.touched, ends.starts.len() + ends.goals.len())?;
        self.touched.extend(ends.start_cells().chain(ends.goal_cells()));
        for &goal in ends.goals {
            self.marks[goal as usize] = Mark::GOAL;
        }
        match terrain.steps().len() {
            4 => Search::<4, false>::new(self, terrain, costs, ends)?.run(progress),
            _ => Search::<6, false>::new(self, terrain, costs, ends)?.run(progress),
        }
    }

    pub fn field(
        &mut self,
        terrain: &Terrain,
        costs: SmallCosts,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Vec<f64>> {
        let len = terrain.layout().len;
        memory::ensure_zeros(&mut self.marks, len)?;
        self.clear_all = self.clear_all.max(len);
        for (mark, &cost) in self.marks.iter_mut().zip(byte_costs(terrain)) {
            *mark = Mark(cost.into());
        }
        match terrain.steps().len() {
            4 => Search::<4, true>::new(self, terrain, costs, ends)?.into_field(terrain, progress),
            _ => Search::<6, true>::new(self, terrain, costs, ends)?.into_field(terrain, progress),
        }
    }

    /// Whether a free cell is at a distance, which is that of a neighbour less a step.
    #[inline]
    pub fn is_at(&self, costs: SmallCosts, at: At, distance: f64) -> bool {
        distance >= 0.0
            && self.marks[at as usize].distance() == Some(((distance / costs.unit()) as i64 as u64 % CYCLE) as u16)
    }
}

/// Distances are counted in units.
struct Search<'a, const STEPS: usize, const FIELD: bool> {
    marks: &'a mut [Mark],
    buckets: &'a mut [Vec<At>; BUCKETS],
    fresh: &'a mut [Fresh; FRESH],
    touched: &'a mut Vec<At>,
    clear_all: &'a mut usize,
    costs: &'a [u8],
    offsets: [isize; STEPS],
    unit: f64,
    limit: u64,
    /// A field whose distances outgrow the marks goes on here, in the padded layout.
    far: Vec<f64>,
}

impl<'a, const STEPS: usize, const FIELD: bool> Search<'a, STEPS, FIELD> {
    fn new(kept: &'a mut Dial, terrain: &'a Terrain, costs: SmallCosts, ends: Ends) -> Allocated<Self> {
        let Dial { marks, buckets, fresh, touched, clear_all } = kept;
        buckets.iter_mut().for_each(Vec::clear);
        memory::grow(fresh, FRESH, Fresh { at: 0, mark: Mark::BLANK })?;
        for at in ends.start_cells() {
            marks[at as usize] = marks[at as usize].touched();
            memory::push(&mut buckets[0], at)?;
        }
        Ok(Self {
            marks: &mut marks[..terrain.layout().len],
            buckets,
            fresh: fresh.first_chunk_mut().expect("it has just grown"),
            touched,
            clear_all,
            costs: byte_costs(terrain),
            offsets: std::array::from_fn(|step| terrain.steps()[step].offset),
            unit: costs.unit(),
            limit: ends.limit.in_units(costs.unit()),
            far: Vec::new(),
        })
    }

    fn into_field(mut self, terrain: &Terrain, progress: &mut Progress) -> Result<Vec<f64>> {
        self.run(progress)?;
        let layout = terrain.layout();
        if !self.far.is_empty() {
            layout.unpad(&mut self.far);
            return Ok(self.far);
        }
        let mut distances = memory::with_capacity(layout.shape.cells())?;
        for start in layout.row_starts() {
            extend_with_distances(&mut distances, &self.marks[start..start + layout.shape.cols()], self.unit);
        }
        Ok(distances)
    }

    #[inline(never)]
    fn run(&mut self, progress: &mut Progress) -> Result<Option<Found>> {
        let mut now = 0u64;
        // Bit `i` says that the bucket of distance `now + i` holds cells.
        let mut waiting = 1u64;
        while waiting != 0 {
            now += u64::from(waiting.trailing_zeros());
            waiting >>= waiting.trailing_zeros();
            if now > self.limit {
                break;
            }
            if waiting == 1 && self.buckets[now as usize % BUCKETS].len() == 1 {
                let then = self.follow_corridor(now)?;
                progress.tick((then - now) as usize)?;
                now = then;
            }
            let len = self.buckets[now as usize % BUCKETS].len();
            let rest = len.saturating_sub(PIECE);
            progress.tick(len - rest)?;
            if FIELD && now >= CYCLE {
                self.write_far(now, rest)?;
            }
            let (fresh, goal) = self.settle(now, rest);
            if !FIELD {
                self.remember_touched(fresh)?;
            }
            if let Some(at) = goal {
                return Ok(Some(Found { at, cost: now as f64 * self.unit }));
            }
            waiting &= !u64::from(rest == 0);
            waiting |= self.queue_fresh(now, fresh)?;
        }
        Ok(None)
    }

    /// Settles the present bucket's cells from `rest` on, up to a goal. Returns how many fresh neighbours they have.
    #[inline(always)]
    fn settle(&mut self, now: u64, rest: usize) -> (usize, Option<At>) {
        let bucket = &mut self.buckets[now as usize % BUCKETS];
        let marks = &mut *self.marks;
        let fresh = &mut *self.fresh;
        let offsets = self.offsets;
        let mut len = 0;
        for &at in &bucket[rest..] {
            let mark = std::mem::replace(&mut marks[at as usize], Mark::settled_at(now));
            if !FIELD && mark.is_goal() {
                return (len, Some(at));
            }
            for next in offsets.map(|offset| shifted(at, offset)) {
                let mark = marks[next as usize];
                marks[next as usize] = mark.touched();
                fresh[len % FRESH] = Fresh { at: next, mark };
                len += usize::from(if FIELD { mark.is_untouched_and_free() } else { mark.is_untouched() });
            }
        }
        bucket.truncate(rest);
        (len, None)
    }

    /// Returns the buckets that it put cells in, as bits counted from the present one.
    #[inline(always)]
    fn queue_fresh(&mut self, now: u64, len: usize) -> Allocated<u64> {
        let mut filled = 0;
        for &Fresh { at, mark } in &self.fresh[..len] {
            let cost = if FIELD { mark.cost() } else { self.costs[at as usize] };
            if FIELD || cost <= GREATEST_SMALL_COST {
                memory::push(&mut self.buckets[(now as usize).wrapping_add(cost.into()) % BUCKETS], at)?;
                filled |= 1 << cost;
            }
        }
        Ok(filled)
    }

    #[inline(always)]
    fn remember_touched(&mut self, len: usize) -> Allocated<()> {
        if *self.clear_all == 0 {
            memory::reserve(self.touched, len)?;
            self.touched.extend(self.fresh[..len].iter().map(|fresh| fresh.at));
            if self.touched.len() > self.marks.len() / FEW_TOUCHED {
                *self.clear_all = self.marks.len();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write_far(&mut self, now: u64, rest: usize) -> Allocated<()> {
        if self.far.is_empty() {
            self.far = memory::with_capacity(self.marks.len())?;
            extend_with_distances(&mut self.far, self.marks, self.unit);
        }
        for &at in &self.buckets[now as usize % BUCKETS][rest..] {
            self.far[at as usize] = now as i64 as f64 * self.unit;
        }
        Ok(())
    }

    /// From the one cell that is queued, settles cells for as long as each has just one new neighbour.
    /// Leaves the next one queued, and returns its distance.
    fn follow_corridor(&mut self, mut now: u64) -> Allocated<u64> {
        let Some(mut at) = self.buckets[now as usize % BUCKETS].pop() else { return Ok(now) };
        let marks = &mut *self.marks;
        let far = &mut self.far[..];
        let end = if FIELD && far.is_empty() { CYCLE - 1 } else { now + CYCLE }.min(self.limit);
        let cost = |marks: &[Mark], at: At| if FIELD { marks[at as usize].cost() } else { self.costs[at as usize] };
        while FIELD || !marks[at as usize].is_goal() {
            let neighbours = self.offsets.into_iter().map(|offset| shifted(at, offset));
            let mut ways = neighbours
                .filter(|&next| marks[next as usize].is_untouched() && cost(marks, next) <= GREATEST_SMALL_COST);
            let (Some(next), None) = (ways.next(), ways.next()) else { break };
            let then = now + u64::from(cost(marks, next));
            if then > end {
                break;
            }
            marks[at as usize] = Mark::settled_at(now);
            marks[next as usize] = marks[next as usize].touched();
            if !FIELD && *self.clear_all == 0 {
                memory::push(self.touched, next)?;
            } else if let Some(distance) = far.get_mut(at as usize) {
                *distance = now as i64 as f64 * self.unit;
            }
            at = next;
            now = then;
        }
        memory::push(&mut self.buckets[now as usize % BUCKETS], at).map(|()| now)
    }
}

fn extend_with_distances(distances: &mut Vec<f64>, marks: &[Mark], unit: f64) {
    /// Fewer do not repay the choice of instructions.
    const WORTH_VECTORS: usize = 16;
    let distance = |mark: &Mark| mark.distance().map_or(f64::INFINITY, |units| f64::from(units) * unit);
    if marks.len() < WORTH_VECTORS {
        distances.extend(marks.iter().map(distance))
    } else {
        vectorized!(_ => distances.extend(marks.iter().map(distance)))
    }
}
