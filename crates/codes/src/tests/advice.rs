//! Advice and plans against the exhaustive search.

use std::time::Duration;

use deosil_base::testing::stopped_after;
use deosil_base::{Budget, Source};

use super::{Exhaustive, budget};
use crate::check::check;
use crate::deduce::candidates;
use crate::hint::Question;
use crate::model::{Clue, Code, Game, Revealed};
use crate::rule::Rule;
use crate::search::{Aim, Task, run};
use crate::testing::{random_pegs, random_words, rng};

#[test]
fn advice_wins_most_often_then_soonest_then_with_the_shortest_longest_game() {
    let mut rng = rng();
    let (mut with_losses, mut ties) = (0, 0);
    for _ in 0..400 {
        let (answers, guesses) = (rng.usize(1..35), rng.usize(1..20));
        let game = if rng.usize(..5) == 0 {
            random_pegs(&mut rng)
        } else {
            random_words(&mut rng, answers, guesses)
        };
        let clue =
            game.play(&[], &game.text(rng.u32(..game.guesses() as Code)), &game.random_secret(rng.u64(..)));
        let clues: Vec<Clue> = clue.into_iter().filter(|_| rng.usize(..3) == 0).collect();
        let (candidates, revealed) = (candidates(&game, &clues).unwrap(), Revealed::by(&game, &clues));
        let left = rng.bool().then(|| rng.usize(1..5));
        let question = Question { game: &game, clues: &clues, candidates: &candidates, forced: None, left };
        let hint = question.answer(Duration::MAX, &Budget::default().with_threads(rng.usize(1..=2)));
        let tree = hint.tree.unwrap();
        let lost =
            game.weight_of(&candidates) - tree.secrets().map(|secret| game.weight(secret)).sum::<u64>();
        let total = tree.weighted_total(&game) + lost * left.unwrap_or(0) as u64;
        let best = Exhaustive::new(&game, true).cost(&candidates, &revealed, left.unwrap_or(99));
        if hint.rule != Some(Rule::Total) {
            assert!(lost > 0 && game.total_weight() > 1 << 29 && Some((lost, total)) >= best, "{game:?}");
            continue;
        }
        assert_eq!(Some((lost, total)), best, "{game:?} {clues:?} {left:?}");
        with_losses += usize::from(lost > 0);
        if tree.games.len() == candidates.len() {
            let shorter = Exhaustive::new(&game, false).total(&candidates, &revealed, tree.worst() - 1);
            assert!(shorter.is_none_or(|shorter| shorter > total), "{game:?} {clues:?} {left:?}");
            let any = run(&game, &Task::new(&clues, &candidates, &[]), &Budget::default()).tree.unwrap();
            ties += usize::from(left.is_none() && any.worst() > tree.worst());
        }
    }
    assert!(with_losses > 20 && ties > 0, "{with_losses} {ties}");
}

fn planned_games() -> Vec<Game> {
    let mut rng = rng();
    let pegs = [Game::mastermind(3, 6), Game::mastermind(4, 4), Game::bulls(3, 7)].map(Result::unwrap);
    pegs.into_iter().chain((0..25).map(|_| random_words(&mut rng, 120, 30))).collect()
}

#[test]
fn a_plan_is_a_strategy_and_never_gets_worse() {
    let mut rng = rng();
    let mut gains = 0;
    for game in planned_games() {
        let task = Task::new(&[], &game.secrets, &[]);
        let least = run(&game, &task, &Budget::default()).least;
        let budget = budget(&mut rng).with_threads(1);
        let total = |passes: usize| {
            let tree = run(&game, &Task { aim: Aim::Plan(passes), ..task }, &budget).tree.unwrap();
            assert_eq!(check(&game, &Source::new("tree", tree.write(&game))).as_ref(), Ok(&tree));
            tree.weighted_total(&game)
        };
        let totals = [total(1), total(2), total(4), least];
        assert!(totals.is_sorted_by(|earlier, later| earlier >= later), "{totals:?} {game:?}");
        gains += usize::from(totals[0] > totals[2]);
        let stopped = run(&game, &Task { aim: Aim::Plan(4), ..task }, &stopped_after(rng.usize(..3000)));
        assert!(
            stopped.tree.is_none_or(|tree| check(&game, &Source::new("tree", tree.write(&game))).is_ok())
        );
    }
    assert!(gains > 0);
}

#[test]
fn a_proof_in_turns_with_a_plan_equals_one_alone() {
    let mut rng = rng();
    for game in planned_games() {
        let count = [0, 0, 1, 3][rng.usize(..4)];
        let mut openers = rng.choose_multiple(0..game.guesses() as Code, count);
        openers.sort_unstable();
        let max_guesses = rng.bool().then(|| rng.usize(3..7));
        let task = Task { max_guesses, needs_tree: true, ..Task::new(&[], &game.secrets, &openers) };
        let alone = run(&game, &task, &Budget::default()).tree.map(|tree| tree.weighted_total(&game));
        let task = Task { aim: Aim::ProofAndPlan(Duration::ZERO), ..task };
        let in_turns = run(&game, &task, &budget(&mut rng));
        assert_eq!(
            (in_turns.tree.map(|tree| tree.weighted_total(&game)), in_turns.stop),
            (alone, None),
            "{game:?}"
        );
        let stopped = run(&game, &task, &stopped_after(rng.usize(..2000)));
        let total = stopped.tree.map(|tree| tree.weighted_total(&game));
        assert!(alone.is_none_or(|least| stopped.least <= least && total.is_none_or(|total| total >= least)));
    }
}
