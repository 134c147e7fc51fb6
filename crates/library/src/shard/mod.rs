//! What lets separate runs work on one problem: its identity, each shard's tag, and the shards that are lacking.

mod gaps;
mod problem;
mod tag;

pub use gaps::Gaps;
pub(crate) use gaps::named_shards;
pub(crate) use problem::Problem;
pub use tag::ShardTag;
