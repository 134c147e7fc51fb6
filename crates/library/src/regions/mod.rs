//! Dividing a map into connected parts: `deosil regions`.
//!
//! Every request names its map by a [`MapChoice`], which `WxH`, a path or a [`Map`] converts to.

mod check;
mod count;
mod info;
mod map;
mod measures;
mod picture;
mod plan;
mod solve;
mod terms;
mod wanted;

pub use check::{CheckReport, CheckRequest, PartFault};
pub use count::{CountReport, CountRequest};
pub use deosil_regions as engine;
pub use deosil_regions::{Decimal, Format, Map, Tolerance};
pub use info::{Field, InfoReport, InfoRequest};
pub use map::{MapChoice, MapOrigin};
pub use measures::{Measures, Part};
pub use solve::{SolveReport, SolveRequest};
pub use terms::Terms;
pub use wanted::{Sizes, Wanted};
