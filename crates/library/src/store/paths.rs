//! Naming files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use deosil_base::{Error, ErrorKind};

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One name for a file, whether it exists or not.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        other => other.to_string(),
    };
    Error::of_kind(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
}
