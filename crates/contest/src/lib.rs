//! Five classic judge problems in their exact formats, as thin adapters on deosil's engines.
//!
//! ```
//! use deosil_base::Source;
//! use deosil_contest::Problem;
//!
//! let input = Source::new("input", "2\nAnn captain\nBo rat\n");
//! assert_eq!(Problem::Ship.solve(&input)?, "Bo\nAnn\n");
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod bulls;
mod island;
mod judge;
mod problem;
mod reader;
mod rings;
mod settlers;
mod ship;
mod statement;

pub use judge::Verdict;
pub use problem::Problem;
pub use statement::Statement;
