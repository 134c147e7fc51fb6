//! Runs one command for the server. The order comes as a line on standard input. Answers go to standard output as
//! usual, and progress, notes, errors and written files go to standard error as lines of JSON.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use clap::Parser;
use deosil_base::Error;
use deosil_base::wording::quoted;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Cli;
use crate::run::Run;

pub(super) const DEFAULT_SECONDS: f64 = 120.0;
/// The commands that have a route. None of them reaches the disk but through [`crate::files`].
pub(super) const COMMANDS: [(&str, &[&str]); 5] = [
    ("twisty", &["solve", "apply", "census", "info", "scramble", "check", "convert", "draw", "list"]),
    ("codes", &["solve", "strategy", "check"]),
    ("dice", &["solve", "generate", "design", "spell"]),
    ("regions", &["solve", "count", "check"]),
    ("contest", &["solve", "check"]),
];

static UPLOADS: OnceLock<HashMap<String, Vec<u8>>> = OnceLock::new();

#[derive(Deserialize, Serialize)]
pub(super) struct Order {
    pub(super) command: [String; 2],
    pub(super) request: Request,
    pub(super) limits: Limits,
}

#[derive(Deserialize, Serialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Request {
    arguments: Vec<String>,
    files: HashMap<String, Content>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a file is text, or {\"base64\": text}")]
enum Content {
    Text(String),
    Bytes { base64: String },
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Limits {
    pub(super) seconds: f64,
    pub(super) memory: usize,
    pub(super) threads: usize,
}

/// In a worker, the only files that there are.
pub(crate) fn uploads() -> Option<&'static HashMap<String, Vec<u8>>> {
    UPLOADS.get()
}

pub(crate) fn tell(remark: &Value) {
    let _ = io::stderr().write_all(format!("{remark}\n").as_bytes());
}

pub(crate) fn tell_file(name: &str, bytes: &[u8]) {
    let content = str::from_utf8(bytes).map_or_else(
        |_| Content::Bytes { base64: BASE64_STANDARD.encode(bytes) },
        |text| Content::Text(text.to_owned()),
    );
    tell(&json!({"file": name, "content": content}));
}

pub(crate) fn tell_error(error: &Error) {
    let mut fields = json!({"message": error.message()});
    error.help().into_iter().for_each(|help| fields["help"] = help.into());
    if let Some(place) = error.place() {
        (fields["file"], fields["line"], fields["excerpt"]) =
            (json!(place.file), json!(place.line), json!(place.excerpt));
    }
    tell(&json!({"error": fields}));
}

pub(crate) fn run() -> ExitCode {
    match prepare() {
        Ok((Cli { command, mut flags }, limits)) => {
            (flags.json, flags.cache_size) = (true, 0);
            flags.time =
                flags.time.map(|time| time.min(Duration::try_from_secs_f64(limits.seconds).unwrap_or(time)));
            flags.memory = Some(flags.memory.unwrap_or(usize::MAX).min(limits.memory));
            flags.threads = Some(flags.threads.unwrap_or(usize::MAX).min(limits.threads));
            let mut run = Run::new(flags);
            let cancel = run.canceller();
            // The server closes this input to stop the work, and so does its own end.
            std::thread::spawn(move || {
                let _ = io::stdin().read(&mut [0]);
                cancel.cancel();
                std::thread::sleep(Duration::from_secs(5));
                std::process::exit(130);
            });
            let outcome = command.run(&mut run);
            run.finish(outcome)
        }
        Err(error) => {
            tell_error(&error);
            ExitCode::from(2)
        }
    }
}

fn prepare() -> Result<(Cli, Limits), Error> {
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let Order { command, request, limits } =
        serde_json::from_str(&line).map_err(|_| Error::new("this command is for `deosil web` alone"))?;
    let decode = |(name, content): (String, Content)| match content {
        Content::Text(text) => Ok((name, text.into_bytes())),
        Content::Bytes { base64 } => match BASE64_STANDARD.decode(base64) {
            Ok(bytes) => Ok((name, bytes)),
            Err(error) => Err(Error::new(format!("the file {} is not valid base64: {error}", quoted(&name)))),
        },
    };
    let files = request.files.into_iter().map(decode).collect::<Result<_, _>>()?;
    UPLOADS.get_or_init(|| files);
    let cli = Cli::try_parse_from(["deosil".to_owned()].into_iter().chain(command).chain(request.arguments))
        .map_err(|error| {
            let text = error.to_string();
            Error::new(
                text.strip_prefix("error: ")
                    .and_then(|text| text.split("\n\n").next())
                    .unwrap_or(&text)
                    .trim(),
            )
        })?;
    Ok((cli, limits))
}
