//! The people within some costs of each source.

use std::io::{self, Write};

use fewest::internal::{memory, threads};
use fewest_io::internal::{Excerpt, Part, Result, Role, listed, refuse, write_population};
use fewest_io::{Id, Level, MapInfo, Raster, ReadOptions, Reporter, Resolver};

use crate::load::Source;

/// People are counted in at most so many bands of rows, whatever the threads, so that the sums are always the same.
const MOST_BANDS: usize = 16;
const LEAST_CELLS_A_BAND: usize = 1 << 18;

/// For each source and each of some costs, the people whose nearest source it is, and who are within that cost.
#[derive(Clone, Debug)]
pub struct Population {
    pub(super) ids: Vec<Id>,
    pub(super) costs: Vec<f64>,
    /// A row for each source, and a last one for those who are out of reach.
    pub(super) people: Vec<f64>,
}

impl Population {
    /// Each id, cost and number of people. The last rows have no id: they count those whom no source reaches within each
    /// cost. So the rows of any one cost add up to all the people on the map.
    pub fn rows(&self) -> impl Iterator<Item = (Option<&Id>, f64, f64)> {
        let ids = self.ids.iter().map(Some).chain([None]);
        let keys = ids.flat_map(|id| self.costs.iter().map(move |&cost| (id, cost)));
        keys.zip(&self.people).map(|((id, cost), &people)| (id, cost, people))
    }

    /// Writes the rows `id,cost,population`.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        write_population(out, self.rows())
    }
}

/// The costs of a table. With none, it counts all who are reached.
pub fn costs_of_table(given: &[f64]) -> Result<Vec<f64>> {
    if let Some(cost) = given.iter().find(|cost| cost.is_nan() || **cost < 0.0) {
        refuse!("the cost of an isochrone must be a number from 0, not {cost}");
    }
    Ok(if given.is_empty() { vec![f64::INFINITY] } else { given.into() })
}

/// Reads the people who live on some cells of a map.
pub(super) fn read_people(
    people: Source,
    band: Option<usize>,
    most_threads: Option<usize>,
    (map, cells): (&MapInfo, &Part),
    files: &dyn Resolver,
) -> Result<Excerpt> {
    let mut reading = ReadOptions::default();
    (reading.band, reading.threads, reading.role) = (band, most_threads, Role::Counts);
    match people {
        Source::File(path) => Excerpt::read(&path, &reading, files, map, cells),
        Source::Bytes(path, bytes) => Ok(Excerpt::of(Raster::parse_with(path, &bytes, &reading, files)?.into())),
        Source::Array(raster) => Ok(Excerpt::of(raster.with_options(reading)?.into())),
        Source::Costs(_) => refuse!("people are a raster, and no grid of costs"),
    }
}

pub(super) fn tell_of_people(people: &MapInfo, map: &MapInfo, report: Reporter) -> Result<()> {
    let notes = people.notes_over(map, "so that its total is kept", ", where nobody is counted")?;
    notes.into_iter().for_each(|note| report(Level::Note.about(people.name(), note)));
    Ok(())
}

/// The note on zones that lost all their cells, each given with a zone that won one.
pub(super) fn shared_cells(shadowed: &[[usize; 2]], ids: &[Id]) -> Option<String> {
    let pairs = shadowed.iter().map(|&[zone, winner]| format!("{} with {}", ids[zone], ids[winner]));
    (!shadowed.is_empty())
        .then(|| format!("a source that shares a cell with another has no catchment: {}", listed(pairs)))
}

/// Some cells of a field.
pub(super) struct Catchments<'a, Z> {
    pub cells: &'a Part,
    pub distances: &'a [f64],
    /// Gives the zone of a cell by its index among these, and -1 if it was not reached.
    pub zone: Z,
    pub zones: usize,
}

impl<Z: Fn(usize) -> i32 + Sync> Catchments<'_, Z> {
    /// The numbers of a [`Population`]. `reaches` are the greatest distances within its costs.
    pub fn count(
        &self,
        people: &Excerpt,
        map: &MapInfo,
        reaches: &[f64],
        most_threads: Option<usize>,
    ) -> Result<Vec<f64>> {
        let ring_of = |distance: f64| reaches.iter().filter(|&&reach| reach < distance).count();
        let (rings, Part { rows, cols }) = (reaches.len() + 1, &people.part_under(map, self.cells)?);
        let (bins, size) = (self.zones.max(1) * rings, rows.len() * cols.len());
        let bands = (size.max(self.distances.len()) / LEAST_CELLS_A_BAND.max(MOST_BANDS * bins)).clamp(1, MOST_BANDS);
        let mut sums = memory::zeros::<f64>(bands * bins)?;
        let count_band = |(): &mut (), (band, sums): (usize, &mut [f64])| {
            let edge = |band: usize| rows.start + rows.len() * band / bands;
            people.spread(
                &Part { rows: edge(band)..edge(band + 1), cols: cols.clone() },
                map,
                self.cells,
                |index, share| {
                    sums[(self.zone)(index).max(0) as usize * rings + ring_of(self.distances[index])] += share;
                },
            )
        };
        let threads = threads::worth_starting(most_threads, size.max(self.distances.len())).min(bands);
        threads::try_each(threads, sums.chunks_mut(bins).enumerate(), || Ok(()), count_band)?;

        let mut table = memory::zeros((self.zones + 1) * reaches.len())?;
        for (bin, &sum) in sums.iter().enumerate() {
            for (column, &reach) in reaches.iter().enumerate() {
                let row = if bin % rings <= ring_of(reach) { bin % bins / rings } else { self.zones };
                table[row * reaches.len() + column] += sum;
            }
        }
        Ok(table)
    }
}
