//! Starts and goals.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use fewest_io::scene::{Frame, Place, QuerySpec, Question};

#[derive(clap::Args)]
pub struct Ends {
    /// A start, or a CSV, GeoJSON or raster of them; repeat for more [default: the map's r and S]
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    from: Vec<PathBuf>,
    /// A goal, likewise [default: the map's a, E and G]
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    to: Vec<PathBuf>,
}

impl Ends {
    pub fn arguments(&self) -> impl Iterator<Item = &PathBuf> {
        self.from.iter().chain(&self.to)
    }

    pub fn spec(&self) -> Result<QuerySpec> {
        Ok(QuerySpec { starts: places(&self.from)?, goals: places(&self.to)?, ..QuerySpec::default() })
    }
}

/// `None` if there are none, so that the map's markers serve.
pub fn places(arguments: &[PathBuf]) -> Result<Option<Vec<Place>>> {
    (!arguments.is_empty()).then(|| arguments.iter().map(|argument| place(argument)).collect()).transpose()
}

pub fn place(argument: &Path) -> Result<Place> {
    let text = argument.to_string_lossy();
    match text.split(',').map(|number| number.trim().parse()).collect() {
        Ok(numbers) => Ok(Place::one(numbers, Frame::Usual)),
        Err(_) if argument.exists() => Ok(Place::File(argument.into())),
        Err(_) => bail!("{text:?} is not a cell of the map, nor a file: write ROW,COL, whole numbers from 0"),
    }
}

/// A program may ask about no cells at all, but on a command line that is a mistake.
pub fn require_ends(question: &Question, spec: &QuerySpec) -> Result<()> {
    ensure!(!question.starts.is_empty(), "--from marks no cell");
    ensure!(spec.goals.is_none() || !question.goals.is_empty(), "--to marks no cell");
    Ok(())
}
