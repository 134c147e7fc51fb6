//! `regions check`.

use deosil_base::wording::{counted, printable};
use deosil_base::{Result, Status};
use deosil_regions::{Assignment, verify};
use serde::Serialize;

use super::map::MapChoice;
use super::measures::Measures;
use super::terms::Terms;
use super::wanted::{Purpose, Wanted};
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

const SHOWN_FAULTS: usize = 20;
/// A fault with its sentence, in the report and as it is printed.
const BYTES_A_FAULT: usize = 500;

/// Verifies anyone's division, and says what is wrong with it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The map.
    pub map: MapChoice,
    /// The JSON of a solve, GeoJSON with `part`, a CSV table, METIS's partition file or a lettered map.
    pub assignment: Input,
    /// What it must meet, besides having connected parts.
    pub wanted: Wanted,
}

/// The verdict of a [`CheckRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Always `Exact`: the verdict is certain either way.
    pub status: Status,
    /// The cut and the parts, unless a cell has no part or there are too many parts.
    #[serde(flatten)]
    pub measures: Option<Measures>,
    /// Whether it has no fault.
    pub valid: bool,
    /// The first fault.
    pub reason: Option<String>,
    /// All of them.
    pub faults: Vec<PartFault>,
    /// What the parts were held to.
    #[serde(flatten)]
    pub terms: Terms,
    /// What the assignment calls each part.
    #[serde(skip)]
    labels: Vec<String>,
    #[serde(skip)]
    are_sizes_checked: bool,
}

/// One thing that is wrong with a division.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PartFault {
    /// The part at fault, from 0, if it is one part.
    pub part: Option<usize>,
    /// In words.
    pub reason: String,
}

impl CheckRequest {
    /// Checks only that every cell has a part, and that the parts are connected.
    pub fn new(map: impl Into<MapChoice>, assignment: Input) -> Self {
        Self { map: map.into(), assignment, wanted: Wanted::default() }
    }

    /// Gives the verdict. A wrong division is a verdict, and no error.
    ///
    /// # Errors
    ///
    /// Those of [`MapChoice::load`], the same for the assignment and the pins, and `Invalid` if the sizes do not suit
    /// the map.
    pub fn run(&self, context: &Context) -> Result<CheckReport> {
        let job = Job::new(context);
        let map = self.map.map(&job)?;
        let allowance = job.allowance();
        let given = Assignment::read_within(
            &map,
            &job.files.read(&self.assignment)?,
            self.wanted.count(),
            &allowance,
        )?;
        job.note_all(&given.notes);
        let request = self.wanted.request(&map, &given.labels, Purpose::Check, &job)?;
        let mut measures = None;
        let mut faults = Vec::new();
        match given.complete(&map) {
            Err(reason) => faults.push(PartFault { part: None, reason }),
            Ok(_) if given.labels.len() > request.parts() => {
                let reason =
                    format!("there are {}, not {}", counted(given.labels.len(), "part"), request.parts());
                faults.push(PartFault { part: None, reason });
            }
            Ok(_) if request.parts() > map.cells() => {
                let (parts, cells) = (counted(request.parts(), "part"), counted(map.cells(), "cell"));
                let reason = format!("each part needs a cell, but there are {parts} and {cells}");
                faults.push(PartFault { part: None, reason });
            }
            Ok(assignment) => {
                let verdict = verify(&map, &request, &assignment)?;
                let work = format!("listing {}", counted(verdict.faults.len(), "fault"));
                allowance.afford(&work, verdict.faults.len() * BYTES_A_FAULT)?;
                let reasons = verdict.explain(&map, |part| part_name(&given.labels, part));
                for (fault, reason) in verdict.faults.iter().zip(reasons) {
                    faults.push(PartFault { part: fault.part(), reason });
                }
                allowance.check_time(&work)?;
                measures = Some(Measures::new(&map, &verdict));
            }
        }
        Ok(CheckReport {
            status: Status::Exact,
            measures,
            valid: faults.is_empty(),
            reason: faults.first().map(|fault| fault.reason.clone()),
            faults,
            terms: Terms::new(&map, self.wanted.tolerance),
            labels: given.labels,
            are_sizes_checked: self.wanted.is_sized(),
        })
    }
}

fn part_name(labels: &[String], part: usize) -> String {
    labels.get(part).map_or_else(|| format!("number {}", part + 1), |label| printable(label))
}

impl Report for CheckReport {
    fn outcome(&self) -> Outcome {
        Outcome::of_check(self.valid)
    }

    fn styled_text(&self) -> String {
        let shown = self.faults.iter().take(SHOWN_FAULTS);
        let mut text: String = shown.map(|fault| format!("Wrong: {}.\n", fault.reason)).collect();
        if self.faults.len() > SHOWN_FAULTS {
            text += &format!("--json lists all {}.\n", counted(self.faults.len(), "fault"));
        }
        let Some(measures) = &self.measures else { return text };
        if self.valid {
            let sizes =
                if self.are_sizes_checked { "of the right sizes" } else { "whose sizes were not checked" };
            text += &format!("Valid: {} {sizes}. ", counted(measures.parts.len(), "connected part"));
        }
        let table = measures.table(&self.terms, |part| part_name(&self.labels, part));
        let terms = if self.are_sizes_checked { self.terms.in_words() } else { String::new() };
        text + &format!("It has {}.\n{terms}\n{table}", measures.cut_in_words())
    }
}
