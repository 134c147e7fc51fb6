//! Replacing a file whole or not at all. `tempfile` makes the draft, removes it on failure and renames it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::paths::folder_of;
use super::unfinished::Unfinished;

pub(super) const DRAFT_ENDING: &str = ".deosil-draft";

/// A draft beside the file that it is to replace.
pub(crate) struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
    _listed: Unfinished,
}

impl Replacement {
    pub(crate) fn begin(target: &Path) -> io::Result<Self> {
        // Opening the file here gives it the usual permissions, where tempfile's own would be private.
        let draft =
            tempfile::Builder::new().suffix(DRAFT_ENDING).make_in(folder_of(target), Unfinished::create)?;
        let ((file, listed), path) = draft.into_parts();
        // The lock tells a draft that is being written from one whose writer was killed.
        let _ = file.try_lock();
        Ok(Self { draft: NamedTempFile::from_parts(file, path), target: target.to_owned(), _listed: listed })
    }

    pub(crate) fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// Has it replace another file of the same folder.
    pub(crate) fn retarget(&mut self, target: &Path) {
        target.clone_into(&mut self.target);
    }

    /// Gives the new file, which is still locked. If `must_last`, it also survives a loss of power.
    pub(crate) fn finish(self, must_last: bool) -> io::Result<File> {
        if must_last {
            self.file().sync_all()?;
        }
        Ok(self.draft.persist(&self.target)?)
    }
}

impl io::Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Removes the drafts in `folder` that nobody is writing.
pub(crate) fn sweep_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // A draft is locked before its first byte, so an empty one may be brand new.
        if entry.file_name().to_string_lossy().ends_with(DRAFT_ENDING)
            && entry.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            && File::options().write(true).open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
