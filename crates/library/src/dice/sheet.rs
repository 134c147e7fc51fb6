//! `dice generate`, for several puzzles and their pages.

use std::path::{Path, PathBuf};

use deosil_base::wording::counted;
use deosil_base::{Error, Result, Source, Status, Stop};
use deosil_dice::{Puzzle, Rules, Step, Words};

use super::generate::{GenerateReport, GenerateRequest};
use super::pages;
use super::words::{dictionary_to_search, included};
use crate::context::Context;
use crate::job::{Job, Output};

const MAX_PUZZLES: usize = 1000;

/// Sets several puzzles that share no word, and writes them as pages to print.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SheetRequest {
    /// What each puzzle is to be like. Its words to include go into the first.
    pub puzzle: GenerateRequest,
    /// The number of puzzles.
    pub count: usize,
    /// The heading of the pages.
    pub title: String,
    /// Writes the puzzles to this HTML file, with blank dice and no answers.
    pub output: Option<PathBuf>,
    /// Writes their solutions and explanations to this one.
    pub key: Option<PathBuf>,
}

impl SheetRequest {
    /// So many puzzles of this kind, under the title "Letter dice".
    pub fn new(puzzle: GenerateRequest, count: usize) -> Self {
        Self { puzzle, count, title: "Letter dice".to_owned(), output: None, key: None }
    }

    /// Gives a report for each puzzle. If one cannot be set, its report is the last, and the pages hold those before it.
    ///
    /// # Errors
    ///
    /// Those of [`GenerateRequest::run`], `Invalid` or `Limit` unless there are 1 to 1,000 puzzles, and `Io` if a file
    /// cannot be written.
    pub fn run(&self, context: &Context) -> Result<Vec<GenerateReport>> {
        match self.count {
            0 => return Err(Error::new("a sheet needs at least one puzzle")),
            1..=MAX_PUZZLES => {}
            _ => {
                return Err(Error::limit(format!(
                    "a sheet has a limit of {}",
                    counted(MAX_PUZZLES, "puzzle")
                )));
            }
        }
        let mut job = Job::new(context);
        let words = dictionary_to_search(self.puzzle.words.as_ref(), self.puzzle.dice, &job)?;
        let (sheet, key) = (page(self.output.as_deref(), &job)?, page(self.key.as_deref(), &job)?);
        let reports = self.puzzles(words, &mut job)?;
        let made: Vec<&GenerateReport> =
            reports.iter().filter(|report| report.status == Status::Exact).collect();
        if made.is_empty() {
            return Ok(reports);
        }
        let is_whole = made.len() == self.count;
        if !is_whole {
            job.note(&format!("only {} of the {} puzzles could be set", made.len(), self.count));
        }
        if let Some(key) = key {
            let explanations =
                made.iter().map(|made| self.explanation(made, &mut job)).collect::<Result<Vec<_>>>()?;
            key.commit_if_whole(is_whole, pages::key(&self.title, &made, &explanations))?;
        }
        if let Some(sheet) = sheet {
            sheet.commit_if_whole(is_whole, pages::sheet(&self.title, &made))?;
        }
        Ok(reports)
    }

    fn puzzles(&self, mut words: Words, job: &mut Job<'_>) -> Result<Vec<GenerateReport>> {
        let mut included = included(&self.puzzle.include)?;
        let mut reports: Vec<GenerateReport> = Vec::new();
        let mut has_spare_words = self.puzzle.words.is_none();
        while reports.len() < self.count {
            let number = reports.len();
            let seed = job.seed.wrapping_add(number as u64);
            let mut report = match self.puzzle.puzzle(&words, &std::mem::take(&mut included), seed, job) {
                Ok(report) => report,
                // The rules have served once, so only the words can be at fault.
                Err(_) if number > 0 => GenerateReport::without_words(job.seed),
                Err(error) => return Err(error),
            };
            if number > 0 && report.stop == Some(Stop::Bound) && std::mem::take(&mut has_spare_words) {
                job.note(&format!(
                    "from puzzle {} on, the words with J, Q, X or Z may be unfamiliar ones",
                    number + 1
                ));
                words.add_spare_english();
                words.remove(&reports[0].words);
                job.restart_clock();
                continue;
            }
            report.number = (self.count > 1).then_some(number + 1);
            words.remove(&report.words);
            let is_set = report.status == Status::Exact;
            reports.push(report);
            if !is_set {
                break;
            }
            job.restart_clock();
        }
        Ok(reports)
    }

    /// The steps, and whether they reach the end.
    fn explanation(&self, made: &GenerateReport, job: &mut Job<'_>) -> Result<(Vec<Step>, bool)> {
        let rules = Rules::default().with_dice(self.puzzle.dice).with_faces(self.puzzle.faces);
        // With commas between them, no word is taken for an "and" of the list.
        let puzzle = Puzzle::read(&Source::new("a puzzle", made.words.join(",")), &rules)?;
        job.restart_clock();
        let explanation = deosil_dice::explain(&puzzle, &job.budget())?;
        Ok((explanation.steps, explanation.is_complete))
    }
}

fn page<'a>(path: Option<&Path>, job: &Job<'a>) -> Result<Option<Output<'a>>> {
    let is_html =
        |ending: &std::ffi::OsStr| ["html", "htm"].iter().any(|own| ending.eq_ignore_ascii_case(own));
    if let Some(path) = path
        && path.extension().is_some_and(|ending| !is_html(ending))
    {
        let error = Error::new(format!("the page is HTML, so {} should end in .html", path.display()));
        return Err(error.with_help("a browser can print it, or save it as PDF"));
    }
    job.files.optional_output(path)
}
