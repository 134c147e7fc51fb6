//! Strategies that look one guess ahead. They need no table, so they serve lists of any size.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use deosil_base::{Budget, Stop};

use crate::kernel::{Planes, Tally};
use crate::model::{Code, Game, Reply, Revealed};
use crate::{Rule, Tree};

/// The base-2 logarithm in fixed point. It is summed over prime factors, so that equal entropies tie exactly.
fn logarithm(number: u32) -> u64 {
    let (mut rest, mut sum, mut prime) = (number, 0, 2);
    while rest > 1 {
        prime = if prime * prime > rest { rest } else { prime };
        while rest.is_multiple_of(prime) {
            (rest, sum) = (rest / prime, sum + (f64::from(prime).log2() * (1u64 << 36) as f64) as u64);
        }
        prime += 1;
    }
    sum
}

/// The guess that `rule` prefers: on a tie a candidate, and then the least. If it is stopped, the best
/// so far. It looks at about one guess in `one_in`.
pub(crate) fn choose(
    game: &Game,
    candidates: &[Code],
    revealed: &Revealed,
    rule: Rule,
    one_in: usize,
    budget: &Budget,
) -> (Code, Option<Stop>) {
    if candidates.len() <= 2 {
        return (candidates[0], None);
    }
    if let Err(stop) = budget.check() {
        return (candidates[0], Some(stop));
    }
    let planes = Planes::new(game, candidates);
    let logarithms: Vec<u64> =
        (0..=candidates.len().min(4096) as u32).filter(|_| rule == Rule::Entropy).map(logarithm).collect();
    let score = |sizes: &[u32]| -> u64 {
        let sizes = sizes.iter().map(|&size| u64::from(size));
        match rule {
            Rule::Knuth => sizes.max().unwrap_or(0),
            Rule::Size => sizes.map(|size| size * size).sum(),
            Rule::Entropy => sizes
                .map(|size| {
                    size * logarithms.get(size as usize).copied().unwrap_or_else(|| logarithm(size as u32))
                })
                .sum(),
            _ => sizes.map(|size| size - 1).sum(),
        }
    };
    let best = Mutex::new((u64::MAX, false, candidates[0]));
    let perfect = score(&vec![1; candidates.len()]);
    let is_settled = || best.lock().is_ok_and(|best| best.0 == perfect);
    let chunk = ((1 << 20) / (candidates.len() + 50)).max(1) * one_in;
    let is_sampled = |guess: &&Code| (guess.wrapping_mul(0x9e37_79b9) as usize >> 12).is_multiple_of(one_in);
    let others: Vec<Code> = (0..game.guesses() as Code).collect();
    // No guess beats one that tells all apart, and candidates go first.
    let ending = [(candidates, false), (&others, true)].into_iter().try_for_each(|(guesses, are_others)| {
        if is_settled() || are_others && candidates.len() == others.len() {
            return Ok(());
        }
        budget.share(guesses.len().div_ceil(chunk), |task| {
            budget.check()?;
            let (mut tally, mut own) =
                (Tally::default(), *best.lock().unwrap_or_else(PoisonError::into_inner));
            for &guess in guesses.iter().skip(task * chunk).take(chunk).filter(is_sampled) {
                if (perfect, are_others, guess) < own
                    && (!are_others
                        || revealed.allows(game.symbols(guess)) && candidates.binary_search(&guess).is_err())
                {
                    planes.class_sizes(game, guess, candidates, &mut tally);
                    own = own.min((score(&tally.sizes), are_others, guess));
                }
            }
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            *best = own.min(*best);
            Ok(())
        })
    });
    (best.into_inner().unwrap_or_else(PoisonError::into_inner).2, ending.err())
}

/// The candidates by their reply to `guess`.
pub(crate) fn classes(game: &Game, candidates: &[Code], guess: Code) -> BTreeMap<Reply, Vec<Code>> {
    let mut classes: BTreeMap<Reply, Vec<Code>> = BTreeMap::new();
    candidates.iter().for_each(|&secret| {
        classes.entry(game.reply(game.symbols(guess), game.symbols(secret))).or_default().push(secret)
    });
    classes
}

/// The tree that starts with `first` and then follows `rule`. Once it is stopped, it just guesses candidates,
/// or gives up if even that would take long.
pub(crate) fn tree(
    game: &Game,
    candidates: &[Code],
    revealed: &Revealed,
    first: Code,
    rule: Rule,
    budget: &Budget,
) -> (Option<Tree>, Option<Stop>) {
    let (mut games, stop) = (Vec::new(), Mutex::new(None));
    let mut level = vec![(vec![first], candidates.to_vec(), revealed.clone())];
    while !level.is_empty() {
        if let (Err(stop), true) = (budget.check(), candidates.len() * game.length.pow(2) > 1_000_000) {
            return (None, Some(stop));
        }
        budget.report(|| format!("choosing guess {}", level[0].0.len() + 1));
        let mut nodes = Vec::new();
        for (path, candidates, revealed) in level {
            let guess = path[path.len() - 1];
            for (reply, class) in classes(game, &candidates, guess) {
                if reply == 0 {
                    games.push(path.clone())
                } else {
                    nodes.push(Mutex::new((
                        path.clone(),
                        class,
                        revealed.after(game, game.symbols(guess), reply),
                    )))
                }
            }
        }
        let _ = budget.share(nodes.len(), |at| {
            let (path, candidates, revealed) = &mut *nodes[at].lock().map_err(drop)?;
            let (guess, own_stop) = choose(game, candidates, revealed, rule, 1, budget);
            path.push(guess);
            stop.lock().map(|mut stop| *stop = stop.or(own_stop)).map_err(drop)
        });
        level =
            nodes.into_iter().map(|node| node.into_inner().unwrap_or_else(PoisonError::into_inner)).collect();
    }
    (Some(Tree::new(games)), stop.into_inner().unwrap_or_else(PoisonError::into_inner))
}
