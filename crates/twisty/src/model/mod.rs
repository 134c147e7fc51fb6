//! Puzzles, states and moves in their plain form. Nothing here is tuned: this is the reference that
//! checks every answer of the fast engine.

mod bandage;
mod draft;
mod fingerprint;
mod goal;
mod known;
mod labels;
mod latitude;
mod named_goal;
mod net;
mod notation;
mod position;
mod puzzle;
mod renaming;
mod replay;
mod route;
mod sequence;
mod state;
mod state_text;
mod stickers;
mod transform;
mod undo;
mod unknown;

pub(crate) use bandage::Bandages;
pub(crate) use draft::{Derivation, Draft, MAX_STICKERS, MAX_TWISTS};
pub(crate) use labels::{Label, Labels};
pub(crate) use latitude::Latitude;
pub use named_goal::NamedGoal;
pub(crate) use named_goal::Side;
pub use net::{Facelet, Sticker};
pub(crate) use net::{Grip, Net, NetFace, NetSlot, Place};
pub(crate) use notation::words_of;
pub use position::{Metric, Position};
pub use puzzle::Puzzle;
pub(crate) use puzzle::{Generator, Move, Set, UnlistedMoves};
pub use replay::Replay;
pub(crate) use state::Piece;
pub use state::State;
pub(crate) use stickers::{Row, RowReader, Scheme};
pub(crate) use transform::Transform;

/// The longest solution that is looked for. Searches recurse this deep.
pub(crate) const MAX_LENGTH: usize = 1000;

#[cfg(test)]
mod tests;
