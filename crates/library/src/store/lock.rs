//! One run's sole use of a file that it replaces again and again.
//!
//! The lock is on the file itself, so no other is left behind, and the system lifts it if the run is killed. Each
//! replacement is locked before it takes the file's name, so the name never stands for an unlocked file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::unfinished::Unfinished;

pub(crate) struct Lock {
    path: PathBuf,
    file: File,
    /// While the file is only the empty one that was made to be locked.
    placeholder: Option<Unfinished>,
}

impl Lock {
    /// Locks the plain file at `path`, or an empty one if there is none. `None` if another run has it.
    pub(crate) fn take(path: &Path) -> io::Result<Option<Self>> {
        let (file, placeholder) = match Unfinished::create(path) {
            Ok((file, placeholder)) => (file, Some(placeholder)),
            // NFS locks only a file that is open for writing. But one that is read-only can still be replaced.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                (File::options().read(true).write(true).open(path).or_else(|_| File::open(path))?, None)
            }
            Err(error) => return Err(error),
        };
        // Any other error is that of a file system without locks, where the work goes on unguarded.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken || was_replaced(&file, path) {
            return Ok(None);
        }
        Ok(Some(Self { path: path.to_owned(), file, placeholder }))
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Moves on to the locked file that has just taken the name.
    pub(crate) fn pass_to(&mut self, file: File) {
        self.placeholder = None;
        self.file = file;
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.placeholder.is_some() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether another run saved between the opening of `file` and its locking.
#[cfg(unix)]
fn was_replaced(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let number = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|metadata| metadata.ino());
    number(file.metadata()) != number(fs::metadata(path))
}

#[cfg(not(unix))]
fn was_replaced(file: &File, path: &Path) -> bool {
    let time = |metadata: io::Result<fs::Metadata>| metadata.and_then(|metadata| metadata.modified()).ok();
    time(file.metadata()) != time(fs::metadata(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::record;

    #[test]
    fn a_lock_outlasts_each_replacement_and_leaves_no_empty_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let is_free = || Lock::take(&path).unwrap().is_some();
        assert!(is_free() && !path.exists());
        let mut lock = Lock::take(&path).unwrap().unwrap();
        for _ in 0..2 {
            assert!(!is_free());
            lock.pass_to(record::write(&path, "test", &0, false, |_| Ok(())).unwrap());
        }
        assert!(!is_free());
        drop(lock);
        assert!(is_free() && path.exists());
    }
}
