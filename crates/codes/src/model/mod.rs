//! Games, codes and clues in their plain form: the reference that the vector kernels are held equal to.

mod clue;
mod game;
mod hard;
mod words;

pub use clue::Clue;
pub use game::Game;
pub(crate) use game::{CODES_A_CHECK, Code, Kind, Reply, Symbol};
pub(crate) use hard::Revealed;
