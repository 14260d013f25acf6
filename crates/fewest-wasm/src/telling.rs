//! Errors and notices, as JavaScript has them.

use std::cell::RefCell;

use fewest_io::Error;
use fewest_io::scene::{Hint, Level, Notice, Setting};
use js_sys::Array;
use wasm_bindgen::prelude::*;

thread_local! {
    /// Kept until the call is over, so that whoever is told may call again.
    static NOTICES: RefCell<Vec<Notice>> = const { RefCell::new(Vec::new()) };
}

/// It is thrown as an array of its kind, its message and its line.
pub struct Failure(Box<Error>);

pub type Outcome<T> = Result<T, Failure>;

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Box::new(error.into()))
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        Array::of3(&error.kind().name().into(), &error.message().spelled(as_property).into(), &error.line().into())
            .into()
    }
}

fn as_property(hint: &Hint) -> String {
    let mut words = match hint.option {
        "from" => return "a start".into(),
        "to" => return "a goal".into(),
        flag => flag.split('-'),
    };
    let mut name = String::from(words.next().unwrap_or_default());
    words.for_each(|word| name.extend([&word[..1].to_ascii_uppercase(), &word[1..]]));
    match &hint.value {
        Setting::Any => format!("`{name}`"),
        Setting::On => format!("`{name}: true`"),
        Setting::Nothing => format!("`{name}: null`"),
        Setting::Numbers(numbers) if numbers.len() == 1 => format!("`{name}: {}`", numbers[0]),
        Setting::Numbers(numbers) => format!("`{name}: [{}]`", numbers.join(", ")),
        Setting::Text(text) => format!("`{name}: \"{text}\"`"),
    }
}

pub fn tell(notice: Notice) {
    NOTICES.with_borrow_mut(|notices| notices.push(notice));
}

/// The level and then the message of each, since this was last called.
#[wasm_bindgen(js_name = takeNotices)]
pub fn take_notices() -> Option<Vec<String>> {
    let notices = NOTICES.take();
    let words = |Notice { level, message }: &Notice| {
        let level = match level {
            Level::Warning => "warning",
            Level::Note => "note",
            Level::Explanation => "explanation",
        };
        [level.into(), message.spelled(as_property)]
    };
    (!notices.is_empty()).then(|| notices.iter().flat_map(words).collect())
}
