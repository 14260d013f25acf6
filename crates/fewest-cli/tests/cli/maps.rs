//! `path`, `field` and `info` on maps of text.

use std::f64::consts::SQRT_2;

use crate::harness::{pasted, run, run_in};

#[test]
fn paths_follow_the_rules() {
    let path = |options: &str, map: &str| run(&format!("path - {options}"), map);
    path("", "2 4\nr.#a\n.xx.\n").prints("7\n");
    path("--from 1,0 --to 1,2 --moves 8", "777\n787\n").prints("15\n");
    path("--from 1,0 --to 1,2", "333\n383\n333\n").prints("11\n");
    path("--from 0,0 --to 0,3 --moves 8 --model mean", "2191\n2111\n").costs(1.5 + 2.0 * SQRT_2);
    path("--moves 8 --corners one", "S#\n#E\n").finds_no_path();
    path("--moves 8 --corners one", "S.\n#E\n").costs(SQRT_2);
    path("--moves 8 --corners both", "S#\n#E\n").costs(SQRT_2);
    path("--moves king", "S..\n...\n..E\n").prints("2\n");
    path("--moves 16", "S#.\n.#E\n").finds_no_path();
    path("--from 0,0 --to 0,2", "1,1e-12,2\n5,5,5\n").costs(2.0 + 1e-12);
    path("--from 0,0 --to 0,2", "1,9007199254740993,2\n").prints("9007199254740995\n");
    for options in ["", "--wall 0", "--wall none", "--legend 7=wall", "--legend 9007199254740992=wall"] {
        for map in ["1,9007199254740993,#\n", "1.0,9007199254740993.0,nan\n", "1;9007199254740993;7\n"] {
            path(&format!("--from 0,0 --to 0,1 {options}"), map).prints("9007199254740993\n");
        }
    }
    path("--from 0,0 --to 0,1 --wall -1", "1,9007199254740993,-1,#\n").prints("9007199254740993\n");
    path("--from 0,0 --to 0,1", "1,18446744073709551613,#\n").prints("18446744073709551613\n");
    path("--from 0,0 --to 0,1", "1,9007199254740993,#,0\n").fails("give --wall 0 or --wall none");
    path("--from 0,0 --from 0,5 --to 0,2 --to 0,4", "......\n").prints("1\n");
    path("--limit 2", "S.E\n").prints("2\n");
    path("--limit 1.9", "S.E\n").finds_no_path();
    path("--legend ~=0.5,T=wall,@=start,█=3", "@~█E\nTTTT\n").prints("4.5\n");
}

#[test]
fn zero_needs_a_meaning() {
    for map in ["101\n#1#\n", "1,0,1\n#,1,#\n"] {
        run("path - --from 0,0 --to 0,2", map).fails("give --wall 0 or --wall none");
        run("path - --from 0,0 --to 0,2 --wall none", map).prints("1\n");
        run("path - --from 0,0 --to 0,2 --wall 0", map).finds_no_path();
        run("path - --from 0,0 --to 0,2 --legend 0=4", map).prints("5\n");
        run("path - --from 0,0 --to 1,0 --wall none", map).fails("cell 1,0 is a wall");
    }
}

#[test]
fn pasted_maps_read_like_clean_ones() {
    let field = "0,1,inf\ninf,2,3\n";
    let maps = [
        "S.#\n#.E\n",
        "2 3\nS.#\n#.E\n",
        "S . #\n# . E\n",
        "type octile\nheight 2\nwidth 3\nmap\n..T\n@.G\n",
        "1,1,inf\n#,1,1\n",
        "1 1 nan\ninf 1 1\n",
    ];
    for input in maps.into_iter().flat_map(pasted) {
        run("field - --from 0,0", input).prints(field);
    }
    for input in pasted("#####\n#S E#\n#####\n") {
        run("path - --json", input).prints("{\"cost\": 2, \"path\": [[1,1], [1,2], [1,3]]}\n");
    }
    run("path -", "S#E\n   \n").prints("4\n");
    run("path -", "2 4\nS#  \n  #E\n").finds_no_path();
    run("path -", "3 2\nS \n# \nE \n").prints("4\n");
    assert!(run("path -", "S \n# \nE \n").err.contains("taken as a margin"));
}

#[test]
fn bad_maps_and_ends_are_named() {
    run("path -", "S..\n.?E\n").fails("<stdin>:2:2: unknown letter '?'");
    run("path -", "  S..\n\n  .E\n").fails("<stdin>:3:5: the map has 3 columns, but this row ends after 2");
    run("path -", "3 3\nS.E\n").fails("the map has 3 rows, but the file ends after 1");
    run("path -", "99999 99999\nS.E\n").fails(":1:1: a map of 99999×99999 cells is past the limit");
    run("path -", "type octile\nheight 1\nwidth 3\nmap\n..\n").fails(":5:3: the map has 3 columns");
    run("path -", "").fails("the file is empty");
    run("path -", "S..\n").fails("the map marks no goal");
    run("path - --from 0,1", "S#E\n").fails("cell 0,1 is a wall");
    run("path - --from 4,0", "S.E\n").fails("cell 4,0 is off the map, whose size is 1×3");
    run("path - --from -1,0", "S.E\n").fails("whole numbers from 0");
    run("path - --moves 5", "S.E\n").fails("moves must be one of 4, 8, king");
    run("info -", "1,2\n3,-4\n").fails("<stdin>:2:1: cell 1,1 has cost -4");
    run("info -", "1,2\n3,4o\n").fails("<stdin>:2:3: '4o' is not a number");
    run("info -", "1,2,3\n3,4\n").fails("the first row has 3 columns, but this one has 2");
}

#[test]
fn outputs() {
    run("path - --draw", "S.#\n#.E\n").prints("3\nS*#\n#*E\n");
    let none = run("path - --json", "S#E\n");
    assert_eq!((none.status, none.out.as_str()), (1, "{\"cost\": null, \"path\": null}\n"));
    let info = run("info -", "S#3\n.#E\n");
    assert!(
        info.out.contains("size:    2 rows × 3 columns\ncosts:   1 to 3\nfree:    4\nwalls:   2\nregions: 2\n"),
        "{info:?}"
    );
    let info: serde_json::Value = serde_json::from_str(&run("info - --json", "S#3\n.#E\n").out).unwrap();
    assert_eq!((&info["size"], &info["moves"]), (&[2, 3].into(), &"4".into()));

    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    run_in(folder.path(), "field - --out d.npy --labels l.csv", "S.9S#\n").prints("");
    assert_eq!(read("l.csv"), b"0,0,1,1,-1\n");
    let distances = [0.0, 1.0, 9.0, 0.0, f64::INFINITY].map(f64::to_le_bytes).concat();
    assert!(read("d.npy").starts_with(b"\x93NUMPY") && read("d.npy").ends_with(&distances));
    run_in(folder.path(), "field - --out d.xyz", "S\n").fails("a field is written as");
    run_in(folder.path(), "field l.csv --out ./l.csv", "").fails("named twice");
    run_in(folder.path(), "field - --out l.csv", "S?\n").fails("unknown letter");
    assert_eq!(read("l.csv"), b"0,0,1,1,-1\n");
}

#[test]
fn a_map_pasted_with_its_markdown_fence_reads_like_a_clean_one() {
    run("path -", "\n```text\r\nS.#\r\n..E\r\n```\r\n").prints("3\n");
    run("field - --from 0,0", "```\n1,2\n3,4\n```").prints("0,2\n3,6\n");
    run("path -", "```\nS.#\n.E\n```\n").fails("<stdin>:3:3:");
}
