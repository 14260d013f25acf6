//! One step for all agents, by priority inheritance with backtracking (PIBT).
//!
//! Each agent in turn claims the cell that it likes best. If another stands there, that one must move first, and if it
//! cannot, the first tries its next choice. An agent is decided once, so a step takes time in proportion to the agents.
//! Okumura, Machida, Défago and Tamura, 2022.

use super::{Agent, NOWHERE, Node};
use crate::base::memory::{self, Allocated};

/// What the agents want.
pub(super) trait Preferences {
    /// Appends the cells that an agent would go to, the best first. It may name an agent that is to follow into its own
    /// cell if it takes the first of those.
    fn rank(&mut self, turn: Turn, board: &Board, choices: &mut Vec<Node>) -> Allocated<Option<Agent>>;

    /// If a move is a diagonal: the ends of the other diagonal through the same corner.
    fn crossed(&self, from: Node, to: Node) -> Option<[Node; 2]>;
}

/// Whose turn it is.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub agent: Agent,
    /// The agent that wants its cell.
    pub pusher: Option<Agent>,
    /// The agent that began the pushing.
    pub first: Agent,
}

/// Who stands on a cell, and who will; each as 1 more than its number, or 0.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Tenants {
    now: u32,
    next: u32,
}

/// Where the agents are, and where those that are decided go.
#[derive(Default)]
pub(super) struct Board {
    pub now: Vec<Node>,
    pub next: Vec<Node>,
    tenants: Vec<Tenants>,
}

impl Board {
    #[inline(always)]
    pub fn agent_at(&self, node: Node) -> Option<Agent> {
        self.tenants[node as usize].now.checked_sub(1)
    }

    #[inline(always)]
    pub fn is_claimed(&self, node: Node) -> bool {
        self.tenants[node as usize].next != 0
    }

    #[inline(always)]
    pub fn is_decided(&self, agent: Agent) -> bool {
        self.next[agent as usize] != NOWHERE
    }

    /// Whether an agent can go to a cell without meeting one that is decided.
    #[inline(always)]
    pub fn admits(&self, agent: Agent, to: Node, preferences: &impl Preferences) -> bool {
        let from = self.now[agent as usize];
        let goes = |a: Node, b: Node| self.agent_at(a).is_some_and(|other| self.next[other as usize] == b);
        let collides =
            || goes(to, from) || preferences.crossed(from, to).is_some_and(|[a, b]| goes(a, b) || goes(b, a));
        !self.is_claimed(to) && (to == from || !collides())
    }

    #[inline(always)]
    pub fn claim(&mut self, agent: Agent, to: Node) {
        self.next[agent as usize] = to;
        self.tenants[to as usize].next = agent + 1;
    }
}

/// An agent that is waiting to hear whether the one that it pushes can move.
#[derive(Clone, Copy)]
struct Frame {
    agent: Agent,
    follower: Option<Agent>,
    /// The agent's choices begin at `first`, and those before `untried` have been tried.
    first: usize,
    untried: usize,
}

#[derive(Default)]
pub(crate) struct Pibt {
    pub(super) board: Board,
    /// A stack in place of recursion, since a push may pass through every agent.
    frames: Vec<Frame>,
    choices: Vec<Node>,
}

impl Pibt {
    /// Begins a step with no agent decided. If two agents stand on one cell, it returns those.
    pub(super) fn begin(&mut self, nodes: usize, now: &[Node]) -> Allocated<Option<[Agent; 2]>> {
        let board = &mut self.board;
        for node in board.now.drain(..).chain(board.next.drain(..)) {
            board.tenants[node as usize] = Tenants { now: 0, next: 0 };
        }
        memory::ensure_zeros(&mut board.tenants, nodes)?;
        memory::grow(&mut board.next, now.len(), NOWHERE)?;
        memory::reserve(&mut board.now, now.len())?;
        board.now.extend_from_slice(now);
        for (agent, &node) in (0..).zip(now) {
            if let Some(other) = board.agent_at(node) {
                return Ok(Some([other, agent]));
            }
            board.tenants[node as usize].now = agent + 1;
        }
        Ok(None)
    }

    /// Decides an agent and all that it pushes. It returns `false` if the agent has to stay where it is, though it may not.
    #[inline(always)]
    pub(super) fn decide(&mut self, first: Agent, preferences: &mut impl Preferences) -> Allocated<bool> {
        self.frames.clear();
        self.choices.clear();
        let mut frame = self.open(Turn { agent: first, pusher: None, first }, preferences)?;
        loop {
            let Some(to) = self.next_choice(&mut frame, preferences) else {
                // It stays, and so takes its cell back from its pusher.
                let here = self.board.now[frame.agent as usize];
                let may_stay = !self.board.is_claimed(here);
                self.board.claim(frame.agent, here);
                self.choices.truncate(frame.first);
                let Some(pusher) = self.frames.pop() else { return Ok(may_stay) };
                frame = pusher;
                continue;
            };
            self.board.claim(frame.agent, to);
            let Some(other) = self.board.agent_at(to).filter(|&other| !self.board.is_decided(other)) else { break };
            memory::push(&mut self.frames, frame)?;
            frame = self.open(Turn { agent: other, pusher: Some(frame.agent), first }, preferences)?;
        }
        self.pull(frame, preferences);
        while let Some(pusher) = self.frames.pop() {
            self.pull(pusher, preferences);
        }
        Ok(true)
    }

    #[inline(always)]
    fn open(&mut self, turn: Turn, preferences: &mut impl Preferences) -> Allocated<Frame> {
        let first = self.choices.len();
        let follower = preferences.rank(turn, &self.board, &mut self.choices)?;
        Ok(Frame { agent: turn.agent, follower, first, untried: first })
    }

    #[inline(always)]
    fn next_choice(&self, frame: &mut Frame, preferences: &impl Preferences) -> Option<Node> {
        while let Some(&to) = self.choices.get(frame.untried) {
            frame.untried += 1;
            if self.board.admits(frame.agent, to, preferences) {
                return Some(to);
            }
        }
        None
    }

    #[inline(always)]
    fn pull(&mut self, frame: Frame, preferences: &impl Preferences) {
        let left = self.board.now[frame.agent as usize];
        if let Some(follower) = frame.follower.filter(|_| frame.untried == frame.first + 1)
            && !self.board.is_decided(follower)
            && self.board.admits(follower, left, preferences)
        {
            self.board.claim(follower, left);
        }
    }
}
