//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use fewest::Shape;
use fewest_io::Layer;
use fewest_scene::{Level, Notice};

/// Writes a line to standard error, which may be closed.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn show_notice(Notice { level, message }: Notice) {
    let prefix = match level {
        Level::Warning => "warning",
        Level::Note => "note",
        Level::Explanation => "explain",
    };
    tell(format_args!("{prefix}: {message}"));
}

pub fn print_with(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

pub fn print_distances(shape: Shape, distances: &[f64]) -> io::Result<()> {
    print_with(|out| fewest_io::internal::print_csv(out, shape, Layer::Distances(distances)))
}
