//! What a request needs from the program that runs it.

mod disk;
mod disk_draft;
mod files;
mod memory;

use std::io::{self, Write};

use deosil_base::Cancel;
use deosil_base::wording::printable;
use parking_lot::Mutex;

pub use crate::store::exit;
pub use disk::Disk;
pub use files::{Draft, FileContent, Files};
pub use memory::MemoryFiles;

/// The program around a request: a terminal, a server or your own. The library reaches the world through nothing else,
/// but for the cache and checkpoint that it is given. Searching threads call these methods too.
pub trait Host: Send + Sync {
    /// The files that requests name.
    fn files(&self) -> &dyn Files;

    /// Takes a remark that is no part of the answer, such as what was left out of a file. A person should see it.
    fn note(&self, note: &str);

    /// Takes a remark that only tells how the work goes, such as that it resumes from a checkpoint.
    fn progress_note(&self, note: &str) {
        self.note(note);
    }

    /// Takes a short line whenever long work enters a new stage. Each line replaces the last.
    fn progress(&self, _line: &str) {}

    /// Whether a person is waiting for solutions, and should get [`Host::interim_solution`]. Each takes time to check.
    fn wants_interim_solutions(&self) -> bool {
        false
    }

    /// Takes a line with the best solution of a twisty position so far, each time that it gets shorter.
    fn interim_solution(&self, _line: &str) {}

    /// Whether to stop and give the best answer so far. A search asks every few thousand steps, so no second thread is
    /// needed to stop it. Once it has said yes, it must go on saying so until the request has ended.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Tells that a request has begun the work that asks [`Host::is_cancelled`]. Until then it only reads its input.
    fn search_begins(&self) {}
}

/// The host of [`Context::default`](crate::Context::default).
#[derive(Default)]
pub(crate) struct DefaultHost(Disk);

impl Host for DefaultHost {
    fn files(&self) -> &dyn Files {
        &self.0
    }

    fn note(&self, note: &str) {
        let _ = writeln!(io::stderr(), "note: {}", printable(note));
    }
}

/// A host that prints nothing. It keeps the notes, and has a switch to cancel with.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct QuietHost<F> {
    /// Its files: [`Disk`], [`MemoryFiles`] or your own.
    pub files: F,
    /// Stops every request that runs with this host, now or later.
    pub cancel: Cancel,
    notes: Mutex<Vec<String>>,
}

impl<F: Files> QuietHost<F> {
    /// A host with these files.
    pub fn new(files: F) -> Self {
        Self { files, cancel: Cancel::default(), notes: Mutex::default() }
    }

    /// The notes since the last call.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock())
    }
}

impl<F: Files> Host for QuietHost<F> {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, note: &str) {
        self.notes.lock().push(note.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}
