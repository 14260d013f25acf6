//! Both judge formats: no input may panic, and how it is cut into reads may not change what it says.
#![no_main]

use std::io::Read;

use fewest_judge::Cases;

struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

fn cases(bytes: &[u8], piece: usize) -> Vec<String> {
    let open = || Cases::new("input", Trickle(bytes, piece), Some(bytes.len() as u64)).unwrap();
    let (mut lifts, mut rescues, mut seen) = (open(), open(), Vec::new());
    while let Ok(Some(case)) = lifts.next_lift().inspect_err(|error| drop(error.to_string())) {
        seen.push(format!(
            "{case:?} {:?}",
            fewest::Lift::new(&case.jumps).unwrap().path(case.start, case.goal).unwrap()
        ));
    }
    while let Ok(Some(case)) = rescues.next_rescue() {
        let query = fewest::Query::from_any(case.friends).to_any(case.prisoners);
        let map = fewest::Map::builder(case.grid).build().unwrap();
        let path = map.searcher().path(&query).unwrap();
        assert_eq!(path.as_ref().map(fewest::Path::cost), map.searcher().distance(&query).unwrap());
        seen.push(format!("{path:?}"));
    }
    seen
}

/// The answers of both problems, with or without the readers of small cases.
fn answers(bytes: &[u8], reads_small: bool) -> Vec<Option<u64>> {
    let open = || Cases::new("input", bytes, None).unwrap();
    let (mut lifts, mut rescues, mut answers) = (open(), open(), Vec::new());
    loop {
        if reads_small && let Ok(Some(small)) = lifts.next_small_lifts() {
            answers.extend(small.presses().map(|presses| presses.map(u64::from)));
        }
        let Ok(Some(case)) = lifts.next_lift() else { break };
        let path = fewest::Lift::new(&case.jumps).unwrap().path(case.start, case.goal).unwrap();
        answers.push(path.map(|floors| floors.len() as u64 - 1));
    }
    loop {
        if reads_small && let Ok(Some(small)) = rescues.next_small_rescue() {
            answers.push(small.time().unwrap());
            continue;
        }
        let Ok(Some(case)) = rescues.next_rescue() else { return answers };
        let (map, query) = case.into_search().unwrap();
        answers.push(map.searcher().path(&query).unwrap().map(|path| path.cost() as u64));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(cases(bytes, usize::MAX), cases(bytes, 1));
    assert_eq!(answers(bytes, true), answers(bytes, false));
});
