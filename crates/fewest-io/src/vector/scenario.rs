//! Moving AI's scenario files: `version 1`, and then one query a line.

use std::path::{Path, PathBuf};

use fewest::{Cell, Shape};

use crate::error::message::quoted;
use crate::error::{Error, Result, fail};
use crate::text::{self, position_after, position_of, trim, words};

/// One query of a scenario file.
///
/// ```
/// let text = b"version 1\n0\tmaps/arena.map\t49\t30\t1\t11\t2\t12\t1.41421\n";
/// let queries = fewest_io::ScenarioQuery::parse_all("arena.map.scen", text)?;
/// assert_eq!((queries[0].start, queries[0].shape), ((11, 1).into(), (30, 49).into()));
/// assert_eq!(queries[0].map_beside("arena.map.scen".as_ref()), None);
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScenarioQuery {
    /// The query's line in the file, from 1.
    pub line: usize,
    /// The map, as the file names it.
    pub map: String,
    /// The size of that map.
    pub shape: Shape,
    /// The start, turned from the file's `x y` into a row and a column.
    pub start: Cell,
    /// The goal.
    pub goal: Cell,
    /// The published length, which is rounded.
    pub length: f64,
}

impl ScenarioQuery {
    /// Reads all the queries of a file. `path` names it in errors.
    pub fn parse_all(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Vec<Self>> {
        read(&text::decode(bytes)).map_err(|error| error.in_file(path.as_ref().display()))
    }

    /// Whether a file begins as a scenario file does.
    #[doc(hidden)]
    pub fn are_in(bytes: &[u8]) -> bool {
        let head = text::head(bytes).to_lowercase();
        head.lines().next().is_some_and(|line| matches!(words(line).collect::<Vec<_>>()[..], ["version", _]))
    }

    /// Looks for the map beside the scenario file: by its path, by its name alone, and by the scenario's name.
    pub fn map_beside(&self, scenario: &Path) -> Option<PathBuf> {
        let folder = scenario.parent()?;
        let named = PathBuf::from(self.map.replace('\\', "/"));
        let places = [folder.join(&named), folder.join(named.file_name()?), scenario.with_extension("")];
        places.into_iter().find(|place| place.is_file() && place != scenario)
    }
}

fn read(text: &str) -> Result<Vec<ScenarioQuery>> {
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !trim(line).is_empty());
    let Some((first, _)) = lines.next() else { fail!("the file is empty") };
    match words(&first.to_lowercase()).collect::<Vec<_>>()[..] {
        ["version", "1" | "1.0"] => {}
        ["version", other] => {
            fail!(at position_of(text, first), "only versions 1 and 1.0 are supported, not {}", quoted(other))
        }
        _ => fail!(at position_of(text, first), "a scenario file begins with 'version 1', not {}", quoted(first)),
    }
    let query = |(row, line): (&str, usize)| {
        let fields: Vec<&str> = words(row).collect();
        // A map's name may hold spaces.
        let [_, ref name @ .., width, height, from_x, from_y, to_x, to_y, length] = fields[..] else {
            fail!(at position_after(text, row), "a query has 9 fields, but this line ends after {}", fields.len())
        };
        if name.is_empty() {
            fail!(at position_after(text, row), "a query has 9 fields, but this line ends after 8")
        }
        let wrong = |word: &str, kind: &str| {
            Error::new(format_args!("{} is not {kind}", quoted(word))).at(position_of(text, word))
        };
        let whole = |word: &str| word.parse::<usize>().map_err(|_| wrong(word, "a whole number from 0"));
        Ok(ScenarioQuery {
            line,
            map: name.join(" "),
            shape: (whole(height)?, whole(width)?).into(),
            start: Cell::new(whole(from_y)?, whole(from_x)?),
            goal: Cell::new(whole(to_y)?, whole(to_x)?),
            length: length
                .parse()
                .ok()
                .filter(|length: &f64| !length.is_nan())
                .ok_or_else(|| wrong(length, "a length"))?,
        })
    };
    lines.map(query).collect()
}
