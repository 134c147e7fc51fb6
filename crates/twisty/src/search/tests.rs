use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use deosil_base::{Budget, Source, Status};
use fastrand::Rng;

use super::meeting::Target;
use super::*;
use crate::compile::Layout;
use crate::model::{Label, Metric, Piece, Puzzle, State};
use crate::space::Space;
use crate::testing::{Walker, budget, for_small_puzzles, read, reassembled, sorted};

fn solver(puzzle: &Puzzle, metric: Metric, slack: Option<usize>) -> Solver<'_> {
    Solver::new(puzzle, SolveOptions { metric, slack, ..Default::default() })
}

/// The shortest length, or `None` if the position is proved impossible.
fn shortest(solver: &mut Solver<'_>, puzzle: &Puzzle, state: &State, budget: &Budget) -> Option<usize> {
    let answer = solver.solve(&puzzle.position("test", state.clone()).unwrap(), budget).unwrap();
    assert_eq!(
        answer.status,
        if answer.moves.is_some() { Status::Exact } else { Status::Impossible },
        "{answer:?}"
    );
    answer.moves.map(|moves| moves.len())
}

fn scrambled(puzzle: &Puzzle, moves: &str) -> State {
    puzzle.apply(puzzle.goal(), &Source::new("moves", moves)).unwrap()
}

fn all_solutions(puzzle: &Puzzle, state: State, metric: Metric, slack: usize) -> Vec<String> {
    let mut all = Vec::new();
    let report = |moves: &[String]| {
        all.push(moves.join(" "));
        ControlFlow::Continue(())
    };
    let answer = solver(puzzle, metric, Some(slack))
        .solve_each(&puzzle.position("test", state).unwrap(), &Budget::default(), report)
        .unwrap();
    assert_eq!((answer.status, answer.solutions), (Status::Exact, all.len() as u64));
    all
}

#[test]
fn lengths_and_impossibility_equal_a_plain_search() {
    for_small_puzzles(300, 5000, true, |puzzle, metric, distances, rng| {
        let (all, budget) = (sorted(distances), budget(rng));
        let mut solver = solver(puzzle, metric, None);
        for _ in 0..6 {
            let (state, distance) = all[rng.usize(..all.len())];
            assert_eq!(
                shortest(&mut solver, puzzle, state, &budget),
                Some(distance),
                "{:?}",
                puzzle.labels(state)
            );
            let other = reassembled(puzzle, state, rng);
            assert_eq!(
                shortest(&mut solver, puzzle, &other, &budget),
                distances.get(&other).copied(),
                "{:?}",
                puzzle.labels(&other)
            );
        }
    });
}

#[test]
fn open_goals_equal_a_plain_search() {
    for_small_puzzles(300, 2000, true, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        let open = |piece: &Piece| Piece {
            label: if rng.bool() { Label::ANY } else { piece.label },
            ..piece.with_modulus(if rng.bool() { 1 } else { piece.modulus })
        };
        let goal = State(all[all.len() / 2].0.0.iter().map(open).collect());
        let mut aimed = puzzle.clone();
        aimed.aim_at(vec![goal.clone()]).unwrap();
        for _ in 0..3 {
            let start = reassembled(puzzle, all[rng.usize(..all.len())].0, rng);
            let (Ok(_), None) = (aimed.position("test", start.clone()), puzzle.illegal_piece(&start)) else {
                continue;
            };
            let Some(reached) = Walker::new(puzzle, metric).distances(std::slice::from_ref(&start), 5000)
            else {
                continue;
            };
            let expected = reached
                .iter()
                .filter(|(state, _)| state.satisfies(&goal))
                .map(|(_, &distance)| distance)
                .min();
            let found = shortest(&mut solver(&aimed, metric, None), &aimed, &start, &budget(rng));
            assert_eq!(found, expected, "{:?} to {:?}", puzzle.labels(&start), puzzle.labels(&goal));
        }
    });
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
        let mut solver = solver(&puzzle, metric, None);
        for depth in [3, 7, 11] {
            let options = crate::CensusOptions { metric, max_depth: Some(depth), farthest: 4 };
            for state in crate::census(&puzzle, options, &Budget::default()).unwrap().farthest {
                assert_eq!(
                    shortest(&mut solver, &puzzle, &state, &budget(&mut rng).with_memory(memory)),
                    Some(depth),
                    "{name}"
                );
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
            for token in ["L", "L2", "L'", "R", "R2", "R'", "R2'"]
                .into_iter()
                .filter(|token| !path.rsplit(' ').next().unwrap().starts_with(&token[..1]))
            {
                extend(
                    puzzle,
                    &puzzle.apply(state, &Source::new("move", token)).unwrap(),
                    &format!("{path} {token}"),
                    left - 1,
                    found,
                );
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
    goal.iter_mut()
        .enumerate()
        .filter(|(slot, _)| ![32, 36, 40].contains(slot))
        .for_each(|(_, label)| *label = "?".into());
    let cube = cube.with_goal(&Source::new("goal", goal.join(" "))).unwrap();
    assert_eq!(
        shortest(&mut solver(&cube, Metric::Turn, None), &cube, &scrambled(&cube, "2R"), &Budget::default()),
        Some(1)
    );
}

#[test]
fn states_wider_than_any_vector_are_solved() {
    let cube = Puzzle::builtin("12x12x12").unwrap();
    assert_eq!(
        shortest(
            &mut solver(&cube, Metric::Turn, None),
            &cube,
            &scrambled(&cube, "3R U 5F2"),
            &Budget::default()
        ),
        Some(3)
    );
}

#[test]
fn a_stopped_search_keeps_its_lower_bound() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let position = cube.position("test", scrambled(&cube, "R U F D L B")).unwrap();
    let answer = Solver::new(&cube, SolveOptions { max_length: Some(4), ..Default::default() })
        .solve(&position, &Budget::default())
        .unwrap();
    assert_eq!((answer.status, answer.lower_bound), (Status::Unknown, 5));
    let answer = solver(&cube, Metric::Turn, None)
        .solve(&position, &Budget::default().with_time(Duration::ZERO))
        .unwrap();
    assert_eq!((answer.status, answer.lower_bound, answer.moves), (Status::Unknown, 0, None));
}

#[test]
fn the_quick_test_for_wildcards_equals_the_plain_one() {
    let (puzzle, mut rng) = (Puzzle::builtin("rings").unwrap(), crate::testing::rng());
    let space = Space::new(&puzzle, Layout::new(&puzzle, puzzle.goal()), Metric::Step).unwrap();
    let (mut state, mut held) = (space.pack(puzzle.goal()), 0);
    let goal = state[..space.layout.keys].to_vec();
    for _ in 0..500 {
        state = space.after(&state, rng.usize(..space.turns.len()));
        let wildcards = rng.usize(..=14);
        let plain = Target::Open(puzzle.goals.clone(), wildcards).holds(&space, &state);
        assert_eq!(Target::Near(goal.clone(), wildcards).holds(&space, &state), plain);
        held += usize::from(plain);
    }
    assert!((50..450).contains(&held));
}
