//! What a map is asked.

use std::mem::MaybeUninit;

use fewest::Query;
use fewest_io::scene::{Asked, Place, QuerySpec, Question, Route, Scene, Tell};

use crate::boundary::{Buffer, array, emptied, need, read};
use crate::cell::{Cell, places_of, plain_cells};
use crate::field::Field;
use crate::map::Map;
use crate::options::Options;
use crate::path::Path;
use crate::status::{Outcome, Status, guard, invalid};

/// The header's `FEWEST_UNLISTED`, which `cbindgen.toml` defines.
const UNLISTED: usize = usize::MAX;

/// `None` if they are unlisted.
type Ends<'a> = Option<&'a [Cell]>;

/// # Safety
/// As for [`array`].
unsafe fn ends<'a>(cells: *const Cell, count: usize, name: &str) -> Outcome<Ends<'a>> {
    if cells.is_null() && count == UNLISTED {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    unsafe { array(cells, count, name) }.map(Some)
}

fn list(places: &mut Option<Vec<Place>>, cells: Ends, option: &str) -> Outcome {
    match (cells, &places) {
        (Some(_), Some(_)) => return Err(invalid(format_args!("the call lists these ends, so leave out `{option}`"))),
        (Some(cells), None) => *places = Some(places_of(cells)?),
        (None, _) => {}
    }
    Ok(())
}

impl Map {
    fn ask<T>(
        &self,
        asked: Asked,
        [starts, goals]: [Ends; 2],
        options: Option<&Options>,
        answer: impl FnOnce(&Scene, Question, Tell) -> Result<T, fewest_io::Error>,
    ) -> Outcome<T> {
        let options = Options::or_none(options);
        let mut spec: QuerySpec = options.spec()?;
        list(&mut spec.starts, starts, "from")?;
        list(&mut spec.goals, goals, "to")?;
        if asked == Asked::Field && spec.goals.is_some() {
            return Err(invalid("a field has no goals, so leave out `to`"));
        }
        options.audience(self.audience).hear(|tell| {
            let scene = read(&self.scene)?;
            let mut question = scene.question(&spec, asked, tell)?;
            if options.can_be_cancelled() {
                question = question.watched(options.watch()?);
            }
            Ok(answer(&scene, question, tell)?)
        })
    }

    /// For free cells, and options that were checked before. With `None`, the question must take the usual way.
    #[inline]
    fn ask_on_terms<T>(
        &self,
        asked: Asked,
        [starts, goals]: [&[Cell]; 2],
        options: Option<&Options>,
        answer: impl FnOnce(&fewest::Map, &Query) -> Result<T, fewest::Error>,
    ) -> Option<Outcome<T>> {
        let scene = self.scene.read().ok()?;
        let terms = Options::or_none(options).terms(&scene, asked)?;
        let query = scene.query_on(terms, plain_cells(starts)?, plain_cells(goals)?)?;
        Some(answer(&scene.map, &query).map_err(|error| scene.blame(error).into()))
    }

    /// The same for two cells. With no options they need no query, and the usual way words any error.
    #[inline]
    fn ask_quickly<T>(
        &self,
        [start, goal]: [Cell; 2],
        options: Option<&Options>,
        by_cells: impl FnOnce(&fewest::Map, fewest::Cell, fewest::Cell) -> Result<T, fewest::Error>,
        by_query: impl FnOnce(&fewest::Map, &Query) -> Result<T, fewest::Error>,
    ) -> Option<Outcome<T>> {
        if options.is_some() {
            return self.ask_on_terms(Asked::Path, [&[start], &[goal]], options, by_query);
        }
        by_cells(&self.scene.read().ok()?.map, start.plain()?, goal.plain()?).ok().map(Ok)
    }

    fn route(&self, ends: [Ends; 2], options: Option<&Options>) -> Outcome<Option<Route>> {
        self.ask(Asked::Path, ends, options, |scene, question, tell| {
            let path = scene.ask(&question, tell, |map, query| map.searcher().path(query))?;
            Ok(path.map(|path| question.route(path)))
        })
    }
}

/// A best path; NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_path(
    map: Option<&Map>,
    start: Cell,
    goal: Cell,
    options: Option<&Options>,
    path: Option<&mut MaybeUninit<Option<Box<Path>>>>,
) -> Status {
    guard(|| {
        let path = emptied(path, "path")?;
        let map = need(map, "map")?;
        let search = |map: &fewest::Map, query: &Query| map.searcher().path(query);
        *path = match map.ask_quickly([start, goal], options, fewest::Map::path, search) {
            Some(found) => found?.map(Route::from).map(Path::boxed),
            None => map.route([Some(&[start]), Some(&[goal])], options)?.map(Path::boxed),
        };
        Ok(())
    })
}

/// The cost of that path alone, which is quicker; INFINITY if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_distance(
    map: Option<&Map>,
    start: Cell,
    goal: Cell,
    options: Option<&Options>,
    distance: Option<&mut MaybeUninit<f64>>,
) -> Status {
    guard(|| {
        let distance = need(distance, "distance")?;
        let map = need(map, "map")?;
        let search = |map: &fewest::Map, query: &Query| map.searcher().distance(query);
        let found = match map.ask_quickly([start, goal], options, fewest::Map::distance, search) {
            Some(found) => found?,
            None => map.ask(Asked::Path, [Some(&[start]), Some(&[goal])], options, |scene, question, tell| {
                scene.ask(&question, tell, search)
            })?,
        };
        distance.write(found.unwrap_or(f64::INFINITY));
        Ok(())
    })
}

/// A best path from any start to any goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_path_any(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    path: Option<&mut MaybeUninit<Option<Box<Path>>>>,
) -> Status {
    guard(|| {
        let path = emptied(path, "path")?;
        // SAFETY: the rule for pointers.
        let ends = unsafe { [ends(starts, start_count, "starts")?, ends(goals, goal_count, "goals")?] };
        *path = need(map, "map")?.route(ends, options)?.map(Path::boxed);
        Ok(())
    })
}

/// The distance of every cell from its nearest source, or with the option "inward", to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_field(
    map: Option<&Map>,
    sources: *const Cell,
    count: usize,
    options: Option<&Options>,
    field: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    guard(|| {
        let field = emptied(field, "field")?;
        // SAFETY: the rule for pointers.
        let sources = unsafe { ends(sources, count, "sources") }?;
        let (found, query) = need(map, "map")?.ask(Asked::Field, [sources, None], options, Scene::field)?;
        *field = Some(Field::boxed(found, query));
        Ok(())
    })
}

/// The cells within the option "limit" of a source, nearest first, and their distances, in time for those alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_in_range(
    map: Option<&Map>,
    sources: *const Cell,
    source_count: usize,
    options: Option<&Options>,
    cells: *mut Cell,
    distances: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (sources, cells, distances) = unsafe {
            (
                ends(sources, source_count, "sources")?,
                Buffer::new(cells, capacity, "cells")?,
                Buffer::new(distances, capacity, "distances")?,
            )
        };
        let within = need(map, "map")?.ask(Asked::Field, [sources, None], options, |scene, question, tell| {
            scene.ask(&question, tell, |map, query| map.searcher().in_range(query))
        })?;
        cells.list(within.iter().map(|&(cell, _)| cell.into()), count)?;
        distances.fill(within.iter().map(|&(_, distance)| distance));
        Ok(())
    })
}

/// For every cell, row by row, the cost of the best path from a start to a goal by way of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_corridor(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    costs: *mut f64,
    count: usize,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (starts, goals, costs) = unsafe {
            (
                ends(starts, start_count, "starts")?,
                ends(goals, goal_count, "goals")?,
                Buffer::new(costs, count, "costs")?,
            )
        };
        costs.of_exactly(map.shape.cells())?.fill(map.ask(
            Asked::Corridor,
            [starts, goals],
            options,
            |scene, question, tell| scene.ask(&question, tell, |map, query| map.searcher().corridor(query)),
        )?);
        Ok(())
    })
}

/// The cost from each start to the goal at the same place in its list. A batch takes all cores, or "threads".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_distances(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    distances: *mut f64,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (starts, goals, distances) = unsafe {
            (
                array(starts, count, "starts")?,
                array(goals, count, "goals")?,
                Buffer::new(distances, count, "distances")?,
            )
        };
        let map = need(map, "map")?;
        let answer = |scene: &Scene, question, tell: Tell| scene.distances(&question, tell);
        match map.ask_on_terms(Asked::Pairs, [starts, goals], options, fewest::Map::distances) {
            Some(costs) => distances.fill(costs?.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY))),
            None => distances.fill(map.ask(Asked::Pairs, [Some(starts), Some(goals)], options, answer)?),
        }
        Ok(())
    })
}

/// A best path for each of those pairs, or NULL. Each is yours to free. If the call fails, none is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_paths(
    map: Option<&Map>,
    starts: *const Cell,
    goals: *const Cell,
    count: usize,
    options: Option<&Options>,
    paths: *mut Option<Box<Path>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (starts, goals, paths) = unsafe {
            (array(starts, count, "starts")?, array(goals, count, "goals")?, Buffer::new(paths, count, "paths")?)
        };
        let answer = |scene: &Scene, question, tell: Tell| scene.paths(&question, tell);
        let routes = need(map, "map")?.ask(Asked::Pairs, [Some(starts), Some(goals)], options, answer)?;
        paths.fill(routes.into_iter().map(|route| route.map(Path::boxed)));
        Ok(())
    })
}

/// For each start, a row of its costs to every goal. `count` is their product.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_matrix(
    map: Option<&Map>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&Options>,
    costs: *mut f64,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (starts, goals, costs) = unsafe {
            (
                array(starts, start_count, "starts")?,
                array(goals, goal_count, "goals")?,
                Buffer::new(costs, count, "costs")?,
            )
        };
        let costs = costs.of_exactly(start_count.saturating_mul(goal_count))?;
        costs.fill(need(map, "map")?.ask(
            Asked::Matrix,
            [Some(starts), Some(goals)],
            options,
            |scene, question, tell| scene.ask(&question, tell, |map, query| question.matrix(map, query)),
        )?);
        Ok(())
    })
}

/// Whether the straight line between two cells' centres enters no wall and crosses no fence.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_sees(map: Option<&Map>, a: Cell, b: Cell, sees: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        need(sees, "sees")?.write(read(&map.scene)?.map.sees(a.within(map.shape)?, b.within(map.shape)?)?);
        Ok(())
    })
}
