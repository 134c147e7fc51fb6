//! What the page, the server and a worker say to each other.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deosil::Error;
use deosil::base::Place;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The body of a request.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Request {
    pub(crate) arguments: Vec<String>,
    pub(crate) files: HashMap<String, Content>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "a file is text, or {\"base64\": text}")]
pub(crate) enum Content {
    Text(String),
    Bytes { base64: String },
}

impl Content {
    pub(crate) fn encode(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self::Text(text),
            Err(error) => Self::Bytes { base64: BASE64_STANDARD.encode(error.as_bytes()) },
        }
    }

    pub(crate) fn decode(self) -> Result<Vec<u8>, base64::DecodeError> {
        match self {
            Self::Text(text) => Ok(text.into_bytes()),
            Self::Bytes { base64 } => BASE64_STANDARD.decode(base64),
        }
    }
}

/// A request with its route and its limits, as a worker gets it.
#[derive(Deserialize, Serialize)]
pub(crate) struct Order {
    pub(crate) command: [String; 2],
    pub(crate) request: Request,
    pub(crate) limits: Limits,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Limits {
    pub(crate) seconds: f64,
    pub(crate) memory: usize,
    pub(crate) threads: usize,
}

/// A line on a worker's standard error.
#[derive(Deserialize, Serialize)]
pub(crate) enum Remark {
    Progress(String),
    Note(String),
    File(String, Content),
    Error(Fault),
}

/// An error as the page gets it.
#[serde_with::skip_serializing_none]
#[derive(Deserialize, Serialize)]
pub(crate) struct Fault {
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    excerpt: Option<String>,
    span: Option<[usize; 2]>,
}

impl From<&Error> for Fault {
    fn from(error: &Error) -> Self {
        let place = error.place();
        Self {
            message: error.message().to_owned(),
            help: error.help().map(str::to_owned),
            file: place.map(|place| place.file.clone()),
            line: place.map(|place| place.line),
            excerpt: place.map(|place| place.excerpt.clone()),
            span: place.map(Place::characters),
        }
    }
}

/// All that a command gave.
#[serde_with::serde_as]
#[serde_with::skip_serializing_none]
#[derive(Default, Serialize)]
pub(crate) struct Ending {
    /// The reports, as the worker printed them.
    pub(crate) answers: Vec<Box<RawValue>>,
    pub(crate) notes: Vec<String>,
    #[serde_as(as = "serde_with::Map<_, _>")]
    pub(crate) files: Vec<(String, Content)>,
    pub(crate) error: Option<Fault>,
    pub(crate) exit: Option<u8>,
}

/// The reports among what a command printed, each as it stands.
pub(crate) fn reports(printed: &[u8]) -> serde_json::Result<Vec<Box<RawValue>>> {
    serde_json::Deserializer::from_slice(printed).into_iter().collect()
}

/// One line of JSON, with its line break.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the keys of every message are strings") + "\n"
}
