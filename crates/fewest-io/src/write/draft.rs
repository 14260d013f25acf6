//! A file that is being written, of which nothing stays if the program is ended meanwhile.
//!
//! On Linux it has no name until it is whole. Elsewhere it has a hidden one, which a signal handler removes.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".fewest-";

static MAY_HANDLE_SIGNALS: AtomicBool = AtomicBool::new(false);
/// The drafts that have names.
static NAMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Lets this crate handle SIGINT and SIGTERM where it has to, by removing its drafts and then ending the program.
/// That is for a command to allow, since a library must leave signals to its host.
pub fn clean_up_on_signals() {
    MAY_HANDLE_SIGNALS.store(true, Relaxed);
}

/// For a command whose work can end early: the next Ctrl-C only sets the flag. Once that is set, Ctrl-C ends the program.
pub fn catch_interrupt() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, flag.clone())
        .and_then(|_| signal_hook::flag::register(signal_hook::consts::SIGINT, flag.clone()));
    flag
}

pub(super) enum Draft {
    #[cfg(target_os = "linux")]
    Nameless(File),
    Named(NamedTempFile, Listing),
}

/// A draft's entry among those that have names.
pub(super) struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        named().retain(|path| *path != self.0);
    }
}

fn named() -> MutexGuard<'static, Vec<PathBuf>> {
    NAMED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Draft {
    pub fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = nameless::create(folder) {
            return Ok(Self::Nameless(file));
        }
        #[cfg(unix)]
        watch_signals();
        let mut named = named();
        // Made like any other file, since a temporary one would be private to its owner.
        let file = Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
        named.push(file.path().into());
        let listing = Listing(file.path().into());
        Ok(Self::Named(file, listing))
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Nameless(file) => file,
            Self::Named(file, _) => file.as_file(),
        }
    }

    /// Puts it in the place of `target`, which lies in the folder that it was made for.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn publish(self, folder: &Path, target: &Path) -> io::Result<()> {
        match self {
            #[cfg(target_os = "linux")]
            Self::Nameless(file) => match nameless::link(&file, target) {
                // A link replaces nothing, so for an instant the file needs a name of its own.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    let linked = Builder::new().prefix(PREFIX).make_in(folder, |name| nameless::link(&file, name))?;
                    linked.persist(target).map_err(|failure| failure.error)
                }
                outcome => outcome,
            },
            Self::Named(file, _listing) => file.persist(target).map(drop).map_err(|failure| failure.error),
        }
    }
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    if MAY_HANDLE_SIGNALS.swap(false, Relaxed)
        && let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])
    {
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            // The lock is held to the end, so that no new draft is begun.
            let named = named();
            named.iter().for_each(|path| drop(std::fs::remove_file(path)));
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    fn path_of(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// `None` if the file system has no such files, or it could not be given a name later.
    pub fn create(folder: &Path) -> Option<File> {
        if std::env::var_os("FEWEST_PORTABLE").is_some() {
            return None;
        }
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        Path::new(&path_of(&file)).is_symlink().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, path_of(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}
