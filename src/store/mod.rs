//! What outlives a run on disk: the cache of tables, and checkpoints. Both are files of one kind.

pub(crate) mod cache;
pub(crate) mod checkpoint;
mod record;
