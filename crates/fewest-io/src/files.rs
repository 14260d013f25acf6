//! Where bytes come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fewest::internal::memory;

use crate::error::{Error, Result};

/// Enough for the largest map as doubles.
const MOST_BYTES: u64 = 16 << 30;
/// A device could give zeros for ever. No format here begins with this many.
const ZEROS: [u8; 64] = [0; 64];

/// Where this is a constant `false`, the linker drops the readers.
pub const HAS_READERS: bool = cfg!(feature = "files");
/// After the name of a GeoPackage, this and a name choose among its layers, as in QGIS.
pub(crate) const LAYER_MARK: &str = "|layername=";
/// After the name of a vector file, this and `COLUMN=VALUE` choose among its features.
pub(crate) const WHERE_MARK: &str = "|where=";

/// Stands before each way into the readers. A function would hide from the compiler that nothing after it runs.
#[doc(hidden)]
#[macro_export]
macro_rules! need_readers {
    () => {
        if !$crate::internal::HAS_READERS {
            $crate::refuse!("only a map that was read from a file can use other files");
        }
    };
}

/// Runs the code of a format, or fails if this build lacks its Cargo feature.
macro_rules! with_feature {
    ($feature:literal, $code:expr) => {{
        #[cfg(feature = $feature)]
        let outcome = $code;
        #[cfg(not(feature = $feature))]
        let outcome = Err($crate::files::missing_feature($feature).into());
        outcome
    }};
}
pub(crate) use with_feature;

#[cfg_attr(feature = "all-formats", expect(dead_code))]
pub(crate) fn missing_feature(feature: &str) -> io::Error {
    io::Error::other(format!("this build of fewest lacks the feature `{feature}`; convert the file to another format"))
}

/// Kinds of file that people may well try, by their first bytes.
const SIGNATURES: [(&[u8], &str); 12] = [
    (b"\xFF\xD8\xFF", "JPEG"),
    (b"GIF8", "GIF"),
    (b"RIFF", "WebP"),
    (b"%PDF-", "PDF"),
    (b"PK\x03\x04", "ZIP (.xlsx, .kmz, .npz)"),
    (b"\xD0\xCF\x11\xE0", "Excel (.xls)"),
    (b"PAR1", "Parquet"),
    (b"\x1F\x8B", "gzip"),
    (b"\x89HDF", "HDF5"),
    (b"\x0E\x03\x13\x01", "HDF4"),
    (b"CDF\x01", "NetCDF"),
    (b"CDF\x02", "NetCDF"),
];
/// Kinds of XML that people may well try, by their root elements.
const XML_ROOTS: [(&str, &str); 6] = [
    ("<kml", "KML"),
    ("<VRTDataset", "VRT"),
    ("<OGRVRTDataSource", "VRT"),
    ("<gpx", "GPX"),
    ("<svg", "SVG"),
    ("<osm", "OSM"),
];

/// Refuses a file of a well-known kind that no reader here takes, by the name of that kind.
pub(crate) fn check_is_known(bytes: &[u8]) -> Result<()> {
    let head = &bytes[..bytes.len().min(1024)];
    let by_root = || {
        XML_ROOTS.iter().find(|(root, _)| memchr::memmem::find(head, root.as_bytes()).is_some()).map(|(_, name)| name)
    };
    match SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)).map(|(_, name)| name).or_else(by_root) {
        Some(name) => Err(Error::new(format_args!("{name} files are not supported; convert or unpack it first"))),
        None => Ok(()),
    }
}

/// A file's own path, and each mark that follows it with its text.
pub fn split_marks(path: &Path) -> (&Path, Vec<(&'static str, &str)>) {
    let (Some(mut text), mut marks) = (path.to_str(), Vec::new()) else { return (path, Vec::new()) };
    while let Some((place, mark)) =
        [LAYER_MARK, WHERE_MARK].into_iter().filter_map(|mark| Some((text.rfind(mark)?, mark))).max()
    {
        marks.insert(0, (mark, &text[place + mark.len()..]));
        text = &text[..place];
    }
    (text.as_ref(), marks)
}

/// The file's extension, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Gives the files that a map refers to: a ROS map's picture, a tileset, a `.prj`. Any function from a path to
/// bytes is one.
///
/// ```
/// use std::{io, path::Path};
/// let yaml = b"image: hall.pgm\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6";
/// let in_memory = |path: &Path| match path.to_str() {
///     Some("maps/hall.pgm") => Ok(b"P2 3 1 255 255 0 255".to_vec()),
///     _ => Err(io::Error::from(io::ErrorKind::NotFound)),
/// };
/// let raster = fewest_io::Raster::parse_with("maps/hall.yaml", yaml, &Default::default(), &in_memory)?;
/// assert_eq!(raster.shape(), (1, 3).into());
/// # Ok::<(), fewest_io::Error>(())
/// ```
pub trait Resolver {
    /// The bytes of a file. The path is the map's own, with the name that the map gives in place of its file name.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// The file itself, if parts of it can be read without the rest.
    fn open(&self, _path: &Path) -> Option<File> {
        None
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Resolver for F {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self(path).map_err(|error| Error::from(error).in_file(path.display()))
    }
}

/// The [`Resolver`] that reads the file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_whole(path)
    }

    fn open(&self, path: &Path) -> Option<File> {
        path.is_file().then(|| File::open(path).ok())?
    }
}

/// The first of some files that is there, and its bytes. One that is there but cannot be read is an error.
pub(crate) fn first_present(
    resolver: &dyn Resolver,
    paths: impl IntoIterator<Item = PathBuf>,
) -> Result<Option<(PathBuf, Vec<u8>)>> {
    use io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
    for path in paths {
        match resolver.read(&path) {
            Ok(bytes) => return Ok(Some((path, bytes))),
            Err(error)
                if matches!(error.io_kind(), Some(NotFound | InvalidFilename | NotADirectory | IsADirectory)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

/// Reads a file of up to 16 GiB.
///
/// ```
/// let error = fewest_io::internal::read_whole("nowhere.map".as_ref()).unwrap_err();
/// assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound));
/// ```
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| Error::from(error).in_file(path.display()))?;
    let size = file.metadata().ok().map(|about| about.len());
    read_stream(path, file, size)
}

/// Reads a stream of up to 16 GiB, whose size may be known.
pub fn read_stream(name: &Path, stream: impl Read, size: Option<u64>) -> Result<Vec<u8>> {
    read_up_to(MOST_BYTES, stream, size.unwrap_or(0)).map_err(|error| error.in_file(name.display()))
}

fn read_up_to(most: u64, mut stream: impl Read, size: u64) -> Result<Vec<u8>> {
    let too_large = || Error::too_large(format_args!("the file is past the limit of {} GiB", MOST_BYTES >> 30));
    if size > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    stream.by_ref().take(ZEROS.len() as u64).read_to_end(&mut bytes)?;
    if bytes == ZEROS {
        return Ok(bytes);
    }
    memory::reserve(&mut bytes, size.try_into().unwrap_or(usize::MAX))?;
    stream.by_ref().take(most.saturating_sub(bytes.len() as u64)).read_to_end(&mut bytes)?;
    let goes_on = bytes.len() as u64 >= most && stream.read(&mut [0])? > 0;
    if goes_on { Err(too_large()) } else { Ok(bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_past_the_limit_is_refused_and_not_cut_short() {
        assert_eq!(read_up_to(100, io::repeat(b'.').take(100), 0).unwrap().len(), 100);
        assert_eq!(read_up_to(100, io::repeat(b'.'), 0).unwrap_err().kind(), fewest::ErrorKind::TooLarge);
    }
}
