//! Errors that name the file, the place and the cause.

pub(crate) mod message;

use std::{fmt, io};

use fewest::ErrorKind;
use fewest::internal::memory::NoMemory;

use message::{Message, Setting};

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
    is_type_error: bool,
}

/// Where something stands in a text. Both count from 1.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in letters.
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn right(self, columns: usize) -> Self {
        Self { column: self.column + columns, ..self }
    }
}

#[doc(hidden)]
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error about what a file holds.
    #[doc(hidden)]
    pub fn new(cause: impl fmt::Display) -> Self {
        Message::new(cause).into()
    }

    /// An error about what the caller asked for.
    #[doc(hidden)]
    pub fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(cause).of_kind(ErrorKind::Invalid)
    }

    #[doc(hidden)]
    pub fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(cause).of_kind(ErrorKind::TooLarge)
    }

    #[doc(hidden)]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    #[doc(hidden)]
    pub fn at(self, position: Position) -> Self {
        Self { position: self.position.or(Some(position)), ..self }
    }

    /// Names the part of a file or of a question that it is about.
    #[doc(hidden)]
    pub fn about(self, part: impl fmt::Display) -> Self {
        Self { cause: self.cause.after(format_args!("{part}: ")), ..self }
    }

    /// Names the file, unless the error already comes from another that this one refers to. An array has no name.
    #[doc(hidden)]
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string()).filter(|name| !name.is_empty())), ..self }
    }

    /// Marks an argument of the wrong type, or an option that the call does not have, which Python tells apart.
    #[doc(hidden)]
    pub fn of_type(self) -> Self {
        Self { is_type_error: true, ..self.of_kind(ErrorKind::Invalid) }
    }

    #[doc(hidden)]
    pub fn is_type_error(&self) -> bool {
        self.is_type_error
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
        Self { file: None, position: None, cause, kind: ErrorKind::BadFile, io_kind: None, is_type_error: false }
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
        let cause = Message::new(&error);
        match error {
            fewest::Error::HasCosts => {
                cause.then("; give ").hint("ignore_costs", Setting::On).then(", or a map of one cost").refusal()
            }
            _ => Self::from(cause).of_kind(error.kind()),
        }
    }
}

#[doc(hidden)]
impl From<NoMemory> for Error {
    fn from(refusal: NoMemory) -> Self {
        fewest::Error::from(refusal).into()
    }
}

/// Returns an error about what a file holds, with a formatted cause, and with a position after `at`.
#[doc(hidden)]
#[macro_export]
macro_rules! fail {
    (at $position:expr, $($cause:tt)+) => { return Err($crate::Error::new(format_args!($($cause)+)).at($position)) };
    ($($cause:tt)+) => { return Err($crate::Error::new(format_args!($($cause)+))) };
}

/// Returns an error about what the caller asked for.
#[doc(hidden)]
#[macro_export]
macro_rules! refuse {
    ($($cause:tt)+) => { return Err($crate::Error::invalid(format_args!($($cause)+))) };
}
pub(crate) use crate::{fail, refuse};
