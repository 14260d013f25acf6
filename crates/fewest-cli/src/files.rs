//! The files that a command line names.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub const STANDARD_INPUT: &str = "<stdin>";

/// A file's name for messages and its bytes, or those of standard input for `-`.
pub fn read_input(path: &Path) -> Result<(PathBuf, Vec<u8>)> {
    if path != Path::new("-") {
        return Ok((path.into(), fewest_io::internal::read_whole(path)?));
    }
    let name = PathBuf::from(STANDARD_INPUT);
    let bytes = fewest_io::internal::read_stream(&name, io::stdin().lock(), size_of_standard_input())?;
    Ok((name, bytes))
}

/// The size of standard input, if it is a file.
pub fn size_of_standard_input() -> Option<u64> {
    #[cfg(unix)]
    return size_of(&std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok()?.into());
    #[cfg(not(unix))]
    None
}

pub fn size_of(file: &std::fs::File) -> Option<u64> {
    file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len())
}

/// Refuses an output that cannot be written, or that is an input or another output.
pub fn check_outputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut taken: Vec<PathBuf> =
        inputs.into_iter().map(|path| identity(fewest_io::internal::split_marks(path).0)).collect();
    for output in outputs {
        ensure!(
            !taken.contains(&identity(output)),
            "{}: this file is named twice, and writing it would lose what it holds",
            output.display()
        );
        taken.push(identity(output));
        fewest_io::internal::check_writable(output)?;
        fewest_io::Features::check_replaceable(output)?;
    }
    Ok(())
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
