//! Solves several branches as one position. The branch with the lowest bound is always the next to be searched, one length
//! at a time, so none is searched further than the answer needs.

use std::ops::ControlFlow;
use std::time::Duration;

use deosil_base::{Budget, Error, Result, Source, Status, Stop};

use super::answer::Answer;
use super::anytime::DEFAULT_TIME;
use super::branches::Branch;
use super::solver::{Report, Solver};
use crate::model::{Metric, Puzzle, Transform};
use crate::search::{SolveOptions, Unsettled};

/// If any solution will do, the proof first gets one part in so many of the time. With a larger part more is proved, and
/// less is left to find short solutions.
const PROOF_TIME_DIVISOR: u32 = 3;

/// What is known of the branches.
struct Standing {
    /// For each: no solution is shorter. `None` if it has none.
    bounds: Vec<Option<usize>>,
    /// The answer with the shortest solution.
    best: Option<Answer>,
    /// Why the first impossible branch is so.
    obstacle: Option<String>,
}

impl Standing {
    fn best_length(&self) -> usize {
        self.best.as_ref().and_then(|best| best.moves.as_ref()).map_or(usize::MAX, Vec::len)
    }

    /// The branch that could hold the shortest solution, and its bound, unless none can beat the best.
    fn most_promising(&self) -> Option<(usize, usize)> {
        let open = self.bounds.iter().enumerate().filter_map(|(branch, bound)| Some((branch, (*bound)?)));
        open.min_by_key(|&(_, bound)| bound).filter(|&(_, bound)| bound < self.best_length())
    }

    fn record(&mut self, branch: usize, answer: Answer) {
        if answer.status == Status::Impossible {
            self.bounds[branch] = None;
            self.obstacle = self.obstacle.take().or(answer.reason);
            return;
        }
        self.bounds[branch] = self.bounds[branch].max(Some(answer.lower_bound));
        if answer.moves.as_ref().is_some_and(|moves| moves.len() < self.best_length()) {
            self.best = Some(answer);
        }
    }

    fn answer(&self, options: SolveOptions, unsettled: Option<Unsettled>) -> Answer {
        let mut answer = self.best.clone().unwrap_or_else(|| Answer::exact(options.metric));
        answer.lower_bound = self.bounds.iter().flatten().copied().min().unwrap_or(0).min(self.best_length());
        answer.stop = unsettled.map(Unsettled::stop);
        (answer.status, answer.reason) = match (unsettled, &self.best) {
            (None, None) => (Status::Impossible, self.obstacle.clone()),
            (None, Some(_)) => (Status::Exact, None),
            (Some(_), Some(_)) if options.slack.is_none() => (Status::Found, None),
            (Some(unsettled), _) => (Status::Unknown, Some(unsettled.reason())),
        };
        if answer.status != Status::Found {
            answer.phases.clear();
        }
        answer
    }
}

/// One position's branches, and what holds for all their searches.
#[derive(Clone, Copy)]
struct Round<'a> {
    branches: &'a [Branch],
    options: SolveOptions,
    to_come: usize,
}

impl Solver<'_> {
    pub(super) fn solve_several(
        &mut self,
        branches: &[Branch],
        options: SolveOptions,
        to_come: usize,
        budget: &Budget,
        report: &mut Report<'_>,
    ) -> Result<Answer> {
        if options.shard.is_some() || budget.checkpoint().is_some() {
            return Err(Error::new("a search with free turns or several sides cannot be divided or resumed")
                .with_help("leave out --shard and --checkpoint, or solve one side at a time"));
        }
        // Branches of one goal share its tables.
        let sharing = branches.len() / self.puzzle.latitude.sides.len().max(1);
        let round = Round { branches, options, to_come: ((to_come + 1) * sharing).saturating_sub(1) };
        let mut standing = Standing { bounds: vec![Some(0); branches.len()], best: None, obstacle: None };
        let mut unsettled;
        if options.is_anytime {
            let time = budget.time_left().unwrap_or(DEFAULT_TIME);
            let budget = budget.clone().within(time);
            // Nobody waits for a proof who has said that a length is enough.
            let time = if options.enough.is_some() { Duration::ZERO } else { time };
            unsettled =
                self.prove(round, &mut standing, &budget.clone().within(time / PROOF_TIME_DIVISOR))?;
            if matches!(unsettled, Some(Unsettled::Stopped(_))) {
                unsettled = self.shorten(round, &mut standing, &budget)?;
            }
        } else {
            unsettled = self.prove(round, &mut standing, budget)?;
        }
        if options.slack.is_some() && unsettled.is_none() && standing.best.is_some() {
            return self.list_all(round, &standing, budget, report);
        }
        let mut answer = standing.answer(options, unsettled);
        if options.slack.is_some() {
            answer.moves = None;
        }
        answer.solutions = answer.moves.iter().len() as u64;
        if let Some(moves) = &answer.moves {
            let _ = report(moves);
        }
        Ok(answer)
    }

    /// `None` once the best solution is proved shortest, or every branch impossible.
    fn prove(
        &mut self,
        round: Round<'_>,
        standing: &mut Standing,
        budget: &Budget,
    ) -> Result<Option<Unsettled>> {
        while let Some((branch, bound)) = standing.most_promising() {
            if bound > round.options.length_limit() {
                return Ok(Some(Unsettled::LengthLimit(round.options.length_limit())));
            }
            let options =
                SolveOptions { is_anytime: false, slack: None, max_length: Some(bound), ..round.options };
            let answer = self.solve_quietly(round, branch, options, budget)?;
            let stop = answer.stop.filter(|&stop| stop != Stop::Bound);
            standing.record(branch, answer);
            if let Some(stop) = stop {
                return Ok(Some(stop.into()));
            }
        }
        Ok(None)
    }

    /// Gives each branch an equal part of the time to find short solutions.
    fn shorten(
        &mut self,
        round: Round<'_>,
        standing: &mut Standing,
        budget: &Budget,
    ) -> Result<Option<Unsettled>> {
        for branch in 0..round.branches.len() {
            if round.options.enough.is_some_and(|enough| standing.best_length() <= enough) {
                return Ok(standing.most_promising().map(|_| Stop::Bound.into()));
            }
            if standing.bounds[branch].is_some_and(|bound| bound < standing.best_length()) {
                let branches_left = (round.branches.len() - branch) as u32;
                let time = budget.time_left().unwrap_or(Duration::ZERO) / branches_left;
                let answer =
                    self.solve_quietly(round, branch, round.options, &budget.clone().within(time))?;
                standing.record(branch, answer);
            }
        }
        Ok(standing.most_promising().map(|_| budget.check().err().unwrap_or(Stop::Time).into()))
    }

    fn solve_quietly(
        &mut self,
        round: Round<'_>,
        branch: usize,
        options: SolveOptions,
        budget: &Budget,
    ) -> Result<Answer> {
        self.solve_branch(&round.branches[branch], options, round.to_come, budget, &mut |_| {
            ControlFlow::Continue(())
        })
    }

    /// Lists each length for all branches before the next.
    fn list_all(
        &mut self,
        round: Round<'_>,
        standing: &Standing,
        budget: &Budget,
        report: &mut Report<'_>,
    ) -> Result<Answer> {
        let Round { branches, options, to_come } = round;
        let puzzle = self.puzzle.clone();
        let shortest = standing.best_length();
        let longest =
            shortest.saturating_add(options.slack.unwrap_or(0)).min(options.max_length.unwrap_or(usize::MAX));
        let (mut first, mut count) = (None, 0);
        let mut unsettled = None;
        'lengths: for length in shortest..=longest {
            if length > options.length_limit() {
                unsettled = Some(Unsettled::LengthLimit(options.length_limit()));
                break;
            }
            for (number, branch) in branches.iter().enumerate() {
                if standing.bounds[number].is_none_or(|bound| bound > length) {
                    continue;
                }
                let mut pass_on = |moves: &[String]| {
                    if moves.len() < length
                        || has_free_end(&puzzle, moves)
                        || solves_any(&puzzle, &branches[..number], moves)
                    {
                        return ControlFlow::Continue(());
                    }
                    count += 1;
                    first.get_or_insert_with(|| moves.to_vec());
                    report(moves)
                };
                let options = SolveOptions { slack: Some(length), max_length: Some(length), ..options };
                let answer = self.solve_branch(branch, options, to_come, budget, &mut pass_on)?;
                if let Some(stop) = answer.stop.filter(|&stop| stop != Stop::Bound) {
                    unsettled = Some(stop.into());
                    break 'lengths;
                }
            }
        }
        Ok(Answer { moves: first, solutions: count, ..standing.answer(options, unsettled) })
    }
}

/// Whether a free turn could be moved to the start or the end of `moves`, which then only pad a shorter solution.
fn has_free_end(puzzle: &Puzzle, moves: &[String]) -> bool {
    let transform = |word: &String| puzzle.transform_of(&Source::new("solution", word), word).ok();
    let transforms: Vec<Transform> = moves.iter().filter_map(transform).collect();
    transforms.iter().enumerate().any(|(at, own)| {
        let passes = |others: &[Transform]| others.iter().all(|other| own.commutes_with(other));
        let is_free = puzzle.latitude.adjustments.iter().any(|free| free.transform == *own);
        is_free && (passes(&transforms[..at]) || passes(&transforms[at + 1..]))
    })
}

fn solves_any(puzzle: &Puzzle, branches: &[Branch], moves: &[String]) -> bool {
    let moves = Source::new("solution", moves.join(" "));
    branches.iter().any(|Branch { side, position }| {
        let puzzle = side.map_or(puzzle, |side| &puzzle.latitude.sides[side].puzzle);
        puzzle.check(position, &moves, Metric::Turn).is_ok_and(|replay| replay.fault.is_none())
    })
}
