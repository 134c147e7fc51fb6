//! One request: it starts a worker, passes on what that says, and ends it when nobody waits any more.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use deosil::Error;
use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::child::{Event, run_worker};
use super::guard::{refusal, reply};
use crate::routes::admit;
use crate::routes::protocol::{Ending, Fault, Limits, Order, json_line};
use crate::session::BAD_INPUT;

pub(super) const MAX_RUNNING: usize = 4;
const MAX_REQUEST_BYTES: usize = 16 << 20;
const UPLOAD_TIME: Duration = Duration::from_secs(10);
/// A place that an abandoned request still holds is free within this time.
const WAIT_FOR_PLACE: Duration = Duration::from_millis(500);
/// A listener that lags by more misses some progress.
const WAITING_EVENTS: usize = 16;
const STREAM: &str = "application/x-ndjson";

pub(super) struct Jobs {
    program: Vec<OsString>,
    limits: Limits,
    places: Arc<Semaphore>,
    started: AtomicU64,
    stops: Mutex<HashMap<u64, Arc<Notify>>>,
}

impl Jobs {
    pub(super) fn new(program: Vec<OsString>, limits: Limits) -> Self {
        Self {
            program,
            limits,
            places: Arc::new(Semaphore::new(MAX_RUNNING)),
            started: AtomicU64::new(0),
            stops: Mutex::default(),
        }
    }
}

pub(super) async fn stop(State(jobs): State<Arc<Jobs>>, Path(job): Path<String>) -> Response {
    let stop = job.parse().ok().and_then(|job: u64| jobs.stops.lock().get(&job).cloned());
    let Some(stop) = stop else { return refusal(404, "no such job is running") };
    stop.notify_one();
    reply(200, &serde_json::Map::new())
}

pub(super) async fn start(
    State(jobs): State<Arc<Jobs>>,
    Path((family, verb)): Path<(String, String)>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    if let Err(error) = admit(&family, &verb) {
        return refusal(404, error.message());
    }
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if !content_type.is_some_and(|value| is_media_type(value, "application/json")) {
        return refusal(415, "the request must have the type application/json");
    }
    let Ok(Ok(place)) = timeout(WAIT_FOR_PLACE, jobs.places.clone().acquire_owned()).await else {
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
    let (events, mut listener) = mpsc::channel(WAITING_EVENTS);
    tokio::spawn(supervise(jobs, order, events, place));
    let accepted = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    if accepted.flat_map(|list| list.split(',')).next().is_some_and(|value| is_media_type(value, STREAM)) {
        let lines = ReceiverStream::new(listener).map(|event| Ok::<_, Infallible>(json_line(&event)));
        return ([(header::CONTENT_TYPE, STREAM)], Body::from_stream(lines)).into_response();
    }
    while let Some(event) = listener.recv().await {
        if let Event::Ended(ending) = event {
            let status = match (&ending.error, ending.exit) {
                (None, _) => 200,
                (Some(_), Some(BAD_INPUT)) => 400,
                (Some(_), _) => 500,
            };
            return reply(status, &ending);
        }
    }
    refusal(500, "the work ended without an answer")
}

/// A media type may have any letter case, and parameters.
fn is_media_type(value: &str, wanted: &str) -> bool {
    value.split(';').next().is_some_and(|name| name.trim().eq_ignore_ascii_case(wanted))
}

async fn supervise(jobs: Arc<Jobs>, order: Order, events: mpsc::Sender<Event>, place: OwnedSemaphorePermit) {
    let job = jobs.started.fetch_add(1, Ordering::Relaxed) + 1;
    let stop = Arc::new(Notify::new());
    jobs.stops.lock().insert(job, stop.clone());
    let _ = events.try_send(Event::Started { job });
    // Dropping the work kills the worker.
    let result = tokio::select! {
        result = run_worker(&jobs.program, &order, &events, &stop) => Some(result),
        () = events.closed() => None,
    };
    jobs.stops.lock().remove(&job);
    drop(place);
    if let Some(result) = result {
        let failure = |error: std::io::Error| Ending {
            error: Some(Fault::from(&Error::new(error.to_string()))),
            ..Ending::default()
        };
        let _ = events.send(Event::Ended(Box::new(result.unwrap_or_else(failure)))).await;
    }
}
