//! The folder of cached tables.
//!
//! A file is named by its key and replaced whole, so a lock only spares processes from filling one table twice.
//! Whatever fails here costs only speed.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Once;
use std::time::SystemTime;

use deosil_base::{Cache, Error, ErrorKind, Record, Result};
use serde::{Deserialize, Serialize};

use crate::store::{Lock, record, sweep_drafts};

const KIND: &str = "cache";
const ENDING: &str = "table";
const CLAIM_ENDING: &str = "claim";
/// What a file takes beside its body, its title and its notes, at most.
const FRAME_BYTES: usize = 200;

#[derive(Deserialize, Serialize)]
struct Header {
    key: String,
    title: String,
    notes: String,
}

/// A cache on disk. Any number of requests and processes can share one.
#[derive(Debug)]
pub struct Folder {
    pub(super) path: PathBuf,
    pub(super) most_bytes: u64,
    threads: usize,
    /// The cap may be lower than when the files were written, so a run that uses one applies it.
    first_use: Once,
}

pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) bytes: u64,
    pub(super) used: SystemTime,
}

impl Entry {
    pub(super) fn title(&self) -> Option<String> {
        let (header, _) = record::open::<Header>(&self.path, KIND, 1).ok()?;
        Some(header.title)
    }
}

impl Folder {
    /// A cache in `path`, which is made when it is first needed. Beyond `most_bytes`, the least recently used tables go.
    pub fn new(path: impl Into<PathBuf>, most_bytes: u64) -> Self {
        Self { path: path.into(), most_bytes, threads: 1, first_use: Once::new() }
    }

    /// The cache that the command uses: `deosil` in `XDG_CACHE_HOME`, or else in the system's place for caches.
    ///
    /// # Errors
    ///
    /// `NotFound` if the system names no such place.
    pub fn standard(most_bytes: u64) -> Result<Self> {
        // The XDG specification says to ignore a relative path.
        let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let caches = chosen.or_else(dirs::cache_dir).ok_or_else(|| {
            Error::of_kind(ErrorKind::NotFound, "the system names no folder for a cache")
                .with_help("set XDG_CACHE_HOME to an absolute path")
        })?;
        Ok(Self::new(caches.join("deosil"), most_bytes))
    }

    /// Reads a large table with so many threads, and not just one.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self
    }

    /// The most recently used first.
    pub(super) fn tables(&self) -> Vec<Entry> {
        self.entries(ENDING)
    }

    /// Removes these tables, and what killed runs left behind.
    pub(super) fn remove(&self, tables: &[Entry]) -> Result<()> {
        sweep_drafts(&self.path);
        for claim in self.entries(CLAIM_ENDING) {
            let _ = fs::remove_file(claim.path);
        }
        for Entry { path, .. } in tables {
            if let Err(error) = fs::remove_file(path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(Error::of_kind(
                    ErrorKind::Io,
                    format!("cannot remove {}: {error}", path.display()),
                ));
            }
        }
        Ok(())
    }

    fn file(&self, key: &str) -> PathBuf {
        self.path.join(key).with_extension(ENDING)
    }

    /// The most recently used first.
    fn entries(&self, ending: &str) -> Vec<Entry> {
        let entry = |entry: fs::DirEntry| {
            let file = entry.metadata().ok().filter(|file| !file.is_dir())?;
            if entry.path().extension()? != ending {
                return None;
            }
            Some(Entry { path: entry.path(), bytes: file.len(), used: file.modified().ok()? })
        };
        let mut entries: Vec<Entry> =
            fs::read_dir(&self.path).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        entries
    }

    /// Removes the least recently used files until those that `counts` take at most `bytes`.
    fn trim(&self, bytes: u64, counts: impl Fn(&Entry) -> bool) {
        let mut total = 0;
        for entry in self.entries(ENDING).into_iter().filter(counts) {
            if total + entry.bytes <= bytes {
                total += entry.bytes;
            } else {
                let _ = fs::remove_file(entry.path);
            }
        }
    }
}

impl Cache for Folder {
    fn open(&self, key: &str) -> Option<Record> {
        let path = self.file(key);
        let (header, body) = record::open::<Header>(&path, KIND, self.threads).ok()?;
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        self.first_use.call_once(|| self.trim(self.most_bytes, |_| true));
        (header.key == key).then(|| Record::new(header.notes, body))
    }

    fn save(&self, key: &str, title: &str, notes: &str, body: &[u8]) {
        let bytes = body.len() + 2 * (title.len() + notes.len()) + FRAME_BYTES;
        let Some(room) = self.most_bytes.checked_sub(bytes as u64) else { return };
        let path = self.file(key);
        let header = Header { key: key.to_owned(), title: title.to_owned(), notes: notes.to_owned() };
        let _ = fs::create_dir_all(&self.path);
        sweep_drafts(&self.path);
        self.trim(room, |entry| entry.path != path);
        let _ = record::write(&path, KIND, &header, false, |out| out.write_all(body));
        // Another process may have taken the same room meanwhile.
        self.trim(self.most_bytes, |_| true);
    }

    fn claim(&self, key: &str) -> Option<Box<dyn Send>> {
        let path = self.path.join(key).with_extension(CLAIM_ENDING);
        match fs::create_dir_all(&self.path).and_then(|()| Lock::take(&path)) {
            Ok(lock) => lock.map(|lock| Box::new(lock) as Box<dyn Send>),
            Err(_) => Some(Box::new(())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_table_makes_room() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::new(place.path().join("cache"), 2500);
        for key in ["a", "b"] {
            folder.save(key, "", "", &[0; 1000]);
            File::options()
                .write(true)
                .open(folder.file(key))
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH)
                .unwrap();
        }
        folder.open("a").unwrap();
        folder.save("c", "", "", &[0; 1000]);
        folder.save("too large", "", "", &[0; 2500]);
        assert_eq!(
            ["a", "b", "c", "too large"].map(|key| folder.open(key).is_some()),
            [true, false, true, false]
        );

        fs::copy(folder.file("a"), folder.file("b")).unwrap();
        assert!(folder.open("b").is_none(), "a file under the wrong name was trusted");
    }

    #[test]
    fn a_claim_holds_until_it_is_dropped() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::new(place.path(), 0);
        let first = folder.claim("a");
        assert!(first.is_some() && folder.claim("a").is_none() && folder.claim("b").is_some());
        drop(first);
        assert!(folder.claim("a").is_some());
    }
}
