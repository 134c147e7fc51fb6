//! Two rings of any sizes, as native definitions.

use deosil_base::{Error, Result};

const MAX_RING: usize = 10_000;

/// The slots of both rings, clockwise from the upper crossing, which is slot 1. With gaps of 0 the rings
/// only touch there.
fn slots([left, right]: [usize; 2], [left_gap, right_gap]: [usize; 2]) -> [Vec<usize>; 2] {
    let mut right_slots: Vec<usize> =
        std::iter::once(1).chain(left + 1..).take(right - usize::from(right_gap > 0)).collect();
    if right_gap > 0 {
        right_slots.insert(right - right_gap, left_gap + 1);
    }
    [(1..=left).collect(), right_slots]
}

fn moves(rings: &[Vec<usize>; 2]) -> String {
    let [left, right] =
        rings.each_ref().map(|ring| ring.iter().map(usize::to_string).collect::<Vec<String>>().join(" "));
    format!("[moves]\nL = \"({left})\"\nR = \"({right})\"\n")
}

pub(super) fn pair(sizes: [usize; 2], gaps: [usize; 2]) -> Result<String> {
    if sizes.iter().any(|&size| size > MAX_RING) {
        return Err(Error::limit(format!("a ring is beyond the limit of {MAX_RING} slots")));
    }
    if (0..2).any(|ring| sizes[ring] < 2 || gaps[ring] >= sizes[ring]) || (gaps[0] == 0) != (gaps[1] == 0) {
        return Err(Error::new(format!(
            "rings of {} and {} cannot cross {} and {} apart",
            sizes[0], sizes[1], gaps[0], gaps[1]
        ))
        .with_help("each gap is below its ring's size; both are 0 for rings that share one slot"));
    }
    Ok(moves(&slots(sizes, gaps)))
}

/// Every way to lay the four colours as runs along the rings is a goal.
pub(super) fn hungarian() -> String {
    let rings = slots([20, 20], [5, 5]);
    let colours = [("red", 10), ("black", 10), ("yellow", 9), ("green", 9)];
    let mut goals = Vec::new();
    lay_runs(&rings, &colours, vec![""; 1 + 38], &mut goals);
    format!("goal = [{}]\n{}", goals.join(", "), moves(&rings))
}

/// Adds to `goals` each way to lay a run of each colour in the empty slots of `state`, which count from 1.
fn lay_runs(
    rings: &[Vec<usize>; 2],
    colours: &[(&'static str, usize)],
    state: Vec<&'static str>,
    goals: &mut Vec<String>,
) {
    let Some((&(colour, length), rest)) = colours.split_first() else {
        goals.push(format!("\"{}\"", state[1..].join(" ")));
        return;
    };
    for ring in rings {
        for first in 0..ring.len() {
            let run = || ring.iter().cycle().skip(first).take(length);
            if run().all(|&slot| state[slot].is_empty()) {
                let mut state = state.clone();
                for &slot in run() {
                    state[slot] = colour;
                }
                lay_runs(rings, rest, state, goals);
            }
        }
    }
}
