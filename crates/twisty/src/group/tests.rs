use deosil_base::Budget;

use super::*;
use crate::compile::Layout;
use crate::testing::{random_puzzle, reassembled};

#[test]
fn the_short_cut_for_giants_equals_the_whole_chain() {
    let mut rng = Rng::with_seed(1);
    let budget = Budget::default();
    let mut shortened = 0;
    for _ in 0..60 {
        let puzzle = random_puzzle(&mut rng, 22, false);
        let layout = Layout::new(&puzzle, &puzzle.start);
        let effort = &mut Effort::full(&budget);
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
