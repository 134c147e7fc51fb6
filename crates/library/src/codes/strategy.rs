//! `codes strategy`.

use std::path::PathBuf;

use deosil_base::wording::counted;
use deosil_base::{Error, Result, Shard, Stop};
use deosil_codes::{Game, Rule, Strategy, StrategyOptions, Tree};

use super::figures::TreeFigures;
use super::game::GameChoice;
use super::strategy_report::StrategyReport;
use crate::context::Context;
use crate::job::{Job, Output, Resumption, Saving};
use crate::report::Opaque;
use crate::shard::{Gaps, Problem, ShardTag};

/// Finds the best strategy for all secrets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StrategyRequest {
    /// The game.
    pub game: GameChoice,
    /// What to aim for.
    pub by: Rule,
    /// Opens with one of these guesses. If there are none, with any.
    pub first: Vec<String>,
    /// Lets no game take more guesses.
    pub max_guesses: Option<usize>,
    /// Looks only for a total, or under [`Rule::Worst`] a longest game, of at most this. With weights it is the
    /// weighted total.
    pub upper_bound: Option<u64>,
    /// Tries only this part of the openers. [`merge`](crate::merge) combines the parts.
    pub shard: Option<Shard>,
    /// Saves progress to this file on disk, and resumes from it if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Also writes [`StrategyReport::tree`] to this file. The tree of a search that is cut short goes beside an earlier one.
    pub output: Option<PathBuf>,
    /// Also writes [`TreeFigures::chart`] to this file.
    pub chart: Option<PathBuf>,
}

impl StrategyRequest {
    /// Aims for the least total.
    pub fn new(game: impl Into<GameChoice>) -> Self {
        Self {
            game: game.into(),
            by: Rule::Total,
            first: Vec::new(),
            max_guesses: None,
            upper_bound: None,
            shard: None,
            checkpoint: None,
            output: None,
            chart: None,
        }
    }

    /// Searches until the strategy is proved best, or the context's time ends.
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`]. `Invalid` if an opener is no guess, a greedy rule is given what only an exact one
    /// takes, or the checkpoint is damaged or of another problem. `Io` if a file cannot be written.
    pub fn run(&self, context: &Context) -> Result<StrategyReport> {
        let (report, written) = self.run_keeping_report(context)?;
        written.map(|()| report)
    }

    /// As [`StrategyRequest::run`], but a long search is not lost to a full disk: if a file cannot be written after it,
    /// that error comes beside the report.
    ///
    /// # Errors
    ///
    /// All others of [`StrategyRequest::run`].
    pub fn run_keeping_report(&self, context: &Context) -> Result<(StrategyReport, Result<()>)> {
        let mut job = Job::new(context);
        let game = self.game.game(&job)?;
        if self.checkpoint.is_some() && !matches!(self.by, Rule::Total | Rule::Worst) {
            return Err(Error::new(format!("the {} rule is greedy, so it takes no --checkpoint", self.by)));
        }
        let own_problem = || self.problem(&game).for_shard(self.shard);
        let resumption = Resumption::open(self.checkpoint.as_deref(), own_problem, Saving::AtOnce, &job)?;
        let tree_file = job.files.optional_output(self.output.as_deref())?;
        let chart_file = job.files.optional_svg(self.chart.as_deref())?;

        let weight_decimals = game.weight_decimals().filter(|_| self.by != Rule::Worst);
        let options = self.options(&game, weight_decimals.unwrap_or(0));
        if self.game.is_embedded() {
            job.note(&format!(
                "this strategy is for the {} of the embedded list, all equally likely",
                counted(game.secrets(), "common word")
            ));
        }
        let strategy = deosil_codes::strategy(&game, &options, &resumption.budget(0, &mut job))
            .map_err(|error| resumption.explain(error))?;
        let tree = strategy.tree.as_ref().map(|tree| tree.write(&game));
        let figures = strategy.tree.as_ref().map(|tree| TreeFigures::new(&game, tree));
        let is_whole = self.may_replace(tree_file.as_ref(), &strategy, &game, &job);
        let commit = |file: Option<Output<'_>>, content: Option<&str>| {
            file.zip(content).map_or(Ok(()), |(file, content)| file.commit_if_whole(is_whole, content))
        };
        let chart = figures.as_ref().filter(|_| chart_file.is_some()).map(TreeFigures::chart);
        let written = commit(tree_file, tree.as_deref()).and(commit(chart_file, chart.as_deref()));
        let shard = self.shard.zip(strategy.share).map(|(shard, proof)| ShardTag {
            output: tree.clone(),
            ..ShardTag::of_search(shard, &self.problem(&game), &proof)
        });
        let report = StrategyReport {
            status: strategy.status,
            figures,
            rule: self.by,
            openers: options.openers,
            lower_bound: None,
            weighted_lower_bound: None,
            weight_decimals,
            reason: strategy.reason,
            stop: strategy.stop,
            gaps: Gaps::default(),
            shard,
            tree: Opaque(tree),
        };
        Ok((report.with_bound(strategy.lower_bound), written))
    }

    /// A shard, or a search that a limit stopped, still has a tree for every secret. That replaces any file but a better tree.
    fn may_replace(
        &self,
        tree_file: Option<&Output<'_>>,
        strategy: &Strategy,
        game: &Game,
        job: &Job<'_>,
    ) -> bool {
        if matches!(strategy.stop, None | Some(Stop::Bound)) && self.shard.is_none() {
            return true;
        }
        // A chart alone does not say which tree is better.
        let Some((file, new)) = tree_file.zip(strategy.tree.as_ref()) else {
            return matches!(strategy.stop, None | Some(Stop::Bound));
        };
        let rank =
            |tree: &Tree| (if self.by == Rule::Worst { tree.worst() } else { 0 }, tree.weighted_total(game));
        let old = file.earlier_file().and_then(|path| job.files.read_file(path).ok());
        let old = old.and_then(|source| deosil_codes::check(game, &source).ok());
        old.is_none_or(|old| rank(new) <= rank(&old))
    }

    fn options(&self, game: &Game, weight_decimals: u32) -> StrategyOptions {
        let mut options = StrategyOptions::default();
        options.rule = self.by;
        options.openers = game.guesses_in(&self.first);
        options.max_guesses = self.max_guesses;
        options.upper_bound =
            self.upper_bound.map(|bound| bound.saturating_mul(10u64.saturating_pow(weight_decimals)));
        options.shard = self.shard;
        options
    }

    fn problem(&self, game: &Game) -> Problem {
        let mut openers: Vec<String> =
            game.guesses_in(&self.first).iter().map(|opener| opener.to_lowercase()).collect();
        openers.sort_unstable();
        openers.dedup();
        let mut title = format!("{} by {}", self.game.title(game), self.by);
        if let Some(most) = self.max_guesses {
            title += &format!(", within {most} guesses");
        }
        match &openers[..] {
            [] => {}
            [only] => title += &format!(", from {only}"),
            many => title += &format!(", from {}", counted(many.len(), "opener")),
        }
        Problem::new(StrategyReport::COMMAND, title, |print| {
            print.bytes(game.fingerprint()).bytes(self.by.to_string());
            print.numbers(self.max_guesses).bytes(openers.join(","));
        })
    }
}
