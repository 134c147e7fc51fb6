//! Runs a route on the caller's thread, for a browser that has neither a server nor processes.

use std::sync::Arc;
use std::time::Duration;

use deosil::host::{Files, MemoryFiles};
use deosil::{Error, Host, Result};
use parking_lot::Mutex;

use super::protocol::{Content, Ending, json_line, reports};
use super::{PROGRESS_GAP, Route, Throttle};
use crate::commands::{Commands, OtherFamily, TwistyFamily};
use crate::session::{BAD_INPUT, Session};
use crate::terminal::{Interrupt, Printer};

/// Asking a page whether to stop takes about a millisecond, so it is asked no more often.
const STOP_GAP: Duration = Duration::from_millis(100);

/// Whoever waits for a route's answer.
pub trait Listener: Send + Sync + 'static {
    /// Takes a line on how the work goes.
    fn progress(&self, line: &str);

    /// Whether to stop, and give the best answer so far.
    fn wants_stop(&self) -> bool;
}

struct ListenerHost<L> {
    listener: L,
    files: MemoryFiles,
    notes: Mutex<Vec<String>>,
    interrupt: Arc<Interrupt>,
    telling: Throttle,
    asking: Throttle,
}

impl<L: Listener> Host for ListenerHost<L> {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, note: &str) {
        self.notes.lock().push(note.to_owned());
    }

    fn progress(&self, line: &str) {
        if self.telling.is_due() {
            self.listener.progress(line);
        }
    }

    fn is_cancelled(&self) -> bool {
        if !self.interrupt.is_raised() && self.asking.is_due() && self.listener.wants_stop() {
            self.interrupt.raise();
        }
        self.interrupt.is_raised()
    }
}

/// Runs a twisty order, which is JSON with `command`, `request` and `limits`, and gives the server's response to it.
pub fn respond_to_twisty(order: &str, listener: impl Listener) -> String {
    respond::<TwistyFamily>(order, listener)
}

/// The same for the other families.
pub fn respond_to_others(order: &str, listener: impl Listener) -> String {
    respond::<OtherFamily>(order, listener)
}

fn respond<C: Commands>(order: &str, listener: impl Listener) -> String {
    let ending = run::<C>(order, listener).unwrap_or_else(|error| Ending {
        error: Some((&error).into()),
        exit: Some(BAD_INPUT),
        ..Ending::default()
    });
    json_line(&ending)
}

fn run<C: Commands>(order: &str, listener: impl Listener) -> Result<Ending> {
    let order =
        serde_json::from_str(order).map_err(|error| Error::new(format!("this is no order: {error}")))?;
    let (Route { command, flags }, files) = Route::<C>::read(order)?;
    let host = Arc::new(ListenerHost {
        listener,
        files,
        notes: Mutex::default(),
        interrupt: Arc::default(),
        telling: Throttle::new(PROGRESS_GAP),
        asking: Throttle::new(STOP_GAP),
    });
    let mut session = Session::new(flags, host.clone(), host.interrupt.clone(), Printer::in_memory());
    let result = command.run(&mut session);
    let answers = reports(&session.printer.take_printed()).expect("every report is JSON");
    let mut error = None;
    let exit = session.finish(result, |fault| error = Some(fault.into()));
    let files = host.files.written().into_iter().map(|file| (file.name, Content::encode(file.bytes)));
    let notes = std::mem::take(&mut *host.notes.lock());
    Ok(Ending { answers, notes, files: files.collect(), error, exit: Some(exit) })
}
