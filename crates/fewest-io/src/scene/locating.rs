//! From places to cells, and from cells back to the user's terms.

use std::path::PathBuf;

use fewest::Cell;
use fewest::internal::memory;

use super::Scene;
use super::spec::{Frame, Place};
use crate::error::{Error, Result, refuse};
use crate::{Naming, show_number};

#[derive(Default)]
pub(super) struct Located {
    pub cells: Vec<Cell>,
    /// The values of those that come from a raster, where they can serve as labels.
    ids: Vec<i32>,
    pub empty_files: Vec<PathBuf>,
}

impl Located {
    pub fn without_ids(cells: Vec<Cell>) -> Self {
        Self { cells, ..Self::default() }
    }

    /// Each cell's id, if they all have one.
    pub fn take_ids(&mut self) -> Option<Vec<i32>> {
        (self.ids.len() == self.cells.len() && !self.ids.is_empty()).then(|| std::mem::take(&mut self.ids))
    }
}

impl Scene {
    /// The cells that places name. They may be off the map, or walls.
    pub(super) fn cells(&self, places: &[Place], world: bool) -> Result<Vec<Cell>> {
        Ok(self.locate(places, Naming { world, clamp: false })?.cells)
    }

    /// The one cell that places name.
    pub fn cell(&self, places: &[Place], world: bool) -> Result<Cell> {
        self.one_cell(places, Naming { world, clamp: false })
    }

    pub(super) fn one_cell(&self, places: &[Place], naming: Naming) -> Result<Cell> {
        match self.locate(places, naming)?.cells[..] {
            [cell] => Ok(cell),
            ref cells => refuse!("one cell is needed here, not {}", cells.len()),
        }
    }

    pub(super) fn locate(&self, places: &[Place], naming: Naming) -> Result<Located> {
        let mut found = Located::default();
        for place in places {
            match place {
                Place::Numbers { numbers, each, frame } => {
                    let world = *frame == Frame::World || (*frame == Frame::Usual && naming.world);
                    for numbers in numbers.chunks((*each).max(1)) {
                        memory::push(&mut found.cells, self.info.cell(numbers, Naming { world, ..naming })?)?;
                    }
                }
                Place::Letters(letters) => {
                    let cells = self.lettered(letters)?;
                    if let Some(letter) = self.first_missing(letters, &cells) {
                        return Err(self.blame(Error::invalid(format_args!("no cell holds {letter:?}"))));
                    }
                    memory::reserve(&mut found.cells, cells.len())?;
                    found.cells.extend(cells);
                }
                Place::File(path) => {
                    let listed = self.info.parse_places(path, &self.files.read(path)?, naming, &*self.files)?;
                    if listed.is_empty() {
                        found.empty_files.push(path.clone());
                    }
                    for (cell, value) in listed {
                        memory::push(&mut found.cells, cell)?;
                        if let Some(id) = value.filter(|&value| value > 0.0 && f64::from(value as i32) == value) {
                            memory::push(&mut found.ids, id as i32)?;
                        }
                    }
                }
            }
        }
        Ok(found)
    }

    /// The cells that hold any of some letters, in row-major order.
    pub(super) fn lettered(&self, wanted: &str) -> Result<Vec<Cell>> {
        let Some(letters) = &self.info.letters else { return Ok(Vec::new()) };
        let is_wanted: [bool; 256] =
            std::array::from_fn(|code| letters.letter(code as u8).is_some_and(|letter| wanted.contains(letter)));
        Ok(self.info.cells_where(&letters.codes, |code| is_wanted[usize::from(code)])?)
    }

    /// The first letter that none of some cells holds.
    pub(super) fn first_missing(&self, letters: &str, cells: &[Cell]) -> Option<char> {
        letters.chars().find(|&letter| cells.iter().all(|&cell| self.info.letter(cell) != Some(letter)))
    }

    /// Any `[row, col]` as it is printed.
    pub fn show_point(&self, point: [f64; 2]) -> String {
        let world = self.info.georeference().filter(|_| self.world);
        world.map_or(point, |world| world.point_at(point)).map(show_number).join(",")
    }

    /// A cell as it is printed.
    pub fn show(&self, cell: Cell) -> String {
        if self.world { self.show_point([cell.row() as f64, cell.col() as f64]) } else { cell.to_string() }
    }
}
