//! The flags of edges between cells.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fewest::Wrap;
use fewest_io::scene::{EdgesSpec, Pairs};

use super::ends::place;

#[derive(clap::Args)]
#[command(next_help_heading = "Edges (repeat for more; a FILE is a CSV of from_row,from_col,to_row,to_col,cost)")]
pub struct EdgeOptions {
    /// A thin wall between two cells that share a side
    #[arg(long, value_name = "R,C:R,C|FILE", allow_hyphen_values = true, value_parser = parse_fence)]
    fence: Vec<Pairs>,
    /// That one step, one way, costs COST in all; 'wall' closes it
    #[arg(long, value_name = "R,C:R,C:COST|FILE", allow_hyphen_values = true, value_parser = parse_pairs)]
    edge: Vec<Pairs>,
    /// A further move, one way
    #[arg(long, value_name = "R,C:R,C[:COST]|FILE", allow_hyphen_values = true, value_parser = parse_pairs)]
    portal: Vec<Pairs>,
    /// Cells ^ > v < can be left in the direction of the arrow alone
    #[arg(long)]
    one_way: bool,
    /// The last column, or row, adjoins the first
    #[arg(long, value_name = "cols|rows|both")]
    wrap: Option<Wrap>,
}

fn parse_pairs(text: &str) -> Result<Pairs> {
    let (from, to, costs) = match text.split(':').collect::<Vec<_>>()[..] {
        _ if Path::new(text).exists() => return Ok(Pairs::File(text.into())),
        [from, to] => (from, to, Vec::new()),
        [from, to, "wall"] => (from, to, vec![f64::INFINITY]),
        [from, to, cost] => (from, to, vec![cost.parse().context("its cost is not a number")?]),
        _ => bail!("write R,C:R,C or R,C:R,C:COST, or name a file that exists"),
    };
    Ok(Pairs::Places { from: vec![place(from.as_ref())], to: vec![place(to.as_ref())], costs })
}

fn parse_fence(text: &str) -> Result<Pairs> {
    match parse_pairs(text)? {
        Pairs::Places { costs, .. } if !costs.is_empty() => bail!("a fence has no cost; --edge gives a step one"),
        pairs => Ok(pairs),
    }
}

impl EdgeOptions {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let all = self.fence.iter().chain(&self.edge).chain(&self.portal);
        all.filter_map(|pairs| if let Pairs::File(path) = pairs { Some(path) } else { None })
    }

    pub fn spec(&self) -> EdgesSpec {
        EdgesSpec {
            fences: self.fence.clone(),
            costs: self.edge.clone(),
            portals: self.portal.clone(),
            one_way: Vec::new(),
            arrows: self.one_way,
            wrap: self.wrap,
        }
    }
}
