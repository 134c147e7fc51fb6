//! Strategies that look one guess ahead. They need no table, so they serve lists of any size.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use crate::kernel::{Planes, Tally};
use crate::model::{Code, Game, Reply, Revealed, Symmetry, Total};
use crate::rule::Rule;
use crate::tree::Tree;

/// The binary places of a logarithm. More could overflow a score, and fewer would let unequal entropies tie.
const LOGARITHM_PLACES: u32 = 36;
/// Logarithms up to this are worked out once for each choice. A longer list is slower to fill, and larger classes are few.
const MOST_LISTED_LOGARITHMS: usize = 4096;
/// The replies in a thread's task. Larger tasks notice a stop later, and smaller ones take the lock more often.
const REPLIES_A_TASK: usize = 1 << 20;
/// Besides its replies, a guess costs about as much as so many more.
const REPLIES_FOR_OVERHEAD: usize = 50;
/// After a stop, a tree is still finished if its candidates times the square of their length are at most this. It
/// trades having a tree against overrunning the time limit.
const MOST_FINISHED: usize = 1_000_000;

/// The base-2 logarithm in fixed point. It is summed over prime factors, so that equal entropies tie exactly.
fn logarithm(number: u32) -> u64 {
    let mut rest = number;
    let mut sum = 0;
    let mut factor = 2;
    while rest > 1 {
        if factor * factor > rest {
            factor = rest;
        }
        while rest.is_multiple_of(factor) {
            rest /= factor;
            sum += (f64::from(factor).log2() * (1u64 << LOGARITHM_PLACES) as f64) as u64;
        }
        factor += 1;
    }
    sum
}

/// Scores a guess by the sizes of its classes. Less is better.
struct Scorer {
    rule: Rule,
    logarithms: Vec<u64>,
}

impl Scorer {
    fn new(rule: Rule, candidates: usize) -> Self {
        let mut logarithms = Vec::new();
        if rule == Rule::Entropy {
            logarithms.extend((0..=candidates.min(MOST_LISTED_LOGARITHMS) as u32).map(logarithm));
        }
        Self { rule, logarithms }
    }

    #[inline]
    fn score(&self, sizes: &[u32]) -> u64 {
        let sizes = sizes.iter().map(|&size| u64::from(size));
        let log =
            |size: u64| self.logarithms.get(size as usize).copied().unwrap_or_else(|| logarithm(size as u32));
        match self.rule {
            Rule::Knuth => sizes.max().unwrap_or(0),
            Rule::Size => sizes.map(|size| size * size).sum(),
            Rule::Entropy => sizes.map(|size| size * log(size)).sum(),
            _ => sizes.map(|size| size - 1).sum(),
        }
    }
}

/// The same from the weights of the classes, for the rules that depend on them.
fn weighted_score(rule: Rule, weights: impl Iterator<Item = Total>) -> u64 {
    let term = |weight: f64| weight * if rule == Rule::Size { weight } else { weight.max(1.0).log2() };
    // Fewer digits let equal sums tie, in whatever order they were added. Positive numbers sort as their bits do.
    (weights.map(|weight| term(weight as f64)).sum::<f64>() as f32).to_bits().into()
}

/// A point in a game.
pub(crate) struct Position<'a> {
    pub(crate) candidates: &'a [Code],
    pub(crate) revealed: &'a Revealed,
    pub(crate) symmetry: &'a Symmetry,
}

/// A guess with what ranks it, in that order. The least is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    score: u64,
    /// Its weight, if it is a candidate.
    chance: Reverse<Option<Total>>,
    guess: Code,
}

/// The guess that `rule` prefers: on a tie the likeliest candidate, and then the least. If it is stopped, the best
/// so far. It looks at about one guess in `one_in`.
pub(crate) fn choose(
    game: &Game,
    &Position { candidates, revealed, symmetry }: &Position<'_>,
    rule: Rule,
    one_in: usize,
    budget: &Budget,
) -> (Code, Option<Stop>) {
    let likeliest = game.likeliest(candidates);
    if candidates.len() <= 2 {
        return (likeliest, None);
    }
    if let Err(stop) = budget.check() {
        return (likeliest, Some(stop));
    }
    let planes = Planes::new(game, candidates);
    let scorer = Scorer::new(rule, candidates.len());
    // No guess beats one that tells all apart.
    let is_weighed = game.is_weighted() && matches!(rule, Rule::Size | Rule::Entropy);
    let weights: Vec<Total> =
        candidates.iter().filter(|_| is_weighed).map(|&secret| game.weight(secret)).collect();
    let perfect = if is_weighed {
        weighted_score(rule, weights.iter().copied())
    } else {
        scorer.score(&vec![1; candidates.len()])
    };
    let score = |guess: Code, tally: &mut Tally| {
        if is_weighed {
            planes.class_weights(game, guess, candidates, &weights, tally);
            return weighted_score(rule, tally.classes.iter().map(|class| class.weight));
        }
        planes.class_sizes(game, guess, candidates, tally);
        scorer.score(&tally.sizes)
    };
    let best = Mutex::new(Choice { score: u64::MAX, chance: Reverse(None), guess: likeliest });
    let chunk = (REPLIES_A_TASK / (candidates.len() + REPLIES_FOR_OVERHEAD)).max(1) * one_in;
    let is_sampled = |guess: &&Code| (guess.wrapping_mul(0x9e37_79b9) as usize >> 12).is_multiple_of(one_in);
    let is_other_guess =
        |guess: Code| revealed.allows(game, game.symbols(guess)) && candidates.binary_search(&guess).is_err();
    let compare = |guesses: &[Code], cannot_win: bool| {
        budget.share(guesses.len().div_ceil(chunk), |task| -> Result<(), Stop> {
            budget.check()?;
            let mut tally = Tally::default();
            let mut own = *best.lock();
            for &guess in guesses.iter().skip(task * chunk).take(chunk).filter(is_sampled) {
                let at_best = Choice {
                    score: perfect,
                    chance: Reverse((!cannot_win).then(|| game.weight(guess))),
                    guess,
                };
                if at_best < own
                    && symmetry.is_least(game.symbols(guess))
                    && (!cannot_win || is_other_guess(guess))
                {
                    own = own.min(Choice { score: score(guess, &mut tally), ..at_best });
                }
            }
            let mut best = best.lock();
            *best = own.min(*best);
            Ok(())
        })
    };
    let mut ending = compare(candidates, false);
    let is_settled = best.lock().score == perfect;
    if ending.is_ok() && !is_settled && candidates.len() < game.guesses() {
        let all: Vec<Code> = (0..game.guesses() as Code).collect();
        ending = compare(&all, true);
    }
    (best.into_inner().guess, ending.err())
}

/// The candidates by their reply to `guess`.
pub(crate) fn classes(game: &Game, candidates: &[Code], guess: Code) -> BTreeMap<Reply, Vec<Code>> {
    let mut classes: BTreeMap<Reply, Vec<Code>> = BTreeMap::new();
    for &secret in candidates {
        let reply = game.reply(game.symbols(guess), game.symbols(secret));
        classes.entry(reply).or_default().push(secret);
    }
    classes
}

/// A point of a tree that is being built.
struct Branch {
    guesses: Vec<Code>,
    candidates: Vec<Code>,
    revealed: Revealed,
    symmetry: Symmetry,
}

/// The tree that starts with `first` and then follows `rule`, built level by level. Once it is stopped, it just guesses
/// candidates, or gives up if even that would take long.
pub(crate) fn tree(
    game: &Game,
    &Position { candidates, revealed, symmetry }: &Position<'_>,
    first: Code,
    rule: Rule,
    budget: &Budget,
) -> (Option<Tree>, Option<Stop>) {
    let is_slow_to_finish = candidates.len() * game.length.pow(2) > MOST_FINISHED;
    let mut games = Vec::new();
    let first_stop = Mutex::new(None);
    let mut level = vec![Branch {
        guesses: vec![first],
        candidates: candidates.to_vec(),
        revealed: revealed.clone(),
        symmetry: symmetry.clone(),
    }];
    while !level.is_empty() {
        if let Err(stop) = budget.check()
            && is_slow_to_finish
        {
            return (None, Some(stop));
        }
        budget.report(|| format!("choosing guess {}", level[0].guesses.len() + 1));
        let mut next_level = Vec::new();
        for branch in level {
            let guess = branch.guesses[branch.guesses.len() - 1];
            let symmetry = branch.symmetry.after(game.symbols(guess));
            for (reply, class) in classes(game, &branch.candidates, guess) {
                let guesses = branch.guesses.clone();
                if reply == 0 {
                    games.push(guesses);
                } else {
                    let revealed = branch.revealed.after(game, game.symbols(guess), reply);
                    next_level.push(Mutex::new(Branch {
                        guesses,
                        candidates: class,
                        revealed,
                        symmetry: symmetry.clone(),
                    }));
                }
            }
        }
        let Ok(()) = budget.share::<Infallible>(next_level.len(), |at| {
            let mut branch = next_level[at].lock();
            let Branch { candidates, revealed, symmetry, .. } = &*branch;
            let (guess, stop) = choose(game, &Position { candidates, revealed, symmetry }, rule, 1, budget);
            branch.guesses.push(guess);
            if let Some(stop) = stop {
                first_stop.lock().get_or_insert(stop);
            }
            Ok(())
        });
        level = next_level.into_iter().map(Mutex::into_inner).collect();
    }
    (Some(Tree::new(games)), first_stop.into_inner())
}
