//! The direction of imports among the folders of every crate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each of the engine's folders, and those that it may import.
const LAYERS: [(&str, &[&str]); 10] = [
    ("base", &[]),
    ("queues", &["base"]),
    ("space", &["base"]),
    ("views", &["base", "space"]),
    ("kernels", &["base", "queues", "space", "views"]),
    ("index", &["base", "queues", "space", "views", "kernels"]),
    ("states", &["base", "queues", "space", "views", "kernels"]),
    ("agents", &["base", "space"]),
    ("plan", &["base", "queues", "space", "views", "kernels", "index", "states"]),
    ("api", &["base", "queues", "space", "views", "kernels", "index", "states", "agents", "plan"]),
];

struct Source {
    /// From `src` on.
    path: PathBuf,
    /// Without comments, whose links may point anywhere.
    code: String,
}

impl Source {
    fn layer(&self) -> &str {
        self.path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
    }

    /// The names that follow some text.
    fn names_after<'a>(&'a self, before: &'a str) -> impl Iterator<Item = &'a str> {
        self.code.split(before).skip(1).map(first_name)
    }
}

fn first_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The `src` of each crate.
fn crates() -> Vec<PathBuf> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().read_dir().unwrap();
    let roots = Vec::from_iter(all.map(|entry| entry.unwrap().path().join("src")));
    assert!(roots.iter().any(|root| root.ends_with("fewest-scene/src")));
    roots
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The folders, and the files beside them, that each of those imports: by their names, or by way of the crate's root.
fn imports(root: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let sources = sources(root);
    let mut homes: BTreeMap<&str, &str> = sources.iter().map(|source| (source.layer(), source.layer())).collect();
    let of_root = std::fs::read_to_string(root.join("lib.rs")).unwrap_or_default();
    for export in of_root.split("\npub use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        if let Some(&layer) = homes.get(first_name(export)) {
            homes.extend(words(export).filter(|name| name.starts_with(char::is_uppercase)).map(|name| (name, layer)));
        }
    }
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for source in &sources {
        let names = source.code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => Vec::from_iter(words(list.split('}').next().unwrap())),
            None => vec![first_name(rest)],
        });
        let layers = names.filter_map(|name| homes.get(name)).filter(|&&layer| layer != source.layer());
        imports.entry(source.layer().into()).or_default().extend(layers.map(|&layer| layer.into()));
        let depth = source.path.iter().count() - usize::from(source.path.ends_with("mod.rs"));
        let outside_tests = source.code.split("#[cfg(test)]").next().unwrap();
        assert!(!outside_tests.contains(&"super::".repeat(depth)), "{:?} leaves its folder by `super`", source.path);
    }
    imports
}

#[test]
fn no_folder_of_any_crate_imports_itself_by_way_of_others() {
    for root in crates() {
        let imports = imports(&root);
        for folder in imports.keys().filter(|name| root.join(name).is_dir()) {
            let mut reached = imports[folder].clone();
            for _ in 0..imports.len() {
                reached.extend(Vec::from_iter(reached.iter().flat_map(|name| imports[name].clone())));
            }
            assert!(!reached.contains(folder), "{folder} of {root:?} lies on a circle, among {imports:?}");
        }
    }
}

fn sources(root: &Path) -> Vec<Source> {
    let mut sources = Vec::new();
    let mut open = vec![root.to_owned()];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path != root.join("lib.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            sources.push(Source { path: path.strip_prefix(root).unwrap().into(), code });
        }
    }

    sources
}

#[test]
fn the_engines_imports_go_only_toward_the_base() {
    for source in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let allowed = LAYERS.iter().find(|(name, _)| *name == source.layer());
        let (own, allowed) = allowed.unwrap_or_else(|| panic!("{:?} is in no layer", source.path));
        // Going by way of the crate's root, or of a list, would hide the layer, and so fails here too.
        for imported in source.names_after("crate::") {
            assert!(imported == *own || allowed.contains(&imported), "{:?} imports {imported:?}", source.path);
        }
    }
}

#[test]
fn a_types_methods_lie_in_its_own_folder() {
    crates().iter().for_each(|root| check_methods(&sources(root)));
}

fn check_methods(sources: &[Source]) {
    let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for source in sources {
        for name in source.names_after("struct ").chain(source.names_after("enum ")) {
            homes.entry(name).or_default().push(source.layer());
        }
    }
    for source in sources.iter().filter(|source| source.path.iter().count() > 1) {
        for line in source.code.lines().filter(|line| line.starts_with("impl") && !line.contains(" for ")) {
            let after_generics = line.strip_prefix("impl ").into_iter().chain(line.split("> ").skip(1));
            let name = after_generics.map(first_name).find(|name| homes.contains_key(name)).unwrap();
            assert!(homes[name].contains(&source.layer()), "{:?} has methods of {name}", source.path);
        }
    }
}
