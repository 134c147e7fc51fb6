//! Divides a map into connected parts of given sizes.
//!
//! A [`Map`] is a grid, any graph, or polygons. [`solve`] meets a [`Request`], proves that nothing does, or says that it
//! does not know. [`verify`] judges anyone's division, and [`count`] counts them all.
//!
//! ```
//! use deosil_base::{Budget, Status};
//! use deosil_regions::{Map, Request, solve, verify};
//!
//! let ring = Map::grid(3, 3, |x, y| (x, y) != (1, 1))?;
//! let request = Request::sizes(vec![3, 5]).with_pin(0, 1);
//! let division = solve(&ring, &request, &Budget::default())?;
//! assert_eq!(division.status, Status::Exact);
//!
//! let report = verify(&ring, &request, &division.assignment)?;
//! assert!(report.faults.is_empty());
//! assert_eq!(report.cut, 2);
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod build;
mod check;
mod compact;
mod count;
mod exhaustive;
mod formats;
mod geometry;
mod islands;
mod mend;
mod model;
mod proofs;
mod prove;
mod solve;
#[cfg(test)]
mod tests;

#[cfg(feature = "unstable-benchmarks")]
#[doc(hidden)]
pub use build::recombination_chain;
pub use check::{Fault, FurtherWeight, Part, Report, check, verify};
pub use count::{Count, count};
pub use formats::{Assignment, Fields, Format, Sidecars, letter};
pub use model::{Decimal, Map, Request, Tolerance};
pub use solve::{Division, divide, solve};
