//! Messages and notices, as C has them.

use std::ffi::{CString, c_char, c_void};
use std::io::Write;

use fewest_io::scene::{self, Hint, Message, Notice, Setting, Tell};

/// What kind of notice it is.
#[repr(i32)]
#[derive(Clone, Copy)]
#[allow(non_camel_case_types, reason = "they are C's names")]
pub enum Level {
    /// It casts doubt on the question.
    FEWEST_WARNING = 0,
    /// It tells what an option did, such as a snap.
    FEWEST_NOTE = 1,
    /// The option `explain` asked for it.
    FEWEST_EXPLANATION = 2,
}

/// Takes a notice, on the thread of the call, just before that returns. It may call fewest, but must not throw.
pub type Listener = Option<extern "C" fn(level: Level, message: *const c_char, context: *mut c_void)>;

/// A listener and its context; with none, standard error.
#[derive(Clone, Copy, Default)]
pub struct Audience {
    pub listener: Listener,
    /// An address that is only ever handed back.
    pub context: usize,
}

impl Audience {
    /// The notices wait until the work has let go of its locks, so that the listener may call again.
    pub fn hear<T>(self, work: impl FnOnce(Tell) -> T) -> T {
        let mut notices = Vec::new();
        let result = work(&mut |notice| notices.push(notice));
        notices.into_iter().for_each(|notice| self.tell(notice));
        result
    }

    fn tell(self, Notice { level, message }: Notice) {
        let text = text_for_c(&message);
        let (level, word) = match level {
            scene::Level::Warning => (Level::FEWEST_WARNING, "warning"),
            scene::Level::Note => (Level::FEWEST_NOTE, "note"),
            scene::Level::Explanation => (Level::FEWEST_EXPLANATION, "explanation"),
        };
        match self.listener {
            Some(listener) => listener(level, text.as_ptr(), std::ptr::with_exposed_provenance_mut(self.context)),
            // A game may have no standard error.
            None => drop(writeln!(std::io::stderr(), "fewest: {word}: {}", text.to_string_lossy())),
        }
    }
}

pub fn text_for_c(message: &Message) -> CString {
    CString::new(message.spelled(as_option).replace('\0', "\\0")).unwrap_or_default()
}

fn as_option(hint: &Hint) -> String {
    let name = match hint.option {
        "from" => return "a start".into(),
        "to" => return "a goal".into(),
        flag => flag.replace('-', "_"),
    };
    match &hint.value {
        Setting::Any => format!("`{name}`"),
        Setting::On => format!("`{name} = true`"),
        Setting::Nothing => format!("`{name} = \"none\"`"),
        Setting::Numbers(numbers) if numbers.len() == 1 => format!("`{name} = {}`", numbers[0]),
        Setting::Numbers(numbers) => format!("`{name} = {{{}}}`", numbers.join(", ")),
        Setting::Text(text) => format!("`{name} = \"{text}\"`"),
    }
}
