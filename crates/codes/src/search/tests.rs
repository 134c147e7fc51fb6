use std::collections::{BTreeMap, HashMap};

use deosil_base::{Budget, Status};

use super::*;
use crate::deduce::candidates;
use crate::model::{Clue, Code, Revealed};
use crate::testing::{random_words, rng};
use crate::{Rule, StrategyOptions, strategy};

/// Tries every guess that tells anything, at every point, with no bounds and no symmetry.
struct Exhaustive<'a> {
    game: &'a Game,
    known: HashMap<String, Option<u64>>,
}

impl Exhaustive<'_> {
    fn total(&mut self, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<u64> {
        let (game, left) = (self.game, if left < secrets.len() { left } else { 99 });
        if secrets.len() == 1 || left == 0 {
            return (left > 0).then_some(1);
        }
        let key = format!("{secrets:?}{revealed:?}{left}");
        if let Some(&total) = self.known.get(&key) {
            return total;
        }
        let reply = |guess: Code, secret: Code| game.reply(game.symbols(guess), game.symbols(secret));
        let splits =
            |guess: Code| secrets.iter().any(|&secret| reply(guess, secret) != reply(guess, secrets[0]));
        let allowed = (0..game.guesses() as Code)
            .filter(|&guess| revealed.allows(game.symbols(guess)) && splits(guess));
        let total = allowed.filter_map(|guess| self.total_with(guess, secrets, revealed, left)).min();
        self.known.insert(key, total);
        total
    }

    fn total_with(&mut self, guess: Code, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<u64> {
        let (game, mut classes) = (self.game, BTreeMap::<u64, Vec<Code>>::new());
        secrets.iter().filter(|&&secret| secret != guess).for_each(|&secret| {
            classes.entry(game.reply(game.symbols(guess), game.symbols(secret))).or_default().push(secret)
        });
        let totals = classes.iter().map(|(&reply, class)| {
            self.total(class, &revealed.after(game, game.symbols(guess), reply), left - 1)
        });
        Some(secrets.len() as u64 + totals.sum::<Option<u64>>()?)
    }
}

fn budget(rng: &mut fastrand::Rng) -> Budget {
    Budget::default().with_threads(rng.usize(1..=2)).with_memory([60_000, 64 << 20][rng.usize(..2)])
}

#[test]
fn strategies_for_word_lists_equal_an_exhaustive_search() {
    let mut rng = rng();
    for _ in 0..120 {
        let (answers, guesses) = (rng.usize(1..45), rng.usize(1..25));
        let game = random_words(&mut rng, answers, guesses);
        let (mut exhaustive, start) =
            (Exhaustive { game: &game, known: HashMap::new() }, Revealed::default());
        let max_guesses = rng.bool().then(|| rng.usize(1..6));
        let count = rng.usize(..3);
        let openers = rng.choose_multiple(0..game.guesses() as Code, count);
        let mut best = |left: usize| match &openers[..] {
            [] => exhaustive.total(&game.secrets, &start, left),
            openers => openers
                .iter()
                .filter_map(|&opener| exhaustive.total_with(opener, &game.secrets, &start, left))
                .min(),
        };
        let options = StrategyOptions {
            rule: Rule::Total,
            openers: openers.iter().map(|&opener| game.text(opener)).collect(),
            max_guesses,
        };
        let (least, expected) =
            (strategy(&game, &options, &budget(&mut rng)).unwrap(), best(max_guesses.unwrap_or(99)));
        assert_eq!(least.tree.map(|tree| tree.total()), expected, "{game:?} {options:?}");
        assert_eq!(least.status, if expected.is_some() { Status::Exact } else { Status::Impossible });
        let worst =
            strategy(&game, &StrategyOptions { rule: Rule::Worst, ..options }, &budget(&mut rng)).unwrap();
        assert_eq!(
            worst.tree.map(|tree| tree.worst()),
            (1..=max_guesses.unwrap_or(99)).find(|&left| best(left).is_some()),
            "{game:?}"
        );
    }
}

#[test]
fn symmetry_loses_nothing_in_the_middle_of_a_game() {
    let mut rng = rng();
    for game in [
        Game::mastermind(2, 6),
        Game::mastermind(3, 4),
        Game::mastermind(5, 2),
        Game::bulls(3, 5),
        Game::bulls(2, 7),
        Game::mastermind(3, 3),
    ]
    .iter()
    .flatten()
    {
        let mut exhaustive = Exhaustive { game, known: HashMap::new() };
        for _ in 0..12 {
            let secret = game.random_secret(rng.u64(..));
            let clues: Vec<Clue> = (0..rng.usize(..3))
                .map(|_| game.play(&[], &game.random_secret(rng.u64(..)), &secret).unwrap())
                .collect();
            let (candidates, max_guesses) =
                (candidates(game, &clues).unwrap(), rng.bool().then(|| rng.usize(2..5)));
            let task = Task {
                clues: &clues,
                candidates: &candidates,
                openers: &[],
                max_guesses,
                takes_any: false,
                wants_best_so_far: false,
            };
            let total = run(game, &task, &budget(&mut rng)).tree.map(|tree| tree.total());
            assert_eq!(
                total,
                exhaustive.total(&candidates, &Revealed::default(), max_guesses.unwrap_or(99)),
                "{clues:?}"
            );
        }
    }
}

#[test]
fn a_bare_table_gives_the_same_total_as_one_with_cells() {
    let game = Game::mastermind(4, 4).unwrap();
    let task = Task {
        clues: &[],
        candidates: &game.secrets,
        openers: &[],
        max_guesses: None,
        takes_any: false,
        wants_best_so_far: false,
    };
    assert_eq!(run(&game, &task, &Budget::default().with_memory(0)).tree.unwrap().total(), 905);
}
