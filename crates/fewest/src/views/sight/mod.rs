//! Lines of sight between the corners of walls, in exact integers.
//!
//! Coordinates are doubled, so that corners are even and the centres of cells odd. Free space is a set of
//! *runs*, the stretches of free cells in a row. A cone of sight goes from run to run, and narrows at each
//! doorway between two. Runs that touch at just a point have no doorway, so no line slips through there.

mod runs;

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashSet;

use super::get_or_build;
use super::regions::Forest;
use crate::base::memory::{self, Allocated};

/// `y` (down) and `x`.
pub(crate) type Point = [i64; 2];

const CORNERS_A_RUN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Upper,
    Lower,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Left,
    Right,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Upper { Self::Lower } else { Self::Upper }
    }

    /// The offset from a run's middle to this side.
    fn dy(self) -> i64 {
        if self == Self::Upper { -1 } else { 1 }
    }
}

impl End {
    fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// One of the four corners of a run. The wall is beside that end of the run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Corner(pub u32);

impl Corner {
    #[inline(always)]
    fn new(run: u32, side: Side, end: End) -> Self {
        Self(CORNERS_A_RUN as u32 * run + 2 * side as u32 + end as u32)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    fn run(self) -> u32 {
        self.0 / CORNERS_A_RUN as u32
    }

    #[inline(always)]
    fn side(self) -> Side {
        if self.0 & 2 == 0 { Side::Upper } else { Side::Lower }
    }

    #[inline(always)]
    fn end(self) -> End {
        if self.0 & 1 == 0 { End::Left } else { End::Right }
    }

    /// The diagonal direction into its wall.
    #[inline(always)]
    pub fn wall(self) -> Point {
        [-self.side().dy(), if self.end() == End::Left { -1 } else { 1 }]
    }
}

/// The two quadrants at a corner in which a line can graze its wall.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quadrant {
    /// Into the corner's own run.
    Own,
    /// Over the wall, into the run on the other side.
    Beyond,
}

struct Run {
    y: i32,
    /// By [`End`].
    ends: [i32; 2],
    /// By [`Side`], the runs with a doorway to this one.
    beyond: [Range<u32>; 2],
}

/// A straight way to a corner.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub to: Corner,
    pub delta: [i32; 2],
}

pub(crate) struct Sight {
    /// The runs of an edited row are replaced by new ones at the end.
    runs: Vec<Run>,
    rows: Vec<Range<u32>>,
    replaced: usize,
    edited_rows: Vec<usize>,
    /// For each band of rows, the corners whose lines would change with it.
    watchers: Mutex<Vec<FxHashSet<Corner>>>,
    /// The sets of runs that doorways connect, or once did.
    regions: Forest,
    /// For each corner and [`Quadrant`], the lines that graze the walls at both ends.
    lines: Vec<[OnceLock<Box<[Line]>>; 2]>,
}

#[derive(Clone, Copy)]
struct Slope {
    across: i64,
    ahead: i64,
}

impl Slope {
    const STRAIGHT_AHEAD: Self = Self { across: 0, ahead: 1 };

    fn is_left_of(self, other: Self) -> bool {
        self.across * other.ahead < other.across * self.ahead
    }
}

/// The directions between two slopes, both included.
#[derive(Clone, Copy)]
struct Cone {
    left: Slope,
    right: Slope,
}

impl Cone {
    const ALL_AHEAD: Self = Self { left: Slope { across: -1, ahead: 0 }, right: Slope { across: 1, ahead: 0 } };

    /// The half of all that is ahead which lies toward one end of the rows.
    fn toward(end: End) -> Self {
        match end {
            End::Left => Self { right: Slope::STRAIGHT_AHEAD, ..Self::ALL_AHEAD },
            End::Right => Self { left: Slope::STRAIGHT_AHEAD, ..Self::ALL_AHEAD },
        }
    }
}

/// The part of a run that is in sight of a point.
#[derive(Clone, Copy)]
pub(crate) struct Glimpse {
    pub run: u32,
    from: Point,
    cone: Cone,
}

impl Glimpse {
    /// Whether the centre of one of the run's cells is in sight.
    pub fn shows(&self, [y, x]: Point) -> bool {
        let slope = Slope { across: x - self.from[1], ahead: (y - self.from[0]).abs() };
        slope.ahead == 0 || !slope.is_left_of(self.cone.left) && !self.cone.right.is_left_of(slope)
    }
}

/// One end of a doorway.
struct Jamb {
    x: i64,
    /// The corner there, if a wall juts out.
    corner: Option<Corner>,
}

impl Sight {
    pub fn corners(&self) -> usize {
        self.lines.len()
    }

    #[inline(always)]
    pub fn point(&self, corner: Corner) -> Point {
        let run = &self.runs[corner.run() as usize];
        [i64::from(run.y) + corner.side().dy(), run.ends[corner.end() as usize].into()]
    }

    /// The run that holds a free cell's centre.
    pub fn run_at(&self, [y, x]: Point) -> u32 {
        let Range { start: first, end } = self.rows[y as usize / 2];
        let runs = &self.runs[first as usize..end as usize];
        first + runs.partition_point(|run| i64::from(run.ends[End::Right as usize]) < x) as u32
    }

    /// A number that is equal for runs that some path may join.
    pub fn region(&self, run: u32) -> u32 {
        self.regions.root(run)
    }

    /// Appends the lines to the corners that a free cell's centre grazes, and reports each run in its sight.
    pub fn look_around(&self, from: Point, lines: &mut Vec<Line>, mut on_run: impl FnMut(Glimpse)) -> Allocated<()> {
        let whole_run = Glimpse { run: self.run_at(from), from, cone: Cone::ALL_AHEAD };
        [Side::Upper, Side::Lower].into_iter().try_for_each(|side| self.scan(whole_run, side, lines, &mut on_run))
    }

    /// The lines from a corner. They are worked out when first asked for.
    #[inline(always)]
    pub fn lines(&self, corner: Corner, quadrant: Quadrant) -> Allocated<&[Line]> {
        let lines = get_or_build(&self.lines[corner.index()][quadrant as usize], || self.find_lines(corner, quadrant))?;
        Ok(lines)
    }

    fn find_lines(&self, corner: Corner, quadrant: Quadrant) -> Allocated<Box<[Line]>> {
        let from = self.point(corner);
        let own = corner.run();
        let side = corner.side();
        let end = corner.end();
        let beyond = &self.runs[own as usize].beyond[side as usize];
        let other = if end == End::Left { beyond.start } else { beyond.end - 1 };

        let mut lines = Vec::new();
        let own_row = self.runs[own as usize].y as usize / 2;
        let mut rows_seen = own_row..=own_row;
        let mut note_row = |glimpse: Glimpse| {
            let row = self.runs[glimpse.run as usize].y as usize / 2;
            rows_seen = row.min(*rows_seen.start())..=row.max(*rows_seen.end());
        };
        // One more line runs along the row's edge: across the doorway, or over the wall to its other corner.
        let level = match quadrant {
            Quadrant::Own => {
                let glimpse = Glimpse { run: own, from, cone: Cone::toward(end.other()) };
                self.scan(glimpse, side.other(), &mut lines, &mut note_row)?;
                self.jamb(own, other, side, end.other()).corner
            }
            Quadrant::Beyond => {
                self.scan(Glimpse { run: other, from, cone: Cone::toward(end) }, side, &mut lines, &mut note_row)?;
                let past_the_wall = if end == End::Left { own.wrapping_sub(1) } else { own + 1 };
                let is_in_sight = self.runs[other as usize].beyond[side.other() as usize].contains(&past_the_wall);
                is_in_sight.then(|| Corner::new(past_the_wall, side, end.other()))
            }
        };
        if let Some(to) = level {
            memory::push(&mut lines, Line { to, delta: [0, (self.point(to)[1] - from[1]) as i32] })?;
        }
        self.watch(corner, rows_seen)?;
        Ok(lines.into())
    }

    /// One end of the doorway from a run to another on its `side`.
    #[inline(always)]
    fn jamb(&self, run: u32, other: u32, side: Side, end: End) -> Jamb {
        let ours = self.runs[run as usize].ends[end as usize];
        let theirs = self.runs[other as usize].ends[end as usize];
        let ours_is_nearer = (ours > theirs) == (end == End::Left);
        let (x, corner) = if ours_is_nearer {
            (ours, Corner::new(run, side, end))
        } else {
            (theirs, Corner::new(other, side.other(), end))
        };
        Jamb { x: x.into(), corner: (ours != theirs).then_some(corner) }
    }

    /// Follows a cone through a run and beyond its `side`. A cone of no width is dropped: it grazed a corner,
    /// and the lines from that corner carry it on.
    fn scan(
        &self,
        first: Glimpse,
        side: Side,
        lines: &mut Vec<Line>,
        mut on_run: impl FnMut(Glimpse),
    ) -> Allocated<()> {
        let from = first.from;
        let mut open = vec![(first.run, first.cone)];
        while let Some((run, cone)) = open.pop() {
            on_run(Glimpse { run, from, cone });
            let down = i64::from(self.runs[run as usize].y) + side.dy() - from[0];
            let slope_to = |jamb: &Jamb| Slope { across: jamb.x - from[1], ahead: down.abs() };
            for other in self.runs[run as usize].beyond[side as usize].clone() {
                let [left, right] = [End::Left, End::Right].map(|end| self.jamb(run, other, side, end));
                if slope_to(&right).is_left_of(cone.left) {
                    continue;
                } else if cone.right.is_left_of(slope_to(&left)) {
                    break;
                }
                let mut narrowed = cone;
                if !slope_to(&left).is_left_of(cone.left) {
                    narrowed.left = slope_to(&left);
                    note_if_grazed(left.corner, [down, narrowed.left.across], lines)?;
                }
                if !cone.right.is_left_of(slope_to(&right)) {
                    narrowed.right = slope_to(&right);
                    note_if_grazed(right.corner, [down, narrowed.right.across], lines)?;
                }
                if narrowed.left.is_left_of(narrowed.right) {
                    memory::push(&mut open, (other, narrowed))?;
                }
            }
        }
        Ok(())
    }
}

/// A line that heads into a corner's wall, or straight away from it, is on no taut path.
#[inline(always)]
fn note_if_grazed(corner: Option<Corner>, [down, across]: Point, lines: &mut Vec<Line>) -> Allocated<()> {
    match corner {
        Some(to) if (across.signum() * down) * (to.wall()[0] * to.wall()[1]) <= 0 => {
            memory::push(lines, Line { to, delta: [down as i32, across as i32] })
        }
        _ => Ok(()),
    }
}
