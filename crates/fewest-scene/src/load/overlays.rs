//! What is laid over a map by its coordinates: shapes, and the keepout and speed masks of nav2, which only raise costs.

use std::path::Path;

use fewest::Grid;

use fewest_io::internal::{Format, Result, doubles, need_readers, occupancy_of, width_for};
use fewest_io::{Error, Level, MapInfo, Message, Raster, ReadOptions, Reporter, Resolver};

use crate::options::Options;
use crate::options::types::Shapes;

/// As in nav2's own example: the darker a mask, the slower.
const USUAL_SPEED_SCALE: [f64; 2] = [100.0, -1.0];
const FULL_SPEED: f64 = 100.0;

pub(super) fn apply(
    grid: Grid,
    info: &MapInfo,
    options: &Options,
    files: &dyn Resolver,
    report: Reporter,
) -> Result<Grid> {
    let Options { barrier: barriers, burn: burns, keepout, speed_mask, speed_scale, .. } = options;
    if barriers.is_empty() && burns.is_empty() && keepout.is_none() && speed_mask.is_none() {
        return Ok(grid);
    }
    need_readers!();
    let shape = grid.shape();
    let mut costs = doubles(&grid)?;
    drop(grid);
    let (moves, _, model) = info.defaults();
    let burns = burns.iter().flat_map(|burn| burn.shapes.iter().map(|shapes| (shapes, burn.cost)));
    for (shapes, cost) in burns.chain(barriers.iter().map(|shapes| (shapes, f64::INFINITY))) {
        let shapes = match shapes {
            Shapes::File(path) => fewest_io::Shapes::read(path, None, files)?,
            Shapes::GeoJson(text) => fewest_io::Shapes::parse_with("", text.as_bytes(), None, files)?,
        };
        let width = width_for(options.moves.as_ref().unwrap_or(&moves), options.model.unwrap_or(model), cost);
        shapes.burn_into(&mut costs, cost, width, info, report)?;
    }
    if let Some(path) = keepout {
        visit_mask(path, info, files, report, |index, least| costs[index] = costs[index].max(least))?;
    }
    if let Some(path) = speed_mask {
        let [base, multiplier] = speed_scale.unwrap_or(USUAL_SPEED_SCALE);
        if !(base + multiplier).is_finite() {
            return Err(Message::option("speed_scale").then(" must be finite").refusal());
        }
        visit_mask(path, info, files, report, |index, cost| {
            // nav2 takes a limit of 0 for none.
            let percent = base + multiplier * occupancy_of(cost);
            if 0.0 < percent && percent < FULL_SPEED {
                costs[index] *= FULL_SPEED / percent;
            }
        })?;
    }
    Ok(Grid::new(shape, &costs)?)
}

/// Visits each of the map's cells whose centre a mask marks, with what that would cost on a map.
fn visit_mask(
    path: &Path,
    map: &MapInfo,
    files: &dyn Resolver,
    report: Reporter,
    mut visit: impl FnMut(usize, f64),
) -> Result<()> {
    let world = map.world().map_err(|_| {
        Error::invalid("a mask is laid by its coordinates, and the map has none").in_file(path.display())
    })?;
    let mut options = ReadOptions::default();
    options.unknown_is_free = true;
    let raster = Raster::parse_with(path, &files.read(path)?, &options, files)?;
    if !raster.info().is_of_format(Format::Ros) {
        let cause = format!("a mask is the YAML of a ROS map, and this is {}", raster.info().format());
        return Err(Error::invalid(cause).in_file(path.display()));
    }
    let (mask, info) = raster.split()?;
    let its_world = info.world()?;
    let mut marks_any = false;
    for index in 0..map.shape().cells() {
        let Some(cell) = its_world.cell_if_any(world.point(map.shape().cell(index))) else { continue };
        let cost = mask.cost(cell).unwrap_or(f64::INFINITY);
        if occupancy_of(cost) > 0.0 {
            marks_any = true;
            visit(index, cost);
        }
    }
    if !marks_any {
        report(Level::Warning.about(path.display(), Message::new("this mask marks no cell of the map")));
    }
    Ok(())
}
