//! Lists every solution of the lengths that were asked for, once the shortest is known.

use std::collections::HashSet;
use std::ops::ControlFlow;

use deosil_base::Stop;
use parking_lot::Mutex;

use super::deepening::{Search, Unsettled, check_length};
use super::meeting::End;
use super::progress::ResumePoint;
use super::recorder::Recorder;
use super::request::Request;
use super::respellings::Respellings;
use super::tree::Cursor;

/// Takes solutions, from any thread.
type Collect<'a> = dyn Fn(Vec<String>) -> ControlFlow<()> + Sync + 'a;

/// The solutions that are reported but not yet in the progress, which takes a prefix's solutions all or none.
struct Backlog<'a> {
    recorder: &'a Recorder<'a>,
    /// `None` if no checkpoint follows the list, or the list has outgrown it.
    pending: Mutex<Option<Vec<Pending>>>,
}

struct Pending {
    prefix: usize,
    turns: Vec<u16>,
}

impl Backlog<'_> {
    fn push(&self, prefix: usize, turns: &[u16]) {
        let mut guard = self.pending.lock();
        let Some(pending) = &mut *guard else { return };
        if self.recorder.progress().list.has_room(pending.len() + 1, turns.len()) {
            pending.push(Pending { prefix, turns: turns.to_vec() });
        } else {
            *guard = None;
        }
    }

    /// Records that the prefixes below `done` are finished, and that the list has so come to `reached`.
    fn record(&self, done: usize, reached: ResumePoint) {
        if let Some(pending) = &mut *self.pending.lock() {
            let list = &mut self.recorder.progress().list;
            for solution in pending.extract_if(.., |solution| solution.prefix < done) {
                list.solutions.push(solution.turns);
            }
            list.reached = reached;
        }
        self.recorder.sync();
    }
}

impl Search<'_> {
    pub(crate) fn list(&mut self, request: &Request<'_>, collect: &Collect<'_>) -> Result<(), Unsettled> {
        let recorder = request.recorder;
        let space = &self.problem.space;
        let Some(slack) = request.options.slack else { return Ok(()) };
        let Some(shortest) = recorder.progress().best_length() else { return Ok(()) };
        let longest = shortest.saturating_add(slack).min(request.options.max_length.unwrap_or(usize::MAX));
        let reached = recorder.progress().list.reached;
        let respellings = Respellings::new(request.puzzle, &space.turns);
        let earlier = recorder.progress().list.solutions.len();
        for number in 0..earlier {
            let turns = recorder.progress().list.solutions[number].clone();
            if !respellings.hold(&turns) && collect(recorder.checked(space, &turns)).is_break() {
                return Err(Stop::Cancelled.into());
            }
        }
        let backlog =
            Backlog { recorder, pending: Mutex::new(request.budget.checkpoint().map(|_| Vec::new())) };
        for length in (shortest..=longest).step_by(self.length_step) {
            if length < reached.length {
                continue;
            }
            check_length(length, request)?;
            self.grow_table(request, length, 1, |distance| space.turns.sequences(distance))?;
            let point = if length == reached.length { reached } else { ResumePoint::before(length) };
            self.list_length(request, point, length - shortest, &respellings, &backlog, collect)?;
        }
        Ok(())
    }

    fn list_length(
        &self,
        request: &Request<'_>,
        ResumePoint { length, cursor }: ResumePoint,
        slack: usize,
        respellings: &Respellings,
        backlog: &Backlog<'_>,
        collect: &Collect<'_>,
    ) -> Result<(), Stop> {
        let recorder = request.recorder;
        let meeting = self.meeting(request, length, slack);
        let prefixes = meeting.prefixes(cursor.map(|cursor| cursor.depth));
        let depth = prefixes.first().map_or(0, |prefix| prefix.turns.len());
        // With a larger table the prefixes can be shorter than the cursor's. Then the length starts again, and leaves
        // out what was reported.
        let first = match cursor {
            Some(cursor) if cursor.depth == depth => cursor.below as usize,
            _ => 0,
        };
        let reported: HashSet<Vec<u16>> = recorder
            .progress()
            .list
            .solutions
            .iter()
            .filter(|turns| turns.len() == length)
            .cloned()
            .collect();
        let watch = |done: usize| {
            backlog.record(done, ResumePoint { length, cursor: Some(Cursor { depth, below: done as u64 }) });
            Ok(())
        };
        let ending = meeting.find_all(&prefixes, first, &watch, |prefix, turns| {
            if reported.contains(turns) || respellings.hold(turns) {
                return Ok(());
            }
            backlog.push(prefix, turns);
            match collect(recorder.checked(&self.problem.space, turns)) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(End::Satisfied),
            }
        });
        ending.map_err(|end| match end {
            End::Stopped(stop) => stop,
            End::Satisfied => Stop::Cancelled,
        })?;
        backlog.record(usize::MAX, ResumePoint::before(length + 1));
        Ok(())
    }
}
