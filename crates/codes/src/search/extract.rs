//! Runs a search from its root, and reads the tree out of what it learned.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use deosil_base::{Budget, Stop};

use super::Search;
use super::memo::Memo;
use super::node::{Known, Node};
use super::symmetry::Symmetry;
use crate::greedy;
use crate::kernel::{Capacity, INFEASIBLE, Row, Table};
use crate::model::{Clue, Code, Game, Revealed};
use crate::{Rule, Tree};

/// After a stop, sets up to this size are still solved exactly.
const STILL_EXACT: usize = 8;
/// After a stop, good guesses are sought for this long. Then any candidate must do.
const GRACE: Duration = Duration::from_millis(150);

pub(crate) struct Task<'a> {
    /// The game so far, and the secrets that fit it.
    pub(crate) clues: &'a [Clue],
    pub(crate) candidates: &'a [Code],
    /// If not empty, the next guess must be one of these.
    pub(crate) openers: &'a [Code],
    pub(crate) max_guesses: Option<usize>,
    /// Any strategy within `max_guesses` will do.
    pub(crate) takes_any: bool,
    /// Whether a stopped search should still give a tree.
    pub(crate) wants_best_so_far: bool,
}

pub(crate) struct Outcome {
    /// If the search was not stopped, the best tree, and `None` proves that there is none.
    pub(crate) tree: Option<Tree>,
    /// No tree has a lesser total.
    pub(crate) least: u32,
    pub(crate) stop: Option<Stop>,
}

/// The candidates are at most as many as a [`Row`] can number.
pub(crate) fn run(game: &Game, task: &Task<'_>, budget: &Budget) -> Outcome {
    let memo = Memo::new(budget.memory() / 2);
    let search = Search {
        game,
        budget: budget.clone(),
        memo: &memo,
        takes_any: task.takes_any,
        free_bytes: (budget.memory() / 2).into(),
    };
    let (table, rows) =
        (Table::bare(game, task.candidates.to_vec()), Vec::from_iter(0..task.candidates.len() as Row));
    let symmetry =
        task.clues.iter().fold(Symmetry::at_start(game), |symmetry, clue| symmetry.after(&clue.symbols));
    let left = task.max_guesses.map_or(u8::MAX, |most| most.min(u8::MAX.into()) as u8);
    let capacity = Capacity { branching: (game.replies() - 1).min(Row::MAX.into()) as u32, left };
    let root = Node {
        table: &table,
        rows: &rows,
        capacity,
        revealed: &Revealed::by(game, task.clues),
        symmetry: &symmetry,
    };

    let mut opener = None;
    let ending = if task.openers.is_empty() {
        search.solve(root, INFEASIBLE)
    } else {
        search.among_openers(root, task.openers, &mut opener)
    };
    let mut reader = Search { budget: budget.unlimited(), ..search };
    let (least, stop) = match ending {
        Ok(known) => (known.least, None),
        Err(stop) if task.wants_best_so_far => (reader.proved_least(root, task.openers), Some(stop)),
        Err(stop) => return Outcome { tree: None, least: 0, stop: Some(stop) },
    };
    if stop.is_some() {
        reader.budget = reader.budget.within(GRACE);
    }
    let games = Mutex::new(Vec::new());
    let is_whole = (stop.is_some() || least < INFEASIBLE)
        && reader.read(root, opener, stop.is_some(), &[], &games).is_ok();
    let tree = is_whole.then(|| Tree::new(games.into_inner().unwrap_or_else(PoisonError::into_inner)));
    Outcome {
        tree: tree.filter(|tree| task.max_guesses.is_none_or(|most| tree.worst() <= most)),
        least,
        stop,
    }
}

impl Search<'_> {
    /// Leaves the best opener so far in `best`, even if it is stopped. The root's table has every guess in order.
    fn among_openers(
        &self,
        root: Node<'_>,
        openers: &[Code],
        best: &mut Option<Code>,
    ) -> Result<Known, Stop> {
        let mut openers: Vec<(u32, Code)> =
            openers.iter().map(|&opener| (self.bound_of(root, opener), opener)).collect();
        openers.sort_unstable();
        *best = Some(openers[0].1);
        let mut try_all = |root: Node<'_>| {
            let mut known = Known::at_least(INFEASIBLE);
            for (at, opener) in openers.iter().enumerate() {
                self.budget.report(|| {
                    format!("opener {} of {}, {}", at + 1, openers.len(), self.game.text(opener.1))
                });
                let own = self.best_of(root, &[*opener], 0, known.least, None)?;
                (known, *best) = if own.is_exact { (own, own.guess) } else { (known, *best) };
                if self.takes_any && known.is_exact {
                    break;
                }
            }
            Ok(known)
        };
        // One opener never looks at its classes twice, so they are better off with tables of their own.
        let shared = if openers.len() > 1 { self.in_own_table(root, None, &mut try_all)? } else { None };
        shared.map_or_else(|| try_all(root), Ok)
    }

    /// Calls `visit` with the node that each reply to `guess` leads to. The table has every guess in order.
    fn each_class<E: Send>(
        &self,
        node: Node<'_>,
        guess: Code,
        visit: impl Fn(Node<'_>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (mut sorted, mut classes) = (Vec::new(), Vec::new());
        node.table.split(node.rows, guess, &mut sorted, &mut classes);
        let symmetry = node.symmetry.after(self.game.symbols(guess));
        let task = |class: usize| {
            let rows = &sorted[usize::from(classes[class].0)..][..usize::from(classes[class].1)];
            let revealed =
                node.revealed.after(self.game, self.game.symbols(guess), node.table.reply(rows[0], guess));
            visit(Node {
                rows,
                capacity: node.capacity.after_a_guess(),
                revealed: &revealed,
                symmetry: &symmetry,
                ..node
            })
        };
        if node.rows.len() > 100 {
            self.budget.share(classes.len(), task)
        } else {
            (0..classes.len()).try_for_each(task)
        }
    }

    /// What is known by now of the total of starting with `guess`.
    fn bound_of(&self, node: Node<'_>, guess: Code) -> u32 {
        let total = Mutex::new(node.rows.len() as u32);
        let _ = self.each_class(node, guess, |class| {
            let least =
                self.glance(class, &mut Vec::new()).0.least.max(class.capacity.least_total(class.rows.len()));
            total.lock().map(|mut total| *total = (*total + least).min(INFEASIBLE)).map_err(drop)
        });
        total.into_inner().unwrap_or(0)
    }

    fn proved_least(&self, root: Node<'_>, openers: &[Code]) -> u32 {
        let kinds: Vec<Code> = (0..self.game.guesses() as Code)
            .filter(|&guess| openers.is_empty() && root.symmetry.is_least(self.game.symbols(guess)))
            .take(100)
            .collect();
        if kinds.len() < 100 {
            return openers.iter().chain(&kinds).map(|&guess| self.bound_of(root, guess)).min().unwrap_or(0);
        }
        let fallback = root.capacity.least_total(root.rows.len());
        if root.rows.len() * self.game.guesses() > 1 << 25 {
            return fallback;
        }
        let mut bounds = Vec::new();
        root.table.bounds(root.rows, root.allowed().as_deref(), root.capacity, &mut bounds);
        // Beyond the first few guesses, their first bounds must do.
        let raised =
            self.promising(root, &bounds, INFEASIBLE).0.into_iter().enumerate().map(
                |(at, (bound, guess))| if at < 100 { bound.max(self.bound_of(root, guess)) } else { bound },
            );
        raised.take(101).min().unwrap_or(INFEASIBLE).max(fallback)
    }

    /// Adds the games below `node` to `games`. If `is_stopped`, what is not known is chosen greedily.
    fn read(
        &self,
        node: Node<'_>,
        forced: Option<Code>,
        is_stopped: bool,
        path: &[Code],
        games: &Mutex<Vec<Vec<Code>>>,
    ) -> Result<(), ()> {
        let exact = || self.solve(node, INFEASIBLE).ok().filter(|known| known.is_exact)?.guess;
        let hurried = || {
            let known = if node.rows.len() <= STILL_EXACT {
                exact()
            } else {
                self.glance(node, &mut Vec::new()).0.guess
            };
            let candidates: Vec<Code> = node.secrets().collect();
            known.unwrap_or_else(|| {
                greedy::choose(self.game, &candidates, node.revealed, Rule::Parts, 1, &self.budget).0
            })
        };
        let guess = forced.or_else(|| if is_stopped { Some(hurried()) } else { exact() }).ok_or(())?;
        let path = [path, &[guess]].concat();
        if node.secrets().any(|secret| secret == guess) {
            games.lock().map_err(drop)?.push(path.clone());
        }
        self.each_class(node, guess, |class| self.read(class, None, is_stopped, &path, games))
    }
}
