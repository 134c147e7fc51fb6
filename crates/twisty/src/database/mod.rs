//! Pattern databases: the distances in a projection that is as large as the memory, and a search that they prune.
//!
//! A *labelling* tells only some classes of colours apart in one orbit of pieces. A *design* combines three, and its
//! *database* has two bits for each of their states that no symmetry connects with another. A *view* looks a state up
//! after a symmetry that does not keep the design, or after inverting it. Every view gives a lower bound.
//!
//! | Step | Where |
//! |---|---|
//! | The puzzle as pieces, with one goal that stands for all | [`pieces`] |
//! | Designs, and what a search with each would cost | [`labelling`], [`design`], [`shortlist`], [`estimate`] |
//! | Where a state's entry lies | [`ranking`], [`index`] |
//! | The entries | [`entries`], [`fill`], [`cache`] |
//! | The search | [`view`], [`contexts`], [`batch`], [`screen`], [`descent`] |

mod batch;
mod cache;
mod contexts;
mod descent;
mod design;
mod entries;
mod estimate;
mod fill;
mod index;
mod labelling;
mod pieces;
mod ranking;
mod screen;
mod shortlist;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use descent::{ALL_SCORES, Buffers, Descent, Survivor, Tally, Visitor};
pub(crate) use entries::Database;
pub(crate) use estimate::Rate;
pub(crate) use pieces::Pieces;
pub(crate) use shortlist::{Candidate, shortlist};
