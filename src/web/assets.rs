//! The page's files, which are part of the binary.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::guard::refusal;

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "codes/advice.js",
    "codes/board.js",
    "codes/game.js",
    "codes/pieces.js",
    "codes/review.js",
    "codes/strategy.js",
    "codes/view.js",
    "contest/statement.js",
    "contest/view.js",
    "core/answers.js",
    "core/desk.js",
    "core/links.js",
    "core/redraw.js",
    "core/storage.js",
    "core/tab.js",
    "core/uploads.js",
    "dice/dice.js",
    "dice/setting.js",
    "dice/solving.js",
    "dice/view.js",
    "icon.svg",
    "index.html",
    "main.js",
    "parts/elements.js",
    "parts/form.js",
    "parts/toolbar.js",
    "parts/wording.js",
    "regions/division.js",
    "regions/map-editor.js",
    "regions/map.js",
    "regions/picture.js",
    "regions/view.js",
    "rings/board.js",
    "rings/census.js",
    "rings/paint.js",
    "rings/player.js",
    "rings/position.js",
    "rings/scene.js",
    "rings/solution.js",
    "rings/view.js",
    "style.css",
    "transport.js",
    "vendor/preact-LICENSE.txt",
    "vendor/preact.js"
];

pub(super) async fn index() -> Response {
    file(Path("index.html".to_owned())).await
}

pub(super) async fn file(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    match FILES.iter().find(|file| file.0 == name) {
        Some(&(_, content)) => ([(header::CONTENT_TYPE, kind)], content).into_response(),
        None => refusal(404, "there is no such route"),
    }
}
