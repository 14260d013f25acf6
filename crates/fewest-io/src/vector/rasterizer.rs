//! Shapes on a map: the cells of each feature, and the places that they make.

use std::ops::Range;
use std::path::Path;

use fewest::Cell;
use fewest::internal::memory::{self, Allocated};
use rustc_hash::FxHashMap;

use super::coverage::{CellSet, Coverage, Position};
use super::tracing::Tracer;
use super::{Kind, Shapes};
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Error, Result};
use crate::vector::places::{Location, Origin, Piece, PlaceReader, Visit};
use crate::vector::reprojection::Reprojection;
use crate::{Disk, Georeference, Id, MapInfo};

/// How near to a cell's side, in cells, a corner must be to lie on it. A corner this near to a cell's side is meant to
/// lie on it.
const ON_A_SIDE: f64 = 1e-6;

/// Shapes, as they lie on one map.
pub(super) struct Rasterizer<'a> {
    shapes: &'a Shapes,
    world: &'a Georeference,
    tracer: Tracer<'a>,
}

impl<'a> Rasterizer<'a> {
    pub fn new(shapes: &'a Shapes, info: &'a MapInfo, report: Reporter) -> Result<Self> {
        if shapes.empty_features > 0 {
            let words = format!("ignored {} with no geometry", counted(shapes.empty_features, "feature"));
            report(Level::Note.about(&shapes.name, Message::new(words)));
        }
        let world = info.world()?;
        let reprojection =
            Reprojection::choose(world, shapes.declared.clone(), &shapes.points, shapes.name.as_ref(), report)?;
        Ok(Self { shapes, world, tracer: Tracer::new(world, reprojection) })
    }

    /// A feature's cells, sorted, and each once. A polygon has the cells whose centres it holds, and at least one.
    fn cells(&self, feature: usize) -> Result<Vec<Cell>> {
        let mut sets = [(); 2].map(|()| CellSet::new(self.world.shape));
        self.cover(feature, &mut |run, is_outline| sets[usize::from(is_outline)].add(run))?;
        let [covered, outline] = sets;
        let cells = covered.into_cells()?;
        Ok(if cells.is_empty() { most_central(&outline.into_cells()?).into_iter().collect() } else { cells })
    }

    /// Gives `take` all the cells that a feature touches, and whether each run is on the outline of a polygon.
    pub fn cover(&self, feature: usize, take: &mut dyn FnMut(Range<usize>, bool) -> Allocated<()>) -> Result<()> {
        let shape = self.world.shape;
        let parts: Vec<_> = self.shapes.parts_of(feature).collect();
        // The rings of a polygon go together.
        for group in parts.chunk_by(|_, (kind, _)| *kind == Kind::Ring) {
            let (kind, _) = group[0];
            for &bounds in &self.tracer.surroundings {
                let trace = |(_, points): &(Kind, Range<usize>)| match &self.shapes.points[points.clone()] {
                    points if kind == Kind::Points => self.tracer.points(points, bounds),
                    points => self.tracer.line(points, kind != Kind::Line, bounds),
                };
                let traced = group.iter().map(trace).collect::<Result<Vec<_>>>();
                let traced = traced.map_err(|error: Error| {
                    error.about(format_args!("feature {}", self.shapes.features[feature].number + 1))
                })?;
                for &turn in self.world.turns() {
                    let lines = traced.iter().map(|line| self.turned(line, turn)).collect::<Result<Vec<_>>>()?;
                    let mut covered = Coverage { shape, take: &mut |run| take(run, false) };
                    match kind {
                        Kind::Points => lines[0].chunks(1).try_for_each(|point| covered.add_line(point))?,
                        Kind::Line => covered.add_line(&lines[0])?,
                        Kind::Shell | Kind::Ring => {
                            covered.add_inside(&lines)?;
                            let mut outline = Coverage { shape, take: &mut |run| take(run, true) };
                            lines.iter().try_for_each(|ring| outline.add_outline(ring))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Positions with something added to each x.
    fn turned(&self, line: &[Position], turn: f64) -> Result<Vec<Position>> {
        let [x, y] = self.world.corner(0.0, 0.0);
        let shift = self.world.cells_to([x + turn, y]);
        let on_side = |axis: f64| if (axis - axis.round()).abs() < ON_A_SIDE { axis.round() } else { axis };
        Ok(memory::collect(line.iter().map(|position| [0, 1].map(|axis| on_side(position[axis] + shift[axis]))))?)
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
            let (id, in_file) = (self.ids.get(feature), self.features[feature].number + 1);
            if self.parts_of(feature).all(|(kind, _)| kind == Kind::Points) {
                for point in self.parts_of(feature).flat_map(|(_, points)| points) {
                    let location = rasterizer.tracer.reprojection.locate(reader, &self.points[point]);
                    let visited = location.and_then(|location| {
                        visit(Location { origin: Origin::Point(file, point + 1), id, ..location })
                    });
                    visited.map_err(|error| error.about(format_args!("point {}", point + 1)))?;
                }
                continue;
            }
            let cells = rasterizer.cells(feature)?;
            beyond += usize::from(cells.is_empty());
            for (number, &cell) in cells.iter().enumerate() {
                let piece = Some(Piece { is_first: number == 0, is_last: number + 1 == cells.len() });
                let visited =
                    visit(Location { origin: Origin::Feature(file, in_file), id, piece, ..Location::of_cell(cell) });
                visited.map_err(|error| error.about(format_args!("feature {}", in_file)))?;
            }
        }
        if beyond > 0 {
            report(Level::Note.about(
                &self.name,
                Message::new(format_args!("left out {} beyond the map", counted(beyond, "feature"))),
            ));
        }
        Ok(())
    }
}
