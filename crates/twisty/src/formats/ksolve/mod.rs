//! The text formats of ksolve+ and of twsearch, which grew out of it. They share their blocks of rows.

mod definition;
mod positions;
mod scanner;
mod writer;

pub(super) use definition::{read_definition, starts_definition};
pub(super) use positions::{holds_positions, read_goals, read_positions};
pub(super) use writer::write;
