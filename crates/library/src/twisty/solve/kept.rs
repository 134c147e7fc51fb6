//! A request whose tables outlive it.

use deosil_base::{Budget, Error, Result};

use super::report::SolveReport;
use super::request::{SolveRequest, collected};
use crate::context::Context;
use crate::job::Job;
use crate::twisty::definition::{Definition, Holding};
use crate::twisty::positions::Positions;

/// Solves positions of one puzzle as they come, and keeps its tables between them. [`SolveRequest::solver`] makes it.
pub struct Solver {
    /// Its definition is the loaded puzzle, with nothing left to change.
    request: SolveRequest,
    engine: deosil_twisty::Solver<'static>,
    /// The free memory falls as its own tables grow, so the cap is taken once.
    memory: usize,
    /// Holds its threads, which would take longer to start than an easy position does to solve.
    pool: Budget,
    /// The process that has those threads. A fork of it has none.
    process: Option<u32>,
}

fn process_that_can_fork() -> Option<u32> {
    cfg!(unix).then(std::process::id)
}

impl SolveRequest {
    /// A solver with the puzzle and the options of this request, and the memory and threads of `context`. The positions are not read.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], and `Invalid` if the request has a known solution, a shard, a checkpoint or an
    /// output, which belong to its positions.
    pub fn solver(&self, context: &Context) -> Result<Solver> {
        if self.known.is_some() || self.shard.is_some() || self.checkpoint.is_some() || self.output.is_some()
        {
            return Err(Error::new(
                "a solver that is kept takes no --known, --shard, --checkpoint or --output",
            ));
        }
        let job = Job::new(context);
        let puzzle = self.definition.puzzle(&job)?;
        let engine = deosil_twisty::Solver::owning(puzzle.clone(), self.usual_options(&job));
        let definition = Definition { holding: Holding::Fixed, ..Definition::from(puzzle) };
        Ok(Solver {
            request: Self { definition, ..self.clone() },
            engine,
            memory: context.memory(),
            pool: Budget::default().with_threads(context.threads()),
            process: process_that_can_fork(),
        })
    }
}

impl Solver {
    /// As [`SolveRequest::run`], for these positions.
    ///
    /// # Errors
    ///
    /// If the positions cannot be read, or are none of this puzzle.
    pub fn solve(&mut self, positions: Positions, context: &Context) -> Result<Vec<SolveReport>> {
        self.request.positions = positions;
        if self.process != process_that_can_fork() {
            self.process = process_that_can_fork();
            self.pool = Budget::default().with_threads(self.pool.threads());
        }
        let context = context.clone().with_memory(self.memory).on_threads_of(&self.pool);
        collected(|show| self.request.run_on(Some(&mut self.engine), &context, show))
    }
}
