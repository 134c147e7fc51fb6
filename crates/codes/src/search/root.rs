//! Sets a search up, and runs it from its root.

use deosil_base::{Budget, Stop};

use super::Search;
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
    resume(game, task, None, budget)
}

/// As [`run`]. With `saved`, it goes on from there, and keeps the budget's checkpoint up to date.
pub(crate) fn resume(game: &Game, task: &Task<'_>, saved: Option<Saved>, budget: &Budget) -> Outcome {
    let checkpoint = if saved.is_some() { budget.checkpoint() } else { None };
    let mut saved = saved.unwrap_or_default();
    if let Some(tree) = saved.tree {
        let least = tree.total() as u32;
        return Outcome { tree: (least < task.beat).then_some(tree), least, stop: None };
    }
    // The memo and the tables get half of the memory each.
    let half_of_memory = budget.memory() / 2;
    let memo = Memo::new(half_of_memory);
    saved.fill(&memo);
    let openers = saved.openers;
    let search = Search {
        game,
        budget: budget.clone(),
        memo: &memo,
        takes_any: task.takes_any,
        free_bytes: half_of_memory.into(),
    };
    let Some(checkpoint) = checkpoint else { return search.run_task(task, &openers) };
    let writer = CheckpointWriter { checkpoint, max_guesses: task.max_guesses, openers: &openers };
    let outcome = writer.save_during(&memo, || search.run_task(task, &openers));
    match outcome.stop {
        Some(_) => writer.save(Some(&memo), None),
        None => writer.save(None, outcome.tree.as_ref()),
    }
    outcome
}

impl Search<'_> {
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
