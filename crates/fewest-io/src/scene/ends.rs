//! What becomes of starts and goals that cannot be used as they are: they are snapped, skipped or refused.

use fewest::internal::memory;
use fewest::{Cell, ErrorKind};

use super::spec::QuerySpec;
use super::zoning::Zoning;
use super::{Level, Scene, Tell};
use crate::error::{Error, Result};
use crate::message::{Message, Setting, counted};
use crate::places::{Piece, Spot};
use crate::show_number;

/// More snaps than this are summed up in one note.
const MOST_TOLD: usize = 3;
/// So that a distance of exactly the most is within it.
const SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    AsGiven,
    Snapped,
    Skipped,
}

/// The starts of a question, or its goals, in the order given.
pub(super) struct Ends<'a> {
    scene: &'a Scene,
    spec: &'a QuerySpec,
    noun: &'static str,
    /// As a goal may if the closest cell will do.
    may_be_walls: bool,
    pub cells: Vec<Cell>,
    pub fates: Vec<Fate>,
    pub zoning: Zoning,
    /// Whether the line or polygon at hand has had a free cell.
    has_free_piece: bool,
    first_snaps: Vec<String>,
    farthest_snap: Option<(f64, String)>,
    first_skipped: Option<String>,
}

impl<'a> Ends<'a> {
    pub fn new(scene: &'a Scene, spec: &'a QuerySpec, noun: &'static str, may_be_walls: bool) -> Self {
        Self {
            scene,
            spec,
            noun,
            may_be_walls,
            cells: Vec::new(),
            fates: Vec::new(),
            zoning: Zoning::default(),
            has_free_piece: false,
            first_snaps: Vec::new(),
            farthest_snap: None,
            first_skipped: None,
        }
    }

    /// The walls within a line or a polygon are no part of it, unless it has nothing else.
    pub fn add(&mut self, spot: &Spot) -> Result<()> {
        let mut spot = *spot;
        if let Some(Piece { is_first, is_last }) = spot.piece {
            self.has_free_piece &= !is_first;
            let is_free = self.scene.map.cost(spot.cell).is_some();
            if !is_free && (self.has_free_piece || !is_last) {
                return Ok(());
            }
            spot.piece = Some(Piece { is_first: !self.has_free_piece, is_last });
            self.has_free_piece = true;
        }
        let (cell, fate) = self.settle(&spot)?;
        memory::push(&mut self.cells, cell)?;
        memory::push(&mut self.fates, fate)?;
        self.zoning.add(&spot)
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.fates.iter().filter(|&&each| each == fate).count()
    }

    fn settle(&mut self, spot: &Spot) -> Result<(Cell, Fate)> {
        let map = &self.scene.map;
        let is_on_map = map.shape().index(spot.cell).is_some() && !(self.spec.snaps() && self.was_clamped(spot));
        if is_on_map && map.cost(spot.cell).is_some() {
            return Ok((spot.cell, Fate::AsGiven));
        }
        let refusal = match self.spec.snaps().then(|| self.snap(spot)) {
            Some(Ok(free)) => return Ok((free, Fate::Snapped)),
            Some(Err(error)) if matches!(error.kind(), ErrorKind::OnWall | ErrorKind::OffMap) => error,
            Some(Err(error)) => return Err(error),
            None if !is_on_map => return Err(self.refuse(spot)),
            None if self.may_be_walls && !self.spec.skip_walls => return Ok((spot.cell, Fate::AsGiven)),
            None => self.refuse(spot),
        };
        if !self.spec.skip_walls {
            return Err(refusal);
        }
        self.first_skipped.get_or_insert_with(|| spot.to_string());
        Ok((spot.cell, Fate::Skipped))
    }

    /// Whether it lies off the map, and its cell is the nearest on the edge.
    fn was_clamped(&self, spot: &Spot) -> bool {
        match (spot.point, self.scene.info.georeference()) {
            (Some(point), Some(world)) => world.cell(point).is_err(),
            _ => spot.given.iter().any(|&number| number < 0.0),
        }
    }

    fn snap(&mut self, spot: &Spot) -> Result<Cell> {
        let mut free = match self.scene.map.snap(spot.cell) {
            Err(fewest::Error::OnWall(_)) => return Err(self.refuse(spot)),
            found => found?,
        };
        let most = self.spec.snap_within.unwrap_or(f64::INFINITY) * SLACK;
        if self.distance(spot, free) > most && !self.scene.map.is_too_tight(spot.cell) {
            free = self.nearest_beside(spot, free);
        }
        let distance = self.distance(spot, free);
        if distance > most {
            let kind = if self.was_clamped(spot) || self.scene.map.shape().index(spot.cell).is_none() {
                ErrorKind::OffMap
            } else {
                ErrorKind::OnWall
            };
            let words = format!(
                "the {} {} is {} from the nearest free cell, which is past ",
                self.noun,
                spot.written(),
                self.length(distance)
            );
            let limit = Setting::Numbers(self.spec.snap_within.map(show_number).into_iter().collect());
            return Err(Error::from(Message::new(words).hint("snap-within", limit)).of_kind(kind));
        }
        let is_farthest = self.farthest_snap.as_ref().is_none_or(|(farthest, _)| distance > *farthest);
        if is_farthest || self.first_snaps.len() < MOST_TOLD {
            let words = format!(
                "the {} {spot} was snapped to {}, {} away",
                self.noun,
                self.show(spot, free),
                self.length(distance)
            );
            self.first_snaps.extend((self.first_snaps.len() < MOST_TOLD).then(|| words.clone()));
            if is_farthest {
                self.farthest_snap = Some((distance, words));
            }
        }
        Ok(free)
    }

    /// The engine measures from a cell's centre, and a point may lie nearer to another of its neighbours.
    fn nearest_beside(&self, spot: &Spot, found: Cell) -> Cell {
        let around = |middle: usize| middle.saturating_sub(1)..=middle + 1;
        let beside =
            around(spot.cell.row()).flat_map(|row| around(spot.cell.col()).map(move |col| Cell::new(row, col)));
        let free = beside.filter(|&cell| spot.point.is_some() && self.scene.map.cost(cell).is_some());
        free.chain([found]).min_by(|&a, &b| self.distance(spot, a).total_cmp(&self.distance(spot, b))).unwrap_or(found)
    }

    fn is_in_lengths(&self) -> bool {
        self.spec.world.unwrap_or(self.scene.map.world_units())
    }

    /// From the place as it was given to a cell's centre.
    fn distance(&self, spot: &Spot, to: Cell) -> f64 {
        let axes = |cell: Cell| cell.layer().into_iter().chain([cell.row(), cell.col()]).map(|axis| axis as f64);
        let from: Vec<f64> = match (spot.point, self.scene.info.georeference()) {
            (Some(point), Some(world)) => world.position_of(point).into(),
            _ if spot.given.is_empty() => axes(spot.cell).collect(),
            _ => spot.given.into(),
        };
        let size = |spacing: f64| if self.is_in_lengths() { spacing / self.scene.metres_a_unit } else { 1.0 };
        let map = &self.scene.map;
        let on_the_globe = map.globe().map(|_| map.spacing_at(to.row()));
        let gaps = from.into_iter().zip(axes(to)).zip(on_the_globe.as_ref().map_or(map.spacing(), |spacing| spacing));
        gaps.map(|((from, to), &spacing)| (to - from) * size(spacing)).fold(0.0, f64::hypot)
    }

    fn length(&self, distance: f64) -> String {
        let rounded =
            show_number(format!("{distance:.*e}", if distance < 1e3 { 3 } else { 6 }).parse().unwrap_or(distance));
        if self.is_in_lengths() { rounded } else { counted(rounded, "cell") }
    }

    /// In the terms that the place was given in.
    fn show(&self, spot: &Spot, cell: Cell) -> String {
        match self.scene.info.georeference().filter(|_| spot.point.is_some()) {
            Some(world) => world.point(cell).map(show_number).join(","),
            None if spot.given.is_empty() => self.scene.show(cell),
            None => cell.to_string(),
        }
    }

    fn refuse(&self, spot: &Spot) -> Error {
        let map = &self.scene.map;
        let cell = spot.cell;
        let error = if map.is_too_tight(cell) {
            let (cause, option) = if map.radius() > 0.0 {
                ("within the radius of a wall", "radius")
            } else {
                ("too tight for an agent of this size", "size")
            };
            let mut remedy =
                Message::new(format_args!("cell {cell} is free, but {cause}, so a path cannot start or end there; "));
            remedy = if self.spec.snaps() {
                remedy.then("no cell with room is on this side of the walls, so give ")
            } else {
                remedy.then("give ").hint("snap", Setting::On).then(" or ")
            };
            Error::from(remedy.then("a smaller ").hint(option, Setting::Any)).of_kind(ErrorKind::OnWall)
        } else {
            self.scene.usable(cell).err().unwrap_or(fewest::Error::OnWall(cell)).into()
        };
        if spot.point.is_some() { error.about(format_args!("the {} {}", self.noun, spot.written())) } else { error }
    }

    /// Tells of those that were snapped or skipped.
    pub fn report(&mut self, tell: Tell) {
        if self.farthest_snap.is_none() && self.first_skipped.is_none() {
            return;
        }
        let mut notes = std::mem::take(&mut self.first_snaps);
        let snapped = self.count(Fate::Snapped);
        if let Some((_, farthest)) = self.farthest_snap.take().filter(|_| snapped > MOST_TOLD) {
            notes = vec![format!(
                "{snapped} of {} were snapped; at the most, {farthest}",
                counted(self.cells.len(), self.noun)
            )];
        }
        notes.extend(self.first_skipped.take().map(|first| {
            let why = if self.spec.snaps() { "with no free cell near" } else { "on walls" };
            format!(
                "skipped {} of {} {why}, the first at {first}",
                self.count(Fate::Skipped),
                counted(self.cells.len(), self.noun)
            )
        }));
        notes.into_iter().for_each(|note| tell(Level::Note.notice(Message::new(note))));
    }
}
