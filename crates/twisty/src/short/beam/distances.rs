//! A heuristic that needs no training: it counts the wrong pieces, and may weigh them by their distance from home.

use std::collections::{BTreeSet, VecDeque};

use super::heuristic::{Heuristic, colours_of};
use crate::compile::Colouring;
use crate::space::Space;

/// The score of one wrong piece. More keeps finer fractions of a piece, but a weight must fit in 16 bits.
pub(super) const PIECE: f64 = 256.0;
/// Only so many generators are searched for crossings. More serves puzzles of many rings, at a cost that grows with
/// the square of this.
const MAX_CROSSING_GENERATORS: usize = 16;

/// Each wrong piece counts 1, and up to `slope` more by its distance from a home. Two wrong pieces that can pass
/// from one ring to another together count `rebate` less. `None` if the puzzle is too large.
pub(super) fn heuristic(space: &Space, goals: &[Colouring], slope: f64, rebate: f64) -> Option<Heuristic> {
    let layout = &space.layout;
    // The term of each single slot has that slot's number. The pairs follow.
    let singles = (0..layout.keys).map(|slot| [slot, slot]);
    let mut heuristic = Heuristic::over(space, singles.chain(crossing_pairs(space)))?;
    let Heuristic { terms, weights, .. } = &mut heuristic;

    for orbit in layout.orbits() {
        for colour in orbit.colours.clone().map(|colour| colour as u16) {
            let homes = orbit.stickers.iter().copied().filter(|&sticker| is_home(goals, sticker, colour));
            let distances = distances_from(space, homes);
            let farthest = distances.iter().flatten().copied().fold(1, u32::max);
            for slot in orbit.keys.clone() {
                let distance = distances[slot].unwrap_or(farthest);
                if distance > 0 {
                    let pieces = 1.0 + slope * (f64::from(distance) / f64::from(farthest)).sqrt();
                    weights[terms[slot].index_of([colour, colour])] = (PIECE * pieces) as i16;
                }
            }
        }
    }

    for term in &terms[layout.keys..] {
        let [firsts, seconds] = term.slots.map(|slot| wrong_colours(space, goals, slot.into()));
        for &first in &firsts {
            for &second in &seconds {
                weights[term.index_of([first, second])] = (-PIECE * rebate) as i16;
            }
        }
    }
    Some(heuristic)
}

fn is_home(goals: &[Colouring], sticker: usize, colour: u16) -> bool {
    goals.iter().any(|goal| goal[sticker] == colour)
}

/// The colours that `slot` can show, and has in no goal.
fn wrong_colours(space: &Space, goals: &[Colouring], slot: usize) -> Vec<u16> {
    let colours = colours_of(space, slot).unwrap_or(0..0);
    colours.map(|colour| colour as u16).filter(|&colour| !is_home(goals, slot, colour)).collect()
}

/// For each sticker, the fewest turns between it and one of `homes`.
fn distances_from(space: &Space, homes: impl Iterator<Item = usize>) -> Vec<Option<u32>> {
    let mut distances = vec![None; space.layout.stickers];
    let mut queue: VecDeque<(usize, u32)> = homes.map(|home| (home, 0)).collect();
    while let Some((sticker, distance)) = queue.pop_front() {
        if distances[sticker].is_none() {
            distances[sticker] = Some(distance);
            queue.extend(space.turns.all.iter().map(|turn| (turn.shuffle[sticker].into(), distance + 1)));
        }
    }
    distances
}

/// Two moves *cross* if they have just two slots in common, as two rings do. These are the pairs of slots whose
/// pieces a power of one move brings to both crossings at once.
fn crossing_pairs(space: &Space) -> BTreeSet<[usize; 2]> {
    let generators = &space.layout.generators;
    let generators = &generators[..generators.len().min(MAX_CROSSING_GENERATORS)];
    let mut pairs = BTreeSet::new();
    for one in generators {
        for other in generators {
            let both_move =
                |&slot: &usize| usize::from(one[slot]) != slot && usize::from(other[slot]) != slot;
            let common: Vec<usize> = (0..one.len()).filter(both_move).collect();
            let Ok(crossings) = <[usize; 2]>::try_from(common) else { continue };
            let mut pair = crossings;
            for _ in 0..one.len() {
                let [a, b] = pair;
                if a.max(b) < space.layout.keys {
                    pairs.insert([a.min(b), a.max(b)]);
                }
                pair = pair.map(|slot| one[slot].into());
                if pair == crossings {
                    break;
                }
            }
        }
    }
    pairs
}
