//! Maps, and what is asked of them.

mod bits;
mod graph;
mod map;
mod problem;
mod request;

pub(crate) use bits::Bits;
pub(crate) use graph::{Graph, NONE, Sets};
pub use map::Map;
pub(crate) use map::{Grid, MAX_CELLS, MAX_WEIGHT};
pub(crate) use problem::{Bounds, Problem};
pub use request::{Request, Tolerance};
