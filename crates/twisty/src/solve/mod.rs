//! Solving a position: the exact search of [`search`](crate::search), alone or in turns with the race of
//! [`short`](crate::short), and the answer that their work adds up to.

mod answer;
mod anytime;
mod branches;
#[cfg(test)]
mod latitude_tests;
mod phases;
mod scrambling;
mod several;
mod solver;
mod waves;

pub use answer::Answer;
pub use phases::Phase;
pub use solver::Solver;

#[cfg(test)]
mod long_proof_tests;
#[cfg(test)]
mod tests;
