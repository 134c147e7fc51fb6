//! Where sets of states are kept.

mod filter;
mod key_set;
mod memory;
mod sphere;

pub(crate) use filter::{Filter, FilterView};
pub(crate) use key_set::KeySet;
pub(crate) use memory::{Words, prefetch, prefetch_to_write};
pub(crate) use sphere::Sphere;
