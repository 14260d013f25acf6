//! Every option, declared once in [`table`]; and the checks that all front ends share.

pub(crate) mod place;
pub(crate) mod table;
pub(crate) mod types;
pub(crate) mod value;

use fewest_io::internal::{Result, Speeds, need_readers, quoted};
use fewest_io::{Error, Legend, Message, Resolver, Setting};
pub use table::Options;
use table::{DECLARATIONS, Name};
use types::{Kind, SpeedTable};
use value::{OptionValue, Value};

/// The kinds of call, which differ in the options that they take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Call {
    /// Making a map.
    Map,
    /// A path, or its cost.
    Path,
    BestPaths,
    /// A field, or the cells in range.
    Field,
    Corridor,
    /// Each start with the goal at the same place in its list.
    Pairs,
    Matrix,
    Network,
    Fleet,
    Dispatcher,
    /// A field over a map that is never all in memory. It takes the options of its map too.
    ChunkedField,
}

impl Call {
    const COUNT: usize = Self::ChunkedField as usize + 1;

    const fn bit(self) -> u16 {
        1 << self as u32
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Map => "a map",
            Self::Path => "a path",
            Self::BestPaths => "a count of best paths",
            Self::Field => "a field",
            Self::Corridor => "a corridor",
            Self::Pairs => "a batch",
            Self::Matrix => "a matrix",
            Self::Network => "a network",
            Self::Fleet => "a fleet",
            Self::Dispatcher => "a dispatcher",
            Self::ChunkedField => "a chunked field, whose chunks are solved apart",
        }
    }
}

/// All that is declared of one option.
#[doc(hidden)]
pub struct Declaration {
    /// The option's name, as Python spells it.
    pub name: &'static str,
    /// The option's heading in the help.
    pub group: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// The form of its value on a command line. For a choice, the words to choose from, between bars.
    pub form: &'static str,
    /// The default, as the help shows it; empty if the option is simply off.
    pub default: &'static str,
    id: Name,
    calls: u16,
    needs: u128,
    excludes: u128,
}

/// For each call, the options that it takes.
const TAKEN: [u128; Call::COUNT] = {
    let mut taken = [0; Call::COUNT];
    let mut index = 0;
    while index < Call::COUNT * DECLARATIONS.len() {
        let (call, option) = (index % Call::COUNT, index / Call::COUNT);
        taken[call] |= ((DECLARATIONS[option].calls >> call & 1) as u128) << option;
        index += 1;
    }
    taken
};

/// The options under a heading.
const fn group(heading: &str) -> u128 {
    let (mut bits, mut option) = (0, 0);
    while option < DECLARATIONS.len() {
        bits |= (DECLARATIONS[option].group.as_bytes().eq_ignore_ascii_case(heading.as_bytes()) as u128) << option;
        option += 1;
    }
    bits
}

fn declarations_in(mut bits: u128) -> impl Iterator<Item = &'static Declaration> {
    std::iter::from_fn(move || {
        let next = DECLARATIONS.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(next)
    })
}

impl Declaration {
    /// The option of a name, which may have `-` or `_` between its words, or be in camel case.
    pub fn named(name: &str) -> Result<&'static Self> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        let found = DECLARATIONS.iter().find(|option| option.name == name);
        let found = found.or_else(|| DECLARATIONS.iter().find(|option| letters(option.name).eq(letters(name))));
        found.ok_or_else(|| Error::new(format_args!("there is no option {}", quoted(name))).of_type())
    }

    pub fn is_for(&self, call: Call) -> bool {
        self.calls & call.bit() != 0
    }

    /// Refuses it if a call does not take it.
    pub fn check_for(&self, call: Call) -> Result<()> {
        if self.is_for(call) { Ok(()) } else { Err(self.refusal_by(call)) }
    }

    /// Refuses it if an option that it excludes was given too.
    pub fn check_beside(&self, is_given: impl Fn(&Self) -> bool) -> Result<()> {
        self.excludes().find(|other| is_given(other)).map_or(Ok(()), |other| Err(self.refusal_beside(other.id.bit())))
    }

    /// The options of which it needs one.
    pub fn needs(&self) -> impl Iterator<Item = &'static Self> {
        declarations_in(self.needs)
    }

    pub fn excludes(&self) -> impl Iterator<Item = &'static Self> {
        declarations_in(self.excludes)
    }

    #[cold]
    fn refusal_by(&self, call: Call) -> Error {
        let owner = match call {
            Call::ChunkedField => "a map in memory",
            Call::Map => "a question",
            _ if self.is_for(Call::Map) => "a map",
            _ => return crate::diagnostics::has_no_use(self.name, call.noun()),
        };
        Message::option(self.name)
            .then(format_args!(" is an option of {owner}, not of {}", call.noun()))
            .refusal()
            .of_type()
    }

    #[cold]
    fn refusal_beside(&self, given: u128) -> Error {
        let (words, others) = match self.excludes & given {
            0 => (" needs ", self.needs),
            excluded => (" cannot go with ", excluded),
        };
        let name = |message: Message, (index, other): (usize, &Self)| {
            message.then(if index == 0 { words } else { " or " }).hint(other.name, Setting::Any)
        };
        declarations_in(others).enumerate().fold(Message::option(self.name), name).refusal()
    }
}

impl Options {
    /// Options with none given.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option by its name, which may have `-` or `_` between its words, or be in camel case.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        let &Declaration { name: option, id: key, .. } = Declaration::named(name)?;
        let is_given = self.store(key, OptionValue { option, value })?;
        self.given = if is_given { self.given | key.bit() } else { self.given & !key.bit() };
        Ok(())
    }

    /// Refuses the options that none of some calls takes, and those that do not go with the others.
    #[doc(hidden)]
    #[inline]
    pub fn check(&self, calls: &[Call]) -> Result<()> {
        let taken = calls.iter().fold(0, |taken, &call| taken | TAKEN[call as usize]);
        match declarations_in(self.given & !taken).next() {
            Some(option) => Err(option.refusal_by(calls[calls.len() - 1])),
            None => self.check_together(),
        }
    }

    /// Refuses an option that lacks what it needs, or has beside it what it excludes.
    #[inline]
    pub(crate) fn check_together(&self) -> Result<()> {
        let misfits = |option: &&Declaration| {
            (option.needs != 0 && option.needs & self.given == 0) || option.excludes & self.given != 0
        };
        declarations_in(self.given).find(misfits).map_or(Ok(()), |option| Err(option.refusal_beside(self.given)))
    }

    /// The legend that was given, which may be in a file.
    #[doc(hidden)]
    pub fn read_legend(&self, files: &dyn Resolver) -> Result<Legend> {
        self.legend.as_ref().map_or_else(|| Ok(Legend::default()), |text| Legend::named(&text.0, files))
    }

    pub(crate) fn read_speeds(&self, files: &dyn Resolver) -> Result<Option<Speeds>> {
        match &self.speeds {
            None => Ok(None),
            Some(SpeedTable::Rows(speeds)) => Ok(Some(speeds.clone())),
            Some(SpeedTable::Csv(text)) => {
                need_readers!();
                Speeds::parse_table("".as_ref(), text.as_bytes()).map(Some)
            }
            Some(SpeedTable::File(path)) => {
                need_readers!();
                Speeds::parse_table(path, &files.read(path)?).map(Some)
            }
        }
    }

    /// Fills in the defaults that follow from other options: a step takes half its length at each cell's speed.
    pub(crate) fn with_implied(mut self) -> Self {
        self.model = self.model.or(self.speeds.as_ref().map(|_| fewest::Model::Mean));
        self
    }

    /// The most threads; `None` for all cores.
    pub(crate) fn most_threads(&self) -> Option<usize> {
        self.threads.filter(|&threads| threads > 0)
    }

    /// Whether an end that is off the map is taken to its edge, there to be snapped or skipped.
    pub(crate) fn clamps(&self) -> bool {
        self.snaps() || self.skip_walls
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.given == 0
    }

    /// Whether any rule was given.
    #[inline]
    pub(crate) fn has_rules(&self) -> bool {
        self.given & const { group("Rules") } != 0
    }

    pub(crate) fn snaps(&self) -> bool {
        self.snap || self.snap_within.is_some()
    }

    /// What is left for the questions once a map has been made with these options. Its moves stay for many agents,
    /// though they no longer count as given.
    pub(crate) fn of_questions(&self) -> Result<Self> {
        if self.given & !TAKEN[Call::Map as usize] == 0 && self.threads.is_none() {
            return Ok(Self { moves: self.moves.clone(), ..Self::new() });
        }
        let mut left = Self { globe: None, travel_modes: None, ..self.clone() };
        let of_map = self.given & TAKEN[Call::Map as usize] & !Name::threads.bit();
        for option in declarations_in(of_map & !Name::moves.bit()) {
            left.store(option.id, OptionValue { option: option.name, value: &Value::Nothing })?;
        }
        left.given &= !of_map;
        Ok(left)
    }
}
