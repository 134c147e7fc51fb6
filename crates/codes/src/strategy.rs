//! A whole strategy, by an exact or a greedy rule.

use std::fmt;
use std::str::FromStr;

use deosil_base::wording::{grouped, memory_size, quoted};
use deosil_base::{Budget, Error, Result, Source, Status};

use crate::kernel::{Row, Table};
use crate::model::{Code, Game, Revealed};
use crate::search::{self, Task};
use crate::{Tree, check, greedy};

/// Secrets times guesses. A greedy strategy looks at that many replies several times over.
const MAX_REPLIES: u64 = 20_000_000_000;

/// What a strategy aims for. It prints and parses as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The least total, exactly.
    #[default]
    Total,
    /// The shortest longest game, exactly.
    Worst,
    /// Greedy: the smallest largest class.
    Knuth,
    /// Greedy: the most classes.
    Parts,
    /// Greedy: the smallest expected class.
    Size,
    /// Greedy: the most information.
    Entropy,
}

impl Rule {
    const ALL: [Self; 6] = [Self::Total, Self::Worst, Self::Knuth, Self::Parts, Self::Size, Self::Entropy];
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let rule = Self::ALL.into_iter().find(|rule| rule.to_string().eq_ignore_ascii_case(name));
        rule.ok_or_else(|| {
            Error::new(format!("there is no rule {}", quoted(name)))
                .with_help(format!("the rules are {}", deosil_base::wording::listed(Self::ALL)))
        })
    }
}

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
}

/// The answer of [`strategy`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// `Exact` if the tree is proved best. A greedy tree, and the best of a stopped search, are `Found`.
    pub status: Status,
    /// The tree, which has passed [`check`].
    pub tree: Option<Tree>,
    /// For an exact rule: no strategy has a lesser total, or a shorter longest game.
    pub lower_bound: Option<u64>,
    /// Why the search gave no tree, or ended early.
    pub reason: Option<String>,
}

/// Finds a strategy for all of a game's secrets.
pub fn strategy(game: &Game, options: &StrategyOptions, budget: &Budget) -> Result<Strategy> {
    let mut openers =
        options.openers.iter().map(|opener| game.code(opener)).collect::<Result<Vec<Code>>>()?;
    openers.sort_unstable();
    openers.dedup();
    let is_exact = matches!(options.rule, Rule::Total | Rule::Worst);
    check_size(game, is_exact, &openers, budget)?;
    let task = Task {
        clues: &[],
        candidates: &game.secrets,
        openers: &openers,
        max_guesses: options.max_guesses,
        takes_any: false,
        wants_best_so_far: true,
    };
    let mut strategy = match options.rule {
        Rule::Total => least_total(game, &task, budget),
        Rule::Worst => least_worst(game, task, budget),
        rule => by_rule(game, &openers, rule, budget),
    };
    if let Some(tree) = &strategy.tree {
        assert_eq!(
            check(game, &Source::new("the tree", tree.write(game))).as_ref(),
            Ok(tree),
            "a tree failed its check"
        );
        if let Some(most) = options.max_guesses.filter(|&most| tree.worst() > most) {
            let reason = strategy.reason.unwrap_or(format!(
                "the rule needs {} guesses, not {most}; only an exact rule can tell whether that is possible",
                tree.worst()
            ));
            strategy = Strategy { status: Status::Unknown, tree: None, reason: Some(reason), ..strategy };
        }
    }
    Ok(strategy)
}

fn check_size(game: &Game, is_exact: bool, openers: &[Code], budget: &Budget) -> Result<()> {
    let size = format!("{} secrets and {} guesses", grouped(game.secrets()), grouped(game.guesses()));
    if game.secrets() as u64 * game.guesses() as u64 > MAX_REPLIES {
        return Err(Error::new(format!(
            "{size} are beyond the limit of {} for their product",
            grouped(MAX_REPLIES)
        )));
    }
    if !is_exact {
        return Ok(());
    }
    let help = "a greedy rule, such as --by entropy, needs no table";
    if game.secrets() > Row::MAX.into() {
        return Err(Error::new(format!(
            "{size} are beyond the limit of {} secrets for an exact search",
            grouped(Row::MAX)
        ))
        .with_help(help));
    }
    let largest_class = |&opener: &Code| {
        greedy::classes(game, &game.secrets, opener).values().map(Vec::len).max().unwrap_or(0)
    };
    let needed =
        2 * Table::bytes(openers.iter().map(largest_class).max().unwrap_or(game.secrets()), game.guesses());
    if needed > budget.memory() {
        let (needed, limit) = (memory_size(needed as f64), memory_size(budget.memory() as f64));
        return Err(Error::new(format!(
            "an exact search of {size} needs {needed}, beyond the memory limit of {limit}"
        ))
        .with_help(help));
    }
    Ok(())
}

fn impossible(task: &Task<'_>) -> Strategy {
    let reason = format!(
        "no strategy {}finds every secret by guess {}",
        if task.openers.is_empty() { "" } else { "with the given openers " },
        task.max_guesses.unwrap_or(0)
    );
    Strategy { status: Status::Impossible, tree: None, lower_bound: None, reason: Some(reason) }
}

fn least_total(game: &Game, task: &Task<'_>, budget: &Budget) -> Strategy {
    // In a large game, a stop would leave no time to make a fair tree, so one is made first.
    let is_large =
        game.secrets() * game.guesses() > if task.openers.is_empty() { 10_000_000 } else { 50_000_000 };
    let greedy = is_large
        .then(|| by_rule(game, &task.openers[..task.openers.len().min(1)], Rule::Parts, budget).tree)
        .flatten();
    let search::Outcome { tree, least, stop } = search::run(game, task, budget);
    let greedy =
        greedy.filter(|tree| stop.is_some() && task.max_guesses.is_none_or(|most| tree.worst() <= most));
    let tree = tree.into_iter().chain(greedy).min_by_key(Tree::total);
    let status = match (&tree, stop) {
        (None, None) => return impossible(task),
        (None, Some(_)) => Status::Unknown,
        (Some(tree), Some(_)) if tree.total() > least.into() => Status::Found,
        (Some(tree), _) => {
            assert_eq!(tree.total(), least.into(), "the tree is not the one that was proved");
            Status::Exact
        }
    };
    Strategy {
        status,
        tree,
        lower_bound: Some(least.into()),
        reason: stop.filter(|_| status != Status::Exact).map(|stop| stop.to_string()),
    }
}

/// Takes a greedy tree, and then proves each shorter cap impossible from 1 up, or meets it.
fn least_worst(game: &Game, task: Task<'_>, budget: &Budget) -> Strategy {
    let greedy = by_rule(game, task.openers, Rule::Knuth, budget).tree;
    let unproved = if greedy.is_some() { Status::Found } else { Status::Unknown };
    let known = greedy.as_ref().map_or(usize::MAX, Tree::worst);
    for most in 1..=task.max_guesses.unwrap_or(usize::MAX) {
        budget.report(|| format!("trying {most} guesses"));
        let answer = |status, tree, reason| Strategy { status, tree, lower_bound: Some(most as u64), reason };
        if most == known {
            return answer(Status::Exact, greedy, None);
        }
        if most == u8::MAX.into() {
            return answer(unproved, greedy, Some(format!("the limit of {} guesses was reached", most - 1)));
        }
        match search::run(
            game,
            &Task { max_guesses: Some(most), takes_any: true, wants_best_so_far: false, ..task },
            budget,
        ) {
            search::Outcome { stop: Some(stop), .. } => {
                return answer(unproved, greedy, Some(stop.to_string()));
            }
            search::Outcome { tree: Some(tree), .. } => return answer(Status::Exact, Some(tree), None),
            _ => {}
        }
    }
    impossible(&task)
}

fn by_rule(game: &Game, openers: &[Code], rule: Rule, budget: &Budget) -> Strategy {
    let revealed = Revealed::default();
    let (chosen, mut stop) = if openers.is_empty() {
        greedy::choose(game, &game.secrets, &revealed, rule, 1, budget)
    } else {
        (openers[0], None)
    };
    let mut best: Option<Tree> = None;
    for &first in std::iter::once(&chosen).chain(openers.iter().skip(1)) {
        let (tree, own_stop) = greedy::tree(game, &game.secrets, &revealed, first, rule, budget);
        let rank = |tree: &Tree| (if rule == Rule::Knuth { tree.worst() } else { 0 }, tree.total());
        (best, stop) = (best.into_iter().chain(tree).min_by_key(rank), stop.or(own_stop));
        if stop.is_some() {
            break;
        }
    }
    let (status, lapse) = if best.is_some() {
        (Status::Found, ", so part of the tree does not follow the rule")
    } else {
        (Status::Unknown, "")
    };
    Strategy { status, tree: best, lower_bound: None, reason: stop.map(|stop| format!("{stop}{lapse}")) }
}
