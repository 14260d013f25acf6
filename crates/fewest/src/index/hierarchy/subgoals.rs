//! The subgoal graph: the cells where a wall forces a turn, joined where a canonical way is clear.
//!
//! Pulled taut, a best path turns at subgoals alone, and only grazes the walls there. So a way that heads into a
//! subgoal's wall, or straight away from it, is left out; across open ground, that is nearly all of them.
//! Uras, Koenig and Hernández, "Subgoal graphs for optimal pathfinding in eight-neighbor grids", 2013.

use crate::base::memory::{self, Allocated};
use crate::kernels::jump_points::Floor;
use crate::space::heading::{Heading, Headings};
use crate::space::layout::{At, Place};
use crate::space::terrain::Terrain;
use crate::views::rays::{Position, Rays};

pub(super) struct Subgoals {
    /// Marked at subgoals.
    rays: Rays,
}

/// What a path does at the cell that is looked from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The path begins there, and may go any way.
    End,
    /// The path passes, taut around the wall.
    Subgoal,
}

/// Every subgoal, in row-major order.
pub(super) fn cells(terrain: &Terrain, floor: Floor) -> Allocated<Vec<At>> {
    memory::collect(floor.layout.cells().filter(|&at| !floor.tables.forcing(at).is_empty() && terrain.is_free(at)))
}

impl Subgoals {
    pub fn new(terrain: &Terrain, floor: Floor) -> Allocated<Self> {
        let marks = |free| if floor.compass.turns.forcing(free).is_empty() { Headings::NONE } else { Headings::ALL };
        Ok(Self { rays: floor.tables.rays_marked(terrain, marks)? })
    }

    /// Reports, with their lengths, the subgoals in sight of a cell that a taut path may go to first.
    /// Returns the steps that it swept.
    #[inline(always)]
    pub fn in_sight(&self, floor: Floor, from: At, origin: Origin, report: impl FnMut(At, u64)) -> usize {
        let cuts_corners = floor.compass.diagonals.cut_corners();
        let place = floor.layout.place(from);
        let mut lookout = Lookout { rays: &self.rays, floor, cuts_corners, from, place, origin, report, swept: 0 };
        for heading in Heading::STRAIGHT {
            lookout.look_straight(heading);
        }
        for quadrant in Heading::DIAGONALS {
            let [first, second] = quadrant.sides();
            if cuts_corners {
                lookout.sweep_past_corners(quadrant, first);
                lookout.sweep_past_corners(quadrant, second);
            } else if floor.compass.has_diagonals() {
                lookout.sweep_diagonally(quadrant);
            } else {
                lookout.sweep_vertically(quadrant);
            }
        }
        lookout.swept
    }
}

struct Lookout<'a, R> {
    rays: &'a Rays,
    floor: Floor<'a>,
    cuts_corners: bool,
    from: At,
    place: Place,
    origin: Origin,
    report: R,
    swept: usize,
}

/// A walk away from the origin.
struct Sweep {
    heading: Heading,
    at: At,
    length: u64,
}

/// The straight looks to one side of a sweep.
struct Branch {
    heading: Heading,
    position: Position,
    /// What a step of the sweep adds to the position.
    pitch: i64,
    /// How many steps a look may go.
    width: usize,
}

/// Where a look ended.
#[derive(Clone, Copy)]
struct Sighting {
    steps: usize,
    subgoal: Option<At>,
}

impl<R: FnMut(At, u64)> Lookout<'_, R> {
    #[inline(always)]
    fn look_straight(&mut self, heading: Heading) {
        let counts = |at: At| !self.cuts_corners || self.turns_off_axis(at, heading);
        if self.origin == Origin::End || counts(self.from) {
            let sighting = self.look(self.from, &self.branch(heading, heading), counts);
            self.report_sighting(0, sighting);
        }
    }

    /// With 8 moves that cut no corners. Both sides of the diagonal share one walk.
    #[inline(always)]
    fn sweep_diagonally(&mut self, quadrant: Heading) {
        if self.origin == Origin::Subgoal && !self.grazes(self.from, quadrant) {
            return;
        }
        let mut sweep = Sweep { heading: quadrant, at: self.from, length: 0 };
        let mut branches = quadrant.sides().map(|side| self.narrowed_branch(side, quadrant, quadrant));
        while self.advance(&mut sweep) {
            if self.is_subgoal(sweep.at) && self.grazes(sweep.at, quadrant) {
                return (self.report)(sweep.at, sweep.length);
            }
            for branch in &mut branches {
                let sighting = self.look_and_narrow(sweep.at, branch, quadrant);
                self.report_sighting(sweep.length, sighting);
            }
        }
    }

    /// With 4 moves.
    #[inline(always)]
    fn sweep_vertically(&mut self, quadrant: Heading) {
        if self.origin == Origin::Subgoal && !self.grazes(self.from, quadrant) {
            return;
        }
        let [rows, cols] = quadrant.delta();
        let mut sweep = Sweep { heading: Heading::vertical(rows), at: self.from, length: 0 };
        let mut branch = self.narrowed_branch(Heading::horizontal(cols), sweep.heading, quadrant);
        let mut last = None;
        while self.advance(&mut sweep) {
            if self.is_subgoal(sweep.at) && self.grazes(sweep.at, quadrant) {
                return (self.report)(sweep.at, sweep.length);
            }
            let sighting = self.look_and_narrow(sweep.at, &mut branch, quadrant);
            self.report_unless_behind(&mut last, sweep.length, sighting);
        }
    }

    /// With 8 moves that may cut corners. A later look may then slip past where an earlier one ended.
    #[inline(always)]
    fn sweep_past_corners(&mut self, quadrant: Heading, side: Heading) {
        let may_branch = self.origin == Origin::End || self.turns_off_axis(self.from, side);
        let mut sweep = Sweep { heading: quadrant, at: self.from, length: 0 };
        let mut branch = self.branch(side, quadrant);
        let mut last = None;
        while self.advance(&mut sweep) {
            if self.is_subgoal(sweep.at) {
                (self.report)(sweep.at, sweep.length);
                if !may_branch || self.turns_off_axis(sweep.at, side) {
                    return;
                }
            }
            if may_branch {
                branch.position = branch.position.wrapping_add_signed(branch.pitch);
                let sighting = self.look(sweep.at, &branch, |at| self.turns_off_axis(at, side));
                self.report_unless_behind(&mut last, sweep.length, sighting);
            }
        }
    }

    #[inline(always)]
    fn is_subgoal(&self, at: At) -> bool {
        !self.floor.tables.forcing(at).is_empty()
    }

    /// Where corners are not cut: whether a way that runs within a quadrant can graze a wall's corner at a cell.
    /// That corner must lie across the quadrant's diagonal, not along it.
    #[inline(always)]
    fn grazes(&self, at: At, quadrant: Heading) -> bool {
        self.floor.tables.free_around(at).wall_corners().has_axis_of(quadrant.right())
    }

    /// Where corners are cut: whether a way along a straight heading, or against it, may have to turn at a cell.
    #[inline(always)]
    fn turns_off_axis(&self, at: At, heading: Heading) -> bool {
        self.floor.tables.forcing(at).has_axis_of(heading)
    }

    /// Takes a step, if it is legal.
    #[inline(always)]
    fn advance(&mut self, sweep: &mut Sweep) -> bool {
        let may_step = self.floor.tables.may_step(sweep.at, sweep.heading);
        if may_step {
            self.swept += 1;
            sweep.at = self.floor.tables.ahead(sweep.at, sweep.heading, 1);
            sweep.length += self.floor.compass.step(sweep.heading);
        }
        may_step
    }

    #[inline(always)]
    fn branch(&self, heading: Heading, sweep: Heading) -> Branch {
        let position = self.rays.position(heading, self.place);
        Branch { heading, position, pitch: self.rays.pitch(heading, sweep), width: usize::MAX }
    }

    /// Where corners are not cut, whatever lies past an earlier look's end is as near by way of another subgoal.
    #[inline(always)]
    fn narrowed_branch(&self, heading: Heading, sweep: Heading, quadrant: Heading) -> Branch {
        let branch = self.branch(heading, sweep);
        Branch { width: self.look(self.from, &branch, |at| self.grazes(at, quadrant)).steps, ..branch }
    }

    /// Moves a branch on to the cell that its sweep has come to, and looks from there.
    #[inline(always)]
    fn look_and_narrow(&self, at: At, branch: &mut Branch, quadrant: Heading) -> Sighting {
        branch.position = branch.position.wrapping_add_signed(branch.pitch);
        let sighting = self.look(at, branch, |at| self.grazes(at, quadrant));
        branch.width = sighting.steps;
        sighting
    }

    /// Goes to the first wall, or subgoal that counts, within the branch's width.
    #[inline(always)]
    fn look(&self, from: At, branch: &Branch, counts: impl Fn(At) -> bool) -> Sighting {
        let mut steps = 0;
        loop {
            steps += self.rays.run(branch.position + steps as Position, branch.width - steps);
            if steps >= branch.width || !self.rays.is_marked(branch.position, steps) {
                return Sighting { steps: steps.min(branch.width), subgoal: None };
            }
            let at = self.floor.tables.ahead(from, branch.heading, steps);
            if counts(at) {
                return Sighting { steps, subgoal: Some(at) };
            }
        }
    }

    #[inline(always)]
    fn report_sighting(&mut self, swept: u64, sighting: Sighting) {
        if let Some(subgoal) = sighting.subgoal {
            (self.report)(subgoal, swept + self.floor.compass.straight(sighting.steps));
        }
    }

    /// Leaves out a subgoal that is as near by way of the last one on this side.
    #[inline(always)]
    fn report_unless_behind(&mut self, last: &mut Option<Sighting>, swept: u64, sighting: Sighting) {
        let Some(subgoal) = sighting.subgoal else { return };
        let is_behind = match last.replace(sighting) {
            Some(Sighting { steps, subgoal: Some(before) }) => {
                steps <= sighting.steps && self.floor.is_clear(before, subgoal)
            }
            _ => false,
        };
        if !is_behind {
            self.report_sighting(swept, sighting);
        }
    }
}
