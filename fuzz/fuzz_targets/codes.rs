#![no_main]

use std::time::Duration;

use deosil_base::{Allowance, Source};
use deosil_codes::{Clue, Game, PegRules, StrategyOptions, advise, check, deduce, strategy};
use deosil_fuzz::budget;

// A list goes up to the first empty line. The rest is read as clues, and as a tree.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (list, rest) = text.split_once("\n\n").unwrap_or((text, ""));
    let words = Game::words(&Source::new("list", list), None);
    let allowance = Allowance::default();
    let folded = words.clone().and_then(|game| game.in_ultra_mode().with_folded_accents(&allowance));
    let mut rules = PegRules::mastermind(2);
    rules.symbols = Some("red,rose,blue".to_owned());
    let pegs = Game::of_pegs(&rules, &allowance)
        .and_then(|game| game.with_secrets(&Source::new("list", list), &allowance));
    for game in
        [words.clone(), words.map(Game::in_hard_mode), folded, pegs, Game::bulls(2, 3)].iter().flatten()
    {
        let tree = check(game, &Source::new("tree", rest)).ok();
        let clues: Vec<Clue> = rest.split_whitespace().filter_map(|clue| game.clue(clue).ok()).collect();
        if let Ok(deduction) = deduce(game, &clues) {
            let advice = advise(game, &clues, tree.as_ref(), Duration::from_millis(2), &budget()).unwrap();
            assert_eq!(advice.is_none(), deduction.candidates.is_empty());
        }
        let _ = strategy(game, &StrategyOptions::default(), &budget());
    }
});
