//! Tries one length after another.
//!
//! A shard tries each length for its own part of the start's side. Nothing tells it that another part holds a shorter
//! solution, so it could run on for ever. It therefore also searches the lengths behind it whole, whenever that is
//! cheap beside what lies ahead.

use deosil_base::Stop;
use deosil_base::wording::counted;

use super::meeting::{End, Target};
use super::progress::Frontline;
use super::side::Side;
use super::tables::{Request, SWEEP_WORK, Tables};
use crate::compile::Goals;
use crate::group::Obstacles;
use crate::model::{Metric, State};

/// A shard searches a length whole only if its own part of the last length is so many times the work.
const CHEAP: f64 = 50.0;

/// Why a search ends before it is settled.
pub(super) struct Unsettled(pub(super) Stop, pub(super) String);

impl From<Stop> for Unsettled {
    fn from(stop: Stop) -> Self {
        Self(stop, stop.to_string())
    }
}

impl Request<'_> {
    /// The longest solution that is still of interest.
    fn longest(&self) -> usize {
        let shorter = self.journal.progress().best_length().map(|best| best.saturating_sub(1));
        self.options.length_limit().min(shorter.unwrap_or(usize::MAX))
    }

    pub(super) fn check_length(&self, length: usize) -> Result<(), Unsettled> {
        let longest = self.options.length_limit();
        if length > longest {
            return Err(Unsettled(
                Stop::Bound,
                format!("the limit of {} was reached", counted(longest, "move")),
            ));
        }
        Ok(())
    }
}

impl Tables<'_> {
    /// Applies the laws to a new start. It gives the step from one length to the next.
    pub(super) fn begin(&self, obstacles: &mut Obstacles<'_>, start: &State, request: &Request<'_>) -> usize {
        let (Goals::Exact(goals), mut progress) = (&self.goals, request.journal.progress()) else { return 1 };
        if progress.best.is_none() && progress.impossible.is_none() {
            // A resumed batch passes its earlier positions with no time left, and then no group could be worked out.
            if request.budget.checkpoint().is_some() && request.budget.check().is_err() {
                return 1;
            }
            progress.impossible = obstacles.find(&self.space.layout, start, goals, request.budget);
        }
        match (&goals[..], self.metric) {
            ([goal], Metric::Step) if progress.impossible.is_none() => {
                obstacles.laws.has_odd_length(start, goal).map_or(1, |is_odd| {
                    progress.advance(false, is_odd.into());
                    2
                })
            }
            _ => 1,
        }
    }

    /// Searches until the journal's progress is settled.
    pub(super) fn deepen(
        &mut self,
        start: &State,
        request: &Request<'_>,
        stride: usize,
    ) -> Result<(), Unsettled> {
        let (journal, start) = (request.journal, self.space.pack(start));
        // The sides for whole lengths, and for the shard's part.
        let mut sides: [Option<Side>; 2] = [None, None];
        loop {
            journal.keep_in_touch();
            if journal.progress().is_settled() {
                return Ok(());
            }
            let reached = journal.progress().share.length;
            request.check_length(reached)?;
            let is_share = self.is_share_next(request);
            let line = *journal.progress().line(is_share);
            let side = match &mut sides[usize::from(is_share)] {
                Some(side) => side,
                empty => {
                    // Going through the earlier lengths without their sweeps teaches the side how it grows.
                    let side = empty.insert(self.new_side(&start, request, is_share));
                    for length in (line.length % stride..line.length).step_by(stride) {
                        self.prepare(side, &start, request, Frontline { length, cursor: None }, is_share)?;
                    }
                    side
                }
            };
            self.prepare(side, &start, request, line, is_share)?;
            self.try_length(side, &start, request, line, is_share, stride)?;
        }
    }

    fn is_share_next(&self, request: &Request<'_>) -> bool {
        let Some(shard) = request.options.shard else { return false };
        let (longest, progress) = (request.longest(), request.journal.progress());
        let times_whole = |length: usize| {
            self.space.turns.growth().powi(length as i32 - progress.whole.length as i32)
                / shard.count() as f64
        };
        times_whole(progress.share.length) < 1.0 || times_whole(longest) < CHEAP
    }

    fn new_side(&self, start: &[u8], request: &Request<'_>, is_share: bool) -> Side {
        Side::new(&self.space, &[start.to_vec()], request.options.shard.filter(|_| is_share))
    }

    /// Grows the ball and the side for a length.
    fn prepare(
        &mut self,
        side: &mut Side,
        start: &[u8],
        request: &Request<'_>,
        Frontline { length, cursor }: Frontline,
        is_share: bool,
    ) -> Result<(), Stop> {
        // Only the last lengths before a bound are sure to be searched by every shard.
        let is_common =
            side.sphere.is_narrowed() && request.budget.cache().is_some() && length + 2 > request.longest();
        let sharers = request.options.shard.filter(|_| is_common).map_or(1, |shard| shard.count());
        self.prepare_ball(request, length, sharers, |space, distance| side.work(space, distance))?;
        let Some(distance) = self.distance(length) else { return Ok(()) };
        let depth = cursor.map(|cursor| cursor.depth).filter(|&depth| depth < distance);
        if side.sphere.depth() > depth.unwrap_or(distance - 1) {
            *side = self.new_side(start, request, is_share);
        }
        let sides = if request.options.shard.is_some() { 2 } else { 1 };
        side.prepare(&self.space, distance, depth, request.side_bytes() / sides, request.budget)
    }

    /// How far from the start the rim of the ball lies, on a solution of `length`.
    fn distance(&self, length: usize) -> Option<usize> {
        length.checked_sub(self.ball.radius()).filter(|&distance| distance > 0)
    }

    fn try_length(
        &self,
        side: &Side,
        start: &[u8],
        request: &Request<'_>,
        Frontline { length, cursor }: Frontline,
        is_share: bool,
        stride: usize,
    ) -> Result<(), Stop> {
        let (journal, space) = (request.journal, &self.space);
        let first = cursor.and_then(|cursor| side.root_at(cursor)).unwrap_or(0);
        if let Some(distance) = self.distance(length) {
            let slowness = if matches!(self.target, Target::Exact(_)) { 1.0 } else { 10.0 };
            let left = 1.0 - first as f64 / side.roots().max(1) as f64;
            self.afford(left * side.work(&self.space, distance) * SWEEP_WORK * slowness, request)?;
        }
        let watch = |done: usize| {
            journal.progress().line(is_share).cursor = side.cursor_at(done);
            journal.keep_in_touch();
            if journal.progress().is_settled() { Err(End::Satisfied) } else { Ok(()) }
        };
        let ending = self.meeting(start, request, length, 0).find_any(side, first, &watch, &|turns| {
            journal.found(space, turns, Vec::new());
            Err(End::Satisfied)
        });
        let mut progress = journal.progress();
        match ending {
            _ if progress.is_settled() => return Ok(()),
            Err(End::Stopped(stop)) => return Err(stop),
            _ => {}
        }
        let is_whole = !side.sphere.is_narrowed() && length == progress.whole.length;
        progress.advance(!is_whole, length + stride);
        if is_whole
            && (side.sphere.is_exhausted() || self.ball.reach().is_some_and(|reach| length + stride >= reach))
        {
            let end = if side.sphere.is_exhausted() { "this one leads to" } else { "leads to the goal" };
            progress.impossible = Some(format!("every position that {end} was searched"));
        }
        Ok(())
    }
}
