//! The flags of rules.

use anyhow::{Context, Result, bail};
use fewest::Direction;
use fewest_io::scene::{Door, Place, Portal, RulesSpec};

use super::ends::place;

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
    /// Visit every cell with one of these letters, in the best order
    #[arg(long, value_name = "LETTERS", default_value = "", hide_default_value = true)]
    collect: String,
    /// Step into a wall up to N times, as into a cell of cost 1
    #[arg(long = "break", value_name = "N", default_value = "0", hide_default_value = true)]
    breaks: usize,
    /// Cells ^ > v < can be left in the direction of the arrow alone
    #[arg(long)]
    one_way: bool,
    /// A further move, one way; repeat for more
    #[arg(long, value_name = "R,C:R,C[:COST]", allow_hyphen_values = true, value_parser = parse_portal)]
    portal: Vec<Portal>,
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

fn parse_portal(text: &str) -> Result<Portal> {
    let (from, to, cost) = match text.split(':').collect::<Vec<_>>()[..] {
        [from, to] => (from, to, 0.0),
        [from, to, cost] => (from, to, cost.parse().context("its cost is not a number")?),
        _ => bail!("write R,C:R,C or R,C:R,C:COST"),
    };
    Ok(Portal { from: vec![place(from.as_ref())], to: vec![place(to.as_ref())], cost })
}

impl RuleOptions {
    pub fn spec(&self) -> RulesSpec {
        RulesSpec {
            turn: self.turn,
            facing: self.facing,
            fewest_turns: self.fewest_turns,
            run: self.run,
            doors: self.door.clone(),
            collect: self.collect.chars().map(|letter| Place::Letters(letter.into())).collect(),
            break_walls: self.breaks,
            one_way: Vec::new(),
            arrows: self.one_way,
            portals: self.portal.clone(),
            jump: self.jump,
        }
    }
}
