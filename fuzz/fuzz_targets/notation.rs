#![no_main]

use deosil_base::Source;
use deosil_fuzz::{PUZZLES, solve_alg};
use deosil_twisty::Metric;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("moves", text);
    for puzzle in &*PUZZLES {
        let _ = puzzle.apply(puzzle.goal(), &source);
        if let Ok(restricted) = puzzle.clone().with_moves(&source) {
            solve_alg(&restricted, text);
        }
    }
    let _ = PUZZLES[1].check(
        &PUZZLES[1].position("goal", PUZZLES[1].goal().clone()).unwrap(),
        &source,
        Metric::Step,
    );
});
