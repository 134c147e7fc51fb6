#![no_main]

use deosil_base::Source;
use deosil_fuzz::{PUZZLES, budget, solve_alg};
use deosil_twisty::{CensusOptions, SolveOptions, Solver};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for source in ["a.scr", "a.txt"].into_iter().filter_map(|name| Source::decode(name, bytes).ok()) {
        for puzzle in &*PUZZLES {
            for position in puzzle.positions(&source, &budget()).iter().flatten().take(2) {
                let _ = Solver::new(puzzle, SolveOptions::default()).solve(position, &budget());
            }
            if let Ok(aimed) = puzzle.clone().with_goal(&source) {
                solve_alg(&aimed, "R R2 U");
                let _ = deosil_twisty::census(&aimed, CensusOptions::default(), &budget());
            }
        }
    }
});
