//! How much an answer claims.

use std::fmt;

/// What is known about an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Status {
    /// Proved: shortest, optimal or complete.
    Exact,
    /// Valid, but not proved best.
    Found,
    /// Proved to have no answer.
    Impossible,
    /// A limit came first.
    Unknown,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "exact",
            Self::Found => "found",
            Self::Impossible => "impossible",
            Self::Unknown => "unknown",
        })
    }
}

/// Why work ended before its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out.
    Time,
    /// The tables would not fit.
    Memory,
    /// The caller cancelled.
    Cancelled,
    /// The search reached a bound on what it looks for, such as the greatest length. More time would not help.
    Bound,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Cancelled => "the search was interrupted",
            Self::Bound => "the bound of the search was reached",
        })
    }
}
