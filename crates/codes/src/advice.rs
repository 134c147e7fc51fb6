//! The next guess in the middle of a game, and why.

use std::time::Duration;

use deosil_base::{Budget, Error, Result, Stop};

use crate::deduce::candidates;
use crate::greedy;
use crate::hint::{Hint, Question};
use crate::model::{Clue, Code, Game, Total};
use crate::rule::Rule;
use crate::tree::Tree;

/// The candidates that give one reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Class {
    /// The reply.
    pub reply: String,
    /// The listed answers: the likeliest first, and then in rising order.
    pub candidates: Vec<String>,
    /// In the same order, the rarer words of [`Game::known_english_words`].
    pub unlisted: Vec<String>,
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
    /// What it splits the candidates into, the likeliest class first.
    pub classes: Vec<Class>,
    /// The guesses that it takes on average, itself included, with each secret as often as it weighs. Games that
    /// are lost do not count. `None` if there was no time to play it out.
    pub expected: Option<f64>,
    /// The guesses that it then takes at most.
    pub worst: Option<usize>,
    /// If the guesses are limited and it was played out: the share of the weight that it finds in time.
    pub win_chance: Option<f64>,
    /// Why another rule stood in for the exact search. It is [`Stop::Bound`] if there are too many candidates for one.
    pub stop: Option<Stop>,
}

/// What [`advise_with`] is asked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AdviceOptions<'a> {
    /// How long the best guess is sought.
    pub patience: Duration,
    /// A strategy to take the guess from, as long as the clues follow it and it wins in time.
    pub tree: Option<&'a Tree>,
    /// A guess to play out, in place of the best.
    pub guess: Option<&'a str>,
    /// The guesses of the whole game, those of the clues included. The advice first wins as often as it can, and then
    /// soonest. Once all are used, there is no limit.
    pub max_guesses: Option<usize>,
}

impl AdviceOptions<'_> {
    /// The best guess, as far as `patience` allows.
    pub fn new(patience: Duration) -> Self {
        Self { patience, tree: None, guess: None, max_guesses: None }
    }
}

/// The next guess after `clues`, or `None` if nothing fits them.
///
/// It is that of `tree`, if the clues follow it. Otherwise it is the best if that can be proved within
/// `patience`, or else a good one. Of guesses with one average, the best has the shorter longest game.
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
    advise_with(game, clues, &AdviceOptions { tree, ..AdviceOptions::new(patience) }, budget)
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
    let options = AdviceOptions { guess: Some(guess), ..AdviceOptions::new(patience) };
    advise_with(game, clues, &options, budget)?.ok_or_else(|| Error::new("nothing fits the clues"))
}

/// [`advise`] or [`assess`], with all options.
///
/// # Errors
///
/// As for [`deduce`](crate::deduce()), and if the given guess is no allowed guess.
pub fn advise_with(
    game: &Game,
    clues: &[Clue],
    options: &AdviceOptions<'_>,
    budget: &Budget,
) -> Result<Option<Advice>> {
    let candidates = candidates(game, clues)?;
    if candidates.is_empty() {
        return Ok(None);
    }
    let forced = options.guess.map(|guess| game.code(guess)).transpose()?;
    let left = options.max_guesses.and_then(|most| most.checked_sub(clues.len())).filter(|&left| left > 0);
    let rest = options.tree.filter(|_| forced.is_none()).and_then(|tree| tree.after(game, clues));
    if let Some(rest) = rest.filter(|rest| left.is_none_or(|left| rest.worst() <= left)) {
        // A tree answers for its own secrets, and the rarer words are not among them.
        let mut own: Vec<Code> = rest.secrets().collect();
        own.sort_unstable();
        return Ok(Some(describe(game, &own, &Hint::of_tree(rest, None, None), left)));
    }
    let question = Question { game, clues, candidates: &candidates, forced, left };
    Ok(Some(describe(game, &candidates, &question.answer(options.patience, budget), left)))
}

fn describe(game: &Game, candidates: &[Code], hint: &Hint, left: Option<usize>) -> Advice {
    let class = |(reply, mut members): (_, Vec<Code>)| {
        game.likeliest_first(&mut members);
        let texts = |are_listed: bool| {
            let is_wanted = |&&code: &&Code| (game.common.is_none() || game.is_answer(code)) == are_listed;
            members.iter().filter(is_wanted).map(|&code| game.text(code)).collect()
        };
        Class { reply: game.reply_text(reply), candidates: texts(true), unlisted: texts(false) }
    };
    let mut classes: Vec<_> = greedy::classes(game, candidates, hint.guess).into_iter().collect();
    classes.sort_by_cached_key(|(_, members)| std::cmp::Reverse(game.weight_of(members)));
    // If the clues leave only secrets that weigh nothing, they are equally likely.
    let is_weightless = game.weight_of(candidates) == 0;
    let weight = |secret: Code| if is_weightless { 1 } else { game.weight(secret) };
    let all: Total = candidates.iter().map(|&secret| weight(secret)).sum();
    let tree = hint.tree.as_ref();
    let won = tree.map(|tree| tree.secrets().map(weight).sum::<Total>());
    let guesses = tree.map(|tree| if is_weightless { tree.total() } else { tree.weighted_total(game) });
    Advice {
        guess: game.text(hint.guess),
        is_candidate: candidates.binary_search(&hint.guess).is_ok(),
        rule: hint.rule,
        is_sampled: hint.is_sampled,
        classes: classes.into_iter().map(class).collect(),
        expected: guesses
            .zip(won)
            .filter(|&(_, won)| won > 0)
            .map(|(guesses, won)| guesses as f64 / won as f64),
        worst: tree.map(Tree::worst),
        win_chance: left.and(won).map(|won| won as f64 / all as f64),
        stop: hint.stop,
    }
}
