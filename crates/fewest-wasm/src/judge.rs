//! The lift and the rescue.

use std::io::Cursor;

use fewest::Lift;
use fewest::internal::memory;
use fewest_io::Disk;
use fewest_judge::{Cases, LiftCase, RescueCase};
use wasm_bindgen::prelude::*;

use crate::notices::Outcome;
use crate::packing::Packer;
use crate::tape::Tape;

#[wasm_bindgen(js_name = liftDistance)]
pub fn lift_distance(jumps: &[u32], start: usize, goal: usize, press: f64, floor: f64) -> Outcome<Option<f64>> {
    Ok(Lift::new(jumps)?.costs(press, floor)?.distance(start, goal)?)
}

#[wasm_bindgen(js_name = liftPath)]
pub fn lift_path(jumps: &[u32], start: usize, goal: usize, press: f64, floor: f64) -> Outcome<Option<Vec<usize>>> {
    Ok(Lift::new(jumps)?.costs(press, floor)?.path(start, goal)?)
}

/// A judge's input.
#[wasm_bindgen]
pub struct Judge(Cases<'static>);

#[wasm_bindgen]
impl Judge {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String, mut options: Tape) -> Outcome<Self> {
        let legend = options.options()?.read_legend(&Disk)?;
        let size = text.len() as u64;
        Ok(Self(Cases::new("input", Cursor::new(text), Some(size))?.with_legend(&legend)?))
    }

    /// The next case's jumps, its start and its goal.
    #[wasm_bindgen(js_name = nextLift)]
    pub fn next_lift(&mut self) -> Outcome<Option<Vec<u32>>> {
        let Some(LiftCase { mut jumps, start, goal, .. }) = self.0.next_lift()? else { return Ok(None) };
        memory::reserve(&mut jumps, 2)?;
        jumps.extend([start as u32, goal as u32]);
        Ok(Some(jumps))
    }

    /// The next case's sides, its costs, its friends and its prisoners.
    #[wasm_bindgen(js_name = nextRescue)]
    pub fn next_rescue(&mut self) -> Outcome<Option<Vec<f64>>> {
        let Some(RescueCase { grid, friends, prisoners, .. }) = self.0.next_rescue()? else { return Ok(None) };
        let shape = grid.shape();
        let cost = |index| grid.cost(shape.cell(index)).unwrap_or(f64::INFINITY);
        let mut packer = Packer::new(shape);
        packer.list(&[shape.rows() as f64, shape.cols() as f64])?;
        packer.list(&memory::collect((0..shape.cells()).map(cost))?)?;
        packer.cells(&friends)?;
        packer.cells(&prisoners)?;
        Ok(Some(packer.numbers))
    }

    /// The least time of the next rescue.
    #[wasm_bindgen(js_name = solveRescue)]
    pub fn solve_rescue(&mut self) -> Outcome<Option<f64>> {
        let Some(case) = self.0.next_rescue()? else { return Ok(None) };
        let (map, query) = case.into_search()?;
        Ok(map.searcher().distance(&query)?)
    }

    pub fn warning(&self) -> Option<String> {
        self.0.warning().map(String::from)
    }
}
