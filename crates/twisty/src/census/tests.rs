use std::collections::{BTreeSet, HashMap};

use super::*;
use crate::testing::{budget, for_small_puzzles};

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
