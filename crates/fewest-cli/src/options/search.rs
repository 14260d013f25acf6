//! The flags of every command that searches from ends which the user gives.

use std::path::PathBuf;

use fewest_io::scene::QuerySpec;

use super::ends::places;

#[derive(clap::Args)]
pub struct SearchOptions {
    /// Walls for this question alone, such as other units; the starts are exempt. Repeat for more
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    pub avoid: Vec<PathBuf>,
    /// Move an end that is on a wall or off the map to the nearest free cell
    #[arg(long)]
    snap: bool,
    /// The same, but an end farther than D is an error. In cells, or with --world in the map's units
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    snap_within: Option<f64>,
    /// Drop the ends that are on walls, or with --snap-within, too far from a free cell
    #[arg(long)]
    skip_walls: bool,
    /// The column of a file of ends that names them. Those with one id are one zone
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// The band of a raster of ends, from 1
    #[arg(long, value_name = "N")]
    places_band: Option<usize>,
    /// Tell which method ran, why, the cells that it touched, and the time
    #[arg(long)]
    explain: bool,
}

impl SearchOptions {
    pub fn spec(&self) -> QuerySpec {
        let &Self { ref avoid, ref id, snap, snap_within, skip_walls, places_band, explain } = self;
        let avoid = places(avoid).unwrap_or_default();
        QuerySpec { avoid, id: id.clone(), snap, snap_within, skip_walls, places_band, explain, ..QuerySpec::default() }
    }
}
