//! The flags of rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fewest::Direction;
use fewest_io::scene::{Door, Place, RulesSpec};

use super::ends::{place, places};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The cost of each 90° of turning; 45° is half, and reversing is twice
    #[arg(long, value_name = "COST", allow_hyphen_values = true)]
    turn: Option<f64>,
    /// The heading at the start: north, east, south or west
    #[arg(long, value_name = "DIRECTION")]
    facing: Option<Direction>,
    /// Of the cheapest paths, take one with the fewest turns
    #[arg(long)]
    fewest_turns: bool,
    /// The least and the most steps of every straight run, as in 1..3 or 4..
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_run)]
    run: Option<(usize, usize)>,
    /// Cells B open once a cell b has been visited; repeat for more
    #[arg(long, value_name = "B=b", value_parser = parse_door, value_delimiter = ',')]
    door: Vec<Door>,
    /// Visit every cell with one of these letters, or these places, in the best order; repeat for more
    #[arg(long, value_name = "LETTERS|R,C|FILE", allow_hyphen_values = true)]
    collect: Vec<PathBuf>,
    /// Stop at these places on the way, in the order given; repeat for more
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    via: Vec<PathBuf>,
    /// Take up to 20 of those stops in the best order, and print it
    #[arg(long)]
    any_order: bool,
    /// Step into a wall up to N times, as into a cell of cost 1
    #[arg(long, visible_alias = "break", value_name = "N", default_value = "0", hide_default_value = true)]
    break_walls: usize,
    /// A cell's number is the length of every jump from it, and each jump costs 1
    #[arg(long)]
    jump: bool,
}

fn parse_run(text: &str) -> Result<(usize, usize)> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: usize| if text.is_empty() { Ok(open) } else { text.parse().context("write MIN..MAX") };
    Ok((end(least, 1)?, end(most.trim_start_matches('='), usize::MAX)?))
}

fn parse_door(text: &str) -> Result<Door> {
    let [door, '=', key] = text.chars().collect::<Vec<_>>()[..] else {
        bail!("write a door's letter, =, and its key's letter")
    };
    Ok(Door { cells: vec![Place::Letters(door.into())], keys: vec![Place::Letters(key.into())] })
}

/// Letters, unless they are several numbers, or name a file with an extension.
fn to_collect(argument: &Path) -> Place {
    match place(argument) {
        cell @ Place::Numbers { each: 2.., .. } => cell,
        file @ Place::File(_) if argument.extension().is_some() => file,
        _ => Place::Letters(argument.to_string_lossy().into()),
    }
}

impl RuleOptions {
    /// Those that may name files.
    pub fn arguments(&self) -> impl Iterator<Item = &PathBuf> {
        self.collect.iter().chain(&self.via)
    }

    pub fn spec(&self) -> RulesSpec {
        RulesSpec {
            turn: self.turn,
            facing: self.facing,
            fewest_turns: self.fewest_turns,
            run: self.run,
            doors: self.door.clone(),
            collect: self
                .collect
                .iter()
                .filter(|each| !each.as_os_str().is_empty())
                .map(|each| to_collect(each))
                .collect(),
            via: places(&self.via).unwrap_or_default(),
            any_order: self.any_order,
            break_walls: self.break_walls,
            one_way: Vec::new(),
            portals: Vec::new(),
            jump: self.jump,
        }
    }
}
