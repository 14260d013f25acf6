//! `lift` and `rescue`.

use std::io::{BufRead, BufReader, Write};

use fastrand::Rng;
use fewest::{Grid, Lift, Map, Query};

use crate::harness::{command, data, pasted, root, run, run_in};

const POOR: &str = "Poor ANGEL has to stay in the prison all his life.\n";

#[test]
fn published_samples() {
    let Some(folder) = data("judge") else { return };
    for (job, name) in [("lift", "hdu1548-sample"), ("rescue", "hdu1242-sample")] {
        let expected = std::fs::read_to_string(folder.join(name).with_extension("out")).unwrap();
        run_in(&folder, &format!("{job} {name}.in"), "").prints(&expected);
    }
}

#[test]
fn lift_answers() {
    run("lift", "5 1 5\n3 3 1 2 5\n0\n").prints("3\n");
    run("lift", "3 2 2\n0 0 0\n3 1 3\n0 1 1\n0\n").prints("0\n-1\n");
    run("lift", "3 3 1\n9 1\n1").prints("2\n");
    run("lift", "3 1 3\n1\u{A0}+1\u{2003}1\n0 0 0\n").prints("2\n");
    run("lift", "3 1 3\n4294967298 1 1\n3 1 3\n18446744073709551618 1 1\n").prints("-1\n-1\n");
    run("lift", format!("300 300 1\n{}", "1 ".repeat(300))).prints("299\n");
    run("lift", "").prints("");
    assert!(run("lift", "1 1 1\n0\n0\n2 1 2\n1 1\n").prints("0\n").err.contains(":3:1: this 0 ends the input"));
    run("lift --explain", "4 1 2\n2 0 1 0\n").prints("2\n  floor 1: up 2 to floor 3\n  floor 3: down 1 to floor 2\n");
}

#[test]
fn rescue_answers() {
    run("rescue examples/rescue.txt", "").prints("8\n");
    run("rescue", "1 6\nr.a..r\n1 5\nr.a#r\n1 6\na..r.a\n").prints("2\n2\n2\n");
    run("rescue", "2 6\nrxxxxa\n......\n2 3\nrxa\n...\n").prints("7\n3\n");
    run("rescue", "1 2\nra\n1 2\n.a\n1 2\nr.\n2 2\n#r\na#\n").prints(&format!("1\n{}", POOR.repeat(3)));
    run("rescue", "2 3\nr x #\n# .  a\n0 0\n").prints("4\n");
    run("rescue --explain", "2 4\nrx.r\n#x#a\n2 3\nrx#\n#.a\n").prints("1\nrx.r\n#x#a\n4\nr*#\n#*a\n");
}

#[test]
fn pasted_input_reads_like_clean_input() {
    for (job, text, answers) in
        [("lift", "4 1 2\n2 0\n1 0\n2 1 2\n1 1\n0\n", "2\n1\n"), ("rescue", "2 3\nrx#\n#.a\n1 2\nar\n", "4\n1\n")]
    {
        for input in pasted(text) {
            assert_eq!(run(job, input).prints(answers).err, "");
        }
    }
}

#[test]
fn errors_name_the_place_the_case_and_the_cause() {
    let lift = |bad: &str, message: &str| run("lift", format!("2 1 2\n1 1\n{bad}")).fails_after("1\n", message);
    lift("3 1 2\n1 1", "<stdin>:4:4: case 2 is cut off: the input ends before the jump of floor 3 of 3");
    lift("3 1", ":3:4: case 2 is cut off: the input ends before the goal floor");
    lift("2 3 3\n0 0\n", ":3:3: case 2: the start floor is 3, which is outside 1..2");
    lift("2 1 0\n0 0\n", ":3:5: case 2: the goal floor is 0");
    lift("2 1 2\n\u{A0}1 -4\n", ":4:4: case 2: the jump of floor 2 of 2 is -4, but it cannot be negative");
    lift("2 1 2\n1 1.5\n", ":4:3: case 2: the jump of floor 2 of 2 must be a whole number, not '1.5'");
    lift("2 1 2\n1 \x1b[2J\n", r"not '\u{1b}[2J'");
    lift("77777777777777 1 2\n1\n", ":3:1: case 2 has more floors than the limit");
    lift("900000000 1 2\n1\n", "case 2 is cut off");
    lift("0 1 2\n", ":3:1: case 2 has no floors");

    let rescue = |bad: &str, message: &str| run("rescue", format!("1 2\r\nra\r\n{bad}")).fails_after("1\n", message);
    rescue("2 4\nr...\n.a\n", "<stdin>:5:3: case 2 has 4 columns, but this row ends after 2");
    rescue("1 2\nra.\n", ":4:3: case 2 has 2 columns, but this row goes on");
    rescue("3 2\nra\n", ":5:1: case 2 has 3 rows, but the input ends after 1");
    rescue("2 2\nra\n1 2\nra\n", ":5:1: case 2 has 2 rows, but a number comes after 1");
    rescue("1 4\nr.éa\n", ":4:3: case 2 has the unknown letter 'é'");
    rescue("3000000000 3000000000\nra\n", "case 2: a map of 3000000000×3000000000 cells is past the limit");
    rescue("30000 30000\nra\n", "case 2 has 30000 columns");
    run("rescue nowhere.txt", "").fails("nowhere.txt");
}

#[test]
fn a_header_that_promises_more_than_the_file_holds_fails_at_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cut.txt"), format!("9000 9000\n{}", (".".repeat(9000) + "\n").repeat(200)))
        .unwrap();
    run_in(folder.path(), "rescue cut.txt", "").fails("cut.txt:1:6: case 1 promises 9000×9000 cells, but only");
}

/// Enough random cases to fill many windows and batches, with the library's answers to them.
fn random_cases(job: &str, rng: &mut Rng) -> (String, String) {
    let (mut text, mut answers) = (String::new(), String::new());
    while text.len() < 3 << 20 {
        // Plain cases of the usual size have a reader of their own, so they come in runs among the others.
        let is_plain = rng.u8(..4) > 0;
        if job == "lift" {
            let jumps: Vec<u32> = (0..rng.usize(1..300))
                .map(|_| match rng.u8(..8) {
                    0 if is_plain => rng.u32(..1000),
                    0 => rng.u32(..) >> rng.u8(..32),
                    _ => rng.u32(..30),
                })
                .collect();
            let (start, goal) = (rng.usize(1..=jumps.len()), rng.usize(1..=jumps.len()));
            text += &format!("{} {start} {goal}\n", jumps.len());
            for jump in &jumps {
                let space = ["\r\n", "\t ", "\u{A0}"][..3 - usize::from(is_plain)].get(rng.usize(..40)).unwrap_or(&" ");
                text += &format!(
                    "{jump:0width$}{space}",
                    width = if rng.u8(..9) == 0 { rng.usize(..if is_plain { 4 } else { 11 }) } else { 0 }
                );
            }
            let presses = Lift::new(&jumps).unwrap().path(start, goal).unwrap().map(|floors| floors.len() - 1);
            answers += &presses.map_or("-1\n".into(), |presses| format!("{presses}\n"));
        } else {
            let most_rows = if rng.u8(..9) == 0 { 270 } else { 40 };
            let shape = fewest::Shape::from((rng.usize(1..most_rows), rng.usize(1..240)));
            let letter =
                |rng: &mut Rng| if rng.u16(..400) == 0 { b"ra"[rng.usize(..2)] } else { b"...x#"[rng.usize(..5)] };
            let letters: Vec<u8> = (0..shape.cells()).map(|_| letter(rng)).collect();
            text += &format!("{} {}\n", shape.rows(), shape.cols());
            for row in letters.chunks(shape.cols()) {
                text += str::from_utf8(row).unwrap();
                text += ["\n", "\r\n", "\r", " \t\n\n ", "\u{A0}\n"][rng.usize(..5 - usize::from(is_plain))];
            }
            let costs: Vec<u8> =
                letters.iter().map(|&letter| u8::from(letter != b'#') + u8::from(letter == b'x')).collect();
            let marked = |marker| {
                letters
                    .iter()
                    .enumerate()
                    .filter(move |(_, letter)| **letter == marker)
                    .map(|(index, _)| shape.cell(index))
            };
            let map = Map::builder(Grid::with_wall(shape, &costs, 0).unwrap()).build().unwrap();
            let path = map.searcher().path(&Query::from_any(marked(b'r')).to_any(marked(b'a'))).unwrap();
            let time = path.map(|path| path.cost());
            answers += &time.map_or(POOR.into(), |time| format!("{time}\n"));
        }
    }
    (text, answers)
}

#[test]
fn long_streams_keep_their_order_and_their_line_numbers() {
    for job in ["lift", "rescue"] {
        let (text, answers) = random_cases(job, &mut Rng::with_seed(7));
        run(&format!("{job} --threads 1"), &text).prints(&answers);
        let place = format!(
            ":{}:3: case {}",
            text.replace("\r\n", "\n").trim_end_matches('\r').matches(['\n', '\r']).count() + 3,
            answers.lines().count() + 1
        );
        run(&format!("{job} --threads 5"), text + "\n\n  ?").fails_after(&answers, &place);
    }
}

#[test]
fn a_prison_that_winds_is_solved_too() {
    let row = |number: usize| match number % 4 {
        1 => format!("{}x\n", "#".repeat(199)),
        3 => format!(".{}\n", "#".repeat(199)),
        _ => format!("{}\n", ".".repeat(200)),
    };
    let rows = (0..199).map(row).collect::<String>();
    let case = format!("199 200\nr{}a{}\n", &rows[1..198 * 201], ".".repeat(199));
    run("rescue", case).prints(&format!("{}\n", 100 * 199 + 198 + 50));
}

#[test]
fn a_typed_case_is_answered_before_the_next_and_a_closed_pipe_ends_quietly() {
    let mut child = command(&root(), "lift").spawn().unwrap();
    let (mut stdin, mut answer) = (child.stdin.take().unwrap(), String::new());
    stdin.write_all(b"2 1 2\n1 1\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "1\n");
    stdin.write_all(b"2 1 2\n1 1\n").unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
