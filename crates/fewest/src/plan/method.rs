//! The kernels by name, and which of them are exact for a request.

use super::request::{IndexKind, Output, Request, StateHeuristic, States};
use crate::base::IS_SPECIALIZED;
use crate::base::names::named;
use crate::kernels::graph::astar::Storage;
use crate::kernels::graph::dial::{MOST_NUMBERED, MOST_REACHED};
use crate::space::terrain::SearchDirection;
use crate::space::terrain::properties::{
    FewEdges, IntegerSteps, Neighbourly, OneCost, OneOrTwo, OpenPlane, Properties, SmallCosts, Solid, Sweepable,
    Uniform,
};
use crate::states::places::MOST_PLACES;
use crate::states::places::doors::PLACES_A_CELL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Bfs,
    BidirectionalBfs,
    RowBfs,
    Hadlock,
    JumpPoints,
    Hierarchy,
    Dial,
    IntegerTiles,
    Bricks,
    Dijkstra,
    AStar,
    Landmarks,
    Tiles,
    TilesWithLandmarks,
    AnyAngle,
    Dijkstra128,
    GraphDial,
    GraphAStar,
    SparseGraphAStar,
    AroundEdges,
    Legs,
    Places,
    Eikonal,
}

pub(crate) const METHODS: &[(&str, Method)] = &[
    ("breadth-first search", Method::Bfs),
    ("bidirectional breadth-first search", Method::BidirectionalBfs),
    ("bidirectional breadth-first search by rows", Method::RowBfs),
    ("Hadlock's algorithm", Method::Hadlock),
    ("jump point search", Method::JumpPoints),
    ("contraction hierarchy", Method::Hierarchy),
    ("Dial's algorithm", Method::Dial),
    ("tile sweeps in integers", Method::IntegerTiles),
    ("brick sweeps", Method::Bricks),
    ("Dijkstra's algorithm", Method::Dijkstra),
    ("A*", Method::AStar),
    ("A* with landmarks", Method::Landmarks),
    ("tile sweeps", Method::Tiles),
    ("tile sweeps with landmarks", Method::TilesWithLandmarks),
    ("A* over lines of sight", Method::AnyAngle),
    ("Dijkstra's algorithm in 128 bits", Method::Dijkstra128),
    ("Dial's algorithm over states", Method::GraphDial),
    ("A* over states", Method::GraphAStar),
    ("A* over hashed states", Method::SparseGraphAStar),
    ("A* over shortcuts, with a search for each leg", Method::AroundEdges),
    ("a search for each leg between stops", Method::Legs),
    ("A* over the places that matter", Method::Places),
    ("tile sweeps of the Eikonal equation", Method::Eikonal),
];
named!(Method, "a method", METHODS);

/// A method, with the proof that it may run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kernel {
    Bfs(OneOrTwo),
    BidirectionalBfs(OneOrTwo),
    RowBfs(OneOrTwo),
    Hadlock(OneCost),
    JumpPoints(Uniform),
    Hierarchy(Uniform),
    Dial(SmallCosts),
    IntegerTiles(SmallCosts),
    Bricks(Solid),
    Dijkstra { stencil: Option<Neighbourly> },
    AStar,
    Landmarks,
    Tiles(Sweepable),
    TilesWithLandmarks(Sweepable),
    AnyAngle(OpenPlane),
    Dijkstra128(IntegerSteps),
    GraphDial { has_heuristic: bool },
    GraphAStar { storage: Storage, has_heuristic: bool },
    AroundEdges(FewEdges),
    Legs,
    Places { moves_freely: bool },
    Eikonal(Sweepable),
}

impl Method {
    /// The kernel, if it is eligible: exact for this request on such a terrain.
    #[inline]
    pub fn kernel(self, properties: &Properties, request: &Request) -> Option<Kernel> {
        match request.states {
            Some(states) => self.over_states(states, request),
            None if properties.is_any_angle && request.output != Output::Reach => {
                properties.open_plane.filter(|_| self == Self::AnyAngle).map(Kernel::AnyAngle)
            }
            None if properties.is_smooth => properties.sweepable.filter(|_| self == Self::Eikonal).map(Kernel::Eikonal),
            None => self.over_cells(properties, request),
        }
    }

    #[inline]
    fn over_cells(self, properties: &Properties, request: &Request) -> Option<Kernel> {
        let is_point_query = matches!(request.output, Output::Cost | Output::Path);
        let is_whole_map = matches!(request.output, Output::Field | Output::Reach);
        // The kernels that count steps go outward from 0.
        let counts = request.has_free_starts && request.way == SearchDirection::Outward;
        let is_one_pair = request.starts == 1 && request.goals == 1;
        let has = |kind| request.index == Some(kind);
        match self {
            Self::Bfs if counts => properties.one_or_two.map(Kernel::Bfs),
            Self::BidirectionalBfs if counts && request.output == Output::Cost && request.goals_cost_alike => {
                properties.one_or_two.map(Kernel::BidirectionalBfs)
            }
            Self::RowBfs
                if counts && request.output == Output::Cost && request.goals_cost_alike && properties.is_small =>
            {
                properties.one_or_two.map(Kernel::RowBfs)
            }
            Self::Hadlock if counts && is_point_query && is_one_pair => properties.one_cost.map(Kernel::Hadlock),
            Self::JumpPoints if counts && is_point_query => properties.uniform.map(Kernel::JumpPoints),
            Self::Hierarchy if counts && is_point_query && has(IndexKind::Hierarchy) => {
                properties.uniform.map(Kernel::Hierarchy)
            }
            Self::Dial if counts => properties.small_costs.map(Kernel::Dial),
            Self::IntegerTiles if IS_SPECIALIZED && counts && properties.sweepable.is_some() => {
                properties.small_costs.map(Kernel::IntegerTiles)
            }
            Self::Bricks => properties.solid.filter(|_| IS_SPECIALIZED).map(Kernel::Bricks),
            Self::Dijkstra => Some(Kernel::Dijkstra { stencil: properties.neighbourly }),
            Self::AStar if !is_whole_map => Some(Kernel::AStar),
            Self::Landmarks if is_point_query && has(IndexKind::Landmarks) => Some(Kernel::Landmarks),
            Self::Tiles => properties.sweepable.map(Kernel::Tiles),
            Self::TilesWithLandmarks if is_point_query && has(IndexKind::Landmarks) => {
                properties.sweepable.map(Kernel::TilesWithLandmarks)
            }
            Self::AroundEdges if counts && is_point_query => properties.few_edges.map(Kernel::AroundEdges),
            Self::Dijkstra128 if is_point_query && request.has_integer_starts => {
                properties.integer.map(Kernel::Dijkstra128)
            }
            _ => None,
        }
    }

    fn over_states(self, states: States, request: &Request) -> Option<Kernel> {
        let is_point_query = matches!(request.output, Output::Cost | Output::Path);
        let is_integer = states.has_integer_moves && request.has_integer_starts;
        // Where every goal is wanted and they lie all around, no heuristic helps.
        let goals_lie_one_way = request.scatter.is_none_or(|scatter| scatter.of_goals < scatter.of_all / 4);
        let tree = |storage| Kernel::GraphAStar {
            storage,
            has_heuristic: states.bound != StateHeuristic::None && goals_lie_one_way,
        };
        match self {
            Self::GraphDial if is_point_query && is_integer && states.count <= MOST_NUMBERED => {
                // Working out a weak bound for every state costs more than it saves.
                let has_heuristic = states.bound == StateHeuristic::InSteps && !request.survey.heuristic_is_weak();
                Some(Kernel::GraphDial { has_heuristic })
            }
            Self::GraphAStar if states.count <= MOST_REACHED as u64 => Some(tree(Storage::Dense)),
            Self::SparseGraphAStar => Some(tree(Storage::Sparse)),
            Self::Legs if is_point_query => states
                .pickups
                .filter(|pickups| pickups.moves_freely && pickups.sets == 0 && pickups.stops_in_order > 0)
                .map(|_| Kernel::Legs),
            Self::Places if is_point_query => states
                .pickups
                .filter(|pickups| {
                    pickups.sets > 0 && pickups.stops_in_order == 0 && pickups.cells * PLACES_A_CELL <= MOST_PLACES
                })
                .map(|pickups| Kernel::Places { moves_freely: pickups.moves_freely }),
            _ => None,
        }
    }

    /// Roughly the nanoseconds that it takes for each cell that it counts as progress, on a map of a million.
    /// Only their ratios matter.
    pub fn pace(self) -> f64 {
        match self {
            Self::RowBfs => 1.2,
            Self::IntegerTiles => 3.0,
            Self::Bfs | Self::BidirectionalBfs => 4.0,
            Self::Dial | Self::Tiles | Self::TilesWithLandmarks => 8.0,
            Self::Hadlock | Self::AnyAngle | Self::Bricks => 12.0,
            Self::JumpPoints => 18.0,
            Self::GraphDial | Self::Eikonal => 25.0,
            Self::Dijkstra => 35.0,
            Self::AStar | Self::GraphAStar | Self::Hierarchy => 60.0,
            Self::Landmarks => 100.0,
            Self::Dijkstra128 | Self::SparseGraphAStar | Self::Places => 150.0,
            // The methods of their legs count.
            Self::AroundEdges | Self::Legs => 1.0,
        }
    }
}
