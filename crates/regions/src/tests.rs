//! Holds every search equal to a plain enumeration of assignments, on seeded random maps.

use std::collections::HashMap;
use std::time::Duration;

use deosil_base::testing::stopped_after;
use deosil_base::{Budget, Status};
use fastrand::Rng;

use crate::build::Builder;
use crate::check::verify;
use crate::compact::Breeder;
use crate::count::count;
use crate::exhaustive::{Exhaustive, Goal};
use crate::mend::Search;
use crate::model::{Graph, Incumbent, Map, NONE, Problem, Request};
use crate::proofs::{Pairing, obstacle, pair_up};
use crate::solve::solve;

/// More cases can be tried with DEOSIL_TEST_SEED.
pub(crate) fn rng() -> Rng {
    Rng::with_seed(std::env::var("DEOSIL_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

pub(crate) fn budget() -> Budget {
    Budget::default().with_threads(1).with_time(Duration::from_secs(600))
}

pub(crate) fn random_graph(cells: usize, weights: Vec<u64>, rng: &mut Rng) -> Map {
    let edges: Vec<_> =
        (0..rng.usize(cells - 1..=2 * cells)).map(|_| (rng.usize(..cells), rng.usize(..cells))).collect();
    Map::graph(weights, &edges).unwrap()
}

pub(crate) fn random_grid(width: usize, height: usize, holes: f64, rng: &mut Rng) -> Map {
    let land: Vec<bool> = (0..width * height).map(|at| at == 0 || rng.f64() >= holes).collect();
    Map::grid(width, height, |x, y| land[y * width + x]).unwrap()
}

fn random_case(rng: &mut Rng) -> (Map, Request) {
    let cells = rng.usize(2..=8);
    let weights: Vec<u64> = (0..cells).map(|_| rng.u64(..5)).collect();
    let map = match rng.u32(..4) {
        0 => random_grid(3, 3, 0.2, rng),
        1 => random_graph(cells, vec![1; cells], rng),
        2 => random_graph(cells, weights, rng),
        _ => {
            let edges: Vec<_> = random_graph(cells, weights, rng)
                .graph
                .edges()
                .map(|(a, b, _)| (a, b, rng.u64(..4)))
                .collect();
            Map::of(Graph::from_edges(cells, edges))
        }
    };
    let parts = rng.usize(1..=4).min(map.cells());
    let mut sizes = vec![0; parts];
    for cell in 0..map.cells() {
        let part = if cell < parts { cell } else { rng.usize(..parts) };
        sizes[part] += map.graph.weight(cell as u32);
    }
    let mut request = if rng.bool() { Request::sizes(sizes) } else { Request::equal(parts) };
    if rng.u32(..3) == 0 {
        request = request.with_tolerance(format!("{}%", rng.u32(..70)).parse().unwrap());
    }
    if rng.u32(..3) == 0 {
        for cell in 0..map.cells() {
            if rng.u32(..4) == 0 {
                request = request.with_pin(cell, rng.usize(..parts));
            }
        }
    }
    (map, request)
}

pub(crate) fn cut_if_valid(map: &Map, request: &Request, assignment: &[usize]) -> Option<u64> {
    let report = verify(map, request, assignment).unwrap();
    report.faults.is_empty().then_some(report.cut_weight.unwrap_or(report.cut as u64))
}

pub(crate) fn widened(parts: Vec<u32>) -> Vec<usize> {
    parts.into_iter().map(|part| part as usize).collect()
}

/// The least cut among all assignments.
pub(crate) fn plain_least_cut(map: &Map, request: &Request) -> Option<u64> {
    let (parts, bounds) = (request.parts(), request.bounds(map).unwrap());
    let assignments = (0..parts.pow(map.cells() as u32)).map(|number| {
        (0..map.cells()).map(|cell| number / parts.pow(cell as u32) % parts).collect::<Vec<_>>()
    });
    let weight = |assignment: &[usize], part| {
        (0..map.cells())
            .filter(|&cell| assignment[cell] == part)
            .map(|cell| map.graph.weight(cell as u32))
            .sum()
    };
    let balanced = assignments
        .filter(|assignment| (0..parts).all(|part| bounds[part].miss(weight(assignment, part)) == 0));
    balanced.filter_map(|assignment| cut_if_valid(map, request, &assignment)).min()
}

#[test]
fn every_method_agrees_with_trying_all_assignments() {
    let (mut rng, mut refuted, mut built) = (rng(), 0, 0);
    for _ in 0..1200 {
        let (map, request) = random_case(&mut rng);
        let least = plain_least_cut(&map, &request);
        let division = solve(&map, &request.clone().compact(), &budget()).unwrap();
        assert_eq!(
            division.status,
            if least.is_some() { Status::Exact } else { Status::Impossible },
            "{map:?} {request:?}"
        );
        assert_eq!(cut_if_valid(&map, &request, &division.assignment), least, "{map:?} {request:?}");
        assert_eq!(division.lower_bound, least);

        let problem = Problem::new(&map.graph, request.bounds(&map).unwrap(), &request.pins);
        let best = Incumbent::default();
        assert!(Exhaustive::new(&problem, &budget()).unwrap().run(
            &best,
            Goal::LeastCut { most: u64::MAX, index: 0, count: 1 },
            u64::MAX,
            &|| true
        ));
        assert_eq!(
            best.into_parts().map(|parts| cut_if_valid(&map, &request, &widened(parts)).unwrap()),
            least
        );
        if obstacle(&map, &problem, &budget()).is_some() {
            assert_eq!(least, None, "{map:?} {request:?}");
            refuted += 1;
            continue;
        }
        let mut builder = Builder::new(&problem);
        let annealed = Breeder::new(&problem, &budget()).find_any(&mut builder, &mut rng, &|| true);
        for parts in builder.attempt(1, &mut rng, &|| true).into_iter().chain(annealed) {
            built += 1;
            assert!(cut_if_valid(&map, &request, &widened(parts)).is_some(), "{map:?} {request:?}");
        }
    }
    assert!(refuted > 200 && built > 600, "{refuted} {built}");
}

#[test]
fn quick_proofs_agree_with_exhaustive_search() {
    let (mut rng, mut refuted) = (rng(), 0);
    for _ in 0..3000 {
        let cells = rng.usize(4..=18);
        let map = if rng.bool() {
            random_grid(5, 4, 0.2, &mut rng)
        } else {
            random_graph(cells, vec![1; cells], &mut rng)
        };
        let (mut sizes, mut left, most) = (Vec::new(), map.weight(), [2, 2, 3, 7][rng.usize(..4)]);
        while left > 0 {
            sizes.push(if rng.u32(..4) == 0 { rng.u64(1..=most) } else { most }.min(left));
            left -= sizes[sizes.len() - 1];
        }
        let request = Request::sizes(sizes);
        let problem = Problem::new(&map.graph, request.bounds(&map).unwrap(), &[]);
        if obstacle(&map, &problem, &budget()).is_some() {
            let mut exhaustive = Exhaustive::new(&problem, &budget()).unwrap();
            let finds_none = exhaustive.run(&Incumbent::default(), Goal::Any, u64::MAX, &|| true);
            assert!(finds_none, "{map:?} {request:?}");
            refuted += 1;
        }
    }
    assert!(refuted > 200, "{refuted}");
}

/// The most pairs among the `free` cells: the first stays single, or is paired with each free neighbour in turn.
fn plain_matching(map: &Map, free: u32, known: &mut HashMap<u32, usize>) -> usize {
    if free == 0 {
        return 0;
    }
    if let Some(&most) = known.get(&free) {
        return most;
    }
    let first = free.trailing_zeros();
    let rest = free ^ 1 << first;
    let mut most = plain_matching(map, rest, known);
    for &next in map.graph.around(first).iter().filter(|&&next| rest >> next & 1 == 1) {
        most = most.max(1 + plain_matching(map, rest ^ 1 << next, known));
    }
    known.insert(free, most);
    most
}

#[test]
fn pairs_are_found_just_up_to_the_size_of_a_largest_matching() {
    let (mut rng, mut refuted, budget) = (rng(), 0, budget());
    for _ in 0..2000 {
        let cells = rng.usize(4..=20);
        // A grid has no odd cycle, so only the graphs need blossoms.
        let map = if rng.u32(..4) == 0 {
            random_grid(5, 4, 0.2, &mut rng)
        } else {
            random_graph(cells, vec![1; cells], &mut rng)
        };
        let most = plain_matching(&map, (1 << map.cells()) - 1, &mut HashMap::new());
        for pairs in 0..=map.cells() / 2 {
            let mut sizes = [vec![2; pairs], vec![1; map.cells() - 2 * pairs]].concat();
            rng.shuffle(&mut sizes);
            let request = Request::sizes(sizes);
            let problem = Problem::new(&map.graph, request.bounds(&map).unwrap(), &[]);
            match pair_up(&map, &problem, &budget).expect("parts of 1 and 2 are a matching") {
                Pairing::Found(parts) => {
                    assert!(pairs <= most, "{map:?} {request:?}");
                    assert!(cut_if_valid(&map, &request, &widened(parts)).is_some(), "{map:?} {request:?}");
                }
                Pairing::Impossible(reason) => {
                    assert!(pairs > most, "{map:?} {request:?}: {reason}");
                    refuted += 1;
                }
            }
        }
    }
    assert!(refuted > 200, "{refuted}");
}

/// Takes a part that holds the first free cell in every way, and counts the divisions of the rest.
fn plain_count(map: &Map, free: u32, size: u32) -> u64 {
    let mut shapes = std::collections::BTreeSet::from([free & free.wrapping_neg()]);
    for _ in 1..size {
        let border = |shape: u32| {
            (0..32).filter(move |cell| shape >> cell & 1 == 1).flat_map(|cell| map.graph.around(cell))
        };
        let grown = shapes.iter().flat_map(|&shape| {
            border(shape).map(move |next| shape | 1 << next).filter(move |&more| more != shape)
        });
        shapes = grown.filter(|shape| shape & !free == 0).collect();
    }
    if free == 0 { 1 } else { shapes.into_iter().map(|shape| plain_count(map, free & !shape, size)).sum() }
}

#[test]
fn counts_agree_with_listing_every_division() {
    let (mut rng, mut total) = (rng(), 0);
    for _ in 0..150 {
        let map = match rng.u32(..3) {
            0 => random_graph(12, vec![1; 12], &mut rng),
            _ => random_grid(rng.usize(2..=5), 4, [0.0, 0.1][rng.usize(..2)], &mut rng),
        };
        for parts in
            (1..=map.cells()).filter(|&parts| map.cells().is_multiple_of(parts) && map.cells() / parts <= 10)
        {
            let expected = plain_count(&map, (1 << map.cells()) - 1, (map.cells() / parts) as u32);
            assert_eq!(
                count(&map, parts, &budget()).unwrap().count,
                Some(expected.into()),
                "{map:?} into {parts}"
            );
            total += expected;
        }
    }
    assert!(total > 5000);
}

#[test]
fn planted_divisions_with_capitals_are_found() {
    let mut rng = rng();
    for (side, holes, parts) in [(12, 0.3, 5), (30, 0.2, 9), (80, 0.1, 30)] {
        let field = random_grid(side, side, holes, &mut rng);
        let mainland = field.graph.islands().into_iter().max_by_key(Vec::len).unwrap();
        let map = Map::grid(side, side, |x, y| {
            field.cell_at(x, y).is_some_and(|cell| mainland.contains(&(cell as u32)))
        })
        .unwrap();
        let capitals = rng.choose_multiple(0..map.cells(), parts);
        let (mut owners, mut sizes) = (vec![false; map.cells()], vec![1; parts]);
        let mut growing: Vec<(usize, usize)> = capitals.iter().copied().zip(0..).collect();
        for &cell in &capitals {
            owners[cell] = true;
        }
        while !growing.is_empty() {
            let (cell, part) = growing.swap_remove(rng.usize(..growing.len()));
            for &next in map
                .graph
                .around(cell as u32)
                .iter()
                .filter(|&&next| !std::mem::replace(&mut owners[next as usize], true))
            {
                growing.push((next as usize, part));
                sizes[part] += 1;
            }
        }
        let free = Request::sizes(sizes);
        let pinned = capitals
            .iter()
            .zip(0..)
            .fold(free.clone(), |request, (&cell, part)| request.with_pin(cell, part));
        for request in [free, pinned] {
            let division = solve(&map, &request, &budget()).unwrap();
            assert!(cut_if_valid(&map, &request, &division.assignment).is_some());
        }
    }
}

#[test]
fn what_a_stopped_run_claims_is_what_a_whole_one_finds() {
    let (mut rng, mut stopped, mut proved) = (rng(), 0, 0);
    for _ in 0..600 {
        let (map, request) = random_case(&mut rng);
        let request = request.compact();
        let whole = solve(&map, &request, &budget()).unwrap();
        let whole_count = count(&map, request.parts(), &budget()).ok();
        for scale in [2, 8, 40, 400] {
            let polls = rng.usize(..scale);
            let cut_short = || stopped_after(polls).with_memory([500, 1 << 20][polls % 2]);
            let own = solve(&map, &request, &cut_short()).unwrap();
            let [cut, least] = [&own, &whole].map(|answer| cut_if_valid(&map, &request, &answer.assignment));
            if own.stop.is_some() {
                stopped += 1;
                assert_eq!(own.status, if cut.is_some() { Status::Found } else { Status::Unknown });
            } else {
                proved += 1;
                assert_eq!((own.status, cut), (whole.status, least), "{map:?} {request:?} {polls}");
            }
            if let Some(whole) = &whole_count {
                let own = count(&map, request.parts(), &cut_short()).unwrap();
                let expected =
                    if own.stop.is_some() { (Status::Unknown, &None) } else { (whole.status, &whole.count) };
                assert_eq!((own.status, &own.count), expected, "{map:?} {request:?} {polls}");
            }
        }
    }
    assert!(stopped > 300 && proved > 300, "{stopped} {proved}");
}

/// A case in which the cells often have more weights.
pub(crate) fn random_case_of_weights(rng: &mut Rng) -> (Map, Request) {
    let (mut map, mut request) = random_case(rng);
    if map.grid.is_none() {
        let further = (0..rng.usize(..3)).map(|_| map.graph.all().map(|_| rng.u64(1..5)).collect()).collect();
        map.graph = map.graph.with_further_weights(further);
    }
    if rng.bool() {
        request = request.with_tolerance(format!("{}%", rng.u32(20..90)).parse().unwrap());
    }
    (map, request)
}

fn valid_assignments(map: &Map, request: &Request) -> Vec<Vec<usize>> {
    let problem = request.problem(map).unwrap();
    let parts = request.parts();
    let is_balanced = |assignment: &Vec<usize>| {
        (0..map.graph.scales()).all(|scale| {
            let mut weights = [0; 4];
            for cell in map.graph.all() {
                weights[assignment[cell as usize]] += map.graph.weight_on(scale, cell);
            }
            problem.bounds_on(scale).iter().zip(weights).all(|(bounds, weight)| bounds.miss(weight) == 0)
        })
    };
    (0..parts.pow(map.cells() as u32))
        .map(|number| (0..map.cells()).map(|cell| number / parts.pow(cell as u32) % parts).collect())
        .filter(|assignment| is_balanced(assignment) && cut_if_valid(map, request, assignment).is_some())
        .collect()
}

#[test]
fn several_weights_agree_with_trying_all_assignments() {
    let (mut rng, mut divided, mut refuted) = (rng(), 0, 0);
    for _ in 0..500 {
        let (map, request) = random_case_of_weights(&mut rng);
        if map.graph.scales() == 1 {
            continue;
        }
        let valid = valid_assignments(&map, &request);
        let least = valid.iter().filter_map(|assignment| cut_if_valid(&map, &request, assignment)).min();
        let division = solve(&map, &request.clone().compact(), &budget()).unwrap();
        let status = if least.is_some() { Status::Exact } else { Status::Impossible };
        let cut = cut_if_valid(&map, &request, &division.assignment);
        assert_eq!((division.status, cut), (status, least), "{map:?} {request:?}");
        *(if least.is_some() { &mut divided } else { &mut refuted }) += 1;
    }
    assert!(divided > 50 && refuted > 50, "{divided} {refuted}");
}

#[test]
fn the_fewest_moves_agree_with_trying_all_assignments() {
    let (mut rng, mut mended) = (rng(), 0);
    for _ in 0..500 {
        let (map, request) = random_case_of_weights(&mut rng);
        let valid = valid_assignments(&map, &request);
        let mut plan: Vec<_> = (0..map.cells()).map(|_| Some(rng.usize(..request.parts()))).collect();
        if let Some(near) = rng.choice(&valid).filter(|_| rng.bool()) {
            plan = near
                .iter()
                .zip(plan)
                .map(|(&own, other)| if rng.u32(..4) > 0 { Some(own) } else { other })
                .collect();
        }
        if rng.u32(..4) == 0 {
            plan[rng.usize(..map.cells())] = None;
        }
        let moves = |assignment: &Vec<usize>| {
            assignment.iter().zip(&plan).filter(|&(&part, &home)| Some(part) != home).count() as u64
        };
        let fewest = valid.iter().map(moves).min();
        let case = format!("{map:?} {request:?} {plan:?}");

        let problem = request.problem(&map).unwrap();
        let homes = Vec::from_iter(plan.iter().map(|part| part.map_or(NONE, |part| part as u32)));
        let mut search = Search::new(&problem, &homes, u64::MAX, &|| true);
        assert!(search.least_moves() <= fewest.unwrap_or(u64::MAX), "{case}");
        let found = (0..=map.cells() as u64).find_map(|moves| Some((moves, search.within(moves).unwrap()?)));
        assert_eq!(found.as_ref().map(|(moves, _)| *moves), fewest, "{case}");
        assert!(found.is_none_or(|(_, parts)| valid.contains(&widened(parts))), "{case}");

        let division = solve(&map, &request.near(plan.clone()), &budget()).unwrap();
        assert_eq!(
            division.status,
            if fewest.is_some() { Status::Exact } else { Status::Impossible },
            "{case}"
        );
        assert!(fewest.is_none_or(|fewest| moves(&division.assignment) == fewest), "{case}");
        mended += usize::from(fewest > Some(1));
    }
    assert!(mended > 80, "{mended}");
}

#[test]
fn annealing_balances_two_weights_that_lie_unevenly() {
    let mut rng = rng();
    let graph = random_grid(12, 12, 0.0, &mut rng).graph;
    let rising = graph.all().map(|cell| rng.u64(1..20) + u64::from(cell % 12)).collect();
    let scattered = graph.all().map(|_| rng.u64(1..100)).collect();
    let map = Map::of(graph.with_weights(rising).with_further_weights(vec![scattered]));
    let request = Request::equal(4).with_tolerance("2%".parse().unwrap());
    let problem = request.problem(&map).unwrap();
    let (mut builder, mut breeder) = (Builder::new(&problem), Breeder::new(&problem, &budget()));
    let parts = (0..10).find_map(|_| breeder.find_any(&mut builder, &mut rng, &|| true)).unwrap();
    assert!(cut_if_valid(&map, &request, &widened(parts)).is_some());
}
