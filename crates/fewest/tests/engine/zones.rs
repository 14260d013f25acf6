//! Steps on the globe, and the costs and links between zones.

use std::collections::BTreeSet;

use fewest::{Cell, Error, Link, Model, Moves, Query};

use crate::methods::every_way;
use crate::oracle::*;
use crate::worlds::*;

#[test]
fn the_globe_and_projections_agree_with_the_oracle() {
    for_seeds(300, |seed, rng| {
        let mut world = any_world_on_the_globe(rng);
        if world.edges.wrap.is_none() && rng.bool() {
            let (corners, shear) = pick(rng, &[(2, 0.0), (2, 0.9), (4, 0.9)]);
            world.corner_metrics = (0..corners)
                .map(|_| [1.0 + 9.0 * rng.f64(), shear * (2.0 * rng.f64() - 1.0), 1.0 + 9.0 * rng.f64()])
                .collect();
            world.globe = None;
        }
        let mut map = world.map();
        if rng.bool() {
            map.prepare().unwrap();
        }
        let free = world.free_cells();
        let (starts, goals) = (some_cells(rng, &free), some_cells(rng, &free));
        let query = Query::from_any(&starts).to_any(&goals);
        let outward = world.distances(&from_zero(&starts));
        let inward = world.distances_either_way(&from_zero(&starts), true);
        for (query, expected) in [(query.clone(), &outward), (query.clone().inward(), &inward)] {
            for (method, field) in every_way(&query, |query| map.searcher().field(query)) {
                field
                    .distances()
                    .iter()
                    .zip(expected)
                    .for_each(|(&found, &expected)| assert_close(found, expected, (seed, method)));
                let is_reached = |index: usize| expected[index] < WALL;
                assert!(
                    (0..expected.len()).all(|index| (field.labels().unwrap()[index] >= 0) == is_reached(index)),
                    "{seed}"
                );
            }
        }
        let flow = map.searcher().field(&query).unwrap().flow().unwrap().to_vec();
        assert!(flow.iter().zip(&inward).all(|(&next, &distance)| (next >= 0) == (distance < WALL)), "{seed}");
        let best = goals.iter().map(|&goal| outward[world.shape.index(goal).unwrap()]).fold(WALL, f64::min);
        for (_, path) in every_way(&query, |query| map.searcher().path(query)) {
            world.check_path(path.as_ref(), &from_zero(&starts), &goals, best, seed);
        }
    });
}

/// By Prim's algorithm, from each zone that is left.
fn least_forest(costs: &[Vec<f64>]) -> (usize, f64) {
    let mut nearest = vec![WALL; costs.len()];
    let mut left: Vec<usize> = (0..costs.len()).collect();
    let mut links = Vec::new();
    while let Some(place) = (0..left.len()).min_by(|&a, &b| nearest[left[a]].total_cmp(&nearest[left[b]])) {
        let zone = left.swap_remove(place);
        links.extend(Some(nearest[zone]).filter(|&cost| cost < WALL));
        left.iter().for_each(|&other| nearest[other] = nearest[other].min(costs[zone][other]).min(costs[other][zone]));
    }
    (links.len(), links.iter().sum())
}

#[test]
fn matrices_and_networks_of_zones_agree_with_the_oracle() {
    for_seeds(200, |seed, rng| {
        let world = any_world(rng);
        let (map, free) = (world.map(), world.free_cells());
        let zones: Vec<Vec<Cell>> = (0..rng.usize(1..8)).map(|_| some_cells(rng, &free)).collect();
        let limit = pick(rng, &[f64::MAX, f64::MAX, 12.3456]);
        let row = |zone: &Vec<Cell>| {
            let distances = world.distances(&from_zero(zone));
            let least = |zone: &Vec<Cell>| {
                zone.iter().map(|&cell| distances[world.shape.index(cell).unwrap()]).fold(WALL, f64::min)
            };
            zones.iter().map(least).map(|cost| if cost <= limit { cost } else { WALL }).collect()
        };
        let costs: Vec<Vec<f64>> = zones.iter().map(row).collect();
        let query = Query::default().limit(limit).threads(1);
        let found = map.zone_matrix(&zones, &zones, &query).unwrap();
        found
            .iter()
            .zip(costs.concat())
            .for_each(|(found, expected)| assert_close(found.unwrap_or(WALL), expected, seed));

        let [tree, all] = [map.network(&zones, &query).unwrap(), map.all_links(&zones, &query).unwrap()];
        let (count, total) = least_forest(&costs);
        assert_eq!(tree.len(), count, "{seed}");
        assert_close(tree.iter().map(|link| link.path.cost()).sum(), total, seed);
        let cheaper = |a: usize, b: usize| costs[a][b].min(costs[b][a]);
        assert_eq!(all.len(), (0..zones.len()).flat_map(|a| (0..a).filter(move |&b| cheaper(a, b) < WALL)).count());
        for link in tree.iter().chain(&all) {
            world.check_path(
                Some(&link.path),
                &from_zero(&zones[link.from]),
                &zones[link.to],
                cheaper(link.from, link.to),
                seed,
            );
        }
    });
}

#[test]
fn a_relative_limit_is_for_corridors() {
    let map = World::new((1, 7), vec![1.0; 7]).map();
    let query = Query::from_any([(0, 0)]).to_any([(0, 4)]).relative_limit(1.5);
    assert_eq!(map.searcher().corridor(&query).unwrap()[4..], [4.0, 6.0, WALL]);
    assert!(matches!(map.searcher().path(&query), Err(Error::Invalid(why)) if why.contains("corridors")));
}

#[test]
fn links_between_neighbours_and_their_corridors_agree_with_the_oracle() {
    for_seeds(120, |seed, rng| {
        let world = if seed % 3 == 0 {
            let model = pick(rng, &[Model::Enter, Model::Mean]);
            World { moves: Moves::Eight, model, ..scatter(rng, (70, 95).into(), |rng| 1.0 + 3.0 * rng.f64()) }
        } else {
            any_world(rng)
        };
        let (map, free) = (world.map(), world.free_cells());
        let zones: Vec<Vec<Cell>> = (0..rng.usize(1..7)).map(|_| vec![pick(rng, &free), pick(rng, &free)]).collect();
        let [outward, inward] = [false, true]
            .map(|way| Vec::from_iter(zones.iter().map(|zone| world.distances_either_way(&from_zero(zone), way))));
        let at = |cell: Cell| world.shape.index(cell).unwrap();
        let cost = |a: usize, b: usize| zones[b].iter().map(|&cell| outward[a][at(cell)]).fold(WALL, f64::min);
        let links = map.neighbour_links(&zones, &Query::default()).unwrap();
        for link in &links {
            let best = cost(link.from, link.to).min(cost(link.to, link.from));
            world.check_path(Some(&link.path), &from_zero(&zones[link.from]), &zones[link.to], best, seed);
        }

        let labels = map.field(zones.concat()).unwrap().labels().unwrap().to_vec();
        let mut touching = BTreeSet::new();
        for &cell in free.iter().filter(|&&cell| labels[at(cell)] >= 0) {
            let steps = world.offsets().into_iter().map(|offset| plus(point(cell), offset));
            let open = steps.filter(|&to| world.step(point(cell), to) < WALL).map(|to| world.index(to).unwrap());
            let portals = world.edges.portals.iter().filter(|portal| portal.0 == point(cell));
            let beyond = portals.map(|portal| world.index(portal.1).unwrap()).filter(|&to| labels[to] >= 0);
            touching.extend(open.chain(beyond).map(|to| [labels[at(cell)] / 2, labels[to] / 2]));
        }
        touching.extend((0..).zip(zones.concat()).map(|(source, cell)| [source / 2, labels[at(cell)] / 2]));
        // One-way steps may lead from two zones to one place, and from neither to the other.
        touching.retain(|&[a, b]| cost(a as usize, b as usize).min(cost(b as usize, a as usize)) < WALL);
        let pair = |[a, b]: [i32; 2]| (a != b).then_some([a.min(b), a.max(b)]);
        let linked = Vec::from_iter(links.iter().filter_map(|link| pair([link.from as i32, link.to as i32])));
        assert_eq!(linked, Vec::from_iter(BTreeSet::from_iter(touching.into_iter().filter_map(pair))), "{seed}");

        let slack = pick(rng, &[WALL, 0.37, 17.3]);
        let mosaic = map.corridors(&zones, &links, &Query::default().slack(slack)).unwrap();
        let rounding = 1e-9 * links.iter().map(|link| link.path.cost()).fold(1.0, f64::max);
        for (index, &found) in mosaic.iter().enumerate() {
            let detour = |link: &Link| outward[link.from][index] + inward[link.to][index] - link.path.cost();
            let least = links.iter().map(detour).fold(WALL, f64::min);
            let is_right = if found == WALL {
                least > slack - rounding || least == WALL
            } else {
                (found - least).abs() <= rounding * least.max(1.0) && found <= slack + rounding
            };
            assert!(is_right, "{seed}: {found} for {least}");
        }
    });
}
