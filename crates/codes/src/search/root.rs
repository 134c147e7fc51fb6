//! Sets a search up, and runs it from its root.

use deosil_base::{Budget, Result, Stop};

use super::Search;
use super::audit::{is_strategy, wrong_content};
use super::checkpoint::{CheckpointWriter, Saved};
use super::memo::Memo;
use super::node::Node;
use super::openers::OpenerBounds;
use super::symmetry::Symmetry;
use super::task::{Outcome, Task};
use crate::kernel::{Capacity, Row, Table};
use crate::model::{Game, Revealed};

/// The candidates are at most as many as a [`Row`] can number.
pub(crate) fn run(game: &Game, task: &Task<'_>, budget: &Budget) -> Outcome {
    let memo = Memo::new(budget.memory() / 2);
    Search::new(game, task, &memo, budget).run_task(task, &OpenerBounds::default())
}

/// As [`run`], but it goes on from `saved`, and keeps the budget's checkpoint up to date.
pub(crate) fn resume(game: &Game, task: &Task<'_>, mut saved: Saved, budget: &Budget) -> Result<Outcome> {
    if let Some(tree) = saved.tree {
        let least = tree.total() as u32;
        return Ok(Outcome { tree: (least < task.beat).then_some(tree), least, stop: None });
    }
    let is_resumed = saved.is_resumed();
    let memo = Memo::new(budget.memory() / 2);
    let is_all_read = saved.fill(&memo, game, budget)?;
    let openers = saved.openers;
    let search = Search::new(game, task, &memo, budget);
    // Saving a memo that is only partly read would lose the rest.
    let Some(checkpoint) = budget.checkpoint().filter(|_| is_all_read) else {
        return Ok(search.run_task(task, &openers));
    };
    let writer = CheckpointWriter { checkpoint, max_guesses: task.max_guesses, openers: &openers };
    let outcome = writer.save_during(&memo, || search.run_task(task, &openers));
    if is_resumed && !is_borne_out(&outcome, game, task) {
        return Err(wrong_content("its bounds lead to no such strategy"));
    }
    match outcome.stop {
        Some(_) => writer.save(Some(&memo), None),
        None => writer.save(None, outcome.tree.as_ref()),
    }
    Ok(outcome)
}

/// Whether the tree is what the bound promises.
fn is_borne_out(Outcome { tree, least, stop }: &Outcome, game: &Game, task: &Task<'_>) -> bool {
    let Some(tree) = tree else { return stop.is_some() || *least >= task.beat };
    let is_total_free = task.takes_any || (stop.is_some() && tree.total() > (*least).into());
    (is_total_free || tree.total() == (*least).into()) && is_strategy(game, task, tree)
}

impl<'a> Search<'a> {
    fn new(game: &'a Game, task: &Task<'_>, memo: &'a Memo, budget: &Budget) -> Self {
        // The memo has the other half.
        let free_bytes = (budget.memory() / 2).into();
        Self { game, budget: budget.clone(), memo, takes_any: task.takes_any, free_bytes }
    }

    fn run_task(self, task: &Task<'_>, openers: &OpenerBounds) -> Outcome {
        let game = self.game;
        let table = Table::bare(game, task.candidates.to_vec());
        let rows: Vec<Row> = (0..task.candidates.len() as Row).collect();
        let mut symmetry = Symmetry::at_start(game);
        for clue in task.clues {
            symmetry = symmetry.after(&clue.symbols);
        }
        let capacity = Capacity {
            branching: (game.replies() - 1).min(Row::MAX.into()) as u32,
            left: task.max_guesses.map_or(u8::MAX, |most| most.min(u8::MAX.into()) as u8),
        };
        let revealed = Revealed::by(game, task.clues);
        let root = Node { table: &table, rows: &rows, capacity, revealed: &revealed, symmetry: &symmetry };
        match self.least_total(root, task, openers) {
            Ok(least) if least >= task.beat => Outcome { tree: None, least, stop: None },
            Err(stop) if !task.wants_best_so_far => Outcome { tree: None, least: 0, stop: Some(stop) },
            ending => {
                Search { budget: self.budget.unlimited(), ..self }.conclude(root, task, openers, ending)
            }
        }
    }

    /// The root's total if that is below `task.beat`, and otherwise a bound that is at least `task.beat`.
    fn least_total(&self, root: Node<'_>, task: &Task<'_>, openers: &OpenerBounds) -> Result<u32, Stop> {
        // In the middle of a game, and with hardly any secrets, the quick bounds usually settle the root at once.
        let is_ordinary_node = !task.clues.is_empty() || root.rows.len() <= 2;
        if task.openers.is_empty() && is_ordinary_node {
            return Ok(self.solve(root, task.beat)?.least);
        }
        self.among_openers(root, task, openers)?;
        Ok(match openers.leader(task.beat) {
            Some(leader) => leader.total,
            None => openers.least(),
        })
    }
}
