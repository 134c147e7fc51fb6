//! The file of `--checkpoint`. It holds an engine's notes for each problem of one request, and one engine's body.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::{Budget, Checkpoint, Error, ErrorKind, Record, Result, Stopwatch};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Job;
use crate::host::Host;
use crate::shard::Problem;
use crate::store::record::{self, Body, Fault};
use crate::store::{cannot_write, folder_of, sweep_drafts};

const KIND: &str = "checkpoint";
/// Saving takes about a twentieth of the time, as long as a pause and the save after it fit in `MOST_LOST`.
const WORK_FOR_SAVING: u32 = 20;
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const MOST_LOST: Duration = Duration::from_secs(45);
const READ_BUFFER_BYTES: usize = 1 << 20;

/// When an engine's save reaches the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    /// The engine saves only when that is due, and may write a body.
    AtOnce,
    /// The engine writes no body, and saves as often as it likes. Its notes wait for the next write that is due.
    WhenDue,
}

#[derive(Deserialize, Serialize)]
struct Header {
    of: Problem,
    /// How far the present pass through the problems has come: those before this one have had their time.
    next: usize,
    /// The seconds that that one has had.
    spent: f64,
    /// By the problem's number, from 0.
    notes: BTreeMap<String, Box<RawValue>>,
}

struct State {
    header: Header,
    body: Option<Body>,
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
    /// Opens the file, or makes it.
    pub(crate) fn open(
        path: Option<&Path>,
        problem: impl FnOnce() -> Problem,
        saving: Saving,
        job: &Job<'_>,
    ) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        let path = job.files.claim_checkpoint(path)?;
        let problem = problem();
        let saved = read(&path, &problem, job.context.threads())?;
        sweep_drafts(folder_of(&path));
        // A path that cannot be written should fail now, and not after hours.
        let unwritable = |error: io::Error| cannot_write(&path, &error);
        let (header, body) = match saved {
            Some((header, body)) => {
                tempfile::tempfile_in(folder_of(&path)).map_err(unwritable)?;
                job.context.host.progress_note(&format!("resuming from {}", path.display()));
                (header, Some(body))
            }
            None => {
                let header = Header { of: problem, next: 0, spent: 0.0, notes: BTreeMap::new() };
                record::write(&path, KIND, &header, true, |_| Ok(())).map_err(unwritable)?;
                (header, None)
            }
        };
        let state = Mutex::new(State {
            header,
            body,
            spent_earlier: Duration::ZERO,
            problem_clock: Stopwatch::start(),
            pause: LEAST_PAUSE,
            pause_clock: None,
            has_warned: false,
        });
        Ok(Self(Some(Arc::new(CheckpointFile { path, saving, host: job.context.host.clone(), state }))))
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

    /// Writes what has waited. Unless the request was cancelled, the next begins a new pass, with new time.
    pub(crate) fn close(self, job: &Job<'_>) {
        let Some(file) = self.0.filter(|file| file.saving == Saving::WhenDue) else { return };
        let mut state = file.state.lock();
        if !job.is_cancelled() {
            state.header.next = 0;
            state.header.spent = 0.0;
        }
        file.write(&mut state, &mut |_| Ok(()));
    }
}

/// `None` if there is no checkpoint yet. An empty file counts as none.
fn read(path: &Path, problem: &Problem, threads: usize) -> Result<Option<(Header, Body)>> {
    if std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(None);
    }
    let refusal = |kind: ErrorKind, fault: &str| {
        Error::of_kind(kind, format!("{} {fault}", path.display()))
            .with_help("it is left as it is; name another file, or remove it to start again")
    };
    let opened = record::open::<Header>(path, KIND, threads).and_then(|(header, mut body)| {
        if header.of.is(problem) {
            body.verify()?;
        }
        Ok((header, body))
    });
    let fault = match opened {
        Ok((header, body)) if header.of.is(problem) => return Ok(Some((header, body))),
        Ok((header, _)) => format!("is the checkpoint of another problem: {}", header.of.against(problem)),
        Err(Fault::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(Fault::Unreadable(error)) => {
            return Err(refusal(ErrorKind::Io, &format!("cannot be read: {error}")));
        }
        Err(Fault::Foreign) => "is not a checkpoint".to_owned(),
        Err(Fault::Version(version)) => {
            format!("is a checkpoint of version {version}, which this release cannot read")
        }
        Err(Fault::Damaged) => "is a damaged checkpoint".to_owned(),
    };
    Err(refusal(ErrorKind::Invalid, &fault))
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
        let result = record::write(&self.path, KIND, &state.header, true, body);
        if let Err(error) = &result
            && !state.has_warned
        {
            let error = cannot_write(&self.path, error);
            self.host.note(&format!("{}; the last checkpoint stays, and the work goes on", error.message()));
        }
        state.has_warned = result.is_err();
        state.pause = pause_after(clock.elapsed());
        state.pause_clock = Some(Stopwatch::start());
    }
}

impl Checkpoint for ProblemCheckpoint {
    fn open(&self) -> Option<Record> {
        let mut state = self.file.state.lock();
        let notes = state.header.notes.get(&self.number.to_string())?.get().to_owned();
        Some(match state.body.take() {
            Some(body) => Record::new(notes, BufReader::with_capacity(READ_BUFFER_BYTES, body)),
            None => Record::new(notes, io::empty()),
        })
    }

    fn due_in(&self) -> Duration {
        self.file.state.lock().due_in()
    }

    fn save(&self, notes: &str, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let Ok(notes) = RawValue::from_string(notes.to_owned()) else { return };
        let may_wait = self.file.saving == Saving::WhenDue;
        let mut state = self.file.state.lock();
        state.header.notes.insert(self.number.to_string(), notes);
        if may_wait && self.number == state.header.next {
            let spent = state.spent_earlier.saturating_add(state.problem_clock.elapsed());
            state.header.spent = spent.as_secs_f64();
        }
        if !may_wait || state.due_in().is_zero() {
            self.file.write(&mut state, body);
        }
    }
}
