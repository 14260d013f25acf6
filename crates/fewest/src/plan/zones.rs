//! Which searches answer a question about zones.

use super::matrix::BatchRequest;
use crate::space::terrain::properties::Properties;

/// If zones overlap more than this on average, the list of all their cells would take far more memory than a field.
const MOST_ZONES_A_CELL: usize = 4;

/// How the costs between zones are found.
pub(crate) enum ZoneMatrixForm {
    /// Every zone is one cell, so it is a matrix like any other.
    Cells,
    /// A search for each pair of zones.
    Pairs,
    /// A field from each zone of starts.
    Fields,
    /// A field toward each zone of goals, since those are fewer.
    InwardFields,
}

/// How the minimum spanning tree of zones is found.
pub(crate) enum TreeForm {
    /// The links come from the matrix between the zones; then a search for each link.
    Matrix,
    /// The links come from the catchments of one field; then a search for each link, since a smooth path is no trail of
    /// cells.
    CatchmentsAndSearches,
    /// The links come from the catchments of one field, which has the links too.
    Catchments,
}

pub(crate) fn matrix_form(
    properties: &Properties,
    request: BatchRequest,
    [starts, goals]: [usize; 2],
    are_cells: bool,
) -> ZoneMatrixForm {
    if are_cells {
        ZoneMatrixForm::Cells
    } else if fields_give_path_costs(properties, request) {
        let can_go_inward = !request.has_rules && !request.has_overlay;
        if can_go_inward && goals < starts { ZoneMatrixForm::InwardFields } else { ZoneMatrixForm::Fields }
    } else {
        ZoneMatrixForm::Pairs
    }
}

/// `cells` is the size of all zones together.
pub(crate) fn tree_form(properties: &Properties, request: BatchRequest, cells: usize) -> TreeForm {
    let overlap_widely = cells / MOST_ZONES_A_CELL > properties.cells;
    if overlap_widely
        || !is_symmetric(properties, request)
        || properties.is_any_angle
        || request.ends_near_goals
        || request.has_overlay
    {
        TreeForm::Matrix
    } else if properties.is_smooth {
        TreeForm::CatchmentsAndSearches
    } else {
        TreeForm::Catchments
    }
}

/// Whether a field from each zone gives its links to all later zones.
pub(crate) fn fields_give_all_links(properties: &Properties, request: BatchRequest) -> bool {
    is_symmetric(properties, request) && fields_give_path_costs(properties, request)
}

fn is_symmetric(properties: &Properties, request: BatchRequest) -> bool {
    properties.is_symmetric && !request.has_rules
}

fn fields_give_path_costs(properties: &Properties, request: BatchRequest) -> bool {
    !properties.has_lines() && !request.ends_near_goals
}
