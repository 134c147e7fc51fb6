//! The total of one node: try its guesses, the most promising first.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use deosil_base::Stop;

use super::Search;
use super::guess::Scratch;
use super::node::{Known, Node};
use super::symmetry::uses_least_absent;
use crate::kernel::{INFEASIBLE, Row, Table};
use crate::model::Kind;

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

/// A guess that is still to be tried.
#[derive(Clone, Copy)]
struct BoundedGuess {
    bound: u32,
    column: u32,
}

/// The least total so far, and the column that reached it. They are one word, so that threads can lower both at once.
struct Incumbent(AtomicU64);

impl Incumbent {
    fn new(beat: u32) -> Self {
        Self(AtomicU64::new(u64::from(beat) << 32))
    }

    fn total(&self) -> u32 {
        (self.0.load(Relaxed) >> 32) as u32
    }

    fn column(&self) -> u32 {
        self.0.load(Relaxed) as u32
    }

    /// Says whether `total` is the least so far.
    fn offer(&self, total: u32, column: u32) -> bool {
        let before = self.0.fetch_min(u64::from(total) << 32 | u64::from(column), Relaxed);
        total < (before >> 32) as u32
    }
}

impl Search<'_> {
    /// The node's total if that is below `beat`, and otherwise a bound that is at least `beat`.
    pub(super) fn solve(&self, node: Node<'_>, beat: u32) -> Result<Known, Stop> {
        let mut key = Vec::new();
        let known = self.quick_bound(node, &mut key).known;
        if known.is_exact || known.least >= beat {
            return Ok(known);
        }
        self.solve_from(node, known.least, beat)
    }

    /// As [`Self::solve`], given that the total is at least `least`.
    pub(super) fn solve_from(&self, mut node: Node<'_>, least: u32, beat: u32) -> Result<Known, Stop> {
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
        let mut bounds = Vec::new();
        let branching = node.table.bounds(node.rows, allowed.as_deref(), node.capacity, &mut bounds);
        node.capacity.branching = node.capacity.branching.min(branching);
        let (promising, least_of_rest) = self.promising(node, &bounds, beat);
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

    /// The colours that no candidate has, as bits. For words it is 0.
    fn absent_colours(&self, node: Node<'_>) -> u64 {
        if self.game.kind == Kind::Words {
            return 0;
        }
        let mut absent: u64 = (1 << self.game.alphabet.len()) - 1;
        for secret in node.secrets() {
            for &colour in self.game.symbols(secret) {
                absent &= !(1 << colour);
            }
        }
        absent
    }

    /// Each guess that might beat `beat`, by rising bound and one of each symmetric kind. Also the least bound of those
    /// that cannot.
    fn promising(&self, node: Node<'_>, bounds: &[u32], beat: u32) -> (Vec<BoundedGuess>, u32) {
        let absent = self.absent_colours(node);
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
                    promising.push(BoundedGuess { bound: bounds[lane], column: column as u32 });
                }
                below &= below - 1;
            }
        }
        promising.sort_unstable_by_key(|guess| u64::from(guess.bound) << 32 | u64::from(guess.column));
        let of_rest = bounds.iter().map(|&bound| if bound < beat { INFEASIBLE } else { bound });
        (promising, of_rest.min().unwrap_or(INFEASIBLE))
    }

    /// The best of `guesses`, which come by rising bound, if it is below `beat`. Otherwise the least bound that they
    /// were raised to. Under `key`, the best so far is noted for a search that is stopped.
    fn best_of(
        &self,
        node: Node<'_>,
        guesses: &[BoundedGuess],
        least: u32,
        beat: u32,
        key: &[u32],
    ) -> Result<Known, Stop> {
        let Some((first, rest)) = guesses.split_first() else { return Ok(Known::at_least(INFEASIBLE)) };
        let size = node.rows.len();
        let best = Incumbent::new(beat);
        let least_raised = AtomicU32::new(INFEASIBLE);
        let note = |column: u32| {
            if size >= NOTED_FROM {
                let guess = Some(node.table.guesses()[column as usize]);
                self.memo.put(key, Known { guess, ..Known::at_least(least) });
            }
        };
        let attempt = |guesses: &[BoundedGuess]| {
            let mut scratch = Scratch::default();
            let mut own_least = INFEASIBLE;
            for &BoundedGuess { bound, column } in guesses {
                let to_beat = best.total();
                if bound.max(least) >= to_beat || (self.takes_any && to_beat < beat) {
                    break;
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
                attempt(&rest[task * chunk..rest.len().min((task + 1) * chunk)])
            })?;
        }
        Ok(if best.total() < beat {
            Known::exactly(best.total(), node.table.guesses()[best.column() as usize])
        } else {
            Known::at_least(least_raised.into_inner())
        })
    }
}
