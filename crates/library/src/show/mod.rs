//! Wording and pictures that several families use.

mod chart;
mod error;
mod fault;
mod histogram;

pub(crate) use chart::chart;
pub use error::styled_error;
pub use fault::Fault;
pub(crate) use histogram::histogram;
