use std::collections::HashMap;

use deosil_base::{Budget, Source, Status};

use super::*;
use crate::compile::Layout;
use crate::model::{Metric, Puzzle, State};
use crate::testing::{Walker, for_small_puzzles, random_puzzle, reassembled};
use crate::{Scrambler, SolveOptions, Solver, info};

#[test]
fn order_states_and_membership_equal_a_plain_search() {
    let budget = Budget::default();
    for_small_puzzles(300, 3000, false, |puzzle, _, distances, rng| {
        let info = info(puzzle, &budget);
        assert_eq!(info.states, Some(distances.len().into()));
        if let Some(elements) =
            Walker::new(puzzle, Metric::Step).distances(&[State::numbered(&puzzle.sets)], 3000)
        {
            assert_eq!(info.order, Some(elements.len().into()));
        }
        let mut scrambler = Scrambler::new(puzzle, Metric::Turn, &budget).unwrap();
        for _ in 0..5 {
            let drawn = scrambler.draw().unwrap();
            assert!(distances.contains_key(&drawn));
            let state = reassembled(puzzle, &drawn, rng);
            let obstacle =
                Obstacles::new(puzzle).find(&Layout::new(puzzle, &state), &state, &puzzle.goals, &budget);
            assert_eq!(obstacle.is_none(), distances.contains_key(&state), "{obstacle:?}");
        }
    });
}

#[test]
fn the_short_cut_for_giants_equals_the_whole_chain() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    let mut shortened = 0;
    for _ in 0..60 {
        let puzzle = random_puzzle(&mut rng, 22, false);
        let (layout, effort) = (Layout::new(&puzzle, &puzzle.start), &mut Effort::full(&budget));
        let goal = layout.encode(&puzzle.start);
        let group = Group::new(&layout.generators, &goal, effort).unwrap();
        let chain = Chain::new(&layout.generators, &backtrack::base_order(&goal), effort).unwrap();
        let stabiliser = Stabiliser::new(&chain, &goal, effort).unwrap();
        shortened += usize::from(group.chain.points < chain.points);
        assert_eq!((group.order(), group.states()), (chain.order(), chain.order() / stabiliser.order()));
        for _ in 0..5 {
            let drawn = group.random_state(&mut rng);
            assert!(stabiliser.way_from(&chain, &drawn, effort).unwrap().is_some());
            let other = reassembled(&puzzle, &layout.decode(&drawn), &mut rng);
            if layout.mismatch(&other).is_none() {
                assert_eq!(
                    group.reaches(&layout.encode(&other), effort),
                    stabiliser.way_from(&chain, &layout.encode(&other), effort).map(|way| way.is_some())
                );
            }
        }
    }
    assert!(shortened >= 3, "only {shortened} puzzles had a giant");
}

#[test]
fn the_built_in_puzzles_have_their_published_sizes() {
    for (name, states) in [
        ("rings", "33633600"),
        ("rings-numbered", "87178291200"),
        ("rings-8-8-4-4", "322560"),
        ("hungarian-rings", "301625696863690399200"),
        ("topspin", "2432902008176640000"),
        ("2x2x2", "3674160"),
        ("3x3x3", "43252003274489856000"),
        // The published count, times the 24 ways to hold a cube that has no fixed centres.
        ("4x4x4", "177628724197557644876978255387965784064000000000"),
        ("pyraminx", "75582720"),
        ("skewb", "3149280"),
        ("megaminx", "100669616553523347122516032313645505168688116411019768627200000000000"),
    ] {
        assert_eq!(
            info(&Puzzle::builtin(name).unwrap(), &Budget::default()).states.unwrap().to_string(),
            states,
            "{name}"
        );
    }
}

#[test]
fn scrambles_are_uniform() {
    let bandaged = "illegal = [{ slot = 1, labels = '3' }]\n[moves]\nA = '(1 2 3 4)'\nB = '(3 4)'";
    for (text, states) in [("goal = 'a a b b c'\n[moves]\nA = '(1 2 3)'\nB = '(3 4 5)'", 30), (bandaged, 18)]
    {
        let puzzle = crate::testing::read(text);
        let mut scrambler = Scrambler::new(&puzzle, Metric::Turn, &Budget::default()).unwrap();
        let mut counts: HashMap<State, usize> = HashMap::new();
        (0..400 * states).for_each(|_| *counts.entry(scrambler.draw().unwrap()).or_default() += 1);
        assert_eq!(counts.len(), states);
        assert!(counts.values().all(|count| (320..480).contains(count)), "{:?}", counts.values());
    }
}

#[test]
fn an_impossible_cube_is_told_the_law_that_it_breaks() {
    let reason = |moves: &str, change: &dyn Fn(&mut State)| {
        let cube = Puzzle::builtin("3x3x3").unwrap().with_moves(&Source::new("moves", moves)).unwrap();
        let mut state = cube.start.clone();
        change(&mut state);
        let answer = Solver::new(&cube, SolveOptions::default())
            .solve(&cube.position("test", state).unwrap(), &Budget::default())
            .unwrap();
        assert_eq!(answer.status, Status::Impossible);
        answer.reason.unwrap()
    };
    assert!(
        reason("U,R,F", &|state| state.0[0] = state.0[0].twisted(1))
            .contains("the twists add up to 1 modulo 3")
    );
    assert!(reason("U,R,F", &|state| state.0.swap(0, 1)).contains("an odd number of swaps"));
    assert!(reason("U", &|state| state.0.swap(0, 7)).contains("no move carries a piece into or out of"));
    assert!(
        reason("U,R", &|state| state.0[..3].rotate_left(1))
            .contains("the moves make only 29,160 arrangements")
    );
}
