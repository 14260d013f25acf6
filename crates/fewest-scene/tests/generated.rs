//! Writes Python's and TypeScript's types, C++'s methods, QGIS's parameters, and the manual's table, from the declarations of the options.
//!
//! The test fails if a file is out of date. With `FEWEST_WRITE=1` it writes the files anew.

use std::path::Path;

use fewest_scene::Spelling;
use fewest_scene::internal::{Call, DECLARATIONS, Declaration, Kind};

const ORIGIN: &str = "Written by crates/fewest-scene/tests/generated.rs from the declarations of the options.";

/// Each kind of call, and its name in the manual.
const CALLS: [(Call, &str); 11] = [
    (Call::Map, "a map"),
    (Call::Path, "path"),
    (Call::BestPaths, "best paths"),
    (Call::Field, "field"),
    (Call::Corridor, "corridor"),
    (Call::Pairs, "batch"),
    (Call::Matrix, "matrix"),
    (Call::Network, "network"),
    (Call::Fleet, "fleet"),
    (Call::Dispatcher, "dispatcher"),
    (Call::ChunkedField, "chunked field"),
];

/// The options that some calls take. Programs give the ends as arguments.
fn taken_by(calls: &[Call]) -> impl Iterator<Item = &'static Declaration> {
    DECLARATIONS
        .iter()
        .filter(|option| !["from", "to"].contains(&option.name) && calls.iter().any(|&call| option.is_for(call)))
}

/// An option's type in Python, and in TypeScript.
fn types(option: &Declaration) -> [String; 2] {
    let words =
        |between: &str| option.form.split('|').map(|word| format!("{word:?}")).collect::<Vec<_>>().join(between);
    match option.kind {
        Kind::Choice => return [format!("Literal[{}]", words(", ")), words(" | ")],
        Kind::Switch => ["bool", "boolean"],
        Kind::Number => ["float", "number"],
        Kind::Count => ["int", "number"],
        Kind::Numbers => ["ArrayLike", "number | Numbers"],
        Kind::TwoNumbers => ["tuple[float, float]", "readonly [number, number]"],
        Kind::Transform => ["Any", "Numbers"],
        Kind::Text => ["str", "string"],
        Kind::Texts => ["str | Sequence[str]", "string | readonly string[]"],
        Kind::File => ["File", "string"],
        Kind::Place => ["Places", "Places"],
        Kind::Limit => ["float | str", "number | string"],
        Kind::Moves => ["int | str | Sequence[Sequence[int]]", "Moves"],
        Kind::Wall => ["float | Literal[\"none\"]", "number | null"],
        Kind::Legend => ["Legend", "Legend"],
        Kind::Speeds => ["Speeds", "Speeds"],
        Kind::Crs => ["Any", "string | number"],
        Kind::Shapes => ["Shapes", "string | readonly string[]"],
        Kind::Burns => [
            "Sequence[tuple[Shapes, ArrayLike]] | Mapping[Any, ArrayLike]",
            "Record<string, number | string | Numbers>",
        ],
        Kind::Elevation => ["ArrayLike | File", "Numbers | readonly Numbers[] | string"],
        Kind::Slope => ["ArrayLike | File", "string | readonly (readonly [slope: number, factor: number])[]"],
        Kind::Pairs => ["Pairs", "Pairs"],
        Kind::Arrows => ["Mapping[str, Places] | bool", "Arrows | boolean"],
        Kind::Run => ["tuple[int | None, int | None]", "readonly [least: number | null, most: number | null]"],
        Kind::Doors => ["str | Sequence[tuple[Places, Places]] | Mapping[Any, Places]", "Doors"],
        Kind::Penalties => ["Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike", "Penalties"],
        Kind::Heading => ["float | str", "Heading"],
    }
    .map(String::from)
}

fn python() -> String {
    let mut text = format!(
        "\"\"\"{ORIGIN}\"\"\"\n\nfrom collections.abc import Mapping, Sequence\nfrom typing import Any, Literal, TypedDict\n\n\
from numpy.typing import ArrayLike\n\nfrom ._types import File, Legend, Pairs, Places, Shapes, Speeds\n"
    );
    for (call, _) in CALLS.into_iter().filter(|&(call, _)| call != Call::ChunkedField) {
        text += &format!("\n\nclass {call:?}Options(TypedDict, total=False):\n");
        text.extend(taken_by(&[call]).map(|option| format!("    {}: {} | None\n", option.name, types(option)[0])));
    }
    for call in [Call::Path, Call::Field] {
        text += &format!("\n\nclass MapAnd{call:?}Options(MapOptions, {call:?}Options, total=False):\n    pass\n");
    }
    text += "\n\nKINDS = {\n";
    text.extend(
        DECLARATIONS
            .iter()
            .map(|option| format!("    {:?}: {:?},\n", option.name, format!("{:?}", option.kind).to_lowercase())),
    );
    text += "}\n\nDEFAULTS = {\n";
    let default = |option: &Declaration| match option.kind {
        Kind::Switch if option.name != "world" => Some("False"),
        _ => option.default.parse::<f64>().is_ok().then_some(option.default),
    };
    text.extend(
        DECLARATIONS.iter().filter_map(|option| Some(format!("    {:?}: {},\n", option.name, default(option)?))),
    );
    text + "}\n"
}

fn typescript() -> String {
    let mut text = format!(
        "// {ORIGIN}\n\nimport type {{ Arrows, Doors, Heading, Legend, Moves, Numbers, Pairs, Penalties, Speeds }} from \"./options.js\";\n\
import type {{ Places }} from \"./places.js\";\n"
    );
    let questions = [Call::Path, Call::Field, Call::Corridor, Call::Pairs, Call::Matrix];
    for (name, calls) in [
        ("DeclaredMapOptions", &[Call::Map][..]),
        ("QueryOptions", &questions),
        ("FleetOptions", &[Call::Fleet]),
        ("DispatcherOptions", &[Call::Dispatcher]),
    ] {
        text += &format!("\nexport interface {name} {{\n");
        let member = |option: &Declaration| {
            format!("  /** {} */\n  {}?: {};\n", option.help, Spelling::JavaScript.name(option.name), types(option)[1])
        };
        text.extend(taken_by(calls).map(member));
        text += "}\n";
    }
    text
}

/// A method of `fewest::Options` for each option.
fn cpp() -> String {
    let lines = DECLARATIONS.iter().map(|option| format!("FEWEST_OPTION({})\n", option.name));
    format!("// {ORIGIN}\n\n{}", String::from_iter(lines))
}

/// A line for each option.
fn qgis() -> String {
    let line = |option: &Declaration| {
        let calls = Vec::from_iter(CALLS.iter().filter(|entry| option.is_for(entry.0)).map(|entry| entry.1));
        let Declaration { name, help, form, default, kind, .. } = option;
        serde_json::json!({"name": name, "kind": format!("{kind:?}"), "help": help, "form": form, "default": default, "calls": calls})
    };
    let lines = Vec::from_iter(DECLARATIONS.iter().map(|option| line(option).to_string()));
    format!("{{\"origin\":{ORIGIN:?},\"options\":[\n{}\n]}}\n", lines.join(",\n"))
}

fn row(option: &Declaration) -> String {
    let flag = |option: &Declaration| format!("`--{}`", option.name.replace('_', "-"));
    let mut meaning = option.help.to_owned();
    for (words, others) in
        [("It needs", Vec::from_iter(option.needs())), ("It cannot go with", Vec::from_iter(option.excludes()))]
    {
        if !others.is_empty() {
            meaning += &format!(" {words} {}.", others.into_iter().map(flag).collect::<Vec<_>>().join(" or "));
        }
    }
    let questions = &CALLS[1..CALLS.len() - 3];
    let takes_all = questions.iter().all(|&(call, _)| option.is_for(call));
    let mut calls = Vec::from_iter(
        CALLS
            .iter()
            .filter(|entry| option.is_for(entry.0) && !(takes_all && questions.contains(entry)))
            .map(|entry| entry.1),
    );
    if takes_all {
        calls.insert(usize::from(option.is_for(Call::Map)), "all searches");
    }
    let form = format!("--{} {}", option.name.replace('_', "-"), option.form);
    format!("| `{}` | {meaning} | {} | {} |\n", form.trim_end().replace('|', "\\|"), option.default, calls.join(", "))
}

fn manual() -> String {
    let mut text = format!(
        "<!-- {ORIGIN} -->\n# Options\n\n\
Each option has one name, one type and one meaning everywhere. The flag `--snap-within` is `snap_within` in Python, \
Rust and C, and `snapWithin` in JavaScript. A call refuses an option that it does not take. \"All searches\" are \
path, best paths, field, corridor, batch, matrix and network.\n"
    );
    for group in DECLARATIONS.chunk_by(|a, b| a.group == b.group) {
        text += &format!(
            "\n## {}\n\n| option | meaning | default | taken by |\n| --- | --- | --- | --- |\n",
            group[0].group
        );
        text.extend(group.iter().map(row));
    }
    text
}

#[test]
fn the_generated_files_are_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (file, text) in [
        ("python/fewest/_declared.py", python()),
        ("js/src/declared-options.ts", typescript()),
        ("crates/fewest-c/include/fewest_options.inc", cpp()),
        ("docs/options.md", manual()),
        ("qgis/fewest_processing/declared.json", qgis()),
    ] {
        if std::env::var_os("FEWEST_WRITE").is_some() {
            std::fs::write(root.join(file), &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(root.join(file)).unwrap() == text,
            "{file} is out of date; run this test with FEWEST_WRITE=1"
        );
    }
}
