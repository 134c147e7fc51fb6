//! One pass of `twisty solve` through its positions: each is solved, printed, and noted for the end.

use std::ops::ControlFlow;

use deosil_base::{Budget, Shard, Status, Stop};
use deosil_twisty::{Answer, Position, Puzzle, Santa, Solver};
use serde_json::json;

use super::report::{Report, list_row};
use crate::failure::Outcome;
use crate::merge::Tag;
use crate::problem::Problem;
use crate::run::Run;
use crate::store::checkpoint::Keeper;

const LIST_START: &str = "{\"solutions\":[";

pub(super) struct Pass {
    pub(super) keeper: Keeper,
    pub(super) shard: Option<(Shard, Problem)>,
    /// The positions of all shards.
    pub(super) count: usize,
    pub(super) is_santa: bool,
    pub(super) is_named: bool,
    /// What `--output` is to hold, if it is given.
    pub(super) saved: Option<String>,
    pub(super) is_any_impossible: bool,
    pub(super) is_any_late: bool,
}

impl Pass {
    pub(super) fn solve(
        &mut self,
        puzzle: &Puzzle,
        solver: &mut Solver<'_>,
        position: &Position,
        number: usize,
        run: &mut Run,
    ) -> Outcome {
        let (budget, options) = (self.keeper.budget(number, run), solver.options_for(position));
        let is_list = options.slack.is_some();
        let answer =
            if is_list { list(solver, position, &budget, run)? } else { solver.solve(position, &budget)? };
        let is_cut_short = match &answer.share {
            Some(share) => !share.is_finished,
            None => run.is_interrupted() || answer.reason == Some(Stop::Time.to_string()),
        };
        self.is_any_late |= is_cut_short && !run.is_interrupted();
        self.is_any_impossible |= answer.status == Status::Impossible;

        let row = |moves: &Vec<String>| Santa::submission_line(position, moves);
        let row = self.is_santa.then(|| answer.moves.as_ref().map_or(String::new(), row));
        let mut report = Report::new(puzzle, position, &answer);
        if let Some((shard, problem)) = &self.shard {
            let tag = match &answer.share {
                Some(share) => Tag::of_share(*shard, problem, share),
                None => Tag::of_position(*shard, problem, number + 1, self.count, !is_cut_short),
            };
            report.shard = Some(Tag { output: row.clone(), ..tag });
        }
        if let Some(saved) = &mut self.saved {
            *saved += &row.unwrap_or_else(|| report.line());
        }
        if is_list {
            let longest = answer.lower_bound.saturating_add(options.slack.unwrap_or(0));
            report.max_length = options.max_length.filter(|&most| most < longest).map(|most| most as u64);
            end_list(report, answer.solutions, self.is_named, run)
        } else {
            report.print(self.is_named, run)
        }
    }
}

/// A list can be longer than memory, so even in JSON each solution is printed as it is found.
fn list(solver: &mut Solver<'_>, position: &Position, budget: &Budget, run: &Run) -> Outcome<Answer> {
    let (mut printing, mut before) = (Ok(()), LIST_START);
    let answer = solver.solve_each(position, budget, |moves| {
        printing =
            run.print(&if run.flags.json { format!("{before}{}", json!(moves)) } else { list_row(moves) });
        before = ",";
        if printing.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printing.map(|()| answer)
}

fn end_list(mut report: Report, solutions: u64, is_named: bool, run: &mut Run) -> Outcome {
    report.count = Some(solutions.to_string());
    run.conclude(report.exit_status());
    let start = if solutions == 0 { LIST_START } else { "" };
    run.print(&if run.flags.json {
        format!("{start}],{}\n", &json!(report).to_string()[1..])
    } else {
        report.text(is_named)
    })
}
