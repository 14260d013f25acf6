//! Steps for many agents whose work never ends.

use std::fmt;

use super::fleet::{Agents, nodes};
use super::history::Version;
use super::map::Map;
use crate::agents::Agent;
use crate::agents::lifelong::Lifelong;
use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::memory;

/// Moves many agents one step at a time, clear of each other, while their goals and their map change.
///
/// It looks one step ahead, and so may be stuck where there is so little room that only a whole [plan](Map::fleet) gets
/// through. An agent that is at its goal, or has no way there, waits and makes room for the others.
///
/// ```
/// use fewest::{Agents, Cell, Grid, Map};
/// let map = Map::builder(Grid::new((1, 4), &[1; 4])?).build()?;
/// let mut dispatcher = map.dispatcher(&Agents::new([(0, 0), (0, 1)], [(0, 1), (0, 2)]))?;
/// assert_eq!(dispatcher.step(&map)?, [Cell::new(0, 1), Cell::new(0, 2)]);
/// dispatcher.set_goal(&map, 1, (0, 3))?;
/// assert_eq!(dispatcher.step(&map)?, [Cell::new(0, 1), Cell::new(0, 3)]);
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Dispatcher {
    lifelong: Lifelong,
    options: Agents,
    stamp: Version,
    cells: Vec<Cell>,
}

impl Map {
    /// A dispatcher for some agents. They may share goals, but not starts.
    pub fn dispatcher(&self, agents: &Agents) -> Result<Dispatcher> {
        agents.check(self)?;
        let roadmap = agents.roadmap(self)?;
        let (starts, goals) = (nodes(&roadmap, &agents.starts)?, nodes(&roadmap, &agents.goals)?);
        Ok(Dispatcher {
            lifelong: Lifelong::new(roadmap, starts, goals)?,
            options: agents.without_ends(),
            stamp: self.history.stamp(),
            cells: memory::copy(&agents.starts)?,
        })
    }
}

impl Dispatcher {
    /// Moves every agent one step on its map, as that is now, and returns their cells.
    ///
    /// An agent whose cell has become a wall stays until it opens. The first step after an edit that opens or closes
    /// anything works out all distances again.
    pub fn step(&mut self, map: &Map) -> Result<&[Cell]> {
        self.check_map(map)?;
        if self.stamp != map.history.stamp() {
            self.lifelong.set_roadmap(self.options.roadmap(map)?)?;
            self.stamp = map.history.stamp();
        }
        self.lifelong.step()?;
        let Lifelong { roadmap, nodes, .. } = &self.lifelong;
        self.cells.iter_mut().zip(nodes).for_each(|(cell, &node)| *cell = roadmap.cell(node));
        Ok(&self.cells)
    }

    /// Gives an agent, by its number from 0, a new goal.
    pub fn set_goal(&mut self, map: &Map, agent: usize, goal: impl Into<Cell>) -> Result<()> {
        let (goal, count) = (goal.into(), self.cells.len());
        self.check_map(map)?;
        require!(agent < count, "there is no agent {agent}: the {count} agents are numbered from 0");
        map.check_end(goal)?;
        Ok(self.lifelong.set_goal(agent as Agent, self.lifelong.roadmap.node(goal))?)
    }

    /// Where each agent is.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Each agent's goal.
    pub fn goals(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.lifelong.goals.iter().map(|&node| self.lifelong.roadmap.cell(node))
    }

    fn check_map(&self, map: &Map) -> Result<()> {
        require!(self.stamp.map == map.history.stamp().map, "a dispatcher works only with the map that it came from");
        Ok(())
    }
}

impl fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatcher").field("agents", &self.cells.len()).finish_non_exhaustive()
    }
}
