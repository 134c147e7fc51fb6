#![no_main]

use deosil_base::Source;
use deosil_fuzz::budget;
use deosil_twisty::{Metric, Santa, SolveOptions, Solver};

// A `puzzle_info.csv`, and after each `~` a `puzzles.csv` and a submission.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(3, '~');
    let [info, rows, submission] =
        ["info", "rows", "submission"].map(|name| Source::new(name, parts.next().unwrap_or_default()));
    let _ = Santa::submission(&submission);
    let mut options = SolveOptions::default();
    options.is_anytime = true;
    for (puzzle, positions) in
        Santa::read(&info).and_then(|santa| santa.positions(&rows)).iter().flatten().take(2)
    {
        let position = &positions[0];
        let replay = |submission: &Source| {
            let rows = Santa::submission_for(submission, [(puzzle, position)]).ok()?;
            Some(
                puzzle
                    .check(position, &Source::new("row", rows.get(position.name())?), Metric::Step)
                    .unwrap(),
            )
        };
        replay(&submission);
        if let Ok(answer) = Solver::new(puzzle, options).solve(position, &budget())
            && let Some(moves) = answer.moves
        {
            let text = Santa::SUBMISSION_HEADING.to_owned() + &Santa::accepted_line(puzzle, position, &moves);
            assert_eq!(replay(&Source::new("written", text)).unwrap().fault, None);
        }
    }
});
