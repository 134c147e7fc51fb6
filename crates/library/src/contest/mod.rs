//! Five classic judge problems, in their exact formats: `deosil contest`.

mod check;
mod generate;
mod solve;
mod statement;

pub use check::{CheckReport, CheckRequest};
pub use deosil_contest as engine;
pub use deosil_contest::Problem;
pub use generate::{GenerateReport, GenerateRequest};
pub use solve::{SolveReport, SolveRequest};
pub use statement::{Sample, StatementReport, StatementRequest};
