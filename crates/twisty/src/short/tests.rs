//! Each method alone must solve what the plain model then replays. The race as a whole is tested with the solver.

use deosil_base::{Budget, Source};
use fastrand::Rng;

use super::board::Board;
use super::cycles::CycleSolver;
use super::job::Job;
use super::ladder::{Ladder, Plan};
use super::minkwitz::WordTable;
use super::words::{Algebra, Word, after, product};
use crate::compile::Layout;
use crate::formats::{Format, Santa};
use crate::kernel::Picker;
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::testing::{random_metric, random_puzzle, rng};

/// A puzzle, and a random position of it.
pub(super) struct Case {
    pub(super) puzzle: Puzzle,
    metric: Metric,
    pub(super) space: Space,
    pub(super) algebra: Algebra,
    pub(super) board: Board,
    pub(super) state: State,
    start: Vec<u16>,
}

impl Case {
    /// `None` if the puzzle has no turns, or too many.
    pub(super) fn new(puzzle: Puzzle, metric: Metric, rng: &mut Rng) -> Option<Self> {
        let space = Space::new(&puzzle, Layout::new(&puzzle, puzzle.goal()), metric).ok()?;
        if space.turns.all.is_empty() {
            return None;
        }
        let algebra = Algebra::new(&space, metric);
        let turns: Vec<_> = space.turns.all.iter().map(|turn| &turn.shuffle).collect();
        let board = Board::new(&algebra, &turns, &space.layout.encode(puzzle.goal()));
        let moves = puzzle.generator_transforms();
        let mut state = puzzle.goal().clone();
        // The length is odd or even, so that both parities occur.
        for _ in 0..rng.usize(2000..2002) {
            state = moves[rng.usize(..moves.len())].apply(&state);
        }
        let start = board.encode(&space.layout.encode(&state)).unwrap();
        Some(Self { puzzle, metric, space, algebra, board, state, start })
    }

    pub(super) fn assert_solved_by(&self, word: &[u16]) {
        let turns = word.iter().map(|&turn| &self.space.turns.all[usize::from(turn)]);
        let moves: Vec<String> =
            turns.map(|turn| self.puzzle.spell(self.puzzle.generators[turn.generator], turn.power)).collect();
        let position = self.puzzle.position("case", self.state.clone()).unwrap();
        let replay =
            self.puzzle.check(&position, &Source::new("moves", moves.join(" ")), self.metric).unwrap();
        assert_eq!(replay.fault, None);
    }

    pub(super) fn job<'a>(&'a self, work: f64, budget: &'a Budget) -> Job<'a> {
        Job { board: &self.board, algebra: &self.algebra, start: &self.start, work, budget }
    }

    /// The first solution by 3-cycles, in rounds that grow as those of a race do.
    fn solution_by_cycles(&self, rng: &mut Rng) -> Word {
        let budget = Budget::default().with_threads(1);
        let mut solver = CycleSolver::default();
        for round in 0..8 {
            let job = self.job(2e6 * 3f64.powi(round), &budget);
            if let Some(completion) = solver.solve(job, rng).unwrap() {
                return completion.word;
            }
        }
        panic!("no round found a solution");
    }
}

pub(super) fn random_cases(count: usize, most_slots: usize, mut check: impl FnMut(&Case, &mut Rng)) {
    let mut rng = rng();
    let mut scrambled = 0;
    for _ in 0..count {
        let puzzle = random_puzzle(&mut rng, most_slots, false);
        let metric = random_metric(&mut rng);
        println!("by {metric}:\n{}", puzzle.write(Format::Toml).unwrap().text);
        if let Some(case) = Case::new(puzzle, metric, &mut rng) {
            check(&case, &mut rng);
            scrambled += usize::from(case.start != case.board.goal);
        }
    }
    assert!(scrambled >= count / 4, "only {scrambled} of {count} cases had anything to solve");
}

#[test]
fn cycles_and_their_core_solve_any_puzzle() {
    random_cases(80, 12, |case, rng| case.assert_solved_by(&case.solution_by_cycles(rng)));
}

#[test]
fn the_last_resort_solves_any_puzzle() {
    let budget = Budget::default();
    random_cases(80, 8, |case, rng| {
        let word = WordTable::new(&case.board).solve(case.job(1e11, &budget), rng);
        case.assert_solved_by(&word.unwrap().unwrap());
    });
}

#[test]
fn tidying_keeps_the_effect_and_never_lengthens() {
    random_cases(60, 8, |case, rng| {
        let word: Word = (0..40).map(|_| case.algebra.random_turn(rng)).collect();
        let tidy = case.algebra.tidy(word.clone());
        assert!(tidy.len() <= word.len());
        assert_eq!(product(&case.board.turns, &tidy), product(&case.board.turns, &word));
        assert_eq!(case.algebra.tidy([word.clone(), case.algebra.inverse(&word)].concat()), Word::new());
    });
}

#[test]
fn a_ladder_finds_a_short_way_for_the_cube() {
    let mut rng = Rng::with_seed(1);
    let budget = Budget::default();
    let case = Case::new(Puzzle::builtin("3x3x3").unwrap(), Metric::Turn, &mut rng).unwrap();
    let plan = Plan::new(&case.board, &case.algebra, &mut rng, &budget);
    let ladder = Ladder::new(&case.board, &case.algebra, &plan, 1 << 16, 0.9, &budget).unwrap();
    let word = ladder.climb(&case.board, &case.algebra, &case.start, 1, &budget).unwrap()[0].concat();
    case.assert_solved_by(&word);
    assert_eq!(after(&case.start, &case.board.turns, &word), case.board.goal);
    assert!(word.len() <= 30, "{}", word.len());
}

#[test]
fn large_puzzles_get_solutions_of_a_fair_length() {
    let mut rng = Rng::with_seed(1);
    for (name, most) in [("5x5x5", 400), ("megaminx", 300)] {
        let case = Case::new(Puzzle::builtin(name).unwrap(), Metric::Turn, &mut rng).unwrap();
        let word = case.solution_by_cycles(&mut rng);
        case.assert_solved_by(&word);
        assert!(word.len() <= most, "{name}: {}", word.len());
    }
}

#[test]
fn the_picker_is_a_plain_shuffle() {
    let mut rng = rng();
    for points in [3, 16, 17, 48, 100, 256] {
        let picker = Picker::new(points).unwrap();
        let [from, indices]: [Vec<u8>; 2] =
            [0; 2].map(|_| (0..picker.width()).map(|_| rng.usize(..picker.width()) as u8).collect());
        let mut picked = vec![0; picker.width()];
        picker.pick(&from, &indices, &mut picked);
        assert_eq!(picked, indices.iter().map(|&index| from[usize::from(index)]).collect::<Vec<u8>>());
    }
}

const WREATH: &str =
    "puzzle_type,allowed_moves\nwreath,\"{'l': [1, 2, 3, 4, 0, 5, 6, 7], 'r': [5, 1, 7, 3, 4, 6, 2, 0]}\"\n";

#[test]
fn a_submission_reads_back_as_it_was_written() {
    let info = Source::new("info", WREATH);
    let santa = Santa::read(&info).unwrap();
    let rows = "id,puzzle_type,solution_state,initial_state,num_wildcards\n7,wreath,A;A;A;A;B;B;B;B,B;A;A;A;A;B;B;B,0";
    let (_, positions) = santa.positions(&Source::new("rows", rows)).unwrap().remove(0);
    for sequence in ["", "l", "l' r r l"] {
        let moves: Vec<String> = sequence.split_whitespace().map(str::to_owned).collect();
        let submission =
            Santa::SUBMISSION_HEADING.to_owned() + &Santa::submission_line(&positions[0], &moves);
        assert_eq!(Santa::submission(&Source::new("submission", submission)).unwrap()["7"], sequence);
    }
}

#[test]
fn faults_in_santas_files_name_their_line() {
    let info = Source::new("info", WREATH);
    let rows =
        ["1,globe,A,A,0", "1,wreath,A;B,A;B,0", "1,wreath,A;A;A;A;B;B;B;B,A;A;A;A;B;B;B;C,0", "1,wreath,A"];
    for (row, cause) in rows.into_iter().zip(["no type `globe`", "2 slots", "no label `C`", "3 fields"]) {
        let rows = Source::new(
            "rows",
            format!("id,puzzle_type,solution_state,initial_state,num_wildcards\n\n{row}\n"),
        );
        let error = Santa::read(&info).unwrap().positions(&rows).unwrap_err();
        assert!(error.message().contains(cause) && error.place().unwrap().line == 3, "{error}");
    }
    assert!(
        Puzzle::read(&Source::new("info", WREATH.replace("[1, 2,", "[2, 2,")))
            .unwrap_err()
            .message()
            .contains("twice")
    );
}
