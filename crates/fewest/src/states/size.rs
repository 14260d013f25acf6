//! How many states rules make, and what to tell a user for whom they are too many.

use crate::base::error::{Error, Result};
use crate::space::terrain::Terrain;

/// The most keys and cells to collect.
const MOST_ERRANDS: usize = 32;
/// The table of turns has fewer entries for each parity.
const MOST_TURNS: usize = 1 << 24;
/// States are numbered in 64 bits.
const MOST_STATES: f64 = 1e19;

/// The factors of the number of states.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub cells: usize,
    pub pickups: usize,
    pub breaks: u64,
    /// The number of stops to be made in order.
    pub stops: u64,
    pub poses: usize,
}

struct Factor {
    size: f64,
    description: String,
    /// The rule that it comes from.
    rule: &'static str,
}

impl Size {
    /// Refuses states that cannot even be numbered.
    pub fn check(self, terrain: &Terrain) -> Result<Self> {
        let states = self.a_cell() * terrain.layout().len as f64;
        if self.pickups > MOST_ERRANDS {
            Err(self.refusal(&format!("past the limit of {MOST_ERRANDS} keys and cells to collect")))
        } else if self.poses.saturating_mul(terrain.steps().len()) >= MOST_TURNS || states >= MOST_STATES {
            Err(self.refusal("which are too many to number"))
        } else {
            Ok(self)
        }
    }

    fn a_cell(self) -> f64 {
        2f64.powf(self.pickups as f64) * (self.breaks as f64 + 1.0) * (self.stops as f64 + 1.0) * self.poses as f64
    }

    pub fn reached_limit(self, most: u64) -> Error {
        self.refusal(&format!("and the search reached the limit of {most:e} of them"))
    }

    pub fn refusal(self, why: &str) -> Error {
        let Self { cells, pickups, breaks, stops, poses } = self;
        let mut factors = vec![
            Factor {
                size: 2f64.powf(pickups as f64),
                description: format!("2^{pickups} sets of keys and cells to collect"),
                rule: "keys or cells to collect",
            },
            Factor {
                size: breaks as f64 + 1.0,
                description: format!("{} counts of broken walls", breaks + 1),
                rule: "walls to break",
            },
            Factor {
                size: stops as f64 + 1.0,
                description: format!("{} counts of stops", stops + 1),
                rule: "some stops",
            },
            Factor {
                size: poses as f64,
                description: format!("{poses} headings and lengths of run"),
                rule: "the turn or run rule",
            },
        ];
        factors.retain(|factor| factor.size > 1.0);
        let product: String = factors.iter().map(|factor| format!(" × {}", factor.description)).collect();
        let greatest =
            factors.iter().max_by(|a, b| a.size.total_cmp(&b.size)).map_or("the rules", |factor| factor.rule);
        let states = self.a_cell() * cells as f64;
        Error::TooManyStates(format!(
            "these rules make {states:.1e} states ({cells} cells{product}), {why}; drop {greatest}, or use a smaller map"
        ))
    }
}
