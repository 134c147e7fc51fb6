//! A whole strategy, by an exact or a greedy rule.

use deosil_base::wording::{grouped, memory_size};
use deosil_base::{Budget, Error, Result, Shard, Share, Source, Status, Stop};

use crate::check::check;
use crate::greedy::{self, Position};
use crate::kernel::{BARRED, INFEASIBLE, Row, Table};
use crate::model::{Code, Game, Revealed, Symmetry, Total};
use crate::rule::Rule;
use crate::search::{self, Aim, Saved, Task, wrong_content};
use crate::tree::Tree;

/// How shards divide the work: they deal out the openers, less symmetric ones, in the order of their symbols.
const DIVISION: &str = "openers-1";
/// Secrets times guesses. A greedy strategy looks at that many replies several times over.
const MAX_REPLIES: u64 = 20_000_000_000;
/// The passes of [`Rule::Lookahead`]. Each takes about three times as long as the last, and gains less.
const LOOKAHEAD_PASSES: usize = 3;

/// Which strategy to look for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StrategyOptions {
    /// What it aims for.
    pub rule: Rule,
    /// If not empty, it opens with one of these.
    pub openers: Vec<String>,
    /// No game may take more guesses.
    pub max_guesses: Option<usize>,
    /// For an exact rule: only a strategy whose total, or longest game, is at most this is looked for.
    /// With weights, that total is the [weighted](Tree::weighted_total) one.
    pub upper_bound: Option<u64>,
    /// For an exact rule: only this shard's openers are tried, and [`Strategy::share`] says what that proves.
    pub shard: Option<Shard>,
}

/// The answer of [`strategy`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// `Exact` if the tree is proved best. A greedy tree, and the best of a stopped search, are `Found`.
    pub status: Status,
    /// The tree, which has passed [`check`].
    pub tree: Option<Tree>,
    /// For an exact rule: no strategy has a lesser [weighted total](Tree::weighted_total), or a shorter longest game.
    pub lower_bound: Option<u64>,
    /// Why the search gave no tree, or ended early.
    pub reason: Option<String>,
    /// What ended the work before a proof. It is [`Stop::Bound`] if more time would not help: a shard has finished its
    /// own openers, or a greedy tree is longer than `max_guesses`. It is `None` for `Exact` and `Impossible`, and for
    /// a greedy tree that follows its rule.
    pub stop: Option<Stop>,
    /// What a shard proved of its own openers. The other fields speak of the whole game.
    pub share: Option<Share>,
}

impl Strategy {
    fn exact(tree: Option<Tree>, lower_bound: u64) -> Self {
        Self { status: Status::Exact, lower_bound: Some(lower_bound), ..Self::unproved(tree) }
    }

    fn unproved(tree: Option<Tree>) -> Self {
        let status = if tree.is_some() { Status::Found } else { Status::Unknown };
        Self { status, tree, lower_bound: None, reason: None, stop: None, share: None }
    }

    fn stopped(tree: Option<Tree>, lower_bound: u64, stop: Stop) -> Self {
        Self {
            lower_bound: Some(lower_bound),
            reason: Some(stop.to_string()),
            stop: Some(stop),
            ..Self::unproved(tree)
        }
    }

    /// Moves all that is claimed for a shard's openers to its share.
    fn into_share(mut self, shard: Shard) -> Self {
        let is_finished = matches!(self.status, Status::Exact | Status::Impossible);
        if is_finished {
            self.reason = Some(format!("only the openers of shard {shard} were tried"));
            self.stop = Some(Stop::Bound);
        }
        let share = Share::new(is_finished, self.lower_bound, DIVISION);
        Self { reason: self.reason, stop: self.stop, share: Some(share), ..Self::unproved(self.tree) }
    }
}

/// Finds a strategy for all of a game's secrets.
///
/// # Errors
///
/// If an opener is no allowed guess, a greedy rule is given a shard or an upper bound, or the budget's checkpoint is
/// damaged. The kind is [`Limit`](deosil_base::ErrorKind::Limit) if the game is too large, or an exact
/// rule's table would not fit the memory.
pub fn strategy(game: &Game, options: &StrategyOptions, budget: &Budget) -> Result<Strategy> {
    let mut openers = game
        .guesses_in(&options.openers)
        .iter()
        .map(|opener| game.code(opener))
        .collect::<Result<Vec<Code>>>()?;
    openers.sort_unstable();
    openers.dedup();
    let is_exact = matches!(options.rule, Rule::Total | Rule::Worst);
    check_size(game, is_exact || options.rule == Rule::Lookahead, &openers, budget)?;
    if !is_exact && (options.shard.is_some() || options.upper_bound.is_some()) {
        return Err(Error::new(format!(
            "the {} rule is greedy, so it takes no shard and no bound",
            options.rule
        )));
    }
    let task = Task {
        max_guesses: options.max_guesses,
        shard: options.shard,
        ..Task::new(&[], &game.secrets, &openers)
    };
    let upper_bound = options.upper_bound.unwrap_or(u64::MAX);
    let saved = || Saved::open(budget.checkpoint(), game, &task, options.rule);
    let mut strategy = match options.rule {
        Rule::Total => least_total(game, task, upper_bound, saved()?, budget)?,
        Rule::Worst => least_worst(game, task, upper_bound, saved()?, budget)?,
        Rule::Lookahead => look_ahead(game, task, budget),
        rule => by_rule(game, &openers, rule, budget),
    };
    if let Some(tree) = &strategy.tree {
        assert_eq!(
            check(game, &Source::new("the tree", tree.write(game))).as_ref(),
            Ok(tree),
            "a tree failed its check"
        );
        if let Some(most) = options.max_guesses
            && tree.worst() > most
        {
            if strategy.stop.is_none() {
                strategy.stop = Some(Stop::Bound);
                strategy.reason = Some(format!(
                    "the rule needs {} guesses, not {most}; only an exact rule can tell whether that is possible",
                    tree.worst()
                ));
            }
            strategy.status = Status::Unknown;
            strategy.tree = None;
        }
    }
    Ok(match options.shard {
        Some(shard) => strategy.into_share(shard),
        None => strategy,
    })
}

fn replies(game: &Game) -> u64 {
    game.secrets() as u64 * game.guesses() as u64
}

fn check_size(game: &Game, needs_table: bool, openers: &[Code], budget: &Budget) -> Result<()> {
    let size = format!("{} secrets and {} guesses", grouped(game.secrets()), grouped(game.guesses()));
    if replies(game) > MAX_REPLIES {
        return Err(Error::limit(format!(
            "{size} are beyond the limit of {} for their product",
            grouped(MAX_REPLIES)
        )));
    }
    if !needs_table {
        return Ok(());
    }
    let help = "a greedy rule, such as --by entropy, needs no table";
    if game.secrets() > Row::MAX.into() {
        return Err(Error::limit(format!(
            "{size} are beyond the limit of {} secrets for an exact search",
            grouped(Row::MAX)
        ))
        .with_help(help));
    }
    let largest_class = |&opener: &Code| {
        greedy::classes(game, &game.secrets, opener).values().map(Vec::len).max().unwrap_or(0)
    };
    // Tables get half of the memory.
    let bytes = |rows: usize| Table::bytes(rows, game.guesses()).saturating_mul(2);
    let mut needed = bytes(game.secrets());
    if needed > budget.memory() && !openers.is_empty() {
        // After a stop no table is made, so the other openers do not matter.
        let in_time = openers.iter().take_while(|_| budget.check().is_ok());
        needed = bytes(in_time.map(largest_class).max().unwrap_or(0));
    }
    if needed > budget.memory() {
        let needed = memory_size(needed as f64);
        let limit = memory_size(budget.memory() as f64);
        return Err(Error::limit(format!(
            "an exact search of {size} needs {needed}, beyond the memory limit of {limit}"
        ))
        .with_help(help));
    }
    Ok(())
}

/// `bound` is given if only the upper bound rules the strategies out: its name, and the least that it could be, also as text.
fn impossible(task: &Task<'_>, bound: Option<(&str, u64, String)>) -> Strategy {
    let which = if task.openers.is_empty() { "" } else { " with the given openers" };
    let reason = match &bound {
        Some((aim, _, least)) => format!("no strategy{which} has a {aim} below {least}"),
        None => format!("no strategy{which} finds every secret by guess {}", task.max_guesses.unwrap_or(0)),
    };
    let lower_bound = bound.map(|(_, least, _)| least);
    Strategy { status: Status::Impossible, lower_bound, reason: Some(reason), ..Strategy::unproved(None) }
}

fn least_total(
    game: &Game,
    task: Task<'_>,
    upper_bound: u64,
    saved: Saved,
    budget: &Budget,
) -> Result<Strategy> {
    let is_resumed = saved.is_resumed();
    let is_bounded = upper_bound < if game.is_weighted() { INFEASIBLE } else { Total::from(BARRED) - 1 };
    let beat = if is_bounded { upper_bound + 1 } else { INFEASIBLE };
    // Shards would all make the same plan.
    let aim = if task.shard.is_none() { Aim::ANYTIME } else { Aim::Proof };
    let task = &Task { beat, aim, needs_tree: true, ..task };
    let search::Outcome { tree, least, stop } = search::resume(game, task, saved, budget)?;
    if is_resumed {
        search::audit(
            game,
            &Task { beat: least.min(beat), aim: Aim::Proof, needs_tree: false, ..*task },
            budget,
        )?;
    }
    let aim = if game.is_weighted() { "weighted total" } else { "total" };
    let too_low = || impossible(task, (least < INFEASIBLE).then(|| (aim, least, game.total_text(least))));
    Ok(match (tree, stop) {
        (None, None) => too_low(),
        (None, Some(stop)) => Strategy::stopped(None, least, stop),
        (Some(tree), Some(stop)) if tree.weighted_total(game) > least => {
            Strategy::stopped(Some(tree), least, stop)
        }
        // A tree that was made after a stop may meet the bound that was proved, and still be beyond the one that was asked.
        (Some(_), _) if least >= beat => too_low(),
        (Some(tree), _) => {
            assert_eq!(tree.weighted_total(game), least, "the tree is not the one that was proved");
            Strategy::exact(Some(tree), least)
        }
    })
}

fn look_ahead(game: &Game, task: Task<'_>, budget: &Budget) -> Strategy {
    let task = Task { aim: Aim::Plan(LOOKAHEAD_PASSES), needs_tree: true, ..task };
    let search::Outcome { tree, stop, .. } = search::run(game, &task, budget);
    let reason = match stop {
        Some(Stop::Bound) | None if tree.is_some() => return Strategy::unproved(tree),
        Some(Stop::Bound) | None => {
            "the rule finds no tree within the cap; only an exact rule can tell whether there is one"
                .to_owned()
        }
        Some(stop) => stop.to_string(),
    };
    Strategy { reason: Some(reason), stop: stop.or(Some(Stop::Bound)), ..Strategy::unproved(tree) }
}

/// Takes a greedy tree, and then proves each shorter cap impossible from 1 up, or meets it.
fn least_worst(
    game: &Game,
    task: Task<'_>,
    upper_bound: u64,
    saved: Saved,
    budget: &Budget,
) -> Result<Strategy> {
    let is_resumed = saved.is_resumed();
    let strategy = raise_cap(game, task, upper_bound, saved, budget)?;
    let ruled_out = strategy.lower_bound.map(|least| least as usize - 1).or(task.max_guesses);
    if is_resumed && ruled_out != Some(0) {
        search::audit(game, &Task { max_guesses: ruled_out, aim: Aim::Any, ..task }, budget)?;
    }
    Ok(strategy)
}

fn raise_cap(
    game: &Game,
    task: Task<'_>,
    upper_bound: u64,
    mut saved: Saved,
    budget: &Budget,
) -> Result<Strategy> {
    let greedy = by_rule(game, task.openers, Rule::Knuth, budget).tree;
    let greedy_worst = greedy.as_ref().map_or(usize::MAX, Tree::worst);
    let first_cap = saved.max_guesses.unwrap_or(1);
    // A shard's greedy tree may have another shard's opener.
    if first_cap > greedy_worst && task.shard.is_none() {
        return Err(wrong_content("it rules out a strategy that exists"));
    }
    for most in first_cap.min(greedy_worst)..=task.max_guesses.unwrap_or(usize::MAX) {
        let lower_bound = most as u64;
        if lower_bound > upper_bound {
            return Ok(impossible(&task, Some(("worst case", lower_bound, grouped(lower_bound)))));
        }
        budget.report(|| format!("trying {most} guesses"));
        if most == greedy_worst {
            return Ok(Strategy::exact(greedy, lower_bound));
        }
        if most == usize::from(u8::MAX) {
            let reason = Some(format!("the limit of {} guesses was reached", most - 1));
            return Ok(Strategy { reason, ..Strategy::stopped(greedy, lower_bound, Stop::Bound) });
        }
        let capped = Task { max_guesses: Some(most), aim: Aim::Any, ..task };
        let outcome = search::resume(game, &capped, std::mem::take(&mut saved), budget)?;
        if let Some(stop) = outcome.stop {
            return Ok(Strategy::stopped(greedy, lower_bound, stop));
        }
        if outcome.tree.is_some() {
            return Ok(Strategy::exact(outcome.tree, lower_bound));
        }
    }
    Ok(impossible(&task, None))
}

/// The best greedy tree among those that start with one of `openers`, or else with the rule's own choice.
fn by_rule(game: &Game, openers: &[Code], rule: Rule, budget: &Budget) -> Strategy {
    let start = Position {
        candidates: &game.secrets,
        revealed: &Revealed::default(),
        symmetry: &Symmetry::at_start(game),
    };
    let (chosen, mut stop) =
        if openers.is_empty() { greedy::choose(game, &start, rule, 1, budget) } else { (openers[0], None) };
    let rank = |tree: &Tree| (if rule == Rule::Knuth { tree.worst() } else { 0 }, tree.weighted_total(game));
    let mut best: Option<Tree> = None;
    for &first in std::iter::once(&chosen).chain(openers.iter().skip(1)) {
        let (tree, own_stop) = greedy::tree(game, &start, first, rule, budget);
        best = best.into_iter().chain(tree).min_by_key(rank);
        stop = stop.or(own_stop);
        if stop.is_some() {
            break;
        }
    }
    let lapse = if best.is_some() { ", so part of the tree does not follow the rule" } else { "" };
    Strategy { reason: stop.map(|stop| format!("{stop}{lapse}")), stop, ..Strategy::unproved(best) }
}
