//! Errors and notices, as JavaScript has them.

use std::cell::RefCell;

use fewest_scene::{Error, Notice, Spelling};
use js_sys::Array;
use wasm_bindgen::prelude::*;

thread_local! {
    /// Kept until the call is over, so that whoever is told may call again.
    static NOTICES: RefCell<Vec<Notice>> = const { RefCell::new(Vec::new()) };
}

/// An error, thrown as an array of its kind, its message and its line.
pub struct Failure(Box<Error>);

pub type Outcome<T> = Result<T, Failure>;

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Box::new(error.into()))
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        Array::of3(
            &error.kind().name().into(),
            &Spelling::JavaScript.text(&error.message()).into(),
            &error.line().into(),
        )
        .into()
    }
}

pub fn report(notice: Notice) {
    NOTICES.with_borrow_mut(|notices| notices.push(notice));
}

/// The level and then the message of each, since this was last called.
#[wasm_bindgen(js_name = takeNotices)]
pub fn take_notices() -> Option<Vec<String>> {
    let notices = NOTICES.take();
    let words = |Notice { level, message }: &Notice| [level.name().into(), Spelling::JavaScript.text(message)];
    (!notices.is_empty()).then(|| notices.iter().flat_map(words).collect())
}
