//! Keeps other sites out. Any page in the browser can send requests to loopback, and a name that it controls can
//! be made to point there.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use deosil::Error;
use serde::Serialize;

use crate::routes::protocol::{Fault, json_line};

const POLICY: &str = "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn admit(State(port): State<u16>, request: Request, next: Next) -> Response {
    let [hosts, origins]: [Vec<String>; 2] = [header::HOST, header::ORIGIN].map(|name| {
        request
            .headers()
            .get_all(name)
            .iter()
            .map(|value| value.to_str().unwrap_or("").to_ascii_lowercase())
            .collect()
    });
    let is_own = |host: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{port}") || (port == 80 && host == *name))
    };
    let mut response = match &hosts[..] {
        [host] if is_own(host) && origins.iter().all(|origin| *origin == format!("http://{host}")) => {
            next.run(request).await
        }
        [host] if is_own(host) => refusal(403, "this server answers only its own page"),
        _ => refusal(403, &format!("this server answers only as 127.0.0.1:{port} or localhost:{port}")),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// The response to a request that is not run.
#[derive(Serialize)]
struct Refusal {
    error: Fault,
}

pub(super) fn refusal(status: u16, message: &str) -> Response {
    reply(status, &Refusal { error: Fault::from(&Error::new(message)) })
}

pub(super) fn reply(status: u16, body: &impl Serialize) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, [(header::CONTENT_TYPE, "application/json")], json_line(body)).into_response()
}
