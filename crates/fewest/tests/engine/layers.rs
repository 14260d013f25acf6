//! The direction of imports among the engine's folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Each folder, and those that it may import.
const LAYERS: [(&str, &[&str]); 9] = [
    ("base", &[]),
    ("queues", &["base"]),
    ("space", &["base"]),
    ("views", &["base", "space"]),
    ("kernels", &["base", "queues", "space", "views"]),
    ("index", &["base", "queues", "space", "views", "kernels"]),
    ("states", &["base", "queues", "space", "views", "kernels"]),
    ("plan", &["base", "queues", "space", "views", "kernels", "index", "states"]),
    ("api", &["base", "queues", "space", "views", "kernels", "index", "states", "plan"]),
];

struct Source {
    /// From `src` on.
    path: PathBuf,
    /// Without comments, whose links may point anywhere.
    code: String,
}

impl Source {
    fn layer(&self) -> &str {
        self.path.iter().next().unwrap().to_str().unwrap()
    }

    /// The names that follow some text.
    fn names_after<'a>(&'a self, before: &'a str) -> impl Iterator<Item = &'a str> {
        self.code.split(before).skip(1).map(first_name)
    }
}

fn first_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    let mut open = vec![root.clone()];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path != root.join("lib.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            sources.push(Source { path: path.strip_prefix(&root).unwrap().into(), code });
        }
    }
    assert!(sources.len() > LAYERS.len());
    sources
}

#[test]
fn imports_go_only_toward_the_base() {
    for source in sources() {
        let allowed = LAYERS.iter().find(|(name, _)| *name == source.layer());
        let (own, allowed) = allowed.unwrap_or_else(|| panic!("{:?} is in no layer", source.path));
        // Going by way of the crate's root, or of a list, would hide the layer, and so fails here too.
        for imported in source.names_after("crate::") {
            assert!(imported == *own || allowed.contains(&imported), "{:?} imports {imported:?}", source.path);
        }
        let depth = source.path.iter().count() - usize::from(source.path.ends_with("mod.rs"));
        assert!(!source.code.contains(&"super::".repeat(depth)), "{:?} leaves its layer by `super`", source.path);
    }
}

#[test]
fn a_types_methods_lie_in_its_own_layer() {
    let sources = sources();
    let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for source in &sources {
        for name in source.names_after("struct ").chain(source.names_after("enum ")) {
            homes.entry(name).or_default().push(source.layer());
        }
    }
    for source in &sources {
        for line in source.code.lines().filter(|line| line.starts_with("impl") && !line.contains(" for ")) {
            let after_generics = line.strip_prefix("impl ").into_iter().chain(line.split("> ").skip(1));
            let name = after_generics.map(first_name).find(|name| homes.contains_key(name)).unwrap();
            assert!(homes[name].contains(&source.layer()), "{:?} has methods of {name}", source.path);
        }
    }
}
