//! What a teacher asks for: sheets of dice puzzles, and verdicts on whatever a student's program printed.

use std::collections::HashSet;
use std::sync::Arc;

use deosil::contest::{self, CheckRequest, Problem};
use deosil::dice::{GenerateRequest, SheetRequest};
use deosil::host::{MemoryFiles, QuietHost};
use deosil::{Context, Input, Status};

fn with_files(files: MemoryFiles) -> (Arc<QuietHost<MemoryFiles>>, Context) {
    let host = Arc::new(QuietHost::new(files));
    (host.clone(), Context::new(host).with_seed(1))
}

/// The sheet and the key.
fn pages(host: &QuietHost<MemoryFiles>) -> [String; 2] {
    ["sheet.html", "key.html"].map(|name| {
        String::from_utf8(host.files.written().into_iter().find(|file| file.name == name).unwrap().bytes)
            .unwrap()
    })
}

fn sheet_of(puzzle: GenerateRequest, count: usize) -> SheetRequest {
    let mut request = SheetRequest::new(puzzle, count);
    request.output = Some("sheet.html".into());
    request.key = Some("key.html".into());
    request
}

#[test]
fn a_sheet_has_no_word_twice_and_only_its_key_has_the_dice() {
    let (host, context) = with_files(MemoryFiles::default());
    let mut request = sheet_of(GenerateRequest::default(), 6);
    request.title = "<b>Friday".to_owned();
    request.puzzle.include = vec!["quiz".to_owned()];
    let puzzles = request.run(&context).unwrap();
    let words: Vec<&String> = puzzles.iter().flat_map(|puzzle| &puzzle.words).collect();
    assert_eq!((puzzles.len(), HashSet::<_>::from_iter(&words).len()), (6, words.len()));
    assert_eq!(puzzles[0].words, request.puzzle.run(&context).unwrap().words);
    let [sheet, key] = pages(&host);
    assert!(words.iter().all(|word| sheet.contains(*word)) && sheet.contains("&lt;b&gt;Friday"));
    assert!(
        puzzles.iter().flat_map(|puzzle| &puzzle.dice).all(|die| key.contains(die) && !sheet.contains(die))
    );
    assert_eq!((sheet.matches("<span>").count(), key.matches("That gives").count()), (6 * 24, 6));
}

#[test]
fn a_sheet_keeps_its_puzzles_when_the_words_run_out() {
    let (host, context) = with_files(MemoryFiles::default().with("words", "ab ad cb cd"));
    let mut puzzle = GenerateRequest::default();
    (puzzle.words, puzzle.dice, puzzle.faces) = (Some(Input::File("words".into())), 2, 2);
    let puzzles = sheet_of(puzzle, 5).run(&context).unwrap();
    let statuses: Vec<Status> = puzzles.iter().map(|puzzle| puzzle.status).collect();
    assert_eq!(statuses.last(), Some(&Status::Unknown));
    assert_eq!(pages(&host)[0].matches("<h2>").count(), statuses.len() - 1);
    assert!(host.take_notes()[0].ends_with("of the 5 puzzles could be set"));
}

#[test]
fn only_the_wanted_words_that_are_at_fault_are_named() {
    for (include, reason) in [
        ("book,gift,moon", "BOOK and MOON have a letter twice, but each letter is on just one die"),
        ("snow,gift,tree", "TREE has a letter twice, but each letter is on just one die"),
        ("quiz,abcd,jump,abce,de", "no dice with each letter once spell ABCD, ABCE and DE"),
    ] {
        let mut request = GenerateRequest::default();
        request.include = vec![include.to_owned()];
        let report = request.run(&with_files(MemoryFiles::default()).1).unwrap();
        assert_eq!((report.status, report.reason.as_deref()), (Status::Impossible, Some(reason)));
    }
}

#[test]
fn an_output_that_is_empty_or_no_text_is_wrong_but_a_bad_input_is_an_error() {
    let check = |input: &str, output: &[u8]| {
        let (_, context) = with_files(MemoryFiles::default().with("in", input).with("out", output));
        CheckRequest::new(Problem::Settlers, Input::File("in".into()), Input::File("out".into()))
            .run(&context)
    };
    assert!(check("1 2\n1", b"1\n").unwrap().valid);
    for output in [&b""[..], b"\xff\x00\x01"] {
        assert!(!check("1 2\n1", output).unwrap().valid, "{output:?}");
        assert!(check("1 2\n3", output).is_err());
    }
}

#[test]
fn a_long_sheet_goes_on_with_less_common_words() {
    let (_, context) = with_files(MemoryFiles::default());
    let mut request = SheetRequest::new(GenerateRequest::default(), 16);
    request.puzzle.include = vec!["apex".to_owned()];
    let puzzles = request.run(&context).unwrap();
    assert!(puzzles.iter().all(|puzzle| puzzle.status == Status::Exact));
    let words: Vec<&String> = puzzles.iter().flat_map(|puzzle| &puzzle.words).collect();
    assert_eq!((puzzles.len(), HashSet::<_>::from_iter(&words).len()), (16, words.len()));
}

#[test]
fn older_cases_in_the_folder_get_a_note() {
    for (older, notes) in [("test/03.in", 1), ("test/001.in", 1), ("test/02.in", 0)] {
        let (host, context) = with_files(MemoryFiles::default().with(older, ""));
        let mut request = contest::GenerateRequest::new(Problem::Ship, "test");
        (request.count, request.force) = (2, true);
        request.run(&context).unwrap();
        assert_eq!(host.take_notes().len(), notes, "{older}");
    }
}
