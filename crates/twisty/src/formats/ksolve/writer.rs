//! Writes `.tws` definitions.

use deosil_base::Result;

use crate::formats::export::Sink;
use crate::formats::translation::Translation;
use crate::model::{Puzzle, Set};

pub(crate) fn write(puzzle: &Puzzle, translation: &Translation, sink: &mut Sink<'_>) -> Result<()> {
    let Translation { name, set_names, moves, numbers } = translation;
    sink(&format!("Name {name}\n\n"))?;
    for (set, name) in puzzle.sets.iter().zip(set_names) {
        sink(&format!("Set {name} {} {}\n", set.slots.len(), set.twists))?;
    }
    let goal = &puzzle.goals[0].0;
    let goal_twist =
        |slot: usize| if goal[slot].modulus == 1 { "?".to_owned() } else { goal[slot].twist.to_string() };
    sink("\nSolved\n")?;
    for ((set, name), numbers) in puzzle.sets.iter().zip(set_names).zip(numbers) {
        sink(&rows(set, name, |slot| numbers[&goal[slot].label], goal_twist))?;
    }
    sink("End\n")?;
    for listed in moves {
        let transform = listed.transform(puzzle);
        let onward = transform.inverse();
        sink(&format!("\nMove {}\n", listed.name))?;
        for (set, name) in puzzle.sets.iter().zip(set_names) {
            if set.slots.clone().any(|slot| transform.changes(slot)) {
                let source = |slot| transform.source(slot) - set.slots.start + 1;
                let twist_by_source = |slot| transform.twist(onward.source(slot)).to_string();
                sink(&rows(set, name, source, twist_by_source))?;
            }
        }
        sink("End\n")?;
    }
    for &(slot, label) in &puzzle.bandages.illegal {
        let index = puzzle.sets.partition_point(|set| set.slots.end <= slot);
        let place = slot - puzzle.sets[index].slots.start + 1;
        sink(&format!("Illegal {} {place} {}\n", set_names[index], numbers[index][&label]))?;
    }
    Ok(())
}

fn rows(set: &Set, name: &str, label: impl Fn(usize) -> usize, twist: impl Fn(usize) -> String) -> String {
    let labels: Vec<String> = set.slots.clone().map(|slot| label(slot).to_string()).collect();
    let mut rows = format!("{name}\n{}\n", labels.join(" "));
    if set.twists > 1 {
        rows += &set.slots.clone().map(twist).collect::<Vec<String>>().join(" ");
        rows += "\n";
    }
    rows
}
