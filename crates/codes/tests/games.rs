//! Deduction, advice, trees and word lists, through the public API.

use std::time::Duration;

use deosil_base::{Budget, Cancel, ErrorKind, Shard, Source, Status, Stop};
use deosil_codes::{Clue, Game, Rule, Strategy, StrategyOptions, advise, assess, check, deduce, strategy};

const PATIENT: Duration = Duration::from_secs(600);

fn words(answers: &str, guesses: &str) -> Game {
    Game::words(&Source::new("answers", answers), Some(&Source::new("guesses", guesses))).unwrap()
}

fn clues(game: &Game, text: &str) -> Vec<Clue> {
    text.split_whitespace().map(|clue| game.clue(clue).unwrap()).collect()
}

fn solve(game: &Game, rule: Rule, max_guesses: Option<usize>, budget: &Budget) -> Strategy {
    let mut options = StrategyOptions::default();
    options.rule = rule;
    options.max_guesses = max_guesses;
    strategy(game, &options, budget).unwrap()
}

#[test]
fn mastermind_has_its_published_totals() {
    let game = Game::mastermind(4, 6).unwrap();
    for (rule, max_guesses, total) in [
        (Rule::Total, None, 5625),
        (Rule::Total, Some(5), 5626),
        (Rule::Knuth, None, 5801),
        (Rule::Parts, None, 5668),
        (Rule::Size, None, 5696),
    ] {
        assert_eq!(
            solve(&game, rule, max_guesses, &Budget::default()).tree.unwrap().total(),
            total,
            "{rule}"
        );
    }
    assert_eq!(solve(&game, Rule::Worst, None, &Budget::default()).tree.unwrap().worst(), 5);
    assert_eq!(solve(&game, Rule::Total, Some(4), &Budget::default()).status, Status::Impossible);
    assert_eq!(solve(&game, Rule::Parts, Some(5), &Budget::default()).status, Status::Unknown);
}

#[test]
fn a_stopped_search_gives_a_tree_and_a_true_bound() {
    let cancel = Cancel::default();
    cancel.cancel();
    let stopped =
        solve(&Game::mastermind(4, 6).unwrap(), Rule::Total, None, &Budget::default().with_cancel(cancel));
    assert_eq!(stopped.status, Status::Found);
    assert!((4500..=5625).contains(&stopped.lower_bound.unwrap()) && stopped.tree.unwrap().total() >= 5625);
}

#[test]
fn a_strategy_says_what_stopped_it() {
    let game = Game::mastermind(4, 6).unwrap();
    let (patient, no_time) = (Budget::default(), Budget::default().with_time(Duration::ZERO));
    for (rule, max_guesses, budget, status, stop) in [
        (Rule::Total, None, &no_time, Status::Found, Some(Stop::Time)),
        (Rule::Worst, None, &no_time, Status::Found, Some(Stop::Time)),
        (Rule::Parts, None, &no_time, Status::Found, Some(Stop::Time)),
        (Rule::Parts, Some(5), &no_time, Status::Unknown, Some(Stop::Time)),
        (Rule::Parts, Some(5), &patient, Status::Unknown, Some(Stop::Bound)),
        (Rule::Parts, None, &patient, Status::Found, None),
        (Rule::Worst, None, &patient, Status::Exact, None),
        (Rule::Total, Some(3), &patient, Status::Impossible, None),
    ] {
        let answer = solve(&game, rule, max_guesses, budget);
        assert_eq!((answer.status, answer.stop), (status, stop), "{rule} {max_guesses:?}");
    }
    let mut options = StrategyOptions::default();
    options.shard = Shard::new(1, 2).ok();
    options.upper_bound = Some(100);
    let finished = strategy(&game, &options, &patient).unwrap();
    assert_eq!((finished.status, finished.stop), (Status::Unknown, Some(Stop::Bound)));
    options.upper_bound = None;
    assert_eq!(strategy(&game, &options, &no_time).unwrap().stop, Some(Stop::Time));
}

#[test]
fn advice_says_why_it_is_not_proved() {
    let stop = |game: &Game, patience, budget: &Budget| {
        advise(game, &[], None, patience, budget).unwrap().unwrap().stop
    };
    let (small, budget) = (Game::mastermind(3, 4).unwrap(), Budget::default());
    assert_eq!(stop(&small, PATIENT, &budget), None);
    assert_eq!(stop(&small, Duration::ZERO, &budget), Some(Stop::Time));
    assert_eq!(stop(&small, PATIENT, &budget.clone().with_memory(100)), Some(Stop::Memory));
    assert_eq!(stop(&small, PATIENT, &budget.clone().with_cancel_poll(|| true)), Some(Stop::Cancelled));
    let large = Game::mastermind(5, 7).unwrap();
    assert_eq!(
        assess(&large, &[], "11234", Duration::from_millis(100), &budget).unwrap().stop,
        Some(Stop::Bound)
    );
}

#[test]
fn repeated_letters_follow_wordles_rule() {
    let game = words("abbey steal crepe erase", "speed babes kebab");
    for (guess, secret, reply) in [
        ("speed", "abbey", "bbbgb"),
        ("speed", "erase", "ybyyb"),
        ("speed", "crepe", "bygyb"),
        ("kebab", "abbey", "bygyy"),
        ("babes", "abbey", "yyggb"),
    ] {
        assert_eq!(game.play(&[], guess, secret).unwrap().reply(), reply);
    }
}

#[test]
fn accents_and_squares_are_read_in_any_form() {
    let game = words("ÉTÉS\ne\u{301}pe\u{301}e\nêtes\nétés", "नमस्तेजी");
    assert_eq!((game.secrets(), game.guesses()), (3, 4));
    assert_eq!(game.clue("E\u{301}tui=🟩⬛\u{fe0f}⬜🟨").unwrap().to_string(), "étui=gbby");
    assert_eq!(deduce(&game, &clues(&game, "étui=gbbb")).unwrap().candidates, ["épée"]);
}

#[test]
fn a_contradiction_names_its_conflict_suspects_and_repairs() {
    let game = Game::mastermind(2, 3).unwrap();
    let deduction = deduce(&game, &clues(&game, "11=1,0 33=0,0 12=0,0")).unwrap();
    let suspects: Vec<_> =
        deduction.suspects.iter().map(|suspect| (suspect.clue, suspect.repairs.clone())).collect();
    assert_eq!(deduction.conflict, [1, 3]);
    assert_eq!(suspects, [(3, vec![("2,0".to_owned(), 1), ("0,2".to_owned(), 1)])]);
    let game = words("cat dog", "cot");
    assert_eq!(deduce(&game, &clues(&game, "cat=gbg")).unwrap().unlisted, ["cot"]);
}

#[test]
fn advice_may_be_a_guess_that_cannot_win_but_not_in_hard_mode() {
    let (game, budget) = (words("bat cat hat mat", "chm"), Budget::default());
    let advice = advise(&game, &[], None, PATIENT, &budget).unwrap().unwrap();
    assert_eq!(
        (advice.guess.as_str(), advice.is_candidate, advice.expected, advice.rule),
        ("chm", false, Some(2.0), Some(Rule::Total))
    );
    assert_eq!(assess(&game, &[], "bat", PATIENT, &budget).unwrap().expected, Some(2.5));
    assert_eq!(advise(&game, &[], None, Duration::ZERO, &budget).unwrap().unwrap().rule, Some(Rule::Entropy));
    let hard = game.in_hard_mode();
    let so_far = clues(&hard, "rat=bgg");
    assert_eq!(advise(&hard, &so_far, None, PATIENT, &budget).unwrap().unwrap().worst, Some(4));
    assert_eq!(
        hard.play(&so_far, "chm", "cat").unwrap_err().message(),
        "in hard mode, `chm` must have `a` as letter 2"
    );
}

#[test]
fn trees_are_read_in_both_formats_and_followed() {
    let game = words("bat cat hat", "chm");
    let tree = check(&game, &Source::new("tree", "bat\nbat,chm,cat\nbat,chm,hat\n")).unwrap();
    let indented = "bat BGG1 chm GBB2 cat GGG3\n             BYB2 hat GGG3\n    GGG1\n";
    assert_eq!(
        (check(&game, &Source::new("tree", indented)).unwrap(), tree.distribution()),
        (tree.clone(), vec![1, 0, 2])
    );
    let advice =
        advise(&game, &clues(&game, "bat=bgg"), Some(&tree), PATIENT, &Budget::default()).unwrap().unwrap();
    assert_eq!((advice.guess.as_str(), advice.rule), ("chm", None));
}

#[test]
fn a_faulty_tree_is_told_its_line_and_cause() {
    let game = words("bat cat hat", "chm").in_hard_mode();
    for (tree, part) in [
        ("bat\nbat,cat", "tree:2: the tree lacks 1 secret, the first being `hat`"),
        (
            "bat\nbat,cat\nbat,hat",
            "tree:3: in the game for `hat`, guess 2 is `hat`, but after the same replies",
        ),
        ("bat\nbat,chm,cat", "`chm` breaks hard mode"),
        ("bat\nbat", "a second game"),
        ("bat,bat", "goes on after the win"),
        ("bat,zoo,cat", "`zoo` is not among the allowed guesses"),
        ("chm", "not among the secrets"),
        ("bat BGB1 cat GGG2", "the reply to `bat` is bgg"),
        ("bat BGG1 cat GGG7", "`GGG7` is no reply"),
    ] {
        let error = check(&game, &Source::new("tree", tree)).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn bad_games_and_clues_are_refused() {
    let (game, list) =
        (Game::bulls(4, 10).unwrap(), |text: &str| Game::words(&Source::new("list", text), None));
    for (error, part) in [
        (game.clue("1123=0,0").unwrap_err(), "repeats the symbol 1"),
        (game.clue("1234=3,2").unwrap_err(), "more than the 4 pegs"),
        (game.clue("12é4=1,1").unwrap_err(), "is not a code"),
        (Game::mastermind(30, 9).unwrap_err(), "limit"),
        (list("cat\nbird").unwrap_err(), "list:2: `bird` has 4 letters"),
        (list(&"a".repeat(41)).unwrap_err(), "beyond the limit of 40 letters"),
        (list("cat #at").unwrap_err(), "starts a comment"),
        (list("cat\n120").unwrap_err(), "is a number"),
        (
            strategy(&Game::mastermind(5, 8).unwrap(), &StrategyOptions::default(), &Budget::default())
                .unwrap_err(),
            "memory limit",
        ),
    ] {
        assert!(error.to_string().contains(part), "{error}");
        let kind = if part.contains("limit") { ErrorKind::Limit } else { ErrorKind::Invalid };
        assert_eq!(error.kind(), kind, "{error}");
    }
}
