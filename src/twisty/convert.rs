//! `deosil twisty convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use deosil_base::{Error, Status};
use deosil_twisty::Format;
use serde_json::json;

use super::inputs::Definition;
use crate::failure::Outcome;
use crate::files::Draft;
use crate::json::with_status;
use crate::run::Run;

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Toml,
    Tws,
    #[value(alias = "json")]
    Kpuzzle,
}

#[derive(Args)]
pub(crate) struct Convert {
    #[command(flatten)]
    definition: Definition,
    /// The format to write [default: by the ending of --output, or toml]
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT")]
    to: Option<FormatName>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Convert {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let output = self.output.filter(|path| path.as_os_str() != "-");
        let by_ending = |path: &PathBuf| {
            FormatName::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true).map_err(
                |_| {
                    Error::new(format!("the ending of {} names no format", path.display()))
                        .with_help("end it in .toml, .tws or .json, or give --to")
                },
            )
        };
        let format = match self.to.map(Ok).or(output.as_ref().map(by_ending)).transpose()? {
            None | Some(FormatName::Toml) => Format::Toml,
            Some(FormatName::Tws) => Format::Tws,
            Some(FormatName::Kpuzzle) => Format::KPuzzle,
        };
        let export = self.definition.load(run)?.write(format)?;
        export.notes.iter().for_each(|note| run.note(note));
        let Some(path) = output else {
            return run.answer(
                Status::Exact,
                || with_status(Status::Exact, json!({"text": export.text})),
                || export.text.clone(),
            );
        };
        Draft::new(&path)?.commit(&export.text)?;
        let file = path.display().to_string();
        run.answer(
            Status::Exact,
            || with_status(Status::Exact, json!({"file": file})),
            || format!("Wrote {file}.\n"),
        )
    }
}
