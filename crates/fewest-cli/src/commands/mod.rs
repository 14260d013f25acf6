//! One module a command.

mod batch;
mod corridor;
mod field;
mod fleet;
mod info;
mod lift;
mod path;
mod prepare;
mod rescue;
mod scen;
mod zones;

use std::io::Write;

use crate::Outcome;
use crate::flags::Flags;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fewest presses of a lift that goes up or down by each floor's own number, for cases 'N A B' and 'K1 … KN'
    #[command(after_help = examples(&["lift examples/lift.txt --explain"]))]
    Lift(lift::Lift),
    /// Least time for any friend to reach a prisoner past walls and guards, for cases 'N M' and N rows of . # x r a
    #[command(after_help = examples(&["rescue examples/rescue.txt --explain"]))]
    Rescue(rescue::Rescue),
    /// The cheapest path from any start to any goal
    #[command(after_help = examples(&["path examples/maze.txt --draw", "path examples/level.tmx --from 1,1 --to 1,10 --moves 8 --json", "path examples/office.yaml --world --from -1.1,-0.1 --to 5.1,2.1 --radius 0.25"]))]
    Path(path::PathCommand),
    /// The distance of every cell from its nearest source
    #[command(after_help = examples(&["field examples/friction.asc --from examples/wells.csv --out cost.tif --labels nearest.tif", "field examples/level.tmx --from 1,10 --inward --flow flow.npy"]))]
    Field(field::FieldCommand),
    /// For every cell, the cost of the best path from a start to a goal by way of it
    #[command(after_help = examples(&["corridor examples/friction.asc --from 40,3 --to 10,60 --limit 105% --out corridor.png"]))]
    Corridor(corridor::Corridor),
    /// The cost of each query in a CSV file with columns from_row,from_col,to_row,to_col
    #[command(
        after_help = "Examples:\n  printf 'from_row,from_col,to_row,to_col\\n0,0,4,15\\n' | fewest batch examples/maze.txt -"
    )]
    Batch(batch::Batch),
    /// The cost from each place or zone to each other, as CSV rows from,to,cost
    #[command(after_help = examples(&["matrix examples/friction.asc --from examples/wells.csv --id name"]))]
    Matrix(zones::Matrix),
    /// The cheapest links that join all zones (their minimum spanning tree), and their total cost
    #[command(after_help = examples(&["network examples/friction.asc --from examples/wells.csv --id name --out links.geojson"]))]
    Network(zones::Network),
    /// Paths for many agents that never collide, and their sum of costs, which need not be the least
    #[command(after_help = examples(&["fleet examples/depot.txt examples/robots.csv --out plan.gif"]))]
    Fleet(fleet::FleetCommand),
    /// The length of each query in a Moving AI scenario file
    Scen(scen::Scen),
    /// Build an index that makes path, batch and scen faster on this map
    #[command(after_help = examples(&["prepare examples/maze.txt --out maze.index", "path examples/maze.txt --index maze.index"]))]
    Prepare(prepare::Prepare),
    /// What was read from a map: format, size, costs, walls, regions and defaults
    #[command(after_help = examples(&["info examples/island.tif"]))]
    Info(info::Info),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".into(), |text, line| format!("{text}\n  fewest {line}"))
}

impl Command {
    pub fn run(self, flags: &Flags) -> anyhow::Result<Outcome> {
        match self {
            Self::Lift(command) => crate::judge::run(&command, &command.input, flags.threads),
            Self::Rescue(command) => crate::judge::run(&command, &command.input, flags.threads),
            Self::Path(command) => command.run(flags),
            Self::Field(command) => command.run(flags),
            Self::Batch(command) => command.run(flags),
            Self::Matrix(command) => command.run(flags),
            Self::Network(command) => command.run(flags),
            Self::Fleet(command) => command.run(flags),
            Self::Scen(command) => command.run(flags),
            Self::Prepare(command) => command.run(flags),
            Self::Corridor(command) => command.run(flags),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::command_line(|_| true), "fewest", &mut script);
                Ok(std::io::stdout().write_all(&script).map(|()| Outcome::Answered)?)
            }
            Self::Info(command) => command.run(flags),
        }
    }
}
