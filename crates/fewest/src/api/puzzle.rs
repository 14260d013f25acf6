//! A* over states of the caller's own type.

use std::fmt::{self, Debug};
use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::base::error::{Error, Result, require};
use crate::base::memory::{self, Allocated, NoMemory};
use crate::queues::radix::RadixHeap;

/// A type that the moves of a [`Puzzle`] can be priced in: any integer of 32 or 64 bits, `f32` or `f64`.
pub trait MoveCost: Sum {}

/// The private side of [`MoveCost`].
pub trait Sum: Copy + PartialOrd + Default + Debug {
    /// `None` on overflow.
    fn plus(self, other: Self) -> Option<Self>;
    /// Orders as the cost does, if that is not negative.
    fn key(self) -> u64;
}

macro_rules! move_costs {
    ($($type:ty)*, $plus:expr, $key:expr) => {$(
        impl MoveCost for $type {}
        impl Sum for $type {
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                let plus: fn(Self, Self) -> Option<Self> = $plus;
                plus(self, other)
            }
            #[inline]
            fn key(self) -> u64 {
                let key: fn(Self) -> u64 = $key;
                key(self)
            }
        }
    )*};
}
move_costs!(u32 u64, |a, b| a.checked_add(b), u64::from);
move_costs!(usize i32 i64 isize, |a, b| a.checked_add(b), |cost| u64::try_from(cost).unwrap_or(0));
move_costs!(f32, |a, b| Some(a + b).filter(|sum| sum.is_finite()), |cost| cost.abs().to_bits().into());
move_costs!(f64, |a, b| Some(a + b).filter(|sum| sum.is_finite()), |cost| cost.abs().to_bits());

type Of<'a, S, T> = Box<dyn Fn(&S) -> T + 'a>;

/// A search over any kind of state, given by closures.
///
/// ```
/// // From 1 to 10, where adding one costs 2 and doubling costs 3.
/// let solution = fewest::Puzzle::from_any([1u32])
///     .lower_bound(|&number| u32::from(number != 10))
///     .dense(21, |&number| number as usize)
///     .budget(1000)
///     .solve(|&number| [(number + 1, 2), (number * 2, 3)].into_iter().filter(|next| next.0 <= 20), |&number| number ==
/// 10)?     .unwrap();
/// assert_eq!((solution.cost(), solution.states()), (10, &[1, 2, 4, 5, 10][..]));
/// # Ok::<(), fewest::Error>(())
/// ```
#[must_use]
pub struct Puzzle<'a, S, C> {
    starts: Vec<S>,
    lower_bound: Option<Of<'a, S, C>>,
    dense: Option<Numbering<'a, S>>,
    budget: usize,
}

struct Numbering<'a, S> {
    count: usize,
    index: Of<'a, S, usize>,
}

/// A best way through a [`Puzzle`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solution<S, C> {
    cost: C,
    states: Vec<S>,
}

impl<S, C: Copy> Solution<S, C> {
    /// The sum of its moves.
    pub fn cost(&self) -> C {
        self.cost
    }

    /// Every state, from the start to the goal.
    pub fn states(&self) -> &[S] {
        &self.states
    }
}

struct Node<S, C> {
    state: S,
    cost: C,
    parent: u32,
    expanded: bool,
}

const NO_PARENT: u32 = u32::MAX;
/// Room for this many states costs less than growing to it.
const FIRST_ROOM: usize = 3584;
const MOST_STATES: usize = 1_000_000_000;

impl<'a, S: Clone + Eq + Hash, C: MoveCost> Puzzle<'a, S, C> {
    /// Starts at whichever of these states is best.
    pub fn from_any(starts: impl IntoIterator<Item = S>) -> Self {
        Self { starts: starts.into_iter().collect(), lower_bound: None, dense: None, budget: 50_000_000 }
    }

    /// Sets the heuristic: an estimate of the cost to a goal. The answer is the best if that is never too high.
    pub fn lower_bound(self, bound: impl Fn(&S) -> C + 'a) -> Self {
        Self { lower_bound: Some(Box::new(bound)), ..self }
    }

    /// Gives each state a number of its own below `count` (at most 10⁹), which is faster than hashing it.
    pub fn dense(self, count: usize, index: impl Fn(&S) -> usize + 'a) -> Self {
        Self { dense: Some(Numbering { count, index: Box::new(index) }), ..self }
    }

    /// The most states to keep: 50 million by default, and at most 10⁹. Needing more is [`Error::OverBudget`].
    pub fn budget(self, states: usize) -> Self {
        Self { budget: states.min(MOST_STATES), ..self }
    }

    /// A cheapest way to a goal; `None` if there is none. `moves` gives the states after one, each with its cost.
    pub fn solve<M: IntoIterator<Item = (S, C)>>(
        &self,
        mut moves: impl FnMut(&S) -> M,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Result<Option<Solution<S, C>>> {
        let count = self.dense.as_ref().map_or(0, |dense| dense.count);
        require!(count <= MOST_STATES, "a dense index of {count} states is past the limit of {MOST_STATES}");
        let mut search = Search::new(if self.dense.is_some() { 0 } else { FIRST_ROOM }, count)?;
        for start in &self.starts {
            self.reach(&mut search, start.clone(), C::default(), NO_PARENT)?;
        }
        while let Some(id) = search.open.pop()? {
            let node = &mut search.nodes[id as usize];
            if std::mem::replace(&mut node.expanded, true) {
                continue;
            }
            let cost = node.cost;
            let parent = node.parent;
            if is_goal(&node.state) {
                return Ok(Some(Solution { cost, states: search.states_to(id)? }));
            }
            for (state, step) in moves(&node.state) {
                require!(step >= C::default(), "a move costs {step:?}, but a cost must be 0 or more");
                let Some(through) = cost.plus(step) else {
                    return Err(Error::Invalid(format!("the sum of {cost:?} and {step:?} overflows its type")));
                };
                // Many moves just undo the last one, and comparing is cheaper than hashing.
                if search.nodes.get(parent as usize).is_none_or(|parent| parent.state != state) {
                    self.reach(&mut search, state, through, id)?;
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn reach(&self, search: &mut Search<S, C>, state: S, cost: C, parent: u32) -> Result<()> {
        let id = match &self.dense {
            Some(numbering) => search.id_by_number(&state, numbering)?,
            None => search.id_by_hash(&state)?,
        };
        let is_new = id as usize == search.nodes.len();
        if !is_new && cost >= search.nodes[id as usize].cost {
            return Ok(());
        }
        if is_new && search.nodes.len() >= self.budget {
            return Err(Error::OverBudget(self.budget));
        }
        let remaining = self.lower_bound.as_ref().map(|bound| bound(&state)).filter(|&bound| bound > C::default());
        search.open.push(cost.plus(remaining.unwrap_or_default()).map_or(u64::MAX, C::key), id)?;
        let node = Node { state, cost, parent, expanded: false };
        if is_new {
            memory::push(&mut search.nodes, node)?;
        } else {
            search.nodes[id as usize] = node;
        }
        Ok(())
    }
}

/// Half of a state's hash is kept, so that growing the table reads no state.
struct Hashed {
    hash: u32,
    id: u32,
}

#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// A state's id is the place of its node. One that has none is given the next.
struct Search<S, C> {
    nodes: Vec<Node<S, C>>,
    hashed: HashTable<Hashed>,
    /// For each dense index, its id plus 1.
    numbered: Vec<u32>,
    open: RadixHeap,
}

impl<S: Clone + Eq + Hash, C> Search<S, C> {
    fn new(room: usize, numbers: usize) -> Allocated<Self> {
        let mut hashed = HashTable::new();
        hashed.try_reserve(room, |_| 0).map_err(|_| NoMemory::of::<Hashed>(room))?;
        Ok(Self {
            nodes: memory::with_capacity(room)?,
            hashed,
            numbered: memory::lazy_zeros(numbers)?,
            open: RadixHeap::new(),
        })
    }

    #[inline(always)]
    fn id_by_number(&mut self, state: &S, numbering: &Numbering<S>) -> Result<u32> {
        let index = (numbering.index)(state);
        require!(index < numbering.count, "a state has the index {index}, but there are only {}", numbering.count);
        let Some(id) = self.numbered[index].checked_sub(1) else {
            self.numbered[index] = self.nodes.len() as u32 + 1;
            return Ok(self.nodes.len() as u32);
        };
        require!(self.nodes[id as usize].state == *state, "two states share the index {index}");
        Ok(id)
    }

    #[inline(always)]
    fn id_by_hash(&mut self, state: &S) -> Allocated<u32> {
        let hash = FxBuildHasher.hash_one(state) as u32;
        let is_it = |known: &Hashed| known.hash == hash && self.nodes[known.id as usize].state == *state;
        if let Some(known) = self.hashed.find(widened(hash), is_it) {
            return Ok(known.id);
        }
        let id = self.nodes.len() as u32;
        let rehash = |known: &Hashed| widened(known.hash);
        self.hashed.try_reserve(1, rehash).map_err(|_| NoMemory::of::<Hashed>(2 * self.nodes.len()))?;
        self.hashed.insert_unique(widened(hash), Hashed { hash, id }, rehash);
        Ok(id)
    }

    fn states_to(&self, id: u32) -> Allocated<Vec<S>> {
        let back = std::iter::successors(self.nodes.get(id as usize), |node| self.nodes.get(node.parent as usize));
        let mut states = memory::collect(back.map(|node| node.state.clone()))?;
        states.reverse();
        Ok(states)
    }
}

impl<S: Debug, C> Debug for Puzzle<'_, S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("starts", &self.starts).field("budget", &self.budget).finish_non_exhaustive()
    }
}
