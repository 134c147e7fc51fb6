//! The file of `--checkpoint`. It holds an engine's notes for each problem of one request, and one engine's body.

mod header;
mod notes;

use std::cmp::Ordering;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::{Budget, Checkpoint, Error, ErrorKind, Record, Result, Stopwatch};
use parking_lot::Mutex;
use serde_json::value::RawValue;

use super::Job;
use crate::host::Host;
use crate::shard::Problem;
use crate::store::record::{self, Body, Fault};
use crate::store::{Lock, cannot_write, folder_of, sweep_drafts};
use header::{Header, KIND, refusal, refusal_for};
use notes::Notes;

/// Saving takes about a twentieth of the time, as long as a pause and the save after it fit in `MOST_LOST`.
const WORK_FOR_SAVING: u32 = 20;
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const MOST_LOST: Duration = Duration::from_secs(45);
const READ_BUFFER_BYTES: usize = 1 << 20;

/// When an engine's save reaches the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    /// There is one problem. The engine saves only when that is due, and may write a body.
    AtOnce,
    /// The engine writes no body, and saves as often as it likes. Its notes wait for the next write that is due.
    WhenDue { problems: usize },
}

struct State {
    lock: Lock,
    header: Header,
    body: Option<Body>,
    /// Whether the file is still empty.
    is_new: bool,
    /// Whether the engine has been given notes of an earlier run.
    is_resumed: bool,
    /// The time that the present problem had in earlier runs.
    spent_earlier: Duration,
    /// The time that it has had in this one.
    problem_clock: Stopwatch,
    /// The work between the last write and the next.
    pause: Duration,
    /// `None` until the engine first asks, so that its set-up does not use up the first pause.
    pause_clock: Option<Stopwatch>,
    has_warned: bool,
}

struct CheckpointFile {
    path: PathBuf,
    saving: Saving,
    host: Arc<dyn Host>,
    state: Mutex<State>,
}

/// A request's checkpoint, or the lack of one.
pub(crate) struct Resumption(Option<Arc<CheckpointFile>>);

/// What the engine sees while it works on one problem.
struct ProblemCheckpoint {
    file: Arc<CheckpointFile>,
    number: usize,
}

impl Resumption {
    /// Locks the file, and reads it. A new one gets its content only once the engine has accepted its arguments.
    pub(crate) fn open(
        path: Option<&Path>,
        problem: impl FnOnce() -> Problem,
        saving: Saving,
        job: &Job<'_>,
    ) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        let path = job.files.claim_checkpoint(path)?;
        // Opening a pipe would wait for ever.
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refusal_for(&path, Fault::Foreign));
        }
        // A path that cannot be written should fail now, and not after hours.
        let unwritable = |error: io::Error| cannot_write(&path, &error);
        let Some(lock) = Lock::take(&path).map_err(unwritable)? else {
            let error = Error::of_kind(ErrorKind::Io, format!("{} is in use by another run", path.display()));
            return Err(error.with_help("wait for that run to end, or name another file"));
        };
        let problems = match saving {
            Saving::AtOnce => 1,
            Saving::WhenDue { problems } => problems,
        };
        let notes = Notes::new(folder_of(&path), problems);
        let mut header = Header { of: problem(), next: 0, spent: 0.0, notes };
        let is_new = lock.file().metadata().is_ok_and(|file| file.len() == 0);
        let body =
            if is_new { None } else { Some(header.resume(lock.file(), &path, job.context.threads())?) };
        sweep_drafts(folder_of(&path));
        tempfile::tempfile_in(folder_of(&path)).map_err(unwritable)?;
        if !is_new {
            job.context.host.progress_note(&format!("resuming from {}", path.display()));
        }
        let state = Mutex::new(State {
            lock,
            header,
            body,
            is_new,
            is_resumed: false,
            spent_earlier: Duration::ZERO,
            problem_clock: Stopwatch::start(),
            pause: LEAST_PAUSE,
            pause_clock: None,
            has_warned: false,
        });
        Ok(Self(Some(Arc::new(CheckpointFile { path, saving, host: job.context.host.clone(), state }))))
    }

    pub(crate) fn has_file(&self) -> bool {
        self.0.is_some()
    }

    /// The budget of problem `number`, less the time that it has had in this pass. Problems come in rising order.
    pub(crate) fn budget(&self, number: usize, job: &mut Job<'_>) -> Budget {
        let budget = job.budget();
        let Some(file) = &self.0 else { return budget };
        let mut state = file.state.lock();
        let spent = match number.cmp(&state.header.next) {
            Ordering::Less => Duration::MAX,
            Ordering::Equal => Duration::try_from_secs_f64(state.header.spent).unwrap_or_default(),
            Ordering::Greater => Duration::ZERO,
        };
        if number >= state.header.next {
            state.header.next = number;
            state.spent_earlier = spent;
            state.problem_clock = Stopwatch::start();
        }
        let left = budget.time_left().map_or(Duration::MAX, |left| left.saturating_sub(spent));
        budget.within(left).with_checkpoint(Arc::new(ProblemCheckpoint { file: file.clone(), number }))
    }

    /// Names the file in an engine's error, if that is about what the file holds.
    pub(crate) fn explain(&self, error: Error) -> Error {
        match &self.0 {
            // An engine tests its arguments before it opens the checkpoint.
            Some(file) if error.kind() == ErrorKind::Invalid && file.state.lock().is_resumed => {
                refusal(&file.path, ErrorKind::Invalid, &format!("cannot be resumed: {}", error.message()))
            }
            _ => error,
        }
    }

    /// Writes what has waited. After a whole pass, the next request begins a new one, with new time.
    pub(crate) fn close(&self, is_pass_whole: bool) {
        let Some(file) = &self.0 else { return };
        let mut state = file.state.lock();
        if is_pass_whole {
            state.header.next = 0;
            state.header.spent = 0.0;
        }
        file.write(&mut state, &mut |_| Ok(()));
    }
}

/// However slow the disk, half of the time is left for the work.
fn pause_after(save: Duration) -> Duration {
    (save * WORK_FOR_SAVING).min(MOST_LOST.saturating_sub(save)).max(save).max(LEAST_PAUSE)
}

impl State {
    fn due_in(&mut self) -> Duration {
        let clock = self.pause_clock.get_or_insert_with(Stopwatch::start);
        self.pause.saturating_sub(clock.elapsed())
    }
}

impl CheckpointFile {
    fn write(&self, state: &mut State, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let clock = Stopwatch::start();
        match record::write(&self.path, KIND, &state.header, true, body) {
            Ok(file) => {
                state.lock.pass_to(file);
                state.has_warned = false;
            }
            Err(error) => self.warn(state, &error),
        }
        state.is_new = false;
        state.pause = pause_after(clock.elapsed());
        state.pause_clock = Some(Stopwatch::start());
    }

    fn warn(&self, state: &mut State, error: &io::Error) {
        if !std::mem::replace(&mut state.has_warned, true) {
            let error = cannot_write(&self.path, error);
            self.host.note(&format!("{}; the last checkpoint stays, and the work goes on", error.message()));
        }
    }
}

impl Checkpoint for ProblemCheckpoint {
    fn open(&self) -> Option<Record> {
        let mut state = self.file.state.lock();
        if state.is_new {
            self.file.write(&mut state, &mut |_| Ok(()));
            state.pause_clock = None;
        }
        // Notes that cannot be read back are only worked out again.
        let notes = state.header.notes.get(self.number).ok()??;
        state.is_resumed = true;
        Some(match state.body.take().filter(|_| self.file.saving == Saving::AtOnce) {
            Some(body) => Record::new(notes, BufReader::with_capacity(READ_BUFFER_BYTES, body)),
            None => Record::new(notes, io::empty()),
        })
    }

    fn due_in(&self) -> Duration {
        self.file.state.lock().due_in()
    }

    fn save(&self, notes: &str, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let Ok(notes) = RawValue::from_string(notes.to_owned()) else { return };
        let may_wait = self.file.saving != Saving::AtOnce;
        let mut state = self.file.state.lock();
        if let Err(error) = state.header.notes.set(self.number, notes) {
            self.file.warn(&mut state, &error);
        }
        if may_wait && self.number == state.header.next {
            let spent = state.spent_earlier.saturating_add(state.problem_clock.elapsed());
            state.header.spent = spent.as_secs_f64();
        }
        if !may_wait || state.due_in().is_zero() {
            self.file.write(&mut state, body);
        }
    }
}
