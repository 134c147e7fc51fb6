//! Runs one command for the server. The order comes as a line on standard input. Answers go to standard output as
//! usual, and progress, notes, errors and written files go to standard error as lines of JSON.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use deosil::host::{Files, MemoryFiles};
use deosil::{Error, Host, Result};

use super::protocol::{Content, Remark, json_line};
use super::{PROGRESS_GAP, Route, Throttle};
use crate::commands::{Commands, Family};
use crate::session::{BAD_INPUT, Session};
use crate::terminal::{INTERRUPTED, Interrupt, Printer, Spinner};

/// The first argument that makes this program a worker.
pub(crate) const COMMAND: &str = "web-worker";
/// How long a worker that was told to stop may go on, should the server be gone and unable to kill it.
const LAST_MOMENTS: Duration = Duration::from_secs(5);

struct WorkerHost {
    /// Those of the request. The disk is out of reach.
    files: MemoryFiles,
    interrupt: Arc<Interrupt>,
    telling: Throttle,
}

impl Host for WorkerHost {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, note: &str) {
        tell(&Remark::Note(note.to_owned()));
    }

    fn progress(&self, line: &str) {
        if self.telling.is_due() {
            tell(&Remark::Progress(line.to_owned()));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.interrupt.is_raised()
    }
}

fn tell(remark: &Remark) {
    let _ = io::stderr().write_all(json_line(remark).as_bytes());
}

fn tell_error(error: &Error) {
    tell(&Remark::Error(error.into()));
}

pub(crate) fn run() -> u8 {
    let (Route { command, flags }, files) = match read_order() {
        Ok(order) => order,
        Err(error) => {
            tell_error(&error);
            return BAD_INPUT;
        }
    };
    let interrupt = Arc::new(Interrupt::default());
    stop_when_input_closes(interrupt.clone());
    let telling = Throttle::new(PROGRESS_GAP);
    let host = Arc::new(WorkerHost { files, interrupt: interrupt.clone(), telling });
    let printer = Printer::new(true, Arc::new(Spinner::new()));
    let mut session = Session::new(flags, host.clone(), interrupt, printer);
    let result = command.run(&mut session);
    for file in host.files.written() {
        tell(&Remark::File(file.name, Content::encode(file.bytes)));
    }
    session.finish(result, tell_error)
}

/// The server closes this input to stop the work, and so does its own end.
fn stop_when_input_closes(interrupt: Arc<Interrupt>) {
    std::thread::spawn(move || {
        let _ = io::stdin().read(&mut [0]);
        interrupt.raise();
        std::thread::sleep(LAST_MOMENTS);
        std::process::exit(INTERRUPTED.into());
    });
}

fn read_order() -> Result<(Route<Family>, MemoryFiles)> {
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    Route::read(
        serde_json::from_str(&line).map_err(|_| Error::new("this command is for `deosil web` alone"))?,
    )
}
