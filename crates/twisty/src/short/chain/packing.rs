//! Shares out the features of a phase among its tables.
//!
//! A table sees how its own features get in each other's way, and nothing of the rest. So each takes as many as fit,
//! and first those that have been used least and have met its others least.

use super::coordinate::Coordinate;
use super::features::{Feature, Features};
use super::keys::{NOISE, scatter};

/// Tables are added until each feature is in so many, or they reach the second number. More guide better, and slow
/// each node.
const USES: usize = 3;
const MOST_TABLES: usize = 12;
/// The most values of a coordinate that several features share. More waste fewer entries, and slow each move.
const MOST_SHARED_VALUES: usize = 6000;
/// Sharing a coordinate is tried if it would fit on saving this factor. More finds a few more fits, at more trials.
const MOST_SAVING: usize = 3;

/// The coordinates that are used, and for each table of at most `entries` the numbers of its own.
pub(super) fn pack(mut features: Features<'_>, entries: usize) -> (Vec<Coordinate>, Vec<Vec<usize>>) {
    let count = features.all.len();
    // How many tables have both of two features.
    let mut meetings = vec![vec![0; count]; count];
    let mut tables: Vec<Vec<usize>> = Vec::new();
    for round in 0.. {
        let least_uses = (0..count).map(|at| meetings[at][at]).min().unwrap_or(USES);
        if least_uses >= USES || (least_uses > 0 && round >= MOST_TABLES) {
            break;
        }
        let (mut parts, mut members): (Vec<Feature>, Vec<usize>) = (Vec::new(), Vec::new());
        let mut waiting: Vec<usize> = (0..count).collect();
        let rank = |at: usize, members: &[usize]| {
            let met: usize = members.iter().map(|&member| meetings[at][member]).sum();
            // Chance breaks the ties, so that tables differ.
            (meetings[at][at], met, scatter(NOISE[at % NOISE.len()].rotate_left(round as u32)))
        };
        while let Some(next) = waiting.iter().copied().min_by_key(|&at| rank(at, &members)) {
            waiting.retain(|&at| at != next);
            if place(features.all[next].clone(), &mut parts, &mut features, entries) {
                members.push(next);
            }
        }
        for &one in &members {
            members.iter().for_each(|&other| meetings[one][other] += 1);
        }
        let mut table: Vec<usize> = parts.iter().map(|part| part.coordinate).collect();
        table.sort_unstable();
        if !tables.contains(&table) {
            tables.push(table);
        }
    }
    let mut coordinates = Vec::new();
    for (number, coordinate) in features.coordinates.into_iter().enumerate() {
        let mut uses = tables.iter_mut().flatten().filter(|used| **used == number).peekable();
        if uses.peek().is_some() {
            uses.for_each(|used| *used = coordinates.len());
            coordinates.push(coordinate);
        }
    }
    (coordinates, tables)
}

/// Adds `feature` to the `parts` of a table, and says whether it fits. The first always does.
fn place(feature: Feature, parts: &mut Vec<Feature>, features: &mut Features<'_>, entries: usize) -> bool {
    let len = |features: &Features<'_>, number: usize| features.coordinates[number].len();
    let own = len(features, feature.coordinate);
    let size: usize = parts.iter().map(|part| len(features, part.coordinate)).product();
    let class = |feature: &Feature| feature.sets.as_ref().map(|(class, _)| *class);
    if let Some((_, sets)) = &feature.sets
        && let Some(Feature { coordinate, sets: Some((_, others)) }) =
            parts.iter_mut().rfind(|part| class(part) == class(&feature))
    {
        let before = len(features, *coordinate);
        if before.saturating_mul(own) <= MOST_SAVING * MOST_SHARED_VALUES
            && size.saturating_mul(own) <= MOST_SAVING * entries
            && let Some(shared) = features.coordinate_of([&others[..], sets].concat(), MOST_SHARED_VALUES)
            && (size / before).saturating_mul(len(features, shared)) <= entries
        {
            *coordinate = shared;
            others.extend_from_slice(sets);
            return true;
        }
    }
    let fits = parts.is_empty() || size.saturating_mul(own) <= entries;
    if fits {
        parts.push(feature);
    }
    fits
}
