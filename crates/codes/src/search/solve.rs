//! The total of one node: try its guesses, the most promising first.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use deosil_base::Stop;

use super::Search;
use super::guess::Scratch;
use super::node::{Known, Node};
use super::symmetry::uses_least_absent;
use crate::kernel::{Capacity, INFEASIBLE, Row, Table};
use crate::model::Kind;

/// From so many candidates on, a node's guesses are shared among idle threads.
const SHARED_FROM: usize = 30;

impl Search<'_> {
    /// The node's total if that is below `beat`, and otherwise a bound that is at least `beat`.
    pub(super) fn solve(&self, node: Node<'_>, beat: u32) -> Result<Known, Stop> {
        let mut key = Vec::new();
        let known = self.glance(node, &mut key).0;
        if known.is_exact || known.least >= beat {
            return Ok(known);
        }
        self.solve_from(node, known.least, beat)
    }

    /// As [`Self::solve`], given that the total is at least `least`.
    pub(super) fn solve_from(&self, node: Node<'_>, least: u32, beat: u32) -> Result<Known, Stop> {
        let allowed = node.allowed();
        let columns = node.table.guesses().len();
        let allowed_columns = allowed.as_ref().map(|allowed| {
            (0..columns as u32)
                .filter(|column| allowed[*column as usize / 64] >> (column % 64) & 1 == 1)
                .collect::<Vec<u32>>()
        });
        let fewer = allowed_columns.as_deref().filter(|fewer| 2 * fewer.len() < columns);
        if (node.table.is_bare() || fewer.is_some() && node.rows.len() > 6)
            && let Some(known) = self.in_own_table(node, fewer, |node| self.solve_from(node, least, beat))?
        {
            return Ok(known);
        }
        self.budget.check()?;
        let mut bounds = Vec::new();
        let branching = node.table.bounds(node.rows, allowed.as_deref(), node.capacity, &mut bounds);
        let node = Node {
            capacity: Capacity { branching: branching.min(node.capacity.branching), ..node.capacity },
            ..node
        };
        let (promising, least_of_rest) = self.promising(node, &bounds, beat);
        let mut key = Vec::new();
        node.key(&mut key);
        let known = self.best_of(node, &promising, least, beat, &key)?;
        let known =
            if known.is_exact { known } else { Known::at_least(known.least.min(least_of_rest).max(beat)) };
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
        if !node.table.can_fill(node.rows.len())
            || self.free_bytes.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes)).is_err()
        {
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

    /// The bound and column of each guess that might beat `beat`, in rising order and one of each symmetric
    /// kind. Also the least bound of the rest.
    fn promising(&self, node: Node<'_>, bounds: &[u32], beat: u32) -> (Vec<(u32, u32)>, u32) {
        let absent = match self.game.kind {
            Kind::Words => 0,
            _ => node
                .secrets()
                .flat_map(|secret| self.game.symbols(secret))
                .fold((1 << self.game.alphabet.len()) - 1, |absent: u64, &colour| absent & !(1 << colour)),
        };
        let mut promising = Vec::new();
        for (chunk, bounds) in bounds.chunks(32).enumerate() {
            let mut below = bounds
                .iter()
                .enumerate()
                .fold(0u32, |below, (lane, &bound)| below | u32::from(bound < beat) << lane);
            while below != 0 {
                let lane = below.trailing_zeros() as usize;
                let guess = self.game.symbols(node.table.guesses()[32 * chunk + lane]);
                if (absent == 0 || uses_least_absent(self.game, guess, absent))
                    && node.symmetry.is_least(guess)
                {
                    promising.push((bounds[lane], (32 * chunk + lane) as u32));
                }
                below &= below - 1;
            }
        }
        promising.sort_unstable_by_key(|&(bound, column)| u64::from(bound) << 32 | u64::from(column));
        (
            promising,
            bounds
                .iter()
                .map(|&bound| if bound < beat { INFEASIBLE } else { bound })
                .min()
                .unwrap_or(INFEASIBLE),
        )
    }

    /// The best of `guesses`, which are bounds and columns in rising order, if it is below `beat`. Otherwise the
    /// least bound that they were raised to. Under `key`, the best so far is noted for a search that is stopped.
    fn best_of(
        &self,
        node: Node<'_>,
        guesses: &[(u32, u32)],
        least: u32,
        beat: u32,
        key: &[u32],
    ) -> Result<Known, Stop> {
        // The total to beat, above the column that reached it.
        let best = AtomicU64::new(u64::from(beat) << 32);
        let least_failed = AtomicU64::new(INFEASIBLE.into());
        let note = |column: u32| {
            if node.rows.len() >= SHARED_FROM {
                self.memo.put(
                    key,
                    Known { guess: Some(node.table.guesses()[column as usize]), ..Known::at_least(least) },
                );
            }
        };
        let attempt = |guesses: &[(u32, u32)]| {
            let mut scratch = Scratch::default();
            let mut own_least = INFEASIBLE;
            for &(bound, column) in guesses {
                let to_beat = (best.load(Relaxed) >> 32) as u32;
                if bound.max(least) >= to_beat || self.takes_any && to_beat < beat {
                    break;
                }
                let total = self.try_guess(node, column, to_beat, &mut scratch)?;
                own_least = own_least.min(total);
                if total < to_beat
                    && u64::from(total)
                        < best.fetch_min(u64::from(total) << 32 | u64::from(column), Relaxed) >> 32
                {
                    note(column);
                }
            }
            least_failed.fetch_min(own_least.into(), Relaxed);
            Ok(())
        };
        // The first guess goes alone, since it usually sets the total that the rest must beat.
        let (first, mut rest) = guesses.split_at(guesses.len().min(1));
        first.iter().filter(|_| beat == INFEASIBLE).for_each(|&(_, column)| note(column));
        attempt(first)?;
        rest = &rest[..rest.partition_point(|&(bound, _)| u64::from(bound) < best.load(Relaxed) >> 32)];
        // A few large subtrees are better taken in turn: each lowers the total to beat, and shares its own work.
        if node.rows.len() < SHARED_FROM || rest.len() < 30 && node.rows.len() > 300 {
            attempt(rest)?;
        } else {
            let chunk = (400 / node.rows.len()).max(1);
            self.budget.share(rest.len().div_ceil(chunk), |task| {
                attempt(&rest[task * chunk..rest.len().min((task + 1) * chunk)])
            })?;
        }
        let (total, column) = ((best.load(Relaxed) >> 32) as u32, best.into_inner() as u32);
        Ok(if total < beat {
            Known::exactly(total, node.table.guesses()[column as usize])
        } else {
            Known::at_least(least_failed.into_inner() as u32)
        })
    }
}
