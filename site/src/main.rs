//! `cargo site FOLDER`: writes the page as static files, with the engine compiled to WebAssembly.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "wasm";
/// The binaries of `deosil-engine`.
const ENGINES: [&str; 2] = ["twisty", "others"];
const SERVICE_WORKER: &str = "service-worker.js";

/// Each file's path in the folder, with `/` between its parts, and its content.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let folder = match &arguments[..] {
        [folder] if !folder.to_string_lossy().starts_with('-') => folder,
        _ => bail!("name the folder to write, as in `cargo site public`"),
    };
    refuse_others_files(folder)?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut files = Files::new();
    add_folder(&mut files, &root.join("src/web/page"))?;
    // Its transport takes the place of the server's.
    add_folder(&mut files, &root.join("site/page"))?;
    let compiled = compile_engines(&root)?;
    for engine in ENGINES {
        add_engine(&mut files, engine, &compiled)?;
    }
    // The engine carries these words, and their licence must go with them.
    files.insert("SCOWL-LICENCE.txt".to_owned(), fs::read(root.join("crates/codes/data/SCOWL-LICENCE"))?);
    list_for_offline_use(&mut files)?;
    // A browser takes a new service worker as the sign that all other files are new.
    let service_worker = files.remove_entry(SERVICE_WORKER);
    for (name, content) in files.into_iter().chain(service_worker) {
        let path = folder.join(name);
        write(&path, &content).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("Wrote the page to {}. Any web server can serve that folder.", folder.display());
    Ok(())
}

/// Only an earlier copy of the page may be replaced.
fn refuse_others_files(folder: &Path) -> Result<()> {
    ensure!(
        !folder.join("index.html").exists() || folder.join("engines/twisty.bin").exists(),
        "{} holds another page; name a new folder",
        folder.display()
    );
    Ok(())
}

fn add_folder(files: &mut Files, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file() && !name.ends_with(".d.ts") {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(())
}

/// Gives the folder that holds them.
fn compile_engines(root: &Path) -> Result<PathBuf> {
    let target_folder = root.join("target");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--locked", "--package", "deosil-engine", "--target", TARGET, "--profile", PROFILE])
        .arg("--target-dir")
        .arg(&target_folder)
        .current_dir(root)
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the engines were not built; they need `rustup target add {TARGET}`");
    Ok(target_folder.join(TARGET).join(PROFILE))
}

fn add_engine(files: &mut Files, name: &str, folder: &Path) -> Result<()> {
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(folder.join(format!("{name}.wasm")))
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate_output()?;
    // Many hosts would send WebAssembly uncompressed, so the page unpacks it itself.
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&bindings.wasm_mut().emit_wasm())?;
    files.insert(format!("engines/{name}.bin"), packed.finish()?);
    files.insert(format!("engines/{name}.js"), bindings.js().into());
    Ok(())
}

/// Puts before the service worker the files to keep, and a version that changes with any of them.
fn list_for_offline_use(files: &mut Files) -> Result<()> {
    let script = files.remove(SERVICE_WORKER).context("the service worker is missing")?;
    let mut version = crc32fast::Hasher::new();
    for content in files.values() {
        version.update(content);
    }
    let names = serde_json::to_string(&Vec::from_iter(files.keys()))?;
    let heading = format!("const VERSION = \"{:08x}\";\nconst FILES = {names};\n", version.finalize());
    files.insert(SERVICE_WORKER.to_owned(), [heading.into_bytes(), script].concat());
    Ok(())
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let unfinished = path.with_extension("unfinished");
    fs::write(&unfinished, content)?;
    Ok(fs::rename(unfinished, path)?)
}
