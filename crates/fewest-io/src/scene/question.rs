//! From a [`QuerySpec`] to the engine's query.

use std::ops::ControlFlow;
use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, ErrorKind, Query};

use super::ends::{Ends, Fate};
use super::explaining::Log;
use super::locating::Locator;
use super::routes::{Numbering, Numberings};
use super::spec::{Frame, Place, QuerySpec};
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
}

impl Asked {
    fn noun(self) -> &'static str {
        match self {
            Self::Path => "a path",
            Self::Field => "a field",
            Self::Corridor => "a corridor",
            Self::Pairs | Self::Matrix => "a batch",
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
    asked: Asked,
    /// Of each start that was given, and of each goal.
    fates: [Vec<Fate>; 2],
    pub(super) numberings: Numberings,
    /// The label of each start that is left, if that is not its place among them.
    pub(super) ids: Option<Vec<i32>>,
    /// Of the places that its answer is later asked about.
    pub(super) frame: Frame,
    pub(super) log: Option<Log>,
}

impl Question {
    /// Sets the query's [callback](Query::progress).
    pub fn watched(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { query: self.query.progress(callback), ..self }
    }

    /// How many starts were given, and how many goals.
    pub fn given(&self) -> [usize; 2] {
        self.fates.each_ref().map(Vec::len)
    }

    /// A batch's answers, with no path in the place of each that was skipped.
    pub fn spread<T>(&self, answers: Vec<Option<T>>) -> Result<Vec<Option<T>>> {
        let [starts, goals] = &self.fates;
        if !starts.contains(&Fate::Skipped) && !goals.contains(&Fate::Skipped) {
            return Ok(answers);
        }
        let of_each_start = if self.asked == Asked::Matrix { goals.as_slice() } else { &[Fate::AsGiven] };
        let mut answers = answers.into_iter();
        let pairs = starts.iter().flat_map(|&start| of_each_start.iter().map(move |&goal| [start, goal]));
        Ok(memory::collect(pairs.map(|ends| if ends.contains(&Fate::Skipped) { None } else { answers.next()? }))?)
    }

    /// Whether either end of a pair was snapped. It counts among those that were given.
    pub(super) fn is_pair_snapped(&self, pair: usize) -> bool {
        self.fates.iter().any(|fates| fates[pair] == Fate::Snapped)
    }

    /// Whether a path owes one of its ends to snapping.
    pub(super) fn is_snapped(&self, path: &fewest::Path) -> bool {
        let is_snapped = |cells: &[Cell], fates: &[Fate], end: Option<Cell>| {
            let kept = fates.iter().filter(|&&fate| fate != Fate::Skipped);
            let mut there = cells.iter().zip(kept).filter(|&(&cell, _)| end.is_none_or(|end| cell == end)).peekable();
            there.peek().is_some() && there.all(|(_, &fate)| fate == Fate::Snapped)
        };
        is_snapped(&self.starts, &self.fates[0], Some(path.start()))
            || is_snapped(&self.goals, &self.fates[1], path.reached().then(|| path.goal()))
    }
}

fn without_skipped<T>(mut all: Vec<T>, fates: &[Fate]) -> Vec<T> {
    let mut fates = fates.iter();
    all.retain(|_| fates.next() != Some(&Fate::Skipped));
    all
}

impl Scene {
    /// Finds the places that a spec names, and warns of the options that this kind of call has no use for.
    pub fn question(&self, spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Question> {
        let [mut starts, mut goals] = self.no_ends(spec, asked)?;
        self.find(&mut starts, spec, spec.starts.as_deref(), "start", tell)?;
        let has_errands = !spec.rules.collect.is_empty() || !spec.rules.via.is_empty();
        let ends_anywhere = has_errands && spec.goals.is_none() && self.info.goals().is_empty();
        if asked != Asked::Field && !ends_anywhere {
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
            Some(places) => self.locator_of_ends(spec).visit(places, tell, &mut |spot| ends.add(&spot)),
            None if marked.is_empty() => Err(Message::new(format_args!("the map marks no {marker}, so give "))
                .hint(option, Setting::Any)
                .refusal()),
            None => marked.iter().try_for_each(|&cell| ends.add(&Spot::of_cell(cell))),
        };
        found.map_err(|error| self.blame(error))
    }

    fn question_of(&self, mut ends: [Ends; 2], spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Question> {
        ends.iter_mut().for_each(|ends| ends.report(tell));
        let mut ids = ends[0].take_ids();
        let mut start_costs = spec.start_costs.clone();
        if spec.skip_walls {
            self.check_skipping(&mut ends, spec, asked)?;
            let fates = &ends[0].fates;
            ids = Some(without_skipped(ids.map_or_else(|| memory::collect(0..fates.len() as i32), Ok)?, fates));
            start_costs = without_skipped(start_costs, fates);
        }
        let [(starts, fates_of_starts), (goals, fates_of_goals)] =
            ends.map(|ends| (without_skipped(ends.cells, &ends.fates), ends.fates));
        // The query copies its ends, and would abort if it could not.
        drop(memory::with_capacity::<Cell>(starts.len() + goals.len())?);
        let log = spec.explain.then(Log::default);
        let (stops, fates_of_stops) = self.stops(spec, tell)?;
        let rules = self.locator_for(spec).rules(&spec.rules, &stops, tell)?;
        let query = Query::from_any(&starts).to_any(&goals).start_costs(start_costs).rules(rules);
        let mut query = self.with_options(query, spec, asked, tell)?;
        if let Some(log) = log.clone() {
            query = query.explain(move |run| log.add(run));
        }
        let frame = if spec.world == Some(false) { Frame::Cells } else { self.frame };
        let mut numberings = Numberings {
            starts: Numbering::of(&fates_of_starts)?,
            goals: Numbering::of(&fates_of_goals)?,
            stops: Numbering::of(&fates_of_stops)?,
        };
        if asked == Asked::Field && spec.inward {
            numberings = numberings.inward();
        }
        let fates = [fates_of_starts, fates_of_goals];
        Ok(Question { query, starts, goals, asked, fates, numberings, ids, frame, log })
    }

    /// Those that are left, and what became of each that was given.
    fn stops(&self, spec: &QuerySpec, tell: Tell) -> Result<(Vec<Cell>, Vec<Fate>)> {
        let mut stops = Ends::new(self, spec, "stop", false);
        let found = self.locator_of_ends(spec).visit(&spec.rules.via, tell, &mut |spot| stops.add(&spot));
        found.map_err(|error| self.blame(error))?;
        stops.report(tell);
        Ok((without_skipped(stops.cells, &stops.fates), stops.fates))
    }

    /// The engine checks that lists match only once the skipped ends are gone. A pair goes with either of its ends.
    fn check_skipping(&self, ends: &mut [Ends; 2], spec: &QuerySpec, asked: Asked) -> Result<()> {
        let [starts, goals] = ends.each_ref().map(|ends| ends.fates.len());
        if ![0, starts].contains(&spec.start_costs.len()) {
            refuse!("there are {starts} starts, but {} starting costs", spec.start_costs.len());
        }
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
            (Asked::Matrix, _) => {}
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
        if let Some(limit) = *limit {
            query = query.limit(limit);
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
        Ok(query)
    }
}
