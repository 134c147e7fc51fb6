//! Reads the tree out of what a search has learned.

use std::time::Duration;

use deosil_base::Stop;
use parking_lot::Mutex;

use super::Search;
use super::node::{Known, Node};
use super::openers::OpenerBounds;
use super::plan::Point;
use super::task::{Outcome, Task};
use crate::greedy;
use crate::kernel::INFEASIBLE;
use crate::model::{Code, Total};
use crate::rule::Rule;
use crate::tree::Tree;

/// After a stop, sets up to this size are still solved exactly. Larger ones would use up [`GRACE`], and with fewer
/// the tree is worse.
const STILL_EXACT: usize = 8;
/// After a stop, good guesses are sought for this long. Then any candidate must do. It trades a better tree against
/// overrunning the time limit.
const GRACE: Duration = Duration::from_millis(150);
/// Above so many candidates, idle threads help to visit a node's classes. Below, handing them out costs more than it saves.
const PARALLEL_ABOVE: usize = 100;

/// No guess is known to solve some node.
struct NoGuess;

impl Search<'_> {
    /// Reads out the best tree, or after a stop the best so far.
    pub(super) fn conclude(
        mut self,
        root: Node<'_>,
        task: &Task<'_>,
        openers: &OpenerBounds,
        plan: &Point,
        ending: Result<Total, Stop>,
    ) -> Outcome {
        let least = ending.unwrap_or_else(|_| self.proved_least(root, openers));
        let stop = ending.err();
        let has_better =
            ending.is_ok_and(|least| least < plan.total()) || openers.leader(plan.total()).is_some();
        let planned = plan.tree();
        if planned.is_some() && !has_better {
            return Outcome { tree: planned, least, stop };
        }
        if stop.is_some() {
            self.budget = self.budget.within(GRACE);
        }
        let opener =
            openers.leading_opener().or(plan.guess()).or(openers.first()).or(task.openers.first().copied());
        let games = Mutex::new(Vec::new());
        let is_whole = self.read(root, opener, stop.is_some(), &[], &games).is_ok();
        let tree = Tree::new(games.into_inner());
        let is_short_enough = task.max_guesses.is_none_or(|most| tree.worst() <= most);
        let tree = (is_whole && is_short_enough).then_some(tree);
        // After a stop, the memo may have forgotten a part of the better tree.
        let trees = tree.into_iter().chain(planned.filter(|_| stop.is_some()));
        Outcome { tree: trees.min_by_key(|tree| tree.weighted_total(self.game)), least, stop }
    }

    /// The games of a node that is `known` exactly.
    pub(super) fn best_games(&self, node: Node<'_>, known: Known) -> Result<Option<Vec<Vec<Code>>>, Stop> {
        let games = Mutex::new(Vec::new());
        match self.read(node, known.guess, false, &[], &games) {
            Ok(()) => Ok(Some(games.into_inner())),
            Err(NoGuess) => self.budget.check().map(|()| None),
        }
    }

    /// Calls `visit` with the node that each reply to `guess` leads to. The table has every guess in order.
    pub(super) fn each_class<E: Send>(
        &self,
        node: Node<'_>,
        guess: Code,
        visit: impl Fn(Node<'_>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let mut sorted = Vec::new();
        let mut classes = Vec::new();
        node.table.split(node.rows, guess, &mut sorted, &mut classes);
        let symmetry = node.symmetry.after(self.game.symbols(guess));
        let capacity = node.capacity.after_a_guess();
        let visit_class = |class: usize| {
            let (start, size) = classes[class];
            let rows = &sorted[usize::from(start)..][..usize::from(size)];
            let revealed = self.revealed_after(node, guess, rows[0]);
            visit(Node { rows, capacity, revealed: &revealed, symmetry: &symmetry, ..node })
        };
        if node.rows.len() > PARALLEL_ABOVE {
            self.budget.share(classes.len(), visit_class)
        } else {
            (0..classes.len()).try_for_each(visit_class)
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
    ) -> Result<(), NoGuess> {
        if node.capacity.left == 0 {
            return self.penalty.map(|_| ()).ok_or(NoGuess);
        }
        let guess = match forced {
            Some(guess) => guess,
            None if is_stopped => self.hurried_guess(node),
            None => self.best_guess(node).ok_or(NoGuess)?,
        };
        // Only a wrong checkpoint leads round in a circle.
        if path.contains(&guess) {
            return Err(NoGuess);
        }
        let path = [path, &[guess]].concat();
        if node.secrets().any(|secret| secret == guess) {
            games.lock().push(path.clone());
        }
        self.each_class(node, guess, |class| self.read(class, None, is_stopped, &path, games))
    }

    fn best_guess(&self, node: Node<'_>) -> Option<Code> {
        let known = self.solve(node, INFEASIBLE).ok()?;
        if known.is_exact { known.guess } else { None }
    }

    /// The best guess if that is quick to find, or else the memo's best so far, or else a greedy one.
    fn hurried_guess(&self, node: Node<'_>) -> Code {
        let known = if node.rows.len() <= STILL_EXACT {
            self.best_guess(node)
        } else {
            self.quick_bound(node, &mut Vec::new()).known.guess
        };
        if let Some(guess) = known {
            return guess;
        }
        let candidates: Vec<Code> = node.secrets().collect();
        let position =
            greedy::Position { candidates: &candidates, revealed: node.revealed, symmetry: node.symmetry };
        greedy::choose(self.game, &position, Rule::Parts, 1, &self.budget).0
    }
}
