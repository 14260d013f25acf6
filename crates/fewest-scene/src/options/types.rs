//! The types of options, and how each is read from a [`Value`].

use std::path::PathBuf;
use std::sync::Arc;

use fewest::{Corners, Direction, Model, Moves, Wrap};
use fewest_io::internal::{Result, Speeds, Unit};
use fewest_io::{MapFormat, Raster, Titles, Wall};

use super::place::Place;
use super::value::{OptionValue, Value};

/// The type of an option, as front ends need to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Kind {
    Switch,
    Number,
    Count,
    Numbers,
    TwoNumbers,
    Transform,
    Text,
    Texts,
    /// One of the words in the declaration's form.
    Choice,
    File,
    Place,
    Limit,
    Moves,
    Wall,
    Legend,
    Speeds,
    Crs,
    Shapes,
    Burns,
    Elevation,
    Slope,
    Pairs,
    Arrows,
    Run,
    Doors,
    Penalties,
    Heading,
}

/// The type of a field of [`Options`](super::Options). Its default stands for an option that was not given.
pub(super) trait OptionType: Default {
    const KIND: Kind;

    fn read(value: OptionValue) -> Result<Self>;

    fn is_given(&self) -> bool;

    fn read_unless_nothing(value: OptionValue) -> Result<Self> {
        let is_nothing = matches!(value.value, Value::Nothing) && Self::KIND != Kind::Wall;
        if is_nothing { Ok(Self::default()) } else { Self::read(value) }
    }
}

/// Each type, its kind, and how it is read; under the test of whether one was given.
macro_rules! option_types {
    ($($is_given:expr => {$($type:ty as $kind:ident: $read:expr;)*})*) => {$($(
        impl OptionType for $type {
            const KIND: Kind = Kind::$kind;

            fn read(value: OptionValue) -> Result<Self> {
                let read: fn(OptionValue) -> Result<Self> = $read;
                read(value)
            }

            fn is_given(&self) -> bool {
                let is_given: fn(&Self) -> bool = $is_given;
                is_given(self)
            }
        }
    )*)*};
}

option_types! {
    |is_on| *is_on => {
        bool as Switch: switch;
    }
    Place::is_listed => {
        Place as Place: |value| value.place();
    }
    Option::is_some => {
        Option<bool> as Switch: |value| switch(value).map(Some);
        Option<f64> as Number: |value| value.number().map(Some);
        Option<usize> as Count: |value| value.count().map(Some);
        Option<[f64; 2]> as TwoNumbers: |value| value.array().map(Some);
        Option<[f64; 6]> as Transform: |value| value.array().map(Some);
        Option<String> as Text: |value| value.text().map(Some);
        Option<MapFormat> as Text: |value| value.parsed().map(Some);
        Option<Unit> as Text: |value| value.parsed().map(Some);
        Option<Corners> as Choice: |value| value.parsed().map(Some);
        Option<Titles> as Choice: |value| value.parsed().map(Some);
        Option<Model> as Choice: |value| value.parsed().map(Some);
        Option<Wrap> as Choice: |value| value.parsed().map(Some);
        Option<Heading> as Heading: |value| heading(value).map(Some);
        Option<Unknown> as Choice: |value| unknown(value).map(Some);
        Option<PathBuf> as File: |value| value.file().map(Some);
        Option<Limit> as Limit: |value| limit(value).map(Some);
        Option<Moves> as Moves: |value| moves(value).map(Some);
        Option<Wall> as Wall: |value| wall(value).map(Some);
        Option<LegendText> as Legend: |value| legend(value).map(Some);
        Option<SpeedTable> as Speeds: |value| speeds(value).map(Some);
        Option<Crs> as Crs: |value| Ok(Some(Crs(value.text()?)));
        Option<Elevation> as Elevation: |value| elevation(value).map(Some);
        Option<SlopeModel> as Slope: |value| slope(value).map(Some);
        Option<Arrows> as Arrows: arrows;
        Option<Run> as Run: |value| run(value).map(Some);
    }
    |items| !items.is_empty() => {
        Vec<f64> as Numbers: |value| value.numbers();
        Vec<String> as Texts: |value| value.items().map(OptionValue::text).collect();
        Vec<Shapes> as Shapes: shapes;
        Vec<Burn> as Burns: |value| value.entries(|of, cost| Ok(Burn { shapes: shapes(of)?, value: burn_value(cost)? }));
        Vec<Pairs> as Pairs: |value| value.items().map(pairs).collect();
        Vec<Door> as Doors: doors;
        Vec<Penalty> as Penalties: penalties;
    }
}

fn switch(value: OptionValue) -> Result<bool> {
    if let Value::Switch(is_on) = *value.value { Ok(is_on) } else { value.wrong_type("true or false") }
}

/// What the unknown cells of a ROS map are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unknown {
    Wall,
    Free,
}

fn unknown(value: OptionValue) -> Result<Unknown> {
    match value.text()?.as_str() {
        "wall" => Ok(Unknown::Wall),
        "free" => Ok(Unknown::Free),
        _ => Err(value.invalid("'wall' or 'free'")),
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Cost(f64),
    /// A share of the best path's cost.
    Percent(f64),
}

fn limit(value: OptionValue) -> Result<Limit> {
    let Value::Text(text) = value.value else { return value.number().map(Limit::Cost) };
    let limit = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(Limit::Percent),
        None => text.trim().parse().map(Limit::Cost),
    };
    limit.map_err(|_| value.invalid("a cost, or for a corridor a share like 105%"))
}

fn moves(value: OptionValue) -> Result<Moves> {
    if matches!(value.value, Value::Text(_) | Value::Number(_)) {
        return value.parsed();
    }
    let offsets = value.rows_of_two()?;
    if offsets.as_flattened().iter().any(|&number| f64::from(number as i32) != number) {
        return Err(value.invalid("a name, or offsets that are whole numbers"));
    }
    Ok(Moves::Offsets(offsets.into_iter().map(|[rows, cols]| (rows as i32, cols as i32)).collect()))
}

fn wall(value: OptionValue) -> Result<Wall> {
    if let Value::Nothing = value.value { Ok(Wall::None) } else { value.parsed() }
}

/// A legend as it is written out, or the name of its table.
#[derive(Clone, Debug)]
pub(crate) struct LegendText(pub String);

fn legend(value: OptionValue) -> Result<LegendText> {
    Ok(LegendText(match value.value {
        Value::Text(_) | Value::Place(_) => value.file()?.to_string_lossy().into(),
        _ => value.entries(|key, meaning| Ok(format!("{}={}", key.text()?, meaning.text()?)))?.join(","),
    }))
}

#[derive(Clone, Debug)]
pub(crate) enum SpeedTable {
    File(PathBuf),
    Csv(Arc<str>),
    Rows(Speeds),
}

/// A table; or for each class its speed, or its speed and its mode.
fn speeds(value: OptionValue) -> Result<SpeedTable> {
    let row = |class: OptionValue, travel: OptionValue| match travel.items().collect::<Vec<_>>()[..] {
        [speed] => Ok((class.text()?, speed.number()?, String::new())),
        [speed, mode] => Ok((class.text()?, speed.number()?, mode.text()?)),
        _ => Err(travel.invalid("for each class a speed, or a speed and a mode")),
    };
    match value.value {
        Value::Place(Place::Text(csv)) => Ok(SpeedTable::Csv(csv.clone())),
        Value::Text(_) | Value::Place(_) => value.file().map(SpeedTable::File),
        _ => {
            let mut speeds = Speeds::default();
            value.entries(row)?.iter().try_for_each(|(class, speed, mode)| speeds.add(class, *speed, mode))?;
            Ok(SpeedTable::Rows(speeds))
        }
    }
}

/// An EPSG code, or WKT.
#[derive(Clone, Debug)]
pub(crate) struct Crs(pub String);

/// A vector file, or GeoJSON that comes from none.
#[derive(Clone, Debug)]
pub(crate) enum Shapes {
    File(PathBuf),
    GeoJson(Arc<str>),
}

fn shapes(value: OptionValue) -> Result<Vec<Shapes>> {
    let each = |item: OptionValue| match item.value {
        Value::Place(Place::Text(text)) => Ok(Shapes::GeoJson(text.clone())),
        _ => item.file().map(Shapes::File),
    };
    value.items().map(each).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Burn {
    pub shapes: Vec<Shapes>,
    pub value: BurnValue,
}

#[derive(Clone, Debug)]
pub(crate) enum BurnValue {
    Number(f64),
    Column(String),
    /// A class or a cost for each feature.
    Each(Vec<String>),
}

fn burn_value(value: OptionValue) -> Result<BurnValue> {
    Ok(match value.value {
        Value::Text(column) if column != "wall" => BurnValue::Column(column.clone()),
        Value::Numbers(numbers) => BurnValue::Each(numbers.iter().map(ToString::to_string).collect()),
        Value::List(_) => BurnValue::Each(value.items().map(OptionValue::text).collect::<Result<_>>()?),
        _ => BurnValue::Number(value.cost()?),
    })
}

/// Where a map's heights come from.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Elevation {
    File(PathBuf),
    /// Heights, in row-major order.
    Heights(Arc<Vec<f64>>),
    Raster(Arc<Raster>),
    /// The map's own numbers.
    Own,
}

fn elevation(value: OptionValue) -> Result<Elevation> {
    Ok(match value.value {
        Value::Elevation(elevation) => elevation.clone(),
        Value::Text(_) | Value::Place(_) => Elevation::File(value.file()?),
        Value::Numbers(heights) => Elevation::Heights(heights.clone()),
        _ => Elevation::Heights(value.numbers()?.into()),
    })
}

#[derive(Clone, Debug)]
pub(crate) enum SlopeModel {
    /// The name of a slope function, or of a file with a table.
    Name(String),
    /// Rows of a slope in percent, and its factor.
    Table(Vec<[f64; 2]>),
}

fn slope(value: OptionValue) -> Result<SlopeModel> {
    match value.value {
        Value::Text(_) | Value::Place(_) => Ok(SlopeModel::Name(value.file()?.to_string_lossy().into())),
        _ => value.rows_of_two().map(SlopeModel::Table),
    }
}

/// Any number of pairs of cells, which may have costs.
#[derive(Clone, Debug)]
pub(crate) enum Pairs {
    /// Each cell of one place with that at the same index in the other. There are no costs, one, or one for each.
    Places { from: Place, to: Place, costs: Vec<f64> },
    /// A table with the columns of a batch, and perhaps `cost`.
    File(PathBuf),
}

fn pairs(value: OptionValue) -> Result<Pairs> {
    let Value::List(parts) = value.value else { return value.file().map(Pairs::File) };
    let costs = match &parts[..] {
        [_, _] => Vec::new(),
        [_, _, cost @ Value::Text(_)] => vec![value.part(cost).cost()?],
        [_, _, costs] => value.part(costs).numbers()?,
        _ => return Err(value.invalid("a list of two places each, and perhaps a cost")),
    };
    Ok(Pairs::Places { from: value.part(&parts[0]).place()?, to: value.part(&parts[1]).place()?, costs })
}

/// One-way cells.
#[derive(Clone, Debug)]
pub(crate) enum Arrows {
    /// The cells that hold `^`, `>`, `v` and `<`.
    Letters,
    Places(Vec<(Direction, Place)>),
}

fn arrows(value: OptionValue) -> Result<Option<Arrows>> {
    match *value.value {
        Value::Switch(is_on) => Ok(is_on.then_some(Arrows::Letters)),
        _ => Ok(Some(Arrows::Places(value.entries(|direction, cells| Ok((direction.parsed()?, cells.place()?)))?))),
    }
}

/// How many steps a straight run may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub least: usize,
    pub most: usize,
}

fn run(value: OptionValue) -> Result<Run> {
    let ends: Vec<Value> = match value.value {
        Value::Numbers(numbers) => numbers.iter().copied().map(Value::Number).collect(),
        Value::List(items) => items.clone(),
        _ => return value.wrong_type("the least and the most steps"),
    };
    let [least, most] = &ends[..] else { return Err(value.invalid("2 numbers")) };
    let end = |end: &Value, open| {
        if let Value::Nothing = end { Ok(open) } else { OptionValue { value: end, ..value }.count() }
    };
    Ok(Run { least: end(least, 1)?, most: end(most, usize::MAX)? })
}

#[derive(Clone, Debug)]
pub(crate) struct Door {
    pub cells: Place,
    /// Any of these opens it.
    pub keys: Place,
}

fn doors(value: OptionValue) -> Result<Vec<Door>> {
    let Value::Text(letters) = value.value else {
        return value.entries(|cells, keys| Ok(Door { cells: cells.place()?, keys: keys.place()? }));
    };
    let door = |letters: &str| match letters.split_once('=').map(|(cells, keys)| [cells.trim(), keys.trim()]) {
        Some([cells, keys]) if !cells.is_empty() && !keys.is_empty() => {
            Ok(Door { cells: cells.into(), keys: keys.into() })
        }
        _ => Err(value.invalid("letters like 'A=a,B=b'")),
    };
    letters.split(',').map(door).collect()
}

/// A heading, in degrees clockwise from up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading(pub f64);

fn heading(value: OptionValue) -> Result<Heading> {
    const WORDS: [&str; 8] = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
    let Value::Text(word) = value.value else { return value.number().map(Heading) };
    let eighths = WORDS.iter().position(|known| word.replace(['-', '_', ' '], "").eq_ignore_ascii_case(known));
    let wanted = "degrees, or one of north, northeast, east, southeast, south, southwest, west and northwest";
    eighths.map(|eighths| Heading(45.0 * eighths as f64)).ok_or_else(|| value.invalid(wanted))
}

#[derive(Clone, Debug)]
pub(crate) enum Penalty {
    Place(Place, f64),
    /// One for each cell, in row-major order; and if they came as nested lists, the length of the outer one.
    Array(Arc<Vec<f64>>, Option<usize>),
}

fn penalties(value: OptionValue) -> Result<Vec<Penalty>> {
    let is_pair = |item: OptionValue| match item.value {
        Value::List(two) => {
            matches!(&two[..], [place, Value::Number(_) | Value::Text(_)] if !matches!(place, Value::Number(_)))
        }
        _ => false,
    };
    let of_pair = |place: OptionValue, cost: OptionValue| Ok(Penalty::Place(place.place()?, cost.cost()?));
    match value.value {
        Value::Numbers(costs) => Ok(vec![Penalty::Array(costs.clone(), None)]),
        Value::List(two) if is_pair(value) => Ok(vec![of_pair(value.part(&two[0]), value.part(&two[1]))?]),
        Value::List(lines) if !lines.is_empty() && !value.items().any(is_pair) => {
            let is_nested = !matches!(lines[0], Value::Number(_));
            Ok(vec![Penalty::Array(value.numbers()?.into(), is_nested.then_some(lines.len()))])
        }
        _ => value.entries(of_pair),
    }
}
