//! `dice design`.

use std::time::Duration;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Result, Status, Stop};
use deosil_dice::Rules;
use serde::Serialize;

use super::words::{DEFAULT_DICE, DEFAULT_FACES, dictionary_to_search, included, no_answer};
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Finds dice that spell the most words of a list. The default has four dice of six faces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DesignRequest {
    /// The words to spell. By default they are common English words.
    pub words: Option<Input>,
    /// The number of dice.
    pub dice: usize,
    /// The faces of each die.
    pub faces: usize,
    /// Words that must be among those spelled.
    pub include: Vec<String>,
    /// Groups of letters that one face serves as, such as `MW`.
    pub same: Vec<String>,
}

/// The answer to a [`DesignRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DesignReport {
    /// `Exact` if the dice spell every word that is short enough, and `Found` if they spell fewer.
    pub status: Status,
    /// Each die as a string of its faces. Dice may share letters.
    pub dice: Vec<String>,
    /// How many words of the list they spell.
    pub spelled: usize,
    /// How many words of the list have no more letters than there are dice.
    pub eligible: usize,
    /// Why there are no dice, in words.
    pub reason: Option<String>,
    /// The limit that ended the search, if one did.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Default for DesignRequest {
    fn default() -> Self {
        Self { words: None, dice: DEFAULT_DICE, faces: DEFAULT_FACES, include: Vec::new(), same: Vec::new() }
    }
}

impl DesignRequest {
    /// Searches for up to 10 s, unless the context sets a limit.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the list cannot be read, `Limit` if there are too many dice, faces or letters, and
    /// `Invalid` for a fault in the words or the groups.
    pub fn run(&self, context: &Context) -> Result<DesignReport> {
        let mut job = Job::new(context);
        job.time.get_or_insert(DEFAULT_TIME);
        let words = dictionary_to_search(self.words.as_ref(), self.dice, &job)?;
        let rules =
            Rules::default().with_dice(self.dice).with_faces(self.faces).with_same(&self.same.join(","));
        let design = deosil_dice::design(&words, &included(&self.include)?, &rules, &job.budget())?;
        Ok(DesignReport {
            status: design.status,
            dice: design.dice,
            spelled: design.spelled,
            eligible: design.eligible,
            reason: design.reason,
            stop: design.stop,
        })
    }
}

impl Report for DesignReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        if let Some(reason) = &self.reason {
            return no_answer(self.status, reason);
        }
        let claim =
            if self.status == Status::Exact { "" } else { " That is the most found, and not proved best." };
        format!(
            "These dice spell {} of the {} short enough.{claim}\n  {}\n",
            grouped(self.spelled),
            counted(self.eligible, "word"),
            self.dice.join("  ")
        )
    }
}
