//! What is laid over a chunked map, a chunk at a time: classes, shapes, heights and people.

use fewest::TravelMode;
use fewest::internal::memory;
use fewest_io::internal::{Excerpt, Part, Result, need_readers};
use fewest_io::{Disk, Raster, Reporter};

use super::chunked::ChunkedMap;
use super::population::{Catchments, read_people, tell_of_people};
use crate::load::Source;
use crate::load::burns::Burns;
use crate::load::reading::Cells;
use crate::options::Options;

/// The row-major index within a chunk at which some cells begin, their number, their cost, and the code of their mode.
pub type PaintedRun = [f64; 4];

/// A legend as text, and the rows of some speeds.
pub type Classes = (String, Vec<(String, f64, String)>);

/// The people of a chunked field.
pub enum People {
    /// A raster, and its band.
    File(std::path::PathBuf, Option<usize>),
    /// The part of an array that a chunk needs.
    Excerpt(Box<Excerpt>),
}

impl ChunkedMap {
    /// The legend or the speeds, read once, so that workers need none of the client's files.
    pub fn classes(&self) -> Result<Classes> {
        let legend = self
            .options
            .read_legend(&*self.files)?
            .pairs()
            .map(|(key, value)| format!("{key}={value}"))
            .collect::<Vec<_>>();
        let rows = self.speeds.iter().flat_map(|speeds| speeds.rows());
        Ok((legend.join(","), rows.map(|(class, speed, mode)| (class.into(), speed, mode.to_string())).collect()))
    }

    /// What its shapes make of each chunk, in row-major order. The cuts along each axis begin with 0.
    pub fn burns(&self, [row_cuts, col_cuts]: [&[usize]; 2], report: Reporter) -> Result<Vec<Vec<PaintedRun>>> {
        need_readers!();
        let (across, cols) = (col_cuts.len() - 1, self.info.shape().cols());
        let mut chunks = memory::filled((row_cuts.len() - 1) * across, Vec::new())?;
        let burns =
            Burns { info: &self.info, options: &self.options, speeds: self.speeds.as_ref(), files: &*self.files };
        let chunk_along = |cuts: &[usize], cell: usize| cuts.partition_point(|&cut| cut <= cell) - 1;
        burns.visit(report, &mut |run, (cost, mode)| {
            let (row, first) = (run.start / cols, run.start % cols);
            let (band, end) = (chunk_along(row_cuts, row), first + run.len());
            (chunk_along(col_cuts, first)..=chunk_along(col_cuts, end - 1)).try_for_each(|chunk| {
                let (left, right) = (col_cuts[chunk], col_cuts[chunk + 1]);
                let start = (row - row_cuts[band]) * (right - left) + first.max(left) - left;
                let run = [start as f64, (end.min(right) - first.max(left)) as f64, cost, f64::from(mode as u8)];
                memory::push(&mut chunks[band * across + chunk], run)
            })
        })?;
        Ok(chunks)
    }

    /// Reports how a raster of people lies over the map.
    pub fn tell_of_people(&self, people: People, report: Reporter) -> Result<()> {
        tell_of_people(self.excerpt(people, &Part { rows: 0..1, cols: 0..1 })?.info(), &self.info, report)
    }

    /// The numbers of a [`Population`](crate::Population) for one chunk, each cell of which has one of so many zones.
    pub fn count_people(
        &self,
        people: People,
        cells: &Part,
        distances: &[f64],
        (zone_of, zones): (&[i32], usize),
        reaches: &[f64],
    ) -> Result<Vec<f64>> {
        let catchments = Catchments { cells, distances, zone: |index: usize| zone_of[index], zones };
        catchments.count(&self.excerpt(people, cells)?, &self.info, reaches, Some(1))
    }

    fn excerpt(&self, people: People, cells: &Part) -> Result<Excerpt> {
        match people {
            People::File(path, band) => {
                read_people(Source::File(path), band, Some(1), (&self.info, cells), &*self.files)
            }
            People::Excerpt(excerpt) => Ok(*excerpt),
        }
    }
}

/// A chunk's costs and, if it has speeds, its modes.
pub fn price_chunk(values: Raster, mut options: Options, runs: &[PaintedRun]) -> Result<(Vec<f64>, Vec<TravelMode>)> {
    let speeds = options.read_speeds(&Disk)?;
    let Cells { grid, mut modes, .. } =
        Cells::read(Source::Array(values.into()), &mut options, speeds.as_ref(), &Disk)?;
    let mut costs = grid.into_costs()?;
    for &[start, len, cost, mode] in runs {
        let cells = start as usize..(start + len) as usize;
        costs[cells.clone()].fill(cost);
        modes.get_mut(cells).unwrap_or_default().fill(TravelMode::of_code(mode as u8));
    }
    Ok((costs, modes))
}
