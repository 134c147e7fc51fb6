//! The tables that are kept on disk between runs: `deosil cache`.

mod folder;

use std::path::PathBuf;
use std::time::SystemTime;

use deosil_base::wording::{counted, memory_size, printable};
use deosil_base::{Result, Status};
use serde::{Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};

use crate::report::{Outcome, Report};
pub use folder::Folder;

/// What a cache holds, or held before it was cleared.
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CacheReport {
    /// Always `Exact`.
    pub status: Status,
    /// Where it is.
    #[serde(serialize_with = "crate::report::lossy_path")]
    pub folder: PathBuf,
    /// The number of tables.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
    /// Their size in all.
    pub bytes: u64,
    /// The cap on that.
    pub limit: u64,
    /// The tables, the most recently used first. `None` if they were removed.
    pub tables: Option<Vec<Table>>,
}

/// One file of the cache.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// Where it is.
    #[serde(serialize_with = "crate::report::lossy_path")]
    pub file: PathBuf,
    /// What it holds, in words.
    pub title: String,
    /// Its size.
    pub bytes: u64,
    /// When it was last read or written.
    #[serde(serialize_with = "rfc3339")]
    pub used: SystemTime,
}

fn rfc3339<S: Serializer>(time: &SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&humantime::format_rfc3339_seconds(*time))
}

/// Lists the tables.
pub fn list(folder: &Folder) -> CacheReport {
    let entries = folder.tables();
    let table = |entry: &folder::Entry| Table {
        file: entry.path.clone(),
        title: entry.title().unwrap_or_else(|| "damaged, or of another version".to_owned()),
        bytes: entry.bytes,
        // No other time can be written as a date.
        used: entry.used.max(SystemTime::UNIX_EPOCH).min(SystemTime::now()),
    };
    CacheReport { tables: Some(entries.iter().map(table).collect()), ..summary(folder, &entries) }
}

/// Removes every table.
///
/// # Errors
///
/// `Io` if one cannot be removed.
pub fn clear(folder: &Folder) -> Result<CacheReport> {
    let entries = folder.tables();
    folder.remove(&entries)?;
    Ok(summary(folder, &entries))
}

fn summary(folder: &Folder, entries: &[folder::Entry]) -> CacheReport {
    CacheReport {
        status: Status::Exact,
        folder: folder.path.clone(),
        count: entries.len(),
        bytes: entries.iter().map(|entry| entry.bytes).sum(),
        limit: folder.most_bytes,
        tables: None,
    }
}

impl Report for CacheReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let summary = format!("{} of {}", counted(self.count, "table"), memory_size(self.bytes as f64));
        let place = self.folder.display();
        let Some(tables) = &self.tables else { return format!("Removed {summary} from {place}.\n") };
        let mut text = format!("{summary} in {place}. The cap is {}.\n", memory_size(self.limit as f64));
        for table in tables {
            let used = humantime::format_rfc3339_seconds(table.used);
            text +=
                &format!("{:>10}  {used}  {}\n", memory_size(table.bytes as f64), printable(&table.title));
        }
        text
    }
}
