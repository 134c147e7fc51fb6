//! Writes the native format.

use super::{VERSION, cycles};
use crate::formats::ONLY_SET;
use crate::model::{Move, Puzzle, Set, State};

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.to_owned() } else { string(name) }
}

/// `moves` are the generators, and `extra_moves` the rest.
pub(crate) fn write(puzzle: &Puzzle, moves: &[Move], extra_moves: &[Move]) -> String {
    let mut lines = vec![format!("format = {VERSION}"), format!("name = {}", string(&puzzle.name))];
    let goal = |goal: &State| {
        let labels = puzzle.labels(goal);
        let sets: Vec<String> = puzzle.sets.iter().map(|set| labels[set.slots.clone()].join(" ")).collect();
        string(&sets.join(" | "))
    };
    match &puzzle.goals[..] {
        [only] => lines.push(format!("goal = {}", goal(only))),
        goals => lines.push(format!(
            "goal = [\n{}]",
            goals.iter().map(|each| format!("  {},\n", goal(each))).collect::<String>()
        )),
    }
    let mut list = |name: &str, items: Vec<String>| {
        if !items.is_empty() {
            lines.push(format!(
                "{name} = [\n{}]",
                items.iter().map(|item| format!("  {{ {item} }},\n")).collect::<String>()
            ));
        }
    };
    if !matches!(&puzzle.sets[..], [set] if set.name == ONLY_SET && set.twists == 1) {
        let sets = puzzle.sets.iter().map(|set| {
            format!("name = {}, slots = {}, twists = {}", string(&set.name), set.slots.len(), set.twists)
        });
        list("sets", sets.collect());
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
        puzzle.sets.iter().enumerate().filter_map(of_set).collect::<Vec<String>>().join(", ")
    });
    list("blocks", blocks.collect());
    let illegal = puzzle.bandages.illegal.iter().map(|&(slot, label)| {
        format!("slot = {}, labels = {}", slot + 1, string(&puzzle.labels.text(label)))
    });
    list("illegal", illegal.collect());
    push_moves(&mut lines, "moves", moves);
    if !extra_moves.is_empty() {
        push_moves(&mut lines, "extra-moves", extra_moves);
    }
    lines.join("\n") + "\n"
}

fn push_moves(lines: &mut Vec<String>, table: &str, moves: &[Move]) {
    lines.push(format!("\n[{table}]"));
    for turned in moves {
        lines.push(format!("{} = {}", key(&turned.name), string(&cycles::text(turned))));
    }
}
