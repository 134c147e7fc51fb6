//! Lists every solution of the lengths that were asked for, once the shortest is known.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use deosil_base::Stop;

use super::deepening::Unsettled;
use super::meeting::End;
use super::progress::Frontline;
use super::side::Cursor;
use super::tables::{Request, Tables};
use crate::model::State;

/// Takes solutions, from any thread.
pub(super) type Collect<'a> = dyn Fn(Vec<String>) -> ControlFlow<()> + Sync + 'a;

impl Tables<'_> {
    pub(super) fn list(
        &mut self,
        start: &State,
        request: &Request<'_>,
        stride: usize,
        collect: &Collect<'_>,
    ) -> Result<(), Unsettled> {
        let (start, journal) = (self.space.pack(start), request.journal);
        let Some((shortest, slack)) = journal.progress().best_length().zip(request.options.slack) else {
            return Ok(());
        };
        let longest = shortest.saturating_add(slack).min(request.options.max_length.unwrap_or(usize::MAX));
        let (line, earlier) = {
            let list = &journal.progress().list;
            (list.line, list.solutions.clone())
        };
        if earlier.iter().any(|turns| collect(journal.checked(&self.space, turns)).is_break()) {
            return Err(Stop::Cancelled.into());
        }
        let mut is_followed = request.budget.checkpoint().is_some();
        for length in (shortest..=longest).step_by(stride).filter(|&length| length >= line.length) {
            request.check_length(length)?;
            self.prepare_ball(request, length, 1, |space, distance| space.turns.sequences(distance))?;
            let line = Frontline { length, cursor: line.cursor.filter(|_| length == line.length) };
            is_followed = self.list_length(&start, request, line, length - shortest, is_followed, collect)?;
        }
        Ok(())
    }

    /// If `is_followed`, the journal keeps up with the list. The result says whether it still does.
    fn list_length(
        &self,
        start: &[u8],
        request: &Request<'_>,
        Frontline { length, cursor }: Frontline,
        slack: usize,
        is_followed: bool,
        collect: &Collect<'_>,
    ) -> Result<bool, Stop> {
        let (journal, meeting) = (request.journal, self.meeting(start, request, length, slack));
        let prefixes = meeting.prefixes(cursor.map(|cursor| cursor.depth));
        let depth = prefixes.first().map_or(0, |prefix| prefix.turns.len());
        let first = cursor.filter(|cursor| cursor.depth == depth).map_or(0, |cursor| cursor.below as usize);
        // With a larger ball the prefixes can be shorter than the cursor's, and then the length starts again.
        let reported: HashSet<Vec<u16>> = journal.progress().list.solutions.iter().cloned().collect();
        // Solutions that the journal does not have yet, with the numbers of their prefixes.
        let pending = Mutex::new(is_followed.then(Vec::new));
        let pending = || pending.lock().unwrap_or_else(PoisonError::into_inner);
        let hand_over = |done: usize, line: Frontline| {
            if let Some(pending) = &mut *pending() {
                let list = &mut journal.progress().list;
                let ready = pending.extract_if(.., |(number, _): &mut (usize, Vec<u16>)| *number < done);
                list.solutions.extend(ready.map(|(_, turns)| turns));
                list.line = line;
            }
            journal.keep_in_touch();
        };
        let watch = |done: usize| {
            hand_over(done, Frontline { length, cursor: Some(Cursor { depth, below: done as u64 }) });
            Ok(())
        };
        let ending = meeting.find_all(&prefixes, first, &watch, |number, turns| {
            if reported.contains(turns) {
                return Ok(());
            }
            {
                let mut pending = pending();
                pending.take_if(|pending| !journal.progress().list.has_room(pending.len() + 1));
                pending.iter_mut().for_each(|pending| pending.push((number, turns.to_vec())));
            }
            if collect(journal.checked(meeting.space, turns)).is_break() {
                Err(End::Satisfied)
            } else {
                Ok(())
            }
        });
        ending.map_err(|end| match end {
            End::Stopped(stop) => stop,
            End::Satisfied => Stop::Cancelled,
        })?;
        hand_over(usize::MAX, Frontline { length: length + 1, cursor: None });
        Ok(pending().is_some())
    }
}
