//! The files that a plan for many agents is written to.

use std::io::{self, Write};
use std::path::Path;

use fewest::{Fleet, Map};

use super::whole::write_whole;
use super::{choose, flat};
use crate::Georeference;
use crate::error::Result;
use crate::files::with_feature;
use crate::text::show_number;

#[derive(Clone, Copy, Debug)]
enum FleetFormat {
    Csv,
    Visualiser,
    Gif,
}

/// A file to write a [`Fleet`] to: `.csv` for rows, `.txt` for mapf-visualizer, or `.gif` for the plan in motion.
#[derive(Debug)]
pub struct FleetFile<'a> {
    path: &'a Path,
    format: FleetFormat,
}

impl<'a> FleetFile<'a> {
    /// Checks the extension, so that a wrong one is found before the search.
    pub fn new(path: &'a Path) -> Result<Self> {
        use FleetFormat::*;
        Ok(Self { path, format: choose(path, "plan", &[("csv", Csv), ("txt", Visualiser), ("gif", Gif)])? })
    }

    /// Writes the file. With `world`, a CSV has each cell's `x,y` too.
    pub fn write(&self, fleet: &Fleet, map: &Map, world: Option<&Georeference>) -> Result<()> {
        write_whole(self.path, |out| match self.format {
            FleetFormat::Csv => write_rows(out, fleet, map, world),
            FleetFormat::Visualiser => flat(map.shape()).and_then(|()| write_times(out, fleet)),
            FleetFormat::Gif => {
                flat(map.shape())?;
                with_feature!("pictures", super::animation::write(out, fleet, map))
            }
        })
    }
}

/// A row for each agent and each time up to the makespan.
fn write_rows(out: &mut impl Write, fleet: &Fleet, map: &Map, world: Option<&Georeference>) -> io::Result<()> {
    let layer = if map.shape().layers().is_some() { "layer," } else { "" };
    writeln!(out, "agent,time,{layer}row,col{}", if world.is_some() { ",x,y" } else { "" })?;
    let times = fleet.makespan() + 1;
    for (agent, path) in fleet.paths().iter().enumerate() {
        for (time, cell) in (0..times).map(|time| (time, path[time.min(path.len() - 1)])) {
            match world.map(|world| world.point(cell).map(show_number)) {
                Some([x, y]) => writeln!(out, "{agent},{time},{cell},{x},{y}"),
                None => writeln!(out, "{agent},{time},{cell}"),
            }?;
        }
    }
    Ok(())
}

/// A line for each time, with each agent's column and row.
fn write_times(out: &mut impl Write, fleet: &Fleet) -> io::Result<()> {
    for time in 0..=fleet.makespan() {
        write!(out, "{time}:")?;
        fleet.cells_at(time).try_for_each(|cell| write!(out, "({},{}),", cell.col(), cell.row()))?;
        writeln!(out)?;
    }
    Ok(())
}
