//! The real disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use deosil_base::{Error, ErrorKind, Result, Source};

use super::disk_draft::DiskDraft;
use super::files::{Draft, FileContent, Files};
use crate::store::{cannot_write, resolved};

/// The files of this computer.
#[derive(Debug, Default)]
pub struct Disk {
    has_standard_input: bool,
    is_standard_input_taken: AtomicBool,
}

impl Disk {
    /// As [`Disk::default`], but the file `-` is standard input, which can be read once.
    pub fn with_standard_input() -> Self {
        Self { has_standard_input: true, ..Self::default() }
    }

    fn is_standard_input(&self, path: &Path) -> bool {
        self.has_standard_input && path == Path::new("-")
    }
}

impl Files for Disk {
    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn read(&self, path: &Path) -> Result<FileContent> {
        self.read_up_to(path, Source::MAX_BYTES)
    }

    fn read_up_to(&self, path: &Path, most: usize) -> Result<FileContent> {
        if !self.is_standard_input(path) {
            return read_all(path.display().to_string(), File::open(path), most);
        }
        if self.is_standard_input_taken.swap(true, Ordering::Relaxed) {
            return Err(Error::new("`-` is given twice, but standard input can be read only once"));
        }
        read_all("standard input".to_owned(), Ok(io::stdin()), most)
    }

    fn draft(&self, path: &Path) -> Result<Box<dyn Draft + '_>> {
        Ok(Box::new(DiskDraft::new(path)?))
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path).map_err(|error| cannot_write(path, &error))
    }

    fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        // Standard input may be a file that the shell has opened.
        if self.is_standard_input(path) { fs::canonicalize("/dev/stdin").ok() } else { Some(resolved(path)) }
    }
}

fn read_all(name: String, reader: io::Result<impl Read>, most: usize) -> Result<FileContent> {
    // One byte more than the limit is enough to refuse the file.
    let most = (most as u64).saturating_add(1);
    let mut bytes = Vec::new();
    match reader.and_then(|reader| reader.take(most).read_to_end(&mut bytes)) {
        Ok(_) => Ok(FileContent { name, bytes }),
        Err(error) => {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            let kind = if is_missing { ErrorKind::NotFound } else { ErrorKind::Io };
            Err(Error::of_kind(kind, format!("cannot read {name}: {error}")))
        }
    }
}
