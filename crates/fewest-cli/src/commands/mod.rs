//! One module a command.

mod batch;
mod corridor;
mod field;
mod info;
mod lift;
mod path;
mod prepare;
mod rescue;
mod scen;
mod zones;

use std::io::Write;

use clap::CommandFactory;

use crate::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fewest presses of a strange lift, for cases 'N A B' and 'K1 … KN'
    Lift(lift::Lift),
    /// Least time for any friend to reach the prisoner, for cases 'N M' and N rows of . # x r a
    Rescue(rescue::Rescue),
    /// The cheapest path from any start to any goal
    Path(path::PathCommand),
    /// The distance of every cell from its nearest source
    Field(field::FieldCommand),
    /// For every cell, the cost of the best path from a start to a goal by way of it
    Corridor(corridor::Corridor),
    /// The cost of each query in a CSV file with columns from_row,from_col,to_row,to_col
    Batch(batch::Batch),
    /// The cost from each place or zone to each other, as CSV rows from,to,cost
    Matrix(zones::Matrix),
    /// The cheapest links that join all zones (their minimum spanning tree), and their total cost
    Network(zones::Network),
    /// The length of each query in a Moving AI scenario file
    Scen(scen::Scen),
    /// Build an index that makes path, batch and scen faster on this map
    Prepare(prepare::Prepare),
    /// What was read from a map: format, size, costs, walls, regions and defaults
    Info(info::Info),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, threads: usize) -> anyhow::Result<Outcome> {
        match self {
            Self::Lift(command) => crate::judge::run(&command, &command.input, threads),
            Self::Rescue(command) => crate::judge::run(&command, &command.input, threads),
            Self::Path(command) => command.run(threads),
            Self::Field(command) => command.run(threads),
            Self::Batch(command) => command.run(threads),
            Self::Matrix(command) => command.run(threads),
            Self::Network(command) => command.run(threads),
            Self::Scen(command) => command.run(threads),
            Self::Prepare(command) => command.run(threads),
            Self::Corridor(command) => command.run(threads),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Arguments::command(), "fewest", &mut script);
                Ok(std::io::stdout().write_all(&script).map(|()| Outcome::Answered)?)
            }
            Self::Info(command) => command.run(threads),
        }
    }
}
