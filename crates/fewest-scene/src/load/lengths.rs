//! How a map's lengths are measured: on the globe or in a plane, and in which unit.

use fewest::{Globe, MapBuilder, Moves};
use fewest_io::internal::{Result, Unit};
use fewest_io::{MapInfo, Message, Setting};

use super::with;
use crate::options::Options;

pub(crate) struct Lengths {
    /// The size of a cell along each axis; empty if nothing tells it.
    pub spacing: Vec<f64>,
    pub globe: Option<Globe>,
    /// What the file's lengths were multiplied by, so that slopes are in metres.
    pub metres_a_unit: f64,
}

impl Lengths {
    pub fn of(info: &MapInfo, options: &Options, has_heights: bool) -> Result<Self> {
        let globe = globe(info, options);
        let Some(world) = info.georeference().filter(|_| options.spacing.is_empty()) else {
            return Ok(Self { spacing: options.spacing.clone(), globe, metres_a_unit: 1.0 });
        };
        let needs_metres = has_heights && globe.is_none();
        if needs_metres && world.in_degrees() {
            let cause = Message::new("slopes need cells in metres, and these are in degrees; give ");
            return Err(cause.hint("spacing", Setting::Any).refusal().in_file(info.name()));
        }
        let metres_a_unit = unit_of_cells(info).filter(|_| needs_metres).map_or(1.0, |unit| unit.size);
        Ok(Self { spacing: world.spacing().map(|size| size * metres_a_unit).into(), globe, metres_a_unit })
    }

    pub(super) fn apply(&self, builder: MapBuilder) -> MapBuilder {
        let builder = if self.spacing.is_empty() { builder } else { builder.spacing(self.spacing.clone()) };
        with(builder, self.globe, MapBuilder::globe)
    }
}

fn has_own_lengths(options: &Options) -> bool {
    options.planar || !options.spacing.is_empty()
}

fn globe(info: &MapInfo, options: &Options) -> Option<Globe> {
    let is_plane = has_own_lengths(options) || options.moves == Some(Moves::Any);
    options.globe.or_else(|| info.georeference().filter(|_| !is_plane)?.globe())
}

pub(crate) fn warning(info: &MapInfo, options: &Options) -> Option<Message> {
    let world = info.georeference().filter(|_| !has_own_lengths(options))?;
    if globe(info, options).is_some() { world.length_warning() } else { world.distortion_warning() }
}

pub(super) fn unit_of_cells(info: &MapInfo) -> Option<&Unit> {
    info.georeference().filter(|world| !world.in_degrees())?.system().unit.as_ref()
}
