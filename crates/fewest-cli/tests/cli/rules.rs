//! Rules, wide agents, and ends that are no use.

use crate::harness::*;

#[test]
fn each_rule_has_its_flag() {
    run("path - --turn 10 --facing south", "S..\n..E\n").prints("13\n");
    run("path - --turn 10 --facing west --moves king", "S.\n.E\n").prints("16\n");
    run("path - --fewest-turns --waypoints", "S...\n..#.\n...E\n").prints("5\n0,0 2,0 2,3\n");
    run("path - --run 1..2", "S...E\n.....\n").prints("6\n");
    run("path - --run 2..", "S.\n.E\n").finds_no_path();
    run("path - --door A=a", "a.SAE\n").prints("6\n");
    run("path - --collect ab", "a.S...b\n").prints("8\n");
    run("path - --collect ab", "aES...b\n").prints("11\n");
    run("path - --collect q", "SE\n").fails("no cell holds 'q'");
    run("path - --break-walls 2", "S#.#E\n").prints("4\n");
    run("path - --break-walls 1", "S#.#E\n").finds_no_path();
    run("path - --one-way", "S<E\n...\n").prints("4\n");
    run("path - --portal 0,1:0,3:2.5", "S.#.E\n").prints("4.5\n");
    run("path - --portal 0,3:0,1", "S.#.E\n").finds_no_path();
    run("path - --jump --from 0,0 --to 0,3", "2#10\n").prints("2\n");
    run("path - --count", "S..\n..E\n").prints("3\nbest paths: 3, over 6 cells\n");
    run("path - --count --json", "SE\n")
        .prints("{\"cost\": 1, \"path\": [[0,0], [0,1]], \"count\": 1, \"cells\": [[0,0], [0,1]]}\n");
    run("field - --turn 5", "S.\n..\n").prints("0,1\n1,7\n");
    run("lift --all --floor-cost 2", "5 1 5\n3 3 1 2 5\n").prints("0 12 -1 7 19\n");
}

#[test]
fn ends_move_only_on_request_and_say_so() {
    let snapped = run("path - --from -4,0 --snap --json", "#.E\n");
    assert!(
        snapped.prints("{\"cost\": 1, \"path\": [[0,1], [0,2]], \"snapped\": true}\n").err.contains("snapped to 0,1")
    );
    let closest = run("path - --closest --json", "S.#E\n");
    assert!(
        closest
            .prints("{\"cost\": 1, \"path\": [[0,0], [0,1]], \"reached\": false}\n")
            .err
            .contains("closest cell, 0,1")
    );
    assert!(run("field - --from 0,0 --snap", "#..\n").prints("inf,0,1\n").err.contains("0,0 was snapped to 0,1"));
}

#[test]
fn wide_agents_any_angles_and_flows() {
    let hall = "S.#E.\n.....\n..#..\n.....\n.....\n";
    run("path -", hall).prints("5\n");
    run("path - --size 2", hall).prints("9\n");
    run("path - --radius 1 --to 0,4", hall).prints("12\n");
    run("field - --from 0,3 --clearance 4,2", "#...\n").prints("inf,4,1,0\n");
    run("path - --moves any", "S....\n.....\n.....\n....E\n").prints("5\n");
    assert!(run("path - --moves any --json", "S#E\n...\n").out.ends_with("[[0,0], [0.5,0.5], [0.5,1.5], [0,2]]}\n"));
    run("path - --moves any", "S#\n#E\n").finds_no_path();
    run("path - --moves any", "SxE\n").fails("maps of one cost");
    let folder = folder_with(&[]);
    run_in(folder.path(), "field - --from 0,0 --from 0,3 --start-costs 0,2 --flow f.csv", "....#\n")
        .prints("0,1,2,2,inf\n");
    assert_eq!(std::fs::read_to_string(folder.path().join("f.csv")).unwrap(), "0,0,1,3,-1\n");
    run("field - --flee 2", "S..\n").prints("2,1,0\n");
}

#[test]
fn a_corridor_snaps_its_ends() {
    let snapped = run("corridor - --from 0,0 --to 0,9 --snap", "#...\n");
    assert!(snapped.prints("inf,2,2,2\n").err.contains("the start 0,0 was snapped to 0,1"));
}

#[test]
fn an_explanation_names_the_method_and_leaves_the_result_alone() {
    let folder = folder_with(&[("m.txt", "S.x\n..E\n")]);
    for (command, method) in [
        ("path m.txt", "breadth-first search, since"),
        ("path m.txt --turn 2", "over states, since"),
        ("field m.txt", "breadth-first search, since"),
        ("batch m.txt -", "search by rows 2 times, since"),
    ] {
        let [plain, explained] =
            ["", "--explain"].map(|flag| run_in(folder.path(), &format!("{command} {flag}"), "0,0,1,2\n0,0,1,1\n"));
        assert_eq!((&plain.out, &*plain.err), (&explained.out, ""));
        assert!([method, "cells touched", " ms"].iter().all(|part| explained.err.contains(part)), "{explained:?}");
    }
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    run("info - --limit 3", "S.E\n").fails("--limit is an option of a question");
    run("path - --facing east", "S.E\n").fails("--facing needs --turn");
    run("path - --unknown free", "S.E\n").fails("--unknown");
}

#[test]
fn the_wall_of_a_picture_is_a_grey() {
    assert!(run("info -", "P2 2 1 255 255 0").out.contains("walls:   1"));
    assert!(run("info - --wall 255", "P2 2 1 255 255 0").out.contains("walls:   2"));
}
