//! Solving, explaining, setting and designing, inside the library.
//!
//! DEOSIL_BENCH_WORDS can name a file with a puzzle to solve. Otherwise one is generated.

use deosil_base::{Budget, Source};
use deosil_dice::{Difficulty, Puzzle, Rules, Words};
use divan::Bencher;

fn main() {
    divan::main();
}

fn source() -> Source {
    let generated = || {
        deosil_dice::generate(
            &Words::english(),
            &Words::default(),
            &Rules::default(),
            Some(Difficulty::Hard),
            &Budget::default(),
        )
        .unwrap()
        .words
        .join(" ")
    };
    Source::new(
        "puzzle",
        std::env::var("DEOSIL_BENCH_WORDS")
            .map_or_else(|_| generated(), |path| std::fs::read_to_string(path).unwrap()),
    )
}

#[divan::bench]
fn read_solve_and_count(bencher: Bencher) {
    let (source, budget) = (source(), Budget::default());
    bencher.bench(|| deosil_dice::solve(&Puzzle::read(&source, &Rules::default()).unwrap(), 10, &budget));
}

#[divan::bench]
fn explain(bencher: Bencher) {
    let (puzzle, budget) = (Puzzle::read(&source(), &Rules::default()).unwrap(), Budget::default());
    bencher.bench(|| deosil_dice::explain(&puzzle, &budget));
}

#[divan::bench(args = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard])]
fn generate(bencher: Bencher, difficulty: Difficulty) {
    let mut seed = 0;
    bencher.bench_local(|| {
        seed += 1;
        deosil_dice::generate(
            &Words::english(),
            &Words::default(),
            &Rules::default(),
            Some(difficulty),
            &Budget::default().with_seed(seed),
        )
    });
}

#[divan::bench(args = [3, 4], sample_count = 3)]
fn design(dice: usize) -> usize {
    deosil_dice::design(
        &Words::english(),
        &Words::default(),
        &Rules::default().with_dice(dice),
        &Budget::default(),
    )
    .unwrap()
    .spelled
}
