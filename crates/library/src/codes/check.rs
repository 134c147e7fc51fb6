//! `codes check`.

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, ErrorKind, Result, Source, Status};
use deosil_codes::{Game, Tree};
use serde::Serialize;

use super::figures::TreeFigures;
use super::game::GameChoice;
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};
use crate::show::Fault;

/// Replays a tree against every secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The game.
    pub game: GameChoice,
    /// A tree as a [`StrategyRequest`](super::StrategyRequest) or alex1770/wordle writes it.
    pub tree: Input,
    /// Fails if a game takes more guesses.
    pub max_guesses: Option<usize>,
}

/// The verdict of a [`CheckRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Always `Exact`: the verdict is certain either way.
    pub status: Status,
    /// How well the tree does, if it is valid.
    #[serde(flatten)]
    pub figures: Option<TreeFigures>,
    /// Otherwise, what is wrong with it.
    #[serde(flatten)]
    pub fault: Option<Fault>,
    /// Whether it is a strategy that finds every secret.
    pub valid: bool,
}

impl CheckRequest {
    /// Checks this tree.
    pub fn new(game: impl Into<GameChoice>, tree: Input) -> Self {
        Self { game: game.into(), tree, max_guesses: None }
    }

    /// Gives the verdict. A wrong tree is a verdict, and no error.
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`], `NotFound` or `Io` if the tree cannot be read, and `Limit` if there is no time or
    /// memory to check it.
    pub fn run(&self, context: &Context) -> Result<CheckReport> {
        let job = Job::new(context);
        let game = self.game.game(&job)?;
        let status = Status::Exact;
        let allowance = job.allowance();
        Ok(match self.replay(&game, &job.files.read(&self.tree)?, &allowance) {
            Ok(tree) => CheckReport {
                status,
                figures: Some(TreeFigures::new(&game, &tree)),
                fault: None,
                valid: true,
            },
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(fault) => CheckReport { status, figures: None, fault: Some(Fault::new(fault)), valid: false },
        })
    }

    fn replay(&self, game: &Game, text: &Source, allowance: &Allowance) -> Result<Tree> {
        let tree = deosil_codes::check_within(game, text, allowance)?;
        match self.max_guesses {
            Some(most) if tree.worst() > most => {
                let (worst, secret) = (tree.worst(), quoted(&tree.hardest_secret(game)));
                Err(Error::new(format!(
                    "a game takes {worst} guesses, and only {most} are allowed: that for {secret}"
                )))
            }
            _ => Ok(tree),
        }
    }
}

impl Report for CheckReport {
    fn outcome(&self) -> Outcome {
        Outcome::of_check(self.valid)
    }

    fn styled_text(&self) -> String {
        match &self.fault {
            Some(fault) => fault.styled_text("Not a strategy"),
            None => format!("Valid.\n{}", self.figures.as_ref().map(TreeFigures::text).unwrap_or_default()),
        }
    }
}
