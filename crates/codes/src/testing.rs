//! Random small games.

pub(crate) use deosil_base::testing::{Snapshots, rng};
use deosil_base::{Allowance, Source};
use fastrand::Rng;

use crate::model::{Code, Game, PegRules};

/// Few letters make words that are hard to tell apart. Some lengths have more replies than a byte or a lane holds.
pub(crate) fn random_words(rng: &mut Rng, answers: usize, guesses: usize) -> Game {
    let (length, letters) = ([2, 3, 3, 4, 5, 6, 11][rng.usize(..7)], rng.u8(2..8));
    let stem: Vec<char> = (0..length).map(|_| rng.char('a'..'d')).collect();
    let variety = rng.usize(2..=length);
    let mut word = || {
        stem.iter()
            .map(
                |&own| if rng.usize(..length) < variety { char::from(b'a' + rng.u8(..letters)) } else { own },
            )
            .collect::<String>()
    };
    let [answers, guesses] =
        [answers, guesses].map(|count| (0..count).map(|_| word()).collect::<Vec<String>>());
    let game = Game::words(&perhaps_weighted(rng, &answers), Some(&Source::new("list", guesses.join("\n"))))
        .unwrap();
    match rng.usize(..5) {
        0 | 1 => game.in_hard_mode(),
        2 => game.in_ultra_mode(),
        _ => game,
    }
}

/// Weights may be alike, far apart, nothing, or beyond 32 bits.
fn perhaps_weighted(rng: &mut Rng, codes: &[String]) -> Source {
    let choices: &[u64] = match rng.usize(..8) {
        0 => &[1, 1, 2, 3],
        1 => &[1, 2, 5, 30, 1000],
        2 => &[0, 1, 7],
        3 => &[1, 3, 9_000_000_000, 9_000_000_001],
        _ => return Source::new("list", codes.join("\n")),
    };
    // The first weight is unlike any code, and not 0.
    let row = |(at, code)| format!("{code},{}\n", if at == 0 { 1 } else { *rng.choice(choices).unwrap() });
    Source::new("list", codes.iter().enumerate().map(row).collect::<String>())
}

/// With or without a leading zero, chosen secrets and ultra-hard mode.
pub(crate) fn random_pegs(rng: &mut Rng) -> Game {
    let (mut rules, symbols) = match rng.usize(..4) {
        0 => (PegRules::bulls(2), "012345"),
        1 => (PegRules::bulls(3), "1230"),
        2 => (PegRules::mastermind(2), "12034"),
        _ => (PegRules::mastermind(3), "012"),
    };
    rules.symbols = Some(symbols.to_owned());
    rules.leading_zero = rng.bool();
    let mut game = Game::of_pegs(&rules, &Allowance::default()).unwrap();
    if rng.bool() {
        let codes: Vec<String> =
            (0..rng.usize(1..20)).map(|_| game.text(rng.u32(..game.guesses() as Code))).collect();
        game = game.with_secrets(&perhaps_weighted(rng, &codes), &Allowance::default()).unwrap();
    }
    if rng.usize(..3) == 0 { game.in_ultra_mode() } else { game }
}
