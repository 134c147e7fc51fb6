//! The next guess in the middle of a game, and why.

use std::time::Duration;

use deosil_base::{Budget, Error, Result, Stop};

use crate::deduce::candidates;
use crate::greedy;
use crate::kernel::{Planes, Table};
use crate::model::{Clue, Code, Game, Revealed};
use crate::rule::Rule;
use crate::search::{self, Task};
use crate::tree::Tree;

/// With more candidates, an exact search is not even begun. A larger value only makes the caller wait out its
/// patience, and a smaller one gives up proofs.
const MOST_FOR_EXACT: usize = 6000;
/// With more candidates times guesses, a greedy guess is not played out. It trades a quick answer against knowing the
/// expected number of guesses.
const MOST_PLAYED_OUT: u64 = 200_000_000;
/// With more, only a sample of the guesses is looked at. It trades a quick answer against a better guess.
const MOST_COMPARED: u64 = 3_000_000_000;
/// Without vector lanes, a reply takes about so many times as long.
const SCALAR_SLOWDOWN: u64 = 100;
const GREEDY: Rule = Rule::Entropy;

/// The candidates that give one reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Class {
    /// The reply.
    pub reply: String,
    /// The candidates, in rising order.
    pub candidates: Vec<String>,
}

/// A guess, and what follows from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The guess.
    pub guess: String,
    /// Whether it could be the secret.
    pub is_candidate: bool,
    /// How it was chosen and played on: [`Rule::Total`] is proved best. `None` if by a given tree.
    pub rule: Option<Rule>,
    /// Whether the rule was applied to only some of the guesses, for want of time.
    pub is_sampled: bool,
    /// What it splits the candidates into, the largest class first.
    pub classes: Vec<Class>,
    /// The guesses that it takes on average, itself included. `None` if there was no time to play it out.
    pub expected: Option<f64>,
    /// The guesses that it then takes at most.
    pub worst: Option<usize>,
    /// Why a greedy rule stood in for the exact search. It is [`Stop::Bound`] if there are too many candidates for one.
    pub stop: Option<Stop>,
}

/// The next guess after `clues`, or `None` if nothing fits them.
///
/// It is that of `tree`, if the clues follow it. Otherwise it is the best if that can be proved within
/// `patience`, or else a greedy one.
///
/// # Errors
///
/// As for [`deduce`](crate::deduce()).
pub fn advise(
    game: &Game,
    clues: &[Clue],
    tree: Option<&Tree>,
    patience: Duration,
    budget: &Budget,
) -> Result<Option<Advice>> {
    let candidates = candidates(game, clues)?;
    if candidates.is_empty() {
        return Ok(None);
    }
    Ok(Some(match tree.and_then(|tree| tree.after(game, clues)) {
        Some(rest) => describe(game, &candidates, rest.games[0][0], Some(&rest), None),
        None => play_out(game, clues, &candidates, None, patience, budget),
    }))
}

/// How `guess` would fare after `clues`, if the best guesses follow it, as far as `patience` allows.
///
/// # Errors
///
/// As for [`deduce`](crate::deduce()), and if nothing fits the clues or `guess` is no allowed guess.
pub fn assess(
    game: &Game,
    clues: &[Clue],
    guess: &str,
    patience: Duration,
    budget: &Budget,
) -> Result<Advice> {
    let candidates = candidates(game, clues)?;
    if candidates.is_empty() {
        return Err(Error::new("nothing fits the clues"));
    }
    Ok(play_out(game, clues, &candidates, Some(game.code(guess)?), patience, budget))
}

fn play_out(
    game: &Game,
    clues: &[Clue],
    candidates: &[Code],
    forced: Option<Code>,
    patience: Duration,
    budget: &Budget,
) -> Advice {
    let exact_stop = match best_tree(game, clues, candidates, forced, patience, budget) {
        Ok(tree) => return describe(game, candidates, tree.games[0][0], Some(&tree), Some(Rule::Total)),
        Err(stop) => stop,
    };
    let revealed = Revealed::by(game, clues);
    let cost_of_reply = if Planes::serve(game) { 1 } else { SCALAR_SLOWDOWN };
    let work = Table::bytes(candidates.len(), game.guesses()) as u64 * cost_of_reply;
    let one_in = work.div_ceil(MOST_COMPARED) as usize;
    let (guess, choice_stop) = match forced {
        Some(guess) => (guess, None),
        None => greedy::choose(game, candidates, &revealed, GREEDY, one_in, budget),
    };
    let (tree, tree_stop) = if work <= MOST_PLAYED_OUT {
        greedy::tree(game, candidates, &revealed, guess, GREEDY, budget)
    } else {
        (None, None)
    };
    let whole_tree = if tree_stop.is_none() { tree.as_ref() } else { None };
    Advice {
        is_sampled: forced.is_none() && (one_in > 1 || choice_stop.is_some()),
        stop: Some(choice_stop.or(tree_stop).unwrap_or(exact_stop)),
        ..describe(game, candidates, guess, whole_tree, Some(GREEDY))
    }
}

/// The tree with the least total from here on, if it can be proved within `patience`.
fn best_tree(
    game: &Game,
    clues: &[Clue],
    candidates: &[Code],
    forced: Option<Code>,
    patience: Duration,
    budget: &Budget,
) -> Result<Tree, Stop> {
    if candidates.len() > MOST_FOR_EXACT {
        return Err(Stop::Bound);
    }
    // Tables get half of the memory. One or two candidates need none.
    if candidates.len() > 2 && Table::bytes(candidates.len(), game.guesses()) > budget.memory() / 2 {
        return Err(Stop::Memory);
    }
    let task = Task::new(clues, candidates, forced.as_slice());
    let outcome = search::run(game, &task, &budget.clone().within(patience));
    outcome.tree.ok_or(outcome.stop.unwrap_or(Stop::Bound))
}

fn describe(
    game: &Game,
    candidates: &[Code],
    guess: Code,
    tree: Option<&Tree>,
    rule: Option<Rule>,
) -> Advice {
    let class = |(reply, members): (_, Vec<Code>)| Class {
        reply: game.reply_text(reply),
        candidates: members.into_iter().map(|code| game.text(code)).collect(),
    };
    let mut classes: Vec<Class> = greedy::classes(game, candidates, guess).into_iter().map(class).collect();
    classes.sort_by_key(|class| std::cmp::Reverse(class.candidates.len()));
    Advice {
        guess: game.text(guess),
        is_candidate: candidates.binary_search(&guess).is_ok(),
        rule,
        is_sampled: false,
        classes,
        expected: tree.map(|tree| tree.total() as f64 / candidates.len() as f64),
        worst: tree.map(Tree::worst),
        stop: None,
    }
}
