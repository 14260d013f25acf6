//! A plan for many agents, and a dispatcher.

use fewest::internal::memory;
use fewest_scene::Place::Unlisted;
use wasm_bindgen::prelude::*;

use crate::map::Map;
use crate::notices::{Outcome, report};
use crate::tape::Tape;

#[wasm_bindgen]
pub struct Dispatcher(fewest::Dispatcher);

#[wasm_bindgen]
impl Map {
    /// The plan's figures, and then the cells at each time. With no plan, the figures are an empty list.
    pub fn fleet(&self, mut tape: Tape) -> Outcome<Vec<f64>> {
        let (starts, goals) = (tape.value()?, tape.value()?);
        let place = |ends: fewest_scene::Value| match ends {
            fewest_scene::Value::Nothing => Ok(Unlisted),
            ends => ends.to_place(),
        };
        let (starts, goals) = (place(starts)?, place(goals)?);
        let mut packer = self.packer();
        let Some(fleet) = self.ask(tape, |search| search.fleet(starts, goals))? else {
            return packer.list(&[]).map(|()| packer.numbers);
        };
        packer.list(&[
            fleet.cost() as f64,
            fleet.lower_bound() as f64,
            fleet.makespan() as f64,
            fleet.is_optimal().into(),
        ])?;
        for time in 0..=fleet.makespan() {
            packer.cells(&memory::collect(fleet.cells_at(time))?)?;
        }
        Ok(packer.numbers)
    }

    pub fn dispatcher(&self, mut tape: Tape) -> Outcome<Dispatcher> {
        let (starts, goals) = (tape.place()?, tape.place()?);
        self.ask(tape, |search| search.dispatcher(starts, goals)).map(Dispatcher)
    }
}

#[wasm_bindgen]
impl Dispatcher {
    pub fn step(&mut self, map: &Map) -> Outcome<Vec<f64>> {
        map.packed(self.0.step(map.scene.map())?.iter().copied())
    }

    pub fn cells(&self, map: &Map) -> Outcome<Vec<f64>> {
        map.packed(self.0.cells().iter().copied())
    }

    pub fn goals(&self, map: &Map) -> Outcome<Vec<f64>> {
        map.packed(self.0.goals())
    }

    #[wasm_bindgen(js_name = setGoal)]
    pub fn set_goal(&mut self, map: &Map, agent: usize, mut goal: Tape) -> Outcome<()> {
        Ok(self.0.set_goal(map.scene.map(), agent, map.scene.cell(&goal.place()?, &mut report)?)?)
    }
}
