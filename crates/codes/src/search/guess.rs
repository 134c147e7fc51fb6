//! The total of one guess: raise the bounds of its classes, by the cheapest means first.

use std::cmp::Reverse;
use std::ops::Range;

use deosil_base::Stop;
use parking_lot::Mutex;

use super::Search;
use super::node::{Known, Node};
use crate::kernel::{INFEASIBLE, Row};
use crate::model::{Mode, Revealed, Total};

/// From so many candidates on, the classes of a node's first guess go to idle threads. Below, handing them out costs
/// more than it saves.
const PARALLEL_FROM: usize = 100;

/// A class of three or more.
struct Class {
    rows: Range<usize>,
    least: Total,
    is_exact: bool,
    /// Whether a scan of all guesses would add nothing.
    is_scanned: bool,
    revealed: Revealed,
}

impl Class {
    /// `after` is the node after the guess, with the rows of all classes.
    fn node<'a>(&'a self, after: Node<'a>) -> Node<'a> {
        Node { rows: &after.rows[self.rows.clone()], revealed: &self.revealed, ..after }
    }
}

/// Buffers that one guess after another can use.
#[derive(Default)]
pub(super) struct Scratch {
    sorted: Vec<Row>,
    spans: Vec<(u16, u16)>,
    classes: Vec<Class>,
    key: Vec<u32>,
}

/// The bound on a guess, as its classes' bounds rise.
struct Sum {
    total: Total,
    beat: Total,
}

impl Sum {
    /// By how much the total must still rise for the guess to be beaten.
    fn gap(&self) -> Total {
        self.beat.saturating_sub(self.total)
    }

    /// Asks `learn` about each class that is not exact, until the guess is beaten. `learn` is given the gap.
    #[inline]
    fn raise(
        &mut self,
        classes: &mut [Class],
        mut learn: impl FnMut(&mut Class, Total) -> Result<Known, Stop>,
    ) -> Result<(), Stop> {
        for class in classes.iter_mut().filter(|class| !class.is_exact) {
            if self.gap() == 0 {
                break;
            }
            let known = learn(class, self.gap())?;
            self.add(known.least.saturating_sub(class.least));
            class.least = class.least.max(known.least);
            class.is_exact = known.is_exact;
        }
        Ok(())
    }

    fn add(&mut self, more: Total) {
        self.total = (self.total + more).min(INFEASIBLE);
    }
}

impl Search<'_> {
    /// The total of starting with `column` if that is below `beat`, and otherwise a bound that is at least `beat`.
    pub(super) fn try_guess(
        &self,
        node: Node<'_>,
        column: u32,
        beat: Total,
        scratch: &mut Scratch,
    ) -> Result<Total, Stop> {
        let Scratch { sorted, spans, classes, key } = scratch;
        let guess = self.game.symbols(node.table.guesses()[column as usize]);
        node.table.split(node.rows, column, sorted, spans);
        let after = Node { rows: sorted, capacity: node.capacity.after_a_guess(), ..node };
        let mut sum = Sum { total: self.weight(node), beat };
        let is_weighted = self.is_weighted();
        classes.clear();
        for (start, size) in spans.iter().map(|&(start, size)| (usize::from(start), usize::from(size))) {
            let least = if is_weighted {
                self.least_weighted_total(Node { rows: &after.rows[start..start + size], ..after })
            } else {
                after.capacity.least_total(size)
            };
            sum.add(least);
            if size > 2 {
                classes.push(Class {
                    rows: start..start + size,
                    least,
                    is_exact: false,
                    is_scanned: false,
                    revealed: Revealed::default(),
                });
            }
        }
        if sum.gap() == 0 {
            return Ok(sum.total);
        }
        classes.sort_unstable_by_key(|class| Reverse(class.rows.len()));
        sum.raise(classes, |class, _| {
            if self.game.mode != Mode::Free {
                class.revealed = self.revealed_after(node, column, sorted[class.rows.start]);
            }
            let quick = self.quick_bound(class.node(after), key);
            class.is_scanned = quick.is_scanned;
            Ok(quick.known)
        })?;
        let are_independent = beat == INFEASIBLE && !self.takes_any && node.rows.len() >= PARALLEL_FROM;
        if !are_independent {
            sum.raise(classes, |class, gap| {
                if class.is_scanned {
                    return Ok(Known::at_least(class.least));
                }
                Ok(self.scan(class.node(after), class.least, gap, key))
            })?;
        }
        classes.retain(|class| !class.is_exact);
        if sum.gap() > 0 && !classes.is_empty() {
            let after = Node { symmetry: &node.symmetry.after(guess), ..after };
            if are_independent {
                self.solve_together(after, classes, &mut sum)?;
            } else {
                self.solve_in_turn(after, classes, &mut sum)?;
            }
        }
        Ok(sum.total)
    }

    /// What the guess of `column` has revealed, if the secret is that of `row`.
    pub(super) fn revealed_after(&self, node: Node<'_>, column: u32, row: Row) -> Revealed {
        if self.game.mode == Mode::Free {
            return Revealed::default();
        }
        let guess = self.game.symbols(node.table.guesses()[column as usize]);
        node.revealed.after(self.game, guess, node.table.reply(row, column))
    }

    fn solve_in_turn(&self, after: Node<'_>, classes: &mut [Class], sum: &mut Sum) -> Result<(), Stop> {
        if sum.beat == INFEASIBLE {
            return sum
                .raise(classes, |class, _| self.solve_from(class.node(after), class.least, INFEASIBLE));
        }
        // Raising every class a little is far cheaper than raising one a lot, so each is first asked only for a
        // quota of the gap, in proportion to its size.
        let mut rows_left: usize = classes.iter().map(|class| class.rows.len()).sum();
        sum.raise(classes, |class, gap| {
            let quota = (u128::from(gap) * class.rows.len() as u128).div_ceil(rows_left as u128) as Total;
            rows_left -= class.rows.len();
            self.solve_from(class.node(after), class.least, class.least + quota)
        })?;
        sum.raise(classes, |class, gap| self.solve_from(class.node(after), class.least, class.least + gap))
    }

    /// With no total to beat, the classes do not depend on each other.
    fn solve_together(&self, after: Node<'_>, classes: &[Class], sum: &mut Sum) -> Result<(), Stop> {
        let total = Mutex::new(sum.total);
        self.budget.share(classes.len(), |at| {
            if *total.lock() < INFEASIBLE {
                let class = &classes[at];
                let known = self.solve_from(class.node(after), class.least, INFEASIBLE)?;
                let mut total = total.lock();
                *total = (*total + known.least.saturating_sub(class.least)).min(INFEASIBLE);
            }
            Ok(())
        })?;
        sum.total = total.into_inner();
        Ok(())
    }
}
