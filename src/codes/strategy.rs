//! `deosil codes strategy` and `check`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Status};
use deosil_codes::{Game, Rule, StrategyOptions, Tree};
use serde_json::{Value, json};

use super::game::Choice;
use crate::chart::chart;
use crate::failure::{self, Outcome};
use crate::files::{self, Draft};
use crate::histogram::histogram;
use crate::run::{Run, with_status};

#[derive(Args)]
pub(crate) struct Strategy {
    #[command(flatten)]
    game: Choice,
    /// What to aim for: total or worst, which are exact, or the greedy knuth, parts, size or entropy
    #[arg(long, value_name = "RULE", default_value = "total")]
    by: Rule,
    /// Open with one of these guesses
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    first: Vec<String>,
    /// Let no game take more guesses
    #[arg(long, value_name = "N")]
    max_guesses: Option<usize>,
    /// Write the tree: a line for each secret, with its guesses
    #[arg(long, value_name = "TREE")]
    output: Option<PathBuf>,
    /// Also draw how many secrets take each number of guesses, as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Strategy {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let game = self.game.load()?;
        let output = self.output.as_deref().map(Draft::new).transpose()?;
        let picture = self.chart.as_deref().map(Draft::for_svg).transpose()?;
        let mut options = StrategyOptions::default();
        options.rule = self.by;
        options.openers = self.first.iter().map(|opener| opener.trim().to_owned()).collect();
        options.max_guesses = self.max_guesses;
        let strategy = deosil_codes::strategy(&game, &options, &run.budget())?;
        output
            .zip(strategy.tree.as_ref())
            .map(|(output, tree)| output.commit(tree.write(&game)))
            .transpose()?;
        if let Some((file, tree)) = picture.zip(strategy.tree.as_ref()) {
            let title = format!(
                "Opening with {}: {} guesses for {}",
                tree.first(&game),
                grouped(tree.total()),
                counted(game.secrets(), "secret")
            );
            file.commit(chart(&title, ["guesses", "secrets"], 1, &tree.distribution()))?;
        }
        let json = || {
            let mut fields = strategy.tree.as_ref().map_or(json!({}), |tree| tree_json(&game, tree));
            (fields["rule"], fields["lower_bound"], fields["reason"]) =
                (json!(self.by.to_string()), json!(strategy.lower_bound), json!(strategy.reason));
            with_status(strategy.status, fields)
        };
        let text = || {
            let aim = if self.by == Rule::Worst { "worst case" } else { "total" };
            let bound = strategy
                .lower_bound
                .map_or(String::new(), |bound| format!(" The least {aim} is at least {}.", grouped(bound)));
            let verdict = match (strategy.status, &strategy.reason) {
                (Status::Impossible, Some(reason)) => format!("Impossible: {reason}."),
                (Status::Unknown, Some(reason)) => format!("Unknown: {reason}.{bound}"),
                (_, Some(reason)) => format!("Found, but {reason}.{bound}"),
                (Status::Exact, _) => format!(
                    "The least {aim}, proved{}.",
                    if self.first.is_empty() { "" } else { " for the given openers" }
                ),
                _ => format!("Found by the {} rule, and not proved best.", self.by),
            };
            format!(
                "{verdict}\n{}",
                strategy.tree.as_ref().map_or(String::new(), |tree| tree_text(&game, tree))
            )
        };
        run.answer(strategy.status, json, text)
    }
}

fn tree_json(game: &Game, tree: &Tree) -> Value {
    json!({"total": tree.total(), "worst": tree.worst(), "first": tree.first(game), "distribution": tree.distribution()})
}

fn tree_text(game: &Game, tree: &Tree) -> String {
    let (total, secrets, mean) = (
        grouped(tree.total()),
        counted(game.secrets(), "secret"),
        tree.total() as f64 / game.secrets() as f64,
    );
    let table = histogram(["guesses", "secrets"], 1, &tree.distribution());
    format!(
        "Opening with {}, the guesses for {secrets} add up to {total}: {mean:.4} on average, and at most {}.\n\n{table}",
        tree.first(game),
        tree.worst()
    )
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    game: Choice,
    /// A tree as `strategy --output` or alex1770/wordle writes it; `-` is standard input
    tree: PathBuf,
    /// Fail if a game takes more guesses
    #[arg(long, value_name = "N")]
    max_guesses: Option<usize>,
}

impl Check {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let game = self.game.load()?;
        let verdict =
            deosil_codes::check(&game, &files::read(&self.tree)?).and_then(|tree| match self.max_guesses {
                Some(most) if tree.worst() > most => Err(Error::new(format!(
                    "a game takes {} guesses, and only {most} are allowed",
                    tree.worst()
                ))),
                _ => Ok(tree),
            });
        if verdict.is_err() {
            run.fail_check();
        }
        let json = || {
            let mut fields = verdict.as_ref().map_or_else(
                |fault| json!({"reason": fault.message(), "line": fault.place().map(|place| place.line)}),
                |tree| tree_json(&game, tree),
            );
            fields["valid"] = verdict.is_ok().into();
            with_status(Status::Exact, fields)
        };
        let text = || {
            verdict.as_ref().map_or_else(
                |fault| failure::render(fault, "Not a strategy") + "\n",
                |tree| format!("Valid.\n{}", tree_text(&game, tree)),
            )
        };
        run.answer(Status::Exact, json, text)
    }
}
