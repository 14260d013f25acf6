//! Handing a field's arrays to a front end without a copy, though the front end's user may then change them.

use std::convert::Infallible;

use xxhash_rust::xxh3::xxh3_128;

use super::field::Field;
use crate::base::error::Result;
use crate::base::{memory, threads};
use crate::kernels::Seed;
use crate::kernels::solved::Solved;
use crate::views::Views;

const CELLS_A_CHECKSUM: usize = 1 << 18;
const CELLS_SUMMED_FOR_ONE_SOLVED: usize = 8;

/// What is kept of distances that have been given away.
#[derive(Debug)]
pub struct Checksums {
    checksums: Vec<u128>,
}

fn checksums(field: &Field, distances: &[f64]) -> Vec<u128> {
    let pieces = distances.chunks(CELLS_A_CHECKSUM);
    let mut checksums = vec![0; pieces.len()];
    let threads = threads::worth_starting(field.sources.threads, distances.len() / CELLS_SUMMED_FOR_ONE_SOLVED);
    let sum = |_: &mut (), (piece, checksum): (&[f64], &mut u128)| {
        *checksum = xxh3_128(bytemuck::cast_slice(piece));
        Ok::<(), Infallible>(())
    };
    let Ok(()) = threads::try_each(threads, pieces.zip(&mut checksums), || Ok(()), sum);
    checksums
}

impl Checksums {
    /// Takes the distances out of a field, which must not be used until it is [refilled](Self::refill).
    pub fn of(field: &mut Field) -> (Self, Vec<f64>) {
        let distances = std::mem::take(&mut field.distances);
        (Self { checksums: checksums(field, &distances) }, distances)
    }

    /// The field with what was given away, unless that has been changed since.
    pub fn view<'a>(&self, field: &'a Field, distances: &'a [f64]) -> Option<FieldView<'a>> {
        (checksums(field, distances) == self.checksums).then_some(FieldView { field, distances })
    }

    /// Takes a copy of what was given away. If that has been changed since, the distances are searched again.
    pub fn refill(&self, field: &mut Field, copy: Vec<f64>) -> Result<()> {
        if self.view(field, &copy).is_some() {
            field.distances = copy;
            return Ok(());
        }
        drop(copy);
        let sources = &field.sources;
        field.distances = sources
            .search(&field.terrain, &Views::default(), |runner| runner.field(sources.ends(), &sources.given))?
            .values;
        Ok(())
    }
}

/// A field and its distances, wherever those are. What it works out is the caller's, and the field keeps no copy.
#[derive(Clone, Copy)]
pub struct FieldView<'a> {
    field: &'a Field,
    distances: &'a [f64],
}

impl<'a> FieldView<'a> {
    /// Borrows a field that has its distances.
    pub fn of(field: &'a Field) -> Self {
        Self { field, distances: &field.distances }
    }

    fn solved(self) -> Solved<'a> {
        Solved { distances: self.distances, ..self.field.solved() }
    }

    /// The greatest distance that a [limit](crate::Query::limit) of this cost would keep.
    pub fn reach_of(self, cost: f64) -> f64 {
        Seed::limit(&self.field.sources.given, self.field.terrain.properties(), cost).reach()
    }

    /// As [`Field::labels`].
    pub fn labels(self) -> Result<Vec<i32>> {
        Ok(self.field.derived.labels.get().map_or_else(|| self.solved().labels(), |labels| memory::copy(labels))?)
    }

    /// As [`Field::flow`].
    pub fn flow(self) -> Result<Vec<i32>> {
        let Self { field, .. } = self;
        Ok(match field.derived.flow.get() {
            Some(flow) => memory::copy(flow)?,
            None if field.leads_inward() => self.solved().flow()?,
            None => field.inward_from(memory::copy(&field.sources.given)?, field.sources.limit)?.solved().flow()?,
        })
    }
}
