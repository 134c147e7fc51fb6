//! What to solve, and all that comes before and after the pass through the positions.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, ErrorKind, Result, Shard, Source};
use deosil_twisty::{Metric, Puzzle, SolveOptions, Solver};

use super::event::SolveEvent;
use super::pass::{Pass, Show, Tally};
use super::report::SolveReport;
use crate::context::Context;
use crate::job::{Job, Resumption, Saving};
use crate::shard::Problem;
use crate::twisty::definition::{Definition, Holding, title};
use crate::twisty::positions::{Loaded, Positions};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Finds a short solution of each position, and proves it shortest if time allows: 10 s each, unless the context
/// sets a limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The puzzle.
    pub definition: Definition,
    /// The positions. They share their tables, so a batch is much quicker than a request for each.
    pub positions: Positions,
    /// How moves are counted.
    pub metric: Metric,
    /// Looks only for a shortest solution, without the default time limit.
    pub optimal: bool,
    /// Lists every solution up to so many moves longer than the shortest. With 0, it lists all shortest ones.
    pub slack: Option<usize>,
    /// Lists every solution of at most so many moves, in place of `slack` and `max_length`. The list may be empty.
    pub up_to: Option<usize>,
    /// Gives up beyond this length.
    pub max_length: Option<usize>,
    /// Stops at the first solution of at most so many moves. It has no effect with `optimal`, or on a list.
    pub enough: Option<usize>,
    /// A solution of the one position. Only a shorter one is looked for.
    pub known: Option<String>,
    /// Does only this part of the batch, or of one position's search. [`merge`](crate::merge) combines the parts.
    pub shard: Option<Shard>,
    /// Saves progress to this file on disk, and resumes from it if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Also writes each position's solution to a file that `check` reads: JSON lines, or Santa's submission. If
    /// the work is cut short, an earlier file stays, and a note says where the answers so far are.
    pub output: Option<PathBuf>,
}

/// A file's rotations are no moves of a solution, which its user may not expect.
fn note_on_rotations(puzzle: &Puzzle) -> Option<String> {
    let unused = puzzle.unused_rotations();
    (!unused.is_empty()).then(|| {
        let names = listed(unused.into_iter().map(quoted));
        format!("solutions make no rotation, such as {names}; --moves can allow one, and --any-way-up counts each as solved")
    })
}

/// The reports that `run` shows, each with its list of solutions.
pub(super) fn collected(run: impl FnOnce(&mut Show<'_>) -> Result<()>) -> Result<Vec<SolveReport>> {
    let mut reports = Vec::new();
    let mut solutions = Vec::new();
    run(&mut |event| {
        match event {
            SolveEvent::Heading(_) => {}
            SolveEvent::Solution(moves, _) => solutions.push(moves.to_vec()),
            SolveEvent::Report(report) => {
                let solutions = report.count.map(|_| std::mem::take(&mut solutions));
                reports.push(SolveReport { solutions, ..report.clone() });
            }
        }
        ControlFlow::Continue(())
    })?;
    Ok(reports)
}

impl SolveRequest {
    /// Looks for one solution of each position, by turns.
    pub fn new(definition: impl Into<Definition>, positions: Positions) -> Self {
        Self {
            definition: definition.into(),
            positions,
            metric: Metric::default(),
            optimal: false,
            slack: None,
            up_to: None,
            max_length: None,
            enough: None,
            known: None,
            shard: None,
            checkpoint: None,
            output: None,
        }
    }

    /// Gives a report for each position, in order. Once the host cancels, the present position is reported as far as it
    /// got, and the later ones are left out.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], and the same for the positions. `Invalid` if `known` is no solution, or the
    /// checkpoint is damaged or of another problem. `Io` if a file cannot be written, or the checkpoint is in use.
    pub fn run(&self, context: &Context) -> Result<Vec<SolveReport>> {
        collected(|show| self.run_on(None, context, show))
    }

    /// As [`SolveRequest::run`], but shows everything as it is found and keeps nothing, since a list of solutions can be
    /// longer than memory. A solution may be shown on any searching thread. A break ends the request.
    ///
    /// # Errors
    ///
    /// Those of [`SolveRequest::run`].
    pub fn run_each(
        &self,
        context: &Context,
        mut show: impl FnMut(SolveEvent<'_>) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.run_on(None, context, &mut show)
    }

    /// A `kept` solver has the request's puzzle and options. Without one, the tables end with the request.
    pub(super) fn run_on(
        &self,
        kept: Option<&mut Solver<'static>>,
        context: &Context,
        show: &mut Show<'_>,
    ) -> Result<()> {
        let mut job = Job::new(context);
        let has_default_time = job.time.is_none() && !self.optimal;
        if has_default_time {
            job.time = Some(DEFAULT_TIME);
        }
        // Every shard, and every resumed run, must draw the same random positions.
        let must_repeat = self.shard.is_some() || self.checkpoint.is_some();
        let seed = if must_repeat && !job.is_seeded() { 0 } else { job.seed };
        let mut loaded = self.positions.load(&self.definition, seed, &mut job)?;
        self.give_known_solution(&mut loaded)?;
        let options = self.options(&mut loaded, &job);
        let resumption = self.resume(&mut loaded, options, &job)?;
        let output = job.files.optional_output(self.output.as_deref())?;

        let pass = Pass {
            loaded: &loaded,
            options,
            resumption: &resumption,
            shard: self.shard.map(|shard| (shard, self.problem(&loaded, options))),
            up_to: self.up_to,
            are_named: self.positions.are_named(),
        };
        let mut tally = Tally::new(output, loaded.is_santa, &job)?;
        let ending = pass.run(kept, &mut tally, &mut job, show);
        let batch_shard = pass.batch_shard();
        if ending.is_ok() {
            resumption.close(tally.is_whole);
        }
        let written = tally.commit();

        if let Some(shard) = batch_shard.filter(|shard| shard.index() > loaded.count()) {
            let cause =
                if loaded.count() == 1 { "a list is not divided" } else { "the batch is smaller than that" };
            job.note(&format!("shard {shard} has nothing to do: {cause}"));
        }
        if self.positions.as_alg().is_some() && tally.is_any_impossible {
            job.note(
                "the sequence uses a move or a rotation that solutions may not; --moves chooses the moves",
            );
        }
        if tally.is_any_impossible && self.positions.as_alg().is_none() {
            job.note_all(
                loaded.batches.first().and_then(|batch| note_on_rotations(&batch.puzzle)).as_slice(),
            );
        }
        if has_default_time && tally.is_any_late {
            job.note("the default time limit is 10 s; --time sets another");
        }
        ending.and(written)
    }

    /// A checkpoint of the same search with the puzzle held fixed goes on so, since it may be from a release that knew no
    /// other way.
    fn resume(&self, loaded: &mut Loaded, options: SolveOptions, job: &Job<'_>) -> Result<Resumption> {
        let open = |loaded: &Loaded| {
            let problem = || self.problem(loaded, options).for_shard(self.shard);
            Resumption::open(
                self.checkpoint.as_deref(),
                problem,
                Saving::WhenDue { problems: loaded.count() },
                job,
            )
        };
        let is_usual = matches!(self.definition.holding, Holding::Usual);
        let error = match open(loaded) {
            Err(error) if error.kind() == ErrorKind::Invalid && is_usual => error,
            opened => return opened,
        };
        for batch in loaded.batches.iter_mut().filter(|batch| batch.puzzle.is_meant_any_way_up()) {
            batch.puzzle = Arc::new(Puzzle::clone(&batch.puzzle).fixed());
        }
        let resumption = open(loaded).map_err(|_| error)?;
        job.note(
            "the checkpoint counts only the home orientation as solved, so this run goes on as with --fixed",
        );
        Ok(resumption)
    }

    pub(super) fn usual_options(&self, job: &Job<'_>) -> SolveOptions {
        let mut options = SolveOptions::default();
        options.metric = self.metric;
        options.slack = self.up_to.or(self.slack);
        options.max_length = self.up_to.or(self.max_length);
        options.enough = self.enough;
        options.is_anytime = !self.optimal;
        options.is_repeatable = job.is_seeded();
        options
    }

    fn options(&self, loaded: &mut Loaded, job: &Job<'_>) -> SolveOptions {
        let mut options = self.usual_options(job);
        // Shards divide the search of a lone position, unless it is a list.
        if let Some((puzzle, position)) = loaded.only()
            && Solver::new(puzzle, options).options_for(position).slack.is_none()
        {
            options.shard = self.shard;
        }
        options
    }

    fn give_known_solution(&self, loaded: &mut Loaded) -> Result<()> {
        let Some((puzzle, position)) = loaded.only() else {
            return match self.known {
                Some(_) => Err(Error::new("--known is for one position, and this is a batch")),
                None => Ok(()),
            };
        };
        if let Some(moves) = &self.known {
            *position = puzzle.with_known_solution(position, &Source::new("--known", moves))?;
        }
        Ok(())
    }

    fn problem(&self, loaded: &Loaded, options: SolveOptions) -> Problem {
        Problem::new(SolveReport::COMMAND, self.title(loaded), |print| {
            let mut is_any_list = false;
            for batch in &loaded.batches {
                print.bytes(batch.puzzle.fingerprint());
                let mut solver = Solver::new(&batch.puzzle, options);
                for position in &batch.positions {
                    print.bytes(batch.puzzle.position_fingerprint(position));
                    if let Some(holding) = solver.holding_fingerprint(position) {
                        print.bytes(holding);
                    }
                    is_any_list |= solver.options_for(position).slack.is_some();
                }
            }
            print.bytes(self.metric.to_string()).numbers(options.slack);
            // A limit on the length changes a list, but only bounds any other search.
            print.numbers(options.max_length.filter(|_| is_any_list));
        })
    }

    fn title(&self, loaded: &Loaded) -> String {
        let mut words = match self.positions.as_alg() {
            Some(alg) => format!("the position {}", quoted(alg)),
            None => counted(loaded.count(), "position"),
        };
        if let Some(batch) = loaded.batches.first() {
            words += &format!(" of {}", title(&batch.puzzle, self.metric));
        }
        if let Some(most) = self.up_to {
            words += &format!(", listing up to {most} moves");
        } else if let Some(slack) = self.slack {
            words += &format!(", listing with a slack of {slack}");
            if let Some(most) = self.max_length {
                words += &format!(" up to {most} moves");
            }
        }
        words
    }
}
