//! A field. It takes cells that its map has located, so it serves after the map is freed.

use fewest::Cell;
use fewest::internal::{Checksums, FieldView, memory};
use fewest_io::internal::cell_of;
use fewest_scene::SceneField;
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use crate::map::Map;
use crate::notices::Outcome;
use crate::packing::Packer;

#[wasm_bindgen]
pub struct Field {
    field: SceneField,
    /// While this is there, only JavaScript has the distances.
    checksums: Option<Checksums>,
}

impl Field {
    pub fn new(field: SceneField) -> Self {
        Self { field, checksums: None }
    }

    fn cells(numbers: &[f64], each: usize) -> Outcome<Vec<Cell>> {
        let mut cells = memory::with_capacity(numbers.len() / each.max(1))?;
        for cell in numbers.chunks(each.max(1)) {
            cells.push(cell_of(cell, false)?);
        }
        Ok(cells)
    }
}

#[wasm_bindgen]
impl Field {
    /// Copies them straight out, since a vector that is returned would be a second copy.
    #[wasm_bindgen(js_name = copyDistances)]
    pub fn copy_distances(&self, out: &Float64Array) {
        out.copy_from(self.field.field.distances());
    }

    /// Frees its distances. Nothing else may be called before `refill`.
    pub fn evict(&mut self) {
        self.checksums = Some(Checksums::of(&mut self.field.field).0);
    }

    pub fn refill(&mut self, distances: &Float64Array) -> Outcome<()> {
        // An array whose buffer has gone to a worker is empty, and fails the checksum as a changed one does.
        let mut copy = memory::zeros(distances.length() as usize)?;
        if !copy.is_empty() {
            distances.copy_to(&mut copy);
        }
        if let Some(checksums) = &self.checksums {
            checksums.refill(&mut self.field.field, copy)?;
        }
        self.checksums = None;
        Ok(())
    }

    pub fn labels(&self) -> Outcome<Vec<i32>> {
        Ok(self.field.relabel(FieldView::of(&self.field.field).labels()?))
    }

    pub fn flow(&self) -> Outcome<Vec<i32>> {
        Ok(FieldView::of(&self.field.field).flow()?)
    }

    #[wasm_bindgen(js_name = pathTo)]
    pub fn path_to(&self, cell: &[f64]) -> Outcome<Vec<f64>> {
        let mut packer = Packer::new(self.field.field.shape());
        for cell in Self::cells(cell, cell.len())? {
            packer.route(self.field.route_to(cell)?.as_ref())?;
        }
        Ok(packer.numbers)
    }

    /// Moves a crowd one step. Each cell is `each` numbers, in and out.
    #[wasm_bindgen(js_name = nextSteps)]
    pub fn next_steps(&self, cells: &[f64], each: usize, apart: bool) -> Outcome<Vec<i32>> {
        let steps = self.field.next_steps(Self::cells(cells, each)?, apart)?;
        let mut numbers = memory::with_capacity(cells.len())?;
        for step in steps {
            numbers.extend(step.layer().map(|layer| layer as i32));
            numbers.extend([step.row() as i32, step.col() as i32]);
        }
        Ok(numbers)
    }

    pub fn flee(&self, fear: f64) -> Outcome<Self> {
        Ok(Self::new(self.field.flee(fear)?))
    }

    pub fn repair(&mut self, map: &Map) -> Outcome<()> {
        Ok(self.field.field.repair(map.scene.map())?)
    }
}
