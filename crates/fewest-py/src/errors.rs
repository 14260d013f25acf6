//! Errors and notices, as Python has them.

use fewest::ErrorKind;
use fewest_io::Error;
use fewest_io::scene::{Hint, Level, Notice, Setting};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOverflowError, PyTypeError, PyValueError};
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
    let message = error.message();
    let text = message.spelled(as_keyword);
    let class = match (error.kind(), error.io_kind()) {
        (ErrorKind::Stopped, _) => {
            return crate::waiting::take_interrupt().unwrap_or_else(|| PyKeyboardInterrupt::new_err(()));
        }
        (ErrorKind::Io, Some(kind)) => return of_the_system(std::io::Error::new(kind, text).into()),
        _ if message.hints_at("from") || message.hints_at("to") => "MissingEndError",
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

/// It stays the built-in exception, such as `FileNotFoundError`, and gets a kind like any other.
fn of_the_system(error: PyErr) -> PyErr {
    Python::attach(|py| error.value(py).setattr("kind", "io")).err().unwrap_or(error)
}

pub fn invalid(text: String) -> PyErr {
    raise("InvalidError", text)
}

fn as_keyword(hint: &Hint) -> String {
    let name = match hint.option {
        "from" => return "a start".into(),
        "to" => return "a goal".into(),
        flag => flag.replace('-', "_"),
    };
    match &hint.value {
        Setting::Any => format!("{name}="),
        Setting::On => format!("{name}=True"),
        Setting::Nothing => format!("{name}=None"),
        Setting::Numbers(numbers) if numbers.len() == 1 => format!("{name}={}", numbers[0]),
        Setting::Numbers(numbers) => format!("{name}=({})", numbers.join(", ")),
        Setting::Text(text) => format!("{name}='{text}'"),
    }
}

pub fn show_notices(py: Python, notices: Vec<Notice>) -> PyResult<()> {
    for Notice { level, message } in notices {
        let function = match level {
            Level::Warning => "warn",
            Level::Explanation => "explain",
            Level::Note => "note",
        };
        py.import(ERRORS)?.call_method1(function, (message.spelled(as_keyword),))?;
    }
    Ok(())
}

pub fn unknown_option(name: &str) -> PyErr {
    PyTypeError::new_err(format!("there is no option {name:?} for this call"))
}

/// Says which option a value of the wrong type or range was given for.
pub fn naming_option(py: Python, name: &str, error: PyErr) -> PyErr {
    let message = format!("{name}: {}", error.value(py));
    if error.is_instance_of::<PyOverflowError>(py) || error.get_type(py).is(py.get_type::<PyValueError>()) {
        invalid(message)
    } else {
        PyErr::from_type(error.get_type(py), message)
    }
}
