//! What the fuzz targets share. Whatever a reader accepts is also used, so that nothing invalid slips through.

use std::sync::LazyLock;
use std::time::Duration;

use deosil_base::{Budget, Source};
use deosil_twisty::{CensusOptions, Format, Puzzle, SolveOptions, Solver};

/// Small puzzles that between them have twists, ignored twists, identical pieces and bandages.
pub static PUZZLES: LazyLock<[Puzzle; 2]> = LazyLock::new(|| {
    let sets = "sets = [{ name = 'A', slots = 4, twists = 4 }, { name = 'B', slots = 3 }]\ngoal = '1 2:? 3:1/2 4 1 1 2'\n";
    let moves = "[moves]\nR = '(1:1 2 3)(5 6)'\nU = '(3 4:2)(6 7)'\nR2 = '(1 4)'\n";
    ["", "blocks = [{ A = '1 4' }]\nillegal = [{ slot = 5, labels = '2' }]\n"]
        .map(|bandages| Puzzle::read(&Source::new("fuzz", format!("{sets}{bandages}{moves}"))).unwrap())
});

pub fn budget() -> Budget {
    static BUDGET: LazyLock<Budget> =
        LazyLock::new(|| Budget::default().with_threads(1).with_memory(4 << 20));
    BUDGET.clone().with_time(Duration::from_millis(5))
}

/// Reads `bytes` as the file `name`, and puts the puzzle through every verb.
pub fn definition(name: &str, bytes: &[u8]) {
    let Ok(puzzle) = Source::decode(name, bytes).and_then(|source| Puzzle::read(&source)) else { return };
    let goal = puzzle.labels(puzzle.goal());
    assert_eq!(&puzzle.state(&Source::new("goal", goal.join(" "))).unwrap(), puzzle.goal());
    for (format, name) in [(Format::Toml, "a.toml"), (Format::Tws, "a.tws"), (Format::KPuzzle, "a.json")] {
        if let Ok(export) = puzzle.write(format) {
            assert_eq!(Puzzle::read(&Source::new(name, export.text)).unwrap().sets(), puzzle.sets());
        }
    }
    if goal.len() < 100 {
        deosil_twisty::info(&puzzle, &budget());
        let _ = deosil_twisty::census(&puzzle, CensusOptions::default(), &budget());
        solve_alg(&puzzle, &puzzle.generators().join(" "));
    }
}

pub fn solve_alg(puzzle: &Puzzle, moves: &str) {
    let state = puzzle.apply(puzzle.goal(), &Source::new("moves", moves));
    if let Ok(position) = state.and_then(|state| puzzle.position("fuzz", state)) {
        let _ = Solver::new(puzzle, SolveOptions::default()).solve(&position, &budget());
    }
}
