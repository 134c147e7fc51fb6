//! One request while it runs: its clock and seed, the files that it has touched, and its checkpoint.

mod checkpoint;
mod files;
mod output;

use std::time::Duration;

use deosil_base::{Allowance, Budget, Stopwatch};

use crate::context::Context;
pub(crate) use checkpoint::{Resumption, Saving};
use files::JobFiles;
pub(crate) use output::Output;

pub(crate) struct Job<'a> {
    pub(crate) context: &'a Context,
    pub(crate) files: JobFiles<'a>,
    /// The limit for each problem.
    pub(crate) time: Option<Duration>,
    pub(crate) seed: u64,
    /// The cap on memory, as it was when the request began.
    memory: usize,
    /// Counts what the request holds outside the engines' tables.
    held: Allowance,
    /// Runs from the start of the present problem.
    clock: Stopwatch,
    /// Kept from problem to problem, since it holds the threads.
    untimed_budget: Option<Budget>,
    has_search_begun: bool,
}

impl<'a> Job<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        let memory = context.memory();
        let held = Allowance::default().with_memory(memory);
        Self {
            context,
            files: JobFiles::new(&*context.host, held.clone()),
            memory,
            held,
            time: context.time,
            seed: context.seed_or_drawn(),
            clock: Stopwatch::start(),
            untimed_budget: None,
            has_search_begun: false,
        }
    }

    /// Whether the user gave the seed, and so may count on the same output again.
    pub(crate) fn is_seeded(&self) -> bool {
        self.context.seed.is_some()
    }

    /// The budget of the present problem. The first call tells the host that the search begins, so make it after
    /// reading the input.
    pub(crate) fn budget(&mut self) -> Budget {
        if !std::mem::replace(&mut self.has_search_begun, true) {
            self.context.host.search_begins();
        }
        self.set_up_budget()
    }

    /// The same for work that is a part of reading the input.
    pub(crate) fn set_up_budget(&mut self) -> Budget {
        let budget =
            self.untimed_budget.get_or_insert_with(|| self.context.untimed_budget(self.seed, self.memory));
        let budget = budget.clone().with_memory(self.memory.saturating_sub(self.held.taken_from_tables()));
        match self.time {
            Some(time) => budget.with_time(time.saturating_sub(self.clock.elapsed())),
            None => budget,
        }
    }

    /// The limits on reading, set-up, checking and writing for the present problem. Only a time limit that the user
    /// gave holds for them, and not a verb's default.
    pub(crate) fn allowance(&self) -> Allowance {
        match self.context.time {
            Some(time) => self.held.clone().with_time(time.saturating_sub(self.clock.elapsed())),
            None => self.held.clone(),
        }
    }

    /// Gives the next problem the whole of the time limit.
    pub(crate) fn restart_clock(&mut self) {
        self.clock = Stopwatch::start();
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.context.host.is_cancelled()
    }

    pub(crate) fn note(&self, note: &str) {
        self.context.host.note(note);
    }

    pub(crate) fn note_all(&self, notes: &[String]) {
        for note in notes {
            self.note(note);
        }
    }
}
