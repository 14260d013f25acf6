//! The shape of a map's cells: where they lie on the ground, and which sides they share.

use super::moves::Moves;
use super::stagger::Stagger;
use super::steps::{Delta, axes_moved};
use crate::base::cell::{Axes, Cell};

/// An offset along layers, rows and columns, in cells.
pub(crate) type Vector = [f64; 3];

/// The shape of the cells that some moves go between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellShape {
    /// Squares, or cubes.
    Boxes,
    /// Hexagons, with tips that reach into the next line.
    Hexagons(Stagger),
    /// Staggered diamonds, with tips that reach into the next line.
    Diamonds(Stagger),
}

/// A side between two cells. It belongs to the earlier one, which has three.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The offset of the owner from the cell that was asked about.
    pub owner: Delta,
    /// Between boxes, the axis that crosses it.
    pub number: usize,
}

impl CellShape {
    /// The shape that goes with some moves.
    #[inline(always)]
    pub fn of(moves: &Moves) -> Self {
        match *moves {
            Moves::Hex => Self::Hexagons(Stagger::OddRows),
            Moves::Hexagons(stagger) => Self::Hexagons(stagger),
            Moves::Staggered(stagger) => Self::Diamonds(stagger),
            _ => Self::Boxes,
        }
    }

    #[inline(always)]
    pub(crate) fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Boxes => None,
            Self::Hexagons(stagger) | Self::Diamonds(stagger) => Some(stagger),
        }
    }

    #[inline(always)]
    pub(crate) fn shifts(self, axes: Axes) -> bool {
        self.stagger().is_some_and(|stagger| stagger.shifts(axes))
    }

    /// How far apart the layers, the rows and the columns lie.
    pub fn pitch(self) -> Vector {
        let mut pitch = [1.0; 3];
        match self {
            Self::Boxes => {}
            Self::Hexagons(stagger) => pitch[stagger.axes().0] = 0.75f64.sqrt(),
            Self::Diamonds(stagger) => pitch[stagger.axes().0] = 0.5,
        }
        pitch
    }

    /// A cell's centre in halves of the pitch, in which straight lines have equal steps.
    #[inline]
    pub(crate) fn in_halves(self, axes: Axes) -> Axes {
        let mut halves = axes.map(|axis| 2 * axis);
        if let Some(stagger) = self.stagger() {
            halves[stagger.axes().1] += i64::from(stagger.shifts(axes));
        }
        halves
    }

    /// How far down and to the right a cell's centre lies on the ground.
    pub fn centre(self, cell: Cell) -> [f64; 2] {
        let halves = self.in_halves(cell.axes());
        [1, 2].map(|axis| halves[axis] as f64 / 2.0 * self.pitch()[axis])
    }

    /// Where a step leads on the ground, from a line that is shifted or is not.
    pub(crate) fn vector(self, delta: Delta, is_shifted: bool) -> Vector {
        let mut vector = delta.map(f64::from);
        if let Some((across, along)) = self.stagger().map(Stagger::axes)
            && delta[across] != 0
        {
            vector[across] *= self.pitch()[across];
            vector[along] = (vector[along] + if is_shifted { -0.5 } else { 0.5 }).clamp(-0.5, 0.5);
        }
        vector
    }

    /// Whether a cell shares a side with the one that is a step away.
    pub(crate) fn adjoins(self, delta: Delta, is_shifted: bool) -> bool {
        let is_near = delta.iter().all(|axis| axis.abs() <= 1);
        let Some((across, along)) = self.stagger().map(Stagger::axes) else { return is_near && axes_moved(delta) == 1 };
        match (delta[across], delta[along]) {
            _ if !is_near || delta[0] != 0 => false,
            (0, cells) => cells != 0 && matches!(self, Self::Hexagons(_)),
            (_, cells) => cells == 0 || (cells > 0) == is_shifted,
        }
    }

    /// The steps to all such cells.
    pub(crate) fn neighbours(self, is_shifted: bool) -> impl Iterator<Item = Delta> {
        const CUBE: [Delta; 10] = [
            [0, -1, 0],
            [0, 0, 1],
            [0, 1, 0],
            [0, 0, -1],
            [-1, 0, 0],
            [1, 0, 0],
            [0, -1, 1],
            [0, 1, 1],
            [0, 1, -1],
            [0, -1, -1],
        ];
        CUBE.into_iter().filter(move |&delta| self.adjoins(delta, is_shifted))
    }

    /// The side that one of those steps crosses.
    pub(crate) fn side(self, delta: Delta, is_shifted: bool) -> Side {
        let axis = match self.stagger().map(Stagger::axes) {
            Some((across, _)) if delta[across] != 0 => across,
            _ => delta.iter().position(|&axis| axis != 0).unwrap_or(0),
        };
        let number = match self.stagger().map(Stagger::axes) {
            None => axis,
            Some((across, _)) if axis != across => 0,
            Some((_, along)) => 1 + usize::from((self.vector(delta, is_shifted)[along] > 0.0) == (delta[axis] > 0)),
        };
        Side { owner: if delta[axis] > 0 { [0; 3] } else { delta }, number }
    }

    /// A cell's corners in turn, down and to the right of its centre.
    pub fn outline(self) -> Vec<[f64; 2]> {
        let third = self.pitch()[self.stagger().map_or(1, |stagger| stagger.axes().0)] / 3.0;
        let in_rows = match self {
            Self::Boxes => vec![[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]],
            Self::Diamonds(_) => vec![[-0.5, 0.0], [0.0, 0.5], [0.5, 0.0], [0.0, -0.5]],
            Self::Hexagons(_) => {
                let half = [[-2.0 * third, 0.0], [-third, 0.5], [third, 0.5]];
                half.into_iter().chain(half.map(|[down, right]| [-down, -right])).collect()
            }
        };
        match self.stagger() {
            Some(Stagger::OddCols | Stagger::EvenCols) => in_rows.into_iter().map(|[a, b]| [b, a]).collect(),
            _ => in_rows,
        }
    }
}
