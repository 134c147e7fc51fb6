//! `regions solve`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use deosil_base::wording::counted;
use deosil_base::{Error, Result, Status};
use deosil_regions::{Format, letter, solve, verify};
use serde_json::json;

use super::inputs::{MapArgs, Wanted};
use super::show;
use crate::failure::Outcome;
use crate::files::Draft;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
#[command(group(clap::ArgGroup::new("wanted").args(["sizes", "parts"]).required(true)))]
pub(crate) struct Solve {
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    wanted: Wanted,
    /// Cut as few edges as possible, until that is proved or --time (default 10s) ends
    #[arg(long)]
    compact: bool,
    /// Write the division as .svg, .png, .csv, .txt (lettered) or .part (METIS). It may be given several times
    #[arg(long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl Solve {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let map = self.map.read(run)?;
        let mut request = self.wanted.request(&map, 0)?;
        if self.compact {
            request = request.compact();
        }
        let parts = request.parts();
        let open = |path| {
            format_of(path).and_then(|format| {
                format.suits(&map, parts).and(Ok((format, Draft::apart_from_inputs(path)?)))
            })
        };
        let outputs = self.output.iter().map(PathBuf::as_path).map(open).collect::<Result<Vec<_>>>()?;
        let division = solve(&map, &request, &run.budget())?;
        let (status, assignment) = (division.status, &division.assignment);
        if let Some(reason) = &division.reason {
            if self.wanted.tolerance.is_none() && map.weight() != map.cells() as u64 {
                run.note("the weights had to be met exactly; --tolerance 1% gives them room");
            }
            let verdict = if status == Status::Impossible {
                "Impossible"
            } else {
                "No division was found, nor a proof that there is none"
            };
            return run.answer(
                status,
                || with_status(status, json!({"reason": reason})),
                || format!("{verdict}: {reason}.\n"),
            );
        }
        let report = verify(&map, &request, assignment)?;
        let written =
            outputs.into_iter().try_for_each(|(format, draft)| draft.commit(format.write(&map, assignment)?));
        run.conclude(status);
        if run.flags.json {
            // A JSON value for each of millions of cells would take more memory than the search.
            let mut line = with_status(status, show::fields(&report)).to_string();
            line.replace_range(line.len() - 1.., ",\"assignment\":[");
            assignment.iter().for_each(|part| _ = write!(line, "{part},"));
            line.replace_range(line.len() - 1.., "]}\n");
            run.print_exactly(&line)?;
        } else {
            let claim = match status {
                _ if !self.compact => "",
                Status::Exact => ", proved least",
                _ => ", not proved least",
            };
            let picture = show::picture(&map, assignment, parts);
            let name = |part: usize| {
                if picture.is_some() { format!("{part} ({})", letter(part)) } else { part.to_string() }
            };
            let table = show::table(&report, name);
            let rest = match &picture {
                Some(picture) => format!("{picture}\n{table}"),
                None if self.output.is_empty() => {
                    format!("{table}\n--output FILE.csv or FILE.svg gives each cell's part.\n")
                }
                None => table,
            };
            run.print(&format!(
                "Divided into {}, with {}{claim}.\n\n{rest}",
                counted(parts, "connected part"),
                show::cut(&report)
            ))?;
        }
        Ok(written?)
    }
}

fn format_of(path: &Path) -> Result<Format> {
    let name = path.to_string_lossy().to_lowercase();
    // METIS itself writes NAME.part.K.
    let without_count = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('.');
    match name.rsplit('.').next() {
        Some("svg") => Ok(Format::Svg),
        Some("png") => Ok(Format::Png),
        Some("csv") => Ok(Format::Csv),
        Some("txt") => Ok(Format::Letters),
        _ if without_count.ends_with(".part") => Ok(Format::Metis),
        _ => Err(Error::new(format!("the name {} does not say what to write", path.display()))
            .with_help("end it in .svg, .png, .csv, .txt or .part")),
    }
}
