//! `dice solve`.

use deosil_base::wording::{counted, listed};
use deosil_base::{Result, Status, Stop};
use deosil_dice::{Difficulty, Puzzle, Rules};
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, Map, serde_as};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// How many solutions are listed, unless all are asked for.
const SHOWN: usize = 10;

/// Finds the letters on each die from the words that the dice spell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// Words, separated by lines, spaces or commas.
    pub words: Input,
    /// The number of dice and faces, and what a face may hold.
    pub rules: Rules,
    /// Lists every solution, and not just the first ten.
    pub all: bool,
    /// Also deduces the dice step by step, as a person would.
    pub explain: bool,
}

/// The answer to a [`SolveRequest`].
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` if every solution was counted. With shared letters one solution is enough, and is `Found`.
    pub status: Status,
    /// The solutions, or if the status is not `Exact`, those met. Reordering dice or faces makes no new one.
    #[serde_as(as = "DisplayFromStr")]
    pub count: BigUint,
    /// Some or all of the solutions. Each die is a string of its faces, with `?` for a blank.
    pub solutions: Vec<Vec<String>>,
    /// If the status is `Exact`, the groups of letters that share a die in every solution.
    pub settled: Option<Vec<String>>,
    /// Each word, and the die of the first solution that gives each of its letters, counted from 0.
    #[serde_as(as = "Map<_, _>")]
    pub spellings: Vec<(String, Vec<usize>)>,
    /// If there is no solution, words that conflict. None of them is needless, unless `reason` says so.
    pub conflict: Option<Vec<String>>,
    /// Why the status is `Impossible` or `Unknown`, in words.
    pub reason: Option<String>,
    /// The limit that was reached, if one was.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// Advice on rules under which there may be a solution.
    pub hint: Option<String>,
    /// The steps, if they were asked for.
    pub explanation: Option<Vec<Step>>,
    /// Whether those steps go on to the end.
    pub explained: Option<bool>,
    /// How hard they are.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub difficulty: Option<Difficulty>,
    #[serde(skip)]
    lists_all: bool,
}

/// One deduction.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// How many suppositions it stands under.
    pub depth: usize,
    /// The step in words. Dice count from 1.
    pub text: String,
    /// The words that force it.
    pub words: Vec<String>,
    /// If it reaches a solution, the letters on each die, in the order that the steps number them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dice: Vec<String>,
}

impl SolveRequest {
    /// With six faces a die, and as many dice as the longest word has letters.
    pub fn new(words: Input) -> Self {
        Self { words, rules: Rules::default(), all: false, explain: false }
    }

    /// Solves it.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the words cannot be read, `Limit` if there are too many dice or letters, and `Invalid` for
    /// a fault in the words or the rules, or if shared letters are to be explained.
    pub fn run(&self, context: &Context) -> Result<SolveReport> {
        let mut job = Job::new(context);
        let puzzle = Puzzle::read_within(&job.files.read(&self.words)?, &self.rules, &job.allowance())?;
        job.note_all(puzzle.notes());
        let answer = deosil_dice::solve(&puzzle, if self.all { usize::MAX } else { SHOWN }, &job.budget());
        let mut report = SolveReport {
            status: answer.status,
            count: answer.count,
            solutions: answer.solutions,
            settled: (answer.status == Status::Exact).then_some(answer.settled),
            spellings: answer.spellings,
            conflict: (answer.status == Status::Impossible).then_some(answer.conflict),
            reason: answer.reason,
            stop: answer.stop,
            hint: answer
                .needs_shared_letters
                .then(|| "--shared lets a letter stand on several dice".to_owned()),
            explanation: None,
            explained: None,
            difficulty: None,
            lists_all: self.all,
        };
        if self.explain {
            let explanation = deosil_dice::explain(&puzzle, &job.budget())?;
            let step = |step: deosil_dice::Step| Step {
                depth: step.depth,
                text: step.text,
                words: step.words,
                dice: step.dice,
            };
            report.explanation = Some(explanation.steps.into_iter().map(step).collect());
            report.explained = Some(explanation.is_complete);
            report.difficulty = Some(explanation.difficulty);
            report.stop = report.stop.or(explanation.stop);
        }
        Ok(report)
    }
}

impl SolveReport {
    fn verdict(&self) -> String {
        let count = counted(&self.count, "solution");
        let reason = self.reason.as_deref().unwrap_or_default();
        let mut text = match self.status {
            Status::Impossible => format!("Impossible: {reason}.\n"),
            Status::Unknown => format!("Unknown: {reason}. It has at least {count}.\n"),
            Status::Found => "A solution:\n".to_owned(),
            Status::Exact => format!("Exactly {count}:\n"),
        };
        text.extend(self.solutions.iter().map(|dice| format!("  {}\n", dice.join("  "))));
        if self.count > self.solutions.len().into() {
            text += if self.lists_all { "  and more\n" } else { "  and more, which --all lists\n" };
        }
        match self.settled.as_deref().filter(|_| self.count > 1u8.into()) {
            None => {}
            Some([]) => text += "No two letters share a die in all of them.\n",
            Some(groups) => {
                text += &format!("These letters share a die in all of them: {}.\n", listed(groups))
            }
        }
        text
    }

    fn spelling_table(&self) -> String {
        let Some(width) = self.spellings.iter().map(|(word, _)| word.chars().count()).max() else {
            return String::new();
        };
        let heading = if self.solutions.len() > 1 {
            "In the first, the die for each letter"
        } else {
            "The die for each letter"
        };
        let mut text = format!("\n{heading}:\n");
        for (word, dice) in &self.spellings {
            let numbers: Vec<String> = dice.iter().map(|die| (die + 1).to_string()).collect();
            text += &format!("  {word:<width$}  {}\n", numbers.join(" "));
        }
        text
    }

    fn step_list(&self, steps: &[Step], difficulty: Difficulty) -> String {
        let mut text = format!(
            "\nHow to find that ({difficulty}). Letters that meet in a word are on different dice.\n"
        );
        for (number, step) in (1..).zip(steps) {
            text += &format!("{number:>3}. {}{}\n", "  ".repeat(step.depth), step.text);
        }
        if self.explained == Some(false) {
            text += "The explanation is cut off here.\n";
        }
        text
    }
}

impl Report for SolveReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let mut text = self.verdict();
        if let Some(hint) = &self.hint {
            text += &format!("Hint: {hint}.\n");
        }
        match self.explanation.as_deref().zip(self.difficulty) {
            Some((steps, difficulty)) => text + &self.step_list(steps, difficulty),
            None => text + &self.spelling_table(),
        }
    }
}
