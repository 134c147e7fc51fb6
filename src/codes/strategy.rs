//! `deosil codes strategy` and `check`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Shard, Status};
use deosil_codes::{Game, Rule, StrategyOptions};
use serde_json::json;

use super::game::Choice;
use super::report::{Figures, Report};
use crate::chart::chart;
use crate::failure::{self, Outcome};
use crate::files::{self, Draft};
use crate::flags;
use crate::json::with_status;
use crate::merge::{Gaps, Tag};
use crate::problem::Problem;
use crate::run::Run;
use crate::store::checkpoint::Resumable;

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
    /// Look only for a total, or with --by worst a longest game, of at most N
    #[arg(long, value_name = "N")]
    upper_bound: Option<u64>,
    /// Try only part I of N of the openers; `deosil merge` combines the parts' --json output
    #[arg(long, value_name = "I/N", value_parser = flags::shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Strategy {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let game = self.game.load()?;
        if self.resumable.is_given() && !matches!(self.by, Rule::Total | Rule::Worst) {
            return Err(
                Error::new(format!("the {} rule is greedy, so it takes no --checkpoint", self.by)).into()
            );
        }
        let keeper = self.resumable.open(|| self.problem(&game).for_shard(self.shard), false, run)?;
        let output = self.output.as_deref().map(Draft::apart_from_inputs).transpose()?;
        let picture = self.chart.as_deref().map(Draft::for_svg).transpose()?;
        let mut options = StrategyOptions::default();
        options.rule = self.by;
        options.openers = self.first.iter().map(|opener| opener.trim().to_owned()).collect();
        options.max_guesses = self.max_guesses;
        (options.upper_bound, options.shard) = (self.upper_bound, self.shard);
        let strategy = deosil_codes::strategy(&game, &options, &keeper.budget(0, run))?;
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
        let tag = |(shard, share)| Tag {
            output: strategy.tree.as_ref().map(|tree| tree.write(&game)),
            ..Tag::of_share(shard, &self.problem(&game), share)
        };
        let report = Report {
            status: strategy.status,
            figures: strategy.tree.as_ref().map(|tree| Figures::new(&game, tree)),
            rule: self.by.to_string(),
            openers: options.openers,
            lower_bound: strategy.lower_bound,
            reason: strategy.reason.clone(),
            gaps: Gaps::default(),
            shard: self.shard.zip(strategy.share.as_ref()).map(tag),
        };
        report.print(run)
    }

    fn problem(&self, game: &Game) -> Problem {
        let mut openers: Vec<String> = self.first.iter().map(|opener| opener.trim().to_lowercase()).collect();
        openers.sort_unstable();
        openers.dedup();
        let mut title = format!("{} by {}", self.game.title(game), self.by);
        title.extend(self.max_guesses.map(|most| format!(", within {most} guesses")));
        title.extend(match &openers[..] {
            [] => None,
            [only] => Some(format!(", from {only}")),
            many => Some(format!(", from {}", counted(many.len(), "opener"))),
        });
        Problem::new(Report::COMMAND, title, |print| {
            print
                .bytes(game.fingerprint())
                .bytes(self.by.to_string())
                .numbers(self.max_guesses)
                .bytes(openers.join(","));
        })
    }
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
                |tree| json!(Figures::new(&game, tree)),
            );
            fields["valid"] = verdict.is_ok().into();
            with_status(Status::Exact, fields)
        };
        let text = || {
            verdict.as_ref().map_or_else(
                |fault| failure::render(fault, "Not a strategy") + "\n",
                |tree| format!("Valid.\n{}", Figures::new(&game, tree).text()),
            )
        };
        run.answer(Status::Exact, json, text)
    }
}
