//! From a call's places and options to the engine's query.

use std::path::Path;

use fewest::internal::{count_pairs, memory};
use fewest::{Cell, Query};
use fewest_io::internal::{Location, Records, Result, decode, refuse};
use fewest_io::{Message, Reporter, Setting};

use super::rules::rules;
use super::search::Progress;
use crate::diagnostics::has_no_use;
use crate::load::LoadedMap;
use crate::options::place::Place;
use crate::options::types::Limit;
use crate::options::{Call, Options};
use crate::places::ends::{Ends, Role, SnapOutcome};
use crate::places::locator::Locator;
use crate::places::numbering::{Numbering, Numberings};
use crate::places::shape_cells::ShapeCells;
use crate::places::snapping::Snapper;

/// A query whose places have been found.
pub(super) struct Question {
    /// The query with its ends snapped, and without the ends that were skipped.
    pub query: Query,
    pub numberings: Numberings,
}

/// Makes the question of one call.
#[derive(Clone, Copy)]
pub(super) struct QuestionBuilder<'a> {
    pub loaded: &'a LoadedMap,
    pub options: &'a Options,
    pub progress: Option<&'a Progress>,
    pub call: Call,
}

impl<'a> QuestionBuilder<'a> {
    #[inline]
    pub fn locator(self) -> Locator<'a> {
        self.loaded.locator().under(self.options)
    }

    /// The cell of a place that is one free cell, and so needs no locating.
    #[inline]
    pub fn free_cell(self, place: &Place) -> Option<Cell> {
        self.locator().plain_cell(place).filter(|&cell| self.loaded.map.check_end(cell).is_ok())
    }

    /// The cells of a place that is a list of free cells.
    #[inline]
    fn free_cells(self, place: &Place) -> Option<Vec<Cell>> {
        match place {
            Place::Cells(cells) if cells.iter().all(|&cell| self.loaded.map.check_end(cell).is_ok()) => {
                memory::copy(cells).ok()
            }
            _ => self.free_cell(place).map(|cell| vec![cell]),
        }
    }

    /// The query between free cells, if no option bears on which cells are its ends. A short search takes less time
    /// than locating its ends would.
    #[inline]
    pub fn plain_query(self, from: &Place, to: &Place, report: Reporter) -> Result<Option<Query>> {
        self.options.check(&[self.call])?;
        let Options { from: other_starts, to: other_goals, via, id, places_band, snap_within, start_costs, .. } =
            self.options;
        let names_more = other_starts.is_listed() || other_goals.is_listed() || via.is_listed();
        if names_more
            || id.is_some()
            || places_band.is_some()
            || !start_costs.is_empty()
            || snap_within.is_some_and(|most| most.is_nan() || most < 0.0)
        {
            return Ok(None);
        }
        let goals = if self.call == Call::Field { Some(Vec::new()) } else { self.free_cells(to) };
        match (self.free_cells(from), goals) {
            (Some(starts), Some(goals)) => self.with_options(Query::between(starts, goals), &[], report).map(Some),
            _ => Ok(None),
        }
    }

    pub fn between(self, from: &Place, to: &Place, report: Reporter) -> Result<Question> {
        if let Some(query) = self.plain_query(from, to, report)? {
            let [starts, goals] = [query.starts(), query.goals()].map(|ends| Numbering::plain(ends.len()));
            return Ok(Question { query, numberings: Numberings { starts, goals, stops: Numbering::default() } });
        }
        let (from, to) = (listed_once(from, &self.options.from, "from")?, listed_once(to, &self.options.to, "to")?);
        self.check_columns(from, to)?;
        let [mut starts, mut goals] = self.no_ends()?;
        self.add_ends(&mut starts, from, report)?;
        let has_stops = self.options.collect.is_listed() || self.options.via.is_listed();
        let goals_are_starts = self.call == Call::Matrix && !to.is_listed();
        match self.call {
            Call::Field | Call::Network => {}
            _ if goals_are_starts => self.add_ends_as(Role::Start, &mut goals, from, &mut drop)?,
            // The path then ends at its last stop.
            _ if has_stops && !to.is_listed() && self.loaded.info.goals().is_empty() => {}
            _ => self.add_ends(&mut goals, to, report)?,
        }
        starts.report(report);
        if !goals_are_starts {
            goals.report(report);
        }
        self.question(starts, goals, report)
    }

    /// Reads a batch from a table with a start and a goal in each row. An end that is no use is an error at its row.
    pub fn of_table(self, name: &Path, bytes: &[u8], report: Reporter) -> Result<(Records, Question)> {
        self.options.check(&[self.call])?;
        let listed = Place::Many(Vec::new());
        listed_once(&listed, &self.options.from, "from").and(listed_once(&listed, &self.options.to, "to"))?;
        self.check_columns(&listed, &listed)?;
        let reader = self.locator().of_ends(self.options, None).reader;
        let mut ends = self.no_ends()?;
        let mut turns = [0, 1].into_iter().cycle();
        let columns = reader.columns_of_pairs(&decode(bytes));
        let records =
            reader.visit_table(name, bytes, columns, report, &mut |end| ends[turns.next().unwrap_or(0)].add(end))?;
        ends.iter().for_each(|ends| ends.report(report));
        let [starts, goals] = ends;
        Ok((records, self.question(starts, goals, report)?))
    }

    /// Refuses the options about files of ends, if there is no such file.
    fn check_columns(self, from: &Place, to: &Place) -> Result<()> {
        let Options { id, places_band, avoid, no_exit, via, collect, .. } = self.options;
        let is_file = |place: &Place| matches!(place, Place::File(_));
        let has_columns = |place: &Place| matches!(place, Place::File(_) | Place::Text(_));
        if places_band.is_some()
            && ![from, to, avoid, no_exit, via, collect].into_iter().flat_map(Place::parts).any(is_file)
        {
            return Err(has_no_use("places_band", "ends that come from no raster's file"));
        } else if id.is_some() && ![from, to].into_iter().flat_map(Place::parts).any(has_columns) {
            return Err(has_no_use("id", "ends that have no column of ids"));
        }
        Ok(())
    }

    fn snapper(self) -> Snapper<'a> {
        self.loaded.snapper(self.options)
    }

    fn no_ends(self) -> Result<[Ends<'a>; 2]> {
        let first = if self.call == Call::Field { Role::Source } else { Role::Start };
        let mut ends = [Ends::new(self.snapper(), first)?, Ends::new(self.snapper(), Role::Goal)?];
        for ends in &mut ends {
            ends.shape_cells = match self.call {
                Call::Matrix | Call::Network => ShapeCells::Runs(Vec::new()),
                Call::Pairs | Call::Fleet | Call::Dispatcher => ShapeCells::All,
                // A later shape may start cheaper, and so win a cell.
                _ if !self.options.start_costs.is_empty() => ShapeCells::All,
                _ => ShapeCells::unclaimed(self.loaded.info.shape()),
            };
        }
        Ok(ends)
    }

    fn add_ends(self, ends: &mut Ends, place: &Place, report: Reporter) -> Result<()> {
        self.add_ends_as(ends.role, ends, place, report)
    }

    /// Adds the cells of a place, or if none is listed, those that the map marks for a role.
    fn add_ends_as(self, role: Role, ends: &mut Ends, place: &Place, report: Reporter) -> Result<()> {
        let info = &self.loaded.info;
        let (marked, noun, option) = match role {
            Role::Goal => (info.goals(), "goal", "to"),
            _ => (info.starts(), "start", "from"),
        };
        let added = if place.is_listed() {
            self.locator()
                .of_ends(self.options, self.options.id.as_deref())
                .visit(place, report, &mut |end| ends.add(end))
        } else if marked.is_empty() {
            Err(Message::new(format_args!("the map marks no {noun}, so give ")).hint(option, Setting::Any).refusal())
        } else {
            marked.iter().try_for_each(|&cell| ends.add(Location::of_cell(cell)))
        };
        added.map_err(|error| self.loaded.name_in(error))
    }

    fn stops(self, report: Reporter) -> Result<Ends<'a>> {
        let mut stops = Ends::new(self.snapper(), Role::Stop)?;
        let added =
            self.locator().of_ends(self.options, None).visit(&self.options.via, report, &mut |stop| match stop.piece {
                Some(_) => refuse!("a stop is a point, and no line or polygon"),
                None => stops.add(stop),
            });
        added.map_err(|error| self.loaded.name_in(error))?;
        stops.report(report);
        Ok(stops)
    }

    fn question(self, mut starts: Ends, mut goals: Ends, report: Reporter) -> Result<Question> {
        match self.call {
            Call::Pairs if self.options.skip_walls => skip_whole_pairs(&mut starts, &mut goals)?,
            Call::Pairs | Call::Matrix | Call::Network => {}
            _ => starts.check_any_left().and(goals.check_any_left()).map_err(|error| self.loaded.name_in(error))?,
        }
        let (of_starts, starts) = Numbering::of(starts)?;
        let (of_goals, goals) = Numbering::of(goals)?;
        let (of_stops, stops) = Numbering::of(self.stops(report)?)?;
        let start_costs =
            of_starts.start_costs(&self.options.start_costs).map_err(|error| self.loaded.name_in(error))?;
        let query = self.with_options(Query::between(starts, goals).start_costs(start_costs), &stops, report)?;
        Ok(Question { query, numberings: Numberings { starts: of_starts, goals: of_goals, stops: of_stops } })
    }

    #[inline]
    fn with_options(self, mut query: Query, stops: &[Cell], report: Reporter) -> Result<Query> {
        let options = self.options;
        if options.has_rules() {
            query = query.rules(rules(options, stops, self.locator(), report)?);
        }
        if options.avoid.is_listed() {
            query = query.avoid(self.locator().cells_of_mask("avoid", &options.avoid, report)?);
        }
        if options.no_exit.is_listed() {
            query = query.no_exit(self.locator().cells_of_mask("no_exit", &options.no_exit, report)?);
        }
        for penalty in &options.penalty {
            query = query.penalty(self.locator().penalties(penalty, report)?);
        }
        if let Some(length) = options.within {
            query = if options.in_sight { query.within(length).in_sight() } else { query.within(length) };
        }
        match options.limit {
            None => {}
            Some(Limit::Cost(cost)) => query = query.limit(cost),
            Some(Limit::Percent(percent)) => query = query.relative_limit(percent / 100.0),
        }
        if let Some(slack) = options.slack.filter(|_| self.call == Call::Corridor) {
            query = query.slack(slack);
        }
        if let Some(threads) = options.threads {
            query = query.threads(threads);
        }
        if options.inward {
            query = query.inward();
        }
        if options.closest {
            query = query.closest();
        }
        if let Some(progress) = self.progress {
            query = query.shared_progress(progress.clone());
        }
        Ok(query)
    }
}

/// The place of a call's argument, or else that of the option which may stand for it.
fn listed_once<'a>(argument: &'a Place, of_options: &'a Place, option: &str) -> Result<&'a Place> {
    match (argument.is_listed(), of_options.is_listed()) {
        (true, true) => refuse!("the call lists these ends, so leave out the option `{option}`"),
        (true, false) => Ok(argument),
        (false, _) => Ok(of_options),
    }
}

/// A pair is skipped with either of its ends.
fn skip_whole_pairs(starts: &mut Ends, goals: &mut Ends) -> Result<()> {
    let count = count_pairs(starts.outcomes.len(), goals.outcomes.len())?;
    starts.repeat(count).and(goals.repeat(count))?;
    for (start, goal) in starts.outcomes.iter_mut().zip(&mut goals.outcomes) {
        if [*start, *goal].contains(&SnapOutcome::Skipped) {
            [*start, *goal] = [SnapOutcome::Skipped; 2];
        }
    }
    Ok(())
}
