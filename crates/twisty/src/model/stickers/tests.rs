use deosil_base::{Budget, Error, Source, Status};
use fastrand::Rng;

use crate::model::{Puzzle, State};
use crate::testing::rng;
use crate::{SolveOptions, Solver};

const SOLIDS: [&str; 9] =
    ["2x2x2", "3x3x3", "4x4x4", "5x5x5", "6x6x6", "7x7x7", "pyraminx", "skewb", "megaminx"];
const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

fn source(text: &str) -> Source {
    Source::new("text", text)
}

fn after(puzzle: &Puzzle, moves: &str) -> State {
    puzzle.apply(puzzle.goal(), &source(moves)).unwrap()
}

fn random_state(puzzle: &Puzzle, rng: &mut Rng) -> State {
    let moves = puzzle.generators();
    let moves: Vec<&str> = (0..200).map(|_| moves[rng.usize(..moves.len())].as_str()).collect();
    after(puzzle, &moves.join(" "))
}

fn held_anyhow(puzzle: &Puzzle, state: State, rng: &mut Rng) -> State {
    (0..rng.usize(20..30)).fold(state, |state, _| puzzle.rotation_transforms()[rng.usize(..2)].apply(&state))
}

/// The stickers of `state`, if its faces have these colours.
fn painted(puzzle: &Puzzle, state: &State, colours: &[&str]) -> Vec<String> {
    let shown = puzzle.net.as_ref().unwrap().shown(state).unwrap();
    shown.into_iter().map(|face| colours[face].to_owned()).collect()
}

fn printed(puzzle: &Puzzle, state: &State) -> String {
    let mut stickers = puzzle.unfolded(state).unwrap();
    stickers.sort_by_key(|sticker| (sticker.row, sticker.column));
    let mut text = String::new();
    for row in stickers.chunk_by(|a, b| a.row == b.row) {
        text += &row.iter().fold(String::new(), |line, at| format!("{line:0$}{1:>2}", at.column, at.text));
        text += "\n";
    }
    text + &puzzle.how_to_hold(state).unwrap()
}

fn refusal(name: &str, text: &str) -> Error {
    Puzzle::builtin(name).unwrap().state(&source(text)).unwrap_err()
}

fn swapped(text: &str, swaps: &[(usize, usize)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for &(a, b) in swaps {
        letters.swap(a, b);
    }
    letters.into_iter().collect()
}

/// `None` if it is not impossible.
fn reason(puzzle: &Puzzle, state: State) -> Option<String> {
    let options = SolveOptions { max_length: Some(0), ..SolveOptions::default() };
    let position = puzzle.position("test", state).unwrap();
    let budget = Budget::default().with_threads(1).with_memory(64 << 20);
    let answer = Solver::new(puzzle, options).solve(&position, &budget).unwrap();
    answer.reason.filter(|_| answer.status == Status::Impossible)
}

#[test]
fn stickers_are_the_known_strings() {
    let superflip = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    for (name, moves, stickers) in [
        ("3x3x3", "", SOLVED),
        ("3x3x3", "R", "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB"),
        ("3x3x3", "F", "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB"),
        ("3x3x3", superflip, "UBULURUFURURFRBRDRFUFLFRFDFDFDLDRDBDLULBLFLDLBUBRBLBDB"),
        ("2x2x2", "U", "UUUUBBRRRRFFDDDDFFLLLLBB"),
        ("pyraminx", "U", "RRRRFFFFFLLLLRRRRRFFFFLLLLLDDDDDDDDD"),
        ("pyraminx", "r", "FFFFFFFFDRRRRFRRRRLLLLLLLLLDDDDRDDDD"),
    ] {
        let puzzle = Puzzle::builtin(name).unwrap();
        let state = after(&puzzle, moves);
        assert_eq!(puzzle.stickers(&state).unwrap(), stickers, "{name} after {moves}");
        assert_eq!(puzzle.state(&source(stickers)).unwrap(), state, "{name} after {moves}");
    }
    let megaminx = Puzzle::builtin("megaminx").unwrap();
    let stickers = megaminx.stickers(&after(&megaminx, "F")).unwrap();
    assert!(
        stickers.starts_with("U U U U U U U U L L L F F F F F F F F F F F U R R U R R U R R R R BR"),
        "{stickers}"
    );
}

#[test]
fn the_reader_undoes_the_writer_however_the_puzzle_is_held() {
    let rng = &mut rng();
    for name in SOLIDS {
        let puzzle = Puzzle::builtin(name).unwrap();
        let net = puzzle.net.as_deref().unwrap();
        let usual: Vec<&str> = net.faces.iter().map(|face| face.colour).collect();
        for _ in 0..10 {
            let mut state = random_state(&puzzle, rng);
            if net.core.is_empty() {
                state = held_anyhow(&puzzle, state, rng);
            }
            let names = painted(&puzzle, &state, &usual);
            let initials: Vec<String> =
                puzzle.unfolded(&state).unwrap().into_iter().map(|at| at.text).collect();
            let faces: Vec<String> = names.chunks(net.stickers_a_face()).map(|face| face.join(",")).collect();
            let mut headed: Vec<String> = faces
                .iter()
                .zip(&net.faces)
                .map(|(colours, face)| format!("{}: {colours}", face.name))
                .collect();
            rng.shuffle(&mut headed);
            let letters = puzzle.stickers(&state).unwrap();
            for text in [
                letters.to_lowercase(),
                letters,
                names.join(" "),
                names.concat().replace(' ', "").to_uppercase(),
                initials.join("\n"),
                faces.join("\n\n"),
                headed.join("\n"),
                printed(&puzzle, &state),
                puzzle.labels(&state).join(" "),
            ] {
                assert_eq!(puzzle.state(&source(&text)).as_ref(), Ok(&state), "{name}:\n{text}");
                let file = source(&format!("# two\n{text}\n\n{text} # again\n"));
                let positions = puzzle.positions(&file, &Budget::default()).unwrap();
                assert_eq!(positions.iter().map(|read| read.state()).collect::<Vec<&State>>(), [&state; 2]);
            }
        }
    }
}

#[test]
fn any_scheme_is_read_and_shown_again() {
    let rng = &mut rng();
    let palettes = [
        "white red green yellow orange blue purple pink grey cream lime cyan",
        "black blue pink purple brown grey gray white red violet lime beige",
        "1 2 3 4 5 6 7 8 9 0 x z",
        "a b c d e f g h i j k l",
        "weiß rot grün gelb blau orange lila rosa grau braun schwarz türkis",
    ];
    for name in SOLIDS {
        let puzzle = Puzzle::builtin(name).unwrap();
        let net = puzzle.net.as_deref().unwrap();
        for palette in palettes.repeat(4) {
            let mut colours: Vec<&str> = palette.split(' ').take(net.faces.len()).collect();
            rng.shuffle(&mut colours);
            let mut state = random_state(&puzzle, rng);
            if net.core.is_empty() {
                state = held_anyhow(&puzzle, state, rng);
            }
            let written = painted(&puzzle, &state, &colours);
            let text = source(&written.join(" "));
            let read = puzzle.state(&text).unwrap_or_else(|error| panic!("{name}: {error}\n{}", text.text()));
            let is_renamed = |holding: &Vec<usize>| {
                let turned: Vec<&str> = holding.iter().map(|&face| colours[face]).collect();
                painted(&puzzle, &read, &turned) == written
            };
            assert!(net.holdings.iter().any(is_renamed), "{name}: {}", text.text());
            if palette != palettes[0] {
                assert!(net.anchors.iter().all(|&slot| read.0[slot].label == puzzle.home.0[slot].label));
            }
            let coloured = puzzle.with_colours_of(&text).unwrap();
            assert_eq!(coloured.state(&text).as_ref(), Ok(&read));
            let again = puzzle.state(&source(&printed(&coloured, &read))).unwrap();
            let shown = |state: &State| net.shown(state).unwrap();
            let is_turned =
                |holding: &Vec<usize>| shown(&again).into_iter().map(|face| holding[face]).eq(shown(&read));
            assert!(net.holdings.iter().any(is_turned), "{name}:\n{}", printed(&coloured, &read));
        }
    }
}

#[test]
fn a_net_is_read_with_the_front_below_the_top() {
    let cube = Puzzle::builtin("2x2x2").unwrap();
    for net in [
        "   UF\n   UF\nLL FD RR UB\nLL FD RR UB\n   DB\n   DB",
        "UF\n  UF\nLLFDRRUB\nLLFDRRUB\n\tDB\n\tDB",
        "      UF\n      UF\nUB LL FD RR\nUB LL FD RR\n      DB\n      DB",
        ",,w,g\n,,w,g\no,o,g,y,r,r,w,b\no,o,g,y,r,r,w,b\n,,y,b\n,,y,b",
        "   +--+\n   |UF|\n   |UF|\n+--+--+--+--+\n|LL|FD|RR|UB|\n|LL|FD|RR|UB|\n   |DB|\n   |DB|",
    ] {
        assert_eq!(cube.state(&source(net)), Ok(after(&cube, "R")), "{net}");
        let coloured =
            net.replace('L', "\u{1b}[38;5;16m\u{1b}[48;5;214mL\u{1b}[0m").replace('U', "\u{1b}[1mU\u{1b}[0m");
        assert_eq!(cube.state(&source(&coloured)), Ok(after(&cube, "R")), "{net}");
    }
    assert!(
        refusal("2x2x2", "UF\nUF\nLLFDRRUB\nLLFDRRUB\nDB\nDB").message().contains("which face is the front")
    );
    let cube = Puzzle::builtin("3x3x3").unwrap();
    for band in ["LLL FFD RRR UBB\n", "FFD RRR UBB LLL\n"] {
        let net = ["UUF\n", band, "DDB\n"].map(|row| row.repeat(3)).concat();
        assert_eq!(cube.state(&source(&net)), Ok(after(&cube, "R")), "{net}");
    }
}

#[test]
fn a_goal_may_leave_stickers_open_and_lends_its_colours() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let goals = |text: &str| cube.clone().with_goal(&source(text)).map(|puzzle| puzzle.goals);
    assert_eq!(
        goals("????U???? ????R??R? ????F??F? ?D?DDD?D? ????L??L? ????B??B?").unwrap(),
        goals("? ? ? ? ? ? ? ? | ? ? ? ? DF DR DL DB ? ? ? ? | U D F B R L").unwrap()
    );
    assert_eq!(
        goals("wwwwwwwww ???rrrrrr ???gggggg yyyyyyyyy ???oooooo ???bbbbbb").unwrap(),
        goals("?:0 ?:0 ?:0 ?:0 DFR DLF DRB DBL ?:0 ?:0 ?:0 ?:0 DF DR DL DB FR FL BR BL U D F B R L").unwrap()
    );
    assert!(goals(&format!("U{}", "?".repeat(53))).unwrap_err().message().contains("cannot say"));

    let japanese = |moves| painted(&cube, &after(&cube, moves), &["w", "r", "g", "b", "o", "y"]).concat();
    let aimed = cube.clone().with_goal(&source(&japanese("R"))).unwrap();
    assert_eq!(aimed.state(&source(&japanese("x U"))), Ok(after(&cube, "x U")));
    let usual = painted(&cube, cube.goal(), &["w", "r", "g", "y", "o", "b"]).concat();
    assert!(aimed.state(&source(&usual)).unwrap_err().message().contains("those of the goal"));
}

#[test]
fn a_miscopied_cube_is_explained() {
    let colours = "wwwwwwwww rrrrrrrrr ggggggggg yyyyyyyyy ooooooooo bbbbbbbbb";
    for (text, words, at) in [
        (SOLVED[1..].to_owned(), "has 54 stickers, but this has 53", 0),
        (colours.replacen('y', "", 1), "`yyyyyyyy` has 8, where 9 would fit", 30),
        (colours.replacen('w', "r", 1), "red appears 10 times and white appears 8 times", 0),
        (colours.replacen('g', "q", 1), "sticker 1 of the front face is `q`", 20),
        (colours.replacen('g', "?", 1), "only a goal", 20),
        (swapped(SOLVED, &[(8, 9)]), "the top-front-right corner cannot exist", 8),
        (swapped(colours, &[(8, 10)]), "mirror image", 8),
        (swapped(colours, &[(21, 31)]), "white and yellow are opposite colours", 7),
        (swapped(colours, &[(7, 23)]), "no piece has green twice", 7),
        (swapped(colours, &[(11, 27)]), "the white-green edge appears twice", 5),
        ("U: UUU".to_owned(), "the top face has 3 stickers", 0),
        ("URF UFL UBR".to_owned(), "a state needs 26 labels", 0),
    ] {
        let error = refusal("3x3x3", &text);
        assert!(error.to_string().contains(words), "{text}: {error}");
        assert_eq!(error.place().unwrap().span.start, at, "{text}: {error}");
    }
    let big = Puzzle::builtin("4x4x4").unwrap();
    let error = refusal("4x4x4", &swapped(&big.stickers(big.goal()).unwrap(), &[(13, 33)]));
    assert!(
        error.message().contains("edge appears twice") && error.help().unwrap().contains("twin"),
        "{error}"
    );

    let cube = Puzzle::builtin("3x3x3").unwrap();
    let rows = colours.replace(' ', "\n");
    let file = source(&format!("{SOLVED}\n{}\n{rows}\n", rows.replacen('g', "", 1)));
    let error = cube.positions(&file, &Budget::default()).unwrap_err();
    assert_eq!(
        (error.place().unwrap().line, error.message()),
        (4, "a 3x3x3 has 54 stickers, but this has 53")
    );
}

#[test]
fn no_slip_panics_or_goes_unnoticed() {
    let rng = &mut rng();
    for name in SOLIDS {
        let puzzle = Puzzle::builtin(name).unwrap();
        let usual: Vec<&str> = puzzle.net.as_ref().unwrap().faces.iter().map(|face| face.colour).collect();
        for _ in 0..100 {
            let state = after(&puzzle, "U R");
            let mut cells = painted(&puzzle, &state, &usual);
            let at = rng.usize(..cells.len());
            let slip =
                [usual[rng.usize(..usual.len())], "", "?", "é", "up:", "light", "red red"][rng.usize(..7)];
            let is_same = cells[at] == slip;
            cells[at] = slip.to_owned();
            let text = source(&cells.join([" ", "\n"][rng.usize(..2)]));
            assert_eq!(puzzle.state(&text).is_ok(), is_same, "{name}: {}", text.text());
            assert_eq!(
                puzzle.positions(&text, &Budget::default()).is_ok(),
                is_same,
                "{name}: {}",
                text.text()
            );
        }
    }
}

#[test]
fn an_impossible_puzzle_says_what_to_do() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    for (swaps, fault, cure) in [
        (&[(7, 19)][..], "one edge is flipped,", "flip the top-front edge"),
        // The top sticker moves to the right face, which is clockwise.
        (
            &[(8, 9), (8, 20)],
            "one corner is twisted clockwise,",
            "twist the top-front-right corner anticlockwise",
        ),
        (&[(10, 19)], "two edges are swapped,", "swap the top-front edge with the top-right edge"),
        (
            &[(7, 19), (8, 20), (8, 9)],
            "twisted anticlockwise and one edge is flipped",
            "flip the top-front edge",
        ),
    ] {
        let reason = reason(&cube, cube.state(&source(&swapped(SOLVED, swaps))).unwrap()).unwrap();
        assert!(reason.contains(fault) && reason.contains(cure), "{reason}");
    }
    let rng = &mut rng();
    for name in ["2x2x2", "3x3x3", "4x4x4", "5x5x5", "pyraminx", "skewb", "megaminx"] {
        let puzzle = Puzzle::builtin(name).unwrap();
        let mut impossible = 0;
        for _ in 0..6 {
            let mut state = random_state(&puzzle, rng);
            let slots = puzzle.sets[0].slots.end - 1;
            state.0[1] = state.0[1].twisted(1);
            state.0.swap(rng.usize(1..slots), rng.usize(1..slots));
            let Some(reason) = reason(&puzzle, state) else { continue };
            impossible += 1;
            assert!(
                ["flipped", "twisted", "swapped"].iter().any(|word| reason.contains(word)),
                "{name}: {reason}"
            );
        }
        assert!(impossible > 0, "{name}");
    }
}

#[test]
fn labels_go_by_their_initials() {
    let rings = Puzzle::builtin("rings").unwrap();
    let state = after(&rings, "L R2");
    let initials: Vec<String> = rings.labels(&state).iter().map(|label| label[..1].to_owned()).collect();
    for text in [
        initials.join(" "),
        initials.concat().to_uppercase(),
        initials[..3].concat() + "," + &initials[3..].concat(),
    ] {
        assert_eq!(rings.state(&source(&text)).as_ref(), Ok(&state), "{text}");
    }
    assert!(refusal("rings", "RRRBBBGGGYYYP").message().ends_with("has 13"));
    assert_eq!(refusal("rings", "RRRBBBGGGYYYPX").message(), "no piece has the label `X`");
}
