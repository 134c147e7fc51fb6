//! The pattern databases that a problem could have, and the one that it has.

use std::sync::Arc;

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Stop, Stopwatch};

use super::choice::Method;
use super::growth::{is_worth_awaiting, wait};
use super::problem::Problem;
use super::pruning_table::has_time_to_save;
use super::request::Request;
use crate::compile::Colouring;
use crate::database::{Candidate, Database, Descent, Pieces, Rate, Tally, shortlist};
use crate::space::Space;

/// A database leaves one part in so many of the memory to the filters and the trees. With less, its survivors have
/// further to sweep.
const RESERVE_DIVISOR: usize = 32;
/// A length of fewer probes says too little about the cost of the next.
const LEAST_TELLING_PROBES: u64 = 100_000;

#[derive(Default)]
pub(super) struct Databases {
    /// The memory for which the candidates were last listed.
    listed_for: Option<usize>,
    /// `None` until then, and for a problem that can have no database.
    pieces: Option<Arc<Pieces>>,
    /// The largest first. The one that is held is not among them.
    pub(super) candidates: Vec<Candidate>,
    pub(super) held: Option<Held>,
}

pub(super) struct Held {
    pub(super) pieces: Arc<Pieces>,
    pub(super) descent: Descent,
    /// As measured on the last length that was searched to its end, or until then as expected.
    pub(super) rate: Rate,
    pub(super) fill_work: f64,
    /// The nanoseconds of all searches with it.
    pub(super) spent_work: f64,
}

impl Held {
    /// How far from its start a search of this length goes before any state can be ruled out. It is at least 1.
    pub(super) fn unpruned_distance(&self, length: usize) -> usize {
        length.saturating_sub(self.descent.greatest_bound()).max(1)
    }
}

/// The most that a database may take.
pub(super) fn database_bytes(budget: &Budget) -> usize {
    budget.memory() - budget.memory() / RESERVE_DIVISOR
}

impl Databases {
    pub(super) fn bytes(&self) -> usize {
        self.held.as_ref().map_or(0, |held| held.descent.database.bytes())
    }

    pub(super) fn held_for(&self, method: Method) -> Option<&Held> {
        self.held.as_ref().filter(|_| method == Method::Database)
    }

    /// Looks for designs, unless that is done for so much memory.
    pub(super) fn list(&mut self, problem: &Problem, budget: &Budget) -> Result<(), Stop> {
        if self.listed_for.is_some_and(|memory| memory >= budget.memory()) {
            return Ok(());
        }
        let space = &problem.space;
        let unpack = |goal: &Vec<u8>| space.kernel.unpack(goal, space.layout.stickers);
        let goals: Vec<Colouring> = problem.target.exact_goals().iter().map(unpack).collect();
        self.pieces = Pieces::new(space, &goals).map(Arc::new);
        if let Some(pieces) = &self.pieces {
            budget.report(|| "weighing pattern databases".to_owned());
            self.candidates = shortlist(pieces, database_bytes(budget), budget);
        }
        // A list that the end of the budget cut short is made again.
        budget.check()?;
        self.listed_for = Some(budget.memory());
        Ok(())
    }

    pub(super) fn is_cached(&self, candidate: &Candidate, budget: &Budget) -> bool {
        let both = self.pieces.as_ref().zip(budget.cache());
        both.is_some_and(|(pieces, cache)| cache.open(&candidate.design.cache_key(pieces)).is_some())
    }

    /// Loads or fills a candidate, which is struck off the list. It may turn out not to fit.
    pub(super) fn acquire(
        &mut self,
        number: usize,
        problem: &Problem,
        request: &Request<'_>,
    ) -> Result<(), Stop> {
        let Some(pieces) = self.pieces.clone() else { return Ok(()) };
        let candidate = &self.candidates[number];
        match load_or_fill(&pieces, candidate, problem, request) {
            Ok(database) => {
                self.held = Descent::new(&pieces, &candidate.design, database).map(|descent| Held {
                    rate: descent.expected_rate(&pieces),
                    fill_work: candidate.fill_work,
                    spent_work: 0.0,
                    pieces,
                    descent,
                });
            }
            Err(Stop::Memory) => {}
            Err(stop) => return Err(stop),
        }
        self.candidates.remove(number);
        Ok(())
    }

    /// Notes what a search with the database did. If it went to its end, it stood for so many `sequences`.
    pub(super) fn measure(&mut self, tally: Tally, sequences: Option<f64>, space: &Space) {
        let Some(held) = &mut self.held else { return };
        held.spent_work += tally.work();
        if let Some(sequences) = sequences.filter(|_| tally.probes >= LEAST_TELLING_PROBES) {
            let sequences_each = space.turns.growth().powi(held.descent.database.least_left() as i32);
            let surviving = tally.survivors as f64 * sequences_each / sequences;
            held.rate = Rate { work: tally.work() / sequences, surviving };
        }
    }
}

fn load_or_fill(
    pieces: &Pieces,
    Candidate { design, bytes, fill_work, .. }: &Candidate,
    problem: &Problem,
    request: &Request<'_>,
) -> Result<Database, Stop> {
    let budget = request.budget;
    let size = memory_size(*bytes as f64);
    let cache = budget.cache().filter(|_| is_worth_awaiting(*fill_work, request));
    let mut waiting = None;
    // The claim is held until the database is saved.
    let _claim = loop {
        let report = || budget.report(|| format!("loading a pattern database ({size})"));
        if let Some(database) = Database::load(pieces, design, database_bytes(budget), budget, report)? {
            return Ok(database);
        }
        let claim = cache.map(|cache| cache.claim(&design.cache_key(pieces)));
        if !matches!(claim, Some(None)) || !wait(&mut waiting, *fill_work, budget)? {
            break claim;
        }
    };
    request.recorder.save();
    let stopwatch = Stopwatch::start();
    let report =
        |distance| budget.report(|| format!("filling a pattern database ({size}): distance {distance}"));
    let database = Database::fill(pieces, design, database_bytes(budget), budget, report)?;
    if stopwatch.elapsed() >= problem.tuning.least_saved_time && has_time_to_save(*bytes, budget) {
        let (name, moves) = (request.puzzle.name(), request.puzzle.generators().join(" "));
        let title = format!("{name}: pattern database, by {} with {moves}", problem.metric);
        database.save(pieces, design, &title, budget);
    }
    Ok(database)
}
