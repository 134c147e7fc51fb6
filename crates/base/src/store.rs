//! Where work outlives a run. Engines do no I/O, so the caller lends them these through a [`Budget`](crate::Budget).

use std::io::{self, Read, Write};
use std::time::Duration;

/// What an engine saved: short notes in JSON, and a body of any size.
#[non_exhaustive]
pub struct Record {
    /// The notes, as they were saved.
    pub notes: String,
    /// The body. If it is damaged, reading must fail before the last byte is handed over.
    pub body: Box<dyn Read + Send>,
}

impl Record {
    /// A record of these parts.
    pub fn new(notes: String, body: impl Read + Send + 'static) -> Self {
        Self { notes, body: Box::new(body) }
    }
}

/// Keeps what other runs and problems can use, such as tables. It may forget anything at any time.
pub trait Cache: Send + Sync {
    /// What was last saved under `key`.
    fn open(&self, key: &str) -> Option<Record>;

    /// Keeps a record if it can. `key` is a [`Fingerprint`](crate::Fingerprint), and `title` is for people.
    fn save(&self, key: &str, title: &str, notes: &str, body: &[u8]);

    /// Tells other runs that this one is making the record for `key`, until the result is dropped. `None` if another
    /// run has said so already. It never waits.
    fn claim(&self, _key: &str) -> Option<Box<dyn Send>> {
        Some(Box::new(()))
    }
}

/// Keeps the progress on one problem. The caller sees to it that it never serves another.
pub trait Checkpoint: Send + Sync {
    /// What an earlier run last saved. An engine asks before its own first save.
    fn open(&self) -> Option<Record>;

    /// How long the engine should work before it saves again.
    fn due_in(&self) -> Duration;

    /// Replaces the record, whole or not at all. `body` writes its body.
    fn save(&self, notes: &str, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>);
}
