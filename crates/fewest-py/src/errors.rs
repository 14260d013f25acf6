//! Errors and notices, as Python has them.

use fewest::ErrorKind;
use fewest_scene::{Error, Level, Notice, Spelling};
use pyo3::exceptions::{PyKeyboardInterrupt, PyTypeError};
use pyo3::prelude::*;

/// The module with the exceptions, and with the functions that show notices.
const ERRORS: &str = "fewest._errors";

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error.into()))
    }
}

fn exception(error: &Error) -> PyErr {
    let text = Spelling::Python.text(&error.message());
    let class = match (error.kind(), error.io_kind()) {
        (ErrorKind::Stopped, _) => {
            return crate::waiting::take_interrupt().unwrap_or_else(|| PyKeyboardInterrupt::new_err(()));
        }
        (ErrorKind::Io, Some(kind)) => return with_kind(std::io::Error::new(kind, text).into(), error),
        _ if error.is_type_error() => return with_kind(PyTypeError::new_err(text), error),
        (ErrorKind::OffMap, _) => "OffMapError",
        (ErrorKind::OnWall, _) => "OnWallError",
        (ErrorKind::TooLarge, _) => "TooLargeError",
        (ErrorKind::OutOfMemory, _) => "OutOfMemoryError",
        (ErrorKind::BadIndex, _) => "BadIndexError",
        (ErrorKind::BadFile, _) => "BadFileError",
        _ => "InvalidError",
    };
    raise(class, text)
}

fn raise(class: &str, text: String) -> PyErr {
    Python::attach(|py| py.import(ERRORS)?.call_method1(class, (text,)).map(PyErr::from_value))
        .unwrap_or_else(|failure| failure)
}

/// A built-in exception, such as `FileNotFoundError`, gets a kind like any other.
fn with_kind(exception: PyErr, error: &Error) -> PyErr {
    Python::attach(|py| exception.value(py).setattr("kind", error.kind().name())).err().unwrap_or(exception)
}

pub fn invalid(text: String) -> PyErr {
    raise("InvalidError", text)
}

pub fn show_notices(py: Python, notices: Vec<Notice>) -> PyResult<()> {
    for Notice { level, message } in notices {
        let function = match level {
            Level::Warning => "warn",
            Level::Explanation => "explain",
            Level::Note => "note",
        };
        py.import(ERRORS)?.call_method1(function, (Spelling::Python.text(&message),))?;
    }
    Ok(())
}
