//! Which searches answer a question about zones.

use super::matrix::BatchRequest;
use crate::base::cell::Cell;
use crate::space::terrain::properties::Properties;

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
    /// From the matrix between the zones; then a search for each link.
    Matrix,
    /// From the catchments of one field; then a search for each link, since a smooth path is no trail of cells.
    CatchmentsAndSearches,
    /// From the catchments of one field, which has the links too.
    Catchments,
}

pub(crate) fn matrix_form(properties: &Properties, request: BatchRequest, zones: [&[Vec<Cell>]; 2]) -> ZoneMatrixForm {
    if zones.into_iter().flatten().all(|zone| zone.len() == 1) {
        ZoneMatrixForm::Cells
    } else if fields_give_path_costs(properties, request) {
        let can_go_inward = !request.has_rules && !request.avoids;
        if can_go_inward && zones[1].len() < zones[0].len() {
            ZoneMatrixForm::InwardFields
        } else {
            ZoneMatrixForm::Fields
        }
    } else {
        ZoneMatrixForm::Pairs
    }
}

pub(crate) fn tree_form(properties: &Properties, request: BatchRequest) -> TreeForm {
    if !is_symmetric(properties, request) || properties.is_any_angle || request.closest || request.avoids {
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
    !properties.has_lines() && !request.closest
}
