//! Files on the real disk: replacing one atomically, locking one, and the format that the cache and checkpoints share.

mod lock;
mod paths;
pub(crate) mod record;
mod replacement;
mod unfinished;

pub(crate) use lock::Lock;
pub(crate) use paths::{cannot_write, folder_of, resolved};
pub(crate) use replacement::{Replacement, sweep_drafts};
pub use unfinished::exit;
