//! Interlocking rings, cubes, and any permutation puzzle that a file describes: `deosil twisty`.
//!
//! Every request names its puzzle by a [`Definition`], which a built-in name, a path or a [`Puzzle`] converts to.

mod census;
mod check;
mod convert;
mod definition;
mod draw;
mod info;
mod list;
mod picture;
mod positions;
mod solve;
mod state;
mod states;

pub use census::{CensusReport, CensusRequest};
pub use check::{CheckReport, CheckRequest, Solutions};
pub use convert::{ConvertReport, ConvertRequest};
pub use definition::{Definition, Holding, PuzzleChoice};
pub use deosil_twisty as engine;
pub use deosil_twisty::{Format, Metric, Puzzle, State};
pub use draw::{Animation, DrawReport, DrawRequest, Drawing};
pub use info::{InfoReport, InfoRequest, NamedGoal, Orbit};
pub use list::{Builtin, list};
pub use picture::Figure;
pub use positions::Positions;
pub use solve::{Details, Heading, JsonWriter, Phase, SolveEvent, SolveReport, SolveRequest, Solver};
pub use state::LabelledState;
pub use states::{ApplyReport, ApplyRequest, ScrambleReport, ScrambleRequest};
