//! Writes KPuzzle JSON. One orbit a line reads better than the one number a line of a pretty printer.

use deosil_base::Result;
use serde_json::{Value, json};

use crate::formats::export::Sink;
use crate::formats::translation::Translation;
use crate::model::{Puzzle, Set};

pub(crate) fn write(puzzle: &Puzzle, translation: &Translation, sink: &mut Sink<'_>) -> Result<()> {
    let orbits = puzzle.sets.iter().map(
        |set| json!({"orbitName": set.name, "numPieces": set.slots.len(), "numOrientations": set.twists}),
    );
    sink(&format!(
        "{{\n  \"name\": {},\n  \"orbits\": {},\n",
        json!(translation.name),
        Value::from_iter(orbits)
    ))?;

    let goal = &puzzle.goals[0].0;
    let pattern = puzzle.sets.iter().zip(&translation.numbers).map(|(set, numbers)| {
        let pieces = row(set, |slot| numbers[&goal[slot].label] - 1);
        let twists = row(set, |slot| goal[slot].twist.into());
        let modulus = |slot: usize| usize::from(goal[slot].modulus) % set.twists;
        let moduli = if set.slots.clone().any(|slot| modulus(slot) > 0) {
            format!(",\"orientationMod\":{}", row(set, modulus))
        } else {
            String::new()
        };
        format!("    {}: {{\"pieces\":{pieces},\"orientation\":{twists}{moduli}}}", json!(set.name))
    });
    sink(&format!("  \"defaultPattern\": {{\n{}\n  }},\n  \"moves\": {{", lines(pattern)))?;

    for (at, listed) in translation.moves.iter().enumerate() {
        let transform = listed.transform(puzzle);
        let orbits = puzzle.sets.iter().map(|set| {
            let sources = row(set, |slot| transform.source(slot) - set.slots.start);
            let twists = row(set, |slot| transform.twist(slot));
            format!("      {}: {{\"permutation\":{sources},\"orientationDelta\":{twists}}}", json!(set.name))
        });
        let comma = if at > 0 { "," } else { "" };
        sink(&format!("{comma}\n    {}: {{\n{}\n    }}", json!(listed.name), lines(orbits)))?;
    }
    sink("\n  }\n}\n")
}

fn row(set: &Set, entry: impl Fn(usize) -> usize) -> String {
    serde_json::to_string(&set.slots.clone().map(entry).collect::<Vec<usize>>()).expect("numbers are JSON")
}

fn lines(entries: impl Iterator<Item = String>) -> String {
    entries.collect::<Vec<String>>().join(",\n")
}
