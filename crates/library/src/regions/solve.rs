//! `regions solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result, Status, Stop};
use deosil_regions::{Assignment, Format, Map, Request, letter, verify};
use serde::Serialize;

use super::map::MapChoice;
use super::measures::Measures;
use super::picture::terminal_picture;
use super::wanted::Wanted;
use crate::context::Context;
use crate::job::{Job, Output};
use crate::report::{Opaque, Outcome, Report};

/// The search for the least cut uses all of its time, so it ends this much earlier for each cell of each file to write.
const WRITING_TIME_A_CELL: Duration = Duration::from_nanos(500);

/// Divides a map into connected parts, or proves that it cannot be done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The map.
    pub map: MapChoice,
    /// The parts.
    pub wanted: Wanted,
    /// Cuts as few edges as possible, until that is proved or the time ends: 10 s, unless the context sets a limit.
    pub compact: bool,
    /// Also writes the division to these files, by their endings: `.svg`, `.png`, `.csv`, `.txt` (lettered) or `.part`
    /// (METIS).
    pub output: Vec<PathBuf>,
}

/// The answer to a [`SolveRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` for a division, unless it was to be compact and is not proved least. That is `Found`.
    pub status: Status,
    /// The cut and the parts, if there is a division.
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// If the division was to be compact: none cuts less. It bounds `cut_weight` if there is one, and else `cut`.
    pub lower_bound: Option<u64>,
    /// The part of each cell, from 0.
    pub assignment: Option<Vec<usize>>,
    /// Why there is no division, in words.
    pub reason: Option<String>,
    /// The limit that ended the search before a proof.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    map: Opaque<Arc<Map>>,
    #[serde(skip)]
    has_output: bool,
}

impl SolveRequest {
    /// Looks for any division into these parts.
    pub fn new(map: impl Into<MapChoice>, wanted: impl Into<Wanted>) -> Self {
        Self { map: map.into(), wanted: wanted.into(), compact: false, output: Vec::new() }
    }

    /// Divides the map, and has the division verified.
    ///
    /// # Errors
    ///
    /// Those of [`MapChoice::load`], and the same for the pins. `Invalid` if the sizes are not stated or do not suit the
    /// map, or a file's ending names no format for it. `Io` if a file cannot be written.
    pub fn run(&self, context: &Context) -> Result<SolveReport> {
        let (report, written) = self.run_keeping_report(context)?;
        written.map(|()| report)
    }

    /// As [`SolveRequest::run`], but a long search is not lost to a full disk: if a file cannot be written after it,
    /// that error comes beside the report.
    ///
    /// # Errors
    ///
    /// Those of [`SolveRequest::run`] that are known before the search.
    pub fn run_keeping_report(&self, context: &Context) -> Result<(SolveReport, Result<()>)> {
        if self.wanted.count().is_none() {
            return Err(Error::new("a division needs the number of parts, or their sizes"));
        }
        let mut job = Job::new(context);
        let map = self.map.map(&job)?;
        let mut request = self.wanted.request(&map, &[], &job)?;
        if self.compact {
            request = request.compact();
        }
        let mut outputs = Vec::new();
        for path in &self.output {
            let format = format_of(path)?;
            let file = job.files.output(path)?;
            format.suits(&map, request.parts())?;
            outputs.push((format, file));
        }

        let mut budget = job.budget();
        if self.compact
            && let Some(left) = budget.time_left()
        {
            let writing = (WRITING_TIME_A_CELL * map.cells() as u32).saturating_mul(outputs.len() as u32);
            budget = budget.within(left - writing.min(left / 2));
        }
        let division = deosil_regions::solve(&map, &request, &budget)?;
        let mut report = SolveReport {
            status: division.status,
            measures: None,
            lower_bound: division.lower_bound,
            assignment: None,
            reason: division.reason,
            stop: division.stop,
            map: Opaque(map.clone()),
            has_output: !outputs.is_empty(),
        };
        if report.reason.is_some() {
            if self.wanted.tolerance.is_none() && map.weight() != map.cells() as u64 {
                job.note("the weights had to be met exactly; --tolerance 1% gives them room");
            }
            return Ok((report, Ok(())));
        }
        let verdict = verify(&map, &request, &division.assignment)?;
        report.measures = Some(Measures::new(&verdict));
        let is_worse = self.compact
            && division.status != Status::Exact
            && outputs
                .iter()
                .filter_map(|(_, file)| earlier_cut(file, &map, &request, &job))
                .any(|cut| cut < cut_of(&verdict));
        let allowance = job.allowance();
        allowance.hold("keeping the division", size_of_val(&division.assignment[..]))?;
        let written = outputs.into_iter().try_for_each(|(format, file)| {
            file.commit_if_whole(!is_worse, format.write_within(&map, &division.assignment, &allowance)?)
        });
        report.assignment = Some(division.assignment);
        Ok((report, written))
    }
}

fn cut_of(verdict: &deosil_regions::Report) -> u64 {
    verdict.cut_weight.unwrap_or(verdict.cut as u64)
}

/// The cut of the division that `file` would replace, if that is a valid one for this request.
fn earlier_cut(file: &Output<'_>, map: &Map, request: &Request, job: &Job<'_>) -> Option<u64> {
    let source = job.files.read_file(file.earlier_file()?).ok()?;
    let earlier = Assignment::read_within(map, &source, Some(request.parts()), &job.allowance()).ok()?;
    let assignment = earlier.complete(map).ok().filter(|_| earlier.labels.len() <= request.parts())?;
    let verdict = verify(map, request, &assignment).ok()?;
    verdict.faults.is_empty().then(|| cut_of(&verdict))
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

impl SolveReport {
    /// The division as a picture or a table.
    ///
    /// # Errors
    ///
    /// `Invalid` if there is no division, or the format does not suit the map.
    pub fn write(&self, format: Format) -> Result<Vec<u8>> {
        let assignment =
            self.assignment.as_ref().ok_or_else(|| Error::new("there is no division to write"))?;
        format.write(&self.map, assignment)
    }

    fn division_text(&self, measures: &Measures, assignment: &[usize]) -> String {
        let claim = match self.lower_bound {
            None => String::new(),
            Some(_) if self.status == Status::Exact => ", proved least".to_owned(),
            Some(bound) => format!(", not proved least. Any division cuts at least {}", grouped(bound)),
        };
        let parts = measures.parts.len();
        let mut text = format!(
            "Divided into {}, with {}{claim}.\n\n",
            counted(parts, "connected part"),
            measures.cut_in_words()
        );
        if let Some(picture) = terminal_picture(&self.map, assignment, parts) {
            let table = measures.table(|part| format!("{part} ({})", letter(part)));
            return format!("{text}{picture}\n{table}");
        }
        text += &measures.table(|part| part.to_string());
        if !self.has_output {
            text += "\n--output FILE.csv or FILE.svg gives each cell's part.\n";
        }
        text
    }
}

impl Report for SolveReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        if let Some((measures, assignment)) = self.measures.as_ref().zip(self.assignment.as_ref()) {
            return self.division_text(measures, assignment);
        }
        let verdict = match self.status {
            Status::Impossible => "Impossible",
            _ => "No division was found, nor a proof that there is none",
        };
        format!("{verdict}: {}.\n", self.reason.as_deref().unwrap_or_default())
    }
}
