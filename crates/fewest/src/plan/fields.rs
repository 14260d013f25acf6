//! How a finished field is read, and how it is brought up to date.

use super::{LEAST_BUDGET, NARROWEST_TILED};
use crate::base::threads;
use crate::kernels::tiles::tight::Reading;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::{Properties, Sweepable};

/// A repair settles cells about this many times as slowly as a new field does.
const SLOWNESS_OF_REPAIR: usize = 16;
/// Labelling the cells behind one path takes about this many times as long a cell as labelling all does.
const SLOWNESS_OF_LOCAL_LABELS: usize = 16;

/// What a field depends on besides the map, as far as that bears on its repair.
pub(crate) struct RepairRequest {
    pub has_rules: bool,
    pub has_overlay: bool,
    /// Edits may turn sums of integers into sums of fractions, or back, and the limit's comparison with them.
    pub has_same_limit: bool,
}

/// Whether a repair in place is tried, before a new field is computed.
pub(crate) fn can_repair_in_place(request: RepairRequest) -> bool {
    !request.has_rules && !request.has_overlay && request.has_same_limit
}

/// How many cells may be labelled for single paths before labelling all of them is the faster way.
pub(crate) fn local_labels_budget(properties: &Properties) -> usize {
    properties.cells / SLOWNESS_OF_LOCAL_LABELS
}

/// Whether the labels and the flow of a whole field are read by tiles.
pub(crate) fn reading(terrain: &Terrain, threads: Option<usize>) -> Option<Reading> {
    let properties = Some(terrain.properties()).filter(|_| !terrain.movement().has_floors)?;
    let form = properties.sweepable.filter(|form| !form.is_smooth() && properties.narrowest >= NARROWEST_TILED)?;
    Some(Reading { form, threads: threads::worth_starting(threads, properties.cells) })
}

/// How many cells a repair may settle before a new field is the faster way.
pub(crate) fn repair_budget(properties: &Properties) -> usize {
    properties.cells / SLOWNESS_OF_REPAIR + 4 * LEAST_BUDGET
}

/// If a smooth field can be repaired in place: how, and the cells that it may sweep before a new field is the faster way.
pub(crate) fn smooth_repair(terrain: &Terrain) -> Option<(Sweepable, usize)> {
    let properties = terrain.properties();
    properties.sweepable.filter(|_| terrain.range().least > 0.0).map(|form| (form, properties.cells / 2))
}
