//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::error::{Error, Result};

const BUFFER: usize = 1 << 18;

/// Where a file is to go.
struct Destination {
    /// The file's path, with links followed.
    file: PathBuf,
    existing: Option<Metadata>,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let this =
            Self { file: fs::canonicalize(path).unwrap_or_else(|_| path.into()), existing: fs::metadata(path).ok() };
        match &this.existing {
            Some(existing) if existing.is_dir() => Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder")),
            Some(existing) if existing.is_file() && existing.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "this file is read-only, so it is not replaced"))
            }
            // Renaming over a file asks nothing of the file itself.
            Some(existing) if existing.is_file() => File::options().append(true).open(path).map(|_| this),
            None if !this.folder().is_dir() => {
                Err(io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", this.folder().display())))
            }
            _ => Ok(this),
        }
    }

    fn folder(&self) -> &Path {
        self.file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// A pipe or a device cannot be replaced.
    fn is_stream(&self) -> bool {
        self.existing.as_ref().is_some_and(|existing| !existing.is_file())
    }
}

/// Finds out, before the work that fills a file, whether it can be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        let destination = Destination::of(path)?;
        if destination.is_stream() { Ok(()) } else { Draft::new(destination.folder()).map(drop) }
    };
    check().map_err(|error| Error::from(error).in_file(path.display()))
}

/// Writes a draft, which then takes the file's place. So a failure leaves an existing file as it was.
///
/// ```
/// use std::io::Write;
/// let path = std::env::temp_dir().join("fewest-example.txt");
/// fewest_io::internal::write_whole(&path, |file| file.write_all(b"13\n"))?;
/// assert!(fewest_io::internal::write_whole(&path, |_| Err(std::io::Error::other("disk full"))).is_err());
/// assert_eq!(std::fs::read(&path)?, b"13\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_whole(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(BUFFER, file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let replace = || {
        let destination = Destination::of(path)?;
        if destination.is_stream() {
            return fill(&File::create(path)?);
        }
        let draft = Draft::new(destination.folder())?;
        fill(draft.file())?;
        if let Some(existing) = &destination.existing {
            draft.file().set_permissions(existing.permissions())?;
        }
        draft.publish(destination.folder(), &destination.file)
    };
    replace().map_err(|error| Error::from(error).in_file(path.display()))
}
