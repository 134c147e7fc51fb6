//! Tests what a checkpoint says, as far as that can be done without repeating its work.

use std::collections::HashSet;
use std::time::Duration;

use deosil_base::{Budget, Error, Result, Source};

use super::node::Known;
use super::openers::OpenerBound;
use super::root::run;
use super::task::Task;
use crate::check::check;
use crate::kernel::INFEASIBLE;
use crate::model::{Code, Game, Symmetry};
use crate::tree::Tree;

/// How long a resumed search is repeated from the start. A longer time tests more, and delays every resumed run.
const SEARCH_TIME: Duration = Duration::from_millis(100);

pub(crate) fn wrong_content(fault: &str) -> Error {
    Error::new(format!("the checkpoint is damaged: {fault}"))
}

/// Looks for a moment for a tree that meets `task`, which a resumed search has ruled out.
pub(crate) fn audit(game: &Game, task: &Task<'_>, budget: &Budget) -> Result<()> {
    let budget = budget.clone().within(SEARCH_TIME);
    // Which opener a shard borrows can differ from run to run.
    if task.shard.is_none() && budget.check().is_ok() && run(game, task, &budget).tree.is_some() {
        return Err(wrong_content("it rules out a strategy that exists"));
    }
    Ok(())
}

/// Whether these are the openers that `task` tries, each once.
pub(super) fn are_openers(game: &Game, task: &Task<'_>, bounds: &[OpenerBound]) -> bool {
    let mut all = task.openers.to_vec();
    if all.is_empty() {
        let symmetry = Symmetry::at_start(game);
        all.extend((0..game.guesses() as Code).filter(|&guess| symmetry.is_least(game.symbols(guess))));
    }
    let saved: HashSet<Code> = bounds.iter().map(|bound| bound.opener).collect();
    let is_own = |at: usize| task.shard.is_none_or(|shard| shard.owns(at));
    saved.len() == bounds.len()
        && bounds.iter().all(|bound| all.binary_search(&bound.opener).is_ok() && bound.least <= INFEASIBLE)
        && all.iter().enumerate().all(|(at, opener)| !is_own(at) || saved.contains(opener))
}

/// Whether `tree` is a strategy for the game, and opens as `task` asks.
pub(super) fn is_strategy(game: &Game, task: &Task<'_>, tree: &Tree) -> bool {
    tree.games.iter().flatten().all(|&guess| (guess as usize) < game.guesses())
        && (task.openers.is_empty() || task.openers.contains(&tree.games[0][0]))
        && check(game, &Source::new("the tree", tree.write(game))).as_ref() == Ok(tree)
}

/// Whether the memo of this game can hold `known` under `key`.
pub(super) fn is_memo_entry(game: &Game, key: &[u32], known: Known) -> bool {
    let Some(size) = key.iter().position(|word| word >> 31 == 1) else { return false };
    let is_guess = |code: Code| (code as usize) < game.guesses();
    // All secrets but one take at least two guesses, though they may weigh nothing.
    (game.is_weighted() || (2 * size as u64).saturating_sub(1) <= known.least)
        && known.least <= INFEASIBLE
        && known.guess.map_or(!known.is_exact, is_guess)
        && key[..size].iter().all(|&secret| is_guess(secret))
}
