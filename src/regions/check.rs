//! `regions check`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::wording::{counted, printable};
use deosil_regions::{Assignment, verify};
use serde_json::{Value, json};

use super::inputs::{MapArgs, Wanted};
use super::show;
use crate::failure::Outcome;
use crate::files;
use crate::run::Run;

const SHOWN_FAULTS: usize = 20;

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    map: MapArgs,
    /// The JSON of `solve`, a CSV table, METIS's partition file or a lettered map
    assignment: PathBuf,
    #[command(flatten)]
    wanted: Wanted,
}

impl Check {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let map = self.map.read(run)?;
        let given = Assignment::read(&map, &files::read(&self.assignment)?, self.wanted.count())?;
        let request = self.wanted.request(&map, given.labels.len().max(1))?;
        let name = |part: usize| {
            printable(&given.labels.get(part).cloned().unwrap_or_else(|| format!("number {}", part + 1)))
        };
        let (mut json, mut faults, mut details) = (json!({}), Vec::new(), String::new());
        match given.complete(&map) {
            Err(fault) => faults.push((None, fault)),
            Ok(_) if given.labels.len() > request.parts() => {
                faults.push((
                    None,
                    format!("there are {}, not {}", counted(given.labels.len(), "part"), request.parts()),
                ));
            }
            Ok(assignment) => {
                let report = verify(&map, &request, &assignment)?;
                faults.extend(report.faults.iter().map(|fault| fault.part()).zip(report.explain(&map, name)));
                json = show::fields(&report);
                details = format!("It has {}.\n\n{}", show::cut(&report), show::table(&report, name));
            }
        }
        if !faults.is_empty() {
            run.fail_check();
        }
        if run.flags.json {
            json["valid"] = faults.is_empty().into();
            faults.first().into_iter().for_each(|(_, reason)| json["reason"] = reason.as_str().into());
            json["faults"] = faults
                .iter()
                .map(|(part, reason)| json!({"part": part, "reason": reason}))
                .collect::<Value>();
            return run.print(&format!("{json}\n"));
        }
        let mut text: String =
            faults.iter().take(SHOWN_FAULTS).map(|(_, fault)| format!("Wrong: {fault}.\n")).collect();
        if faults.len() > SHOWN_FAULTS {
            text += &format!("--json lists all {}.\n", counted(faults.len(), "fault"));
        } else if faults.is_empty() {
            let is_sized = self.wanted.count().is_some() || self.wanted.tolerance.is_some();
            let sizes = if is_sized { "of the right sizes" } else { "whose sizes were not checked" };
            text = format!("Valid: {} {sizes}. ", counted(request.parts(), "connected part"));
        }
        run.print(&(text + &details))
    }
}
