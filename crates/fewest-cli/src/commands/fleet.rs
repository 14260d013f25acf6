//! `fewest fleet`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use fewest::Agents;
use fewest_scene::{Fleet, FleetFile, Scene};

use crate::Outcome;
use crate::files::read_input;
use crate::flags::Flags;
use crate::output::{print_with, show_notice, tell};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct FleetCommand {
    /// The map, or - for standard input
    map: PathBuf,
    /// A CSV with columns from_row,from_col,to_row,to_col, or a Moving AI scenario; or - for standard input
    #[arg(value_name = "AGENTS")]
    file: PathBuf,
    /// Take only the first N agents
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    /// Write the plan here: .csv for rows agent,time,row,col, .txt for mapf-visualizer, or .gif. Repeat for more
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
}

impl FleetCommand {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        ensure!(self.map != self.file, "the map and the agents cannot come from the same place");
        flags.check_outputs(&[&self.map, &self.file], &self.out)?;
        let files = self.out.iter().map(|path| FleetFile::new(path)).collect::<Result<Vec<_>, _>>()?;
        let scene = flags.open(&self.map)?;
        let Some(fleet) = self.plan(&scene, flags)? else {
            print_with(|out| writeln!(out, "no plan"))?;
            return Ok(Outcome::Negative);
        };
        files.iter().try_for_each(|file| scene.writer().reporting(&mut show_notice).fleet(file, &fleet))?;
        print_with(|out| writeln!(out, "{}", fleet.cost()))?;
        let proof = if fleet.is_optimal() { ", optimal" } else { "" };
        tell(format_args!("lower bound {}, makespan {}{proof}", fleet.lower_bound(), fleet.makespan()));
        Ok(Outcome::Answered)
    }

    fn plan(&self, scene: &Scene, flags: &Flags) -> Result<Option<Fleet>> {
        let (name, bytes) = read_input(&self.file)?;
        let bar = match flags.has("seconds") {
            true => Bar::spinner("planning"),
            false => Bar::new(flags.count("effort").unwrap_or(Agents::USUAL_EFFORT), "rounds"),
        };
        let (show, is_interrupted) = (bar.progress(), fewest_io::internal::catch_interrupt());
        let seen = is_interrupted.clone();
        let progress = Arc::new(move |rounds| if seen.load(Relaxed) { ControlFlow::Break(()) } else { show(rounds) });
        let plan = bar.ask(scene, |search| search.watched(Some(progress)).fleet_of_file(&name, &bytes, self.agents));
        // From here on, Ctrl-C ends the program.
        is_interrupted.store(true, Relaxed);
        Ok(plan?)
    }
}
