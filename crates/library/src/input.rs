//! A text that a request reads.

use std::path::PathBuf;

use deosil_base::Source;

/// A file of the host, or text that is already at hand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file.
    File(PathBuf),
    /// Text, with the name that errors call it by.
    Text(Source),
}

impl Input {
    /// A file of the host.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

    /// What a file would hold. Errors call it "the text".
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Source::new("the text", text))
    }
}
