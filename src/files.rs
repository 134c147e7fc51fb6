//! Reading and writing files. In a worker of the server, they are those of the request and never the disk's.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use deosil_base::{Error, Result, Source};

use crate::web::worker;

/// The files that have been read, or that hold a checkpoint.
fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn exists(path: &Path) -> bool {
    worker::uploads().map_or_else(|| path.exists(), |files| files.contains_key(&*path.to_string_lossy()))
}

/// Reads a file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Source> {
    let (name, bytes) = read_bytes(path)?;
    Source::decode(name, &bytes)
}

/// A file's name and content, cut off just past the limit of a [`Source`].
pub(crate) fn read_bytes(path: &Path) -> Result<(String, Vec<u8>)> {
    if let Some(files) = worker::uploads() {
        let name = path.to_string_lossy().into_owned();
        let bytes = files
            .get(&name)
            .ok_or_else(|| Error::new(format!("cannot read {name}: the request carries no such file")))?;
        return Ok((name, bytes.clone()));
    }
    static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    let is_stdin = path == Path::new("-");
    if is_stdin && IS_STDIN_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Error::new("`-` is given twice, but standard input can be read only once"));
    }
    let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    // One byte more than the limit is enough to refuse the file.
    let mut read_all =
        |reader: &mut dyn Read| reader.take(Source::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    let result = if is_stdin {
        read_all(&mut io::stdin())
    } else {
        inputs().extend(fs::canonicalize(path));
        File::open(path).and_then(|mut file| read_all(&mut file))
    };
    result.map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
    Ok((name, bytes))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One name for a file, whether it exists or not.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// Takes a file of the real disk that the run both reads and writes. No later [`Draft`] may replace it.
pub(crate) fn claim(path: &Path, flag: &str) -> Result<PathBuf> {
    if worker::uploads().is_some() || path == Path::new("-") {
        return Err(Error::new(format!("{flag} needs a file on disk")));
    }
    inputs().push(resolved(path));
    Ok(if path.is_symlink() { resolved(path) } else { path.to_owned() })
}

/// A file that appears whole or not at all. It is opened before the work, so a bad path costs nothing.
pub(crate) struct Draft<'a> {
    path: &'a Path,
    /// `None` for a device or a pipe, which must be written to and not replaced.
    temporary: Option<tempfile::NamedTempFile>,
    target: PathBuf,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(path: &'a Path) -> Result<Self> {
        if path == Path::new("-") {
            return Err(Error::new("--output needs a file, not `-`: standard output carries the answer"));
        }
        if worker::uploads().is_some() {
            return Ok(Self { path, temporary: None, target: path.to_owned() });
        }
        let target = resolved(path);
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(Error::new(format!("cannot write {}: it is a folder", path.display())));
        }
        let folder = folder_of(&target);
        // Opening the file here gives it the usual permissions, where tempfile's own would be private.
        let create = || {
            let file =
                tempfile::Builder::new().prefix(".deosil").make_in(folder, |path| File::create_new(path))?;
            existing
                .iter()
                .try_for_each(|old| file.as_file().set_permissions(old.permissions()))
                .map(|()| file)
        };
        let temporary = existing
            .as_ref()
            .is_none_or(fs::Metadata::is_file)
            .then(create)
            .transpose()
            .map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, temporary, target })
    }

    /// As [`Draft::new`], but it refuses to replace a file that was read.
    pub(crate) fn apart_from_inputs(path: &'a Path) -> Result<Self> {
        let draft = Self::new(path)?;
        if draft.temporary.is_some() && inputs().contains(&draft.target) {
            return Err(Error::new(format!("writing {} would replace an input", path.display())));
        }
        Ok(draft)
    }

    pub(crate) fn for_svg(path: &'a Path) -> Result<Self> {
        match path.extension().filter(|ending| !ending.eq_ignore_ascii_case("svg")) {
            Some(_) => {
                Err(Error::new(format!("the picture is SVG, so {} should end in .svg", path.display())))
            }
            None => Self::apart_from_inputs(path),
        }
    }

    pub(crate) fn commit(self, content: impl AsRef<[u8]>) -> Result<()> {
        let result = match self.temporary {
            Some(mut file) => file
                .write_all(content.as_ref())
                .and_then(|()| file.as_file().sync_all())
                .and_then(|()| Ok(file.persist(&self.target).map(drop)?)),
            None if worker::uploads().is_some() => {
                worker::tell_file(&self.path.to_string_lossy(), content.as_ref());
                Ok(())
            }
            None => fs::write(self.path, content),
        };
        result.map_err(|error| cannot_write(self.path, &error))
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let cause = if error.kind() == io::ErrorKind::NotFound {
        "its folder does not exist".to_owned()
    } else {
        error.kind().to_string()
    };
    Error::new(format!("cannot write {}: {cause}", path.display()))
}
