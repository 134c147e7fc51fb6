#![no_main]

use std::time::Duration;

use deosil_base::Source;
use deosil_codes::{Clue, Game, StrategyOptions, advise, check, deduce, strategy};
use deosil_fuzz::budget;

// The first line is a word list. The rest is read as clues, and as a tree.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (list, rest) = text.split_once('\n').unwrap_or((text, ""));
    let words = Game::words(&Source::new("list", list), None);
    for game in [words.clone(), words.map(Game::in_hard_mode), Game::bulls(2, 3)].iter().flatten() {
        let tree = check(game, &Source::new("tree", rest)).ok();
        let clues: Vec<Clue> = rest.split_whitespace().filter_map(|clue| game.clue(clue).ok()).collect();
        if let Ok(deduction) = deduce(game, &clues) {
            let advice = advise(game, &clues, tree.as_ref(), Duration::from_millis(2), &budget()).unwrap();
            assert_eq!(advice.is_none(), deduction.candidates.is_empty());
        }
        let _ = strategy(game, &StrategyOptions::default(), &budget());
    }
});
