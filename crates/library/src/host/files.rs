//! The files that requests read and write, wherever they are.

use std::path::{Path, PathBuf};

use deosil_base::Result;

/// A file as it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileContent {
    /// What messages call it.
    pub name: String,
    /// Its bytes. They may be cut off anywhere past [`Source::MAX_BYTES`](deosil_base::Source::MAX_BYTES), since such
    /// a file is refused.
    pub bytes: Vec<u8>,
}

impl FileContent {
    /// A file of these parts.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes }
    }
}

/// A place that holds files.
pub trait Files: Send + Sync {
    /// Whether there is anything at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io`, with a message that names the file.
    fn read(&self, path: &Path) -> Result<FileContent>;

    /// As [`Files::read`], but the bytes may be cut off anywhere past `most`, since such a file is refused.
    ///
    /// # Errors
    ///
    /// As [`Files::read`].
    fn read_up_to(&self, path: &Path, _most: usize) -> Result<FileContent> {
        self.read(path)
    }

    /// Begins to write a file. Requests do this before they search, so that a bad path costs no work.
    ///
    /// # Errors
    ///
    /// `Io` if nothing can be written there.
    fn draft(&self, path: &Path) -> Result<Box<dyn Draft + '_>>;

    /// Makes a folder, and those above it, unless they are there.
    ///
    /// # Errors
    ///
    /// `Io` if that cannot be done.
    fn create_folder(&self, _path: &Path) -> Result<()> {
        Ok(())
    }

    /// The one name of this file on the real disk, whether it exists or not. `None` if it is not kept there. Only such
    /// a file can be a checkpoint, or is protected from being both an input and an output.
    fn on_disk(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

/// A file that appears whole or not at all. Dropping the draft leaves what was there.
pub trait Draft {
    /// Adds to the file's content, so that a large one need not be held in memory.
    ///
    /// # Errors
    ///
    /// `Io` if it cannot be written.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Adds the last of the content, and makes the file appear.
    ///
    /// # Errors
    ///
    /// As [`Draft::write`].
    fn commit(self: Box<Self>, content: &[u8]) -> Result<()>;

    /// As [`Draft::commit`], but the file appears under another name in the same folder.
    ///
    /// # Errors
    ///
    /// As [`Draft::write`].
    fn commit_as(self: Box<Self>, path: &Path, content: &[u8]) -> Result<()>;
}
