//! Keyword arguments as specs. One that is `None` was not given.

use std::path::PathBuf;
use std::str::FromStr;

use fewest::internal::memory;
use fewest::{Direction, Globe, Moves, Slope};
use fewest_io::Disk;
use fewest_io::scene::{Door, Elevation, Limit, MapSpec, Pairs, Place, QuerySpec, legend_named, slope_named};
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::errors::{OrRaise, naming_option, unknown_option};
use crate::grid::Layer;
use crate::places::{places, places_if_any};

type Any<'py> = Bound<'py, PyAny>;

pub fn map_spec(options: &Bound<PyDict>) -> PyResult<MapSpec> {
    fill(MapSpec::default(), options, set_map_option)
}

pub fn query_spec(starts: Option<&Any>, goals: Option<&Any>, options: &Bound<PyDict>) -> PyResult<QuerySpec> {
    let spec = QuerySpec { starts: places_if_any(starts)?, goals: places_if_any(goals)?, ..QuerySpec::default() };
    fill(spec, options, set_query_option)
}

/// `set` tells whether it knows an option.
fn fill<S>(mut spec: S, options: &Bound<PyDict>, set: fn(&mut S, &str, &Any) -> PyResult<bool>) -> PyResult<S> {
    for (name, value) in options.iter().filter(|(_, value)| !value.is_none()) {
        let name: String = name.extract()?;
        if !set(&mut spec, &name, &value).map_err(|error| naming_option(options.py(), &name, error))? {
            return Err(unknown_option(&name));
        }
    }
    Ok(spec)
}

fn parsed<T: FromStr<Err: Into<fewest_io::Error>>>(value: &Any) -> PyResult<T> {
    value.str()?.extract::<String>()?.parse::<T>().or_raise()
}

fn set_map_option(spec: &mut MapSpec, name: &str, value: &Any) -> PyResult<bool> {
    match name {
        "moves" => spec.moves = Some(moves(value)?),
        "corners" => spec.corners = Some(parsed(value)?),
        "model" => spec.model = Some(parsed(value)?),
        "spacing" => spec.spacing = Some(value.extract::<f64>().map(|size| vec![size]).or_else(|_| value.extract())?),
        "elevation" => spec.elevation = Some(elevation(value)?),
        "elevation_band" => spec.elevation_band = Some(value.extract()?),
        "height_unit" => spec.height_unit = Some(parsed(value)?),
        "size" => spec.size = Some(value.extract()?),
        "radius" => spec.radius = Some(value.extract()?),
        "clearance" => spec.clearance = Some(value.extract::<[f64; 2]>()?.into()),
        "world" => spec.world = value.is_truthy()?,
        "planar" => spec.planar = value.is_truthy()?,
        "_globe" => spec.globe = Some(Globe::of_numbers(value.extract()?)),
        "barrier" => spec.masks.barriers = places(value)?,
        "burn" => {
            for (shapes, cost) in value.extract::<Vec<(Any, f64)>>()? {
                spec.masks.burns.push((places(&shapes)?, cost));
            }
        }
        "slope" => spec.slope = Some(slope(value)?),
        "max_climb" => spec.max_climb = Some(value.extract()?),
        "max_drop" => spec.max_drop = Some(value.extract()?),
        "max_slope" => spec.max_slope = Some(value.extract()?),
        "fence" => spec.edges.fences = pairs(value)?,
        "edge" => spec.edges.costs = pairs(value)?,
        "portal" => spec.edges.portals = pairs(value)?,
        "one_way" if value.is_instance_of::<PyBool>() => spec.edges.arrows = value.is_truthy()?,
        "one_way" => spec.edges.one_way = one_way(value)?,
        "wrap" => spec.edges.wrap = Some(parsed(value)?),
        "keepout" => spec.masks.keepout = Some(value.extract()?),
        "speed_mask" => spec.masks.speed_mask = Some(value.extract()?),
        "speed_scale" => spec.masks.speed_scale = Some(value.extract::<[f64; 2]>()?.into()),
        _ => return Ok(false),
    }
    Ok(true)
}

/// A map's own, and how to read its file or its array.
pub fn file_spec(options: &Bound<PyDict>) -> PyResult<MapSpec> {
    fill(MapSpec::default(), options, |spec, name, value| {
        match name {
            "legend" => spec.reading.legend = legend_named(&value.extract::<String>()?, &Disk).or_raise()?,
            "format" => spec.reading.format = Some(parsed(value)?),
            "level" => spec.reading.level = Some(value.extract()?),
            "wall" => spec.reading.wall = Some(parsed(value)?),
            "band" => spec.reading.band = Some(value.extract()?),
            "layer" => spec.reading.layers = value.extract()?,
            "unknown_is_free" => spec.reading.unknown_is_free = value.extract()?,
            "index" => spec.index = Some(value.extract()?),
            _ => return set_map_option(spec, name, value),
        }
        Ok(true)
    })
}

fn moves(value: &Any) -> PyResult<Moves> {
    match value.extract::<Vec<[i32; 2]>>() {
        Ok(offsets) => Ok(Moves::Offsets(offsets.into_iter().map(Into::into).collect())),
        Err(_) => parsed(value),
    }
}

/// A name, a file, or rows of two numbers.
fn slope(value: &Any) -> PyResult<Slope> {
    match value.extract::<PathBuf>() {
        Ok(text) => slope_named(&text.to_string_lossy(), &Disk).or_raise(),
        Err(_) => Ok(Slope::Table(value.extract::<Vec<[f64; 2]>>()?.into_iter().map(Into::into).collect())),
    }
}

/// As `_edges.pairs` has them.
fn pairs(value: &Any) -> PyResult<Vec<Pairs>> {
    let each = |item: Any| match item.extract::<(Any, Any, Vec<f64>)>() {
        Ok((from, to, costs)) => Ok(Pairs::Places { from: places(&from)?, to: places(&to)?, costs }),
        Err(_) => item.extract().map(Pairs::File),
    };
    value.extract::<Vec<Any>>()?.into_iter().map(each).collect()
}

fn one_way(value: &Any) -> PyResult<Vec<(Direction, Vec<Place>)>> {
    let each = |(direction, cells): (Any, Any)| Ok((parsed(&direction)?, places(&cells)?));
    value.extract::<Vec<(Any, Any)>>()?.into_iter().map(each).collect()
}

/// `...` stands for the map's own numbers.
fn elevation(value: &Any) -> PyResult<Elevation> {
    if value.is(value.py().Ellipsis()) {
        return Ok(Elevation::Own);
    } else if value.hasattr("facts")? {
        return Ok(Elevation::Raster(value.extract::<Layer>()?.into_raster()?.0.into()));
    }
    match value.extract::<PyReadonlyArrayDyn<f64>>() {
        Ok(heights) => memory::copy(heights.as_slice()?).map(Elevation::Heights).or_raise(),
        Err(_) => value.extract().map(Elevation::File),
    }
}

fn set_query_option(spec: &mut QuerySpec, name: &str, value: &Any) -> PyResult<bool> {
    let rules = &mut spec.rules;
    match name {
        "limit" if value.is_instance_of::<PyString>() && value.contains("%")? => spec.limit = Some(parsed(value)?),
        "limit" => spec.limit = Some(Limit::Cost(value.extract()?)),
        "id" => spec.id = Some(value.extract()?),
        "start_costs" => spec.start_costs = value.extract()?,
        "inward" => spec.inward = value.is_truthy()?,
        "snap" => spec.snap = value.is_truthy()?,
        "snap_within" => spec.snap_within = Some(value.extract()?),
        "skip_walls" => spec.skip_walls = value.is_truthy()?,
        "places_band" => spec.places_band = Some(value.extract()?),
        "closest" => spec.closest = value.is_truthy()?,
        "world" => spec.world = Some(value.is_truthy()?),
        "explain" => spec.explain = value.is_truthy()?,
        "threads" => spec.threads = Some(value.extract()?),
        "turn" => rules.turn = Some(value.extract()?),
        "facing" => rules.facing = Some(parsed(value)?),
        "fewest_turns" => rules.fewest_turns = value.is_truthy()?,
        "break_walls" => rules.break_walls = value.extract()?,
        "collect" => rules.collect = places(value)?,
        "via" => rules.via = places(value)?,
        "any_order" => rules.any_order = value.is_truthy()?,
        "avoid" => spec.avoid = places(value)?,
        "jump" => rules.jump = value.is_truthy()?,
        "run" => {
            let [least, most] = value.extract::<[Option<usize>; 2]>()?;
            rules.run = Some((least.unwrap_or(1), most.unwrap_or(usize::MAX)));
        }
        "door" => {
            for (cells, keys) in value.extract::<Vec<(Any, Any)>>()? {
                rules.doors.push(Door { cells: places(&cells)?, keys: places(&keys)? });
            }
        }
        "one_way" => rules.one_way = one_way(value)?,
        "portal" => rules.portals = pairs(value)?,
        _ => return Ok(false),
    }
    Ok(true)
}
