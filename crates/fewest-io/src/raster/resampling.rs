//! Rasters that lie over a map on grids of their own: heights, and counts such as people.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use fewest::internal::{memory, threads};

use super::{Values, formats};
use crate::error::message::Message;
use crate::error::{Error, Result, refuse};
use crate::geo::warp::{BLOCK, Part, Position, Stretch, Warp};
use crate::text::numbers::with_numbers;
use crate::{MapInfo, Raster, ReadOptions, Resolver};

/// The share of a map that a layer covers is sampled at so many cells each way.
const SAMPLES: usize = 128;
/// A cell that is turned against the map is spread in pieces, none of which is askew by more of a map's cell.
const MOST_SKEW: f64 = 0.25;

/// The part of a raster that is needed for some cells of a map.
#[derive(Clone, Debug)]
pub struct Excerpt {
    whole: MapInfo,
    part: Part,
    raster: Arc<Raster>,
}

/// Compiles `$body` for each type of number, with `$number` giving that of a cell by its index.
macro_rules! with_reader {
    ($raster:expr, $number:ident => $body:expr) => {
        match &$raster.values {
            Values::Numbers(numbers) => with_numbers!(numbers, values => {
                let $number = $raster.reader(values);
                $body
            }),
            _ => {
                let numbers = $raster.numbers()?;
                let $number = |index: usize| numbers[index];
                $body
            }
        }
    };
}

impl Excerpt {
    /// All of a raster.
    pub fn of(raster: Arc<Raster>) -> Self {
        Self { whole: raster.info.clone(), part: Part::whole(raster.shape()), raster }
    }

    /// A raster that is a part of another.
    pub fn within(whole: MapInfo, part: Part, raster: Raster) -> Result<Self> {
        if part.shape() != raster.shape() {
            refuse!("a part of {} cells cannot hold {}", part.shape(), raster.shape());
        }
        Ok(Self { whole, part, raster: raster.into() })
    }

    /// Reads what lies under some cells of a map. Of a GeoTIFF, the rest is not read.
    pub fn read(path: &Path, options: &ReadOptions, files: &dyn Resolver, map: &MapInfo, cells: &Part) -> Result<Self> {
        let needed = |layer: &MapInfo| layer.part_under(map, cells);
        let read = formats::read_part(path, options, files, &needed).map_err(|error| error.in_file(path.display()))?;
        let Some((mut raster, whole, part)) = read else {
            return Ok(Self::of(Raster::parse_with(path, &files.read(path)?, options, files)?.into()));
        };
        raster.info.name = path.display().to_string();
        Self::within(
            MapInfo { shape: whole.shape, georeference: whole.georeference, ..raster.info.clone() },
            part,
            raster,
        )
    }

    /// What its file says of the whole raster.
    pub fn info(&self) -> &MapInfo {
        &self.whole
    }

    /// The layer's cells that may lie under some of a map's. Far from a map, its projection means nothing.
    pub fn part_under(&self, map: &MapInfo, cells: &Part) -> Result<Part> {
        let Part { rows, cols } = self.whole.part_under(map, cells)?;
        let shared = |a: Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Ok(Part { rows: shared(rows, &self.part.rows), cols: shared(cols, &self.part.cols) })
    }

    /// The layer's numbers on some cells of a map: bilinear, or their mean where they are finer. NaN where it has none.
    pub fn interpolated(&self, map: &MapInfo, cells: &Part, most_threads: Option<usize>) -> Result<Vec<f64>> {
        if self.part == *cells && map.is_cell_for_cell(&self.whole) {
            return self.raster.numbers();
        }
        let mut found = memory::zeros(cells.shape().cells())?;
        let bands = found.chunks_mut(BLOCK * cells.cols.len()).zip(cells.rows.clone().step_by(BLOCK));
        let threads = threads::worth_starting(most_threads, cells.shape().cells());
        with_reader!(self.raster, number => threads::try_each(threads, bands, || map.warp_to(&self.whole), |warp, (found, top)| {
            let band = Part { rows: top..(top + BLOCK).min(cells.rows.end), cols: cells.cols.clone() };
            found.fill(f64::NAN);
            warp.visit(&band, &mut |stretch| {
                self.interpolate(stretch, &number, &mut found[band.index(stretch.row, stretch.cols.start)..]);
            });
            Ok(())
        }))?;
        Ok(found)
    }

    /// The mean over a box one cell wide is bilinear interpolation, so a box serves for both.
    #[inline(always)]
    fn interpolate(&self, stretch: &Stretch, number: &impl Fn(usize) -> f64, found: &mut [f64]) {
        let size = stretch.cell_size().map(|size| size.max(1.0));
        let is_finer = size[0] * size[1] > 1.1;
        for (col, found) in stretch.cols.clone().zip(found) {
            let centre = stretch.centre(col);
            if self.part.index_at(centre).is_some_and(|nearest| is_finer || number(nearest).is_finite()) {
                let (mut sum, mut weights) = (-0.0, 0.0);
                self.part.overlaps(centre, size, |index, weight| {
                    let number = number(index);
                    if number.is_finite() {
                        sum += number * weight;
                        weights += weight;
                    }
                });
                *found = if weights > 0.0 { sum / weights } else { f64::NAN };
            }
        }
    }

    /// Shares out the counts in a band of its cells among the cells of a map that each covers, so that their total is
    /// kept. `take` gets the index among `cells`, and a share.
    pub fn spread(&self, band: &Part, map: &MapInfo, cells: &Part, mut take: impl FnMut(usize, f64)) -> Result<()> {
        let warp = map.warp_from(&self.whole)?;
        let mut negative = None;
        with_reader!(self.raster, number => warp.visit(band, &mut |stretch| {
            let pieces = Pieces::of(stretch);
            for col in stretch.cols.clone() {
                let count = number(self.part.index(stretch.row, col));
                if count > 0.0 && count.is_finite() {
                    pieces.spread(count, stretch.centre(col), cells, &mut take);
                } else if count < 0.0 {
                    negative.get_or_insert((stretch.row, col, count));
                }
            }
        }));
        negative.map_or(Ok(()), |(row, col, count)| {
            let cause = format!("cell {row},{col} holds {count}, but a count is 0 or more; declare it as NoData");
            Err(Error::invalid(cause).in_file(self.whole.name()))
        })
    }
}

/// A cell as boxes on the map.
struct Pieces<'a> {
    stretch: &'a Stretch,
    /// The number of boxes along each side.
    count: usize,
    size: Position,
    per_area: f64,
}

impl<'a> Pieces<'a> {
    fn of(stretch: &'a Stretch) -> Self {
        let skew = (0..2).map(|axis| stretch.a_row[axis].abs().min(stretch.a_col[axis].abs())).fold(0.0, f64::max);
        let [tall, wide] = stretch.cell_size();
        let count = (skew / MOST_SKEW).min(tall.max(wide)).ceil().clamp(1.0, 256.0);
        let size = [tall, wide].map(|size| size.max(1e-4) / count);
        Self { stretch, count: count as usize, size, per_area: 1.0 / (size[0] * size[1] * count * count) }
    }

    #[inline(always)]
    fn spread(&self, amount: f64, centre: Position, cells: &Part, take: &mut impl FnMut(usize, f64)) {
        let density = amount * self.per_area;
        if self.count == 1 {
            return cells.overlaps(centre, self.size, |index, area| take(index, density * area));
        }
        let offsets = || (0..self.count).map(|piece| (piece as f64 + 0.5) / self.count as f64 - 0.5);
        for (down, across) in offsets().flat_map(|down| offsets().map(move |across| (down, across))) {
            let Stretch { a_row, a_col, .. } = self.stretch;
            let centre = [0, 1].map(|axis| centre[axis] + down * a_row[axis] + across * a_col[axis]);
            cells.overlaps(centre, self.size, |index, area| take(index, density * area));
        }
    }
}

impl MapInfo {
    /// The warp from this map's cells to a layer's.
    pub(crate) fn warp_to<'a>(&'a self, layer: &'a Self) -> Result<Warp<'a>> {
        self.warp(layer, false)
    }

    fn warp_from<'a>(&'a self, layer: &'a Self) -> Result<Warp<'a>> {
        self.warp(layer, true)
    }

    fn warp<'a>(&'a self, layer: &'a Self, is_to_map: bool) -> Result<Warp<'a>> {
        let aligned = if is_to_map { layer.alignment_in(self) } else { self.alignment_in(layer) };
        let warp = match (aligned, self.georeference().zip(layer.georeference())) {
            (Some(alignment), _) => Ok(Warp::Aligned(alignment)),
            (None, Some((ours, theirs))) => Warp::resampled(ours, theirs, is_to_map),
            (None, None) => Err(Error::new(format_args!(
                "it has {} cells, but the map has {}; to be resampled, both need a place in the world",
                layer.shape, self.shape
            ))),
        };
        warp.map_err(|error| error.in_file(&layer.name))
    }

    /// The cells of this layer that are needed for some of a map's.
    #[doc(hidden)]
    pub fn part_under(&self, map: &Self, cells: &Part) -> Result<Part> {
        Ok(map.warp_to(self)?.reach(cells, self.shape))
    }

    /// Tells how this layer is put on a map, and what follows where it leaves that uncovered. One that misses the map is
    /// refused.
    #[doc(hidden)]
    pub fn notes_over(&self, map: &Self, method: &str, consequence: &str) -> Result<Vec<Message>> {
        let mut notes = self.warnings.clone();
        if self.shape == map.shape && map.is_cell_for_cell(self) {
            return Ok(notes);
        }
        let warp = map.warp_to(self)?;
        let covered = share_within(&warp, map, self);
        if covered == 0.0 && share_within(&map.warp_from(self)?, self, map) == 0.0 {
            return Err(Error::invalid("it lies elsewhere than the map, and covers none of it").in_file(&self.name));
        }
        if let Warp::Resampled { to, transformation, .. } = warp {
            let system = transformation.and(to.system_name()).map_or(String::new(), |name| format!(" from {name}"));
            notes.push(Message::new(format_args!("resampled{system} to the map's grid, {method}")));
        }
        if covered < 1.0 {
            let share = match (100.0 * (1.0 - covered)).round() {
                0.0 => "less than 1%".into(),
                100.0 => "more than 99%".into(),
                percent => format!("{percent}%"),
            };
            notes.push(Message::new(format_args!("it leaves {share} of the map uncovered{consequence}")));
        }
        Ok(notes)
    }
}

/// The share of a grid's cells whose centres lie on another, by a sample that has its first and its last.
fn share_within(warp: &Warp, grid: &MapInfo, other: &MapInfo) -> f64 {
    let centres = |side: usize| {
        let count = side.min(SAMPLES);
        (0..count).map(move |sample| (sample * (side - 1) / (count - 1).max(1)) as f64 + 0.5)
    };
    let samples = || centres(grid.shape.rows()).flat_map(|row| centres(grid.shape.cols()).map(move |col| [row, col]));
    let all = Part::whole(other.shape);
    let within = samples().filter_map(|centre| all.index_at(warp.position(centre)?));
    within.count() as f64 / samples().count() as f64
}
