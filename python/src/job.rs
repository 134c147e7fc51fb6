//! A request on a thread of its own. It never touches the interpreter: all that it has to say waits in a queue.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Duration;

use deosil::base::{Cancel, Stopwatch};
use deosil::host::{Disk, Files};
use deosil::{Context, Host};
use deosil_command::Limits;
use parking_lot::Mutex;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::input_error;
use crate::report::Report;

/// With so many events waiting, the work waits too. So a list of solutions need not fit the memory.
const WAITING_EVENTS: usize = 1024;
/// Python gets a chance to handle Ctrl-C this often.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a cancelled request is waited for. One that takes longer to save its files ends by itself.
const GRACE: Duration = Duration::from_millis(700);
/// As much as the engines' own threads have.
const STACK_BYTES: usize = 16 << 20;

pub(crate) type Work = Box<dyn FnOnce(&Worker) -> deosil::Result<()> + Send>;

/// The work of a request that has one report.
pub(crate) fn reporting<R: Into<Report>>(
    run: impl FnOnce(&Context) -> deosil::Result<R> + Send + 'static,
) -> Work {
    reporting_all(|context| Ok([run(context)?]))
}

pub(crate) fn reporting_all<R: Into<Report>, All: IntoIterator<Item = R>>(
    run: impl FnOnce(&Context) -> deosil::Result<All> + Send + 'static,
) -> Work {
    Box::new(|worker| {
        run(&worker.context)?.into_iter().for_each(|report| worker.report(report));
        Ok(())
    })
}

/// The same for one whose report is kept if its files cannot be written.
pub(crate) fn keeping<R: Into<Report>>(
    run: impl FnOnce(&Context) -> deosil::Result<(R, deosil::Result<()>)> + Send + 'static,
) -> Work {
    Box::new(|worker| {
        let (report, written) = run(&worker.context)?;
        worker.report(report);
        written
    })
}

pub(crate) enum Event {
    Note(String),
    Progress(String),
    Solution(Vec<String>),
    /// What a game says to its player, and its wish for a line.
    Say(String),
    Ask,
    Report(Report),
    End(deosil::Result<()>),
    Panic(String),
}

struct QueueHost {
    disk: Disk,
    events: SyncSender<Event>,
    cancel: Cancel,
    wants_progress: bool,
}

impl Host for QueueHost {
    fn files(&self) -> &dyn Files {
        &self.disk
    }

    fn note(&self, note: &str) {
        let _ = self.events.send(Event::Note(note.to_owned()));
    }

    fn progress_note(&self, note: &str) {
        self.progress(note);
    }

    fn progress(&self, line: &str) {
        // A listener that lags misses some lines, and never slows the search.
        if self.wants_progress {
            let _ = self.events.try_send(Event::Progress(line.to_owned()));
        }
    }

    fn wants_interim_solutions(&self) -> bool {
        self.wants_progress
    }

    fn interim_solution(&self, line: &str) {
        self.progress(line);
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

/// What a request works with.
pub(crate) struct Worker {
    pub(crate) context: Context,
    pub(crate) limits: Arc<Limits>,
    events: SyncSender<Event>,
    lines: Mutex<Receiver<String>>,
}

impl Worker {
    /// Says whether anyone still listens.
    pub(crate) fn tell(&self, event: Event) -> bool {
        self.events.send(event).is_ok()
    }

    pub(crate) fn report(&self, report: impl Into<Report>) {
        self.tell(Event::Report(report.into()));
    }

    /// A line from the player, unless the game is over.
    pub(crate) fn ask(&self) -> Option<String> {
        self.tell(Event::Ask);
        self.lines.lock().recv().ok()
    }
}

#[pyclass(frozen, module = "deosil._native")]
pub(crate) struct Job {
    events: Mutex<Receiver<Event>>,
    lines: Mutex<Option<Sender<String>>>,
    cancel: Cancel,
}

impl Job {
    pub(crate) fn start(work: Work, limits: Arc<Limits>, wants_progress: bool) -> PyResult<Self> {
        let (events, queue) = mpsc::sync_channel(WAITING_EVENTS);
        let (typed, lines) = mpsc::channel();
        let cancel = Cancel::default();
        let host = QueueHost {
            disk: Disk::default(),
            events: events.clone(),
            cancel: cancel.clone(),
            wants_progress,
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let worker =
                Worker { context: limits.context(Arc::new(host)), limits, events, lines: Mutex::new(lines) };
            // Nothing of the request is used after a panic, but for a kept solver, which is then dropped.
            let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&worker)));
            worker.tell(ending.map_or_else(|panic| Event::Panic(message_of(&*panic)), Event::End));
        })?;
        Ok(Self { events: Mutex::new(queue), lines: Mutex::new(Some(typed)), cancel })
    }
}

fn message_of(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned()
}

#[pymethods]
impl Job {
    /// The kind of the next event and its content. It waits for a moment at most, and the kind is then `pause`.
    fn next(&self, py: Python<'_>) -> PyResult<(&'static str, Py<PyAny>)> {
        let ready = self.events.lock().try_recv();
        Ok(match ready.or_else(|_| py.detach(|| self.events.lock().recv_timeout(PAUSE))) {
            Ok(Event::Note(note)) => ("note", note.into_py_any(py)?),
            Ok(Event::Progress(line)) => ("progress", line.into_py_any(py)?),
            Ok(Event::Solution(moves)) => ("solution", moves.into_py_any(py)?),
            Ok(Event::Say(text)) => ("say", text.into_py_any(py)?),
            Ok(Event::Ask) => ("ask", py.None()),
            Ok(Event::Report(report)) => ("report", report.into_py_any(py)?),
            Ok(Event::End(Ok(()))) | Err(RecvTimeoutError::Disconnected) => ("end", py.None()),
            Ok(Event::End(Err(error))) => ("error", input_error(error).into_py_any(py)?),
            Ok(Event::Panic(message)) => {
                ("error", PyRuntimeError::new_err(format!("a fault in deosil: {message}")).into_py_any(py)?)
            }
            Err(RecvTimeoutError::Timeout) => ("pause", py.None()),
        })
    }

    /// Gives the line that was asked for. `None` ends the game.
    fn answer(&self, line: Option<String>) {
        let mut lines = self.lines.lock();
        *lines = lines.take().filter(|lines| line.is_some_and(|line| lines.send(line).is_ok()));
    }

    /// Stops work that has not ended, and waits a little for it to write its files.
    fn cancel(&self, py: Python<'_>) {
        self.cancel.cancel();
        self.answer(None);
        py.detach(|| {
            let (clock, events) = (Stopwatch::start(), self.events.lock());
            while let Some(left) = GRACE.checked_sub(clock.elapsed()) {
                if matches!(events.recv_timeout(left), Ok(Event::End(_) | Event::Panic(_)) | Err(_)) {
                    break;
                }
            }
        });
    }
}
