//! The benchmarks that call the library. Each prints Markdown tables; `bench/run.py` is the way in.

mod board;
mod c_calls;
mod edits;
mod fields;
mod forms;
mod methods;
mod points;
mod scenarios;
mod states;
mod timing;

/// On one thread, since a field or a batch keeps to the pool that it is asked from.
fn alone(suite: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(suite);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fields", ..] => alone(fields::usual),
        ["awkward", ..] => alone(fields::awkward),
        ["points", folder, textbook] => alone(|| points::against_textbook(folder, textbook)),
        ["crates", folder, _] => points::against_crates(folder),
        ["scaling", folder, _] => points::scaling(folder),
        ["states", ..] => states::all(),
        ["edits", folder, textbook] => alone(|| edits::all(folder, textbook)),
        ["methods", folder, _] => methods::four_moves(folder),
        ["forms", folder, _] => forms::all(folder),
        ["c", folder, textbook] => c_calls::all(folder, &std::path::Path::new(textbook).with_file_name("calls")),
        _ => panic!("unknown suite; see bench/run.py"),
    }
}
