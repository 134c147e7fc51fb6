//! `deosil twisty info` and `list`.

use clap::Args;
use deosil_base::Status;
use deosil_base::wording::{counted, grouped, printable};
use deosil_twisty::{Orbit, Puzzle};
use serde_json::{Value, json};

use super::inputs::Definition;
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
pub(crate) struct Info {
    #[command(flatten)]
    definition: Definition,
}

impl Info {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = self.definition.load(run)?;
        let info = deosil_twisty::info(&puzzle, &run.budget());
        let [order, states] =
            [&info.order, &info.states].map(|number| number.as_ref().map(ToString::to_string));
        let json = || {
            let orbits: Vec<Value> = info
                .orbits
                .iter()
                .map(|orbit| json!({"set": orbit.set, "slots": orbit.slots, "twists": orbit.twists}))
                .collect();
            let fields = json!({
                "name": puzzle.name(),
                "order": order,
                "states": states,
                "generators": puzzle.generators(),
                "orbits": orbits,
                "laws": info.laws,
                "reason": info.reason,
            });
            with_status(info.status, fields)
        };
        let text = || {
            let unknown = || format!("unknown: {}", info.reason.as_deref().unwrap_or_default());
            let [order, states] =
                [&order, &states].map(|number| number.as_deref().map_or_else(unknown, large_number));
            let mut text = format!(
                "{}\nStates: {states}\nGroup order: {order}\nMoves: {}\n\nOrbits:\n",
                printable(puzzle.name()),
                puzzle.generators().join(" ")
            );
            text.extend(info.orbits.iter().map(orbit_line));
            text += if info.laws.is_empty() && info.status == Status::Exact {
                "\nLaws: none. The moves make every arrangement within the orbits.\n"
            } else {
                "\nLaws:\n"
            };
            text.extend(info.laws.iter().map(|law| format!("  {law}\n")));
            text
        };
        run.answer(info.status, json, text)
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
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(usize::to_string).collect::<Vec<String>>().join(" "),
    };
    let slots: Vec<String> = orbit.slots.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    let twists = if orbit.twists > 1 { format!(" with {} twists", orbit.twists) } else { String::new() };
    format!("  {}{twists}: {} {}\n", counted(orbit.slots.len(), "slot"), orbit.set, slots.join(" "))
}

pub(super) fn list(run: &mut Run) -> Outcome {
    Puzzle::builtins().iter().try_for_each(|(name, description)| {
        run.answer(
            Status::Exact,
            || json!({"name": name, "description": description}),
            || format!("{name:<16} {description}\n"),
        )
    })
}
