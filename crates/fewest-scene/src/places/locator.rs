//! From places to cells, and from cells back to the user's terms.

use std::collections::BTreeSet;
use std::path::Path;

use fewest::Cell;
use fewest::internal::memory;
use fewest_io::internal::{
    Location, PlaceReader, Result, Visit, listed, need_readers, quoted, refuse, show_number, split_marks,
};
use fewest_io::{Error, Level, MapInfo, Message, Reporter, Resolver, Setting};

use crate::options::Options;
use crate::options::place::{Frame, Place};
use crate::options::types::Penalty;

/// Finds places on one map.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a> {
    pub reader: PlaceReader<'a>,
}

impl<'a> Locator<'a> {
    /// Makes a locator for one map. With `world`, numbers that do not say what they are are points.
    #[inline]
    pub fn new(info: &'a MapInfo, files: &'a dyn Resolver, world: bool) -> Self {
        Self { reader: PlaceReader { world, ..PlaceReader::new(info, files) } }
    }

    /// This locator, for the places of a question.
    #[inline]
    pub fn under(self, options: &Options) -> Self {
        let world = options.world.unwrap_or(self.reader.world);
        Self { reader: PlaceReader { world, band: options.places_band, ..self.reader } }
    }

    /// This locator, for the ends of a question, which may be off the map if they are going to be snapped or skipped.
    pub fn of_ends(self, options: &Options, id: Option<&'a str>) -> Self {
        Self { reader: PlaceReader { clamp: options.clamps(), id, ..self.reader } }
    }

    #[inline]
    fn are_points(self, frame: Frame) -> bool {
        frame == Frame::World || (frame == Frame::Usual && self.reader.world)
    }

    /// The cell of a place that is just one, and is given as a row and a column.
    #[inline]
    pub fn plain_cell(self, place: &Place) -> Option<Cell> {
        match *place {
            Place::Cell(cell) => Some(cell),
            Place::Pair(numbers, frame) if !self.are_points(frame) => {
                let [row, col] = numbers.map(|number| number as u32);
                ([row, col].map(f64::from) == numbers).then(|| Cell::new(row as usize, col as usize))
            }
            _ => None,
        }
    }

    /// The cells that a place names. They may be off the map, or walls.
    pub fn cells(self, place: &Place, report: Reporter) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.visit(place, report, &mut |location| Ok(memory::push(&mut cells, location.cell)?))?;
        Ok(cells)
    }

    /// The cells of an option that takes a mask. A raster of fractions, such as dangers, is none.
    pub fn cells_of_mask(self, option: &'static str, place: &Place, report: Reporter) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.visit(place, report, &mut |Location { cell, value, .. }| {
            let Some(value) = value.filter(|value| value.fract() != 0.0) else {
                return Ok(memory::push(&mut cells, cell)?);
            };
            let cause = Message::option(option)
                .then(format_args!(" takes a mask of true and false, but cell {cell} holds {value}"));
            Err(cause.then("; for more cost, give ").hint("penalty", Setting::Any).refusal())
        })?;
        Ok(cells)
    }

    /// What a penalty adds to each cell. A cell that its place names twice gets it once.
    pub fn penalties(self, penalty: &Penalty, report: Reporter) -> Result<Vec<(Cell, f64)>> {
        let shape = self.reader.info.shape();
        match penalty {
            Penalty::Place(place, cost) => {
                let mut cells = self.cells(place, report)?;
                cells.sort_unstable();
                cells.dedup();
                Ok(memory::collect(cells.into_iter().map(|cell| (cell, *cost)))?)
            }
            Penalty::Array(costs, lines) => {
                if costs.len() != shape.cells()
                    || lines.is_some_and(|lines| lines != shape.layers().unwrap_or(shape.rows()))
                {
                    let wanted =
                        format_args!(" must be places with their costs, or an array of the map's shape, {shape}");
                    return Err(Message::option("penalty").then(wanted).refusal());
                }
                let raised = costs.iter().enumerate().filter(|&(_, &cost)| cost != 0.0);
                Ok(memory::collect(raised.map(|(index, &cost)| (shape.cell(index), cost)))?)
            }
        }
    }

    pub fn one_cell(self, place: &Place, report: Reporter) -> Result<Cell> {
        if let Some(cell) = self.plain_cell(place) {
            return Ok(cell);
        }
        match self.cells(place, report)?[..] {
            [cell] => Ok(cell),
            ref cells => refuse!("one cell is needed here, not {}", cells.len()),
        }
    }

    /// Visits each cell that a place names, in order.
    pub fn visit(self, place: &Place, report: Reporter, visit: Visit) -> Result<()> {
        let info = self.reader.info;
        let mut visit_cells = |cells: &[Cell]| cells.iter().try_for_each(|&cell| visit(Location::of_cell(cell)));
        let in_map = |error: Error| error.in_file(info.name());
        match place {
            Place::Unlisted => Ok(()),
            Place::Cell(cell) => visit_cells(&[*cell]),
            Place::Cells(cells) => visit_cells(cells),
            Place::Pair(numbers, frame) => visit(self.reader.locate(numbers, self.are_points(*frame))?),
            Place::Numbers { numbers, each, frame } => {
                let are_points = self.are_points(*frame);
                let axes = if info.shape().layers().is_some() && !are_points { 3 } else { 2 };
                numbers
                    .chunks(each.unwrap_or(axes).max(1))
                    .try_for_each(|given| visit(self.reader.locate(given, are_points)?))
            }
            Place::Letters(name) if self.has_names_for_letters() => visit_cells(&self.named(name).map_err(in_map)?),
            Place::Name(name) => visit_cells(&self.named(name).map_err(in_map)?),
            Place::Letters(letters) => visit_cells(&self.lettered(letters).map_err(in_map)?),
            Place::File(path) => self.visit_file(path, report, visit),
            Place::Text(text) => {
                need_readers!();
                self.reader.visit_file("".as_ref(), text.as_bytes(), report, visit)
            }
            Place::Marks(marks) => {
                need_readers!();
                marks.visit(info, report, visit)
            }
            Place::Many(places) => places.iter().try_for_each(|place| self.visit(place, report, visit)),
        }
    }

    fn visit_file(self, path: &Path, report: Reporter, visit: Visit) -> Result<()> {
        need_readers!();
        let mut is_empty = true;
        self.reader.visit_file(path, &self.reader.resolver.read(split_marks(path).0)?, report, &mut |location| {
            is_empty = false;
            visit(location)
        })?;
        if is_empty {
            report(Level::Warning.about(path.display(), Message::new("this file marks no cell")));
        }
        Ok(())
    }

    /// Whether text names objects, since the map has those and no letters.
    pub fn has_names_for_letters(self) -> bool {
        !self.reader.info.has_letters() && self.reader.info.named_places().next().is_some()
    }

    fn named(self, name: &str) -> Result<Vec<Cell>> {
        let all = || self.reader.info.named_places();
        let cells: Vec<Cell> = all().filter(|&(own, _)| own == name).map(|(_, cell)| cell).collect();
        if !cells.is_empty() {
            return Ok(cells);
        }
        let names: BTreeSet<&str> = all().map(|(name, _)| name).collect();
        let objects = if names.is_empty() { String::new() } else { format!(", or one of the names {}", listed(names)) };
        refuse!("{} is not a cell of the map, nor a file: write ROW,COL, whole numbers from 0{objects}", quoted(name))
    }

    fn lettered(self, letters: &str) -> Result<Vec<Cell>> {
        let cells = self.reader.info.cells_with_letters(letters)?;
        match self.first_missing(letters, &cells) {
            Some(letter) => refuse!("no cell holds {letter:?}"),
            None => Ok(cells),
        }
    }

    /// The first letter that none of some cells holds.
    pub fn first_missing(self, letters: &str, cells: &[Cell]) -> Option<char> {
        letters.chars().find(|&letter| cells.iter().all(|&cell| self.reader.info.letter(cell) != Some(letter)))
    }

    /// Any `[row, col]` in the terms that places are given in.
    pub fn numbers_of_point(self, point: [f64; 2]) -> [f64; 2] {
        self.reader.info.georeference().filter(|_| self.reader.world).map_or(point, |world| world.point_at(point))
    }

    /// A cell in the terms that places are given in.
    pub fn numbers_of(self, cell: Cell) -> Vec<f64> {
        let point = self.numbers_of_point([cell.row() as f64, cell.col() as f64]);
        cell.layer().map(|layer| layer as f64).into_iter().chain(point).collect()
    }

    /// A cell as it is printed.
    pub fn show(self, cell: Cell) -> String {
        self.numbers_of(cell).into_iter().map(show_number).collect::<Vec<_>>().join(",")
    }
}
