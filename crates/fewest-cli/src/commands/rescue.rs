//! `fewest rescue`

use std::io::Write;

use anyhow::Result;
use fewest::Cell;
use fewest_io::{Disk, Legend};
use fewest_judge::{Cases, RescueCase, SmallRescue};

use crate::draw::{cost_letter, draw, stdout_takes_colour};
use crate::judge::{Input, Problem};

const NO_RESCUE: &str = "Poor ANGEL has to stay in the prison all his life.";

#[derive(clap::Args)]
pub struct Rescue {
    #[command(flatten)]
    pub input: Input,
    /// Draw the route under each answer
    #[arg(long)]
    explain: bool,
    /// Another judge's letters, as in '@=1,M=start,Y=goal'
    #[arg(long, allow_hyphen_values = true, value_parser = |text: &str| Legend::named(text, &Disk))]
    legend: Option<Legend>,
    /// The line for a case with no rescue
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, default_value = NO_RESCUE)]
    impossible: String,
}

pub enum Case {
    Small(SmallRescue),
    Any(RescueCase),
}

impl Problem for Rescue {
    type Case = Case;

    fn prepare(&self, cases: Cases<'static>) -> Result<Cases<'static>, fewest_io::Error> {
        cases.with_legend(&self.legend.clone().unwrap_or_default())
    }

    fn read(&self, cases: &mut Cases) -> Result<Option<Case>, fewest_io::Error> {
        if !self.explain
            && let Some(case) = cases.next_small_rescue()?
        {
            return Ok(Some(Case::Small(case)));
        }
        Ok(cases.next_rescue()?.map(Case::Any))
    }

    fn bytes(case: &Case) -> usize {
        match case {
            Case::Small(case) => case.size(),
            Case::Any(case) => case.grid.shape().cells(),
        }
    }

    fn solve(&self, case: Case, answers: &mut Vec<u8>) -> Result<()> {
        let time = match case {
            Case::Small(case) => case.time()?,
            Case::Any(case) if self.explain => return self.explain(case, answers),
            Case::Any(case) => {
                let (map, query) = case.into_search()?;
                map.searcher().distance(&query)?.map(|time| time as u64)
            }
        };
        match time {
            Some(time) => Ok(writeln!(answers, "{time}")?),
            None => Ok(writeln!(answers, "{}", self.impossible)?),
        }
    }
}

impl Rescue {
    fn explain(&self, case: RescueCase, answers: &mut Vec<u8>) -> Result<()> {
        let (map, query) = case.into_search()?;
        let Some(path) = map.searcher().path(&query)? else {
            return Ok(writeln!(answers, "{}", self.impossible)?);
        };
        writeln!(answers, "{}", path.cost())?;
        let letter = |cell: Cell| match map.cost(cell) {
            _ if query.starts().binary_search(&cell).is_ok() => 'r',
            _ if query.goals().binary_search(&cell).is_ok() => 'a',
            Some(2.0) => 'x',
            cost => cost_letter(cost),
        };
        Ok(draw(answers, &map, path.cells(), [path.start(), path.goal()], letter, stdout_takes_colour())?)
    }
}
