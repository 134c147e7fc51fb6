//! Open goals, several goals, unknown pieces and stopped runs: no answer may claim more than a plain search shows.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use deosil_base::testing::stopped_after;
use deosil_base::{Budget, Source, Status};
use fastrand::Rng;

use crate::census::{CensusOptions, census};
use crate::compile::Aim;
use crate::info::info;
use crate::model::{Bandages, Label, Metric, Piece, Position, Puzzle, State};
use crate::scramble::Scrambler;
use crate::search::SolveOptions;
use crate::solve::{Answer, Solver};
use crate::testing::{Walker, for_small_puzzles, read, reassembled, sorted, tunings};

const TWO_CLASSES: &str = "sets = [{ name = 'p', slots = 5 }]\n[moves]\nA = '(1 2 3)'\nB = '(2 3 4)'";

fn aimed(puzzle: &Puzzle, goals: &str) -> Puzzle {
    puzzle.clone().with_goal(&Source::new("goals", goals)).unwrap()
}

fn counts(puzzle: &Puzzle) -> Vec<u64> {
    census(puzzle, CensusOptions::default(), &Budget::default()).unwrap().counts
}

fn position(puzzle: &Puzzle, state: &str) -> Position {
    puzzle.position("test", puzzle.state(&Source::new("state", state)).unwrap()).unwrap()
}

fn solved(puzzle: &Puzzle, position: &Position, metric: Metric) -> Answer {
    let options = SolveOptions { metric, ..Default::default() };
    Solver::new(puzzle, options).solve(position, &Budget::default()).unwrap()
}

/// The puzzle with up to three goals, which may have open slots and twists, and need not be connected.
fn with_random_goals(puzzle: &Puzzle, distances: &HashMap<State, usize>, rng: &mut Rng) -> Option<Puzzle> {
    let all = sorted(distances);
    let mut goals = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        let mut goal = all[rng.usize(..all.len())].0.clone();
        if rng.bool() {
            goal = reassembled(puzzle, &goal, rng);
        }
        for piece in &mut goal.0 {
            match rng.usize(..10) {
                0 => piece.label = Label::ANY,
                1 => *piece = piece.with_modulus(1),
                2 | 3 => *piece = Piece::new(Label::ANY, 0, 1),
                _ => {}
            }
        }
        println!("to {:?}", puzzle.labels(&goal));
        goals.push(goal);
    }
    let mut aimed = puzzle.clone();
    aimed.aim_at(goals).ok()?;
    Some(aimed)
}

#[test]
fn a_slot_that_never_moves_may_be_left_open() {
    for last in ["5", "?"] {
        let puzzle = aimed(&read(TWO_CLASSES), &format!("1 2 3 4 5\n2 1 3 4 {last}"));
        assert_eq!(counts(&puzzle), [2, 8, 12, 2]);
        assert_eq!(info(&puzzle, &Budget::default()).states, Some(24u8.into()));
        let mut scrambler = Scrambler::new(&puzzle, Metric::Turn, &Budget::default()).unwrap();
        assert_eq!((0..1000).map(|_| scrambler.draw().unwrap()).collect::<BTreeSet<State>>().len(), 24);
    }
    // Here the second goal has other pieces in each orbit than the first.
    assert_eq!(counts(&aimed(&read(TWO_CLASSES), "1 2 3 4 5\n1 2 3 5 ?")), [2, 8, 12, 2]);
}

#[test]
fn merged_labels_stand_beside_open_slots() {
    let text = "sets = [{ name = 'a', slots = 2 }, { name = 'b', slots = 4 }]\ngoal = 'x y p q r s'\n\
                [moves]\nP = '(1 2)(3 4 5 6)'\nQ = '(3 4)'";
    let puzzle = aimed(&read(text), "? ? p p r r");
    assert_eq!(counts(&puzzle), [1, 3, 2]);
    assert_eq!(solved(&puzzle, &position(&puzzle, "y x s p q r"), Metric::Turn).lower_bound, 1);
    assert_eq!(counts(&aimed(&read(text), "x y p p ? ?")).iter().sum::<u64>(), 12);
}

#[test]
fn open_slots_hold_only_what_moves_can_bring() {
    let goals = "? ? ? ? DFR DLF DRB DBL\nURF UFL UBR ULB DFR DLF DRB DBL";
    let cube = aimed(&Puzzle::builtin("2x2x2").unwrap(), goals);
    let options = CensusOptions { max_depth: Some(0), ..Default::default() };
    assert_eq!(census(&cube, options, &Budget::default()).unwrap().counts, [648]);
    let stopped = census(&cube, options, &stopped_after(0)).unwrap();
    assert!(stopped.counts == [648] || (stopped.counts.is_empty() && stopped.status == Status::Unknown));
}

#[test]
fn counts_from_any_goals_equal_a_plain_search() {
    let mut compared = 0;
    for_small_puzzles(400, 1000, true, |puzzle, metric, distances, rng| {
        let Some(puzzle) = with_random_goals(puzzle, distances, rng) else { return };
        let free = Puzzle { bandages: Bandages::default(), ..puzzle.clone() };
        let Some(real) = Walker::new(&free, metric).distances(&puzzle.filled_goals(), 4000) else { return };
        let is_solved = |state: &&State| {
            puzzle.illegal_piece(state).is_none() && puzzle.goals.iter().any(|goal| state.satisfies(goal))
        };
        let goals: Vec<State> = real.keys().filter(is_solved).cloned().collect();
        let Some(distances) = Walker::new(&puzzle, metric).distances(&goals, 4000) else { return };
        let mut layers = vec![BTreeSet::new(); distances.values().max().map_or(0, |last| last + 1)];
        for (state, &distance) in &distances {
            layers[distance].insert(Aim::new(&puzzle, state, &puzzle.goals).start);
        }
        let expected: Vec<u64> = layers.iter().map(|layer| layer.len() as u64).collect();

        let options = CensusOptions { metric, ..Default::default() };
        assert_eq!(census(&puzzle, options, &Budget::default()).unwrap().counts, expected);
        let stopped = census(&puzzle, options, &stopped_after(rng.usize(..6))).unwrap();
        assert!(expected.starts_with(&stopped.counts));
        assert!(stopped.status == Status::Unknown || stopped.counts == expected);
        if !puzzle.bandages.any() {
            let states = Some(expected.iter().sum::<u64>().into());
            assert_eq!(info(&puzzle, &Budget::default()).states, states);
            let stopped = info(&puzzle, &stopped_after(rng.usize(..2)));
            assert!(
                stopped.states == states || (stopped.states.is_none() && stopped.status == Status::Unknown)
            );
        }
        if let Ok(mut scrambler) = Scrambler::new(&puzzle, metric, &Budget::default()) {
            assert!(distances.contains_key(&scrambler.draw().unwrap()));
        }
        compared += 1;
    });
    assert!(compared > 200, "only {compared} puzzles were compared");
}

#[test]
fn a_stopped_solver_claims_no_more_than_a_plain_search_shows() {
    let (mut settled, mut stopped) = (0, 0);
    for_small_puzzles(200, 1000, true, |puzzle, metric, distances, rng| {
        let Some(puzzle) = with_random_goals(puzzle, distances, rng) else { return };
        let all = sorted(distances);
        let start = reassembled(&puzzle, all[rng.usize(..all.len())].0, rng);
        let Ok(position) = puzzle.position("test", start.clone()) else { return };
        let Some(reached) = Walker::new(&puzzle, metric).distances(std::slice::from_ref(&start), 4000) else {
            return;
        };
        let solutions =
            reached.iter().filter(|(state, _)| puzzle.goals.iter().any(|goal| state.satisfies(goal)));
        let shortest =
            solutions.map(|(_, &distance)| distance).min().filter(|_| puzzle.illegal_piece(&start).is_none());
        for tuning in tunings() {
            let options = SolveOptions { metric, is_anytime: rng.bool(), ..Default::default() };
            // One solver serves all runs, so that whatever a stop leaves in its tables is met again.
            let mut solver = Solver::tuned(&puzzle, options, tuning);
            for polls in [0, 1, rng.usize(..10), rng.usize(..40), usize::MAX] {
                let answer = solver.solve(&position, &stopped_after(polls)).unwrap();
                assert!(answer.lower_bound <= shortest.unwrap_or(usize::MAX), "{answer:?}");
                if matches!(answer.status, Status::Exact | Status::Impossible) {
                    assert_eq!(answer.moves.map(|moves| moves.len()), shortest);
                    settled += 1;
                } else {
                    assert_ne!(polls, usize::MAX, "{answer:?}");
                    stopped += 1;
                }
            }
        }
    });
    assert!(settled > 300 && stopped > 100, "{settled} runs were settled, and {stopped} stopped");
}

#[test]
fn a_position_that_reaches_few_states_is_proved_impossible() {
    let text = "goal = 'a0:2 a1:? a2:0 b0:0 b1:0 b2:2'\n\
                sets = [{ name = 'a', slots = 3, twists = 3 }, { name = 'b', slots = 3, twists = 3 }]\n\
                [moves]\nA = '(1 3:2 2)(4:1 5 6:1)'";
    let puzzle = aimed(&read(text), "? ? ? b2:1 ? ?:2\na0:2 a1:? a2:0 b0:0 b1:0 b2:2");
    let answer = solved(&puzzle, &position(&puzzle, "a2:0 a0:2 a1:? b0:0 b2:0 b1:0"), Metric::Turn);
    assert_eq!(answer.status, Status::Impossible);

    // These goals are too many to list, so no group helps.
    let slots: Vec<String> = (1..=24).map(|slot| slot.to_string()).collect();
    let ring = read(&format!("[moves]\nA = '({})'", slots.join(" ")));
    let open = aimed(&ring, &format!("{}\n2 1 {}", slots.join(" "), "? ".repeat(22)));
    let start = position(&open, &format!("1 3 2 {}", slots[3..].join(" ")));
    assert_eq!(solved(&open, &start, Metric::Turn).status, Status::Impossible);
}

#[test]
fn by_step_a_check_passes_no_illegal_state() {
    let jump =
        read("illegal = [{ slot = 2, labels = '1' }, { slot = 4, labels = '1' }]\n[moves]\nL = '(1 2 3 4)'");
    let check = |puzzle: &Puzzle, state: &str, moves: &str, metric| {
        let replay = puzzle.check(&position(puzzle, state), &Source::new("moves", moves), metric).unwrap();
        replay.fault.is_none().then_some(replay.length)
    };
    assert_eq!(check(&jump, "3 4 1 2", "L2", Metric::Turn), Some(1));
    assert_eq!(check(&jump, "3 4 1 2", "L2", Metric::Step), None);
    assert_eq!(solved(&jump, &position(&jump, "3 4 1 2"), Metric::Step).status, Status::Impossible);
    assert_eq!(check(&jump, "4 1 2 3", "L'", Metric::Turn), None);

    let one_way = read("illegal = [{ slot = 2, labels = '1' }]\n[moves]\nL = '(1 2 3 4 5)'");
    assert_eq!(check(&one_way, "4 5 1 2 3", "L3", Metric::Step), Some(3));
    assert_eq!(check(&one_way, "4 5 1 2 3", "L2'", Metric::Step), None);
}

#[test]
fn a_list_has_each_power_of_a_move_once() {
    for moves in ["U,U2", "U2,U", "U,U3,U2"] {
        let cube = Puzzle::builtin("3x3x3").unwrap().with_moves(&Source::new("moves", moves)).unwrap();
        let start =
            cube.position("test", cube.apply(cube.goal(), &Source::new("moves", "U2")).unwrap()).unwrap();
        let mut solver = Solver::new(&cube, SolveOptions { slack: Some(2), ..Default::default() });
        let answer = solver.solve_each(&start, &Budget::default(), |_| ControlFlow::Continue(())).unwrap();
        assert_eq!((answer.solutions, answer.moves), (1, Some(vec!["U2".to_owned()])), "{moves}");
    }
}

#[test]
fn an_unknown_piece_or_twist_satisfies_no_slot_that_asks() {
    let length = |definition: &str, rows: &str| {
        let puzzle = read(definition);
        let positions = puzzle
            .positions(&Source::new("s.txt", format!("Scramble s\nP\n{rows}\nEnd")), &Budget::default())?;
        Ok::<_, deosil_base::Error>(
            solved(&puzzle, &positions[0], Metric::Turn).moves.map(|moves| moves.len()),
        )
    };
    let alike = "Set P 4 1\nSolved\nP\n1 1 2 2\nEnd\nMove A\nP\n2 1 4 3\nEnd\nMove B\nP\n2 3 4 1\nEnd";
    assert_eq!(length(alike, "? 2 1 ?"), Ok(Some(2)));
    assert_eq!(length(alike, "?1 2 1 ?2"), Ok(Some(1)));
    assert!(length(alike, "? 1 1 ?").unwrap_err().message().contains("this position names 0"));

    // A would bring the piece of unknown twist to the slot that asks for one.
    let twisted = "Set P 2 2\nSolved\nP\n1 1\nEnd\nMove A\nP\n2 1\nEnd";
    assert_eq!(length(twisted, "1 1\n?0 1"), Ok(Some(1)));
    assert_eq!(length(twisted, "1 1\n? 1"), Ok(None));
}
