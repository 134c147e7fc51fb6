//! Files mean here what they mean to twsearch, ksolve+, cubing.js, twips and Kaggle.

use super::*;

fn read(name: &str, text: &str) -> Puzzle {
    Puzzle::read(&Source::new(name, text)).unwrap()
}

fn after(puzzle: &Puzzle, moves: &str) -> String {
    puzzle.labels(&puzzle.apply(puzzle.goal(), &Source::new("moves", moves)).unwrap()).join(" ")
}

fn tws_with(names: &str) -> String {
    let moves: String = names.split(' ').map(|name| format!("Move {name}\nP\n2 3 1\nEnd\n")).collect();
    format!("Set P 3 1\n{moves}")
}

/// Each move twists by another amount, so that none is a duplicate.
fn kpuzzle_with(names: &str, derived: &str) -> String {
    let entry = |(name, twist)| {
        format!(r#""{name}": {{"P": {{"permutation": [1, 0], "orientationDelta": [{twist}, 0]}}}}"#)
    };
    let moves: Vec<String> = names.split(' ').zip(1..).map(entry).collect();
    format!(
        r#"{{"orbits": [{{"orbitName": "P", "numPieces": 2, "numOrientations": 100}}],
        "defaultPattern": {{"P": {{"pieces": [0, 1], "orientation": [0, 0]}}}},
        "moves": {{{}}}, "derivedMoves": {{{derived}}}}}"#,
        moves.join(", ")
    )
}

#[test]
fn rotations_are_what_each_format_says() {
    let names = "x y2 z' Fv D_Rv x1 x3 y2' uv v";
    assert_eq!(read("a.tws", &tws_with(names)).generators().join(" "), "x1 x3 y2' uv v");
    assert_eq!(
        read("a.def", &(tws_with(names) + "MoveSequence z x")).generators().join(" "),
        format!("{names} z")
    );
    let puzzle = read("a.json", &kpuzzle_with("x y2 Fv uv v w", r#""spin": "x'""#));
    assert_eq!(puzzle.generators(), ["v", "w"]);
    assert!(matches!(puzzle.notes(), [note] if note.ends_with("`uv` and `spin`")), "{:?}", puzzle.notes());
}

#[test]
fn a_definition_of_any_name_shows_its_dialect_or_gets_a_note() {
    let text = tws_with("a y");
    for (text, generators, notes) in [
        (text.clone(), "a", 1),
        (text.clone() + "MoveAlias b a", "a", 0),
        (text.clone() + "ForbiddenPairs\nEnd", "a y", 0),
        (text.replace("2 3 1", "2\n3 1"), "a y", 1),
        (tws_with("a b"), "a b", 0),
    ] {
        let puzzle = read("a.txt", &text);
        assert_eq!(
            (puzzle.generators().join(" ").as_str(), puzzle.notes().len()),
            (generators, notes),
            "{text}"
        );
    }
}

#[test]
fn commas_part_the_moves_of_a_sequence() {
    let text = tws_with("a") + "Move x1\nP\n2 1 3\nEnd\nMoveSequence c a,x1, [a,x1]\n";
    let puzzle = read("a.tws", &text);
    assert_eq!(after(&puzzle, "c"), after(&puzzle, "a x1 a x1 a' x1'"));
    let error = Puzzle::read(&Source::new("a.tws", text + "MoveSequence d a,P")).unwrap_err();
    assert_eq!((error.place().unwrap().line, error.message()), (11, "there is no move `P`"));
}

#[test]
fn illegal_beyond_a_gap_in_the_labels_gets_a_note() {
    for (labels, notes) in [("1 2 5", 0), ("3 2 4", 1)] {
        let text = format!("Set P 3 1\nSolved\nP\n{labels}\nEnd\nMove a\nP\n2 3 1\nEnd\nIllegal P 3 2");
        assert_eq!(read("a.tws", &text).notes().len(), notes);
    }
}

#[test]
fn kpuzzle_files_load_as_in_cubing_js_and_twips() {
    let text = r#"{"orbits": [{"orbitName": "P", "numPieces": 2, "numOrientations": 3},
        {"orbitName": "2 plain", "numPieces": 2.0, "numOrientations": 1}, {"orbitName": "N", "numPieces": 0, "numOrientations": 1}],
    "defaultPattern": {"P": {"pieces": [0, 1], "orientation": [0, 0], "orientationMod": [null, 0]}, "2 plain": {"pieces": [0, 1]}, "Q": 1},
    "moves": {"A": {"P": {"permutation": [1, 0], "orientationDelta": [-1, -5]}, "2 plain": {"permutation": [1, 0], "orientationDelta": []}, "R": {}}},
    "derivedMoves": {"A": "_"}}"#;
    let puzzle = read("a.json", text);
    assert_eq!(after(&puzzle, "A"), "2:2 1:1 2 1");
    assert!(matches!(puzzle.notes(), [a, b] if a.ends_with("`Q` and `R`") && b.ends_with("`A`")));

    let pattern = r#"{"patternData": {"P": {"pieces": [1, 0], "orientation": [-1, 1]}, "2 plain": {"pieces": [1, 0]}, "Q": {}}}"#;
    let pattern = Source::new("p.json", pattern);
    let positions = puzzle.positions(&pattern, &Budget::default()).unwrap();
    assert_eq!(puzzle.labels(positions[0].state()).join(" "), "2:2 1:1 2 1");
    assert!(matches!(&puzzle.notes_on(&pattern)[..], [note] if note.ends_with("`Q`")));
}

#[test]
fn derived_moves_are_in_the_notation_of_cubing_js() {
    for (alg, plain) in [
        (r"U . U // twice\nU", "(U)3"),
        ("(1, -2) / (0,3)", "U_SQ_ D_SQ_2' _SLASH_ D_SQ_3"),
        ("U3+ [U1-: U++] U--", "U_PLUS_3 [U_PLUS_': U_PLUSPLUS_] U_PLUSPLUS_'"),
        ("U2'", "(U)2'"),
        ("F", "(F')'"),
        ("", ""),
    ] {
        let names = "U U2 F' U_SQ_ D_SQ_ _SLASH_ U_PLUS_ U_PLUSPLUS_";
        let puzzle = read("a.json", &kpuzzle_with(names, &format!(r#""A": "{alg}""#)));
        assert_eq!(after(&puzzle, "A"), after(&puzzle, plain), "{alg}");
        assert!(puzzle.notes()[0].ends_with("powers: `U2`"));
    }
}

/// The puzzle as it reads back, and the notes.
fn converted(puzzle: &Puzzle, format: Format) -> (Puzzle, Vec<String>) {
    let Export { text, notes } = puzzle.write(format).unwrap();
    (read(if format == Format::Tws { "a.tws" } else { "a" }, &text), notes)
}

#[test]
fn moves_that_the_target_would_misread_are_renamed() {
    for (format, names, written) in [
        (Format::Tws, "r0 r1 r10 x1 uv R R3", "r0 r1 r10 x1 uv R R3"),
        (Format::Tws, "x x_ Fv R R2 R' é", "x__ x_ Fv_ R R2_ R'_ _"),
        (Format::KPuzzle, "2R 1-2Rw v U_", "2R 1-2Rw v U_"),
        (
            Format::KPuzzle,
            "r0 r10 r_zero R2 x rev a-b 0R",
            "r_zero_ r_one_zero r_zero R_two x_ rev_ a_b _zeroR",
        ),
    ] {
        let moves: String = names
            .split(' ')
            .zip(5..)
            .map(|(name, slot)| format!("\"{name}\" = '(1 2 3 {slot})'\n"))
            .collect();
        let puzzle = read("a.toml", &format!("[moves]\n{moves}"));
        let (copy, notes) = converted(&puzzle, format);
        assert_eq!(copy.generators().join(" "), written);
        assert_eq!(copy.generator_transforms(), puzzle.generator_transforms());
        assert_eq!(notes.len(), usize::from(names != written));
    }
}

#[test]
fn a_chosen_rotation_or_half_turn_stays_a_generator() {
    let cube = Puzzle::builtin("3x3x3").unwrap().with_moves(&Source::new("moves", "R2,x'")).unwrap();
    for format in [Format::Tws, Format::KPuzzle] {
        let (copy, _) = converted(&cube, format);
        assert_eq!(copy.generator_transforms(), cube.generator_transforms());
        assert_eq!(copy.generators()[0], "R2");
    }
}

#[test]
fn a_power_of_a_move_tears_the_same_blocks() {
    let puzzle = read("a.toml", "blocks = [{ pieces = '1 7' }]\n[moves]\nL = '(1 2)(3 4 5 6)'\nR = '(7 8)'");
    let (copy, _) = converted(&puzzle.with_moves(&Source::new("moves", "L2")).unwrap(), Format::Toml);
    assert!(copy.apply(copy.goal(), &Source::new("moves", "L2")).is_err());
}

#[test]
fn labels_that_the_target_would_misread_are_renumbered() {
    let illegal = "illegal = [{ slot = 3, labels = '2' }]";
    for (format, goal, rules, written) in [
        (Format::Tws, "100 200 300", "", "1 2 3"),
        (Format::KPuzzle, "100 200 300", "", "1 2 3"),
        (Format::Tws, "2 255 4", "", "2 255 4"),
        (Format::Tws, "2 3 4", illegal, "1 2 3"),
        (Format::Tws, "2 3 1", illegal, "2 3 1"),
    ] {
        let (copy, notes) =
            converted(&read("a.toml", &format!("goal = '{goal}'\n{rules}\n[moves]\nA = '(1 2 3)'")), format);
        assert_eq!((after(&copy, "").as_str(), notes.len()), (written, usize::from(goal != written)));
        assert_eq!(copy.apply(copy.goal(), &Source::new("moves", "A2")).is_ok(), rules.is_empty());
    }
}

#[test]
fn names_of_sets_and_puzzles_become_words_for_twsearch() {
    let sets = "sets = [{ name = 'End', slots = 2 }, { name = '2 é', slots = 1 }]";
    let (copy, notes) =
        converted(&read("a.toml", &format!("name = 'Würfel'\n{sets}\n[moves]\nA = '(1 2)'")), Format::Tws);
    assert_eq!((copy.name(), copy.sets(), notes.len()), ("W_rfel", vec![("_End", 0..2), ("_2__", 2..3)], 2));
}

#[test]
fn what_twsearch_cannot_hold_is_refused() {
    for (text, cause) in [
        ("[moves]\nA = '(1 256)'", "255 slots"),
        ("sets = [{ name = 'P', slots = 2, twists = 128 }]\n[moves]\nA = '(1 2)'", "127 twists"),
        ("illegal = [{ slot = 1, labels = '2' }]\n[moves]\nA = '(1 65)'", "64 labels"),
        ("[moves]\n[extra-moves]\nx = '(1 2)'", "without generators"),
    ] {
        let error = read("a.toml", text).write(Format::Tws).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    let (_, notes) = converted(&read("a.toml", "[moves]\nA = '(1 256)'"), Format::KPuzzle);
    assert!(matches!(&notes[..], [note] if note.contains("twips")));
}

fn santa_position(start: &str, wildcards: usize) -> (Puzzle, Position) {
    let info = Source::new(
        "info",
        "puzzle_type,allowed_moves\nt,\"{'r0': [1, 2, 3, 4, 0], 'r1': [1, 0, 2, 3, 4]}\"",
    );
    let rows = format!(
        "id,puzzle_type,solution_state,initial_state,num_wildcards\n0,t,A;B;C;D;E,{start},{wildcards}"
    );
    let (puzzle, mut positions) =
        Santa::read(&info).unwrap().positions(&Source::new("rows", rows)).unwrap().remove(0);
    (puzzle, positions.remove(0))
}

#[test]
fn a_submission_has_only_listed_names_and_no_empty_row() {
    let (puzzle, position) = santa_position("A;B;C;D;E", 0);
    let read = |moves: &str| {
        let rows =
            Santa::submission_for(&Source::new("s", format!("id,moves\n0,{moves}")), [(&puzzle, &position)]);
        rows.map(|mut rows| rows.remove("0"))
    };
    assert_eq!(read("r0.-r1").unwrap().unwrap(), "r0 r1'");
    assert_eq!(read("").unwrap(), None);
    for moves in ["r0.r10", "r02", "r0'", "r0 r1", "(r0)", "--r0", "r0..r1", "r0.", "-", "R0"] {
        assert_eq!(read(moves).unwrap_err().place().unwrap().line, 2, "{moves}");
    }
}

#[test]
fn a_written_row_is_one_that_kaggle_takes() {
    let line = |start: &str, wildcards: usize, moves: &[&str]| {
        let (puzzle, position) = santa_position(start, wildcards);
        Santa::accepted_line(
            &puzzle,
            &position,
            &moves.iter().map(|&word| word.to_owned()).collect::<Vec<String>>(),
        )
    };
    assert_eq!(line("B;A;C;D;E", 2, &[]), "0,r1\n");
    assert_eq!(line("A;B;C;D;E", 0, &[]), "0,r0.-r0\n");
    assert_eq!(line("C;D;E;A;B", 0, &["r02'"]), "0,-r0.-r0\n");
}
