//! The starts, goals or stops of a question: each is taken as given, snapped, skipped or refused.

use fewest::internal::memory;
use fewest::{Cell, ErrorKind};
use fewest_io::internal::{Location, Piece, Result, counted};
use fewest_io::{Message, Reporter};

use super::shape_cells::ShapeCells;
use super::snapping::Snapper;
use super::zones::Zones;
use crate::diagnostics::note;

/// More snaps than this are summed up in one note.
const MOST_SNAPS_LISTED: usize = 3;

/// What a place is to its question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Start,
    /// The start of a field.
    Source,
    Goal,
    Stop,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Source => "source",
            Self::Goal => "goal",
            Self::Stop => "stop",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SnapOutcome {
    AsGiven,
    Snapped,
    Skipped,
}

/// The ends of one role, in the order given.
pub(crate) struct Ends<'a> {
    snapper: Snapper<'a>,
    pub role: Role,
    pub(super) cells: Vec<Cell>,
    pub outcomes: Vec<SnapOutcome>,
    pub(super) zones: Zones,
    pub shape_cells: ShapeCells,
    /// Whether the line or polygon at hand has had a free cell.
    shape_has_free_cell: bool,
    /// The notes of the first few snaps.
    first_snaps: Vec<String>,
    /// The distance and the note of the farthest snap.
    farthest_snap: Option<(f64, String)>,
    first_skipped: Option<String>,
    skipped_off_map: usize,
}

impl<'a> Ends<'a> {
    pub fn new(snapper: Snapper<'a>, role: Role) -> Result<Self> {
        if snapper.options.snap_within.is_some_and(|most| most.is_nan() || most < 0.0) {
            return Err(Message::option("snap_within").then(" must be 0 or more").refusal());
        }
        Ok(Self {
            snapper,
            role,
            cells: Vec::new(),
            outcomes: Vec::new(),
            zones: Zones::default(),
            shape_cells: ShapeCells::All,
            shape_has_free_cell: false,
            first_snaps: Vec::new(),
            farthest_snap: None,
            first_skipped: None,
            skipped_off_map: 0,
        })
    }

    /// Adds the next end. The walls within a line or a polygon are no part of it, unless it has nothing else.
    pub fn add(&mut self, mut end: Location) -> Result<()> {
        if let Some(Piece { is_first, is_last }) = end.piece {
            self.shape_has_free_cell &= !is_first;
            let is_free = self.is_target() || self.snapper.ground.is_free(end.cell)?;
            let is_first = !self.shape_has_free_cell;
            self.shape_has_free_cell |= is_free;
            let is_place =
                if is_free { self.shape_cells.add(end.cell, is_first, self.cells.len())? } else { is_first && is_last };
            if !is_place {
                return Ok(());
            }
            end.piece = Some(Piece { is_first, is_last });
        }
        let (cell, outcome) = self.resolve(&end)?;
        memory::push(&mut self.cells, cell)?;
        memory::push(&mut self.outcomes, outcome)?;
        self.zones.add(&end)
    }

    /// Whether paths only come near these ends, so that a wall is as good as any cell.
    fn is_target(&self) -> bool {
        self.role == Role::Goal && self.snapper.options.within.is_some()
    }

    /// Makes one end stand for so many, to be paired with as many others.
    pub fn repeat(&mut self, count: usize) -> Result<()> {
        if let ([cell], [outcome]) = (&self.cells[..], &self.outcomes[..]) {
            (self.cells, self.outcomes) = (memory::filled(count, *cell)?, memory::filled(count, *outcome)?);
            self.zones.repeat(count)?;
        }
        Ok(())
    }

    pub fn count(&self, outcome: SnapOutcome) -> usize {
        self.outcomes.iter().filter(|&&each| each == outcome).count()
    }

    /// Refuses a list of which nothing is left.
    pub fn check_any_left(&self) -> Result<()> {
        if self.outcomes.is_empty() || self.count(SnapOutcome::Skipped) < self.outcomes.len() {
            return Ok(());
        }
        Err(fewest_io::Error::new(format_args!("every {} was skipped", self.role.noun())).of_kind(ErrorKind::OnWall))
    }

    fn resolve(&mut self, end: &Location) -> Result<(Cell, SnapOutcome)> {
        let Snapper { ground, options, .. } = self.snapper;
        let is_off_map = self.snapper.is_off_map(end);
        let may_be_wall = self.role == Role::Goal && options.closest && !options.snaps() && !options.skip_walls;
        if !is_off_map && (may_be_wall || self.is_target() || ground.is_free(end.cell)?) {
            return Ok((end.cell, SnapOutcome::AsGiven));
        }
        let refusal = if options.snaps() {
            match self.snap(end) {
                Ok(cell) => return Ok((cell, SnapOutcome::Snapped)),
                Err(error) => error,
            }
        } else {
            self.snapper.refusal(end, self.role.noun())
        };
        if !(options.skip_walls && matches!(refusal.kind(), ErrorKind::OnWall | ErrorKind::OffMap)) {
            return Err(refusal);
        }
        self.skipped_off_map += usize::from(is_off_map);
        self.first_skipped.get_or_insert_with(|| end.to_string());
        Ok((end.cell, SnapOutcome::Skipped))
    }

    fn snap(&mut self, end: &Location) -> Result<Cell> {
        let snap = self.snapper.snap(end, self.role.noun())?;
        let describe = || self.snapper.describe(end, self.role.noun(), &snap);
        if self.first_snaps.len() < MOST_SNAPS_LISTED {
            self.first_snaps.push(describe());
        }
        if self.farthest_snap.as_ref().is_none_or(|(farthest, _)| snap.distance > *farthest) {
            self.farthest_snap = Some((snap.distance, describe()));
        }
        Ok(snap.cell)
    }

    /// Reports the ends that were snapped or skipped.
    pub fn report(&self, report: Reporter) {
        let all = || counted(self.cells.len(), self.role.noun());
        if let Some((_, farthest)) = &self.farthest_snap {
            match self.count(SnapOutcome::Snapped) {
                ..=MOST_SNAPS_LISTED => self.first_snaps.iter().for_each(|snap| report(note(snap))),
                snapped => report(note(format_args!("{snapped} of {} were snapped; at the most, {farthest}", all()))),
            }
        }
        if let Some(first) = &self.first_skipped {
            let why = match self.skipped_off_map {
                _ if self.snapper.options.snaps() => "with no free cell near",
                0 => "on walls",
                off_map if off_map == self.count(SnapOutcome::Skipped) => "off the map",
                _ => "on walls or off the map",
            };
            report(note(format_args!(
                "skipped {} of {} {why}, the first at {first}",
                self.count(SnapOutcome::Skipped),
                all()
            )));
        }
    }
}
