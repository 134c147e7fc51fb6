use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use deosil_base::{Budget, Cancel, Source, Status, Stop};
use fastrand::Rng;

use super::{Answer, Solver};
use crate::census::{CensusOptions, census};
use crate::formats::Santa;
use crate::model::{Label, Metric, Piece, Puzzle, State};
use crate::search::SolveOptions;
use crate::testing::{
    SMALL, Walker, budget, for_small_puzzles, read, reassembled, rng, search_tunings, sorted,
};

/// A solver with each tuning.
fn solvers(puzzle: &Puzzle, options: SolveOptions) -> [Solver<'_>; 3] {
    search_tunings().map(|tuning| Solver::tuned(puzzle, options, tuning))
}

fn by(metric: Metric) -> SolveOptions {
    SolveOptions { metric, ..Default::default() }
}

/// Each solver must prove `expected` the shortest length, or with `None` prove the position impossible.
fn assert_shortest(solvers: &mut [Solver<'_>], state: &State, budget: &Budget, expected: Option<usize>) {
    let status = if expected.is_some() { Status::Exact } else { Status::Impossible };
    for solver in solvers {
        let position = solver.puzzle().position("test", state.clone()).unwrap();
        let answer = solver.solve(&position, budget).unwrap();
        assert_eq!(
            (answer.status, answer.moves.as_ref().map(Vec::len), answer.stop),
            (status, expected, None),
            "{:?}: {answer:?}",
            solver.puzzle().labels(state)
        );
    }
}

fn scrambled(puzzle: &Puzzle, moves: &str) -> State {
    puzzle.apply(puzzle.goal(), &Source::new("moves", moves)).unwrap()
}

/// The list, which must have the same solutions with each tuning.
fn all_solutions(puzzle: &Puzzle, state: State, metric: Metric, slack: usize) -> Vec<String> {
    let position = puzzle.position("test", state).unwrap();
    let options = SolveOptions { slack: Some(slack), ..by(metric) };
    let [small, _, released] = solvers(puzzle, options).map(|mut solver| {
        let mut all = Vec::new();
        let report = |moves: &[String]| {
            all.push(moves.join(" "));
            ControlFlow::Continue(())
        };
        let answer = solver.solve_each(&position, &Budget::default(), report).unwrap();
        assert_eq!((answer.status, answer.solutions), (Status::Exact, all.len() as u64));
        all
    });
    assert_eq!(small.len(), released.len());
    assert_eq!(BTreeSet::from_iter(&small), BTreeSet::from_iter(&released));
    released
}

#[test]
fn lengths_and_impossibility_equal_a_plain_search() {
    for_small_puzzles(300, 5000, true, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        let budget = budget(rng);
        let mut solvers = solvers(puzzle, by(metric));
        for _ in 0..6 {
            let (state, distance) = all[rng.usize(..all.len())];
            assert_shortest(&mut solvers, state, &budget, Some(distance));
            let other = reassembled(puzzle, state, rng);
            assert_shortest(&mut solvers, &other, &budget, distances.get(&other).copied());
        }
    });
}

#[test]
fn open_goals_equal_a_plain_search() {
    let mut compared = 0;
    for_small_puzzles(300, 2000, true, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        let open = |piece: &Piece| Piece {
            label: if rng.bool() { Label::ANY } else { piece.label },
            ..piece.with_modulus(if rng.bool() { 1 } else { piece.modulus })
        };
        let (middle, _) = all[all.len() / 2];
        let goal = State(middle.0.iter().map(open).collect());
        println!("to {:?}", puzzle.labels(&goal));
        let mut aimed = puzzle.clone();
        aimed.aim_at(vec![goal.clone()]).unwrap();
        for _ in 0..3 {
            let start = reassembled(puzzle, all[rng.usize(..all.len())].0, rng);
            if aimed.position("test", start.clone()).is_err() || puzzle.illegal_piece(&start).is_some() {
                continue;
            }
            let Some(reached) = Walker::new(puzzle, metric).distances(std::slice::from_ref(&start), 5000)
            else {
                continue;
            };
            let solved = reached.iter().filter(|(state, _)| state.satisfies(&goal));
            let expected = solved.map(|(_, &distance)| distance).min();
            assert_shortest(&mut solvers(&aimed, by(metric)), &start, &budget(rng), expected);
            compared += 1;
        }
    });
    assert!(compared > 300, "only {compared} positions were compared");
}

#[test]
fn symmetric_and_starved_searches_agree_with_a_census() {
    let mut rng = Rng::with_seed(2);
    for (name, metric, memory) in [
        ("skewb", Metric::Turn, 64 << 20),
        ("2x2x2", Metric::Step, 64 << 20),
        ("2x2x2", Metric::Turn, 100_000),
        ("rings-5-7-1-3", Metric::Step, 100_000),
    ] {
        let puzzle = Puzzle::builtin(name).unwrap();
        let mut solvers = solvers(&puzzle, by(metric));
        for depth in [3, 7, 11] {
            let options = CensusOptions { metric, max_depth: Some(depth), farthest: 4 };
            let states = census(&puzzle, options, &Budget::default()).unwrap().farthest;
            assert_eq!(states.len(), 4, "{name}");
            for state in states {
                assert_shortest(&mut solvers, &state, &budget(&mut rng).with_memory(memory), Some(depth));
            }
        }
    }
}

#[test]
fn lists_equal_a_plain_enumeration() {
    fn extend(puzzle: &Puzzle, state: &State, path: &str, left: usize, found: &mut BTreeSet<String>) {
        if *state == puzzle.start {
            found.insert(path.trim().to_owned());
        } else if left > 0 {
            let last = path.rsplit(' ').next().unwrap();
            for token in ["L", "L2", "L'", "R", "R2", "R'", "R2'"] {
                if !last.starts_with(&token[..1]) {
                    let next = puzzle.apply(state, &Source::new("move", token)).unwrap();
                    extend(puzzle, &next, &format!("{path} {token}"), left - 1, found);
                }
            }
        }
    }
    let puzzle = read("goal = 'a a b b c c d'\n[moves]\nL = '(1 2 3 4)'\nR = '(1 5 6 2 7)'");
    for (scramble, slack) in [("L R", 4), ("L R2 L' R L2", 2), ("R L R L R L R", 0)] {
        let state = scrambled(&puzzle, scramble);
        let listed = all_solutions(&puzzle, state.clone(), Metric::Turn, slack);
        let mut expected = BTreeSet::new();
        extend(&puzzle, &state, "", listed[0].split(' ').count() + slack, &mut expected);
        assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (expected.len(), expected));
    }
}

#[test]
fn commuting_moves_are_listed_in_one_order() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    assert_eq!(all_solutions(&cube, scrambled(&cube, "D U2 L"), Metric::Turn, 0), ["L' U2 D'"]);
    assert_eq!(all_solutions(&cube, scrambled(&cube, "D U2 L"), Metric::Step, 1), ["L' U U D'"]);
}

#[test]
fn a_goal_too_open_to_list_is_still_solved() {
    let cube = Puzzle::builtin("4x4x4").unwrap();
    // One of four identical centres is pinned, so the other three could lie anywhere.
    let mut goal = cube.labels(cube.goal());
    for (slot, label) in goal.iter_mut().enumerate() {
        if ![32, 36, 40].contains(&slot) {
            *label = "?".into();
        }
    }
    let cube = cube.with_goal(&Source::new("goal", goal.join(" "))).unwrap();
    assert_shortest(
        &mut solvers(&cube, by(Metric::Turn)),
        &scrambled(&cube, "2R"),
        &Budget::default(),
        Some(1),
    );
}

#[test]
fn states_wider_than_any_vector_are_solved() {
    let cube = Puzzle::builtin("12x12x12").unwrap();
    let state = scrambled(&cube, "3R U 5F2");
    assert_shortest(&mut solvers(&cube, by(Metric::Turn)), &state, &Budget::default(), Some(3));
}

#[test]
fn a_stopped_search_keeps_its_lower_bound_and_says_what_stopped_it() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let position = cube.position("test", scrambled(&cube, "R U F D L B")).unwrap();
    let cancel = Cancel::default();
    cancel.cancel();
    let budget = Budget::default;
    for (max_length, budget, lower_bound, stop, reason) in [
        (Some(4), budget(), 5, Stop::Bound, "the limit of 4 moves was reached"),
        (None, budget().with_time(Duration::ZERO), 0, Stop::Time, "the time limit was reached"),
        (None, budget().with_cancel(cancel), 0, Stop::Cancelled, "the search was interrupted"),
    ] {
        for is_anytime in [false, true] {
            let options = SolveOptions { max_length, is_anytime, ..Default::default() };
            let answer = Solver::new(&cube, options).solve(&position, &budget).unwrap();
            assert_eq!(
                (answer.status, answer.lower_bound, answer.moves),
                (Status::Unknown, lower_bound, None)
            );
            assert_eq!((answer.stop, answer.reason.as_deref()), (Some(stop), Some(reason)));
        }
    }
}

#[test]
fn a_list_that_its_caller_ends_is_cancelled() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let position = cube.position("test", scrambled(&cube, "R U")).unwrap();
    let mut solver = Solver::new(&cube, SolveOptions { slack: Some(2), ..Default::default() });
    let answer = solver.solve_each(&position, &Budget::default(), |_| ControlFlow::Break(())).unwrap();
    assert_eq!((answer.status, answer.stop, answer.solutions), (Status::Unknown, Some(Stop::Cancelled), 1));
}

#[test]
fn an_owning_solver_keeps_its_tables_on_another_thread() {
    let filled = Arc::new(AtomicUsize::new(0));
    let counter = filled.clone();
    let budget = Budget::default().with_progress(move |line| {
        if line.starts_with("filling") {
            counter.fetch_add(1, Ordering::Relaxed);
        }
    });
    let cube = Arc::new(Puzzle::builtin("3x3x3").unwrap());
    let state = scrambled(&cube, "R U F D L B R2 U'");
    let mut solvers = [Solver::owning(cube.clone(), SolveOptions::default())];
    assert_shortest(&mut solvers, &state, &budget, Some(8));
    assert!(filled.swap(0, Ordering::Relaxed) > 0);

    let nearer = scrambled(&cube, "R U F D");
    std::thread::spawn(move || assert_shortest(&mut solvers, &nearer, &budget, Some(4))).join().unwrap();
    assert_eq!(filled.load(Ordering::Relaxed), 0);
    assert_eq!(Arc::strong_count(&cube), 1);
}

#[test]
fn an_owning_solver_proves_positions_impossible() {
    for_small_puzzles(30, 2000, true, |puzzle, metric, distances, rng| {
        let mut solvers = [Solver::owning(puzzle.clone(), by(metric))];
        for _ in 0..4 {
            let state = reassembled(puzzle, puzzle.goal(), rng);
            assert_shortest(&mut solvers, &state, &budget(rng), distances.get(&state).copied());
        }
    });
}

fn anytime(metric: Metric) -> SolveOptions {
    SolveOptions { is_anytime: true, ..by(metric) }
}

fn patient() -> Budget {
    Budget::default().with_threads(1).with_memory(64 << 20).with_time(Duration::from_secs(600))
}

/// With the small tuning the exact search has no head start, so the other methods run on small puzzles too.
#[test]
fn the_race_ends_at_the_true_distance() {
    for_small_puzzles(40, 20_000, true, |puzzle, metric, distances, rng| {
        let mut solvers = solvers(puzzle, anytime(metric));
        for &(state, distance) in rng.choose_multiple(&sorted(distances), 3) {
            assert_shortest(&mut solvers, state, &patient(), Some(distance));
        }
    });
}

#[test]
fn a_length_that_is_enough_is_met_or_else_the_shortest_is_proved() {
    let mut unproved = 0;
    for_small_puzzles(60, 20_000, true, |puzzle, metric, distances, rng| {
        // With open slots, the states that a goal stands for have to be searched for.
        let mut puzzle = puzzle.clone();
        let is_partial = !puzzle.bandages.any() && rng.usize(..3) == 0;
        if is_partial {
            for slot in rng.choose_multiple(0..puzzle.slots(), 2) {
                puzzle.goals.iter_mut().for_each(|goal| goal.0[slot] = Piece::new(Label::ANY, 0, 1));
            }
        }
        let enough = rng.usize(..12);
        let mut exact = Solver::new(&puzzle, by(metric));
        let mut solvers = solvers(&puzzle, SolveOptions { enough: Some(enough), ..anytime(metric) });
        for &(state, _) in rng.choose_multiple(&sorted(distances), 3) {
            let position = puzzle.position("test", state.clone()).unwrap();
            let distance = exact.solve(&position, &patient()).unwrap().lower_bound;
            for solver in &mut solvers {
                let answer = solver.solve(&position, &patient()).unwrap();
                let length = answer.moves.as_ref().unwrap().len();
                assert!(answer.lower_bound <= distance && length <= enough.max(distance), "{answer:?}");
                let is_proved = answer.lower_bound == length;
                let expected =
                    if is_proved { (Status::Exact, None) } else { (Status::Found, Some(Stop::Bound)) };
                assert_eq!((answer.status, answer.stop), expected);
                assert!(is_proved || length <= enough, "{answer:?}");
                unproved += usize::from(!is_proved);
            }
        }
    });
    assert!(unproved >= 10, "only {unproved} searches stopped before a proof");
}

#[test]
fn a_wave_gives_each_position_the_answer_of_a_plain_search() {
    let mut answered = 0;
    for_small_puzzles(60, 5000, true, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        let states = (0..20).map(|_| match all[rng.usize(..all.len())].0 {
            state if rng.bool() => state.clone(),
            state => reassembled(puzzle, state, rng),
        });
        let positions: Vec<_> = states.map(|state| puzzle.position("test", state).unwrap()).collect();
        let budget = patient().with_threads(3);
        for mut solver in solvers(puzzle, SolveOptions { is_anytime: rng.bool(), ..by(metric) }) {
            solver.solve(&positions[0], &budget).unwrap();
            let answers = solver.wave(positions.iter(), Duration::MAX, &budget).answers;
            assert_eq!(answers.len(), positions.len());
            for (position, answer) in positions.iter().zip(answers) {
                let Some(Answer { status, moves, .. }) = answer else { continue };
                let distance = distances.get(position.state()).copied();
                let expected = if distance.is_some() { Status::Exact } else { Status::Impossible };
                assert_eq!((status, moves.as_ref().map(Vec::len)), (expected, distance));
                answered += 1;
            }
        }
    });
    assert!(answered >= 1000, "only {answered} positions were answered");
}

#[test]
fn helpers_sprint_with_the_solvers_tables_and_leave_what_needs_a_race() {
    let (cube, mut rng) = (Puzzle::builtin("3x3x3").unwrap(), rng());
    let mut scramble =
        || (0..60).map(|_| cube.generators()[rng.usize(..6)].clone()).collect::<Vec<_>>().join(" ");
    let positions: Vec<_> =
        (0..12).map(|_| cube.position("test", scrambled(&cube, &scramble())).unwrap()).collect();
    let budget = patient().with_threads(3);
    let mut solver = Solver::new(&cube, SolveOptions { enough: Some(24), ..anytime(Metric::Turn) });
    let wave = |solver: &mut Solver<'_>| solver.wave(positions.iter(), Duration::MAX, &budget).answers;
    assert!(wave(&mut solver).iter().all(Option::is_none));

    solver.solve(&positions[0], &budget).unwrap();
    let answers = [wave(&mut solver.helper()), wave(&mut solver)];
    for (position, answer) in answers.iter().flat_map(|answers| positions.iter().zip(answers)) {
        let moves = answer.as_ref().unwrap().moves.as_ref().unwrap();
        let replay = cube.check(position, &Source::new("moves", moves.join(" ")), Metric::Turn).unwrap();
        assert!(moves.len() <= 24 && replay.fault.is_none());
    }
}

#[test]
fn a_known_solution_that_is_short_enough_ends_all_but_an_easy_search() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let hard = "R U2 F' L D2 B R' U F2 D' L2 B' U' R2";
    let undone = "R2 U B L2 D F2 U' R B' D2 L' F U2 R'";
    for (scramble, known, status, moves) in
        [(hard, undone, Status::Found, undone), ("R U", "U' F F' R'", Status::Exact, "U' R'")]
    {
        let position = cube.position("test", scrambled(&cube, scramble)).unwrap();
        let position = cube.with_known_solution(&position, &Source::new("known", known)).unwrap();
        let options = SolveOptions { enough: Some(14), ..anytime(Metric::Turn) };
        let answer = Solver::new(&cube, options).solve(&position, &patient()).unwrap();
        assert_eq!((answer.status, answer.moves.unwrap().join(" ").as_str()), (status, moves));
    }
}

#[test]
fn the_race_ends_at_the_nearest_state_that_wildcards_allow() {
    let info = "puzzle_type,allowed_moves\nwreath,\"{'l': [1, 2, 3, 4, 0, 5, 6, 7], 'r': [5, 1, 7, 3, 4, 6, 2, 0]}\"\n";
    let info = Source::new("info", info);
    let mut rng = rng();
    for _ in 0..20 {
        let goal = ["C;A;C;A;A;B;B;B", "a;b;c;d;e;f;g;h"][rng.usize(..2)];
        let mut start: Vec<&str> = goal.split(';').collect();
        rng.shuffle(&mut start);
        let start = start.join(";");
        let wildcards = [2, 3, 5, 20][rng.usize(..4)];
        let rows = format!(
            "id,puzzle_type,solution_state,initial_state,num_wildcards\n7,wreath,{goal},{start},{wildcards}"
        );
        let (puzzle, positions) =
            Santa::read(&info).unwrap().positions(&Source::new("rows", rows)).unwrap().remove(0);
        let distances =
            Walker::new(&puzzle, Metric::Step).distances(&[positions[0].state.clone()], 50_000).unwrap();
        let near = distances.iter().filter(|(state, _)| state.misses(puzzle.goal()) <= wildcards);
        let nearest = near.map(|(_, &distance)| distance).min();
        let answer =
            Solver::tuned(&puzzle, anytime(Metric::Turn), SMALL).solve(&positions[0], &patient()).unwrap();
        assert_eq!(answer.moves.as_ref().map(Vec::len), nearest);
    }
}
