//! Handing a field's distances to a front end without a copy, though the front end's user may then change them.

use xxhash_rust::xxh3::xxh3_128;

use super::field::Field;
use crate::base::error::Result;
use crate::views::Views;

/// What is kept of distances that have been given away.
#[derive(Debug)]
pub struct Receipt {
    checksum: u128,
}

fn checksum(distances: &[f64]) -> u128 {
    xxh3_128(bytemuck::cast_slice(distances))
}

impl Receipt {
    /// Takes the distances out of a field, which must not be used until it is [refilled](Self::refill).
    pub fn of(field: &mut Field) -> (Self, Vec<f64>) {
        let distances = std::mem::take(&mut field.distances);
        (Self { checksum: checksum(&distances) }, distances)
    }

    /// Takes a copy of what was given away. If that has been changed since, the distances are sought again.
    pub fn refill(&self, field: &mut Field, copy: Vec<f64>) -> Result<()> {
        if checksum(&copy) == self.checksum {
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
