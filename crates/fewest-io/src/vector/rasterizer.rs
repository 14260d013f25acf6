//! Shapes on a map: the cells of each feature, and the places that they make.

use std::path::Path;

use fewest::Cell;
use fewest::internal::memory;
use rustc_hash::FxHashMap;

use super::coverage::{Coverage, Position};
use super::{Kind, Shapes};
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Error, Result, fail};
use crate::vector::places::{Location, Origin, Piece, PlaceReader, Visit};
use crate::vector::reprojection::Reprojection;

use crate::{Disk, Georeference, Id, MapInfo};

/// In cells. A corner this near to a cell's side is meant to lie on it.
const ON_A_SIDE: f64 = 1e-6;

/// Which cells of a polygon count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// The cells whose centres the polygon holds, and at least one.
    Centres,
    /// All that it covers any part of.
    Touched,
}

/// Shapes, as they lie on one map.
pub(super) struct Rasterizer<'a> {
    shapes: &'a Shapes,
    world: &'a Georeference,
    reprojection: Reprojection,
}

impl<'a> Rasterizer<'a> {
    pub fn new(shapes: &'a Shapes, info: &'a MapInfo, report: Reporter) -> Result<Self> {
        if shapes.empty_features > 0 {
            let words = format!("ignored {} with no geometry", counted(shapes.empty_features, "feature"));
            report(Level::Warning.about(&shapes.name, Message::new(words)));
        }
        let world = info.world()?;
        let reprojection =
            Reprojection::choose(world, shapes.declared.clone(), &shapes.points, shapes.name.as_ref(), report)?;
        Ok(Self { shapes, world, reprojection })
    }

    /// Sorted, and each once.
    pub fn cells(&self, feature: usize, reach: Reach) -> Result<Vec<Cell>> {
        let mut coverage = Coverage { shape: self.world.shape, cells: Vec::new() };
        let parts: Vec<_> = self.shapes.parts_of(feature).collect();
        let mut outline = Coverage { shape: self.world.shape, cells: Vec::new() };
        let name_it = |error: Error| error.about(format_args!("feature {}", feature + 1));
        // The rings of a polygon go together.
        for group in parts.chunk_by(|_, (kind, _)| *kind == Kind::Ring) {
            let (kind, _) = group[0];
            for &turn in self.world.turns() {
                let lines = group.iter().map(|(_, points)| self.positions(&self.shapes.points[points.clone()], turn));
                let lines = lines.collect::<Result<Vec<_>>>().map_err(name_it)?;
                match kind {
                    Kind::Points => lines[0].chunks(1).try_for_each(|point| coverage.add_line(point))?,
                    Kind::Line => coverage.add_line(&lines[0])?,
                    Kind::Shell | Kind::Ring => {
                        coverage.add_inside(&lines)?;
                        lines.iter().try_for_each(|ring| outline.add_outline(ring))?;
                    }
                }
            }
        }
        let mut cells = coverage.cells;
        match reach {
            Reach::Touched => outline.cells.into_iter().try_for_each(|cell| memory::push(&mut cells, cell))?,
            Reach::Centres if cells.is_empty() => cells.extend(most_central(&outline.cells)),
            Reach::Centres => {}
        }
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }

    fn positions(&self, points: &[[f64; 2]], turn: f64) -> Result<Vec<Position>> {
        let mut positions = memory::with_capacity(points.len())?;
        for &[x, y] in points {
            let position = self.reprojection.reproject([x, y]).map(|[x, y]| self.world.cells_to([x + turn, y]));
            let Some(position) = position.filter(|position| position.iter().all(|axis| axis.abs() < 1e100)) else {
                fail!(
                    "the point {x},{y} has no place in the map's reference system; clip the file to the map, as with ogr2ogr -clipsrc"
                )
            };
            positions
                .push(position.map(|axis| if (axis - axis.round()).abs() < ON_A_SIDE { axis.round() } else { axis }));
        }
        Ok(positions)
    }
}

fn most_central(cells: &[Cell]) -> Option<Cell> {
    let mean = |axis: fn(Cell) -> usize| cells.iter().map(|&cell| axis(cell) as f64).sum::<f64>() / cells.len() as f64;
    let (row, col) = (mean(Cell::row), mean(Cell::col));
    cells.iter().copied().min_by_key(|cell| (cell.row() as f64 - row).hypot(cell.col() as f64 - col).to_bits())
}

impl Shapes {
    /// The cells of each id. With no column named, each point, and each other feature, is a zone, numbered from 0.
    /// A polygon has the cells whose centres it holds, and at least one.
    pub fn zones(&self, info: &MapInfo) -> Result<Vec<(Id, Vec<Cell>)>> {
        let mut zones: Vec<(Id, Vec<Cell>)> = Vec::new();
        let mut numbers = FxHashMap::default();
        self.visit(PlaceReader::new(info, &Disk), &mut drop, &mut |place| {
            let goes_on = place.piece.is_some_and(|piece| !piece.is_first);
            let id = place.id.cloned().unwrap_or(Id::Number(zones.len() as i64 - i64::from(goes_on)));
            let number = *numbers.entry(id.clone()).or_insert(zones.len());
            if number == zones.len() {
                memory::push(&mut zones, (id, Vec::new()))?;
            }
            Ok(memory::push(&mut zones[number].1, place.cell)?)
        })?;
        Ok(zones)
    }

    pub(crate) fn visit(&self, reader: PlaceReader, report: Reporter, visit: Visit) -> Result<()> {
        self.visit_features(reader, report, visit).map_err(|error| error.in_file(&self.name))
    }

    fn visit_features(&self, reader: PlaceReader, report: Reporter, visit: Visit) -> Result<()> {
        let rasterizer = Rasterizer::new(self, reader.info, report)?;
        let file: &Path = self.name.as_ref();
        let mut beyond = 0;
        for feature in 0..self.features.len() {
            let id = self.ids.get(feature);
            if self.parts_of(feature).all(|(kind, _)| kind == Kind::Points) {
                for point in self.parts_of(feature).flat_map(|(_, points)| points) {
                    let location = rasterizer.reprojection.locate(reader, &self.points[point]);
                    let visited = location.and_then(|location| {
                        visit(Location { origin: Origin::Point(file, point + 1), id, ..location })
                    });
                    visited.map_err(|error| error.about(format_args!("point {}", point + 1)))?;
                }
                continue;
            }
            let cells = rasterizer.cells(feature, Reach::Centres)?;
            beyond += usize::from(cells.is_empty());
            for (number, &cell) in cells.iter().enumerate() {
                let piece = Some(Piece { is_first: number == 0, is_last: number + 1 == cells.len() });
                let visited = visit(Location {
                    origin: Origin::Feature(file, feature + 1),
                    id,
                    piece,
                    ..Location::of_cell(cell)
                });
                visited.map_err(|error| error.about(format_args!("feature {}", feature + 1)))?;
            }
        }
        if beyond > 0 {
            report(Level::Warning.about(
                &self.name,
                Message::new(format_args!("left out {} beyond the map", counted(beyond, "feature"))),
            ));
        }
        Ok(())
    }
}
