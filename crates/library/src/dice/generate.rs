//! `dice generate`.

use deosil_base::{Result, Status, Stop};
use deosil_dice::{Difficulty, Rules, Words};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::words::{DEFAULT_DICE, DEFAULT_FACES, dictionary_to_search, included, no_answer};
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// Sets a puzzle that has exactly one solution. The default has four dice of six faces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// The words to choose from. By default they are common English words.
    pub words: Option<Input>,
    /// The number of dice.
    pub dice: usize,
    /// The faces of each die.
    pub faces: usize,
    /// Words that must be among the puzzle's.
    pub include: Vec<String>,
    /// How hard it is to be. By default, any level will do.
    pub difficulty: Option<Difficulty>,
}

/// The answer to a [`GenerateRequest`].
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GenerateReport {
    /// `Exact` if there is a puzzle: its solution is proved to be the only one.
    pub status: Status,
    /// The puzzle.
    pub words: Vec<String>,
    /// Its solution. Each die is a string of its faces.
    pub dice: Vec<String>,
    /// How hard it is.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub difficulty: Option<Difficulty>,
    /// The seed that sets the same puzzle, or the same sheet, again.
    pub seed: u64,
    /// Why there is no puzzle, in words.
    pub reason: Option<String>,
    /// The limit that was reached, if that is why.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    faces: usize,
    /// Its number on a sheet of several, from 1.
    #[serde(skip)]
    pub(super) number: Option<usize>,
}

impl Default for GenerateRequest {
    fn default() -> Self {
        Self { words: None, dice: DEFAULT_DICE, faces: DEFAULT_FACES, include: Vec::new(), difficulty: None }
    }
}

impl GenerateRequest {
    /// Sets it.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the list cannot be read, `Limit` if there are too many dice, faces or letters, and
    /// `Invalid` for a fault in the words.
    pub fn run(&self, context: &Context) -> Result<GenerateReport> {
        let mut job = Job::new(context);
        let words = dictionary_to_search(self.words.as_ref(), self.dice, &job)?;
        let seed = job.seed;
        self.puzzle(&words, &included(&self.include)?, seed, &mut job)
    }

    pub(super) fn puzzle(
        &self,
        words: &Words,
        included: &Words,
        seed: u64,
        job: &mut Job<'_>,
    ) -> Result<GenerateReport> {
        let rules = Rules::default().with_dice(self.dice).with_faces(self.faces);
        let made =
            deosil_dice::generate(words, included, &rules, self.difficulty, &job.budget().with_seed(seed))?;
        Ok(GenerateReport {
            status: made.status,
            words: made.words,
            dice: made.dice,
            difficulty: made.difficulty,
            seed: job.seed,
            reason: made.reason,
            stop: made.stop,
            faces: self.faces,
            number: None,
        })
    }
}

impl GenerateReport {
    /// For a puzzle of a sheet whose earlier ones have used up the list.
    pub(super) fn without_words(seed: u64) -> Self {
        Self {
            status: Status::Unknown,
            words: Vec::new(),
            dice: Vec::new(),
            difficulty: None,
            seed,
            reason: Some("too few words are left for another puzzle; a longer list may help".to_owned()),
            stop: Some(Stop::Bound),
            faces: 0,
            number: None,
        }
    }
}

impl Report for GenerateReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let (None, Some(level)) = (&self.reason, self.difficulty) else {
            return no_answer(self.status, self.reason.as_deref().unwrap_or_default());
        };
        let name = self.number.map_or("A puzzle".to_owned(), |number| format!("Puzzle {number},"));
        format!(
            "{name} for {} dice of {} faces, with exactly one solution ({level}, seed {}):\n  {}\nIts solution:\n  {}\n",
            self.dice.len(),
            self.faces,
            self.seed,
            self.words.join(" "),
            self.dice.join("  ")
        )
    }
}
