//! A file that a request is writing to the real disk.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use deosil_base::{Error, ErrorKind, Result};

use super::files::Draft;
use crate::store::{Replacement, cannot_write, folder_of, resolved, sweep_drafts};

pub(super) struct DiskDraft {
    /// As messages give it.
    path: PathBuf,
    target: PathBuf,
    /// `None` until the first bytes, so that a kill during the search leaves nothing behind.
    sink: Option<Sink>,
    /// Once bytes are lost, the file must not appear.
    has_failed: bool,
}

enum Sink {
    File(BufWriter<Replacement>),
    /// A device or a pipe must be written to, and not replaced.
    Device(BufWriter<File>),
}

impl DiskDraft {
    /// Fails now if the file could not be written later.
    pub(super) fn new(path: &Path) -> Result<Self> {
        let target = resolved(path);
        match fs::metadata(&target) {
            Ok(old) if old.is_dir() => {
                let message = format!("cannot write {}: it is a folder", path.display());
                return Err(Error::of_kind(ErrorKind::Io, message));
            }
            Ok(old) if !old.is_file() => {}
            _ => drop(Replacement::begin(&target).map_err(|error| cannot_write(path, &error))?),
        }
        Ok(Self { path: path.to_owned(), target, sink: None, has_failed: false })
    }

    /// Takes the sink, after writing `bytes` to it.
    fn sink_after(&mut self, bytes: &[u8]) -> io::Result<Sink> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(io::ErrorKind::WriteZero.into());
        }
        let mut sink = match self.sink.take() {
            Some(sink) => sink,
            None => self.open()?,
        };
        match &mut sink {
            Sink::File(out) => out.write_all(bytes)?,
            Sink::Device(out) => out.write_all(bytes)?,
        }
        self.has_failed = false;
        Ok(sink)
    }

    fn open(&self) -> io::Result<Sink> {
        let old = fs::metadata(&self.target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Sink::Device(BufWriter::new(File::create(&self.path)?)));
        }
        let replacement = Replacement::begin(&self.target)?;
        if let Some(old) = old {
            replacement.file().set_permissions(old.permissions())?;
        }
        Ok(Sink::File(BufWriter::new(replacement)))
    }

    fn finish(&mut self, content: &[u8]) -> io::Result<()> {
        match self.sink_after(content)? {
            Sink::File(out) => {
                let mut replacement = out.into_inner().map_err(io::IntoInnerError::into_error)?;
                replacement.retarget(&self.target);
                replacement.finish(true).map(drop)
            }
            Sink::Device(mut out) => out.flush(),
        }
    }
}

impl Draft for DiskDraft {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.sink.is_none() {
            // A run that was killed while it streamed has left its draft.
            sweep_drafts(folder_of(&self.target));
        }
        self.sink = Some(self.sink_after(bytes).map_err(|error| cannot_write(&self.path, &error))?);
        Ok(())
    }

    fn commit(mut self: Box<Self>, content: &[u8]) -> Result<()> {
        self.finish(content).map_err(|error| cannot_write(&self.path, &error))
    }

    fn commit_as(mut self: Box<Self>, path: &Path, content: &[u8]) -> Result<()> {
        self.path = path.to_owned();
        self.target = resolved(path);
        self.commit(content)
    }
}
