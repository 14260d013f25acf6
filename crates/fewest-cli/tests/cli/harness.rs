//! Runs the command, and checks what it did.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fewest"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run_in(folder: &Path, arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = command(folder, arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The command may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs in the project's root.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run_in(&root(), arguments, input)
}

pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder of the published data, which is not part of the project.
pub fn data(folder: &str) -> Option<PathBuf> {
    let path = std::env::var_os("FEWEST_DATA").map_or(root().join("../shared/data"), PathBuf::from).join(folder);
    if !path.is_dir() {
        // Past the test runner's capture, so that the skip is seen.
        let _ = writeln!(std::io::stderr(), "conformance skipped: there is no {}", path.display());
    }
    path.canonicalize().ok()
}

impl Run {
    #[track_caller]
    pub fn prints(&self, expected: &str) -> &Self {
        assert_eq!((self.status, self.out.as_str()), (0, expected), "{self:?}");
        self
    }

    #[track_caller]
    pub fn costs(&self, expected: f64) -> &Self {
        let cost: f64 = self.out.lines().next().and_then(|line| line.parse().ok()).unwrap_or(f64::NAN);
        assert!(self.status == 0 && (cost - expected).abs() <= 1e-13 * expected, "expected {expected}: {self:?}");
        self
    }

    #[track_caller]
    pub fn finds_no_path(&self) {
        assert_eq!((self.status, self.out.as_str()), (1, "no path\n"), "{self:?}");
    }

    /// Checks for exit 2 with `message` in the error, after printing `before`.
    #[track_caller]
    pub fn fails_after(&self, before: &str, message: &str) {
        assert!(self.status == 2 && self.out == before && self.err.contains(message), "expected {message:?}: {self:?}");
    }

    #[track_caller]
    pub fn fails(&self, message: &str) {
        self.fails_after("", message);
    }
}

/// A text in each of the ways that people paste and save it.
pub fn pasted(text: &str) -> Vec<Vec<u8>> {
    let each_line =
        |before: &str, after: &str| text.lines().map(|line| format!("{before}{line}{after}")).collect::<String>();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", each_line("", "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        text.into(),
        text.trim_end().into(),
        each_line("", "\r\n"),
        each_line("", "\r"),
        each_line("    ", "\n"),
        each_line("\t", "  \n\n"),
        each_line("", "\u{A0}\n"),
        each_line("   ", "\n").trim_start().into(),
        format!("\u{FEFF}{text}"),
        format!("  \n\n{text}\n \n"),
    ];
    let latin1 = text.lines().flat_map(|line| line.bytes().chain(*b"\xA0\n")).collect();
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1])
        .collect()
}
