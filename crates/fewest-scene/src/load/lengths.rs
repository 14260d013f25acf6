//! How a map's lengths are measured: in its plane, on the globe, or on the ground under its projection.

use fewest::{Distortion, Globe, MapBuilder, Moves, Wrap};
use fewest_io::internal::{Result, Unit};
use fewest_io::{Error, MapInfo, Message, Setting};

use super::with;
use crate::options::Options;

#[derive(Default)]
pub(crate) struct Lengths {
    /// The size of a cell along each axis; empty if nothing tells it.
    pub spacing: Vec<f64>,
    pub globe: Option<Globe>,
    pub distortion: Option<Distortion>,
    /// Whether the last column of a globe is the first one again, as 180° is -180°.
    pub repeats_first_column: bool,
    /// Set for a projection such as Mercator's that has all longitudes.
    wrap: Option<Wrap>,
    /// What the file's lengths were multiplied by, so that slopes and speeds are in metres; `None` if they were not.
    pub metres_a_unit: Option<f64>,
}

/// The refusal of a map that cannot be measured on the ground as it is.
pub(crate) fn or_planar(cause: &str) -> Error {
    Message::new(format_args!("{cause}; or for lengths in the map's own units, give "))
        .hint("planar", Setting::On)
        .refusal()
}

impl Lengths {
    /// A map with no place in the world takes the cell size of its `heights`.
    pub fn of(map: &MapInfo, heights: Option<&MapInfo>, options: &Options) -> Result<Self> {
        let info = heights.filter(|_| map.georeference().is_none() && !map.has_warped_cells()).unwrap_or(map);
        Self::stated_by(info, heights.is_some(), options).map_err(|error| error.in_file(info.name()))
    }

    fn stated_by(info: &MapInfo, has_heights: bool, options: &Options) -> Result<Self> {
        let given = Self { spacing: options.spacing.clone(), globe: options.globe, ..Self::default() };
        if !options.spacing.is_empty() {
            return Ok(given);
        } else if info.has_warped_cells() && !options.planar {
            return Err(or_planar(
                "no one transform gives its place in the world, so its cells have no size; apply its control points with gdalwarp",
            ));
        }
        let Some(world) = info.georeference() else { return Ok(given) };
        let mut this = Self { spacing: world.spacing().into(), ..given };
        if !options.planar {
            this.measure_on_ground(info, options)?;
        }
        if (has_heights || options.speeds.is_some()) && !this.is_on_ground() {
            if world.in_degrees() {
                let cause = Message::new(if has_heights { "slopes" } else { "speeds" })
                    .then(" need cells in metres, and these are in degrees; give ");
                return Err(cause.hint("spacing", Setting::Any).refusal());
            }
            this.metres_a_unit = unit_of_cells(info).map(|unit| unit.size);
            this.spacing.iter_mut().for_each(|size| *size *= this.metres_a_unit.unwrap_or(1.0));
        }
        Ok(this)
    }

    fn measure_on_ground(&mut self, info: &MapInfo, options: &Options) -> Result<()> {
        let world = info.world()?;
        if info.could_be_in_degrees() {
            let cause = Message::new("it names no reference system, and its cells could be degrees or lengths: give ");
            return Err(cause
                .hint("crs", Setting::Numbers(vec!["4326".into()]))
                .then(" or ")
                .hint("planar", Setting::On)
                .refusal());
        }
        self.globe = world.globe();
        self.distortion = if self.globe.is_none() { world.distortion()? } else { None };
        let has_parallels = self.distortion.as_ref().is_some_and(Distortion::varies_by_row_alone);
        self.wrap = (has_parallels && world.goes_round_globe()).then_some(Wrap::Cols);
        let repeated = if self.globe.is_some() { world.repeated_columns() } else { 0 };
        self.repeats_first_column = repeated == 1;
        let steps_to_neighbours = matches!(options.moves, None | Some(Moves::Four | Moves::Eight | Moves::King));
        if world.in_degrees() && !self.is_on_ground() {
            Err(or_planar("its cells are in degrees of a system that is not known; reproject it with gdalwarp -t_srs"))
        } else if self.is_on_ground() && options.moves == Some(Moves::Any) {
            Err(or_planar(
                "moves any is for a plane, and this map is measured on the ground; moves smooth goes at any angle there",
            ))
        } else if repeated > usize::from(steps_to_neighbours) {
            Err(or_planar("it spans more than 360°; drop the columns that come twice"))
        } else {
            Ok(())
        }
    }

    fn is_on_ground(&self) -> bool {
        self.globe.is_some() || self.distortion.is_some()
    }

    pub(super) fn apply(&self, builder: MapBuilder, info: &MapInfo) -> MapBuilder {
        let builder = if self.spacing.is_empty() { builder } else { builder.spacing(self.spacing.clone()) };
        let builder =
            with(with(builder, self.globe, MapBuilder::globe), self.distortion.clone(), MapBuilder::distortion);
        let builder = with(builder, self.wrap, MapBuilder::wrap);
        // The two columns are one place, so it costs nothing to go from one to the other.
        let last = info.shape().cols() - 1;
        let rows = 0..if self.repeats_first_column { info.shape().rows() } else { 0 };
        rows.fold(builder, |builder, row| builder.portal((row, 0), (row, last), 0.0).portal((row, last), (row, 0), 0.0))
    }
}

pub(super) fn unit_of_cells(info: &MapInfo) -> Option<&Unit> {
    info.georeference().filter(|world| !world.in_degrees())?.system().unit.as_ref()
}
