//! `fewest lift`

use std::io::Write;

use anyhow::Result;
use fewest_io::internal::push_number;
use fewest_judge::{Cases, LiftCase};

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

impl Problem for Lift {
    type Case = LiftCase;

    fn read(cases: &mut Cases) -> Result<Option<LiftCase>, fewest_io::Error> {
        cases.next_lift()
    }

    fn bytes(case: &LiftCase) -> usize {
        size_of_val(&case.jumps[..])
    }

    fn solve(&self, case: LiftCase, answers: &mut Vec<u8>) -> Result<()> {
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
