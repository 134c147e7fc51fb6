//! All that the `deosil` command does, for Rust programs.
//!
//! Each verb has a *request*, which holds what its flags say, and a *report*, from which its JSON is derived. A
//! request runs in a [`Context`], which holds the limits and a [`Host`]: the source of files and cancellation, and the
//! receiver of notes and progress.
//!
//! ```
//! use deosil::twisty::{Positions, SolveRequest};
//! use deosil::{Context, Report, Status};
//!
//! let request = SolveRequest::new("rings", Positions::alg("L' R L R' L"));
//! let reports = request.run(&Context::default())?;
//! assert_eq!((reports[0].status, reports[0].length), (Status::Exact, Some(5)));
//! assert!(reports[0].text().starts_with("Solved in 5 turns, proved shortest"));
//! # Ok::<(), deosil::Error>(())
//! ```
//!
//! `docs/library.md` has an example for each family.

#![warn(clippy::missing_errors_doc)]

pub mod cache;
pub mod codes;
pub mod contest;
mod context;
pub mod dice;
pub mod host;
mod input;
mod job;
pub mod merge;
pub mod regions;
mod report;
mod shard;
mod show;
mod store;
pub mod twisty;

pub use context::Context;
pub use deosil_base as base;
pub use deosil_base::{Error, ErrorKind, Result, Shard, Source, Status, Stop};
pub use host::Host;
pub use input::Input;
pub use num_bigint::BigUint;
pub use report::{Outcome, Report};
pub use shard::{Gaps, ShardTag};
pub use show::{Fault, styled_error};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
