//! The page's files, which are part of the binary.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::guard::refusal;

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "index.html",
    "icon.svg",
    "style.css",
    "main.js",
    "address.js",
    "api.js",
    "dom.js",
    "task.js",
    "rings.js",
    "board.js",
    "player.js",
    "codes.js",
    "strategy.js",
    "dice.js",
    "regions.js",
    "map-editor.js",
    "contest.js"
];

pub(super) async fn index() -> Response {
    file(Path("index.html".to_owned())).await
}

pub(super) async fn file(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some(&(_, content)) => ([(header::CONTENT_TYPE, kind)], content).into_response(),
        None => refusal(404, "there is no such route"),
    }
}
