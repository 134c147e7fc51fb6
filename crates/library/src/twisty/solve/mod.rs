//! `twisty solve`.

mod event;
mod json_writer;
mod pass;
mod report;
mod request;

pub use event::{Heading, SolveEvent};
pub use json_writer::JsonWriter;
pub use report::{FreeTurns, Phase, SolveReport};
pub use request::SolveRequest;
