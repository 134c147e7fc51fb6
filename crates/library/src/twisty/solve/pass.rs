//! One pass through the positions: each is solved, shown, and tallied for the end.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use deosil_base::{Budget, Result, Shard, Status, Stop};
use deosil_twisty::{Answer, Metric, Position, Puzzle, Santa, SolveOptions, Solver};

use super::details::Details;
use super::earlier::Earlier;
use super::event::{Heading, SolveEvent};
use super::interim::Interim;
use super::report::SolveReport;
use crate::job::{Job, Output, Resumption};
use crate::shard::{Problem, ShardTag};
use crate::twisty::positions::Loaded;

pub(super) type Show<'a> = dyn FnMut(SolveEvent<'_>) -> ControlFlow<()> + Send + 'a;

pub(super) struct Pass<'a> {
    pub(super) loaded: &'a Loaded,
    pub(super) options: SolveOptions,
    pub(super) resumption: &'a Resumption,
    pub(super) shard: Option<(Shard, Problem)>,
    pub(super) up_to: Option<usize>,
    pub(super) are_named: bool,
}

/// A position whose turn has come.
struct Task<'a> {
    puzzle: &'a Arc<Puzzle>,
    position: &'a Position,
    /// It counts through all batches, from 0.
    number: usize,
    /// If it was solved ahead.
    answer: Option<Answer>,
}

/// What the end of the request needs to know of the positions.
#[derive(Default)]
pub(super) struct Tally<'a> {
    /// The file of solutions, if there is one.
    output: Option<Output<'a>>,
    earlier: Earlier,
    /// Whether that file has a solution that is better than this run's.
    is_any_worse: bool,
    answers: usize,
    /// Whether every position had its turn.
    pub(super) is_whole: bool,
    pub(super) is_any_impossible: bool,
    /// Whether the time ran out for one.
    pub(super) is_any_late: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(mut output: Option<Output<'a>>, is_santa: bool, job: &Job<'_>) -> Result<Self> {
        let earlier = Earlier::of(output.as_ref(), is_santa, job);
        if is_santa && let Some(output) = &mut output {
            output.write(Santa::SUBMISSION_HEADING.as_bytes())?;
        }
        Ok(Self { output, earlier, ..Self::default() })
    }

    fn compare(&mut self, puzzle: &Puzzle, position: &Position, metric: Metric, length: Option<usize>) {
        self.is_any_worse = self.is_any_worse || self.earlier.beats(puzzle, position, metric, length);
    }

    /// Makes the file of solutions appear, unless the pass ended before its first answer.
    pub(super) fn commit(&mut self) -> Result<()> {
        match self.output.take() {
            Some(output) if self.is_whole || self.answers > 0 => {
                output.commit_if_whole(self.is_whole && !self.is_any_late && !self.is_any_worse, "")
            }
            _ => Ok(()),
        }
    }
}

impl Pass<'_> {
    /// The shard, if it takes whole positions and not a part of one search.
    pub(super) fn batch_shard(&self) -> Option<Shard> {
        let (shard, _) = self.shard.as_ref()?;
        self.options.shard.is_none().then_some(*shard)
    }

    pub(super) fn run(
        &self,
        mut kept: Option<&mut Solver<'static>>,
        tally: &mut Tally<'_>,
        job: &mut Job<'_>,
        show: &mut Show<'_>,
    ) -> Result<()> {
        let batch_shard = self.batch_shard();
        let mut count = 0;
        for batch in &self.loaded.batches {
            let mut options = self.options;
            options.batch = match batch_shard {
                // Through a cache, a table would serve the other shards' positions too.
                Some(shard) if job.context.cache.is_none() => batch.positions.len() / shard.count(),
                _ => batch.positions.len(),
            };
            let mut own = None;
            let solver = match &mut kept {
                Some(kept) => &mut **kept,
                None => own.insert(Solver::owning(batch.puzzle.clone(), options)),
            };
            if !self.loaded.is_santa && show(SolveEvent::Heading(Heading::new(batch))).is_break() {
                return Ok(());
            }
            let is_own = |number: usize| batch_shard.is_none_or(|shard| shard.owns(number));
            // For each of the next positions that the solver has taken ahead: its answer, if it was quick.
            let mut ahead = VecDeque::new();
            for (at, position) in batch.positions.iter().enumerate() {
                let number = count + at;
                if job.is_cancelled() {
                    continue;
                }
                if !is_own(number) {
                    tally.compare(&batch.puzzle, position, options.metric, None);
                    continue;
                }
                if ahead.is_empty() && !self.resumption.has_file() {
                    let rest =
                        batch.positions[at..].iter().zip(number..).filter(|&(_, number)| is_own(number));
                    ahead = solver.solve_ahead(rest.map(|(position, _)| position), &job.budget()).into();
                    if !ahead.is_empty() {
                        job.restart_clock();
                    }
                }
                let task =
                    Task { puzzle: &batch.puzzle, position, number, answer: ahead.pop_front().flatten() };
                if self.solve(solver, task, tally, job, show)?.is_break() {
                    return Ok(());
                }
            }
            count += batch.positions.len();
        }
        tally.is_whole = !job.is_cancelled();
        Ok(())
    }

    fn solve(
        &self,
        solver: &mut Solver<'_>,
        Task { puzzle, position, number, answer }: Task<'_>,
        tally: &mut Tally<'_>,
        job: &mut Job<'_>,
        show: &mut Show<'_>,
    ) -> Result<ControlFlow<()>> {
        let options = solver.options_for(position);
        let mut flow = ControlFlow::Continue(());
        let has_details = puzzle.has_free_turns() || puzzle.has_named_goal();
        let mut details = Vec::new();
        let list = |moves: &[String]| {
            if options.slack.is_some() {
                if has_details {
                    details.push(Details::of(puzzle, position, moves, options.metric));
                }
                flow = show(SolveEvent::Solution(moves, details.last()));
            }
            flow
        };
        let answer = match answer {
            Some(answer) => answer,
            None => {
                let budget =
                    self.watched(self.resumption.budget(number, job), puzzle, position, options, job);
                solver.solve_each(position, &budget, list).map_err(|error| self.resumption.explain(error))?
            }
        };
        if flow.is_break() {
            return Ok(flow);
        }
        let is_finished = is_finished(&answer, job);
        tally.answers += 1;
        tally.compare(puzzle, position, options.metric, answer.moves.as_ref().map(Vec::len));
        tally.is_any_late |= !is_finished && !job.is_cancelled();
        tally.is_any_impossible |= answer.status == Status::Impossible;

        let submission_row = self.loaded.is_santa.then(|| match &answer.moves {
            Some(moves) => Santa::accepted_line(puzzle, position, moves),
            None => String::new(),
        });
        if self.loaded.is_santa && tally.output.is_some() && answer.moves.as_ref().is_some_and(Vec::is_empty)
        {
            job.note(&format!(
                "{} is solved already, but gets moves that keep it so: Kaggle takes no empty row",
                position.name()
            ));
        }
        let mut report = SolveReport::new(puzzle, position, &answer);
        report.is_named = self.are_named;
        if report.moves.is_none()
            && answer.status == Status::Unknown
            && self.up_to.is_some_and(|most| answer.lower_bound > most)
        {
            report = SolveReport { status: Status::Exact, reason: None, stop: None, ..report };
        }
        if let Some((shard, problem)) = &self.shard {
            let tag = match &answer.share {
                Some(proof) => ShardTag::of_search(*shard, problem, proof),
                None => ShardTag::of_batch(*shard, problem, number + 1, self.loaded.count(), is_finished),
            };
            report.shard = Some(ShardTag { output: submission_row.clone(), ..tag });
        }
        if let Some(output) = &mut tally.output {
            // After a failure the answers are still shown, and the commit tells of it.
            let _ = output.write(submission_row.unwrap_or_else(|| report.output_line()).as_bytes());
        }
        if let Some(slack) = options.slack {
            let longest = answer.lower_bound.saturating_add(slack);
            report.max_length = options.max_length.filter(|&most| most < longest).map(|most| most as u64);
            report.count = Some(answer.solutions);
            report.details = has_details.then_some(details);
        }
        job.restart_clock();
        Ok(show(SolveEvent::Report(&report)))
    }

    /// Has the budget show the host each better solution, if that is wanted.
    fn watched(
        &self,
        budget: Budget,
        puzzle: &Arc<Puzzle>,
        position: &Position,
        options: SolveOptions,
        job: &Job<'_>,
    ) -> Budget {
        if !options.is_anytime || options.enough.is_some() || !job.context.host.wants_interim_solutions() {
            return budget;
        }
        let interim = Interim {
            host: job.context.host.clone(),
            puzzle: puzzle.clone(),
            position: position.clone(),
            metric: options.metric,
            is_named: self.are_named,
        };
        budget.with_watcher(interim.into_watcher())
    }
}

/// Whether the position has had all that was asked for. One with a solution that is only found has, since its time is
/// meant to run out.
fn is_finished(answer: &Answer, job: &Job<'_>) -> bool {
    if let Some(proof) = &answer.share {
        return proof.is_finished;
    }
    let is_out_of_time = answer.status == Status::Unknown && answer.stop == Some(Stop::Time);
    !is_out_of_time && !job.is_cancelled()
}
