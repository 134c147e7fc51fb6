//! The searches against an exhaustive one.

mod advice;
mod strategies;

use std::collections::{BTreeMap, HashMap};

use deosil_base::Budget;

use crate::model::{Code, Game, Revealed};

/// The weight that is not found in time, and the weighted guesses of all games.
type Cost = (u64, u64);

/// Tries every guess that tells anything, at every point, with no bounds and no symmetry.
struct Exhaustive<'a> {
    game: &'a Game,
    may_lose: bool,
    known: HashMap<String, Option<Cost>>,
}

impl<'a> Exhaustive<'a> {
    fn new(game: &'a Game, may_lose: bool) -> Self {
        Self { game, may_lose, known: HashMap::new() }
    }

    fn total(&mut self, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<u64> {
        self.cost(secrets, revealed, left).map(|(_, total)| total)
    }

    fn total_with(&mut self, guess: Code, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<u64> {
        self.cost_with(guess, secrets, revealed, left).map(|(_, total)| total)
    }

    fn cost(&mut self, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<Cost> {
        let (game, left) = (self.game, if left < secrets.len() { left } else { 99 });
        if left == 0 {
            return self.may_lose.then(|| (game.weight_of(secrets), 0));
        }
        if secrets.len() == 1 {
            return Some((0, game.weight(secrets[0])));
        }
        let key = format!("{secrets:?}{revealed:?}{left}");
        if let Some(&cost) = self.known.get(&key) {
            return cost;
        }
        let reply = |guess: Code, secret: Code| game.reply(game.symbols(guess), game.symbols(secret));
        let splits =
            |guess: Code| secrets.iter().any(|&secret| reply(guess, secret) != reply(guess, secrets[0]));
        let allowed = (0..game.guesses() as Code)
            .filter(|&guess| revealed.allows(game, game.symbols(guess)) && splits(guess));
        let cost = allowed.filter_map(|guess| self.cost_with(guess, secrets, revealed, left)).min();
        self.known.insert(key, cost);
        cost
    }

    fn cost_with(&mut self, guess: Code, secrets: &[Code], revealed: &Revealed, left: usize) -> Option<Cost> {
        let (game, mut classes) = (self.game, BTreeMap::<u64, Vec<Code>>::new());
        for &secret in secrets.iter().filter(|&&secret| secret != guess) {
            classes.entry(game.reply(game.symbols(guess), game.symbols(secret))).or_default().push(secret);
        }
        let mut sum = (0, game.weight_of(secrets));
        for (reply, class) in classes {
            let (lost, total) =
                self.cost(&class, &revealed.after(game, game.symbols(guess), reply), left - 1)?;
            sum = (sum.0 + lost, sum.1 + total);
        }
        Some(sum)
    }
}

fn budget(rng: &mut fastrand::Rng) -> Budget {
    Budget::default().with_threads(rng.usize(1..=2)).with_memory([60_000, 64 << 20][rng.usize(..2)])
}
