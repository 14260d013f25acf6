//! The turns that a best path may need on a map of one cost.
//!
//! Of equal paths, only the *canonical* one is followed: it *sweeps* first (diagonally, or vertically with
//! 4 moves) and then *branches* off straight. Any other turn is *forced* by a wall beside it.

use std::sync::LazyLock;

use super::heading::{Heading, Headings};
use super::moves::Corners;

/// Tables by the set of headings in which a cell's neighbours are free.
type ByNeighbours = [Headings; 256];

pub(crate) struct Turns {
    /// Where any path may go on.
    legal: ByNeighbours,
    /// Where a canonical path may go on after arriving with each heading.
    onward: [ByNeighbours; 8],
    /// The headings of arrival after which a turn is forced.
    forcing: ByNeighbours,
    /// Where a canonical path may go on over open ground.
    natural: [Headings; 8],
    branches: [Option<[Heading; 2]>; 8],
}

/// Which diagonal steps there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Diagonals {
    None,
    Past(Corners),
}

impl Turns {
    pub fn of(diagonals: Diagonals) -> &'static Self {
        const KINDS: [Diagonals; 4] = [
            Diagonals::Past(Corners::Never),
            Diagonals::Past(Corners::One),
            Diagonals::Past(Corners::Both),
            Diagonals::None,
        ];
        static TURNS: LazyLock<[Turns; 4]> = LazyLock::new(|| KINDS.map(Turns::new));
        match diagonals {
            Diagonals::Past(corners) => &TURNS[corners as usize],
            Diagonals::None => &TURNS[3],
        }
    }

    fn new(diagonals: Diagonals) -> Self {
        let branches = Heading::ALL.map(|heading| diagonals.branches(heading));
        let natural =
            Heading::ALL.map(|heading| Headings::of(branches[heading.index()].into_iter().flatten().chain([heading])));
        let nothing = [Headings::NONE; 256];
        let mut turns = Self { legal: nothing, onward: [nothing; 8], forcing: nothing, natural, branches };
        for free in (0..=u8::MAX).map(Headings) {
            let row = usize::from(free.0);
            let legal = Headings::of(Heading::ALL.into_iter().filter(|&heading| diagonals.allow(heading, free)));
            turns.legal[row] = legal;
            for heading in Heading::ALL {
                let forced = legal.and(diagonals.forced_turns(heading, free));
                turns.onward[heading.index()][row] = legal.and(natural[heading.index()]).or(forced);
                let can_arrive = legal.contains(heading.opposite());
                if can_arrive && !forced.is_empty() {
                    turns.forcing[row] = turns.forcing[row].or(Headings::of([heading]));
                }
            }
        }
        turns
    }

    #[inline(always)]
    pub fn legal(&self, free: Headings) -> Headings {
        self.legal[usize::from(free.0)]
    }

    #[inline(always)]
    pub fn onward(&self, arrival: Heading, free: Headings) -> Headings {
        self.onward[arrival.index()][usize::from(free.0)]
    }

    #[inline(always)]
    pub fn forcing(&self, free: Headings) -> Headings {
        self.forcing[usize::from(free.0)]
    }

    #[inline(always)]
    pub fn natural(&self, arrival: Heading) -> Headings {
        self.natural[arrival.index()]
    }

    /// The two straight headings that leave a sweep; `None` for a heading that does not sweep.
    #[inline(always)]
    pub fn branches(&self, heading: Heading) -> Option<[Heading; 2]> {
        self.branches[heading.index()]
    }
}

impl Diagonals {
    pub fn cut_corners(self) -> bool {
        matches!(self, Self::Past(Corners::One | Corners::Both))
    }

    fn branches(self, heading: Heading) -> Option<[Heading; 2]> {
        match self {
            Self::None => matches!(heading, Heading::NORTH | Heading::SOUTH).then_some([Heading::EAST, Heading::WEST]),
            Self::Past(_) => heading.is_diagonal().then(|| heading.sides()),
        }
    }

    fn allow(self, heading: Heading, free: Headings) -> bool {
        let free_sides = heading.sides().into_iter().filter(|&side| free.contains(side)).count();
        let may_pass = match self {
            _ if !heading.is_diagonal() => true,
            Self::None => false,
            Self::Past(Corners::Never) => free_sides == 2,
            Self::Past(Corners::One) => free_sides > 0,
            Self::Past(Corners::Both) => true,
        };
        may_pass && free.contains(heading)
    }

    /// The turns to cells that a wall hides from the cell before, so that the best way to them leads through here.
    fn forced_turns(self, heading: Heading, free: Headings) -> Headings {
        let mut forced = Vec::new();
        match self.branches(heading) {
            // A diagonal that cuts a corner may turn around that corner.
            Some([a, b]) if self.cut_corners() => {
                for (passed, ahead) in [(a.opposite(), b), (b.opposite(), a)] {
                    if !free.contains(passed) {
                        forced.push(Heading::between(passed, ahead));
                    }
                }
            }
            Some(_) => {}
            None if heading.is_diagonal() => {}
            None => {
                for side in [heading.right(), heading.left()] {
                    let slant = Heading::between(heading, side);
                    if self.cut_corners() {
                        forced.extend((!free.contains(side)).then_some(slant));
                    } else if !free.contains(Heading::between(heading.opposite(), side)) {
                        forced.extend([side, slant]);
                    }
                }
            }
        }
        Headings::of(forced)
    }
}
