//! Regions, codes, dice and contest refuse what they cannot read, check or write within the limit on memory.

use std::sync::Arc;

use deosil::codes::{GameChoice, GameKind};
use deosil::contest::Problem;
use deosil::host::{MemoryFiles, QuietHost};
use deosil::regions::Sizes;
use deosil::{Context, ErrorKind, Input, Result, Status, codes, contest, dice, regions};

fn within(mebibytes: usize) -> Context {
    Context::new(Arc::new(QuietHost::new(MemoryFiles::default()))).with_memory(mebibytes << 20)
}

#[track_caller]
fn assert_limit<T>(result: Result<T>, work: &str) {
    let error = result.err().expect("it is refused");
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(work), "{error}");
}

/// Different words of six letters.
fn words(count: usize) -> Input {
    let word = |number: usize| (0..6).map(move |at| char::from(b'a' + (number / 10usize.pow(at) % 10) as u8));
    Input::text(String::from_iter((0..count).flat_map(|number| word(number).chain(['\n']))))
}

#[test]
fn regions() {
    let halves = |text: String| regions::SolveRequest::new(Input::text(text), Sizes::Equal(2));
    let edge = |node: usize| format!(r#"{{"source":{node},"target":{}}}"#, node - 1);
    let edges = Vec::from_iter((1..250_000).map(edge)).join(",");
    let path = halves(format!(r#"{{"nodes":[{}{{}}],"edges":[{edges}]}}"#, "{},".repeat(249_999)));
    assert_limit(path.run(&within(1)), "reading");
    assert_eq!(path.run(&within(16)).unwrap().status, Status::Exact);
    assert_limit(halves(format!("1000000 0{}", "\n".repeat(1_000_001))).run(&within(1)), "reading");
    assert_limit(regions::SolveRequest::new("500x500", Sizes::Equal(250_000)).run(&within(1)), "parts");

    let labels = Input::text(String::from_iter((0..250_000).map(|part| format!("{part}\n"))));
    assert_limit(regions::CheckRequest::new("500x500", labels).run(&within(1)), "reading");
    let open_quote = Input::text(format!("x,y,part\n\"{}", "0,0,0\n".repeat(200_000)));
    assert_limit(regions::CheckRequest::new("2x2", open_quote).run(&within(1)), "row");
    let mut check = regions::CheckRequest::new("2x1", Input::text("0\n1\n"));
    check.wanted = Sizes::Equal(60_000_000).into();
    assert_eq!(check.run(&within(1)).unwrap().faults.len(), 1);

    let mut picture = regions::SolveRequest::new("300x300", Sizes::Equal(45_000));
    picture.output.push("map.svg".into());
    let (report, written) = picture.run_keeping_report(&within(1)).unwrap();
    assert_eq!(report.status, Status::Exact);
    assert_limit(written, "writing");
}

#[test]
fn codes() {
    let solve = |game: GameChoice| codes::SolveRequest::new(game, [""; 0]).run(&within(1));
    let pegs = |pegs, colours| {
        let mut game = GameChoice::from(GameKind::Mastermind);
        (game.pegs, game.colours) = (Some(pegs), Some(colours));
        game
    };
    assert_limit(solve(pegs(20, 2)), "1,048,576 codes");
    assert_limit(solve(pegs(6, 9)), "listing");
    let mut game = GameChoice::from(GameKind::Words);
    game.answers = Some(words(300_000));
    assert_limit(solve(game), "reading");
    // A tree that is not checked is not called invalid.
    let tree = Input::text("1123,".repeat(400_000));
    assert_limit(codes::CheckRequest::new(GameKind::Mastermind, tree).run(&within(1)), "checking");
}

#[test]
fn dice() {
    assert_limit(dice::SolveRequest::new(words(200_000)).run(&within(1)), "reading");
    assert_limit(dice::SolveRequest::new(words(80_000)).run(&within(1)), "80,000 words");
    let mut design = dice::DesignRequest::default();
    (design.words, design.dice) = (Some(words(80_000)), 6);
    assert_limit(design.run(&within(1)), "searching");
}

#[test]
fn contest() {
    let name = Input::text(format!("1\n{} captain\n", "a".repeat(8 << 20)));
    assert_limit(contest::SolveRequest::new(Problem::Ship, name).run(&within(1)), "writing");
    // Eight turns of a ring undo each other, however they fall into batches.
    let gems = format!("green blue {}", "red ".repeat(12));
    let turned = |turns: usize| {
        let input = Input::text(format!("1 {gems} {turns} {}", "L D ".repeat(turns)));
        contest::SolveRequest::new(Problem::Rings, input).run(&within(1)).unwrap().output
    };
    assert_eq!(turned(80_001), turned(1));
    assert_ne!(turned(0), turned(1));
}
