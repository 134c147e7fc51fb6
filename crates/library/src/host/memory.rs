//! Files that never touch the disk.

use std::collections::HashMap;
use std::path::Path;

use deosil_base::{Error, ErrorKind, Result};
use parking_lot::Mutex;

use super::files::{Draft, FileContent, Files};

/// Files in memory, by their exact names. A request sees no others.
#[derive(Debug, Default)]
pub struct MemoryFiles {
    given: HashMap<String, Vec<u8>>,
    /// In the order in which they were written.
    written: Mutex<Vec<FileContent>>,
}

impl MemoryFiles {
    /// Adds a file.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        self.given.insert(name.into(), content.into());
        self
    }

    /// The files that requests have written, the latest last. Later requests can read them too.
    pub fn written(&self) -> Vec<FileContent> {
        self.written.lock().clone()
    }

    fn find<T>(&self, name: &str, take: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let written = self.written.lock();
        let newer = written.iter().find(|file| file.name == name).map(|file| &file.bytes);
        newer.or(self.given.get(name)).map(|bytes| take(bytes))
    }
}

impl Files for MemoryFiles {
    fn exists(&self, path: &Path) -> bool {
        self.find(&path.to_string_lossy(), |_| ()).is_some()
    }

    fn read(&self, path: &Path) -> Result<FileContent> {
        let name = path.to_string_lossy();
        let Some(bytes) = self.find(&name, <[u8]>::to_vec) else {
            let message = format!("cannot read {name}: the request carries no such file");
            return Err(Error::of_kind(ErrorKind::NotFound, message));
        };
        Ok(FileContent::new(name, bytes))
    }

    fn draft(&self, path: &Path) -> Result<Box<dyn Draft + '_>> {
        Ok(Box::new(MemoryDraft {
            files: self,
            name: path.to_string_lossy().into_owned(),
            bytes: Vec::new(),
        }))
    }
}

struct MemoryDraft<'a> {
    files: &'a MemoryFiles,
    name: String,
    bytes: Vec<u8>,
}

impl Draft for MemoryDraft<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn commit(mut self: Box<Self>, content: &[u8]) -> Result<()> {
        self.write(content)?;
        let mut written = self.files.written.lock();
        written.retain(|file| file.name != self.name);
        written.push(FileContent::new(self.name, self.bytes));
        Ok(())
    }

    fn commit_as(mut self: Box<Self>, path: &Path, content: &[u8]) -> Result<()> {
        self.name = path.to_string_lossy().into_owned();
        self.commit(content)
    }
}
