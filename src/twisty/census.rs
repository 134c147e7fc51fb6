//! `deosil twisty census`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::Status;
use deosil_base::wording::{counted, grouped};
use deosil_twisty::{CensusOptions, Puzzle};
use serde_json::json;

use super::inputs::{Counting, Definition, length_in, title};
use crate::chart::chart;
use crate::failure::Outcome;
use crate::files::Draft;
use crate::histogram::histogram;
use crate::json::with_status;
use crate::problem::Problem;
use crate::run::Run;
use crate::store::checkpoint::Resumable;

#[derive(Args)]
pub(crate) struct Census {
    #[command(flatten)]
    definition: Definition,
    #[command(flatten)]
    counting: Counting,
    /// Stop after this distance
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// List up to N positions at the greatest distance
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "20")]
    farthest: Option<usize>,
    /// Also draw the counts as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Census {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = self.definition.load(run)?;

        let mut options = CensusOptions::default();
        options.metric = self.counting.metric();
        options.max_depth = self.max_depth;
        options.farthest = self.farthest.unwrap_or(0);
        let keeper = self.resumable.open(|| problem(&puzzle, options), false, run)?;
        let picture = self.chart.as_deref().map(Draft::for_svg).transpose()?;
        let census = deosil_twisty::census(&puzzle, options, &keeper.budget(0, run))?;
        let (total, depth) = (census.counts.iter().sum::<u64>(), census.counts.len().saturating_sub(1));
        let extent = if census.is_complete { "all" } else { "the nearest" };
        let title = format!(
            "{}: {extent} {}, by {}s from the goal",
            puzzle.name(),
            counted(total, "position"),
            options.metric
        );
        picture
            .map(|file| file.commit(chart(&title, ["distance", "positions"], 0, &census.counts)))
            .transpose()?;
        let farthest: Vec<String> =
            census.farthest.iter().map(|state| puzzle.labels(state).join(" ")).collect();
        let json = || {
            let fields = json!({
                "counts": census.counts,
                "states": total.to_string(),
                "complete": census.is_complete,
                "farthest": self.farthest.map(|_| &farthest),
                "reason": census.reason,
                "metric": options.metric.to_string(),
                "generators": puzzle.generators(),
            });
            with_status(census.status, fields)
        };
        let text = || {
            let (positions, length) = (counted(total, "position"), length_in(options.metric, depth));
            let mut text = match &census.reason {
                Some(reason) if depth == 0 => {
                    return format!(
                        "Unknown: {reason}.\nWith --max-depth N, it counts just the first layers.\n"
                    );
                }
                Some(reason) => format!("Unknown: {reason}. {positions} lie within {length} of the goal.\n"),
                None if census.is_complete => format!("Exactly {positions}. God's number is {length}.\n"),
                None => format!("Exactly {positions} within {length} of the goal.\n"),
            };
            text += &format!(
                "Moves: {}\n\n{}",
                puzzle.generators().join(" "),
                histogram(["distance", "positions"], 0, &census.counts)
            );
            if let Some(last) =
                census.counts.last().filter(|_| census.status == Status::Exact && !farthest.is_empty())
            {
                text += &format!(
                    "\n{} of the {} at {length}:\n{}\n",
                    grouped(farthest.len()),
                    grouped(last),
                    farthest.join("\n")
                );
            }
            text
        };
        run.answer(census.status, json, text)
    }
}

fn problem(puzzle: &Puzzle, CensusOptions { metric, max_depth, farthest, .. }: CensusOptions) -> Problem {
    let mut title = title(puzzle, metric);
    title.extend(max_depth.map(|depth| format!(", to depth {depth}")));
    title.extend((farthest > 0).then(|| format!(", listing the {farthest} farthest")));
    Problem::new("twisty census", title, |print| {
        print.bytes(puzzle.fingerprint()).bytes(metric.to_string()).numbers(max_depth).numbers([farthest]);
    })
}
