//! `twisty convert`.

use std::path::{Path, PathBuf};

use deosil_base::{Error, Result, Status};
use deosil_twisty::Format;
use serde::Serialize;

use super::definition::Definition;
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

const WORK: &str = "writing the definition";
/// The text of a report is copied when it is shown.
const COPIES_OF_A_REPORT: usize = 2;

/// Writes a puzzle as native TOML, `.tws` or KPuzzle JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConvertRequest {
    /// The puzzle.
    pub definition: Definition,
    /// The format to write. By default it goes by the ending of `output`, or is TOML.
    pub to: Option<Format>,
    /// The file to write. Without one, or with `-`, the report holds the text.
    pub output: Option<PathBuf>,
}

/// The answer to a [`ConvertRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ConvertReport {
    /// Always `Exact`.
    pub status: Status,
    /// The definition, unless it went to a file.
    pub text: Option<String>,
    /// That file.
    pub file: Option<String>,
}

impl ConvertRequest {
    /// Gives the puzzle as native TOML.
    pub fn new(definition: impl Into<Definition>) -> Self {
        Self { definition: definition.into(), to: None, output: None }
    }

    /// Writes it. The host gets a note of whatever the format cannot hold.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], `Invalid` if the format is not known or cannot describe the puzzle, `Limit` if
    /// the text does not fit the memory or time, and `Io` if the file cannot be written.
    pub fn run(&self, context: &Context) -> Result<ConvertReport> {
        let job = Job::new(context);
        let output = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        let format = match (self.to, output) {
            (Some(format), _) => format,
            (None, Some(path)) => format_of(path)?,
            (None, None) => Format::Toml,
        };
        let puzzle = self.definition.puzzle(&job)?;
        let allowance = job.allowance();
        let mut file = output.map(|path| job.files.replace(path)).transpose()?;
        let mut text = String::new();
        let notes = puzzle.write_in_parts(format, |part| {
            allowance.check_time(WORK)?;
            if let Some(file) = &mut file {
                return file.write(part.as_bytes());
            }
            allowance.afford(WORK, COPIES_OF_A_REPORT * (text.len() + part.len()))?;
            text += part;
            Ok(())
        })?;
        job.note_all(&notes);
        let Some((path, file)) = output.zip(file) else {
            return Ok(ConvertReport { status: Status::Exact, text: Some(text), file: None });
        };
        file.commit("")?;
        Ok(ConvertReport { status: Status::Exact, text: None, file: Some(path.display().to_string()) })
    }
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => Ok(Format::Toml),
        Some("tws") => Ok(Format::Tws),
        Some("json" | "kpuzzle") => Ok(Format::KPuzzle),
        _ => Err(Error::new(format!("the ending of {} names no format", path.display()))
            .with_help("end it in .toml, .tws or .json, or give --to")),
    }
}

impl Report for ConvertReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        match &self.file {
            Some(file) => format!("Wrote {file}.\n"),
            None => self.text.clone().unwrap_or_default(),
        }
    }
}
