//! `dice spell`.

use deosil_base::wording::counted;
use deosil_base::{Result, Status};
use deosil_dice::Rules;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::words::dictionary;
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

const WORDS_A_LINE: usize = 10;

/// Lists the words that given dice can spell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpellRequest {
    /// Each die as a string of its faces, with `?` for a blank.
    pub dice: Vec<String>,
    /// The words to try. By default they are common English words.
    pub words: Option<Input>,
    /// Groups of letters that one face serves as, such as `69`.
    pub same: Vec<String>,
}

/// The answer to a [`SpellRequest`].
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpellReport {
    /// Always `Exact`.
    pub status: Status,
    /// The number of words.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
    /// The words.
    pub words: Vec<String>,
}

impl SpellRequest {
    /// Tries common English words on these dice.
    pub fn new(dice: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { dice: dice.into_iter().map(Into::into).collect(), words: None, same: Vec::new() }
    }

    /// Tries them.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the list cannot be read, `Limit` if there are too many dice or letters, and `Invalid` for a
    /// fault in the dice, the words or the groups.
    pub fn run(&self, context: &Context) -> Result<SpellReport> {
        let job = Job::new(context);
        let list = dictionary(self.words.as_ref(), &job)?;
        let rules = Rules::default().with_same(&self.same.join(","));
        let words = deosil_dice::spell_within(&self.dice, &list, &rules, &job.allowance())?;
        Ok(SpellReport { status: Status::Exact, count: words.len(), words })
    }
}

impl Report for SpellReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let mut text = format!("The dice spell {}.\n", counted(self.count, "word"));
        text.extend(self.words.chunks(WORDS_A_LINE).map(|line| format!("  {}\n", line.join(" "))));
        text
    }
}
