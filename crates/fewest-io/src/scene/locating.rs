//! From places to cells, and from cells back to the user's terms.

use fewest::Cell;
use fewest::internal::memory;

use super::spec::{Frame, Place};
use super::{Level, Scene, Tell};
use crate::error::{Error, Result, refuse};
use crate::files::need_readers;
use crate::message::{Message, listed, quoted};
use crate::places::{PlaceReader, Spot, Visit};
use crate::{MapInfo, Naming, Resolver, show_number, split_layer};

#[derive(Clone, Copy)]
pub(super) struct Locator<'a> {
    pub reader: PlaceReader<'a>,
    /// That of numbers which do not say.
    usual: Frame,
}

impl<'a> Locator<'a> {
    pub fn new(info: &'a MapInfo, resolver: &'a dyn Resolver, usual: Frame) -> Self {
        let naming = Naming { world: usual == Frame::World, clamp: false };
        Self { reader: PlaceReader { info, naming, resolver, band: None, id: None }, usual }
    }

    pub fn with_id(self, id: Option<&'a str>) -> Self {
        Self { reader: PlaceReader { id, ..self.reader }, ..self }
    }

    /// The cells that places name. They may be off the map, or walls.
    pub fn cells(self, places: &[Place], tell: Tell) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.visit(places, tell, &mut |spot| Ok(memory::push(&mut cells, spot.cell)?))?;
        Ok(cells)
    }

    pub fn one_cell(self, places: &[Place], tell: Tell) -> Result<Cell> {
        match self.cells(places, tell)?[..] {
            [cell] => Ok(cell),
            ref cells => refuse!("one cell is needed here, not {}", cells.len()),
        }
    }

    pub fn visit(self, places: &[Place], tell: Tell, visit: Visit) -> Result<()> {
        let info = self.reader.info;
        for place in places {
            let cells = match place {
                Place::Numbers { numbers, each, frame } => {
                    let mut places = numbers.chunks((*each).max(1));
                    places.try_for_each(|given| visit(self.reader.spot(given, self.is_point(given, *frame, tell))?))?;
                    continue;
                }
                Place::Cells(cells) => {
                    cells.iter().try_for_each(|&cell| visit(Spot::of_cell(cell)))?;
                    continue;
                }
                Place::Marks(marks) => {
                    need_readers!();
                    marks.visit(info, tell, visit)?;
                    continue;
                }
                Place::GeoJson(text) => {
                    need_readers!();
                    self.reader.visit_file("".as_ref(), text.as_bytes(), tell, visit)?;
                    continue;
                }
                Place::File(path) => {
                    self.visit_file(path, tell, visit)?;
                    continue;
                }
                Place::Letters(name) if info.letters.is_none() && !info.named.is_empty() => self.named(name),
                Place::Name(name) => self.named(name),
                Place::Letters(letters) => self.all_lettered(letters),
            };
            cells
                .map_err(|error| error.in_file(&info.name))?
                .into_iter()
                .try_for_each(|cell| visit(Spot::of_cell(cell)))?;
        }
        Ok(())
    }

    fn visit_file(self, path: &std::path::Path, tell: Tell, visit: Visit) -> Result<()> {
        need_readers!();
        let mut is_empty = true;
        self.reader.visit_file(path, &self.reader.resolver.read(split_layer(path).0)?, tell, &mut |spot| {
            is_empty = false;
            visit(spot)
        })?;
        if is_empty {
            tell(Level::Warning.about(path.display(), Message::new("this file marks no cell")));
        }
        Ok(())
    }

    fn is_point(self, given: &[f64], frame: Frame, tell: Tell) -> bool {
        let info = self.reader.info;
        match if frame == Frame::Usual { self.usual } else { frame } {
            Frame::World => true,
            Frame::Cells | Frame::Usual => false,
            Frame::CellsFirst => {
                let [as_cell, as_point] =
                    [false, true].map(|world| info.cell(given, Naming { world, clamp: false }).ok());
                let Some(cell) = as_cell.filter(|&cell| info.shape.index(cell).is_some()) else {
                    return as_point.is_some() || as_cell.is_none();
                };
                if as_point.is_some_and(|other| other != cell) {
                    let words =
                        format!("{cell} was taken as a cell, but could be a point; say which, with cells() or xy()");
                    tell(Level::Warning.notice(Message::new(words)));
                }
                false
            }
        }
    }

    fn named(self, name: &str) -> Result<Vec<Cell>> {
        let all = || self.reader.info.named_places();
        let cells: Vec<Cell> = all().filter(|&(own, _)| own == name).map(|(_, cell)| cell).collect();
        if !cells.is_empty() {
            return Ok(cells);
        }
        let names: std::collections::BTreeSet<&str> = all().map(|(name, _)| name).collect();
        let objects = if names.is_empty() { String::new() } else { format!(", or one of the names {}", listed(names)) };
        refuse!("{} is not a cell of the map, nor a file: write ROW,COL, whole numbers from 0{objects}", quoted(name))
    }

    fn all_lettered(self, letters: &str) -> Result<Vec<Cell>> {
        let cells = self.lettered(letters)?;
        match self.first_missing(letters, &cells) {
            Some(letter) => Err(Error::invalid(format_args!("no cell holds {letter:?}"))),
            None => Ok(cells),
        }
    }

    /// The cells that hold any of some letters, in row-major order.
    pub fn lettered(self, wanted: &str) -> Result<Vec<Cell>> {
        let Some(letters) = &self.reader.info.letters else { return Ok(Vec::new()) };
        let is_wanted: [bool; 256] =
            std::array::from_fn(|code| letters.letter(code as u8).is_some_and(|letter| wanted.contains(letter)));
        Ok(self.reader.info.cells_where(&letters.codes, |code| is_wanted[usize::from(code)])?)
    }

    /// The first letter that none of some cells holds.
    pub fn first_missing(self, letters: &str, cells: &[Cell]) -> Option<char> {
        letters.chars().find(|&letter| cells.iter().all(|&cell| self.reader.info.letter(cell) != Some(letter)))
    }
}

impl Scene {
    pub(super) fn locator(&self, usual: Frame) -> Locator<'_> {
        Locator::new(&self.info, &*self.files, usual)
    }

    /// The cells that places name.
    pub fn cells(&self, places: &[Place], usual: Frame, tell: Tell) -> Result<Vec<Cell>> {
        self.locator(usual).cells(places, tell)
    }

    /// The two cells that two places name.
    pub fn pair(&self, a: &[Place], b: &[Place], tell: Tell) -> Result<[Cell; 2]> {
        Ok([self.cell(a, self.frame, tell)?, self.cell(b, self.frame, tell)?])
    }

    /// The one cell that places name.
    pub fn cell(&self, places: &[Place], usual: Frame, tell: Tell) -> Result<Cell> {
        self.locator(usual).one_cell(places, tell)
    }

    /// Any `[row, col]` in the terms that places are given in.
    pub fn numbers_of_point(&self, point: [f64; 2]) -> [f64; 2] {
        self.info.georeference().filter(|_| self.frame == Frame::World).map_or(point, |world| world.point_at(point))
    }

    /// The same for a cell.
    pub fn numbers_of(&self, cell: Cell) -> Vec<f64> {
        let point = self.numbers_of_point([cell.row() as f64, cell.col() as f64]);
        cell.layer().map(|layer| layer as f64).into_iter().chain(point).collect()
    }

    /// A cell as it is printed.
    pub fn show(&self, cell: Cell) -> String {
        self.numbers_of(cell).into_iter().map(show_number).collect::<Vec<_>>().join(",")
    }
}
