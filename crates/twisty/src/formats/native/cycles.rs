//! A move as cycles. `(1 2:1 3)` carries the piece in slot 1 to slot 2, where it gains one twist, that in
//! slot 2 to slot 3, and that in slot 3 to slot 1.

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};

use crate::model::{MAX_STICKERS, Move, Set, Transform};

/// A slot of a cycle, counted from 0, and the twist that a piece gains on arriving there.
pub(super) struct Stop<'a> {
    pub(super) slot: usize,
    twist: usize,
    written: &'a str,
}

pub(super) fn parse<'a>(source: &Source, text: &'a str) -> Result<Vec<Vec<Stop<'a>>>> {
    let mut cycles = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let Some((inside, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
            return Err(source
                .error(rest, format!("expected a cycle of slots in brackets, found {}", quoted(rest)))
                .with_help("write a move as \"(1 2 3)(4 5)\", or as { sequence = \"R U R'\" }"));
        };
        let stop = |written: &'a str| {
            let (slot, twist) = written.split_once(':').unwrap_or((written, "0"));
            let slot = source.number(slot, "a slot", 1..=MAX_STICKERS)? - 1;
            Ok(Stop { slot, twist: source.number(twist, "a twist", 0..=MAX_STICKERS)?, written })
        };
        let words = inside.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        cycles.push(words.map(stop).collect::<Result<_>>()?);
        rest = after.trim_start();
    }
    Ok(cycles)
}

/// The effect of `cycles`, and the slots that they name but leave as they are.
pub(super) fn effect(
    source: &Source,
    sets: &[Set],
    cycles: &[Vec<Stop<'_>>],
) -> Result<(Transform, Vec<usize>)> {
    let slots = sets.last().map_or(0, |set| set.slots.end);
    let (mut transform, mut named) = (Transform::identity(sets), vec![false; slots]);
    for cycle in cycles {
        for (stop, before) in cycle.iter().zip(cycle.last().into_iter().chain(cycle)) {
            let number = stop.slot + 1;
            let fault = match sets.get(sets.partition_point(|set| set.slots.end <= stop.slot)) {
                None => format!("there is no slot {number}: the puzzle has {slots}"),
                Some(_) if std::mem::replace(&mut named[stop.slot], true) => {
                    format!("slot {number} stands twice in one move")
                }
                Some(set) if before.slot < slots && !set.slots.contains(&before.slot) => {
                    format!(
                        "a cycle must stay in one set, but slot {number} is in {} and slot {} is not",
                        quoted(&set.name),
                        before.slot + 1
                    )
                }
                Some(set) if stop.twist >= set.twists => format!(
                    "the twist in {} must be below the set's {} twists",
                    quoted(stop.written),
                    set.twists
                ),
                Some(_) => {
                    transform.set(stop.slot, before.slot, stop.twist);
                    continue;
                }
            };
            return Err(source.error(stop.written, fault));
        }
    }
    let carried = (0..slots).filter(|&slot| named[slot] && !transform.changes(slot)).collect();
    Ok((transform, carried))
}

pub(super) fn text(turned: &Move) -> String {
    let stop = |&slot: &usize| match turned.transform.twist(slot) {
        0 => (slot + 1).to_string(),
        twist => format!("{}:{twist}", slot + 1),
    };
    let cycles = turned.transform.cycles().into_iter().chain(turned.carried.iter().map(|&slot| vec![slot]));
    cycles.map(|cycle| format!("({})", cycle.iter().map(stop).collect::<Vec<String>>().join(" "))).collect()
}
