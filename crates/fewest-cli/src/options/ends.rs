//! Starts and goals.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fewest_io::scene::{Frame, Place, QuerySpec, Question};
use fewest_io::split_layer;

#[derive(clap::Args)]
pub struct Ends {
    /// A start, an object's name, or a CSV, vector file or raster of starts; repeat for more [default: the map's r and S]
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

    pub fn fill(&self, spec: QuerySpec) -> QuerySpec {
        QuerySpec { starts: places(&self.from), goals: places(&self.to), ..spec }
    }
}

/// `None` if there are none, so that the map's markers serve.
pub fn places(arguments: &[PathBuf]) -> Option<Vec<Place>> {
    (!arguments.is_empty()).then(|| arguments.iter().map(|argument| place(argument)).collect())
}

pub fn place(argument: &Path) -> Place {
    let text = argument.to_string_lossy();
    match text.split(',').map(|number| number.trim().parse()).collect() {
        Ok(numbers) => Place::one(numbers, Frame::Usual),
        Err(_) if split_layer(argument).0.exists() => Place::File(argument.into()),
        Err(_) => Place::Name(text.into()),
    }
}

/// A program may ask about no cells at all, but on a command line that is a mistake.
pub fn require_ends(question: &Question, spec: &QuerySpec) -> Result<()> {
    ensure!(!question.starts.is_empty(), "--from marks no cell");
    ensure!(spec.goals.is_none() || !question.goals.is_empty(), "--to marks no cell");
    Ok(())
}
