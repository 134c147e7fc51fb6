#![no_main]

use deosil_base::Source;
use deosil_contest::{Problem, Verdict};
use deosil_dice::{Puzzle, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("input", bytes) else { return };
    for problem in [Problem::Rings, Problem::Ship, Problem::Settlers, Problem::Bulls, Problem::Island] {
        if let Ok(output) = problem.solve(&source) {
            assert_eq!(problem.check(&source, &Source::new("output", output)), Ok(Verdict::Accepted));
        }
    }
    Problem::Island.check(&Source::new("input", "2 2 1 1 2 3 2"), &source).unwrap();
    Problem::Ship.check(&Source::new("input", "2 A man B rat"), &source).unwrap();
    for rules in [
        Rules::default(),
        Rules::default().with_faces(2).with_same("69"),
        Rules::default().with_shared_letters(),
    ] {
        if let Ok(puzzle) = Puzzle::read(&source, &rules) {
            deosil_dice::solve(&puzzle, 3, &deosil_fuzz::budget());
            let _ = deosil_dice::explain(&puzzle, &deosil_fuzz::budget());
        }
    }
});
