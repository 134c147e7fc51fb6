//! Each solver against exhaustion, on random small puzzles.

use std::collections::BTreeSet;

use deosil_base::testing::stopped_after;
use deosil_base::{Budget, Source, Status};
use fastrand::Rng;

use crate::check;
use crate::explain::{Claim, explain};
use crate::make::{Coverage, design, generate};
use crate::model::{Letters, Puzzle, Rules, Words, members};
use crate::search::{Graph, count};
use crate::solve::solve;

/// More cases can be tried with DEOSIL_TEST_SEED.
fn rng() -> Rng {
    Rng::with_seed(std::env::var("DEOSIL_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

fn random_puzzle(rng: &mut Rng, last_letter: char, dice: usize, words: usize) -> Puzzle {
    let mut word = || {
        let length = if rng.usize(..4) == 0 { rng.usize(1..=dice) } else { dice };
        String::from_iter(rng.choose_multiple('a'..=last_letter, length))
    };
    let text = Vec::from_iter((0..words).map(|_| word())).join("\n");
    let rules = Rules::default().with_dice(dice + usize::from(rng.usize(..6) == 0));
    let rules = if rng.usize(..4) == 0 { rules.with_any_faces() } else { rules.with_faces(rng.usize(2..4)) };
    let rules =
        if rng.usize(..4) == 0 { rules.with_letters(&String::from_iter('a'..=last_letter)) } else { rules };
    Puzzle::read(&Source::new("words", text), &rules).unwrap()
}

/// Every way to give each letter a die, with the dice in every order.
fn assignments(puzzle: &Puzzle) -> Vec<Vec<Letters>> {
    let mut all = vec![vec![0; puzzle.dice]];
    for letter in members(puzzle.letters()) {
        let with = |dice: &Vec<Letters>, die: usize| {
            Vec::from_iter((0..dice.len()).map(|at| dice[at] | Letters::from(at == die) << letter))
        };
        all = all.iter().flat_map(|dice| (0..puzzle.dice).map(move |die| with(dice, die))).collect();
        all.retain(|dice| {
            dice.iter().all(|die| {
                die.count_ones() as usize <= puzzle.capacity()
                    && puzzle.words.iter().all(|word| (die & word.set).count_ones() < 2)
            })
        });
    }
    all
}

fn by_exhaustion(puzzle: &Puzzle) -> Vec<Vec<String>> {
    Vec::from_iter(assignments(puzzle).iter().map(|dice| puzzle.written(dice)).collect::<BTreeSet<_>>())
}

#[test]
fn solutions_counts_settled_letters_and_conflicts_equal_exhaustion() {
    let (mut rng, mut conflicts, budget) = (rng(), 0, Budget::default());
    for _ in 0..200 {
        let words = rng.usize(1..7);
        let puzzle = random_puzzle(&mut rng, 'h', 3, words);
        let (answer, expected) = (solve(&puzzle, usize::MAX, &budget), by_exhaustion(&puzzle));
        assert_eq!((&answer.solutions, &answer.count), (&expected, &expected.len().into()), "{puzzle:?}");
        if answer.status == Status::Impossible {
            conflicts += 1;
            let without = |skipped: &str| {
                let mut rest = puzzle.clone();
                rest.words.retain(|word| answer.conflict.contains(&word.text) && word.text != skipped);
                assignments(&rest)
            };
            assert!(without("").is_empty() && answer.conflict.iter().all(|word| !without(word).is_empty()));
            continue;
        }
        assert_eq!(count(&Graph::new(&puzzle), &budget).unwrap(), answer.count);
        for (a, b) in puzzle
            .alphabet
            .iter()
            .flat_map(|&a| puzzle.alphabet.iter().map(move |&b| (a, b)))
            .filter(|(a, b)| a < b)
        {
            let together =
                |groups: &Vec<String>| groups.iter().any(|group| group.contains(a) && group.contains(b));
            assert_eq!(together(&answer.settled), expected.iter().all(together));
        }
    }
    assert!(conflicts > 10);
}

#[test]
fn every_step_of_an_explanation_is_sound_and_every_solution_is_reached() {
    let (mut rng, mut levels, mut complete) = (rng(), BTreeSet::new(), 0);
    for case in 0..600 {
        let words = rng.usize(3..9);
        let puzzle = if case % 3 == 0 {
            random_puzzle(&mut rng, 'i', 3, words)
        } else {
            random_puzzle(&mut rng, 'l', 4, words + 2)
        };
        if solve(&puzzle, 0, &Budget::default()).count > 40u8.into() {
            continue;
        }
        let explanation = explain(&puzzle, &Budget::default()).unwrap();
        // For each depth, the assignments that agree with what is supposed there.
        let (mut possible, mut reached) = (vec![assignments(&puzzle)], BTreeSet::new());
        for step in &explanation.steps {
            possible.truncate(step.depth + 1);
            match &step.claim {
                Claim::Assumed(places) => {
                    let mut agreeing = possible[step.depth.saturating_sub(1)].clone();
                    agreeing.retain(|dice| places.iter().all(|&(letter, die)| dice[die] >> letter & 1 == 1));
                    possible.truncate(step.depth);
                    possible.push(agreeing);
                }
                Claim::Among(letters, among) => assert!(
                    possible[step.depth]
                        .iter()
                        .flat_map(|dice| dice.iter().enumerate())
                        .all(|(at, die)| among >> at & 1 == 1 || die & letters == 0),
                    "{step:?}"
                ),
                Claim::Contradiction => assert!(possible[step.depth].is_empty(), "{step:?}"),
                Claim::Solved => {
                    assert_eq!(possible[step.depth].len(), 1, "{step:?}");
                    reached.insert(puzzle.written(&possible[step.depth][0]));
                }
            }
        }
        if explanation.is_complete {
            assert_eq!(Vec::from_iter(reached), by_exhaustion(&puzzle));
            complete += 1;
        }
        levels.insert(explanation.difficulty);
    }
    assert_eq!(levels.len(), 3);
    assert!(complete > 100, "{complete}");
}

#[test]
fn shared_letters_are_solved_exactly_when_some_dice_do() {
    let (mut rng, mut solved) = (rng(), 0);
    let pairs: Vec<String> =
        ('A'..='E').flat_map(|a| (a..='E').skip(1).map(move |b| format!("{a}{b}"))).collect();
    for _ in 0..100 {
        let text = Vec::from_iter(
            (0..rng.usize(2..6))
                .map(|_| String::from_iter((0..rng.usize(2..=3)).map(|_| rng.char('A'..='E')))),
        )
        .join("\n");
        let puzzle = Puzzle::read(
            &Source::new("words", &text),
            &Rules::default().with_dice(3).with_faces(2).with_shared_letters(),
        )
        .unwrap();
        let spells_all = |choice: usize| {
            let dice = check::Dice::new(
                &[1, 10, 100].map(|digit| pairs[choice / digit % 10].clone()),
                Default::default(),
            );
            text.lines().all(|word| dice.spelling(word).is_some())
        };
        let is_possible = (0..1000).any(spells_all);
        assert_eq!(
            solve(&puzzle, 1, &Budget::default()).status,
            if is_possible { Status::Found } else { Status::Impossible },
            "{text}"
        );
        solved += usize::from(is_possible);
    }
    assert!((10..95).contains(&solved));
}

#[test]
fn vector_coverage_equals_spelling_each_word() {
    let mut rng = rng();
    for count in 1..=5 {
        let words: Vec<Vec<usize>> =
            (0..700).map(|_| (0..rng.usize(1..=count)).map(|_| rng.usize(..8)).collect()).collect();
        let text = |letters: &mut dyn Iterator<Item = usize>| {
            letters.map(|letter| letter.to_string()).collect::<String>()
        };
        let (coverage, mut dice) = (
            Coverage::new(&words, 8, count),
            Vec::from_iter((0..count).map(|_| Letters::from(rng.u8(..) & rng.u8(..)))),
        );
        let (changing, mut sets, mut counts) = (rng.usize(..count), Vec::new(), Vec::new());
        let kept = dice[changing];
        coverage.by_letter(&dice, changing, &mut sets);
        coverage.counts(&sets, kept, &mut counts);
        assert_eq!(counts.len(), 8);
        for (letter, &fast) in counts.iter().enumerate() {
            dice[changing] = kept | 1 << letter;
            let speller = check::Dice::new(
                &Vec::from_iter(dice.iter().map(|&die| text(&mut members(die)))),
                Default::default(),
            );
            assert_eq!(
                words
                    .iter()
                    .filter(|word| speller.spelling(&text(&mut word.iter().copied())).is_some())
                    .count() as u64,
                fast
            );
        }
    }
}

#[test]
fn what_a_stopped_run_claims_is_what_a_whole_one_finds() {
    let (mut rng, mut stopped, mut proved) = (rng(), 0, 0);
    let steps = |puzzle: &Puzzle, budget: &Budget| {
        let explanation = explain(puzzle, budget).unwrap();
        let texts = Vec::from_iter(explanation.steps.into_iter().map(|step| step.text));
        explanation.is_complete.then_some((explanation.difficulty, texts))
    };
    for _ in 0..150 {
        let words = rng.usize(2..10);
        let mut puzzle = random_puzzle(&mut rng, 'l', 4, words);
        puzzle.is_shared = rng.usize(..4) == 0;
        let whole = solve(&puzzle, 3, &Budget::default());
        let whole_steps =
            (!puzzle.is_shared && whole.count < 10u8.into()).then(|| steps(&puzzle, &Budget::default()));
        for scale in [2, 10, 60, 400] {
            let polls = rng.usize(..scale);
            let own = solve(&puzzle, 3, &stopped_after(polls));
            if own.stop.is_some() {
                stopped += 1;
                assert!(own.status == Status::Unknown || whole.status == Status::Impossible);
                assert!(own.count <= whole.count && own.settled.is_empty(), "{puzzle:?} {polls}");
            } else {
                proved += 1;
                assert_eq!(format!("{own:?}"), format!("{whole:?}"), "{puzzle:?} {polls}");
            }
            if let Some(whole) = &whole_steps {
                let own = steps(&puzzle, &stopped_after(polls));
                assert!(own.is_none() || own == *whole, "{puzzle:?} {polls}");
            }
        }
    }
    assert!(stopped > 20 && proved > 100, "{stopped} {proved}");
}

#[test]
fn a_stop_changes_no_puzzle_that_is_set_and_no_design_that_is_proved() {
    let (mut rng, none, rules) = (rng(), Words::default(), Rules::default().with_dice(3).with_faces(3));
    let english = Words::english();
    let few = Words::read(&Source::new("words", "cat act tab dog god cod")).unwrap();
    let mut statuses = BTreeSet::new();
    for seed in 0..12 {
        let whole = generate(&english, &none, &rules, None, &Budget::default().with_seed(seed)).unwrap();
        for scale in [2, 30, 3000] {
            let polls = rng.usize(..scale);
            let own = generate(&english, &none, &rules, None, &stopped_after(polls).with_seed(seed)).unwrap();
            assert!(
                own.status == Status::Unknown || format!("{own:?}") == format!("{whole:?}"),
                "{seed} {polls}"
            );
            statuses.insert(own.status.to_string());
            let own = design(&few, &few, &rules, &stopped_after(polls).with_seed(seed)).unwrap();
            assert_eq!(
                (own.status, own.spelled),
                if own.stop.is_some() { (Status::Unknown, 0) } else { (Status::Exact, 6) }
            );
        }
    }
    assert_eq!(Vec::from_iter(statuses), ["exact", "unknown"]);
}
