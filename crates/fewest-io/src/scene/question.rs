//! From a [`QuerySpec`] to the engine's query.

use std::ops::ControlFlow;
use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, ErrorKind, Query, Rules};

use super::explaining::Log;
use super::locating::Located;
use super::spec::{ARROWS, Place, QuerySpec, RulesSpec};
use super::{Level, Scene, Tell, unused_option, warning_about};
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::{Naming, Records};

const CELLS: [&[&str]; 4] = [&["from_row"], &["from_col", "from_column"], &["to_row"], &["to_col", "to_column"]];
const VOXELS: [&[&str]; 6] = [&["from_layer"], CELLS[0], CELLS[1], &["to_layer"], CELLS[2], CELLS[3]];
const POINTS: [&[&str]; 4] = [&["from_x"], &["from_y"], &["to_x"], &["to_y"]];

/// The kinds of call, which differ in the ends that they need and the options that they heed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    /// A path, its cost, or all best paths.
    Path,
    /// A field, or the cells in range.
    Field,
    /// A corridor.
    Corridor,
    /// Pairs, or a matrix.
    Batch,
}

impl Asked {
    fn noun(self) -> &'static str {
        match self {
            Self::Path => "a path",
            Self::Field => "a field",
            Self::Corridor => "a corridor",
            Self::Batch => "a batch",
        }
    }
}

#[derive(Clone, Copy)]
enum End {
    Start,
    Goal,
}

/// A query whose places have been found.
pub struct Question {
    /// For the engine.
    pub query: Query,
    /// As they were given; but those of a field or a corridor have been snapped.
    pub starts: Vec<Cell>,
    /// Likewise.
    pub goals: Vec<Cell>,
    pub(super) ids: Option<Vec<i32>>,
    /// Whether the places that its answer is later asked about are `x,y`.
    pub(super) world: bool,
    pub(super) log: Option<Log>,
}

impl Question {
    /// Sets the query's [callback](Query::progress).
    pub fn watched(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { query: self.query.progress(callback), ..self }
    }
}

impl Scene {
    /// Finds the places that a spec names, and warns of the options that this kind of call has no use for.
    pub fn question(&self, spec: &QuerySpec, asked: Asked, tell: Tell) -> Result<Question> {
        let naming = self.naming(spec);
        let mut starts = self.ends(spec.starts.as_deref(), End::Start, naming, tell)?;
        let ends_anywhere = !spec.rules.collect.is_empty() && spec.goals.is_none() && self.info.goals().is_empty();
        let mut goals = match asked {
            Asked::Field => Vec::new(),
            _ if ends_anywhere => Vec::new(),
            _ => self.ends(spec.goals.as_deref(), End::Goal, naming, tell)?.cells,
        };
        // A path tells afterwards where it went, and a batch counts its ends.
        if spec.snap && matches!(asked, Asked::Field | Asked::Corridor) {
            self.snap(&mut starts.cells, if asked == Asked::Field { "source" } else { "start" }, tell)?;
            self.snap(&mut goals, "goal", tell)?;
        }
        let ids = starts.take_ids();
        Ok(Question { ids, ..self.question_between(starts.cells, goals, spec, asked, tell)? })
    }

    /// The same for a table with a start and a goal in each row. An end that is no use is an error at its row.
    pub fn table_of_pairs(
        &self,
        path: &Path,
        bytes: &[u8],
        spec: &QuerySpec,
        tell: Tell,
    ) -> Result<(Records, Question)> {
        let naming = self.naming(spec);
        let columns: &[_] = match self.map.shape().layers() {
            _ if naming.world => &POINTS,
            Some(_) => &VOXELS,
            None => &CELLS,
        };
        let records = Records::parse(path, bytes, columns)?;
        let end = |numbers: &[f64]| {
            let cell = self.info.cell(numbers, naming)?;
            if spec.snap { Ok(cell) } else { self.usable(cell).map_err(Error::from) }
        };
        let pairs = records.read_each(|numbers| {
            let (start, goal) = numbers.split_at(columns.len() / 2);
            Ok([end(start)?, end(goal)?])
        })?;
        let moved = pairs.iter().filter(|ends| ends.iter().any(|end| self.map.cost(end).is_none())).count();
        if moved > 0 {
            tell(
                Level::Note
                    .notice(Message::new(format_args!("{moved} queries had an end snapped to the nearest free cell"))),
            );
        }
        let starts = memory::collect(pairs.iter().map(|&[start, _]| start))?;
        let goals = memory::collect(pairs.iter().map(|&[_, goal]| goal))?;
        Ok((records, self.question_between(starts, goals, spec, Asked::Batch, tell)?))
    }

    /// The same for ends that are cells already. Those of the spec are not looked at.
    pub fn question_between(
        &self,
        starts: Vec<Cell>,
        goals: Vec<Cell>,
        spec: &QuerySpec,
        asked: Asked,
        tell: Tell,
    ) -> Result<Question> {
        // Taken apart, so that a new option does not compile until it is used.
        let QuerySpec {
            start_costs,
            limit,
            inward,
            snap,
            closest,
            world,
            explain,
            threads,
            rules,
            starts: _,
            goals: _,
        } = spec;
        // The query copies its ends, and would abort if it could not.
        drop(memory::with_capacity::<Cell>(starts.len() + goals.len())?);
        let mut query = Query::from_any(&starts).to_any(&goals).start_costs(start_costs.iter().copied());
        query = query.rules(self.rules(rules, self.naming(spec), tell)?);
        if let Some(limit) = *limit {
            query = query.limit(limit);
        }
        match (*threads, asked) {
            (None, _) => {}
            (Some(_), Asked::Path) => tell(unused_option("threads", asked.noun())),
            (Some(threads), _) => query = query.threads(threads),
        }
        if *snap {
            query = query.snap();
        }
        match (inward, asked) {
            (false, _) => {}
            (true, Asked::Field) => query = query.inward(),
            (true, _) => tell(unused_option("inward", asked.noun())),
        }
        match (closest, asked) {
            (false, _) => {}
            (true, Asked::Path | Asked::Batch) => query = query.closest(),
            (true, _) => tell(unused_option("closest", asked.noun())),
        }
        let log = explain.then(Log::default);
        if let Some(log) = log.clone() {
            query = query.explain(move |run| log.add(run));
        }
        Ok(Question { query, starts, goals, ids: None, world: self.world && *world != Some(false), log })
    }

    /// A cell that a path may start or end on.
    pub fn usable(&self, cell: Cell) -> std::result::Result<Cell, fewest::Error> {
        if self.map.cost(cell).is_some() { Ok(cell) } else { self.map.distance(cell, cell).map(|_| cell) }
    }

    fn naming(&self, spec: &QuerySpec) -> Naming {
        Naming { world: spec.world.unwrap_or(self.world), clamp: spec.snap }
    }

    /// The places given, or else those that the map marks.
    fn ends(&self, given: Option<&[Place]>, end: End, naming: Naming, tell: Tell) -> Result<Located> {
        if let Some(places) = given {
            let located = self.locate(places, naming)?;
            for file in &located.empty_files {
                tell(Level::Warning.notice(Message::new(format_args!("{}: this file marks no cell", file.display()))));
            }
            return Ok(located);
        }
        let (marked, noun, option) = match end {
            End::Start => (self.info.starts(), "start", "from"),
            End::Goal => (self.info.goals(), "goal", "to"),
        };
        if marked.is_empty() {
            let cause = Message::new(format_args!("the map marks no {noun}, so give ")).hint(option, Setting::Any);
            return Err(self.blame(Error::from(cause).of_kind(ErrorKind::Invalid)));
        }
        Ok(Located::without_ids(memory::copy(marked)?))
    }

    fn snap(&self, cells: &mut [Cell], noun: &str, tell: Tell) -> Result<()> {
        for cell in cells.iter_mut().filter(|cell| self.map.cost(**cell).is_none()) {
            let free = self.map.snap(*cell).map_err(|error| self.blame(error))?;
            let note = format!("the {noun} {} was snapped to {}", self.show(*cell), self.show(free));
            tell(Level::Note.notice(Message::new(note)));
            *cell = free;
        }
        Ok(())
    }

    fn rules(&self, spec: &RulesSpec, naming: Naming, tell: Tell) -> Result<Rules> {
        let RulesSpec { turn, facing, fewest_turns, run, doors, collect, break_walls, one_way, arrows, portals, jump } =
            spec;
        let mut rules = Rules::new().break_walls(*break_walls).collect(self.locate(collect, naming)?.cells);
        if let Some(cost) = *turn {
            rules = rules.turn(cost);
        }
        if let Some(direction) = *facing {
            rules = rules.facing(direction);
            if turn.is_none() && run.is_none() && !fewest_turns {
                tell(unused_option("facing", "a question with no rule about turns or runs"));
            }
        }
        if *fewest_turns {
            rules = rules.fewest_turns();
        }
        if let Some((least, most)) = *run {
            rules = rules.run(least..=most);
        }
        if *jump {
            rules = rules.jump();
        }
        for door in doors {
            let cells = self.part_of_door(&door.cells, "there is no such door", naming, tell)?;
            rules = rules.door(cells, self.part_of_door(&door.keys, "it opens no door", naming, tell)?);
        }
        for (direction, places) in one_way {
            rules = rules.one_way(self.locate(places, naming)?.cells, *direction);
        }
        for (arrow, direction) in ARROWS.into_iter().filter(|_| *arrows) {
            rules = rules.one_way(self.lettered(&arrow.to_string())?, direction);
        }
        for portal in portals {
            let end = |places| self.one_cell(places, naming).map_err(|error| error.about("a portal"));
            rules = rules.portal(end(&portal.from)?, end(&portal.to)?, portal.cost);
        }
        Ok(rules)
    }

    /// One set of doors and keys may serve many levels, so a letter that this one lacks is no error.
    fn part_of_door(&self, places: &[Place], consequence: &str, naming: Naming, tell: Tell) -> Result<Vec<Cell>> {
        let [Place::Letters(letters)] = places else { return Ok(self.locate(places, naming)?.cells) };
        let cells = self.lettered(letters)?;
        if let Some(letter) = self.first_missing(letters, &cells) {
            tell(warning_about(&self.info, Message::new(format_args!("no cell holds {letter:?}, so {consequence}"))));
        }
        Ok(cells)
    }
}
