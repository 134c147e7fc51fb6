//! Maps, what is asked of them, and the small types that all searches use.

mod bits;
mod decimal;
mod graph;
mod incumbent;
mod map;
mod meter;
mod names;
mod problem;
mod request;
mod shapes;

pub(crate) use bits::Bits;
pub use decimal::Decimal;
pub(crate) use graph::{Graph, NONE, Sets};
pub(crate) use incumbent::Incumbent;
pub use map::Map;
pub(crate) use map::{Grid, MAX_CELLS, MAX_WEIGHT, MAX_WEIGHTS, Scale};
pub(crate) use meter::Meter;
pub(crate) use names::Names;
pub(crate) use problem::{Bounds, Problem};
pub use request::{Request, Tolerance};
pub(crate) use shapes::{Feature, Point, Shapes, extent, flattening, sides, signed_area};

/// Says whether work may continue.
pub(crate) type GoOn<'a> = &'a dyn Fn() -> bool;
