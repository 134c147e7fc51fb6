//! Runs a search from its root, and reads the tree out of what it learned.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use deosil_base::{Budget, Shard, Stop};

use super::Search;
use super::checkpoint::{Keeper, Saved};
use super::memo::Memo;
use super::node::Node;
use super::openers::Ledger;
use super::symmetry::Symmetry;
use crate::greedy;
use crate::kernel::{Capacity, INFEASIBLE, Row, Table};
use crate::model::{Clue, Code, Game, Revealed};
use crate::{Rule, Tree};

/// After a stop, sets up to this size are still solved exactly.
const STILL_EXACT: usize = 8;
/// After a stop, good guesses are sought for this long. Then any candidate must do.
const GRACE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy)]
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
    /// Only totals below this are of interest.
    pub(crate) beat: u32,
    /// Only this shard's openers need be tried.
    pub(crate) shard: Option<Shard>,
}

impl<'a> Task<'a> {
    /// The least total from here on, with nothing to show if it is stopped.
    pub(crate) fn new(clues: &'a [Clue], candidates: &'a [Code], openers: &'a [Code]) -> Self {
        Self {
            clues,
            candidates,
            openers,
            max_guesses: None,
            takes_any: false,
            wants_best_so_far: false,
            beat: INFEASIBLE,
            shard: None,
        }
    }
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
    resume(game, task, None, budget)
}

/// As [`run`]. With `saved`, it goes on from there, and keeps the budget's checkpoint up to date.
pub(crate) fn resume(game: &Game, task: &Task<'_>, saved: Option<Saved>, budget: &Budget) -> Outcome {
    let (memo, checkpoint) =
        (Memo::new(budget.memory() / 2), budget.checkpoint().filter(|_| saved.is_some()));
    let mut saved = saved.unwrap_or_default();
    if let Some(tree) = saved.tree {
        let least = tree.total() as u32;
        return Outcome { tree: (least < task.beat).then_some(tree), least, stop: None };
    }
    saved.fill(&memo);
    let ledger = saved.ledger;
    let keeper =
        checkpoint.map(|checkpoint| Keeper { checkpoint, max_guesses: task.max_guesses, ledger: &ledger });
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

    // In the middle of a game, and with hardly any secrets, the quick bounds usually spare the ledger.
    let has_ledger = !task.openers.is_empty() || task.clues.is_empty() && rows.len() > 2;
    let work = || {
        let ending = if has_ledger {
            let least = || ledger.entries().iter().map(|entry| entry.least).min().unwrap_or(INFEASIBLE);
            search
                .among_openers(root, task, &ledger)
                .map(|()| ledger.best(task.beat).map_or_else(least, |best| best.0))
        } else {
            search.solve(root, task.beat).map(|known| known.least)
        };
        match ending {
            Ok(least) if least >= task.beat => Outcome { tree: None, least, stop: None },
            Err(stop) if !task.wants_best_so_far => Outcome { tree: None, least: 0, stop: Some(stop) },
            ending => Search { budget: budget.unlimited(), ..search }.conclude(root, task, &ledger, ending),
        }
    };
    let Some(keeper) = keeper else { return work() };
    let outcome = keeper.during(&memo, work);
    match outcome.stop {
        Some(_) => keeper.save(Some(&memo), None),
        None => keeper.save(None, outcome.tree.as_ref()),
    }
    outcome
}

impl Search<'_> {
    /// Reads out the best tree, or after a stop a fair one.
    fn conclude(
        mut self,
        root: Node<'_>,
        task: &Task<'_>,
        ledger: &Ledger,
        ending: Result<u32, Stop>,
    ) -> Outcome {
        let (least, stop) = (ending.unwrap_or_else(|_| self.proved_least(root, ledger)), ending.err());
        if stop.is_some() {
            self.budget = self.budget.within(GRACE);
        }
        let place = ledger.best(INFEASIBLE).map_or(0, |(_, place)| place);
        let opener = ledger.entries().get(place).map(|entry| entry.opener).or(task.openers.first().copied());
        let games = Mutex::new(Vec::new());
        let is_whole = self.read(root, opener, stop.is_some(), &[], &games).is_ok();
        let tree = is_whole.then(|| Tree::new(games.into_inner().unwrap_or_else(PoisonError::into_inner)));
        Outcome {
            tree: tree.filter(|tree| task.max_guesses.is_none_or(|most| tree.worst() <= most)),
            least,
            stop,
        }
    }

    /// Calls `visit` with the node that each reply to `guess` leads to. The table has every guess in order.
    pub(super) fn each_class<E: Send>(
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
