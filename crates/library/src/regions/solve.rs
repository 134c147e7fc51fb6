//! `regions solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Allowance, Error, Result, Status, Stop};
use deosil_regions::{Assignment, Format, Map, Request, letter, verify};
use serde::Serialize;

use super::map::MapChoice;
use super::measures::Measures;
use super::picture::terminal_picture;
use super::plan;
use super::terms::Terms;
use super::wanted::{Purpose, Wanted};
use crate::context::Context;
use crate::input::Input;
use crate::job::{Job, Output};
use crate::report::{Opaque, Outcome, Report};

/// The search for the least cut uses all of its time, so it ends this much earlier for each cell of each file to write.
const WRITING_TIME_A_CELL: Duration = Duration::from_nanos(500);
/// And this much for each corner of a polygon.
const WRITING_TIME_A_CORNER: Duration = Duration::from_micros(2);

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
    /// Also writes the division to these files, by their endings: `.svg`, `.png`, `.geojson`, `.csv`, `.txt` (lettered)
    /// or `.part` (METIS).
    pub output: Vec<PathBuf>,
    /// A division to start from, in any form that a check takes. Its parts keep their number and names, and as few cells
    /// move as possible, until that is proved or the time ends: 10 s, unless the context sets a limit.
    pub from: Option<Input>,
}

/// The answer to a [`SolveRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` for a division, unless its cut or its moves were to be fewest and are not proved so. That is `Found`.
    pub status: Status,
    /// The cut and the parts, if there is a division.
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// If the division was to be compact: none cuts less. It bounds `cut_weight` if there is one, and else `cut`.
    pub lower_bound: Option<u64>,
    /// The part of each cell, from 0.
    pub assignment: Option<Vec<usize>>,
    /// What the plan to start from calls each part.
    pub names: Option<Vec<String>>,
    /// The cells that have another part than in that plan, or had none.
    pub moved: Option<usize>,
    /// What the parts were held to.
    #[serde(flatten)]
    pub terms: Terms,
    /// Why there is no division, in words.
    pub reason: Option<String>,
    /// The limit that ended the search before a proof.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    map: Opaque<Arc<Map>>,
    #[serde(skip)]
    has_output: bool,
    /// The first of the moves, in words.
    #[serde(skip)]
    moves: String,
}

impl SolveRequest {
    /// Looks for any division into these parts.
    pub fn new(map: impl Into<MapChoice>, wanted: impl Into<Wanted>) -> Self {
        Self { map: map.into(), wanted: wanted.into(), compact: false, output: Vec::new(), from: None }
    }

    /// Divides the map, and has the division verified.
    ///
    /// # Errors
    ///
    /// Those of [`MapChoice::load`], and the same for the pins and the plan. `Invalid` if the sizes are not stated or do not suit the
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
        if self.wanted.count().is_none() && self.from.is_none() {
            return Err(Error::new("a division needs the number of parts, or their sizes"));
        }
        let mut job = Job::new(context);
        let map = self.map.map(&job)?;
        let plan =
            self.from.as_ref().map(|file| plan::read(file, &map, self.wanted.count(), &job)).transpose()?;
        let names = plan.as_ref().map_or(&[][..], |plan| &plan.labels);
        let mut request = self.wanted.request(&map, names, Purpose::Solve, &job)?;
        if let Some(plan) = &plan {
            request = request.near(plan.parts.clone());
        }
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
        if (self.compact || plan.is_some())
            && let Some(left) = budget.time_left()
        {
            let corners = map.corners().unwrap_or(0) as u32;
            let writing = (WRITING_TIME_A_CELL * map.cells() as u32 + WRITING_TIME_A_CORNER * corners)
                .saturating_mul(outputs.len() as u32);
            budget = budget.within(left - writing.min(left / 2));
        }
        let division = deosil_regions::solve(&map, &request, &budget);
        let has_pins = !self.wanted.pin.is_empty() || self.wanted.pins.is_some();
        if plan.is_some() && has_pins && !division.as_ref().is_ok_and(|own| own.reason.is_none()) {
            job.note(&plan::numbering(names));
        }
        let division = division?;
        let mut report = SolveReport {
            status: division.status,
            measures: None,
            lower_bound: division.lower_bound,
            assignment: None,
            names: plan.as_ref().map(|plan| plan.labels.clone()),
            moved: None,
            moves: String::new(),
            terms: Terms::new(&map, self.wanted.tolerance),
            reason: division.reason,
            stop: division.stop,
            map: Opaque(map.clone()),
            has_output: !outputs.is_empty(),
        };
        if report.reason.is_some() {
            if self.wanted.tolerance.is_none() && map.is_weighed() {
                job.note("the weights had to be met exactly; --tolerance 1% gives them room");
            }
            if map.size().is_none() && report.status == Status::Impossible && map.islands() > 1 {
                job.note("the map is in pieces; --join-islands joins each to the nearest land");
            }
            return Ok((report, Ok(())));
        }
        let verdict = verify(&map, &request, &division.assignment)?;
        report.measures = Some(Measures::new(&map, &verdict));
        if let Some(plan) = &plan {
            let (moved, moves) = plan::moves(&map, plan, &division.assignment);
            report.moved = Some(moved);
            report.moves = moves;
        }
        let is_worse = self.compact
            && division.status != Status::Exact
            && outputs
                .iter()
                .filter_map(|(_, file)| earlier_cut(file, &map, &request, &job))
                .any(|cut| cut < cut_of(&verdict));
        // Drawing polygons takes a time that is hard to foresee, and the division must not be lost to that.
        let allowance = if map.corners().is_some() { job.allowance().renewed() } else { job.allowance() };
        allowance.hold("keeping the division", size_of_val(&division.assignment[..]))?;
        let written = outputs.into_iter().try_for_each(|(format, file)| {
            file.commit_if_whole(
                !is_worse,
                format.write_named(&map, &division.assignment, names, &allowance)?,
            )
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
        Some("geojson") => Ok(Format::GeoJson),
        Some("csv") => Ok(Format::Csv),
        Some("txt") => Ok(Format::Letters),
        _ if without_count.ends_with(".part") => Ok(Format::Metis),
        _ => Err(Error::new(format!("the name {} does not say what to write", path.display()))
            .with_help("end it in .svg, .png, .geojson, .csv, .txt or .part")),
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
        format.write_named(
            &self.map,
            assignment,
            self.names.as_deref().unwrap_or_default(),
            &Allowance::default(),
        )
    }

    fn division_text(&self, measures: &Measures, assignment: &[usize]) -> String {
        let claim = match self.lower_bound {
            None => String::new(),
            Some(_) if self.status == Status::Exact => ", proved least".to_owned(),
            Some(bound) => format!(", not proved least. Any division cuts at least {}", grouped(bound)),
        };
        let parts = measures.parts.len();
        let mut text = format!(
            "Divided into {}, with {}{claim}.\n",
            counted(parts, "connected part"),
            measures.cut_in_words()
        );
        text += &self.terms.in_words();
        if let Some(moved) = self.moved {
            text += &plan::in_words(moved, self.status, &self.moves);
        }
        text.push('\n');
        let name =
            |part: usize| self.names.as_ref().map_or_else(|| part.to_string(), |names| names[part].clone());
        if let Some(picture) = terminal_picture(&self.map, assignment, parts) {
            let table = measures.table(&self.terms, |part| format!("{} ({})", name(part), letter(part)));
            return format!("{text}{picture}\n{table}");
        }
        text += &measures.table(&self.terms, name);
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
        format!("{verdict}: {}.\n{}", self.reason.as_deref().unwrap_or_default(), self.terms.in_words())
    }
}
