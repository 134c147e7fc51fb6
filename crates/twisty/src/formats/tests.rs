use fastrand::Rng;

use super::*;
use crate::model::Metric;
use crate::testing::random_puzzle;

const TWS: &str = "# a comment\nName small\nSet A 3 3\nSet B 2 2\nSolved\nB\n1 2\n? 0\nEnd\nMove M\nA\n2 3 1\n1 2 0\nEnd\n\
    MoveSequence N Fv M Fv\nMoveTransformation Fv\nA\n1 0 2\n1 0 0\nB\n1 0\n1 1\nEnd\nMoveAlias P M'\n";

const KPUZZLE: &str = r#"{"orbits": [{"orbitName": "A", "numPieces": 3, "numOrientations": 4}],
"defaultPattern": {"A": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [0, 2, 1]}},
"moves": {"U": {"A": {"permutation": [1, 2, 0], "orientationDelta": [3, 1, 1]}}, "x": {"A": {"permutation": [1, 0, 2], "orientationDelta": [0, 0, 0]}}},
"derivedMoves": {"Fw": "F", "F": "[x: U]", "Rv": "x'"}}"#;

fn read(name: &str, text: &str) -> Result<Puzzle> {
    Puzzle::read(&Source::new(name, text))
}

fn after(puzzle: &Puzzle, moves: &str) -> String {
    puzzle.labels(&puzzle.apply(puzzle.goal(), &Source::new("moves", moves)).unwrap()).join(" ")
}

fn positions(puzzle: &Puzzle, name: &str, text: &str) -> Result<Vec<Position>> {
    puzzle.positions(&Source::new(name, text), &Budget::default())
}

#[test]
fn tws_lists_twists_by_source_or_by_destination() {
    let puzzle = read("a.tws", TWS).unwrap();
    assert_eq!(after(&puzzle, "M"), "2:2 3 1:1 1:? 2");
    assert_eq!(after(&puzzle, "Fv"), "2:1 1 3 2:1 1:?");
    assert_eq!((after(&puzzle, "N"), after(&puzzle, "P")), (after(&puzzle, "Fv M Fv"), after(&puzzle, "M'")));
    assert_eq!(puzzle.generators(), ["M", "N"]);
}

#[test]
fn ksolve_reads_words_and_has_no_rotations() {
    let puzzle = read("a.def", "Name two words\nSet A 3 1 Set C 1 1\nMove x A 2\n1 3 C 1 1 End\nMove y A 1 3 2 End\nBlock\nA\n1\nC\n1\nEnd\nIgnore\nA\n0 1 1").unwrap();
    assert_eq!(
        (puzzle.name(), puzzle.generators(), puzzle.notes().len()),
        ("two words", vec!["x".to_owned(), "y".to_owned()], 1)
    );
    assert_eq!(after(&puzzle, "y x"), "3 1 2 1");
    assert!(puzzle.apply(puzzle.goal(), &Source::new("moves", "x y")).is_err());
}

#[test]
fn kpuzzle_derives_moves_and_drops_duplicates() {
    let puzzle = read("a.json", KPUZZLE).unwrap();
    assert_eq!(after(&puzzle, "U"), "2:1/2 3:? 1:1");
    assert_eq!(puzzle.generators(), ["U", "Fw"]);
    let pattern = r#"{"A": {"pieces": [1, 2, 0], "orientation": [3, 1, 1]}}"#;
    assert_eq!(
        puzzle.labels(positions(&puzzle, "p.json", pattern).unwrap()[0].state()).join(" "),
        after(&puzzle, "U")
    );
}

#[test]
fn every_kind_of_entry_gives_the_same_position() {
    let puzzle = read("a.tws", TWS).unwrap();
    let text = "Scramble a\nA\n2 3 1\n2 0 1\nEnd\nScrambleState b\nA\n1 2 0\n2 0 1\nB\n0 1\n? 0\nEnd\nScrambleAlg c\n(M\nM)2\nEnd\nCPOS 56102\n";
    let all = positions(&puzzle, "a.scr", text)
        .unwrap()
        .into_iter()
        .chain(positions(&puzzle, "a.txt", "2:2 3 1:1 | 1 2 # a comment").unwrap());
    assert_eq!(
        all.map(|position| puzzle.labels(position.state()).join(" ")).collect::<Vec<String>>(),
        vec![after(&puzzle, "M"); 5]
    );
}

#[test]
fn a_ksolve_scramble_opens_slots_and_keeps_settings() {
    let puzzle = read("a.def", "Set A 3 2\nMove M\nA\n2 3 1\n1 0 0\nEnd").unwrap();
    let all = positions(
        &puzzle,
        "a.txt",
        "QTM\nSlack 2\nScramble open one\nA\n3 ? ?1\n0 ?1 ?0\nEnd\nMaxDepth 4\nRandomScramble r\nEnd",
    )
    .unwrap();
    assert_eq!((all[0].name(), puzzle.labels(all[0].state()).join(" ")), ("open one", "3 2:1 1".to_owned()));
    assert_eq!(puzzle.labels(&puzzle.goals_of(&all[0])[0]).join(" "), "1 ? ?");
    assert_eq!(
        (all[0].max_length, all[1].metric, all[1].slack, all[1].max_length),
        (None, Some(Metric::Step), Some(2), Some(4))
    );
}

#[test]
fn round_trips_keep_the_puzzle() {
    let mut rng = Rng::with_seed(1);
    let mut written = [0; 3];
    for _ in 0..300 {
        let puzzle = random_puzzle(&mut rng, 6, true);
        for (at, (format, name)) in
            [(Format::Toml, "a.toml"), (Format::Tws, "a.tws"), (Format::KPuzzle, "a.json")]
                .into_iter()
                .enumerate()
        {
            let Ok(Export { text, notes }) = puzzle.write(format) else { continue };
            if !notes.is_empty() {
                assert!(format == Format::Tws && puzzle.bandages.any(), "{notes:?}");
                continue;
            }
            let copy = read(name, &text).unwrap();
            assert_eq!(
                (&copy.sets, &copy.moves, &copy.goals, &copy.bandages),
                (&puzzle.sets, &puzzle.moves, &puzzle.goals, &puzzle.bandages),
                "{text}"
            );
            written[at] += 1;
        }
    }
    assert!(written[0] == 300 && written[1] > 100 && written[2] > 100, "{written:?}");
}

#[test]
fn bad_definitions_name_their_line_and_cause() {
    for (name, text, start) in [
        ("a.toml", "[moves]\nL = \"(1 2 77 77)\"", "2: slot 77 stands twice"),
        ("a.toml", "goal = 'a b'\n[moves]\nL = '(1 2 3)'", "3: there is no slot 3"),
        ("a.toml", "gaol = 'a b'\n[moves]\nL = '(1 2)'", "1: the key `gaol` has no meaning"),
        ("a.toml", "format = 2\nnew = 1", "1: the format, `2`, is beyond the limit of 1"),
        ("a.toml", "[moves]\nL = '(1 99999999999)'", "2: a slot, `99999999999`, is beyond the limit"),
        ("a.toml", "goal = ['a b',\n'a a']\n[moves]\nL = '(1 2)'", "2: the goal has 2 pieces labelled `a`"),
        (
            "a.toml",
            "[moves]\nL = '(1 2)'\nA = { sequence = 'A L' }",
            "3: the sequence of `A` rests on moves that define each other",
        ),
        ("a.toml", "[moves]\nL = (1 2)", "2: bad TOML"),
        ("a.tws", "Set A 3 1\nMove M\nA\n1 2\n3\nEnd", "4: a row of `A` needs 3 numbers, but this one has 2"),
        ("a.tws", "Set A 3 1\nMove M\nA\n1 2 2\nEnd", "4: the move `M` takes the piece of slot 2 twice"),
        ("a.tws", "Set A 60000 3", "1: the set `A` goes beyond the limit"),
        ("a.tws", "Set A 2 2\nSolved\nA\n1 1\n? 0\nEnd", "2: the identical pieces `1` disagree"),
        ("a.def", "Set A 2 1\nForbiddenPairs\nU D\nEnd", "2: `ForbiddenPairs` is not supported"),
        ("a.def", "Set A 2 1\nTwist 3", "2: `Twist` is no directive"),
        ("a.json", &KPUZZLE.replace("[1, 2, 0]", "[1, 2, 2]"), "3: the permutation holds 2 twice"),
        ("a.json", &KPUZZLE.replace("[x: U]", "[x: V]"), "4: there is no move `V`"),
        ("a.json", &KPUZZLE.replace("\"Rv\"", "\"F\""), "4: the key `F` stands twice"),
        ("a.json", &KPUZZLE.replace("\"moves\":", "\"moves\""), "3: bad JSON"),
    ] {
        let error = read(name, text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{name}:{start}")), "{error}");
    }
}

#[test]
fn bad_positions_name_their_line_and_cause() {
    let puzzle = read("a.tws", TWS).unwrap();
    for (text, start) in [
        ("1 2 3 1 2\n1 2 3", "2: a state needs 5 labels"),
        ("Scramble a\nA\n1 1 3\nEnd", "1: the goal has 1 piece labelled `2` in A, but this position has 0"),
        ("Scramble a\nA\n1 2 3\n? 0 0\nEnd", "1: the goal needs the twist of `1` in A"),
        ("ScrambleAlg a\nM\nQ\nEnd", "3: there is no move `Q`"),
        ("Scramble a\nA\n1 2 3", "1: this `Scramble` lacks its `End`"),
        ("MoveLimits\nM 1\nEnd", "1: `MoveLimits` is not supported"),
    ] {
        let error = positions(&puzzle, "a.scr", text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("a.scr:{start}")), "{error}");
    }
}
