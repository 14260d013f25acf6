//! `fewest._core`: the engine for Python. `python/fewest` tidies the arguments, and is what users call.

mod agents;
mod arrays;
mod chunked;
mod errors;
mod field;
mod flow;
mod grid;
mod judge;
mod map;
mod options;
mod path;
mod pickling;
mod places;
mod search;
mod sketch;
mod waiting;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
mod core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agents::{Dispatcher, Fleet},
        chunked::{ChunkedMap, price_chunk},
        field::Field,
        grid::{numbers, refuse_zero},
        judge::{lift, lift_field, rescue},
        map::Map,
        options::check_chunked,
        path::Path,
        places::Place,
        search::search,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| fewest_cli::run(arguments))
    }
}
