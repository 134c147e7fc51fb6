//! The files that this process has made and not finished. Ending it at once runs no destructor, so they are listed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

/// It is global because a signal is: that ends every request of the process.
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a file on the list. Dropping it leaves the file.
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    /// Makes a file that is not there yet.
    pub(super) fn create(path: &Path) -> io::Result<(File, Self)> {
        let mut paths = PATHS.lock();
        let file = File::create_new(path)?;
        paths.push(path.to_owned());
        Ok((file, Self(path.to_owned())))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        PATHS.lock().retain(|path| *path != self.0);
    }
}

/// Ends the process at once, as [`std::process::exit`] does, but leaves no half-written file of any request behind.
pub fn exit(code: i32) -> ! {
    // The lock is kept, so that no other thread makes a new file.
    let paths = PATHS.lock();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(code)
}
