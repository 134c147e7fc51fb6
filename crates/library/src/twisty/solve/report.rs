//! The answer for one position, and its wording. `merge` reads it back.

use deosil_base::wording::{counted, printable};
use deosil_base::{Status, Stop};
use deosil_twisty::{Answer, Metric, Position, Puzzle};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::details::{Details, list_row, with_free_turns};
use crate::report::{Outcome, Report};
use crate::shard::{Gaps, ShardTag};

const MOVES_A_ROW: usize = 20;

/// The answer to a [`SolveRequest`](super::SolveRequest) for one position.
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` for a shortest solution, and a whole list if one was asked for. `Found` for another solution.
    pub status: Status,
    /// The position's name.
    pub name: String,
    /// The length of `moves`.
    pub length: Option<usize>,
    /// A solution. Each item is one move, of cost one.
    pub moves: Option<Vec<String>>,
    /// The free turns that come before `moves`, if any move has them.
    pub before: Option<Vec<String>>,
    /// Those that come after.
    pub after: Option<Vec<String>>,
    /// The named goal that `moves` reach, such as `cross:U`.
    pub goal: Option<String>,
    /// No solution is shorter than this.
    pub lower_bound: Option<u64>,
    /// The parts of a solution that is only `Found`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<Phase>,
    /// Why there is no solution, or no proof, in words.
    pub reason: Option<String>,
    /// The limit that ended the search before a proof.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// How moves were counted. `None` only for a position whose shard is missing.
    pub metric: Option<Metric>,
    /// The moves that a solution may use. `None` as for `metric`.
    pub generators: Option<Vec<String>>,
    /// The number of solutions, if a list was asked for.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub count: Option<u64>,
    /// That list, unless its solutions were shown one by one.
    pub solutions: Option<Vec<Vec<String>>>,
    /// For each solution of the list, its free turns and its named goal, if there are any.
    pub details: Option<Vec<Details>>,
    /// The limit on the length, if it ends a list before the slack does.
    pub max_length: Option<u64>,
    /// In a merged report, the shards that are lacking.
    #[serde(flatten)]
    pub gaps: Gaps,
    /// In a shard's report, what it proves of its own part.
    pub shard: Option<ShardTag>,
    /// Whether the text begins with the name.
    #[serde(skip)]
    pub(crate) is_named: bool,
}

/// A stretch of a long solution that has one purpose.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// Its number of moves.
    pub length: usize,
    /// What it does, in words.
    pub purpose: String,
    /// The slots that are right after it.
    pub solved: usize,
}

impl SolveReport {
    pub(crate) const COMMAND: &str = "twisty solve";

    pub(super) fn new(puzzle: &Puzzle, position: &Position, answer: &Answer) -> Self {
        let phase = |phase: &deosil_twisty::Phase| Phase {
            length: phase.length,
            purpose: phase.purpose.clone(),
            solved: phase.solved,
        };
        let details = answer.moves.as_ref().map(|moves| Details::of(puzzle, position, moves, answer.metric));
        let Details { before, after, goal } = details.unwrap_or_default();
        Self {
            before,
            after,
            goal,
            status: answer.status,
            length: answer.moves.as_ref().map(Vec::len),
            moves: answer.moves.clone(),
            lower_bound: (answer.status != Status::Impossible).then_some(answer.lower_bound as u64),
            phases: answer.phases.iter().map(phase).collect(),
            reason: answer.reason.clone(),
            stop: answer.stop,
            metric: Some(answer.metric),
            generators: Some(puzzle.generators()),
            ..Self::unknown(position.name().to_owned())
        }
    }

    /// For a position of which nothing is known.
    pub(crate) fn unknown(name: String) -> Self {
        Self {
            status: Status::Unknown,
            name,
            length: None,
            moves: None,
            before: None,
            after: None,
            goal: None,
            lower_bound: None,
            phases: Vec::new(),
            reason: None,
            stop: None,
            metric: None,
            generators: None,
            count: None,
            solutions: None,
            details: None,
            max_length: None,
            gaps: Gaps::default(),
            shard: None,
            is_named: false,
        }
    }

    /// Whether the length and the phases are those of the moves, and a proof is one of that length.
    pub(crate) fn is_whole(&self) -> bool {
        let in_phases = self.phases.iter().map(|phase| phase.length).reduce(usize::saturating_add);
        self.length == self.moves.as_ref().map(Vec::len)
            && in_phases.is_none_or(|sum| Some(sum) == self.length)
            && (self.status != Status::Exact || self.lower_bound == self.length.map(|length| length as u64))
    }

    /// It says that no solution is shorter than this.
    pub(crate) fn least_possible(&self) -> u64 {
        if self.status == Status::Impossible { u64::MAX } else { self.lower_bound.unwrap_or(0) }
    }

    /// As a file of solutions holds it.
    pub(crate) fn output_line(&self) -> String {
        Self { count: None, solutions: None, details: None, ..self.clone() }.json() + "\n"
    }

    fn in_metric(&self, length: u64) -> String {
        counted(length, &self.metric.map_or("move".to_owned(), |metric| metric.to_string()))
    }

    fn verdict(&self) -> String {
        let reason = printable(self.reason.as_deref().unwrap_or_default());
        if self.status == Status::Impossible {
            return format!("Impossible: {reason}.");
        }
        let bound = self.lower_bound.unwrap_or(0);
        let least = self.in_metric(bound);
        let Some(moves) = &self.moves else {
            return match self.lower_bound {
                Some(_) if self.status == Status::Exact => {
                    format!("No solution is that short: any has at least {least}.")
                }
                Some(_) => format!("Unknown: {reason}. Any solution has at least {least}."),
                None => format!("Unknown: {reason}."),
            };
        };
        let listed = self.count.map(|count| counted(count, "solution"));
        let solved =
            self.goal.as_ref().map_or("Solved".to_owned(), |goal| format!("Reached {}", printable(goal)));
        let [before, after] = [&self.before, &self.after].map(|turns| turns.as_deref().unwrap_or_default());
        let whole = with_free_turns(before, moves, after);
        match (self.status, listed) {
            (Status::Exact, Some(listed)) => {
                let limit = self.max_length.map(|most| format!(" of up to {}", self.in_metric(most)));
                format!("{listed}, proved to be all{}. The shortest has {least}.", limit.unwrap_or_default())
            }
            (_, Some(listed)) => format!("Unknown: {reason} after {listed}. The shortest has {least}."),
            (Status::Exact, None) if whole.is_empty() => match &self.goal {
                Some(goal) => format!("Already at {}.", printable(goal)),
                None => "Already solved.".to_owned(),
            },
            (Status::Exact, None) => format!("{solved} in {least}, proved shortest: {whole}"),
            (_, None) => format!(
                "{solved} in {}, not proved shortest{}{reason}. Any solution has at least {bound}.{}{}{}",
                self.in_metric(moves.len() as u64),
                if reason.is_empty() { "" } else { ": " },
                free_row("First", before),
                self.in_phases(moves),
                free_row("Last", after)
            ),
        }
    }

    /// A heading for each phase, and its moves in numbered rows.
    fn in_phases(&self, moves: &[String]) -> String {
        let mut text = String::new();
        let mut done = 0;
        for (number, Phase { length, purpose, solved }) in (1..).zip(&self.phases) {
            let slots = counted(solved, "slot");
            let verb = if *solved == 1 { "is" } else { "are" };
            text += &format!("\nPhase {number}: {}. Then {slots} {verb} right.", printable(purpose));
            let end = moves.len().min(length.saturating_add(done));
            text += &numbered_rows(&moves[done..end], done + 1);
            done = end;
        }
        text + &numbered_rows(&moves[done..], done + 1)
    }
}

impl Report for SolveReport {
    fn outcome(&self) -> Outcome {
        self.shard.as_ref().map_or(self.status.into(), ShardTag::outcome)
    }

    fn styled_text(&self) -> String {
        let details = |number: usize| self.details.as_ref()?.get(number);
        let rows = self.solutions.iter().flatten().enumerate();
        let mut text: String = rows.map(|(number, moves)| list_row(moves, details(number))).collect();
        if self.is_named {
            text += &format!("{}: ", printable(&self.name));
        }
        text += &format!("{}\n", self.verdict());
        if let Some(tag) = &self.shard
            && tag.division.is_some()
        {
            text += &tag.remark(0);
        }
        text
    }
}

fn numbered_rows(moves: &[String], first_number: usize) -> String {
    let rows = moves.chunks(MOVES_A_ROW).zip((first_number..).step_by(MOVES_A_ROW));
    rows.map(|(row, number)| format!("\n{number:>6}  {}", written(row))).collect()
}

fn written(moves: &[String]) -> String {
    printable(&moves.join(" "))
}

fn free_row(when: &str, turns: &[String]) -> String {
    if turns.is_empty() { String::new() } else { format!("\n{when}, at no cost: {}", written(turns)) }
}
