//! Whole searches from a cold start. The greedy ones time the reply kernel, and the exact ones the scans.

use deosil_base::Budget;
use deosil_codes::{Game, Rule, StrategyOptions, strategy};

fn main() {
    divan::main();
}

fn total(game: &Game, rule: Rule, openers: &[&str]) -> u64 {
    let mut options = StrategyOptions::default();
    options.rule = rule;
    options.openers = openers.iter().map(|&opener| opener.to_owned()).collect();
    strategy(game, &options, &Budget::default()).unwrap().tree.unwrap().total()
}

#[divan::bench(args = [Rule::Total, Rule::Worst, Rule::Entropy], sample_count = 5)]
fn mastermind_4x7(rule: Rule) -> u64 {
    total(&Game::mastermind(4, 7).unwrap(), rule, &[])
}

#[divan::bench(args = [Rule::Total, Rule::Entropy], sample_count = 5)]
fn english_words_from_trace(rule: Rule) -> u64 {
    total(&Game::english_words(), rule, &["trace"])
}
