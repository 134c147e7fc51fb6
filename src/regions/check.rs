//! `regions check`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::Status;
use deosil_base::wording::{counted, printable};
use deosil_regions::{Assignment, verify};
use serde_json::json;

use super::inputs::{MapArgs, Wanted};
use super::show;
use crate::failure::Outcome;
use crate::files;
use crate::json::with_status;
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
        let (mut report, mut faults) = (None, Vec::new());
        match given.complete(&map) {
            Err(fault) => faults.push((None, fault)),
            Ok(_) if given.labels.len() > request.parts() => {
                let found = counted(given.labels.len(), "part");
                faults.push((None, format!("there are {found}, not {}", request.parts())));
            }
            Ok(assignment) => {
                let report = report.insert(verify(&map, &request, &assignment)?);
                faults.extend(report.faults.iter().map(|fault| fault.part()).zip(report.explain(&map, name)));
            }
        }
        if !faults.is_empty() {
            run.fail_check();
        }
        let json = || {
            let mut fields = report.as_ref().map_or(json!({}), show::fields);
            fields["valid"] = faults.is_empty().into();
            fields["reason"] = json!(faults.first().map(|(_, reason)| reason));
            fields["faults"] =
                faults.iter().map(|(part, reason)| json!({"part": part, "reason": reason})).collect();
            with_status(Status::Exact, fields)
        };
        let text = || {
            let details = report.as_ref().map_or(String::new(), |report| {
                format!("It has {}.\n\n{}", show::cut(report), show::table(report, name))
            });
            self.verdict(&faults, request.parts()) + &details
        };
        run.answer(Status::Exact, json, text)
    }

    fn verdict(&self, faults: &[(Option<usize>, String)], parts: usize) -> String {
        if faults.is_empty() {
            let is_sized = self.wanted.count().is_some() || self.wanted.tolerance.is_some();
            let sizes = if is_sized { "of the right sizes" } else { "whose sizes were not checked" };
            return format!("Valid: {} {sizes}. ", counted(parts, "connected part"));
        }
        let mut text: String =
            faults.iter().take(SHOWN_FAULTS).map(|(_, fault)| format!("Wrong: {fault}.\n")).collect();
        if faults.len() > SHOWN_FAULTS {
            text += &format!("--json lists all {}.\n", counted(faults.len(), "fault"));
        }
        text
    }
}
