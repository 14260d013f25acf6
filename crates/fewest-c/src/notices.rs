//! Messages and notices, as C has them.

use std::ffi::{CString, c_char, c_void};
use std::io::Write;

use fewest_io::Message;
use fewest_scene::{Notice, Reporter, Spelling};

/// What kind of notice it is.
#[repr(i32)]
#[derive(Clone, Copy)]
#[allow(non_camel_case_types, reason = "they are C's names")]
pub enum Level {
    /// The question may not be what was meant.
    FEWEST_WARNING = 0,
    /// Tells what an option did, such as a snap.
    FEWEST_NOTE = 1,
    /// The option `explain` asked for it.
    FEWEST_EXPLANATION = 2,
}

/// Takes a notice, on the thread of the call, just before that returns. It may call fewest, but must not throw.
pub type Listener = Option<extern "C" fn(level: Level, message: *const c_char, context: *mut c_void)>;

/// A listener and its context; with none, standard error.
#[derive(Clone, Copy, Default)]
pub struct NoticeSink {
    pub listener: Listener,
    /// An address that is only ever handed back.
    pub context: usize,
}

impl NoticeSink {
    /// The notices wait until the work has let go of its locks, so that the listener may call again.
    #[inline]
    pub fn collect<T>(self, work: impl FnOnce(Reporter) -> T) -> T {
        let mut notices = Vec::new();
        let result = work(&mut |notice| notices.push(notice));
        notices.into_iter().for_each(|notice| self.deliver(notice));
        result
    }

    fn deliver(self, Notice { level, message }: Notice) {
        let text = text_for_c(&message);
        let word = level.name();
        let level = match level {
            fewest_scene::Level::Warning => Level::FEWEST_WARNING,
            fewest_scene::Level::Note => Level::FEWEST_NOTE,
            fewest_scene::Level::Explanation => Level::FEWEST_EXPLANATION,
        };
        match self.listener {
            Some(listener) => listener(level, text.as_ptr(), std::ptr::with_exposed_provenance_mut(self.context)),
            // A game may have no standard error.
            None => drop(writeln!(std::io::stderr(), "fewest: {word}: {}", text.to_string_lossy())),
        }
    }
}

pub fn text_for_c(message: &Message) -> CString {
    CString::new(Spelling::C.text(message).replace('\0', "\\0")).unwrap_or_default()
}
