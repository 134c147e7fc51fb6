//! One request: it starts a worker, passes on what that says, and ends it when nobody waits any more.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use deosil_base::wording::quoted;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::guard::{refusal, reply};
use super::worker::{COMMANDS, Limits, Order};

pub(super) const MAX_RUNNING: usize = 4;
const MAX_REQUEST_BYTES: usize = 16 << 20;
const MAX_ANSWER_BYTES: u64 = 64 << 20;
const UPLOAD_TIME: Duration = Duration::from_secs(10);
/// How long a worker has to give its best answer, once it is told to stop.
const GRACE: Duration = Duration::from_secs(3);
const STREAM: &str = "application/x-ndjson";

pub(super) struct Jobs {
    program: PathBuf,
    limits: Limits,
    places: Arc<Semaphore>,
    started: AtomicU64,
    stops: Mutex<HashMap<u64, Arc<Notify>>>,
}

impl Jobs {
    pub(super) fn new(program: PathBuf, limits: Limits) -> Self {
        Self {
            program,
            limits,
            places: Arc::new(Semaphore::new(MAX_RUNNING)),
            started: AtomicU64::new(0),
            stops: Mutex::default(),
        }
    }

    fn stops(&self) -> MutexGuard<'_, HashMap<u64, Arc<Notify>>> {
        self.stops.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) async fn stop(State(jobs): State<Arc<Jobs>>, Path(job): Path<String>) -> Response {
    match job.parse().ok().and_then(|job: u64| jobs.stops().get(&job).map(|stop| stop.notify_one())) {
        Some(()) => reply(200, &json!({})),
        None => refusal(404, "no such job is running"),
    }
}

pub(super) async fn start(
    State(jobs): State<Arc<Jobs>>,
    Path((family, verb)): Path<(String, String)>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let says = |name, kind: &str| {
        headers.get(name).and_then(|value| value.to_str().ok()).is_some_and(|value| value.starts_with(kind))
    };
    if !COMMANDS.iter().any(|(known, verbs)| *known == family && verbs.contains(&&verb[..])) {
        return refusal(404, &format!("there is no route for {}", quoted(&format!("{family} {verb}"))));
    }
    if !says(header::CONTENT_TYPE, "application/json") {
        return refusal(415, "the request must have the type application/json");
    }
    // A place that an abandoned request still holds is free within moments.
    let Ok(Ok(place)) = timeout(Duration::from_millis(500), jobs.places.clone().acquire_owned()).await else {
        return refusal(429, &format!("the limit of {MAX_RUNNING} running requests is reached"));
    };
    let order = match timeout(UPLOAD_TIME, to_bytes(body, MAX_REQUEST_BYTES)).await {
        Err(_) => {
            return refusal(408, &format!("the request did not arrive within the limit of {UPLOAD_TIME:?}"));
        }
        Ok(Err(_)) => {
            return refusal(
                413,
                &format!("the request is beyond the limit of {} MiB", MAX_REQUEST_BYTES >> 20),
            );
        }
        Ok(Ok(bytes)) => match serde_json::from_slice(&bytes) {
            Ok(request) => Order { command: [family, verb], request, limits: jobs.limits },
            Err(error) => {
                return refusal(
                    400,
                    &format!(
                        "the request is not of the form {{\"arguments\": […], \"files\": {{…}}}}: {error}"
                    ),
                );
            }
        },
    };
    let (events, mut listener) = mpsc::channel(16);
    tokio::spawn(supervise(jobs, order, events, place));
    if says(header::ACCEPT, STREAM) {
        let lines = ReceiverStream::new(listener).map(|event| Ok::<_, Infallible>(format!("{event}\n")));
        return ([(header::CONTENT_TYPE, STREAM)], Body::from_stream(lines)).into_response();
    }
    let mut last = Value::Null;
    while let Some(event) = listener.recv().await {
        last = event;
    }
    reply(
        if last.get("error").is_none() {
            200
        } else if last["exit"] == 2 {
            400
        } else {
            500
        },
        &last,
    )
}

async fn supervise(jobs: Arc<Jobs>, order: Order, events: mpsc::Sender<Value>, place: OwnedSemaphorePermit) {
    let (job, stop) = (jobs.started.fetch_add(1, Ordering::Relaxed) + 1, Arc::new(Notify::new()));
    jobs.stops().insert(job, stop.clone());
    let _ = events.try_send(json!({"job": job}));
    // Dropping the work kills the worker.
    let result = tokio::select! {
        result = work(&jobs, &order, &events, &stop) => Some(result),
        () = events.closed() => None,
    };
    jobs.stops().remove(&job);
    drop(place);
    if let Some(result) = result {
        let failure = |error: std::io::Error| json!({"answers": [], "notes": [], "files": {}, "error": {"message": error.to_string()}});
        let _ = events.send(result.unwrap_or_else(failure)).await;
    }
}

async fn work(
    jobs: &Jobs,
    order: &Order,
    events: &mpsc::Sender<Value>,
    stop: &Notify,
) -> std::io::Result<Value> {
    let fail = |message: String| std::io::Error::other(message);
    let mut command = Command::new(&jobs.program);
    let mut child = command
        .arg("web-worker")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let ((mut input, output), remarks) = child
        .stdin
        .take()
        .zip(child.stdout.take())
        .zip(child.stderr.take())
        .ok_or_else(|| fail("the worker has no pipes".to_owned()))?;
    input.write_all(format!("{}\n", serde_json::to_string(order)?).as_bytes()).await?;
    let (mut result, mut answers) = (json!({"answers": [], "notes": [], "files": {}}), Vec::new());
    let too_long = || {
        fail(format!(
            "the answer is beyond the limit of {} MiB; the command line has none",
            MAX_ANSWER_BYTES >> 20
        ))
    };
    let read_answers = async {
        let length = output.take(MAX_ANSWER_BYTES).read_to_end(&mut answers).await?;
        if length as u64 == MAX_ANSWER_BYTES { Err(too_long()) } else { Ok(()) }
    };
    let read_remarks = async {
        let mut lines = BufReader::new(remarks.take(MAX_ANSWER_BYTES)).lines();
        while let Some(line) = lines.next_line().await? {
            record(
                serde_json::from_str(&line).unwrap_or_else(|_| json!({"note": line})),
                &mut result,
                events,
            );
        }
        if lines.into_inner().into_inner().limit() == 0 { Err(too_long()) } else { Ok(()) }
    };
    let watch = async {
        let limit = Duration::try_from_secs_f64(jobs.limits.seconds)
            .unwrap_or(Duration::MAX)
            .min(Duration::from_secs(1 << 30));
        tokio::select! {
            () = sleep_until(Instant::now() + limit + Duration::from_millis(500)) => {}
            () = stop.notified() => {}
        }
        // The end of its input is the worker's Ctrl-C.
        drop(input);
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        read = async { tokio::try_join!(read_answers, read_remarks) } => read?,
        () = watch => return Err(fail("the work was stopped, or reached the time limit, before it had an answer".to_owned())),
    };
    let exit = child.wait().await?.code().filter(|code| [0, 1, 2, 3, 130].contains(code));
    result["exit"] = exit.ok_or_else(|| fail(format!("the worker failed: {}", result["notes"])))?.into();
    result["answers"] =
        serde_json::Deserializer::from_slice(&answers).into_iter::<Value>().collect::<Result<Value, _>>()?;
    Ok(result)
}

/// Passes progress on, and keeps all else for the result.
fn record(mut remark: Value, result: &mut Value, events: &mpsc::Sender<Value>) {
    if remark.get("progress").is_some() {
        // A listener that lags misses some.
        let _ = events.try_send(remark);
    } else if let Some(name) = remark["file"].as_str().map(str::to_owned) {
        result["files"][name] = remark["content"].take();
    } else if let (Some(notes), Some(note)) = (result["notes"].as_array_mut(), remark.get_mut("note")) {
        notes.push(note.take());
    } else if let Some(error) = remark.get_mut("error") {
        result["error"] = error.take();
    }
}
