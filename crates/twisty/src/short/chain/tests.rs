//! The parts of a phase are held to the plain permutations, and whole solutions are replayed by the model.

use deosil_base::Budget;
use fastrand::Rng;

use super::ChainSolver;
use super::coordinate::{Coordinate, Listed};
use super::descent::{Outcome, descend};
use super::frontier::{Frontier, Step};
use super::image::Image;
use super::phase::Phase;
use super::plan::Plan;
use super::sifter::{bytes, carry_on};
use super::subgroup::{Move, Subgroup, all_moves, is_distinct, set_where};
use super::subsets::Subsets;
use super::view::View;
use crate::compile::symmetry;
use crate::group::{Chain, Effort, approximately};
use crate::model::{Metric, Puzzle};
use crate::perm::Perm;
use crate::projection::{MAX_MOVES, members};
use crate::short::Stage;
use crate::short::tests::{Case, random_cases};
use crate::short::words::Word;
use crate::testing::rng;

fn builtin(name: &str, metric: Metric, rng: &mut Rng) -> Case {
    Case::new(Puzzle::builtin(name).unwrap(), metric, rng).unwrap()
}

fn turn_images(case: &Case) -> Vec<Perm> {
    let space = &case.space;
    let symmetries = symmetry::find(&space.layout, &space.turns, &[space.layout.encode(case.puzzle.goal())]);
    symmetries.into_iter().map(|symmetry| symmetry.turns).collect()
}

fn word(stages: Vec<Stage>) -> Word {
    stages.into_iter().flat_map(|stage| stage.turns).collect()
}

/// The places after a random walk from the goal.
fn scrambled(points: usize, moves: &[Move], rng: &mut Rng) -> Vec<u8> {
    let mut places = bytes(0..points);
    (0..50).filter_map(|_| rng.choice(moves)).for_each(|own| carry_on(&mut places, &own.carry));
    places
}

/// Checks random puzzles, with all their moves and the phases of their best chain.
fn random_chains(mut check: impl FnMut(&Case, &[Move], &[&Phase], &mut Rng)) {
    let budget = Budget::default();
    let mut chains = 0;
    random_cases(60, 7, |case, rng| {
        let Case { board, algebra, .. } = case;
        let all = &all_moves(board, algebra);
        if all.len() > MAX_MOVES {
            return;
        }
        let symmetries = Image::symmetries(board, all, turn_images(case));
        let plan = Plan::new(board, algebra, all, &symmetries, &budget).unwrap();
        let Some(links) = plan.chain() else { return };
        let mut phases = Vec::new();
        for link in links {
            let [upper, lower] = [link.upper, link.lower].map(|set| Subgroup { board, all, set });
            phases.push(Phase::new(upper, lower, link.length, algebra, &symmetries, &budget).unwrap());
        }
        check(case, all, &phases.iter().collect::<Vec<_>>(), rng);
        chains += 1;
    });
    assert!(chains >= 20, "only {chains} puzzles had a chain");
}

#[test]
fn coordinates_follow_the_moves_and_score_nothing_in_the_subgroup() {
    random_chains(|case, _, phases, rng| {
        for phase in phases {
            let located = |places: &[u8]| {
                let mut values = Vec::new();
                assert!(phase.locate(places, &mut values));
                values
            };
            let places = scrambled(case.board.points(), &phase.moves, rng);
            let values = located(&places);
            let (mut scores, mut keys) = (vec![0; phase.moves.len()], vec![0; phase.moves.len()]);
            phase.score_children(&values, &mut scores);
            phase.children_keys(&values, &mut keys);
            for (by, own) in phase.moves.iter().enumerate() {
                let mut child = places.clone();
                carry_on(&mut child, &own.carry);
                let mut after = Vec::new();
                phase.push_after(&values, by, &mut after);
                assert_eq!(after, located(&child));
                assert_eq!((scores[by], keys[by]), (phase.score(&after), Phase::key(&after)));
                carry_on(&mut child, &phase.moves[phase.inverses[by]].carry);
                assert_eq!(child, places);
            }
            let kept: Vec<Move> = members(phase.kept).map(|at| phase.moves[at].clone()).collect();
            let inside = scrambled(case.board.points(), &kept, rng);
            assert!(phase.has_arrived(&inside));
            assert_eq!(phase.score(&located(&inside)), 0);
        }
    });
}

#[test]
fn a_descent_that_arrives_solves_the_position() {
    let (mut solved, mut stuck) = (0, 0);
    random_chains(|case, all, phases, rng| {
        let budget = Budget::default().with_threads(rng.usize(1..=3));
        match descend(phases, all, case.job(0.0, &budget), 256, 4096).unwrap() {
            Outcome::Solved { stages, .. } => {
                case.assert_solved_by(&word(stages));
                solved += 1;
            }
            Outcome::Stuck { .. } => stuck += 1,
        }
    });
    assert!(solved > 2 * stuck, "{solved} solved and {stuck} stuck");
}

#[test]
fn the_sifter_has_the_order_of_the_proved_chain() {
    let budget = Budget::default();
    let mut compared = 0;
    random_cases(200, 7, |Case { board, algebra, .. }, _| {
        let all = &all_moves(board, algebra);
        if all.len() <= MAX_MOVES && board.orbits.iter().all(|orbit| is_distinct(board, orbit)) {
            let sifter = Subgroup { board, all, set: set_where(all, |_| true) }.sifter();
            let points: Vec<usize> = (0..board.points()).collect();
            let proved =
                Chain::new(&algebra.generators(&board.turns), &points, &mut Effort::full(&budget)).unwrap();
            assert!((sifter.bits() - approximately(&proved.order()).log2()).abs() < 1e-6);
            compared += 1;
        }
    });
    assert!(compared >= 10, "only {compared} puzzles had distinct pieces");
}

#[test]
fn subsets_tell_the_same_states_apart_as_a_listed_set() {
    let mut rng = rng();
    let Case { board, algebra, .. } = &builtin("4x4x4", Metric::Turn, &mut rng);
    let moves = all_moves(board, algebra);
    let places = bytes(board.orbits.iter().find(|orbit| orbit.pieces() == 24).unwrap().points.clone());
    let points = rng.choose_multiple(places.iter().copied(), 2);
    let subsets = Coordinate::Subsets(Subsets::new(&points, &places, &moves));
    let listed = Listed::walk(View::Sets(vec![points]), &moves, usize::MAX, &Budget::default());
    let listed = Coordinate::Listed(listed.unwrap());
    assert_eq!(subsets.len(), listed.len());
    let mut pairs = Vec::new();
    for _ in 0..200 {
        let mut state = scrambled(board.points(), &moves, &mut rng);
        let (value, by) = (subsets.value(&state).unwrap(), rng.usize(..moves.len()));
        pairs.push((value, listed.value(&state)));
        carry_on(&mut state, &moves[by].carry);
        assert_eq!(Some(subsets.after(value, by)), subsets.value(&state));
    }
    assert!(pairs.iter().all(|one| pairs.iter().all(|other| (one.0 == other.0) == (one.1 == other.1))));
}

#[test]
fn a_frontier_keeps_what_a_sort_would() {
    let mut rng = rng();
    for most in [1, 7, 100, 2000] {
        let mut scores: Vec<u16> = (0..1000).map(|_| rng.u16(..60)).collect();
        let (mut frontier, mut kept) = (Frontier::new(most), Vec::new());
        scores.iter().for_each(|&score| frontier.offer(Step { score, ..Step::default() }));
        frontier.drain(&mut kept);
        scores.sort_unstable();
        scores.truncate(most);
        assert_eq!(kept.iter().map(|step| step.score).collect::<Vec<_>>(), scores);
    }
}

#[test]
fn large_puzzles_get_short_solutions() {
    let mut rng = Rng::with_seed(1);
    let budget = Budget::default().with_threads(2);
    for (name, metric, most) in
        [("3x3x3", Metric::Step, 40), ("4x4x4", Metric::Turn, 58), ("megaminx", Metric::Turn, 80)]
    {
        let case = builtin(name, metric, &mut rng);
        let mut solver = ChainSolver::new(&case.board, &case.algebra);
        let word = word(solver.solve(case.job(1e8, &budget), None, || turn_images(&case)).unwrap().unwrap());
        case.assert_solved_by(&word);
        assert!(word.len() <= most, "{name}: {}", word.len());
    }
}

#[test]
fn no_tables_are_built_without_the_memory_or_a_hope_of_winning() {
    let case = builtin("megaminx", Metric::Turn, &mut rng());
    for (memory, best) in [(16 << 20, None), (1 << 30, Some(30))] {
        let budget = Budget::default().with_memory(memory);
        let mut solver = ChainSolver::new(&case.board, &case.algebra);
        assert!(solver.solve(case.job(1e8, &budget), best, Vec::new).unwrap().is_none());
        assert_eq!(solver.bytes(), 0);
    }
}
