//! The costs between zones, and the people within reach of each, as CSV.

use std::io::{self, Write};

use crate::Id;
use crate::text::show_number;
use crate::text::table::inert;

/// Rows of `from,to,cost`. There is a cost for each id of `from` with each of `to`.
pub fn write_costs(out: &mut impl Write, [from, to]: &[Vec<Id>; 2], costs: &[f64]) -> io::Result<()> {
    let [from, to] = [from, to].map(|ids| ids.iter().map(|id| inert(&id.to_string())).collect::<Vec<_>>());
    let mut writer = csv::Writer::from_writer(out);
    let pairs = from.iter().flat_map(|from| to.iter().map(move |to| (from, to)));
    let written = writer.write_record(["from", "to", "cost"]).and_then(|()| {
        pairs.zip(costs).try_for_each(|((from, to), &cost)| writer.write_record([from, to, &show_number(cost)]))
    });
    written.map_err(crate::text::table::as_io_error)?;
    writer.flush()
}

/// Rows of `id,cost,population`. A row with no id is that of the people who are out of reach.
pub fn write_population<'a>(
    out: &mut impl Write,
    mut rows: impl Iterator<Item = (Option<&'a Id>, f64, f64)>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let written = writer.write_record(["id", "cost", "population"]).and_then(|()| {
        rows.try_for_each(|(id, cost, people)| {
            let id = id.map_or(String::new(), |id| inert(&id.to_string()));
            writer.write_record([id, show_number(cost), show_number(people)])
        })
    });
    written.map_err(crate::text::table::as_io_error)?;
    writer.flush()
}
