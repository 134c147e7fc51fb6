//! A file that a request writes. A partial result never replaces an earlier one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use deosil_base::Result;

use crate::host::{Draft, Host};

/// A file that is opened before the work, and appears after it.
pub(crate) struct Output<'a> {
    host: &'a dyn Host,
    path: PathBuf,
    /// The first failure takes its place, which frees the room on a full disk.
    draft: Result<Box<dyn Draft + 'a>>,
}

impl<'a> Output<'a> {
    pub(super) fn begin(host: &'a dyn Host, path: &Path) -> Result<Self> {
        Ok(Self { host, path: path.to_owned(), draft: Ok(host.files().draft(path)?) })
    }

    /// Adds to the content. A failure is given again by every later call, so the work may go on and ask at its end.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let draft = self.draft.as_mut().map_err(|error| error.clone())?;
        draft.write(bytes).inspect_err(|error| self.draft = Err(error.clone()))
    }

    /// Adds the last of the content, and makes the file appear. After a cancellation, the result counts as partial.
    pub(crate) fn commit(self, content: impl AsRef<[u8]>) -> Result<()> {
        self.commit_if_whole(true, content)
    }

    /// As [`Output::commit`], for content that a cancellation cannot have cut short.
    pub(crate) fn commit_anyway(self, content: impl AsRef<[u8]>) -> Result<()> {
        self.draft?.commit(content.as_ref())
    }

    /// As [`Output::commit`]. But a partial result goes beside a file that holds something, and a note says where.
    pub(crate) fn commit_if_whole(self, is_whole: bool, content: impl AsRef<[u8]>) -> Result<()> {
        if (is_whole && !self.host.is_cancelled()) || self.earlier_file().is_none() {
            return self.draft?.commit(content.as_ref());
        }
        let beside = self.free_name();
        self.draft?.commit_as(&beside, content.as_ref())?;
        self.host.note(&format!(
            "{} is left as it was, since this result is unfinished or worse; the result is in {}",
            self.path.display(),
            beside.display()
        ));
        Ok(())
    }

    /// The file that it would replace, unless that holds nothing to lose, as an empty file or a pipe does not.
    pub(crate) fn earlier_file(&self) -> Option<&Path> {
        let files = self.host.files();
        let has_content = match files.on_disk(&self.path) {
            Some(path) => path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0),
            None => files.exists(&self.path),
        };
        has_content.then_some(&self.path)
    }

    /// `NAME.partial.END`, or else `NAME.partial-2.END` and so on. The ending stays, since it can name the format.
    fn free_name(&self) -> PathBuf {
        let files = self.host.files();
        // The draft lies beside a link's target.
        let target = files.on_disk(&self.path).filter(|_| self.path.is_symlink());
        let path = target.as_deref().unwrap_or(&self.path);
        let mut number = 1;
        loop {
            let mut name = OsString::from(path.file_stem().unwrap_or_default());
            name.push(if number == 1 { ".partial".to_owned() } else { format!(".partial-{number}") });
            if let Some(ending) = path.extension() {
                name.push(".");
                name.push(ending);
            }
            let beside = path.with_file_name(name);
            if !files.exists(&beside) {
                return beside;
            }
            number += 1;
        }
    }
}
