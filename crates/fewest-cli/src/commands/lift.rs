//! `fewest lift`

use std::io::Write;

use anyhow::Result;
use fewest_io::internal::push_number;
use fewest_judge::{Cases, LiftCase, SmallLifts};

use crate::judge::{Input, Problem};

#[derive(clap::Args)]
pub struct Lift {
    #[command(flatten)]
    pub input: Input,
    /// Show the presses under each answer
    #[arg(long)]
    explain: bool,
    /// Print the answers for all floors, from the first up, on one line
    #[arg(long, conflicts_with = "explain")]
    all: bool,
    /// The cost of a press
    #[arg(long, value_name = "COST", default_value = "1")]
    press_cost: f64,
    /// What each floor travelled adds to it
    #[arg(long, value_name = "COST", default_value = "0")]
    floor_cost: f64,
}

pub enum Case {
    Small(SmallLifts),
    Any(LiftCase),
}

impl Problem for Lift {
    type Case = Case;

    fn read(&self, cases: &mut Cases) -> Result<Option<Case>, fewest_io::Error> {
        let counts_presses = !self.explain && !self.all && (self.press_cost, self.floor_cost) == (1.0, 0.0);
        if counts_presses && let Some(lifts) = cases.next_small_lifts()? {
            return Ok(Some(Case::Small(lifts)));
        }
        Ok(cases.next_lift()?.map(Case::Any))
    }

    fn bytes(case: &Case) -> usize {
        match case {
            Case::Small(lifts) => lifts.size(),
            Case::Any(case) => size_of_val(&case.jumps[..]),
        }
    }

    fn solve(&self, case: Case, answers: &mut Vec<u8>) -> Result<()> {
        match case {
            Case::Small(lifts) => {
                lifts.presses().for_each(|presses| push_line(answers, presses));
                Ok(())
            }
            Case::Any(case) => self.solve_any(&case, answers),
        }
    }
}

/// Appends a case's answer, without a branch on the answer, which would be a coin toss.
fn push_line(answers: &mut Vec<u8>, presses: Option<u8>) {
    let number = presses.unwrap_or(0);
    let digits = u32::from_le_bytes([b'0' + number / 100, b'0' + number / 10 % 10, b'0' + number % 10, b'\n']);
    let zeros = usize::from(number < 10) + usize::from(number < 100);
    let none = (u32::from_le_bytes(*b"-1\n "), 3);
    let (line, len) = std::hint::select_unpredictable(presses.is_some(), (digits >> (8 * zeros), 4 - zeros), none);
    answers.extend(line.to_le_bytes());
    answers.truncate(answers.len() - 4 + len);
}

impl Lift {
    fn solve_any(&self, case: &LiftCase, answers: &mut Vec<u8>) -> Result<()> {
        let lift = fewest::Lift::new(&case.jumps)?.costs(self.press_cost, self.floor_cost)?;
        if self.all {
            for cost in lift.field(case.start)? {
                push_number(answers, if cost.is_finite() { cost } else { -1.0 });
                answers.push(b' ');
            }
            answers.pop();
        } else {
            push_number(answers, lift.distance(case.start, case.goal)?.unwrap_or(-1.0));
        }
        answers.push(b'\n');
        if self.explain {
            for press in lift.path(case.start, case.goal)?.unwrap_or_default().windows(2) {
                let (from, to) = (press[0], press[1]);
                writeln!(
                    answers,
                    "  floor {from}: {} {} to floor {to}",
                    if to > from { "up" } else { "down" },
                    from.abs_diff(to)
                )?;
            }
        }
        Ok(())
    }
}
