//! Large definitions are refused by a stated limit, or by the allowance.

use deosil_base::ErrorKind;

use super::*;

fn refusal(name: &str, text: String, allowance: &Allowance) -> String {
    let error = Puzzle::read_within(&Source::new(name, text), allowance).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    error.message().to_owned()
}

#[test]
fn stated_limits_hold_whatever_the_memory() {
    let moves = |count: usize| (0..count).map(|number| format!("M{number}x = '(1 2)'\n")).collect::<String>();
    let types: String = (0..10_001).map(|number| format!("t{number},\n")).collect();
    for (name, text, limit) in [
        ("a.toml", format!("[moves]\n{}", moves(40_000)), "1000 moves"),
        ("a.toml", format!("[moves]\n{}", moves(50_000)), "50000 keys"),
        ("a.toml", format!("goal = [{}]", "1,".repeat(1_100_000)), "1100000 values"),
        ("a.def", format!("Set A 2 1\nBlock A {}", "1 ".repeat(5000)), "4096 labels"),
        ("a.def", "Block End\n".repeat(5000), "4096 blocks"),
        ("a.json", format!("{{{}\"b\": 1}}", "\"a\": 1,".repeat(10_000)), "10000 entries"),
        ("a.csv", format!("puzzle_type,allowed_moves\n{types}"), "10000 types"),
    ] {
        let message = refusal(name, text, &Allowance::default());
        assert!(message.contains(limit), "{message}");
    }
}

#[test]
fn a_small_file_may_not_ask_for_more_memory_than_is_allowed() {
    let moves = |entry: &dyn Fn(usize) -> String| (0..1000).map(entry).collect::<String>();
    for (name, text) in [
        ("a.toml", format!("[moves]\n{}", moves(&|number| format!("M{number}x = '(1 8000)'\n")))),
        ("a.toml", format!("goal = [{}]\n[moves]\nA = '(1)'", "'1',".repeat(200_000))),
        ("a.tws", format!("Set A 8000 1\n{}", moves(&|number| format!("Move M{number}x\nEnd\n")))),
    ] {
        assert!(Puzzle::read(&Source::new(name, &text)).is_ok());
        assert!(refusal(name, text, &Allowance::default().with_memory(1 << 20)).contains("memory limit"));
    }
}

#[test]
fn the_puzzles_of_all_santas_rows_count_together() {
    let moves: String = (0..900).map(|number| format!("'m{number}x': [1, 0], ")).collect();
    let info = Source::new("info", format!("puzzle_type,allowed_moves\nt,\"{{{moves}'a': [1, 0]}}\""));
    let rows: String = (0..200).map(|id| format!("{id},t,A;{id},A;{id},0\n")).collect();
    let rows =
        Source::new("rows", format!("id,puzzle_type,solution_state,initial_state,num_wildcards\n{rows}"));
    let santa = Santa::read(&info).unwrap().within(&Allowance::default().with_memory(1 << 20));
    assert_eq!(santa.positions(&rows).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_move_that_names_more_slots_than_there_can_be_is_refused_at_its_fault() {
    let text = format!("[moves]\nA = '{}'", "(1)".repeat(100_000));
    assert_eq!(
        Puzzle::read(&Source::new("a", text)).unwrap_err().message(),
        "slot 1 stands twice in one move"
    );
}

#[test]
fn steps_are_counted_without_being_written_out() {
    let cube = Puzzle::builtin("2x2x2").unwrap();
    let count = |moves: &str| cube.count_steps(&Source::new("moves", moves)).unwrap();
    assert_eq!(
        count("R2 [R U, F]3' (U)0"),
        cube.steps(&Source::new("moves", "R2 [R U, F]3' (U)0")).unwrap().len()
    );
    assert_eq!((count("(R U)999999999"), count("((R)99999999999)99999999999")), (1_999_999_998, usize::MAX));
}
