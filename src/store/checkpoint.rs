//! The file of `--checkpoint`. It holds an engine's notes for each problem of one command, and one engine's body.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use clap::Args;
use deosil_base::wording::printable;
use deosil_base::{Budget, Checkpoint, Error, Record, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::record::{self, Body, Fault};
use crate::files;
use crate::problem::Problem;
use crate::run::Run;

const KIND: &str = "checkpoint";
/// Saving takes about a twentieth of the time, as long as a pause and the save after it fit in `MOST_LOST`.
const WORK_FOR_SAVING: u32 = 20;
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const MOST_LOST: Duration = Duration::from_secs(45);

#[derive(Args)]
pub(crate) struct Resumable {
    /// Save progress to this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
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
    /// When the present problem would have begun, had it run without a break.
    began: Instant,
    /// `None` until the engine first asks, so that its set-up does not use up the first pause.
    due: Option<Instant>,
    has_warned: bool,
}

struct File {
    path: PathBuf,
    /// Whether an engine's save may wait for the next that is due. It then has no body.
    is_batched: bool,
    state: Mutex<State>,
}

/// A command's checkpoint, or the lack of one.
pub(crate) struct Keeper(Option<Arc<File>>);

/// What the engine sees while it works on one problem.
struct Slot(Arc<File>, usize);

impl Resumable {
    pub(crate) fn is_given(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Opens the file, or makes it. With `is_batched`, the engine writes no body and may save as often as it likes.
    pub(crate) fn open(
        &self,
        problem: impl FnOnce() -> Problem,
        is_batched: bool,
        run: &Run,
    ) -> Result<Keeper> {
        let Some(path) = &self.checkpoint else { return Ok(Keeper(None)) };
        let (path, problem) = (files::claim(path, "--checkpoint")?, problem());
        let saved = read(&path, &problem, run.threads())?;
        let is_new = saved.is_none();
        let (header, body) = saved.map_or_else(
            || (Header { of: problem, next: 0, spent: 0.0, notes: BTreeMap::new() }, None),
            |(header, body)| (header, Some(body)),
        );
        record::sweep_drafts(files::folder_of(&path));
        // A path that cannot be written should fail now, and not after hours.
        let trial = if is_new {
            record::write(&path, KIND, &header, true, |_| Ok(()))
        } else {
            tempfile::tempfile_in(files::folder_of(&path)).map(drop)
        };
        trial.map_err(|error| files::cannot_write(&path, &error))?;
        if !is_new && !run.flags.quiet {
            run.note(&format!("resuming from {}", path.display()));
        }
        let state = State { header, body, began: Instant::now(), due: None, has_warned: false };
        Ok(Keeper(Some(Arc::new(File { path, is_batched, state: state.into() }))))
    }
}

/// `None` if there is no checkpoint yet. An empty file counts as none.
fn read(path: &Path, problem: &Problem, threads: usize) -> Result<Option<(Header, Body)>> {
    if std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(None);
    }
    let opened = record::open::<Header>(path, KIND, threads).and_then(|(header, mut body)| {
        if header.of.is(problem) {
            body.verify()?;
        }
        Ok((header, body))
    });
    let fault = match opened {
        Ok(saved) if saved.0.of.is(problem) => return Ok(Some(saved)),
        Ok((header, _)) => format!("is the checkpoint of another problem: {}", header.of.against(problem)),
        Err(Fault::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(Fault::Unreadable(error)) => format!("cannot be read: {error}"),
        Err(Fault::Foreign) => "is not a checkpoint".to_owned(),
        Err(Fault::Version(version)) => {
            format!("is a checkpoint of version {version}, which this release cannot read")
        }
        Err(Fault::Damaged) => "is a damaged checkpoint".to_owned(),
    };
    Err(Error::new(format!("{} {fault}", path.display()))
        .with_help("it is left as it is; name another file, or remove it to start again"))
}

impl Keeper {
    /// The budget of problem `number`, less the time that it has had in this pass. Problems come in rising order.
    pub(crate) fn budget(&self, number: usize, run: &mut Run) -> Budget {
        let budget = run.budget();
        let Some(file) = &self.0 else { return budget };
        let mut state = file.state();
        let spent = match number.cmp(&state.header.next) {
            std::cmp::Ordering::Less => Duration::MAX,
            std::cmp::Ordering::Equal => Duration::try_from_secs_f64(state.header.spent).unwrap_or_default(),
            std::cmp::Ordering::Greater => Duration::ZERO,
        };
        if number >= state.header.next {
            (state.header.next, state.began) =
                (number, Instant::now().checked_sub(spent).unwrap_or(state.began));
        }
        let left = budget.time_left().map_or(Duration::MAX, |left| left.saturating_sub(spent));
        budget.within(left).with_checkpoint(Arc::new(Slot(file.clone(), number)))
    }

    /// Writes what has waited. Unless the run was interrupted, the next begins a new pass, with new time.
    pub(crate) fn close(self, run: &Run) {
        let Some(file) = self.0.filter(|file| file.is_batched) else { return };
        let mut state = file.state();
        if !run.is_interrupted() {
            (state.header.next, state.header.spent) = (0, 0.0);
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
        self.due.get_or_insert_with(|| Instant::now() + LEAST_PAUSE).saturating_duration_since(Instant::now())
    }
}

impl File {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, state: &mut State, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let began = Instant::now();
        let result = record::write(&self.path, KIND, &state.header, true, body);
        if let Err(error) = &result
            && !state.has_warned
        {
            let error = files::cannot_write(&self.path, error);
            let _ = writeln!(
                io::stderr(),
                "note: {}; the last checkpoint stays, and the work goes on",
                printable(error.message())
            );
        }
        state.has_warned = result.is_err();
        state.due = Some(Instant::now() + pause_after(began.elapsed()));
    }
}

impl Checkpoint for Slot {
    fn open(&self) -> Option<Record> {
        let mut state = self.0.state();
        let notes = state.header.notes.get(&self.1.to_string())?.get().to_owned();
        Some(match state.body.take() {
            Some(body) => Record::new(notes, BufReader::with_capacity(1 << 20, body)),
            None => Record::new(notes, io::empty()),
        })
    }

    fn due_in(&self) -> Duration {
        self.0.state().due_in()
    }

    fn save(&self, notes: &str, body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        let (Self(file, number), Ok(notes)) = (self, RawValue::from_string(notes.to_owned())) else { return };
        let mut state = file.state();
        state.header.notes.insert(number.to_string(), notes);
        if file.is_batched && *number == state.header.next {
            state.header.spent = state.began.elapsed().as_secs_f64();
        }
        if !file.is_batched || state.due_in().is_zero() {
            file.write(&mut state, body);
        }
    }
}
