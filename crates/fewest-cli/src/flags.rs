//! The flags of the options, made from their declarations; and the scene that they come to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use fewest_io::internal::split_marks;
use fewest_scene::internal::{Call, DECLARATIONS, Declaration, Kind};
use fewest_scene::{Disk, Frame, Options, Place, Scene, Source, Value};

use crate::files::{check_outputs, read_input};
use crate::output::show_notice;

/// The option that all commands take.
const THREADS: &str = "threads";

/// The commands that read a map, and the question that each asks it.
const MAP_COMMANDS: [(&str, Call); 10] = [
    ("path", Call::Path),
    ("field", Call::Field),
    ("corridor", Call::Corridor),
    ("batch", Call::Pairs),
    ("matrix", Call::Matrix),
    ("network", Call::Network),
    ("fleet", Call::Fleet),
    ("scen", Call::Pairs),
    ("prepare", Call::Map),
    ("info", Call::Map),
];

/// Gives each command its flags. Those of other questions are hidden, so that the scene refuses them with its reason.
/// Making all of them takes as long as a small search, so only the commands that may be run get theirs.
pub fn add_to(command: Command, may_run: impl Fn(&str) -> bool) -> Command {
    let (global, others): (Vec<_>, Vec<_>) = DECLARATIONS.iter().partition(|option| option.name == THREADS);
    let command = command.args(global.into_iter().map(|option| flag(option).global(true).help_heading(None)));
    MAP_COMMANDS.into_iter().filter(|(name, _)| may_run(name)).fold(command, |command, (name, call)| {
        // A scenario's file has its ends, and the lengths that they are compared with.
        let offered =
            others.iter().filter(|option| name != "scen" || option.is_for(Call::Map) || option.name == "limit");
        let is_in_table = |option: &Declaration| call == Call::Pairs && ["from", "to"].contains(&option.name);
        let is_taken = |option: &Declaration| (option.is_for(Call::Map) || option.is_for(call)) && !is_in_table(option);
        command.mut_subcommand(name, |command| command.args(offered.map(|option| flag(option).hide(!is_taken(option)))))
    })
}

fn flag(option: &'static Declaration) -> Arg {
    let is_list = matches!(
        option.kind,
        Kind::Place | Kind::Texts | Kind::Shapes | Kind::Burns | Kind::Pairs | Kind::Doors | Kind::Penalties
    );
    let mut help = option.help.trim_end_matches('.').to_owned();
    if is_list {
        help += ". Repeat for more";
    }
    if !option.default.is_empty() {
        help += &format!(" [default: {}]", option.default);
    }
    let flag = Arg::new(option.name).long(&*option.name.replace('_', "-").leak()).help(help).help_heading(option.group);
    if option.form.is_empty() {
        return flag.action(ArgAction::SetTrue);
    }
    let action = if is_list || option.kind == Kind::Numbers { ArgAction::Append } else { ArgAction::Set };
    flag.action(action)
        .value_name(option.form)
        .value_parser(value_parser!(std::ffi::OsString))
        .allow_hyphen_values(true)
}

/// The options on a command line.
pub struct Flags {
    options: Options,
    /// The files that they may name.
    inputs: Vec<PathBuf>,
    /// The most threads to use; 0 for all cores.
    pub threads: usize,
    matches: ArgMatches,
}

impl Flags {
    /// Reads the flags from the matches of one command.
    pub fn read(name: &str, matches: &ArgMatches) -> Result<Self> {
        let mut flags = Self { options: Options::new(), inputs: Vec::new(), threads: 0, matches: matches.clone() };
        let call = MAP_COMMANDS.iter().find(|(known, _)| *known == name).map(|&(_, call)| call);
        for option in DECLARATIONS.iter().filter(|option| call.is_some() || option.name == THREADS) {
            if !flags.has(option.name) {
                continue;
            }
            let arguments: Vec<&Path> = matches.get_raw(option.name).into_iter().flatten().map(Path::new).collect();
            let value = value(option, &arguments).with_context(|| format!("--{}", option.name.replace('_', "-")))?;
            flags.options.set(option.name, &value)?;
            add_files(&value, &mut flags.inputs);
            if let (THREADS, Value::Number(threads)) = (option.name, value) {
                flags.threads = threads as usize;
            }
        }
        flags.options.check(&[Call::Map, call.unwrap_or(Call::Map)])?;
        Ok(flags)
    }

    /// Whether an option was given.
    pub fn has(&self, option: &str) -> bool {
        self.matches.try_contains_id(option).is_ok_and(|is_there| is_there)
            && self.matches.value_source(option) == Some(clap::parser::ValueSource::CommandLine)
    }

    /// The value of an option that counts, if it was given.
    pub fn count(&self, option: &str) -> Option<usize> {
        self.matches.get_raw(option)?.next()?.to_str()?.trim().parse::<f64>().ok().map(|count| count as usize)
    }

    /// Before any work, refuses an output that cannot be written, or that is an input or another output.
    pub fn check_outputs<'a>(
        &'a self,
        inputs: &[&'a PathBuf],
        outputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        check_outputs(self.inputs.iter().chain(inputs.iter().copied()), outputs)
    }

    pub fn open(&self, map: &Path) -> Result<Scene> {
        let (name, bytes) = read_input(map)?;
        Ok(Scene::load(Source::Bytes(name, bytes), self.options.clone(), Arc::new(Disk), &mut show_notice)?)
    }
}

fn add_files(value: &Value, files: &mut Vec<PathBuf>) {
    match value {
        Value::Text(name) => files.push(name.into()),
        Value::Place(Place::File(path)) => files.push(path.clone()),
        Value::List(items) => items.iter().for_each(|item| add_files(item, files)),
        _ => {}
    }
}

/// What the arguments of a flag stand for. The scene checks its type.
fn value(option: &Declaration, arguments: &[&Path]) -> Result<Value> {
    let texts: Vec<String> = arguments.iter().map(|argument| argument.to_string_lossy().into()).collect();
    let each = |read: fn(&Path) -> Result<Value>| {
        arguments.iter().map(|argument| read(argument)).collect::<Result<_>>().map(Value::List)
    };
    match option.kind {
        Kind::Switch | Kind::Arrows => Ok(true.into()),
        Kind::Number | Kind::Count | Kind::Heading => Ok(number(&texts[0])),
        Kind::Numbers | Kind::TwoNumbers | Kind::Transform => {
            Ok(Value::List(texts.join(",").split(',').map(number).collect()))
        }
        Kind::File | Kind::Elevation | Kind::Speeds => Ok(arguments[0].into()),
        Kind::Texts => Ok(texts.into()),
        Kind::Doors => Ok(texts.join(",").into()),
        Kind::Run => run(&texts[0]),
        Kind::Place if option.form.starts_with("LETTERS") => each(|argument| Ok(letters_or_place(argument).into())),
        Kind::Place => each(|argument| Ok(place(argument).into())),
        Kind::Shapes => each(|file| Ok(file.into())),
        Kind::Burns => each(burn),
        Kind::Pairs => each(pairs),
        Kind::Penalties => each(penalty),
        Kind::Text | Kind::Choice | Kind::Limit | Kind::Moves | Kind::Wall | Kind::Legend | Kind::Crs | Kind::Slope => {
            Ok(texts[0].as_str().into())
        }
    }
}

fn number(text: &str) -> Value {
    text.trim().parse().map_or_else(|_| text.into(), Value::Number)
}

fn numbers(argument: &Path) -> Option<Vec<f64>> {
    argument.to_str()?.split(',').map(|number| number.trim().parse().ok()).collect()
}

fn place(argument: &Path) -> Place {
    match numbers(argument) {
        Some(numbers) => Place::of_numbers(&numbers, Frame::Usual),
        None if split_marks(argument).0.exists() => argument.into(),
        None => Place::Name(argument.to_string_lossy().into()),
    }
}

/// Letters, unless they are several numbers, or name a file with an extension.
fn letters_or_place(argument: &Path) -> Place {
    match place(argument) {
        file @ Place::File(_) if argument.extension().is_some() => file,
        cell if numbers(argument).is_some_and(|numbers| numbers.len() > 1) => cell,
        _ => Place::Letters(argument.to_string_lossy().into()),
    }
}

fn run(text: &str) -> Result<Value> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str| if text.is_empty() { Ok(Value::Nothing) } else { text.parse::<usize>().map(Value::from) };
    Ok((end(least).context("write MIN..MAX")?, end(most.trim_start_matches('=')).context("write MIN..MAX")?).into())
}

fn burn(argument: &Path) -> Result<Value> {
    let text = argument.to_string_lossy();
    let (file, cost) = text.rsplit_once(':').context("write FILE:COST or FILE:COLUMN")?;
    Ok((file, number(cost)).into())
}

fn penalty(argument: &Path) -> Result<Value> {
    let text = argument.to_string_lossy();
    let (cells, cost) = text.rsplit_once(':').context("write PLACE:COST")?;
    Ok((place(cells.as_ref()), number(cost)).into())
}

fn pairs(argument: &Path) -> Result<Value> {
    let text = argument.to_string_lossy();
    let place = |text: &str| Value::from(place(text.as_ref()));
    Ok(match text.split(':').collect::<Vec<_>>()[..] {
        _ if argument.exists() => argument.into(),
        [from, to] => [place(from), place(to)].into(),
        [from, to, cost] => [place(from), place(to), number(cost)].into(),
        _ => bail!("write R,C:R,C or R,C:R,C:COST, or name a file that exists"),
    })
}
