//! The total of one node: try its guesses, the most promising first.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use deosil_base::Stop;
use parking_lot::Mutex;

use super::Search;
use super::guess::Scratch;
use super::node::{Known, Node};
use crate::kernel::{BARRED, INFEASIBLE, Row, Table};
use crate::model::{Total, absent_colours, uses_least_absent};

/// From so many candidates on, a node's guesses go to idle threads. Below, handing them out costs more than it saves.
const PARALLEL_FROM: usize = 30;
/// Fewer guesses than this, at a node of more candidates than [`LARGE_NODE`], are taken in turn all the same: each lowers
/// the total to beat, and has work enough to hand out itself. Taking more in turn would leave threads idle.
const FEW_GUESSES: usize = 30;
const LARGE_NODE: usize = 300;
/// Candidates times guesses in a thread's task. Smaller tasks spread more evenly, and cost more to hand out.
const TASK_SIZE: usize = 400;
/// From so many candidates on, the memo notes a node's best guess so far, for the tree of a search that is stopped.
/// Noting it for smaller nodes slows every search.
const NOTED_FROM: usize = 30;
/// Above so many candidates, a node where hard mode bars most guesses gets a table of just the allowed ones. For a
/// smaller node, filling it costs more than the shorter scans save.
const NARROWED_ABOVE: usize = 6;

/// The guesses between two looks at the budget. It trades a prompt stop against reading the clock.
const GUESSES_A_CHECK: usize = 32;

/// A guess that is still to be tried.
#[derive(Clone, Copy)]
struct BoundedGuess {
    bound: Total,
    column: u32,
}

/// The least total so far, which threads read without a lock, and the column that reached it.
struct Incumbent {
    total: AtomicU64,
    column: Mutex<u32>,
}

impl Incumbent {
    fn new(beat: Total) -> Self {
        Self { total: beat.into(), column: Mutex::new(0) }
    }

    fn total(&self) -> Total {
        self.total.load(Relaxed)
    }

    /// Says whether `total` is the least so far.
    fn offer(&self, total: Total, column: u32) -> bool {
        let mut best = self.column.lock();
        let is_least = total < self.total.fetch_min(total, Relaxed);
        if is_least {
            *best = column;
        }
        is_least
    }
}

/// A bound of the kernels, as a total.
pub(super) fn widened(bound: u32) -> Total {
    if bound < BARRED { bound.into() } else { INFEASIBLE }
}

impl Search<'_> {
    /// The node's total if that is below `beat`, and otherwise a bound that is at least `beat`.
    pub(super) fn solve(&self, node: Node<'_>, beat: Total) -> Result<Known, Stop> {
        let mut key = Vec::new();
        let known = self.quick_bound(node, &mut key).known;
        if known.is_exact || known.least >= beat {
            return Ok(known);
        }
        self.solve_from(node, known.least, beat)
    }

    /// As [`Self::solve`], given that the total is at least `least`.
    pub(super) fn solve_from(&self, mut node: Node<'_>, least: Total, beat: Total) -> Result<Known, Stop> {
        let allowed = node.allowed();
        let columns = node.table.guesses().len();
        let allowed_columns = allowed.as_ref().map(|allowed| {
            (0..columns as u32)
                .filter(|column| allowed[*column as usize / 64] >> (column % 64) & 1 == 1)
                .collect::<Vec<u32>>()
        });
        let fewer = allowed_columns.as_deref().filter(|fewer| 2 * fewer.len() < columns);
        if (node.table.is_bare() || (fewer.is_some() && node.rows.len() > NARROWED_ABOVE))
            && let Some(known) = self.in_own_table(node, fewer, |node| self.solve_from(node, least, beat))?
        {
            return Ok(known);
        }
        self.budget.check()?;
        if beat == INFEASIBLE
            && let Some(known) = self.settled_by_weighted_scan(node, least)
        {
            return Ok(known);
        }
        let (promising, least_of_rest) = if self.is_weighted() {
            let bounds = self.weighted_bounds(node, allowed.as_deref());
            self.promising(node, &bounds, beat, INFEASIBLE)
        } else {
            let mut bounds = Vec::new();
            let branching = node.table.bounds(node.rows, allowed.as_deref(), node.capacity, &mut bounds);
            node.capacity.branching = node.capacity.branching.min(branching);
            let (promising, least_of_rest) =
                self.promising(node, &bounds, beat.min(BARRED.into()) as u32, BARRED);
            (promising, widened(least_of_rest))
        };
        let mut key = Vec::new();
        node.key(&mut key);
        let mut known = self.best_of(node, &promising, least, beat, &key)?;
        if !known.is_exact {
            known = Known::at_least(known.least.min(least_of_rest).max(beat));
        }
        self.memo.put(&key, known);
        Ok(known)
    }

    /// Does `work` on the node in a table of just its rows, and of `columns` if given. `None` if there is no room.
    pub(super) fn in_own_table<T>(
        &self,
        node: Node<'_>,
        columns: Option<&[u32]>,
        work: impl FnOnce(Node<'_>) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let bytes = Table::bytes(node.rows.len(), columns.map_or(node.table.guesses().len(), <[u32]>::len));
        if !node.table.can_fill(node.rows.len()) {
            return Ok(None);
        }
        let reservation = self.free_bytes.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes));
        if reservation.is_err() {
            return Ok(None);
        }
        let rows: Vec<Row> = (0..node.rows.len() as Row).collect();
        let result = node
            .table
            .part(node.rows, columns, &self.budget)
            .and_then(|table| work(Node { table: &table, rows: &rows, ..node }));
        self.free_bytes.fetch_add(bytes, Relaxed);
        result.map(Some)
    }

    /// Each guess that might beat `beat`, by rising bound and one of each symmetric kind. Also the least bound of those
    /// that cannot, or else `barred`.
    fn promising<B: Copy + Ord + Into<Total>>(
        &self,
        node: Node<'_>,
        bounds: &[B],
        beat: B,
        barred: B,
    ) -> (Vec<BoundedGuess>, B) {
        let absent = absent_colours(self.game, node.secrets());
        let mut promising = Vec::new();
        // Few bounds are below `beat`, so they are picked out as bits, with no branch for each.
        for (chunk, bounds) in bounds.chunks(32).enumerate() {
            let mut below = 0u32;
            for (lane, &bound) in bounds.iter().enumerate() {
                below |= u32::from(bound < beat) << lane;
            }
            while below != 0 {
                let lane = below.trailing_zeros() as usize;
                let column = 32 * chunk + lane;
                let guess = self.game.symbols(node.table.guesses()[column]);
                if (absent == 0 || uses_least_absent(self.game, guess, absent))
                    && node.symmetry.is_least(guess)
                {
                    promising.push(BoundedGuess { bound: bounds[lane].into(), column: column as u32 });
                }
                below &= below - 1;
            }
        }
        // Few bounds differ, which makes a stable sort quick.
        promising.sort_by_key(|guess| guess.bound);
        let of_rest = bounds.iter().map(|&bound| if bound < beat { barred } else { bound });
        (promising, of_rest.fold(barred, B::min))
    }

    /// The best of `guesses`, which come by rising bound, if it is below `beat`. Otherwise the least bound that they
    /// were raised to. Under `key`, the best so far is noted for a search that is stopped.
    fn best_of(
        &self,
        node: Node<'_>,
        guesses: &[BoundedGuess],
        least: Total,
        beat: Total,
        key: &[u32],
    ) -> Result<Known, Stop> {
        let Some((first, rest)) = guesses.split_first() else { return Ok(Known::at_least(INFEASIBLE)) };
        let size = node.rows.len();
        let best = Incumbent::new(beat);
        let least_raised = AtomicU64::new(INFEASIBLE);
        let note = |column: u32| {
            if size >= NOTED_FROM {
                let guess = Some(node.table.guesses()[column as usize]);
                self.memo.put(key, Known { guess, ..Known::at_least(least) });
            }
        };
        let attempt = |guesses: &[BoundedGuess]| {
            let mut scratch = Scratch::default();
            let mut own_least = INFEASIBLE;
            for (at, &BoundedGuess { bound, column }) in guesses.iter().enumerate() {
                let to_beat = best.total();
                if bound.max(least) >= to_beat || (self.takes_any && to_beat < beat) {
                    break;
                }
                if (at + 1) % GUESSES_A_CHECK == 0 {
                    self.budget.check()?;
                }
                let total = self.try_guess(node, column, to_beat, &mut scratch)?;
                own_least = own_least.min(total);
                if total < to_beat && best.offer(total, column) {
                    note(column);
                }
            }
            least_raised.fetch_min(own_least, Relaxed);
            Ok(())
        };
        if beat == INFEASIBLE {
            note(first.column);
        }
        // The first guess goes alone, since it usually sets the total that the rest must beat.
        attempt(&[*first])?;
        let rest = &rest[..rest.partition_point(|guess| guess.bound < best.total())];
        if size < PARALLEL_FROM || (rest.len() < FEW_GUESSES && size > LARGE_NODE) {
            attempt(rest)?;
        } else {
            let chunk = (TASK_SIZE / size).max(1);
            self.budget.share(rest.len().div_ceil(chunk), |task| {
                self.budget.check()?;
                attempt(&rest[task * chunk..rest.len().min((task + 1) * chunk)])
            })?;
        }
        Ok(if best.total() < beat {
            Known::exactly(best.total(), node.table.guesses()[*best.column.lock() as usize])
        } else {
            Known::at_least(least_raised.into_inner())
        })
    }
}
