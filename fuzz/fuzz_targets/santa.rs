#![no_main]

use deosil_base::Source;
use deosil_fuzz::budget;
use deosil_twisty::{Santa, SolveOptions, Solver};

// A `puzzle_info.csv`, and after a `~` a `puzzles.csv`, which is also read as a submission.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (info, rows) = text.split_once('~').unwrap_or((text, ""));
    let (info, rows) = (Source::new("info", info), Source::new("rows", rows));
    let _ = Santa::submission(&rows);
    let mut options = SolveOptions::default();
    options.is_anytime = true;
    for (puzzle, positions) in
        Santa::read(&info).and_then(|santa| santa.positions(&rows)).iter().flatten().take(2)
    {
        let _ = Solver::new(puzzle, options).solve(&positions[0], &budget());
    }
});
