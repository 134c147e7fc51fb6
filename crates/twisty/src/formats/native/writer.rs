//! Writes the native format.

use deosil_base::Result;

use super::{VERSION, cycles};
use crate::formats::ONLY_SET;
use crate::formats::export::{Listed, Sink};
use crate::model::{NamedGoal, Puzzle, Set, State};

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.to_owned() } else { string(name) }
}

/// `moves` are the generators, and `extra_moves` the rest.
pub(crate) fn write(
    puzzle: &Puzzle,
    moves: &[Listed],
    extra_moves: &[Listed],
    named_goals: &[NamedGoal],
    sink: &mut Sink<'_>,
) -> Result<()> {
    sink(&format!("format = {VERSION}\nname = {}\n", string(&puzzle.name)))?;
    let goal = |goal: &State| {
        let labels = puzzle.labels(goal);
        let sets: Vec<String> = puzzle.sets.iter().map(|set| labels[set.slots.clone()].join(" ")).collect();
        string(&sets.join(" | "))
    };
    if let [only] = &puzzle.goals[..] {
        sink(&format!("goal = {}\n", goal(only)))?;
    } else {
        write_list("goal", puzzle.goals.iter().map(goal), sink)?;
    }
    if !matches!(&puzzle.sets[..], [set] if set.name == ONLY_SET && set.twists == 1) {
        let sets = puzzle.sets.iter().map(|set| {
            format!(
                "{{ name = {}, slots = {}, twists = {} }}",
                string(&set.name),
                set.slots.len(),
                set.twists
            )
        });
        write_list("sets", sets, sink)?;
    }
    let blocks = puzzle.bandages.blocks.iter().map(|block| {
        let of_set = |(index, set): (usize, &Set)| {
            let labels: Vec<String> = block
                .iter()
                .filter(|(own, _)| *own == index)
                .map(|&(_, label)| puzzle.labels.text(label))
                .collect();
            (!labels.is_empty()).then(|| format!("{} = {}", key(&set.name), string(&labels.join(" "))))
        };
        let sets: Vec<String> = puzzle.sets.iter().enumerate().filter_map(of_set).collect();
        format!("{{ {} }}", sets.join(", "))
    });
    write_list("blocks", blocks, sink)?;
    let illegal = puzzle.bandages.illegal.iter().map(|&(slot, label)| {
        format!("{{ slot = {}, labels = {} }}", slot + 1, string(&puzzle.labels.text(label)))
    });
    write_list("illegal", illegal, sink)?;
    // A built-in solid makes some rotations from their names, which a file cannot.
    let rotations = &puzzle.rotations;
    if !rotations.is_empty() && rotations.iter().all(|name| puzzle.move_by_name.contains_key(name)) {
        sink(&format!("rotations = {}\n", string(&rotations.join(" "))))?;
    }
    write_moves(puzzle, "moves", moves, sink)?;
    if !extra_moves.is_empty() {
        write_moves(puzzle, "extra-moves", extra_moves, sink)?;
    }
    if !named_goals.is_empty() {
        sink("\n[named-goals]\n")?;
    }
    for NamedGoal { name, sides } in named_goals {
        for side in sides {
            let side_key = if side.name.is_empty() { String::new() } else { format!(".{}", key(&side.name)) };
            let states: Vec<String> = side.goals.iter().map(goal).collect();
            let value = if states.len() == 1 { states.concat() } else { format!("[{}]", states.join(", ")) };
            sink(&format!("{}{side_key} = {value}\n", key(name)))?;
        }
    }
    Ok(())
}

/// An empty list is left out.
fn write_list(name: &str, items: impl ExactSizeIterator<Item = String>, sink: &mut Sink<'_>) -> Result<()> {
    if items.len() == 0 {
        return Ok(());
    }
    sink(&format!("{name} = [\n"))?;
    for item in items {
        sink(&format!("  {item},\n"))?;
    }
    sink("]\n")
}

fn write_moves(puzzle: &Puzzle, table: &str, moves: &[Listed], sink: &mut Sink<'_>) -> Result<()> {
    sink(&format!("\n[{table}]\n"))?;
    for listed in moves {
        sink(&format!("{} = {}\n", key(&listed.name), string(&cycles::text(&listed.to_move(puzzle)))))?;
    }
    Ok(())
}
