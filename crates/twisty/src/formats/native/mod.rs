//! The native TOML format, which can say everything that the model holds.

mod cycles;
mod reader;
mod size;
mod writer;

pub(super) use reader::read;
pub(super) use writer::write;

/// The version that `format = …` may state. A later one is refused rather than misread.
const VERSION: usize = 1;
