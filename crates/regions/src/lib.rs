//! Divides a map into connected parts of given sizes.
//!
//! ```
//! use deosil_base::{Budget, Status};
//! use deosil_regions::{Map, check, divide};
//!
//! let map = Map::grid(3, 2, |_, _| true)?;
//! let division = divide(&map, &[2, 4], &Budget::default())?;
//! assert_eq!(division.status, Status::Exact);
//! assert!(check(&map, &[2, 4], &division.assignment).is_ok());
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod check;
mod divide;
mod map;
mod snake;

pub use check::{Fault, check};
pub use divide::{Division, divide};
pub use map::Map;
