//! `twisty info`.

use deosil_base::wording::{counted, grouped, printable};
use deosil_base::{Result, Status, Stop};
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::definition::Definition;
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// Works out the group's order, the number of states, the orbits and the laws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InfoRequest {
    /// The puzzle.
    pub definition: Definition,
}

/// The answer to an [`InfoRequest`].
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InfoReport {
    /// `Exact`, or `Unknown` if a number is lacking.
    pub status: Status,
    /// The puzzle's name.
    pub name: String,
    /// The order of the group that the moves generate.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub order: Option<BigUint>,
    /// The number of states that can be told apart.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub states: Option<BigUint>,
    /// The moves.
    pub generators: Vec<String>,
    /// The slots that can trade pieces.
    pub orbits: Vec<Orbit>,
    /// What no move changes, in words.
    pub laws: Vec<String>,
    /// The goals that `--goal` takes by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<NamedGoal>,
    /// Why a number is lacking, in words.
    pub reason: Option<String>,
    /// The limit that was reached, if that is why.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

/// A goal that the definition names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedGoal {
    /// Its name.
    pub name: String,
    /// What may follow that and a colon, besides `any`. The first is the default.
    pub sides: Vec<String>,
}

/// Slots among which the moves can carry a piece.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Orbit {
    /// The set that they belong to.
    pub set: String,
    /// Their numbers in that set, from 1.
    pub slots: Vec<usize>,
    /// The number of ways in which a piece can lie in one.
    pub twists: usize,
}

impl InfoRequest {
    /// Describes this puzzle.
    pub fn new(definition: impl Into<Definition>) -> Self {
        Self { definition: definition.into() }
    }

    /// Works it out.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`].
    pub fn run(&self, context: &Context) -> Result<InfoReport> {
        let mut job = Job::new(context);
        let puzzle = self.definition.puzzle(&job)?;
        let info = deosil_twisty::info(&puzzle, &job.budget());
        let orbit =
            |orbit: deosil_twisty::Orbit| Orbit { set: orbit.set, slots: orbit.slots, twists: orbit.twists };
        Ok(InfoReport {
            status: info.status,
            name: puzzle.name().to_owned(),
            order: info.order,
            states: info.states,
            generators: puzzle.generators(),
            orbits: info.orbits.into_iter().map(orbit).collect(),
            laws: info.laws,
            goals: puzzle.named_goals().iter().map(named_goal).collect(),
            reason: info.reason,
            stop: info.stop,
        })
    }
}

fn named_goal(named: &deosil_twisty::NamedGoal) -> NamedGoal {
    NamedGoal { name: named.name().to_owned(), sides: named.sides().into_iter().map(str::to_owned).collect() }
}

impl Report for InfoReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let shown = |number: &Option<BigUint>| match number {
            Some(number) => large_number(&number.to_string()),
            None => format!("unknown: {}", self.reason.as_deref().unwrap_or_default()),
        };
        let mut text = format!(
            "{}\nStates: {}\nGroup order: {}\nMoves: {}\n\nOrbits:\n",
            printable(&self.name),
            shown(&self.states),
            shown(&self.order),
            self.generators.join(" ")
        );
        text.extend(self.orbits.iter().map(orbit_line));
        if !self.goals.is_empty() {
            text += "\nNamed goals, for --goal NAME, NAME:SIDE or NAME:any. The first side is the default.\n";
            let width = self.goals.iter().map(|goal| goal.name.chars().count()).max().unwrap_or(0);
            for NamedGoal { name, sides } in &self.goals {
                text += format!("  {name:width$}  {}", sides.join(" ")).trim_end();
                text += "\n";
            }
        }
        if self.laws.is_empty() && self.status == Status::Exact {
            return text + "\nLaws: none. The moves make every arrangement within the orbits.\n";
        }
        text += "\nLaws:\n";
        text.extend(self.laws.iter().map(|law| format!("  {law}\n")));
        text
    }
}

/// All digits while they fit on a line, and the magnitude once they are hard to count.
fn large_number(digits: &str) -> String {
    let roughly = || format!("{}.{} × 10^{}", &digits[..1], &digits[1..3], digits.len() - 1);
    match digits.len() {
        ..=12 => grouped(digits),
        13..=72 => format!("{} ({})", grouped(digits), roughly()),
        _ => format!("{} (--json gives every digit)", roughly()),
    }
}

fn orbit_line(orbit: &Orbit) -> String {
    let range = |range: &[usize]| match range {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => range.iter().map(usize::to_string).collect::<Vec<String>>().join(" "),
    };
    let slots: Vec<String> = orbit.slots.chunk_by(|a, b| a + 1 == *b).map(range).collect();
    let twists = if orbit.twists > 1 { format!(" with {} twists", orbit.twists) } else { String::new() };
    format!("  {}{twists}: {} {}\n", counted(orbit.slots.len(), "slot"), orbit.set, slots.join(" "))
}
