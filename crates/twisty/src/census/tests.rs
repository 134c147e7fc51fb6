use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::cosets::Cosets;
use super::ranked::Ranked;
use super::ranking::Ranking;
use super::rows::Rows;
use super::*;
use crate::group::{Effort, components};
use crate::testing::{SMALL, Snapshots, budget, for_small_puzzles, read, rng, tunings};

fn layers(distances: &HashMap<State, usize>) -> Vec<BTreeSet<State>> {
    let mut layers = vec![BTreeSet::new(); distances.values().max().unwrap() + 1];
    for (state, &distance) in distances {
        layers[distance].insert(state.clone());
    }
    layers
}

#[test]
fn a_census_equals_a_plain_search() {
    for_small_puzzles(300, 3000, true, |puzzle, metric, distances, rng| {
        let layers = layers(distances);
        let options = CensusOptions { metric, max_depth: None, farthest: usize::MAX };
        for tuning in tunings() {
            let census = tuned_census(puzzle, options, tuning, &budget(rng)).unwrap();
            assert_eq!(census.counts, layers.iter().map(|layer| layer.len() as u64).collect::<Vec<u64>>());
            assert_eq!(&BTreeSet::from_iter(census.farthest), layers.last().unwrap());
            assert_eq!((census.status, census.is_complete, census.stop), (Status::Exact, true, None));
        }
    });
}

fn assert_layers(method: &mut dyn Layers, space: &Space, layers: &[BTreeSet<State>], budget: &Budget) {
    for (distance, layer) in layers.iter().enumerate() {
        let found: BTreeSet<State> =
            method.examples(usize::MAX).iter().map(|state| space.layout.decode(state)).collect();
        assert_eq!(&found, layer);
        let next_size = layers.get(distance + 1).map_or(0, BTreeSet::len);
        assert_eq!(method.advance(budget).ok(), Some(next_size as u64));
    }
}

#[test]
fn both_dense_methods_find_the_same_layers_as_a_plain_search() {
    let mut by_rows = 0;
    let mut by_ranks = 0;
    for_small_puzzles(150, 12_000, false, |puzzle, metric, distances, rng| {
        let budget = budget(rng);
        let layers = layers(distances);
        let parts = components(puzzle, &puzzle.goals, Some(&mut Effort::full(&budget))).unwrap();
        let Ok([Component { layout, goals, .. }]) = <[_; 1]>::try_from(parts) else { return };
        let space = Space::new(puzzle, layout, metric).unwrap();
        for tuning in tunings() {
            if let Some(cosets) = Cosets::new(&space, &goals, distances.len(), usize::MAX, &budget).unwrap() {
                let mut rows = Rows::new(&space, cosets, tuning.row_chunk_words).unwrap();
                assert_layers(&mut rows, &space, &layers, &budget);
                by_rows += 1;
            }
            if let Some(ranking) = Ranking::new(&space, &goals[0]).filter(|ranking| ranking.size < 1 << 22) {
                let states = distances.len() as u64;
                let mut ranked =
                    Ranked::new(&space, ranking, &goals, states, tuning.ranked_chunk_words).unwrap();
                assert_layers(&mut ranked, &space, &layers, &budget);
                by_ranks += 1;
            }
        }
    });
    assert!(by_rows > 60 && by_ranks > 60, "only {by_rows} were counted by rows, and {by_ranks} by ranks");
}

#[test]
fn published_counts() {
    let counts = |name: &str, max_depth| {
        let options = CensusOptions { max_depth, ..Default::default() };
        census(&Puzzle::builtin(name).unwrap(), options, &Budget::default()).unwrap().counts
    };
    assert_eq!(
        counts("2x2x2", None),
        [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]
    );
    assert_eq!(
        counts("skewb", None),
        [1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90]
    );
    assert_eq!(counts("pancake-8", None), [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]);
    assert_eq!(counts("burnt-pancake-4", None), [1, 4, 12, 36, 90, 124, 96, 18, 3]);
    assert_eq!(counts("topspin-9-4", None).iter().sum::<u64>(), 181_440);
    let by_step = CensusOptions { metric: Metric::Step, ..Default::default() };
    assert_eq!(
        census(&Puzzle::builtin("lrx-8").unwrap(), by_step, &Budget::default()).unwrap().counts.len(),
        29
    );
    assert_eq!(counts("3x3x3", Some(5)), [1, 18, 243, 3240, 43239, 574908]);
    assert_eq!(counts("megaminx", Some(3)), [1, 48, 1536, 43520]);
}

#[test]
fn a_census_that_cannot_fit_says_what_it_needs() {
    let census =
        census(&Puzzle::builtin("rings-numbered").unwrap(), CensusOptions::default(), &Budget::default())
            .unwrap();
    assert_eq!(
        (census.status, census.is_complete, census.stop),
        (Status::Unknown, false, Some(Stop::Memory))
    );
    assert!(census.reason.unwrap().contains("87,178,291,200 positions would need about 33.5 GiB"));
}

#[test]
fn a_census_says_what_stopped_it() {
    let ending = |puzzle: &Puzzle, max_depth, budget: Budget| {
        let census =
            census(puzzle, CensusOptions { metric: Metric::Step, max_depth, farthest: 0 }, &budget).unwrap();
        (census.status, census.stop, census.reason)
    };
    let cube = Puzzle::builtin("3x3x3").unwrap();
    assert_eq!(ending(&cube, Some(2), Budget::default()), (Status::Exact, None, None));
    assert_eq!(
        ending(&cube, Some(2), Budget::default().with_time(Duration::ZERO)),
        (Status::Unknown, Some(Stop::Time), Some(Stop::Time.to_string()))
    );
}

/// Resumes a census from some of its checkpoints, and says how many of those held tables.
fn resume_often(
    puzzle: &Puzzle,
    options: CensusOptions,
    tuning: Tuning,
    times: usize,
    rng: &mut fastrand::Rng,
) -> usize {
    let run = |checkpoint: &Arc<Snapshots>, budget: Budget| {
        let census =
            tuned_census(puzzle, options, tuning, &budget.with_checkpoint(checkpoint.clone())).unwrap();
        (census.status, census.counts, census.is_complete, census.farthest)
    };
    let plain = census(puzzle, options, &budget(rng)).unwrap();
    let first = Arc::new(Snapshots::default());
    let expected = (plain.status, plain.counts, plain.is_complete, plain.farthest);
    assert_eq!(run(&first, budget(rng)), expected);
    let mut with_tables = 0;
    for _ in 0..times {
        let killed = first.killed(rng);
        assert_eq!(run(&killed, budget(rng).with_memory(128 << 20)), expected);
        with_tables += usize::from(killed.bytes() > 0);
    }
    assert_eq!(run(&first.ended(), budget(rng)), expected);
    with_tables
}

#[test]
fn a_census_resumes_from_any_of_its_checkpoints() {
    for_small_puzzles(100, 3000, true, |puzzle, metric, _, rng| {
        let options = CensusOptions { metric, max_depth: None, farthest: usize::MAX };
        for tuning in tunings() {
            resume_often(puzzle, options, tuning, 1, rng);
        }
    });
    let two_colours = read(
        "goal = 'a a a a a a a a a b b b b b b b b b'\n[moves]\nL = '(1 2 3 4 5 6 7 8 9 10)'\nR = '(9 11 12 13 14 15 16 17 18 10)'",
    );
    // These are counted by rows, by ranks and by stored states.
    for (puzzle, max_depth) in [
        (Puzzle::builtin("rings-5-6-1-2").unwrap(), None),
        (two_colours, None),
        (Puzzle::builtin("megaminx").unwrap(), Some(4)),
    ] {
        let options = CensusOptions { max_depth, ..Default::default() };
        assert!(resume_often(&puzzle, options, SMALL, 12, &mut rng()) > 0);
        resume_often(&puzzle, options, Tuning::default(), 2, &mut rng());
    }
}
