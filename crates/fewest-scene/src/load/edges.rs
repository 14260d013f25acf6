//! A map's fences, edges, portals, one-way cells and wrapping.

use fewest::internal::memory;
use fewest::{Direction, Grid, Map, MapBuilder, Moves};
use fewest_io::Reporter;
use fewest_io::internal::Result;
use fewest_io::refuse;

use super::{chosen_moves, with};
use crate::options::Options;
use crate::options::types::{Arrows, Pairs};
use crate::places::locator::Locator;
use crate::places::pairs::{EdgeKind, Pair, visit_pairs};

pub(super) const ARROWS: [(char, Direction); 4] =
    [('^', Direction::North), ('>', Direction::East), ('v', Direction::South), ('<', Direction::West)];

fn pairs_by_kind(options: &Options) -> [(EdgeKind, &[Pairs]); 3] {
    [(EdgeKind::Fence, &options.fence), (EdgeKind::Edge, &options.edge), (EdgeKind::Portal, &options.portal)]
}

/// Builds the map with its edges. An error about one of them names its row.
pub(super) fn build(mut builder: MapBuilder, locator: Locator, options: &Options, report: Reporter) -> Result<Map> {
    let mut has_pairs = false;
    for (kind, pairs) in pairs_by_kind(options) {
        let mut found = Vec::new();
        visit_pairs(locator, pairs, kind, report, &mut |pair| Ok(memory::push(&mut found, pair)?))?;
        has_pairs |= !found.is_empty();
        builder = found.into_iter().fold(builder, |builder, Pair { from, to, cost }| match kind {
            EdgeKind::Fence => builder.fence(from, to),
            EdgeKind::Edge => builder.edge(from, to, cost),
            EdgeKind::Portal => builder.portal(from, to, cost),
        });
    }
    builder = with_arrows(builder, locator, options, report)?;
    if let Some(wrap) = options.wrap {
        let fences = locator.reader.info.fences_round_the_sides(wrap)?;
        builder = fences.into_iter().fold(builder.wrap(wrap), |builder, [a, b]| builder.fence(a, b));
    }
    match builder.build() {
        Ok(map) => check_portals(&map, locator, options).map(|()| map),
        Err(error) if has_pairs => find_bad_pair(locator, options).and(Err(error.into())),
        Err(error) => Err(error.into()),
    }
}

fn with_arrows(mut builder: MapBuilder, locator: Locator, options: &Options, report: Reporter) -> Result<MapBuilder> {
    match &options.one_way {
        None => {}
        Some(Arrows::Letters) => {
            for (arrow, direction) in ARROWS {
                builder = builder.one_way(locator.reader.info.cells_with_letters(&arrow.to_string())?, direction);
            }
        }
        Some(Arrows::Places(arrows)) => {
            for (direction, place) in arrows {
                builder = builder.one_way(locator.cells(place, report)?, *direction);
            }
        }
    }
    Ok(builder)
}

/// Tries each pair on a map with no walls, so that the first one that is refused gets its file and line.
fn find_bad_pair(locator: Locator, options: &Options) -> Result<()> {
    let info = locator.reader.info;
    let moves = chosen_moves(options).unwrap_or(info.defaults().0);
    if matches!(moves, Moves::Any | Moves::Smooth) {
        return Ok(());
    }
    let open = Map::builder(Grid::from_bytes(info.shape(), memory::filled(info.shape().cells(), 1)?)?).moves(moves);
    let open = if options.floors { open.floors() } else { open };
    let Ok(mut open) = with(open, options.wrap, MapBuilder::wrap).build() else { return Ok(()) };
    pairs_by_kind(options).into_iter().try_for_each(|(kind, pairs)| {
        visit_pairs(locator, pairs, kind, &mut drop, &mut |Pair { from, to, cost }| {
            Ok(match kind {
                EdgeKind::Fence => open.set_fence(from, to, true),
                EdgeKind::Edge => open.set_edge(from, to, Some(cost)),
                EdgeKind::Portal => open.set_portal(from, to, Some(cost)),
            }?)
        })
    })
}

/// An edit may close a portal, but one that is closed from the start is a mistake.
fn check_portals(map: &Map, locator: Locator, options: &Options) -> Result<()> {
    let check = |from, to| map.check_end(from).and(map.check_end(to));
    if map.portals().all(|(from, to, _)| check(from, to).is_ok()) {
        return Ok(());
    }
    visit_pairs(locator, &options.portal, EdgeKind::Portal, &mut drop, &mut |Pair { from, to, .. }| match [from, to]
        .into_iter()
        .find(|&end| map.is_too_tight(end))
    {
        Some(end) => refuse!("cell {end} is free, but the agent has no room there"),
        None => Ok(check(from, to)?),
    })
}
