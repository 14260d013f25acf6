//! Errors that name the file, the place and the cause.

use std::{fmt, io};

use fewest::ErrorKind;
use fewest::internal::memory::NoMemory;

use crate::message::Message;

/// Why a file could not be read or written. It prints as `file:line:column: cause`.
///
/// ```
/// let error = fewest_io::Raster::parse("maze.txt", b"...\n..\n", &Default::default()).unwrap_err();
/// assert_eq!(error.to_string(), "maze.txt:2:3: the map has 3 columns, but this row ends after 2");
/// assert_eq!(error.kind(), fewest::ErrorKind::BadFile);
/// ```
#[derive(Debug)]
pub struct Error {
    file: Option<String>,
    position: Option<Position>,
    cause: Message,
    kind: ErrorKind,
    io_kind: Option<io::ErrorKind>,
}

/// Where something stands in a text. Both count from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn right(self, columns: usize) -> Self {
        Self { column: self.column + columns, ..self }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// About what a file holds.
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Message::new(cause).into()
    }

    /// About what the caller asked for.
    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(cause).of_kind(ErrorKind::Invalid)
    }

    pub(crate) fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(cause).of_kind(ErrorKind::TooLarge)
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn at(self, position: Position) -> Self {
        Self { position: self.position.or(Some(position)), ..self }
    }

    /// Names the part of a file or of a question that it is about.
    pub(crate) fn about(self, part: impl fmt::Display) -> Self {
        Self { cause: self.cause.after(format_args!("{part}: ")), ..self }
    }

    /// Names the file, unless the error already comes from another that this one refers to. An array has no name.
    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string()).filter(|name| !name.is_empty())), ..self }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the system said, if the file itself could not be opened, read or written.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// The line of its file that it is about, from 1.
    #[doc(hidden)]
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// All that it prints, for a front end that spells options in its own way.
    #[doc(hidden)]
    pub fn message(&self) -> Message {
        let cause = self.cause.clone();
        match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => cause.after(format_args!("{file}:{line}:{column}: ")),
            (Some(file), None) => cause.after(format_args!("{file}: ")),
            (None, _) => cause,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Message> for Error {
    fn from(cause: Message) -> Self {
        Self { file: None, position: None, cause, kind: ErrorKind::BadFile, io_kind: None }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            // The system never gives this kind. Our writers do, for what their format cannot hold.
            io::ErrorKind::Other => ErrorKind::Invalid,
            _ => ErrorKind::Io,
        };
        Self { io_kind: Some(error.kind()), ..Self::new(error).of_kind(kind) }
    }
}

impl From<fewest::Error> for Error {
    fn from(error: fewest::Error) -> Self {
        Self::new(&error).of_kind(error.kind())
    }
}

#[doc(hidden)]
impl From<NoMemory> for Error {
    fn from(refusal: NoMemory) -> Self {
        fewest::Error::from(refusal).into()
    }
}

/// Returns an error about what a file holds, with a formatted cause, and with a position after `at`.
macro_rules! fail {
    (at $position:expr, $($cause:tt)+) => { return Err($crate::Error::new(format_args!($($cause)+)).at($position)) };
    ($($cause:tt)+) => { return Err($crate::Error::new(format_args!($($cause)+))) };
}
pub(crate) use fail;

/// Returns an error about what the caller asked for.
macro_rules! refuse {
    ($($cause:tt)+) => { return Err($crate::Error::invalid(format_args!($($cause)+))) };
}
pub(crate) use refuse;
