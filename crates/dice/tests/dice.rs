//! Word files, counting, setting and designing, through the public API.

use std::time::Duration;

use deosil_base::{Budget, ErrorKind, Source, Status, Stop};
use deosil_dice::{Difficulty, Puzzle, Rules, Words, design, explain, generate, solve, spell};

fn read(text: &str, rules: &Rules) -> deosil_base::Result<Puzzle> {
    Puzzle::read(&Source::new("words", text), rules)
}

fn words(text: &str) -> Words {
    Words::read(&Source::new("words", text)).unwrap()
}

#[test]
fn lists_are_read_as_people_type_them() {
    let taken = |text: &str| {
        read(text, &Rules::default().with_shared_letters()).map(|puzzle| {
            Vec::from_iter(solve(&puzzle, 1, &Budget::default()).spellings.into_iter().map(|(word, _)| word))
                .join(" ")
        })
    };
    for text in [
        "cat, dog and pig.",
        "CAT DOG and PIG",
        "1. cat\n2) dog\n(3) pig",
        "1.cat 2.dog 3.pig",
        "1 cat\n2 dog\n3 pig",
        "# pets\n- \"cat\"\n- dog; cat & pig",
    ] {
        assert_eq!(taken(text).unwrap(), "CAT DOG PIG", "{text}");
    }
    for (text, expected) in [
        ("cat\nand\npig", "CAT AND PIG"),
        ("cat, and, pig", "CAT AND PIG"),
        ("01 02, 10.", "01 02 10"),
        ("bird fish and frog", "BIRD FISH FROG"),
        ("e\u{301}te\u{301} straß", "ÉTÉ STRAß"),
    ] {
        assert_eq!(taken(text).unwrap(), expected);
    }
    assert_eq!(
        taken("cat dog and pig").unwrap_err().message(),
        "`and` could be a word, or just join the list"
    );
    assert!(taken("Words: cat").unwrap_err().message().contains("`:` in `Words:`"));
}

#[test]
fn trillions_of_solutions_are_counted_without_listing() {
    let rules = Rules::default().with_letters("ABCDEFGHIJKLMNOPQRSTUVWX");
    let answer = solve(&read("abcd abce", &rules).unwrap(), 3, &Budget::default());
    // E joins D, and the other 19 letters fill 5, 5, 5 and 4 faces: 19! / (5!³ 4!).
    assert_eq!(
        (answer.status, answer.count.to_string(), answer.settled, answer.solutions.len()),
        (Status::Exact, "2933186256".to_owned(), vec!["DE".to_owned()], 3)
    );
}

#[test]
fn a_calendar_needs_a_six_that_turns_over() {
    let days = Vec::from_iter((1..=31).map(|day| format!("{day:02}"))).join(" ");
    let status = |rules: Rules| solve(&read(&days, &rules).unwrap(), 1, &Budget::default());
    assert!(status(Rules::default()).needs_shared_letters);
    assert_eq!(status(Rules::default().with_shared_letters()).status, Status::Impossible);
    assert_eq!(status(Rules::default().with_shared_letters().with_same("69")).status, Status::Found);
}

#[test]
fn generated_puzzles_are_unique_tight_and_as_hard_as_asked() {
    let (english, rules) = (Words::english(), Rules::default());
    for (seed, difficulty) in (0..).zip([Difficulty::Easy, Difficulty::Medium, Difficulty::Hard]) {
        let budget = Budget::default().with_seed(seed);
        let made = generate(&english, &words("quiz"), &rules, Some(difficulty), &budget).unwrap();
        let puzzle = |skipped: &str| {
            read(
                &Vec::from_iter(made.words.iter().filter(|word| *word != skipped).cloned()).join("\n"),
                &rules,
            )
            .unwrap()
        };
        assert_eq!(solve(&puzzle(""), 9, &budget).solutions, std::slice::from_ref(&made.dice));
        assert_eq!(explain(&puzzle(""), &budget).unwrap().difficulty, difficulty);
        assert!(made.words.contains(&"QUIZ".to_owned()) && !made.dice.concat().contains('?'));
        assert!(made.words.iter().all(|word| word == "QUIZ"
            || solve(&puzzle(word), 2, &budget).solutions != std::slice::from_ref(&made.dice)));
    }
    assert_eq!(
        generate(&english, &words("noon"), &rules, None, &Budget::default()).unwrap().status,
        Status::Impossible
    );
}

#[test]
fn a_design_spells_what_it_must_and_as_much_else_as_any() {
    let (list, rules) =
        (words("at an in it on to no so is us up we me he be"), Rules::default().with_dice(2).with_faces(2));
    let free = design(&list, &Words::default(), &rules, &Budget::default()).unwrap();
    assert_eq!((free.status, free.spelled), (Status::Found, 5));
    let named = design(&list, &words("jo we"), &rules, &Budget::default()).unwrap();
    assert_eq!(spell(&named.dice, &words("jo we zz"), &rules).unwrap(), ["JO", "WE"]);
    assert_eq!(
        design(&list, &words("ab cd ef"), &rules, &Budget::default()).unwrap().status,
        Status::Impossible
    );
}

#[test]
fn solving_and_explaining_say_what_stopped_them() {
    let (patient, no_time) = (Budget::default(), Budget::default().with_time(Duration::ZERO));
    let loose = read("abcd abce", &Rules::default().with_letters("ABCDEFGHIJKLMNOPQRSTUVWX")).unwrap();
    let ending = |puzzle: &Puzzle, most, budget| {
        let answer = solve(puzzle, most, budget);
        (answer.status, answer.stop)
    };
    assert_eq!(ending(&loose, 1, &patient), (Status::Exact, None));
    assert_eq!(ending(&loose, 1, &no_time), (Status::Unknown, Some(Stop::Time)));
    assert_eq!(ending(&loose, usize::MAX, &patient), (Status::Unknown, Some(Stop::Memory)));
    let conflicting = read("ab bc ca de", &Rules::default()).unwrap();
    assert_eq!(ending(&conflicting, 1, &patient), (Status::Impossible, None));
    assert_eq!(ending(&conflicting, 1, &no_time), (Status::Impossible, Some(Stop::Time)));

    assert_eq!(explain(&conflicting, &patient).unwrap().stop, None);
    assert_eq!(explain(&loose, &no_time).unwrap().stop, Some(Stop::Time));
    assert_eq!(explain(&loose, &patient).unwrap().stop, Some(Stop::Bound));
}

#[test]
fn setting_and_designing_say_what_stopped_them() {
    let (patient, no_time) = (Budget::default(), Budget::default().with_time(Duration::ZERO));
    let rules = Rules::default().with_dice(2).with_faces(2);
    let (list, nothing) = (words("at an in it on to no so is us up we me he be"), Words::default());
    let generated = |difficulty, budget| {
        let made = generate(&list, &nothing, &rules, difficulty, budget).unwrap();
        (made.status, made.stop)
    };
    assert_eq!(generated(None, &patient), (Status::Exact, None));
    assert_eq!(generated(None, &no_time), (Status::Unknown, Some(Stop::Time)));
    assert_eq!(generated(Some(Difficulty::Hard), &patient), (Status::Unknown, Some(Stop::Bound)));

    let designed = |required: &Words, budget| {
        let made = design(&list, required, &rules, budget).unwrap();
        (made.status, made.stop)
    };
    assert_eq!(designed(&nothing, &patient), (Status::Found, None));
    assert_eq!(designed(&nothing, &no_time), (Status::Found, Some(Stop::Time)));
    assert_eq!(designed(&words("we"), &no_time), (Status::Unknown, Some(Stop::Time)));
}

#[test]
fn errors_tell_a_limit_from_bad_input() {
    let kind = |rules: Rules| read("cat", &rules).unwrap_err().kind();
    assert_eq!(kind(Rules::default().with_dice(129)), ErrorKind::Limit);
    assert_eq!(kind(Rules::default().with_letters(&String::from_iter('一'..='亀'))), ErrorKind::Limit);
    assert_eq!(kind(Rules::default().with_dice(0)), ErrorKind::Invalid);
    let many = design(&words("cat"), &Words::default(), &Rules::default().with_dice(11), &Budget::default());
    assert_eq!(many.unwrap_err().kind(), ErrorKind::Limit);
}
