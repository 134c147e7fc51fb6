//! Writes KPuzzle JSON.

use std::collections::BTreeMap;

use serde_json::json;

use crate::model::{Label, Move, Puzzle, Set};

/// `numbers` gives the number of each label of each set.
pub(crate) fn write(puzzle: &Puzzle, moves: &[Move], numbers: &[BTreeMap<Label, usize>]) -> String {
    // One orbit a line reads better than the one number a line of a pretty printer.
    let object = |indent: &str, entries: Vec<(&str, String)>| {
        let entries: Vec<String> =
            entries.iter().map(|(key, value)| format!("{indent}  {}: {value}", json!(key))).collect();
        format!("{{\n{}\n{indent}}}", entries.join(",\n"))
    };
    let row =
        |set: &Set, entry: &dyn Fn(usize) -> usize| set.slots.clone().map(entry).collect::<Vec<usize>>();
    let goal = &puzzle.goals[0].0;
    let pattern = puzzle.sets.iter().zip(numbers).map(|(set, numbers)| {
        let pieces = row(set, &|slot| numbers[&goal[slot].label] - 1);
        let twists = row(set, &|slot| goal[slot].twist.into());
        let mut orbit = json!({"pieces": pieces, "orientation": twists});
        let moduli = row(set, &|slot| usize::from(goal[slot].modulus) % set.twists);
        if moduli.iter().any(|&modulus| modulus > 0) {
            orbit["orientationMod"] = json!(moduli);
        }
        (set.name.as_str(), orbit.to_string())
    });
    let moves = moves.iter().map(|Move { name, transform, .. }| {
        let orbits = puzzle.sets.iter().map(|set| {
            let sources = row(set, &|slot| transform.source(slot) - set.slots.start);
            let twists = row(set, &|slot| transform.twist(slot));
            (set.name.as_str(), json!({"permutation": sources, "orientationDelta": twists}).to_string())
        });
        (name.as_str(), object("    ", orbits.collect()))
    });
    let orbits = puzzle.sets.iter().map(
        |set| json!({"orbitName": set.name, "numPieces": set.slots.len(), "numOrientations": set.twists}),
    );
    let entries = vec![
        ("name", json!(puzzle.name).to_string()),
        ("orbits", serde_json::Value::from_iter(orbits).to_string()),
        ("defaultPattern", object("  ", pattern.collect())),
        ("moves", object("  ", moves.collect())),
    ];
    object("", entries) + "\n"
}
