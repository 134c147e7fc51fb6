//! When merged shards may claim `Exact`.

use std::sync::Arc;

use deosil_base::{ErrorKind, Shard, Status, Stop};
use serde_json::{Value, json};

use super::{MergeReport, MergeRequest};
use crate::codes::{GameChoice, GameKind, StrategyRequest};
use crate::host::{MemoryFiles, QuietHost};
use crate::twisty::{Positions, SolveReport, SolveRequest};
use crate::{Context, Input, Report};

fn context() -> Context {
    Context::new(Arc::new(QuietHost::new(MemoryFiles::default()))).with_threads(1).with_memory(64 << 20)
}

/// What shard `index` of three says of a position: the length of its solution, and what it proved of its part.
fn shard(index: usize, length: Option<usize>, finished: bool, bound: u64) -> Value {
    json!({
        "status": if length.is_some() { "found" } else { "unknown" },
        "name": "alg",
        "length": length,
        "moves": length.map(|length| vec!["R"; length]),
        "lower_bound": 1,
        "shard": {
            "index": index, "count": 3, "command": "twisty solve", "problem": "p", "title": "t",
            "finished": finished, "division": "d", "lower_bound": bound,
        },
    })
}

fn merge(answers: &[Value]) -> deosil_base::Result<SolveReport> {
    let inputs = answers.iter().map(|answer| Input::text(answer.to_string()));
    match &MergeRequest::new(inputs).run(&context())?[..] {
        [MergeReport::Solve(report)] => Ok(report.clone()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_best_is_exact_just_when_every_part_is_finished_and_bounded_by_it() {
    // Each shard is missing, or has one of these: a solution or none, finished or not, and a bound.
    let mut kinds = vec![None];
    for (length, bound) in [(None, 4), (None, 5), (None, 6), (Some(5), 4), (Some(5), 5), (Some(6), 6)] {
        kinds.extend([Some((length, true, bound)), Some((length, false, bound))]);
    }
    let mut exact = 0;
    for case in 1..kinds.len().pow(3) {
        let parts = [0, 1, 2].map(|place| kinds[case / kinds.len().pow(place) % kinds.len()]);
        let answers: Vec<Value> = (1..)
            .zip(parts)
            .filter_map(|(index, part)| {
                part.map(|(length, finished, bound)| shard(index, length, finished, bound))
            })
            .collect();
        let report = merge(&answers).unwrap();

        let best = parts.iter().flatten().filter_map(|part| part.0).min();
        let rules_out = |best: usize| {
            parts.iter().all(|part| part.is_some_and(|(_, finished, bound)| finished && bound >= best as u64))
        };
        let expected = match best {
            Some(best) if rules_out(best) => Status::Exact,
            Some(_) => Status::Found,
            None => Status::Unknown,
        };
        assert_eq!((report.status, report.length), (expected, best), "{parts:?}");
        let proved = parts.iter().map(|part| part.map_or(1, |part| part.2)).min().unwrap();
        assert_eq!(report.lower_bound, Some(proved.min(best.unwrap_or(99) as u64)), "{parts:?}");
        exact += usize::from(expected == Status::Exact);
    }
    assert!(exact > 10);
}

#[test]
fn a_retry_makes_up_for_an_unfinished_try() {
    let mut answers = vec![shard(1, Some(5), true, 5), shard(2, None, false, 3), shard(3, None, true, 5)];
    assert_eq!(merge(&answers).unwrap().gaps.unfinished, [2]);
    answers.insert(0, shard(2, None, true, 5));
    assert_eq!(merge(&answers).unwrap().status, Status::Exact);
}

#[test]
fn too_low_a_bound_is_the_cause_of_stopping() {
    let report =
        merge(&[shard(1, Some(5), true, 5), shard(2, None, true, 4), shard(3, None, true, 5)]).unwrap();
    assert_eq!((report.status, report.stop), (Status::Found, Some(Stop::Bound)));
}

#[test]
fn answers_that_do_not_belong_together_are_refused() {
    for (field, value) in [("problem", json!("q")), ("count", json!(4)), ("division", json!("e"))] {
        let mut stranger = shard(2, None, true, 5);
        stranger["shard"][field] = value;
        let error = merge(&[shard(1, Some(5), true, 5), stranger]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid, "{field}");
    }
}

#[test]
fn reports_at_hand_merge_as_their_json_does_and_as_one_run() {
    let mut game = GameChoice::from(GameKind::Mastermind);
    game.pegs = Some(3);
    let mut request = StrategyRequest::new(game);
    let whole = request.run(&context()).unwrap();
    let shards = [1, 2].map(|index| {
        request.shard = Some(Shard::new(index, 2).unwrap());
        request.run(&context()).unwrap()
    });
    let saved =
        MergeRequest::new(shards.iter().map(|report| Input::text(report.json()))).run(&context()).unwrap();
    let at_hand = MergeRequest::of_reports(shards).run(&context()).unwrap();
    assert_eq!(saved[0].json(), at_hand[0].json());
    assert_eq!((saved[0].status(), saved[0].value()), (Status::Exact, whole.value()));
    assert!(matches!(&saved[0], MergeReport::Strategy(report) if report.tree().is_some()));
}

#[test]
fn a_batch_names_the_shard_of_a_missing_position() {
    let states = Input::text("2 3 4 5 1 6 7 8\n1 2 3 4 5 6 7 8\n3 4 5 1 2 6 7 8\n");
    let mut request = SolveRequest::new("rings-5-5-1-2", Positions::Read(states));
    request.shard = Some(Shard::new(1, 2).unwrap());
    let merged = MergeRequest::of_reports(request.run(&context()).unwrap()).run(&context()).unwrap();
    let statuses: Vec<Status> = merged.iter().map(MergeReport::status).collect();
    assert_eq!(statuses, [Status::Exact, Status::Unknown, Status::Exact]);
    assert!(matches!(&merged[1], MergeReport::Solve(report) if report.gaps.missing == [2]));
}
