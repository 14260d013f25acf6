//! From a result or a panic to a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fewest::ErrorKind;
use fewest_io::Error;

use crate::notices::text_for_c;

/// How a call went. The failures are the kinds that errors have in every language, and more may be added.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(non_camel_case_types, reason = "they are C's names")]
pub enum Status {
    FEWEST_OK = 0,
    /// A cost, an option, a size or a pointer makes no sense.
    FEWEST_INVALID = 1,
    /// A place is not on the map.
    FEWEST_OFF_MAP = 2,
    /// A start or a goal is a wall.
    FEWEST_ON_WALL = 3,
    /// The input or the search is past a limit.
    FEWEST_TOO_LARGE = 4,
    /// The system refused memory. The map stays usable.
    FEWEST_OUT_OF_MEMORY = 5,
    /// An index is damaged, or is for another map.
    FEWEST_BAD_INDEX = 6,
    /// A file cannot be read as what it should be.
    FEWEST_BAD_FILE = 7,
    /// The system refused a file.
    FEWEST_IO = 8,
    /// The call was cancelled.
    FEWEST_STOPPED = 9,
    /// A fault of fewest's own. Free the handles that the call was changing.
    FEWEST_FAULT = 10,
}

/// Boxed, so that a call that goes well moves a word and not an error's worth.
pub struct Failure(Box<Error>);

pub type Outcome<T = ()> = Result<T, Failure>;

impl<E: Into<Error>> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        Self(Box::new(error.into()))
    }
}

#[cold]
pub fn invalid(cause: impl std::fmt::Display) -> Failure {
    fewest::Error::Invalid(cause.to_string()).into()
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// The whole of each call runs in this, so no panic crosses into C.
#[inline(always)]
pub fn guard(call: impl FnOnce() -> Outcome) -> Status {
    // A handle that a panic left half changed has a poisoned lock.
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::FEWEST_OK,
        Ok(Err(failure)) => report(failure),
        Err(panic) => report_panic(&*panic),
    }
}

#[cold]
fn report(Failure(error): Failure) -> Status {
    keep(text_for_c(&error.message()));
    match error.kind() {
        ErrorKind::OffMap => Status::FEWEST_OFF_MAP,
        ErrorKind::OnWall => Status::FEWEST_ON_WALL,
        ErrorKind::TooLarge => Status::FEWEST_TOO_LARGE,
        ErrorKind::OutOfMemory => Status::FEWEST_OUT_OF_MEMORY,
        ErrorKind::BadIndex => Status::FEWEST_BAD_INDEX,
        ErrorKind::BadFile => Status::FEWEST_BAD_FILE,
        ErrorKind::Io => Status::FEWEST_IO,
        ErrorKind::Stopped => Status::FEWEST_STOPPED,
        _ => Status::FEWEST_INVALID,
    }
}

#[cold]
fn report_panic(panic: &(dyn Any + Send)) -> Status {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    keep(CString::new(format!("a fault in fewest: {}", cause.unwrap_or_default())).unwrap_or_default());
    Status::FEWEST_FAULT
}

fn keep(message: CString) {
    // A thread that is ending has nowhere to keep it.
    let _ = MESSAGE.try_with(|kept| kept.replace(message));
}

/// Why the last call that failed on this thread did so, in UTF-8. It lasts until another fails there.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn fewest_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_status() {
        assert_eq!(guard(|| panic!("out of {}", "step")), Status::FEWEST_FAULT);
        assert_eq!(MESSAGE.take().to_str(), Ok("a fault in fewest: out of step"));
    }
}
