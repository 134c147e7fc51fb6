//! Ways to hold a puzzle, free turns and named goals, against a plain search that asks the checker about each state.

use std::ops::ControlFlow;

use deosil_base::{Allowance, Budget, Source, Status};

use super::{Answer, Solver};
use crate::census::{CensusOptions, census};
use crate::formats::Format;
use crate::model::{Label, Metric, NamedGoal, Piece, Position, Puzzle, Side, State};
use crate::search::SolveOptions;
use crate::testing::{Walker, budget, for_small_puzzles, read, reassembled, rng, search_tunings, sorted};

fn text(text: &str) -> Source {
    Source::new("test", text)
}

fn held(name: &str) -> Puzzle {
    Puzzle::builtin(name).unwrap().any_way_up(None).unwrap()
}

fn after(puzzle: &Puzzle, moves: &str) -> Position {
    puzzle.position("test", puzzle.apply(puzzle.goal(), &text(moves)).unwrap()).unwrap()
}

fn is_solved_by(puzzle: &Puzzle, position: &Position, moves: &[String]) -> bool {
    puzzle.check(position, &text(&moves.join(" ")), Metric::Turn).unwrap().fault.is_none()
}

fn solved(puzzle: &Puzzle, position: &Position) -> Answer {
    let answer = Solver::new(puzzle, SolveOptions::default()).solve(position, &Budget::default()).unwrap();
    assert!(answer.moves.as_ref().is_none_or(|moves| is_solved_by(puzzle, position, moves)));
    answer
}

fn listed(puzzle: &Puzzle, moves: &str, slack: usize) -> Vec<String> {
    let mut all = Vec::new();
    let mut solver = Solver::new(puzzle, SolveOptions { slack: Some(slack), ..Default::default() });
    let report = |moves: &[String]| {
        all.push(moves.join(" "));
        ControlFlow::Continue(())
    };
    let answer =
        solver.solve_each(&after(puzzle, moves), &Budget::default().with_threads(1), report).unwrap();
    assert_eq!((answer.status, answer.solutions), (Status::Exact, all.len() as u64));
    all
}

#[test]
fn any_latitude_equals_a_plain_search() {
    let mut compared = 0;
    for_small_puzzles(300, 600, false, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        let mut puzzle = puzzle.clone().with_moves(&text(["A,B", "B", "A"][rng.usize(..3)])).unwrap();
        if rng.bool() {
            let mut open = |piece: &Piece| if rng.bool() { Piece::new(Label::ANY, 0, 1) } else { *piece };
            let mut side = |name: &str, goal: &State| Side {
                name: name.to_owned(),
                goals: vec![State(goal.0.iter().map(&mut open).collect())],
            };
            let sides = vec![side("a", all[0].0), side("b", all[all.len() / 2].0)];
            puzzle.add_named_goal(NamedGoal { name: "step".to_owned(), sides }).unwrap();
            puzzle = puzzle.with_goal(&text(["step", "step:any"][rng.usize(..2)])).unwrap();
        }
        // Any move will do as a rotation here.
        if rng.bool() {
            let Ok(held) = puzzle.any_way_up(Some(&text(["A", "B", "A2"][rng.usize(..3)]))) else { return };
            puzzle = held;
        }
        if rng.bool() {
            let Ok(adjusted) = puzzle.with_free_turns(&text(["A", "B", "B2"][rng.usize(..3)])) else {
                return;
            };
            puzzle = adjusted;
        }
        let mut start = all[rng.usize(..all.len())].0.clone();
        if rng.usize(..4) == 0 {
            start = reassembled(&puzzle, &start, rng);
        }
        let position = puzzle.position("test", start.clone()).unwrap();
        let starts: Vec<State> =
            puzzle.adjusted(&position, &start).into_iter().map(|(_, state)| state).collect();
        let Some(reached) = Walker::new(&puzzle, metric).distances(&starts, 1000) else { return };
        if reached.len() * starts.len().pow(2) > 5000 {
            return;
        }
        let is_solved =
            |state: &State| is_solved_by(&puzzle, &puzzle.position("end", state.clone()).unwrap(), &[]);
        let expected =
            reached.iter().filter(|(state, _)| is_solved(state)).map(|(_, &distance)| distance).min();
        for tuning in search_tunings() {
            let options = SolveOptions { metric, is_anytime: rng.bool(), ..Default::default() };
            let answer = Solver::tuned(&puzzle, options, tuning).solve(&position, &budget(rng)).unwrap();
            assert_eq!(answer.status, if expected.is_some() { Status::Exact } else { Status::Impossible });
            assert_eq!(answer.moves.as_ref().map(Vec::len), expected);
            assert!(answer.moves.is_none_or(|moves| is_solved_by(&puzzle, &position, &moves)));
        }
        compared += 1;
    });
    assert!(compared > 150, "only {compared} positions were compared");
}

#[test]
fn a_solid_is_solved_however_it_is_held() {
    for (name, moves, length) in [
        ("2x2x2", "L", 1),
        ("2x2x2", "R L'", 0),
        ("3x3x3", "M", 2),
        ("3x3x3", "y L' U' L", 3),
        ("4x4x4", "x y", 0),
        ("4x4x4", "R x2 2-3Uw", 3),
        ("5x5x5", "z U", 1),
        ("megaminx", "R++ D-- U'", 2),
        ("megaminx", "(R++)5 y", 0),
        ("skewb", "y R F", 2),
        ("pyraminx", "y R Lv", 1),
    ] {
        let puzzle = held(name);
        let answer = solved(&puzzle, &after(&puzzle, moves));
        assert_eq!((answer.status, answer.lower_bound), (Status::Exact, length), "{name} {moves}");
    }
    let fixed = Puzzle::builtin("2x2x2").unwrap();
    assert_eq!(solved(&fixed, &after(&fixed, "L")).status, Status::Impossible);
}

#[test]
fn a_cube_any_way_up_is_as_far_as_its_nearest_fixed_goal() {
    let (cube, fixed) = (held("4x4x4"), Puzzle::builtin("4x4x4").unwrap());
    let goals: Vec<State> =
        fixed.all_rotations().unwrap().iter().map(|rotation| rotation.apply(fixed.goal())).collect();
    let mut each = fixed.clone();
    each.aim_at(goals).unwrap();
    let mut solvers = [&cube, &each].map(|puzzle| Solver::new(puzzle, SolveOptions::default()));
    let mut rng = rng();
    for _ in 0..20 {
        let words = ["R", "2R2", "Rw'", "3Uw", "2U", "F2", "Fw", "L'", "2D'", "y"];
        let moves: Vec<&str> = (0..4).map(|_| words[rng.usize(..words.len())]).collect();
        let [by_latitude, by_goals] = solvers.each_mut().map(|solver| {
            let position = after(solver.puzzle(), &moves.join(" "));
            let answer = solver.solve(&position, &Budget::default()).unwrap();
            (answer.status, answer.lower_bound)
        });
        assert_eq!(by_latitude, by_goals, "{moves:?}");
    }
}

#[test]
fn a_cube_at_home_is_the_same_problem_either_way() {
    let cube = held("3x3x3");
    let mut solver = Solver::new(&cube, SolveOptions::default());
    assert_eq!(cube.fingerprint(), Puzzle::builtin("3x3x3").unwrap().fingerprint());
    assert_eq!(solver.holding_fingerprint(&after(&cube, "R U")), None);
    assert!(solver.holding_fingerprint(&after(&cube, "R U x")).is_some());
}

#[test]
fn a_scramble_is_undone_through_its_rotations() {
    for (name, moves, most) in [
        ("2x2x2", "L D2 B' x U", 4),
        ("3x3x3", "R U D U F F' L", 4),
        ("3x3x3", "r U M' y2 [f, D] // a remark", 8),
        ("4x4x4", "Rw U2 3Fw' 2L z Bw2", 7),
        ("megaminx", "R++ D-- R-- D++ U'", 5),
        ("skewb", "F y UL' R", 3),
    ] {
        let puzzle = held(name);
        let position = puzzle.position_after("test", &text(moves), &Allowance::default()).unwrap();
        let no_time = Budget::default().with_time(std::time::Duration::ZERO);
        let options = SolveOptions { is_anytime: true, ..Default::default() };
        let found = Solver::new(&puzzle, options).solve(&position, &no_time).unwrap().moves.unwrap();
        assert!(found.len() <= most && is_solved_by(&puzzle, &position, &found), "{name}: {found:?}");
    }
}

#[test]
fn named_steps_have_their_published_counts_on_every_side() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let converted = read(&cube.write(Format::Toml).unwrap().text);
    for (name, counts) in [
        ("cross", [1, 15, 158, 1394]),
        ("xcross", [1, 15, 172, 1950]),
        ("eo", [1, 2, 25, 202]),
        ("dr", [1, 4, 50, 592]),
    ] {
        for (puzzle, side) in [(&cube, ""), (&cube, ":U"), (&cube, ":R"), (&converted, ":B")] {
            let aimed = puzzle.clone().with_goal(&text(&format!("{name}{side}"))).unwrap();
            let options = CensusOptions { max_depth: Some(3), ..Default::default() };
            assert_eq!(census(&aimed, options, &Budget::default()).unwrap().counts, counts, "{name}{side}");
        }
    }
}

#[test]
fn the_faces_of_a_step_are_those_of_the_cube_as_it_is_held() {
    let length = |goal: &str, moves: &str| {
        let cube = held("3x3x3").with_goal(&text(goal)).unwrap();
        solved(&cube, &after(&cube, moves)).lower_bound
    };
    assert_eq!([length("cross", "x U"), length("cross:U", "x U"), length("cross:any", "x U R")], [0, 1, 1]);
    assert_eq!(
        [length("xcrosses:D-FR", "R U' R'"), length("xcrosses:any", "R U' R'"), length("eo:FB", "F")],
        [3, 0, 1]
    );
    assert_eq!([length("eo", "y F"), length("eo:R", "y F"), length("eo:R", "y R")], [1, 0, 1]);
    assert_eq!([length("dr:F", "z F U2"), length("oll:L", "y R"), length("oll:L", "y U")], [0, 0, 1]);
}

#[test]
fn free_turns_stand_apart_from_the_solution() {
    let cube = held("3x3x3").with_free_turns(&text("U")).unwrap();
    let position = after(&cube, "U R U R' U R U2 R' U2");
    let moves = solved(&cube, &position).moves.unwrap();
    assert_eq!(moves.len(), 7);
    let replay = cube.check(&position, &text(&moves.join(" ")), Metric::Turn).unwrap();
    let whole = [replay.before, moves, replay.after].concat();
    let plain = Puzzle::builtin("3x3x3").unwrap();
    assert!(is_solved_by(&plain, &after(&plain, "U R U R' U R U2 R' U2"), &whole));

    let padded = text("(U') R U2 R' U' R U' R' (U2)");
    assert_eq!(cube.check(&after(&cube, "R U R' U R U2 R' U"), &padded, Metric::Turn).unwrap().length, 7);

    let two_faces = cube.with_moves(&text("R,U")).unwrap();
    assert_eq!(listed(&two_faces, "U R U R' U R U2 R' U2", 3), ["R U2 R' U' R U' R'"]);
}

#[test]
fn a_list_has_no_respellings() {
    let cube = Puzzle::builtin("3x3x3").unwrap().with_moves(&text("R,r,M,U,Rw")).unwrap();
    assert_eq!(listed(&cube, "U R'", 2), ["R U'"]);
    assert_eq!(listed(&cube, "r'", 2), ["r"]);
    assert_eq!(listed(&cube, "R2 M", 1).len(), 1);
}
