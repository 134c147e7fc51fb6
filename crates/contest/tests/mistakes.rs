//! The first ten generated cases catch each usual mistake, whatever the seed. Without it, the same program passes.

use deosil_base::Source;
use deosil_contest::{Problem, Verdict};

/// A student's program, which makes the mistake of this name, or none.
type Program = fn(&[&str], &str) -> String;

fn assert_caught(problem: Problem, program: Program, mistakes: &[&str]) {
    let passes = |seed, mistake| {
        problem.inputs(seed).take(10).all(|input| {
            let output = program(&Vec::from_iter(input.split_whitespace()), mistake);
            problem.check(&Source::new("in", &input), &Source::new("out", output)).unwrap()
                == Verdict::Accepted
        })
    };
    for seed in 0..8 {
        assert!(passes(seed, ""), "{problem:?}: the right program fails with seed {seed}");
        for mistake in mistakes {
            assert!(!passes(seed, mistake), "{problem:?}: `{mistake}` passes with seed {seed}");
        }
    }
}

fn numbers(words: &[&str]) -> Vec<usize> {
    words.iter().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn ship() {
    let program: Program = |words, mistake| {
        let class = |status| match (status, mistake) {
            ("rat", _) => 0,
            ("child", "women before children") => 2,
            ("woman" | "child", _) => 1,
            ("man", _) | (_, "the captain is a man") => 3,
            _ => 4,
        };
        let mut crew: Vec<(u8, &str)> = words[1..].chunks(2).map(|pair| (class(pair[1]), pair[0])).collect();
        match mistake {
            "an unstable sort" => {
                for at in 0..crew.len() {
                    let least = (at..crew.len()).min_by_key(|&other| crew[other].0).unwrap();
                    crew.swap(at, least);
                }
            }
            "ties go by name" => crew.sort(),
            _ => crew.sort_by_key(|&(class, _)| class),
        }
        if mistake == "room for 99" {
            crew.truncate(99);
        }
        crew.iter().map(|(_, name)| format!("{name}\n")).collect()
    };
    let mistakes = [
        "an unstable sort",
        "ties go by name",
        "women before children",
        "the captain is a man",
        "room for 99",
    ];
    assert_caught(Problem::Ship, program, &mistakes);
}

#[test]
fn bulls() {
    let program: Program = |words, mistake| {
        let clues: Vec<&[&str]> = words[1..].chunks(3).collect();
        if let Some(win) = clues.iter().find(|clue| mistake == "a win ends the game" && clue[1] == "4") {
            return win[0].to_owned();
        }
        let gives = |code: &str, clue: &[&str]| {
            let bulls = clue[0].chars().zip(code.chars()).filter(|(a, b)| a == b).count();
            let shared = clue[0].chars().filter(|&digit| code.contains(digit)).count();
            let cows = if mistake == "bulls are cows too" { shared } else { shared - bulls };
            [bulls, cows] == numbers(&clue[1..])[..]
        };
        let first = if mistake == "codes start at 1000" { 1000 } else { 0 };
        let end = if mistake == "the last code is left out" { 9876 } else { 10_000 };
        let is_code = |code: &String| {
            mistake == "digits repeat" || code.chars().all(|digit| code.matches(digit).count() == 1)
        };
        let codes = (first..end).map(|number| format!("{number:04}")).filter(is_code);
        let fitting: Vec<String> = codes.filter(|code| clues.iter().all(|clue| gives(code, clue))).collect();
        match &fitting[..] {
            [] => "Incorrect data".to_owned(),
            [code] if mistake == "the leading zero is dropped" => code.trim_start_matches('0').to_owned(),
            [code] => code.clone(),
            [code, _] if mistake == "two are not several" => code.clone(),
            _ => "Need more data".to_owned(),
        }
    };
    let mistakes = [
        "the leading zero is dropped",
        "codes start at 1000",
        "the last code is left out",
        "digits repeat",
        "bulls are cows too",
        "a win ends the game",
        "two are not several",
    ];
    assert_caught(Problem::Bulls, program, &mistakes);
}

#[test]
fn settlers() {
    let program: Program = |words, mistake| {
        let (top, mut ranks) = (numbers(words)[1], numbers(&words[2..]));
        let mut coins = usize::from(mistake == "it always trains once" && ranks[0] == top);
        while ranks.iter().any(|&rank| rank < top) && (mistake != "at most 100 coins" || coins < 100) {
            for rank in 1..top {
                // From the top down, nobody is met again in the group above.
                let rank = if mistake == "two ranks in one training" { rank } else { top - rank };
                let group = ranks.iter_mut().filter(|own| **own == rank);
                for soldier in group.take(if mistake == "a whole group trains" { usize::MAX } else { 1 }) {
                    *soldier += 1;
                }
            }
            coins += 1;
        }
        coins.to_string()
    };
    let mistakes =
        ["it always trains once", "at most 100 coins", "two ranks in one training", "a whole group trains"];
    assert_caught(Problem::Settlers, program, &mistakes);
}

#[test]
fn rings() {
    let program: Program = |words, mistake| {
        let mut words = words.iter().copied();
        let mut next = || words.next().unwrap();
        let mut output = String::new();
        for number in 0..next().parse().unwrap() {
            let mut gems: Vec<&str> = (0..14).map(|_| next()).collect();
            for turn in 0..next().parse().unwrap() {
                let ring = match (next(), mistake) {
                    ("L", _) => [1, 2, 3, 4, 5, 6, 7, 8],
                    (_, "the rings share slot 5") => [9, 4, 10, 11, 12, 13, 14, 5],
                    (_, "the right ring is mirrored") => [6, 14, 13, 12, 11, 10, 4, 9],
                    _ => [9, 4, 10, 11, 12, 13, 14, 6],
                };
                let step = if (next() == "D") != (mistake == "deosil is anticlockwise") { 1 } else { 7 };
                let before = gems.clone();
                for at in (0..8).filter(|_| mistake != "room for 1,000 turns" || turn < 1000) {
                    gems[ring[(at + step) % 8] - 1] = before[ring[at] - 1];
                }
            }
            let number = match mistake {
                "simulations count from 0" => number,
                "the number never rises" => 1,
                _ => number + 1,
            };
            output += &format!("Simulation {number}: {}\n", gems.join(" "));
        }
        output
    };
    let mistakes = [
        "the rings share slot 5",
        "the right ring is mirrored",
        "deosil is anticlockwise",
        "room for 1,000 turns",
        "simulations count from 0",
        "the number never rises",
    ];
    assert_caught(Problem::Rings, program, &mistakes);
}

#[test]
fn island() {
    let program: Program = |words, mistake| {
        let &[a, b, c, d, _, ref sizes @ ..] = &numbers(words)[..] else { panic!() };
        let mut letters = (b'a'..).zip(sizes).flat_map(|(letter, &size)| std::iter::repeat_n(letter, size));
        let mut rows = vec![
            vec![b'.'; a + c];
            if mistake == "the map is square" { b.max(d).max(a + c) } else { b.max(d) }
        ];
        for (x, height) in [vec![b; a], vec![d; c]].concat().into_iter().enumerate() {
            let goes_down = match mistake {
                "the snake starts at the top" => x % 2 == 0,
                "the snake starts at the bottom" => x % 2 == 1,
                "every column starts at the top" => true,
                _ => x % 2 == a % 2,
            };
            for step in 0..height {
                rows[if goes_down { step } else { height - 1 - step }][x] = letters.next().unwrap();
            }
        }
        let map = String::from_utf8(rows.join(&b'\n')).unwrap();
        if mistake == "no YES" { map } else { format!("YES\n{map}") }
    };
    let mistakes = [
        "the snake starts at the top",
        "the snake starts at the bottom",
        "every column starts at the top",
        "the map is square",
        "no YES",
    ];
    assert_caught(Problem::Island, program, &mistakes);
}

#[test]
fn samples_are_accepted_and_the_bulls_have_each_kind_of_answer() {
    for problem in [Problem::Rings, Problem::Ship, Problem::Settlers, Problem::Bulls, Problem::Island] {
        for (input, output) in problem.statement().samples {
            assert_eq!(
                problem.check(&Source::new("in", input), &Source::new("out", output)),
                Ok(Verdict::Accepted)
            );
        }
    }
    let outputs: Vec<String> =
        Problem::Bulls.statement().samples.into_iter().map(|sample| sample.1).collect();
    assert_eq!(outputs, ["0427\n", "Need more data\n", "Incorrect data\n"]);
}
