//! What every report has in common.

use std::fmt;
use std::ops::{ControlFlow, Deref};
use std::path::Path;

use deosil_base::{Result, Status};
use serde::{Serialize, Serializer};

/// How a request fared, as a script would ask. Of several reports, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// There is an answer, a check passed, or a shard finished its part. The command exits with 0.
    #[default]
    Success,
    /// There is proved to be no answer, or a check failed. The command exits with 1.
    Failure,
    /// A limit came first. The command exits with 3.
    Unknown,
}

impl Outcome {
    pub(crate) fn of_check(is_valid: bool) -> Self {
        if is_valid { Self::Success } else { Self::Failure }
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        match status {
            Status::Exact | Status::Found => Self::Success,
            Status::Impossible => Self::Failure,
            Status::Unknown => Self::Unknown,
        }
    }
}

/// The answer to one problem. Serde turns it into the JSON that the command prints.
pub trait Report: Serialize {
    /// How the request fared.
    fn outcome(&self) -> Outcome;

    /// What the command prints for people, with the escape codes of a terminal's colours.
    fn styled_text(&self) -> String;

    /// The same without colours.
    fn text(&self) -> String {
        anstream::adapter::strip_str(&self.styled_text()).to_string()
    }

    /// The object that the command prints with `--json`: one line, here without its line break.
    fn json(&self) -> String {
        serde_json::to_string(self).expect("the keys of a report are strings")
    }
}

/// All the reports that `run_each` shows.
pub(crate) fn collect<R>(
    run_each: impl FnOnce(&mut dyn FnMut(R) -> ControlFlow<()>) -> Result<()>,
) -> Result<Vec<R>> {
    let mut reports = Vec::new();
    run_each(&mut |report| {
        reports.push(report);
        ControlFlow::Continue(())
    })?;
    Ok(reports)
}

/// For serde, which refuses a path that is not Unicode.
pub(crate) fn lossy_path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// Something large that a report keeps only to draw or word itself, and so leaves out of its `Debug`.
#[derive(Clone, Default)]
pub(crate) struct Opaque<T>(pub(crate) T);

impl<T> Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> fmt::Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
