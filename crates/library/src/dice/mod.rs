//! Letter dice: `deosil dice`.

mod design;
mod generate;
mod pages;
mod sheet;
mod solve;
mod spell;
mod words;

pub use deosil_dice as engine;
pub use deosil_dice::{Difficulty, Rules};
pub use design::{DesignReport, DesignRequest};
pub use generate::{GenerateReport, GenerateRequest};
pub use sheet::SheetRequest;
pub use solve::{SolveReport, SolveRequest, Step};
pub use spell::{SpellReport, SpellRequest};
