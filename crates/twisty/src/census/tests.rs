use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::*;
use crate::testing::{Snapshots, budget, for_small_puzzles, read, rng};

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
        let census =
            census(puzzle, CensusOptions { metric, max_depth: None, farthest: usize::MAX }, &budget(rng))
                .unwrap();
        assert_eq!(census.counts, layers.iter().map(|layer| layer.len() as u64).collect::<Vec<u64>>());
        assert_eq!(&BTreeSet::from_iter(census.farthest), layers.last().unwrap());
        assert!(census.is_complete);
    });
}

#[test]
fn both_dense_methods_find_the_same_layers_as_a_plain_search() {
    let mut tables = 0;
    for_small_puzzles(150, 12_000, false, |puzzle, metric, distances, rng| {
        let (budget, layers) = (budget(rng), layers(distances));
        let Ok([Component { layout, goals, .. }]) =
            <[_; 1]>::try_from(components(puzzle, &puzzle.goals, Some(&mut Effort::full(&budget))).unwrap())
        else {
            return;
        };
        let space = Space::new(puzzle, layout, metric).unwrap();
        let mut methods: Vec<Box<dyn Layers>> = Vec::new();
        if let Some(cosets) =
            cosets::Cosets::new(&space, &goals, distances.len(), usize::MAX, &budget).unwrap()
        {
            tables += 1;
            methods.push(Box::new(rows::Rows::new(&space, cosets).unwrap()));
        }
        if let Some(ranking) =
            ranked::Ranking::new(&space, &goals[0]).filter(|ranking| ranking.size < 1 << 22)
        {
            methods.push(Box::new(
                ranked::Ranked::new(&space, ranking, &goals, distances.len() as u64).unwrap(),
            ));
        }
        for mut method in methods {
            for (distance, layer) in layers.iter().enumerate() {
                assert_eq!(
                    &method
                        .examples(usize::MAX)
                        .iter()
                        .map(|state| space.layout.decode(state))
                        .collect::<BTreeSet<State>>(),
                    layer
                );
                assert_eq!(
                    method.advance(&budget).ok(),
                    Some(layers.get(distance + 1).map_or(0, |next| next.len() as u64))
                );
            }
        }
    });
    assert!(tables > 30, "only {tables} puzzles were split into rows");
}

#[test]
fn published_counts() {
    let counts = |name: &str, max_depth| {
        census(
            &Puzzle::builtin(name).unwrap(),
            CensusOptions { max_depth, ..Default::default() },
            &Budget::default(),
        )
        .unwrap()
        .counts
    };
    assert_eq!(
        counts("2x2x2", None),
        [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]
    );
    assert_eq!(
        counts("skewb", None),
        [1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90]
    );
    assert_eq!(counts("3x3x3", Some(5)), [1, 18, 243, 3240, 43239, 574908]);
    assert_eq!(counts("megaminx", Some(3)), [1, 48, 1536, 43520]);
}

#[test]
fn a_census_that_cannot_fit_says_what_it_needs() {
    let census =
        census(&Puzzle::builtin("rings-numbered").unwrap(), CensusOptions::default(), &Budget::default())
            .unwrap();
    assert_eq!((census.status, census.is_complete), (Status::Unknown, false));
    assert!(census.reason.unwrap().contains("87,178,291,200 positions would need about 33.5 GiB"));
}

/// Resumes a census from some of its checkpoints, and says how many of those held tables.
fn resume_often(puzzle: &Puzzle, options: CensusOptions, times: usize, rng: &mut fastrand::Rng) -> usize {
    let run = |checkpoint: &Arc<Snapshots>, budget: Budget| {
        let census = census(puzzle, options, &budget.with_checkpoint(checkpoint.clone())).unwrap();
        (census.status, census.counts, census.is_complete, census.farthest)
    };
    let (plain, first) = (census(puzzle, options, &budget(rng)).unwrap(), Arc::new(Snapshots::default()));
    let expected = (plain.status, plain.counts, plain.is_complete, plain.farthest);
    assert_eq!(run(&first, budget(rng)), expected);
    let resume = |_: &usize| {
        let killed = first.killed(rng);
        assert_eq!(run(&killed, budget(rng).with_memory(128 << 20)), expected);
        killed.bytes() > 0
    };
    let with_tables = (0..times).filter(resume).count();
    assert_eq!(run(&first.ended(), budget(rng)), expected);
    with_tables
}

#[test]
fn a_census_resumes_from_any_of_its_checkpoints() {
    for_small_puzzles(100, 3000, true, |puzzle, metric, _, rng| {
        resume_often(puzzle, CensusOptions { metric, max_depth: None, farthest: usize::MAX }, 2, rng);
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
        assert!(resume_often(&puzzle, CensusOptions { max_depth, ..Default::default() }, 12, &mut rng()) > 0);
    }
}
