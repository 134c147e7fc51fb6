//! Shards, checkpoints and the cache, each held equal to a plain search.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use deosil_base::{Budget, Shard, Source, Status, Stop};
use fastrand::Rng;

use super::{Answer, Solver};
use crate::census::{CensusOptions, census};
use crate::model::{Metric, Position, Puzzle};
use crate::search::SolveOptions;
use crate::testing::{
    MemoryCache, PRUNED, SMALL, Snapshots, budget, for_small_puzzles, reassembled, rng, search_tunings,
    sorted, tunings,
};
use crate::tuning::Tuning;

fn solve(
    puzzle: &Puzzle,
    position: &Position,
    options: SolveOptions,
    tuning: Tuning,
    budget: &Budget,
) -> Answer {
    Solver::tuned(puzzle, options, tuning).solve(position, budget).unwrap()
}

/// So little memory keeps the pruning table small, and the sweeps long.
fn any_memory(rng: &mut Rng) -> Budget {
    budget(rng).with_memory([40_000, 400_000, 64 << 20][rng.usize(..3)])
}

/// Positions whose searches are long enough to divide, with their shortest lengths from a census.
fn deep_positions(mut check: impl FnMut(&Puzzle, &Position, Metric, usize)) {
    for (name, metric, depth) in [
        ("skewb", Metric::Turn, 10),
        ("2x2x2", Metric::Step, 11),
        ("2x2x2", Metric::Turn, 9),
        ("rings-5-7-1-3", Metric::Step, 14),
    ] {
        let puzzle = Puzzle::builtin(name).unwrap();
        let options = CensusOptions { metric, max_depth: Some(depth), farthest: 3 };
        let states = census(&puzzle, options, &Budget::default()).unwrap().farthest;
        assert_eq!(states.len(), 3, "{name}");
        for state in states {
            check(&puzzle, &puzzle.position("test", state).unwrap(), metric, depth);
        }
    }
}

/// Runs every shard, each with a budget of its own, and gives the shortest length. Also whether any shard lacked it.
fn by_shards(
    puzzle: &Puzzle,
    position: &Position,
    options: SolveOptions,
    tuning: Tuning,
    new_budget: fn(&mut Rng) -> Budget,
    rng: &mut Rng,
) -> (Option<usize>, bool) {
    let count = rng.usize(2..9);
    let cache = rng.bool().then(Arc::<MemoryCache>::default);
    let mut answers = Vec::new();
    for index in 1..=count {
        let mut budget = new_budget(rng);
        if let Some(cache) = &cache {
            budget = budget.with_cache(cache.clone());
        }
        let options = SolveOptions { shard: Shard::new(index, count).ok(), ..options };
        answers.push(solve(puzzle, position, options, tuning, &budget));
    }
    let length = |answer: &Answer| answer.moves.as_ref().map(Vec::len);
    let best = answers.iter().filter_map(length).min();
    for answer in &answers {
        let share = answer.share.as_ref().unwrap();
        assert!(share.is_finished && share.division == answers[0].share.as_ref().unwrap().division);
        assert!(best.is_none_or(|best| share.lower_bound >= Some(best as u64) && answer.lower_bound <= best));
        assert!(answer.status != Status::Exact || length(answer) == best);
        let is_proved = matches!(answer.status, Status::Exact | Status::Impossible);
        assert_eq!(answer.stop, if is_proved { None } else { Some(Stop::Bound) });
    }
    (best, answers.iter().any(|answer| length(answer) != best))
}

#[test]
fn shards_together_equal_a_plain_search() {
    for_small_puzzles(150, 5000, true, |puzzle, metric, distances, rng| {
        let all = sorted(distances);
        for state in [all[rng.usize(..all.len())].0.clone(), reassembled(puzzle, all[0].0, rng)] {
            let expected = distances.get(&state).copied();
            let options =
                SolveOptions { metric, max_length: expected.filter(|_| rng.bool()), ..Default::default() };
            let position = puzzle.position("test", state).unwrap();
            // Where bandages make a position impossible, the proof needs the memory to store every state.
            let new_budget = if expected.is_some() { any_memory } else { budget };
            for tuning in search_tunings() {
                let (best, _) = by_shards(puzzle, &position, options, tuning, new_budget, rng);
                assert_eq!(best, expected);
            }
        }
    });
}

#[test]
fn shards_divide_a_deep_search() {
    let mut rng = rng();
    let mut divided = 0;
    deep_positions(|puzzle, position, metric, depth| {
        for (max_length, tuning) in
            [(None, SMALL), (Some(depth), SMALL), (Some(depth), PRUNED), (Some(depth), Tuning::default())]
        {
            let options =
                SolveOptions { metric, max_length, is_anytime: rng.usize(..4) == 0, ..Default::default() };
            let (best, was_divided) = by_shards(puzzle, position, options, tuning, any_memory, &mut rng);
            assert_eq!(best, Some(depth));
            divided += usize::from(was_divided);
        }
    });
    assert!(divided > 2, "{divided}");
}

/// Resumes each deep position from so many of its checkpoints, and says how many of those were within a sweep.
fn resume_often(tuning: Tuning, times: usize) -> usize {
    let mut rng = rng();
    let mut in_a_sweep = 0;
    deep_positions(|puzzle, position, metric, depth| {
        let options = SolveOptions { metric, slack: rng.bool().then_some(1), ..Default::default() };
        let cache = Arc::<MemoryCache>::default();
        let solutions = |checkpoint: &Arc<Snapshots>, rng: &mut Rng| {
            let mut budget = any_memory(rng).with_checkpoint(checkpoint.clone());
            if rng.bool() {
                budget = budget.with_cache(cache.clone());
            }
            let mut all = BTreeSet::new();
            let collect = |moves: &[String]| {
                assert!(all.insert(moves.to_vec()), "{moves:?} came twice");
                ControlFlow::Continue(())
            };
            let answer =
                Solver::tuned(puzzle, options, tuning).solve_each(position, &budget, collect).unwrap();
            assert_eq!((answer.status, answer.lower_bound), (Status::Exact, depth));
            assert!(!all.is_empty());
            options.slack.map(|_| all)
        };
        let first = Arc::new(Snapshots::default());
        let expected = solutions(&first, &mut rng);
        for _ in 0..times {
            let killed = first.killed(&mut rng);
            in_a_sweep += usize::from(killed.notes().contains("below"));
            assert_eq!(solutions(&killed, &mut rng), expected);
        }
    });
    in_a_sweep
}

#[test]
fn a_search_resumes_from_any_of_its_checkpoints() {
    let in_a_sweep = resume_often(SMALL, 4);
    assert!(in_a_sweep > 10, "{in_a_sweep}");
    resume_often(PRUNED, 2);
    // With the released tuning, few of these sweeps last long enough to be saved.
    resume_often(Tuning::default(), 1);
}

#[test]
fn a_checkpoint_spares_what_was_searched() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let scrambled = cube.apply(cube.goal(), &Source::new("moves", "R U F D L B R2 U'")).unwrap();
    let position = cube.position("test", scrambled).unwrap();
    for tuning in tunings() {
        let checkpoint = Arc::new(Snapshots::default());
        let short = SolveOptions { max_length: Some(6), ..Default::default() };
        solve(&cube, &position, short, tuning, &Budget::default().with_checkpoint(checkpoint.clone()));
        let no_time = Budget::default().with_time(Default::default()).with_checkpoint(checkpoint.ended());
        assert_eq!(solve(&cube, &position, SolveOptions::default(), tuning, &no_time).lower_bound, 7);
    }
}

#[test]
fn tables_from_the_cache_give_the_same_lengths() {
    // One cache serves every puzzle, metric and tuning, and also hands out filters that were left unfinished.
    let cache = Arc::<MemoryCache>::default();
    let check = |puzzle: &Puzzle, position: &Position, metric, depth, rng: &mut Rng| {
        for tuning in [SMALL, SMALL, SMALL, PRUNED, Tuning::default()] {
            cache.go_back(rng);
            let budget =
                any_memory(rng).with_cache(cache.clone()).with_checkpoint(Arc::<Snapshots>::default());
            let answer =
                solve(puzzle, position, SolveOptions { metric, ..Default::default() }, tuning, &budget);
            assert_eq!(answer.moves.map(|moves| moves.len()), Some(depth));
        }
    };
    let mut rng = rng();
    deep_positions(|puzzle, position, metric, depth| check(puzzle, position, metric, depth, &mut rng));
    for_small_puzzles(100, 5000, true, |puzzle, metric, distances, rng| {
        let (state, depth) = sorted(distances)[rng.usize(..distances.len())];
        check(puzzle, &puzzle.position("test", state.clone()).unwrap(), metric, depth, rng);
    });
    assert!(cache.hits() > 100);
}

#[test]
fn a_repeatable_search_finds_the_same_solution_whatever_is_cached() {
    let cache = Arc::<MemoryCache>::default();
    let budget = Budget::default().with_threads(1);
    let cached = budget.clone().with_cache(cache.clone());
    deep_positions(|puzzle, position, metric, depth| {
        let options = SolveOptions { metric, is_repeatable: true, ..Default::default() };
        // A longer list, with a tuning that saves every filter, leaves more in the cache than one solution needs.
        solve(puzzle, position, SolveOptions { slack: Some(2), ..options }, SMALL, &cached);
        for tuning in search_tunings() {
            let moves = solve(puzzle, position, options, tuning, &budget).moves;
            assert_eq!(moves.as_ref().map(Vec::len), Some(depth));
            assert_eq!(solve(puzzle, position, options, tuning, &cached).moves, moves);
        }
    });
    assert!(cache.hits() > 0);
}

#[test]
fn a_known_solution_is_checked_and_then_proved_or_beaten() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let scrambled = cube.apply(cube.goal(), &Source::new("moves", "R U2")).unwrap();
    let position = cube.position("test", scrambled).unwrap();
    let with = |moves: &str| cube.with_known_solution(&position, &Source::new("known", moves));
    assert!(with("U2 R").is_err() && with("U2 R' x x'").is_err());
    let step = SolveOptions { metric: Metric::Step, ..Default::default() };
    let no_time = Budget::default().with_time(Default::default());
    for tuning in tunings() {
        let stopped = solve(&cube, &with("U6 F F' R3").unwrap(), step, tuning, &no_time);
        assert_eq!((stopped.status, stopped.stop), (Status::Found, Some(Stop::Time)));
        assert_eq!(stopped.moves.unwrap().join(" "), "U U F F' R'");
        for known in ["U6 F F' R3", "U2 R'"] {
            let answer = solve(&cube, &with(known).unwrap(), step, tuning, &Budget::default());
            assert_eq!((answer.status, answer.moves.unwrap().len()), (Status::Exact, 3));
        }
    }
}
