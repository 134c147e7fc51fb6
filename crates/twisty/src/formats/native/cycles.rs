//! A move as cycles. `(1 2:1 3)` carries the piece in slot 1 to slot 2, where it gains one twist, that in
//! slot 2 to slot 3, and that in slot 3 to slot 1.

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};

use crate::model::{MAX_STICKERS, Move, Set, Transform};

/// A slot of a cycle, counted from 0, and the twist that a piece gains on arriving there.
pub(super) struct Visit<'a> {
    pub(super) slot: usize,
    twist: usize,
    written: &'a str,
}

/// It stops after more slots than a puzzle can have, since [`effect`] refuses those.
pub(super) fn parse<'a>(source: &Source, text: &'a str) -> Result<Vec<Vec<Visit<'a>>>> {
    let mut cycles = Vec::new();
    let mut rest = text.trim();
    let mut room = MAX_STICKERS + 1;
    while !rest.is_empty() && room > 0 {
        let Some((inside, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
            return Err(source
                .error(rest, format!("expected a cycle of slots in brackets, found {}", quoted(rest)))
                .with_help("write a move as \"(1 2 3)(4 5)\", or as { sequence = \"R U R'\" }"));
        };
        let visit = |written: &'a str| {
            let (slot, twist) = written.split_once(':').unwrap_or((written, "0"));
            let slot = source.number(slot, "a slot", 1..=MAX_STICKERS)? - 1;
            Ok(Visit { slot, twist: source.number(twist, "a twist", 0..=MAX_STICKERS)?, written })
        };
        let words = inside.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        let cycle: Vec<Visit<'a>> = words.take(room).map(visit).collect::<Result<_>>()?;
        room -= cycle.len();
        if !cycle.is_empty() {
            cycles.push(cycle);
        }
        rest = after.trim_start();
    }
    Ok(cycles)
}

/// The effect of `cycles`, and the slots that they name but leave as they are.
pub(super) fn effect(
    source: &Source,
    sets: &[Set],
    cycles: &[Vec<Visit<'_>>],
) -> Result<(Transform, Vec<usize>)> {
    let slots = sets.last().map_or(0, |set| set.slots.end);
    let mut transform = Transform::identity(sets);
    let mut named = vec![false; slots];
    for cycle in cycles {
        for (at, visit) in cycle.iter().enumerate() {
            let before = &cycle[(at + cycle.len() - 1) % cycle.len()];
            let number = visit.slot + 1;
            let refuse = |fault: String| Err(source.error(visit.written, fault));
            let Some(set) = sets.get(sets.partition_point(|set| set.slots.end <= visit.slot)) else {
                return refuse(format!("there is no slot {number}: the puzzle has {slots}"));
            };
            if named[visit.slot] {
                return refuse(format!("slot {number} stands twice in one move"));
            }
            if before.slot < slots && !set.slots.contains(&before.slot) {
                return refuse(format!(
                    "a cycle must stay in one set, but slot {number} is in {} and slot {} is not",
                    quoted(&set.name),
                    before.slot + 1
                ));
            }
            if visit.twist >= set.twists {
                return refuse(format!(
                    "the twist in {} must be below the set's {} twists",
                    quoted(visit.written),
                    set.twists
                ));
            }
            named[visit.slot] = true;
            transform.set(visit.slot, before.slot, visit.twist);
        }
    }
    let carried = (0..slots).filter(|&slot| named[slot] && !transform.changes(slot)).collect();
    Ok((transform, carried))
}

pub(super) fn text(turned: &Move) -> String {
    let visit = |&slot: &usize| match turned.transform.twist(slot) {
        0 => (slot + 1).to_string(),
        twist => format!("{}:{twist}", slot + 1),
    };
    let cycles = turned.transform.cycles().into_iter().chain(turned.carried.iter().map(|&slot| vec![slot]));
    cycles.map(|cycle| format!("({})", cycle.iter().map(visit).collect::<Vec<String>>().join(" "))).collect()
}
