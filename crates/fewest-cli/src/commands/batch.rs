//! `fewest batch`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fewest_io::internal::write_whole;

use crate::Outcome;
use crate::files::read_input;
use crate::flags::Flags;
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Batch {
    /// The map, or - for standard input
    map: PathBuf,
    /// The queries, or - for standard input; other columns are carried through
    queries: PathBuf,
    /// Write the rows here [default: print them]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Batch {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        ensure!(self.map != self.queries, "the map and the queries cannot come from the same place");
        flags.check_outputs(&[&self.map, &self.queries], &self.out)?;
        let scene = flags.open(&self.map)?;
        let (name, bytes) = read_input(&self.queries)?;
        let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
        let (records, costs) =
            Bar::new(lines, "rows").ask(&scene, |search| search.distances_of_table(&name, &bytes))?;
        match &self.out {
            Some(path) => write_whole(path, |file| records.write_with(file, "cost", &costs))?,
            None => records.write_with(&mut std::io::stdout().lock(), "cost", &costs)?,
        }
        Ok(Outcome::Answered)
    }
}
