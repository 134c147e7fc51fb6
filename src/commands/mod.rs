//! The flags of each verb, and the request that they make.

pub(crate) mod cache;
pub(crate) mod codes;
pub(crate) mod contest;
pub(crate) mod dice;
pub(crate) mod manuals;
pub(crate) mod merge;
pub(crate) mod regions;
pub(crate) mod twisty;
