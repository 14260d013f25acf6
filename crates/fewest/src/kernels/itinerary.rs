//! What is read off a path once it is found: its cost so far at each cell, and which of its moves are no usual steps.

use crate::base::costs::{Stored, with_costs};
use crate::base::memory::{self, Allocated};
use crate::space::layout::{At, shifted};
use crate::space::moves::Model;
use crate::space::terrain::properties::Neighbourly;
use crate::space::terrain::{SearchDirection, Terrain};

/// Move `i` leads from cell `i` to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Itinerary {
    pub costs: Vec<f64>,
    pub portals: Vec<usize>,
    /// The moves round a side of the map.
    pub wraps: Vec<usize>,
    /// The moves into a wall.
    pub breaks: Vec<usize>,
}

impl Itinerary {
    /// The itinerary for a trail, from the goal back, that takes no rules. Where a step and a portal cost the same, it
    /// is the step.
    pub fn of_steps(terrain: &Terrain, trail: &[At], first_cost: f64) -> Allocated<Self> {
        if let Some(form) = terrain.properties().neighbourly.filter(|_| terrain.edges().is_none())
            && terrain.shape().layers().is_none()
            && terrain.layout().stride > 2
        {
            return Ok(Self { costs: costs_on_a_plane(terrain, form, trail, first_cost)?, ..Self::default() });
        }
        let mut this = Self { costs: memory::with_capacity(trail.len())?, ..Self::default() };
        let mut sum = first_cost;
        this.costs.push(sum);
        let mut step = &terrain.steps()[0];
        with_costs!(terrain.costs(), costs => for (number, pair) in trail.windows(2).rev().enumerate() {
            let from = pair[1];
            let to = pair[0];
            if terrain.all_links(from, SearchDirection::Outward).is_empty() {
                if shifted(from, step.offset) != to {
                    step = terrain.step_between(from, to).expect("a path goes by steps and links");
                }
                sum += terrain.price(from, step, |at| costs[at as usize].cost());
            } else {
                sum += this.note_move(terrain, from, to, number)?;
            }
            this.costs.push(sum);
        });
        Ok(this)
    }

    /// Returns the cost of the cheapest move between two cells.
    fn note_move(&mut self, terrain: &Terrain, from: At, to: At, number: usize) -> Allocated<f64> {
        let usual = terrain.step_between(from, to).map_or(f64::INFINITY, |step| terrain.step_cost(from, step));
        let links =
            terrain.all_links(from, SearchDirection::Outward).iter().filter(|link| link.at == to && link.cost < usual);
        let Some(link) = links.min_by_key(|link| (link.cost.to_bits(), link.step.is_none())) else { return Ok(usual) };
        match link.step.map(|step| terrain.wraps(terrain.layout().cell(from), &terrain.steps()[step])) {
            None => memory::push(&mut self.portals, number)?,
            Some(true) => memory::push(&mut self.wraps, number)?,
            Some(false) => {}
        }
        Ok(link.cost)
    }

    /// The itinerary for a line with these bends: at each cell, the cost of the line up to where it passes nearest to
    /// its centre.
    pub fn of_line(terrain: &Terrain, trail: &[At], bends: &[[f64; 2]], first_cost: f64) -> Allocated<Self> {
        let [_, tall, wide] = terrain.movement().spacing;
        let rate = terrain.cost(trail[0]);
        let on_the_ground = |[row, col]: [f64; 2]| [row * tall, col * wide];
        let mut legs =
            bends.windows(2).map(|ends| Leg { from: on_the_ground(ends[0]), to: on_the_ground(ends[1]) }).peekable();
        let Some(mut leg) = legs.next() else { return Ok(Self { costs: vec![first_cost], ..Self::default() }) };
        let mut before = first_cost;
        let mut sum = first_cost;
        let costs = trail.iter().rev().map(|&at| {
            let centre = on_the_ground(terrain.layout().place(at).map(|axis| axis as f64));
            while let Some(next) = legs.next_if(|next| next.nearest(centre).gap <= leg.nearest(centre).gap) {
                before += rate * std::mem::replace(&mut leg, next).length();
            }
            sum = sum.max(before + rate * leg.nearest(centre).along);
            sum
        });
        Ok(Self { costs: memory::collect(costs)?, ..Self::default() })
    }

    /// Makes the costs end at the path's own, which a kernel may have added up in another order.
    pub fn ending_at(mut self, cost: f64) -> Self {
        self.costs.iter_mut().rev().take_while(|so_far| **so_far > cost).for_each(|so_far| *so_far = cost);
        if let Some(last) = self.costs.last_mut() {
            *last = cost;
        }
        self
    }
}

/// Tells a step's length without a branch, since a path's turns cannot be predicted. It rounds as [`Terrain::price`] does.
fn costs_on_a_plane(terrain: &Terrain, _: Neighbourly, trail: &[At], first_cost: f64) -> Allocated<Vec<f64>> {
    let (steps, stride) = (terrain.steps(), terrain.layout().stride as At);
    let lengths = [steps.len() - 1, 1, 0].map(|step| steps[step].length);
    let (one_cost, is_mean) = (terrain.range().single(), terrain.movement().model == Model::Mean);
    let mut sum = first_cost;
    let mut sums = memory::with_capacity(trail.len())?;
    sums.push(sum);
    with_costs!(terrain.costs(), costs => sums.extend(trail.windows(2).rev().map(|pair| {
        let apart = pair[0].abs_diff(pair[1]);
        let length = lengths[usize::from(apart == 1) + 2 * usize::from(apart == stride)];
        let cost = |at: At| one_cost.unwrap_or_else(|| costs[at as usize].cost());
        sum += if is_mean { (length * 0.5) * (cost(pair[1]) + cost(pair[0])) } else { length * cost(pair[0]) };
        sum
    })));
    Ok(sums)
}

struct Leg {
    from: [f64; 2],
    to: [f64; 2],
}

/// The point of a leg that is nearest to another.
struct Foot {
    along: f64,
    gap: f64,
}

impl Leg {
    fn length(&self) -> f64 {
        (self.to[0] - self.from[0]).hypot(self.to[1] - self.from[1])
    }

    fn nearest(&self, point: [f64; 2]) -> Foot {
        let length = self.length();
        let unit = [0, 1].map(|axis| (self.to[axis] - self.from[axis]) / length);
        let offset = [0, 1].map(|axis| point[axis] - self.from[axis]);
        let along = (offset[0] * unit[0] + offset[1] * unit[1]).clamp(0.0, length);
        Foot { along, gap: (offset[0] - along * unit[0]).hypot(offset[1] - along * unit[1]) }
    }
}
