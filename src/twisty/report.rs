//! The answer of `twisty solve` for one position, as JSON and as text. `merge` reads it back.

use deosil_base::Status;
use deosil_base::wording::{counted, printable};
use deosil_twisty::{Answer, Position, Puzzle};
use serde::{Deserialize, Serialize};

use crate::failure::Outcome;
use crate::json::status_name;
use crate::merge::{Gaps, Tag};
use crate::run::Run;

const MOVES_A_ROW: usize = 20;

#[serde_with::skip_serializing_none]
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Report {
    #[serde(with = "status_name")]
    pub(crate) status: Status,
    pub(crate) name: String,
    pub(crate) length: Option<usize>,
    pub(crate) moves: Option<Vec<String>>,
    pub(crate) lower_bound: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) phases: Vec<Phase>,
    pub(crate) reason: Option<String>,
    pub(crate) metric: Option<String>,
    pub(crate) generators: Option<Vec<String>>,
    /// The number of solutions in a list, and in an answer that is read back, the list itself.
    pub(crate) count: Option<String>,
    pub(crate) solutions: Option<Vec<Vec<String>>>,
    /// The limit, if it ends a list before the slack does.
    pub(crate) max_length: Option<u64>,
    #[serde(flatten)]
    pub(crate) gaps: Gaps,
    pub(crate) shard: Option<Tag>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Phase {
    length: usize,
    purpose: String,
    solved: usize,
}

impl Report {
    pub(crate) const COMMAND: &str = "twisty solve";

    pub(super) fn new(puzzle: &Puzzle, position: &Position, answer: &Answer) -> Self {
        let phase = |phase: &deosil_twisty::Phase| Phase {
            length: phase.length,
            purpose: phase.purpose.clone(),
            solved: phase.solved,
        };
        Self {
            status: answer.status,
            length: answer.moves.as_ref().map(Vec::len),
            moves: answer.moves.clone(),
            lower_bound: (answer.status != Status::Impossible).then_some(answer.lower_bound as u64),
            phases: answer.phases.iter().map(phase).collect(),
            metric: Some(answer.metric.to_string()),
            generators: Some(puzzle.generators()),
            ..Self::absent(position.name().to_owned(), answer.reason.clone(), Gaps::default())
        }
    }

    /// For a position of which nothing is known.
    pub(crate) fn absent(name: String, reason: Option<String>, gaps: Gaps) -> Self {
        Self {
            status: Status::Unknown,
            name,
            length: None,
            moves: None,
            lower_bound: None,
            phases: Vec::new(),
            reason,
            metric: None,
            generators: None,
            count: None,
            solutions: None,
            max_length: None,
            gaps,
            shard: None,
        }
    }

    /// Whether the length and the phases are those of the moves.
    pub(crate) fn is_whole(&self) -> bool {
        let in_phases = self.phases.iter().map(|phase| phase.length).reduce(usize::saturating_add);
        self.length == self.moves.as_ref().map(Vec::len)
            && in_phases.is_none_or(|sum| Some(sum) == self.length)
    }

    /// As `--output` writes it.
    pub(crate) fn line(&self) -> String {
        format!("{}\n", serde_json::json!(Self { count: None, solutions: None, ..self.clone() }))
    }

    pub(crate) fn print(&self, is_named: bool, run: &mut Run) -> Outcome {
        run.conclude(self.exit_status());
        run.print(&if run.flags.json {
            format!("{}\n", serde_json::json!(self))
        } else {
            self.text(is_named)
        })
    }

    pub(super) fn exit_status(&self) -> Status {
        self.shard.as_ref().map_or(self.status, Tag::exit_status)
    }

    pub(super) fn text(&self, is_named: bool) -> String {
        let list: String = self.solutions.iter().flatten().map(|moves| list_row(moves)).collect();
        let name = if is_named { format!("{}: ", printable(&self.name)) } else { String::new() };
        let remark =
            self.shard.iter().filter(|tag| tag.division.is_some()).map(Tag::remark).collect::<String>();
        format!("{list}{name}{}\n{remark}", self.verdict())
    }

    fn verdict(&self) -> String {
        let in_metric = |length: u64| counted(length, &printable(self.metric.as_deref().unwrap_or("move")));
        let (bound, reason) =
            (self.lower_bound.unwrap_or(0), printable(self.reason.as_deref().unwrap_or_default()));
        let least = in_metric(bound);
        match (
            self.status,
            &self.moves,
            self.count.as_ref().map(|count| counted(printable(count), "solution")),
        ) {
            (Status::Impossible, ..) => format!("Impossible: {reason}."),
            (_, None, _) if self.lower_bound.is_none() => format!("Unknown: {reason}."),
            (_, None, _) => format!("Unknown: {reason}. Any solution has at least {least}."),
            (Status::Exact, _, Some(listed)) => {
                let limit =
                    self.max_length.map_or(String::new(), |most| format!(" of up to {}", in_metric(most)));
                format!("{listed}, proved to be all{limit}. The shortest has {least}.")
            }
            (_, _, Some(listed)) => format!("Unknown: {reason} after {listed}. The shortest has {least}."),
            (Status::Exact, Some(moves), _) if moves.is_empty() => "Already solved.".to_owned(),
            (Status::Exact, Some(moves), _) => {
                format!("Solved in {least}, proved shortest: {}", written(moves))
            }
            (_, Some(moves), _) => format!(
                "Solved in {}, not proved shortest{}{reason}. Any solution has at least {bound}.{}",
                in_metric(moves.len() as u64),
                if reason.is_empty() { "" } else { ": " },
                self.in_phases(moves)
            ),
        }
    }

    /// A heading for each phase, and its moves in numbered rows.
    fn in_phases(&self, moves: &[String]) -> String {
        let rows = |first: usize, length: usize| -> String {
            let rows = moves[first..][..length].chunks(MOVES_A_ROW).zip((first + 1..).step_by(MOVES_A_ROW));
            rows.map(|(row, number)| format!("\n{number:>6}  {}", written(row))).collect()
        };
        let (mut text, mut done) = (String::new(), 0);
        for (number, Phase { length, purpose, solved }) in (1..).zip(&self.phases) {
            let right = counted(solved, "slot") + if *solved == 1 { " is" } else { " are" };
            text += &format!(
                "\nPhase {number}: {}. Then {right} right.{}",
                printable(purpose),
                rows(done, *length)
            );
            done += length;
        }
        text + &rows(done, moves.len() - done)
    }
}

fn written(moves: &[String]) -> String {
    printable(&moves.join(" "))
}

pub(super) fn list_row(moves: &[String]) -> String {
    format!("{:>4}  {}\n", moves.len(), written(moves))
}
