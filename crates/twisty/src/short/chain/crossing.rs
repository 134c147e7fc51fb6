//! Takes many states through one phase.
//!
//! Each image of each state is a *candidate*. They are dealt out to *lanes*, one for each thread, whose beams go from
//! depth to depth together until enough states have arrived.

use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::beam::{Beam, Start};
use super::keys::Keyed;
use super::phase::Phase;
use super::sifter::carry_on;
use super::ways::{Starts, Ways};
use crate::short::job::in_parallel;

/// After the first arrival, the beams go on for so many depths, and the ways through what they have met are listed for
/// so many. Later arrivals seldom make up for their length.
const EXPLORED_DEPTHS: u8 = 2;
const LISTED_DEPTHS: u8 = 4;
/// At each depth, the ways may go through so many cosets for each place in the beam. More bring a few more arrivals
/// where most ways fail a law.
const WAY_STEPS: usize = 4;
/// The work of a node of a beam: once, and for each move and table.
const NODE_WORK: f64 = 400.0;
const SCORE_WORK: f64 = 5.0;
/// The work of a step on a way: once, and for each move and coordinate.
const STEP_WORK: f64 = 350.0;
const KEY_WORK: f64 = 3.0;
/// The work for each point of a candidate, or of a state at the end of a way.
const POINT_WORK: f64 = 10.0;

/// How a state came into a subgroup.
pub(super) struct Arrival {
    /// The candidate from which it started.
    pub(super) source: usize,
    /// The numbers of the phase's moves from there.
    pub(super) moves: Box<[u8]>,
    /// Of the whole solution so far.
    pub(super) length: usize,
    pub(super) places: Box<[u8]>,
}

#[derive(Clone, Copy)]
pub(super) struct Crossing<'a> {
    pub(super) phase: &'a Phase,
    /// `None` if the phase is the last, and one arrival will do.
    pub(super) next: Option<&'a Phase>,
    /// The shortest first.
    pub(super) from: &'a [Arrival],
    /// Of each lane's beam.
    pub(super) width: usize,
}

struct Lane<'a> {
    beam: Beam<'a>,
    /// The states that have arrived.
    seen: Keyed<()>,
    /// All but the beam's.
    work: f64,
}

impl<'a> Crossing<'a> {
    /// The arrivals with the shortest first, and the work of the busiest lane.
    pub(super) fn run(self, budget: &Budget) -> Result<(Vec<Arrival>, f64), Stop> {
        let Self { phase, next, from, width } = self;
        let count = budget.threads().min(from.len() * phase.images.len());
        let lanes = in_parallel(count, budget, |at| Ok(Mutex::new(self.lane(at, count))))?;
        let wanted = next.map_or(1, |next| (budget.threads() * width).div_ceil(next.images.len()));
        let mut arrivals: Vec<Arrival> = Vec::new();
        let mut first_depth = None;
        for depth in 0..phase.deepest {
            let since = first_depth.map_or(0, |first| depth - first);
            if since > LISTED_DEPTHS || arrivals.len() >= wanted {
                break;
            }
            let room = (wanted - arrivals.len()).div_ceil(count);
            let step = |at: usize| {
                let mut lane = lanes[at].lock();
                if since <= EXPLORED_DEPTHS {
                    lane.beam.advance(depth, budget)?;
                }
                self.arrivals(&mut lane, depth, room, budget)
            };
            arrivals.extend(in_parallel(count, budget, step)?.into_iter().flatten());
            if !arrivals.is_empty() {
                first_depth.get_or_insert(depth);
            }
        }
        let node_work = NODE_WORK + SCORE_WORK * (phase.moves.len() * phase.tables.len()) as f64;
        let lanes = lanes.into_iter().map(Mutex::into_inner);
        Ok((arrivals, lanes.map(|lane| lane.work + node_work * lane.beam.nodes as f64).fold(0.0, f64::max)))
    }

    /// The lane of this number, among `count`.
    fn lane(self, number: usize, count: usize) -> Lane<'a> {
        let Self { phase, from, width, .. } = self;
        let mut state = from[0].places.clone();
        let (mut starts, mut values) = (Vec::new(), Vec::new());
        for candidate in (number..from.len() * phase.images.len()).step_by(count) {
            let length = self.candidate(candidate, &mut state).length;
            let before = values.len();
            if phase.locate(&state, &mut values) {
                let own = &values[before..];
                let depth = (length - from[0].length) as u8;
                starts.push(Start { key: Phase::key(own), candidate, score: phase.score(own), depth });
            }
        }
        let work = POINT_WORK * (starts.len() * state.len()) as f64;
        Lane { beam: Beam::new(phase, starts, values, width), seen: Keyed::default(), work }
    }

    /// Puts a candidate in `state`, and gives the arrival of which it is an image.
    fn candidate(self, number: usize, state: &mut [u8]) -> &'a Arrival {
        let (arrival, image) = self.phase.origin(number);
        image.apply(&self.from[arrival].places, state);
        &self.from[arrival]
    }

    /// The new states that a lane brings into the subgroup at exactly this `depth`, as far as there is `room`.
    fn arrivals(
        self,
        lane: &mut Lane<'_>,
        depth: u8,
        room: usize,
        budget: &Budget,
    ) -> Result<Vec<Arrival>, Stop> {
        let Self { phase, next, from, width } = self;
        let Lane { beam, seen, work } = lane;
        let mut arrivals = Vec::new();
        if beam.ends.is_empty() {
            return Ok(arrivals);
        }
        let (mut state, mut values) = (from[0].places.clone(), Vec::new());
        let mut tried = 0;
        let visit = |start: &Start, moves_back: &[u8]| {
            tried += 1;
            self.candidate(start.candidate, &mut state);
            moves_back.iter().rev().for_each(|&by| carry_on(&mut state, &phase.moves[usize::from(by)].carry));
            values.clear();
            // The next phase's coordinates know laws of identical pieces that this phase's test does not.
            if phase.has_arrived(&state)
                && seen.insert(phase.state_key(&state), ()).is_none()
                && next.is_none_or(|next| next.locate(&state, &mut values))
            {
                let (source, length) = (start.candidate, from[0].length + usize::from(depth));
                let moves = moves_back.iter().rev().copied().collect();
                arrivals.push(Arrival { source, moves, length, places: state.clone() });
            }
            if arrivals.len() < room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let starts = Starts::new(&beam.starts, &beam.depths);
        let ways = Ways::new(phase, &beam.depths, &starts, visit, budget);
        let steps = ways.list(&beam.ends, depth, WAY_STEPS * width);
        let step_work = STEP_WORK + KEY_WORK * (phase.moves.len() * phase.coordinates.len()) as f64;
        *work += step_work * steps as f64 + POINT_WORK * (tried * state.len()) as f64;
        budget.check().map(|()| arrivals)
    }
}
