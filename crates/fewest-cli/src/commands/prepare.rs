//! `fewest prepare`

use std::path::PathBuf;

use anyhow::Result;

use crate::Outcome;
use crate::flags::Flags;
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Prepare {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the index here. Use it with --index and the same map options
    #[arg(long, value_name = "INDEX")]
    out: PathBuf,
}

impl Prepare {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        flags.check_outputs(&[&self.map], [&self.out])?;
        let mut scene = flags.open(&self.map)?;
        scene.prepare(Some(Bar::spinner("preparing").progress()))?;
        scene.save_index(&self.out)?;
        Ok(Outcome::Answered)
    }
}
