//! Whole searches from a cold start, through the public API.

use deosil_base::{Budget, Source};
use deosil_twisty::{CensusOptions, Puzzle, SolveOptions, Solver};

fn main() {
    divan::main();
}

#[divan::bench(args = ["rings", "2x2x2", "pyraminx"], sample_count = 5)]
fn census(name: &str) -> usize {
    let puzzle = Puzzle::builtin(name).unwrap();
    let census = deosil_twisty::census(&puzzle, CensusOptions::default(), &Budget::default()).unwrap();
    census.counts.len()
}

#[divan::bench(args = ["rings-numbered: (L R2 L3 R')3 L2 R", "3x3x3: R U2 F' L D2 B R' U F2 D' L2 B U'"], sample_count = 5)]
fn solve(case: &str) -> usize {
    let (name, scramble) = case.split_once(':').unwrap();
    let puzzle = Puzzle::builtin(name).unwrap();
    let state = puzzle.apply(puzzle.goal(), &Source::new("scramble", scramble)).unwrap();
    let position = puzzle.position(name, state).unwrap();
    Solver::new(&puzzle, SolveOptions::default()).solve(&position, &Budget::default()).unwrap().lower_bound
}
