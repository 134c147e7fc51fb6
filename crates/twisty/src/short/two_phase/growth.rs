//! Decides when a phase gets a larger table: once searching has cost as much as the table does, or will in this batch.

use std::ops::ControlFlow;
use std::time::Duration;

use deosil_base::{Budget, Stop};

use super::phase::Phase;
use crate::projection::{Filling, Table};
use crate::short::job::Wishes;

/// The work for each byte of a table: to build it, to load it and to save it. Beginning to build one takes about as
/// long as loading it, and cannot be paused.
const BUILD_WORK: f64 = 4.0;
const LOAD_WORK: f64 = 1.0;
const SAVE_WORK: f64 = 3.0;
/// A table is filled until this part of its entries is. The far ones take most of the time to fill, and only rule out
/// nodes near the root, which are few. With less, a search has more of those.
const FILLED_PART: f64 = 0.01;
/// A table that is built sooner is not saved in the cache, where it would take room and spare little.
const LEAST_SAVED_WORK: f64 = 5e7;
/// Each position so far is evidence for at most so many to come. With more, one hard position calls up a table that the
/// rest do not need. With fewer, a large batch gets it late.
const MOST_FORESEEN: f64 = 50.0;
/// Likewise, the work so far is evidence for so many times as much on the present position. With more, a position that
/// the exact search is about to prove waits for a table.
const MOST_AHEAD: f64 = 8.0;
/// Each position gives at most this part of its time to a table, and the next goes on with it. With more, a batch has
/// it sooner, and its first positions get longer solutions.
const TIME_PART: f64 = 0.5;
/// A table is begun only if it should be done within this part of the positions that are left.
const BATCH_PART: f64 = 0.5;
/// The tables may take this part of the memory. The rest is for the other methods.
const MEMORY_PART: f64 = 0.875;

#[derive(Default)]
pub(super) struct Growth {
    ledgers: [Ledger; 2],
    /// The table that is being built, and the number of its phase.
    filling: Option<(Filling, usize)>,
    /// The positions before the present one.
    positions: usize,
    /// Whether that has given all the time that it can.
    has_paused: bool,
}

#[derive(Clone, Copy, Default)]
struct Ledger {
    /// The work of searching in a phase since its last table, in all positions.
    spent: f64,
    is_missing_from_cache: bool,
}

/// The next table of a phase, which is worth loading.
#[derive(Clone, Copy)]
pub(in crate::short) struct Due {
    phase: usize,
    is_worth_building: bool,
}

impl Growth {
    pub(super) fn next_position(&mut self) {
        self.positions += 1;
        self.has_paused = false;
    }

    /// Notes the work of searching in each phase.
    pub(super) fn spend(&mut self, work: [f64; 2]) {
        for (ledger, work) in self.ledgers.iter_mut().zip(work) {
            ledger.spent += work;
        }
    }

    /// Adds the positions and the work of another, which had the same tables.
    pub(super) fn add(&mut self, other: &Self) {
        self.positions += other.positions;
        self.spend(other.ledgers.map(|ledger| ledger.spent));
    }

    /// What the tables hold, beyond the small ones that count as part of the program.
    pub(super) fn bytes(&self, phases: &[Phase]) -> usize {
        let unfinished = self.filling.as_ref().map_or(0, |(filling, _)| filling.bytes());
        unfinished + phases.iter().map(Phase::large_bytes).sum::<usize>()
    }

    fn free_bytes(&self, phases: &[Phase], budget: &Budget) -> usize {
        ((budget.memory() as f64 * MEMORY_PART) as usize).saturating_sub(self.bytes(phases))
    }

    pub(super) fn due(&self, phases: &[Phase], wishes: Wishes, budget: &Budget) -> Option<Due> {
        if self.has_paused {
            return None;
        }
        if let Some((_, phase)) = self.filling {
            return Some(Due { phase, is_worth_building: true });
        }
        let foreseen = (wishes.to_come as f64 / (self.positions + 1) as f64).clamp(1.0, MOST_FORESEEN);
        let threads = budget.threads() as f64;
        let slice = TIME_PART * work_left(budget);
        let slices = (BATCH_PART * wishes.to_come as f64).max(1.0) * threads;
        phases.iter().zip(self.ledgers).enumerate().find_map(|(number, (phase, ledger))| {
            let bytes = phase.larger.first()?.bytes();
            let [build, load] = [BUILD_WORK, LOAD_WORK].map(|work| work * bytes as f64);
            // Unless a length is enough, a search that has gone on so long is likely to go on while there is time.
            let ahead = if wishes.enough.is_none() {
                (MOST_AHEAD * ledger.spent).min(2.0 * slice * threads)
            } else {
                0.0
            };
            let spared = (foreseen * ledger.spent).max(ahead);
            if load > spared.min(slice) || bytes > self.free_bytes(phases, budget) {
                return None;
            }
            let is_worth_building = build <= spared.min(slices * slice);
            // A repeatable search loads a table just when it would build it, so the cache cannot change its solution.
            let may_only_load = !ledger.is_missing_from_cache && !wishes.is_repeatable;
            (is_worth_building || may_only_load).then_some(Due { phase: number, is_worth_building })
        })
    }

    /// Loads the table that is due, or builds at it. `title` names the puzzle in the cache.
    pub(super) fn grow(&mut self, phases: &mut [Phase], due: Due, title: &str, budget: &Budget) {
        let time = budget.time_left().map_or(Duration::MAX, |time| time.mul_f64(TIME_PART));
        let slice = &budget.clone().with_memory(self.free_bytes(phases, budget)).within(time);
        let phase = &mut phases[due.phase];
        match self.table(phase, due, slice) {
            Ok(Some((table, is_new))) => {
                let bytes = table.bytes() as f64;
                if is_new && bytes * BUILD_WORK >= LEAST_SAVED_WORK && bytes * SAVE_WORK < work_left(budget) {
                    let title = format!("{title}: distances in phase {} of 2", due.phase + 1);
                    table.save(&phase.frame, &title, budget);
                }
                phase.add(table);
                self.ledgers[due.phase] = Ledger::default();
            }
            Ok(None) => self.ledgers[due.phase].is_missing_from_cache = true,
            Err(Stop::Memory) => phase.larger.clear(),
            Err(_) => self.has_paused = true,
        }
    }

    /// With whether it is new, and not from the cache.
    fn table(&mut self, phase: &Phase, due: Due, budget: &Budget) -> Result<Option<(Table, bool)>, Stop> {
        let shape = &phase.larger[0];
        let filling = match self.filling.take() {
            Some((filling, _)) => filling,
            None => match Table::load(&phase.frame, shape, budget)? {
                None if due.is_worth_building => {
                    Filling::new(&phase.frame, shape, budget.memory())?.ending_at(FILLED_PART)
                }
                loaded => return Ok(loaded.map(|table| (table, false))),
            },
        };
        let report = |part: f64| {
            budget.report(|| format!("filling a table of {} MiB: {:.0}%", shape.bytes() >> 20, 100.0 * part));
        };
        match filling.run(budget, report) {
            ControlFlow::Break(table) => Ok(Some((table, true))),
            ControlFlow::Continue(filling) => {
                self.filling = Some((filling, due.phase));
                Err(Stop::Time)
            }
        }
    }
}

/// The time that is left, in nanoseconds.
pub(super) fn work_left(budget: &Budget) -> f64 {
    budget.time_left().map_or(f64::INFINITY, |time| time.as_secs_f64() * 1e9)
}
