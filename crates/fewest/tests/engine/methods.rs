//! Asking a question in every way that the planner allows, and keeping count of which methods ran.

use std::cell::RefCell;
use std::collections::BTreeSet;

use fewest::{Error, Query};

thread_local! {
    static RAN: RefCell<BTreeSet<String>> = RefCell::default();
}

/// The query, made to record the methods that answer it on this thread.
pub fn recorded(query: &Query) -> Query {
    query.clone().explain(|run| _ = RAN.with_borrow_mut(|ran| ran.insert(run.method().into())))
}

/// The answer as planned, and then that of each method that is eligible, with its name.
pub fn every_way<T>(query: &Query, mut ask: impl FnMut(&Query) -> Result<T, Error>) -> Vec<(&'static str, T)> {
    let query = recorded(query);
    let mut answers = vec![("the plan", ask(&query).unwrap())];
    for method in fewest::internal::methods() {
        match ask(&query.clone().force(method).unwrap()) {
            Err(Error::Invalid(why)) if why.contains("not eligible") => {}
            answer => answers.push((method, answer.unwrap())),
        }
    }
    answers
}

/// The methods that have run on this thread since the last call.
pub fn take_ran() -> BTreeSet<String> {
    RAN.take()
}

#[track_caller]
pub fn assert_ran(expected: impl IntoIterator<Item = &'static str>) {
    let ran = take_ran();
    let missing: Vec<_> = expected.into_iter().filter(|method| !ran.contains(*method)).collect();
    assert!(missing.is_empty(), "{missing:?} did not run, but {ran:?} did");
}

pub fn over_states() -> impl Iterator<Item = &'static str> {
    fewest::internal::methods().filter(|method| ["states", "stops", "matter"].iter().any(|end| method.ends_with(end)))
}

pub const AROUND_EDGES: &str = "A* over shortcuts, with a search for each leg";
pub const EIKONAL: &str = "tile sweeps of the Eikonal equation";
pub const ANY_ANGLE: &str = "A* over lines of sight";

/// All the others.
pub fn over_cells() -> impl Iterator<Item = &'static str> {
    fewest::internal::methods().filter(|&method| {
        ![ANY_ANGLE, AROUND_EDGES, EIKONAL].contains(&method) && over_states().all(|other| other != method)
    })
}
