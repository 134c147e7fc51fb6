//! A worker, as the server sees it: a child process that gets an order, and is stopped and killed if it takes too long.

use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use crate::routes::protocol::{Ending, Order, Remark, json_line, reports};
use crate::routes::worker;
use crate::session::EXIT_CODES;

const MAX_ANSWER_BYTES: u64 = 64 << 20;
/// A worker that keeps to the time limit by itself gets this much more, so that it does not count as interrupted.
const OVERTIME: Duration = Duration::from_millis(500);
/// How long a worker has to give its best answer, once it is told to stop.
const GRACE: Duration = Duration::from_secs(3);

/// A line of a streamed response. A plain response is just the last.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Event {
    Started { job: u64 },
    Progress { progress: String },
    Ended(Box<Ending>),
}

pub(super) async fn run_worker(
    program: &[OsString],
    order: &Order,
    events: &mpsc::Sender<Event>,
    stop: &Notify,
) -> io::Result<Ending> {
    let mut child = Command::new(&program[0])
        .args(&program[1..])
        .arg(worker::COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let (Some(mut input), Some(output), Some(remarks)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(io::Error::other("the worker has no pipes"));
    };
    input.write_all(json_line(order).as_bytes()).await?;
    let (answers, mut ending) = tokio::select! {
        read = async { tokio::try_join!(read_answers(output), read_remarks(remarks, events)) } => read?,
        () = stop_in_time(input, order.limits.seconds, stop) => {
            return Err(io::Error::other("the work was stopped, or reached the time limit, before it had an answer"));
        }
    };
    let code = child.wait().await?.code();
    ending.exit = EXIT_CODES.into_iter().find(|&known| code == Some(known.into()));
    if ending.exit.is_none() {
        return Err(io::Error::other(format!(
            "the worker failed: {}",
            serde_json::to_string(&ending.notes)?
        )));
    }
    ending.answers = reports(&answers)?;
    Ok(ending)
}

/// Tells the worker to stop when asked or at the time limit, and ends when its grace is over.
async fn stop_in_time(input: ChildStdin, seconds: f64, stop: &Notify) {
    let limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let _ = timeout(limit.saturating_add(OVERTIME), stop.notified()).await;
    // The end of its input is the worker's Ctrl-C.
    drop(input);
    sleep(GRACE).await;
}

async fn read_answers(output: ChildStdout) -> io::Result<Vec<u8>> {
    let mut answers = Vec::new();
    let length = output.take(MAX_ANSWER_BYTES).read_to_end(&mut answers).await?;
    if length as u64 == MAX_ANSWER_BYTES { Err(too_long()) } else { Ok(answers) }
}

/// Passes progress on, and keeps all else for the end.
async fn read_remarks(remarks: ChildStderr, events: &mpsc::Sender<Event>) -> io::Result<Ending> {
    let mut ending = Ending::default();
    let mut lines = BufReader::new(remarks.take(MAX_ANSWER_BYTES)).lines();
    while let Some(line) = lines.next_line().await? {
        // A panic's message is no JSON.
        match serde_json::from_str(&line).unwrap_or(Remark::Note(line)) {
            // A listener that lags misses some.
            Remark::Progress(progress) => drop(events.try_send(Event::Progress { progress })),
            Remark::Note(note) => ending.notes.push(note),
            Remark::File(name, content) => ending.files.push((name, content)),
            Remark::Error(fault) => ending.error = Some(fault),
        }
    }
    if lines.into_inner().into_inner().limit() == 0 { Err(too_long()) } else { Ok(ending) }
}

fn too_long() -> io::Error {
    let mebibytes = MAX_ANSWER_BYTES >> 20;
    io::Error::other(format!("the answer is beyond the limit of {mebibytes} MiB; the command line has none"))
}
