//! What a cuber asks for: scrambles as moves, named goals, free turns and lists up to a length.

use std::sync::Arc;

use deosil::host::{MemoryFiles, QuietHost};
use deosil::twisty::{
    ApplyRequest, CheckRequest, Definition, Positions, ScrambleRequest, Solutions, SolveRequest,
};
use deosil::{Context, Input, Report, Status};

fn context() -> Context {
    Context::new(Arc::new(QuietHost::new(MemoryFiles::default()))).with_threads(1).with_seed(1)
}

#[test]
fn the_moves_of_a_scramble_make_its_state() {
    for (name, most) in [("2x2x2", 12), ("skewb", 12), ("pancake-6", 9)] {
        let mut request = ScrambleRequest::new(name);
        request.count = 2;
        request.as_moves = true;
        for report in request.run(&context()).unwrap() {
            let moves = report.moves.unwrap();
            let made = ApplyRequest::new(name, moves.join(" ")).run(&context()).unwrap();
            assert_eq!(made.state.state(), report.state.unwrap().state());
            assert!(moves.len() <= most, "{name}: {moves:?}");
        }
    }
}

#[test]
fn each_solution_of_a_list_has_its_goal_and_its_free_turns() {
    let mut definition = Definition::from("3x3x3");
    definition.goal = Some("cross:any".to_owned());
    definition.adjust = Some("U".to_owned());
    let positions = Positions::alg("R F2 D' L B");
    let mut request = SolveRequest::new(definition.clone(), positions.clone());
    request.up_to = Some(5);
    let report = request.run(&context()).unwrap().remove(0);
    let (solutions, details) = (report.solutions.unwrap(), report.details.unwrap());
    assert!(solutions.len() > 1 && solutions.len() == details.len());
    for (moves, details) in solutions.iter().zip(details) {
        let whole = [details.before.unwrap(), moves.clone(), details.after.unwrap()].concat().join(" ");
        let mut one_side = Definition::from("3x3x3");
        one_side.goal = details.goal;
        let check = CheckRequest::new(one_side, positions.clone(), Solutions::Moves(whole));
        assert!(check.run(&context()).unwrap()[0].valid);
    }

    request.up_to = Some(1);
    let empty = request.run(&context()).unwrap().remove(0);
    assert_eq!((empty.status, empty.count, empty.moves), (Status::Exact, Some(0), None));
}

#[test]
fn answers_are_checked_by_their_names() {
    let positions = Positions::Read(Input::text("L R\nR2 L\nL3"));
    let reports = SolveRequest::new("rings", positions.clone()).run(&context()).unwrap();
    let reversed: Vec<String> = reports.iter().rev().map(Report::json).collect();
    let check = CheckRequest::new("rings", positions, Solutions::Read(Input::text(reversed.join("\n"))));
    assert!(check.run(&context()).unwrap().iter().all(|report| report.valid));
}
