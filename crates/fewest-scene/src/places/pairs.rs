//! The pairs of cells that fences, edges and portals join.

use std::path::Path;

use fewest::Cell;
use fewest_io::internal::{Records, Result, counted, decode, need_readers, refuse};
use fewest_io::{Error, Level, Message, Reporter, Setting};

use super::locator::Locator;
use crate::options::types::Pairs;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EdgeKind {
    Fence,
    Edge,
    Portal,
}

impl EdgeKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Fence => "a fence",
            Self::Edge => "an edge",
            Self::Portal => "a portal",
        }
    }

    fn check_costs(self, has_costs: bool) -> Result<()> {
        match (self, has_costs) {
            (Self::Edge, false) => refuse!("it needs a cost, or wall"),
            (Self::Fence, true) => Err(Message::new("a fence has no cost; ")
                .hint("edge", Setting::Any)
                .then(" gives a step one")
                .refusal()),
            _ => Ok(()),
        }
    }
}

/// One pair of cells. Its cost is 0 if none was given.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub from: Cell,
    pub to: Cell,
    pub cost: f64,
}

/// Takes each pair. An error gets the pair's file and line.
type VisitPair<'a> = &'a mut dyn FnMut(Pair) -> Result<()>;

pub(crate) fn visit_pairs(
    locator: Locator,
    all: &[Pairs],
    kind: EdgeKind,
    report: Reporter,
    visit: VisitPair,
) -> Result<()> {
    all.iter().try_for_each(|pairs| match pairs {
        Pairs::File(path) => visit_table(locator, path, kind, report, visit),
        Pairs::Places { from, to, costs } => {
            let mut visit_all = || {
                kind.check_costs(!costs.is_empty())?;
                visit_lists(locator.cells(from, report)?, locator.cells(to, report)?, costs, visit)
            };
            visit_all().map_err(|error| error.about(kind.noun()))
        }
    })
}

fn visit_lists(from: Vec<Cell>, to: Vec<Cell>, costs: &[f64], visit: VisitPair) -> Result<()> {
    if from.len() != to.len() {
        refuse!("one end is {}, but the other is {}", counted(from.len(), "cell"), to.len());
    } else if costs.len() > 1 && costs.len() != from.len() {
        refuse!("there are {} costs for {}", costs.len(), counted(from.len(), "pair"));
    }
    let costs = costs.iter().copied().cycle().chain(std::iter::repeat(0.0));
    from.into_iter().zip(to).zip(costs).try_for_each(|((from, to), cost)| visit(Pair { from, to, cost }))
}

fn visit_table(
    Locator { reader }: Locator,
    path: &Path,
    kind: EdgeKind,
    report: Reporter,
    visit: VisitPair,
) -> Result<()> {
    need_readers!();
    let bytes = reader.resolver.read(path)?;
    let columns = reader.columns_of_pairs(&decode(&bytes));
    let (records, costs) = Records::parse_priced(path, &bytes, columns.titles)?;
    if kind == EdgeKind::Edge && costs.is_none() {
        return Err(Error::new("there is no column cost").in_file(path.display()));
    }
    kind.check_costs(costs.is_some()).map_err(|error| error.in_file(path.display()))?;
    if records.is_empty() {
        report(Level::Warning.about(path.display(), Message::new("this file has no rows")));
    }
    let mut costs = costs.into_iter().flatten();
    // A row's two places are visited one after the other.
    let mut first_of_row = None;
    reader.visit_records(path, &records, columns, report, &mut |place| match first_of_row.take() {
        Some(from) => visit(Pair { from, to: place.cell, cost: costs.next().unwrap_or(0.0) }),
        None => {
            first_of_row = Some(place.cell);
            Ok(())
        }
    })
}
