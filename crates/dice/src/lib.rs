//! Letter dice: find the letters on each die from the words that the dice can spell.
//!
//! ```
//! use deosil_base::{Budget, Source};
//! use deosil_dice::{Puzzle, Rules, solve};
//!
//! let words = Source::new("words", "at, an, in");
//! let puzzle = Puzzle::read(&words, &Rules::default().with_faces(2))?;
//! let answer = solve(&puzzle, 10, &Budget::default());
//! assert_eq!(answer.solutions, [["AI", "NT"]]);
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod check;
mod colouring;
mod puzzle;
mod solve;
mod words;

pub use puzzle::{Puzzle, Rules};
pub use solve::{Answer, solve};
