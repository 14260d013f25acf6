//! From a [`QuerySpec`] to the engine's query.

use std::ops::ControlFlow;
use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, ErrorKind, Query};

use super::ends::{Ends, Fate};
use super::explaining::Log;
use super::locating::Locator;
use super::routes::{Numbering, Numberings};
use super::spec::{Frame, Limit, Place, QuerySpec};
use super::{Scene, Tell, unused_option};
use crate::error::{Error, Result, refuse};
use crate::message::{Message, Setting};
use crate::places::Spot;
use crate::{Records, text};

/// The kinds of call, which differ in the ends that they need and the options that they heed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    /// A path, its cost, or all best paths.
    Path,
    /// A field, or the cells in range.
    Field,
    /// A corridor.
    Corridor,
    /// Each start with the goal at the same place in its list.
    Pairs,
    /// Each start with every goal.
    Matrix,
    /// The links between the starts.
    Network,
}

impl Asked {
    fn noun(self) -> &'static str {
        match self {
            Self::Path => "a path",
            Self::Field => "a field",
            Self::Corridor => "a corridor",
            Self::Pairs | Self::Matrix => "a batch",
            Self::Network => "a network",
        }
    }
}

/// A query whose places have been found.
pub struct Question {
    /// For the engine.
    pub query: Query,
    /// Once they have been snapped, and without those that were skipped.
    pub starts: Vec<Cell>,
    /// Likewise.
    pub goals: Vec<Cell>,
    pub(super) numberings: Numberings,
    pub(super) is_inward: bool,
    /// Of the places that its answer is later asked about.
    pub(super) frame: Frame,
    pub(super) log: Option<Log>,
}

impl Question {
    /// Sets the query's [callback](Query::progress).
    pub fn watched(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { query: self.query.progress(callback), ..self }
    }

    /// The answers to pairs, with no path in the place of each that was skipped.
    pub fn spread<T>(&self, answers: Vec<Option<T>>) -> Result<Vec<Option<T>>> {
        let fates = &self.numberings.starts.fates;
        if !fates.contains(&Fate::Skipped) {
            return Ok(answers);
        }
        let mut answers = answers.into_iter();
        Ok(memory::collect(fates.iter().map(|&fate| if fate == Fate::Skipped { None } else { answers.next()? }))?)
    }

    /// Whether a path owes one of its ends to snapping.
    pub(super) fn is_snapped(&self, path: &fewest::Path) -> bool {
        let is_snapped = |cells: &[Cell], fates: &[Fate], end: Option<Cell>| {
            let kept = fates.iter().filter(|&&fate| fate != Fate::Skipped);
            let mut there = cells.iter().zip(kept).filter(|&(&cell, _)| end.is_none_or(|end| cell == end)).peekable();
            there.peek().is_some() && there.all(|(_, &fate)| fate == Fate::Snapped)
        };
        is_snapped(&self.starts, &self.numberings.starts.fates, Some(path.start()))
            || is_snapped(&self.goals, &self.numberings.goals.fates, path.reached().then(|| path.goal()))
    }
}

/// One for each cell that is left, from one for each place or for each zone.
fn start_costs(given: &[f64], starts: &Numbering) -> Result<Vec<f64>> {
    Ok(match given.len() {
        0 => Vec::new(),
        count if count == starts.fates.len() => memory::collect(starts.places().map(|place| given[place]))?,
        count if count == starts.zoning.len() => memory::collect(starts.zones().map(|zone| given[zone]))?,
        count => refuse!("there are {} starts, but {count} starting costs", starts.zoning.len()),
    })
}

impl Scene {
    /// Finds the places that a spec names, and warns of the options that this kind of call has no use for.
    pub fn question(&self, spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Question> {
        let [mut starts, mut goals] = self.no_ends(spec, asked)?;
        self.find(&mut starts, spec, spec.starts.as_deref(), "start", tell)?;
        let has_errands = !spec.rules.collect.is_empty() || !spec.rules.via.is_empty();
        let ends_anywhere = has_errands && spec.goals.is_none() && self.info.goals().is_empty();
        if asked == Asked::Matrix && spec.goals.is_none() {
            let mut quiet = drop;
            self.find(&mut goals, spec, spec.starts.as_deref(), "start", &mut quiet)?;
            goals.report(&mut quiet);
        } else if ![Asked::Field, Asked::Network].contains(&asked) && !ends_anywhere {
            self.find(&mut goals, spec, spec.goals.as_deref(), "goal", tell)?;
        }
        self.question_of([starts, goals], spec, asked, tell)
    }

    /// The same for a table with a start and a goal in each row. An end that is no use is an error at its row.
    pub fn table_of_pairs(
        &self,
        path: &Path,
        bytes: &[u8],
        spec: &QuerySpec,
        tell: Tell,
    ) -> Result<(Records, Question)> {
        let reader = self.locator_of_ends(spec).reader;
        let mut ends = self.no_ends(spec, Asked::Pairs)?;
        let mut count = 0;
        let records =
            reader.visit_table(path, bytes, reader.columns_of_pairs(&text::decode(bytes)), tell, &mut |spot| {
                count += 1;
                ends[(count - 1) % 2].add(&spot)
            })?;
        Ok((records, self.question_of(ends, spec, Asked::Pairs, tell)?))
    }

    /// The same for pairs that are cells already.
    pub fn question_of_pairs(&self, pairs: &[[Cell; 2]], spec: &QuerySpec, tell: Tell) -> Result<Question> {
        let mut ends = self.no_ends(spec, Asked::Pairs)?;
        for pair in pairs {
            ends.iter_mut().zip(pair).try_for_each(|(ends, &cell)| ends.add(&Spot::of_cell(cell)))?;
        }
        self.question_of(ends, spec, Asked::Pairs, tell)
    }

    /// A cell that a path may start or end on.
    pub fn usable(&self, cell: Cell) -> std::result::Result<Cell, fewest::Error> {
        if self.map.cost(cell).is_some() { Ok(cell) } else { self.map.distance(cell, cell).map(|_| cell) }
    }

    fn no_ends<'a>(&'a self, spec: &'a QuerySpec, asked: Asked) -> Result<[Ends<'a>; 2]> {
        if spec.snap_within.is_some_and(|most| most.is_nan() || most < 0.0) {
            return Err(Message::default().hint("snap-within", Setting::Any).then(" must be 0 or more").refusal());
        }
        let noun = if asked == Asked::Field { "source" } else { "start" };
        Ok([
            Ends::new(self, spec, noun, false),
            Ends::new(self, spec, "goal", spec.closest && asked != Asked::Corridor),
        ])
    }

    fn locator_for(&self, spec: &QuerySpec) -> Locator<'_> {
        let mut locator =
            self.locator(spec.world.map_or(self.frame, |world| if world { Frame::World } else { Frame::Cells }));
        locator.reader.band = spec.places_band;
        locator
    }

    fn locator_of_ends(&self, spec: &QuerySpec) -> Locator<'_> {
        let mut locator = self.locator_for(spec);
        locator.reader.naming.clamp = spec.snaps();
        locator
    }

    /// The places given, or else those that the map marks.
    fn find(&self, ends: &mut Ends, spec: &QuerySpec, given: Option<&[Place]>, marker: &str, tell: Tell) -> Result<()> {
        let (marked, option) = if marker == "start" { (self.info.starts(), "from") } else { (self.info.goals(), "to") };
        let found = match given {
            Some(places) => {
                self.locator_of_ends(spec).with_id(spec.id.as_deref()).visit(places, tell, &mut |spot| ends.add(&spot))
            }
            None if marked.is_empty() => Err(Message::new(format_args!("the map marks no {marker}, so give "))
                .hint(option, Setting::Any)
                .refusal()),
            None => marked.iter().try_for_each(|&cell| ends.add(&Spot::of_cell(cell))),
        };
        found.map_err(|error| self.blame(error))
    }

    fn question_of(&self, mut ends: [Ends; 2], spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Question> {
        ends.iter_mut().for_each(|ends| ends.report(tell));
        if spec.skip_walls {
            self.check_skipping(&mut ends, asked)?;
        }
        let [starts, goals] = ends;
        let (of_starts, starts) = Numbering::of(starts)?;
        let (of_goals, goals) = Numbering::of(goals)?;
        let (of_stops, stops) = Numbering::of(self.stops(spec, tell)?)?;
        // The query copies its ends, and would abort if it could not.
        drop(memory::with_capacity::<Cell>(starts.len() + goals.len())?);
        let start_costs = start_costs(&spec.start_costs, &of_starts).map_err(|error| self.blame(error))?;
        let rules = self.locator_for(spec).rules(&spec.rules, &stops, tell)?;
        let query = Query::from_any(&starts).to_any(&goals).start_costs(start_costs).rules(rules);
        let mut query = self.with_options(query, spec, asked, tell)?;
        let log = spec.explain.then(Log::default);
        if let Some(log) = log.clone() {
            query = query.explain(move |run| log.add(run));
        }
        Ok(Question {
            query,
            starts,
            goals,
            numberings: Numberings { starts: of_starts, goals: of_goals, stops: of_stops },
            is_inward: spec.inward,
            frame: if spec.world == Some(false) { Frame::Cells } else { self.frame },
            log,
        })
    }

    fn stops<'a>(&'a self, spec: &'a QuerySpec, tell: Tell) -> Result<Ends<'a>> {
        let mut stops = Ends::new(self, spec, "stop", false);
        let found = self.locator_of_ends(spec).visit(&spec.rules.via, tell, &mut |spot| match spot.piece {
            Some(_) => refuse!("a stop is a point, and no line or polygon"),
            None => stops.add(&spot),
        });
        found.map_err(|error| self.blame(error))?;
        stops.report(tell);
        Ok(stops)
    }

    /// The engine checks that lists match only once the skipped ends are gone. A pair goes with either of its ends.
    fn check_skipping(&self, ends: &mut [Ends; 2], asked: Asked) -> Result<()> {
        let [starts, goals] = ends.each_ref().map(|ends| ends.fates.len());
        let are_all_skipped = |ends: &Ends| !ends.fates.is_empty() && ends.count(Fate::Skipped) == ends.fates.len();
        match (asked, ends) {
            (Asked::Pairs, _) if starts != goals => {
                refuse!("there are {starts} starts, but {goals} goals to pair them with")
            }
            (Asked::Pairs, [starts, goals]) => {
                for (start, goal) in starts
                    .fates
                    .iter_mut()
                    .zip(&mut goals.fates)
                    .filter(|(start, goal)| [**start, **goal].contains(&Fate::Skipped))
                {
                    [*start, *goal] = [Fate::Skipped; 2];
                }
            }
            (Asked::Matrix | Asked::Network, _) => {}
            (_, ends) => {
                if let Some((_, noun)) = ends.iter().zip(["start", "goal"]).find(|(ends, _)| are_all_skipped(ends)) {
                    return Err(
                        self.blame(Error::new(format_args!("every {noun} was skipped")).of_kind(ErrorKind::OnWall))
                    );
                }
            }
        }
        Ok(())
    }

    fn with_options(&self, mut query: Query, spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Query> {
        // Taken apart, so that a new option does not compile until it is used.
        let QuerySpec {
            limit,
            inward,
            closest,
            threads,
            avoid,
            id,
            rules,
            places_band,
            starts,
            goals,
            start_costs: _,
            snap: _,
            snap_within: _,
            skip_walls: _,
            world: _,
            explain: _,
        } = spec;
        query = query.avoid(self.locator_for(spec).cells(avoid, tell)?);
        match *limit {
            None => {}
            Some(Limit::Cost(cost)) => query = query.limit(cost),
            Some(Limit::Percent(percent)) => query = query.relative_limit(percent / 100.0),
        }
        match (*threads, asked) {
            (None, _) => {}
            (Some(_), Asked::Path) => tell(unused_option("threads", asked.noun())),
            (Some(threads), _) => query = query.threads(threads),
        }
        match (inward, asked) {
            (false, _) => {}
            (true, Asked::Field) => query = query.inward(),
            (true, _) => tell(unused_option("inward", asked.noun())),
        }
        match (closest, asked) {
            (false, _) => {}
            (true, Asked::Path | Asked::Pairs | Asked::Matrix) => query = query.closest(),
            (true, _) => tell(unused_option("closest", asked.noun())),
        }
        let mut places = starts.iter().chain(goals).chain([avoid, &rules.via, &rules.collect]).flatten();
        if places_band.is_some() && !places.any(|place| matches!(place, Place::File(_))) {
            tell(unused_option("places-band", "ends that come from no file"));
        }
        let has_columns = |place: &Place| matches!(place, Place::File(_) | Place::GeoJson(_));
        if id.is_some() && !starts.iter().chain(goals).flatten().any(has_columns) {
            tell(unused_option("id", "ends that have no columns"));
        }
        Ok(query)
    }
}
