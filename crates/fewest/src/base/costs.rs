//! Cell costs in the narrowest type that holds them exactly.

use super::memory::{self, Allocated};

/// Larger costs are refused, so that no sum along a path can overflow to "unreached".
pub(crate) const MAX_COST: f64 = 1e290;

/// Whether a cost is an integer that fits 64 bits.
pub(crate) fn is_integer(cost: f64) -> bool {
    cost.fract() == 0.0 && cost <= u64::MAX as f64
}

/// A type that costs are kept in. One of its values is the wall, whose cost is infinite.
pub trait Stored: Copy + PartialEq + Send + Sync {
    const WALL: Self;
    fn cost(self) -> f64;
    /// The cost, computed in a form that a loop over many can turn into vector code.
    #[inline(always)]
    fn cost_in_vectors(self) -> f64 {
        self.cost()
    }
    #[inline(always)]
    fn is_wall(self) -> bool {
        self == Self::WALL
    }
}

static BYTE_COSTS: [f64; 256] = {
    let mut costs = [f64::INFINITY; 256];
    let mut byte = 0;
    while byte < 255 {
        costs[byte] = byte as f64;
        byte += 1;
    }
    costs
};

impl Stored for u8 {
    const WALL: Self = Self::MAX;
    #[inline(always)]
    fn cost(self) -> f64 {
        BYTE_COSTS[self as usize]
    }
    /// For WebAssembly the compiler makes no vector code of it, and the table is then the quicker.
    #[cfg(not(target_arch = "wasm32"))]
    #[inline(always)]
    fn cost_in_vectors(self) -> f64 {
        if self.is_wall() { f64::INFINITY } else { self.into() }
    }
}

impl Stored for u64 {
    const WALL: Self = Self::MAX;
    #[inline(always)]
    fn cost(self) -> f64 {
        if self == Self::WALL { f64::INFINITY } else { self as f64 }
    }
}

impl Stored for f32 {
    const WALL: Self = Self::INFINITY;
    #[inline(always)]
    fn cost(self) -> f64 {
        self.into()
    }
}

impl Stored for f64 {
    const WALL: Self = Self::INFINITY;
    #[inline(always)]
    fn cost(self) -> f64 {
        self
    }
}

#[derive(Clone)]
pub enum Costs {
    Bytes(Vec<u8>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    /// Only for integers that a double would round.
    Longs(Vec<u64>),
}

/// Compiles `$body` once for each type of storage, with `$cells` bound to the vector.
macro_rules! with_costs {
    ($costs:expr, $cells:ident => $body:expr) => {
        match $costs {
            $crate::base::costs::Costs::Bytes($cells) => $body,
            $crate::base::costs::Costs::Doubles($cells) => $body,
            _ if !$crate::base::IS_SPECIALIZED => unreachable!("this build stores bytes and doubles alone"),
            $crate::base::costs::Costs::Singles($cells) => $body,
            $crate::base::costs::Costs::Longs($cells) => $body,
        }
    };
}
pub(crate) use with_costs;

impl Costs {
    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> f64 {
        with_costs!(self, cells => cells[at].cost())
    }

    /// Whether a cell has exactly this cost.
    pub(crate) fn holds(&self, at: usize, cost: f64) -> bool {
        match self {
            Self::Longs(longs) if cost.is_finite() => longs[at] == cost as u64,
            _ => self.get(at) == cost,
        }
    }

    /// Whether the type holds a cost exactly.
    pub(crate) fn can_hold(&self, cost: f64) -> bool {
        match self {
            Self::Bytes(_) => (cost as u8).cost() == cost,
            Self::Singles(_) => (cost as f32).cost() == cost,
            Self::Longs(_) => (cost as u64).cost() == cost,
            Self::Doubles(_) => true,
        }
    }

    /// Stores a cost that the type can hold.
    pub(crate) fn set(&mut self, at: usize, cost: f64) {
        match self {
            Self::Bytes(cells) => cells[at] = cost as u8,
            Self::Singles(cells) => cells[at] = cost as f32,
            Self::Longs(cells) => cells[at] = cost as u64,
            Self::Doubles(cells) => cells[at] = cost,
        }
    }

    /// Takes a cell's cost from others, with all its digits.
    pub(crate) fn copy_cell(&mut self, other: &Self, at: usize) {
        match (self, other) {
            (Self::Longs(ours), Self::Longs(theirs)) => ours[at] = theirs[at],
            (ours, _) => ours.set(at, other.get(at)),
        }
    }

    pub(crate) fn to_doubles(&self) -> Allocated<Vec<f64>> {
        with_costs!(self, cells => memory::collect(cells.iter().map(|cell| cell.cost())))
    }

    pub(crate) fn try_clone(&self) -> Allocated<Self> {
        Ok(match self {
            Self::Bytes(cells) => Self::Bytes(memory::copy(cells)?),
            Self::Singles(cells) => Self::Singles(memory::copy(cells)?),
            Self::Doubles(cells) => Self::Doubles(memory::copy(cells)?),
            Self::Longs(cells) => Self::Longs(memory::copy(cells)?),
        })
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

/// What the planner needs to know of the free cells' costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    /// No free cell is cheaper.
    pub least: f64,
    /// No free cell is more expensive.
    pub greatest: f64,
    /// Every cost is an integer that fits 64 bits.
    pub integer: bool,
}

impl Range {
    pub fn new(least: f64, greatest: f64, integers: bool) -> Self {
        if least > greatest {
            return Self { least: 1.0, greatest: 1.0, integer: true }; // Nothing but walls.
        }
        Self { least, greatest, integer: integers && greatest <= u64::MAX as f64 }
    }

    /// Wide enough for another cell too.
    pub fn including(self, cost: f64) -> Self {
        if cost.is_infinite() {
            return self;
        }
        Self::new(self.least.min(cost), self.greatest.max(cost), self.integer && cost.fract() == 0.0)
    }

    /// The cost that all free cells share, unless it is 0.
    pub fn single(self) -> Option<f64> {
        (self.least == self.greatest && self.least > 0.0).then_some(self.least)
    }
}

/// A low and a high cost of a move, which few moves are outside of. Only speed depends on them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub low: f64,
    pub high: f64,
}

/// The lesser of two costs. It is quicker than `f64::min`, which takes care over NaN.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
