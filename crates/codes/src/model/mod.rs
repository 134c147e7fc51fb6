//! Games, codes and clues in their plain form: the reference that the vector kernels are held equal to.

mod clue;
mod english;
mod game;
mod hard;
mod letters;
mod list;
mod pegs;
mod spelling;
mod symmetry;
mod weights;
mod words;

pub use clue::Clue;
pub use game::Game;
pub(crate) use game::{CODES_A_CHECK, Code, Kind, Mode, Reply, Symbol, Total};
pub(crate) use hard::Revealed;
pub(crate) use list::spanning;
pub use pegs::PegRules;
pub(crate) use symmetry::{Symmetry, absent_colours, uses_least_absent};
