//! Files on the real disk: replacing one atomically, and the format that the cache and checkpoints share.

mod paths;
pub(crate) mod record;
mod replacement;

pub(crate) use paths::{cannot_write, folder_of, resolved};
pub(crate) use replacement::{Replacement, sweep_drafts};
