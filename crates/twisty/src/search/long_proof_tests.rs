//! Shards, checkpoints and the cache, each held equal to a plain search.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use deosil_base::{Budget, Shard, Source, Status};
use fastrand::Rng;

use super::*;
use crate::compile::Layout;
use crate::model::{Metric, Position, Puzzle};
use crate::space::Space;
use crate::testing::{MemoryCache, Snapshots, budget, for_small_puzzles, reassembled, rng, sorted};

fn solve(puzzle: &Puzzle, position: &Position, options: SolveOptions, budget: &Budget) -> Answer {
    Solver::new(puzzle, options).solve(position, budget).unwrap()
}

/// So little memory keeps the ball small, and the sweeps long.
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
        let (puzzle, options) = (
            Puzzle::builtin(name).unwrap(),
            crate::CensusOptions { metric, max_depth: Some(depth), farthest: 3 },
        );
        for state in crate::census(&puzzle, options, &Budget::default()).unwrap().farthest {
            check(&puzzle, &puzzle.position("test", state).unwrap(), metric, depth);
        }
    }
}

/// Runs every shard, each with memory of its own, and gives the shortest length. Also whether any shard lacked it.
fn by_shards(
    puzzle: &Puzzle,
    position: &Position,
    options: SolveOptions,
    rng: &mut Rng,
) -> (Option<usize>, bool) {
    let (count, cache) = (rng.usize(2..9), rng.bool().then(Arc::<MemoryCache>::default));
    let shard = |index| {
        let budget = cache.iter().fold(any_memory(rng), |budget, cache| budget.with_cache(cache.clone()));
        solve(puzzle, position, SolveOptions { shard: Shard::new(index, count).ok(), ..options }, &budget)
    };
    let answers: Vec<Answer> = (1..=count).map(shard).collect();
    let length = |answer: &Answer| answer.moves.as_ref().map(Vec::len);
    let best = answers.iter().filter_map(length).min();
    for answer in &answers {
        let share = answer.share.as_ref().unwrap();
        assert!(share.is_finished && share.division == answers[0].share.as_ref().unwrap().division);
        assert!(best.is_none_or(|best| share.lower_bound >= Some(best as u64) && answer.lower_bound <= best));
        assert!(answer.status != Status::Exact || length(answer) == best);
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
            assert_eq!(by_shards(puzzle, &puzzle.position("test", state).unwrap(), options, rng).0, expected);
        }
    });
}

#[test]
fn shards_divide_a_deep_search() {
    let (mut rng, mut divided) = (rng(), 0);
    deep_positions(|puzzle, position, metric, depth| {
        for max_length in [None, Some(depth), Some(depth)] {
            let options =
                SolveOptions { metric, max_length, is_anytime: rng.usize(..4) == 0, ..Default::default() };
            let (best, was_divided) = by_shards(puzzle, position, options, &mut rng);
            assert_eq!(best, Some(depth));
            divided += usize::from(was_divided);
        }
    });
    assert!(divided > 2, "{divided}");
}

#[test]
fn shards_divide_even_with_no_memory() {
    for (name, count) in [("3x3x3", 64), ("megaminx", 10_000), ("topspin", 10_000), ("7x7x7", 10_000)] {
        let puzzle = Puzzle::builtin(name).unwrap();
        let space = Space::new(&puzzle, Layout::new(&puzzle, puzzle.goal()), Metric::Step).unwrap();
        let mut side = side::Side::new(&space, &[space.pack(puzzle.goal())], Shard::new(1, count).ok());
        side.prepare(&space, 40, None, 0, &Budget::default()).unwrap();
        assert!(side.sphere.is_narrowed(), "{name}");
    }
}

#[test]
fn a_search_resumes_from_any_of_its_checkpoints() {
    let (mut rng, mut in_a_sweep) = (rng(), 0);
    deep_positions(|puzzle, position, metric, depth| {
        let options = SolveOptions { metric, slack: rng.bool().then_some(1), ..Default::default() };
        let cache = Arc::<MemoryCache>::default();
        let solutions = |checkpoint: &Arc<Snapshots>, rng: &mut Rng| {
            let (budget, mut all) = (any_memory(rng).with_checkpoint(checkpoint.clone()), BTreeSet::new());
            let budget = if rng.bool() { budget.with_cache(cache.clone()) } else { budget };
            let collect = |moves: &[String]| {
                assert!(all.insert(moves.to_vec()), "{moves:?} came twice");
                ControlFlow::Continue(())
            };
            let answer = Solver::new(puzzle, options).solve_each(position, &budget, collect).unwrap();
            assert_eq!((answer.status, answer.lower_bound), (Status::Exact, depth));
            options.slack.map(|_| all)
        };
        let first = Arc::new(Snapshots::default());
        let expected = solutions(&first, &mut rng);
        for _ in 0..4 {
            let killed = first.killed(&mut rng);
            in_a_sweep += usize::from(killed.notes().contains("below"));
            assert_eq!(solutions(&killed, &mut rng), expected);
        }
    });
    assert!(in_a_sweep > 10, "{in_a_sweep}");
}

#[test]
fn a_checkpoint_spares_what_was_searched() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let scrambled = cube.apply(cube.goal(), &Source::new("moves", "R U F D L B R2 U'")).unwrap();
    let (position, checkpoint) = (cube.position("test", scrambled).unwrap(), Arc::new(Snapshots::default()));
    let short = SolveOptions { max_length: Some(6), ..Default::default() };
    solve(&cube, &position, short, &Budget::default().with_checkpoint(checkpoint.clone()));
    let no_time = Budget::default().with_time(Default::default()).with_checkpoint(checkpoint.ended());
    assert_eq!(solve(&cube, &position, SolveOptions::default(), &no_time).lower_bound, 7);
}

#[test]
fn tables_from_the_cache_give_the_same_lengths() {
    // One cache serves every puzzle and metric, and also hands out filters that were left unfinished.
    let (cache, mut rng) = (Arc::<MemoryCache>::default(), rng());
    let check = |puzzle: &Puzzle, position: &Position, metric, depth, rng: &mut Rng| {
        for _ in 0..3 {
            cache.go_back(rng);
            let budget =
                any_memory(rng).with_cache(cache.clone()).with_checkpoint(Arc::<Snapshots>::default());
            let answer = solve(puzzle, position, SolveOptions { metric, ..Default::default() }, &budget);
            assert_eq!(answer.moves.map(|moves| moves.len()), Some(depth));
        }
    };
    deep_positions(|puzzle, position, metric, depth| check(puzzle, position, metric, depth, &mut rng));
    for_small_puzzles(100, 5000, true, |puzzle, metric, distances, rng| {
        let (state, depth) = sorted(distances)[rng.usize(..distances.len())];
        check(puzzle, &puzzle.position("test", state.clone()).unwrap(), metric, depth, rng);
    });
    assert!(cache.hits() > 100);
}

#[test]
fn a_repeatable_search_finds_the_same_solution_whatever_is_cached() {
    let budget = Budget::default().with_threads(1);
    let cached = budget.clone().with_cache(Arc::<MemoryCache>::default());
    deep_positions(|puzzle, position, metric, _| {
        let options = SolveOptions { metric, is_repeatable: true, ..Default::default() };
        solve(puzzle, position, SolveOptions { slack: Some(2), ..options }, &cached);
        assert_eq!(
            solve(puzzle, position, options, &cached).moves,
            solve(puzzle, position, options, &budget).moves
        );
    });
}

#[test]
fn a_known_solution_is_checked_and_then_proved_or_beaten() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let scrambled = cube.apply(cube.goal(), &Source::new("moves", "R U2")).unwrap();
    let position = cube.position("test", scrambled).unwrap();
    let with = |moves: &str| cube.with_known_solution(&position, &Source::new("known", moves));
    assert!(with("U2 R").is_err() && with("U2 R' x x'").is_err());
    let step = SolveOptions { metric: Metric::Step, ..Default::default() };
    let stopped =
        solve(&cube, &with("U6 F F' R3").unwrap(), step, &Budget::default().with_time(Default::default()));
    assert_eq!((stopped.status, stopped.moves.unwrap().join(" ")), (Status::Found, "U U F F' R'".to_owned()));
    for known in ["U6 F F' R3", "U2 R'"] {
        let answer = solve(&cube, &with(known).unwrap(), step, &Budget::default());
        assert_eq!((answer.status, answer.moves.unwrap().len()), (Status::Exact, 3));
    }
}
