//! Moving an end that is on a wall or off the map to the nearest free cell.

use fewest::{Cell, ErrorKind};
use fewest_io::internal::{Location, Result, counted, show_number};
use fewest_io::{Error, Message, Setting};

use super::ground::Ground;
use super::locator::Locator;
use crate::options::Options;

/// Allows for rounding, so that a distance of exactly `snap_within` is within it.
const SLACK: f64 = 1.0 + 1e-9;

/// A map, and the options that say what becomes of the ends that are not on its free cells.
#[derive(Clone, Copy)]
pub(crate) struct Snapper<'a> {
    pub ground: &'a dyn Ground,
    pub locator: Locator<'a>,
    pub options: &'a Options,
    /// What the map's spacing is divided by to give the user's lengths; `None` if distances are in cells.
    pub length_unit: Option<f64>,
}

/// The free cell for an end.
pub(super) struct Snap {
    pub cell: Cell,
    /// The distance from the place as it was given to the cell's centre.
    pub distance: f64,
}

impl Snapper<'_> {
    /// Whether an end lies off the map. If it is to be snapped, its cell is then the nearest on the edge.
    pub(super) fn is_off_map(self, end: &Location) -> bool {
        let info = self.locator.reader.info;
        let was_clamped = || match (end.point, info.georeference()) {
            (Some(point), Some(world)) => world.cell(point).is_err(),
            _ => end.given.iter().any(|&number| number < 0.0),
        };
        info.shape().index(end.cell).is_none() || (self.options.clamps() && was_clamped())
    }

    /// The error is of the kind `OnWall` or `OffMap` if there is no free cell near enough.
    pub(super) fn snap(self, end: &Location, noun: &str) -> Result<Snap> {
        let most = self.options.snap_within.unwrap_or(f64::INFINITY) * SLACK;
        let narrowest = self.cell_sizes(end.cell.row()).into_iter().fold(f64::INFINITY, f64::min);
        let Some(mut cell) = self.ground.nearest_free(end.cell, most / narrowest)? else {
            return Err(self.refusal(end, noun));
        };
        if self.distance(end, cell) > most && self.ground.tightness(end.cell).is_none() {
            cell = self.nearest_to_point(end, cell)?;
        }
        let distance = self.distance(end, cell);
        if distance <= most {
            return Ok(Snap { cell, distance });
        }
        let words = format!(
            "the {noun} {} is {} from the nearest free cell, which is past ",
            end.written(),
            self.show_length(distance)
        );
        let limit = Setting::Numbers(self.options.snap_within.map(show_number).into_iter().collect());
        let kind = if self.is_off_map(end) { ErrorKind::OffMap } else { ErrorKind::OnWall };
        Err(Error::from(Message::new(words).hint("snap_within", limit)).of_kind(kind))
    }

    /// `found` is nearest to the centre of the end's cell, but its point may lie nearer to another neighbour.
    fn nearest_to_point(self, end: &Location, found: Cell) -> Result<Cell> {
        let around = |middle: usize| middle.saturating_sub(1)..=middle + 1;
        let neighbours =
            around(end.cell.row()).flat_map(|row| around(end.cell.col()).map(move |col| Cell::new(row, col)));
        let mut nearest = found;
        for cell in neighbours.filter(|_| end.point.is_some()) {
            if self.distance(end, cell) < self.distance(end, nearest) && self.ground.is_free(cell)? {
                nearest = cell;
            }
        }
        Ok(nearest)
    }

    /// The size of a cell along each axis, in the unit of distances.
    fn cell_sizes(self, row: usize) -> Vec<f64> {
        let size = |spacing: f64| self.length_unit.map_or(1.0, |unit| spacing / unit);
        self.ground.spacing_of_row(row).into_iter().map(size).collect()
    }

    fn distance(self, end: &Location, to: Cell) -> f64 {
        let axes = |cell: Cell| cell.layer().into_iter().chain([cell.row(), cell.col()]).map(|axis| axis as f64);
        let from: Vec<f64> = match (end.point, self.locator.reader.info.georeference()) {
            (Some(point), Some(world)) => world.position_of(point).into(),
            _ if end.given.is_empty() => axes(end.cell).collect(),
            _ => end.given.into(),
        };
        let gaps = from.into_iter().zip(axes(to)).zip(self.cell_sizes(to.row()));
        gaps.map(|((from, to), size)| (to - from) * size).fold(0.0, f64::hypot)
    }

    fn show_length(self, distance: f64) -> String {
        let decimals = if distance < 1e3 { 3 } else { 6 };
        let rounded = show_number(format!("{distance:.decimals$e}").parse().unwrap_or(distance));
        if self.length_unit.is_some() { rounded } else { counted(rounded, "cell") }
    }

    /// Tells where an end went, in the terms that it was given in.
    pub(super) fn describe(self, end: &Location, noun: &str, &Snap { cell, distance }: &Snap) -> String {
        let free = match self.locator.reader.info.georeference().filter(|_| end.point.is_some()) {
            Some(world) => world.point(cell).map(show_number).join(","),
            None if end.given.is_empty() => self.locator.show(cell),
            None => cell.to_string(),
        };
        format!("the {noun} {end} was snapped to {free}, {} away", self.show_length(distance))
    }

    /// Says why a path cannot start or end at a place.
    pub(super) fn refusal(self, end: &Location, noun: &str) -> Error {
        let cell = end.cell;
        let error = match self.ground.tightness(cell) {
            Some((option, how)) => {
                let cause =
                    Message::new(format_args!("cell {cell} is free, but {how}, so a path cannot start or end there; "));
                let remedy = if self.options.snaps() {
                    cause.then("no cell with room is on this side of the walls, so give ")
                } else {
                    cause.then("give ").hint("snap", Setting::On).then(" or ")
                };
                Error::from(remedy.then("a smaller ").hint(option, Setting::Any)).of_kind(ErrorKind::OnWall)
            }
            None => self.locator.reader.info.shape().locate(cell).err().unwrap_or(fewest::Error::OnWall(cell)).into(),
        };
        if end.point.is_some() { error.about(format_args!("the {noun} {}", end.written())) } else { error }
    }
}
