//! The `fewest` command as a function, so that the Python package can offer it too.

mod commands;
mod draw;
mod encoding;
mod files;
mod flags;
mod json;
mod judge;
mod output;
mod progress;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};

use clap::{CommandFactory, FromArgMatches, Parser};
use flags::Flags;

use output::tell;

const CONVENTIONS: &str = "Cells are ROW,COL, from 0 at the top left.
Exit status: 0 answered, 1 no path, no plan or a mismatch, 2 bad input or usage.";

/// Exact, very fast shortest paths on grids and jump boards.
#[derive(Parser)]
#[command(name = "fewest", bin_name = "fewest", version)]
#[command(after_help = format!("{}\n\n{CONVENTIONS}", commands::examples(&["path examples/maze.txt --draw", "path --help"])))]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command ended, if its input was good.
#[derive(Clone, Copy)]
enum Outcome {
    Answered = 0,
    Negative = 1,
}

const BAD_INPUT: u8 = 2;

/// The command line, with the flags of the options on some of its commands.
fn command_line(may_run: impl Fn(&str) -> bool) -> clap::Command {
    flags::add_to(Arguments::command(), may_run)
}

fn run_command(matches: &clap::ArgMatches) -> anyhow::Result<Outcome> {
    let Arguments { command } = Arguments::from_arg_matches(matches)?;
    let (name, matches) = matches.subcommand().expect("a command is required");
    let outcome = command.run(&Flags::read(name, matches)?)?;
    Ok(io::stdout().flush().map(|()| outcome)?)
}

/// Runs the command line, whose first argument is the program's name, and returns its exit status.
///
/// ```
/// assert_eq!(fewest_cli::run(["fewest".into(), "--version".into()]), 0);
/// ```
#[doc(hidden)]
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let matches = match command_line(|name| arguments.iter().any(|word| word == name)).try_get_matches_from(&arguments)
    {
        Ok(matches) => matches,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    fewest_io::internal::clean_up_on_signals();
    match run_command(&matches) {
        Ok(outcome) => outcome as u8,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            BAD_INPUT
        }
    }
}
