//! The top-level modules of each crate import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Imports = BTreeMap<String, BTreeSet<String>>;

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
    files
}

/// A file without its comments and its module of tests.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn first_name(path: &str) -> String {
    path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
}

/// The first name of each path that follows `prefix`, or of each path in the braces that do.
fn names_after(code: &str, prefix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(list.split(';').next().unwrap().split(',').map(first_name)),
            None => names.push(first_name(rest)),
        }
    }
    names
}

fn imports(source: &Path) -> Imports {
    let module_of = |file: &Path| first_name(file.strip_prefix(source).unwrap().to_str().unwrap());
    let files: Vec<PathBuf> = rust_files(source)
        .into_iter()
        .filter(|file| !["tests.rs", "testing.rs"].iter().any(|name| file.to_str().unwrap().ends_with(name)))
        .collect();
    // What the crate's root names, and the module that each comes from.
    let mut homes: BTreeMap<String, String> =
        files.iter().map(|file| (module_of(file), module_of(file))).collect();
    let root =
        ["lib.rs", "main.rs"].map(|name| source.join(name)).into_iter().find(|file| file.exists()).unwrap();
    for export in code(&root).split("pub use ").skip(1) {
        let module = first_name(export);
        for name in names_after(export.split_inclusive(';').next().unwrap(), &format!("{module}::")) {
            homes.entry(name).or_insert(module.clone());
        }
    }
    let mut imports = Imports::new();
    for file in files.iter().filter(|file| **file != root) {
        let mut names = names_after(&code(file), "crate::");
        if file.parent() == Some(source) || *file == source.join(module_of(file)).join("mod.rs") {
            names.extend(names_after(&code(file), "super::"));
        }
        let others = names.iter().filter_map(|name| homes.get(name)).filter(|home| **home != module_of(file));
        imports.entry(module_of(file)).or_default().extend(others.cloned());
    }
    imports
}

/// The modules that lie on a cycle, or import one.
fn tangle(mut imports: Imports) -> Imports {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|_, others| !others.is_disjoint(&left));
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn no_crate_has_a_cycle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    for source in crates.chain([root.to_owned()]).map(|folder| folder.join("src")) {
        let imports = imports(&source);
        assert!(imports.values().any(|others| !others.is_empty()), "no import was seen in {source:?}");
        assert_eq!(tangle(imports), Imports::new(), "in {source:?}");
    }
}

#[test]
fn a_cycle_through_the_root_is_seen() {
    let source = tempfile::tempdir().unwrap();
    fs::create_dir(source.path().join("b")).unwrap();
    for (file, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::{Other, Thing};"),
        ("a.rs", "use crate::{b::inner::Part, c};"),
        ("b/inner.rs", "use crate::Thing;"),
        ("c.rs", "// use crate::a;"),
    ] {
        fs::write(source.path().join(file), text).unwrap();
    }
    assert_eq!(tangle(imports(source.path())).into_keys().collect::<Vec<_>>(), ["a", "b"]);
}
