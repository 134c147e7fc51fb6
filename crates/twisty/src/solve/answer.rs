//! What a search's progress proves, as an answer.

use deosil_base::{Share, Status, Stop};

use super::phases::Phase;
use crate::model::Metric;
use crate::search::{Progress, SolveOptions, Unsettled};

/// The answer for one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `Exact` for a shortest solution, and a whole list if one was asked for. `Found` for another solution.
    pub status: Status,
    /// A solution. Each item is one move, of cost one.
    pub moves: Option<Vec<String>>,
    /// The parts of a solution that is only `Found`.
    pub phases: Vec<Phase>,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The number of solutions reported.
    pub solutions: u64,
    /// How moves were counted.
    pub metric: Metric,
    /// Why the status is `Impossible` or `Unknown`.
    pub reason: Option<String>,
    /// What ended the work before a proof. It is there just when the status is `Unknown` or `Found`.
    ///
    /// It is [`Stop::Bound`] if more time would not help: the greatest length was searched, a shard finished its
    /// part, or the solution is short [enough](SolveOptions::enough).
    pub stop: Option<Stop>,
    /// What a shard proved of its own part. The other fields speak of the whole position.
    pub share: Option<Share>,
}

impl Answer {
    /// With nothing in it yet.
    pub(super) fn exact(metric: Metric) -> Self {
        Self {
            status: Status::Exact,
            moves: None,
            phases: Vec::new(),
            lower_bound: 0,
            solutions: 0,
            metric,
            reason: None,
            stop: None,
            share: None,
        }
    }
}

/// All of the answer but the solutions that were reported.
pub(super) fn conclude(progress: &Progress, options: SolveOptions, unsettled: Option<Unsettled>) -> Answer {
    let best_length = progress.best_length().unwrap_or(usize::MAX);
    let mut answer = Answer {
        lower_bound: progress.whole.length.min(best_length),
        share: options.shard.map(|_| share(progress, options)),
        ..Answer::exact(options.metric)
    };
    if let Some(reason) = &progress.impossible {
        answer.status = Status::Impossible;
        answer.reason = Some(reason.clone());
    } else if let Some(unsettled) = unsettled
        && (options.slack.is_some() || progress.best.is_none())
    {
        answer.status = Status::Unknown;
        answer.reason = Some(unsettled.reason());
        answer.stop = Some(unsettled.stop());
    } else if best_length > progress.whole.length {
        answer.status = Status::Found;
        // If nothing stopped it, the solution is short enough, or a shard has come to the end of its own part.
        answer.stop = Some(unsettled.map_or(Stop::Bound, Unsettled::stop));
        if let Some(best) = &progress.best {
            answer.phases = best.phases.iter().cloned().map(Phase::from_saved).collect();
        }
    }
    answer
}

fn share(progress: &Progress, options: SolveOptions) -> Share {
    let is_finished = progress.is_settled() || progress.part.length > options.length_limit();
    let bound = progress.part.length.min(progress.best_length().unwrap_or(usize::MAX));
    let lower_bound = if progress.impossible.is_some() { None } else { Some(bound as u64) };
    Share::new(is_finished, lower_bound, &progress.order)
}
