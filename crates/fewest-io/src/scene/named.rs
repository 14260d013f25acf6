//! Specs from options that are known by their names alone, as they are in JavaScript and C.

use fewest::{Moves, Slope};

use super::given::{Context, Given, Value};
use super::spec::{Door, Elevation, Limit, MapSpec, Pairs, Place, QuerySpec};
use super::{legend_named, slope_named};
use crate::error::{Result, refuse};
use crate::message::{Message, Setting, quoted};
use crate::{Legend, Wall};

/// A spec whose options have names.
pub trait Named: Default {
    /// As flags, without their first dashes.
    const OPTIONS: &[&str];
    /// What it describes, and whose options are therefore not the other spec's.
    const SUBJECT: &str;

    /// Sets one of those.
    fn set(&mut self, given: Given) -> Result<()>;

    /// Names may have `-` or `_` between their words, or be in camel case.
    fn of_options(options: &[(String, Value)], context: Context) -> Result<Self> {
        let mut spec = Self::default();
        for (name, value) in options {
            let Some(option) = find(Self::OPTIONS, name) else { return Err(unknown(name, Self::SUBJECT)) };
            if option == "wall" || !matches!(value, Value::Nothing) {
                spec.set(Given { option, value, context })?;
            }
        }
        Ok(spec)
    }
}

/// The flag of a map or a question that a name means.
pub fn option_named(name: &str) -> Result<&'static str> {
    find(MapSpec::OPTIONS, name).or_else(|| find(QuerySpec::OPTIONS, name)).ok_or_else(|| unknown(name, ""))
}

fn find(options: &[&'static str], name: &str) -> Option<&'static str> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    options.iter().copied().find(|option| letters(option).eq(letters(name)))
}

fn unknown(name: &str, subject: &str) -> crate::Error {
    let owners = [(MapSpec::OPTIONS, MapSpec::SUBJECT), (QuerySpec::OPTIONS, QuerySpec::SUBJECT)];
    match owners.into_iter().find(|(options, _)| find(options, name).is_some()) {
        Some((_, owner)) => Message::new(format_args!("{} is an option of {owner}, not of {subject}", quoted(name))),
        None => Message::new(format_args!("there is no option {}", quoted(name))),
    }
    .refusal()
}

impl Named for MapSpec {
    #[rustfmt::skip]
    const OPTIONS: &[&str] = &[
        "moves", "corners", "model", "spacing", "planar", "world", "size", "radius", "clearance",
        "legend", "wall", "format", "band", "level", "layer", "unknown", "index",
        "fence", "edge", "portal", "one-way", "wrap",
        "elevation", "elevation-band", "height-unit", "slope", "max-climb", "max-drop", "max-slope",
        "barrier", "burn", "keepout", "speed-mask", "speed-scale",
    ];
    const SUBJECT: &str = "a map";

    fn set(&mut self, given: Given) -> Result<()> {
        match (given.option, given.value) {
            ("moves", _) => self.moves = Some(given.moves()?),
            ("corners", _) => self.corners = Some(given.parsed()?),
            ("model", _) => self.model = Some(given.parsed()?),
            ("spacing", _) => self.spacing = Some(given.numbers()?),
            ("planar", _) => self.planar = given.switch()?,
            ("world", _) => self.world = given.switch()?,
            ("size", _) => self.size = Some(given.count()?),
            ("radius", _) => self.radius = Some(given.number()?),
            ("clearance", _) => self.clearance = Some(given.two_numbers()?),
            ("legend", _) => self.reading.legend = given.legend()?,
            ("wall", Value::Nothing) => self.reading.wall = Some(Wall::None),
            ("wall", _) => self.reading.wall = Some(given.parsed()?),
            ("format", _) => self.reading.format = Some(given.parsed()?),
            ("band", _) => self.reading.band = Some(given.count()?),
            ("level", _) => self.reading.level = Some(given.text()?),
            ("layer", _) => self.reading.layers = given.items().map(Given::text).collect::<Result<_>>()?,
            ("unknown", Value::Text(word)) if ["wall", "free"].contains(&&**word) => {
                self.reading.unknown_is_free = word == "free";
            }
            ("unknown", _) => return given.refuse("'wall' or 'free'"),
            ("index", _) => self.index = Some(given.file()?),
            ("fence", _) => self.edges.fences = given.fences()?,
            ("edge", _) => self.edges.costs = given.pairs()?,
            ("portal", _) => self.edges.portals = given.pairs()?,
            ("one-way", &Value::Switch(has_arrows)) => self.edges.arrows = has_arrows,
            ("one-way", _) => self.edges.one_way = given.arrows()?,
            ("wrap", _) => self.edges.wrap = Some(given.parsed()?),
            ("elevation", Value::Text(_)) => self.elevation = Some(Elevation::File(given.file()?)),
            ("elevation", _) => self.elevation = Some(Elevation::Heights(given.numbers()?)),
            ("elevation-band", _) => self.elevation_band = Some(given.count()?),
            ("height-unit", _) => self.height_unit = Some(given.parsed()?),
            ("slope", Value::Text(name)) => self.slope = Some(slope_named(name, given.context.files)?),
            ("slope", _) => self.slope = Some(Slope::Table(given.rows_of_two()?)),
            ("max-climb", _) => self.max_climb = Some(given.number()?),
            ("max-drop", _) => self.max_drop = Some(given.number()?),
            ("max-slope", _) => self.max_slope = Some(given.number()?),
            ("barrier", _) => self.masks.barriers = given.shapes()?,
            ("burn", _) => {
                for [shapes, cost] in &given.entries()? {
                    self.masks.burns.push((given.part(shapes).shapes()?, given.part(cost).number()?));
                }
            }
            ("keepout", _) => self.masks.keepout = Some(given.file()?),
            ("speed-mask", _) => self.masks.speed_mask = Some(given.file()?),
            ("speed-scale", _) => self.masks.speed_scale = Some(given.two_numbers()?),
            (option, _) => return Err(unknown(option, Self::SUBJECT)),
        }
        Ok(())
    }
}

impl Named for QuerySpec {
    #[rustfmt::skip]
    const OPTIONS: &[&str] = &[
        "from", "to", "limit", "avoid", "start-costs", "inward", "closest", "explain", "threads",
        "snap", "snap-within", "skip-walls", "world", "id", "places-band",
        "turn", "facing", "fewest-turns", "run", "door", "collect", "via", "any-order", "break-walls",
        "one-way", "portal", "jump",
    ];
    const SUBJECT: &str = "a question";

    fn set(&mut self, given: Given) -> Result<()> {
        let rules = &mut self.rules;
        match (given.option, given.value) {
            ("from", _) => self.starts = Some(given.places()?),
            ("to", _) => self.goals = Some(given.places()?),
            ("limit", &Value::Number(cost)) => self.limit = Some(Limit::Cost(cost)),
            ("limit", _) => self.limit = Some(given.parsed()?),
            ("avoid", _) => self.avoid = given.places()?,
            ("start-costs", _) => self.start_costs = given.numbers()?,
            ("inward", _) => self.inward = given.switch()?,
            ("closest", _) => self.closest = given.switch()?,
            ("explain", _) => self.explain = given.switch()?,
            ("threads", _) => self.threads = Some(given.count()?),
            ("snap", _) => self.snap = given.switch()?,
            ("snap-within", _) => self.snap_within = Some(given.number()?),
            ("skip-walls", _) => self.skip_walls = given.switch()?,
            ("world", _) => self.world = Some(given.switch()?),
            ("id", _) => self.id = Some(given.text()?),
            ("places-band", _) => self.places_band = Some(given.count()?),
            ("turn", _) => rules.turn = Some(given.number()?),
            ("facing", _) => rules.facing = Some(given.parsed()?),
            ("fewest-turns", _) => rules.fewest_turns = given.switch()?,
            ("run", _) => {
                let (least, most) = given.two_numbers()?;
                rules.run =
                    Some((given.part(&Value::Number(least)).count()?, given.part(&Value::Number(most)).count()?));
            }
            ("door", Value::Text(letters)) => {
                for door in letters.split(',') {
                    let Some((cells, keys)) = door.split_once('=') else {
                        return given.refuse("letters like 'A=a,B=b'");
                    };
                    let [cells, keys] = [cells, keys].map(|letters| vec![Place::Letters(letters.trim().into())]);
                    rules.doors.push(Door { cells, keys });
                }
            }
            ("door", _) => {
                for [cells, keys] in &given.entries()? {
                    rules.doors.push(Door { cells: given.part(cells).places()?, keys: given.part(keys).places()? });
                }
            }
            ("collect", _) => rules.collect = given.places()?,
            ("via", _) => rules.via = given.places()?,
            ("any-order", _) => rules.any_order = given.switch()?,
            ("break-walls", _) => rules.break_walls = given.count()?,
            ("one-way", Value::Switch(_)) => {
                let cause = Message::new("the arrows of a map of letters are read with it: give the map ");
                return Err(cause.hint("one-way", Setting::On).refusal());
            }
            ("one-way", _) => rules.one_way = given.arrows()?,
            ("portal", _) => rules.portals = given.pairs()?,
            ("jump", _) => rules.jump = given.switch()?,
            (option, _) => return Err(unknown(option, Self::SUBJECT)),
        }
        Ok(())
    }
}

impl Given<'_> {
    fn moves(self) -> Result<Moves> {
        if matches!(self.value, Value::Text(_) | Value::Number(_)) {
            return self.parsed();
        }
        let is_whole = |number: f64| f64::from(number as i32) == number;
        let offsets = self.rows_of_two()?;
        if !offsets.iter().all(|&(rows, cols)| is_whole(rows) && is_whole(cols)) {
            refuse!("the offsets of moves are whole numbers");
        }
        Ok(Moves::Offsets(offsets.into_iter().map(|(rows, cols)| (rows as i32, cols as i32)).collect()))
    }

    fn legend(self) -> Result<Legend> {
        if let Value::Text(text) = self.value {
            return legend_named(text, self.context.files);
        }
        let entry =
            |[key, meaning]: &[Value; 2]| Ok(format!("{}={}", self.part(key).text()?, self.part(meaning).text()?));
        self.entries()?.iter().map(entry).collect::<Result<Vec<_>>>()?.join(",").parse()
    }

    fn fences(self) -> Result<Vec<Pairs>> {
        let fences = self.pairs()?;
        if fences.iter().any(|pairs| matches!(pairs, Pairs::Places { costs, .. } if !costs.is_empty())) {
            return Err(Message::new("a fence has no cost; ")
                .hint("edge", Setting::Any)
                .then(" gives a step one")
                .refusal());
        }
        Ok(fences)
    }

    fn shapes(self) -> Result<Vec<Place>> {
        self.items().map(|file| file.file().map(Place::File)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_each_is_set<S: Named>() {
        for option in S::OPTIONS {
            let options = [(option.replace('-', "_"), Value::Record(vec![("?".into(), Value::Nothing)]))];
            let refusal = S::of_options(&options, Context { axes: 2, files: &crate::Disk }).err().unwrap().to_string();
            assert!(!refusal.contains("option"), "{refusal}");
        }
    }

    #[test]
    fn every_listed_option_looks_at_its_value() {
        check_each_is_set::<MapSpec>();
        check_each_is_set::<QuerySpec>();
    }
}
