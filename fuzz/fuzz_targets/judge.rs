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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert_eq!(cases(bytes, usize::MAX), cases(bytes, 1)));
