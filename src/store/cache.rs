//! The folder of cached tables, and `deosil cache`.
//!
//! A file is named by its key and replaced whole, so a lock only spares processes from filling one table twice.
//! Whatever fails here costs only speed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Once;
use std::time::SystemTime;

use clap::Subcommand;
use deosil_base::wording::{counted, memory_size, printable};
use deosil_base::{Cache, Error, Record, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::record;
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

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

pub(crate) struct Folder {
    path: PathBuf,
    most_bytes: u64,
    threads: usize,
    /// The cap may be lower than when the files were written, so a run that uses one applies it.
    first_use: Once,
}

struct Entry {
    path: PathBuf,
    bytes: u64,
    used: SystemTime,
}

/// The system lifts the lock if its holder is killed.
struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Folder {
    /// `None` if the system names no place for a cache.
    pub(crate) fn new(most_bytes: u64, threads: usize) -> Option<Self> {
        let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        Some(Self {
            path: chosen.or_else(dirs::cache_dir)?.join("deosil"),
            most_bytes,
            threads,
            first_use: Once::new(),
        })
    }

    fn file(&self, key: &str) -> PathBuf {
        self.path.join(key).with_extension(ENDING)
    }

    /// The most recently used first.
    fn entries(&self, ending: &str) -> Vec<Entry> {
        let entry = |entry: fs::DirEntry| {
            let file = entry.metadata().ok().filter(|file| !file.is_dir())?;
            (entry.path().extension()? == ending).then_some(())?;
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
        let (path, Some(room)) = (self.file(key), self.most_bytes.checked_sub(bytes as u64)) else { return };
        let header = Header { key: key.to_owned(), title: title.to_owned(), notes: notes.to_owned() };
        let _ = fs::create_dir_all(&self.path);
        record::sweep_drafts(&self.path);
        self.trim(room, |entry| entry.path != path);
        let _ = record::write(&path, KIND, &header, false, |out| out.write_all(body));
        // Another process may have taken the same room meanwhile.
        self.trim(self.most_bytes, |_| true);
    }

    fn claim(&self, key: &str) -> Option<Box<dyn Send>> {
        let path = self.path.join(key).with_extension(CLAIM_ENDING);
        let Ok(file) = fs::create_dir_all(&self.path).and_then(|()| File::create(&path)) else {
            return Some(Box::new(()));
        };
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Box::new(Claim { path, _lock: file }) as Box<dyn Send>)
    }
}

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Show the cached tables, the most recently used first
    #[command(after_help = "Example:\n  deosil cache list")]
    List,
    /// Remove every cached table
    #[command(after_help = "Example:\n  deosil cache clear")]
    Clear,
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    let folder = Folder::new(run.flags.cache_size, 1).ok_or_else(|| {
        Error::new("the system names no folder for a cache").with_help("set XDG_CACHE_HOME")
    })?;
    let (entries, place) = (folder.entries(ENDING), folder.path.display().to_string());
    let bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
    let summary = format!("{} of {}", counted(entries.len(), "table"), memory_size(bytes as f64));
    let mut fields = json!({"folder": place, "count": entries.len().to_string(), "bytes": bytes, "limit": folder.most_bytes});
    let text = match verb {
        Verb::Clear => {
            record::sweep_drafts(&folder.path);
            folder.entries(CLAIM_ENDING).into_iter().for_each(|claim| drop(fs::remove_file(claim.path)));
            for Entry { path, .. } in &entries {
                fs::remove_file(path)
                    .or_else(
                        |error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) },
                    )
                    .map_err(|error| Error::new(format!("cannot remove {}: {error}", path.display())))?;
            }
            format!("Removed {summary} from {place}.\n")
        }
        Verb::List => {
            let mut text =
                format!("{summary} in {place}. The cap is {}.\n", memory_size(folder.most_bytes as f64));
            let describe = |Entry { path, bytes, used }: &Entry| {
                let title = record::open::<Header>(path, KIND, 1)
                    .map_or("damaged, or of another version".to_owned(), |(header, _)| header.title);
                let used = humantime::format_rfc3339_seconds(
                    (*used).max(SystemTime::UNIX_EPOCH).min(SystemTime::now()),
                );
                text += &format!("{:>10}  {used}  {}\n", memory_size(*bytes as f64), printable(&title));
                json!({"file": path.display().to_string(), "title": title, "bytes": bytes, "used": used.to_string()})
            };
            fields["tables"] = entries.iter().map(describe).collect::<Value>();
            text
        }
    };
    run.answer(Status::Exact, || with_status(Status::Exact, fields), || text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_table_makes_room() {
        let place = tempfile::tempdir().unwrap();
        let folder =
            Folder { path: place.path().join("cache"), most_bytes: 2500, threads: 1, first_use: Once::new() };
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
        let folder =
            Folder { path: place.path().to_owned(), most_bytes: 0, threads: 1, first_use: Once::new() };
        let first = folder.claim("a");
        assert!(first.is_some() && folder.claim("a").is_none() && folder.claim("b").is_some());
        drop(first);
        assert!(folder.claim("a").is_some());
    }
}
