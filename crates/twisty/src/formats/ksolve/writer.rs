//! Writes `.tws` definitions.

use std::collections::BTreeMap;

use crate::model::{Label, Move, Puzzle, Set};

/// `numbers` gives the number of each label of each set.
pub(crate) fn write(puzzle: &Puzzle, moves: &[Move], numbers: &[BTreeMap<Label, usize>]) -> String {
    let name: String = puzzle
        .name
        .chars()
        .map(|c| if c.is_whitespace() || c.is_control() || "#=".contains(c) { '_' } else { c })
        .collect();
    let mut lines = vec![format!("Name {}\n", if name.is_empty() { "puzzle" } else { &name })];
    for set in &puzzle.sets {
        lines.push(format!("Set {} {} {}", set.name, set.slots.len(), set.twists));
    }
    let rows = |set: &Set, label: &dyn Fn(usize) -> usize, twist: &dyn Fn(usize) -> String| {
        let row =
            |entry: &dyn Fn(usize) -> String| set.slots.clone().map(entry).collect::<Vec<String>>().join(" ");
        let twists = if set.twists > 1 { format!("\n{}", row(twist)) } else { String::new() };
        format!("{}\n{}{twists}", set.name, row(&|slot| label(slot).to_string()))
    };
    let goal = &puzzle.goals[0].0;
    let goal_twist =
        |slot: usize| if goal[slot].modulus == 1 { "?".to_owned() } else { goal[slot].twist.to_string() };
    lines.push("\nSolved".to_owned());
    for (set, numbers) in puzzle.sets.iter().zip(numbers) {
        lines.push(rows(set, &|slot| numbers[&goal[slot].label], &goal_twist));
    }
    lines.push("End".to_owned());
    for Move { name, transform, .. } in moves {
        let mut by_source = vec![0; puzzle.slots()];
        for slot in 0..puzzle.slots() {
            by_source[transform.source(slot)] = transform.twist(slot);
        }
        lines.push(format!("\nMove {name}"));
        for set in puzzle.sets.iter().filter(|set| set.slots.clone().any(|slot| transform.changes(slot))) {
            lines.push(rows(set, &|slot| transform.source(slot) - set.slots.start + 1, &|slot| {
                by_source[slot].to_string()
            }));
        }
        lines.push("End".to_owned());
    }
    for &(slot, label) in &puzzle.bandages.illegal {
        let index = puzzle.sets.partition_point(|set| set.slots.end <= slot);
        let set = &puzzle.sets[index];
        lines.push(format!("Illegal {} {} {}", set.name, slot - set.slots.start + 1, numbers[index][&label]));
    }
    lines.join("\n") + "\n"
}
