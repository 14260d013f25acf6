//! The eight ways to a neighbour on a flat map.

use super::layout::Place;

/// Numbered as the terrain's steps are. Diagonal `4 + i` lies between the straight headings `i` and `i + 1`.
///
/// ```text
/// 7 0 4
/// 3 . 1
/// 6 2 5
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(u8);

const DIAGONAL: u8 = 4;

impl Heading {
    pub const NORTH: Self = Self(0);
    pub const EAST: Self = Self(1);
    pub const SOUTH: Self = Self(2);
    pub const WEST: Self = Self(3);
    pub const STRAIGHT: [Self; 4] = [Self::NORTH, Self::EAST, Self::SOUTH, Self::WEST];
    pub const DIAGONALS: [Self; 4] = [Self(4), Self(5), Self(6), Self(7)];
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    #[inline(always)]
    pub fn numbered(number: usize) -> Self {
        Self(number as u8 % 8)
    }

    /// North or south, whichever leads this many rows on.
    #[inline(always)]
    pub fn vertical(rows: i64) -> Self {
        if rows < 0 { Self::NORTH } else { Self::SOUTH }
    }

    /// West or east, whichever leads this many columns on.
    #[inline(always)]
    pub fn horizontal(cols: i64) -> Self {
        if cols < 0 { Self::WEST } else { Self::EAST }
    }

    /// The diagonal between two straight headings that are at a right angle.
    pub fn between(a: Self, b: Self) -> Self {
        Self(DIAGONAL + if a.right() == b { a.0 } else { b.0 })
    }

    /// Below 8, as the compiler can see.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0 % 8)
    }

    /// The index of a straight heading: below 4, as the compiler can see.
    #[inline(always)]
    pub fn straight_index(self) -> usize {
        usize::from(self.0 % 4)
    }

    #[inline(always)]
    pub fn is_diagonal(self) -> bool {
        self.0 >= DIAGONAL
    }

    /// The rows and columns of one step.
    #[inline(always)]
    pub fn delta(self) -> Place {
        [[-1, 0], [0, 1], [1, 0], [0, -1], [-1, 1], [1, 1], [1, -1], [-1, -1]][self.index()]
    }

    #[inline(always)]
    fn turned(self, quarters: u8) -> Self {
        Self((self.0 & DIAGONAL) + (self.0 + quarters) % 4)
    }

    #[inline(always)]
    pub fn right(self) -> Self {
        self.turned(1)
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    #[inline(always)]
    pub fn left(self) -> Self {
        self.turned(3)
    }

    /// The two straight headings beside a diagonal, clockwise.
    #[inline(always)]
    pub fn sides(self) -> [Self; 2] {
        let first = Self(self.0 % 4);
        [first, first.right()]
    }
}

/// A set of headings: bit `i` is heading `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Headings(pub u8);

impl Headings {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);

    pub fn of(headings: impl IntoIterator<Item = Heading>) -> Self {
        Self(headings.into_iter().fold(0, |bits, heading| bits | 1 << heading.index()))
    }

    #[inline(always)]
    pub fn contains(self, heading: Heading) -> bool {
        self.0 >> heading.index() & 1 == 1
    }

    /// Whether it has a heading or its opposite.
    #[inline(always)]
    pub fn has_axis_of(self, heading: Heading) -> bool {
        let first = heading.0 & DIAGONAL | heading.0 & 1;
        self.0 >> first & 0b101 != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Given a cell's free neighbours, the diagonals in which a wall's corner touches it: a wall, with both sides free.
    #[inline(always)]
    pub fn wall_corners(self) -> Self {
        let straight = self.0 & 0b1111;
        let next_straight = straight >> 1 | straight << 3;
        Self((straight & next_straight) << DIAGONAL & !self.0)
    }

    /// Takes out the lowest.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Heading> {
        let lowest = (!self.is_empty()).then_some(Heading(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}
