//! `regions count`.

use deosil_base::wording::counted;
use deosil_base::{Result, Status, Stop};
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::map::MapChoice;
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// Counts the divisions into connected parts of equal size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountRequest {
    /// The map.
    pub map: MapChoice,
    /// The number of parts.
    pub parts: usize,
}

/// The answer to a [`CountRequest`].
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CountReport {
    /// `Exact`, `Impossible` if there is none, or `Unknown`.
    pub status: Status,
    /// The number of divisions, if it is known.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub count: Option<BigUint>,
    /// Why the status is `Impossible` or `Unknown`, in words.
    pub reason: Option<String>,
    /// The limit that was reached, if one was.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    parts: usize,
}

impl CountRequest {
    /// Counts the divisions into so many parts.
    pub fn new(map: impl Into<MapChoice>, parts: usize) -> Self {
        Self { map: map.into(), parts }
    }

    /// Counts them.
    ///
    /// # Errors
    ///
    /// Those of [`MapChoice::load`], and `Invalid` or `Limit` if the map cannot be counted in so many parts.
    pub fn run(&self, context: &Context) -> Result<CountReport> {
        let mut job = Job::new(context);
        let map = self.map.map(&job)?;
        let answer = deosil_regions::count(&map, self.parts, &job.budget())?;
        Ok(CountReport {
            status: answer.status,
            count: answer.count,
            reason: answer.reason,
            stop: answer.stop,
            parts: self.parts,
        })
    }
}

impl Report for CountReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        match (&self.count, &self.reason) {
            (Some(_), Some(reason)) => format!("Impossible: {reason}.\n"),
            (Some(count), None) => format!(
                "Exactly {} into {} of equal size.\n",
                counted(count, "division"),
                counted(self.parts, "connected part")
            ),
            (None, reason) => format!("Unknown: {}.\n", reason.as_deref().unwrap_or_default()),
        }
    }
}
