//! Merging shards that each took some of a batch's positions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::rc::Rc;

use deosil_base::{Result, Status, Stop};
use deosil_twisty::Santa;

use super::answer::contradiction;
use super::report::MergeReport;
use crate::job::{Job, Output};
use crate::report::Report;
use crate::shard::{Gaps, ShardTag};
use crate::twisty::SolveReport;

/// About what a try takes beside its texts: its place in a half-empty map, and what the allocator adds.
const TRY_BYTES: usize = 2 * size_of::<Try>();
/// About what a string takes beside its text.
const STRING_BYTES: usize = 56;
/// The merge looks at the clock after so many positions.
const POSITIONS_BETWEEN_CHECKS: usize = 1024;

/// One shard's try at one position. A batch has very many, so its report is kept as text.
struct Try {
    /// The report's JSON, without the generators.
    json: Box<str>,
    generators: Option<Rc<Vec<String>>>,
    /// The row of a submission.
    row: Option<Box<str>>,
    stop: Option<Stop>,
    is_finished: bool,
}

/// The best try at each position. Of equal tries, the first counts.
#[derive(Default)]
pub(super) struct BestTries {
    by_position: BTreeMap<usize, Try>,
    /// Most tries have the same generators, and so share them.
    generators: BTreeSet<Rc<Vec<String>>>,
    bytes: usize,
}

impl Try {
    fn report(&self) -> SolveReport {
        let report = serde_json::from_str(&self.json).expect("a report reads its own JSON");
        SolveReport { generators: self.generators.as_deref().cloned(), stop: self.stop, ..report }
    }

    fn bytes(&self) -> usize {
        TRY_BYTES + self.json.len() + self.row.as_deref().map_or(0, str::len)
    }
}

/// The least is the best: proved, then short, then with a high bound, then finished.
fn rank(report: &SolveReport, is_finished: bool) -> impl Ord + use<> {
    let is_proved = matches!(report.status, Status::Exact | Status::Impossible);
    (!is_proved, report.length.unwrap_or(usize::MAX), Reverse(report.lower_bound), !is_finished)
}

fn rules_out(report: &SolveReport, other: &SolveReport) -> bool {
    other.length.is_some_and(|length| report.least_possible() > length as u64)
}

impl BestTries {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn add(&mut self, position: usize, tag: ShardTag, mut report: SolveReport) -> Result<()> {
        if let Some(kept) = self.by_position.get(&position) {
            let old = kept.report();
            if rules_out(&old, &report) || rules_out(&report, &old) {
                return Err(contradiction());
            }
            if rank(&old, kept.is_finished) <= rank(&report, tag.finished) {
                return Ok(());
            }
            self.bytes -= kept.bytes();
        }
        let generators = report.generators.take().map(|generators| self.shared(generators));
        let new = Try {
            json: report.json().as_str().into(),
            generators,
            row: tag.output.map(Into::into),
            stop: report.stop,
            is_finished: tag.finished,
        };
        self.bytes += new.bytes();
        self.by_position.insert(position, new);
        Ok(())
    }

    fn shared(&mut self, generators: Vec<String>) -> Rc<Vec<String>> {
        if let Some(known) = self.generators.get(&generators) {
            return known.clone();
        }
        self.bytes += generators.iter().map(|name| STRING_BYTES + name.len()).sum::<usize>();
        let new = Rc::new(generators);
        self.generators.insert(new.clone());
        new
    }

    /// Shows the report of each of the `positions` in order, and writes the file of solutions. `first` is any tag.
    pub(super) fn merge(
        &self,
        first: &ShardTag,
        positions: usize,
        mut output: Option<Output<'_>>,
        job: &Job<'_>,
        show: &mut impl FnMut(MergeReport) -> ControlFlow<()>,
    ) -> Result<()> {
        let allowance = job.allowance();
        let shards = first.count;
        let is_santa = first.output.is_some();
        if is_santa && let Some(output) = &mut output {
            output.write(Santa::SUBMISSION_HEADING.as_bytes())?;
        }
        let mut missing = BTreeSet::new();
        let mut unfinished = BTreeSet::new();
        let mut is_showing = true;
        for position in 1..=positions {
            if position.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
                allowance.check_time("merging the batch")?;
            }
            let shard = (position - 1) % shards + 1;
            let best = self.by_position.get(&position);
            let mut report = match best {
                Some(best) => {
                    if !best.is_finished {
                        unfinished.insert(shard);
                    }
                    best.report()
                }
                None => {
                    missing.insert(shard);
                    let mut report = SolveReport::unknown(format!("position {position}"));
                    report.gaps.missing.push(shard);
                    report.reason = report.gaps.in_words(shards);
                    report
                }
            };
            if let Some(output) = &mut output {
                let row = best.and_then(|best| best.row.as_deref()).unwrap_or_default();
                let line = if is_santa { row.to_owned() } else { report.output_line() };
                // After a failure the answers are still shown, and the commit tells of it.
                let _ = output.write(line.as_bytes());
            }
            report.is_named = true;
            is_showing = is_showing && show(report.into()).is_continue();
            if !is_showing && output.is_none() {
                return Ok(());
            }
        }
        let gaps =
            Gaps { missing: missing.into_iter().collect(), unfinished: unfinished.into_iter().collect() };
        let lack = gaps.in_words(shards);
        if let Some(lack) = &lack {
            job.note(lack);
        }
        output.map_or(Ok(()), |output| output.commit_if_whole(lack.is_none(), ""))
    }
}
