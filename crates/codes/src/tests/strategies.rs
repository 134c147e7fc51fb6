//! The search against an exhaustive one, and shards and resumed runs against one plain run.

use std::sync::Arc;
use std::time::Duration;

use deosil_base::testing::stopped_after;
use deosil_base::{Budget, Shard, Status};

use super::{Exhaustive, budget};
use crate::advice::advise;
use crate::deduce::candidates;
use crate::model::{Clue, Code, Game, Revealed};
use crate::rule::Rule;
use crate::search::{Task, run};
use crate::strategy::{Strategy, StrategyOptions, strategy};
use crate::testing::{Snapshots, random_pegs, random_words, rng};

#[test]
fn strategies_equal_an_exhaustive_search() {
    let mut rng = rng();
    for _ in 0..300 {
        let (answers, guesses) = (rng.usize(1..45), rng.usize(1..25));
        let game = if rng.usize(..5) == 0 {
            random_pegs(&mut rng)
        } else {
            random_words(&mut rng, answers, guesses)
        };
        let (mut exhaustive, start) = (Exhaustive::new(&game, false), Revealed::default());
        let max_guesses = rng.bool().then(|| rng.usize(1..6));
        let count = rng.usize(..3);
        let openers = rng.choose_multiple(0..game.guesses() as Code, count);
        let mut best = |left: usize| match &openers[..] {
            [] => exhaustive.total(&game.secrets, &start, left),
            openers => openers
                .iter()
                .filter_map(|&opener| exhaustive.total_with(opener, &game.secrets, &start, left))
                .min(),
        };
        let options = StrategyOptions {
            rule: Rule::Total,
            openers: openers.iter().map(|&opener| game.text(opener)).collect(),
            max_guesses,
            ..Default::default()
        };
        let (least, expected) =
            (strategy(&game, &options, &budget(&mut rng)).unwrap(), best(max_guesses.unwrap_or(99)));
        assert_eq!(least.tree.map(|tree| tree.weighted_total(&game)), expected, "{game:?} {options:?}");
        assert_eq!(least.status, if expected.is_some() { Status::Exact } else { Status::Impossible });
        let worst =
            strategy(&game, &StrategyOptions { rule: Rule::Worst, ..options }, &budget(&mut rng)).unwrap();
        assert_eq!(
            worst.tree.map(|tree| tree.worst()),
            (1..=max_guesses.unwrap_or(99)).find(|&left| best(left).is_some()),
            "{game:?}"
        );
    }
}

#[test]
fn symmetry_loses_nothing_in_the_middle_of_a_game() {
    let mut rng = rng();
    let games = [
        Game::mastermind(2, 6),
        Game::mastermind(3, 4),
        Game::mastermind(5, 2),
        Game::bulls(3, 5),
        Game::bulls(2, 7),
        Game::mastermind(3, 3),
    ];
    let variations: Vec<Game> = (0..20).map(|_| random_pegs(&mut rng)).collect();
    for game in games.map(Result::unwrap).iter().chain(&variations) {
        let mut exhaustive = Exhaustive::new(game, false);
        for _ in 0..12 {
            let secret = game.random_secret(rng.u64(..));
            let clues: Vec<Clue> = (0..rng.usize(..3))
                .map(|_| game.play(&[], &game.text(rng.u32(..game.guesses() as Code)), &secret).unwrap())
                .collect();
            let (candidates, max_guesses) =
                (candidates(game, &clues).unwrap(), rng.bool().then(|| rng.usize(2..5)));
            let task = Task { max_guesses, ..Task::new(&clues, &candidates, &[]) };
            let total = run(game, &task, &budget(&mut rng)).tree.map(|tree| tree.weighted_total(game));
            assert_eq!(
                total,
                exhaustive.total(&candidates, &Revealed::by(game, &clues), max_guesses.unwrap_or(99)),
                "{clues:?}"
            );
        }
    }
}

#[test]
fn a_bare_table_gives_the_same_total_as_one_with_cells() {
    let game = Game::mastermind(4, 4).unwrap();
    let task = Task::new(&[], &game.secrets, &[]);
    assert_eq!(run(&game, &task, &Budget::default().with_memory(0)).tree.unwrap().total(), 905);
}

/// Games of every kind with some options for each. One run's answer to them is held to the exhaustive one above.
fn for_random_questions(mut check: impl FnMut(&Game, &StrategyOptions, &Strategy, &mut fastrand::Rng)) {
    let mut rng = rng();
    let mut games: Vec<Game> =
        [Game::mastermind(3, 5), Game::mastermind(4, 4), Game::bulls(3, 6)].map(Result::unwrap).into();
    for _ in 0..60 {
        let (answers, guesses) = (rng.usize(1..70), rng.usize(1..90));
        games.push(random_words(&mut rng, answers, guesses));
    }
    for game in &games {
        let count = [0, 0, 1, 4][rng.usize(..4)];
        let openers = rng.choose_multiple(0..game.guesses() as Code, count);
        let options = StrategyOptions {
            rule: [Rule::Total, Rule::Total, Rule::Worst][rng.usize(..3)],
            openers: openers.into_iter().map(|opener| game.text(opener)).collect(),
            max_guesses: rng.bool().then(|| rng.usize(2..7)),
            ..Default::default()
        };
        check(game, &options, &strategy(game, &options, &Budget::default()).unwrap(), &mut rng);
    }
}

fn value(game: &Game, strategy: &Strategy, options: &StrategyOptions) -> Option<u64> {
    strategy
        .tree
        .as_ref()
        .map(|tree| if options.rule == Rule::Worst { tree.worst() as u64 } else { tree.weighted_total(game) })
}

#[test]
fn shards_together_equal_one_run() {
    for_random_questions(|game, options, whole, rng| {
        let (count, expected) = (rng.usize(1..6), value(game, whole, options));
        let shard = |index| {
            let upper_bound = expected.filter(|_| rng.bool()).map(|least| least + rng.u64(..2));
            let options =
                StrategyOptions { shard: Shard::new(index, count).ok(), upper_bound, ..options.clone() };
            strategy(game, &options, &Budget::default().with_threads(rng.usize(1..=2))).unwrap()
        };
        let parts: Vec<Strategy> = (1..=count).map(shard).collect();
        let shares = || parts.iter().map(|part| part.share.as_ref().unwrap());
        assert_eq!(parts.iter().filter_map(|part| value(game, part, options)).min(), expected);
        assert_eq!(shares().filter_map(|share| share.lower_bound).min(), expected);
        assert!(shares().all(|share| share.is_finished));
        assert!(parts.iter().all(|part| matches!(part.status, Status::Found | Status::Unknown)));
    });
}

#[test]
fn an_upper_bound_just_too_low_is_proved_so() {
    let mut tried = 0;
    for_random_questions(|game, options, whole, _| {
        let Some(least) = value(game, whole, options).filter(|&least| least > 0) else { return };
        tried += 1;
        let within = |bound| {
            strategy(
                game,
                &StrategyOptions { upper_bound: Some(bound), ..options.clone() },
                &Budget::default(),
            )
            .unwrap()
        };
        assert_eq!(
            (within(least).status, value(game, &within(least), options)),
            (Status::Exact, Some(least))
        );
        assert_eq!(
            (within(least - 1).status, within(least - 1).lower_bound),
            (Status::Impossible, Some(least))
        );
    });
    assert!(tried > 10, "{tried}");
}

#[test]
fn a_search_resumes_from_any_of_its_checkpoints() {
    let mut with_memo = 0;
    for_random_questions(|game, options, whole, rng| {
        let mut run = |checkpoint: &Arc<Snapshots>| {
            let answer =
                strategy(game, options, &Budget::default().with_checkpoint(checkpoint.clone())).unwrap();
            assert_eq!(
                (answer.status, value(game, &answer, options)),
                (whole.status, value(game, whole, options))
            );
            with_memo += usize::from(checkpoint.bytes() > 2000);
            answer.tree
        };
        let first = Arc::new(Snapshots::default());
        let tree = run(&first);
        for _ in 0..3 {
            run(&first.killed(rng));
        }
        assert_eq!(run(&first.ended()), tree);
        if options.rule == Rule::Total && tree.is_some() {
            let no_time = Budget::default().with_time(Default::default()).with_checkpoint(first.ended());
            assert_eq!(strategy(game, options, &no_time).unwrap().tree, tree);
        }
    });
    assert!(with_memo > 0);
}

#[test]
fn what_a_stopped_run_claims_is_what_a_whole_one_finds() {
    let (mut stopped, mut proved) = (0, 0);
    for_random_questions(|game, options, whole, rng| {
        let least = value(game, whole, options);
        let secret = game.random_secret(rng.u64(..));
        let clues = [game.play(&[], &game.random_secret(rng.u64(..)), &secret).unwrap()];
        let advice = |budget: &Budget| advise(game, &clues, None, Duration::MAX, budget).unwrap().unwrap();
        let best = advice(&Budget::default());
        for scale in [1, 4, 30, 1000] {
            let polls = rng.usize(..scale);
            let upper_bound = least.filter(|_| rng.bool()).map(|least| least - rng.u64(..2));
            let options = StrategyOptions { upper_bound, ..options.clone() };
            let expected = least.filter(|&least| upper_bound.is_none_or(|bound| least <= bound));
            let own = strategy(game, &options, &stopped_after(polls)).unwrap();
            if own.stop.is_some() {
                stopped += 1;
                assert!(matches!(own.status, Status::Found | Status::Unknown));
            } else {
                proved += 1;
                let status = if expected.is_some() { Status::Exact } else { Status::Impossible };
                assert_eq!(
                    (own.status, value(game, &own, &options)),
                    (status, expected),
                    "{game:?} {options:?} {polls}"
                );
            }
            assert!(least.is_none() || own.lower_bound <= least, "{game:?} {options:?} {polls}");
            let own = advice(&stopped_after(polls));
            assert!(
                own.rule != Some(Rule::Total) || own.expected == best.expected,
                "{game:?} {clues:?} {polls}"
            );
        }
    });
    assert!(stopped > 20 && proved > 20, "{stopped} {proved}");
}

#[test]
fn a_best_tree_beyond_the_upper_bound_is_not_exact_after_a_stop() {
    let options = StrategyOptions { upper_bound: Some(20), ..Default::default() };
    let stopped = strategy(&Game::mastermind(2, 3).unwrap(), &options, &stopped_after(0)).unwrap();
    assert_eq!((stopped.status, stopped.lower_bound), (Status::Impossible, Some(21)));
}
