//! Outputs appear whole or not at all, and inputs keep to their limits.
#![cfg(unix)]

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::harness::*;

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs the command with a cap on its memory.
fn capped(folder: &Path, megabytes: usize, arguments: &str) -> Run {
    let line = format!("ulimit -v {}; exec \"$0\" --threads 1 {arguments}", megabytes << 10);
    let output =
        Command::new("sh").args(["-c", &line, env!("CARGO_BIN_EXE_fewest")]).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_map_is_read() {
    let folder = folder_with(&[("kept.csv", "precious")]);
    let kept = folder.path().join("kept.csv");
    let mut permissions = kept.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&kept, permissions).unwrap();
    for command in [
        "path - --out",
        "field - --out",
        "field - --labels",
        "corridor - --out",
        "prepare - --out",
        "batch - q.csv --out",
    ] {
        run_in(folder.path(), &format!("{command} gone/out.csv"), "no map")
            .fails("gone/out.csv: there is no folder gone");
        run_in(folder.path(), &format!("{command} kept.csv"), "no map").fails("kept.csv: this file is read-only");
    }
    assert_eq!((names(folder.path()), fs::read_to_string(kept).unwrap()), (vec!["kept.csv".into()], "precious".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_stays_of_a_file_that_a_signal_cut_short() {
    use std::os::unix::process::ExitStatusExt;

    let rows = format!("{}\n", ".".repeat(2000)).repeat(2000);
    let folder = folder_with(&[("map.txt", &rows), ("old.csv", "as it was")]);
    for (signal, number, out) in [("INT", 2, "new.csv"), ("TERM", 15, "old.csv")] {
        // A job in the background starts with SIGINT ignored.
        let mut command = Command::new("env");
        command.args([
            "--default-signal",
            env!("CARGO_BIN_EXE_fewest"),
            "field",
            "map.txt",
            "--from",
            "0,0",
            "--moves",
            "8",
        ]);
        let mut child = command.args(["--out", out]).current_dir(&folder).spawn().unwrap();
        let bytes_written = |io: String| io.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse::<u64>().ok());
        while fs::read_to_string(format!("/proc/{}/io", child.id())).ok().and_then(bytes_written) < Some(1 << 20) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen to write");
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(names(folder.path()), ["map.txt", "old.csv"]);
        assert_eq!(fs::read_to_string(folder.path().join("old.csv")).unwrap(), "as it was");
    }
}

#[test]
fn standard_input_has_the_limit_of_a_file() {
    let folder = folder_with(&[]);
    File::create(folder.path().join("vast")).unwrap().set_len(17 << 30).unwrap();
    capped(folder.path(), 200, "info vast").fails("vast: the file is past the limit of 16 GiB");
    capped(folder.path(), 200, "info - < vast").fails("<stdin>: the file is past the limit of 16 GiB");
    capped(folder.path(), 200, "info - < /dev/zero").fails("this is not text");
}

#[cfg(target_os = "linux")]
#[test]
fn one_long_row_does_not_make_every_row_long() {
    let uneven = format!("{}1\n{}", "1,".repeat(99_999), "1\n".repeat(100_000));
    let trips = format!(
        "from_row,from_col,to_row,to_col,note\n0,0,0,1,{}\n{}",
        "x".repeat(100_000),
        "0,0,0,1,\n".repeat(10_000)
    );
    let folder = folder_with(&[("uneven.csv", &uneven), ("trips.csv", &trips), ("map.txt", "..\n")]);
    capped(folder.path(), 200, "info uneven.csv").fails("uneven.csv:2:3: the first row has 100000 columns");
    assert_eq!(capped(folder.path(), 400, "batch map.txt trips.csv").out.lines().count(), 10_002);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_with_status_2() {
    let folder = folder_with(&[]);
    let side = 6000;
    let picture = [format!("P4 {side} {side}\n").into_bytes(), vec![0; side * side / 8]].concat();
    fs::write(folder.path().join("open.pbm"), picture).unwrap();
    for megabytes in [60, 120, 250] {
        capped(folder.path(), megabytes, "field open.pbm --from 0,0 --out out.npy").fails("open.pbm: out of memory");
    }
    if let Some(cases) = data("../cases/files") {
        capped(&cases, 2048, "field sparse30000.tif --from 0,0 --wall none").fails("out of memory");
    }
    assert_eq!(names(folder.path()), ["open.pbm"]);
}
