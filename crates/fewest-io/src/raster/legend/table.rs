//! A legend from a CSV file, such as a table of land-cover classes and their costs.

use std::path::Path;

use super::{Legend, Meaning};
use crate::error::{Result, fail};
use crate::files::check_is_known;
use crate::text::records::is_title;
use crate::text::table::{self, Row};
use crate::text::{self, trim};

const KEYS: &[&str] = &["value", "code", "id", "key", "letter", "class", "colour", "color", "tile"];
const COSTS: &[&str] = &["cost", "friction", "resistance", "weight", "meaning"];
const LOWS: &[&str] = &["from", "min", "low"];
const HIGHS: &[&str] = &["to", "max", "high"];
/// Titles stand within so many rows of the top.
const ROWS_OF_HEAD: usize = 20;

#[derive(Clone, Copy)]
struct Columns {
    key: usize,
    /// The column of each range's last key, if the keys are ranges.
    last_key: Option<usize>,
    cost: usize,
}

impl Legend {
    /// Reads rows of a key and its meaning, or of a first key, a last key and a meaning. `path` names it in errors.
    ///
    /// ```
    /// let legend = fewest_io::Legend::parse_table("costs.csv", b"code,name,cost\n11,water,wall\n41,forest,2.5\n")?;
    /// assert_eq!(legend, "11=wall,41=2.5".parse()?);
    /// # Ok::<(), fewest_io::Error>(())
    /// ```
    pub fn parse_table(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        check_is_known(bytes)
            .and_then(|()| read(&text::decode(bytes)))
            .map_err(|error| error.in_file(path.as_ref().display()))
    }
}

fn read(text: &str) -> Result<Legend> {
    let delimiter = table::delimiter(text);
    let rows: Vec<Row> = table::rows(text, delimiter).collect::<Result<_>>()?;
    let Some(first) = rows.first() else { fail!("the file is empty") };
    let field = |row: &Row, column| table::plain_number(row.fields.get(column).unwrap_or(""), delimiter).into_owned();
    let titled = rows.iter().take(ROWS_OF_HEAD).enumerate().find_map(|(index, row)| Some((index + 1, by_titles(row)?)));
    let (skipped, columns) = match titled {
        Some(found) => found,
        None => {
            if let Some(column) = first.fields.iter().skip(1).position(names_speed) {
                fail!(at first.position(column + 1), "this is a table of speeds, but a legend gives costs; add a column cost, such as 0.06 / speed for minutes a metre from km/h");
            }
            let is_number = |column| rows.last().is_some_and(|row| field(row, column).parse::<f64>().is_ok());
            let columns = match first.filled() {
                2 => Columns { key: 0, last_key: None, cost: 1 },
                3 if is_number(0) && is_number(1) => Columns { key: 0, last_key: Some(1), cost: 2 },
                _ => fail!(at first.position(0), "a legend has the columns value,cost or from,to,cost"),
            };
            let is_text =
                |column| field(first, column).chars().count() > 1 && field(first, column).parse::<f64>().is_err();
            let are_titles = is_text(0) && Meaning::parse("", &field(first, columns.cost)).is_err();
            (usize::from(are_titles), columns)
        }
    };
    let mut legend = Legend::default();
    // Files that were joined repeat their titles.
    for row in rows[skipped..].iter().filter(|row| by_titles(row).is_none()) {
        let mut key = key_in(row, columns.key, delimiter)?;
        if let Some(last) = columns.last_key.filter(|_| !key.eq_ignore_ascii_case("other")) {
            key = format!("{key}-{}", key_in(row, last, delimiter)?);
        }
        legend.add(&key, &field(row, columns.cost)).map_err(|error| error.at(row.position(columns.cost)))?;
    }
    if legend.is_empty() {
        fail!("the file has titles, but no rows");
    }
    Ok(legend)
}

fn names_speed(title: &str) -> bool {
    ["speed", "velocity", "km/h", "kmh", "kph", "mph"].iter().any(|word| title.to_lowercase().contains(word))
}

fn by_titles(row: &Row) -> Option<Columns> {
    let find =
        |names: &[&str]| names.iter().find_map(|name| row.fields.iter().position(|field| is_title(field, &[name])));
    let cost = find(COSTS).filter(|_| row.filled() > 1)?;
    Some(match find(LOWS).zip(find(HIGHS)) {
        Some((low, high)) => Columns { key: low, last_key: Some(high), cost },
        None => Columns { key: find(KEYS).unwrap_or(usize::from(cost == 0)), last_key: None, cost },
    })
}

fn key_in(row: &Row, column: usize, delimiter: u8) -> Result<String> {
    let field = trim(row.fields.get(column).unwrap_or(""));
    let number = table::plain_number(field, delimiter);
    match field {
        "" => fail!(at row.position(column), "this row has no key; write the word space for a space"),
        _ if number.parse::<f64>().is_ok() => Ok(number.into()),
        _ => Ok(field.into()),
    }
}
