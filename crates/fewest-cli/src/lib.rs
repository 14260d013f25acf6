//! The `fewest` command as a function, so that the Python package can offer it too.

// Here, since that page uses both libraries.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

mod commands;
mod draw;
mod files;
mod json;
mod judge;
mod options;
mod output;
mod progress;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;

use clap::Parser;

use output::tell;

const CONVENTIONS: &str = "Cells are ROW,COL, from 0 at the top left.
Exit status: 0 answered, 1 no path or a mismatch, 2 bad input or usage.";

/// Exact, very fast shortest paths on grids and jump boards.
#[derive(Parser)]
#[command(name = "fewest", bin_name = "fewest", version)]
#[command(after_help = format!("{}\n\n{CONVENTIONS}", commands::examples(&["path examples/maze.txt --draw", "path --help"])))]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroUsize>,
}

/// How a command ended, if its input was good.
#[derive(Clone, Copy)]
enum Outcome {
    Answered = 0,
    Negative = 1,
}

const BAD_INPUT: u8 = 2;
const MOST_THREADS: usize = 1024;

/// Runs the command line, whose first argument is the program's name, and returns its exit status.
///
/// ```
/// assert_eq!(fewest_cli::run(["fewest".into(), "--version".into()]), 0);
/// ```
#[doc(hidden)]
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, threads } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    fewest_io::clean_up_on_signals();
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let outcome =
        command.run(threads.min(MOST_THREADS)).and_then(|outcome| Ok(io::stdout().flush().map(|()| outcome)?));
    match outcome {
        Ok(outcome) => outcome as u8,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            BAD_INPUT
        }
    }
}
