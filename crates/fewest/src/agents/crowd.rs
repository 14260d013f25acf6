//! One step for a crowd on a flow field, in which no two units share a cell.
//!
//! The farthest unit goes first, and pushes others only along a chain that ends on a free cell which is nearer than its
//! own. Each such chain lowers the sum of the crowd's distances. So the crowd never jams or circles, and comes to rest
//! only when no cell that it could spread to is nearer than those that it holds.

use super::pibt::{Board, Pibt, Preferences, Turn};
use super::{Agent, Node};
use crate::base::memory::{self, Allocated};
use crate::space::cell_shape::CellShape;
use crate::space::layout::shifted;
use crate::space::steps::Needs;
use crate::space::terrain::{SearchDirection, Terrain};

pub(crate) struct Crowd<'a> {
    pub terrain: &'a Terrain,
    /// The distances to the sources, in row-major order.
    pub distances: &'a [f64],
    /// Where each unit would go if it were alone.
    pub wanted: &'a [Node],
}

struct Ranking<'a> {
    crowd: Crowd<'a>,
    /// Each unit's distance.
    own: Vec<f64>,
    has_diagonals: bool,
    keyed: Vec<(f64, Node)>,
}

impl Crowd<'_> {
    /// The next cell of each unit; or two units that stand on one cell.
    pub fn step<'p>(self, units: &[Node], pibt: &'p mut Pibt) -> Allocated<Result<&'p [Node], [Agent; 2]>> {
        if let Some(pair) = pibt.begin(self.terrain.layout().len, units)? {
            return Ok(Err(pair));
        }
        let own = memory::collect(units.iter().map(|&node| self.distance(node)))?;
        // The order of the bits of a single is that of the distances, near enough.
        let key = |(unit, &distance): (u64, &f64)| u64::from(!(distance as f32).to_bits()) << 32 | unit;
        let mut order = memory::collect((0..).zip(&own).map(key))?;
        order.sort_unstable();
        let is_diagonal = |delta: [i32; 3]| delta[1].abs() == 1 && delta[2].abs() == 1;
        let has_diagonals = self.terrain.surface().cell_shape == CellShape::Boxes
            && self.terrain.steps().iter().any(|step| is_diagonal(step.delta));
        let mut ranking = Ranking { crowd: self, own, has_diagonals, keyed: Vec::new() };
        for unit in order.into_iter().map(|key| key as Agent) {
            if !pibt.board.is_decided(unit) {
                pibt.decide(unit, &mut ranking)?;
            }
        }
        Ok(Ok(&pibt.board.next))
    }

    #[inline(always)]
    fn distance(&self, node: Node) -> f64 {
        self.distances[self.terrain.layout().unpadded(node)]
    }
}

impl Preferences for Ranking<'_> {
    #[inline(always)]
    fn rank(
        &mut self,
        Turn { agent, first, .. }: Turn,
        board: &Board,
        choices: &mut Vec<Node>,
    ) -> Allocated<Option<Agent>> {
        let (here, wanted) = (board.now[agent as usize], self.crowd.wanted[agent as usize]);
        let is_free = |node: Node| board.agent_at(node).is_none();
        if self.own[agent as usize].is_infinite() || (agent == first && wanted == here) {
            return Ok(None);
        } else if is_free(wanted)
            && self.own[agent as usize] <= self.own[first as usize]
            && board.admits(agent, wanted, self)
        {
            return memory::push(choices, wanted).map(|()| None);
        }
        self.keyed.clear();
        let will_be_free = |node: Node| board.agent_at(node).is_none_or(|other| board.is_decided(other));
        for hop in self.crowd.terrain.hops(here, SearchDirection::Outward).filter(|hop| !board.is_claimed(hop.at)) {
            let distance = self.crowd.distance(hop.at);
            let gains = distance < self.own[first as usize] || (agent == first && hop.at == wanted);
            if gains || (!will_be_free(hop.at) && distance <= self.own[first as usize]) {
                let place = self.keyed.partition_point(|&(other, _)| other <= distance + hop.cost);
                memory::reserve(&mut self.keyed, 1)?;
                self.keyed.insert(if hop.at == wanted { 0 } else { place }, (distance + hop.cost, hop.at));
            }
        }
        memory::reserve(choices, self.keyed.len())?;
        choices.extend(self.keyed.iter().map(|&(_, node)| node));
        Ok(None)
    }

    #[inline(always)]
    fn crossed(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        let terrain = Some(self.crowd.terrain).filter(|_| self.has_diagonals)?;
        let step = terrain.step_between(from, to);
        if let Some(Needs::BothFree(offsets) | Needs::EitherFree(offsets)) = step.map(|step| &step.needs) {
            return Some(offsets.map(|offset| shifted(from, offset)));
        }
        let (layout, surface) = (terrain.layout(), terrain.surface());
        let cell = layout.cell(from);
        let [0, rows @ (-1 | 1), cols @ (-1 | 1)] = surface.gap(cell, layout.cell(to)) else { return None };
        let beside = |delta| surface.beyond(cell, delta).map(|cell| layout.at(cell));
        Some([beside([0, rows as i32, 0])?, beside([0, 0, cols as i32])?])
    }
}
