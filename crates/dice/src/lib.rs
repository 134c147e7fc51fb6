//! Letter dice: find the letters on each die from the words that the dice can spell, explain how, set new
//! puzzles, and design dice that spell many words.
//!
//! ```
//! use deosil_base::{Budget, Source};
//! use deosil_dice::{Puzzle, Rules, solve};
//!
//! let words = Source::new("words", "at, an and in");
//! let puzzle = Puzzle::read(&words, &Rules::default().with_faces(2))?;
//! let answer = solve(&puzzle, 10, &Budget::default());
//! assert_eq!(answer.solutions, [["AI", "NT"]]);
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod check;
mod explain;
mod make;
mod model;
mod search;
mod solve;
#[cfg(test)]
mod tests;

pub use check::{spell, spell_within};
pub use explain::{Difficulty, Explanation, Step, explain};
pub use make::{Design, Generated, design, generate};
pub use model::{Puzzle, Rules, Words};
pub use solve::{Answer, solve};
