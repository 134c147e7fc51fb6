//! Tests of the group theory through its users: `info`, the scrambler and the solver.

use std::collections::HashMap;

use deosil_base::{Budget, Cancel, Source, Status, Stop};

use crate::compile::Layout;
use crate::group::Obstacles;
use crate::info::info;
use crate::model::{Metric, Puzzle, State};
use crate::scramble::Scrambler;
use crate::search::SolveOptions;
use crate::solve::Solver;
use crate::testing::{Walker, for_small_puzzles, read, reassembled};

#[test]
fn order_states_and_membership_equal_a_plain_search() {
    let budget = Budget::default();
    let mut orders = 0;
    let mut obstacles = 0;
    for_small_puzzles(300, 3000, false, |puzzle, _, distances, rng| {
        let info = info(puzzle, &budget);
        assert_eq!(info.states, Some(distances.len().into()));
        if let Some(elements) =
            Walker::new(puzzle, Metric::Step).distances(&[State::numbered(&puzzle.sets)], 3000)
        {
            assert_eq!(info.order, Some(elements.len().into()));
            orders += 1;
        }
        let mut scrambler = Scrambler::new(puzzle, Metric::Turn, &budget).unwrap();
        for _ in 0..5 {
            let drawn = scrambler.draw().unwrap();
            assert!(distances.contains_key(&drawn));
            let state = reassembled(puzzle, &drawn, rng);
            let obstacle =
                Obstacles::new(puzzle).find(&Layout::new(puzzle, &state), &state, &puzzle.goals, &budget);
            assert_eq!(obstacle.is_none(), distances.contains_key(&state), "{obstacle:?}");
            obstacles += usize::from(obstacle.is_some());
        }
    });
    assert!(orders > 50 && obstacles > 50, "only {orders} orders and {obstacles} obstacles were checked");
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
fn info_names_a_limit_only_if_one_came_first() {
    let cancel = Cancel::default();
    cancel.cancel();
    let stopped = info(&Puzzle::builtin("megaminx").unwrap(), &Budget::default().with_cancel(cancel));
    assert_eq!((stopped.status, stopped.stop), (Status::Unknown, Some(Stop::Cancelled)));
    assert_eq!(stopped.reason.unwrap(), "the search was interrupted");

    let bandaged = info(&read("blocks = [{ pieces = '1 2' }]\n[moves]\nA = '(1 2 3)'"), &Budget::default());
    assert_eq!((bandaged.status, bandaged.states, bandaged.stop), (Status::Exact, None, None));
}

#[test]
fn scrambles_are_uniform() {
    let bandaged = "illegal = [{ slot = 1, labels = '3' }]\n[moves]\nA = '(1 2 3 4)'\nB = '(3 4)'";
    for (text, states) in [("goal = 'a a b b c'\n[moves]\nA = '(1 2 3)'\nB = '(3 4 5)'", 30), (bandaged, 18)]
    {
        let puzzle = read(text);
        let mut scrambler = Scrambler::new(&puzzle, Metric::Turn, &Budget::default()).unwrap();
        let mut counts: HashMap<State, usize> = HashMap::new();
        for _ in 0..400 * states {
            *counts.entry(scrambler.draw().unwrap()).or_default() += 1;
        }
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
