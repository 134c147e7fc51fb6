//! Runs one command for the server. The order comes as a line on standard input. Answers go to standard output as
//! usual, and progress, notes, errors and written files go to standard error as lines of JSON.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use deosil::base::Stopwatch;
use deosil::base::wording::quoted;
use deosil::host::{Files, MemoryFiles};
use deosil::{Error, Host, Result};
use parking_lot::Mutex;

use crate::cli::Cli;
use crate::flags::{Flags, bad_flag};
use crate::session::{BAD_INPUT, Session};
use crate::terminal::{INTERRUPTED, Interrupt, Spinner};
use crate::web::protocol::{Content, Limits, Order, Remark, json_line};

/// The server is told of progress no more often.
const LEAST_GAP: Duration = Duration::from_millis(50);
/// How long a worker that was told to stop may go on, should the server be gone and unable to kill it.
const LAST_MOMENTS: Duration = Duration::from_secs(5);

struct WorkerHost {
    /// Those of the request. The disk is out of reach.
    files: MemoryFiles,
    interrupt: Arc<Interrupt>,
    since_progress: Mutex<Stopwatch>,
}

impl Host for WorkerHost {
    fn files(&self) -> &dyn Files {
        &self.files
    }

    fn note(&self, note: &str) {
        tell(&Remark::Note(note.to_owned()));
    }

    fn progress(&self, line: &str) {
        let mut clock = self.since_progress.lock();
        if clock.elapsed() > LEAST_GAP {
            *clock = Stopwatch::start();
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
    let (Cli { command, flags }, files) = match read_order() {
        Ok(order) => order,
        Err(error) => {
            tell_error(&error);
            return BAD_INPUT;
        }
    };
    let interrupt = Arc::new(Interrupt::default());
    stop_when_input_closes(interrupt.clone());
    let since_progress = Mutex::new(Stopwatch::start());
    let host = Arc::new(WorkerHost { files, interrupt: interrupt.clone(), since_progress });
    let mut session = Session::new(flags, host.clone(), interrupt, Arc::new(Spinner::new()));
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

fn read_order() -> Result<(Cli, MemoryFiles)> {
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let Order { command, request, limits } =
        serde_json::from_str(&line).map_err(|_| Error::new("this command is for `deosil web` alone"))?;
    let mut files = MemoryFiles::default();
    for (name, content) in request.files {
        let bytes = content.decode().map_err(|error| {
            Error::new(format!("the file {} is not valid base64: {error}", quoted(&name)))
        })?;
        files = files.with(name, bytes);
    }
    let words = ["deosil".to_owned()].into_iter().chain(command).chain(request.arguments);
    let mut cli = Cli::try_parse_from(words).map_err(bad_flag)?;
    confine(&mut cli.flags, limits);
    Ok((cli, files))
}

fn confine(flags: &mut Flags, limits: Limits) {
    flags.json = true;
    flags.cache_size = 0;
    if let (Some(time), Ok(most)) = (&mut flags.time, Duration::try_from_secs_f64(limits.seconds)) {
        *time = most.min(*time);
    }
    flags.memory = Some(flags.memory.unwrap_or(usize::MAX).min(limits.memory));
    flags.threads = Some(flags.threads.unwrap_or(usize::MAX).min(limits.threads));
}
