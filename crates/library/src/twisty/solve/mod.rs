//! `twisty solve`.

mod details;
mod earlier;
mod event;
mod interim;
mod json_writer;
mod kept;
mod pass;
mod report;
mod request;

pub use details::Details;
pub use event::{Heading, SolveEvent};
pub use json_writer::JsonWriter;
pub use kept::Solver;
pub use report::{Phase, SolveReport};
pub use request::SolveRequest;
