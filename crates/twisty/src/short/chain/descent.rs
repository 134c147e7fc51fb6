//! Takes a position down through the phases, and traces the shortest arrival at the goal back to a solution.

use deosil_base::{Budget, Stop};

use super::crossing::{Arrival, Crossing};
use super::phase::Phase;
use super::subgroup::Move;
use crate::projection::members;
use crate::short::Stage;
use crate::short::job::Job;
use crate::short::words::{Algebra, Word};

/// The last phase's beam is so many times as wide, since no later phase makes up for what it misses.
const LAST_WIDENING: usize = 4;
/// A phase with no arrival is tried again with a beam so many times as wide. With less, more tries are lost.
const RETRY_WIDENING: usize = 4;
/// The bytes for each place in a beam: for each depth, each coordinate and each point, and for all else.
const DEPTH_BYTES: usize = 6;
const COORDINATE_BYTES: usize = 16;
const POINT_BYTES: usize = 2;
const PLACE_BYTES: usize = 1000;

pub(super) enum Outcome {
    /// With the work that it took for each place in the beams.
    Solved { stages: Vec<Stage>, price: f64 },
    /// Nothing came through the phase of this number, after so much work in all.
    Stuck { phase: usize, work: f64 },
}

/// Part of a solution, in the numbers of all the moves.
struct Part {
    phase: usize,
    moves: Vec<u8>,
    is_inverse: bool,
}

/// `all` are the moves of the first phase. A phase is given up once it has failed with a beam of the `hopeless` width.
pub(super) fn descend(
    phases: &[&Phase],
    all: &[Move],
    job: Job<'_>,
    width: usize,
    hopeless: usize,
) -> Result<Outcome, Stop> {
    let places = places(job.start, &job.board.goal);
    let mut trail = vec![vec![Arrival { source: 0, moves: Box::default(), length: 0, places }]];
    let (mut price, mut all_work) = (0.0, 0.0);
    for (at, &phase) in phases.iter().enumerate() {
        let next = phases.get(at + 1).copied();
        let widening = if next.is_none() { LAST_WIDENING } else { 1 };
        let widest = widest(phase, job.board.points(), job.budget);
        let mut crossing =
            Crossing { phase, next, from: &trail[at], width: widest.min(width.saturating_mul(widening)) };
        let arrivals = loop {
            let (arrivals, work) = crossing.run(job.budget)?;
            all_work += work;
            if !arrivals.is_empty() {
                price += work * widening as f64 / crossing.width as f64;
                break arrivals;
            }
            if crossing.width >= widest.min(hopeless) {
                return Ok(Outcome::Stuck { phase: at, work: all_work });
            }
            crossing.width = widest.min(RETRY_WIDENING * crossing.width);
        };
        // Only the moves are needed from now on.
        trail[at].iter_mut().for_each(|arrival| arrival.places = Box::default());
        trail.push(arrivals);
    }
    Ok(Outcome::Solved { stages: stages(&trace(phases, &trail[1..]), all, job.algebra), price })
}

/// For each point of the goal, a point of `start` with its colour. Each is taken once.
pub(super) fn places(start: &[u16], goal: &[u16]) -> Box<[u8]> {
    let [places, points] = [start, goal].map(|colouring| {
        let mut points: Vec<usize> = (0..colouring.len()).collect();
        points.sort_by_key(|&point| colouring[point]);
        points
    });
    let mut by_point = vec![0; goal.len()];
    points.into_iter().zip(places).for_each(|(point, place)| by_point[point] = place as u8);
    by_point.into()
}

/// The widest beams that fit in the memory.
fn widest(phase: &Phase, points: usize, budget: &Budget) -> usize {
    let searching = DEPTH_BYTES * usize::from(phase.deepest) + COORDINATE_BYTES * phase.coordinates.len();
    let bytes = PLACE_BYTES + POINT_BYTES * points + searching;
    // A beam numbers its nodes in 32 bits.
    (budget.memory() / budget.threads() / bytes).clamp(1, 1 << 24)
}

/// The parts of the solution that ends with the first of the last phase's arrivals.
fn trace(phases: &[&Phase], trail: &[Vec<Arrival>]) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut number = 0;
    for (at, (phase, arrivals)) in phases.iter().zip(trail).enumerate().rev() {
        let arrival = &arrivals[number];
        let numbers: Vec<usize> = members(phase.upper).collect();
        let moves = arrival.moves.iter().map(|&by| numbers[usize::from(by)] as u8).collect();
        parts.insert(0, Part { phase: at, moves, is_inverse: false });
        let image;
        (number, image) = phase.origin(arrival.source);
        for part in &mut parts {
            part.moves.iter_mut().for_each(|by| *by = image.origins[usize::from(*by)]);
            part.is_inverse ^= image.is_inverse;
        }
        if image.is_inverse {
            parts.reverse();
        }
    }
    parts
}

/// An empty purpose is described later, from the moves that follow. That holds only if the phases are in order.
fn stages(parts: &[Part], all: &[Move], algebra: &Algebra) -> Vec<Stage> {
    let are_in_order = parts.iter().all(|part| !part.is_inverse);
    let stage = |part: &Part| {
        let turns: Word = part.moves.iter().flat_map(|&by| &all[usize::from(by)].word).copied().collect();
        let place = format!("phase {} of {} in a chain of subgroups", part.phase + 1, parts.len());
        if part.is_inverse {
            Stage {
                purpose: format!("{place}, found on the inverse position"),
                turns: algebra.inverse(&turns),
            }
        } else {
            Stage { purpose: if are_in_order { String::new() } else { place }, turns }
        }
    };
    parts.iter().map(stage).collect()
}
