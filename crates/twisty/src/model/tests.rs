use deosil_base::Source;

use super::*;

fn read(text: &str) -> Puzzle {
    Puzzle::read(&Source::new("test", text)).unwrap()
}

fn after(puzzle: &Puzzle, moves: &str) -> deosil_base::Result<String> {
    Ok(puzzle.labels(&puzzle.apply(puzzle.goal(), &Source::new("moves", moves))?).join(" "))
}

#[test]
fn the_lock_turns_clockwise() {
    let lock = Puzzle::builtin("rings").unwrap();
    assert_eq!(
        after(&lock, "L' R L R' L").unwrap(),
        "green red red red blue green green purple blue yellow yellow yellow purple blue"
    );
}

#[test]
fn notation_equals_its_written_out_form() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    for (short, long) in [
        ("[R, U]", "R U R' U'"),
        ("[F: [R, U]2]'", "F U R U' R' U R U' R' F'"),
        ("(R U)3' R0 ()", "U' R' U' R' U' R'"),
        ("R13 U2’ (F)D", "R U U F D"),
        ("(R U)105000000000000000000000000000001", "R U"),
        ("x", "R M' L'"),
        ("Uw f", "U E' F S"),
    ] {
        assert_eq!(after(&cube, short).unwrap(), after(&cube, long).unwrap(), "{short}");
    }
    // Sune twists three corners of the top, and no others, only if every face turns the right way.
    assert_eq!(after(&cube, "(R U R' U R U2 R')6").unwrap(), after(&cube, "").unwrap());
}

#[test]
fn bad_sequences_are_refused() {
    let lock = Puzzle::builtin("rings").unwrap();
    for (moves, message) in [
        ("L Zed", "there is no move `Zed`"),
        ("L (R", "this `(` lacks its `)`"),
        ("[L R]", "expected `,` or `:`, found `]`"),
        ("L, R", "`,` stands outside any bracket"),
        (&"(".repeat(50_000), "brackets are nested beyond the limit of 100"),
    ] {
        assert_eq!(after(&lock, moves).unwrap_err().message(), message);
    }
}

#[test]
fn a_power_is_never_spelled_as_another_move() {
    let puzzle = read("[moves]\nR = '(1 2 3 4 5)'\nR2 = '(1 6)'");
    assert_eq!(puzzle.spell(puzzle.generators[0], 2), "R7");
    assert_eq!(puzzle.spell(Generator { base: 0, power: 24777 }, 1), "R7");
    assert_eq!(after(&puzzle, "R2").unwrap(), "6 2 3 4 5 1");
}

#[test]
fn a_check_counts_moves_and_names_the_fault() {
    let lock = Puzzle::builtin("rings-numbered").unwrap();
    let position =
        lock.position("test", lock.apply(lock.goal(), &Source::new("moves", "L2 R3")).unwrap()).unwrap();
    let check = |puzzle: &Puzzle, moves: &str, metric| {
        let replay = puzzle.check(&position, &Source::new("moves", moves), metric).unwrap();
        replay.fault.unwrap_or(replay.length.to_string())
    };
    assert_eq!(check(&lock, "R5 L2'", Metric::Turn), "2");
    assert_eq!(check(&lock, "R5 L2'", Metric::Step), "5");
    assert_eq!(
        check(&lock, "R5", Metric::Turn),
        "the end differs from the goal in slots 1, 2, 3, 4, 5, 6, 7 and 8"
    );
    let restricted = lock.clone().with_moves(&Source::new("moves", "L2,R")).unwrap();
    assert_eq!(check(&restricted, "R5 L2'", Metric::Step), "4");
    assert_eq!(
        check(&restricted, "R5 L' L'", Metric::Turn),
        "move 2, `L'`, cannot be made: it is not among the chosen moves"
    );
}

fn random_sequence(rng: &mut fastrand::Rng, depth: usize) -> String {
    let item = |rng: &mut fastrand::Rng| {
        let amount = ["", "'", "2", "3'", "0"][rng.usize(..5)];
        match rng.usize(..if depth == 0 { 1 } else { 5 }) {
            0 | 1 => format!("{}{amount}", ["R", "U", "M", "x"][rng.usize(..4)]),
            2 => format!("({}){amount}", random_sequence(rng, depth - 1)),
            kind => {
                let (a, b) = (random_sequence(rng, depth - 1), random_sequence(rng, depth - 1));
                format!("[{a}{} {b}]{amount}", if kind == 3 { ',' } else { ':' })
            }
        }
    };
    (0..rng.usize(1..=3)).map(|_| item(rng)).collect::<Vec<String>>().join(" ")
}

#[test]
fn repeats_by_squaring_equal_the_moves_one_by_one() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let mut rng = crate::testing::rng();
    let allowance = deosil_base::Allowance::default();
    for _ in 0..300 {
        let source = Source::new("moves", format!("(R {})2", random_sequence(&mut rng, 3)));
        let sequence = cube.sequence(&source, source.text(), &allowance).unwrap();
        let metric = crate::testing::random_metric(&mut rng);
        let mut quick = Replay::starting(cube.goal().clone(), metric);
        let mut plain = quick.clone();
        assert!(cube.replay_at_once(&sequence, &mut quick).unwrap());
        cube.replay_one_by_one(&sequence, &mut plain).unwrap();
        assert_eq!((quick.length, quick.state), (plain.length, plain.state), "{}", source.text());
    }
}

#[test]
fn bandages_forbid_moves() {
    let puzzle = read("blocks = [{ pieces = '1 2' }]\n[moves]\nA = '(1 2 3)'\nB = '(3 4)'");
    assert_eq!(after(&puzzle, "B A").unwrap(), "4 1 2 3");
    assert_eq!(
        after(&puzzle, "A B").unwrap_err().message(),
        "`B` cannot be made here: it would part pieces that are glued together"
    );
}

#[test]
fn a_goal_can_make_pieces_alike() {
    let puzzle = read("[moves]\nA = '(1 2 3 4)'").with_goal(&Source::new("goal", "1 1 3 3")).unwrap();
    let position = |state: &str| puzzle.position("test", puzzle.state(&Source::new("state", state))?);
    assert_eq!(puzzle.labels(position("4 1 2 3").unwrap().state()), ["3", "1", "1", "3"]);
    assert_eq!(
        position("1 1 1 3").unwrap_err().message(),
        "the goal has 2 pieces labelled `3`, but this position has 1, and 3 labelled `1`"
    );
}

#[test]
fn a_goal_that_both_merges_and_moves_pieces_is_not_taken_for_a_renaming() {
    let puzzle = read("[moves]\nA = '(1 2 3 4)'").with_goal(&Source::new("goal", "2 1 3 3")).unwrap();
    let position = |state: &str| puzzle.position("test", puzzle.state(&Source::new("state", state))?);
    assert!(position("1 2 3 4").unwrap_err().message().contains("ambiguous"));
    assert_eq!(puzzle.labels(position("1 2 3 3").unwrap().state()), ["1", "2", "3", "3"]);
}

#[test]
fn a_list_of_labels_gives_back_its_state() {
    let partly_twisted =
        "sets = [{ name = 'A', slots = 3, twists = 4 }]\ngoal = 'a b:0/2 c:?'\n[moves]\nR = '(1:1 2:1 3:1)'";
    for puzzle in [Puzzle::builtin("rings").unwrap(), Puzzle::builtin("3x3x3").unwrap(), read(partly_twisted)]
    {
        let state = puzzle.apply(puzzle.goal(), &Source::new("moves", "R")).unwrap();
        assert_eq!(puzzle.state_from_labels(&puzzle.labels(&state)), Ok(state));
    }
    let puzzle = read("[moves]\nA = '(1 2)'");
    let message = |labels: &[&str]| puzzle.state_from_labels(labels).unwrap_err().to_string();
    assert_eq!(message(&["1"]), "a state needs 2 labels, but the list has 1");
    assert_eq!(message(&["1", "0"]), "no piece has the label `0` (the labels are 1 and 2)");
}

#[test]
fn sign_notation_equals_the_listed_moves() {
    for (name, written, listed) in [
        ("3x3x3", "2R u' Fv // a remark\n. R‘", "M' Uw' z R'"),
        ("4x4x4", "r 3Rw2 2-3Uw 3F m", "Rw R2 2R2 2L2 2U 2D' 2B' 2L 2R'"),
        ("5x5x5", "4Rw 3r' UFRv3", "2L'"),
        ("megaminx", "R++ R-- y U y'", "U"),
        ("megaminx", "D++ y2", "U2"),
        ("pyraminx", "y R y' 2u", "B U u'"),
        ("skewb", "F Fv'", "B"),
    ] {
        let puzzle = Puzzle::builtin(name).unwrap();
        assert_eq!(after(&puzzle, written).unwrap(), after(&puzzle, listed).unwrap(), "{name} {written}");
    }
    let cube = Puzzle::builtin("4x4x4").unwrap();
    for unknown in ["5R", "3-2Rw", "0R", "M", "UDv", "R//x Q\nQ"] {
        assert!(after(&cube, unknown).is_err(), "{unknown}");
    }
}

#[test]
fn a_signed_list_is_a_state_of_burnt_pancakes() {
    let stack = Puzzle::builtin("burnt-pancake-3").unwrap();
    let state = stack.state(&Source::new("state", "[-2, -1, 3]")).unwrap();
    assert_eq!(stack.labels(&state).join(" "), after(&stack, "P2").unwrap());
}
