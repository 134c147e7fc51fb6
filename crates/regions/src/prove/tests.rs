use fastrand::Rng;

use super::certificate::Point;
use super::relaxation::LANES;
use super::*;
use crate::exhaustive::{Exhaustive, Goal};
use crate::model::{Graph, Map, Request};
use crate::tests::{
    budget, cut_if_valid, plain_least_cut, random_case_of_weights, random_graph, random_grid, rng, widened,
};

fn problem<'a>(map: &'a Map, request: &Request) -> Problem<'a> {
    request.problem(map).unwrap()
}

fn any_division(problem: &Problem<'_>) -> Option<Vec<u32>> {
    let found = Incumbent::default();
    Exhaustive::new(problem, &budget()).unwrap().run(&found, Goal::Any, 20_000, &|| true);
    found.into_parts()
}

/// Lets two provers take turns from any division, with nothing else to help them.
fn assert_flows_prove(map: &Map, request: &Request, first: &[u32], least: u64) {
    let (problem, budget) = (problem(map, request), budget());
    let proof = Proof::new(&problem, first, &budget);
    let mut provers = [(); 2].map(|()| Prover::new(&proof, &budget));
    while !proof.is_complete() {
        let rounds = provers.iter_mut().filter_map(Prover::round).count();
        assert!(rounds > 0 || proof.is_complete(), "{map:?} {request:?}");
        assert!(proof.lower_bound() <= least, "{map:?} {request:?}");
    }
    let parts = widened(proof.best.into_parts().unwrap());
    assert_eq!(cut_if_valid(map, request, &parts), Some(least), "{map:?} {request:?}");
}

/// Too large to try every assignment: a grid or any graph, with weights, costs, and sometimes sizes and pins.
fn larger_case(rng: &mut Rng) -> (Map, Request) {
    let cells = rng.usize(12..=18);
    let shape =
        if rng.bool() { random_grid(5, 4, 0.1, rng) } else { random_graph(cells, vec![1; cells], rng) };
    let (cells, dearest, heaviest) =
        (shape.cells(), [1, 3, 1 << 40][rng.usize(..3)], [1, 9, 1 << 40][rng.usize(..3)]);
    let edges: Vec<_> = shape.graph.edges().map(|(a, b, _)| (a, b, rng.u64(1..=dearest))).collect();
    let weights = (0..cells).map(|_| rng.u64(1..=heaviest)).collect();
    let map = Map::of(Graph::from_edges(cells, edges).with_weights(weights));
    let parts = rng.usize(2..=6);
    let mut sizes = vec![map.weight() / (parts as u64 + 1); parts];
    sizes[0] += map.weight() - sizes.iter().sum::<u64>();
    let mut request = if rng.bool() { Request::sizes(sizes) } else { Request::equal(parts) };
    if rng.u32(..3) == 0 {
        request = request.with_pin(0, rng.usize(..parts)).with_pin(cells - 1, rng.usize(..parts));
    }
    (map, request.with_tolerance("30%".parse().unwrap()))
}

#[test]
fn flows_agree_with_trying_all_assignments() {
    let (mut rng, mut compared) = (rng(), 0);
    for _ in 0..600 {
        let (map, request) = random_case_of_weights(&mut rng);
        if let Some(first) = any_division(&problem(&map, &request)) {
            assert_flows_prove(&map, &request, &first, plain_least_cut(&map, &request).unwrap());
            compared += 1;
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn flows_agree_with_the_shares_of_an_exhaustive_search() {
    let (mut rng, mut compared) = (rng(), 0);
    for _ in 0..120 {
        let (map, request) = larger_case(&mut rng);
        let problem = problem(&map, &request);
        let Some(first) = any_division(&problem) else { continue };
        let (best, count) = (Incumbent::default(), rng.usize(1..=3));
        for index in 0..count {
            let goal = Goal::LeastCut { most: map.graph.cut(&first), index, count };
            assert!(Exhaustive::new(&problem, &budget()).unwrap().run(&best, goal, u64::MAX, &|| true));
        }
        assert_flows_prove(&map, &request, &first, best.cut());
        compared += 1;
    }
    assert!(compared > 40, "{compared}");
}

#[test]
fn one_border_bounds_a_cut_into_many_parts() {
    // No four cells of a grid have a shorter border than a square in a corner, and sixteen squares cut 48 edges.
    let map = Map::grid(8, 8, |_, _| true).unwrap();
    let (problem, budget) = (problem(&map, &Request::equal(16)), budget());
    let proof = Proof::new(&problem, &any_division(&problem).unwrap(), &budget);
    let mut prover = Prover::new(&proof, &budget);
    while prover.round().is_some() {}
    assert_eq!(proof.lower_bound(), 16 * 4 / 2);
}

#[test]
fn the_vector_bound_is_the_one_that_its_certificate_proves() {
    let mut rng = rng();
    let map = random_grid(12, 12, 0.0, &mut rng);
    for parts in 2..=8 {
        let problem = problem(&map, &Request::equal(parts));
        let question = Question::whole(&problem).unwrap();
        let mut relaxation = Relaxation::new(&question);
        let nodes = [(); LANES].map(|()| {
            let mut domains = question.domains.clone();
            (0..20).for_each(|_| domains[rng.usize(..144)] = 1 << rng.usize(..parts));
            domains
        });
        (0..LANES).for_each(|lane| relaxation.load(lane, &Point::first(&question), &nodes[lane]));
        let estimates = relaxation.advance(100);
        for (lane, mut domains) in nodes.into_iter().enumerate() {
            let (point, bound) = (relaxation.point(lane), estimates.bounds[lane]);
            assert!(point.allows(&question, &mut domains, (bound + 0.01).ceil() as u64));
            assert!(bound > 1.0 && !point.allows(&question, &mut domains, (bound - 0.01).floor() as u64));
        }
    }
}
